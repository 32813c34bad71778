"""A table's cells as text, for the views that people read."""

import math
from datetime import datetime

import polars as pl

from penumbral.render.document import TitledTable


def cell_text(value: object, digits: int, is_amount: bool = False) -> str:
    """Write one cell: a float with ``digits`` decimals, or more for an amount that needs them.

    >>> cell_text(0.75312, 4), cell_text(None, 2), cell_text(0.0531, 1, is_amount=True)
    ('0.7531', '', '0.0531')
    """
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float() if math.isnan(value):
            return ""
        case float() if is_amount and 0 < abs(value) < 10.0 ** (1 - digits):
            return f"{value:#.3g}"
        case float():
            return f"{value:z.{digits}f}" if abs(value) < 1e15 else f"{value:.6g}"
        case datetime():
            return value.isoformat(" ", "seconds" if value.second else "minutes")
        case list():
            return ", ".join(cell_text(entry, digits) for entry in value)
    return str(value)


def share_text(share: float | None, digits: int = 0) -> str:
    """Write a fraction as a percentage, which is 0% or 100% only where the fraction is just that.

    >>> share_text(0.372), share_text(0.001), share_text(0.9999, 1), share_text(1)
    ('37%', '<1%', '>99.9%', '100%')
    """
    if share is None or math.isnan(share):
        return ""
    least = 10.0 ** (-2 - digits)
    if 0 < share <= least / 2:
        return f"<{least:.{digits}%}"
    if 1 - least / 2 <= share < 1:
        return f">{1 - least:.{digits}%}"
    return f"{share:z.{digits}%}"


def text_columns(table: TitledTable, most: int | None = None) -> list[list[str]]:
    """Return the first ``most`` cells of each column, or all, as text."""
    frame = table.frame if most is None else table.frame.head(most)
    return [_column_text(table, column) for column in frame]


def _column_text(table: TitledTable, column: pl.Series) -> list[str]:
    digits, is_amount = table.digits_of(column.name), column.name in table.amounts
    if column.name in table.shares:
        return [share_text(value, digits) for value in column.to_list()]
    return [cell_text(value, digits, is_amount) for value in column.to_list()]


def text_rows(table: TitledTable, most: int | None = None) -> list[list[str]]:
    """Return the table's first ``most`` rows, or all, as text."""
    return [list(row) for row in zip(*text_columns(table, most), strict=True)]


def numeric_columns(table: TitledTable) -> list[bool]:
    """Say which columns hold numbers, and so are set to the right."""
    return [dtype.is_numeric() for dtype in table.frame.dtypes]


def without_lists(frame: pl.DataFrame) -> pl.DataFrame:
    """Join each list of names into one text, for formats whose cells hold one value."""
    return frame.with_columns(pl.col(pl.List(pl.String)).list.join(", "))
