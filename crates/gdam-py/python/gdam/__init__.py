"""An associative memory for graphs.

Store many weighted graphs over the same nodes. Given a noisy or partial one, learn which stored
graph it is and what it should look like:

>>> import gdam
>>> path = [[0, 1, 0], [1, 0, 1], [0, 1, 0]]
>>> star = [[0, 1, 1], [1, 0, 0], [1, 0, 0]]
>>> memory = gdam.Memory()
>>> memory.add([path, star], ids=["path", "star"])
>>> memory.recall([[0, 5, 4], [5, 0, 0], [4, 0, 0]]).matches[0].id
'star'

A graph is a square array of weights, a SciPy sparse matrix, a NetworkX or igraph graph, a pandas,
Polars or Arrow table, a `Graph`, or the path of a file. `gdam.sklearn` has a classifier.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ._graph import Graph
from ._measures import (
    compare,
    diffusion_error,
    dirichlet_energy,
    distance,
    eigenvalue_error,
    fiedler_vector,
    pairwise_distances,
    read,
    sin_theta_error,
    spectrum,
)
from ._memory import Memory
from ._native import VERSION, InputWarning
from ._records import Audit, Changes, Check, Comparison, Completion, Evaluation, Finding
from ._results import Match, Result, Results

__version__ = VERSION

__all__ = [
    "Audit",
    "Changes",
    "Check",
    "Comparison",
    "Completion",
    "Evaluation",
    "Finding",
    "Graph",
    "InputWarning",
    "Match",
    "Memory",
    "Result",
    "Results",
    "compare",
    "diffusion_error",
    "dirichlet_energy",
    "distance",
    "eigenvalue_error",
    "fiedler_vector",
    "pairwise_distances",
    "read",
    "sin_theta_error",
    "spectrum",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Imports `gdam.sklearn` on first use, since it needs scikit-learn."""
        if name != "sklearn":
            raise AttributeError(f"module 'gdam' has no attribute {name!r}")
        return import_module("gdam.sklearn")
