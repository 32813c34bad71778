from datetime import date, datetime

import numpy as np
import pandas as pd
import pytest

from penumbral import read_series
from tests.tables.series.support import ahead, dated, notes, refusal, upload, written


@pytest.mark.parametrize(
    ("cells", "first", "following"),
    [
        (["2023-11", "2023-12", "2024-01"], "2023-11-01", "2024-02-01"),
        (["11/2023", "12/2023", "1/2024"], "2023-11-01", "2024-02-01"),
        (["202311", "202312", "202401"], "2023-11-01", "2024-02-01"),
        (["2023M11", "2023M12", "2024M01"], "2023-11-01", "2024-02-01"),
        (["2023.09", "2023.10", "2023.11"], "2023-09-01", "2023-12-01"),
        (["Nov-23", "Dec-23", "Jan-24"], "2023-11-01", "2024-02-01"),
        (["Februar 2024", "März 2024", "April 2024"], "2024-02-01", "2024-05-01"),
        (["juin 2024", "juil. 2024", "août 2024"], "2024-06-01", "2024-09-01"),
        (["2023 Q3", "2023 Q4", "2024 Q1"], "2023-07-01", "2024-04-01"),
        (["Q3 2023", "Q4-2023", "1Q24"], "2023-07-01", "2024-04-01"),
        (["2023 H1", "2023 H2", "2024 H1"], "2023-01-01", "2024-07-01"),
        (["2020-W52", "2020-W53", "2021-W01"], "2020-12-21", "2021-01-11"),
        (["1st March 2024", "2nd March 2024", "2024-03-03"], "2024-03-01", "2024-03-04"),
        (["30/12/99", "31/12/99", "01/01/00"], "1999-12-30", "2000-01-02"),
        (["Nov-68", "Dec-68", "Jan-69"], "1968-11-01", "1969-02-01"),
        (["2010/11", "2011/12", "2012/13"], "2010", "2013"),
        (["1990", "2000", "2010"], "1990", "2020"),
        (["1,998", "1,999", "2,000"], "1998", "2001"),
        (["2019", "2020", "2021 [p]"], "2019", "2022"),
        (["Nov 2023", "Dec 2023 [note 3]", "Jan 2024 (r)"], "2023-11-01", "2024-02-01"),
        (["Sep-Nov 2023", "Oct to Dec 2023", "Nov 2023 to Jan 2024"], "2023-11-01", "2024-02-01"),
        (["2022/23 Q3", "Q4 2022-23", "2023/24 Q1"], "2022-07-01", "2023-04-01"),
        (["2023.833", "2023.917", "2024.000"], "2023-11-01", "2024-02-01"),
        (
            ["w/c 1 Jan 2024", "Week of 8 Jan 2024", "15/1/2024 - 21/1/2024"],
            "2024-01-01",
            "2024-01-22",
        ),
        (["Week 1", "Week 2", "Week 3"], "1", "4"),
    ],
)
def test_spellings(cells, first, following):
    table = read_series(dated(cells))
    assert str(table.to_frame()["ds"][0]) == first
    assert ahead(table, 1) == [following]
    assert table.values.tolist() == [10, 11, 12]


def test_six_digits_under_week_are_no_months():
    table = read_series(dated(["202401", "202402", "202403"], "week,cases"))
    assert ahead(table, 1) == ["2024-01-22"]


@pytest.mark.parametrize(
    ("header", "frequency", "form"),
    [
        ("Year,Month", "month", "%Y,%m"),
        ("Month,Year", "month", "%B,%Y"),
        ("year,week", "week", "%G,%V"),
        ("day,month,year", "day", "%d,%m,%Y"),
        ("Date,Time", "15 minutes", "%d %b %Y,%H:%M"),
        ("date,hour", "hour", "%Y-%m-%d,%H"),
    ],
)
def test_a_time_in_several_columns(header, frequency, form):
    rows = [(*cells.split(","), 5) for cells in written(60, frequency, form)]
    table = read_series(upload(rows, f"{header},visits"))
    assert table.frequency.name == frequency
    assert table.times.tolist() == list(
        map(datetime.fromisoformat, written(60, frequency, "%F %R"))
    )


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (written(12, "month", "%m/%d/%Y"), "dates='month-first'"),
        (written(12, "day", "%d/%m/%Y"), "dates='day-first'"),
        (written(48, "hour", "%m/%d/%Y %H:%M"), "dates='month-first'"),
        (["13/01/2024", "14/01/2024", "01/15/2024"], "row 4, column 'date': '01/15/2024' has the"),
        (["2023-02-27", "2023-02-28", "2023-02-29"], "row 4, column 'date': '2023-02-29' is not"),
        (["2024-01-01 23:00", "2024-01-01 25:00"], "'2024-01-01 25:00' is not a date"),
        (["2024-01-01", "", "2024-01-03"], "row 3, column 'date' is blank"),
        (written(40, "day", "%d-%b"), "may be a day with no year"),
        (written(20, "day", "%d%m%Y"), "'01012024' is not a date"),
        (["1971", "1971.5", "1972", "1973"], "'1971.5' is not a whole year"),
    ],
)
def test_doubtful_dates_are_refused(cells, cause):
    assert cause in refusal(dated(cells))


def test_dates_that_a_spreadsheet_half_converted_are_refused():
    days = map(date.fromisoformat, written(90))
    cells = [day.strftime("%Y-%d-%m" if day.day <= 12 else "%d/%m/%Y") for day in days]
    assert "day and month swapped" in refusal(dated(cells))


def test_a_stated_order_is_kept_even_where_it_fails():
    assert "not a date when read month-first" in refusal(
        dated(written(20, form="%d/%m/%Y")), dates="month-first"
    )


def hours(start, zone="Europe/Berlin", step="h"):
    return pd.date_range(start, periods=72, freq=step, tz=zone)


@pytest.mark.parametrize("form", ["%FT%T%z", "%d %b %Y %H:%M %Z", "%F %R"])
def test_clock_changes_keep_the_local_hours_aligned(form):
    spring = read_series(dated(hours("2024-03-30").strftime(form)))
    assert np.flatnonzero(np.isnan(spring.values)).tolist() == [26]
    assert ahead(spring, 1) == ["2024-04-02 01:00:00"]
    autumn = read_series(dated(hours("2024-10-26").strftime(form)))
    assert autumn.values[25:28].tolist() == [35, 36.5, 38]
    assert "clock went back" in notes(autumn)


def test_a_repeated_hour_on_another_day_is_refused():
    cells = written(30, "hour", "%F %R")
    assert "rows 4 and 32" in refusal(dated([*cells, cells[2]]))


def test_days_of_23_and_25_hours_are_summed_whole():
    for start, length in (("2024-03-30", 23), ("2024-10-26", 25)):
        table = read_series(pd.Series(1.0, hours(start)), freq="day", aggregate="sum")
        assert table.values[:2].tolist() == [24, length]


def test_steps_that_keep_to_utc_stay_even():
    table = read_series(pd.Series(1.0, hours("2024-03-30", step="2h")))
    assert (table.frequency.name, table.values.tolist()) == ("2 hours", [1] * 72)


def test_times_of_several_zones_are_moved_to_the_latest():
    table = read_series(dated(["2024-01-01T09:00+01:00", "2024-01-01T04:00-05:00"]))
    assert table.times.tolist() == [datetime(2024, 1, 1, 3), datetime(2024, 1, 1, 4)]


def test_british_dates_exported_in_utc():
    days = hours("2024-03-01", "Europe/London", "D")
    table = read_series(dated(days.tz_convert("UTC").strftime("%FT%TZ")))
    assert table.times.tolist() == days.tz_localize(None).tolist()


@pytest.mark.parametrize(
    ("until", "last"),
    [
        ("2024-02-03", "2024-02-03T23"),
        (date(2024, 2, 3), "2024-02-03T23"),
        (pd.Timestamp("2024-02-03 05:00"), "2024-02-03T05"),
        ("13/01/2024", "2024-01-13T23"),
        ("2024-01", "2024-01-31T23"),
        (2024, "2024-02-11T15"),
    ],
)
def test_until_keeps_all_of_what_it_names(until, last):
    table = read_series(dated(written(1_000, "hour", "%F %R")), until=until)
    assert table.times[-1] == np.datetime64(last)


def test_until_follows_the_files_order_and_hides_provisional_cells():
    rows = [(day, 5) for day in written(40, form="%d/%m/%Y")] + [("10/02/2024", "pending")]
    assert ahead(read_series(upload(rows), until="03/02/2024"), 1) == ["2024-02-04"]


@pytest.mark.parametrize("until", ["soon", "03/02/2024", "2023-12-31", ""])
def test_a_bad_until_is_refused(until):
    assert "until=" in refusal(dated(written(40)), until=until)


@pytest.mark.parametrize(
    ("heading", "cells", "following"),
    [
        ("year", ["98", "99", "00", "01"], "2002"),
        ("FY", ["FY2019", "FY2020", "FY2021", "FY2022"], "2023"),
        ("quarter", ["2024-3", "2024-4", "2025-1", "2025-2"], "2025-07-01"),
        ("quarter", ["2024-03", "2024-06", "2024-09", "2024-12"], "2025-03-01"),
        ("when", ["2024 Qtr 3", "2024 Quarter 4", "Quarter 1 2025", "2 qtr 2025"], "2025-07-01"),
        ("when", ["2024 week 1", "2024 Week 2", "Week 3 2024", "KW 4 2024"], "2024-01-29"),
        ("yearweek", ["202401", "202402", "202403", "202404"], "2024-01-29"),
        ("week", ["51", "52", "1", "2"], "55"),
        ("week", ["52", "53", "1", "2"], "56"),
        ("month", ["11", "12", "1", "2"], "15"),
    ],
)
@pytest.mark.parametrize("way", [1, -1])
def test_periods_keep_their_order_across_a_year_or_a_century(heading, cells, following, way):
    table = read_series(upload(list(zip(cells, [5, 9, 7, 8], strict=True))[::way], f"{heading},v"))
    assert (table.values.tolist(), ahead(table, 1)) == ([5, 9, 7, 8], [following])


def test_months_that_come_round_again_for_another_name_are_not_counted_on():
    rows = [(month, ward, 5) for ward in "AB" for month in range(1, 13)]
    assert "id_col='ward'" in refusal(upload(rows, "month,ward,v"))
    assert read_series(upload(rows, "month,ward,v"), id_col="ward").times.max() == 12


def test_a_year_may_be_written_once_for_its_quarters():
    rows = [(2023, "Q3", 1), ("", "Q4", 2), (2024, "Q1", 3), ("", "Q2", 5)]
    table = read_series(upload(rows, "Year,Quarter,v"))
    assert (table.values.tolist(), ahead(table, 1)) == ([1, 2, 3, 5], ["2024-07-01"])


def test_a_nameless_index_of_years_holds_the_times():
    table = read_series(pd.Series([3.0, 2.0, 1.0], index=[2022, 2021, 2020]))
    assert (table.values.tolist(), ahead(table, 1)) == ([1, 2, 3], ["2023"])


def test_a_day_of_23_hours_lacks_no_value():
    hours = pd.date_range("2024-03-30", periods=71, freq="h", tz="Europe/Berlin")
    table = read_series(pd.DataFrame({"t": hours, "v": 1}), freq="day", aggregate="sum")
    assert (table.values.tolist(), notes(table)) == ([24, 23, 24], "")


@pytest.mark.parametrize(
    ("header", "years", "dates", "following"),
    [
        ("year,week", {2014: 53, 2015: 52}, None, "2016-01-03"),
        ("year,week", {2015: 52, 2016: 52}, None, "2017-01-01"),
        ("year,week", {2015: 53, 2016: 52}, None, "2017-01-02"),
        ("year,week", {2018: 52}, None, "2018-12-31"),
        ("MMWR Year,MMWR Week", {2018: 52}, None, "2018-12-30"),
        ("year,week", {2018: 52}, "us-weeks", "2018-12-30"),
    ],
)
def test_us_weeks_are_told_from_iso_weeks(header, years, dates, following):
    rows = [(year, week + 1, 5) for year, count in years.items() for week in range(count)]
    table = read_series(upload(rows, f"{header},cases"), dates=dates)
    assert (len(table.values), ahead(table, 1)) == (len(rows), [following])


@pytest.mark.parametrize(
    ("header", "form"),
    [
        *((f"Year,Month,{day}", "%Y,%m,%d") for day in ("Day of the month", "DayofMonth", "date")),
        ("YYYY,MM,DD", "%Y,%m,%d"),
        ("YEAR,DOY", "%Y,%j"),
        ("year,month,date_of_month,day_of_week", "%Y,%m,%d,%u"),
        ("arrival_date_year,arrival_date_month,arrival_date_day_of_month", "%Y,%B,%d"),
        ("year,month,day,date", "%Y,%m,%a,%d"),
    ],
)
def test_day_columns_under_their_usual_names(header, form):
    rows = [(*cells.split(","), step % 9) for step, cells in enumerate(written(70, form=form))]
    assert ahead(read_series(upload(rows, f"{header},births")), 1) == ["2024-03-11"]


@pytest.mark.parametrize("form", ["%m/%d", "%d/%m", "%d.%m"])
@pytest.mark.parametrize("count", [10, 25, 90])
def test_days_without_a_year_are_no_months(form, count):
    assert "a day with no year" in refusal(dated(written(count, form=form)))


@pytest.mark.parametrize(
    "zone", ["Europe/London", "America/Denver", "Asia/Kolkata", "Australia/Sydney"]
)
@pytest.mark.parametrize("scale", [1, 1000])
def test_unix_times_of_local_midnights(zone, scale):
    days = hours("2024-03-01", zone, "D")
    table = read_series(dated([int(day.timestamp()) * scale for day in days], "time,visits"))
    assert table.times.tolist() == days.tz_localize(None).tolist()


def test_timezone_sets_the_clock():
    local = hours("2024-03-09", "America/New_York")
    for cells in (local.tz_convert("UTC").strftime("%FT%TZ"), [int(t.timestamp()) for t in local]):
        table = read_series(dated(cells), timezone="new york")
        assert table.to_frame()["ds"].to_list() == local.tolist()
        assert table.zone == "America/New_York"
    assert "is not known" in refusal(dated(written(5)), timezone="Mars/Olympus")
    assert "needs dates" in refusal([1, 2, 3], timezone="UTC")


@pytest.mark.parametrize("step", ["h", "D"])
def test_the_inputs_zone_is_kept(step):
    times = hours("2024-03-27", "Europe/Madrid", step)
    assert read_series(pd.Series(1.0, times)).to_frame()["ds"].to_list() == times.tolist()


def test_the_hour_that_the_clock_skips_is_closed():
    table = read_series(pd.Series(1.0, hours("2024-03-28")))
    assert table.closed(table.future(4)).tolist() == [[False, False, True, False]]
