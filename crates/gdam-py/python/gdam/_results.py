"""What a memory answers to `recall`, and lists of answers."""

from dataclasses import asdict, dataclass
from typing import Any, Literal, Protocol, TypeVar

from . import _display
from ._display import Row
from ._graph import Graph, HoldsGraph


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


@dataclass(frozen=True, slots=True, repr=False)
class Result(HoldsGraph):
    """The answer to one query.

    Attributes:
        query: The query's ID.
        verdict: Whether the label of the first match can be trusted.
        reason: Why, in words.
        guarantee: What `operator_norm` bounds, in words.
        matches: The nearest stored graphs, nearest first.
        steps: The Gibbs steps taken.
        outcome: Whether they ended at one stored graph, at a blend, or at the limit.
        energy: The energy of the recalled graph.
        dropped_share: The share of the query's weight that `drop_unknown` left out.
        distance_error: Zero, unless a distance did not converge: then how far off it may be.
        p_value: How often a graph whose label is not stored would look this convincing.
        operator_norm: ‖L_q - L‖op between the query and the first match, under any geometry.
        graph: The recalled graph, with the ID and the label of the first match.
    """

    query: str
    verdict: Literal["match", "ambiguous", "unknown"]
    reason: str
    guarantee: str
    matches: list[Match]
    steps: int
    outcome: Literal["converged", "mixture", "step_limit"]
    energy: float
    dropped_share: float
    distance_error: float
    p_value: float
    operator_norm: float
    graph: Graph

    def to_frame(self) -> Any:
        """A pandas table with a row for each match."""
        ranked = enumerate(self.matches, 1)
        return _display.frame([self._row() | asdict(at) | {"rank": rank} for rank, at in ranked])

    def _row(self) -> Row:
        first = self.matches[0]
        return {
            "query": self.query,
            "verdict": self.verdict,
            "p_value": self.p_value,
            "id": first.id,
            "label": first.label,
            "distance": first.distance,
            "operator_norm": self.operator_norm,
            "dropped_share": self.dropped_share,
            "reason": self.reason,
        }

    def _repr_html_(self) -> str:
        lost = f", dropped_share {self.dropped_share:.3g}" if self.dropped_share else ""
        headline = f"{self.query}: {self.verdict}, p {self.p_value:.2g}{lost} ({self.reason})"
        matches = _display.table([asdict(match) for match in self.matches])
        guarantee = _display.paragraph(f"Guarantee: {self.guarantee}.")
        return _display.paragraph(headline) + matches + guarantee

    def __repr__(self) -> str:
        lost = ["dropped_share"] if self.dropped_share else []
        names = ["query", "verdict", "p_value", *lost, "reason", "matches", "steps", "outcome"]
        return f"Result({', '.join(f'{name}={getattr(self, name)!r}' for name in names)})"


class _HasRow(Protocol):
    def _row(self) -> Row: ...


T = TypeVar("T", bound=_HasRow)


class Results(list[T]):
    """A list of results, which a notebook shows as a table."""

    def to_frame(self) -> Any:
        """A pandas table with a row for each result."""
        return _display.frame([result._row() for result in self])

    def _repr_html_(self) -> str:
        return _display.table([result._row() for result in self[: _display.SHOWN_ROWS]], len(self))
