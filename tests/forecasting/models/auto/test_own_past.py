"""The terms that the trained rules weigh, and those rules, against their plain twins."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from penumbral.forecasting.models.auto.blend import blend
from penumbral.forecasting.models.auto.own_past import regressions
from penumbral.forecasting.models.auto.own_past.rivals import RIVALS, SEASONED
from penumbral.forecasting.models.auto.own_past.situation import SUBJECTS, TERMS, describe
from penumbral.forecasting.models.auto.rules import trained
from tests.forecasting.models.auto.test_kernels import prepared, seasonal
from tests.naive import own_past as naive

H = 17


def described(values, *seasons):
    series, lengths = prepared(values, H, *seasons), np.array(seasons, int)
    steps = np.arange(1, H + 1)[np.newaxis]
    return describe(series, blend(series, lengths), np.zeros(1, bool), steps, lengths)


def forecasts_of(subject, values, *seasons):
    """Return a row for each term on a subject: the forecast that it stands for, as a root."""
    situation = described(values, *seasons)
    others = situation.values(situation.features[..., :TERMS])[0].T
    return np.sqrt(others[np.array(SUBJECTS) == subject] * values.mean())


@pytest.mark.parametrize(("n", "m"), [(16, 7), (90, 7), (200, 12)])
def test_the_rivals_that_repeat_a_cycle(n, m):
    values = seasonal(n, m)
    roots, made = np.sqrt(values), forecasts_of("short", values, m)
    for step in range(1, H + 1):
        same, cycles = naive.same_place(roots, m, step), -(-step // m)
        rise = naive.weighted_mean(roots[m:] - roots[:-m], min(2 / m, 0.3))
        expected = {
            0: same[-1],
            1: naive.weighted_mean(same, 0.45),
            6: same[-1] + cycles * rise,
            7: naive.profile_with_last_anomaly(roots, m, step),
            15: same[-8:].min(),
            16: same[-8:].max(),
        } | ({3: np.median(same[-5:])} if len(same) >= 5 else {})
        assert_allclose(made[list(expected), step - 1], list(expected.values()), rtol=1e-5)


def test_the_rivals_that_follow_the_level():
    values = seasonal(80, 1)
    roots = np.sqrt(values)
    means = [naive.weighted_mean(roots, rate) for rate in (1, 0.4, 0.12)]
    assert_allclose(
        forecasts_of("latest", values)[:4].T, [[*means, np.median(roots[-5:])]] * H, 1e-5
    )
    line = roots[-1] + np.arange(1, H + 1) * naive.weighted_mean(np.diff(roots), 0.3)
    assert_allclose(forecasts_of("trend", values)[1], line, rtol=1e-5)


def test_the_autoregression():
    values = seasonal(90, 5)
    assert_allclose(forecasts_of("patterns", values)[2], naive.burg(np.sqrt(values), 30, H), 1e-5)


def test_the_two_combinations_of_rivals():
    rng, rivals = np.random.default_rng(0), 20
    actual = rng.normal(size=60)
    guesses = actual * rng.random((RIVALS + 2, 1)) + rng.standard_t(4, (RIVALS + 2, 60))
    expected = naive.combinations(guesses[SEASONED:rivals], actual, guesses[0], 14)
    sizes, record = abs(guesses - actual)[:rivals].sum(axis=1), np.zeros((5, RIVALS))
    regressions.record_trials(guesses, rivals, actual, 6, 14.0, record, np.empty((2, 37, 37)))
    assert_allclose(record[0, :rivals], (sizes - sizes[0]) / (sizes + sizes[0]), atol=1e-9)
    assert_allclose(record[2:4, SEASONED:rivals], expected, rtol=1e-6)


def test_the_rule_base_is_a_takagi_sugeno_system():
    features = described(seasonal(120, 7, gaps=0.1), 7, 28).features
    expected = [naive.takagi_sugeno(step, trained.layers(), TERMS) for step in features[0]]
    assert_allclose(trained.judge(features).median[0], expected, atol=1e-4)
