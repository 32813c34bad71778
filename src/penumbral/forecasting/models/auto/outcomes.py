"""From the rules' quantiles to a forecast and its spread. On sparse demand, it is a rate."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats, ratio
from penumbral.forecasting.intervals.spread import (
    MASSES,
    MEDIAN,
    NO_DEMAND,
    SCORES,
    moments,
    shapes_of,
)
from penumbral.forecasting.models.auto.preparation import RECENT_POINTS, PreparedSeries

LIKELY_ZERO = 0.2  # From this chance of a zero on, the forecast is wholly the rate.


class Outcomes(NamedTuple):
    """What may come at each step of some prepared series, in their size."""

    quantiles: Floats
    forecasts: Floats
    rates: Floats
    sparseness: Floats  # From 0, where the forecast is the median, to 1, where it is the rate.
    least_demand: Floats  # Of each series that lately had a zero; else 0.

    @classmethod
    def of(cls, series: PreparedSeries, quantiles: Floats, rates: Floats) -> "Outcomes":
        medians, raw = quantiles[..., MEDIAN], series.raw
        if raw.all():
            return cls(quantiles, medians, rates, np.zeros(medians.shape), np.zeros(len(series)))
        least = np.minimum.reduceat(np.where(raw > 0, raw, np.inf), series.offsets[:-1])
        sparse = series.floored & (series.last(raw, RECENT_POINTS) == 0).any(axis=1)
        least = np.where(sparse & np.isfinite(least), least, 0.0)
        zeros = np.vecdot(quantiles < NO_DEMAND * least[:, np.newaxis, np.newaxis], MASSES)
        share = np.minimum(zeros / LIKELY_ZERO, 1) * (least > 0)[:, np.newaxis]
        return cls(quantiles, medians + share * (rates - medians), rates, share, least)

    def spread(
        self, units: Floats, doubt: Floats, shared: NDArray[np.float32], fading: Floats
    ) -> tuple[Floats, NDArray[np.float32], Floats, Floats, Floats]:
        """Return the first parts of a ``Spread``, in ``units``.

        ``doubt`` is the standard deviation of what the past cannot show, such as a rare effect.
        """
        quantiles, (means, scales) = self.quantiles, moments(self.quantiles)
        if self.sparseness.any():
            # The quantiles tell the size of a demand well, and the rate how often one comes.
            least = self.least_demand[:, np.newaxis]
            demands = np.where(quantiles < NO_DEMAND * least[..., np.newaxis], 0, quantiles)
            sizes = np.maximum(
                ratio(np.vecdot(demands**2, MASSES), np.vecdot(demands, MASSES)), least
            )
            rare = np.sqrt(self.rates * np.maximum(sizes - self.rates, sizes / 4))
            means += self.sparseness * (self.rates - means)
            scales += self.sparseness * (rare - scales)
        shapes, scales = shapes_of(quantiles, self.forecasts, scales), scales * units
        together = shared.astype(float)
        if doubt.any():
            wider = np.hypot(scales, doubt)
            kept, added = (ratio(part, wider)[..., np.newaxis] for part in (scales, np.abs(doubt)))
            middle = shapes[..., [MEDIAN]] * kept
            reaches = np.sign(SCORES) * np.hypot(shapes * kept - middle, added * SCORES)
            shapes, scales = (middle + reaches).astype(np.float32), wider
            together = np.hypot(shared * kept[..., 0], added[..., 0])
        return scales, shapes, (means - self.forecasts) * units, together, fading
