"""Quantiles, chances and sums of a forecast whose distribution is known."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import penumbral as pn
from penumbral.errors import InputError
from penumbral.forecasting.intervals.prediction import Prediction
from penumbral.forecasting.intervals.spread import SHARES, Spread, moments, shapes_of


def made_of(known, h, shared=0.0, fading=0.0):
    """Return a forecast of ``h`` steps, of which step k has the distribution ``known(k)``."""
    quantiles = np.array([[known(step).ppf(SHARES) for step in range(1, h + 1)]])
    median, (mean, scales) = quantiles[..., len(SHARES) // 2], moments(quantiles)
    steps = scales, shapes_of(quantiles, median, scales), mean - median, np.full((1, h), shared)
    return Prediction(median[0], Spread(*steps, *np.array([[fading, -np.inf, 0, 0]]).T), (80,))


@pytest.mark.parametrize("share", [0.001, 0.03, 0.25, 0.5, 0.85, 0.99])
def test_any_quantile_and_its_chance(share):
    made = made_of(lambda step: stats.norm(5, step), 3)
    assert_allclose(made.quantile(share), stats.norm(5, [1, 2, 3]).ppf(share), atol=1e-5)
    assert made.chance_above(made.quantile(share)[1])[1] == pytest.approx(1 - share, abs=1e-6)


def test_the_sums_of_a_random_walk():
    made = made_of(lambda step: stats.norm(5, step**0.5), 9, 1.0, 0.5).summed([0, 1, 4, 9])
    covariance = np.minimum.outer(np.arange(1, 10), np.arange(1, 10))
    deviations = [covariance[a:b, a:b].sum() ** 0.5 for a, b in ((0, 1), (1, 4), (4, 9))]
    assert_allclose(made.upper[80], stats.norm([5, 15, 25], deviations).ppf(0.9), rtol=1e-5)


@pytest.mark.parametrize("h", [1, 4, 20])
def test_the_total_of_skewed_steps(h):
    known = stats.lognorm(0.6, scale=50)
    made, totals = made_of(lambda _: known, h), known.rvs((40_000, h), 0).sum(axis=1)
    assert made.total == pytest.approx(totals.mean(), rel=0.01)
    for share in (0.05, 0.5, 0.9):
        assert (totals <= made.total_quantile(share)).mean() == pytest.approx(share, abs=0.03)


def test_closed_steps_are_no_part_of_a_sum():
    made = made_of(lambda _: stats.norm(10, 3), 5).without(np.arange(5) == 2)
    assert made.total_upper[80] == pytest.approx(stats.norm(40, 6).ppf(0.9))


@pytest.mark.parametrize("share", [0, 1, 95, "0.5", float("nan")])
def test_a_bad_quantile_is_refused(share):
    with pytest.raises(InputError, match="not a quantile"):
        made_of(lambda _: stats.norm(), 1).quantile(share)


@pytest.mark.parametrize("level", [None, 80])
def test_a_forecast_pickles(level):
    made = pn.AutoFTS().fit([3.5, 4, 6, 5, 7]).predict(3, level)
    assert_allclose(pickle.loads(pickle.dumps(made)).quantile(0.9), made.quantile(0.9))
