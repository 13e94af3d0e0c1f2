"""One group of `cargo xtask compare`, run in a scratch folder. It prints its tables as JSON."""

import json
import sys
import warnings

import accuracy
import files
import norms
import questions
import search
import signed
import store
from measure import Bench

import gdam

GROUPS = {
    "accuracy": accuracy.run,
    "search": search.run,
    "avx2": search.without_avx512,
    "signed": signed.run,
    "norms": norms.run,
    "questions": questions.run,
    "read": files.run,
    "store": store.run,
    "million": store.million,
}

warnings.filterwarnings("ignore", ".*unseen", gdam.InputWarning)
bench = Bench(**json.loads(sys.argv[1]))
GROUPS[bench.group](bench)
print(json.dumps(bench.tables))
