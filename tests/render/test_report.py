"""What a report holds, and how large it grows. tests/browser opens reports and uses them."""

import io
import shutil
import zipfile

import pytest
from bs4 import BeautifulSoup

import penumbral as pn
from penumbral.render.charts import bundle
from penumbral.render.export import rendered
from penumbral.render.report import notebook_html, report_html
from tests.paths import LAPTOPS, PAPER_SERIES
from tests.results import AWKWARD, JOBS, daily, random_sets

FIVE_MEGABYTES = 5_000_000


def parsed(html):
    return BeautifulSoup(html, "html.parser")


@pytest.mark.parametrize("job", JOBS)
def test_the_answer_comes_first_and_the_command_last(job):
    result = JOBS[job]()
    page = parsed(report_html(result))
    parts = [node.get("id", node.name) for node in page.select("#answer, figure, #command")]
    assert parts[:2] == ["answer", "figure"]
    assert parts[-1] == "command"
    assert page.select_one("#answer p").text == result.document().summary[0]
    assert page.select_one("#command").text.startswith(f"penumbral {job} ")


def test_the_policy_allows_no_source_but_the_reports_own_scripts():
    page = parsed(report_html(JOBS["rank"]()))
    policy = page.find("meta", {"http-equiv": "Content-Security-Policy"})["content"]
    rules = {name: sources for name, *sources in map(str.split, policy.split(";"))}
    assert rules["default-src"] == ["'none'"]
    assert {source[:8] for source in rules["script-src"]} == {"'sha256-"}
    assert [node["href"] for node in page.select("[src], [href]")] == ["data:,"]


@pytest.mark.parametrize("typed", ["{}", "../acme ltd"], ids=["absolute", "relative"])
def test_a_report_and_a_workbook_name_each_file_without_its_folder(tmp_path, monkeypatch, typed):
    folder = tmp_path / "acme ltd"
    folder.mkdir()
    monkeypatch.chdir(folder)
    text = LAPTOPS.read_text().replace("Z1", "Zoë")
    (folder / "laptops.csv").write_bytes(text.encode("windows-1252"))
    shutil.copy(LAPTOPS.with_name("profiles.csv"), folder)
    (folder / "w.csv").write_text(
        "criterion,weight\nspeed,3\ncost,1\nbattery,3\nstorage,2\nbuild,1"
    )
    data, patterns, weights = (
        f"{typed.format(folder)}/{name}.csv" for name in ("laptops", "profiles", "w")
    )
    result = pn.recognise(data, patterns, weights=weights)
    assert "acme" in result.notes[0]
    with zipfile.ZipFile(io.BytesIO(rendered(result, "xlsx"))) as book:
        cells = book.read("xl/sharedStrings.xml").decode()
    for shown in (parsed(report_html(result)).main.text, cells):
        assert "acme" not in shown
        assert "recognise laptops.csv --patterns profiles.csv" in shown
        assert "laptops.csv is not UTF-8" in shown


def test_the_charts_script_is_built_once_and_again_if_its_copy_is_damaged(tmp_path, monkeypatch):
    builds = iter(["first", "second"])
    monkeypatch.setattr(bundle, "user_cache_path", lambda name: tmp_path / name)
    monkeypatch.setattr("vl_convert.javascript_bundle", lambda _: next(builds))
    assert [bundle.chart_bundle(), bundle.chart_bundle()] == ["first", "first"]
    (kept,) = (tmp_path / "penumbral").iterdir()
    kept.write_bytes(kept.read_bytes()[:-3])
    assert bundle.chart_bundle() == "second"


def test_options_in_sentences_are_spelled_for_the_door():
    result = pn.forecast(PAPER_SERIES, model="circular")
    assert "--model auto" in parsed(report_html(result)).select_one("#answer").text
    assert "model='auto'" in parsed(notebook_html(result)).text


def test_a_notebook_gets_words_and_a_few_rows_but_no_script():
    result = pn.rank(random_sets([*AWKWARD, *range(100)], criteria=AWKWARD))
    page = parsed(result._repr_html_())
    assert not page.select("script, style, b")
    assert len(page.select_one("tbody").select("tr")) == 12
    assert "The first 12 of 106 rows." in page.text


def many_items():
    return random_sets([f"patient {number}" for number in range(200_000)])


@pytest.mark.parametrize(
    ("job", "admission"),
    [
        (lambda: pn.cluster(many_items(), method="closure", n_clusters=3), "of the 200,000 items"),
        (lambda: pn.rank(many_items()), "The 20 best items of 200,000"),
        (lambda: pn.recognise(many_items(), random_sets("xyz")), "25 of the 200,000 samples"),
        (lambda: pn.forecast(daily(range(10_000))), "largest series of 10,000"),
        (lambda: pn.backtest(daily(range(10_000)), model="chen"), "of the 10,000 series"),
        (lambda: pn.forecast(daily(range(60)), 5_000, model="chen"), "largest series of 60"),
        (lambda: pn.cluster(random_sets(range(200)), alpha=0.9, steps=True), "of 200 rows"),
        (
            lambda: pn.cluster(random_sets([f"{'<語' * 500}{i}" for i in range(6_000)]), alpha=0.9),
            "of the 6,000 items",
        ),
    ],
    ids=["cluster", "rank", "recognise", "forecast", "backtest", "horizon", "steps", "long names"],
)
def test_a_large_result_stays_small_and_says_what_it_leaves_out(job, admission):
    html = report_html(job())
    assert len(html.encode()) < FIVE_MEGABYTES
    assert admission in html
