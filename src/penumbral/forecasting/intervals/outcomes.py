"""Past forecasts beside what came, for some series."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from penumbral.arrays import Floats
from penumbral.forecasting.runs import Positions, Runs


@dataclass(frozen=True, kw_only=True, eq=False)
class TrialOutcomes:
    """``points`` divides the values among the series, and ``trials`` the rows of ``past``."""

    points: Runs
    values: Floats
    trials: Runs
    origins: Positions
    """For each trial, how many points of its series it had seen."""
    past: Floats
    signed: NDArray[np.bool_]
    """Whether each series may be negative."""

    @property
    def h(self) -> int:
        return self.past.shape[1]

    @cached_property
    def positions(self) -> Positions:
        """Where in the values each trial's first step lies."""
        return self.trials.each(self.points.offsets[:-1]) + self.origins

    @cached_property
    def reach(self) -> Positions:
        """How many steps of each trial lie within its series."""
        return np.minimum(self.trials.each(self.points.lengths) - self.origins, self.h)

    @cached_property
    def windows(self) -> Floats:
        """How many horizons the trials of each series span."""
        first = self.trials.reduced(np.minimum, self.origins, np.inf)
        return np.maximum(self.points.lengths - first, 0) / self.h

    @cached_property
    def ends(self) -> Positions:
        """Where each series' last value ends."""
        known = np.append(0, np.flatnonzero(~np.isnan(self.values)) + 1)
        last = known[np.searchsorted(known, self.points.offsets[1:], "right") - 1]
        return np.maximum(last, self.points.offsets[:-1])

    def in_units_of(self, units: Floats) -> "TrialOutcomes":
        """Return the outcomes with each series divided by its unit."""
        by_point, by_trial = self.points.each(units), self.trials.each(units)[:, np.newaxis]
        return replace(self, values=self.values / by_point, past=self.past / by_trial)

    def following(self, values: Floats) -> Floats:
        """Return a row for each trial: the values after its origin, and NaN past the end."""
        padded = np.append(values, np.full(self.h, np.nan))
        rows = sliding_window_view(padded, self.h)[self.positions]
        rows[np.arange(self.h) >= self.reach[:, np.newaxis]] = np.nan
        return rows

    def latest_forecasts(self, values: Floats) -> tuple[Runs, Floats, Floats]:
        """Return each tried value once, with the last forecast made of it, in a run a series."""
        stops = np.minimum(np.append(self.positions[1:], len(values)), self.positions + self.reach)
        steps = Runs.of_lengths(stops - self.positions)
        actual = values[steps.each(self.positions) + steps.places]
        forecast = self.past[steps.owners, steps.places]
        known = ~np.isnan(actual - forecast)
        return Runs(steps.offsets[self.trials.offsets]).where(known), actual[known], forecast[known]

    def changes(self) -> tuple[Runs, Floats, Floats]:
        """Return each value that directly follows another, with that other, in a run a series."""
        before = np.append(np.nan, self.values[:-1])[: len(self.values)]
        known = ~np.isnan(self.values - before) & (self.points.places > 0)
        return self.points.where(known), self.values[known], before[known]
