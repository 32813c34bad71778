"""Explanatory columns and events beside the series, and what else a forecast needs to know."""

import io
from datetime import datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlsxwriter

from penumbral import forecast, read_series
from penumbral.errors import InputError
from penumbral.tables.source import Upload
from tests.paths import INPUTS
from tests.tables.series.support import dated, notes, refusal, upload, written

DAYS = written(35)
WEATHER = upload(
    [(day, 50 + step if step < 28 else "", step) for step, day in enumerate(DAYS)],
    "date,demand,heat",
)


def known(table, h):
    return {each.name: each for each in table.exogenous_variables(table.future(h))}


def test_future_values_stand_after_the_last_value():
    table = read_series(WEATHER, using="Heat")
    heat = known(table, 3)["heat"]
    assert (table.ids, heat.kind, table.steps_known_ahead) == (("demand",), "number", 7)
    assert (heat.past.tolist(), heat.future.tolist()) == (list(range(28)), [[28, 29, 30]])
    assert not table.origin.notes


def test_rows_after_until_are_future_values():
    table = read_series(WEATHER, using="heat", until="2024-01-10")
    assert known(table, 2)["heat"].future.tolist() == [[10, 11]]


def test_a_longer_period_takes_the_mean_of_its_rows():
    heat = known(read_series(WEATHER, using="heat", freq="week", aggregate="sum"), 1)["heat"]
    assert (heat.past.tolist(), heat.future.tolist()) == ([3, 10, 17, 24], [[31]])


def test_one_message_has_all_missing_dates_and_its_advice_works():
    rows = [
        (day, 5 if step < 9 else "", "" if step == 11 else 1.5 + step)
        for step, day in enumerate(DAYS[:14])
    ]
    source = upload(rows, "date,y,heat")
    with pytest.raises(InputError, match=r"2024-01-12, 2024-01-15 to 2024-01-16\..*h=2"):
        forecast(source, 7, using="heat")
    more = upload([("12 Jan 2024", 7), ("15 Jan 2024", 8), ("16 Jan 2024", 9)], "day,Heat")
    future = known(read_series(source, using="heat", X_df=more), 7)["heat"].future
    assert future.tolist() == [[10.5, 11.5, 7, 13.5, 14.5, 8, 9]]


def test_each_series_has_its_own_values_and_its_own_future():
    rows = [("b", day, 1, 20 + step) for step, day in enumerate(DAYS[:4]) if step != 1]
    rows += [("a", day, 1, 10 + step) for step, day in enumerate(DAYS[:5])]
    future = pd.DataFrame(
        {
            "unique_id": [*"aabz"],
            "ds": pd.to_datetime([DAYS[n] for n in (6, 5, 4, 5)]),
            "price": [2, 1, 3, 4],
        }
    )
    price = known(read_series(upload(rows, "unique_id,ds,y,price"), X_df=future), 1)["price"]
    np.testing.assert_array_equal(price.past, [20, np.nan, 22, 23, 10, 11, 12, 13, 14])
    assert price.future.tolist() == [[3], [1]]


def test_a_file_of_hours_may_hold_the_past_and_future_of_all_wide_series():
    source = upload([(day, 1, 2) for day in DAYS[:3]], "date,north,south")
    hours = upload(
        [(hour, step) for step, hour in enumerate(written(96, "hour", "%F %R"))], "time,heat"
    )
    table = read_series(source, target_col=["north", "south"], using="heat", X_df=hours)
    heat = known(table, 1)["heat"]
    assert (heat.past.tolist(), heat.future.tolist()) == ([11.5, 35.5, 59.5] * 2, [[83.5]] * 2)


@pytest.mark.parametrize(
    ("cells", "labels", "codes"),
    [
        (["Sun", "rain", "sun", "N/A", "None"], ("None", "rain", "Sun"), [2, 1, 2, np.nan, 0]),
        (["", "sale", "", "sale", ""], ("sale", "no"), [1, 0, 1, 0, 1]),
        (["", "1", "", "1", ""], (), [0, 1, 0, 1, 0]),
    ],
)
def test_categories_and_marks(cells, labels, codes):
    source = upload(zip(DAYS, [3, 4, 5, 6, ""], cells, strict=False), "date,sold,kind")
    kind = known(read_series(source, using="kind"), 1)["kind"]
    assert kind.labels == labels
    np.testing.assert_array_equal([*kind.past, *kind.future[0]], codes)


def test_columns_that_cannot_explain_are_refused():
    assert "names no single column" in refusal(WEATHER, using="cold")
    assert "named twice" in refusal(WEATHER, using="heat", target_col="heat")
    assert "has no column 'heat'" in refusal(WEATHER, using="heat", X_df=dated(DAYS))
    remarks = upload([(day, 1, f"seen by {day}") for day in written(60)], "date,y,note")
    assert "up to 50 categories" in refusal(remarks, using="note")


def test_the_strikes_file():
    table = read_series(INPUTS / "series_strikes.csv", events=INPUTS / "series_strikes_events.csv")
    strike = known(table, 7)["strike"]
    assert (strike.past.sum(), strike.future.tolist()) == (15, [[0, 0, 1, 1, 1, 0, 0]])
    assert len(table.origin.paths) == 2


def test_events_may_overlap_and_name_a_series():
    source = upload([(ward, day, 1) for ward in "AB" for day in DAYS[:5]], "ward,date,beds")
    rows = [
        ("Strike", "02/01/2024", "03/01/2024", "", "all day"),
        ("strike.", "03/01/2024", "13/01/2024", "b", ""),
        ("fair", "06/01/2024", "", "A", ""),
        ("fair", "01/01/2024", "", "Z", ""),
    ]
    table = read_series(source, id_col="ward", events=upload(rows, "Event,Start,End,Ward,Remarks"))
    strike, fair = known(table, 1).values()
    assert strike.past.tolist() == [0, 1, 1, 0, 0, 0, 1, 1, 1, 1]
    assert (strike.future.tolist(), fair.future.tolist(), fair.past.sum()) == (
        [[0], [1]],
        [[1], [0]],
        0,
    )
    assert "no series 'Z'" in notes(table)


@pytest.mark.parametrize(
    ("times", "header", "shares"),
    [
        (written(3, "month"), "date,v", [3 / 31, 0, 0]),
        (["2024-01-31", "2024-02-29", "2024-03-31"], "date,v", [3 / 31, 0, 0]),
        (written(3, "week"), "date,v", [2 / 7, 1 / 7, 0]),
        (["2024-01-07", "2024-01-14", "2024-01-21"], "week ending,v", [2 / 7, 1 / 7, 0]),
        (written(3, "hour", "%F %R", datetime(2024, 1, 8, 22)), "time,v", [1, 1, 0]),
        (["2023", "2024", "2025"], "year,v", [0, 1, 0]),
    ],
)
def test_an_event_covers_a_share_of_each_step(times, header, shares):
    events = upload([("strike", "2024-01-06", "2024-01-08")], "event,start,end")
    assert (
        read_series(dated(times, header), events=events).exogenous_variables()[0].past.tolist()
        == shares
    )


@pytest.mark.parametrize(
    ("rows", "header", "cause"),
    [
        ([("a", "2024-01-06")], "what,when", "needs 'event' and 'start'"),
        ([("a", "2024-01-06", "2024-01-05")], "event,start,end", "row 2 ends before it starts"),
        ([("a", "2024-01-06"), ("b", "soon")], "event,date", "row 3, column 'date': 'soon'"),
        ([("a", "2024-01-06"), ("", "2024-01-07")], "event,date", "row 3, column 'event' is blank"),
        ([("a", "03/04/2024")], "event,date", "dates='day-first'"),
    ],
)
def test_bad_events_are_refused(rows, header, cause):
    assert cause in refusal(dated(DAYS), events=upload(rows, header))


@pytest.mark.parametrize(
    ("heading", "cell", "unit"),
    [
        ("full", "95%", "FRACTION"),
        ("Full (%)", "95", "PERCENT"),
        ("95% limit", "95", "PLAIN"),
        ("pct", "0.5", "PLAIN"),
    ],
)
def test_percentages(heading, cell, unit):
    table = read_series(upload([(day, cell) for day in DAYS], f"date,{heading}"))
    assert table.units[0].name == unit


def test_a_workbook_shows_which_columns_are_percentages():
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        book.add_worksheet("Cover")
        sheet = book.add_worksheet()
        sheet.write_row(1, 2, ["date", "full", "share"])
        for row, day in enumerate(DAYS, 2):
            sheet.write(row, 2, day)
            sheet.write(row, 3, 0.953, book.add_format({"num_format": "0.0%"}))
            sheet.write(row, 4, 0.953, book.add_format({"num_format": '0.0"%"'}))
    table = read_series(Upload("beds.xlsx", content.getvalue()), target_col=["full", "share"])
    assert [unit.name for unit in table.units] == ["FRACTION", "PLAIN"]
    assert set(table.values) == {0.953}


@pytest.mark.parametrize(
    ("lengths", "behind"),
    [((9, 9, 5), [0, 0, 4]), ((9, 7, 5), [0, 0, 0]), ((9, 7), [0, 2]), ((5, 5, 9), [0, 0, 0])],
)
def test_a_series_is_behind_only_where_half_end_together(lengths, behind):
    rows = [(name, day, 1) for name, count in enumerate(lengths) for day in DAYS[:count]]
    assert read_series(upload(rows, "unique_id,ds,y")).steps_behind.tolist() == behind
    steps = [(name, step, 1) for name, count in enumerate(lengths) for step in range(count)]
    assert not read_series(upload(steps, "unique_id,ds,y")).steps_behind.any()


def test_a_typed_period_is_whole():
    table = read_series(pl.DataFrame({"ds": DAYS, "y": 1.0}))
    bounds = [str(time)[:16] for time in table.period("Feb 2024", "exclude")]
    assert bounds == ["2024-02-01T00:00", "2024-02-29T23:59"]
