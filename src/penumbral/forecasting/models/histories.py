"""All that a model is given: many histories in one array, their calendar and what else is known."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats
from penumbral.calendars.exogenous import Exogenous
from penumbral.calendars.frequency import Frequency
from penumbral.forecasting.intervals.prediction import UNBOUNDED
from penumbral.forecasting.runs import Positions, Runs, batches

__all__ = ["Histories", "Positions", "batches"]


@dataclass(frozen=True, kw_only=True, eq=False)
class Histories:
    """History i is ``values[starts[i]:stops[i]]``, with NaN for a gap. In a backtest they overlap.

    A model reads nothing at or after a history's stop: in a backtest its future lies there.
    """

    values: Floats
    times: NDArray[Any]
    """Beside ``values``: ``datetime64[us]``, or ``int64`` for years alone and numbered steps."""
    starts: Positions
    stops: Positions
    future: NDArray[Any]
    """A row for each history: the times to forecast."""
    frequency: Frequency
    exogenous: Exogenous = field(default_factory=Exogenous)
    fed: Positions
    """How many of each history's last points came after the fit: they only move its state on."""
    bounds: Floats
    """A row for each history: its floor and its ceiling, infinite where it has none."""

    @classmethod
    def numbered(cls, values: Floats, offsets: Positions, h: int) -> "Histories":
        """Return the series ``values[offsets[i]:offsets[i + 1]]``, which have no dates."""
        starts, lengths = offsets[:-1], np.diff(offsets)
        return cls(
            values=values,
            times=np.arange(len(values)) - np.repeat(starts, lengths),
            starts=starts,
            stops=offsets[1:],
            future=lengths[:, np.newaxis] + np.arange(h),
            frequency=Frequency("step"),
            fed=np.zeros_like(starts),
            bounds=np.tile(UNBOUNDED, (len(starts), 1)),
        )

    @classmethod
    def of_one(cls, values: Floats, h: int) -> "Histories":
        """Return a single series without dates."""
        return cls.numbered(values, np.array([0, len(values)]), h)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, chosen: slice | NDArray[Any]) -> "Histories":
        return replace(
            self,
            starts=self.starts[chosen],
            stops=self.stops[chosen],
            future=self.future[chosen],
            exogenous=self.exogenous.of_histories(chosen),
            fed=self.fed[chosen],
            bounds=self.bounds[chosen],
        )

    @property
    def h(self) -> int:
        """The number of steps to forecast."""
        return self.future.shape[1]

    @property
    def dated(self) -> bool:
        return self.times.dtype.kind == "M"

    @property
    def signed(self) -> NDArray[np.bool_]:
        """Mark the histories with a floor below zero: they may pass zero, though none has."""
        return np.isfinite(self.bounds[:, 0]) & (self.bounds[:, 0] < 0)

    @property
    def lengths(self) -> Positions:
        return self.stops - self.starts

    @property
    def offsets(self) -> Positions:
        """Where each history starts once they are ``packed``, and where the last ends."""
        return np.concatenate(([0], np.cumsum(self.lengths)))

    def packed(self) -> "Histories":
        """Return the histories end to end in arrays of their own, which hold nothing else."""
        if len(self) == 1 and self.stops[0] - self.starts[0] == len(self.values):
            return self
        offsets = self.offsets
        points = np.arange(offsets[-1]) + np.repeat(self.starts - offsets[:-1], self.lengths)
        return replace(
            self,
            values=self.values[points],
            times=self.times[points],
            starts=offsets[:-1],
            stops=offsets[1:],
            exogenous=self.exogenous.of_points(points),
        )

    def followed_by(self, others: "Histories") -> "Histories":
        """Return these histories and then the ``others``, of which the same things are known."""
        return replace(
            self,
            values=np.append(self.values, others.values),
            times=np.append(self.times, others.times),
            starts=np.append(self.starts, others.starts + len(self.values)),
            stops=np.append(self.stops, others.stops + len(self.values)),
            future=np.vstack([self.future, others.future]),
            exogenous=self.exogenous.followed_by(others.exogenous),
            fed=np.append(self.fed, others.fed),
            bounds=np.vstack([self.bounds, others.bounds]),
        )

    def with_gaps(self, counts: Positions, times: NDArray[Any]) -> "Histories":
        """Return the histories, each followed by ``counts[i]`` gaps at the last of ``times``."""
        runs = Runs.of_lengths(self.lengths + counts)
        points = np.minimum(runs.each(self.starts) + runs.places, runs.each(self.stops) - 1)
        added = runs.places >= runs.each(self.lengths)
        values, all_times = self.values[points], self.times[points]
        values[added] = np.nan
        all_times[added] = times[(runs.places - runs.each(runs.lengths))[added]]
        return replace(
            self,
            values=values,
            times=all_times,
            starts=runs.offsets[:-1],
            stops=runs.offsets[1:],
            exogenous=self.exogenous.of_points(points),
        )

    def cut(self, rows: Positions, stops: Positions, h: int) -> "Histories":
        """Return history ``rows[k]`` as it stood at ``stops[k]``, with its next ``h`` points ahead.

        Steps past the end of a history repeat its last time.
        """
        ahead = np.minimum(stops[:, np.newaxis] + np.arange(h), self.stops[rows, np.newaxis] - 1)
        return replace(
            self,
            starts=self.starts[rows],
            stops=stops,
            future=self.times[ahead],
            exogenous=self.exogenous.in_hindsight(ahead),
            fed=np.zeros_like(stops),
            bounds=self.bounds[rows],
        )

    def before(self, time: Any, h: int) -> "Histories":
        """Return the histories that had begun by ``time``, with only their points before it."""
        lengths = self.count(self.times < time)
        begun = np.flatnonzero(lengths)
        return self.cut(begun, (self.starts + lengths)[begun], h)

    def count(self, marks: NDArray[np.bool_]) -> Positions:
        """Return how many points of each history are marked."""
        marked = np.flatnonzero(marks)
        return np.searchsorted(marked, self.stops) - np.searchsorted(marked, self.starts)

    def known_counts(self) -> Positions:
        """Return how many points of each history have a value."""
        return self.lengths - self.count(np.isnan(self.values))
