"""The store file, through whole commands: changing it, asking it, and how both grow."""

import os
import re
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
from graphs import Array, block_models, matrices, memory_of, thinned
from measure import Bench, once, run_program

import gdam

NODES = 40
TRIES = 5


def run(bench: Bench) -> None:
    part = bench.size(100_000)
    bench.gdam("build", "store.gdam", *stacks(bench, 2, part))
    changes = {
        "add": [
            once(bench.gdam, "add", "store.gdam", "query.npy", "--id", f"new{k}")
            for k in range(TRIES)
        ],
        "remove": [
            once(bench.gdam, "remove", "store.gdam", f"part0/{k + 1}") for k in range(TRIES)
        ],
    }
    copying = min(once(shutil.copyfile, "store.gdam", f"copy{k}")[0] for k in range(2))
    for command, tries in changes.items():
        work = f"gdam {command} of one among {2 * part:,} graphs"
        bench.within(work, min(tries)[0], "Copying the file", copying, 0.1)
    ours = bench.time(bench.gdam, "recall", "store.gdam", "query.npy")
    bench.within(
        "gdam recall of one query", ours, "cat", bench.time(run_program, "cat", "store.gdam"), 1.5
    )

    few = bench.size(500)
    graphs = matrices(block_models(bench, 11 * few, NODES))
    for work, loop in [("removals", removals), ("adds that each bring a node", adds)]:
        small, large = (min(loop(graphs, count) for _ in range(3)) for count in (few, 10 * few))
        bench.within(f"{10 * few:,} single {work}, from Python", large, f"{few} of them", small, 12)


def removals(graphs: Array, count: int) -> float:
    memory = memory_of(graphs[: count + count // 10])
    started = time.perf_counter()
    for k in range(count):
        memory.remove(str(k))
    return time.perf_counter() - started


def adds(graphs: Array, count: int) -> float:
    memory, usual = gdam.Memory(), [str(node) for node in range(1, NODES)]
    started = time.perf_counter()
    for k in range(count):
        memory.add(graphs[k], [f"g{k}"], nodes=[f"n{k}", *usual])
    return time.perf_counter() - started


def million(bench: Bench) -> None:
    part = bench.size(100_000)
    files, costs = stacks(bench, 10, part), {}
    for parts in (1, 10):
        name = f"{parts}.gdam"
        building, heap = once(peak_heap, bench.command, "build", name, *files[:parts])
        asking = ("recall", name, "query.npy")
        heap = max(heap, peak_heap(bench.command, *asking))
        costs[parts] = building, bench.time(bench.gdam, *asking)
    for work, large, small in zip(["build of", "recall among"], costs[10], costs[1], strict=True):
        bench.within(f"gdam {work} {10 * part:,} graphs", large, f"{part:,} graphs", small, 12)
    if heap:
        cells = ["The heap of either, at its peak", f"{heap / 1e6:,.0f} MB", "", "", ""]
        bench.record([*cells, "< 1 GB"], heap < 1e9)


def stacks(bench: Bench, parts: int, count: int) -> list[str]:
    """Writes files of graphs whose weights are counts, and a query for the first graph."""
    names = [f"part{part}.npy" for part in range(parts)]
    for name in reversed(names):
        vectors = np.ceil(10 * block_models(bench, count, NODES)).clip(max=255).astype(np.uint8)
        np.save(name, matrices(vectors))
    np.save("query.npy", matrices(thinned(bench, vectors[0])))
    os.sync()
    return names


def peak_heap(*command: str) -> int:
    """The most anonymous memory that a command held, in bytes, where Linux tells; otherwise 0."""
    process, peak = subprocess.Popen(command, stdout=subprocess.DEVNULL), 0
    status = Path(f"/proc/{process.pid}/status")
    while process.poll() is None:
        if status.exists() and (found := re.search(r"RssAnon:\s*(\d+)", status.read_text())):
            peak = max(peak, 1024 * int(found[1]))
        time.sleep(0.005)
    if process.returncode != 0:
        raise RuntimeError(f"{command} failed")
    return peak
