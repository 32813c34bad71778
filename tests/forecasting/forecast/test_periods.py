"""Totals by calendar period, and quantiles."""

from datetime import date

import dask.dataframe as dd
import numpy as np
import polars as pl
import pytest

import penumbral as pn
from tests.command import run_json
from tests.forecasting.samples import daily, wards, weekly_arrivals
from tests.results import ARRIVALS


def test_the_year_ends_at_what_has_come_and_the_rest():
    found = run_json("forecast", ARRIVALS, "--totals-by", "year")
    came = pl.read_csv(ARRIVALS, try_parse_dates=True).filter(pl.nth(0).dt.year() == 2025)[:, 1]
    (year,) = found["periods"]
    assert (year["period"], year["so_far"]) == ("2025", came.sum())
    assert found["forecast"][-1]["ds"] == "2025-12-31"
    assert year["total"] == pytest.approx(came.sum() + found["totals"][0]["total"], rel=0.005)
    assert year["total-hi-80"] == pytest.approx(came.sum() + found["totals"][0]["total-hi-80"])


def test_only_whole_periods_are_listed():
    periods = pn.forecast(daily([10] * 45), 60, totals_by="month").periods()
    assert periods["period", "so_far", "total"].rows() == [
        ("2024-02", 140, 290),
        ("2024-03", 0, 310),
    ]


def test_a_short_horizon_grows_to_finish_the_period():
    result = pn.forecast(daily([10] * 45), 3, totals_by="quarter")
    assert result.periods()["period", "total"].rows() == [("2024-Q1", 910)]
    assert "h=3 became 46" in result.notes[-1]


def test_a_gap_in_the_period_is_no_zero():
    result = pn.forecast(daily([10] * 40 + [np.nan] + [10] * 4), totals_by="month")
    assert result.periods()["so_far", "total"].row(0) == (130, 290)


def test_the_periods_of_sums_add_up_also_where_a_report_is_late():
    periods = pn.forecast(wards(3), totals_by="month", total=True).periods()
    wide = periods.pivot("unique_id", index="period", values="total")
    np.testing.assert_allclose(wide.drop("period", "Total").sum_horizontal(), wide["Total"])


def test_a_months_range_holds_about_its_share():
    rows = np.random.default_rng(0).poisson(30, (150, 182))
    past = pl.concat(daily(row[:160], f"s{at}") for at, row in enumerate(rows))
    june = pn.forecast(past, totals_by="month").periods()
    came = rows[:, (date(2024, 6, 1) - date(2024, 1, 1)).days :].sum(axis=1)
    held = (june["total-lo-80"].to_numpy() <= came) & (came <= june["total-hi-80"].to_numpy())
    assert 0.7 < held.mean() < 0.92


@pytest.mark.parametrize(
    ("data", "cause"),
    [([1, 2, 3], "dated steps"), (daily([1] * 9).with_columns(y=pl.lit("5%")), "percentages")],
)
def test_periods_without_meaning_are_refused(data, cause):
    with pytest.raises(pn.InputError, match=cause):
        pn.forecast(data, totals_by="year")


@pytest.mark.parametrize("options", [{"totals_by": "year"}, {"subtotals": "unique_id"}])
def test_dask_refuses_what_needs_all_series(options):
    with pytest.raises(pn.InputError, match="in memory"):
        pn.forecast(dd.from_pandas(wards(2).to_pandas(), npartitions=2), **options)


def test_quantiles_are_the_ends_of_ranges_and_the_same_on_dask():
    frame = wards(2)
    result = pn.forecast(frame, 5, quantiles=[0.1, 0.975])
    np.testing.assert_allclose(result.table()["forecast-q-10"], result.table()["forecast-lo-80"])
    np.testing.assert_allclose(result.totals()["total-q-97.5"], result.totals()["total-hi-95"])
    lazy = pn.forecast(dd.from_pandas(frame.to_pandas(), npartitions=2), 5, quantiles=[0.1, 0.975])
    on_dask = lazy.compute().sort_values(["unique_id", "ds"])
    np.testing.assert_allclose(on_dask["forecast-q-10"], result.table()["forecast-q-10"])


def test_a_stock_level_of_sparse_demand_is_whole_and_mostly_enough():
    rows = np.random.default_rng(1).poisson(0.3, (200, 134))
    past = pl.concat(daily(row[:120], f"s{at}") for at, row in enumerate(rows))
    result = pn.forecast(past, 14, quantiles=[0.5, 0.95], level=None)
    stock = result.totals()["total-q-95"].to_numpy()
    assert (stock == stock.round()).all()
    assert 0.92 <= (rows[:, 120:].sum(axis=1) <= stock).mean() < 1
    assert result.table()["forecast-q-50"].median() == 0
    assert result.table()["forecast"].mean() == pytest.approx(0.3, rel=0.12)


def test_a_backtest_scores_each_quantile_by_its_pinball_loss():
    tested = pn.backtest(daily(weekly_arrivals()), 7, n_windows=2, quantiles=0.9)
    rows = tested.forecasts().filter(model="auto")
    misses = (rows["y"] - rows["forecast-q-90"]).to_list()
    losses = [0.9 * miss if miss > 0 else -0.1 * miss for miss in misses]
    assert tested.table()["pinball-90"][0] == pytest.approx(np.mean(losses))


def test_a_percentage_is_no_quantile():
    with pytest.raises(pn.InputError, match=r"quantiles=\[0.5, 0.95\]"):
        pn.forecast([1, 2, 3], quantiles=95)


@pytest.mark.parametrize("with_sum", [False, True])
def test_what_an_ended_series_had_this_year_counts_in_the_years_total(with_sum):
    rows = [daily([10] * 140, "a"), daily([5] * 140, "b"), daily([7] * 60, "old")]
    rows += [daily([22] * 60 + [15] * 80, "All")] * with_sum
    periods = pn.forecast(pl.concat(rows), total=True, totals_by="year", model="naive").periods()
    assert periods["unique_id", "so_far", "total"].rows() == [
        ("a", 1400, 3660),
        ("b", 700, 1830),
        ("Total", 2520, 5910),
        ("old", 420, 420),
    ]


def test_means_are_not_added_up_by_period():
    with pytest.raises(pn.InputError, match="means have no sum"):
        pn.forecast(daily([10] * 140), freq="week", aggregate="mean", totals_by="year")


def to_date(name, seed):
    steps = daily(np.random.default_rng(seed).poisson(100, 105), name)
    return steps.with_columns(pl.col("y").cum_sum().over(pl.col("ds").dt.month()))


@pytest.mark.parametrize("model", ["auto", "naive"])
def test_a_running_total_is_not_added_up_by_period(model):
    with pytest.raises(pn.InputError, match="already are a running total"):
        pn.forecast(to_date("a", 0), totals_by="month", model=model)


def test_the_sum_of_running_totals_has_no_total_over_time():
    frame = pl.concat([to_date("a", 0), to_date("b", 1), daily(weekly_arrivals(0, 105), "c")])
    result = pn.forecast(frame, total=True, totals_by="month")
    assert result.totals()["total"].is_null().to_list() == [True, True, False, True]
    assert result.periods()["unique_id"].to_list() == ["c"]
    first = result.table().filter(unique_id="Total").row(0, named=True)
    assert first["forecast"] == pytest.approx(2 * 1_500 + 130, rel=0.05)
    assert first["forecast"] - 100 < first["forecast-lo-80"] < first["forecast"]
    assert "in total" not in " ".join(result.document().summary)


def test_explanatory_values_that_do_not_finish_the_period_are_named():
    frame = daily(weekly_arrivals()).with_columns(heat=pl.int_range(pl.len()) % 5)
    with pytest.raises(pn.InputError, match="known for 7"):
        pn.forecast(frame[:133], X_df=frame[133:]["ds", "heat"], totals_by="year")
