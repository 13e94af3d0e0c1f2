import multiprocessing
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import gdam


def first_matches(memory, queries):
    return [result.matches[0].id for result in memory.recall_many(queries)]


def test_another_thread_runs_meanwhile_and_ctrl_c_stops_the_batch(graphs, tmp_path):
    memory = gdam.Memory("spectral")
    memory.add(np.tile(graphs, (40, 1, 1)))
    # Minutes of work, unless the timer's thread gets the GIL and its signal is heard.
    queries = [memory["0"]] * 20_000
    timer = threading.Timer(1.0, signal.raise_signal, [signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        memory.recall_many(queries, exact=True, report=tmp_path / "finished.html")
    timer.join()
    assert not (tmp_path / "finished.html").exists()
    assert memory.recall(graphs[1]).matches[0].distance == 0


def test_ctrl_c_stops_a_change_and_leaves_the_store_as_it_was(memory, graphs, tmp_path):
    memory.save(tmp_path / "s.gdam")
    opened = gdam.Memory.open(tmp_path / "s.gdam")
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        opened.add(np.broadcast_to(graphs[0], (3_000_000, 30, 30)))
    timer.join()
    assert opened.ids == gdam.Memory.verify(opened.path).ids == memory.ids


def test_threads_may_each_open_one_store(graphs, tmp_path):
    def work(number):
        gdam.Memory.open(tmp_path / "s.gdam").add(graphs[number])

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(12)))
    assert len(gdam.Memory.open(tmp_path / "s.gdam")) == 12


def test_threads_share_a_memory(memory, graphs, queries):
    expected = memory.ids

    def work(number):
        memory.add(graphs[0] * graphs[1] * (number + 1), ids=f"new{number}")
        return first_matches(memory, queries)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(16))) == [expected] * 16
    assert len(memory) == 28


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_process_can_recall(memory, queries):
    expected = first_matches(memory, queries)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(first_matches, (memory, queries)).get(timeout=120) == expected
