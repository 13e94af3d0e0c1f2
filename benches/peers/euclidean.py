"""Searches that treat a graph as the vector of its edge weights."""

import json
import os
import subprocess
import sys

import numpy as np
from inputs import Array, Timing, adjacencies, best_time, induced, seen_nodes, softmax
from threadpoolctl import threadpool_info


def edge_vectors(weights: Array) -> Array:
    first, second = np.triu_indices(weights.shape[-1], 1)
    return np.ascontiguousarray(weights[..., first, second])


def single_precision() -> list[Array]:
    return [edge_vectors(adjacencies(name, np.float32)) for name in ("memories", "queries")]


def flat_index(batch: str) -> Timing:
    import faiss

    memories, queries = single_precision()
    index = faiss.IndexFlatL2(memories.shape[1])
    index.add(memories)
    return Timing(best_time(lambda: index.search(queries[: int(batch)], 3), int(batch))[0])


def tuned_flat_index(batch: str) -> Timing:
    """FAISS ships an OpenBLAS that takes newer processors for old ones. NumPy's knows better."""
    kernels = [library.get("architecture") for library in threadpool_info()]
    setting = {"OPENBLAS_CORETYPE": kernels[0]} if any(kernels[:1]) else {}
    command = [sys.executable, "-B", sys.argv[0], "faiss", batch]
    return Timing(**json.loads(subprocess.check_output(command, env=os.environ | setting)))


def product() -> Timing:
    memories, queries = single_precision()
    return Timing(best_time(lambda: queries @ memories.T, len(queries))[0])


def unit(rows: Array) -> Array:
    scaled: Array = rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-300)
    return scaled


class Whitening:
    """Shrinks each principal direction of the roots of the weights: less work than gdam's fit."""

    def __init__(self, weights: Array) -> None:
        roots = unit(np.sqrt(edge_vectors(weights)))
        self.mean = roots.mean(axis=0)
        centred = roots - self.mean
        wide = centred.shape[0] < centred.shape[1]
        variances, vectors = np.linalg.eigh(centred @ centred.T if wide else centred.T @ centred)
        kept = variances > 1e-10 * variances[-1]
        variances, vectors = variances[kept], vectors[:, kept]
        self.directions = centred.T @ vectors / np.sqrt(variances) if wide else vectors
        self.shrinkage = 1 - np.sqrt(variances.mean() / (variances.mean() + variances))
        self.memories = self.embed(weights)

    def embed(self, weights: Array) -> Array:
        centred = unit(np.sqrt(edge_vectors(weights))) - self.mean
        return unit(centred - (centred @ self.directions * self.shrinkage) @ self.directions.T)

    def squared_distances(self, weights: Array) -> Array:
        squared: Array = 2 - 2 * self.embed(weights) @ self.memories.T
        return squared


def whitened(beta: str) -> Timing:
    """Two Gibbs steps for the whole batch, the three nearest memories, and the recalled graphs."""
    memories, seen = adjacencies("memories"), seen_nodes()
    queries = adjacencies("queries")[: len(seen)]
    whole = Whitening(memories)
    gram = whole.memories @ whole.memories.T

    def first_step(query: Array, nodes: list[int] | None) -> Array:
        assert nodes is not None
        return Whitening(induced(memories, nodes)).squared_distances(induced(query, nodes))

    def recall() -> tuple[Array, Array]:
        if seen[0] is None:
            first = whole.squared_distances(queries)
        else:
            first = np.array([first_step(*pair) for pair in zip(queries, seen, strict=True)])
        weights = softmax(2 * float(beta) * softmax(-float(beta) * first) @ gram)
        return np.argpartition(first, 3)[:, :3], memories[weights.argmax(axis=1)]

    return Timing(best_time(recall, len(queries))[0])
