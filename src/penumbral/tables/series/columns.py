"""Which columns hold the times, the values and the names of the series."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import polars as pl

from penumbral.errors import InputError, listed, option
from penumbral.tables.distinct import has_repeats
from penumbral.tables.series.figures import figure_share, holds_durations
from penumbral.tables.series.headings import (
    names_codes,
    names_dates,
    names_status,
    names_times,
    names_values,
    part_of_time,
)
from penumbral.tables.series.names import id_option, telling_apart
from penumbral.tables.series.options import SeriesReading
from penumbral.tables.series.time_columns import (
    numbers_rows,
    time_columns,
    well_filled,
    with_joined_time,
)
from penumbral.tables.table import Table
from penumbral.tables.words import folded

_SOME_NUMBERS = 0.2
"""A column in which most counts are withheld as "<5" may still be the one that is meant."""


@dataclass(frozen=True)
class Columns:
    """The columns in use. A name or a time that is spread over several columns has them all."""

    ids: tuple[str, ...]
    time: tuple[str, ...]
    """For stays, the arrival and the departure."""
    values: tuple[str, ...]
    because: Mapping[str, str]
    """For each column that no option names, the rule that chose it."""
    status: str | None = None
    """It may mark some values as invalid."""
    is_across: bool = False
    """Whether these are the columns of a table that had times for headings."""


def find_columns(table: Table, options: SeriesReading, using: Sequence[str]) -> Columns:
    """Take the columns that options name, and find the others where there is no doubt."""
    ids, values, stays = (
        named_columns(table, getattr(options, key), key)
        for key in ("id_col", "target_col", "stays")
    )
    time_name = None if options.time_col is None else table.find(options.time_col, "time_col")
    named = [name for name in (*ids, time_name, *values, *stays, *using) if name is not None]
    if twice := [name for name in named if named.count(name) > 1]:
        raise InputError(f"Column {twice[0]!r} is named twice. Give each column one use.")
    free = [name for name in table.names if name not in named]
    ids = ids or tuple(name for name in free if folded(name) == "unique id")[:1]
    because = {name: "it is called unique_id" for name in ids if name not in named}
    if options.stays is not None:
        if len(stays) != 2:
            raise InputError(
                f"{option('stays')} takes two columns, the arrival and the departure, among "
                f"{listed(table.names)}."
            )
        return Columns(ids, stays, (), because)
    free = [name for name in free if name not in ids]
    needs_value = not values and options.aggregate != "count"
    time = time_columns(table, free, time_name, spare=needs_value)
    if options.aggregate == "count" and not time:
        raise InputError(
            f"{table.title} has no column of times to count rows by. Name it with "
            f"{option('time_col')}."
        )
    if needs_value and _is_a_duration(table, time, free):
        time, values = time[:1], time[1:]
        because[values[0]] = "it holds durations, and no column holds numbers"
    free = [name for name in free if name not in (*time, *values)]
    if needs_value and not values:
        name, because[name] = _find_value(table, free, ids, time)
        values = (name,)
    why = (
        "its name or its cells show the times" if len(time) == 1 else "it holds a part of the time"
    )
    because |= {name: why for name in time if name != time_name}
    statuses = [name for name in free if names_status(name) and name not in values]
    status = statuses[0] if len(statuses) == 1 and values else None
    because |= {status: "it is named as a status"} if status else {}
    return Columns(ids, time, values, because, status)


def as_names(wanted: object) -> list[object]:
    """Return what an option gives as a list: of no name, one or several."""
    if wanted is None:
        return []
    return [wanted] if isinstance(wanted, str) or not isinstance(wanted, Iterable) else [*wanted]


def named_columns(table: Table, wanted: object, option_name: str) -> tuple[str, ...]:
    """Return the columns that an option names."""
    names = as_names(wanted)
    # The command splits a name at its commas.
    whole = ", ".join(map(str, names))
    if len(names) > 1 and table.has(whole) and not all(map(table.has, names)):
        names = [whole]
    return tuple(table.find(name, option_name) for name in names)


def _is_a_duration(table: Table, time: tuple[str, ...], free: list[str]) -> bool:
    """Whether what passed for the time of day is the only figure of each date."""
    return (
        len(time) == 2
        and not names_times(time[1])
        and holds_durations(table, time[1])
        and not has_repeats(table[time[0]])
        and not any(figure_share(table, name) for name in free if name not in time)
    )


def _find_value(
    table: Table, free: list[str], ids: tuple[str, ...], time: tuple[str, ...]
) -> tuple[str, str]:
    """Narrow the columns of numbers down, rule by rule. Return the one left, and the last rule."""
    if "y" in free:
        return "y", "it is called y"
    found = well_filled(table, [name for name in free if figure_share(table, name) > _SOME_NUMBERS])

    @cache
    def keys() -> list[str]:
        if not time:
            return []
        joined, name = with_joined_time(table, time)
        return telling_apart(table, joined[name], ids, free) or []

    rules: dict[str, Callable[[str], bool]] = {
        "it is the only column of numbers": lambda name: True,
        "the other numbers are codes or parts of a time": lambda name: not _describes(table, name),
        "it is named as the values": names_values,
        "the other numbers never change": lambda name: table[name].drop_nulls().n_unique() > 1,
        "the other numbers tell series apart": lambda name: name not in keys(),
    }
    for because, holds in rules.items():
        if len(found := [*filter(holds, found)] or found) == 1:
            return found[0], because
    if not time and not found:
        raise InputError(
            f"{table.title} has no column of numbers among {listed(table.names)}. A series needs "
            "a value in each row, best beside a date."
        )
    if not found:
        raise InputError(
            f"{table.title} has times, but no column of numbers among {listed(table.names)}. "
            f"If each row is one visit or event, count them with {option('freq', 'day')} "
            f"{option('aggregate', 'count')}. Otherwise name it with {option('target_col')}."
        )
    shown = (name + f" ({table.label(name)})" * (table.label(name) != name) for name in found)
    choice = option("target_col", found[:1] if "," in found[0] else found[0])
    raise InputError(
        f"{table.title} has several columns of numbers: {listed(shown, 12)}. Choose one, as in "
        f"{choice}{f' {id_option(keys())}' if keys() else ''}, or name several."
    )


def _describes(table: Table, name: str) -> bool:
    """Whether a column of numbers holds part of a time, a code or a mark."""
    is_label = part_of_time(name) or names_dates(name) or names_codes(name)
    return bool(is_label or numbers_rows(table, name) or table[name].dtype == pl.Boolean)
