"""The rows of all series while they are being read, and how one bad series is set aside."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from penumbral.calendars.steps import spell
from penumbral.calendars.units import Flags, Integers
from penumbral.errors import InputError, Message
from penumbral.origin import Skipped
from penumbral.tables.series.columns import Columns
from penumbral.tables.series.unit import Unit
from penumbral.tables.table import Table, each_column


class NoSeriesLeftError(InputError):
    """Each series has a fault of its own, as opposed to a fault of a whole column."""


def _narrow(keys: Integers) -> NDArray[Any]:
    """NumPy sorts keys of up to 16 bits in linear time."""
    return keys.astype(np.min_scalar_type(keys.max()))


class Ended(NamedTuple):
    """What a series reported before it ended, row by row."""

    times: Integers
    values: NDArray[np.float64]


@dataclass(frozen=True, kw_only=True, eq=False)
class Points:
    """A time and a value for each point. The points of one series stand together."""

    table: Table
    columns: Columns
    ids: pl.Series
    series: Integers
    """Each point's index in ``ids``."""
    rows: Integers
    """Each point's index in ``table``."""
    times: Integers
    values: NDArray[np.float64]
    unit: str | None
    """"year" or "step" where times are plain numbers; None for dates."""
    owners: pl.Series
    """For each of ``ids``, its name without that of the column of values."""
    units: list[Unit]
    """For each of ``ids``, what its values are measured in."""
    zone: str | None
    notes: tuple[Message, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    ended: Mapping[str, Ended] = field(default_factory=dict)
    """Among the skipped series, those that have ended."""

    def __len__(self) -> int:
        return len(self.times)

    @property
    def dated(self) -> bool:
        return self.unit is None

    @cached_property
    def continues(self) -> Flags:
        """For each point but the last, whether the next is of the same series."""
        return self.series[1:] == self.series[:-1]

    @cached_property
    def offsets(self) -> Integers:
        return np.concatenate(([0], np.flatnonzero(~self.continues) + 1, [len(self)]))

    @cached_property
    def distances(self) -> Integers:
        """The time from each point to the next of its series; 0 after the last."""
        return np.diff(self.times) * self.continues

    @property
    def known_times(self) -> Integers:
        """The times of the points that have a value."""
        unknown = np.isnan(self.values)
        return self.times[~unknown] if unknown.any() else self.times

    @property
    def last_times(self) -> Integers:
        return self.times[self.offsets[1:] - 1]

    @property
    def last_values(self) -> NDArray[np.float64]:
        return self.values[self.offsets[1:] - 1]

    def value_column(self, points: Integers) -> Integers:
        """Return the place among the columns of values of the one that each point is from."""
        return self.series[points] * len(self.columns.values) // len(self.ids)

    def spread(self, per_series: NDArray[Any]) -> NDArray[Any]:
        """Repeat each series' entry for all its points."""
        return np.repeat(per_series, np.diff(self.offsets))

    def take(self, which: Flags | Integers) -> "Points":
        """Return the points that a mask or a list of indices picks."""
        if which.dtype == bool and which.all():
            return self
        columns: list[NDArray[Any]] = [self.series, self.rows, self.times, self.values]
        series, rows, times, values = each_column(lambda column: column[which], columns)
        return replace(self, series=series, rows=rows, times=times, values=values)

    def in_time_order(self) -> "Points":
        if not (self.distances < 0).any():
            return self
        ticks = self.times - self.times.min()
        ticks //= np.gcd.reduce(ticks)
        span = int(ticks.max()) + 1
        # Points that nearly fill a calendar are each put in their place, with no sorting.
        if span * len(self.ids) <= 2 * len(self):
            places = np.full(span * len(self.ids), -1)
            places[self.series * span + ticks] = np.arange(len(self))
            if len(order := places[places >= 0]) == len(self):
                return self.take(order)
        return self.take(np.lexsort((_narrow(ticks), _narrow(self.series))))

    def grouped(self) -> "Points":
        """Bring each series' points together, in their present order."""
        return self.take(np.argsort(_narrow(self.series), kind="stable"))

    def as_one(self) -> "Points":
        """Return all points as one series, in the order of time."""
        return replace(self, series=np.zeros_like(self.series), skipped=()).in_time_order()

    def without_values(self) -> Integers:
        """Return the first point of each series that has no known value."""
        return self.lacking(~np.isnan(self.values))

    def lacking(self, marks: Flags) -> Integers:
        """Return the first point of each series that has no marked point."""
        starts = self.offsets[:-1]
        return starts[~np.logical_or.reduceat(marks, starts)]

    def noting(self, note: str) -> "Points":
        return replace(self, notes=(*self.notes, Message(note)))

    def place(self, point: int) -> str:
        return self.table.place(self.rows[point])

    def row(self, point: int) -> int:
        """Return the number that the point's row has in its file."""
        return int(self.table.rows[self.rows[point]])

    def when(self, point: int) -> str:
        return spell(self.times[point], self.dated)

    def name(self, point: int) -> str:
        return self.ids[int(self.series[point])]

    def reject(self, faults: Integers, explain: Callable[[int], str]) -> "Points":
        """Set aside each series that has a point among ``faults``, explained by its first.

        Raise the explanation where that would leave no series.
        """
        if not faults.size:
            return self
        bad, firsts = np.unique(self.series[faults], return_index=True)
        if len(bad) == len(self.offsets) - 1:
            faulty = (each.reason for each in self.skipped if each.name not in self.ended)
            raise NoSeriesLeftError(next(faulty, None) or explain(faults[0]))
        skipped = (Skipped(self.name(at), Message(explain(at))) for at in faults[firsts])
        rest = self.take(~np.isin(self.series, bad))
        return replace(rest, skipped=(*self.skipped, *skipped))
