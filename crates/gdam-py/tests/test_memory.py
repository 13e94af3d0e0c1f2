import copy
import pickle

import numpy as np
import pytest

import gdam


def laplacian(weights):
    return np.diag(weights.sum(axis=1)) - weights


def norm(a, b):
    return np.abs(np.linalg.eigvalsh(laplacian(a - b))).max()


@pytest.mark.parametrize("geometry", ["spectral", "paper", "whitened"])
def test_thinned_queries_recall_their_graphs(memory, graphs, queries, geometry):
    memory.geometry = geometry
    results = memory.recall_many(queries)
    assert [result.matches[0].id for result in results] == memory.ids
    assert np.array_equal([result.adjacency for result in results], graphs)
    assert {result.verdict for result in results} == {"match"}
    assert memory.recall(queries[0]) == results[0]


def test_a_partial_query_recalls_the_whole_graph(memory, graphs):
    seen = np.arange(30) % 2 == 0
    nodes = np.flatnonzero(seen)
    for result in [
        memory.recall(graphs[3][seen][:, seen], nodes=nodes, partial=True),
        memory.recall(graphs[3] * np.outer(seen, seen), seen=nodes),
        memory.recall(graphs[3] * np.outer(seen, seen), seen=seen),
    ]:
        assert result.matches[0] == gdam.Match("g3", "g3", 0.0, 1.0)
        assert np.array_equal(result.adjacency, graphs[3])


def test_the_papers_quantities_agree_with_numpy(memory, graphs, queries):
    memory.geometry = "paper"
    pairwise = np.array([[norm(a, b) for a in graphs] for b in graphs])
    np.testing.assert_allclose(gdam.pairwise_distances(graphs), pairwise, rtol=1e-9)
    assert memory.scale == pytest.approx(np.median(pairwise[np.triu_indices(12, 1)] ** 2))

    query, beta = queries[0], 2 / memory.scale
    distances = np.array([norm(query, graph) for graph in graphs])
    terms = np.exp(-beta * distances**2)
    np.testing.assert_allclose(memory.distances(query), distances, rtol=1e-9)
    np.testing.assert_allclose(memory.gibbs_weights(query, 2), terms / terms.sum(), rtol=1e-9)
    assert memory.energy(query, 2) == pytest.approx(-np.log(terms.sum()) / beta)
    average = np.tensordot(terms / terms.sum(), graphs, 1)
    np.testing.assert_allclose(memory.step(query, 2).adjacency, average, rtol=1e-9)
    assert memory.recall(query, beta=0.1).outcome == "mixture"


def test_spectral_quantities_agree_with_numpy(graphs, queries):
    a, b = graphs[0], queries[0]
    (values, vectors), (others, their_vectors) = (np.linalg.eigh(laplacian(g)) for g in (a, b))
    heat = (vectors * np.exp(-0.1 * values)) @ vectors.T
    their_heat = (their_vectors * np.exp(-0.1 * others)) @ their_vectors.T
    sine = np.linalg.norm(vectors[:, 3:].T @ their_vectors[:, :3], 2)
    np.testing.assert_allclose(gdam.spectrum(a), values, atol=1e-9)
    np.testing.assert_allclose(gdam.fiedler_vector(a), vectors[:, 1] * np.sign(vectors[0, 1]))
    assert gdam.dirichlet_energy(a, vectors[:, 5]) == pytest.approx(values[5])
    assert gdam.distance(a, b, exact=True) == pytest.approx(norm(a, b))
    assert gdam.eigenvalue_error(a, b) == pytest.approx(np.abs(values - others).max())
    assert gdam.diffusion_error(a, b, 0.1) == pytest.approx(np.linalg.norm(heat - their_heat, 2))
    assert gdam.sin_theta_error(a, b, 3) == pytest.approx(sine)


def test_it_behaves_like_a_container(memory, graphs):
    assert (len(memory), "g1" in memory, "g99" in memory, 7 in memory) == (12, True, False, False)
    assert repr(memory) == "<gdam.Memory of 12 graphs over 30 nodes, geometry='whitened'>"
    assert np.array_equal(memory["g2"].adjacency, graphs[2])
    with pytest.raises(KeyError):
        memory["g99"]
    memory.remove("g0")
    memory.remove(["g1", "g2"])
    memory.add(graphs[0])
    memory.add(graphs[1], ids="g3", labels=5, replace=True)
    assert (list(memory)[-2:], memory.labels[-2:]) == (["9", "g3"], ["9", "5"])


def test_mean_stores_one_graph_for_each_label(graphs):
    memory = gdam.Memory()
    memory.add(graphs[:4], labels=["a", "a", "b", "b"], mean=True)
    assert memory.ids == ["a", "b"]
    assert np.array_equal(memory["b"].adjacency, graphs[2:4].mean(axis=0))


def test_memories_and_results_pickle_and_copy(memory, queries):
    result = memory.recall(queries[4])
    assert pickle.loads(pickle.dumps(result)) == result
    for twin in [pickle.loads(pickle.dumps(memory)), copy.copy(memory), copy.deepcopy(memory)]:
        assert twin.recall(queries[4]) == result
        twin.remove("g4")
        assert "g4" in memory
    assert len(pickle.loads(pickle.dumps(gdam.Memory("paper")))) == 0


def test_evaluate(memory, queries, tmp_path):
    evaluation = memory.evaluate(queries, memory.ids, report=tmp_path / "page.html")
    assert (evaluation.total, evaluation["correct"]) == (12, 12)
    assert evaluation.geometries.keys() == {"spectral", "paper", "whitened"}
    assert "<svg" in (tmp_path / "page.html").read_text()
    assert memory.evaluate().curves
    memory.add(queries, labels=memory.ids)
    assert memory.evaluate(leave_one_out=True).baselines == {"pearson": 1.0}
    with pytest.raises(ValueError, match="labels"):
        memory.evaluate(queries)


def test_the_guarantee_is_the_operator_norm_to_the_first_match(memory, graphs, queries):
    result = memory.recall(queries[5])
    assert result.operator_norm == pytest.approx(norm(queries[5], graphs[5]))
    assert "eigenvalue" in result.guarantee


def test_a_match_is_a_p_value_within_the_rate(memory, queries):
    blends = [share * queries[0] + (1 - share) * queries[1] for share in np.linspace(0, 1, 41)]
    accepted = []
    for rate in [1e-5, 0.9]:
        results = memory.recall_many(blends, false_accept=rate)
        assert all((result.verdict == "match") == (result.p_value <= rate) for result in results)
        accepted.append(sum(result.verdict == "match" for result in results))
    assert accepted[0] < accepted[1]


def test_among_and_except_choose_the_candidates(memory, queries):
    def found(**choice):
        return {match.id for match in memory.recall(queries[1], top=12, **choice).matches}

    assert found(among="g1*") == {"g1", "g10", "g11"}
    assert found(among=["g1*", "g2"], except_="g1") == {"g10", "g11", "g2"}


def test_distances_have_a_row_for_each_graph(memory, graphs, queries):
    rows = memory.distances(queries)
    assert rows.argmin(axis=1).tolist() == list(range(12))
    np.testing.assert_allclose(memory.distances(queries[3]), rows[3], rtol=1e-5)
    assert (memory.distances(queries[:1]).shape, memory.distances([]).shape) == ((1, 12), (0, 12))
    memory.remove("g0")
    memory.geometry = "paper"
    np.testing.assert_allclose(memory.distances(), gdam.pairwise_distances(graphs[1:]), rtol=1e-9)


def test_labels_have_no_say_in_the_distances_between_stored_graphs(graphs, queries):
    def under(labels):
        memory = gdam.Memory()
        memory.add(np.concatenate([graphs, queries]), labels=labels)
        return memory.distances()

    np.testing.assert_allclose(under(np.arange(24) // 2), under(np.arange(24) % 12), atol=1e-6)


def test_a_result_keeps_its_graph_when_the_memory_changes(memory, graphs, queries):
    result = memory.recall(queries[4])
    memory.remove("g?")
    memory.compact()
    assert np.array_equal(result.adjacency, graphs[4])
