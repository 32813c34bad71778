"""Tell the series that will pass 0, though none of their values has, from those that stop there."""

from dataclasses import replace

import numpy as np

from penumbral.arrays import Floats
from penumbral.calendars.units import Flags
from penumbral.forecasting.models.histories import Histories

LEAST_POINTS, POINTS, HORIZONS = 8, 48, 4  # A trend is read from the greater of the last two.
STEADY = 0.9  # The share of the variance that its line must explain.
CLEAR = 8.0  # Twice the log likelihood by which that line must beat a decay toward 0.
NO_FLOOR = -np.finfo(float).max  # Any finite floor below 0 lets a series pass 0.


def with_lifted_floors(batch: Histories, is_count: Flags) -> Histories:
    """Lift the floor at 0 of each series whose steady trend runs through it within the horizon.

    Counts keep theirs, and so does a series whose user gave one.
    """
    firsts = np.maximum(batch.starts, batch.stops - max(POINTS, HORIZONS * batch.h))
    may_pass = ~is_count & ~(2 * batch.values[batch.stops - 1] > batch.values[firsts])
    rows = [
        row
        for row in np.flatnonzero(may_pass & np.isinf(batch.bounds[:, 0])).tolist()
        if _runs_through_zero(batch.values[firsts[row] : batch.stops[row]], batch.h)
    ]
    if not rows:
        return batch
    bounds = batch.bounds.copy()
    bounds[rows, 0] = NO_FLOOR
    return replace(batch, bounds=bounds)


def _runs_through_zero(values: Floats, h: int) -> bool:
    times = np.flatnonzero(~np.isnan(values))
    if len(times) < LEAST_POINTS or not (values[times] > 0).all():
        return False
    y, design = values[times] / values[times].max(), np.column_stack([times**0, times])
    line = np.linalg.lstsq(design, y)[0]
    misfit = np.square(y - design @ line).sum()
    if line @ [1, len(values) - 1 + h] >= 0 or misfit > (1 - STEADY) * len(y) * y.var():
        return False
    # Weighed by the values, errors in their logs are about those in the values themselves.
    decay = np.exp(design @ np.linalg.lstsq(design * y[:, np.newaxis], y * np.log(y))[0])
    return bool(np.square(y - decay).sum() > misfit * np.exp(CLEAR / len(y)))
