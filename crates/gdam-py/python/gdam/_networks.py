"""The nodes, edges and edge attributes of NetworkX and igraph graphs."""

from collections.abc import Hashable
from decimal import Decimal
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

# Whether it is directed, the ends of its edges, and each attribute's values if they are numbers.
Network: TypeAlias = tuple[bool, list[Any], list[tuple[str, list[float] | None]]]


def of_networkx(graph: Any) -> tuple[list[Hashable], Network]:
    """The nodes and the rest. As in NetworkX, an attribute that an edge lacks counts 1."""
    place = {node: at for at, node in enumerate(graph)}
    edges = list(graph.edges(data=True))
    names = dict.fromkeys(name for _, _, data in edges for name in data)
    attributes = {name: [data.get(name, 1) for _, _, data in edges] for name in names}
    ends = [(place[u], place[v]) for u, v, _ in edges]
    return list(place), _network(graph.is_directed(), ends, attributes)


def of_igraph(graph: Any) -> tuple[list[Hashable], Network]:
    """The nodes, by their `name` if they have one, and the rest."""
    naming = [name for name in ("name", "_nx_name") if name in graph.vs.attributes()]
    nodes = graph.vs[naming[0]] if naming else list(range(graph.vcount()))
    attributes = {name: graph.es[name] for name in graph.es.attributes()}
    return nodes, _network(graph.is_directed(), graph.get_edgelist(), attributes)


def _network(is_directed: bool, ends: list[Any], attributes: dict[Any, list[Any]]) -> Network:
    sides = np.array(ends, np.uintp).reshape(-1, 2).T.copy()
    return is_directed, list(sides), [(str(k), _numbers(v)) for k, v in attributes.items()]


def _numbers(values: list[Any]) -> list[float] | None:
    kinds = set(map(type, values)) - {type(None)}
    if not kinds or not all(issubclass(kind, Real | Decimal | np.bool_) for kind in kinds):
        return None
    try:
        return [np.nan if value is None else float(value) for value in values]
    except OverflowError:
        return None
