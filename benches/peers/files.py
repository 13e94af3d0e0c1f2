"""Reading files, and gdam itself from the outside."""

import resource
import subprocess
import sys
from pathlib import Path

from inputs import Timing, adjacencies, best_time


def long_table(variant: str) -> Timing:
    import pandas

    keys = ["graph", "source", "target"]

    def read() -> object:
        table = pandas.read_csv("long.csv", dtype=dict.fromkeys(keys, "category"))
        return table.groupby(keys, observed=True).sum() if variant == "grouped" else table

    return Timing(best_time(read)[0])


def graphml() -> Timing:
    import networkx

    return Timing(best_time(lambda: networkx.read_graphml("one.graphml"))[0])


def structures(*paths: str) -> Timing:
    import gemmi

    return Timing(best_time(lambda: [gemmi.read_structure(path).name for path in paths])[0])


def store_bytes(path: str, variant: str) -> Timing:
    def stream() -> None:
        buffer = bytearray(1 << 17)
        with open(path, "rb", buffering=0) as file:
            while file.readinto(buffer):
                pass

    return Timing(best_time(stream if variant == "streamed" else Path(path).read_bytes)[0])


def process(*command: str) -> Timing:
    """A command's time and its peak memory in bytes."""
    seconds, _ = best_time(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True))
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    return Timing(seconds, [peak if sys.platform == "darwin" else 1024 * peak])


def python_batch() -> Timing:
    import gdam

    memory, queries = gdam.Memory.load("store.gdam"), adjacencies("queries")
    memory.recall(queries[0])
    seconds, results = best_time(lambda: memory.recall_many(queries), len(queries))
    return Timing(seconds, [match.distance for result in results for match in result.matches])
