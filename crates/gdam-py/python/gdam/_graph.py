"""A graph with named nodes, as it comes out of a file or a memory."""

import inspect
import os
import warnings
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native

Path: TypeAlias = str | os.PathLike[str]
Floats: TypeAlias = NDArray[np.float64]
# The objects that NetworkX graphs had as nodes, by the names that they got here.
NodeObjects: TypeAlias = Mapping[str, Hashable]

PLAIN_RECIPE = _native.Recipe([], None)


class InputWarning(UserWarning):
    """Something was dropped, mirrored or added up. The `gdam` command prints these as notes."""


def warn(notes: Iterable[str]) -> None:
    """Warns at the line of the user's own code that led here."""
    for note in notes:
        frame, level = inspect.currentframe(), 1
        while frame is not None and frame.f_globals.get("__package__") == __package__:
            frame, level = frame.f_back, level + 1
        warnings.warn(note, InputWarning, stacklevel=level)


class Graph:
    """An undirected, weighted graph from `read` or a `Memory`. It is accepted wherever graphs are.

    Attributes:
        id: What tells it from other graphs.
        label: What it is a sample of.
    """

    __slots__ = ("_native", "_objects", "id", "label")

    def __init__(self, id: str, label: str, native: _native.Graph, objects: NodeObjects) -> None:
        self.id = id
        self.label = label
        self._native = native
        self._objects = objects

    @property
    def nodes(self) -> list[str]:
        """The names of the nodes, in the order of the rows of `adjacency`."""
        return self._native.nodes()

    @property
    def edges(self) -> list[tuple[str, str, float]]:
        """Each edge once, as its two nodes and its weight."""
        nodes = self.nodes
        return [(nodes[u], nodes[v], weight) for u, v, weight in self._numbered_edges()]

    @property
    def adjacency(self) -> Floats:
        """The n × n weight matrix W, as a new array. Above 10,000 nodes, use `to_scipy`."""
        return self._native.adjacency()

    def to_scipy(self) -> Any:
        """The weight matrix as a `scipy.sparse.csr_array`."""
        from scipy.sparse import csr_array

        rows, columns, weights = self._native.edges()
        upper = csr_array((weights, (rows, columns)), shape=(len(self.nodes),) * 2)
        return upper + upper.T

    def to_networkx(self) -> Any:
        """A `networkx.Graph` with a `weight` on each edge.

        Nodes that came from NetworkX are the same objects again. Others are integers if all of
        the names are, and otherwise strings.
        """
        import networkx

        names = self.nodes
        numbered = all(name.isdecimal() and str(int(name)) == name for name in names)
        nodes = [self._objects.get(name, int(name) if numbered else name) for name in names]
        graph = networkx.Graph()
        graph.add_nodes_from(nodes)
        graph.add_weighted_edges_from((nodes[u], nodes[v], w) for u, v, w in self._numbered_edges())
        return graph

    def write(self, path: Path, to: str | None = None) -> None:
        """Writes the graph in the format `to`, or else in that of the extension."""
        warn(self._native.write(self.id, path, to))

    def _numbered_edges(self) -> list[tuple[int, int, float]]:
        rows, columns, weights = self._native.edges()
        return list(zip(rows.tolist(), columns.tolist(), weights.tolist(), strict=True))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Graph):
            return NotImplemented
        return self.__reduce__()[1][:-1] == other.__reduce__()[1][:-1]

    def __reduce__(self) -> tuple[Any, tuple[Any, ...]]:
        objects = dict(self._objects)
        return _restore, (self.id, self.label, self.nodes, self._numbered_edges(), objects)

    def __repr__(self) -> str:
        edges = len(self._native.edges()[2])
        return f"<gdam.Graph {self.id!r}: {len(self.nodes)} nodes, {edges} edges>"


def _restore(
    id: str, label: str, nodes: list[str], edges: list[tuple[int, int, float]], objects: NodeObjects
) -> Graph:
    return Graph(id, label, _native.from_edges(nodes, edges, PLAIN_RECIPE)[0][0], objects)
