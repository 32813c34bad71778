"""Read one series or many from a file, a data frame or an array."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from penumbral.calendars.units import DAY
from penumbral.errors import InputError, check_choice, option
from penumbral.options.option import takes
from penumbral.tables.read import read_table
from penumbral.tables.series.clock import localised
from penumbral.tables.series.columns import as_names
from penumbral.tables.series.likeness import looks_like_series
from penumbral.tables.series.options import AGGREGATES, DATE_ORDERS, GAPS, SeriesReading
from penumbral.tables.series.plan import SeriesPlan, SeriesSources, apply, infer
from penumbral.tables.series.table import SeriesTable
from penumbral.tables.series.times import read_times
from penumbral.tables.source import Source, Upload
from penumbral.tables.table import Table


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
        for name, choices in (("dates", DATE_ORDERS), ("aggregate", AGGREGATES), ("gaps", GAPS)):
            if getattr(self, name) is not None:
                check_choice(name, getattr(self, name), choices)
        if self.aggregate == "count" and self.target_col is not None:
            raise InputError(
                f"{option('aggregate', 'count')} counts rows and reads no values. Leave out "
                f"{option('target_col')}, or give {option('aggregate', 'sum')}."
            )
        if (self.gaps, self.aggregate) == ("zero", "mean"):
            raise InputError(
                f"A mean takes the rows that there are, so {option('gaps', 'zero')} cannot count "
                f"in it. Give {option('aggregate', 'sum')}, or leave one of them out."
            )
        for name in ("time_col", "target_col", "aggregate", "gaps") if self.stays else ():
            if getattr(self, name) is not None:
                raise InputError(
                    f"{option('stays')} counts who is present at every step, from its own two "
                    f"columns. Leave out {option(name)}."
                )

    def read(self, source: Any, plan: SeriesPlan | None = None) -> SeriesTable:
        """Read the series. ``plan`` is that of a larger table, of which they are a part."""
        sources = self._sources(source)
        plan, rows = infer(sources, self) if plan is None else (plan, plan.rows_of(sources.table))
        series = apply(plan, rows, sources)
        given = {name: value for name, value in vars(self).items() if value is not None}
        files = {name: _file_name(given[name]) for name in ("X_df", "events") if name in given}
        return replace(series, origin=replace(series.origin, options=given | files))

    def plan(self, source: Any) -> SeriesPlan:
        return infer(self._sources(source), self)[0]

    def kind_of_times(self, column: Any) -> tuple[bool, str | None]:
        """Tell from some cells of times whether they are dates, and which zone results keep."""
        try:
            table = read_table(column)
            times = localised(read_times(table, table.names[0], self.dates), self.timezone)
        except InputError:
            # Only dates are ever in doubt.
            return True, None
        keeps_zone = times.is_zoned or (times.values % DAY).any()
        return times.unit is None, times.zone if keeps_zone else None

    def _sources(self, source: Any) -> SeriesSources:
        table = read_table(_as_source(source), self.sheet, self.encoding, self._suits)
        future, events = (
            None if file is None else read_table(file, None, self.encoding)
            for file in (self.X_df, self.events)
        )
        return SeriesSources(table, future, events)

    def _suits(self, sheet: Table) -> bool:
        """Whether a sheet has the columns that options name or, without any, series."""
        options = (self.time_col, self.target_col, self.id_col, self.stays)
        named = [name for each in options for name in as_names(each)]
        return all(map(sheet.has, named)) if named else len(sheet) > 2 and looks_like_series(sheet)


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
