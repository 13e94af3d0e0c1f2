"""Stores of correlation matrices, beside the tangent space in NumPy."""

import os

import numpy as np
from graphs import Array, check_found, memory_of, scans
from measure import Bench, once, run_program
from peers import tangent

import gdam

PEER = "The tangent space in NumPy"


def run(bench: Bench) -> None:
    for nodes, count, asked in [(45, 4000, 1000), (200, 1000, 200), (400, 200, 50)]:
        stored, queries = scans(bench, bench.size(count), bench.size(asked), nodes)
        (ours, memory), (theirs, peer) = once(fitted, stored), once(tangent, stored)
        bench.faster(f"Fitting {len(stored):,} graphs of {nodes} nodes", ours, PEER, theirs, 2)
        check_found(memory.recall_many(queries[:50]))
        ours, theirs = bench.time(memory.recall_many, queries), bench.time(peer.nearest, queries)
        bench.faster(f"{len(queries):,} queries on them", ours, PEER, theirs, 2)
        if nodes == 200:
            commands(bench, stored, queries[0])


def fitted(stored: Array) -> gdam.Memory:
    memory = memory_of(stored)
    memory.fit()
    return memory


def commands(bench: Bench, stored: Array, query: Array) -> None:
    np.save("stored.npy", stored)
    np.save("query.npy", query)
    building = once(bench.gdam, "build", "signed.gdam", "stored.npy")[0]
    evaluating = once(bench.gdam, "eval", "signed.gdam")[0]
    bench.within("gdam eval of that store", evaluating, "gdam build", building, 20)

    size, stack = (os.path.getsize(name) / 1e6 for name in ("signed.gdam", "stored.npy"))
    cells = ["Its file", f"{size:.0f} MB", "The f32 .npy stack", f"{stack:.0f} MB"]
    bench.record([*cells, f"{size / stack:.2f}× as large", "≤ 1.25×"], size <= 1.25 * stack)

    if bench.baseline:
        flags = ["--geometry", "whitened", "--negative", "abs"]
        run_program(bench.baseline, "build", "baseline.gdam", "stored.npy", *flags)
        ours = bench.time(bench.gdam, "recall", "signed.gdam", "query.npy")
        theirs = bench.time(run_program, bench.baseline, "recall", "baseline.gdam", "query.npy")
        bench.faster("gdam recall of one query on it", ours, "The baseline", theirs, 10, "baseline")
