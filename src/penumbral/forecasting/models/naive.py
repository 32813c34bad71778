"""The two forecasts that every model must beat: the last value, and the last season."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats
from penumbral.calendars.frequency import Frequency
from penumbral.forecasting.intervals.trials import MOST_ORIGINS
from penumbral.forecasting.models.histories import Histories
from penumbral.forecasting.models.interface import Explanation, Forecasts, Model
from penumbral.forecasting.models.refitting import predict_by_refitting
from penumbral.kernels import kernel
from penumbral.parallel import Progress


@dataclass(frozen=True)
class Naive(Model):
    """Repeat the last value or, as "seasonal-naive", the last of the shortest season."""

    name: str
    season_length: tuple[int, ...] | None = None

    @property
    def season(self) -> int:
        """How many of the last values are repeated."""
        return min(self.season_length or (1,))

    @property
    def options(self) -> dict[str, object]:
        return {"season_length": self.season_length} if self.season_length else {}

    def on_calendar(self, frequency: Frequency) -> Self:
        if self.name == "naive" or self.season_length:
            return self
        return replace(self, season_length=frequency.season_lengths or None)

    def predict(
        self, histories: Histories, *, intervals: bool = True, progress: Progress | None = None
    ) -> Forecasts:
        return predict_by_refitting(
            lambda each: naive_forecasts(each.values, each.starts, each.stops, each.h, self.season),
            histories,
            least_values=self.least_values,
            most_origins=MOST_ORIGINS if intervals else 0,
            progress=progress,
        )

    def explain(self, history: Histories) -> Explanation:
        values = history.packed().values
        known = np.flatnonzero(~np.isnan(values))
        fitted = np.full(len(values), np.nan)
        fitted[known] = naive_forecasts(values, np.zeros_like(known), known, 1, self.season)[:, 0]
        return Explanation(fitted)


def naive_pair(season_length: tuple[int, ...] | None) -> tuple[Naive, Naive]:
    """Return the two forecasts that every comparison includes."""
    return Naive("naive"), Naive("seasonal-naive", season_length)


def with_gaps_filled(values: Floats, offsets: NDArray[np.int64], season: int) -> Floats:
    """Return series that lie end to end, with each gap filled by its seasonal naive forecast."""
    filled, gaps = values.copy(), np.flatnonzero(np.isnan(values))
    starts = offsets[offsets.searchsorted(gaps, "right") - 1]
    filled[gaps] = naive_forecasts(values, starts, gaps, 1, season)[:, 0]
    return filled


@kernel
def naive_forecasts(
    values: Floats, starts: NDArray[np.int64], stops: NDArray[np.int64], h: int, season: int
) -> Floats:
    """Repeat the latest known value at each place in the season; a season of 1 is plain naive.

    A place that has no value yet takes the latest value of all.
    """
    ahead = np.empty((len(starts), h))
    for i in range(len(starts)):
        latest = _latest(values, starts[i], stops[i] - 1, 1)
        for step in range(min(season, h)):
            value = _latest(values, starts[i], stops[i] + step - season, season)
            ahead[i, step] = latest if math.isnan(value) else value
        for step in range(season, h):
            ahead[i, step] = ahead[i, step - season]
    return ahead


@kernel
def _latest(values: Floats, start: int, position: int, stride: int) -> float:
    while position >= start and math.isnan(values[position]):
        position -= stride
    return values[position] if position >= start else math.nan


@kernel
def naive_scales(
    values: Floats, starts: NDArray[np.int64], stops: NDArray[np.int64], season: int
) -> Floats:
    """Return each history's mean absolute change over a season: the scale of MASE.

    A history with no two values a season apart uses one step instead. NaN if there is no change.
    """
    scales = np.full(len(starts), np.nan)
    for i in range(len(starts)):
        for lag in (season, 1):
            total, count = 0.0, 0
            for t in range(starts[i] + lag, stops[i]):
                change = abs(values[t] - values[t - lag])
                if not math.isnan(change):
                    total, count = total + change, count + 1
            if total:
                scales[i] = total / count
            if count:
                break
    return scales
