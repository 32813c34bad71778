"""Which column holds the times, or which columns hold their parts."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from penumbral.errors import InputError, listed, option
from penumbral.tables.series.dates import ends_of, with_calendar_year
from penumbral.tables.series.headings import (
    names_dates,
    names_positions,
    names_remarks,
    names_row_numbers,
    names_times,
    names_years,
    part_beside,
    part_of_time,
)
from penumbral.tables.series.spellings import YEAR, date_parts, split_clock
from penumbral.tables.series.times import are_year_spans, mostly_numbers, number_kind, read_times
from penumbral.tables.table import Table

_LIKE_A_DATE = (
    r"^(?:[0-9]{1,2}/|[0-9]{1,2}-[0-9]{1,2}-|[0-9]{4}[-–/])[0-9]{1,4}(?:[^0-9]|$)"
    r"|^[0-9]{1,2}\.[0-9]{1,2}\.([0-9]{2}|[0-9]{4})?\b"
)
CLOCK = r"(?i)^([0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?(?: ?[ap]m)?)(?:\.0+)?$"
_BESIDE_YEARS = (
    ("month", "day"),
    ("day of year",),
    ("week",),
    ("month",),
    ("quarter",),
    ("period",),
)
"""The parts that complete a year, finest first."""
_LETTERS = {"week": "W", "quarter": "Q", "day of year": "D"}
"""What marks a bare number as this part, once it is joined to its year."""
_SAMPLE = 50
"""How many cells tell what a column holds."""
_SELDOM = 5
"""A column of remarks has this many times fewer cells than the columns of data."""


def time_columns(
    table: Table,
    free: Sequence[str] | None = None,
    named: str | None = None,
    *,
    spare: bool = False,
) -> tuple[str, ...]:
    """Return the columns of the time among ``free``, in order; none if the table has no times.

    ``named`` is the one that the user chose. ``spare`` keeps a column back for the values.
    """
    free = table.names if free is None else free
    parts = _date_in_parts(table, [*free, *filter(None, [named])])
    others = [name for name in free if name not in parts]
    time = named or _find_time(table, others, spare, by_number=not parts)
    if time is not None and time not in parts and (named or not _is_coarser(table, time, parts)):
        parts = (time,)
    return (*parts, *_clock_columns(table, parts, free)) if parts else ()


def well_filled(table: Table, names: Sequence[str]) -> list[str]:
    """Leave out the columns of remarks: those so called, and those that are nearly empty."""
    names = [name for name in names if not names_remarks(name)] or names
    fullest = max((table[name].count() for name in names), default=0)
    return [name for name in names if _SELDOM * table[name].count() > fullest]


def numbers_rows(table: Table, name: str) -> bool:
    """Whether a column only numbers the rows, as a saved index does."""
    if not (names_row_numbers(name) or names_positions(name)) or len(table) < 2:
        return False
    numbers = _plain_numbers(table, name).sort()
    return not numbers.has_nulls() and bool((numbers.diff() == 1).all())


def _mostly(marks: pl.Series) -> bool:
    return 2 * marks.sum() > len(marks)


def _is_clock(table: Table, name: str) -> bool:
    return _mostly(table.sample(name, _SAMPLE).str.contains(CLOCK))


def holds_dates(table: Table, name: str) -> bool:
    if table[name].dtype.is_numeric() or _is_clock(table, name):
        return False
    cells = table.sample(name, _SAMPLE)
    if _mostly(cells.str.contains(_LIKE_A_DATE)):
        return True
    # Unlike bands of age, months such as 01-21 are many.
    if cells.n_unique() >= 12 and cells.str.contains("^(?:0[1-9]|1[0-2])-[0-9]{2}$").all():
        return True
    if not _mostly(cells.str.contains("[0-9]{2}")) or mostly_numbers(table, name):
        return False
    return _mostly(date_parts(split_clock(cells)[0])["year"].is_not_null())


def _plain_numbers(table: Table, name: str) -> pl.Series:
    column = table[name]
    return (column if column.dtype.is_numeric() else table.text(name)).cast(
        pl.Float64, strict=False
    )


def _holds_numbered_times(table: Table, name: str) -> bool:
    if names_times(name):
        has_digits = _mostly(table.sample(name, _SAMPLE).str.contains("[0-9]"))
        return has_digits and not _is_clock(table, name)
    numbers = _plain_numbers(table, name).drop_nulls().alias("number")
    if not ((numbers % 1 == 0).all() if names_positions(name) else number_kind(numbers)):
        return False
    # "T" may be a temperature and "index" a price. Times come evenly, and each about as often.
    distinct, counts = numbers.value_counts().sort("number")
    steps = distinct.diff().drop_nulls()
    is_even = (steps == (steps.median() or 1)) | (steps == 1)
    return len(steps) > 1 and _mostly(is_even & (counts.diff().drop_nulls() == 0))


def _find_time(table: Table, free: Sequence[str], spare: bool, by_number: bool) -> str | None:
    if "ds" in free:
        return "ds"
    filled = [name for name in well_filled(table, free) if not names_remarks(name)]
    dated = [name for name in filled if holds_dates(table, name)]
    # A date that never changes, such as that of the last update, dates the file.
    found = [name for name in dated if _changes(table[name])]
    if not found and by_number and len(free) > spare:
        found = [name for name in free if name not in dated and _holds_numbered_times(table, name)]
        found = [name for name in found if names_times(name) or names_positions(name)] or found
        found = [name for name in found if part_of_time(name) == "year"] or found
        if len(found) > 1:
            found = [name for name in found if not numbers_rows(table, name)] or found
    found = found or dated
    if len(found) < 2:
        return next(iter(found), None)
    if finest := _repeated_by_the_others(table, found):
        return finest
    raise InputError(
        f"{table.title} has several columns of times: {listed(found)}. Choose one, as in "
        f"{option('time_col', found[0])}."
        + f" If each row is a stay, {option('stays', found)} counts who is present."
        * (len(found) == 2)
    )


def _changes(column: pl.Series) -> bool:
    return column[0] != column[-1] or column.drop_nulls().n_unique() > 1


def _repeated_by_the_others(table: Table, names: list[str]) -> str | None:
    """Find the column whose times lie in the periods that the others name, as days do in months."""
    # A column called "month" only repeats one called "date", however it is written.
    others = [name for name in names if not part_of_time(name)]
    if len(others) == 1 and names_dates(others[0]):
        return others[0]
    rows = np.arange(min(len(table), 1_000))
    head = table.keep_first(len(rows))
    try:
        read = [read_times(head, name, None) for name in names]
    except InputError:
        return None
    if any(times.unit for times in read):
        return None
    known = np.all([rows >= 0, *(~each.unread for each in read if each.unread is not None)], axis=0)
    starts = np.array([times.values[known] for times in read])
    ends = np.array([ends_of(times.values, times.grain(rows))[known] for times in read])
    is_within = ((starts == starts.max(axis=0)) & (ends == ends.min(axis=0))).all(axis=1)
    return names[is_within.argmax()] if is_within.any() else None


def _part_held(table: Table, name: str, year: str = "") -> str | None:
    """Return the part of a date that a column holds beside ``year``, as 3, March, Q1 or M03."""
    part, cells = part_beside(name, year), table.sample(name, _SAMPLE)
    if part is None and not (year and table[year].drop_nulls().n_unique() < len(table)):
        return None
    if part in (None, "month") and _mostly(cells.str.contains("^[MQSH][0-9]{1,2}$")):
        return "period" if names_times(name) else None
    if part is None:
        # The names of months need no heading.
        are_words = _mostly(cells.str.contains(r"^\p{L}{3,10}\.?$")) and cells.n_unique() > 2
        return (
            "month"
            if are_words and _mostly(date_parts("2000 " + cells)["month"].is_not_null())
            else None
        )
    pattern = {"day": "[0-9]{1,2}", "day of year": "[0-9]{1,3}"}.get(part, r"\p{L}*\.? ?[0-9]{0,2}")
    return part if _mostly(cells.str.contains(f"^(?:{pattern})$")) else None


def holds_years(table: Table, name: str) -> bool:
    """Whether a column holds years, such as 2024, FY2024 or 2023/24."""
    cells = table.sample(name, _SAMPLE)
    if part_of_time(name) == "year" and _mostly(cells.str.contains("^[0-9]{2}$")):
        return True
    return _mostly(cells.str.replace("(?i)^fy ?", "").str.contains(YEAR)) or are_year_spans(cells)


def _date_in_parts(table: Table, names: Sequence[str]) -> tuple[str, ...]:
    years = [name for name in names if names_years(name) or name in ("column 1", "column 2")]
    for year in sorted(years, key=lambda name: part_of_time(name) is None):
        if holds_years(table, year):
            plain_last = sorted(names, key=lambda name: part_of_time(name) is not None)
            by_part = {_part_held(table, name, year): name for name in plain_last}
            found = next((parts for parts in _BESIDE_YEARS if set(parts) <= set(by_part)), None)
            return (year, *(by_part[part] for part in found)) if found else ()
    return ()


def _is_coarser(table: Table, time: str, parts: tuple[str, ...]) -> bool:
    """Whether a column tells fewer times apart than the parts of a date do."""
    return bool(parts) and table[time].n_unique() < table.only(list(parts)).frame.n_unique()


def _clock_columns(table: Table, date: tuple[str, ...], free: Sequence[str]) -> tuple[str, ...]:
    """Return the time of day that stands beside a day: a clock, or an hour and its minute."""
    others = [
        name for name in free if name not in date and _SELDOM * table[name].count() > len(table)
    ]
    clocks = [name for name in others if _is_clock(table, name)]
    if len(clocks) != 1:
        by_part = {_part_held(table, name): name for name in others}
        clocks = [by_part[part] for part in ("hour", "minute") if {"hour", part} <= set(by_part)]
    if not clocks or table.sample(date[0], _SAMPLE).str.contains(":").any():
        return ()
    if len(date) == 1:
        return tuple(clocks) if holds_dates(table, date[0]) else ()
    return tuple(clocks) if part_beside(date[-1], date[0]) in ("day", "day of year") else ()


def with_joined_time(table: Table, parts: tuple[str, ...]) -> tuple[Table, str]:
    """Return the table with its time in one column, and that column's name."""
    if len(parts) == 1:
        return table, parts[0]
    # Merged cells write a date once for all its hours.
    joined = table.text(parts[0]).forward_fill()
    for name in parts[1:]:
        text, part = table.text(name), part_beside(name, parts[0])
        if _is_clock(table, name):
            joined += " " + text.str.extract(CLOCK)
        elif part == "hour":
            hours = text.cast(pl.Int64, strict=False)
            # Hours numbered 1 to 24 are named by their end.
            joined += " " + (hours - int(hours.max() == 24)).cast(pl.String) + ":00"
        elif part == "minute":
            joined = joined.str.strip_suffix("00") + text.str.zfill(2)
        elif name == parts[1]:
            text = text.str.replace("^([0-9])", _LETTERS.get(part or "", "") + "${1}")
            joined = with_calendar_year(joined, text)
        else:
            joined += " " + text
    name = " + ".join(parts)
    return table.with_column(joined.alias(name)), name
