import json
import pickle

import networkx as nx
import numpy as np
import pytest

import gdam

MARKUP = "<img src=x>\u202e"


def test_check_flags_a_heavy_edge_to_a_new_node(memory, queries):
    graph = nx.from_numpy_array(queries[2])
    graph.add_edge(0, "new", weight=500)
    usual, strange = memory.check_many([queries[2], graph], ids=["usual", "strange"])
    assert strange.score > usual.score
    assert (strange.percentile, strange.nearest, strange.new_nodes) == (100, "g2", ["new"])
    gained = strange.changes.edges_gained[0]
    assert ({gained.source, gained.target}, gained.before, gained.after) == ({"0", "new"}, 0, 500)


def test_check_gives_what_the_command_prints(memory, queries, command, tmp_path):
    memory.save(tmp_path / "s.gdam")
    np.save(tmp_path / "q.npy", queries[0])
    printed = command("check", "s.gdam", "q.npy", "--json").stdout
    assert memory.check(tmp_path / "q.npy") == json.loads(printed)


def test_compare_lists_the_changes():
    comparison = gdam.compare([[0, 3], [3, 0]], [[0, 1], [1, 0]])
    assert (comparison.distance, comparison.changes.edges_gained) == (pytest.approx(4), [])
    lost = comparison.changes.to_frame().query("change == 'edges_lost'")
    assert lost[["source", "target", "before", "after"]].values.tolist() == [["0", "1", 3, 1]]


def test_audit_finds_a_copy(memory, graphs, queries):
    assert memory.audit().identifiability is None
    memory.add(queries, labels=memory.ids)
    memory.add(graphs[3], "copy", "g7")
    audit = pickle.loads(pickle.dumps(memory.audit()))
    assert (audit[0].kind, {audit[0].id, audit[0].other}) == ("duplicate", {"copy", "g3"})
    assert audit.identifiability.discriminability > 0.9
    assert list(audit.identifiability.edges.to_frame()) == ["source", "target", "icc"]


def test_complete_keeps_what_was_measured(memory, graphs, queries):
    seen = np.arange(30) < 20
    known = np.outer(seen, seen)
    completed = memory.complete(queries[1] * known, seen=seen)
    assert np.array_equal(completed.adjacency[known], queries[1][known])
    assert completed.adjacency[~known].any()
    assert completed.unseen_nodes == [str(node) for node in range(20, 30)]
    assert pickle.loads(pickle.dumps(completed)).graph == completed.graph

    masks = np.array([seen, seen[::-1]])
    copies = memory.complete_many(graphs[:2], seen=masks)
    assert [(copy.copy_of, copy.unseen_nodes[0]) for copy in copies] == [("g0", "20"), ("g1", "0")]
    assert np.array_equal([copy.adjacency for copy in copies], graphs[:2])


QUESTIONS = {
    "recall": lambda memory, graph, **more: memory.recall(graph, **more),
    "recall_many": lambda memory, graph, **more: memory.recall_many([graph], **more),
    "check": lambda memory, graph, **more: memory.check(graph, **more),
    "check_many": lambda memory, graph, **more: memory.check_many([graph], **more),
    "complete": lambda memory, graph, **more: memory.complete(graph, seen=range(20), **more),
    "audit": lambda memory, graph, **more: memory.audit(**more),
    "compare": lambda memory, graph, **more: gdam.compare(graph, memory["g1"], **more),
}


@pytest.mark.filterwarnings("ignore:.*already stored")
@pytest.mark.parametrize("question", QUESTIONS)
def test_each_result_is_shown_with_names_as_text(graphs, question, tmp_path):
    memory, nodes = gdam.Memory(), [*range(29), MARKUP]
    stack = np.concatenate([graphs, graphs[:1]])
    stack[[0, -1], 0, -1] = stack[[0, -1], -1, 0] = 20
    memory.add(stack, [MARKUP, *(f"g{k}" for k in range(1, 13))], nodes=nodes)
    result = QUESTIONS[question](memory, memory[MARKUP], report=tmp_path / "page.html")
    shown = result._repr_html_()
    assert "&lt;img src=x&gt;\\u202e" in shown
    assert "<img src=x" not in shown + (tmp_path / "page.html").read_text()
    assert len(result.to_frame()) >= 1


def test_a_list_of_results_is_a_table(memory, queries):
    results = memory.recall_many(np.tile(queries, (5, 1, 1)))
    assert results.to_frame()["id"].tolist() == memory.ids * 5
    assert "10 more" in results._repr_html_()
    assert results[0].to_frame()["id"].tolist() == [match.id for match in results[0].matches]


def test_what_was_dropped_shows_in_every_form(memory, graphs):
    graph = nx.from_numpy_array(graphs[0])
    graph.add_edge(0, "moon", weight=graphs[0].sum() * 1.5)
    with pytest.warns(gdam.InputWarning, match="75.0%"):
        results = memory.recall_many([graph], drop_unknown=True)
    assert results[0].dropped_share == pytest.approx(0.75)
    assert results[0].verdict != "match"
    for shown in [results, results[0]]:
        for text in [repr(shown), shown._repr_html_(), shown.to_frame().to_csv()]:
            assert "dropped_share" in text
            assert "0.75" in text


def test_a_report_never_replaces_an_input(memory, queries, tmp_path):
    path = tmp_path / "q.html"
    memory["g0"].write(path, to="csv")
    with pytest.raises(ValueError, match="an input"):
        memory.recall(path, report=path)


def test_a_warning_cannot_steer_a_terminal(memory):
    with pytest.warns(gdam.InputWarning) as caught:
        memory.recall_many(nx.path_graph([0, 1, "moon"]), ids="\x1b[2J\u202e", drop_unknown=True)
    assert all(str(warning.message).isprintable() for warning in caught)
