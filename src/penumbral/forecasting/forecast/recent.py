"""How a model did on the latest points of a series, which it had not seen, beside naive."""

from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from penumbral.arrays import Floats
from penumbral.forecasting.metrics import are_sparse, mean_errors, root_mean_errors
from penumbral.forecasting.models.histories import Histories
from penumbral.forecasting.models.interface import Model
from penumbral.forecasting.models.naive import Naive, naive_pair
from penumbral.forecasting.windows import Windows, fitting_counts, usual_counts

_WINDOWS = 200
"""For all series together, so that checking a large table costs less than its forecast."""


@dataclass(frozen=True, eq=False)
class RecentCheck:
    """A short backtest of one series: its latest ``len(actual)`` points, ``h`` at a time."""

    h: int
    first: int
    """The position of the first tested point in its series."""
    actual: Floats
    forecast: Floats
    mae: float
    naive_model: Naive
    """The better of naive and seasonal naive on these points."""
    naive_forecast: Floats
    naive_mae: float
    is_sparse: bool
    error: float
    """The MAE or, on a sparse series, the RMSE; likewise ``naive_error``."""
    naive_error: float


def recent_checks(model: Model, series: Histories, among: int) -> list[RecentCheck | None]:
    """Check the model on each series alone; None for one with no points to spare.

    A horizon beyond a third of a series is checked in part. The more series it is ``among``,
    the fewer windows each gets.
    """
    checks: list[RecentCheck | None] = [None] * len(series)
    # Gaps at the end, as of a series that has stopped, leave nothing to test on.
    known = np.flatnonzero(~np.isnan(series.values))
    series = replace(series, stops=known[np.searchsorted(known, series.stops) - 1] + 1)
    seasons = cast(tuple[int, ...], model.options.get("season_length"))
    pair = naive_pair(seasons or series.frequency.season_lengths)
    horizons = np.clip(series.lengths // 3, 1, series.h)
    for h in np.unique(horizons).tolist():
        fitting = fitting_counts(series, h, model.least_values)
        counts = np.minimum(
            usual_counts(series.lengths, h), fitting.clip(max=max(_WINDOWS // among, 1))
        )
        places = np.flatnonzero((horizons == h) & (counts > 0))
        if not len(places):
            continue
        windows = Windows.last(series[places], counts[places], h)
        means = [windows.forecast(each).mean for each in (model, *pair)]
        errors = np.array([mean_errors(windows.actual, mean, windows.firsts) for mean in means])
        roots = np.array([root_mean_errors(windows.actual, mean, windows.firsts) for mean in means])
        sparse = are_sparse(windows.actual, windows.firsts)
        judged = np.where(sparse, roots, errors)
        for k, place in enumerate(places):
            own = slice(windows.firsts[k], windows.firsts[k] + windows.counts[k])
            better = int(judged[2, k] < judged[1, k])
            checks[place] = RecentCheck(
                h=h,
                first=int(series.lengths[place] - h * windows.counts[k]),
                actual=windows.actual[own].ravel(),
                forecast=means[0][own].ravel(),
                mae=float(errors[0, k]),
                naive_model=pair[better],
                naive_forecast=means[1 + better][own].ravel(),
                naive_mae=float(errors[1 + better, k]),
                is_sparse=bool(sparse[k]),
                error=float(judged[0, k]),
                naive_error=float(judged[1 + better, k]),
            )
    return checks
