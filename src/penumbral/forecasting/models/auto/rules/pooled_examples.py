"""The past forecasts that pooled rules learn from."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats
from penumbral.calendars.units import Flags
from penumbral.forecasting.models.auto.fits import Fits
from penumbral.forecasting.models.auto.outliers import LONGEST_CYCLE
from penumbral.forecasting.models.auto.preparation import PreparedSeries
from penumbral.forecasting.models.auto.rules.pooled_terms import (
    situation,
    steadied,
)
from penumbral.forecasting.models.histories import Positions

EXAMPLES = 40_000  # About how many past forecasts of a step are learned from.
STEPS_AN_ORIGIN = 8  # More would add little, since the errors of one forecast move together.
LEAST_ORIGINS, MOST_ORIGINS = 4, 24  # In each series, half a horizon apart. Two share a fit.
LEAST_HISTORY, LEAST_SHARE = 5, 0.4  # The points before an origin, and their share of the series.


class Examples(NamedTuple):
    """Past forecasts of single steps, and how they missed, in typical errors."""

    states: NDArray[np.float32]
    terms: NDArray[np.float32]
    misses: NDArray[np.float32]
    weights: NDArray[np.float32]
    series: Positions
    origin_back: Positions  # How far before its series' end the forecast was made.
    target_back: Positions  # The points of its series that follow the one forecast.


def pooled_seasons(lengths: Positions) -> tuple[int, ...]:
    """Return the cycles that pooled rules look back on: the shortest, and one around it."""
    first, *longer = lengths.tolist() or [1]
    if first > LONGEST_CYCLE:
        return (1,)
    return (first, *[m for m in longer if m % first == 0][:1])


def past_origins(
    lengths: Positions, h: int, m: int, table_size: int
) -> tuple[Positions, Positions, Flags]:
    """Return the series, the origins and the refits that give the examples of a table."""
    wanted = EXAMPLES // (min(h, STEPS_AN_ORIGIN) * table_size)
    turns = np.arange(min(max(wanted // 2 * 2, LEAST_ORIGINS), MOST_ORIGINS), 0, -1)
    origins = lengths[:, np.newaxis] - np.ceil(turns * max(h / 2, 1)).astype(np.int64)
    least = np.maximum(np.where(lengths > 2 * m + 3, 2 * m, 0), LEAST_SHARE * lengths)
    rows, places = np.nonzero(origins >= np.maximum(least, LEAST_HISTORY)[:, np.newaxis])
    refit = (turns[places] % 2 == 0) | (np.diff(rows, prepend=-1) > 0)
    return rows, origins[rows, places], refit


def examples_of(
    series: PreparedSeries,
    rows: Positions,
    first_row: int,
    fits: Fits,
    fitted: Floats,
    forecasts: Floats,
    seasons: tuple[int, ...],
) -> Examples:
    """Compare the forecasts of ``series`` with what followed. They start at ``first_row``."""
    backs = (series.lengths[rows] - fits.origins)[:, np.newaxis]
    count = min(fits.h, STEPS_AN_ORIGIN)
    # The steps are spread over the horizon, at other places from one origin to the next.
    shifts = (first_row + rows[:, np.newaxis] + backs * np.sqrt(2)) * (np.sqrt(5) - 1) / 2 % 1
    steps = 1 + ((np.arange(count) + shifts) * fits.h / count).astype(np.int64)
    found = situation(fits, fitted, forecasts, steps, seasons)
    actual = series.cleaned.take(
        series.offsets[rows + 1, np.newaxis] - backs + steps - 1, mode="clip"
    )
    floor, expected = fits.at_origins(fits.floor), np.take_along_axis(forecasts, steps - 1, axis=1)
    misses = (steadied(actual, floor) - steadied(expected, floor)) / found.unit
    origin, step = kept = np.nonzero((steps <= backs) & np.isfinite(misses) & (expected != 0))
    target_back = (backs - steps)[kept]
    return Examples(
        found.states[kept].astype(np.float32),
        found.terms[kept].astype(np.float32),
        np.clip(misses[kept], -1e3, 1e3).astype(np.float32),
        # Errors count at their real size, and recent ones most.
        (np.sqrt(steps[origin, step]) / (1 + target_back / fits.h)).astype(np.float32),
        first_row + rows[origin],
        backs[origin, 0],
        target_back,
    )
