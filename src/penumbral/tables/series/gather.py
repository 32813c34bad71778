"""From a table's rows to the points of its series, long or wide."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from penumbral.calendars.units import Flags, Integers
from penumbral.errors import counted, option
from penumbral.parallel import core_count
from penumbral.tables.numbers import not_a_number
from penumbral.tables.series.across import CELLS
from penumbral.tables.series.columns import Columns
from penumbral.tables.series.figures import Figures, read_figures
from penumbral.tables.series.headings import part_of_time
from penumbral.tables.series.names import series_names
from penumbral.tables.series.points import Points
from penumbral.tables.series.time_columns import well_filled
from penumbral.tables.series.times import POSITIONS, Times
from penumbral.tables.series.unit import Unit
from penumbral.tables.table import Table

_SUBTOTAL = r"(?i)\b(?:(?:sub)?total|summe|gesamt|annual|average|mean|m13|q0?5|s0?3)\b"
"""A year's average is also numbered as its 13th month, 5th quarter or 3rd half."""
_CYCLES = {"quarter": 4, "month": 12, "week": 52, "day": 28, "hour": 24}
"""The fewest steps after which each part of a time starts again."""


def positions(table: Table, series: Integers) -> Times:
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


def gather(
    table: Table, columns: Columns, read_times: Callable[[Callable[[], Integers]], Times]
) -> tuple[Points, Times]:
    """Return a series for each name and value column, with its points in the file's order.

    ``read_times`` runs beside the other columns, and may ask for each row's series. Without a
    value column every row has the value 1.
    """
    with ThreadPoolExecutor(core_count()) as pool:
        naming = pool.submit(series_names, table, columns.ids)
        reading = pool.map(partial(read_figures, table), columns.values)
        times = read_times(lambda: naming.result()[1])
        owners, series = naming.result()
        figures = list(reading) or [Figures(np.ones(len(table)), Unit.PLAIN)]
    names, ids = columns.values or ("count",), owners
    if not columns.ids:
        ids = pl.Series(names).replace(CELLS, "value")
    elif len(names) > 1:
        ids = pl.concat([owners + f": {name}" for name in names])
    points = Points(
        table=table,
        columns=columns,
        ids=ids,
        owners=pl.concat([owners] * len(names)),
        units=[each.unit for each in figures for _ in range(len(owners))],
        series=_joined([series, *(series + len(owners) * n for n in range(1, len(names)))]),
        rows=_joined([np.arange(len(table))] * len(names)),
        times=_joined([times.values] * len(names)),
        values=_joined([each.values for each in figures]),
        unit=times.unit,
        zone=times.zone,
        notes=times.notes,
    )
    if flagged := next((each.flagged for each in figures if each.flagged), None):
        points = points.noting(f"Flags after numbers are left out, as in {flagged!r}.")
    return points.grouped() if (series[1:] < series[:-1]).any() else points, times


def _joined(arrays: list[NDArray[Any]]) -> NDArray[Any]:
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)


def with_known_times(points: Points, name: str, unread: Flags, order: str | None) -> Points:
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
        if cell is None:
            return f"{place} is blank. Give the row its time, or delete it."
        if not points.dated:
            return f"{place}: {cell!r} is not a whole {points.unit}. Correct it, or delete the row."
        return (
            f"{place}: {cell!r} is not a date{f' when read {order}' if order else ''}. Write it "
            f"like 2024-01-31, or name another column with {option('time_col')}."
        )

    return points.reject(np.flatnonzero(unread[points.rows]), explain)


def counted_on(points: Points) -> Points:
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


def with_known_values(points: Points) -> Points:
    """Set aside the series that hold something other than numbers, or no number at all."""
    if np.isfinite(points.values).all():
        return points
    table, names = points.table, points.columns.values

    def column(among: Points, point: int) -> str:
        return names[among.series[point] * len(names) // len(among.ids)]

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
