import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

import gdam

ROOT = Path(__file__).parents[3]


@pytest.fixture
def graphs():
    """Twelve weighted graphs of 30 nodes."""
    random = np.random.default_rng(0)
    upper = np.triu(random.integers(1, 9, (12, 30, 30)) * (random.random((12, 30, 30)) < 0.3), 1)
    return (upper + upper.transpose(0, 2, 1)).astype(float)


@pytest.fixture
def queries(graphs):
    """Each graph without a tenth of its edges."""
    kept = np.triu(np.random.default_rng(1).random(graphs.shape) > 0.1, 1)
    return graphs * (kept | kept.transpose(0, 2, 1))


@pytest.fixture
def memory(graphs):
    memory = gdam.Memory()
    memory.add(graphs, ids=[f"g{index}" for index in range(len(graphs))])
    return memory


@pytest.fixture
def command(tmp_path):
    """Runs the `gdam` that GDAM_BINARY names, or else builds it."""
    cargo = ["cargo", "run", "-q", "--manifest-path", ROOT / "Cargo.toml", "--bin", "gdam", "--"]
    binary = [os.environ["GDAM_BINARY"]] if "GDAM_BINARY" in os.environ else cargo

    def run(*arguments):
        return subprocess.run([*binary, *arguments], cwd=tmp_path, capture_output=True, text=True)

    return run
