"""The rules on the calendar and on what users know, on series whose truth is known."""

from datetime import date

import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_allclose
from scipy.signal import lfilter

import penumbral as pn
from penumbral.examples import FOLDER
from tests.paths import INPUTS

WEEK = np.array([130.0, 120, 110, 110, 100, 70, 60])
MONDAY = np.datetime64("2021-01-04")


def noisy(truth, size=0.04, seed=0):
    return truth * np.random.default_rng(seed).lognormal(0, size, len(truth))


def daily(truth, h, size=0.04, **columns):
    """Return a frame whose last ``h`` values are unknown."""
    y = np.r_[noisy(truth[:-h], size), np.full(h, np.nan)]
    return pl.DataFrame({"ds": MONDAY + np.arange(len(y)), "y": y, **columns}, nan_to_null=True)


def on(result, day):
    return result.table().filter(ds=date.fromisoformat(day))["forecast"].item()


def from_file(name, h=None, until=None, **options):
    return pn.forecast(pn.read_series(INPUTS / f"series_{name}.csv", until=until), h, **options)


def spells(count, lasting, seed):
    """Noise of size 1, each value of which keeps the share ``lasting`` of the one before."""
    shocks = np.random.default_rng(seed).normal(0, np.sqrt(1 - lasting**2), count)
    return lfilter([1], [1, -lasting], shocks)


@pytest.mark.parametrize("lasting", [0.7, 0.95])
def test_spells_of_weather_neither_hide_a_year_nor_feign_one(lasting):
    days = np.arange(4 * 365)
    year = 3 * np.sin(2 * np.pi * days / 365.25)

    def yearly(values):
        seasons = pn.AutoFTS().fit(values, MONDAY + days).findings_.seasons
        return 365 in [season.length for season in seasons]

    noises = [spells(len(days), lasting, seed) for seed in range(10)]
    assert sum(yearly(year + noise) for noise in noises) >= 9
    assert sum(map(yearly, noises)) <= 2


def test_weekends_that_closed_a_month_ago():
    weeks = from_file("weekends_close").prediction.mean.reshape(2, 7)
    assert_allclose(weeks[:, :5], 50, atol=5)
    assert (weeks[:, 5:] < 10).all()


def test_a_season_seen_for_23_months():
    assert on(from_file("23_months"), "2025-08-01") > 45


def test_each_first_of_the_month_is_learned_and_is_no_outlier():
    result = from_file("first_of_month")
    assert_allclose(result.prediction.mean[0], np.where(np.arange(14) == 5, 400, 100), rtol=0.03)
    assert result.series().findings.outliers == ()
    assert result.series().findings.rules[0].condition == "on the 1st of the month"


def test_business_days_have_a_time_of_year():
    result = from_file("business_days_year", 30)
    assert on(result, "2023-12-04") > 150 and on(result, "2023-11-28") < 110


def test_a_holiday_does_not_get_mondays_peak_on_top():
    result = from_file("holiday_mondays", until="2023-12-31", holidays="GB-ENG")
    assert on(result, "2024-01-01") < 310 and on(result, "2024-01-08") > 380


def test_the_history_confirms_the_regional_holidays_that_it_keeps():
    result = from_file("holiday_mondays", holidays="GB")
    names = " ".join(holiday.name for holiday in result.series().findings.holidays)
    assert on(result, "2025-08-25") < 310
    assert "Easter Monday" in names and "Andrew" not in names and "Patrick" not in names


def test_strikes():
    events = INPUTS / "series_strikes_events.csv"
    result = pn.forecast(
        INPUTS / "series_strikes.csv", events=events, exclude="2024-07-01..2024-09-15"
    )
    assert_allclose([on(result, f"2024-12-0{day}") for day in (4, 5, 6)], 60, atol=8)
    assert on(result, "2024-12-02") == pytest.approx(130, abs=8)


@pytest.mark.parametrize(
    ("days", "words"),
    [
        (["2021-12-25", "2022-12-25", "2023-12-25"], "on the 25th of December"),
        (["2021-11-25", "2022-11-24", "2023-11-23"], "Thursday of November"),
        (["2021-04-02", "2022-04-15", "2023-04-07", "2024-03-29"], "on Good Friday"),
    ],
)
def test_a_yearly_day_is_learned_unasked(days, words):
    places = (np.array(days, "M8[D]") - MONDAY).astype(int)
    truth = np.resize(WEEK, places[-1] + 2)
    truth[places] *= 0.3
    series = pn.forecast(daily(truth, 7).drop_nulls(), 7).series()
    assert_allclose(series.prediction.mean, truth[-7:], rtol=0.1)
    assert words in series.findings.rules[0].condition and series.findings.outliers == ()


def test_one_wild_day_does_not_recur():
    truth = np.resize(WEEK, 1090)
    truth[355] *= 5
    series = pn.forecast(daily(truth, 14).drop_nulls(), 14).series()
    assert_allclose(series.prediction.mean, truth[-14:], rtol=0.04)
    assert series.findings.outliers == (355,)


def test_a_month_end_is_learned_from_a_few_months():
    dates = MONDAY + np.arange(150)
    truth = 50 + 100.0 * ((dates + 1).astype("M8[M]") != dates.astype("M8[M]"))
    assert_allclose(
        pn.forecast(daily(truth, 7).drop_nulls(), 7).prediction.mean[0], truth[-7:], rtol=0.08
    )


def test_hours_have_holidays_and_a_time_of_year():
    times = np.arange("2021-01-01", "2023-12-28", dtype="M8[h]")
    hours, christmas = times.astype(int), times.astype("M8[D]").astype(str)
    truth = (100 + 50 * np.sin(hours * np.pi / 12)) * (1 + 0.3 * np.cos(hours * np.pi / 4383))
    truth *= np.where(np.char.endswith(christmas, "12-25"), 0.5, 1)
    model = pn.AutoFTS().fit(noisy(truth[:-120]), times[:-120])
    assert_allclose(model.predict(120).mean, truth[-120:], rtol=0.06)
    assert any("December" in rule.condition for rule in model.findings_.rules)


@pytest.mark.parametrize("shift", [0, -150])
def test_demand_that_rises_in_both_cold_and_heat(shift):
    temperature = np.random.default_rng(1).uniform(0, 35, 407)
    truth = np.resize(WEEK, 407) * (1 + ((temperature - 18) / 30) ** 2)
    frame = daily(truth, 7, 0.02, temperature=temperature).with_columns(pl.col("y") + shift)
    series = pn.forecast(frame, using="temperature").series()
    assert abs(series.prediction.mean - shift - truth[-7:]).mean() < (4 if shift else 1.5)
    hot, cold = (
        next(rule for rule in series.findings.rules if f"is very {word}" in rule.condition)
        for word in ("hot", "cold")
    )
    assert hot.change > 15 and cold.change > 15


def test_a_column_that_goes_beyond_its_past_is_followed():
    price = np.r_[np.random.default_rng(1).uniform(8, 12, 200), 13, 7]
    truth = 100 * np.exp(-0.1 * price)
    made = pn.forecast(daily(truth, 2, 0.02, price=price), using="price")
    assert_allclose(made.prediction.mean[0], truth[-2:], rtol=0.04)


def test_two_columns_that_tell_the_same_are_not_both_dropped():
    x = np.random.default_rng(1).normal(size=207)
    truth = 100 * np.exp(0.2 * x)
    made = pn.forecast(daily(truth, 7, a=x, b=2 * x + 1), using=["a", "b"])
    assert_allclose(made.prediction.mean[0], truth[-7:], rtol=0.04)


def test_a_category_is_told_against_the_commonest():
    sky = np.random.default_rng(1).choice(["sun", "rain", "snow"], 214, p=[0.6, 0.3, 0.1])
    truth = np.resize(WEEK, 214) * np.select([sky == "rain", sky == "snow"], [0.8, 0.5], 1)
    series = pn.forecast(daily(truth, 14, sky=sky), using="sky").series()
    shares = {
        rule.condition: rule.share for rule in series.findings.rules if rule.source == "columns"
    }
    assert shares == pytest.approx({"when sky is rain": -0.2, "when sky is snow": -0.5}, abs=0.03)
    assert_allclose(series.prediction.mean, truth[-14:], rtol=0.05)


def test_a_column_of_noise_changes_nothing_and_the_answer_says_so():
    frame = daily(np.resize(WEEK, 307), 7, noise=np.random.default_rng(5).normal(size=307))
    result, plain = pn.forecast(frame, using="noise"), pn.forecast(frame["ds", "y"].drop_nulls(), 7)
    assert np.array_equal(result.prediction.mean, plain.prediction.mean)
    assert "no clear effect of noise" in " ".join(result.document().summary)


def test_the_rarer_an_event_the_wider_its_range():
    widths = []
    for seen in (0, 1, 12):
        places = [*range(20, 20 + 23 * seen, 23), 302]
        truth = np.full(307, 100.0)
        truth[places] = 60
        events = pl.DataFrame({"event": "strike", "date": MONDAY + np.array(places)})
        made = pn.forecast(daily(truth, 7).drop_nulls(), 7, events=events).series().prediction
        width = (made.upper[80] - made.lower[80]) / made.mean
        widths.append(width[2] / width[3])
        assert made.mean[2] == pytest.approx(60 if seen else 100, abs=6)
    assert widths[0] > widths[1] > widths[2] > 1


def test_a_shop_that_closes_on_holidays_is_forecast_near_zero_there():
    dates = MONDAY + np.arange(1090)
    closed = np.char.endswith(dates.astype(str), "12-25")
    frame = daily(np.resize(WEEK, 1090) * ~closed, 7).drop_nulls()
    made = pn.forecast(frame, 7, holidays="DE").prediction.mean[0]
    assert_allclose(made, (np.resize(WEEK, 1090) * ~closed)[-7:], atol=4)


def test_without_rules_the_first_of_the_month_is_an_ordinary_day():
    series = from_file("first_of_month", rules=False).series()
    assert series.findings.rules == () and not series.findings.split.rules.any()
    assert series.prediction.mean.max() < 150


def test_the_parts_add_up_and_so_do_the_rules():
    result = pn.forecast(FOLDER / "arrivals.csv", holidays="US")
    series, tables = result.series(), {table.title: table for table in result.document().tables}
    split, parts = series.findings.split, tables["Level, season and rules"].frame
    assert_allclose(split.level + split.season + split.rules, series.prediction.mean)
    assert parts.columns == ["time", "level", "season", "rules", "forecast"]
    # A rule that moves no step by much is not told.
    untold = parts["rules"].sum() - tables["Rules"].frame["moved"].sum()
    assert abs(untold) < 0.015 * parts["forecast"].sum() < abs(parts["rules"].sum())
    assert "Rule: on Independence Day, the forecast is" in " ".join(result.document().summary)
