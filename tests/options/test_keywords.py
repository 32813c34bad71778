"""Advice can be followed: a keyword that a message names is one that its function takes."""

import ast
import inspect
from pathlib import Path

import polars as pl
import pytest

import penumbral as pn
from penumbral.examples import FOLDER
from penumbral.jobs import JOBS
from tests.paths import INPUTS

PACKAGE = Path(pn.__file__).parent
JUDGEMENT_JOBS, SERIES_JOBS = [pn.cluster, pn.rank, pn.recognise], [pn.forecast, pn.backtest]
CALLERS = {
    "tables/series": [[pn.forecast], [pn.backtest]],
    "calendars": [SERIES_JOBS],
    "tables/judgements": [[*JUDGEMENT_JOBS, pn.read_sets]],
    "clustering": [[pn.cluster, pn.recognise, pn.closure, pn.alpha_cut]],
    "decision": [[pn.rank, pn.recognise]],
    "forecasting": [[*SERIES_JOBS, pn.AutoFTS.fit, pn.CircularFTS.fit]],
}
"""For each folder, groups of functions. One of each group must take each keyword that it names.

Messages that only some callers can meet are checked as they are raised, by ``tests/conftest.py``.
"""


def keywords_named_in(folder):
    nodes = (
        node
        for path in (PACKAGE / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
    )
    return {
        node.args[0].value
        for node in nodes
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", None) in ("option", "check_choice")
        and isinstance(node.args[0], ast.Constant)
    }


@pytest.mark.parametrize("folder", CALLERS)
def test_each_keyword_in_the_source_of_a_message_is_taken(folder):
    named = keywords_named_in(folder)
    assert named
    for functions in CALLERS[folder]:
        assert not named.difference(*(inspect.signature(each).parameters for each in functions))


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_each_option_of_the_command_is_a_documented_keyword(job):
    function = getattr(pn, job.name)
    for entry in job.options:
        assert entry.name in inspect.signature(function).parameters
        assert f"\n{entry.name}\n    " in function.__doc__


def test_a_misspelt_keyword_is_a_type_error():
    with pytest.raises(TypeError, match=r"forecast\(\) got an unexpected keyword argument 'untl'"):
        pn.forecast([1, 2, 3], untl="2024")


def test_the_advice_on_dates_can_be_followed_in_the_same_call():
    frame = pl.read_csv(INPUTS / "series_ambiguous_dates.csv")
    with pytest.raises(pn.InputError, match="dates='day-first'"):
        pn.forecast(frame)
    read = pn.read_series(frame, dates="day-first")
    direct = pn.forecast(frame, 2, dates="day-first")
    assert direct.to_frame().equals(pn.forecast(read, 2).to_frame())


def test_a_job_takes_until_and_codes():
    assert (
        str(pn.forecast(FOLDER / "arrivals.csv", 1, until="2025-05-01").to_frame()["ds"][0])
        == "2025-05-02"
    )
    columns = {"id_col": "icpsr", "criterion_col": "rollnumber", "value_col": "cast_code"}
    codes = {1: "yes", 6: "no", 9: "unknown"}
    assert (
        pn.cluster(pl.read_csv(INPUTS / "votes_coded.csv"), codes=codes, **columns).n_clusters == 2
    )


@pytest.mark.parametrize(
    "call",
    [
        lambda: pn.forecast(pn.read_series(FOLDER / "arrivals.csv"), until="2025-05-01"),
        lambda: pn.cluster(pn.read_sets(FOLDER / "survey.csv"), min_answers=3),
        lambda: pn.rank(pn.read_sets(FOLDER / "laptops.csv"), ignore="cost"),
    ],
)
def test_a_reading_option_is_refused_for_data_already_read(call):
    with pytest.raises(pn.InputError, match="already read"):
        call()
