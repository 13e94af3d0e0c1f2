"""Graph-DAM in NumPy and SciPy.

Batched `eigvalsh` does not gain from BLAS threads at these sizes, but it releases the GIL, so the
cores are given one memory block or one query each.
"""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from inputs import Array, Timing, adjacencies, best_time, edge_lists, induced, seen_nodes, softmax
from threadpoolctl import threadpool_limits

CORES = os.cpu_count() or 1
# Differences are formed in blocks that stay in the cache.
BLOCK = 64
TOLERANCE = 1e-9


def laplacians(weights: Array, unit_mass: bool = False) -> Array:
    degrees = weights.sum(axis=-1)
    result = -weights
    np.einsum("...ii->...i", result)[:] = degrees
    if unit_mass:
        mean = degrees.mean(axis=-1)
        result /= np.where(mean > 0, mean, 1)[..., np.newaxis, np.newaxis]
    return result


def norms(matrices: Array) -> Array:
    largest: Array = np.abs(np.linalg.eigvalsh(matrices)).max(axis=-1)
    return largest


def distances(state: Array, memories: Array) -> Array:
    starts = range(0, len(memories), BLOCK)
    return np.concatenate([norms(memories[start : start + BLOCK] - state) for start in starts])


def on_all_cores(work: Callable[[Any], Any], items: Iterable[Any], count: int) -> tuple[float, Any]:
    listed = list(items)
    with threadpool_limits(1), ThreadPoolExecutor(CORES) as pool:
        return best_time(lambda: list(pool.map(work, listed)), count)


def one_norm() -> Timing:
    differences = laplacians(np.diff(adjacencies("memories"), axis=0))
    with threadpool_limits(1):
        seconds, values = best_time(lambda: norms(differences), len(differences))
    return Timing(seconds, values.tolist())


def one_sparse_norm() -> Timing:
    from scipy import sparse
    from scipy.sparse.csgraph import laplacian
    from scipy.sparse.linalg import eigsh

    graphs = edge_lists("memories")
    uppers = [sparse.csr_array((weights, (u, v)), (n, n)) for n, u, v, weights in graphs]
    a, b = (laplacian(upper + upper.T).tocsr() for upper in uppers)
    timings = []
    for threads in {1, CORES}:
        with threadpool_limits(threads):
            timings.append(best_time(lambda: eigsh(a - b, 1, tol=1e-12, return_eigenvectors=False)))
    seconds, values = min(timings, key=lambda timing: timing[0])
    return Timing(seconds, np.abs(values).tolist())


def one_scan() -> Timing:
    """The first step of one query only."""
    memories = laplacians(adjacencies("memories"), unit_mass=True)
    query = laplacians(adjacencies("queries")[0], unit_mass=True)
    parts = np.array_split(memories, CORES)
    seconds, found = on_all_cores(lambda part: distances(query, part), parts, 1)
    return Timing(seconds, np.sort(np.concatenate(found))[:3].tolist())


def iterate(first: Array, memories: Array, beta: float, steps: int, stop: bool) -> Array:
    """The state after `steps` steps, or at a fixed point if `stop`."""
    weights = softmax(-beta * first**2)
    for _ in range(steps - 1):
        previous, state = weights, np.tensordot(weights, memories, 1)
        weights = softmax(-beta * distances(state, memories) ** 2)
        if stop and np.abs(weights - previous).sum() <= 2 * TOLERANCE:
            break
    return np.tensordot(weights, memories, 1)


def recall(geometry: str, beta: str) -> Timing:
    """Whole recalls, of as many queries as take a few seconds."""
    unit_mass = geometry == "spectral"
    weights = adjacencies("memories")
    memories = laplacians(weights, unit_mass)

    def one(query_and_seen: tuple[Array, list[int] | None]) -> Array:
        query, seen = query_and_seen
        if seen is None:
            first = distances(laplacians(query, unit_mass), memories)
        else:
            parts = (laplacians(induced(whole, seen), unit_mass) for whole in (query, weights))
            first = distances(*parts)
        iterate(first, memories, float(beta), 500, stop=True)
        return np.sort(first)[:3]

    queries = list(zip(adjacencies("queries"), seen_nodes(), strict=False))[:40]
    seconds, nearest = on_all_cores(one, queries, len(queries))
    return Timing(seconds, np.concatenate(nearest).tolist())


def sweep(variant: str) -> Timing:
    """The paper's protocol for each query: 25 temperatures, five steps, then the nearest memory."""
    memories, queries = laplacians(adjacencies("memories")), laplacians(adjacencies("queries"))
    pairs = [distances(memories[index], memories[:index]) for index in range(1, len(memories))]
    betas = np.logspace(-1, 3, 25) / np.median(np.concatenate(pairs) ** 2)
    shortcuts = variant == "shortcuts"

    def predictions(query: Array) -> list[int]:
        shared = distances(query, memories) if shortcuts else None
        found = []
        for beta in betas:
            first = distances(query, memories) if shared is None else shared
            state = iterate(first, memories, beta, 5, stop=shortcuts)
            found.append(int(distances(state, memories).argmin()))
        return found

    return Timing(on_all_cores(predictions, queries, len(queries))[0])
