"""Workbooks and downloads as people have them."""

import io
import zipfile
from datetime import date, datetime, time, timedelta
from pathlib import Path

import openpyxl
import pandas as pd
import polars as pl
import pyreadstat
import pytest

import penumbral as pn
from penumbral.tables.read import read_table
from penumbral.tables.source import Upload
from tests.tables.saving import as_ods, as_text, as_xlsx, refusal, upload

INPUTS = Path(__file__).parents[1] / "inputs"
FILES = INPUTS / "files"


def notes(read):
    return " ".join(read.origin.notes)


def order(ranking):
    return ranking.to_frame()["item"].to_list()


@pytest.mark.parametrize(
    ("name", "options", "when", "low", "high"),
    [
        ("pivot_years_months.xlsx", {}, "2024-01-01", 133, 139),
        ("duration_clock.xlsx", {"target_col": "average wait"}, "2024-04-01", 5, 6),
        ("duration_clock.xlsx", {}, "2024-04-01", 5, 6),
        ("second_short.xlsx", {}, "2024-01-07 00:00:00", 57, 63),
        ("summary_sheet_first.xlsx", {}, "2024-01-01", 4.7, 5.3),
        ("stata_months.dta", {}, "2024-01-01", 90, 110),
        ("spss_months.sav", {}, "2024-01-01", 90, 110),
        ("spaced_columns.txt", {"target_col": "tmax"}, "2024-01-01", 4, 9),
        ("stacked_tables.csv", {}, "2024-03-29", 65, 90),
        ("invalid_zeros.csv", {}, "2024-05-22 00:00:00", 1.5, 2.5),
        ("dash_for_zero.csv", {"gaps": "zero"}, "2024-01-01", 0, 0.2),
    ],
)
def test_the_next_step_of_each_file(name, options, when, low, high):
    step = pn.forecast(FILES / name, h=1, **options).to_frame().row(0, named=True)
    assert str(step["ds"]) == when
    assert low <= step["forecast"] <= high


def test_files_that_get_a_message():
    assert "day and month swapped" in refusal(pn.read_series, FILES / "half_swapped_year.xlsx")
    assert "gaps='zero'" in refusal(pn.read_series, FILES / "dash_for_zero.csv")


def test_files_of_judgements():
    pivot = order(pn.rank(FILES / "pivot_subtotals.xlsx"))
    assert pivot == ["Cedar", "Ash", "Birch", "Elm", "Dogwood"]
    filtered = pn.rank(FILES / "filtered_rows.xlsx", cost="price")
    assert order(filtered) == ["Cora", "Alba", "Dune"]
    assert "1 hidden row" in " ".join(filtered.notes)
    survey = pn.read_sets(FILES / "duration_survey.xlsx")
    assert (len(survey.items), len(survey.criteria)) == (30, 5)
    assert len(pn.read_sets(FILES / "single_precision.dta").items) == 2


def test_a_duration_is_forecast_in_minutes():
    assert " minutes" in pn.forecast(FILES / "duration_clock.xlsx").document().summary[0]
    waits = "date,wait\n2024-01-01,0:06:30\n2024-01-02,n/a\n2024-01-03,26:00:00"
    assert pn.read_series(upload(waits)).values[::2].tolist() == [6.5, 1560]
    short = waits.replace("0:06:30", "6:30").replace("26:00:00", "7:00")
    assert "as in 0:06:30" in refusal(pn.read_series, short, target_col="wait")


def test_durations_and_times_of_day_read_as_in_a_text_file():
    rows = [
        ("a", timedelta(hours=26, seconds=5), time(9, 30)),
        ("b", timedelta(minutes=3), time(0)),
    ]
    header = ["name", "took", "at"]
    frames = pl.DataFrame(rows, header, orient="row"), pd.DataFrame(rows, columns=header)
    for source in (as_xlsx([header, *rows]), *frames):
        found = read_table(source).frame.rows()
        assert found == [("a", "26:00:05", "09:30:00"), ("b", "00:03:00", "00:00:00")]


ITEMS = [("Ash", "300"), ("Birch", "200"), ("Cedar", "350"), ("Elm", "0"), ("Fir", "350")]


@pytest.mark.parametrize(
    "text",
    [
        "Row Labels,Sum\nEast,500\nAsh,300\nBirch,200\nWest,350\nCedar,350\nElm,0\n"
        "South,350\nFir,350",
        "Zeilenbeschriftungen,Summe\nLand,850\nOst,500\nAsh,300\nBirch,200\nWest,350\nCedar,350\n"
        "Elm,0\nMeer,350\nSüd,350\nFir,350\nGesamtergebnis,1200",
        "region,item,sum\nEast,,500\n,Ash,300\n,Birch,200\nWest,,700\n,Cedar,350\n,Elm,0\n,Fir,350\n"
        "Grand Total,,1200",
        "region,item,mean\nEast,Ash,300\n,Birch,200\nEast Total,,250\nWest,Cedar,350\n,Elm,0\n"
        ",Fir,350\nWest Total,,233.3\nGrand Total,,240",
        "Row Labels,Average of n\nEast,250\nAsh,300\nBirch,200\nWest,175\nCedar,350\nElm,0\n"
        "South,350\nFir,350\nGrand Total,240",
        "item,sum\nAsh,300\nBirch,200\nSubtotal,500\nCedar,350\nElm,0\nFir,350\nSubtotal,700\n"
        "Total,1200",
    ],
)
def test_subtotals_are_no_rows(text):
    table = read_table(upload(text))
    assert [row[-2:] for row in table.frame.rows()] == ITEMS
    assert not any(column.has_nulls() for column in table.frame)
    assert "subtotals" in notes(table)


def test_items_that_recur_in_a_pivot_table_keep_their_group():
    text = "Row Labels,Sum\nEast,5\nAsh,3\nElm,2\nWest,9\nAsh,4\nElm,5\nGrand Total,14"
    assert read_table(upload(text)).frame["group 1"].to_list() == ["East", "East", "West", "West"]


def test_indents_show_the_groups_of_any_pivot_table():
    rows = [["Row Labels", "Max"], ["East", 3], ["Ash", 3], ["Elm", 2], ["West", 9], ["Fir", 9]]
    book, content = openpyxl.load_workbook(io.BytesIO(as_xlsx(rows).content)), io.BytesIO()
    for row in (3, 4, 6):
        book.active.cell(row, 1).alignment = openpyxl.styles.Alignment(indent=1)
    book.save(content)
    assert order(pn.rank(Upload("a.xlsx", content.getvalue()))) == ["Fir", "Ash", "Elm"]


def test_pivot_tables_of_series():
    by_year = (
        "Years,Month,Sum\n2022,Nov,1\n,Dec,2\n2022 Total,,3\n2023,Jan,3\n,Feb,4\n2023 Total,,7"
    )
    assert pn.read_series(upload(by_year)).values.tolist() == [1, 2, 3, 4]
    by_name = "Row Labels,Sum\nEast,3\n2024-01,1\n2024-02,2\nWest,9\n2024-01,4\n2024-02,5"
    assert pn.read_series(upload(by_name), id_col="group 1").ids == ("East", "West")


def test_quarters_between_years_and_months_are_left_out():
    rows = [["Row Labels", "Sum"], [2023, 21], ["Qtr1", 6], ["Jan", 1], ["Feb", 2], ["Mar", 3]]
    rows += [["Qtr2", 15], ["Apr", 4], ["May", 5], ["Jun", 6], ["Grand Total", 21]]
    series = pn.read_series(as_xlsx(rows))
    assert (series.values.tolist(), str(series.times[0])[:7]) == ([1, 2, 3, 4, 5, 6], "2023-01")


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("item,n\nA,5\nB,3\nC,2\nD,9\nE,4\nF,5\nTotal,28", 6),
        ("item,n\nAim,3\nCrest,4\nColgate,3\nColgate Total,3", 4),
        ("film,n\n1917,5\nHeat,3\nAlien,2", 3),
    ],
)
def test_rows_that_only_look_like_subtotals_stay(text, rows):
    assert len(read_table(upload(text))) == rows


@pytest.mark.parametrize("total", [14, 23])
def test_a_total_may_count_hidden_rows_or_not(total):
    rows = [["item", "n"], ["a", 2], ["b", 9], ["c", 5], ["d", 7], ["Total", total]]
    book, content = openpyxl.load_workbook(io.BytesIO(as_xlsx(rows).content)), io.BytesIO()
    book.active.row_dimensions[3].hidden = True
    book.save(content)
    assert read_table(Upload("a.xlsx", content.getvalue()))["item"].to_list() == ["a", "c", "d"]


def test_hidden_rows_of_an_ods_file():
    plain = zipfile.ZipFile(io.BytesIO(as_ods([["item", "n"], ["a", 1], ["b", 2]]).content))
    before, tag, after = plain.read("content.xml").rpartition(b"<table:table-row")
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in plain.namelist():
            hidden = before + tag + b' table:visibility="filter"' + after
            archive.writestr(name, hidden if name == "content.xml" else plain.read(name))
    assert read_table(Upload("a.ods", content.getvalue()))["item"].to_list() == ["a"]


def test_a_long_sheet_is_read_whole_and_series_are_found_behind_other_sheets():
    days = [[datetime(2020, 1, 1) + timedelta(day), day / 7] for day in range(3_000)]
    cover = [["Contents", "Step"], *([f"Sheet {number}", "Daily"] for number in range(5))]
    book = as_xlsx(cover, [["ward", "mean"], ["A", 3], ["B", 4]], [["date", "n"], *days])
    assert pn.read_series(book).values.tolist() == pytest.approx([n for _, n in days], abs=1e-12)


def labelled(tmp_path, suffix, frame, **about):
    path = tmp_path / f"a.{suffix}"
    (pyreadstat.write_dta if suffix == "dta" else pyreadstat.write_sav)(frame, str(path), **about)
    return read_table(path)


# The seconds from SPSS's first day, 14 October 1582, to 1 July 2020.
JULY = (date(2020, 7, 1) - date(1582, 10, 14)).days * 86_400


@pytest.mark.parametrize(
    ("suffix", "form", "stored", "shown"),
    [
        *(("sav", form, JULY, "2020-07-01") for form in ("DATE11", "ADATE10", "EDATE10", "JDATE7")),
        *(("sav", form, JULY, "2020-07-01") for form in ("SDATE10", "QYR8", "MOYR8", "WKYR10")),
        ("sav", "DATETIME20", JULY + 3_600, "2020-07-01 01:00:00"),
        ("sav", "TIME8", 390, "00:06:30"),
        ("sav", "DTIME11", 90_000, "25:00:00"),
        ("dta", "%td", 22_097, "2020-07-01"),
        ("dta", "%-tdDD/NN/CCYY", 22_097, "2020-07-01"),
        ("dta", "%d", 22_097, "2020-07-01"),
        ("dta", "%tw", 60 * 52 + 26, "2020-07-01"),
        ("dta", "%tmMon_CCYY", 726, "2020-07-01"),
        ("dta", "%tm", -1, "1959-12-01"),
        ("dta", "%tq", 242, "2020-07-01"),
        ("dta", "%th", 121, "2020-07-01"),
        ("dta", "%ty", 2020, "2020"),
        ("dta", "%tc", 22_097 * 86_400_000 + 3_600_000, "2020-07-01 01:00:00"),
        ("dta", "%tC", 22_097 * 86_400_000 + 3_627_000, "2020-07-01 01:00:00"),
        ("dta", "%9.0g", 726, "726"),
    ],
)
def test_a_variables_format_says_what_its_times_are(tmp_path, suffix, form, stored, shown):
    frame = pd.DataFrame({"t": [float(stored), None], "n": [1.0, 2.0]})
    table = labelled(tmp_path, suffix, frame, variable_format={"t": form})
    assert table.text("t").to_list() == [shown, None]


def test_string_variables_have_labels_too(tmp_path):
    frame = pd.DataFrame({"parks": ["A", "D", "x"], "pool": ["1", "2", "1"]})
    labels = {"parks": {"A": "Agree", "D": "Disagree"}, "pool": {"1": "Yes", "2": "No"}}
    table = labelled(tmp_path, "sav", frame, variable_value_labels=labels)
    assert table["parks"].to_list() == ["Agree", "Disagree", "x"]
    assert table.value_labels == {"pool": {1: "Yes", 2: "No"}}


def test_columns_that_are_lined_up_may_have_names_with_spaces_and_blanks():
    text = """Prices in the spring of 2024

Town name      Price  Rooms
New York       1,200      3
Ulm              800
Le Havre         950      2
St Ives          ---      4
Ward 7           640      1
"""
    table = read_table(upload(text))
    assert table.names == ["Town name", "Price", "Rooms"]
    assert table.frame.rows()[:2] == [("New York", "1,200", "3"), ("Ulm", "800", None)]
    assert table["Town name"].to_list()[2:] == ["Le Havre", "St Ives", "Ward 7"]


@pytest.mark.parametrize("length", [5, 300])
@pytest.mark.parametrize("save", [as_xlsx, lambda rows: upload(as_text(rows))])
@pytest.mark.parametrize("header", [["page", "views", "share"], ["region", 2021, 2022, 2023]])
def test_of_several_tables_the_first_is_read(save, length, header):
    days = [[str(date(2020, 1, 1) + timedelta(day)), day] for day in range(length)]
    second = [header, *([name, 7, 8, 9][: len(header)] for name in "abc")]
    series = pn.read_series(save([["date", "n"], *days, [], ["By page"], *second]))
    assert series.values.tolist() == list(range(length))
    assert "several tables" in notes(series)


def test_an_empty_row_alone_ends_no_table():
    text = "name,n\na,1\nb,2\nc,3\nd,4\n\ne,n/a\nf,6\n\nname,n\ng,7"
    assert len(read_table(upload(text))) == 7


def test_a_saved_result_given_as_data_is_sent_where_it_belongs(tmp_path):
    assert "backtest as saved=" in refusal(pn.forecast, INPUTS / "saved" / "forecast.json")
    pn.cluster(INPUTS / "laptops_tuples.csv").save(tmp_path / "groups.json")
    assert "recognise as patterns=" in refusal(pn.cluster, tmp_path / "groups.json")
    assert "is JSON, and no table" in refusal(pn.rank, '[{"item": "a", "price": 3}]')
