"""The operator norm and the paper's experiment, beside NumPy and SciPy."""

import numpy as np
from graphs import Array, block_models, matrices, memory_of, thinned
from measure import CORES, Bench, on_all_cores
from threadpoolctl import threadpool_limits

import gdam

QUERIES = 5 * 50


def run(bench: Bench) -> None:
    experiment(bench)
    large_norm(bench)
    weights = matrices(block_models(bench, 1, 200))[0]
    matrix = laplacians(weights)
    ours, theirs = bench.time(gdam.spectrum, weights), bench.time(np.linalg.eigvalsh, matrix)
    bench.faster("spectrum, 200 nodes", ours, "NumPy's eigvalsh", theirs, 1)
    ours, theirs = bench.time(gdam.fiedler_vector, weights), bench.time(np.linalg.eigh, matrix)
    bench.faster("fiedler_vector, 200 nodes", ours, "NumPy's eigh", theirs, 1)
    np.testing.assert_allclose(gdam.spectrum(weights), np.linalg.eigvalsh(matrix), atol=1e-9)


def laplacians(weights: Array) -> Array:
    result = -weights.astype(float)
    np.einsum("...ii->...i", result)[:] = -result.sum(axis=-1)
    return result


def distances(state: Array, memories: Array) -> Array:
    largest: Array = np.abs(np.linalg.eigvalsh(memories - state)).max(axis=-1)
    return largest


def experiment(bench: Bench) -> None:
    """The paper's protocol for each query: 25 temperatures, five steps, then the nearest memory."""
    vectors = block_models(bench, 50, 120, weighted=False)
    memories = laplacians(matrices(vectors))
    queries = laplacians(matrices(thinned(bench, vectors[:CORES])))
    scale = np.median(distances(memories[0], memories[1:]) ** 2)

    def predict(state: Array, beta: float) -> int:
        for _ in range(5):
            scores = -beta * distances(state, memories) ** 2
            weights = np.exp(scores - scores.max())
            state = np.tensordot(weights / weights.sum(), memories, 1)
        return int(distances(state, memories).argmin())

    def sweep(query: Array) -> list[int]:
        return [predict(query, beta / scale) for beta in np.logspace(-1, 3, 25)]

    theirs = bench.time(on_all_cores, sweep, queries) / len(queries) * QUERIES
    peer = f"NumPy, same protocol ({len(queries)} of {QUERIES} queries timed)"
    ours = bench.time_in_rust("sbm", str(bench.seed))
    bench.faster("The whole SBM experiment", ours, peer, theirs, 100)


def large_norm(bench: Bench) -> None:
    from scipy import sparse
    from scipy.sparse.csgraph import laplacian
    from scipy.sparse.linalg import eigsh

    nodes = bench.size(100_000)
    graphs = []
    for ends in bench.random.integers(nodes, size=(2, 2, 10 * nodes)):
        edges = sparse.coo_array((np.ones(10 * nodes), (ends.min(0), ends.max(0))), (nodes, nodes))
        graphs.append((sparse.triu(edges, 1) + sparse.triu(edges, 1).T).tocsr())
    # Each side starts from its own form of the two graphs.
    pair, (a, b) = memory_of(graphs, geometry="paper"), (laplacian(one).tocsr() for one in graphs)
    first, second = pair["0"], pair["1"]

    def peer(threads: int) -> float:
        with threadpool_limits(threads):
            return abs(float(eigsh(a - b, 1, tol=1e-12, return_eigenvectors=False)[0]))

    np.testing.assert_allclose(gdam.distance(first, second), peer(1), rtol=1e-9)
    ours = bench.time(gdam.distance, first, second)
    theirs = min(bench.time(peer, threads) for threads in {1, CORES})
    bench.faster(f"One norm on {nodes:,} nodes of degree 20", ours, "SciPy's eigsh", theirs, 2)
