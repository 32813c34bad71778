"""What a planner reads about many wards."""

import numpy as np
import polars as pl
import pytest

import penumbral as pn
from tests.forecasting.samples import daily, wards, weekly_arrivals


def alike(count):
    return pl.concat(daily(weekly_arrivals(i, 60), f"ward {i}") for i in range(count))


@pytest.mark.parametrize("count", [9, 31])
def test_no_ward_at_risk_is_hidden(count):
    document = pn.forecast(alike(count), model="seasonal-naive", above=100).document()
    text, risks = " ".join(document.summary), document.tables[0]
    assert risks.frame.height == count and "more." not in text
    assert all(f"ward {i} (" in text for i in range(count)) or risks.title in text


def test_the_chance_stands_beside_the_forecast_under_the_main_chart():
    section = pn.forecast(alike(2), above=100).sections()[1]
    titles = ["series", "date", "day", "forecast", "chance above 100", "80% low"]
    assert section.table.titles[:6] == titles and section.table.split_by == "unique_id"


def test_the_charts_of_a_large_table_show_a_small_ward_at_risk():
    frame = pl.concat([alike(12), daily(weekly_arrivals(0, 60) / 10, "small")])
    figure = pn.forecast(frame, model="naive", above={"small": 5}).main_figure()
    assert ["small"] in figure.chart.params[0].value["labels"]


def test_totals_show_their_dates_where_ends_really_differ():
    assert pn.forecast(wards(3), h=2).totals()["from"].n_unique() == 3
    assert "from" not in pn.forecast(alike(3), h=2).totals().columns


def test_numbered_steps_go_on_from_each_series_own_end():
    frame = pl.DataFrame({"unique_id": [*"aaabbbcc"], "ds": [1, 2, 3, 1, 2, 3, 1, 2], "y": 1})
    assert pn.forecast(frame, h=1).table()["ds"].to_list() == [4, 4, 3]


def test_a_naive_forecast_has_one_name_in_words_and_chart():
    result = pn.forecast(daily(np.round(weekly_arrivals())))
    charts = " ".join(str(figure.embedded["spec"]) for figure in result.sections()[0].figures)
    assert "repeating the last week" in " ".join(result.document().summary)
    assert "Repeating the last week" in charts and "Naive" not in charts


def test_the_answer_tells_a_rule_of_one_series_among_several():
    days = np.datetime64("2024-01-01") + np.arange(270)
    noise = np.random.default_rng(0).normal(100, 3, (2, len(days)))
    noise[1, days == days.astype("M8[M]")] = 400
    frame = pl.DataFrame({"ds": days, "Medicine": noise[0], "Payroll": noise[1]})
    answer = " ".join(pn.forecast(frame, target_col=["Medicine", "Payroll"]).document().summary)
    assert "on the 1st of the month, the forecast for Payroll is 4 times as high" in answer
