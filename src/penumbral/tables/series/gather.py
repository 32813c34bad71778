"""From a table's rows to the points of its series, long or wide."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from penumbral.calendars.frequency import Frequency
from penumbral.calendars.units import Flags, Integers
from penumbral.errors import InputError, counted, option
from penumbral.parallel import core_count
from penumbral.tables.distinct import has_repeats
from penumbral.tables.numbers import not_a_number
from penumbral.tables.series import clock, gaps, grid, periods, stays, strays
from penumbral.tables.series.across import CELLS
from penumbral.tables.series.columns import Columns
from penumbral.tables.series.figures import Figures, read_figures
from penumbral.tables.series.headings import part_of_time
from penumbral.tables.series.names import series_names
from penumbral.tables.series.options import SeriesReading
from penumbral.tables.series.points import Points
from penumbral.tables.series.time_columns import well_filled, with_joined_time
from penumbral.tables.series.times import POSITIONS, Times, read_times, stacked
from penumbral.tables.series.unit import Unit
from penumbral.tables.table import Table

_SUBTOTAL = r"(?i)\b(?:(?:sub)?total|summe|gesamt|annual|average|mean|m13|q0?5|s0?3)\b"
"""A year's average is also numbered as its 13th month, 5th quarter or 3rd half."""
_CYCLES = {"quarter": 4, "month": 12, "week": 52, "day": 28, "hour": 24}
"""The fewest steps after which each part of a time starts again."""


@dataclass(frozen=True, kw_only=True)
class Formats:
    """How a table writes its cells. What is left open is found from them."""

    date_order: str | None = None
    zone: str | None = None
    rounding: int | None = None
    """The microseconds to which times are rounded."""
    decimal_marks: Mapping[str, str] = field(default_factory=dict)
    units: Mapping[str, Unit] = field(default_factory=dict)
    invalid: tuple[str, ...] | None = None
    """The marks, in a column of statuses, of rows that hold no reading."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Rows:
    """A table's cells as points."""

    points: Points
    """Those to forecast from, in the order of time."""
    every: Points
    """Also those without a value, which may hold exogenous ones."""
    times: Times
    formats: Formats
    first: int
    last: int
    """The last time that the table has a value for."""
    last_recorded: int
    """The same, with the values that are not to be trusted."""


def read_rows(
    table: Table, columns: Columns, formats: Formats, step: Frequency | None, options: SeriesReading
) -> Rows:
    """Read the cells, and set aside each series that has a bad one."""
    every, times, formats = _timed(table, columns, formats, step, options)
    points = every
    if options.stays and step is not None:
        points = stays.occupancy(every, times.part(slice(len(table), None)), step)
    times, cut = times.part(slice(len(table))), None
    if options.until is not None:
        end = periods.end_of(points, options.until, times.order)
        # Where absent rows are zeros, a table that goes on past the cut has values up to it.
        if options.gaps == "zero" and not options.aggregate and (points.known_times > end).any():
            cut = end
        points = periods.up_to(points, end, options.until)
    points = _with_known_values(points)
    last_step = points.times.max()
    if options.using or options.X_df is not None or options.stays:
        points = grid.trimmed(points, quietly=True)
    if columns.time:
        is_sparse = options.gaps is not None or options.aggregate in ("sum", "count")
        points = strays.in_order(points, is_sparse)
    if options.freq and (given := Frequency.named(options.freq)).unit == "business day":
        points = grid.reject_closed_days(points, given)
    recorded = int(last_step if options.stays else points.known_times.max())
    if columns.status:
        invalid = formats.invalid or gaps.invalid_marks(points, options.gaps)
        points = _with_known_values(gaps.without_invalid(points, invalid))
        formats = replace(formats, invalid=invalid)
    last = cut or int(points.known_times.max())
    return Rows(
        points=points,
        every=every,
        times=times,
        formats=formats,
        first=int(points.known_times.min()),
        last=last,
        last_recorded=recorded,
    )


def _timed(
    table: Table, columns: Columns, formats: Formats, step: Frequency | None, options: SeriesReading
) -> tuple[Points, Times, Formats]:
    """Return the points that have a time. For stays, the times are arrivals and then departures."""
    table, own = replace(table, decimal_marks=formats.decimal_marks), columns
    if len(columns.time) > 1 and not options.stays:
        table, name = with_joined_time(table, columns.time)
        own = replace(columns, time=(name,))
    as_steps = step is not None and step.unit == "step"
    points, every_time, formats = _gather(table, own, formats, as_steps, options.gaps == "zero")
    points, times = replace(points, columns=columns), every_time.part(slice(len(table)))
    if not columns.time and (table.origin.name is not None or len(table.names) > 1):
        points = points.noting("No column holds dates: the rows are steps, oldest first.")
    if times.unread is not None:
        points = _with_known_times(points, own.time[0], times.unread, times.order)
    _refuse_two_spellings(points)
    if not options.stays:
        points = periods.of_one_length(points, times, step)
        if times.read_as == "steps" and not as_steps:
            points = _counted_on(points)
        if times.utc_offsets is not None:
            points = clock.on_one_clock(points, times.utc_offsets)
    return points, every_time, formats


def _refuse_two_spellings(points: Points) -> None:
    """Names such as "Ward" and "ward" are of two series only if both have a row at some time."""
    keys = points.ids.str.normalize("NFKC").str.to_lowercase().str.strip_suffix(".")
    if not points.columns.ids or not has_repeats(keys):
        return
    # In codes, letter case may be all that differs.
    is_alike = keys.is_duplicated() & ~keys.str.contains(r"^[a-z0-9]*[0-9][a-z0-9]*$")
    for key in keys.filter(is_alike).unique(maintain_order=True).head(100):
        own = [np.flatnonzero(points.series == each) for each in (keys == key).arg_true()[:2]]
        if all(map(len, own)) and not np.isin(points.times[own[0]], points.times[own[1]]).any():
            rare, usual = sorted(own, key=len)
            raise InputError(
                f"{points.place(rare[0])} has {points.name(rare[0])!r}, and row "
                f"{points.row(usual[0])} has {points.name(usual[0])!r}. Write the name of one "
                "series in one way, or give two series names that differ more."
            )


def _positions(table: Table, series: Integers) -> Times:
    """Number the rows of each series from 1, for a table without times."""
    if series.any():
        counts = pl.DataFrame({"series": series}).select(pl.int_range(pl.len()).over("series"))
        return Times(counts.to_series().to_numpy() + 1, POSITIONS, "step")
    # Among values alone an empty row is a missing value, unless the whole file is double-spaced.
    if table.origin.name is None:
        return Times(table.rows, POSITIONS, "step")
    is_alone = len(well_filled(table, table.names)) == 1
    rows = table.rows - table.rows[0] if is_alone else np.arange(len(table))
    return Times(rows // max(np.gcd.reduce(rows), 1) + 1, POSITIONS, "step")


def _gather(
    table: Table, columns: Columns, formats: Formats, as_steps: bool, dash_is_zero: bool
) -> tuple[Points, Times, Formats]:
    """Return a series for each name and value column, with its points in the file's order.

    Without a value column every row has the value 1.
    """

    def figures_of(name: str) -> Figures:
        return read_figures(table, name, formats.units.get(name), dash_is_zero)

    with ThreadPoolExecutor(core_count()) as pool:
        naming = pool.submit(series_names, table, columns.ids)
        reading = pool.map(figures_of, columns.values)
        if columns.time:
            timed = stacked(table, *columns.time) if len(columns.time) > 1 else table
            times = read_times(timed, columns.time[0], formats.date_order, as_steps)
        else:
            times = _positions(table, naming.result()[1])
        rounding = formats.rounding or clock.rounding_of(times)
        if rounding > 1:
            times = replace(times, values=(times.values + rounding // 2) // rounding * rounding)
        times = clock.localised(times, formats.zone)
        owners, series = naming.result()
        read = dict(zip(columns.values, reading, strict=True))
    name, unit = ("present", Unit.PRESENT) if len(columns.time) > 1 else ("count", Unit.PLAIN)
    figures = read or {name: Figures(np.ones(len(table)), unit)}
    ids, count = owners, len(figures)
    if not columns.ids:
        ids = pl.Series([*figures]).replace(CELLS, "value")
    elif count > 1:
        ids = pl.concat([owners + f": {name}" for name in figures])
    points = Points(
        table=table,
        columns=columns,
        ids=ids,
        owners=pl.concat([owners] * count),
        units=[unit for each in figures.values() for unit in [each.unit] * len(owners)],
        series=_joined([series, *(series + len(owners) * n for n in range(1, count))]),
        rows=_joined([np.arange(len(table))] * count),
        times=_joined([times.values[: len(table)]] * count),
        values=_joined([each.values for each in figures.values()]),
        unit=times.unit,
        zone=times.zone,
        notes=times.notes,
    )
    if flagged := next((each.flagged for each in read.values() if each.flagged), None):
        points = points.noting(f"Flags after numbers are left out, as in {flagged!r}.")
    found = replace(
        formats,
        date_order=times.order or formats.date_order,
        zone=times.zone,
        rounding=rounding,
        decimal_marks={name: each.mark for name, each in read.items()},
        units={name: each.unit for name, each in read.items()},
    )
    return points.grouped() if (series[1:] < series[:-1]).any() else points, times, found


def _joined(arrays: list[NDArray[Any]]) -> NDArray[Any]:
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)


def _with_known_times(points: Points, name: str, unread: Flags, order: str | None) -> Points:
    """Leave out subtotals and remarks; set aside series in which a value has no time."""
    text = points.table.text(name)
    # A row without a time may say what it is in another column.
    first_words = pl.coalesce(pl.lit(text), pl.col(pl.String))
    labels = points.table.frame.select(first_words).to_series()
    is_subtotal = labels.str.contains(_SUBTOTAL).fill_null(False).to_numpy()
    spare = unread[points.rows] & (np.isnan(points.values) | is_subtotal[points.rows])
    if spare.any() and not spare.all():
        rows = np.unique(points.rows[spare])
        points = points.take(~spare).noting(
            f"Left out {counted(len(rows), 'row')} with a subtotal, or with neither a time nor a "
            f"value, from row {points.table.rows[rows[0]]} on."
        )

    def explain(point: int) -> str:
        place, cell = points.table.place(points.rows[point], name), text[int(points.rows[point])]
        if cell is None and len(points.columns.time) > 1 and name == points.columns.time[0]:
            return (
                f"{place} is blank. Give the row its arrival, and {option('stays')} the column of "
                "arrivals first."
            )
        if cell is None:
            return f"{place} is blank. Give the row its time, or delete it."
        if not points.dated:
            return f"{place}: {cell!r} is not a whole {points.unit}. Correct it, or delete the row."
        return (
            f"{place}: {cell!r} is not a date{f' when read {order}' if order else ''}. Write it "
            f"like 2024-01-31, or name another column with {option('time_col')}."
        )

    return points.reject(np.flatnonzero(unread[points.rows]), explain)


def _counted_on(points: Points) -> Points:
    """Keep the order of rows whose numbers start again, as the weeks 51, 52, 1, 2 do."""
    columns, steps = points.columns, points.distances
    name = columns.time[0]
    cycle = _CYCLES.get(part_of_time(name) or "")
    if cycle is None:
        return points
    way = np.sign(np.sign(steps).sum())
    restarts = (way * steps < -cycle / 2) & (np.abs(steps) <= cycle + 3)
    runs_on = restarts | (way * steps > 0) | ~points.continues
    if not restarts.any() or not runs_on.all() or np.median(np.abs(steps[points.continues])) > 1:
        return points
    # Numbers that come round again may be the next series, which some other column would name.
    others = set(points.table.names) - {name, *columns.values, *columns.ids}
    has_other_columns = any(not points.table[other].has_nulls() for other in others)
    in_order = points.in_time_order()
    if has_other_columns and ((in_order.distances == 0) & in_order.continues).any():
        return points
    added = np.r_[0, np.cumsum(way * restarts * np.maximum(cycle, np.abs(steps) + 1))]
    added -= points.spread(np.minimum.reduceat(added, points.offsets[:-1]))
    return replace(points, times=points.times + added).noting(
        f"The numbers in {name!r} start again: they are counted on, in the order of the rows."
    )


def _with_known_values(points: Points) -> Points:
    """Set aside the series that hold something other than numbers, or no number at all."""
    if np.isfinite(points.values).all():
        return points
    table, names = points.table, points.columns.values

    def column(among: Points, point: int) -> str:
        return names[among.value_column(np.array([point]))[0]]

    rest = points.reject(
        np.flatnonzero(np.isinf(points.values)),
        lambda point: not_a_number(table, points.rows[point], column(points, point)),
    )
    return rest.reject(
        rest.without_values(),
        lambda point: (
            f"{table.title}: {rest.name(point)!r} has no number in column {column(rest, point)!r}."
            f" Fill it in, or name another column with {option('target_col')}."
        ),
    )
