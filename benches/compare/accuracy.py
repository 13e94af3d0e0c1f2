"""Who finds the right label on the real tasks, and how far gdam's verdicts can be trusted."""

from functools import partial
from typing import Any

import numpy as np
from graphs import Array, Task, edge_vectors, tasks
from measure import Bench
from peers import Pearson, nilearn_tangent, tangent

RIDGES = (0.01, 0.1, 1.0)
TURNS = 4

SHARES = ["Task", "Stored", "Nodes", "Queries", "gdam", "Pearson", "Tangent, nilearn"]
SHARES += ["Tangent, NumPy"]
VERDICTS = ["Task", "Right matches", "Wrong matches", "Strangers accepted"]
SUMMARY = ["Right first match", "gdam", "Pearson", "Tangent space"]


def run(bench: Bench) -> None:
    shares, verdicts, signed = {}, [], []
    for task in tasks(bench):
        shares[task.name] = first_matches(task)
        signed.append(task.signed)
        sizes = [str(size) for size in (*task.stored.shape[:2], len(task.queries))]
        bench.row("accuracy", SHARES, [task.name, *sizes, *cells(shares[task.name], ".3f")])
        verdicts.append(matches(task))
        bench.row("verdicts", VERDICTS, [task.name, *cells(verdicts[-1], ".1%")])
    if not shares:
        return
    table, is_signed = np.array(list(shares.values())), np.array(signed)
    bench.row("accuracy", SHARES, ["Mean", "", "", "", *cells(table.mean(axis=0), ".3f")])
    bench.row("verdicts", VERDICTS, ["Mean", *cells(np.mean(verdicts, axis=0), ".1%")])
    for title, chosen in [
        ("fMRI, three months apart", np.array(list(shares)) == "fmri"),
        ("Mean of {} tasks of correlations", is_signed),
        ("Mean of {} tasks of counts", ~is_signed),
        ("Mean of all {}", np.full(len(table), True)),
    ]:
        if chosen.any():
            means = [*table[chosen, :2].mean(axis=0), table[chosen, 2:].max(axis=1).mean()]
            bench.row(
                "accuracy-summary", SUMMARY, [title.format(sum(chosen)), *cells(means, ".0%")]
            )


def cells(values: Any, form: str) -> list[str]:
    return ["–" if np.isnan(value) else format(value, form) for value in values]


def first_matches(task: Task) -> list[float]:
    """The share of right first matches: gdam's, Pearson's, and the two tangent spaces'."""

    def share(peer: Pearson, queries: Any = task.queries) -> float:
        return float(np.mean(task.labels[peer.nearest(queries)[:, 0]] == task.truth))

    found = [result.matches[0].label for result in task.memory().recall_many(task.queries)]
    ours = float(np.mean(found == task.truth))
    pearson = share(Pearson(task.stored, partial(edge_vectors, directed=task.directed)))
    if not task.signed:
        return [ours, pearson, np.nan, np.nan]
    if task.signals:
        count = len(task.stored)
        nilearn = share(nilearn_tangent(task.signals[:count]), task.signals[count:])
    else:
        nilearn = max(share(nilearn_tangent(task.stored, ridge)) for ridge in RIDGES)
    return [ours, pearson, nilearn, max(share(tangent(task.stored, ridge)) for ridge in RIDGES)]


def matches(task: Task) -> Array:
    """Right matches, wrong matches and strangers accepted, as labels are left out in turns."""
    counts = np.zeros(3)
    for turn in range(TURNS):
        left_out = np.unique(task.labels)[turn::TURNS]
        results = task.memory(~np.isin(task.labels, left_out)).recall_many(task.queries)
        accepted = np.array([result.verdict == "match" for result in results])
        right = np.array([result.matches[0].label for result in results]) == task.truth
        stranger = np.isin(task.truth, left_out)
        counts += (accepted & [right, ~right & ~stranger, stranger]).sum(axis=1)
    return counts / len(task.queries) / [TURNS - 1, TURNS - 1, 1]
