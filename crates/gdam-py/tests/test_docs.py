import doctest
import re
import subprocess
import sys

import pytest
from conftest import ROOT

import gdam

# What the README leaves to its reader.
GIVEN = "graphs = [[[0, 1], [1, 0]], [[0, 0], [0, 0]]]; names = ['a', 'b']; query = graphs[0]"


def test_the_package_example():
    assert doctest.testmod(gdam) == (0, 6)


def test_the_airlines_example():
    script = ROOT / "crates/gdam-py/examples/airlines.py"
    flights = ROOT / "fixtures/nycflights13/flights.csv.gz"
    printed = subprocess.check_output([sys.executable, script, flights], text=True)
    for carrier in ["AA", "B6", "DL", "EV", "FL", "MQ", "UA", "US", "VX", "WN"]:
        assert f"{carrier} -> {carrier}  match" in printed
    assert "9E -> B6  match" not in printed


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_of_a_page_run(page, tmp_path):
    """The manual's include a batch on a local Dask cluster."""
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert examples
    (tmp_path / "fixtures").symlink_to(ROOT / "fixtures")
    subprocess.run([sys.executable, "-c", "\n".join([GIVEN, *examples])], cwd=tmp_path, check=True)
