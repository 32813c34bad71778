"""The parts of the regression on the calendar and exogenous variables, against plain twins."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal

from penumbral.forecasting.models.auto.effects.noise import Noise
from penumbral.forecasting.models.auto.effects.recurring import easter
from penumbral.forecasting.models.auto.effects.ridge import Ridge
from penumbral.forecasting.models.auto.effects.scaled import Scaled
from penumbral.forecasting.models.auto.effects.sets import Degrees
from penumbral.forecasting.models.histories import Histories
from penumbral.forecasting.runs import Runs
from tests.naive import auto as naive


@pytest.mark.parametrize("cycle", [1, 7])
def test_the_products_are_those_of_the_errors_less_their_seasonal_means(cycle):
    rng = np.random.default_rng(0)
    values = np.convolve(rng.normal(size=82), [1, 0.8, 0.5], "valid")
    values[1:][rng.random(79) < 0.2] = np.nan
    series = Scaled.of(Histories.of_one(values, 0), np.array([cycle]))
    noise, held = Noise.of(series, np.zeros(80)), Degrees.triangles(rng.uniform(0, 4, 80), 4)
    found, counts = noise.products(held, 4, noise.left, series.cycles)

    known = np.flatnonzero(~np.isnan(values))
    columns = np.column_stack([held.dense(4), noise.left])[known]
    errors = naive.smoothing_errors(columns, noise.rates[0], noise.carries[0])
    roots = noise.variances[known[1:], np.newaxis] ** -0.5
    places = np.eye(cycle)[known[1:] % cycle] * roots
    left = errors * roots - places @ np.linalg.lstsq(places, errors * roots)[0]
    assert noise.carries[0] > 0 and counts[0] == len(known) - 1 - cycle
    assert_allclose(found[0], left.T @ left, atol=1e-9)


@pytest.fixture
def regression():
    rng = np.random.default_rng(0)
    design = rng.normal(size=(40, 5))
    y = design @ [1, -1, 0, 0, 0.8] + rng.normal(size=40)
    both = np.column_stack([design, y])
    return (
        design,
        y,
        Ridge((both.T @ both)[np.newaxis], np.array([40.0]), Runs(np.array([0, 2, 4, 5]))),
    )


def test_the_evidence_is_the_ratio_of_the_likelihoods_with_and_without_a_group(regression):
    (design, y, ridge), priors = regression, np.array([1, 2, 0.5, 0.1, 3])
    # So many errors leave no doubt about the noise.
    found = ridge._replace(counts=np.array([1e12])).posterior(priors[np.newaxis], np.array([1.5]))

    def likelihood(groups):
        own = priors * (ridge.groups.owners < groups)
        return multivariate_normal(cov=design * own @ design.T + 1.5 * np.eye(40)).logpdf(y)

    assert_allclose(found.evidence[0], np.diff([likelihood(groups) for groups in range(4)]), 1e-6)


def test_a_group_below_its_bar_is_left_out_of_the_posterior(regression):
    design, y, ridge = regression
    found = ridge.posterior(np.ones((1, 5)), np.ones(1), np.full(3, 2.0))
    kept = design[:, [0, 1, 4]]
    covariance = np.linalg.inv(kept.T @ kept + np.eye(3))
    assert_allclose(found.means[0], np.insert(covariance @ kept.T @ y, 2, [0, 0]))
    assert_allclose(found.variances[0], np.insert(covariance.diagonal(), 2, [0, 0]))


def test_easter():
    days = np.array(["1954-04-18", "1981-04-19", "2008-03-23", "2025-04-20", "2038-04-25"], "M8[D]")
    assert np.array_equal(easter(days.astype("M8[Y]")), days)
