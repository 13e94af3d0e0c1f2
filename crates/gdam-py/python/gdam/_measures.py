"""Calls on graphs that need not be in a memory.

Graphs are aligned by node name, and a node that one of them lacks is isolated in it. Each call
takes the reading options of `read`. The Laplacian of a directed graph has 2n rows: first each node
as a sender, then each as a receiver.
"""

import json
from collections.abc import Mapping
from typing import Any

from . import _native, _tables
from ._graph import Floats, Graph, Path
from ._inputs import Request, only, real
from ._names import count, is_a, node_name
from ._records import Comparison


def read(paths: object, **options: object) -> list[Graph]:
    """Reads files and folders as the `gdam` command does, or tables and graphs in memory.

    Options are the flags of `gdam build`, with `_` for `-`: `by="carrier"`, `directed=True`,
    `where=["month=12", "day<=7"]`.

    Raises:
        ValueError: An input is malformed or ambiguous. The message has the file and the line.
        OSError: A file cannot be read.
    """
    request = Request(paths, None, options)
    return [Graph(*item, request.objects) for item in _native.read(request)]


def _pair(a: object, b: object, options: Mapping[str, object]) -> Request:
    request = Request(a, None, options)
    request.add(b)
    return request


def compare(
    a: object, b: object, tau: float = 1.0, *, report: Path | None = None, **options: object
) -> Comparison:
    """The `distance` and the errors that it bounds, and the `changes` from `a` to `b`."""
    return Comparison(json.loads(_native.compare(_pair(a, b, options), tau, report)))


def distance(a: object, b: object, *, exact: bool = False, **options: object) -> float:
    """‖L_a - L_b‖op: the most that the two Dirichlet energies differ on any unit signal.

    `exact` uses the dense eigensolver, which gives the same value more slowly.
    """
    return _native.distance(_pair(a, b, options), exact)


def pairwise_distances(graphs: object, *, exact: bool = False, **options: object) -> Floats:
    """The N × N table of `distance`. For another geometry, see `Memory.distances`."""
    return _native.pairwise_distances(Request(graphs, None, options), exact)


def eigenvalue_error(a: object, b: object, **options: object) -> float:
    """The largest difference between eigenvalues of the same rank. It is at most the distance."""
    return _native.eigenvalue_error(_pair(a, b, options))


def sin_theta_error(a: object, b: object, k: int, **options: object) -> float:
    """‖sin Θ‖op between the spans of the first `k` eigenvectors of the two Laplacians."""
    return _native.sin_theta_error(_pair(a, b, options), count("k", k))


def diffusion_error(a: object, b: object, tau: float = 1.0, **options: object) -> float:
    """‖exp(-τ L_a) - exp(-τ L_b)‖op. Without negative weights it is at most τ × the distance."""
    return _native.diffusion_error(_pair(a, b, options), tau)


def spectrum(graph: object, **options: object) -> Floats:
    """The eigenvalues of the Laplacian, ascending."""
    return _native.spectrum(Request(graph, None, options))


def fiedler_vector(graph: object, **options: object) -> Floats:
    """The unit eigenvector of the second eigenvalue, in the graph's own order of nodes.

    Its first non-zero entry is positive. On a disconnected graph it parts the first node's
    component from the rest.
    """
    return _native.fiedler_vector(Request(graph, None, options))


def dirichlet_energy(graph: object, signal: Any, **options: object) -> float:
    """fᵀLf for a `signal` f with one value for each node.

    A pandas `Series` or a `dict` gives them by name, and anything else in the graph's own order.
    """
    if isinstance(signal, Mapping) or is_a(signal, "pandas", "Series"):
        graph, options = only(read(graph, **options)), {}
        signal = _by_name(signal, graph.nodes)
    return _native.dirichlet_energy(Request(graph, None, options), real(signal).tolist())


def _by_name(signal: Any, nodes: list[str]) -> Any:
    is_series = not isinstance(signal, Mapping)
    values = _tables.numbers(signal) if is_series else real(list(signal.values()))
    place = {node_name(node): at for at, node in enumerate(signal.keys())}
    if len(place) < len(values):
        raise ValueError("the signal names a node twice")
    if lacking := [node for node in nodes if node not in place]:
        # pandas numbers the values of a series that was given no names.
        if is_series and len(lacking) == len(nodes) and [*place] == [*map(str, range(len(nodes)))]:
            return values
        raise ValueError(f"the signal has no value for the node {lacking[0]!r}")
    return values[[place[node] for node in nodes]]
