"""Occupancy from a row for each stay."""

import numpy as np
import polars as pl
import pytest

from penumbral import backtest, forecast, read_series
from tests.tables.series.support import ahead, refusal, upload

START, END = np.datetime64("2024-01-01", "m"), np.datetime64("2024-07-01", "m")
STAYS = ["came", "left"]
BEDS = {"acute": 60, "rehab": 40}


def hospital(unit="m"):
    """Every stay in two steady wards, from long before the extract to long after."""
    random, frames = np.random.default_rng(0), []
    for (ward, beds), days in zip(BEDS.items(), (2, 14), strict=True):
        count = 600 * beds // days
        came = START + random.integers(-200 * 1440, 400 * 1440, count)
        left = came + random.gamma(3, days * 480, count).astype(int)
        came, left = (each.astype(f"M8[{unit}]").astype("M8[us]") for each in (came, left))
        frames.append(pl.DataFrame({"ward": ward, "came": came, "left": left}))
    return pl.concat(frames)


def extract(stays, kind):
    start, end, came, left = START.item(), END.item(), pl.col("came"), pl.col("left")
    still_there = stays.filter(came < end).with_columns(pl.when(left < end).then(left))
    return {
        "admitted": still_there.filter(came >= start),
        "present": still_there.filter((left >= start) | left.is_null()),
        "followed up": stays.filter(came >= start, came < end),
        "finished": stays.filter(came >= start, left < end),
        "discharged": stays.filter(left >= start, left < end),
    }[kind]


@pytest.mark.parametrize("unit", ["m", "D"])
@pytest.mark.parametrize("kind", ["admitted", "present", "followed up", "finished", "discharged"])
def test_counts_are_those_of_the_whole_hospital(kind, unit):
    stays = hospital(unit)
    table = read_series(extract(stays, kind), stays=STAYS, id_col="ward")
    for ward, day, count in table.to_frame().rows():
        own, midnight = stays.filter(ward=ward), np.datetime64(day, "us") + np.timedelta64(1, "D")
        true = np.sum((own["came"].to_numpy() < midnight) & (own["left"].to_numpy() >= midnight))
        assert 0.9 * true <= count <= true
    assert np.diff(table.offsets).min() > 120
    first = table.future(1, table.steps_behind)
    assert set(first.astype("M8[D]").astype(str).ravel()) == {"2024-07-01"}


def test_a_finished_extract_shows_no_fall():
    source = extract(hospital(), "finished")
    result = forecast(source, stays=STAYS, id_col="ward", above=70, total=True)
    means = dict(result.to_frame().group_by("unique_id").agg(pl.col("forecast").mean()).rows())
    assert means == pytest.approx(BEDS | {"Total": 100}, rel=0.2)
    assert str(result.to_frame()["ds"].min()) == "2024-07-01"
    assert result.totals()["total"].is_null().all()
    assert len(backtest(source, stays=STAYS, h=7, n_windows=2).to_frame())


def test_hours_and_weeks():
    source = extract(hospital(), "admitted")
    assert ahead(read_series(source, stays=STAYS, freq="week"), 1) == ["2024-07-01"]
    hourly = read_series(source, stays=STAYS, freq="hour", until="2024-05-01")
    assert hourly.values[-1] == read_series(source, stays=STAYS, until="2024-05-01").values[-1]
    dates = extract(hospital("D"), "admitted")
    assert "need times of day" in refusal(dates, stays=STAYS, freq="hour")


def test_an_extract_taken_at_noon_has_no_count_for_that_night():
    source = extract(hospital(), "admitted").filter(pl.col("came") < pl.datetime(2024, 6, 30, 12))
    assert ahead(read_series(source, stays=STAYS), 1) == ["2024-06-30"]


def test_one_order_of_day_and_month_holds_for_both_columns():
    rows = [(f"{day:02}/01/2024", f"{day + 1:02}/01/2024") for day in range(1, 13)]
    table = read_series(upload([*rows, ("12/01/2024", "")], "came,left"), stays=STAYS)
    assert (table.values[-2:].tolist(), ahead(table, 1)) == ([1, 2], ["2024-01-13"])


@pytest.mark.parametrize(
    ("row", "options", "cause"),
    [
        (("2024-01-05", "2024-01-03"), {}, "row 4 ends before it starts"),
        (("2024-01-05", "soon"), {}, "'soon' is not a date"),
        (("", "2024-01-05"), {}, "is blank"),
        (("2024-01-05", ""), {"aggregate": "count"}, "Leave out aggregate="),
        (("2024-01-05", ""), {"stays": "came"}, "takes two columns"),
        (("2024-01-05", ""), {"stays": None}, "stays=['came', 'left']"),
    ],
)
def test_bad_stays_are_refused(row, options, cause):
    rows = [("2024-01-01", "2024-01-02"), ("2024-01-02", "2024-01-04"), row]
    assert cause in refusal(upload(rows, "came,left"), **{"stays": STAYS} | options)
