"""The two distributions that past errors set around a forecast. Each gives the kept quantiles."""

import numpy as np

from penumbral.arrays import Floats, ratio
from penumbral.forecasting.intervals.spread import SHARES


def student_quantiles(mean: Floats, scales: Floats, power: Floats, freedom: Floats) -> Floats:
    """Student's t about a ``power`` of each series' forecasts. ``scales`` are in their units."""
    from scipy.special import stdtrit

    distinct, places = np.unique(freedom, return_inverse=True)
    reach = stdtrit(distinct[:, np.newaxis], SHARES)[places, np.newaxis] * scales[..., np.newaxis]
    # The level that errors are relative to stays off zero, so that ranges keep a width.
    base = np.maximum(mean, power[:, np.newaxis] * scales)[..., np.newaxis]
    power = power[:, np.newaxis, np.newaxis]
    # Written as a change, so that rounding cannot put a bound on the wrong side.
    with np.errstate(divide="ignore"):
        growth = np.log1p(np.maximum(ratio(power * reach, base), -1)) / power
    return mean[..., np.newaxis] + np.where(power == 1, reach, base * np.expm1(growth))


def gamma_quantiles(rates: Floats, scales: Floats) -> Floats:
    """The gamma with these means and standard deviations, for a series with many zeros."""
    from scipy.special import gammaincinv

    dispersion = (np.maximum(scales / rates, 1e-12) ** 2 * rates)[..., np.newaxis]
    return gammaincinv(rates[..., np.newaxis] / dispersion, SHARES) * dispersion
