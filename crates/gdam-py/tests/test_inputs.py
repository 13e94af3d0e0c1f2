import os
import pickle
import subprocess
import sys

import igraph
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
    "igraph": lambda a: igraph.Graph.Weighted_Adjacency(a, mode="undirected"),
    "float32": lambda a: a.astype(np.float32),
    "masked": np.ma.array,
    "nullable table": lambda a: pd.DataFrame(a).astype("Int64"),
    "arrow table": lambda a: pd.DataFrame(a).astype("double[pyarrow]"),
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
    assert len(gdam.read(stack)) == 50
    broken = stack.astype(np.int8)
    broken[49, 1, 0] = 3
    with pytest.raises(ValueError, match=r"slice 49.*directed=True"):
        gdam.read(broken)


def test_networkx_graphs_align_by_name_and_keep_their_nodes():
    grid = nx.grid_2d_graph(3, 3)
    nx.set_edge_attributes(grid, 2.0, "weight")
    memory = gdam.Memory("spectral")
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


ONE_MISSING = np.array([[0, np.nan, 1], [np.nan, 0, 1], [1, 1, 0]])
BAD = [
    (ONE_MISSING, ValueError, "NaN"),
    (np.ma.masked_invalid(ONE_MISSING), ValueError, "NaN"),
    (np.zeros((2, 3)), ValueError, "2, 3"),
    (np.zeros((0, 0)), ValueError, "no rows"),
    (np.zeros(4), ValueError, "shape"),
    (np.zeros((2, 2), complex), TypeError, "complex"),
    (np.array([["a", "b"], ["c", "d"]]), TypeError, "real numbers"),
    (sparse.csr_array((2, 3)), ValueError, r"\(2, 3\)"),
    (nx.Graph(), ValueError, "node"),
    (nx.Graph([(1, "1")]), ValueError, "twice"),
    (nx.Graph([(0, 1, {"weight": "heavy"})]), ValueError, "real number"),
    (pd.DataFrame(np.ones((5, 5)), [*"abcde"], [*"abcdf"]), ValueError, '"[ef]"'),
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
        "drop_unknown=True": lambda: memory.recall(nx.Graph([(0, "moon")])),
        "2 names": lambda: memory.recall(graphs[0], nodes=["a", "b"]),
        "1 values for 12": lambda: memory.add(graphs, ids=["x"]),
        "replace=True": lambda: memory.add(graphs[0], ids="g0"),
        "moon": lambda: memory.remove("moon"),
        "except_= leaves no": lambda: memory.recall(graphs[0], except_="*"),
        "except_= leaves out": lambda: memory.recall(graphs[0], exclude="g0"),
        "among is empty": lambda: memory.recall(graphs[0], among=[]),
        "1.5": lambda: memory.recall(graphs[0], false_accept=1.5),
        "separator": lambda: gdam.Memory(separator="tab"),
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
        "print({'scipy', 'networkx', 'pandas', 'sklearn'} & sys.modules.keys())"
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
    with pytest.warns(gdam.InputWarning, match="partial=True changes nothing"):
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


def test_stacks_may_have_the_graphs_last_or_be_flattened(graphs):
    rows, columns = np.tril_indices(30, -1)
    flattened = gdam.read(graphs[:, rows, columns], triangle="lower")
    for read in [gdam.read(np.moveaxis(graphs, 0, -1).copy()), flattened]:
        assert np.array_equal([graph.adjacency for graph in read], graphs)
    with pytest.raises(ValueError, match="triangle="):
        gdam.read(graphs[:, rows, columns])


def test_equal_nodes_are_one_however_they_print():
    one, two = np.int64(1), np.float32(2)
    plain = nx.Graph([(1, 2), (2, (1, 2)), (2, "a")])
    assert gdam.distance(plain, nx.Graph([(1.0, two), (two, (one, two)), (2, np.str_("a"))])) == 0


def test_a_signal_with_names_is_aligned_by_them():
    path = nx.path_graph("abc")
    signal = pd.Series({"b": 0, "c": 5, "a": 1}, dtype="Int64")
    assert gdam.dirichlet_energy(path, signal) == gdam.dirichlet_energy(path, dict(signal)) == 26
    assert gdam.dirichlet_energy(path, pd.Series([1, 0, 5])) == 26
    assert gdam.dirichlet_energy(nx.path_graph([1, 0, 2]), pd.Series([0, 1, 5])) == 26
    with pytest.raises(ValueError, match="'c'"):
        gdam.dirichlet_energy(path, signal.drop("c"))


def test_boolean_repeats_count_as_scipy_has_them():
    matrix = sparse.coo_array(([True] * 4, ([0, 0, 1, 1], [1, 1, 0, 0])))
    assert gdam.read(matrix)[0].edges == [("0", "1", 1.0)]
    assert matrix.nnz == 4


@pytest.mark.parametrize("mark", ["nan", "mask", "masked rows", "NA"])
def test_a_missing_row_and_column_is_an_unseen_node(memory, graphs, mark):
    missing = np.zeros((30, 30), bool)
    missing[4] = missing[:, 4] = True
    blank, masked = (
        np.where(missing, np.nan, graphs[2]),
        np.ma.array(graphs[2] + missing, mask=missing),
    )
    forms = {"nan": blank, "mask": masked, "masked rows": list(masked)}
    with pytest.warns(gdam.InputWarning, match="unseen"):
        [graph] = gdam.read(forms.get(mark, pd.DataFrame(blank).astype("Float64")))
    assert graph.unseen == ["4"]
    assert np.array_equal(graph.adjacency, blank, equal_nan=True)
    assert pickle.loads(pickle.dumps(graph)) == graph
    assert memory.recall(graph).matches[0] == gdam.Match("g2", "g2", 0.0, 1.0)


def test_each_query_may_have_its_own_seen_nodes(memory, queries):
    masks = np.random.default_rng(2).random((12, 30)) < 0.7
    pairs = zip(queries, masks, strict=True)
    expected = [memory.recall(query, seen=mask).matches for query, mask in pairs]
    for seen in [masks, pd.DataFrame(masks), [np.flatnonzero(mask) for mask in masks]]:
        assert [result.matches for result in memory.recall_many(queries, seen=seen)] == expected
    with pytest.raises(ValueError, match="seen"):
        memory.recall_many(queries, seen=masks[:5])


def test_signs_are_kept_and_a_correlation_matrix_draws_no_warning():
    matrices = [np.corrcoef(scan) for scan in np.random.default_rng(0).normal(size=(5, 8, 40))]
    memory = gdam.Memory()
    memory.add(matrices)
    assert memory.is_signed
    np.testing.assert_allclose(memory.recall(matrices[2]).adjacency + np.eye(8), matrices[2])
    laplacian = np.diag(matrices[0].sum(axis=1)) - matrices[0]
    np.testing.assert_allclose(gdam.spectrum(matrices[0]), np.linalg.eigvalsh(laplacian), atol=1e-9)
    assert gdam.distance(matrices[0], 2 * np.eye(8) - matrices[0]) > 0


def test_a_signed_query_to_a_memory_without_signs_is_refused(memory, graphs):
    query = graphs[0].copy()
    query[0, 1] = query[1, 0] = -1
    with pytest.raises(ValueError, match='negative="abs"'):
        memory.recall(query)
    with pytest.warns(gdam.InputWarning, match="absolute"):
        assert memory.recall(query, negative="abs").matches[0].id == "g0"


def test_directions_go_in_and_come_out():
    forward = nx.DiGraph(
        [(0, 1, {"weight": 2.0}), (1, 2, {"weight": 3.0}), (2, 1, {"weight": 1.0})]
    )
    matrix = nx.to_numpy_array(forward)
    declared, asked = gdam.Memory(), gdam.Memory(directed=True)
    declared.add([forward, forward.reverse()])
    asked.add([matrix, matrix.T])
    for memory in [declared, asked]:
        result = pickle.loads(pickle.dumps(memory.recall(matrix.T)))
        assert (memory.is_directed, result.matches[0].id) == (True, "1")
        assert np.array_equal(result.to_scipy().toarray(), matrix.T)
        assert nx.utils.graphs_equal(result.to_networkx(), forward.reverse())

    cover = np.block([[np.zeros((3, 3)), matrix], [matrix.T, np.zeros((3, 3))]])
    np.testing.assert_allclose(gdam.spectrum(forward), gdam.spectrum(cover), atol=1e-9)
    apart = gdam.pairwise_distances([matrix, matrix.T], directed=True)[0, 1]
    assert apart == pytest.approx(
        gdam.distance(forward, igraph.Graph.from_networkx(forward.reverse()))
    )
    assert apart > 0


@pytest.mark.filterwarnings("ignore::gdam.InputWarning")
@pytest.mark.parametrize("option", [{"undirected": True}, {"directed": False}])
def test_directions_can_be_folded(option):
    memory = gdam.Memory(**option)
    memory.add(nx.DiGraph([(0, 1), (1, 0)]))
    assert (memory.is_directed, memory["0"].edges) == (False, [("0", "1", 2.0)])


@pytest.mark.filterwarnings("ignore::gdam.InputWarning")
def test_weights_can_be_ignored():
    memory = gdam.Memory(weight="none")
    memory.add(nx.Graph([(0, 1, {"weight": 3})]))
    assert memory["0"].edges == [("0", "1", 1.0)]


@pytest.mark.skipif(sys.platform != "linux", reason="caps the address space")
@pytest.mark.parametrize("shape", [(30_000, 30_000), (10**7, 2, 2), (3, 20_000, 20_000)])
def test_python_survives_an_input_that_is_too_large(shape):
    script = f"""
import resource, numpy, gdam
resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
try:
    gdam.Memory().add(numpy.zeros({shape}, bool))
except (ValueError, MemoryError):
    pass
print(gdam.spectrum([[0, 1], [1, 0]]).round())
"""
    environment = os.environ | {"RAYON_NUM_THREADS": "2", "OPENBLAS_NUM_THREADS": "1"}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment) == b"[0. 2.]\n"
