from calendar import month_abbr
from datetime import datetime
from itertools import pairwise

import numpy as np
import pandas as pd
import polars as pl
import pytest

from penumbral import read_series
from penumbral.tables.source import Upload
from tests.tables.series.support import ahead, each, notes, refusal, upload, written

DAYS = written(12)
LONG = "unique_id,ds,y"


@pytest.mark.parametrize(
    "source",
    [
        [4, None, 6],
        np.array([4, np.nan, 6]),
        np.ma.masked_equal([4, 0, 6], 0),
        pd.Series([4, None, 6]),
        pl.Series([4, None, 6]),
        Upload("values.csv", b"y\n4\nNA\n6\n"),
    ],
)
def test_values_alone_are_steps(source):
    table = read_series(source)
    np.testing.assert_array_equal(table.values, [4, np.nan, 6])
    assert (table.ids, ahead(table)) == (("y",), ["4", "5"])


@pytest.mark.parametrize("source", [[], ["a"], np.ones((3, 2)), [1, np.inf], [np.nan], {"y": 1}])
def test_other_objects_are_refused(source):
    assert refusal(source).endswith(".")


def test_the_callers_array_is_not_shared():
    values = np.arange(5.0)
    assert not np.shares_memory(read_series(values).values, values)


def test_positions_in_a_frame_are_not_dates():
    frame = pl.DataFrame({"unique_id": "a", "ds": range(40_000, 40_009), "y": 1.0})
    assert ahead(read_series(frame), 1) == ["40009"]


def test_long_series_keep_their_names_and_spans():
    rows = [("007", day, 1) for day in DAYS[:3]] + [("NA", day, 2) for day in DAYS[5:7]]
    table = read_series(upload(sorted(rows, key=lambda row: row[1][::-1]), LONG))
    assert each(table) == {"007": [1, 1, 1], "NA": [2, 2]}
    assert ahead(table, 1) == ["2024-01-04", "2024-01-08"]


def test_each_monthly_series_keeps_its_own_day():
    rows = [
        (day, month, 1)
        for day in (1, 30, 31)
        for month in written(4, "month", start=datetime(2023, 10, day))
    ]
    expected = ["2024-02-01", "2024-03-01", "2024-02-29", "2024-03-30", "2024-02-29", "2024-03-31"]
    assert ahead(read_series(upload(rows, LONG))) == expected


def test_wide_series_and_both_at_once():
    rows = [(day, ward, 1, 2) for day in DAYS[:2] for ward in "AB"]
    source = upload(rows, "date,ward,in,out")
    table = read_series(source, id_col="Ward", target_col=["in", "OUT"])
    assert each(table) == {"A: in": [1, 1], "B: in": [1, 1], "A: out": [2, 2], "B: out": [2, 2]}
    table = read_series(source, target_col=["out", "in"], aggregate="sum")
    assert list(each(table).items()) == [("out", [4, 4]), ("in", [2, 2])]


def test_a_column_for_each_year():
    rows = [("Peru", 1, 2, 3), ("Chad", "", 5, 6)]
    table = read_series(upload(rows, "country,2001,2002,2003"))
    assert each(table) == {"Peru": [1, 2, 3], "Chad": [5, 6]}
    assert ahead(table, 1) == ["2004", "2004"]


def test_series_without_times():
    table = read_series(upload([("a", 1), ("b", 5), ("a", 2)], "name,value"), id_col="name")
    assert each(table) == {"a": [1, 2], "b": [5]}
    assert "No column holds dates" in notes(table)


def test_subtotals_are_left_out():
    rows = [(name, day, 1) for name in "ab" for day in (*DAYS[:2], "Subtotal")]
    assert each(read_series(upload(rows, LONG))) == {"a": [1, 1], "b": [1, 1]}


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([(DAYS[0], 1), (DAYS[0], 2)], "both have the time 2024-01-01"),
        ([(DAYS[0], 1), (DAYS[1], "many")], "'many' is not a number"),
        ([(DAYS[0], 1), ("2024-13-01", 2)], "is not a date"),
        ([(DAYS[0], ""), (DAYS[1], "NA")], "has no number"),
        ([(day, 1) for day in (*DAYS, "2204-01-13")], "mistyped"),
        ([(week, 1) for week in written(8, "week")], "more than one step"),
    ],
)
def test_one_bad_series_does_not_lose_the_others(rows, cause):
    before, after = ([(name, day, 3) for day in DAYS] for name in ("before", "after"))
    table = read_series(upload([*before, *(("bad", *row) for row in rows), *after], LONG))
    assert each(table) == {"before": [3] * 12, "after": [3] * 12}
    [skipped] = table.origin.skipped
    assert skipped.name == "bad"
    assert cause in skipped.reason


def test_a_few_daily_series_keep_business_days_on_their_weekdays():
    rows = [(name, day, 1) for name in range(20) for day in written(20, "business day")]
    table = read_series(upload(rows + [("daily", day, 1) for day in written(28)], LONG))
    assert table.frequency.name == "day"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "id_col='ward'"),
        ({"target_col": "bed"}, "Its columns are 'date', 'ward', 'beds'"),
        ({"target_col": "ward"}, "'A' is not a number"),
        ({"target_col": "beds", "id_col": "beds"}, "named twice"),
        ({"time_col": "ward"}, "'A' is not a date"),
        ({"dates": "american"}, "day-first, month-first"),
    ],
)
def test_columns_in_doubt_are_asked_for(options, cause):
    rows = [(day, ward, 7) for day in DAYS for ward in "AB"]
    assert cause in refusal(upload(rows, "date,ward,beds"), **options)


def test_two_columns_of_dates_are_listed():
    rows = [(day, later, 1) for day, later in pairwise(DAYS)]
    assert "'admitted', 'left'" in refusal(upload(rows, "admitted,left,beds"))


def test_columns_that_repeat_the_date_are_no_values():
    rows = [(2024, day[:7], day, int(day[-2:]), 7) for day in DAYS]
    assert each(read_series(upload(rows, "year,month,date,day,beds"))) == {"beds": [7] * 12}


def test_a_hundred_thousand_series():
    names, steps = np.arange(300_000) // 3, np.tile([0, 1, 3], 100_000)
    frame = pl.DataFrame({"unique_id": names, "ds": names % 50 + steps, "y": steps})
    table = read_series(frame.with_columns(pl.col("ds").cast(pl.Date)).sort("ds"))
    np.testing.assert_array_equal(table.values, np.tile([0, 1, np.nan, 3], 100_000))
    assert sorted(map(int, table.ids)) == list(range(100_000))


@pytest.mark.parametrize("name", ["index", "T", "time"])
def test_values_named_like_times_are_not_passed_over(name):
    rows = [(day, 100 + step**2, step % 3) for step, day in enumerate(DAYS)]
    assert f"{name!r}, 'change'" in refusal(upload(rows, f"date,{name},change"))


def test_a_price_index_is_not_a_position():
    rows = [(month, 100 + month**2) for month in range(1, 5)]
    assert each(read_series(upload(rows, "month,index"))) == {"index": [101, 104, 109, 116]}


def test_numbered_steps_keep_their_gaps():
    table = read_series(upload([(1, 7), (2, 3), (3, 9), (5, 4)], "t,value"))
    np.testing.assert_array_equal(table.values, [7, 3, 9, np.nan, 4])


def test_age_groups_are_no_dates():
    rows = [(year, ages, 1) for year in (2021, 2022) for ages in ("0-4", "5-14", "15-24")]
    assert each(read_series(upload(rows, "year,ages,cases"), aggregate="sum")) == {"cases": [3, 3]}


def test_a_column_with_withheld_counts_is_still_a_candidate():
    rows = [(day, "<5" if step % 3 else 8, 900 + step) for step, day in enumerate(DAYS)]
    assert "'cases', 'tests'" in refusal(upload(rows, "date,cases,tests"))


def test_names_that_differ_only_in_kinds_of_space_are_one():
    names = ["Ward A", "Ward\xa0A", "Ward  A", "Ward\u202fA\u200b"]
    table = read_series(
        upload([(name, day, 1) for name, day in zip(names, DAYS, strict=False)], LONG)
    )
    assert each(table) == {"Ward A": [1] * 4}


FISCAL = [(2020 + (step + 3) // 12, (step + 3) % 12 + 1) for step in range(24)]


@pytest.mark.parametrize("label", ["{0}", "{0}/{1}", "{0}-{1}"])
@pytest.mark.parametrize("layout", ["long", "newest first", "across", "down"])
def test_financial_years_beside_their_months(label, layout):
    years = [label.format(year, year % 100 + 1) for year in (2020, 2021)]
    months = [month_abbr[month] for _, month in FISCAL[:12]]
    rows = [(years[step // 12], months[step % 12], step) for step in range(24)]
    source = {
        "long": upload(rows, "Financial year,Month,visits"),
        "newest first": upload(rows[::-1], "Year,Month,visits"),
        "across": upload(
            [(years[0], *range(12)), (years[1], *range(12, 24))], ",".join(["Year", *months])
        ),
        "down": upload(
            zip(months, range(12), range(12, 24), strict=True), ",".join(["Month", *years])
        ),
    }
    table = read_series(source[layout])
    assert (table.values.tolist(), ahead(table, 1)) == (list(range(24)), ["2022-04-01"])


def test_a_grid_of_days_by_hours():
    header = ",".join(["date", *(f"{hour:02}:00" for hour in range(24))])
    table = read_series(upload([(day, *range(24)) for day in DAYS], header))
    assert (table.values.tolist(), ahead(table, 1)) == ([*range(24)] * 12, ["2024-01-13 00:00:00"])


def test_a_column_that_only_ends_like_a_part_of_a_date_is_none():
    rows = [(2000 + step, ["May", "July", "June"][step % 3], step + 1) for step in range(9)]
    assert ahead(read_series(upload(rows, "year,peak month,patient day")), 1) == ["2009"]


@pytest.mark.parametrize("remarks", [["ok", "12", "", "late 5"], ["", "March 2020", "", "1/2/20"]])
def test_a_column_of_remarks_changes_nothing(remarks):
    rows = [(2000 + step, step, remarks[step % 4]) for step in range(12)]
    assert each(read_series(upload(rows, "year,cases,Remarks"))) == {"cases": list(range(12))}


def test_order_numbers_that_start_with_the_year_are_no_dates():
    rows = [(f"2024-{row:06}", day, "11:30:00", 5) for row, day in enumerate(DAYS)]
    table = read_series(upload(rows, "id,date,time,price"))
    assert (table.frequency.unit, len(table.values)) == ("day", len(DAYS))
