"""Writes the binary files of the tests, with SciPy, PyArrow and openpyxl. Run it in this folder."""

import datetime as dt
import decimal

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import io, sparse

weights = np.array([[0, 3, 1.5, 0], [3, 0, 2, 4], [1.5, 2, 0, 0.5], [0, 4, 0.5, 0]])
one_way = np.array([[0, 1, 0], [0, 0, 2], [3, 0, 0]], dtype=np.uint8)
beside = {"atlas": "AAL", "tr": 2.0, "ages": np.arange(5.0)}
io.savemat("dense.mat", {"W": weights, "info": {"n": 4}, **beside})
io.savemat("sparse-4.mat", {"A": sparse.csc_array(weights), **beside}, format="4")
io.savemat("dense-4.mat", {"W": weights, **beside}, format="4")
several = {
    "A": sparse.csc_array(weights),
    "linked": sparse.csc_array(weights > 2),
    "flow": one_way,
    "stack": np.dstack([weights, 2 * weights]).astype(np.float32),
    "phase": 1j * weights,
}
io.savemat("several.mat", several, do_compression=True)

days = [dt.datetime(2024, 3, day, 9, 30) for day in (30, 31, 31, 31)]
log = pa.table(
    {
        "source": ["a", "b", "a", "c"],
        "target": pa.array(["b", "c", "b", "a"]).dictionary_encode(),
        "weight": pa.array([1.5, 2, 3, -1], pa.float32()),
        "price": [decimal.Decimal(text) for text in ("0.25", "-1.50", "2.00", "1.00")],
        "payer": pa.array([2**63 + 1, 2**63 + 2, 7, 7], pa.uint64()),
        "payee": [1, 1, 2, None],
        "time": pa.array(days, pa.timestamp("ns")),
        "tags": [["x"], [], None, ["y", "z"]],
    }
)
pq.write_table(log, "log.parquet", compression="zstd", row_group_size=3, store_schema=False)
names = list("abcd")
pd.DataFrame(weights, pd.Index(names, name="region"), names).to_parquet("matrix.parquet")

book = openpyxl.Workbook()
calls, matrix = book.active, book.create_sheet("Matrix")
calls.title = "Calls"
calls["B1"] = "Calls in March"
rows = [["source", "target", "weight", "day"], ["a", "b", 1.234, days[0]], [7, "b", "2", days[1]]]
for row, cells in enumerate(rows, 3):
    for column, cell in enumerate(cells, 2):
        calls.cell(row, column, cell)
matrix.append([None, *names])
for name, row in zip(names, weights.tolist(), strict=True):
    matrix.append([name, *row])
book.create_sheet("Empty")
book.create_sheet("Read me")["A1"] = "Exported in April"
book.save("book.xlsx")
