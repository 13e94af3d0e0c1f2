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

A graph is a square array of weights, a SciPy sparse matrix, a NetworkX graph, a labelled pandas
table, a `Graph`, or the path of a file.
"""

from ._graph import Graph, InputWarning
from ._inputs import read
from ._measures import (
    diffusion_error,
    dirichlet_energy,
    distance,
    eigenvalue_error,
    fiedler_vector,
    pairwise_distances,
    sin_theta_error,
    spectrum,
)
from ._memory import Memory
from ._native import VERSION
from ._results import Evaluation, Match, Result

__version__ = VERSION

__all__ = [
    "Evaluation",
    "Graph",
    "InputWarning",
    "Match",
    "Memory",
    "Result",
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
