import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from penumbral.errors import InputError
from penumbral.forecasting.intervals.prediction import Prediction, check_horizon, check_levels
from penumbral.forecasting.intervals.spread import Spread
from penumbral.forecasting.intervals.trials import Trials
from tests.naive import intervals as naive


def past_origins(n, h, least, most):
    return Trials.within(np.array([n]), h, least, most).origins


def spread_of(values, origins, past, mean, **more):
    trials, stop = Trials(np.array([0, len(origins)]), origins), np.array([len(values)])
    return trials.spread(values, np.array([0]), stop, past, mean[np.newaxis], **more)


def forecast_by(rule, values, h):
    """Forecast with a rule that gives one number for all steps."""
    origins = past_origins(len(values), h, 1, 64)
    past = np.array([np.full(h, rule(values[:origin])) for origin in origins]).reshape(-1, h)
    mean = np.full(h, rule(values))
    return mean, spread_of(values, origins, past, mean)


def last(values):
    return values[-1]


def predictions(rule, rows, h):
    means, spreads = zip(*(forecast_by(rule, row, h) for row in rows), strict=True)
    return Prediction(
        np.array(means), Spread(*map(np.concatenate, zip(*spreads, strict=True))), (80, 95)
    )


@pytest.mark.parametrize("n", [1, 2, 9, 64, 110, 5000])
@pytest.mark.parametrize(("h", "least"), [(1, 0), (14, 5), (500, 80)])
def test_origins_rise_to_the_last_point(n, h, least):
    origins = past_origins(n, h, least, 64)
    assert_allclose(origins, naive.origins(n, h, least, 64))
    assert (np.diff(origins) > 0).all()
    assert (origins >= max(least, 1)).all()
    assert origins[-1:].tolist() == ([n - 1] if n > max(least, 1) else [])


@pytest.mark.parametrize("level", [-5, 100])
@pytest.mark.parametrize(("n", "h", "gaps"), [(12, 20, 0), (300, 7, 0), (90, 5, 6)])
def test_scales_match_their_plain_twin(level, n, h, gaps):
    values = np.r_[level + np.random.default_rng(0).normal(size=n).cumsum(), [np.nan] * gaps]
    origins = past_origins(n, h, 2, 64)
    past, mean = np.repeat(values[origins - 1, None], h, axis=1), values[n - 1] + np.arange(h)
    spread = spread_of(values, origins, past, mean)
    scales, total = naive.student_scales(values, origins, past, mean)
    made, deviation = Prediction(mean, spread, ()), stats.t(10).std()
    assert_allclose(made.deviation, deviation * scales, rtol=1e-6)
    # Errors are never taken to cancel by more than chance.
    total = max(total, np.linalg.norm(scales))
    assert_allclose(made.summed([0, h]).deviation, deviation * total, rtol=1e-6)


def test_a_series_with_zeros_gets_the_gamma_of_its_plain_twin():
    values = np.random.default_rng(0).poisson(2, 150) * 0.3
    origins, mean = past_origins(150, 6, 1, 64), np.array([0, 0.3, 0.6, 0.9, 0.6, 0.6])
    past = np.repeat(values[origins - 1, None], 6, axis=1)
    made = Prediction(mean, spread_of(values, origins, past, mean), (80,))
    rate, variance, total_variance = naive.gamma_moments(values, origins, past, mean)
    steps = stats.gamma(rate**2 / variance, scale=variance / rate)
    for share in (0.1, 0.9):
        assert_allclose(
            made.quantile(share), steps.ppf(share) * (steps.ppf(share) >= 0.1), atol=1e-6
        )
    assert_allclose(made.chance_above(1), steps.sf(1), atol=0.005)
    assert_allclose(made.summed([0, 6]).deviation ** 2, total_variance)


def test_gaps_at_the_end_widen_the_intervals_of_a_random_walk():
    rows = np.random.default_rng(5).normal(size=(300, 221)).cumsum(axis=1) - 50
    seen = np.where(np.arange(220) < 200, rows[:, :220], np.nan)
    made = predictions(lambda values: values[~np.isnan(values)][-1], seen, 14)
    inside = (made.lower[80][:, 0] <= rows[:, 220]) & (rows[:, 220] <= made.upper[80][:, 0])
    assert inside.mean() == pytest.approx(0.8, abs=0.1)


@pytest.mark.parametrize("kind", ["walk", "noise", "counts"])
def test_intervals_cover_as_often_as_they_say(kind):
    rng = np.random.default_rng(1)
    rows, rule = {
        "walk": (rng.normal(size=(400, 260)).cumsum(axis=1) - 50, last),
        "noise": (rng.normal(size=(400, 260)), np.mean),
        "counts": (rng.poisson(20, (400, 260)).astype(float), np.mean),
    }[kind]
    made, actual = predictions(rule, rows[:, :250], 10), rows[:, 250:]
    total = actual.sum(axis=1)
    for level, slack in ((80, 6), (95, 3)):
        inside = (made.lower[level] <= actual) & (actual <= made.upper[level])
        total_inside = (made.total_lower[level] <= total) & (total <= made.total_upper[level])
        assert 100 * inside.mean() == pytest.approx(level, abs=slack)
        assert 100 * total_inside.mean() == pytest.approx(level, abs=slack + 2)


@pytest.mark.parametrize(
    ("rate", "capacity"), [(20, 20), (20, 25), (4, 6), (3, 5), (1, 0), (1, 2), (0.2, 0), (0.2, 1)]
)
def test_the_chance_above_a_capacity_comes_true(rate, capacity):
    rows = np.random.default_rng(2).poisson(rate, (200, 220)).astype(float)
    chance = predictions(np.mean, rows[:, :200], 20).chance_above(capacity)
    assert chance.mean() == pytest.approx((rows[:, 200:] > capacity).mean(), abs=0.06)


@pytest.mark.parametrize("kind", ["rare", "low", "lumpy"])
def test_intervals_and_totals_hold_where_zeros_are_common(kind):
    rng, shape = np.random.default_rng(6), (400, 214)
    rows = {
        "rare": 1.0 * rng.poisson(0.2, shape),
        "low": 1.0 * rng.poisson(1, shape),
        "lumpy": (rng.random(shape) < 0.15) * rng.gamma(2, 10, shape),
    }[kind]
    made, actual = predictions(np.mean, rows[:, :200], 14), rows[:, 200:]
    assert ((made.lower[80] <= actual) & (actual <= made.upper[80])).mean() > 0.78
    assert (actual.sum(axis=1) <= made.total_upper[80]).mean() == pytest.approx(0.9, abs=0.06)


def test_intervals_of_rare_demand_reach_zero_and_the_usual_demand():
    rows = 5.0 * (np.random.default_rng(3).random((50, 200)) < 0.3)
    made = predictions(np.mean, rows, 5)
    assert (made.lower[80] == 0).all()
    assert 5 < np.median(made.upper[95]) < 12


@pytest.mark.parametrize("level", [0, 100])
def test_the_chance_above_a_bound_is_its_tail(level):
    made = predictions(last, level + np.random.default_rng(4).normal(size=(1, 80)), 3)[0]
    assert made.chance_above(made.upper[80][1])[1] == pytest.approx(0.1)
    assert made.chance_above(made.lower[95][2])[2] == pytest.approx(0.975)


def test_a_constant_series_is_certain():
    made = predictions(last, np.full((1, 20), 12.0), 2)[0]
    assert made.lower[95].tolist() == made.upper[95].tolist() == [12, 12]
    assert made.total_lower[80] == made.total == 24
    assert [made.chance_above(bar)[0] for bar in (-1, 11.9, 12)] == [1, 1, 0]


def test_a_model_without_past_forecasts_is_taken_for_a_random_walk():
    values, mean = np.array([-1.1, 1, -1]), np.zeros(4)
    spread = spread_of(values, np.zeros(0, np.int64), np.zeros((0, 4)), mean)
    upper = Prediction(mean, spread, (80,)).upper[80]
    assert upper[0] > 2
    assert upper[3] == pytest.approx(2 * upper[0])


def test_origins_keep_clear_of_a_long_gap():
    values = np.where(abs(np.arange(400) - 300) < 90, np.nan, 1.0)
    origins = Trials.among_values(values, np.array([0]), np.array([400]), 7, 1, 64).origins
    assert len(origins) == 64 and not np.isnan(values[origins - 1]).any()


@pytest.mark.parametrize("shift", [0, -40])
def test_the_total_of_skewed_values_is_their_expected_sum(shift):
    known = stats.lognorm(1, shift, 50)
    made = predictions(np.median, known.rvs((100, 300), np.random.default_rng(7)), 20)
    assert made.mean.mean() == pytest.approx(known.median(), abs=2)
    assert made.total.mean() == pytest.approx(20 * known.mean(), rel=0.06)


def test_symmetric_errors_a_missed_trend_and_one_outlier_leave_the_total_a_plain_sum():
    rows = np.random.default_rng(8).normal(100, 10, (3, 200))
    rows[1] += np.arange(200)
    rows[2, 180] = 1e5
    made = predictions(np.median, rows, 10)
    assert made.total.tolist() == made.mean.sum(axis=1).tolist()


def test_a_series_ranges_do_not_depend_on_its_neighbours():
    rng = np.random.default_rng(11)
    rows = [rng.poisson(1, 40) * 1.0, np.array([3.0]), rng.lognormal(9, 1, 90), rng.normal(size=7)]
    lengths = np.array([len(row) for row in rows])
    trials, stops = Trials.within(lengths, 4, 1, 64), np.cumsum(lengths)
    values, starts = np.concatenate(rows), stops - lengths
    past = np.repeat(values[starts[trials.owners] + trials.origins - 1, None], 4, axis=1)
    together = trials.spread(values, starts, stops, past, np.repeat(values[stops - 1, None], 4, 1))
    for i, row in enumerate(rows):
        assert all(map(np.array_equal, together.take([i]), forecast_by(last, row, 4)[1]))


@pytest.mark.parametrize("level", [0.8, 100, -5, "80", [80, None], float("nan"), True])
def test_bad_levels_are_refused(level):
    with pytest.raises(InputError, match="not a percentage"):
        check_levels(level)


@pytest.mark.parametrize("h", [0, 2.5, "7", 10**9])
def test_bad_horizons_are_refused(h):
    with pytest.raises(InputError, match="whole number"):
        check_horizon(h)
