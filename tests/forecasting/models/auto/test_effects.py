"""Effects that a table's series share, that go beyond the past, or that fall in long steps."""

from datetime import date

import holidays
import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_allclose

import penumbral as pn

MONDAY = np.datetime64("2021-01-04")
SEASON = np.array([0.6, 0.6, 0.7, 0.8, 0.8, 0.9, 0.9, 0.9, 0.95, 1.1, 1.6, 2.6])
FLAT = np.ones(12)


def draws(count=12):
    return map(np.random.default_rng, range(count))


def table(rows, times, h=0, **columns):
    """Return series that end together. NaN marks a row before a start; ``h`` rows lie ahead."""
    rows = np.array(rows, float)
    count, n = rows.shape
    values = np.where(np.arange(n) < n - h, rows, np.nan)
    frame = pl.DataFrame(
        {
            "unique_id": np.arange(count).repeat(n),
            "ds": np.tile(times.astype("M8[D]"), count),
            "y": values.ravel(),
            **{name: np.broadcast_to(each, rows.shape).ravel() for name, each in columns.items()},
        },
        nan_to_null=True,
    )
    return frame.filter(~np.isnan(rows.ravel()))


def weeks(count, first=MONDAY):
    return first + 7 * np.arange(count)


def products(rng, shapes, young):
    """Return months up to an October. The last product has only ``young`` of them."""
    rows = 100 * np.tile(shapes, 5)[:, :58] * rng.lognormal(0, 0.05, (len(shapes), 58))
    rows[-1, :-young] = np.nan
    return table(rows.round(), np.datetime64("2021-01") + np.arange(58))


def test_a_new_product_borrows_the_season_of_its_siblings():
    for rng in draws():
        new = pn.forecast(products(rng, [SEASON] * 12, 8), 2).series(11)
        assert_allclose(new.prediction.mean, [160, 260], rtol=0.15)
    (season,) = new.findings.seasons
    assert_allclose(np.roll(season.effects, 2), SEASON / SEASON.mean() - 1, atol=0.15)
    assert new.findings.split.season[1] > 140


def test_a_series_whose_past_shows_no_such_season_does_not_get_it():
    for rng in draws():
        made = pn.forecast(products(rng, [SEASON] * 8 + [FLAT] * 4, 22), 2).prediction.mean
        assert_allclose(made[8:], 100, rtol=0.15)
        assert_allclose(made[:8, 1], 260, rtol=0.15)


def test_a_shock_that_hit_every_series_once_is_no_season():
    for rng in draws():
        rows = 100 * rng.lognormal(0, 0.05, (20, 150)) * rng.lognormal(0, 0.02, 150)
        rows[:, 101:104] *= 0.5
        assert_allclose(
            pn.forecast(table(rows, weeks(150)), 8).prediction.mean.mean(0), 100, rtol=0.1
        )


def test_a_new_product_borrows_the_response_to_prices_and_promotions():
    for rng in draws():
        cuts = rng.choice([1, 1, 0.9, 0.8, 0.7], (15, 42))
        promoted = rng.random(cuts.shape) < 0.2
        cuts[-1], promoted[-1] = [*[1] * 41, 0.7], np.arange(42) == 40
        truth = rng.uniform(50, 500, (15, 1)) * cuts**-2.5 * np.where(promoted, 1.5, 1)
        rows = truth * rng.lognormal(0, 0.1, truth.shape)
        rows[-1, :28] = np.nan
        prices = cuts * rng.uniform(1, 50, (15, 1))
        frame = table(rows, weeks(42), 2, price=prices, promoted=1 * promoted)
        result = pn.forecast(frame, using=["price", "promoted"])
        assert_allclose(result.prediction.mean[-1], truth[-1, -2:], rtol=0.2)
    assert {rule.support for rule in result.series(14).findings.rules[:2]} == {0}


def test_spending_counts_against_each_series_own_budget():
    for rng in draws(4):
        effort = rng.uniform(0.2, 1, (8, 42)) * (rng.random((8, 42)) < 0.4)
        effort[:, -1], budgets = 0.8, 10.0 ** np.arange(8)[:, np.newaxis]
        truth = 100 * (1 + effort)
        frame = table(truth * rng.lognormal(0, 0.05, (8, 42)), weeks(42), 2, spent=effort * budgets)
        assert_allclose(pn.forecast(frame, using="spent").prediction.mean, truth[:, -2:], rtol=0.15)


def test_flat_and_tiny_series_do_not_spoil_their_table():
    for rng in draws(4):
        rows, x = rng.poisson(30, (6, 203)).astype(float), rng.normal(5, 1, (6, 203))
        rows[0], rows[1, :-6], x[1], rows[2] = 5, np.nan, rng.normal(0, 100, 203), 0
        rows[1, -6:-3] = 3, 300, 30
        frame = table(rows, MONDAY + np.arange(203), 3, x=x)
        made = pn.forecast(frame, using="x", holidays="US").prediction.mean
        assert_allclose(made[[0, 2]], [[5] * 3, [0] * 3], atol=0.1)
        assert made[1].max() < 300 and abs(made[3:] - 30).max() < 6


def test_series_that_respond_in_opposite_ways_keep_their_own_effects():
    for rng in draws(4):
        heat = rng.uniform(0, 30, 103)
        truth = 100 * np.exp(np.outer([0.03] * 6 + [-0.03] * 3 + [0] * 3, heat - 15))
        frame = table(truth * rng.lognormal(0, 0.05, truth.shape), weeks(103), 3, heat=heat)
        assert_allclose(pn.forecast(frame, using="heat").prediction.mean, truth[:, -3:], rtol=0.1)


def test_a_column_of_noise_is_not_used_because_many_series_err_together():
    used = 0
    for rng in draws():
        rows = 100 * rng.lognormal(0, 0.03, (30, 62)) * rng.lognormal(0, 0.1, 62)
        frame = table(rows, weeks(62), 2, noise=rng.normal(size=62))
        used += bool(pn.forecast(frame, using="noise").series().findings.drivers_used)
    assert used <= 2


def test_a_new_shop_borrows_the_holidays_and_the_week():
    days = np.arange("2021-01-01", "2023-12-29", dtype="M8[D]")
    week = np.resize([1.3, 1.5, 0.6, 0.9, 0.9, 0.9, 0.9], len(days))
    truth = 100 * week * np.where(np.char.endswith(days.astype(str), "12-25"), 0.4, 1)
    for rng in draws(4):
        rows = truth * rng.lognormal(0, 0.05, (6, len(days)))
        rows[-1, :-17] = np.nan
        made = pn.forecast(table(rows[:, :-7], days[:-7]), 7, holidays="US").prediction.mean
        assert_allclose(made[-1], truth[-7:], rtol=0.15)


@pytest.mark.parametrize("plateau", [2.35, 9])
def test_a_price_above_any_seen_never_raises_demand_and_widens_its_range(plateau):
    usual = [1.5, 1.8, 2, 2, 2.3, 2.3, 2.5, 2.5, 2.5, 2.6, 2.6, 2.7]
    beyond, wider = [], []
    for rng in draws(30):
        price = np.r_[rng.choice(usual, 110), 2.7, 3.5, 30]
        units = 950 * (np.minimum(price, plateau) / 2.35) ** -5 * rng.lognormal(0, 0.35, 113)
        made = pn.forecast(table([units], weeks(113), 3, price=price), using="price").series()
        mean, widths = made.prediction.mean, made.prediction.deviation / made.prediction.mean
        assert mean[1:].max() < 1.15 * mean[0]
        beyond.append(mean[1])
        wider.append(widths[1] / widths[0])
    assert np.quantile(beyond, 0.9) <= 1100 and np.median(wider) > 1.1


def test_a_price_below_any_seen_does_not_explode():
    for rng in draws():
        price = np.r_[rng.uniform(2, 3, 100), 2, 0.01]
        units = 100 * np.exp(-2 * price) * rng.lognormal(0, 0.05, 102)
        made = pn.forecast(table([units], weeks(102), 2, price=price), using="price")
        assert 1 < np.divide(*made.prediction.mean[0, ::-1]) < 1.2 * np.e


def test_an_event_of_one_day_is_told_by_what_its_week_showed():
    days = [date(2024, 12, 27), date(2025, 12, 26)]
    for rng in draws():
        sales = rng.normal(1000, 12, 91)
        sales[[43, 45, 46, 47]] += [430, 200, 300, 740]
        frame = table([sales.round()], weeks(91, np.datetime64("2024-02-02")))
        result = pn.forecast(frame, 13, events=pl.DataFrame({"event": "Christmas", "date": days}))
        rule = next(each for each in result.series().findings.rules if each.source == "events")
        assert rule.share == pytest.approx(sales[47] / 1000 - 1, abs=0.04) and rule.support == 1
        assert 1500 < result.prediction.mean[0, 8] < 1900


@pytest.mark.parametrize(
    ("place", "name", "last"),
    [("PK", "Eid al-Fitr", "2027-03-10"), ("US", "Independence Day", "2026-07-03")],
)
def test_an_estimated_or_observed_holiday_keeps_its_effect(place, name, last):
    days = np.arange("2023-01-01", np.datetime64(last) + 1, dtype="M8[D]")
    known = holidays.country_holidays(place, years=range(2023, 2028), language="en_US")
    truth = np.where(np.isin(days, np.array(known.get_named(name), "M8[D]")), 40, 200)
    for rng in draws(5):
        model = pn.AutoFTS(holidays=place).fit(rng.poisson(truth[:-7]), days[:-7])
        assert truth[-1] == 40 and model.predict(7).mean[-1] == pytest.approx(40, abs=12)


def good_fridays():
    return np.array(holidays.GB(years=range(2015, 2025)).get_named("Good Friday"), "M8[D]")


def test_easter_moves_from_week_to_week():
    saturdays = weeks(329, np.datetime64("2018-01-06"))
    truth = np.where(np.isin(saturdays - 1, good_fridays()), 1500, 1000)
    for rng in draws():
        frame = pl.DataFrame({"week ending": saturdays[:-8], "sales": rng.normal(truth[:-8], 20)})
        assert_allclose(
            pn.forecast(frame, 8, holidays="GB").prediction.mean[0], truth[-8:], rtol=0.05
        )


def test_easter_moves_from_month_to_month():
    months = np.arange("2015-01", "2024-05", dtype="M8[M]")
    easter = np.where(np.isin(months, good_fridays().astype("M8[M]")), 1.3, 1)
    truth = 1000 * np.resize(SEASON, len(months)) * easter
    for rng in draws():
        frame = table([truth[:-4] * rng.lognormal(0, 0.02, len(months) - 4)], months[:-4])
        assert_allclose(
            pn.forecast(frame, 4, holidays="GB").prediction.mean[0], truth[-4:], rtol=0.1
        )


def test_a_falling_profit_passes_zero_but_a_count_or_a_decay_does_not():
    def lowest(values, **options):
        return pn.forecast(list(values), 12, **options).prediction.lower[80][0]

    for rng in draws():
        falling = np.linspace(120, 2.5, 60) + rng.uniform(-1, 1, 60)
        assert lowest(falling)[5] < -3
        assert lowest(falling.round()).min() >= 0 and lowest(falling, bounds=(0, None)).min() >= 0
        assert lowest(120 * 0.93 ** np.arange(60) * rng.lognormal(0, 0.05, 60)).min() >= 0


def test_a_series_without_future_values_is_skipped_and_the_others_go_on():
    price = np.random.default_rng(0).uniform(1, 2, (3, 34))
    frame = table(100 / price, weeks(34), 4, price=price)
    result = pn.forecast(
        frame.filter((pl.col("unique_id") != 1) | pl.col("y").is_not_null()), using="price"
    )
    assert_allclose(result.prediction.mean, 100 / price[[0, 2], -4:], rtol=0.05)
    assert [each.name for each in result.skipped] == ["1"]
    assert "needs future values of 'price'" in result.skipped[0].reason


def test_years_without_holidays_get_a_note():
    frame = table([np.resize([5, 6, 7], 150)], weeks(150, np.datetime64("2021-06-07")))
    assert "known there in 2 years from 2023 to 2024" in pn.forecast(frame, holidays="UA").notes[-1]
    assert not pn.forecast(frame, holidays="US").notes
    without_any = table([np.resize([5, 6, 7], 90)], weeks(90, np.datetime64("2023-01-02")))
    assert_allclose(pn.forecast(without_any, holidays="UA").prediction.mean, 6, atol=1.5)


def test_no_rule_is_told_as_learned_from_nothing():
    price = np.r_[np.random.default_rng(0).uniform(2, 3, 60), 1.5]
    summary = (
        pn.forecast(table([9e3 / price**5], weeks(61), 1, price=price), using="price")
        .document()
        .summary
    )
    told = next(each for each in summary if "lower than ever before" in each)
    assert "times as high" in told and "carried on from the values seen" in told
