"""What forecast and backtest do first: read the series, and set aside those that cannot run."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from penumbral import limits
from penumbral.arrays import Floats
from penumbral.calendars.exogenous import Exogenous
from penumbral.calendars.holidays import years_without_holidays
from penumbral.calendars.steps import times_after
from penumbral.errors import InputError, Message, counted, listed, option
from penumbral.forecasting.amounts import Capacity
from penumbral.forecasting.guidance import Guidance
from penumbral.forecasting.ids import pooled_rows
from penumbral.forecasting.models.histories import Histories, Positions
from penumbral.forecasting.models.interface import Model
from penumbral.options.option import given, refuse_reading
from penumbral.origin import Skipped
from penumbral.tables.series.options import SeriesReading
from penumbral.tables.series.read import SeriesReader
from penumbral.tables.series.table import SeriesTable
from penumbral.tables.series.unit import Unit


def reader_of(options: SeriesReading) -> SeriesReader:
    return SeriesReader(**given(options, SeriesReading))


def read_table(data: Any, options: SeriesReading) -> SeriesTable:
    """Return the series as forecast and backtest read them."""
    if not isinstance(data, SeriesTable):
        return reader_of(options).read(data)
    refuse_reading(given(options, SeriesReading), "read_series")
    return data


def exogenous_options(data: object, options: SeriesReading) -> dict[str, object]:
    """Return the options that give explanatory columns or events, now or when reading."""
    earlier = data.origin.options if isinstance(data, SeriesTable) else vars(options)
    return {name: earlier.get(name) for name in ("using", "X_df", "events")}


@dataclass(frozen=True, kw_only=True, eq=False)
class Chosen:
    """The series of a table that a job runs on, by their rows in it, and those left out."""

    table: SeriesTable
    rows: Positions
    skipped: tuple[Skipped, ...]
    values: Floats
    """The table's values to learn from: an excluded one is a gap."""
    bounds: Floats
    """The floor and the ceiling of each series of the table."""
    holidays: str | None
    notes: tuple[Message, ...]
    sums: int = 0
    """How many of the last are sums of the others."""

    @classmethod
    def of(cls, table: SeriesTable, guidance: Guidance) -> "Chosen":
        """Return all series of a table, with the guidance applied to them."""
        values, notes = table.values, []
        for stretch in guidance.exclude if len(table) else ():
            inside = stretch.holds(table)
            values = np.where(inside, np.nan, values)
            if not inside.any():
                first, last = (
                    time_at(table, at) for at in (table.times.argmin(), table.times.argmax())
                )
                notes.append(
                    f"{option('exclude', str(stretch))} leaves nothing out: the data run from "
                    f"{first} to {last}."
                )
        if guidance.holidays and table.dated and len(table):
            span = table.times.min(), table.times.max()
            if years := years_without_holidays(guidance.holidays, *span):
                which = f"{len(years)} years from {years[0]} to " * (len(years) > 1) + str(
                    years[-1]
                )
                notes.append(
                    f"{option('holidays', guidance.holidays)}: no public holidays are known there "
                    f"in {which}. Give such days with {option('events')}."
                )
        bounds = guidance.bounds.of_series(table)
        if guidance.bounds.setting:
            floor, ceiling = np.repeat(bounds, np.diff(table.offsets), axis=0).T
            if beyond := int(np.count_nonzero((values < floor) | (values > ceiling))):
                notes.append(
                    f"The history has {counted(beyond, 'value')} outside "
                    f"{option('bounds', guidance.bounds.setting)}. The forecasts stay inside."
                )
        return cls(
            table=table,
            rows=np.arange(len(table)),
            skipped=table.origin.skipped,
            values=values,
            bounds=bounds,
            holidays=guidance.holidays,
            notes=tuple(map(Message, notes)),
        )

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def parts(self) -> int:
        """How many are no sums."""
        return len(self) - self.sums

    def capacities(self, capacity: Capacity | None) -> Floats:
        """Return each one's capacity in its own units, or NaN. A sum has one only by its name."""
        if capacity is None:
            return np.full(len(self), np.nan)
        applies = capacity.is_named | (np.arange(len(self)) < self.parts)
        return np.where(applies, capacity.of_series(self.table)[self.rows], np.nan)

    def steps_behind(self, *, together: bool) -> Positions:
        """Return how far each ends before most others or, ``together``, before the latest."""
        table, ends = self.table, self.table.ends[self.rows]
        behind = table.steps_behind[self.rows]
        if not together or table.frequency.unit == "step":
            return behind
        return np.maximum(behind, table.steps_between(ends, ends.max()))

    def without_exogenous(self) -> "Chosen":
        return replace(self, table=replace(self.table, exogenous=None))

    @cached_property
    def histories(self) -> Histories:
        """The chosen series, with no steps ahead."""
        table = self.table
        return Histories(
            values=self.values,
            times=table.times,
            starts=table.offsets[self.rows],
            stops=table.offsets[self.rows + 1],
            future=np.empty((len(self), 0), table.times.dtype),
            frequency=table.frequency,
            exogenous=Exogenous(
                self.holidays, table.exogenous_variables(rows=self.rows), table.by_end
            ),
            fed=np.zeros_like(self.rows),
            bounds=self.bounds[self.rows],
        )

    def with_future(self, h: int, behind: Positions | None = None) -> Histories:
        """Return the chosen series with ``h`` steps ahead.

        A series that ends ``behind`` the others, by default behind the date on which most end,
        gets gaps up to there, so that it is forecast for the same times.
        """
        table = self.table
        behind = table.steps_behind[self.rows] if behind is None else behind
        future = self._future(h, behind)
        variables = table.exogenous_variables(future, self.rows)
        exogenous = replace(self.histories.exogenous, variables=variables)
        histories = replace(self.histories, future=future, exogenous=exogenous)
        if not behind.any():
            return histories
        earliest = histories[behind.argmax() : behind.argmax() + 1].packed()
        steps = np.arange(1, behind.max() + 1)
        between = times_after(earliest.times, earliest.offsets, steps, table.frequency)[0]
        return histories.with_gaps(behind, between)

    def known_ahead(self, h: int, behind: Positions) -> "Chosen":
        """Leave out the series that lack an explanatory value at one of the ``h`` steps."""
        if self.table.exogenous is None:
            return self
        return self.without(self.table.lacking_future(self._future(h, behind), self.rows))

    def _future(self, h: int, behind: Positions) -> NDArray[Any]:
        skipped = np.zeros(len(self.table), np.int64)
        skipped[self.rows] = behind
        return self.table.future(h, skipped)[self.rows]

    def pooled(self) -> "Chosen":
        """Return those of the chosen series that are in the table's sample to learn from."""
        sample = pooled_rows(self.table.ids, np.diff(self.table.offsets))
        return replace(self, rows=sample[np.isin(sample, self.rows)])

    @property
    def ids(self) -> pl.Series:
        return pl.Series("unique_id", self.table.ids, dtype=pl.String).gather(self.rows)

    @cached_property
    def units(self) -> list[Unit]:
        return [self.table.units[row] for row in self.rows]

    def without(self, reasons: Mapping[int, Message]) -> "Chosen":
        """Leave out the series at these places among the chosen."""
        names = self.table.ids
        skipped = tuple(Skipped(names[self.rows[i]], reason) for i, reason in reasons.items())
        return replace(
            self, rows=np.delete(self.rows, list(reasons)), skipped=self.skipped + skipped
        )

    def fit_for(self, model: Model) -> "Chosen":
        """Leave out the series that are too short for the model, or outside its universe."""
        histories, table = self.histories, self.table
        known = histories.known_counts()
        short = np.flatnonzero(known < model.least_values)
        reasons = {int(i): model.too_short(int(known[i])) for i in short}
        if len(short) and self.values is not table.values:
            read = replace(histories, values=table.values).known_counts()
            opening = f"{option('exclude')} leaves too little of it. "
            reasons |= {i: why.after(opening) for i, why in reasons.items() if read[i] > known[i]}
        outside = model.outside(self.values)
        for i in np.flatnonzero(histories.count(outside)):
            start, stop = histories.starts[i], histories.stops[i]
            first = int(outside[start:stop].argmax())
            place = f"at {time_at(table, start + first)}"
            reasons[int(i)] = model.why_outside(self.values[start:stop], first, place)
        return self.without(reasons)

    def refuse_if_empty(self) -> None:
        if len(self):
            return
        first, others = self.skipped[0], len(self.skipped) - 1
        also = f", nor can the other {counted(others, 'series', 'series')}" if others else ""
        raise InputError(
            first.reason.after(f"Series {first.name!r} cannot be used{also}. ").template
        )

    def place_of(self, series: int | str) -> int:
        """Return the place among the chosen of a series given by its name or by that place."""
        if isinstance(series, str):
            found = self.ids.index_of(series)
        else:
            found = int(series) if 0 <= series < len(self) else None
        if found is None:
            raise InputError(f"There is no series {series!r}. The result has {listed(self.ids)}.")
        return found


def time_at(table: SeriesTable, position: int | np.intp) -> str:
    """Write the time of a point as a user would type it."""
    return str(table.time_column(table.times[position : position + 1])[0])


def check_steps(chosen: Chosen) -> None:
    """Refuse to list the steps of more than anyone could follow."""
    points = int(chosen.histories.lengths.sum())
    if len(chosen) > limits.STEPS_ITEMS or points > limits.STEPS_POINTS:
        raise InputError(
            f"{option('steps', True)} lists at most {limits.STEPS_ITEMS:,} series and "
            f"{limits.STEPS_POINTS:,} points, and there are {len(chosen):,} series with "
            f"{points:,} points. Leave it out, or give a part of the data."
        )


def settings_of(options: Iterable[tuple[str, object]]) -> dict[str, object]:
    """Return the options that are set, with lists for all sequences but the universe."""
    return {
        name: list(value) if isinstance(value, tuple) and name != "universe" else value
        for name, value in options
        if value is not None
    }
