"""From whatever holds graphs in Python to the parts that the native side reads."""

import os
import sys
from collections.abc import Hashable, Iterable, Mapping
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _networks, _tables
from ._graph import Floats, Graph
from ._names import (
    Names,
    as_text,
    in_order,
    is_a,
    node_name,
    reading_options,
)
from ._native import MAX_GRAPHS

T = TypeVar("T")

# A stack that cannot be read where it lies is converted in pieces of about this many entries.
PIECE_ENTRIES = 1 << 20
BORROWED = {np.dtype(np.float32): "float32", np.dtype(np.float64): "float64"}


def real(values: Any) -> Floats:
    """Aligned, C-contiguous, native float64. A masked value is missing, not zero."""
    array = _of_numbers(np.asanyarray(values))
    if isinstance(array, np.ma.MaskedArray):
        array = np.ma.filled(array.astype(np.float64), np.nan)
    return np.require(array, np.float64, ["C", "A", "E"])


def only(results: list[T], batch: str = "") -> T:
    """The result, where exactly one graph is expected."""
    if len(results) != 1:
        hint = f"; {batch} takes several" if batch else ""
        raise ValueError(f"expected one graph, but got {len(results)}{hint}")
    return results[0]


def _of_numbers(array: NDArray[Any]) -> NDArray[Any]:
    if array.dtype.kind not in "biuf":
        raise TypeError(f"weights must be real numbers, but these are {array.dtype}")
    return array


def _is_row(value: object) -> bool:
    """Whether `value` is a row of numbers, which makes the list that it is in one array."""
    if isinstance(value, np.ndarray):
        return value.ndim == 1
    return isinstance(value, list | tuple) and all(
        np.isscalar(entry) or entry is np.ma.masked for entry in value[:1]
    )


class Request:
    """Graphs of any mix of the accepted kinds, and how to read them.

    Attributes:
        parts: For each thing given, its kind, its place in a list, its nodes and its data.
        seen: The nodes that each graph has seen, where they differ.
        is_several: Whether a list or a stack was given, however short.
        rows: The names of the rows of the last matrix among them, if it has any.
        objects: The nodes of the networks among them, by name.
    """

    def __init__(
        self,
        given: object,
        nodes: Names,
        options: Mapping[str, object],
        ids: Names = None,
        labels: object = None,
    ) -> None:
        if isinstance(labels, os.PathLike):
            options, labels = {**options, "labels": labels}, None
        self.options = reading_options(options) if options else []
        self.ids = None if ids is None else [*map(as_text, in_order("ids", ids))]
        self.labels = None if labels is None else [*map(as_text, in_order("labels", labels))]
        self.parts: list[tuple[str, int | None, list[str] | None, object]] = []
        self.seen: list[list[str]] | None = None
        self.is_several = False
        self.objects: dict[str, Hashable] = {}
        self._nodes = None if nodes is None else [*map(node_name, in_order("nodes", nodes))]
        self.rows = self._nodes
        self._place: int | None = None
        self.add(given)
        if options.get("exclude") is not None and all(part[0] != "paths" for part in self.parts):
            raise ValueError("exclude= passes over files; except_= leaves out stored graphs")

    def add(self, given: object) -> None:
        """Appends a graph, or a list of them."""
        if self._add_single(given):
            return
        if isinstance(given, Mapping | bytes) or not isinstance(given, Iterable):
            raise TypeError(f"expected a graph or a list of graphs, not {type(given).__name__}")
        self.is_several, listed = True, list(given)
        if listed and all(isinstance(path, str | os.PathLike) for path in listed):
            self._keep("paths", listed)
            return
        for self._place, item in enumerate(listed):
            try:
                is_known = self._add_single(item)
            except ValueError as error:
                raise ValueError(f"graph {self._place}: {error}") from None
            if not is_known:
                raise TypeError(f"graph {self._place} is a {type(item).__name__}, not a graph")
        self._place = None

    def _keep(self, kind: str, data: object, nodes: list[str] | None = None) -> None:
        self.parts.append((kind, self._place, nodes, data))

    def _add_single(self, given: Any) -> bool:
        """Adds anything but a list of graphs, and says whether it did."""
        if isinstance(given, np.ndarray):
            if given.dtype == object and given.ndim == 1:
                return False
            self._add_array(given, self._nodes)
        elif isinstance(given, Graph):
            self._keep("graph", (given.id, given.label, given._native))
            self.objects.update(given._objects)
        elif isinstance(given, str | os.PathLike):
            self._keep("paths", [given])
        elif is_a(given, "networkx", "Graph"):
            self._add_network(*_networks.of_networkx(given))
        elif is_a(given, "igraph", "Graph"):
            self._add_network(*_networks.of_igraph(given))
        elif "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(given):
            self._add_sparse(given)
        elif _tables.is_table(given):
            self._add_table(given)
        elif hasattr(given, "__array__") and not is_a(given, "pandas", "Series"):
            self._add_array(np.asarray(given), self._nodes)
        elif isinstance(given, list | tuple) and given and _is_row(given[0]):
            is_masked = any(isinstance(row, np.ma.MaskedArray) for row in given)
            self._add_array(np.ma.array(given) if is_masked else np.array(given), self._nodes)
        else:
            return False
        return True

    def _add_array(self, array: NDArray[Any], nodes: list[str] | None) -> None:
        if array.ndim == 3:
            self.is_several = True
            if array.shape[0] == array.shape[1] != array.shape[2]:
                array = np.moveaxis(array, -1, 0)
        is_plain = type(array) in (np.ndarray, np.memmap) and array.dtype in BORROWED
        if is_plain and array.flags.c_contiguous and array.flags.aligned:
            self._keep(BORROWED[array.dtype], array, nodes)
        elif array.ndim == 3 and array.shape[1] == array.shape[2] > 0:
            if len(array) > MAX_GRAPHS:
                raise ValueError(
                    f"the stack has {len(array)} graphs, but the limit is {MAX_GRAPHS}"
                )
            step = max(2, PIECE_ENTRIES // _of_numbers(array).shape[1] ** 2)
            for first in range(0, len(array), step):
                self._keep("later", (first, partial(real, array[first : first + step])), nodes)
        else:
            self._keep("float64", real(array), nodes)

    def _add_sparse(self, matrix: Any) -> None:
        if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
            raise ValueError(f"the shape is {matrix.shape}, but must be (n, n)")
        coo = matrix.tocoo()
        if coo.dtype == bool:
            # SciPy joins boolean repeats by "or".
            coo = coo.copy()
            coo.sum_duplicates()
        ends = [coo.row.astype(np.uintp), coo.col.astype(np.uintp)]
        self._keep("sparse", (matrix.shape[0], ends, real(coo.data)), self._nodes)

    def _add_table(self, table: Any) -> None:
        if is_a(table, "pandas", "DataFrame") and len(table) == len(table.columns):
            rows, columns = ([*map(node_name, axis)] for axis in table.axes)
            if sorted(rows) == sorted(columns):
                place = {name: column for column, name in enumerate(columns)}
                self.rows = rows
                self._add_array(_tables.numbers(table)[:, [place[name] for name in rows]], rows)
                return
        self._keep("table", _tables.columns(table))

    def _add_network(self, nodes: list[Hashable], network: _networks.Network) -> None:
        names = [*map(node_name, nodes)]
        self._keep("network", network, names)
        self.objects.update(zip(names, nodes, strict=True))
