"""Each kernel of AutoFTS against its plain twin."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from penumbral.forecasting.models.auto import averages
from penumbral.forecasting.models.auto.blend import blend, take_logs
from penumbral.forecasting.models.auto.preparation import prepare, recent
from penumbral.forecasting.models.auto.season import estimate_season
from penumbral.forecasting.models.auto.smoothing import FILTERS, smooth
from penumbral.forecasting.models.histories import Histories
from tests.naive import auto as naive

FIRST = np.array([0])


def prepared(values, h, *lengths):
    return prepare(Histories.of_one(values, h), np.array(lengths, int), FIRST)


def as_given(values, h, known=None):
    """Return a series that is neither rescaled nor cleaned."""
    series = prepared(values, h)
    return replace(
        series, cleaned=np.r_[values, np.full(h, np.nan)], known=FIRST + (known or len(values))
    )


def smoothed(values, h, known=None):
    series = as_given(values, h, known)
    smooth(series.cleaned[np.newaxis], series, np.ones((1, 1), bool), np.array([0.02]))
    return series.cleaned[-h:], series.cleaned[:-h]


def totals(values):
    sums, counts = np.empty((2, len(values) + 1))
    averages.running_totals(values, len(values), sums, counts)
    return sums, counts


def outliers(values, *lengths):
    return np.isnan(prepared(values, 0, *lengths).cleaned)


def seasonal(n, m, gaps=0.0, seed=0):
    rng = np.random.default_rng(seed)
    pattern = np.resize(rng.uniform(0.7, 1.3, m), n)
    values = (1 + rng.normal(0.004, 0.01, n).cumsum()) * pattern + rng.normal(0, 0.04, n)
    return np.where(rng.random(n) < gaps, np.nan, values)


@pytest.mark.parametrize("radius", [1, 4, 30])
@pytest.mark.parametrize("gaps", [0, 0.6])
def test_triangular_mean(radius, gaps):
    values = seasonal(25, 4, gaps)
    means = np.empty(25)
    averages.triangular_mean(*totals(values), 25, radius, means)
    assert_allclose(means, np.nan_to_num(naive.triangular_mean(values, radius)))


@pytest.mark.parametrize(("n", "m"), [(4, 2), (14, 7), (50, 12)])
@pytest.mark.parametrize("gaps", [0, 0.2])
def test_cycle_mean(n, m, gaps):
    values = seasonal(n, m, gaps)
    padded = np.empty(n + m // 2 * 2)
    averages.pad_with_cycles(values, n, m, padded)
    means = [averages.cycle_mean(*totals(padded), t, m) for t in range(n)]
    assert_allclose(means, naive.cycle_mean(values, m))


@pytest.mark.parametrize(("n", "m", "gaps"), [(8, 4, 0), (60, 7, 0.1), (70, 12, 0), (130, 40, 0)])
@pytest.mark.parametrize("multiplicative", [True, False])
def test_season(n, m, gaps, multiplicative):
    values = seasonal(n, m, gaps)
    series = as_given(values, m)
    effects, (evidence,) = estimate_season(
        series.cleaned, series, FIRST, m, multiplicative, FIRST == 0
    )
    expected_effects, expected_evidence = naive.season(values, m, multiplicative)
    assert_allclose(effects, expected_effects, atol=1e-10)
    assert evidence == pytest.approx(expected_evidence)


@pytest.mark.parametrize("m", [0, 7])
def test_outliers(m):
    values = seasonal(200, m or 1)
    values[[30, 90, 91, 150]] *= [4, 5, 5, 0.05]
    found = np.flatnonzero(outliers(values, m) if m else outliers(values)).tolist()
    assert found == naive.outliers(values, m) == [30, 90, 91, 150]


@pytest.mark.parametrize("n", [9, 60])
def test_smoothing(n):
    values = seasonal(n, 1)
    forecasts, fitted = smoothed(values, 6)
    expected_forecasts, expected_fitted = naive.smooth(values, 6, 0.02, FILTERS)
    assert_allclose(forecasts, expected_forecasts, rtol=1e-6)
    assert_allclose(fitted, expected_fitted, rtol=1e-6)


def test_smoothing_moves_on_from_its_weights():
    values = seasonal(40, 1)
    forecasts = smoothed(values, 4, 25)[0]
    assert_allclose(forecasts, naive.smooth(values, 4, 0.02, FILTERS, 25)[0], rtol=1e-6)


@pytest.mark.parametrize("low", [[0.5], [0.001], [0], [0, 0.001], [0] * 4])
def test_the_shift_before_logs(low):
    values = np.r_[seasonal(40, 1), low]
    series, (shifts, tops) = as_given(values, 0), np.empty((2, 1))
    take_logs(series.cleaned, series.offsets, series.known, series.floored, shifts, tops)
    assert_allclose(shifts, naive.log_shift(values))


@pytest.mark.parametrize("kind", ["noise", "walk"])
def test_an_outlier_at_the_end(kind):
    steps = np.random.default_rng(0).normal(0, 0.01, 150)
    verdicts = []
    for leap in np.geomspace(0.01, 1, 30):
        values = 1 + (steps if kind == "noise" else steps.cumsum())
        values[-1] += leap
        verdicts.append(outliers(values)[-1])
        assert verdicts[-1] == naive.last_is_outlier(values)
    assert verdicts[-1] and not verdicts[0]


def test_blend():
    values = seasonal(40, 4)
    blended = blend(as_given(values, 6), np.array([4]))
    assert_allclose(blended.fitted[-6:], naive.blend(values, 6, 4, FILTERS), rtol=1e-6)


@pytest.mark.parametrize(("longest", "start"), [(7, 4999), (4000, 999)])
def test_preparation(longest, start):
    values, lengths = np.random.default_rng(0).uniform(1e6, 2e6, 25_000), np.unique([7, longest])
    values[[0, 1, -1]], values[-20] = np.nan, 1e12
    read = recent(Histories.of_one(values, 1), lengths)[1]
    series = prepare(read, lengths, FIRST)
    assert (read.starts[0], series.floored[0], series.latest[0]) == (start, True, values[-2])
    kept = np.where(values == 1e12, np.nan, values)[start:]
    assert_allclose(series.raw[:-1], values[start:] / np.nanmean(kept))
    assert_allclose(series.cleaned[:-1], kept / np.nanmean(kept))
