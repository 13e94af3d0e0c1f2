import datetime
import decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import gdam

KINDS = {
    "pandas": pd.DataFrame,
    "nullable": lambda columns: pd.DataFrame(columns).convert_dtypes(),
    "pandas on arrow": lambda columns: pa.table(columns).to_pandas(types_mapper=pd.ArrowDtype),
    "polars": pl.DataFrame,
    "lazy polars": pl.LazyFrame,
    "arrow": pa.table,
    "arrow in chunks": lambda columns: pa.Table.from_batches(pa.table(columns).to_batches(1)),
    "arrow batch": pa.record_batch,
}
ENDS = {"source": ["a", "b", "a"], "target": ["b", "c", "c"]}


@pytest.fixture(params=KINDS)
def table(request):
    return KINDS[request.param]


def edges(graph):
    return {(*sorted([u, v]), weight) for u, v, weight in graph.edges}


@pytest.mark.parametrize("number", [int, float, decimal.Decimal])
def test_a_table_of_edges_is_a_graph(table, number):
    memory = gdam.Memory()
    memory.add(table(ENDS | {"weight": [*map(number, [1, 2, 3])], "tags": [[1], [], [2, 3]]}))
    assert edges(memory["0"]) == {("a", "b", 1), ("b", "c", 2), ("a", "c", 3)}


def test_long_integers_stay_apart(table):
    first, second = 2**60, 2**60 + 1
    [graph] = gdam.read(table({"source": [first, second], "target": [second, 7]}))
    assert set(graph.nodes) == {str(first), str(second), "7"}


def test_a_missing_end_is_refused(table):
    with pytest.raises(ValueError, match="row"):
        gdam.read(table({"source": ["a", None], "target": ["b", "c"]}))


@pytest.mark.parametrize("zone", [None, "America/New_York"])
def test_a_log_splits_by_its_own_clock(table, zone):
    times = ["2024-03-01 08:00", "2024-03-01 23:30", "2024-03-02 00:10"]
    log = table(ENDS | {"time": list(pd.to_datetime(times).tz_localize(zone).to_pydatetime())})
    days = gdam.read(log, every="day")
    assert [(day.id, len(day.edges)) for day in days] == [("2024-03-01", 2), ("2024-03-02", 1)]


def test_a_table_splits_by_columns_as_its_file_does(table, tmp_path):
    days = [datetime.date(2024, 3, day) for day in [1, 2, 2]]
    columns = ENDS | {"day": days, "line": [7, 7, 8]}
    pd.DataFrame(columns).to_csv(tmp_path / "log.csv", index=False)
    options = {"by": ["day", "line"], "weight": "none", "where": "day>=2024-03-02"}
    expected = gdam.read(tmp_path / "log.csv", **options)
    assert len(expected) == 2
    assert gdam.read(table(columns), **options) == expected


def test_categories_and_a_named_index_are_columns():
    frame = pd.DataFrame(ENDS).astype("category")
    expected = gdam.read(pd.DataFrame(ENDS))
    counted = frame.groupby(["source", "target"], observed=True).size().to_frame("weight")
    for table in [frame, pa.table(frame), pl.from_pandas(frame), counted]:
        assert edges(gdam.read(table)[0]) == edges(expected[0])


def test_a_square_of_numbers_is_never_taken_for_edges(table):
    square = table({"a": [0, 1, 2], "b": [1, 0, 3], "c": [2, 3, 0]})
    try:
        [graph] = gdam.read(square)
    except ValueError:
        return
    assert np.array_equal(graph.adjacency, [[0, 1, 2], [1, 0, 3], [2, 3, 0]])


def test_a_day_without_rows_is_unusual(memory):
    check = memory.check(pd.DataFrame(ENDS)[:0])
    assert (check.percentile, check.weight_ratio) == (100, 0)
