"""A batch of series on the scale where effects add up, each followed by its steps ahead."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats, ratio
from penumbral.calendars.frequency import Frequency
from penumbral.calendars.units import Flags
from penumbral.forecasting.models.auto.averages import running_totals
from penumbral.forecasting.models.histories import Histories
from penumbral.forecasting.runs import Positions, Runs
from penumbral.kernels import kernel

YEAR = 365.2425  # In days.
LONGEST_DAY = 1.5  # In days. Steps up to this are days, working days or parts of them.
MOST_YEARS = 12  # Of a dated series. Older habits say little about today's.
LEAST_SHIFT = 0.05  # Added before logs, as a share of a low value.
LINEAR = 1e-6  # The bend of a scale without logs.
MOST_OUTPUT = 6.0  # No rule multiplies a forecast by more than e to this, about 400.


@dataclass(frozen=True, eq=False)
class Scaled:
    """A series that is never negative is log(y + s) / bend, and any other is y / its mean size.

    The bend is 1 − s / the geometric mean of y + s. So on sparse and dense series alike, a rise of
    1% in the expected value adds 0.01, and one series can use what another has shown.
    """

    batch: Histories
    runs: Runs
    values: Floats
    """NaN wherever rules must not learn, and so at each step ahead."""
    cycles: Positions
    """The steps of each series' longest season within a year, whose means are not the rules'."""
    bends: Floats
    sizes: Floats
    """The mean size of a series whose effects are amounts; 0 where they are shares."""

    @classmethod
    def of(cls, batch: Histories, lengths: Positions) -> "Scaled":
        """Scale a packed batch. ``lengths`` are those of the seasons that the filters test."""
        runs, known = Runs.of_lengths(batch.lengths + batch.h), batch.lengths - batch.fed
        cycles, step = np.ones(len(batch), np.int64), batch.frequency.days_a_step
        for m in lengths.tolist():
            if batch.frequency.season_span(m) != "year":
                cycles[known > 2 * m] = m
        series = cls(batch, runs, np.empty(0), cycles, np.empty(0), np.empty(0))
        ages = runs.each(known) - runs.places
        values = series.laid(batch.values, np.nan)
        signed = batch.signed | (np.fmin.reduceat(batch.values, batch.starts) < 0)
        values[(ages <= 0) | (ages * step > MOST_YEARS * YEAR)] = np.nan
        # A place in the cycle that never had a sale is a closing day, which no rule moves.
        closed = np.bincount(series.phases, values > 0)[series.phases] == 0
        values[closed & runs.each(~signed & ((known > 3 * cycles) | (cycles == 1)))] = np.nan

        logs = np.log(np.where(values > 0, values, np.nan))
        centres = np.nan_to_num(runs.mean(logs))
        spreads = np.sqrt(np.nan_to_num(runs.mean((logs - runs.each(centres)) ** 2)))
        # The commoner zeros are, the less one of them means.
        zeros = ratio(runs.sum(values == 0), runs.sum(values >= 0))
        shifts = np.exp(centres - 1.28 * spreads) * np.maximum(np.sqrt(zeros), LEAST_SHIFT)
        logs = np.log1p(np.abs(values) / runs.each(shifts))
        bends = np.where(signed, LINEAR, np.fmax(-np.expm1(-runs.mean(logs)), LINEAR))
        sizes = np.where(signed, np.fmax(runs.mean(np.abs(values)), 1e-100), 0.0)
        values = np.where(runs.each(signed), values, logs) / runs.each(
            np.where(signed, sizes, bends)
        )
        return replace(series, values=values, bends=bends, sizes=sizes)

    def __len__(self) -> int:
        return len(self.runs)

    @cached_property
    def past(self) -> Flags:
        """Marks the points of the histories."""
        return self.runs.places < self.runs.each(self.batch.lengths)

    @cached_property
    def known(self) -> Flags:
        """Marks the points to learn from."""
        return ~np.isnan(self.values)

    @cached_property
    def counts(self) -> Floats:
        return self.runs.sum(self.known)

    @cached_property
    def times(self) -> NDArray[Any]:
        return self.laid(self.batch.times, self.batch.future)

    @cached_property
    def phases(self) -> Positions:
        """Numbers each place in each series' cycle."""
        firsts = self.runs.each(self.cycles.cumsum() - self.cycles)
        phases: Positions = firsts + self.runs.places % self.runs.each(self.cycles)
        return phases

    @property
    def day(self) -> int:
        """The steps in a day, whose errors move together; 1 for longer steps."""
        step = self.batch.frequency.days_a_step
        return max(round(1 / step), 1) if step else 1

    def laid(self, past: NDArray[Any], future: NDArray[Any] | float) -> NDArray[Any]:
        """Put each series' row of ``future`` values after its ``past`` ones."""
        joined = np.empty(len(self.past), past.dtype)
        joined[self.past], joined[~self.past] = past, np.ravel(future)
        return joined

    def seasonless(self, values: Floats) -> Floats:
        """Return values less the mean of those at the same place in the cycle."""
        known = ~np.isnan(values)
        sums, counts = (np.bincount(self.phases, x) for x in (np.where(known, values, 0), known))
        return values - ratio(sums, counts)[self.phases]


def has_days(frequency: Frequency) -> bool:
    """Tell whether there is a value for each day or working day, or more often."""
    return 0 < frequency.days_a_step <= LONGEST_DAY or frequency.unit == "business day"


def as_shares(outputs: Floats, bends: Floats) -> Floats:
    """Return outputs as shares of the value otherwise expected, or of a signed series' size."""
    shares: Floats = np.expm1(np.minimum(bends * outputs, MOST_OUTPUT)) / bends
    return np.where(bends > LINEAR, np.maximum(shares, -1), shares)


def as_outputs(shares: Floats, bends: Floats) -> Floats:
    """Undo ``as_shares``."""
    outputs: Floats = np.log1p(np.maximum(bends * shares, math.expm1(-MOST_OUTPUT))) / bends
    return outputs


def moving_mean(values: Floats, runs: Runs, back: int, ahead: int) -> Floats:
    """Return the mean of the known values within reach of each in its run; NaN if there is none."""
    means, room = np.empty_like(values), np.empty((2, int(runs.lengths.max()) + 1))
    _moving_mean(values, runs.offsets, back, ahead, means, *room)
    return means


@kernel
def _moving_mean(
    values: Floats,
    offsets: Positions,
    back: int,
    ahead: int,
    means: Floats,
    sums: Floats,
    counts: Floats,
) -> None:
    for i in range(len(offsets) - 1):
        n = offsets[i + 1] - offsets[i]
        running_totals(values[offsets[i] :], n, sums, counts)
        for t in range(n):
            start, stop = max(t - back, 0), min(t + ahead + 1, n)
            means[offsets[i] + t] = (sums[stop] - sums[start]) / (counts[stop] - counts[start])
