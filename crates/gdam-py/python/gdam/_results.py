"""What a memory answers."""

from dataclasses import dataclass, field
from typing import Any, Literal

from ._graph import Floats, Graph


@dataclass(frozen=True, slots=True)
class Match:
    """One of the stored graphs nearest a query.

    Attributes:
        distance: From the query itself, in the memory's geometry.
        weight: Its share of the recalled graph.
    """

    id: str
    label: str
    distance: float
    weight: float


@dataclass(frozen=True, slots=True)
class Result:
    """The answer to one query.

    Attributes:
        query: The query's ID.
        verdict: Whether the label of the first match can be trusted.
        reason: Why, in words.
        guarantee: What the first distance bounds, unless the geometry is `whitened`.
        matches: The nearest stored graphs, nearest first.
        steps: The Gibbs steps taken.
        outcome: Whether they ended at one stored graph, at a blend, or at the limit.
        energy: The energy of the recalled graph.
        dropped_share: The share of the query's weight that `drop_unknown` left out.
        distance_error: Zero, unless a distance did not converge: then how far off it may be.
        graph: The recalled graph, with the ID and the label of the first match.
    """

    query: str
    verdict: Literal["match", "ambiguous", "unknown"]
    reason: str
    guarantee: str | None = field(repr=False)
    matches: list[Match]
    steps: int
    outcome: Literal["converged", "mixture", "step_limit"]
    energy: float = field(repr=False)
    dropped_share: float = field(repr=False)
    distance_error: float = field(repr=False)
    graph: Graph = field(repr=False)

    @property
    def nodes(self) -> list[str]:
        """The memory's nodes, in the order of the rows of `adjacency`."""
        return self.graph.nodes

    @property
    def adjacency(self) -> Floats:
        """The recalled graph's n × n weight matrix."""
        return self.graph.adjacency

    def to_networkx(self) -> Any:
        """The recalled graph as a `networkx.Graph`."""
        return self.graph.to_networkx()

    def to_scipy(self) -> Any:
        """The recalled graph's weight matrix as a `scipy.sparse.csr_array`."""
        return self.graph.to_scipy()


class Evaluation(dict[str, Any]):
    """The object that `gdam eval --json` prints. Its keys are attributes too.

    Attributes:
        total: The number of queries.
        correct: How many the memory's own geometry got right.
        strangers: How many have a label that is not stored.
        geometries: The accuracy of each geometry.
        baselines: The accuracy of Pearson correlation.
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
    queries: list[dict[str, Any]]

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]

    def __repr__(self) -> str:
        scores = self.geometries | self.baselines
        listed = ", ".join(f"{name} {accuracy:.1%}" for name, accuracy in scores.items())
        return f"<gdam.Evaluation of {self.total} queries: {listed}; best geometry {self.best}>"
