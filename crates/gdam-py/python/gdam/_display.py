"""Results as pandas tables, and as tables in a notebook."""

import html
from collections.abc import Sequence
from typing import Any, TypeAlias

Row: TypeAlias = dict[str, Any]

SHOWN_ROWS = 50
SHOWN_ITEMS = 8


def frame(rows: Sequence[Row], columns: Sequence[str] | None = None) -> Any:
    """A `pandas.DataFrame` of the rows."""
    import pandas

    return pandas.DataFrame(rows, columns=columns)


def paragraph(text: str) -> str:
    """`text` as HTML."""
    return f"<p>{_escaped(text)}</p>"


def table(rows: Sequence[Row], total: int | None = None) -> str:
    """The first rows as HTML, with a line for the rest of the `total`."""
    shown = rows[:SHOWN_ROWS]
    columns = list(dict.fromkeys(name for row in shown for name in row))
    head = "".join(f"<th>{_escaped(name)}</th>" for name in columns)
    cells = ("".join(f"<td>{_escaped(_cell(row.get(c)))}</td>" for c in columns) for row in shown)
    body = "".join(f"<tr>{row}</tr>" for row in cells)
    more = (len(rows) if total is None else total) - len(shown)
    rest = paragraph(f"{more:,} more; to_frame() has all.") if more else ""
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>{rest}"


def _cell(value: object) -> str:
    if isinstance(value, list):
        return ", ".join([*map(_cell, value[:SHOWN_ITEMS]), *["…"] * (len(value) > SHOWN_ITEMS)])
    return f"{value:.4g}" if isinstance(value, float) else "" if value is None else str(value)


def _escaped(text: str) -> str:
    """Names stay text: no markup, no change of writing direction, and no formulas."""
    visible = "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
    return html.escape(visible).replace("$", "<span>$</span>")
