"""The columns of pandas, Polars and Arrow tables, as numbers, times, or codes and their texts."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._graph import Floats
from ._names import is_a, node_name

# Floats; or microseconds from 1970 on the wall clock; or for each row the place of its text.
Cells: TypeAlias = tuple[NDArray[Any], list[str] | None]

# Larger integers, such as account numbers, would be rounded as floats.
EXACT_INTEGERS = 2**53


def is_table(value: object) -> bool:
    """Whether `columns` takes `value`."""
    return (
        is_a(value, "pandas", "DataFrame")
        or is_a(value, "polars", "DataFrame", "LazyFrame")
        or is_a(value, "pyarrow", "Table", "RecordBatch")
    )


def columns(table: Any) -> list[tuple[str, NDArray[Any], list[str] | None]]:
    """Each column with its name, but for those of lists or records."""
    if is_a(table, "pandas", "DataFrame"):
        found = [(name, _of_pandas(column)) for name, column in [*_index(table), *table.items()]]
    elif is_a(table, "pyarrow", "Table", "RecordBatch"):
        found = [*zip(table.schema.names, map(_of_arrow, table.columns), strict=True)]
    else:
        found = [(column.name, _of_polars(column)) for column in table.lazy().collect()]
    usable = ((str(name), *cells) for name, cells in found if cells is not None)
    return [(name, np.require(cells, None, ["C", "A"]), texts) for name, cells, texts in usable]


def numbers(table: Any) -> Floats:
    """A pandas table or series of any numeric types, with NaN for what is missing."""
    for dtype in table.dtypes if table.ndim == 2 else [table.dtype]:
        if dtype.kind not in "biuf":
            raise TypeError(f"weights must be real numbers, but these are {dtype}")
    values: Floats = table.to_numpy(np.float64, na_value=np.nan)
    return values


def _index(table: Any) -> list[tuple[object, Any]]:
    """A pandas table's index as the columns that `to_csv` writes, unless it only counts rows."""
    index, rows = table.index, len(table)
    counts = index.dtype.kind in "iu" and index.name is None
    if counts and (rows != len(table.columns) or index.tolist() == [*range(rows)]):
        return []
    levels = index.to_frame(index=False, name=[*range(index.nlevels)] if index.nlevels > 1 else 0)
    return [("" if name is None else name, levels[at]) for at, name in enumerate(index.names)]


def _of_pandas(column: Any) -> Cells | None:
    kind = column.dtype.kind
    if is_a(column.dtype, "pandas", "ArrowDtype"):
        return _of_arrow(column.array.__arrow_array__())
    if kind == "M":
        return _times(column.dt.tz_localize(None))
    if kind in "biuf" and _is_exact(values := numbers(column), kind != "f"):
        return values, None
    try:
        codes, distinct = column.factorize()
    except TypeError:
        return None
    return _coded(codes, distinct.tolist())


def _of_polars(column: Any) -> Cells | None:
    import polars

    dtype = column.dtype
    if dtype.is_nested() or dtype.is_object():
        return None
    if dtype in (polars.Date, polars.Datetime):
        return _times(column.dt.replace_time_zone(None) if dtype == polars.Datetime else column)
    if dtype.is_numeric() or dtype in (polars.Boolean, polars.Null):
        values = column.cast(float).to_numpy()
        if _is_exact(values, not dtype.is_float()):
            return values, None
    distinct = column.drop_nulls().unique(maintain_order=True)
    codes = column.replace_strict(distinct, range(len(distinct)), default=-1, return_dtype=int)
    return _coded(codes.to_numpy(), distinct.to_list())


def _of_arrow(column: Any) -> Cells | None:
    import pyarrow.compute

    column, types = (
        pyarrow.chunked_array(getattr(column, "chunks", [column]), column.type),
        pyarrow.types,
    )
    if types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    dtype = column.type
    if types.is_nested(dtype) or isinstance(dtype, pyarrow.BaseExtensionType):
        return None
    if types.is_timestamp(dtype) or types.is_date(dtype):
        return _times(
            pyarrow.compute.local_timestamp(column) if types.is_timestamp(dtype) else column
        )
    kinds = types.is_integer, types.is_floating, types.is_decimal, types.is_boolean, types.is_null
    if any(is_kind(dtype) for is_kind in kinds):
        values = column.cast("float64", safe=False).to_numpy()
        if _is_exact(values, not types.is_floating(dtype)):
            return values, None
    coded = column.dictionary_encode().combine_chunks()
    return _coded(coded.indices.fill_null(-1).to_numpy(), coded.dictionary.to_pylist())


def _is_exact(values: Floats, may_be_integers: bool) -> bool:
    return not (may_be_integers and (np.abs(values) >= EXACT_INTEGERS).any())


def _times(column: Any) -> Cells:
    return column.to_numpy().astype("datetime64[us]").view(np.int64), None


def _coded(codes: NDArray[Any], values: list[Any]) -> Cells:
    return codes.astype(np.uint32), [node_name(value) for value in values]
