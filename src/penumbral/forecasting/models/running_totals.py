"""Running totals that restart, such as sales in the month to date.

Such a series is forecast by what each step adds, and those forecasts are added up again.
"""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats
from penumbral.calendars.frequency import Frequency
from penumbral.forecasting.models.histories import Histories
from penumbral.forecasting.models.interface import Explanation, Forecasts, Model
from penumbral.forecasting.models.progress import within
from penumbral.forecasting.runs import batches
from penumbral.parallel import Progress

LEAST_STEPS = 5  # In a period. Fewer rise in turn by chance, or by an ordinary season.
LEAST_RISES = 20  # In the whole history.
MOST_EXCEPTIONS = 0.1  # The share of restarts that do not fall, and of other steps that do.
MOST_FIRST = 3.0  # A period's first value is one step's worth: at most so many usual steps.
_BATCH_POINTS = 2_000_000
# Each period as a number of NumPy's units.
_PERIODS = {"day": ("D", 1), "week": ("D", 7), "month": ("M", 1), "quarter": ("M", 3)}
_PERIODS |= {"year": ("M", 12)}


@dataclass(frozen=True)
class Restarts:
    """A total restarts with each ``period``, and once did at the time ``anchor``."""

    period: str
    anchor: Any

    def numbers(self, times: NDArray[Any]) -> NDArray[np.int64]:
        """Return the number of the period in which each time lies."""
        unit, size = _PERIODS[self.period]
        since = times.astype(f"M8[{unit}]") - self.anchor.astype(f"M8[{unit}]")
        return since.astype(np.int64) // size


@dataclass(frozen=True)
class WithRunningTotals(Model):
    """A model that is given the steps of a running total, and every other series as it is."""

    inner: Model
    name: str
    learns_across_series = True

    @property
    def options(self) -> dict[str, object]:
        return self.inner.options

    def on_calendar(self, frequency: Frequency) -> Self:
        return replace(self, inner=self.inner.on_calendar(frequency))

    def fit(self, table: Histories, progress: Progress | None = None) -> Self:
        packed = table.packed()
        return replace(
            self, inner=self.inner.fit(_as_steps(packed, find_restarts(packed)), progress)
        )

    def predict(
        self, histories: Histories, *, intervals: bool = True, progress: Progress | None = None
    ) -> Forecasts:
        made = Forecasts.blank(histories, intervals=intervals)
        for rows in batches(histories.lengths + histories.h, _BATCH_POINTS):
            batch = histories[rows].packed()
            found, share = (
                find_restarts(batch),
                within(progress, rows.start, rows.stop, len(made.mean)),
            )
            part = self.inner.predict(_as_steps(batch, found), intervals=intervals, progress=share)
            for row, restarts in found.items():
                _add_up(part, row, batch[row : row + 1].packed(), restarts)
            made.put(rows, part)
        return made

    def explain(self, history: Histories) -> Explanation:
        history = history.packed()
        if not (found := find_restarts(history)):
            return self.inner.explain(history)
        steps = self.inner.explain(_as_steps(history, found)).fitted
        return Explanation(_carried(history.values, history.times, found[0]) + steps, found[0])


def find_restarts(batch: Histories) -> dict[int, Restarts]:
    """Return the running totals among packed histories, by their rows."""
    if not batch.dated:
        return {}
    values, known = batch.values, batch.known_counts()
    before = np.append(np.nan, values[:-1])
    before[batch.starts[batch.lengths > 0]] = np.nan
    likely = (batch.count(values < before / 2) > 0) & (batch.count(values < 0) == 0)
    rises = batch.count(values > before)
    likely &= (rises >= np.maximum(LEAST_RISES, known / 4)) & (
        3 * batch.count(values < before) < rises
    )
    found = {}
    for row in np.flatnonzero(likely).tolist():
        own = slice(batch.starts[row], batch.stops[row])
        has_value = ~np.isnan(values[own])
        if restarts := _restarts_of(values[own][has_value], batch.times[own][has_value]):
            found[row] = restarts
    return found


def _restarts_of(values: Floats, times: NDArray[Any]) -> Restarts | None:
    changes = np.diff(values)
    anchor = times[1:][values[1:] < values[:-1] / 2][-1]
    for period in _PERIODS:
        restarts = Restarts(period, anchor)
        starts = np.diff(restarts.numbers(times)) > 0
        steps = len(values) / (starts.sum() + 1)
        if not starts.any() or steps < LEAST_STEPS:
            continue
        exceptions = max((changes[starts] >= 0).mean(), (changes[~starts] < 0).mean())
        most_first = min(MOST_FIRST, steps / 4) * changes[~starts].mean()
        if exceptions <= MOST_EXCEPTIONS and values[1:][starts].mean() <= most_first:
            return restarts
    return None


def _carried(values: Floats, times: NDArray[Any], restarts: Restarts) -> Floats:
    """Return what each point takes over from the one before: 0 at a restart."""
    return np.append(np.nan, np.where(np.diff(restarts.numbers(times)) > 0, 0.0, values[:-1]))


def _as_steps(batch: Histories, found: dict[int, Restarts]) -> Histories:
    """Return packed histories with each running total replaced by what its steps added."""
    values = batch.values.copy() if found else batch.values
    for row, restarts in found.items():
        own = slice(batch.starts[row], batch.stops[row])
        values[own] -= _carried(values[own], batch.times[own], restarts)
    return replace(batch, values=values)


def _add_up(made: Forecasts, row: int, history: Histories, restarts: Restarts) -> None:
    """Turn one row of forecasts, and their spread, from steps into the running total."""
    past, ahead = restarts.numbers(history.times), restarts.numbers(history.future[0])
    last = np.flatnonzero(~np.isnan(history.values))[-1]
    unreported = np.count_nonzero(past[last + 1 :] == ahead[0])
    carried = history.values[last] * (past[last] == ahead[0]) + unreported * made.mean[row].mean()
    firsts, running = np.searchsorted(ahead, ahead), ahead == ahead[0]
    steps, stops = made.mean[row : row + 1].copy(), np.arange(1, len(ahead) + 1)
    sums = np.append(0.0, steps.cumsum())
    made.mean[row] = sums[stops] - sums[firsts] + carried * running
    if not len(made.spread.scales):
        return
    of_steps = made.spread.take([row])
    summed = of_steps.summed(steps, firsts, stops)
    scales = np.hypot(summed.scales, np.sqrt(unreported) * of_steps.scales[0, 0] * running)
    made.spread.put(np.array([row]), summed._replace(scales=scales, least_demand=np.zeros(1)))
    made.spread.excess[row] = np.nan
