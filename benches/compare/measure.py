"""The clock that both sides use alike, and the tables of results."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

CORES = os.cpu_count() or 1


@dataclass
class Bench:
    """What `cargo xtask compare` passes, and the tables so far, each with its header first."""

    group: str
    command: str
    xtask: str
    baseline: str | None
    data: str | None
    budget: float
    scale: float
    seed: int
    tables: dict[str, list[list[str]]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.random = np.random.default_rng(self.seed)

    def size(self, count: int) -> int:
        return max(10, round(count * self.scale))

    def dataset(self, name: str) -> Path | None:
        if self.data is not None and (path := Path(self.data, name)).exists():
            return path
        print(f"Skipped what needs {name}: --data names no folder that has it", file=sys.stderr)
        return None

    def time(self, work: Callable[..., object], *arguments: object) -> float:
        """The best time of `work`, repeated until the budget is spent."""
        begun, best = time.perf_counter(), float("inf")
        while time.perf_counter() - begun < self.budget:
            best = min(best, once(work, *arguments)[0])
        return best

    def gdam(self, *arguments: str) -> None:
        run_program(self.command, *arguments)

    def time_in_rust(self, *arguments: str) -> float:
        return float(subprocess.check_output([self.xtask, "time", str(self.budget), *arguments]))

    def row(self, table: str, header: list[str], cells: list[str]) -> None:
        print(*cells, sep="; ", file=sys.stderr)
        self.tables.setdefault(table, [header]).append(cells)

    def record(self, cells: list[str], is_met: bool = True, table: str | None = None) -> None:
        header = ["Work", "gdam", "Against", "Its figure", "Ratio", "Target"]
        target = cells[-1] if is_met else f"{cells[-1]}, MISSED"
        self.row(table or self.group, header, [*cells[:-1], target])

    def faster(
        self,
        work: str,
        ours: float,
        peer: str,
        theirs: float,
        target: float | None = None,
        table: str | None = None,
    ) -> None:
        """Records that gdam should be `target` times as fast as the peer, if there is a target."""
        ratio, goal = f"{times(theirs / ours)} as fast", f"≥ {target}×" if target else ""
        cells = [work, duration(ours), peer, duration(theirs), ratio, goal]
        self.record(cells, theirs / ours >= (target or 0), table)

    def within(self, work: str, ours: float, other: str, theirs: float, limit: float) -> None:
        """Records that gdam should take at most `limit` times as long as something else."""
        ratio = f"{times(ours / theirs)} as long"
        cells = [work, duration(ours), other, duration(theirs), ratio, f"≤ {limit}×"]
        self.record(cells, ours / theirs <= limit)

    def headline(self, work: str, ours: float, peer: str, theirs: float) -> None:
        cells = [work, duration(ours), f"{times(theirs / ours)} the speed of {peer}"]
        self.row("speed-summary", ["Work", "gdam", "Beside a peer"], cells)


def once(work: Callable[..., Any], *arguments: object) -> tuple[float, Any]:
    """The time of `work`, and its result."""
    started = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - started, result


def run_program(*command: str) -> None:
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    if done.returncode != 0:
        raise RuntimeError(f"{command} failed: {done.stderr}")


def on_all_cores(work: Callable[[Any], Any], items: Iterable[Any]) -> list[Any]:
    """LAPACK gains little from threads on small matrices, so each core takes items of its own."""
    with threadpool_limits(1), ThreadPoolExecutor(CORES) as pool:
        return list(pool.map(work, items))


def duration(seconds: float) -> str:
    scale, unit = (1e6, "µs") if seconds < 1e-3 else (1e3, "ms") if seconds < 1 else (1, "s")
    return f"{rounded(seconds * scale, 3)} {unit}"


def times(ratio: float) -> str:
    return f"{rounded(ratio, 2 + (1 <= ratio < 2))}×"


def rounded(value: float, digits: int) -> str:
    return f"{value:,.{max(0, digits - 1 - int(np.floor(np.log10(value))))}f}"
