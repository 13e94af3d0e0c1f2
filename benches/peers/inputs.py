"""The graphs that the Rust side wrote, and the clock that both sides use alike."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

BUDGET = 1.5


class Timing(NamedTuple):
    seconds: float
    values: Sequence[float] = ()


def best_time(work: Callable[[], Any], items: int = 1) -> tuple[float, Any]:
    """The best time for one of the `items` of `work`, and its result."""
    begun, best = time.perf_counter(), float("inf")
    while True:
        started = time.perf_counter()
        result = work()
        best = min(best, time.perf_counter() - started)
        if time.perf_counter() - begun > BUDGET:
            return best / items, result


def edge_lists(name: str) -> Iterator[tuple[int, Array, Array, Array]]:
    """Each graph's node count, and its edges' first nodes, second nodes and weights."""
    data, offset = Path(name).read_bytes(), 0
    while offset < len(data):
        nodes, edges = np.frombuffer(data, "<u4", 2, offset).tolist()
        pairs = np.frombuffer(data, "<u4", 2 * edges, offset + 8)
        weights = np.frombuffer(data, "<f8", edges, offset + 8 + 8 * edges)
        yield nodes, pairs[::2], pairs[1::2], weights
        offset += 8 + 16 * edges


def adjacencies(name: str, dtype: type = np.float64) -> Array:
    graphs = list(edge_lists(name))
    stack: Array = np.zeros((len(graphs), graphs[0][0], graphs[0][0]), dtype)
    for matrix, (_, first, second, weights) in zip(stack, graphs, strict=True):
        matrix[first, second] = matrix[second, first] = weights
    return stack


def seen_nodes() -> list[list[int] | None]:
    """For each query that is to be timed, the nodes that it has seen, unless that is all."""
    seen: list[list[int] | None] = json.loads(Path("seen.json").read_text())
    return seen


def induced(weights: Array, nodes: Sequence[int]) -> Array:
    return weights[..., np.array(nodes)[:, np.newaxis], nodes]


def softmax(scores: Array) -> Array:
    terms: Array = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Array = terms / terms.sum(axis=-1, keepdims=True)
    return shares
