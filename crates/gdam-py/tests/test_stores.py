import json
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from conftest import ROOT

import gdam

LOG = "day,u,v,w,weight\nmon-1,a,b,1,9\nmon-1,b,c,2,9\nmon-2,c,b,-4,9\ntue-1,a,c,5,9\n"
COLUMNS = {"by": "day", "source": "u", "target": "v"}


@pytest.fixture
def path(memory, tmp_path):
    memory.save(tmp_path / "s.gdam")
    return tmp_path / "s.gdam"


@pytest.mark.filterwarnings("ignore::gdam.InputWarning")
@pytest.mark.parametrize("given_to", ["Memory", "add"])
@pytest.mark.parametrize(
    "options",
    [
        {"weight": "w", "label": "^(.*)-"},
        {"weight": "w", "directed": True, "negative": "abs"},
        {"weight": "none"},
    ],
)
def test_the_command_and_python_build_the_same_store(command, tmp_path, options, given_to):
    (tmp_path / "log.csv").write_text(LOG)
    options = COLUMNS | options
    flags = [
        f"--{name}" if value is True else f"--{name}={value}" for name, value in options.items()
    ]
    assert command("build", "theirs.gdam", "log.csv", *flags).returncode == 0
    ours = gdam.Memory(**(options if given_to == "Memory" else {}))
    ours.add(tmp_path / "log.csv", **(options if given_to == "add" else {}))
    ours.save(tmp_path / "ours.gdam")

    def contents(name):
        memory = gdam.Memory.load(tmp_path / name)
        answers = command("recall", name, "log.csv", "--json").stdout
        assert len(answers.splitlines()) == 3
        return memory.geometry, memory.options, memory.nodes, memory.export(), answers

    assert contents("ours.gdam") == contents("theirs.gdam")


def test_the_command_and_python_answer_alike(path, queries, command, tmp_path):
    np.save(tmp_path / "q.npy", queries)
    printed = command("recall", path, "q.npy", "--json").stdout.splitlines()
    results = gdam.Memory.open(path).recall_many(tmp_path / "q.npy")
    assert len(results) == 12
    for line, result in zip(map(json.loads, printed), results, strict=True):
        assert [gdam.Match(**match) for match in line.pop("matches")] == result.matches
        assert line == {name: getattr(result, name) for name in line}


def test_errors_word_the_commands_remedy_as_a_keyword(command, tmp_path):
    path = tmp_path / "bad.csv"
    path.write_text("source,target,weight\na,b,1\nb,c,-2\n")
    with pytest.raises(ValueError, match='line 3.*negative="abs"'):
        gdam.read(path, negative="refuse")
    assert "--negative abs" in command("inspect", path, "--negative=refuse").stderr
    for read in [gdam.Memory.load, gdam.Memory.open]:
        with pytest.raises(ValueError, match="not a gdam store"):
            read(path)
    with pytest.raises(FileNotFoundError):
        gdam.Memory.load(tmp_path / "missing.gdam")


def test_save_keeps_what_others_wrote_meanwhile(path, queries):
    loaded = gdam.Memory.load(path)
    loaded.add(queries[0], "mine")
    loaded.save(path)
    gdam.Memory.open(path).add(queries[1], "theirs")
    for stale in (loaded, pickle.loads(pickle.dumps(loaded))):
        with pytest.raises(ValueError, match="overwrite=True"):
            stale.save(path)
    assert gdam.Memory.open(path).ids[-2:] == ["mine", "theirs"]
    loaded.save(path, overwrite=True)
    assert gdam.Memory.open(path).ids == loaded.ids


def test_an_opened_memory_commits_each_change(graphs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    memory = gdam.Memory.open("new.gdam", "paper", negative="abs")
    monkeypatch.chdir(tmp_path.parent)
    memory.add(graphs, [f"{kind}{day}" for day in range(6) for kind in "ab"])
    memory.remove("a*", keep_last=2)
    memory.remove([], keep_last=0)
    assert gdam.Memory.load(memory.path).ids == ["b0", "b1", "b2", "b3", "a4", "b4", "a5", "b5"]
    memory.remove(keep_last=3)
    memory.compact()
    again = gdam.Memory.verify(tmp_path / "new.gdam")
    assert (again.ids, again.geometry) == (["b4", "a5", "b5"], "paper")
    assert again.options == {"negative": "abs"}
    with pytest.raises(ValueError, match="geometry"):
        gdam.Memory.open(memory.path, "spectral")
    with pytest.raises(ValueError, match="directed"):
        gdam.Memory.open(memory.path, directed=True).add(graphs[0])


@pytest.mark.filterwarnings("ignore::gdam.InputWarning")
def test_a_daily_job_opens_with_the_same_options(tmp_path):
    (tmp_path / "day.csv").write_text("u,v,n\na,b,5\nb,a,5\n")
    for day in range(3):
        options = {"source": "u", "target": "v", "weight": "none", "undirected": True}
        gdam.Memory.open(tmp_path / "s.gdam", **options).add(tmp_path / "day.csv", day)
    days = gdam.Memory.open(tmp_path / "s.gdam").export()
    assert [day.edges for day in days] == [[("a", "b", 2.0)]] * 3


def test_a_store_of_the_first_format_answers_and_takes_changes(tmp_path):
    shutil.copy(ROOT / "crates/gdam-store/tests/store/version-1.gdam", tmp_path / "old.gdam")
    memory = gdam.Memory.open(tmp_path / "old.gdam")
    first = memory.export()[0]
    assert memory.recall(first).matches[0].distance == 0
    assert pickle.loads(pickle.dumps(memory)).path == tmp_path / "old.gdam"
    memory.add(first, "again")
    assert gdam.Memory.verify(tmp_path / "old.gdam").ids[-1] == "again"


def test_verify_finds_a_flipped_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    with pytest.raises(ValueError, match="damaged"):
        gdam.Memory.verify(path)


def test_export(memory, graphs, tmp_path):
    assert [graph.id for graph in memory.export("g1*", out=tmp_path / "out")] == [
        "g1",
        "g10",
        "g11",
    ]
    assert gdam.distance(tmp_path / "out/g10.csv", graphs[10]) == 0
    assert (len(memory.export()), memory.export([])) == (12, [])


def test_an_opened_memory_pickles_as_its_path_and_snapshot(graphs, queries, tmp_path):
    memory = gdam.Memory.open(tmp_path / "s.gdam")
    memory.add(np.concatenate([graphs * (1 + k) + k * queries for k in range(20)]))
    pickled = pickle.dumps(memory)
    assert len(pickled) < 1000
    memory.add(queries[0], "later")
    twin = pickle.loads(pickled)
    assert (len(twin), twin.path, twin.recall(graphs[5]).matches[0].id) == (240, memory.path, "5")
    memory.compact()
    with pytest.raises(ValueError, match="compacted"):
        pickle.loads(pickled)


WRITER = """
import sys, gdam
path, name = sys.argv[1:]
opened = gdam.Memory.open(path)
for k in range(4):
    while True:
        memory = opened if k % 2 else gdam.Memory.load(path)
        memory.add("one.npy", f"{name}-{k}")
        try:
            if memory is not opened:
                memory.save(path)
            break
        except ValueError as error:
            assert "overwrite=True" in str(error)
"""


def test_eight_writers_lose_nothing(memory, path, queries, command, tmp_path):
    np.save(tmp_path / "one.npy", queries[0])

    def write(name):
        if name in "abcd":
            subprocess.run([sys.executable, "-c", WRITER, path, name], cwd=tmp_path, check=True)
            return
        for k in range(4):
            command("add", path, "one.npy", "--id", f"{name}-{k}").check_returncode()

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, "abcdefgh"))
    added = [f"{name}-{k}" for name in "abcdefgh" for k in range(4)]
    assert sorted(gdam.Memory.verify(path).ids) == sorted(memory.ids + added)
