"""An array as text, as HTML and as a data frame."""

from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np

from penumbral.arrays import Floats
from penumbral.errors import counted
from penumbral.origin import Origin
from penumbral.sets.cell_table import CellTable
from penumbral.sets.family import Family

if TYPE_CHECKING:
    import polars as pl

_ROWS, _COLUMNS = 10, 6
"""The most items and criteria shown. Those in the middle give way to an ellipsis."""


def as_text(sets: CellTable) -> str:
    rows = [[_printable(text) for text in row] for row in _grid(sets)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return "\n".join([_heading(sets), *lines])


def as_html(sets: CellTable) -> str:
    header, *rows = [[escape(text) for text in row] for row in _grid(sets)]
    head = "".join(f"<th>{name}</th>" for name in header)
    body = "".join(
        f"<tr><th>{name}</th>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"
        for name, *cells in rows
    )
    return (
        f"<table><caption>{_heading(sets)}</caption>"
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    )


def cell_text(cell: Floats, family: Family, digits: int = 4) -> str:
    """Write a cell as a tuple that ``read_sets`` reads, or as ``?`` if it is unknown.

    >>> cell_text(np.array([0.6, 0.1, 0.7, 0.2]), Family.named("interval-intuitionistic"))
    '([0.6, 0.7], [0.1, 0.2])'
    """
    if np.isnan(cell[0]):
        return "?"
    if family.is_number:
        return f"({', '.join(f'{round(corner, digits):.12g}' for corner in cell)})"

    def written(ends: Floats) -> str:
        numbers = ", ".join(f"{round(end, digits):.{digits + 1}g}" for end in ends)
        return f"[{numbers}]" if len(ends) > 1 else numbers

    by_degree = family.layered(cell).transpose(2, 0, 1)
    degrees = ", ".join("∠".join(map(written, degree)) for degree in by_degree)
    return f"({degrees}; {written(cell[-1:])})" if family.circular else f"({degrees})"


def long_frame(sets: CellTable) -> "pl.DataFrame":
    """Return one row a cell: item, criterion, and the family's parts, null where unknown."""
    import polars as pl

    rows, columns = np.indices(sets.shape).reshape(2, -1)
    names = {
        "item": pl.Series(sets.items).gather(rows),
        "criterion": pl.Series(sets.criteria).gather(columns),
    }
    parts = {part: sets.cells[..., at].ravel() for at, part in enumerate(sets.family.parts)}
    return pl.DataFrame(names | parts, nan_to_null=True)


def native_frame(frame: "pl.DataFrame", origin: Origin) -> Any:
    """Return the frame as pandas where the input was pandas."""
    if not origin.from_pandas:
        return frame
    import pandas as pd

    # By column, because Polars' own conversion needs PyArrow.
    native = pd.DataFrame({column.name: column.to_numpy() for column in frame})
    for name, dtype in frame.schema.items():
        if zone := getattr(dtype, "time_zone", None):
            native[name] = native[name].dt.tz_localize("UTC").dt.tz_convert(zone)
    return native


def _heading(sets: CellTable) -> str:
    items, criteria = sets.shape
    return (
        f"FuzzyArray: {counted(items, 'item')} × {counted(criteria, 'criterion', 'criteria')}, "
        f"{sets.family}"
    )


def _grid(sets: CellTable) -> list[list[str]]:
    columns = _shown(len(sets.criteria), _COLUMNS)
    grid = [["", *("…" if at is None else sets.criteria[at] for at in columns)]]
    for row in _shown(len(sets), _ROWS):
        cells = (
            "…" if row is None or at is None else cell_text(sets.cells[row, at], sets.family)
            for at in columns
        )
        grid.append(["…" if row is None else sets.items[row], *cells])
    return grid


def _shown(count: int, most: int) -> list[int | None]:
    if count <= most:
        return list(range(count))
    return [*range(most // 2), None, *range(count - most // 2, count)]


def _printable(text: str) -> str:
    return text if text.isprintable() else repr(text)
