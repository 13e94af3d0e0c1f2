import subprocess
import sys

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import gdam


def unaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), offset=1).reshape(array.shape)


FORMS = {
    **{dtype: lambda a, dtype=dtype: a.astype(dtype) for dtype in ["u1", ">i4", "f2", ">f8", "g"]},
    "fortran": np.asfortranarray,
    "strided": lambda a: np.repeat(a, 2, axis=1)[:, ::2],
    "reversed": lambda a: a[::-1].copy()[::-1],
    "unaligned": unaligned,
    "lists": np.ndarray.tolist,
    "csr": sparse.csr_array,
    "coo": sparse.coo_matrix,
    "lil": sparse.lil_array,
    "networkx": nx.from_numpy_array,
    "shuffled table": lambda a: pd.DataFrame(a).iloc[::-1],
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_is_the_same_graph(graphs, form):
    memory = gdam.Memory()
    memory.add([FORMS[form](graph) for graph in graphs[:3]])
    assert np.array_equal(memory["1"].adjacency, graphs[1])
    assert memory.recall(FORMS[form](graphs[2])).matches[0] == gdam.Match("2", "2", 0.0, 1.0)


def test_a_large_stack_is_converted_in_pieces():
    stack = np.zeros((50, 300, 300), dtype=bool)
    stack[:, 0, 1] = stack[:, 1, 0] = True
    memory = gdam.Memory()
    memory.add(stack)
    assert len(memory) == 50
    broken = stack.astype(np.int8)
    broken[49, 1, 0] = 3
    with pytest.raises(ValueError, match=r"graph 49.*--symmetrize"):
        memory.add(broken)


def test_networkx_graphs_align_by_name_and_keep_their_nodes():
    grid = nx.grid_2d_graph(3, 3)
    nx.set_edge_attributes(grid, 2.0, "weight")
    memory = gdam.Memory()
    memory.add([grid, nx.star_graph(list(grid))], ids=["grid", "star"])
    shuffled = nx.Graph(list(grid.edges)[::-1])
    result = memory.recall(shuffled)
    assert (result.matches[0].id, result.matches[0].distance) == ("grid", 0.0)
    assert nx.utils.graphs_equal(result.to_networkx(), grid)
    assert np.array_equal(result.to_scipy().toarray(), result.adjacency)


def test_the_weight_attribute_can_be_chosen():
    memory = gdam.Memory(weight="flow")
    memory.add(nx.Graph([("a", "b", {"flow": 3, "weight": 9})]))
    assert memory["0"].edges == [("a", "b", 3.0)]


def test_what_is_done_to_the_data_is_a_warning():
    memory = gdam.Memory(negative="abs", symmetrize=True)
    with pytest.warns(gdam.InputWarning) as caught:
        memory.add([[1, -2], [-4, 1]])
    assert memory["0"].edges == [("0", "1", 3.0)]
    assert {warning.filename for warning in caught} == {__file__}


def test_files_are_read_by_the_remembered_recipe(tmp_path):
    (tmp_path / "t.csv").write_text("day,u,v,w\nmon-1,a,b,1\nmon-1,b,c,2\ntue-1,a,c,5\n")
    memory = gdam.Memory(by="day", source="u", target="v", weight="w", label="^(.*)-")
    memory.add(tmp_path / "t.csv")
    assert memory.labels == ["mon", "tue"]
    memory.recall(memory.read(tmp_path / "t.csv", where="w<5")).graph.write(tmp_path / "r.graphml")
    assert gdam.read(tmp_path / "r.graphml")[0].edges == [("a", "b", 1.0), ("b", "c", 2.0)]


BAD = [
    (np.array([[0, -1], [-1, 0]]), ValueError, "negative weight -1"),
    (np.array([[0, np.nan], [np.nan, 0]]), ValueError, "NaN"),
    (np.ma.masked_equal([[0, 7], [7, 0]], 7), ValueError, "NaN"),
    (np.zeros((2, 3)), ValueError, r"\(2, 3\)"),
    (np.zeros((0, 0)), ValueError, "0 nodes"),
    (np.zeros(4), ValueError, r"\(4,\)"),
    (np.zeros((2, 2), complex), TypeError, "complex"),
    (np.array([["a", "b"], ["c", "d"]]), TypeError, "real numbers"),
    (sparse.csr_array((2, 3)), ValueError, r"\(2, 3\)"),
    (nx.Graph(), ValueError, "node"),
    (nx.Graph([(1, "1")]), ValueError, "twice"),
    (nx.Graph([(0, 1, {"weight": "heavy"})]), TypeError, "real number"),
    (pd.DataFrame({"source": [0], "target": [1]}), ValueError, "same node names"),
    (None, TypeError, "NoneType"),
    ([3.5], TypeError, "float"),
]


@pytest.mark.parametrize(("bad", "kind", "message"), BAD)
def test_bad_graphs_are_refused_and_change_nothing(memory, bad, kind, message):
    for call in [memory.add, memory.recall, gdam.spectrum]:
        with pytest.raises(kind, match=message):
            call(bad)
    assert len(memory) == 12


def test_bad_arguments_are_refused(memory, graphs):
    calls = {
        "β is -1": lambda: memory.recall(graphs[0], beta=-1),
        "top is -2": lambda: memory.recall(graphs[0], top=-2),
        "one graph": lambda: memory.recall(graphs),
        "--drop-unknown": lambda: memory.recall(np.zeros((31, 31))),
        "2 names": lambda: memory.recall(graphs[0], nodes=["a", "b"]),
        "1 values for 12": lambda: memory.add(graphs, ids=["x"]),
        "--replace": lambda: memory.add(graphs[0], ids="g0"),
        "moon": lambda: memory.remove("moon"),
        "flat": lambda: gdam.Memory("flat"),
        "colour": lambda: gdam.Memory(colour="red"),
        "no memories": lambda: gdam.Memory().recall(graphs[0]),
    }
    for message, call in calls.items():
        with pytest.raises(ValueError, match=message):
            call()


def test_only_numpy_is_imported():
    script = (
        "import sys, gdam; gdam.distance([[0, 1], [1, 0]], [[0, 2], [2, 0]]);"
        "print({'scipy', 'networkx', 'pandas'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.mark.parametrize("labels", [{"x", "y"}, {0: "x", 1: "y"}, ["x", None], [np.nan, 1.0]])
def test_labels_without_an_order_or_a_value_are_refused(graphs, labels):
    with pytest.raises((TypeError, ValueError), match="labels"):
        gdam.Memory().add(graphs[:2], labels=labels)


def test_a_mask_follows_the_rows_that_it_comes_with(memory, queries):
    mask, backwards = np.arange(30) < 18, list(range(29, -1, -1))
    expected = memory.recall(queries[3], seen=mask).matches
    turned = memory.recall(queries[3, ::-1, ::-1], nodes=backwards, seen=mask[::-1])
    assert turned.matches == expected
    table = pd.DataFrame(queries[3]).iloc[::-1]
    assert memory.recall(table, seen=mask[::-1]).matches == expected
    assert memory.recall(queries[3], seen=pd.Series(mask)[::-1]).matches == expected
    with pytest.raises(ValueError, match="boolean"):
        memory.recall(queries[3], seen=mask.astype(int))
    with pytest.warns(gdam.InputWarning, match="partial changes nothing"):
        memory.recall(queries[3], partial=True)


def test_networkx_weights_under_another_name_are_not_lost_in_silence():
    assert gdam.spectrum(nx.Graph([(0, 1, {"Weight": 3})]))[-1] == pytest.approx(6)
    with pytest.warns(gdam.InputWarning, match="count"):
        gdam.spectrum(nx.Graph([(0, 1, {"count": 3})]))


def test_the_first_graphs_must_have_the_weights_that_were_asked_for(tmp_path):
    (tmp_path / "g.csv").write_text("source,target,weight,count\na,b,3,7\n")
    for graph in [tmp_path / "g.csv", nx.Graph([(0, 1, {"weight": 3, "count": 7})])]:
        with pytest.raises(ValueError, match="cnt"):
            gdam.Memory(weight="cnt").add(graph)


def test_bytes_are_text(graphs):
    memory = gdam.Memory()
    memory.add(graphs[:2], ids=np.array([b"a", b"b"]))
    assert memory.ids == ["a", "b"]
    assert b"a" in memory


def test_a_networkx_node_view_names_the_rows():
    graph, memory = nx.path_graph("bac"), gdam.Memory()
    memory.add(nx.to_numpy_array(graph), nodes=graph.nodes)
    assert memory.recall(graph).matches[0].distance == 0
