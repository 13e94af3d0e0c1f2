"""What people use today to tell which stored graph a query is."""

from collections.abc import Callable
from typing import Any

import numpy as np
from graphs import Array, edge_vectors
from measure import on_all_cores


def top_three(scores: Array) -> Array:
    """Three passes are faster than `argpartition`. They spoil `scores`."""
    rows, places = np.arange(len(scores)), []
    for _ in range(3):
        places.append(scores.argmax(axis=1))
        scores[rows, places[-1]] = -np.inf
    return np.stack(places, axis=1)


def standardised(vectors: Array) -> Array:
    centred: Array = vectors - vectors.mean(axis=1, keepdims=True)
    centred /= np.sqrt(np.einsum("ij,ij->i", centred, centred))[:, np.newaxis] + 1e-30
    return centred


class Pearson:
    """The stored graphs whose features correlate best with a query's."""

    def __init__(self, stored: Array, features: Callable[[Array], Array] = edge_vectors) -> None:
        self.features = features
        self.stored = standardised(features(stored))

    def nearest(self, queries: Array) -> Array:
        return top_three(standardised(self.features(queries)) @ self.stored.T)


def of_matrix(function: Callable[[Array], Array], matrix: Array) -> Array:
    values, vectors = np.linalg.eigh(matrix)
    result: Array = (vectors * function(values)) @ vectors.T
    return result


def tangent(stored: Array, ridge: float = 0.1) -> Pearson:
    """Correlation in the tangent space at the log-Euclidean mean, in single precision."""
    diagonal = (1 + ridge) * np.eye(stored.shape[-1], dtype=np.float32)

    def logarithm(matrix: Array) -> Array:
        return of_matrix(lambda values: np.log(np.maximum(values, 1e-6)), matrix)

    mean = np.mean(on_all_cores(lambda graph: logarithm(graph + diagonal), stored), axis=0)
    root = of_matrix(np.exp, -mean / 2)

    def vector(graph: Array) -> Array:
        return edge_vectors(logarithm(root @ (graph + diagonal) @ root))

    return Pearson(stored, lambda graphs: np.array(on_all_cores(vector, graphs)))


def nilearn_tangent(stored: Any, ridge: float | None = None) -> Pearson:
    """nilearn's own tangent space: of recordings by its defaults, or of matrices plus a `ridge`."""
    from nilearn.connectome import ConnectivityMeasure
    from sklearn.base import BaseEstimator

    class Given(BaseEstimator):  # type: ignore[misc]
        def fit(self, graph: Array) -> "Given":
            self.covariance_ = graph.astype(float) + (1 + (ridge or 0)) * np.eye(len(graph))
            return self

    estimator = {} if ridge is None else {"cov_estimator": Given(), "standardize": False}
    measure = ConnectivityMeasure(
        kind="tangent", vectorize=True, discard_diagonal=True, **estimator
    ).fit(list(stored))
    return Pearson(stored, lambda items: measure.transform(list(items)))
