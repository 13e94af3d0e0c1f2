"""gdam as a scikit-learn estimator. This module alone needs scikit-learn, 1.6 or later."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _native
from ._graph import Floats
from ._memory import Memory

__all__ = ["GraphClassifier"]


class GraphClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Gives each graph the label of the stored graph that it recalls.

    `X` is an (N, n, n) array, or a list of graphs of any kind that a `Memory` takes.

    Args:
        geometry: As for `Memory`.
        drop_unknown: Leave out nodes that no training graph has, which are otherwise an error.
        options: Reading options, such as `{"directed": True}` or `{"triangle": "lower"}`.

    Attributes:
        classes_: The distinct labels, sorted, and of the type that they were given in.
        memory_: The training graphs. The label of each is the place of its class in `classes_`.
    """

    def __init__(
        self,
        geometry: str = _native.GEOMETRY,
        *,
        drop_unknown: bool = False,
        options: Mapping[str, object] | None = None,
    ) -> None:
        self.geometry = geometry
        self.drop_unknown = drop_unknown
        self.options = options

    def fit(self, X: object, y: object) -> "GraphClassifier":
        """Stores the graphs `X` under the labels `y`."""
        labels = validate_data(self, y=y)
        check_classification_targets(labels)
        classes, places = np.unique(labels, return_inverse=True)
        memory = Memory(self.geometry, **(self.options or {}))
        memory.add(X, [f"graph {at}" for at in range(len(places))], places.tolist())
        memory.fit()
        self.classes_: NDArray[Any] = classes
        self.memory_ = memory
        return self

    def predict(self, X: object) -> NDArray[Any]:
        """The label of each graph's first match, whatever the verdict."""
        check_is_fitted(self)
        results = self.memory_.recall_many(X, top=1, drop_unknown=self.drop_unknown)
        return self.classes_[[int(result.matches[0].label) for result in results]]

    def decision_function(self, X: object) -> Floats:
        """Minus the distance to each class's nearest graph; for two classes, the second's lead."""
        check_is_fitted(self)
        distances = np.atleast_2d(self.memory_.distances(X, drop_unknown=self.drop_unknown))
        nearest = np.full((len(self.classes_), len(distances)), np.inf)
        np.minimum.at(nearest, np.array(self.memory_.labels, int), distances.T)
        scores: Floats = nearest[0] - nearest[1] if len(nearest) == 2 else -nearest.T
        return scores

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.input_tags.three_d_array = True
        return tags
