"""Planners' files that once got a confident wrong answer."""

from datetime import date, datetime

import polars as pl
import pytest

import penumbral as pn
from tests.command import run, run_json
from tests.paths import INPUTS


def printed(name, *options):
    return " ".join(run("forecast", INPUTS / name, *options).output.split())


def test_a_shop_is_forecast_for_its_opening_hours_only():
    result = pn.forecast(INPUTS / "series_opening_hours.csv", h=77)
    times = result.table()["ds"]
    assert times[0] == datetime(2024, 4, 15, 7) and set(times.dt.hour()) == set(range(7, 18))
    assert result.totals()["total"].item() / 7 == pytest.approx(327, rel=0.03)
    assert "over the 11 open hours" in printed("series_opening_hours.csv")


def test_a_percentage_is_shown_as_one_without_a_total_and_within_100():
    result = pn.forecast(INPUTS / "series_percent.csv")
    assert result.table()["forecast-hi-95"].max() == 1
    assert result.totals()["total"].to_list() == [None]
    text = printed("series_percent.csv", "--above", "92")
    assert "% on average" in text and "exceeding 92%" in text and "100.0%" in text
    assert "total" not in text


def test_a_capacity_in_percent_may_be_typed_in_three_ways():
    chances = []
    for typed in ("92%", "92", "0.92"):
        rows = run_json("forecast", INPUTS / "series_percent.csv", "--above", typed)["forecast"]
        chances.append([row[f"chance-above-{typed}"] for row in rows])
    assert chances[0] == chances[1] == chances[2] and min(chances[0]) > 0.3


def test_a_ward_that_stopped_is_named_and_on_request_forecast_for_the_same_dates():
    result = pn.forecast(INPUTS / "series_stopped_ward.csv", id_col="ward", gaps="unknown")
    firsts = result.table().group_by("unique_id").agg(pl.col("ds").min())
    assert firsts["ds"].to_list() == [date(2024, 7, 1)] * 3
    assert "C (Wed 15 May 2024)" in printed("series_stopped_ward.csv", "--id", "ward")
    assert result.series("C").check.actual[-1] == 10


def test_the_total_of_skewed_sales_estimates_their_sum_and_says_so():
    result = pn.forecast(INPUTS / "series_skewed.csv", h=90)
    assert result.totals()["total"].item() == pytest.approx(6900, rel=0.15)
    text = " ".join(result.document().summary)
    assert "for a typical day" in text and "more than the days' forecasts add up to" in text
    points_only = pn.forecast(INPUTS / "series_skewed.csv", h=90, level=None)
    assert points_only.totals()["total"].item() == result.totals()["total"].item()


@pytest.mark.parametrize("name", ["series_one_nonzero.csv", "series_closing_zeros.csv"])
@pytest.mark.parametrize("h", [4, 60])
def test_ranges_near_zero_keep_a_width(name, h):
    result = pn.forecast(INPUTS / name, h=h)
    for table, key in ((result.table(), "forecast"), (result.totals(), "total")):
        narrow, wide = (table[f"{key}-hi-{v}"] - table[f"{key}-lo-{v}"] for v in (80, 95))
        assert (narrow > 0).all() and (wide >= narrow).all() and (wide > 1.1 * narrow).any()


def test_a_month_to_date_total_restarts_and_is_not_added_up():
    result = pn.forecast(INPUTS / "series_month_to_date.csv", h=33)
    values = result.table()["forecast"]
    assert values[[0, 30, 31]].to_list() == pytest.approx([100, 3100, 100], rel=0.05)
    assert result.totals()["total"].to_list() == [None]
    assert "running total that restarts each month" in " ".join(result.document().summary)
