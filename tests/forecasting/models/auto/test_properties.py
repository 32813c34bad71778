"""What holds for any series."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from penumbral import AutoFTS
from penumbral.forecasting.models.auto.forecaster import Auto
from penumbral.forecasting.models.histories import Histories

SEASONS = st.sampled_from([(), (2,), (7,), (4, 12)])
ROUGH = st.lists(
    st.one_of(st.just(np.nan), st.just(0.0), st.integers(0, 9), st.floats(-1e15, 1e15)),
    min_size=1,
    max_size=60,
).filter(lambda values: not np.isnan(values).all())


@st.composite
def series(draw):
    rng, n = np.random.default_rng(draw(st.integers(0, 10**6))), draw(st.integers(2, 200))
    pattern = np.resize(rng.normal(size=draw(st.sampled_from([1, 4, 7]))), n)
    values = draw(st.sampled_from([0, 3, 50])) + pattern + rng.normal(0, 0.3, n).cumsum()
    if draw(st.booleans()):
        values = rng.poisson(abs(values) / 4).astype(float)
    values[1:][rng.random(n - 1) < draw(st.sampled_from([0, 0.2]))] = np.nan
    values[rng.integers(n)] *= draw(st.sampled_from([1, 30]))
    return values


@settings(max_examples=100)
@given(series(), SEASONS, st.sampled_from([1e-9, 0.37, 1000, 1e12]))
def test_rescaling_a_series_rescales_its_forecast(y, seasons, factor):
    y = y * np.pi  # Whole numbers get whole quantiles.
    plain, scaled = (AutoFTS(seasons).fit(each).predict(9) for each in (y, y * factor))
    for expected, got in (
        (plain.mean, scaled.mean),
        (plain.lower[80], scaled.lower[80]),
        (plain.upper[95], scaled.upper[95]),
        (plain.total_upper[80], scaled.total_upper[80]),
    ):
        assert_allclose(got / factor, expected, rtol=1e-3, atol=1e-4)


@settings(max_examples=300)
@given(st.one_of(series(), ROUGH, ROUGH.map(np.abs)), SEASONS, st.integers(1, 30))
def test_intervals_are_finite_nest_and_keep_the_sign(y, seasons, h):
    made = AutoFTS(seasons).fit(y).predict(h, [50, 80, 99])
    for lower, centre, upper in (
        (made.lower, made.mean, made.upper),
        (made.total_lower, made.total, made.total_upper),
    ):
        ladder = np.array([*reversed(lower.values()), centre, *upper.values()])
        assert np.isfinite(ladder).all()
        assert (np.diff(ladder, axis=0) >= 0).all()
        assert np.nanmin(y) < 0 or ladder.min() >= 0
    chances = [made.chance_above(bar) for bar in (-1e3, 0, 0.5, 2, 50, 1e20)]
    assert (np.diff([np.ones(h), *chances, np.zeros(h)], axis=0) <= 1e-12).all()


@given(series(), SEASONS)
def test_a_longer_horizon_leaves_the_first_steps_alone(y, seasons):
    model = AutoFTS(seasons).fit(y)
    assert_allclose(model.predict(25).mean[:3], model.predict(3).mean, 1e-4, 1e-6)


@settings(max_examples=25)
@given(st.lists(series(), min_size=1, max_size=6))
def test_many_series_give_what_each_gives_alone(rows):
    # The copies make several chunks, and the empty series must not disturb the others.
    together = [np.array([np.nan]), *rows * 40]
    offsets = np.cumsum([0, *map(len, together)])
    made = Auto((7, 1, 4)).predict(Histories.numbered(np.concatenate(together), offsets, 5))
    assert np.isnan(made.mean[0]).all()
    for i, y in enumerate(rows, len(together) - len(rows)):
        model = AutoFTS((4, 7)).fit(y)
        found, alone = model.findings_, model.predict(5)
        assert np.array_equal(made.mean[i], alone.mean)
        assert all(map(np.array_equal, made.spread.take([i]), alone.spread))
        assert made.odd_latest[i] == found.odd_latest


def test_points_too_old_to_matter_keep_positions_right():
    week = np.array([5.0, 9, 7, 3, 8, 2, 1])
    y = np.resize(week, 50_000) + 10 + np.random.default_rng(0).normal(0, 0.1, 50_000)
    y[49_000] = 500
    model = AutoFTS(7).fit(y)
    assert model.findings_.outliers == (49_000,)
    assert model.findings_.seasons[0].effects.argmax() == week.argmax()
    assert len(model.fitted_) == len(y)
    assert_allclose(model.predict(7).upper[80], np.roll(week, -50_000) + 10.13, atol=0.15)
