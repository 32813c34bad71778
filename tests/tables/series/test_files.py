"""The sample files, the paper's series saved in other ways, and the public data sets."""

import csv
from datetime import datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlwt

import penumbral as pn
from penumbral import read_series
from tests.paths import INPUTS, PAPER_SERIES
from tests.tables.series.support import ahead, notes, refusal, upload

_ROWS = list(csv.reader(PAPER_SERIES.read_text().splitlines()))[1:]
DAYS = [datetime.strptime(day, "%d-%m-%Y") for day, _ in _ROWS]
VALUES = [float(value) for _, value in _ROWS]


def assert_is_the_papers_series(table):
    assert table.times.tolist() == DAYS
    assert table.values.tolist() == VALUES
    assert table.frequency.name == "business day"
    assert ahead(table, 5)[::4] == ["2002-01-01", "2002-01-07"]


@pytest.mark.parametrize(
    "path", [PAPER_SERIES, INPUTS / "series_german_excel.csv", INPUTS / "series_newest_first.csv"]
)
def test_the_papers_series(path):
    assert_is_the_papers_series(read_series(path))


@pytest.mark.parametrize(
    "form",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d", "%Y年%m月%d日", "%y-%m-%d", "%G-W%V-%u"),
        *("%d/%m/%Y", "%d.%m.%Y", "%d.%m.%y", "%m/%d/%Y", "%-m/%-d/%y", "%m-%d-%Y"),
        *("%d %b %Y", "%d-%b-%y", "%d%b%Y", "%B %-d, %Y", "%A, %-d %B %Y", "%a %b %d %X %Y"),
        *("%Y-%m-%d %X", "%Y-%m-%dT%X.000Z", "%Y-%m-%dT13:30:00+08:00", "%m/%d/%Y %I:%M %p"),
    ],
)
def test_the_papers_series_in_each_spelling(form):
    rows = zip((day.strftime(form) for day in DAYS), VALUES, strict=True)
    assert_is_the_papers_series(read_series(upload(rows)))


@pytest.mark.parametrize(
    ("epoch", "unit"),
    [("1899-12-30", 86_400), ("1970-01-01", 1), ("1970-01-01", 0.001)],
    ids=["Excel", "Unix seconds", "Unix milliseconds"],
)
def test_the_papers_series_with_numbers_for_dates(epoch, unit):
    numbers = [round((day - datetime.fromisoformat(epoch)).total_seconds() / unit) for day in DAYS]
    assert_is_the_papers_series(read_series(upload(zip(numbers, VALUES, strict=True))))


def _save_xls(frame, path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet")
    for row, (day, value) in enumerate([frame.columns, *zip(DAYS, VALUES, strict=True)]):
        sheet.write(row, 0, day, xlwt.easyxf(num_format_str="DD/MM/YYYY"))
        sheet.write(row, 1, value)
    book.save(path)


SAVERS = {
    "a.xlsx": lambda frame, path: frame.to_excel(path, index=False, startrow=2, startcol=1),
    "a.ods": lambda frame, path: frame.to_excel(path, index=False),
    "a.xls": _save_xls,
    "a.parquet": lambda frame, path: frame.to_parquet(path),
    "a.tsv": lambda frame, path: frame.to_csv(path, sep="\t", encoding="utf-16", index=False),
    "numbered.csv": lambda frame, path: frame.to_csv(path),
    "headless.csv": lambda frame, path: frame.to_csv(path, index=False, header=False),
    "commas.csv": lambda frame, path: frame.to_csv(path, sep=";", decimal=",", index=False),
    "shuffled.csv": lambda frame, path: frame.sample(frac=1, random_state=0).to_csv(
        path, index=False
    ),
    "across.csv": lambda frame, path: frame.set_index("Date").T.to_csv(path),
}


@pytest.mark.parametrize("name", SAVERS)
def test_the_papers_series_in_each_format(name, tmp_path):
    SAVERS[name](pd.DataFrame({"Date": DAYS, "Close": VALUES}), tmp_path / name)
    assert_is_the_papers_series(read_series(tmp_path / name))


@pytest.mark.parametrize(
    "frame",
    [
        pl.DataFrame({"day": [day.date() for day in DAYS], "close": VALUES}),
        pd.DataFrame({"unique_id": 7, "ds": DAYS, "y": VALUES, "price": 1.0}),
        pd.DataFrame({"close": VALUES}, index=DAYS),
        pd.Series(VALUES, index=pd.DatetimeIndex(DAYS, tz="Asia/Taipei")),
        pd.Series(VALUES, index=pd.PeriodIndex(DAYS, freq="D")),
    ],
)
def test_the_papers_series_as_a_frame(frame):
    table = read_series(frame)
    assert_is_the_papers_series(table)
    assert table.origin.from_pandas == (not isinstance(frame, pl.DataFrame))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("us_monthly", ["2024-01-01", "2024-02-01"]),
        ("month_end", ["2024-01-31", "2024-02-29"]),
        ("constant", ["2024-01-31", "2024-02-01"]),
        ("falling_counts", ["2024-01-31", "2024-02-01"]),
    ],
)
def test_next_dates(name, expected):
    table = read_series(INPUTS / f"series_{name}.csv")
    assert ahead(table) == expected
    assert not np.isnan(table.values).any()


def test_ambiguous_dates_need_the_option():
    path = INPUTS / "series_ambiguous_dates.csv"
    assert "dates='day-first' or dates='month-first'" in refusal(path)
    assert read_series(path, dates="day-first").times[0] == np.datetime64("2024-02-01")
    assert read_series(path, dates="month-first").times[0] == np.datetime64("2024-01-02")


def test_missing_days_are_gaps_and_weekdays_stay_aligned():
    table = read_series(INPUTS / "series_missing_days.csv")
    weeks = table.values.reshape(12, 7)
    assert np.nanmean(weeks, axis=0)[[0, 6]] == pytest.approx([130, 60], abs=2)
    assert np.isnan(weeks).sum() == 7
    assert "7 gaps" in notes(table)


def test_a_repeated_date_is_named_with_its_rows():
    message = refusal(INPUTS / "series_repeated_date.csv")
    assert "rows 13 and 14 both have the time 2024-01-12" in message
    assert "aggregate=" in message
    assert len(read_series(INPUTS / "series_repeated_date.csv", aggregate="mean").values) == 28


def test_a_total_row_is_left_out():
    table = read_series(INPUTS / "series_total_row.csv")
    assert table.values.sum() == 2656
    assert "Total" in notes(table)


def test_visits_are_counted_on_request():
    path = INPUTS / "series_one_row_per_visit.csv"
    assert "freq='day' aggregate='count'" in refusal(path)
    table = read_series(path, freq="day", aggregate="count")
    assert table.values.tolist() == ([5, 4, 3, 3, 4, 2, 0] * 4)[:-1]
    assert table.times[0] == np.datetime64("2024-01-01")


def test_several_columns_of_numbers_are_listed():
    path = INPUTS / "series_printed.csv"
    assert "'state', 'forecast_order_1', 'forecast_order_2'" in refusal(path)
    table = read_series(path, target_col=["state", "forecast_order_2"])
    assert np.diff(table.offsets).tolist() == [43, 41]


@pytest.mark.parametrize(
    ("name", "column", "frequency", "size", "following"),
    [
        ("ed_iowa_daily", None, "day", 1735, "2018-04-03"),
        ("admissions_vitoria_daily", None, "day", 2191, "2011-01-03"),
        ("covid_admissions_nyc", "HOSPITALIZED_COUNT", "day", 2054, "2025-10-16"),
        ("taiex_daily_close", None, "irregular", 5260, "2015-12-07"),
        ("alabama_enrollments", None, "year", 22, "1995"),
    ],
)
def test_public_data(real_data, name, column, frequency, size, following):
    table = read_series(real_data / f"{name}.csv", target_col=column)
    assert (table.frequency.name, len(table.values)) == (frequency, size)
    assert ahead(table, 3)[-1] == following
    assert ("consecutive steps" in notes(table)) == (frequency == "irregular")


@pytest.mark.parametrize(
    ("name", "options", "frequency", "following"),
    [
        ("number_in_header", {"target_col": "Total visits"}, "month", "2023-07-01"),
        ("stacked_frequencies", {}, "month", "2022-01-01"),
        ("stacked_frequencies", {"freq": "quarter"}, "quarter", "2022-01-01"),
        ("stacked_frequencies", {"freq": "year"}, "year", "2022"),
        ("us_weeks", {}, "week", "2016-01-03"),
        ("day_in_parts", {}, "day", "2023-05-01"),
        ("twice_a_month", {}, "half month", "2024-01-01"),
        ("unix_midnights", {}, "day", "2024-11-30"),
        ("opening_hours", {}, "hour, Mon-Sun 07:00-17:00", "2024-04-15 07:00:00"),
    ],
)
def test_calendars_of_downloads(name, options, frequency, following):
    table = read_series(INPUTS / f"series_{name}.csv", **options)
    assert (table.frequency.name, ahead(table, 1)) == (frequency, [following])
    assert not np.isnan(table.values).any()
    assert ("different lengths" in notes(table)) == (name == "stacked_frequencies")


def test_twice_a_month_keeps_its_two_sizes():
    rows = pn.forecast(INPUTS / "series_twice_a_month.csv", h=3).to_frame()
    assert [str(day) for day in rows["ds"]] == ["2024-01-01", "2024-01-15", "2024-02-01"]
    np.testing.assert_allclose(rows["forecast"], [900, 400, 900], rtol=0.05)


def test_unix_midnights_peak_on_monday():
    rows = pn.forecast(INPUTS / "series_unix_midnights.csv", h=7).to_frame()
    assert rows["ds"][rows["forecast"].arg_max()].weekday() == 0
