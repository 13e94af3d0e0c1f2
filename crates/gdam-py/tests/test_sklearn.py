import networkx as nx
import numpy as np
import pytest
from sklearn.cluster import SpectralClustering
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import parametrize_with_checks
from sklearn.utils.validation import validate_data

import gdam
from gdam.sklearn import GraphClassifier


class OnRows(GraphClassifier):
    """scikit-learn's checks make rows of features. Here each row weighs the edges of a star."""

    def stars(self, X, reset):
        rows = validate_data(self, X, reset=reset)
        graphs = np.zeros((len(rows), rows.shape[1] + 2, rows.shape[1] + 2))
        graphs[:, 0, 2:] = graphs[:, 2:, 0] = np.exp(np.arcsinh(rows))
        graphs[:, 0, 1] = graphs[:, 1, 0] = 1
        return graphs

    def fit(self, X, y):
        return super().fit(self.stars(X, reset=True), y)

    def predict(self, X):
        return super().predict(self.stars(X, reset=False))

    def decision_function(self, X):
        return super().decision_function(self.stars(X, reset=False))

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.three_d_array = True, False
        return tags


@parametrize_with_checks([OnRows()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "labels", [np.arange(12) * 10, np.arange(12) % 2 == 0, np.array([*"abc" * 4])]
)
def test_labels_keep_their_type(graphs, queries, labels):
    predicted = GraphClassifier().fit(graphs, labels).predict(queries)
    assert predicted.dtype == labels.dtype
    assert np.array_equal(predicted, labels)


def test_a_search_over_lists_of_networks(graphs, queries):
    X = [nx.from_numpy_array(graph) for graph in [*graphs[:4], *queries[:4]]]
    search = GridSearchCV(gdam.sklearn.GraphClassifier(), {"geometry": ["whitened", "paper"]}, cv=2)
    assert search.fit(X, [0, 1, 2, 3] * 2).best_score_ == 1


def test_scikit_learn_takes_a_recalled_graph(memory, queries):
    matrix = memory.recall(queries[0]).to_scipy()
    assert matrix.indices.dtype == matrix.indptr.dtype == np.int32
    assert len(set(SpectralClustering(2, affinity="precomputed").fit_predict(matrix))) == 2
