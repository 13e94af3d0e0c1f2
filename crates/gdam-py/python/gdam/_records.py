"""Results that hold what the `gdam` command prints under `--json`."""

from typing import Any

from . import _display
from ._display import Row
from ._graph import Graph, HoldsGraph
from ._results import Results


class Record(dict[str, Any]):
    """A JSON object whose keys are attributes too."""

    def to_frame(self) -> Any:
        """A pandas table of one row, with the fields that are not themselves tables."""
        return _display.frame([self._row()])

    def _row(self) -> Row:
        return {name: value for name, value in self.items() if not _is_nested(value)}

    def _repr_html_(self) -> str:
        page = _display.table([row]) if (row := self._row()) else ""
        for name, value in self.items():
            if _is_nested(value) and (part := getattr(self, name)):
                page += _display.paragraph(name) + part._repr_html_()
        return page

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        value = self[name]
        if isinstance(value, dict):
            return Changes(value) if name == "changes" else Record(value)
        return Results(map(Record, value)) if _is_nested(value) else value

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]


def _is_nested(value: object) -> bool:
    first = value[0] if isinstance(value, list) and value else value
    return isinstance(first, dict)


class Changes(Record):
    """What was most gained and lost, largest first, with the weights `before` and `after`.

    Attributes:
        edges_gained, edges_lost: Each has a `source` and a `target`.
        nodes_gained, nodes_lost: Each has a `node`, whose weight is that of all its edges.
    """

    edges_gained: Results[Record]
    edges_lost: Results[Record]
    nodes_gained: Results[Record]
    nodes_lost: Results[Record]

    def to_frame(self) -> Any:
        """A pandas table with a row for each change."""
        rows = [{"change": kind, **row} for kind, rows in self.items() for row in rows]
        return _display.frame(rows, ["change", "source", "target", "node", "before", "after"])

    def _row(self) -> Row:
        return {}

    def __getattr__(self, name: str) -> Any:
        return Results(super().__getattr__(name))


class Comparison(Record):
    """How one graph differs from another: the object of `gdam compare --json`."""

    distance: float
    eigenvalue_error: float | None
    diffusion_error: float | None
    changes: Changes


class Check(Record):
    """How unusual a graph is: a line of `gdam check --json`.

    Attributes:
        score: Higher is stranger.
        percentile: From 0 to 100, among the stored graphs, each scored without itself.
        nearest: The ID of the stored graph that is most like it.
        weight_ratio: Its total weight over the median of the stored graphs'.
        new_nodes: Those of its nodes that the memory lacks.
        changes: From `nearest` to the query.
    """

    query: str
    score: float
    percentile: float | None
    nearest: str
    weight_ratio: float | None
    new_nodes: list[str]
    changes: Changes


class Completion(HoldsGraph, Record):
    """A graph with its unseen part estimated, and a line of `gdam complete --json`.

    Attributes:
        graph: Every measured edge as it was, and estimates at the `unseen_nodes`.
        expected_error: The root mean square error to expect on an estimated pair.
        relative_error: That error over the error of the stored mean.
        copy_of: The ID of the stored graph that equals it on all that was seen, if any.
    """

    query: str
    unseen_nodes: list[str]
    expected_error: float | None
    relative_error: float | None
    copy_of: str | None

    def __init__(self, fields: Row, graph: Graph) -> None:
        super().__init__(fields)
        self.graph = graph


class Finding(Record):
    """A stored graph that looks wrong: a line of `gdam audit --json`.

    Attributes:
        kind: `duplicate`, `mislabelled`, `missing_nodes` or `outlier`.
        evidence: Why, in words. Some kinds fill in `other`, `suggested_label` or `nodes`.
    """

    kind: str
    id: str
    label: str
    score: float
    evidence: str
    other: str | None
    suggested_label: str | None
    nodes: list[str]


class Audit(Results[Finding]):
    """The findings, gravest first.

    Attributes:
        identifiability: Where labels repeat, how well they can be told apart (`i_diff`,
            `discriminability`), and the `edges` and `nodes` that do it best.
    """

    identifiability: Record | None = None

    def to_frame(self) -> Any:
        """A pandas table with a row for each finding."""
        return _display.frame(self, list(Finding.__annotations__))

    def _repr_html_(self) -> str:
        page = super()._repr_html_() if self else _display.paragraph("No findings.")
        return page + (self.identifiability._repr_html_() if self.identifiability else "")


class Evaluation(Record):
    """The object that `gdam eval --json` prints.

    Attributes:
        total: The number of queries.
        correct: How many the memory's own geometry got right.
        strangers: How many have a label that is not stored.
        geometries: The accuracy of each geometry.
        baselines: The accuracy of Pearson correlation and, on signed graphs, of the tangent space.
        verdicts: For each geometry, its right and wrong matches and the strangers it accepted.
        best: The geometry to use for this data.
        queries: What became of each query.
    """

    total: int
    correct: int
    strangers: int
    geometries: dict[str, float]
    baselines: dict[str, float]
    verdicts: dict[str, dict[str, int]]
    best: str
    queries: Results[Record]

    def to_frame(self) -> Any:
        """A pandas table of the accuracy of each geometry and baseline."""
        return _display.frame(self._accuracies())

    def _accuracies(self) -> list[Row]:
        scores = self.geometries | self.baselines
        return [{"method": name, "accuracy": accuracy} for name, accuracy in scores.items()]

    def _repr_html_(self) -> str:
        headline = _display.paragraph(f"{self.total} queries; the best geometry is {self.best}.")
        return headline + _display.table(self._accuracies())

    def __repr__(self) -> str:
        listed = ", ".join(f"{row['method']} {row['accuracy']:.1%}" for row in self._accuracies())
        return f"<gdam.Evaluation of {self.total} queries: {listed}; best geometry {self.best}>"
