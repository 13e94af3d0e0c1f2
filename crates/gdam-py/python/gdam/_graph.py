"""A graph with named nodes, as it comes out of a file or a memory."""

import os
from collections.abc import Hashable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native

Path: TypeAlias = str | os.PathLike[str]
Floats: TypeAlias = NDArray[np.float64]
# The objects that NetworkX graphs had as nodes, by the names that they got here.
NodeObjects: TypeAlias = Mapping[str, Hashable]


class Graph:
    """A weighted graph from `read` or a `Memory`. It is accepted wherever graphs are.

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
    def unseen(self) -> list[str]:
        """The nodes that were not measured. They have no edges."""
        nodes = self.nodes
        return [nodes[node] for node in self._native.unseen()]

    @property
    def is_directed(self) -> bool:
        """Whether an edge runs from its first node, or its row, to its second."""
        return self._native.is_directed()

    @property
    def edges(self) -> list[tuple[str, str, float]]:
        """Each edge once, as its two nodes and its weight."""
        return self._edges_between(self.nodes)

    @property
    def adjacency(self) -> Floats:
        """The n × n weight matrix W, as a new array. Above 10,000 nodes, use `to_scipy`.

        The row and the column of an unseen node are NaN.
        """
        matrix, unseen = self._native.adjacency(), self._native.unseen()
        if unseen:
            matrix[unseen] = matrix[:, unseen] = np.nan
        return matrix

    def to_scipy(self) -> Any:
        """The weight matrix as a `scipy.sparse.csr_array`, with 32-bit indices."""
        from scipy.sparse import csr_array

        rows, columns, weights = self._native.edges()
        ends = (rows.astype(np.int32), columns.astype(np.int32))
        matrix = csr_array((weights, ends), shape=(len(self.nodes),) * 2)
        return matrix if self.is_directed else matrix + matrix.T

    def to_networkx(self) -> Any:
        """A `networkx.Graph` or `DiGraph` with a `weight` on each edge.

        Nodes that came from NetworkX are the same objects again. Others are integers if all of
        the names are, and otherwise strings.
        """
        import networkx

        names = self.nodes
        numbered = all(name.isdecimal() and str(int(name)) == name for name in names)
        nodes = [self._objects.get(name, int(name) if numbered else name) for name in names]
        graph = networkx.DiGraph() if self.is_directed else networkx.Graph()
        graph.add_nodes_from(nodes)
        graph.add_weighted_edges_from(self._edges_between(nodes))
        return graph

    def to_frame(self) -> Any:
        """The edges as a pandas table of `source`, `target` and `weight`."""
        import pandas

        return pandas.DataFrame(self.edges, columns=["source", "target", "weight"])

    def write(self, path: Path, to: str | None = None) -> None:
        """Writes the graph in the format `to`, or else in that of the extension."""
        self._native.write(self.id, path, to)

    def _edges_between(self, nodes: list[Any]) -> list[tuple[Any, Any, float]]:
        edges = zip(*(part.tolist() for part in self._native.edges()), strict=True)
        return [(nodes[u], nodes[v], weight) for u, v, weight in edges]

    def _contents(self) -> tuple[Any, ...]:
        edges = tuple(part.tobytes() for part in self._native.edges())
        return self.id, self.label, self.nodes, edges, self.is_directed, self._native.unseen()

    def __eq__(self, other: object) -> bool:
        return self._contents() == other._contents() if isinstance(other, Graph) else NotImplemented

    def __getstate__(self) -> tuple[Any, ...]:
        native = self._native
        parts = self.nodes, native.edges(), self.is_directed, native.unseen()
        return self.id, self.label, parts, dict(self._objects)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.id, self.label, (nodes, edges, *rest), self._objects = state
        # Arrays that travelled beside a pickle may lie anywhere in its buffer.
        edges = tuple(np.require(part, requirements="A") for part in edges)
        self._native = _native.Graph(nodes, edges, *rest)

    def __repr__(self) -> str:
        edges = f"{len(self._native.edges()[2])} {'directed ' * self.is_directed}edges"
        return f"<gdam.Graph {self.id!r}: {len(self.nodes)} nodes, {edges}>"


class HoldsGraph:
    """A result whose `graph` can be had in other forms."""

    __slots__ = ()
    graph: Graph

    @property
    def nodes(self) -> list[str]:
        """The nodes of `graph`, in the order of the rows of `adjacency`."""
        return self.graph.nodes

    @property
    def adjacency(self) -> Floats:
        """The n × n weight matrix of `graph`."""
        return self.graph.adjacency

    def to_networkx(self) -> Any:
        """`graph` as a `networkx.Graph` or `DiGraph`."""
        return self.graph.to_networkx()

    def to_scipy(self) -> Any:
        """The weight matrix of `graph` as a `scipy.sparse.csr_array`."""
        return self.graph.to_scipy()
