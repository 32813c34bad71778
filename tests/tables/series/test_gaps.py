"""An absent row may be a zero, a late report or the end of a series."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest

from penumbral import forecast, read_series
from tests.tables.series.support import ahead, each, refusal, upload, written

PLANS = Path(__file__).parents[2] / "inputs" / "plans"
DAYS = np.datetime64("2024-01-01") + np.arange(140)


def long(**series):
    """Daily series from one first day on. NaN makes no row."""
    frames = (
        pl.DataFrame({"unique_id": name, "ds": DAYS[: len(values)], "y": np.array(values, float)})
        for name, values in series.items()
    )
    return pl.concat(frames).drop_nans()


def counts(mean, size=140, seed=0):
    return np.random.default_rng(seed).poisson(mean, size)


def as_events(frame):
    """A row for each unit that was counted."""
    return frame[np.repeat(np.arange(len(frame)), frame["y"].cast(pl.Int64))].with_columns(y=1)


def test_parts_without_zero_rows():
    parts = PLANS / "parts_no_zero_rows.csv"
    assert "gaps='zero'" in refusal(parts, id_col="part")
    result = forecast(parts, id_col="part", total=True, gaps="zero")
    assert not result.skipped
    assert 400 < result.totals()["total"][-1] < 570


def test_a_replaced_product_is_named_and_not_forecast():
    result = forecast(PLANS / "replaced_product.csv", id_col="product", total=True)
    (ended,) = result.skipped
    assert "has ended" in ended.reason
    assert ended.name in " ".join(result.document().summary)
    assert ended.name not in result.to_frame()["unique_id"]
    assert result.totals()["total"][-1] == pytest.approx(4_800, rel=0.05)


@pytest.mark.parametrize("mean", [0.08, 0.3, 1.5])
@pytest.mark.parametrize("pack", [1, 12])
def test_absent_zeros_are_asked_about_and_come_back(mean, pack):
    whole = {name: pack * counts(mean, seed=seed) for seed, name in enumerate("abc")}
    whole["a"][[0, -1]] = pack
    export = long(**whole).filter(pl.col("y") > 0)
    assert "gaps='zero'" in refusal(export)
    expected = {name: values.tolist() for name, values in whole.items()}
    assert each(read_series(export, gaps="zero")) == expected
    wide = long(**whole).with_columns(pl.col("y").replace(0, None)).pivot("unique_id", index="ds")
    assert each(read_series(wide, target_col=[*whole], gaps="zero")) == expected
    for how in ("sum", "count"):
        assert each(read_series(as_events(export), freq="day", aggregate=how)) == expected
    assert 0 not in read_series(export, gaps="unknown").values


def test_one_sparse_series_is_asked_about_and_runs_on_to_the_cut():
    export = long(a=counts(0.1)).filter(pl.col("y") > 0)
    assert "gaps='zero'" in refusal(export)
    assert ahead(read_series(export, gaps="zero", until="2024-03-31"), 1) == ["2024-04-01"]


def test_nothing_is_asked_where_zero_is_far_off_or_has_its_own_rows():
    lost = np.where(np.random.default_rng(1).random(140) < 0.3, np.nan, 1)
    for values in (counts(40) * lost, counts(1) * lost, 1 + counts(1) * np.pi * lost):
        assert np.isnan(read_series(long(a=values)).values).any()


def test_a_word_for_not_known_is_never_a_zero():
    rows = zip(written(6), ["2", "", "n/a", "-", "1", "-"], strict=True)
    np.testing.assert_equal(read_series(upload(rows), gaps="zero").values, [2, 0, np.nan, 0, 1, 0])


def test_a_new_series_gets_no_long_past_of_zeros():
    export = long(a=counts(5), b=[np.nan] * 139 + [2], c=[np.nan] * 136 + [3, np.nan, 4, 5])
    found = each(read_series(export, gaps="zero"))
    assert (found["b"], found["c"]) == ([0, 2], [3, 0, 4, 5])


@pytest.mark.parametrize("how", [None, "sum", "count"])
def test_an_end_a_late_report_and_recorded_zeros(how):
    frame = long(on=counts(30), old=counts(30, 70), late=counts(30, 137))
    source, options = frame, {}
    if how:
        source, options = as_events(frame), {"freq": "day", "aggregate": how}
    table = read_series(source, **options)
    assert (table.ids, [*table.ended]) == (("on", "late"), ["old"])
    assert (table.steps_behind.tolist(), table.values.min() > 0) == ([0, 3], True)
    assert each(read_series(source, gaps="zero", **options))["old"][70:] == [0] * 70
    assert len(each(read_series(source, gaps="unknown", **options))["old"]) == 70
    assert not read_series(long(on=counts(30), idle=[*counts(30, 70), *[0] * 70])).ended


@pytest.mark.parametrize("events", [False, True])
def test_a_late_report_makes_no_low_last_week(events):
    frame = long(a=counts(30), b=counts(30), late=counts(30, 137))
    table = read_series(as_events(frame) if events else frame, freq="week", aggregate="sum")
    assert [len(values) for values in each(table).values()] == [20, 20, 19]


def test_a_mistyped_date_ends_no_other_series():
    frame = long(a=[*counts(30, 60), *[np.nan] * 79, 30], b=counts(30, 60), c=counts(30, 60))
    assert read_series(frame).ids == ("a", "b", "c")


def test_a_long_pause_before_is_no_end_now():
    seasonal = [*counts(30, 20), *[np.nan] * 50, *counts(30, 20)]
    assert not read_series(long(on=counts(30), seasonal=seasonal)).ended


def test_closing_zeros_with_a_mark_of_their_own_are_asked_about():
    rows = [(day, 7 * (at < 20), "A" if at < 20 else "F") for at, day in enumerate(written(25))]
    source = upload(rows, "date,kWh,quality")
    assert "'quality'" in refusal(source)
    table = read_series(source, gaps="unknown")
    assert (table.values.tolist(), table.steps_behind.tolist()) == ([7] * 20, [5])
    assert read_series(source, gaps="zero").values[-1] == 0


def test_a_name_in_two_spellings_makes_no_two_series_with_zeros():
    frame = long(nut=counts(30))
    typed = frame.with_columns(frame["unique_id"].scatter(9, "NUT"))
    assert "row 10 has 'NUT'" in refusal(typed, gaps="zero")
    assert read_series(long(a=counts(30), A=counts(30))).ids == ("a", "A")


def test_one_recorded_zero_does_not_settle_what_many_absent_rows_are():
    sales = long(a=counts(0.5), b=counts(0.3, seed=1)).filter(pl.col("y") > 0)
    sales[3, "y"] = 0
    assert "hardly ever has a 0" in refusal(sales)
