"""Recall among graphs without signs: three matches, the verdict and the guarantee."""

from functools import partial

import numpy as np
from graphs import (
    Array,
    block_models,
    check_found,
    complete_graphs,
    edge_vectors,
    matrices,
    memory_of,
    tasks,
    thinned,
)
from measure import Bench
from peers import Pearson, top_three

import gdam

NODES = 120
ALONE = 20
PRODUCT = "NumPy's f32 product"


def run(bench: Bench) -> None:
    stores(bench, every_front=True)
    for task in tasks(bench):
        if not task.signed:
            ours = bench.time(task.memory().recall_many, task.queries)
            peer = Pearson(task.stored, partial(edge_vectors, directed=task.directed))
            work = f"{task.name}: {len(task.queries)} queries on {len(task.stored)} graphs"
            bench.faster(work, ours, "Pearson", bench.time(peer.nearest, task.queries), 1, "real")


def without_avx512(bench: Bench) -> None:
    stores(bench, every_front=False)


def stores(bench: Bench, every_front: bool) -> None:
    count = bench.size(10_000)
    sparse = Search(bench, block_models(bench, count, NODES))
    dense = Search(bench, complete_graphs(bench, count, NODES))
    for kind, search in [("sparse", sparse), ("dense", dense)]:
        memory = memory_of(matrices(search.stored))
        work = f"{len(search.queries):,} queries on {count:,} {kind} graphs"
        ours = search.batch(memory)
        bench.faster(f"{work}, from Python", ours, PRODUCT, search.product, 2)
        if every_front:
            bench.headline(f"{work} of {NODES} nodes", ours, PRODUCT, search.product)
            search.other_fronts(memory)
        search.alone(memory, is_headline=every_front and search is dense)
        if every_front and search is sparse:
            search.partial(memory)
    for kind, stored, target in [("unweighted", sparse.stored > 0, 1), ("", sparse.stored, 0.5)]:
        search = Search(bench, stored.astype(np.float32))
        ours = search.batch(memory_of(matrices(search.stored), geometry="spectral"))
        work = f"Under spectral: the sparse batch{kind and ', '}{kind}"
        bench.faster(work, ours, PRODUCT, search.product, target)


class Search:
    """Stored edge vectors and queries. The peers get vectors, and gdam matrices."""

    def __init__(self, bench: Bench, stored: Array) -> None:
        self.bench, self.stored = bench, stored
        self.vectors = thinned(bench, stored[: bench.size(1000)])
        self.queries = matrices(self.vectors)
        self.product = bench.time(lambda: top_three(self.vectors @ stored.T))

    def batch(self, memory: gdam.Memory) -> float:
        check_found(memory.recall_many(self.queries[:100]))
        return self.bench.time(memory.recall_many, self.queries)

    def other_fronts(self, memory: gdam.Memory) -> None:
        files = (f"{id(self)}.gdam", "queries.npy")
        memory.save(files[0])
        np.save(files[1], self.queries)
        for front, ours in [
            ("from Rust", self.bench.time_in_rust("recall", *files)),
            ("as a whole command", self.bench.time(self.bench.gdam, "recall", *files, "--json")),
        ]:
            self.bench.faster(f"The same, {front}", ours, PRODUCT, self.product, 2)

    def alone(self, memory: gdam.Memory, is_headline: bool) -> None:
        import faiss

        bench, queries, vectors = self.bench, self.queries[:ALONE], self.vectors[:ALONE, np.newaxis]
        index = faiss.IndexFlatL2(self.stored.shape[1])
        index.add(self.stored)
        ours, product, flat = (
            bench.time(work) / len(queries)
            for work in (
                lambda: [memory.recall(query) for query in queries],
                lambda: [top_three(vector @ self.stored.T) for vector in vectors],
                lambda: [index.search(vector, 3) for vector in vectors],
            )
        )
        bench.faster("One of those queries", ours, PRODUCT, product, 2)
        bench.faster("One of those queries", ours, "FAISS IndexFlatL2", flat, 10)
        if is_headline:
            bench.headline("One of those queries", ours, "FAISS's flat index", flat)

    def partial(self, memory: gdam.Memory) -> None:
        """Each query lacks another quarter of the nodes."""
        bench, queries = self.bench, self.queries[: 10 * ALONE].copy()
        for query in queries:
            unseen = bench.random.choice(NODES, NODES // 4, replace=False)
            query[unseen] = query[:, unseen] = np.nan
        check_found(memory.recall_many(queries))
        ours = bench.time(memory.recall_many, queries)
        vectors, squares = edge_vectors(queries), self.stored**2

        def nearest() -> Array:
            seen = (~np.isnan(vectors)).astype(np.float32)
            centred = np.nan_to_num(vectors - np.nanmean(vectors, axis=1, keepdims=True))
            sums = seen @ self.stored.T
            spreads = seen @ squares.T - sums**2 / seen.sum(axis=1, keepdims=True)
            return top_three(centred @ self.stored.T / np.sqrt(spreads))

        work = f"{len(queries)} queries, each without its own quarter of the nodes"
        bench.faster(work, ours, "Pearson on the seen edges", bench.time(nearest), 3)
