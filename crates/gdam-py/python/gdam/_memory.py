"""The associative memory, and the questions that it answers."""

import json
from collections.abc import Iterable
from itertools import starmap
from typing import Any, TypeAlias

import numpy as np

from . import _native
from ._collection import Collection
from ._graph import Floats, Graph, Path
from ._inputs import Request, only
from ._names import Names, count, seen_lists, texts
from ._records import Audit, Check, Completion, Evaluation, Finding, Record
from ._results import Match, Result, Results

Seen: TypeAlias = Iterable[Any] | None


class Memory(Collection):
    """Graphs over one set of nodes, from which a noisy or partial query recalls the nearest.

    Nodes are aligned by name; those of a plain matrix are called 0 to n - 1, unless `nodes` names
    them. IDs, labels and node names are kept as strings. A call that fails changes nothing.

    Args:
        geometry: `"whitened"` tells apart graphs that share most of their structure. `"paper"` is
            the plain operator norm, and `"spectral"` that norm without the units of the weights.
        options: How to read graphs, as for `gdam.read`, such as `directed=True`. The memory
            remembers them. Each method that takes graphs takes such options too.
    """

    @property
    def scale(self) -> float:
        """s, the median squared distance between stored graphs. The absolute β is `beta` / s."""
        return self._ready().scale()

    def recall(
        self,
        query: object,
        *,
        top: int = _native.TOP,
        false_accept: float = _native.FALSE_ACCEPT,
        among: Names = None,
        except_: Names = None,
        beta: float | None = None,
        partial: bool = False,
        seen: Seen = None,
        nodes: Names = None,
        drop_unknown: bool = False,
        exact: bool = False,
        report: Path | None = None,
        **options: object,
    ) -> Result:
        """Finds the stored graph that `query` is, and recalls it.

        Args:
            top: How many of the nearest stored graphs to list.
            false_accept: How often a graph whose label is not stored may be called a match.
            among: IDs or globs of the only stored graphs that may be recalled.
            except_: IDs or globs of stored graphs that may not be.
            beta: The relative inverse temperature; lower blends more graphs. By default none blend.
            partial: Nodes that the query does not name are unseen, not isolated.
            seen: The nodes that the query has seen, as names or as a boolean mask over its named
                rows, or else over `Memory.nodes`. A row and column of NaN is unseen anyway.
            nodes: The names of the rows of a plain matrix.
            drop_unknown: Leave out nodes that the memory lacks, which are otherwise an error.
                What they weigh counts against a match.
            exact: Compute each operator norm by the dense eigensolver: the same result, slowly.
            report: Draw the query beside the recalled graph in this HTML file.
        """
        request = Request(query, nodes, options)
        alignment = self._alignment(request, partial, seen, drop_unknown)
        answering = count("top", top), beta, exact, false_accept, *_selection(among, except_)
        return only(self._recall(request, alignment, answering, report), "recall_many")

    def recall_many(
        self,
        queries: object,
        ids: Names = None,
        *,
        top: int = _native.TOP,
        false_accept: float = _native.FALSE_ACCEPT,
        among: Names = None,
        except_: Names = None,
        beta: float | None = None,
        partial: bool = False,
        seen: Seen = None,
        nodes: Names = None,
        drop_unknown: bool = False,
        exact: bool = False,
        report: Path | None = None,
        **options: object,
    ) -> Results[Result]:
        """`recall` for an (N, n, n) array or a list of graphs, on all cores.

        `seen` may also be a list of names for each query, or an (N, n) mask.
        """
        request = Request(queries, nodes, options, ids)
        alignment = self._alignment(request, partial, seen, drop_unknown)
        answering = count("top", top), beta, exact, false_accept, *_selection(among, except_)
        return self._recall(request, alignment, answering, report)

    def _recall(
        self, request: Request, alignment: Any, answering: Any, report: Path | None
    ) -> Results[Result]:
        answers = self._ready().recall(request, alignment, answering, report)
        objects = self._objects_with(request)
        results: Results[Result] = Results()
        for verdict, found, measures, native in answers:
            graph = Graph(found[0][0], found[0][1], native, objects)
            fields = *verdict, [*starmap(Match, found)], *measures, graph
            results.append(Result(*fields))
        return results

    def _alignment(
        self, request: Request, partial: bool, seen: Seen, drop_unknown: bool = False
    ) -> "_native._Aligning":
        if seen is None:
            return drop_unknown, partial, None
        common, request.seen = seen_lists(seen, request.rows or self.nodes)
        return drop_unknown, True, common

    def check(self, query: object, **keywords: Any) -> Check:
        """How unusual `query` is among the stored graphs. See `check_many` for keywords."""
        return only(self.check_many(query, **keywords), "check_many")

    def check_many(
        self,
        queries: object,
        ids: Names = None,
        *,
        partial: bool = False,
        seen: Seen = None,
        nodes: Names = None,
        report: Path | None = None,
        **options: object,
    ) -> Results[Check]:
        """How unusual each graph is, in the units of its weights. Keywords are as for `recall`.

        Nodes that the memory lacks count as evidence, and are no error.
        """
        request = Request(queries, nodes, options, ids)
        checks = self._ready().check(request, self._alignment(request, partial, seen), report)
        return Results(map(Check, json.loads(checks)))

    def complete(self, query: object, **keywords: Any) -> Completion:
        """Keeps what `query` has measured, and estimates the rest. See `complete_many`."""
        return only(self.complete_many(query, **keywords), "complete_many")

    def complete_many(
        self,
        queries: object,
        ids: Names = None,
        *,
        seen: Seen = None,
        nodes: Names = None,
        report: Path | None = None,
        **options: object,
    ) -> Results[Completion]:
        """Estimates the edges at the nodes that each graph has not seen, or does not name.

        Keywords are as for `recall`. Nodes that the memory lacks are kept as they are.
        """
        request = Request(queries, nodes, options, ids)
        alignment = self._alignment(request, False, seen)
        lines, graphs = self._ready().complete(request, alignment, report)
        objects = self._objects_with(request)
        return Results(
            Completion(line, Graph(line["query"], line["query"], graph, objects))
            for line, graph in zip(json.loads(lines), graphs, strict=True)
        )

    def audit(self, *, report: Path | None = None) -> Audit:
        """Looks for copies, wrong labels, missing nodes and outliers among the stored graphs."""
        found = Record(json.loads(self._ready().audit(report)))
        audit = Audit(map(Finding, found["findings"]))
        audit.identifiability = getattr(found, "identifiability", None)
        return audit

    def evaluate(
        self,
        queries: object = None,
        labels: Names | Path = None,
        *,
        leave_one_out: bool = False,
        false_accept: float = _native.FALSE_ACCEPT,
        partial: bool = False,
        seen: Seen = None,
        nodes: Names = None,
        drop_unknown: bool = False,
        report: Path | None = None,
        **options: object,
    ) -> Evaluation:
        """Measures every geometry, the baselines and the verdicts on this data.

        It uses `queries` with their true `labels`, or each stored graph against the rest with
        `leave_one_out`, or else stored graphs under rising damage. The other arguments are those
        of `recall`.
        """
        given = None
        if queries is not None:
            request = Request(queries, nodes, options, labels=labels)
            if leave_one_out:
                raise ValueError("give queries or leave_one_out, not both")
            if labels is None and {part[0] for part in request.parts} - {"paths", "graph", "table"}:
                raise ValueError("evaluate needs the true label of each query: pass labels")
            given = request, self._alignment(request, partial, seen, drop_unknown)
        elif options or labels is not None:
            raise TypeError(
                f"{next(iter(options), 'labels')} applies to queries, but none is given"
            )
        fields = self._ready().evaluate(given, leave_one_out, false_accept, report)
        return Evaluation(json.loads(fields))

    def distances(
        self,
        query: object = None,
        *,
        partial: bool = False,
        seen: Seen = None,
        nodes: Names = None,
        drop_unknown: bool = False,
        exact: bool = False,
        **options: object,
    ) -> Floats:
        """The distances to the stored graphs, in the order of `ids`.

        One `query` gives a vector, a list or a stack gives a row for each, and none gives the
        square matrix between the stored graphs. A stored graph gets no help from its own label,
        so these distances can be used to test the labels.
        """
        if query is None:
            return self._ready().pairwise()
        request = Request(query, nodes, options)
        alignment = self._alignment(request, partial, seen, drop_unknown)
        rows = self._ready().distances(request, alignment, exact)
        if len(rows) == 1 and not request.is_several:
            return rows.reshape(-1)
        return rows if len(rows) else np.empty((0, len(self)))

    def energy(self, query: object, beta: float | None = None, *, nodes: Names = None) -> float:
        """The paper's energy -(1/β) log Σ exp(-β d²), with β = `beta` / `scale`."""
        return only(self._ready().energies(Request(query, nodes, {}), beta))

    def gibbs_weights(
        self, query: object, beta: float | None = None, *, nodes: Names = None
    ) -> Floats:
        """The weights softmax(-β d²) of the stored graphs, in the order of `ids`."""
        return np.array(only(self._ready().gibbs_weights(Request(query, nodes, {}), beta)))

    def step(self, query: object, beta: float | None = None, *, nodes: Names = None) -> Graph:
        """One step of the paper's Algorithm 1: the stored graphs averaged by their weights."""
        native = only(self._ready().steps(Request(query, nodes, {}), beta))
        return Graph("step", "step", native, self._objects)


def _selection(among: Names, except_: Names) -> tuple[list[str], list[str]]:
    chosen = texts(among)
    if among is not None and not chosen:
        raise ValueError("among is empty, so there is no stored graph to recall")
    return chosen, texts(except_)
