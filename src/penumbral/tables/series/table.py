"""Many series in three arrays, on one calendar."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from penumbral.arrays import Floats, Indices
from penumbral.calendars import zones
from penumbral.calendars.exogenous import ExogenousVariable
from penumbral.calendars.frequency import IRREGULAR, Frequency
from penumbral.calendars.opening import closed_steps
from penumbral.calendars.steps import spell, steps_between, times_after
from penumbral.calendars.units import DAY, Flags, Integers
from penumbral.errors import Message
from penumbral.origin import Origin
from penumbral.tables.series.exogenous import ExogenousSource
from penumbral.tables.series.names import BETWEEN_KEYS
from penumbral.tables.series.periods import typed_period
from penumbral.tables.series.points import Ended
from penumbral.tables.series.unit import Unit


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SeriesTable:
    """Series ``i`` is ``values[offsets[i]:offsets[i + 1]]``, oldest first, a point a step.

    Each series starts and ends with a known value.

    >>> from penumbral import read_series
    >>> table = read_series([12, 15, None, 14])
    >>> table.ids, table.times, table.future(2)
    (('y',), array([1, 2, 3, 4]), array([[5, 6]]))
    """

    ids: tuple[str, ...]
    values: Floats
    """NaN marks a gap."""
    offsets: Integers
    times: NDArray[Any]
    """``datetime64[us]`` on the local clock, or ``int64`` for years alone and for positions."""
    frequency: Frequency
    units: tuple[Unit, ...]
    origin: Origin = field(default_factory=Origin)
    zone: str | None = None
    """The zone of the local clock, where the input had one."""
    date_order: str | None = None
    """How the input's dates were read, where there was a choice."""
    by_end: bool = False
    """Whether a week is dated by its last day."""
    exogenous: ExogenousSource | None = None
    ended: Mapping[str, Ended] = field(default_factory=dict)
    """The series that were left out because they have ended."""
    present: int | None = None
    """The input's last time, where no series has a value to be trusted up to it."""
    id_columns: tuple[str, ...] = ()
    """The columns whose cells were joined into the names, in that order."""
    odd_keys: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Those cells, for the names in which one of them holds the sign that joins them."""
    wider_ends: NDArray[Any] | None = None
    """Where the table is one part of a larger one, the ``ends`` that decide ``steps_behind``."""

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        size = f"{len(self):,} series, {len(self.values):,} points"
        return f"SeriesTable({size}, frequency={self.frequency.name!r})"

    @property
    def dated(self) -> bool:
        """Whether ``times`` holds dates, as opposed to years alone or positions."""
        return self.times.dtype.kind == "M"

    def keys_of(self, name: str) -> tuple[str, ...]:
        """Return the part of a series' name that each of the ``id_columns`` gives."""
        return self.odd_keys.get(name) or tuple(
            name.split(BETWEEN_KEYS, max(len(self.id_columns) - 1, 0))
        )

    @cached_property
    def ends(self) -> NDArray[Any]:
        """The last time of each series."""
        return self.times[self.offsets[1:] - 1]

    @cached_property
    def steps_behind(self) -> Integers:
        """The steps from each series' end to the time on which half end; 0 where there is none."""
        among = self.ends if self.wider_ends is None else self.wider_ends
        if not len(self) or self.frequency == IRREGULAR or self.frequency.unit == "step":
            return np.zeros(len(self), np.int64)
        if self.present is not None:
            return self.steps_between(self.ends, np.array(self.present).view(self.times.dtype))
        # A time that half share is the upper median, or the lower and earlier one.
        middle = np.sort(among)[len(among) // 2]
        is_common = 2 * np.count_nonzero(self.steps_between(among, middle) == 0) >= len(among)
        return np.maximum(self.steps_between(self.ends, middle), 0) * is_common

    def future(self, h: int, skip: Integers | None = None) -> NDArray[Any]:
        """Return the ``h`` times after the end of each series, a row a series.

        ``skip`` passes over some steps of each series first.
        """
        steps = np.arange(1, h + 1) + (0 if skip is None else skip[:, None])
        return times_after(self.times, self.offsets, steps, self.frequency)

    def closed(self, future: NDArray[Any], rows: Indices | None = None) -> Flags:
        """Mark the times that never occur in their own series, though they do in the calendar.

        ``future`` has a row for each of the series ``rows``, by default all.
        """
        rows = np.arange(len(self)) if rows is None else rows
        marks, a_week = np.zeros(future.shape, bool), self.frequency.steps_a_week
        if a_week > 1 and np.isnan(self.values).any():
            steps = self.steps_between(self.ends[rows, None], future)
            by_step = closed_steps(self.values, self.offsets, rows, a_week)
            marks = np.take_along_axis(by_step, (steps - 1) % a_week, axis=1)
        if self.zone and self.frequency.has_clock:
            marks |= zones.is_skipped(future.view(np.int64), self.zone)
        return marks

    def period(self, text: object, option_name: str) -> tuple[Any, Any]:
        """Return the first and last moment of the day, month or year that an option names."""
        example = spell(int(self.ends.view(np.int64).max(initial=0)), self.dated)
        bounds = typed_period(
            text, option_name, dated=self.dated, order=self.date_order, example=example
        )
        first, last = np.array(bounds).view(self.times.dtype)
        return first, last

    def exogenous_variables(
        self, future: NDArray[Any] | None = None, rows: Indices | None = None
    ) -> tuple[ExogenousVariable, ...]:
        """Return the explanatory columns and events.

        ``future`` has the times to forecast, a row for each of the series ``rows``, by default all.
        """
        if self.exogenous is None:
            return ()
        rows = np.arange(len(self)) if rows is None else rows
        future = np.empty((len(rows), 0), self.times.dtype) if future is None else future
        ahead = self.exogenous.at(rows[:, None], future.view(np.int64))
        return self.exogenous.variables(self._past_exogenous, ahead)

    def lacking_future(self, future: NDArray[Any], rows: Indices) -> dict[int, Message]:
        """Say, by their places in ``rows``, which series lack an explanatory value ahead."""
        if self.exogenous is None:
            return {}
        missing, reasons, told = self._missing(future, rows), {}, dict[bytes, Message]()
        for place in np.flatnonzero(missing.any(axis=(0, 2))).tolist():
            key = missing[:, place].tobytes() + future[place].tobytes()
            if key not in told:
                told[key] = self.exogenous.why_missing(missing[:, place], future[place])
            reasons[place] = told[key]
        return reasons

    @cached_property
    def steps_known_ahead(self) -> int:
        """For how many steps each series that has any explanatory values ahead has them all.

        That is at most the default horizon.
        """
        if self.exogenous is None:
            return 0
        future = self.future(self.frequency.default_horizon, self.steps_behind)
        is_known = ~self._missing(future, np.arange(len(self))).any(axis=0)
        counts = np.logical_and.accumulate(is_known, axis=1).sum(axis=1)
        return int(counts[counts > 0].min()) if counts.any() else 0

    def _missing(self, future: NDArray[Any], rows: Indices) -> Flags:
        assert self.exogenous is not None
        ahead = self.exogenous.at(rows[:, None], future.view(np.int64))
        return np.isnan(ahead) & ~self.closed(future, rows)

    @cached_property
    def _past_exogenous(self) -> Floats:
        assert self.exogenous is not None
        return self.exogenous.at(self._series, self.times.view(np.int64))

    @property
    def _series(self) -> Integers:
        return np.repeat(np.arange(len(self)), np.diff(self.offsets))

    def steps_between(self, earlier: NDArray[Any], later: NDArray[Any]) -> Integers:
        """Count the steps of the calendar from each earlier time to its later one."""
        first, second = np.broadcast_arrays(earlier, later)
        flat = (times.ravel().view(np.int64) for times in (first, second))
        return steps_between(next(flat), next(flat), self.frequency, self.dated)[0].reshape(
            first.shape
        )

    def time_column(self, times: NDArray[Any]) -> pl.Series:
        """Return times, flattened, as people read them: Date, local Datetime or Int64."""
        column = pl.Series("ds", np.ravel(times))
        if not self.dated or self.frequency.has_clock:
            return column
        if self.frequency == IRREGULAR and (self.times.view(np.int64) % DAY).any():
            return column
        return column.cast(pl.Date)

    def zoned_column(self, times: NDArray[Any]) -> pl.Series:
        """Return ``time_column`` for a result's table: in the input's zone, if it had one."""
        column = self.time_column(times)
        return zones.in_zone(column, self.zone) if self.zone else column

    def to_frame(self) -> pl.DataFrame:
        """Return the series as they were read: unique_id, ds and y, with null for a gap."""
        ids = pl.Series("unique_id", self.ids, dtype=pl.String).gather(self._series)
        values = pl.Series("y", self.values, nan_to_null=True)
        frame = pl.DataFrame([ids, self.zoned_column(self.times), values])
        return frame.filter(pl.col("ds").is_not_null() | pl.col("y").is_not_null())
