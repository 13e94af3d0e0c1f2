"""Synthetic graphs and the real tasks, as stacks of weight matrices."""

import csv
import gzip
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from measure import Bench
from numpy.typing import NDArray

import gdam

Array: TypeAlias = NDArray[Any]

TASKS = "fmri-short eeg dsa-1 dsa-4 kki-half weekday school-day enron-month football".split()  # noqa: SIM905


def edge_vectors(graphs: Array, directed: bool = False) -> Array:
    nodes = graphs.shape[-1]
    pairs = ~np.eye(nodes, dtype=bool) if directed else ~np.tri(nodes, dtype=bool)
    return graphs.reshape(*graphs.shape[:-2], -1).take(np.flatnonzero(pairs), axis=-1)


def matrices(vectors: Array) -> Array:
    """The inverse of `edge_vectors`."""
    nodes = round((2 * vectors.shape[-1]) ** 0.5 + 0.5)
    places = np.zeros((nodes, nodes), int)
    places[np.triu_indices(nodes, 1)] = range(vectors.shape[-1])
    graphs = vectors.take(places + places.T, axis=-1)
    np.einsum("...ii->...i", graphs)[:] = 0
    return graphs


def block_models(bench: Bench, count: int, nodes: int, weighted: bool = True) -> Array:
    """Edge vectors of four communities, with chances near the paper's, and exponential weights."""
    first, second = (4 * ends // nodes for ends in np.triu_indices(nodes, 1))
    blocks = (0.07 + 0.28 * np.eye(4)) * bench.random.uniform(0.7, 1.3, (count, 4, 4))
    chances = blocks.astype(np.float32).reshape(count, 16).take(4 * first + second, axis=1)
    edges: Array = (bench.random.random(chances.shape, np.float32) < chances).astype(np.float32)
    if weighted:
        edges[edges > 0] = bench.random.standard_exponential(np.count_nonzero(edges))
    return edges


def complete_graphs(bench: Bench, count: int, nodes: int) -> Array:
    """Edge vectors with log-normal weights, of which half the variance is common to all graphs."""
    logarithms = bench.random.standard_normal((count + 1, nodes * (nodes - 1) // 2), np.float32)
    edges: Array = np.exp(0.7 * (logarithms[1:] + logarithms[0]))
    return edges


def thinned(bench: Bench, vectors: Array) -> Array:
    """Without a fifth of their edges."""
    return vectors * (bench.random.random(vectors.shape, np.float32) >= 0.2)


def scans(bench: Bench, people: int, again: int, nodes: int) -> tuple[Array, Array]:
    """Correlations of a recording of each person, and of a second one of the first few."""
    factors, samples = 10, 250
    own = bench.random.standard_normal((people + 1, factors, nodes), np.float32)

    def scan(loadings: Array) -> Array:
        noise = bench.random.standard_normal((samples, factors + nodes), np.float32)
        signals = noise[:, :factors] @ (own[-1] + 0.6 * loadings) + 3 * noise[:, factors:]
        return correlations(signals)

    graphs = np.array([scan(loadings) for loadings in [*own[:people], *own[:again]]])
    return graphs[:people], graphs[people:]


def correlations(signals: Array) -> Array:
    upper = np.triu(np.corrcoef(signals.T, dtype=np.float32), 1)
    return upper + upper.T


def memory_of(graphs: object, labels: Array | None = None, **options: Any) -> gdam.Memory:
    memory = gdam.Memory(**options)
    memory.add(graphs, labels=None if labels is None else labels.tolist())
    return memory


def check_found(results: list[gdam.Result]) -> None:
    """A time counts only if the answers are right: query k comes from graph k."""
    right = np.mean([result.matches[0].id == str(k) for k, result in enumerate(results)])
    if right < 0.9:
        raise AssertionError(f"gdam found only {right:.0%} of the stored graphs")


class Task(NamedTuple):
    name: str
    stored: Array
    queries: Array
    labels: Array
    truth: Array
    # The recordings behind the stored graphs and then the queries, where they are at hand.
    signals: list[Array] | None = None

    @property
    def signed(self) -> bool:
        return bool((self.stored < 0).any())

    @property
    def directed(self) -> bool:
        return not np.array_equal(self.stored, self.stored.swapaxes(1, 2))

    def memory(self, chosen: Array | slice = slice(None)) -> gdam.Memory:
        options = {"directed": True} if self.directed else {}
        return memory_of(self.stored[chosen], self.labels[chosen], **options)


def tasks(bench: Bench) -> Iterator[Task]:
    if folder := bench.dataset("fmri"):
        yield retest(folder)
    for name in TASKS:
        if folder := bench.dataset(f"identity/{name}"):
            with open(folder / "labels.csv", newline="") as file:
                labels = dict(csv.reader(file))
            stacks = {part: stack(folder / f"{part}.npy.gz") for part in ("stored", "queries")}
            known, truth = (
                np.array([labels[f"{part}/{k}"] for k in range(len(graphs))])
                for part, graphs in stacks.items()
            )
            yield Task(name, stacks["stored"], stacks["queries"], known, truth)


def stack(path: Path) -> Array:
    with gzip.open(path) as file:
        graphs: Array = np.load(file).astype(np.float32)
    return graphs


def retest(folder: Path) -> Task:
    """Session 1 is stored and session 2 asked."""
    first, second = (sorted(folder.glob(f"sub-*_ses-{session}.npy")) for session in (1, 2))
    signals = [np.load(path).astype(float) for path in first + second]
    stored, queries = np.split(np.array([correlations(one) for one in signals]), [len(first)])
    labels, truth = np.split(np.array([p.stem.split("_")[0] for p in first + second]), [len(first)])
    return Task("fmri", stored, queries, labels, truth, signals)
