"""Read one series or many from a file, a data frame or an array."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NoReturn

import numpy as np
import polars as pl
from numpy.typing import NDArray

from penumbral.calendars.frequency import IRREGULAR, Frequency
from penumbral.calendars.units import DAY
from penumbral.calendars.zones import zone_named
from penumbral.errors import InputError, check_choice, listed, option
from penumbral.options.option import takes
from penumbral.origin import ColumnUse, Origin
from penumbral.tables.read import read_table
from penumbral.tables.series import clock, gather, grid, periods
from penumbral.tables.series.across import turned_long
from penumbral.tables.series.columns import Columns, find_columns, named_columns
from penumbral.tables.series.companions import Companion
from penumbral.tables.series.exogenous import ExogenousSource
from penumbral.tables.series.headings import names_ends
from penumbral.tables.series.likeness import refuse_survey
from penumbral.tables.series.options import AGGREGATES, DATE_ORDERS, SeriesReading
from penumbral.tables.series.placing import on_calendar
from penumbral.tables.series.points import Points
from penumbral.tables.series.table import SeriesTable
from penumbral.tables.series.time_columns import time_columns, with_joined_time
from penumbral.tables.series.times import Times, read_times
from penumbral.tables.series.unit import Unit
from penumbral.tables.source import Source, Upload
from penumbral.tables.table import Table
from penumbral.tables.words import folded

_FILES = ("X_df", "events")


@takes(SeriesReading)
def read_series(
    source: Source | NDArray[Any] | Sequence[float | None], reading: SeriesReading
) -> SeriesTable:
    """Read series from a file, a data frame or a list of values.

    Columns and the calendar are found where the table leaves no doubt.

    Parameters
    ----------
    source
        A path, a pandas or Polars frame or series, or a flat list or array of numbers.

    Returns
    -------
    SeriesTable
        The series on one calendar, with NaN for each gap. ``origin.notes`` says what was left out,
        and ``origin.skipped`` names each series that could not be read.

    Raises
    ------
    InputError
        Where no series can be read, or the table can be read in two ways.

    Examples
    --------
    >>> read_series([12, 15, None, 14]).values
    array([12., 15., nan, 14.])
    """
    return SeriesReader(**vars(reading)).read(source)


@dataclass(frozen=True, kw_only=True, eq=False)
class SeriesReader(SeriesReading):
    """The options of ``read_series``. Bad ones are refused when it is made."""

    until: str | None = None

    def __post_init__(self) -> None:
        if self.until is not None:
            object.__setattr__(self, "until", str(self.until).strip())
        if self.dates is not None:
            check_choice("dates", self.dates, DATE_ORDERS)
        if self.aggregate is not None:
            check_choice("aggregate", self.aggregate, AGGREGATES)
        if self.aggregate == "count" and self.target_col is not None:
            raise InputError(
                f"{option('aggregate', 'count')} counts rows and reads no values. Leave out "
                f"{option('target_col')}, or give {option('aggregate', 'sum')}."
            )

    def read(self, source: Any, calendar: Frequency | None = None) -> SeriesTable:
        """Read the series. ``calendar`` is that of a larger table, of which they are a part."""
        given = calendar or (None if self.freq is None else Frequency.named(self.freq))
        table = read_table(_as_source(source), self.sheet, self.encoding)
        future, events = (
            None if file is None else read_table(file, None, self.encoding)
            for file in (self.X_df, self.events)
        )
        using = self._using(table, future)
        table, columns = self._columns(table, using)
        rows, times = self._points(table, columns, given)
        points = rows if self.until is None else periods.up_to(rows, self.until, times.order)
        points = gather.with_known_values(points)
        points = grid.trimmed(points, quietly=True) if using else points
        points, frequency = on_calendar(
            points, times, given, self.aggregate, is_final=bool(calendar)
        )
        kept, exogenous = points.series[points.offsets[:-1]], None
        if using or events is not None:
            like = replace(times, unit=points.unit, order=times.order or self.dates)
            companions = [
                None if each is None else Companion(each, columns, like)
                for each in (future, events)
            ]
            exogenous = ExogenousSource.read(
                rows,
                kept,
                using,
                *companions,
                frequency=frequency,
                by_end=self._is_dated_by_end(columns),
                is_aggregated=bool(self.aggregate),
            )
            exogenous.check_size(len(points))
        has_clock = frequency.has_clock or (frequency == IRREGULAR and (points.times % DAY).any())
        return SeriesTable(
            ids=tuple(points.ids.gather(kept).to_list()),
            values=np.require(points.values, requirements=["C", "W"]),
            offsets=points.offsets,
            times=points.times.view("M8[us]") if points.dated else points.times,
            frequency=frequency,
            zone=points.zone if times.is_zoned or has_clock else None,
            date_order=times.order,
            units=tuple(Unit.PLAIN if self.aggregate == "sum" else points.units[at] for at in kept),
            exogenous=exogenous,
            origin=_with_companions(self._origin(points, times, using), exogenous, future, events),
        )

    def kind_of_times(self, column: Any) -> tuple[bool, str | None]:
        """Tell from some cells of times whether they are dates, and which zone results keep."""
        try:
            table = read_table(column)
            times = self._local(read_times(table, table.names[0], self.dates))
        except InputError:
            # Only dates are ever in doubt.
            return True, None
        return times.unit is None, times.zone if times.is_zoned or (
            times.values % DAY
        ).any() else None

    def _using(self, table: Table, future: Table | None) -> tuple[str, ...]:
        """Return the explanatory columns, by their names in the first table that has them."""
        if self.using is None and future is None:
            return ()
        if self.using is None and future is not None:
            keys = (
                *time_columns(future),
                *named_columns(table, self.id_col, "id_col"),
                "unique_id",
            )
            others = [name for name in future.names if folded(name) not in map(folded, keys)]
            return tuple(others) or _refuse_no_columns(future)
        wanted = [self.using] if isinstance(self.using, str) else self.using or ()
        return tuple(
            (future if future and future.has(name) and not table.has(name) else table).find(
                name, "using"
            )
            for name in wanted
        )

    def _columns(self, table: Table, using: tuple[str, ...]) -> tuple[Table, Columns]:
        named = (self.time_col, self.target_col, self.id_col)
        if named[:2] == (None, None) and (long := turned_long(table, self.id_col)):
            return long
        if (
            all(each is None for each in (*named, self.freq, self.aggregate))
            and "y" not in table.names
        ):
            refuse_survey(table)
        taken = [table.find(name, "using") for name in using if table.has(name)]
        return table, find_columns(table, *named, self.aggregate == "count", taken)

    def _points(
        self, table: Table, columns: Columns, given: Frequency | None
    ) -> tuple[Points, Times]:
        if not columns.time:
            points, times = gather.gather(
                table, columns, lambda series: self._local(gather.positions(table, series()))
            )
            if table.origin.name is None and len(table.names) == 1:
                return points, times
            return points.noting("No column holds dates: the rows are steps, oldest first."), times
        table, name = with_joined_time(table, columns.time)
        as_steps = given is not None and given.unit == "step"
        points, times = gather.gather(
            table, columns, lambda _: self._local(read_times(table, name, self.dates, as_steps))
        )
        if times.unread is not None:
            points = gather.with_known_times(points, name, times.unread, times.order)
        points = periods.of_one_length(points, times, None if self.aggregate else given)
        if times.unit == "step" and not as_steps:
            points = gather.counted_on(points)
        if times.utc_offsets is not None:
            points = clock.on_one_clock(points, times.utc_offsets)
        return points, times

    def _local(self, times: Times) -> Times:
        if self.timezone is None:
            return clock.localised(times, None)
        if times.unit is not None:
            raise InputError(
                f"{option('timezone', self.timezone)} needs dates, and the series has only "
                f"{times.read_as}. Leave it out."
            )
        return clock.localised(times, zone_named(self.timezone))

    def _is_dated_by_end(self, columns: Columns) -> bool:
        return not self.aggregate and any(map(names_ends, columns.time))

    def _origin(self, points: Points, times: Times, using: tuple[str, ...]) -> Origin:
        table, columns = points.table, points.columns
        uses = (
            *(ColumnUse(name, "series names") for name in columns.ids),
            *(ColumnUse(name, times.read_as) for name in columns.time),
            *(ColumnUse(name, "values") for name in columns.values),
            *(ColumnUse(name, "explanatory") for name in using),
        )
        given = {name: value for name, value in vars(self).items() if value is not None}
        return replace(
            table.origin,
            options=given | {name: _file_name(given[name]) for name in _FILES if name in given},
            columns=uses,
            notes=(*table.origin.notes, *points.notes),
            skipped=points.skipped,
        )


def _with_companions(
    origin: Origin, exogenous: ExogenousSource | None, *tables: Table | None
) -> Origin:
    """Add the paths and notes of the other files that were read."""
    others = [table.origin for table in tables if table is not None]
    notes = [note for other in others for note in other.notes]
    return replace(
        origin,
        paths=(*origin.paths, *(path for other in others for path in other.paths)),
        notes=(*origin.notes, *notes, *(exogenous.notes if exogenous else ())),
    )


def _refuse_no_columns(future: Table) -> NoReturn:
    raise InputError(
        f"{future.title} has no explanatory column among {listed(future.names)}. Name one with "
        f"{option('using')}, or leave out {option('X_df')}."
    )


def _file_name(source: object) -> str:
    if isinstance(source, Upload):
        return source.name
    return os.fspath(source) if isinstance(source, str | os.PathLike) else "(data frame)"


def _as_source(source: Any) -> Source:
    """Return a file or a frame as it is, and a lone series, list or array as a frame."""
    if type(source).__name__ == "Series" and source.name in (None, ""):
        source = source.to_frame("y")
    if _has_index_of_years(source):
        return source.rename_axis("year")
    if not isinstance(source, np.ndarray | list | tuple | range):
        return source
    try:
        values = np.ma.filled(np.ma.asarray(source, dtype=np.float64), np.nan)
    except (TypeError, ValueError):
        values = None
    if values is None or values.ndim != 1:
        raise InputError(
            "A series given as a list or an array is one flat run of numbers. For dates or "
            "several series, give a data frame."
        )
    return pl.DataFrame({"y": values})


def _has_index_of_years(source: Any) -> bool:
    """A nameless pandas index of whole numbers counts rows, unless it plainly holds years."""
    if (
        not type(source).__module__.startswith("pandas")
        or not hasattr(source, "iloc")
        or source.shape[1:] > (1,)
    ):
        return False
    index = source.index
    is_bare = index.name is None and index.dtype.kind == "i" and len(index) > 0
    return bool(is_bare and index.min() >= 1700 and index.max() <= 2100)
