"""Rolling origins: each window is forecast by a model that is fitted to its past alone."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats
from penumbral.forecasting.hierarchy import Hierarchy
from penumbral.forecasting.intervals.prediction import Prediction
from penumbral.forecasting.intervals.spread import Spread
from penumbral.forecasting.models.histories import Histories, Positions
from penumbral.forecasting.models.interface import Forecasts, Model
from penumbral.forecasting.models.progress import within
from penumbral.forecasting.runs import Runs
from penumbral.parallel import Progress

_USUAL_WINDOWS = 20
"""The most windows that a series gets unasked."""
_USUAL_REFITTED_POINTS = 5_000_000
"""Unasked, a series' windows take in no more points than this between them."""
_MOST_CUTOFFS = 6
"""How often a model learns from a whole table in one backtest."""


@dataclass(frozen=True, eq=False)
class TableFits:
    """Models fitted to all series of a table, each on what came before one of the ``cutoffs``."""

    cutoffs: NDArray[Any] = field(default_factory=lambda: np.empty(0))
    fits: Mapping[Model, Sequence[Model]] = field(default_factory=dict)

    @classmethod
    def before(
        cls, origins: NDArray[Any], models: Sequence[Model], table: Histories, h: int
    ) -> "TableFits":
        """Spread the cutoffs over the times at which forecasts start."""
        origins = np.unique(origins)
        cutoffs = origins[:: max(-(-len(origins) // _MOST_CUTOFFS), 1)]
        learners = [model for model in models if model.learns_across_series]
        return cls(cutoffs, {m: [m.fit(table.before(at, h)) for at in cutoffs] for m in learners})

    def latest(self, model: Model, pasts: Histories) -> Iterator[tuple[Positions, Model]]:
        """Yield some of the pasts, with a fit that has seen nothing from their origins on."""
        if model not in self.fits:
            yield np.arange(len(pasts)), model
            return
        passed = np.searchsorted(self.cutoffs, pasts.times[pasts.stops - pasts.fed], "right")
        for count in np.unique(passed).tolist():
            yield np.flatnonzero(passed == count), (model, *self.fits[model])[count]


@dataclass(frozen=True, eq=False)
class Windows:
    """``counts[i]`` stretches of ``h`` points of each series, from the position ``origins[i]`` on.

    The last may reach past the series' end. Without ``refit``, all share the first one's fit.
    """

    series: Histories
    origins: Positions
    counts: Positions
    h: int
    refit: bool = True
    shared: TableFits = field(default_factory=TableFits)
    reconciled: Mapping[Model, Prediction] = field(default_factory=dict)
    """Forecasts that were made for all series at once, since they add up."""

    @classmethod
    def last(cls, series: Histories, counts: Positions, h: int) -> "Windows":
        """Return the windows that end where each series does."""
        return cls(series, series.stops - counts * h, counts, h)

    def __getitem__(self, chosen: slice | Positions) -> Self:
        origins, counts = self.origins[chosen], self.counts[chosen]
        own = Runs.of_lengths(counts)
        rows = own.each(self.firsts[chosen]) + own.places
        made = {model: each[rows] for model, each in self.reconciled.items()}
        return replace(
            self, series=self.series[chosen], origins=origins, counts=counts, reconciled=made
        )

    @cached_property
    def _runs(self) -> Runs:
        return Runs.of_lengths(self.counts)

    @property
    def firsts(self) -> Positions:
        """The row of each series' first window."""
        return self._runs.offsets[:-1]

    @property
    def fitted_at(self) -> NDArray[Any]:
        """For each window, the first time that its fit must not have seen."""
        return self.series.times[self.pasts.stops - self.pasts.fed]

    @cached_property
    def pasts(self) -> Histories:
        """What each window's forecast may see."""
        later = self.h * self._runs.places
        pasts = self.series.cut(self._runs.owners, self._runs.each(self.origins) + later, self.h)
        return pasts if self.refit else replace(pasts, fed=later)

    @cached_property
    def is_tested(self) -> NDArray[np.bool_]:
        """A row for each window: which of its steps lie within the series."""
        return np.arange(self.h) < (self._runs.each(self.series.stops) - self.pasts.stops)[:, None]

    @cached_property
    def actual(self) -> Floats:
        positions = self.pasts.stops[:, np.newaxis] + np.arange(self.h)
        return np.where(self.is_tested, self.series.values[positions * self.is_tested], np.nan)

    def forecast(
        self,
        model: Model,
        levels: tuple[float, ...] = (),
        *,
        spread: bool = False,
        progress: Progress | None = None,
    ) -> Prediction:
        """Return the model's forecasts, a row a window. Only levels or ``spread`` need one."""
        if model in self.reconciled:
            return self.reconciled[model]
        levels = levels if model.has_ranges else ()
        pasts, intervals, done = self.pasts, bool(levels) or (spread and model.has_ranges), 0
        made = Forecasts.blank(pasts, intervals=intervals)
        for rows, fitted in self.shared.latest(model, pasts):
            share = within(progress, done, done + len(rows), len(pasts))
            made.put(rows, fitted.predict(pasts[rows], intervals=intervals, progress=share))
            done += len(rows)
        return made.prediction(pasts, levels)


def reconciled_windows(
    parts: Windows,
    hierarchy: Hierarchy,
    closed: NDArray[np.bool_],
    model: Model,
    levels: tuple[float, ...],
    progress: Progress | None,
) -> Prediction:
    """Return the forecasts of parts that share their windows, and then those of their sums.

    Each window's sums are made from its own past, and reconciled by the errors in that past.
    """
    count, made = int(parts.counts[0]), []
    for window in range(count):
        pasts = parts.pasts[window::count]
        ((_, fitted),) = parts.shared.latest(model, pasts)
        pasts = hierarchy.with_sums(pasts)
        share = within(progress, window, window + 1, count)
        own = fitted.predict(pasts, intervals=model.has_ranges, progress=share)
        prediction = own.prediction(pasts, levels * model.has_ranges)
        made.append(hierarchy.reconciled(own, prediction, closed[window::count]))

    def by_series(by_window: Iterable[Any]) -> Any:
        stacked = np.stack(list(by_window), axis=1)
        return stacked.reshape(len(stacked) * count, *stacked.shape[2:])

    spread = Spread._make(map(by_series, zip(*(each.spread for each in made), strict=True)))
    mean, bounds = by_series(each.mean for each in made), by_series(each.bounds for each in made)
    return Prediction(mean, spread, made[0].levels, bounds)


def usual_counts(lengths: Positions, h: int) -> Positions:
    """Return the windows in the later half of each series: at least 1, and at most 20.

    A series of millions of points gets fewer, since each window is a whole fit.
    """
    affordable = np.minimum(lengths // 2 // h, _USUAL_REFITTED_POINTS // lengths)
    return np.clip(affordable, 1, _USUAL_WINDOWS)


def fitting_counts(series: Histories, h: int, least: int) -> Positions:
    """Return the most windows that leave each series ``least`` values to learn from."""
    known = np.append(np.flatnonzero(~np.isnan(series.values)), len(series.values))
    last_needed = np.minimum(np.searchsorted(known, series.starts) + least - 1, len(known) - 1)
    return np.maximum(series.stops - known[last_needed] - 1, 0) // h
