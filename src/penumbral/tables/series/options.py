"""The options that say how to read series."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from penumbral.options.option import ENCODING, SHEET, Option, reading
from penumbral.options.values import names, word

if TYPE_CHECKING:
    from penumbral.tables.source import Source

Names = str | Sequence[str] | None
"""One column, or several."""

DATE_ORDERS = ("day-first", "month-first", "year-first", "iso-weeks", "us-weeks")
AGGREGATES = ("sum", "mean", "count")
GAPS = ("zero", "unknown")


@dataclass(frozen=True, kw_only=True, eq=False)
class SeriesReading:
    """What ``read_series``, ``forecast`` and ``backtest`` take."""

    time_col: Annotated[str | None, reading("COL", "The column of dates.")] = None
    target_col: Annotated[
        Names, reading("COL,...", "The column of values, or one for each series.", names)
    ] = None
    id_col: Annotated[
        Names, reading("COL,...", "In a long table, the columns that name the series.", names)
    ] = None
    using: Annotated[
        Names,
        Option(
            "COL,...",
            "Columns that explain the values, such as temperature. Their future values stand in "
            "rows after the last value, or in a file of their own.",
            names,
        ),
    ] = None
    X_df: Annotated[
        "Source | None",
        Option(
            "FILE",
            "The future values of the explanatory columns, by date and any series' name.",
            Path,
            library="Without ``using``, all its other columns are used.",
        ),
    ] = None
    events: Annotated[
        "Source | None",
        Option("FILE", "Your own calendar: event, start, and any end and series.", Path),
    ] = None
    dates: Annotated[
        str | None,
        reading(
            "NAME", "How to read a date such as 01/02/24, or a week's number.", word, DATE_ORDERS
        ),
    ] = None
    freq: Annotated[
        str | None,
        reading(
            "UNIT",
            "The step, such as hour, day, business-day, week, month or year.",
            library='Also "15 minutes" or "hour, Mon-Fri 09:00-17:00". "irregular" takes the rows '
            "as consecutive steps.",
        ),
    ] = None
    aggregate: Annotated[
        str | None, reading("NAME", "How to combine the rows of one step.", word, AGGREGATES)
    ] = None
    gaps: Annotated[
        str | None, reading("NAME", "What an absent row, a blank or a dash means.", word, GAPS)
    ] = None
    stays: Annotated[
        Names,
        reading(
            "FROM,TO",
            "The columns of arrival and departure, where each row is a stay. Counts how many are "
            "present at each step's end.",
            names,
        ),
    ] = None
    until: Annotated[object, reading("DATE", "Leave out what comes after this date.")] = None
    timezone: Annotated[str | None, reading("NAME", "The local clock, such as Europe/Berlin.")] = (
        None
    )
    sheet: Annotated[str | None, SHEET] = None
    encoding: Annotated[str | None, ENCODING] = None
