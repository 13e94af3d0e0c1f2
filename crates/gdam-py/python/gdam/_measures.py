"""The paper's quantities, on graphs that need not be in a memory.

Graphs are aligned by node name, and a node that one of them lacks is isolated in it.
"""

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._graph import Floats
from ._inputs import Batch, count, real


def distance(a: object, b: object, *, exact: bool = False) -> float:
    """‖L_a - L_b‖op: the most that the two Dirichlet energies differ on any unit signal.

    `exact` uses the dense eigensolver, which gives the same value more slowly.
    """
    return _native.distance(Batch(a).only(), Batch(b).only(), exact)


def pairwise_distances(graphs: object, *, exact: bool = False) -> Floats:
    """The N × N table of `distance`, computed on all cores."""
    return _native.pairwise_distances(Batch(graphs).graphs, exact)


def eigenvalue_error(a: object, b: object) -> float:
    """The largest difference between eigenvalues of the same rank. It is at most the distance."""
    return _native.eigenvalue_error(Batch(a).only(), Batch(b).only())


def sin_theta_error(a: object, b: object, k: int) -> float:
    """‖sin Θ‖op between the spans of the first `k` eigenvectors of the two Laplacians."""
    return _native.sin_theta_error(Batch(a).only(), Batch(b).only(), count("k", k))


def diffusion_error(a: object, b: object, tau: float = 1.0) -> float:
    """‖exp(-τ L_a) - exp(-τ L_b)‖op. It is at most τ times the distance."""
    return _native.diffusion_error(Batch(a).only(), Batch(b).only(), tau)


def spectrum(graph: object) -> Floats:
    """The eigenvalues of the Laplacian, ascending."""
    return np.array(_native.spectrum(Batch(graph).only()))


def fiedler_vector(graph: object) -> Floats:
    """The unit eigenvector of the second eigenvalue, in the graph's own order of nodes.

    Its first non-zero entry is positive. On a disconnected graph it parts the first node's
    component from the rest.
    """
    return np.array(_native.fiedler_vector(Batch(graph).only()))


def dirichlet_energy(graph: object, signal: ArrayLike) -> float:
    """fᵀLf for a `signal` f with one value for each node, in the graph's own order of nodes."""
    return _native.dirichlet_energy(Batch(graph).only(), real(signal).tolist())
