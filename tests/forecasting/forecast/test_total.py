import re
from datetime import date
from itertools import product

import numpy as np
import pandas as pd
import polars as pl
import pytest

import penumbral as pn
from tests.forecasting.samples import daily, weekly_arrivals
from tests.paths import INPUTS


def frame_of(**series):
    return pl.concat(daily(values, name) for name, values in series.items()).drop_nulls()


def by_series(result, column="forecast"):
    return result.table().pivot("unique_id", index="ds", values=column)


def assert_adds_up(result):
    wide, totals = by_series(result), result.totals_table()["total"]
    np.testing.assert_allclose(wide.drop("ds", "Total").sum_horizontal(), wide["Total"])
    assert totals[:-1].sum() == pytest.approx(totals[-1])


def test_the_total_of_skewed_series_estimates_their_sum():
    totals = []
    for rows in np.random.default_rng(0).lognormal(3, 1, (20, 3, 300)):
        result = pn.forecast(frame_of(**dict(zip("abc", rows, strict=True))), total=True)
        totals.append(result.totals()["total"][-1])
    assert np.mean(totals) == pytest.approx(3 * 14 * np.exp(3.5), rel=0.1)


@pytest.mark.parametrize(("shared", "deviation"), [(0, 2 * 5), (1, 4 * 5)])
def test_the_totals_range_follows_how_far_the_series_err_together(shared, deviation):
    noise = np.random.default_rng(1).normal(0, 5, (4, 400))
    rows = 100 + (noise[[0] * 4] if shared else noise)
    result = pn.forecast(frame_of(**dict(zip("abcd", rows, strict=True))), h=1, total=True)
    total = result.series("Total").prediction
    assert total.upper[80] - total.lower[80] == pytest.approx(2 * 1.28 * deviation, rel=0.25)


def test_a_missing_report_or_a_stopped_series_is_not_taken_for_a_fall():
    a, b, c = (weekly_arrivals(seed) for seed in range(3))
    whole = pn.forecast(frame_of(a=a, b=b, c=c), total=True)
    b[[-2, -3, -9]] = np.nan
    holed = pn.forecast(frame_of(a=a, b=b, c=c[:-20]), total=True, gaps="unknown")
    np.testing.assert_allclose(by_series(holed)["Total"], by_series(whole)["Total"], rtol=0.04)
    assert holed.series("Total").observed[-1] == a[-1] + b[-1]
    assert_adds_up(holed)


def test_a_day_on_which_one_shop_is_closed_has_no_row_and_adds_nothing():
    shut = np.where(np.arange(139) % 7 == 6, np.nan, 50.0)
    result = pn.forecast(frame_of(a=np.full(139, 20.0), b=shut), h=7, total=True, above=30)
    assert by_series(result)["b"].to_list() == [None, *[50] * 6]
    assert by_series(result)["Total"].to_list() == [20, *[70] * 6]
    assert result.totals()["total"].to_list() == [140, 300, 440]
    assert result.document().tables and result.sections()


@pytest.mark.parametrize("name", ["TOTAL", "city"])
def test_a_series_that_is_already_the_sum_is_not_counted_twice(name):
    a, b = weekly_arrivals(0), weekly_arrivals(1)
    result = pn.forecast(frame_of(a=a, b=b, **{name: a + b}), total=True)
    assert result.table().equals(pn.forecast(frame_of(a=a, b=b), total=True).table())
    assert f"{name!r} is the sum of the other series" in result.notes[-1]


def test_numbered_ids_of_a_pandas_frame_stand_beside_the_total():
    frame = pd.DataFrame({"unique_id": [1] * 9 + [2] * 9, "ds": [*range(9)] * 2, "y": range(18)})
    ids = pn.forecast(frame, h=1, total=True).to_frame()["unique_id"]
    assert ids.tolist() == ["1", "2", "Total"]


def test_the_total_heeds_the_events_of_its_series():
    strikes = np.isin(np.arange(140), [20, 21, 50, 75, 76, 100, 121])
    rows = {name: weekly_arrivals(k) * np.where(strikes, 0.5, 1) for k, name in enumerate("ab")}
    days = np.datetime64("2024-01-01") + np.append(np.flatnonzero(strikes), 140)
    events = pl.DataFrame({"event": "strike", "date": days})
    total = by_series(pn.forecast(frame_of(**rows), h=8, total=True, events=events))["Total"]
    assert total[0] / total[7] == pytest.approx(0.5, abs=0.08)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (daily([1, 2, 3]), "only one"),
        (frame_of(a=[1, 2, 3], total=[5, 5, 9]), "there is one already"),
        (pl.DataFrame({"unique_id": [*"aaabb"], "ds": [1, 2, 3, 1, 2], "y": 1}), "until='2'"),
        (daily([1, 2]).select("ds", a=pl.lit("9%"), b=pl.lit("7%")), "percentages"),
    ],
)
def test_a_sum_without_meaning_is_refused(data, cause):
    columns = {"target_col": ["a", "b"]} if "a" in data.columns else {}
    with pytest.raises(pn.InputError, match=cause):
        pn.forecast(data, total=True, **columns)


def wards(days=120):
    rng = np.random.default_rng(3)
    return {name: rng.lognormal(3, 0.5, days) for name in "abc"}


def test_a_backtest_gives_the_forecasts_that_the_total_would_have_given():
    rows = wards()
    tested = pn.backtest(frame_of(**rows), h=7, n_windows=2, total=True)
    earlier = frame_of(**{name: values[:-7] for name, values in rows.items()})
    made = pn.forecast(earlier, h=7, total=True).table()
    for name in (*"abc", "Total"):
        last = tested.forecasts(name).filter(model="auto", window=2)
        own, columns = made.filter(unique_id=name), ["forecast", "forecast-hi-80"]
        assert last["ds"].to_list() == own["ds"].to_list()
        np.testing.assert_allclose(last[columns], own[columns])
    np.testing.assert_allclose(last["y"], sum(rows.values())[-7:])
    scored = tested.table().filter(unique_id="Total", model="auto")["mae"].item()
    both = tested.forecasts("Total").filter(model="auto")
    assert scored == pytest.approx((both["y"] - both["forecast"]).abs().mean())


def test_a_backtest_scores_no_sum_that_lacks_a_report(tmp_path):
    rows = wards()
    rows["b"][-3] = np.nan
    tested = pn.backtest(
        frame_of(**rows), h=7, total=True, model=["auto", lambda y, h: [y[-1]] * h]
    )
    assert tested.forecasts("Total").filter(model="auto")["y"].null_count() == 1
    tested.save(tmp_path / "report.html")


def test_a_backtest_of_a_total_needs_one_end_and_says_which():
    rows = wards()
    frame = frame_of(**rows | {"c": rows["c"][:-5]})
    with pytest.raises(pn.InputError, match="end on different ones") as refusal:
        pn.backtest(frame, h=7, total=True)
    until = re.search(r"\d{4}-\d\d-\d\d", str(refusal.value))[0]
    assert "Total" in pn.backtest(pn.read_series(frame, until=until), h=7, total=True).ids


def test_a_promoted_product_keeps_its_forecast():
    columns = {"id_col": "product", "target_col": "units", "using": "promo"}
    result = pn.forecast(INPUTS / "plans/promo_total.csv", total=True, **columns)
    big = dict(result.table().filter(unique_id="Big")["ds", "forecast"].rows())
    assert big[date(2024, 12, 9)] == pytest.approx(4000, rel=0.07)
    assert big[date(2024, 12, 16)] == pytest.approx(1000, rel=0.07)


def test_a_late_start_is_no_jump_and_one_step_has_one_range():
    result = pn.forecast(INPUTS / "plans/late_starter.csv", 1, total=True)
    steps, totals = result.table(), result.totals()
    assert steps["forecast-hi-80"][-1] - steps["forecast-lo-80"][-1] < 25
    for end in ("lo-80", "hi-80", "lo-95", "hi-95"):
        np.testing.assert_allclose(steps[f"forecast-{end}"], totals[f"total-{end}"], rtol=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_a_steady_series_is_not_bent_by_a_wild_one(seed):
    rng = np.random.default_rng(seed)
    rows = {"steady": rng.normal(1000, 2, 200), "wild": rng.lognormal(6, 1, 200)}
    np.testing.assert_allclose(
        by_series(pn.forecast(frame_of(**rows), total=True))["steady"], 1000, atol=3
    )


def shops(names=("North", "South / Isles")):
    rng = np.random.default_rng(0)
    return pl.concat(
        daily(rng.poisson(20 * (1 + at), 90)).select(
            "ds", "y", region=pl.lit(region), kind=pl.lit(kind)
        )
        for at, (region, kind) in enumerate(product(names, ("tea", "jam", "oil")))
    )


def test_crossed_subtotals_add_up_and_their_ranges_fit_their_parts():
    keys = ["region", "kind"]
    result = pn.forecast(shops(), 7, id_col=keys, subtotals=keys)
    members = {
        "South / Isles / Total": [f"South / Isles / {kind}" for kind in ("tea", "jam", "oil")],
        "Total / jam": ["North / jam", "South / Isles / jam"],
        "Total": ["Total / tea", "Total / jam", "Total / oil"],
    }
    wide, totals = by_series(result), dict(result.totals()["unique_id", "total"].rows())
    widths = by_series(result, "forecast-hi-95") - by_series(result, "forecast-lo-95")
    assert len(totals) == 6 + 2 + 3 + 1
    for name, parts in members.items():
        np.testing.assert_allclose(wide[name], wide[parts].sum_horizontal())
        assert totals[name] == pytest.approx(sum(totals[part] for part in parts))
        assert (widths[name] <= widths[parts].sum_horizontal() + 1).all()
        assert (widths[name] >= widths[parts].max_horizontal() - 1).all()


def test_subtotals_that_the_file_has_are_not_counted_twice():
    keys, frame = ["region", "kind"], shops()
    given = frame.group_by("ds", "region").agg(pl.col("y").sum(), kind=pl.lit("TOTAL"))
    both = pl.concat([frame, given], how="diagonal")
    made = (
        pn.forecast(each, 3, id_col=keys, subtotals="region", rules=False) for each in (frame, both)
    )
    assert next(made).table().equals(next(made).table())


def test_a_subtotal_by_another_column_is_refused():
    with pytest.raises(pn.InputError, match="Choose from 'region', 'kind'"):
        pn.forecast(shops(), id_col=["region", "kind"], subtotals="y")


def test_one_capacity_is_not_that_of_the_total():
    chances = by_series(pn.forecast(frame_of(**wards()), total=True, above=30), "chance-above-30")
    assert (chances["a"].null_count(), chances["Total"].null_count()) == (0, 14)


def test_the_means_of_a_backtest_leave_out_the_sums():
    keys = ["region", "kind"]
    tested = pn.backtest(shops(), 7, n_windows=2, id_col=keys, subtotals="kind")
    parts = tested.table().filter(~pl.col("unique_id").str.contains("Total"), model="auto")
    assert parts.height == 6
    assert tested.overview()["mae"][0] == pytest.approx(parts["mae"].mean())


@pytest.mark.parametrize("over", [["kind"], ["region"], ["kind", "region", "both"]])
def test_sums_that_the_file_has_are_found_under_any_name(over):
    keys = ["region", "kind"]
    frame = pl.concat([shops(), shops(["West"]).filter(kind="tea")])
    kept = {"kind": ["region"], "region": ["kind"], "both": []}
    given = [frame.group_by("ds", *kept[each]).agg(pl.col("y").sum()) for each in over]
    both = pl.concat([frame, *given], how="diagonal").with_columns(pl.col(keys).fill_null("Alle"))
    made = (pn.forecast(x, 1, id_col=keys, total=True, model="naive") for x in (frame, both))
    assert next(made).table().equals(next(made).table())


@pytest.mark.parametrize("name", ["Total", "All"])
def test_a_sum_in_the_file_may_hold_a_series_that_has_ended(name):
    a, b, old = weekly_arrivals(0), weekly_arrivals(1), weekly_arrivals(2, 60)
    frame = frame_of(a=a, b=b, old=old, **{name: a + b + np.pad(old, (0, 80))})
    total = by_series(pn.forecast(frame, 1, total=True, model="naive"))["Total"]
    assert total[0] == pytest.approx(a[-1] + b[-1])


def test_the_total_of_the_one_series_that_goes_on_is_that_series():
    wide = by_series(pn.forecast(frame_of(a=weekly_arrivals(), old=[50] * 60), total=True))
    np.testing.assert_allclose(wide["Total"], wide["a"])


@pytest.mark.parametrize("name", ["Total", "All"])
def test_the_files_own_sum_is_not_averaged_in_with_its_parts(name):
    a, b = weekly_arrivals(0), weekly_arrivals(1)
    frames = frame_of(**{name: a + b}, a=a, b=b), frame_of(a=a, b=b)
    tested = [pn.backtest(x, 7, n_windows=2, model="naive").overview() for x in frames]
    assert tested[0].equals(tested[1])
    plans = [pn.forecast(x, 7, until="2024-05-01", model="naive") for x in frames]
    scored = [pn.backtest(x, saved=plan) for x, plan in zip(frames, plans, strict=True)]
    assert scored[0].overview().equals(scored[1].overview())
    assert scored[0].table().filter(pl.col("unique_id") != name).equals(scored[1].table())
