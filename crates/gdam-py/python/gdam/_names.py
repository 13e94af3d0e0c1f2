"""IDs, labels, nodes and options, as the text that gdam keeps them in."""

import math
import operator
import os
import sys
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from numbers import Number
from typing import Any, TypeAlias

import numpy as np

Names: TypeAlias = Iterable[Hashable] | None
Options: TypeAlias = list[tuple[str, list[str]]]


def is_a(value: object, module: str, *classes: str) -> bool:
    """Whether `value` is of an optional library's class, without importing the library."""
    library = sys.modules.get(module)
    return any(isinstance(value, getattr(library, name, ())) for name in classes)


def as_text(value: object) -> str:
    """An ID or a label as text."""
    return value.decode() if isinstance(value, bytes) else str(value)


def node_name(node: object) -> str:
    """A node as text. Nodes that are equal, such as 1 and 1.0, have the same name."""
    return str(node) if type(node) in (str, int) else as_text(_plain(node))


def _plain(node: Any) -> object:
    if isinstance(node, tuple):
        return tuple(map(_plain, node))
    if isinstance(node, frozenset):
        return f"frozenset({sorted(map(_plain, node), key=repr)})"
    if isinstance(node, np.number | np.bool_ | np.character):
        node = node.item()
    number: Any = node
    is_real = isinstance(node, Number) and not isinstance(node, complex)
    return int(number) if is_real and math.isfinite(number) and number == int(number) else node


def as_list(values: object) -> list[Any]:
    """The values, of which a lone string or number is one."""
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        return [values]
    return list(values)


def texts(values: object) -> list[str]:
    """IDs or globs as text; none for `None`."""
    return [] if values is None else [as_text(value) for value in as_list(values)]


def in_order(what: str, values: object) -> list[Any]:
    """`as_list`, where each place matters and must have a value."""
    # NetworkX's `graph.nodes` is both a mapping and a set, and keeps the graph's order.
    is_lookup = isinstance(values, Mapping) and not isinstance(values, Set)
    if is_lookup or isinstance(values, set | frozenset):
        raise TypeError(f"{what} must be a list in the right order, not a {type(values).__name__}")
    listed = values.to_pylist() if hasattr(values, "to_pylist") else as_list(values)
    for place, value in enumerate(listed):
        if type(value) is not str and _is_missing(value):
            raise ValueError(f"{what}[{place}] is {value}, but each must have a value")
    return listed


def _is_missing(value: object) -> bool:
    if isinstance(value, float | np.floating):
        return math.isnan(value)
    return value is None or type(value).__name__ in ("NAType", "NaTType", "MaskedConstant")


def count(name: str, value: int, least: int = 1) -> int:
    """An integer that Rust can hold."""
    if operator.index(value) < least:
        raise ValueError(f"{name} is {value}, but must be at least {least}")
    return min(value, sys.maxsize)


def reading_options(keywords: Mapping[str, object]) -> Options:
    """Each keyword that has a value, with its values as they would be typed."""

    def typed(value: object) -> str:
        if isinstance(value, os.PathLike):
            return os.fsdecode(value)
        return str(value).lower() if isinstance(value, bool | np.bool_) else as_text(value)

    given = ((name, value) for name, value in keywords.items() if value is not None)
    return [(name, [typed(one) for one in as_list(value)]) for name, value in given]


def seen_lists(seen: Any, rows: Sequence[str]) -> tuple[list[str] | None, list[list[str]] | None]:
    """The nodes that all queries have seen, or else those that each has."""
    if is_a(seen, "pandas", "DataFrame"):
        return None, [_seen_nodes(own, rows) for _, own in seen.iterrows()]
    seen = seen if hasattr(seen, "tolist") else as_list(seen)
    first = next(iter(seen), None)
    # A tuple may be a node, as in NetworkX's grids.
    if isinstance(first, Iterable) and not isinstance(first, str | bytes | tuple | frozenset):
        return None, [_seen_nodes(own, rows) for own in seen]
    return _seen_nodes(seen, rows), None


def _seen_nodes(seen: Any, rows: Sequence[str]) -> list[str]:
    """The names in `seen`, or those of the `rows` that it marks as a boolean mask."""
    flags = seen.tolist() if hasattr(seen, "tolist") else as_list(seen)
    if flags and set(map(type, flags)) <= {bool, np.bool_}:
        if is_a(seen, "pandas", "Series") and set(own := [*map(node_name, seen.index)]) == {*rows}:
            rows = own
        if len(flags) != len(rows):
            raise ValueError(f"seen has {len(flags)} flags for {len(rows)} nodes")
        return [node for node, flag in zip(rows, flags, strict=True) if flag]
    if len(flags) == len(rows) > 2 and all(flag in (0, 1) for flag in flags):
        raise ValueError("seen holds only 0 and 1; a mask must be boolean, as by .astype(bool)")
    return [node_name(node) for node in flags]
