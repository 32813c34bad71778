"""AutoFTS on series whose truth is known."""

from datetime import datetime
from itertools import groupby

import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_allclose

from penumbral import AutoFTS
from penumbral.errors import InputError

WEEK = np.array([130.0, 120, 110, 110, 100, 70, 60])


def noise(n, size=1.0, seed=0):
    return np.random.default_rng(seed).normal(0, size, n)


def weeks(count=12):
    return np.tile(WEEK, count) + noise(7 * count, 3)


def days(n, first="2019-01-01"):
    return np.datetime64(first) + np.arange(n)


def ahead(y, season_length=7, h=7, **options):
    return AutoFTS(season_length, **options).fit(y).predict(h).mean


@pytest.mark.parametrize("value", [12, 0, 0.1, -3.3])
@pytest.mark.parametrize("n", [1, 2, 40])
def test_a_constant_series_stays_constant(value, n):
    model = AutoFTS(7).fit(np.full(n, value))
    assert (model.predict(20).mean == value).all()
    assert n == 1 or (model.predict(20).upper[95] == value).all()
    assert (model.findings_.trend, model.findings_.rule_weight) == (0, 0)
    assert model.findings_.seasons == model.findings_.rules == ()


@pytest.mark.parametrize("slope", [2, -2])
def test_a_line_goes_on(slope):
    model = AutoFTS(12).fit(500 + slope * np.arange(60))
    assert_allclose(model.predict(6).mean, 500 + slope * np.arange(60, 66), atol=1.5)
    assert model.findings_.trend == pytest.approx(slope, rel=0.05)


def test_a_new_level_is_followed():
    assert_allclose(ahead(np.repeat([10.0, 20], 50) + noise(100, 0.5)), 20, atol=1)


@pytest.mark.parametrize("shift", [0, -100])
def test_the_week_is_found_and_aligned_with_the_first_position(shift):
    y = np.r_[np.nan, np.nan, weeks()[2:-3]] + shift
    model = AutoFTS((7, 365)).fit(y)
    (season,) = model.findings_.seasons
    assert (season.length, season.multiplicative) == (7, shift == 0)
    assert_allclose(season.effects * (100 if shift == 0 else 1), WEEK - 100, atol=4)
    assert_allclose(model.predict(7).mean, np.roll(WEEK, 3) + shift, atol=4)
    assert model.findings_.level == pytest.approx(100 + shift, abs=2)


@pytest.mark.parametrize("multiplicative", [True, False])
def test_the_kind_of_season_is_told_from_growth(multiplicative):
    level, pattern = np.linspace(100, 400, 147), np.tile(WEEK, 21)
    truth = level * pattern / 100 if multiplicative else level + pattern - 100
    model = AutoFTS(7).fit(truth[:140] + noise(140, 2))
    assert model.findings_.seasons[0].multiplicative == multiplicative
    assert_allclose(model.predict(7).mean, truth[140:], rtol=0.025)


def test_hourly_dates_give_the_day_and_the_week():
    hours = np.arange(168 * 7)
    truth = 50 + 20 * np.sin(hours * np.pi / 12) * np.where(hours % 168 < 120, 1, 0.2)
    dates = np.datetime64("2024-01-01T00") + hours[:-168]
    model = AutoFTS().fit(truth[:-168] + noise(len(dates), 2), dates)
    assert [season.length for season in model.findings_.seasons] == [24, 168]
    assert abs(model.predict(168).mean - truth[-168:]).mean() < 1.2


def test_a_changed_daily_pattern_is_followed_within_the_week():
    hours = np.arange(168 * 7)
    truth = 50 + np.where(hours < 168 * 6, 10, 20) * np.sin(hours * np.pi / 12)
    forecast = ahead(truth[:-48] + noise(len(hours) - 48), (24, 168), 48)
    # The old pattern would be off by 20 / π on average.
    assert abs(forecast - truth[-48:]).mean() < 2


def test_a_long_daily_series_gives_the_year():
    truth = 100 + 30 * np.sin(np.arange(1640) * 2 * np.pi / 365.25)
    model = AutoFTS().fit(truth[:1460] + noise(1460, 5), days(1460))
    assert [season.length for season in model.findings_.seasons] == [365]
    assert abs(model.predict(180).mean - truth[1460:]).mean() < 2


@pytest.mark.parametrize(("step", "count", "length"), [("1d", 84, 7), ("1h", 1200, 24)])
def test_dates_with_a_time_zone_may_cross_a_clock_change(step, count, length):
    ends = datetime(2023, 10, 1), datetime(2024, 1, 1)
    dates = pl.datetime_range(*ends, step, time_zone="America/Chicago", eager=True)[:count]
    y = 10 + np.arange(count) % length + noise(count, 0.1)
    assert AutoFTS().fit(y, dates).findings_.seasons[0].length == length


def test_a_season_is_faint_before_it_is_clear():
    pattern, told = np.tile(WEEK - 100, 12) / 25, []
    for strength in np.linspace(0, 2, 21):
        found = AutoFTS(7).fit(100 + strength * pattern + noise(84)).findings_
        told.append("clear" if found.seasons else "faint" if found.faint_seasons else "none")
    assert [kind for kind, _ in groupby(told)] == ["none", "faint", "clear"]


def test_noise_shows_next_to_nothing():
    found = [AutoFTS(7).fit(100 + noise(200, 5, seed)).findings_ for seed in range(100)]
    claims = [f.seasons or f.trend or f.odd_latest or f.outliers for f in found]
    assert sum(map(bool, claims)) <= 5


def test_gaps_keep_the_weekdays_aligned():
    y = weeks()
    y[np.random.default_rng(1).random(84) < 0.3] = np.nan
    y[30:50] = y[-2:] = np.nan
    assert_allclose(ahead(y), WEEK, atol=5)


def test_a_closing_day_stays_closed():
    y = weeks()
    y[6::7] = 0
    assert_allclose(ahead(y), [*WEEK[:6], 0], atol=4)


@pytest.mark.parametrize("places", [(0,), (40,), (40, 41), (82,), (83,)])
@pytest.mark.parametrize("value", [0, 400, 1e12])
def test_an_outlier_is_set_aside(places, value):
    y = weeks()
    y[list(places)] = value
    model = AutoFTS(7).fit(y)
    made = model.predict(7)
    assert model.findings_.outliers == places
    assert model.findings_.odd_latest == (places == (83,))
    # The very last points may start a new level, and the ranges say so.
    assert_allclose(made.mean, WEEK, atol=20 if places[0] > 81 else 4)
    assert places[0] > 81 or (made.upper[95] < WEEK + 20).all()


def test_an_outlier_is_set_aside_in_a_short_series():
    assert_allclose(ahead([10, 11, 10, 500, 11, 10, 11, 10, 11], None, 2), 10.5, atol=0.6)


def test_intermittent_demand_is_forecast_by_its_rate():
    rng = np.random.default_rng(0)
    model = AutoFTS(7).fit((rng.random(600) < 0.1) * rng.integers(5, 16, 600))
    assert model.findings_.intermittent
    assert model.findings_.outliers == ()
    assert model.predict(14).mean.mean() == pytest.approx(1, abs=0.35)


def test_a_falling_count_stops_at_zero():
    made = AutoFTS().fit(np.arange(100, 0, -4)).predict(30)
    assert made.mean[-1] < 0.5
    assert made.lower[95].min() == 0


def test_growth_stays_finite_over_the_longest_horizon():
    assert np.isfinite(AutoFTS().fit(2.0 ** np.arange(40)).predict(10_000).upper[95]).all()


def test_the_rules_learn_a_cycle_that_no_season_names():
    cycle = np.array([10.0, 30, 20, 12, 25])
    y = np.tile(cycle, 60) + noise(300)
    found = AutoFTS().fit(y).findings_
    assert found.rule_weight > 0.5
    assert found.rules[0].source == "own past"
    with_rules, without = (abs(ahead(y, None, 5, rules=on) - cycle).mean() for on in (True, False))
    assert with_rules < without / 3


def test_rules_that_do_not_help_change_little_and_are_not_told():
    assert_allclose(ahead(weeks()), ahead(weeks(), rules=False), atol=1)
    assert AutoFTS(7).fit(weeks()).findings_.rules == ()


@pytest.mark.parametrize("late", [[0.3], [0.5, 0.3, 0.1], [0.5, np.nan, 0.1]])
def test_latest_points_that_are_still_being_reported_are_noticed(late):
    y = weeks()
    y[-len(late) :] *= late
    assert AutoFTS(7).fit(y).findings_.odd_latest == len(late)


@pytest.mark.parametrize("shift", [0, -200])
def test_a_holiday_is_learned_and_forecast(shift):
    dates = days(1815)  # Up to 20 December 2023.
    christmas = np.char.endswith(dates.astype(str), "12-25")
    model = AutoFTS(7, holidays="us").fit(100 + shift - 60 * christmas + noise(1815, 3), dates)
    strongest = model.findings_.holidays[0]
    assert (strongest.name, strongest.count) == ("Christmas Day", 4)
    assert strongest.change == pytest.approx(-60, abs=4)
    assert_allclose(model.predict(6).mean - shift, [100, 100, 100, 100, 40, 100], atol=4)
    assert_allclose(model.fitted_[christmas] - shift, 40, atol=4)


def test_a_series_of_nothing_but_holidays_is_still_forecast():
    model = AutoFTS(holidays="DE-by").fit([8, 8], days(2, "2023-12-25"))
    assert_allclose(model.predict(10).mean, 8)


def test_iowa_is_quietest_on_thanksgiving_and_christmas(real_data):
    table = pl.read_csv(real_data / "ed_iowa_daily.csv", try_parse_dates=True)
    found = AutoFTS(holidays="US").fit(table["y"], table["ds"]).findings_
    assert {each.name for each in found.holidays[:2]} == {"Thanksgiving Day", "Christmas Day"}


def test_new_yorks_last_five_days_are_odd(real_data):
    y = pl.read_csv(real_data / "covid_admissions_nyc.csv")["HOSPITALIZED_COUNT"]
    assert [AutoFTS(7).fit(part).findings_.odd_latest for part in (y, y[:-5])] == [5, 0]


@pytest.mark.parametrize(
    ("options", "y", "dates", "cause"),
    [
        ({}, [np.nan], None, "no value"),
        ({}, [], None, "no value"),
        ({"season_length": 0}, WEEK, None, "season_length=0"),
        ({"season_length": 7.5}, WEEK, None, "season_length=7.5"),
        ({"order": 0}, WEEK, None, "order=0"),
        ({"partitions": 14}, WEEK, None, "from 2 to 9"),
        ({}, WEEK, days(6), "6 dates for 7 values"),
        ({}, WEEK, days(7)[::-1], "out of order"),
        ({}, WEEK, np.arange(7), "numbers"),
        ({}, WEEK, ["soon"] * 7, "cannot be read"),
        ({"holidays": "US"}, WEEK, None, "needs dates"),
        ({"holidays": "US"}, WEEK, np.arange("2001", "2008", dtype="M8[Y]"), "several values"),
        ({"holidays": "Narnia"}, WEEK, days(7), "not a known country"),
        ({"holidays": "DE-XX"}, WEEK, days(7), "no region XX"),
    ],
)
def test_bad_input_is_refused(options, y, dates, cause):
    with pytest.raises(InputError, match=cause):
        AutoFTS(**options).fit(y, dates)


def test_predicting_before_fitting_is_refused():
    with pytest.raises(InputError, match="Call fit"):
        AutoFTS().predict(3)


def test_closing_days_are_exactly_zero():
    y = np.random.default_rng(0).poisson(np.tile([50, 52, 49, 51, 50, 0, 0], 15))
    made = AutoFTS(7).fit(y).predict(7)
    assert made.mean[5:].tolist() == [0, 0]
    assert (made.upper[80][5:] < 0.5).all()
    assert (made.chance_above(0)[5:] < 0.05).all()


def test_an_exact_season_comes_back_without_dust():
    week = [5.1, 4, 3.3, 3, 4.7, 2, 0]
    assert ahead(week * 4).tolist() == week


def test_two_weeks_give_intervals_as_narrow_as_their_noise():
    made = AutoFTS(7).fit(weeks(2)).predict(7)
    assert (made.lower[95] < WEEK).all() and (made.upper[95] > WEEK).all()
    assert (made.upper[80] - made.lower[80]).mean() < 25


def test_two_exact_weeks_leave_no_doubt():
    assert AutoFTS(7).fit(np.tile(WEEK, 2)).predict(7).upper[95].tolist() == WEEK.tolist()


def test_working_days_have_a_week_of_five():
    dates = np.busday_offset("2023-08-21", np.arange(90))
    model = AutoFTS(holidays="US").fit(np.tile(WEEK[2:], 18), dates)
    assert_allclose(model.predict(5).mean, WEEK[2:])


def test_a_value_too_large_to_add_up_is_refused():
    with pytest.raises(InputError, match="position 1 is beyond the limit"):
        AutoFTS().fit([1, 1.7e308])
