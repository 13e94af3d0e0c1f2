"""The half of a `Memory` that holds graphs, changes them and keeps them in a file."""

import pathlib
import threading
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

from . import _native
from ._graph import Graph, NodeObjects, Path
from ._inputs import Request
from ._names import Names, as_text, count, reading_options, texts

Self = TypeVar("Self", bound="Collection")


class Collection:
    """Named graphs over one set of nodes. See `Memory`."""

    # Reading options that `open` was given and the store does not remember.
    _given: Mapping[str, object] = {}

    def __init__(self, geometry: str = _native.GEOMETRY, **options: object) -> None:
        self._hold(_native.Memory(geometry, reading_options(options)))

    def _hold(self: Self, native: _native.Memory) -> Self:
        # The native objects never change. Writers take turns to replace them, and readers go on.
        self._store = native
        self._fitted: _native.Fitted | None = None
        self._writing = threading.RLock()
        self._objects: NodeObjects = {}
        return self

    @classmethod
    def open(cls: type[Self], path: Path, geometry: str | None = None, **options: object) -> Self:
        """Maps a store, whose file each change is then committed to, beside other writers'.

        The memory sees the store as it was at its own last change, or else when it was opened.
        A missing store is made with `geometry`, and remembers `options`. One that is there must
        have that geometry, and the options then apply to `add` and `read`.
        """
        like = cls(geometry or _native.GEOMETRY, **options)
        memory = cls.__new__(cls)._hold(like._store.open(path))
        if geometry is not None and memory.geometry != like.geometry:
            raise ValueError(f"{path} has the geometry {memory.geometry!r}, not {geometry!r}")
        memory._given = dict(like.options.items() - memory.options.items())
        return memory

    @classmethod
    def load(cls: type[Self], path: Path) -> Self:
        """Copies a store into memory. Changes stay there until `save`."""
        return cls.__new__(cls)._hold(_native.Memory.load(path))

    @classmethod
    def verify(cls: type[Self], path: Path) -> Self:
        """Checks every byte of a store, and opens it. Damage is a `ValueError`."""
        return cls.__new__(cls)._hold(_native.Memory.verify(path))

    def save(self, path: Path, *, overwrite: bool = False) -> None:
        """Writes a store that the `gdam` command can use, replacing any file in one step.

        Raises:
            ValueError: This memory read or saved that store, others have changed it since, and
                `overwrite` is not set.
        """
        self._change(lambda native: native.save(path, overwrite))

    @property
    def path(self) -> pathlib.Path | None:
        """The file that changes are committed to, if the memory was opened."""
        file = self._store.file()
        return file and file[0]

    @property
    def geometry(self) -> str:
        """How distances are measured. Assign to it to switch."""
        return self._store.geometry()

    @geometry.setter
    def geometry(self, name: str) -> None:
        self._change(lambda native: native.with_geometry(name))

    @property
    def options(self) -> dict[str, str]:
        """The reading options that the memory remembers."""
        return dict(self._store.options())

    @property
    def is_directed(self) -> bool:
        """Whether the graphs are directed."""
        return self._store.is_directed()

    @property
    def is_signed(self) -> bool:
        """Whether a stored graph has a negative weight."""
        return self._store.is_signed()

    @property
    def nodes(self) -> list[str]:
        """The nodes of all stored graphs, in the order of every matrix that comes out."""
        return self._store.nodes()

    @property
    def ids(self) -> list[str]:
        """The ID of each stored graph, oldest first."""
        return self._store.ids()

    @property
    def labels(self) -> list[str]:
        """The label of each stored graph."""
        return self._store.labels()

    def read(self, paths: object, **options: object) -> list[Graph]:
        """`gdam.read`, with the options that this memory remembers for those not given."""
        request = Request(paths, None, {**self._given, **options})
        return [Graph(*item, request.objects) for item in self._store.read(request)]

    def add(
        self,
        graphs: object,
        ids: Names = None,
        labels: Names | Path = None,
        *,
        nodes: Names = None,
        replace: bool = False,
        mean: bool = False,
        **options: object,
    ) -> None:
        """Stores one graph, an (N, n, n) array, or a list of graphs.

        Args:
            ids: One for each graph. By default its own, or else the next free number.
            labels: One for each graph, or the `pathlib.Path` of a table of them. Graphs that
                share a label are samples of the same thing. By default the IDs.
            nodes: The names of the rows of plain matrices.
            replace: Overwrite graphs that have the same ID, which is otherwise an error. Their
                labels stay, unless others are given.
            mean: Store one averaged graph for each label, with the label as its ID.
            options: How to read these graphs. An empty memory remembers them.
        """
        request = Request(graphs, nodes, {**self._given, **options}, ids, labels)
        with self._writing:
            self._change(lambda native: native.add(request, replace, mean))
            self._objects = self._objects_with(request)

    def remove(self, *ids: Hashable | Iterable[Hashable], keep_last: int | None = None) -> None:
        """Takes out the graphs that these IDs or globs name, given one by one or as a list.

        With `keep_last`, that many of the newest stay, and no IDs at all stand for every graph.
        """
        patterns = [pattern for id in ids for pattern in texts(id)]
        kept = None if keep_last is None else count("keep_last", keep_last, least=0)
        # An empty list names no graph, whereas no argument names all.
        if patterns or not ids:
            self._change(lambda native: native.remove(patterns, kept))

    def export(
        self, *ids: Hashable | Iterable[Hashable], out: Path | None = None, to: str | None = None
    ) -> list[Graph]:
        """The graphs that these IDs or globs name, or else all, each over its own nodes.

        Args:
            out: A file or a folder to write them to as well.
            to: The format, where the extension of `out` does not give it.
        """
        patterns = [pattern for id in ids for pattern in texts(id)]
        items = self._store.export(patterns, out, to) if patterns or not ids else []
        return [Graph(*item, self._objects) for item in items]

    def compact(self) -> None:
        """Gives back the space of removed graphs, and fits afresh. That also happens by itself."""
        self._change(_native.Memory.compact)

    def fit(self) -> None:
        """Fits the geometry and calibrates the verdicts now, and not at the next query."""
        self._ready()

    def _ready(self) -> _native.Fitted:
        if (fitted := self._fitted) is not None:
            return fitted
        with self._writing:
            if self._fitted is None:
                self._store, self._fitted = self._store.fit()
            return self._fitted

    def _change(self, change: Callable[[_native.Memory], _native.Memory]) -> None:
        with self._writing:
            self._fitted, self._store = None, change(self._store)

    def _objects_with(self, request: Request) -> NodeObjects:
        is_new = not request.objects.keys() <= self._objects.keys()
        return {**request.objects, **self._objects} if is_new else self._objects

    def __len__(self) -> int:
        return self._store.count()

    def __contains__(self, id: object) -> bool:
        return self._store.contains(as_text(id))

    def __iter__(self) -> Iterator[str]:
        return iter(self.ids)

    def __getitem__(self, id: Hashable) -> Graph:
        """The stored graph with this ID, over all the memory's nodes."""
        if id not in self:
            raise KeyError(id)
        return Graph(*self._store.get(as_text(id)), self._objects)

    def __copy__(self: Self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__ = self.__dict__ | {"_writing": threading.RLock()}
        return twin

    def __getstate__(self) -> dict[str, Any]:
        stored = self._store.file() or self._store.to_bytes()
        known = self._store.known_files()
        return self.__dict__ | {"_store": stored, "_fitted": None, "_writing": None, "known": known}

    def __setstate__(self, state: dict[str, Any]) -> None:
        stored, known = state["_store"], state.pop("known", [])
        if isinstance(stored, tuple):
            native = _native.Memory.open_at(*stored)
        else:
            native = _native.Memory.from_bytes(stored, known)
        self.__dict__ = state | {"_store": native, "_fitted": None, "_writing": threading.RLock()}

    def __repr__(self) -> str:
        kind = "signed " * self.is_signed + "directed " * self.is_directed
        size = f"{len(self)} {kind}graphs over {len(self.nodes)} nodes"
        file = f", path={str(self.path)!r}" if self.path else ""
        return f"<gdam.Memory of {size}, geometry={self.geometry!r}{file}>"
