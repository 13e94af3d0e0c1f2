"""The peers of `cargo xtask compare`: runs one case on the files in the current folder."""

import json
import sys
from collections.abc import Callable

import euclidean
import files
import spectral
from inputs import Timing

CASES: dict[str, Callable[..., Timing]] = {
    "eigvalsh": spectral.one_norm,
    "eigsh": spectral.one_sparse_norm,
    "scan": spectral.one_scan,
    "recall": spectral.recall,
    "sweep": spectral.sweep,
    "faiss": euclidean.flat_index,
    "faiss-tuned": euclidean.tuned_flat_index,
    "product": euclidean.product,
    "whitened": euclidean.whitened,
    "pandas": files.long_table,
    "networkx": files.graphml,
    "gemmi": files.structures,
    "bytes": files.store_bytes,
    "process": files.process,
    "python": files.python_batch,
}

print(json.dumps(CASES[sys.argv[1]](*sys.argv[2:])._asdict()))
