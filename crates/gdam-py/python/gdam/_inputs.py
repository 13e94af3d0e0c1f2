"""From whatever holds a graph in Python, or a file, to native graphs."""

import operator
import os
import sys
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from numbers import Real
from typing import Any

import numpy as np

from . import _native
from ._graph import PLAIN_RECIPE, Floats, Graph, Path, warn

# A stack that is not already float64 is converted in pieces of about this many entries.
PIECE_ENTRIES = 1 << 22


def as_text(value: object) -> str:
    """An ID, a label or a node as text."""
    return value.decode() if isinstance(value, bytes) else str(value)


def as_list(values: object) -> list[object]:
    """The values, of which a lone string or number is one."""
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        return [values]
    return list(values)


def names(values: object) -> list[str]:
    """IDs, labels or nodes as text."""
    return [as_text(value) for value in as_list(values)]


def in_order(what: str, values: object) -> list[str]:
    """`names`, where the place of each one matters."""
    # NetworkX's `graph.nodes` is both a mapping and a set, and keeps the graph's order.
    is_lookup = isinstance(values, Mapping) and not isinstance(values, Set)
    if is_lookup or isinstance(values, set | frozenset):
        raise TypeError(f"{what} must be a list in the right order, not a {type(values).__name__}")
    listed = as_list(values)
    for place, value in enumerate(listed):
        is_nan = isinstance(value, float | np.floating) and np.isnan(value)
        if value is None or is_nan or type(value).__name__ in ("NAType", "NaTType"):
            raise ValueError(f"{what}[{place}] is {value}, but each must have a value")
    return names(listed)


def seen_nodes(seen: Any, rows: Sequence[str]) -> list[str]:
    """The names in `seen`, or those of the `rows` that it marks as a boolean mask."""
    flags = as_list(seen)
    if flags and all(isinstance(flag, bool | np.bool_) for flag in flags):
        if _is(seen, "pandas", "Series") and set(names(seen.index)) == set(rows):
            rows = names(seen.index)
        if len(flags) != len(rows):
            raise ValueError(f"seen has {len(flags)} flags for {len(rows)} nodes")
        return [node for node, flag in zip(rows, flags, strict=True) if flag]
    if len(flags) == len(rows) > 2 and all(flag in (0, 1) for flag in flags):
        raise ValueError("seen holds only 0 and 1; a mask must be boolean, as by .astype(bool)")
    return names(flags)


def count(name: str, value: int) -> int:
    """A positive integer that Rust can hold."""
    if operator.index(value) < 1:
        raise ValueError(f"{name} is {value}, but must be at least 1")
    return min(value, sys.maxsize)


def real(values: Any) -> Floats:
    """Aligned, C-contiguous, native float64. A masked value is missing, not zero."""
    array = np.asanyarray(values)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"weights must be real numbers, but these are {array.dtype}")
    if isinstance(array, np.ma.MaskedArray):
        array = np.ma.filled(array.astype(np.float64), np.nan)
    return np.require(array, np.float64, ["C", "A", "E"])


def recipe(options: Mapping[str, object], stored: _native.Recipe | None = None) -> _native.Recipe:
    """Keyword arguments as the command's flags."""

    def text(flag: str, value: object) -> str:
        if flag == "symmetrize" and value is True:
            return "mean"
        return str(value).lower() if isinstance(value, bool) else str(value)

    given = {flag: value for flag, value in options.items() if value is not None}
    if given.get("symmetrize") is False:
        del given["symmetrize"]
    settings = [(flag.replace("_", "-"), text(flag, value)) for flag, value in given.items()]
    return _native.Recipe(settings, stored)


def read(paths: Path | Iterable[Path], **options: object) -> list[Graph]:
    """Reads files and folders as the `gdam` command does.

    Options are the command's flags: `source`, `target`, `weight`, `by`, `node_name`, `negative`,
    `symmetrize`, `format`, `header`, `separator`, `decimal`, `signals`, `neighbours`, `chain`,
    `residues`, `label`, `labels`, and the selections `where`, `include` and `models`.

    Raises:
        ValueError: A file is malformed or ambiguous. The message has the file and the line.
        OSError: A file cannot be read.
    """
    return read_with(paths, options, stored=None, labelled=True)


def read_with(
    paths: Path | Iterable[Path],
    options: dict[str, Any],
    stored: _native.Recipe | None,
    labelled: bool,
) -> list[Graph]:
    """`read`, with a memory's recipe for what the options leave open."""
    filters, include = (names(options.pop(name, None) or []) for name in ("where", "include"))
    models, table = options.pop("models", None), options.pop("labels", None)
    selection = (filters, include, None if models is None else ",".join(names(models)))
    listed = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    items, notes = _native.read(listed, recipe(options, stored), selection, labelled, table)
    warn(notes)
    return [Graph(*item, {}) for item in items]


def _is(value: object, module: str, name: str) -> bool:
    """Whether `value` is of an optional library's class, without importing the library."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def _is_sparse(value: object) -> bool:
    return "scipy.sparse" in sys.modules and bool(sys.modules["scipy.sparse"].issparse(value))


def _is_row(value: object) -> bool:
    """Whether `value` is a row of numbers, which makes the list that it is in one matrix."""
    if isinstance(value, np.ndarray):
        return value.ndim == 1
    return isinstance(value, list | tuple) and all(np.isscalar(entry) for entry in value[:1])


class Batch:
    """Graphs from any mix of the accepted kinds.

    Attributes:
        graphs: The graphs, in order.
        names: The ID and the label of those that came with them, by their place.
        rows: The names of the rows of the last matrix among them, if it has any.
        objects: The nodes of the NetworkX graphs among them, by name.
    """

    def __init__(
        self,
        given: object,
        nodes: Iterable[Hashable] | None = None,
        stored: _native.Recipe = PLAIN_RECIPE,
        labelled: bool = False,
        binding: bool = False,
    ) -> None:
        """With `binding`, graphs must have the columns that `stored` names, as in `gdam build`."""
        self.graphs: list[_native.Graph] = []
        self.names: dict[int, tuple[str, str]] = {}
        self.objects: dict[str, Hashable] = {}
        self._nodes = None if nodes is None else in_order("nodes", nodes)
        self.rows = self._nodes
        self._recipe, self._labelled, self._binding = stored, labelled, binding
        self._notes: dict[str, None] = {}
        if not self._add_single(given):
            self._add_several(given)
        warn(self._notes)

    def only(self) -> _native.Graph:
        """The graph, where exactly one is expected."""
        if len(self.graphs) != 1:
            raise ValueError(f"expected one graph, but got {len(self.graphs)}")
        return self.graphs[0]

    def items(
        self,
        ids: Iterable[object] | None,
        labels: Iterable[object] | None,
        spare_ids: Iterable[str],
    ) -> list[tuple[str, str, _native.Graph]]:
        """Each graph with an ID and a label: those given, else its own, else a spare ID."""
        places, spare = range(len(self.graphs)), iter(spare_ids)
        if ids is None:
            ids = [self.names[at][0] if at in self.names else next(spare) for at in places]
        ids = self._one_each("ids", ids)
        if labels is None:
            own = {at: label for at, (id, label) in self.names.items() if label != id}
            labels = [own.get(at, ids[at]) for at in places]
        return list(zip(ids, self._one_each("labels", labels), self.graphs, strict=True))

    def _one_each(self, what: str, values: Iterable[object]) -> list[str]:
        listed = in_order(what, values)
        if len(listed) != len(self.graphs):
            raise ValueError(f"{what} has {len(listed)} values for {len(self.graphs)} graphs")
        return listed

    def _add_several(self, given: object) -> None:
        if isinstance(given, Mapping | bytes) or not isinstance(given, Iterable):
            raise TypeError(f"expected a graph or a list of graphs, not {type(given).__name__}")
        listed = list(given)
        if listed and all(isinstance(path, str | os.PathLike) for path in listed):
            self._add_files(listed)
            return
        for place, item in enumerate(listed):
            try:
                known = self._add_single(item)
            except ValueError as error:
                raise ValueError(f"graph {place}: {error}") from None
            if not known:
                raise TypeError(f"graph {place} is a {type(item).__name__}, not a graph")

    def _add_single(self, given: Any) -> bool:
        """Adds anything but a list of graphs, and says whether it did."""
        if isinstance(given, np.ndarray):
            if given.dtype == object and given.ndim == 1:
                return False
            self._add_array(given, self._nodes)
        elif isinstance(given, Graph):
            self._add_graph(given)
        elif isinstance(given, str | os.PathLike):
            self._add_files([given])
        elif _is(given, "networkx", "Graph"):
            self._add_networkx(given)
        elif _is_sparse(given):
            self._add_sparse(given)
        elif _is(given, "pandas", "DataFrame"):
            self._add_table(given)
        elif hasattr(given, "__array__") and not _is(given, "pandas", "Series"):
            self._add_array(np.asarray(given), self._nodes)
        elif isinstance(given, list | tuple) and given and _is_row(given[0]):
            self._add_array(np.array(given), self._nodes)
        else:
            return False
        return True

    def _keep(self, made: tuple[list[_native.Graph], list[str]]) -> None:
        self.graphs += made[0]
        self._notes.update(dict.fromkeys(made[1]))

    def _add_graph(self, graph: Graph) -> None:
        self.names[len(self.graphs)] = (graph.id, graph.label)
        self.graphs.append(graph._native)
        self.objects.update(graph._objects)

    def _add_files(self, paths: Sequence[Path]) -> None:
        options = dict(self._recipe.settings()) if self._binding else {}
        for graph in read_with(paths, options, self._recipe, self._labelled):
            self._add_graph(graph)

    def _add_array(self, array: Any, nodes: list[str] | None) -> None:
        if array.ndim not in (2, 3) or array.shape[-1] != array.shape[-2]:
            raise ValueError(f"the shape is {array.shape}, but must be (n, n) or (N, n, n)")
        if array.ndim == 2:
            self._keep(_native.from_dense(real(array)[np.newaxis], nodes, self._recipe, None))
            return
        step = max(1, PIECE_ENTRIES // max(1, array.shape[-1] ** 2))
        for first in range(0, len(array), step):
            piece = real(array[first : first + step])
            self._keep(_native.from_dense(piece, nodes, self._recipe, first))

    def _add_sparse(self, matrix: Any) -> None:
        if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
            raise ValueError(f"the shape is {matrix.shape}, but must be (n, n)")
        coo = matrix.tocoo()
        entries = (coo.row.astype(np.uintp), coo.col.astype(np.uintp), real(coo.data))
        self._keep(_native.from_sparse(matrix.shape[0], entries, self._nodes, self._recipe))

    def _add_table(self, table: Any) -> None:
        rows, columns = names(table.index), names(table.columns)
        if sorted(rows) != sorted(columns):
            raise ValueError("a DataFrame must have the same node names as index and as columns")
        self.rows = rows
        place = {name: column for column, name in enumerate(columns)}
        self._add_array(table.to_numpy()[:, [place[name] for name in rows]], rows)

    def _add_networkx(self, graph: Any) -> None:
        place = {node: at for at, node in enumerate(graph)}
        nodes = names(place)
        attribute = self._weight_attribute(graph)
        edges = [(place[u], place[v], w) for u, v, w in graph.edges(data=attribute, default=1.0)]
        try:
            self._keep(_native.from_edges(nodes, edges, self._recipe))
        except (TypeError, OverflowError) as error:
            raise TypeError(f"each edge's {attribute!r} must be a real number: {error}") from None
        self.objects.update(zip(nodes, place, strict=True))

    def _weight_attribute(self, graph: Any) -> str:
        """The remembered attribute, or else `weight`, in any letter case."""
        wanted = dict(self._recipe.settings()).get("weight", "weight")
        if wanted == "none" or any(wanted in data for _, _, data in graph.edges(data=True)):
            return wanted
        values = {
            key: value for _, _, data in graph.edges(data=True) for key, value in data.items()
        }
        must_have = self._binding and wanted != "weight" and graph.number_of_edges() > 0
        for name in [wanted.lower()] if must_have else [wanted.lower(), "weight"]:
            if found := [key for key in values if isinstance(key, str) and key.lower() == name]:
                return found[0]
        if must_have:
            raise ValueError(f"no edge has the attribute {wanted!r}; there are {list(values)}")
        if unused := [key for key, value in values.items() if isinstance(value, Real)]:
            self._notes[f"each edge counts 1; Memory(weight=...) can name one of {unused}"] = None
        return wanted
