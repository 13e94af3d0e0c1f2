"""The associative memory."""

import itertools
import json
from collections.abc import Hashable, Iterable, Iterator
from typing import Any, TypeAlias

import numpy as np

from . import _native
from ._graph import Floats, Graph, NodeObjects, Path, warn
from ._inputs import Batch, as_text, count, names, read_with, recipe, seen_nodes
from ._results import Evaluation, Match, Result

Names: TypeAlias = Iterable[Hashable] | None


class Memory:
    """Graphs over one set of nodes, from which a noisy or partial query recalls the nearest.

    Nodes are aligned by name; those of a plain matrix are called 0 to n - 1, unless `nodes` names
    them. IDs, labels and node names are kept as strings. A call that fails changes nothing.

    Args:
        geometry: `"spectral"` ignores the units of the weights, `"paper"` is the plain operator
            norm, and `"whitened"` tells apart graphs that share most of their structure.
        options: How to read graphs, as for `gdam.read`. The memory remembers them. Of these,
            `negative` and `symmetrize` apply to arrays too, and `weight` to NetworkX graphs.
    """

    def __init__(self, geometry: str = "spectral", **options: object) -> None:
        self._store = _native.Store(geometry, recipe(options))
        self._objects: NodeObjects = {}
        if per_file := {"format", "header", "separator", "decimal"} & options.keys():
            raise ValueError(f"{min(per_file)} describes one file, so give it to Memory.read")

    @classmethod
    def load(cls, path: Path) -> "Memory":
        """Opens a store that `save` or the `gdam` command wrote."""
        memory = cls()
        memory._store = _native.Store.load(path)
        return memory

    def save(self, path: Path) -> None:
        """Writes a store that the `gdam` command can use, replacing any file in one step."""
        self._store.save(path)

    @property
    def geometry(self) -> str:
        """How distances are measured. Assign to it to switch."""
        return self._store.geometry()

    @geometry.setter
    def geometry(self, name: str) -> None:
        self._store.set_geometry(name)

    @property
    def nodes(self) -> list[str]:
        """The nodes of all stored graphs, in the order of every matrix that comes out."""
        return self._store.nodes()

    @property
    def ids(self) -> list[str]:
        """The ID of each stored graph."""
        return self._store.ids()

    @property
    def labels(self) -> list[str]:
        """The label of each stored graph."""
        return self._store.labels()

    @property
    def scale(self) -> float:
        """s, the median squared distance between stored graphs. The absolute β is `beta` / s."""
        return self._store.scale()

    def read(self, paths: Path | Iterable[Path], **options: object) -> list[Graph]:
        """`gdam.read`, with the options that this memory remembers for those not given."""
        return read_with(paths, options, self._store.recipe(), labelled=True)

    def add(
        self,
        graphs: object,
        ids: Names = None,
        labels: Names = None,
        *,
        nodes: Names = None,
        replace: bool = False,
        mean: bool = False,
    ) -> None:
        """Stores one graph, an (N, n, n) array, or a list of graphs.

        Args:
            ids: One for each graph. By default its own, or else the next free number.
            labels: Graphs that share a label are samples of the same thing. By default the IDs.
            nodes: The names of the rows of plain matrices.
            replace: Overwrite graphs that have the same ID, which is otherwise an error. Their
                labels stay, unless others are given.
            mean: Store one averaged graph for each label, with the label as its ID.
        """
        batch = Batch(graphs, nodes, self._store.recipe(), labels is None, binding=len(self) == 0)
        free = (id for id in map(str, itertools.count(len(self))) if id not in self)
        self._store.add(batch.items(ids, labels, free), replace, mean)
        self._objects = self._objects_with(batch)

    def remove(self, *ids: Hashable | Iterable[Hashable]) -> None:
        """Takes out the graphs with these IDs, given one by one or as a list."""
        self._store.remove([name for id in ids for name in names(id)])

    def recall(
        self,
        query: object,
        *,
        top: int = 3,
        beta: float | None = None,
        partial: bool = False,
        seen: Names = None,
        nodes: Names = None,
        drop_unknown: bool = False,
        exact: bool = False,
        report: Path | None = None,
    ) -> Result:
        """Finds the stored graph that `query` is, and recalls it.

        Args:
            top: How many of the nearest stored graphs to list.
            beta: The relative inverse temperature; lower blends more graphs. By default 1000, or
                more to keep near-duplicates apart.
            partial: Nodes that the query does not name are unseen, not isolated.
            seen: The nodes that the query has seen, as names or as a boolean mask over its named
                rows, or else over `Memory.nodes`. It implies `partial`.
            nodes: The names of the rows of a plain matrix.
            drop_unknown: Leave out nodes that the memory lacks, which are otherwise an error.
            exact: Run the dense eigensolver on every stored graph: the same result, slowly.
            report: Draw the query beside the recalled graph in this HTML file.
        """
        batch = Batch(query, nodes, self._store.recipe())
        batch.only()
        queries = self._align(batch, None, None, drop_unknown, partial, seen)
        return self._results(batch, queries.recall((count("top", top), beta, exact), report))[0]

    def recall_many(
        self,
        queries: object,
        ids: Names = None,
        *,
        top: int = 3,
        beta: float | None = None,
        partial: bool = False,
        seen: Names = None,
        nodes: Names = None,
        drop_unknown: bool = False,
        exact: bool = False,
        report: Path | None = None,
    ) -> list[Result]:
        """`recall` for an (N, n, n) array or a list of graphs, on all cores. Ctrl-C stops it."""
        batch = Batch(queries, nodes, self._store.recipe())
        aligned = self._align(batch, ids, None, drop_unknown, partial, seen)
        return self._results(batch, aligned.recall((count("top", top), beta, exact), report))

    def evaluate(
        self,
        queries: object = None,
        labels: Names = None,
        *,
        leave_one_out: bool = False,
        partial: bool = False,
        seen: Names = None,
        nodes: Names = None,
        drop_unknown: bool = False,
        report: Path | None = None,
    ) -> Evaluation:
        """Measures every geometry, and Pearson correlation, on this data.

        It uses `queries` with their true `labels`, or each stored graph against the rest with
        `leave_one_out`, or else stored graphs under rising damage. The other arguments are those
        of `recall`.
        """
        given = queries is not None
        batch = Batch(queries if given else [], nodes, self._store.recipe(), labels is None)
        if labels is None and len(batch.names) < len(batch.graphs):
            raise ValueError("evaluate needs the true label of each query: pass labels")
        aligned = self._align(batch, None, labels, drop_unknown, partial, seen)
        return Evaluation(json.loads(aligned.evaluate(given, leave_one_out, report)))

    def distances(self, query: object, *, nodes: Names = None, exact: bool = False) -> Floats:
        """The distance from `query` to each stored graph, in the order of `ids`."""
        return np.array(self._one(query, nodes).distances(exact)[0])

    def energy(self, query: object, beta: float | None = None, *, nodes: Names = None) -> float:
        """The paper's energy -(1/β) log Σ exp(-β d²), with β = `beta` / `scale`."""
        return self._one(query, nodes).energy((1, beta, False))[0]

    def gibbs_weights(
        self, query: object, beta: float | None = None, *, nodes: Names = None
    ) -> Floats:
        """The weights softmax(-β d²) of the stored graphs, in the order of `ids`."""
        return np.array(self._one(query, nodes).gibbs_weights((1, beta, False))[0])

    def step(self, query: object, beta: float | None = None, *, nodes: Names = None) -> Graph:
        """One step of the paper's Algorithm 1: the stored graphs averaged by their weights."""
        native = self._one(query, nodes).step((1, beta, False))[0]
        return Graph("step", "step", native, self._objects)

    def _one(self, query: object, nodes: Names) -> _native.Queries:
        graph = Batch(query, nodes, self._store.recipe()).only()
        return self._store.align([("query", "query", graph)], False, False, None)

    def _align(
        self, batch: Batch, ids: Names, labels: Names, drop: bool, partial: bool, seen: Names
    ) -> _native.Queries:
        listed = None if seen is None else seen_nodes(seen, batch.rows or self.nodes)
        items = batch.items(ids, labels, (f"query {place}" for place in itertools.count()))
        queries = self._store.align(items, drop, partial, listed)
        if partial and listed is None and items and not queries.any_partial():
            warn(["partial changes nothing, as the queries name every node; seen= lists them"])
        return queries

    def _results(self, batch: Batch, answers: "list[_native._Fields]") -> list[Result]:
        objects = self._objects_with(batch)

        def result(fields: "_native._Fields") -> Result:
            matches = [Match(*match) for match in fields[4]]
            graph = Graph(matches[0].id, matches[0].label, fields[-1], objects)
            query, verdict, reason, guarantee = fields[:4]
            return Result(query, verdict, reason, guarantee, matches, *fields[5:-1], graph)

        return [result(fields) for fields in answers]

    def _objects_with(self, batch: Batch) -> NodeObjects:
        return {**batch.objects, **self._objects} if batch.objects else self._objects

    def __len__(self) -> int:
        return self._store.count()

    def __contains__(self, id: object) -> bool:
        return self._store.contains(as_text(id))

    def __iter__(self) -> Iterator[str]:
        return iter(self.ids)

    def __getitem__(self, id: Hashable) -> Graph:
        """The stored graph with this ID."""
        if id not in self:
            raise KeyError(id)
        return Graph(*self._store.get(as_text(id)), self._objects)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_store": self._store.to_bytes()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__ = state | {"_store": _native.Store.from_bytes(state["_store"])}

    def __repr__(self) -> str:
        size = f"{len(self)} graphs over {len(self.nodes)} nodes"
        return f"<gdam.Memory of {size}, geometry={self.geometry!r}>"
