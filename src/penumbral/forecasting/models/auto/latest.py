"""Notice latest points that lie far from what their past predicted, as unfinished figures do."""

import math

import numpy as np

from penumbral.arrays import Floats
from penumbral.calendars.units import Flags
from penumbral.forecasting.models.auto.blend import Blend
from penumbral.forecasting.models.auto.preparation import INTERMITTENT, PreparedSeries
from penumbral.forecasting.runs import Positions
from penumbral.kernels import kernel

MOST_ODD = 14  # The latest points that may be odd, up to a fifth of the series.
YARDSTICK_ORIGINS = 60  # Forecasts before those points, whose errors they are measured by.
LEAST_YARDSTICK = 6  # With fewer errors at a step, nothing is odd there.
EACH_ODD, MEAN_ODD = 2.0, 3.5  # In standard errors.


def count_odd_latest(series: PreparedSeries, blended: Blend) -> Positions:
    """Count the latest points that all lie far to one side of the level before them."""
    paths = np.array([series.raw, series.cleaned, blended.fitted, blended.seasonless])
    np.sqrt(paths, out=paths, where=series.floored.repeat(series.lengths + series.h))
    paths[:2] -= paths[2] - paths[3]
    counts, room = np.zeros(len(series), np.int64), np.empty((2, MOST_ODD))
    _count(
        paths[0], paths[1], paths[3], series.raw == 0, series.offsets, series.lengths, counts, *room
    )
    return counts


@kernel
def _count(
    raw: Floats,
    cleaned: Floats,
    levels: Floats,
    zeros: Flags,
    offsets: Positions,
    lengths: Positions,
    counts: Positions,
    biases: Floats,
    errors: Floats,
) -> None:
    for i in range(len(lengths)):
        end, most = offsets[i] + lengths[i], min(lengths[i] // 5, MOST_ODD)
        first = max(end - most - YARDSTICK_ORIGINS, end - (lengths[i] + 1) // 2)
        for step in range(most):
            total = squares = cases = nothing = 0.0
            for origin in range(first, end - most - step):
                miss = cleaned[origin + step] - levels[origin]
                if not math.isnan(miss):
                    total, squares, cases = total + miss, squares + miss * miss, cases + 1
                    nothing += zeros[origin + step]
            # Few errors give an unsure yardstick, which is widened for it.
            usable = cases >= LEAST_YARDSTICK and nothing <= INTERMITTENT * cases
            biases[step] = total / cases if usable else 0.0
            errors[step] = (
                math.sqrt(squares / cases) * (1 + 4 / cases) + 1e-6 if usable else math.inf
            )
        for count in range(1, most + 1):
            low, high, surplus = math.inf, -math.inf, 0.0
            for step in range(count):
                score = (raw[end - count + step] - levels[end - count] - biases[step]) / errors[
                    step
                ]
                if not math.isnan(score):
                    low, high, surplus = (
                        min(low, score),
                        max(high, score),
                        surplus + abs(score) - MEAN_ODD,
                    )
            if (
                (low > EACH_ODD or high < -EACH_ODD)
                and surplus > 0
                and not math.isnan(raw[end - count])
            ):
                counts[i] = count
