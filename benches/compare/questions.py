"""`check`, `audit` and `complete`, beside the few lines of NumPy that each replaces."""

import numpy as np
from graphs import Array, complete_graphs, edge_vectors, matrices, memory_of
from measure import Bench, on_all_cores
from peers import standardised

NODES = 70
QUERIES = 20


def run(bench: Bench) -> None:
    for count in (bench.size(200), 10 * bench.size(200)):
        people = complete_graphs(bench, count // 2 + QUERIES, NODES)
        noise = bench.random.lognormal(0, 0.3, (2, *people.shape)).astype(np.float32)
        stored = (people * noise)[:, QUERIES:].swapaxes(0, 1).reshape(-1, people.shape[1])
        labels = np.arange(len(stored)) // 2
        memory, queries = memory_of(matrices(stored), labels), matrices(people[:QUERIES])
        partial = queries.copy()
        partial[:, : NODES // 7] = partial[:, :, : NODES // 7] = np.nan
        memory.fit()
        checking = bench.time(memory.check_many, queries), bench.time(check, stored, queries)
        auditing = bench.time(memory.audit), bench.time(audit, stored, labels)
        filling = bench.time(memory.complete_many, partial), bench.time(complete, stored, partial)
        for work, peer, (ours, theirs) in [
            (f"check of {QUERIES} graphs against", "L1 distances to the three nearest", checking),
            ("audit of", "Correlations, I_diff and each edge's ICC", auditing),
            (f"complete of {QUERIES} graphs from", "Ridge regression", filling),
        ]:
            bench.faster(f"{work} {len(stored):,}", ours, peer, theirs, 1)


def check(stored: Array, queries: Array) -> Array:
    """Each query's percentile among the stored graphs, each scored without itself."""

    def nearest(vector: Array) -> Array:
        return np.partition(np.abs(stored - vector).sum(axis=1), range(4))[:4]

    usual = np.sort(np.array(on_all_cores(nearest, stored))[:, 1:].mean(axis=1))
    scores = np.array(on_all_cores(nearest, edge_vectors(queries)))[:, :3].mean(axis=1)
    percentiles: Array = 100 * np.searchsorted(usual, scores) / len(usual)
    return percentiles


def audit(stored: Array, labels: Array) -> tuple[object, ...]:
    """Copies, graphs nearest to another label, dead nodes, I_diff, and each edge's ICC."""
    vectors = standardised(stored)
    similar = vectors @ vectors.T
    np.fill_diagonal(similar, 0)
    same = labels == labels[:, np.newaxis]
    i_diff = similar[same & (similar != 0)].mean() - similar[~same].mean()
    pairs = stored.reshape(-1, 2, stored.shape[1])
    between, within = 2 * pairs.mean(axis=1).var(axis=0, ddof=1), pairs.var(axis=1, ddof=1).mean(0)
    copies, strays = np.argwhere(similar > 0.9999), labels[similar.argmax(axis=1)] != labels
    dead = np.argwhere(~matrices(stored).any(axis=2))
    return copies, strays, dead, i_diff, (between - within) / (between + within)


def complete(stored: Array, queries: Array) -> Array:
    """The hidden edges by regression on the seen ones, its penalty chosen by leaving one out."""
    asked, mean = edge_vectors(queries), stored.mean(axis=0)
    seen = ~np.isnan(asked[0])
    known, hidden = (stored - mean)[:, seen], (stored - mean)[:, ~seen]
    values, vectors = np.linalg.eigh(known @ known.T)
    rotated = vectors.T @ hidden

    def coefficients(penalty: float) -> Array:
        dual: Array = (vectors / (values + penalty)) @ rotated
        return dual

    def error(penalty: float) -> float:
        diagonal = vectors**2 @ (1 / (values + penalty))
        return float(np.mean((coefficients(penalty) / diagonal[:, np.newaxis]) ** 2))

    best = min(values.mean() * np.logspace(-2, 2, 5, dtype=np.float32), key=error)
    filled: Array = mean[~seen] + (asked - mean)[:, seen] @ known.T @ coefficients(best)
    return filled
