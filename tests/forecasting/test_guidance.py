"""Bounds, capacities and excluded stretches, as people type them."""

import shlex
from datetime import date

import numpy as np
import polars as pl
import pytest

import penumbral as pn
from penumbral.render.record import repeat_command
from tests.command import run_json
from tests.forecasting.samples import daily, wards, weekly_arrivals

ALL = ["forecast", "forecast-lo-95", "forecast-hi-95"]


def percentages(values):
    return daily(values).with_columns(y=pl.Series([f"{value:.2f}%" for value in values]))


@pytest.mark.parametrize("model", ["auto", "chen", "seasonal-naive"])
def test_bounds_hold_forecasts_ranges_totals_and_chances(model):
    result = pn.forecast(daily(weekly_arrivals()), model=model, bounds=(70, 110), above=110)
    values = result.table()[ALL].to_numpy()
    assert values.min() >= 70 and values.max() == 110
    assert result.table()["chance-above-110"].max() == 0
    assert result.prediction.chance_above(69.9).min() == 1
    assert 14 * 70 <= result.totals()["total-lo-95"].item() <= 14 * 110
    assert "outside bounds='70..110'" in result.notes[0]


def test_a_floor_below_zero_lets_a_falling_balance_pass_zero():
    balance = daily(np.random.default_rng(0).normal(np.linspace(600, 10, 60), 2).round())
    assert pn.forecast(balance, h=30).table()["forecast"].min() >= 0
    assert pn.forecast(balance, h=30, bounds="-100..").table()["forecast"].min() == -100


def test_a_percentage_that_has_passed_100_has_no_ceiling():
    values = np.random.default_rng(0).normal(99, 4, 90)
    assert pn.forecast(percentages(values)).table()["forecast-hi-95"].min() > 1


@pytest.mark.parametrize("bounds", ["..97%", "0..97", "0..0.97", (None, 97)])
def test_bounds_on_percentages_are_read_in_their_unit(bounds):
    values = np.random.default_rng(0).normal(95, 3, 90)
    assert pn.forecast(percentages(values), bounds=bounds).table()["forecast-hi-95"].max() == 0.97


@pytest.mark.parametrize(("level", "typed", "meant"), [(0.5, 0.8, 0.008), (0.5, 0.008, 0.008)])
def test_a_capacity_on_small_percentages_is_read_near_their_size(level, typed, meant):
    values = np.random.default_rng(0).normal(level, 0.1, 90)
    assert pn.forecast(percentages(values), above=typed).capacities.tolist() == [meant]


def test_each_series_has_its_own_capacity():
    table = pn.forecast(wards(3), above={"Ward 0": 100, "ward 2": "1,200"}).table()
    alone = pn.forecast(wards(3), above=100).table().filter(unique_id="ward 0")
    assert table.filter(unique_id="ward 0")["chance-above"].equals(alone["chance-above-100"])
    assert table["capacity"].unique(maintain_order=True).to_list() == [100, None, 1200]
    assert table.filter(unique_id="ward 1")["chance-above"].is_null().all()


@pytest.mark.parametrize(
    "exclude",
    ["2024-03..2024-04", ("2024-03-01", date(2024, 4, 30)), ["2024-03..2024-03", "2024-04"]],
)
def test_an_excluded_stretch_changes_neither_forecasts_nor_ranges(exclude):
    usual = weekly_arrivals()
    inside = (np.arange(140) >= 60) & (np.arange(140) < 121)
    gaps = pn.forecast(daily(np.where(inside, np.nan, usual)))
    result = pn.forecast(daily(np.where(inside, usual[::-1] / 3, usual)), exclude=exclude)
    assert result.table().equals(gaps.table())
    assert not np.isnan(result.series().observed).any()


def test_after_an_excluded_end_the_forecast_still_starts_after_the_last_value():
    values = np.append(weekly_arrivals(), np.zeros(21))
    result = pn.forecast(daily(values), h=1, exclude="2024-05-20..")
    assert result.table()["ds", "forecast"].row(0) == (date(2024, 6, 10), pytest.approx(130, abs=6))
    assert "off by" in " ".join(result.document().summary)


def test_a_stretch_outside_the_data_is_noted():
    notes = pn.forecast(daily(weekly_arrivals()), exclude="2020").notes
    assert "leaves nothing out: the data run from 2024-01-01 to 2024-05-19" in notes[0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"bounds": (5, 1)}, "not a floor and a higher ceiling"),
        ({"bounds": ".."}, "not a floor"),
        ({"bounds": "low..9"}, "not a floor"),
        ({"bounds": 40}, "not a floor"),
        ({"bounds": "..90%"}, "not written as percentages"),
        ({"above": "90%"}, "not written as percentages"),
        ({"above": "30,40"}, "not a capacity"),
        ({"above": {"ward 0": "many"}}, "not a capacity"),
        ({"above": {"ward 9": 3}}, "'ward 9', which is not a series"),
        ({"exclude": "2024-03..2024-02"}, "ends before it starts"),
        ({"exclude": "spring..summer"}, "not a time"),
        ({"exclude": ".."}, "not a stretch"),
        ({"exclude": "2024"}, "leaves too little of it"),
        ({"rules": False, "holidays": "US"}, "one or the other"),
    ],
)
def test_bad_guidance_is_refused(options, cause):
    with pytest.raises(pn.InputError, match=cause):
        pn.forecast(wards(2), **options)


def test_the_repeat_line_gives_the_same_forecast(tmp_path):
    path = tmp_path / "wards.csv"
    wards(2).write_csv(path)
    result = pn.forecast(
        path,
        total=True,
        rules=False,
        bounds=(None, 120),
        above={"ward 0": 100, "Total": 210.5},
        exclude=[("2024-02-01", "2024-02-10"), "2024-03-05"],
    )
    again = run_json(*shlex.split(repeat_command(result))[1:])
    assert again["format"] == 1
    for key in ("forecast", "chance-above"):
        assert [row[key] for row in again["forecast"]] == result.table()[key].to_list()


def test_a_list_of_two_months_is_two_stretches_and_a_tuple_is_one():
    def left_out(exclude):
        return np.isnan(
            pn.forecast(daily(weekly_arrivals()), exclude=exclude).series().values
        ).sum()

    assert left_out(["2024-01", "2024-03"]) == 31 + 31
    assert left_out(("2024-01", "2024-03")) == 31 + 29 + 31
