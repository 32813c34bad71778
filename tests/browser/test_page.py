"""The page's main paths. The `page` fixture fails on any error or outside request."""

import re

import openpyxl
import polars as pl
import pytest
import xlsxwriter
from playwright.sync_api import expect

from penumbral.examples import EXAMPLES, FOLDER
from penumbral.jobs import JOBS
from tests.browser.user import csv_file
from tests.paths import INPUTS, LAPTOPS

PAIRS = (
    "supplier\tPrice_membership\tPrice_non_membership\tQuality_membership\tQuality_non_membership\n"
    "Dear\t0.9\t0.05\t0.6\t0.3\n"
    "Cheap\t0.2\t0.7\t0.5\t0.4\n"
)
PATIENTS = {"patient": ["al", "bo"], "fever": [39.6, 36.7], "cough": [8.5, 0.5]}
DIAGNOSES = {"diagnosis": ["flu", "healthy"], "fever": [39.5, 36.6], "cough": [8.2, 0.2]}


@pytest.fixture
def file(request, name):
    """One of the package's examples, or else a public data set."""
    return (FOLDER if name in EXAMPLES else request.getfixturevalue("real_data")) / name


@pytest.mark.parametrize("name", ["votes.csv", "house_votes_1984.csv"])
def test_dropped_votes_show_two_groups(user, file):
    user.drop(file)
    user.use_of("party").select_option(label="Compare")
    user.field("Number of groups").fill("2")
    expect(user.page.locator("#columns")).to_contain_text("compared with the groups")
    expect(user.answer()).to_contain_text("2 groups")


@pytest.mark.parametrize(
    ("name", "first_day"), [("arrivals.csv", "1 Jul 2025"), ("ed_iowa_daily.csv", "1 Apr 2018")]
)
def test_an_uploaded_series_shows_a_forecast(user, file, first_day):
    user.upload(file)
    expect(user.job("Forecast")).to_be_checked()
    expect(user.answer()).to_contain_text(first_day)
    expect(user.report.locator("figure svg").first).to_be_visible()


def test_the_keyboard_alone_reaches_the_papers_four_partitions(user, page):
    def tab_to(target):
        for _ in range(80):
            page.keyboard.press("Tab")
            if target.evaluate("element => element === document.activeElement"):
                return
        pytest.fail("Tab does not reach it")

    tab_to(page.get_by_role("button", name="Laptops"))
    page.keyboard.press("Enter")
    page.locator("#preview").wait_for()
    tab_to(page.locator("#run"))
    page.keyboard.press("Enter")
    shown = user.result()
    tab_to(shown.locator("#alpha"))
    page.keyboard.press("Home")
    seen = []
    for _ in range(4):
        groups = shown.locator("#alpha-groups li").all_inner_texts()
        seen.append(sorted(" ".join(re.findall(r"Z\d", group)) for group in groups))
        page.keyboard.press("ArrowRight")
    assert seen == [
        ["Z1 Z2 Z3 Z4"],
        ["Z1", "Z2 Z3 Z4"],
        ["Z1", "Z2 Z4", "Z3"],
        ["Z1", "Z2", "Z3", "Z4"],
    ]


def test_each_example_runs_after_the_one_before(user):
    examples = {
        "Hospital arrivals": "14 days",
        "Four wards": "4 series",
        "Staff survey": "120 ",
        "Council": "45 ",
    }
    for label, answer in examples.items():
        user.example(label)
        expect(user.answer()).to_contain_text(answer)


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_every_option_has_a_control(user, page, job):
    user.example("Laptops")
    user.choose(job.label)
    for entry in job.options:
        in_a_list = f"#columns option[value={entry.name}], #criteria option[value={entry.name}]"
        own = "#sheet" if entry.name == "sheet" else f"#option-{entry.name}"
        assert page.locator(f"{own}, {in_a_list}").count(), entry.name
    assert page.locator("#first .field").count() <= 7
    assert "--" not in page.locator("#task").text_content()


def test_a_criterion_in_two_pasted_columns_can_be_a_cost(user):
    user.paste(PAIRS)
    user.choose("Rank")
    user.field("Direction of Price").select_option(label="Less is better")
    expect(user.answer()).to_contain_text("Cheap ranks first")
    user.field("Weight of Price").fill("0,01")
    expect(user.answer()).to_contain_text("Dear ranks first")


def test_a_criterion_of_the_long_example_can_be_a_cost(user):
    user.example("Laptops")
    user.choose("Rank")
    user.field("Direction of cost").select_option(label="Less is better")
    expect(user.command()).to_contain_text("--cost cost")


def test_weights_can_be_attached_and_taken_away(user, page):
    user.upload(LAPTOPS)
    weights = "criterion,weight\nspeed,3\ncost,1\nbattery,3\nstorage,2\nbuild,1\n"
    user.field("Weights file").set_input_files(csv_file("weights.csv", weights))
    expect(user.field("Weight of speed")).to_be_disabled()
    expect(user.command()).to_contain_text("--weights weights.csv")
    page.get_by_role("button", name="Remove the file").click()
    expect(user.command()).not_to_contain_text("--weights")


def test_a_survey_with_timestamps_is_taken_for_groups(user, tmp_path):
    user.example("Hospital arrivals")
    survey = pl.read_csv(FOLDER / "survey.csv")
    stamps = [f"2024-03-{row // 10 + 1:02} 09:{row % 60:02}:{row % 47:02}" for row in range(120)]
    survey.insert_column(0, pl.Series("Timestamp", stamps)).write_csv(tmp_path / "forms.csv")
    user.drop(tmp_path / "forms.csv")
    expect(user.job("Find groups")).to_be_checked()


def test_a_guess_only_comments_on_a_job_that_was_chosen(user):
    user.choose("Test forecasts")
    user.upload(FOLDER / "votes.csv")
    expect(user.job("Test forecasts")).to_be_checked()
    user.error.get_by_role("button", name="Find groups").click()
    expect(user.job("Find groups")).to_be_checked()


@pytest.mark.parametrize("miss", [10, 400])
def test_patterns_dropped_beside_their_zone_leave_the_data(user, page, miss):
    user.upload(LAPTOPS)
    user.choose("Recognise")
    user.drop(FOLDER / "profiles.csv", on="[data-option=patterns]", beside=miss)
    expect(page.locator("#file-name")).to_have_text("laptops.csv")
    expect(user.run().locator("body")).to_contain_text("workstation")


@pytest.mark.parametrize("attached", [False, True])
def test_patterns_may_be_another_sheet_of_the_workbook(user, tmp_path, attached):
    with xlsxwriter.Workbook(tmp_path / "clinic.xlsx") as book:
        pl.DataFrame(PATIENTS).write_excel(book, "Patients")
        pl.DataFrame(DIAGNOSES).write_excel(book, "Diagnoses")
    user.upload(tmp_path / "clinic.xlsx")
    user.choose("Recognise")
    if attached:
        user.field("Patterns").set_input_files(tmp_path / "clinic.xlsx")
        user.page.click("#run")
        user.error.get_by_role("button", name="Patterns’ sheet").click()
        expect(user.field("Patterns’ sheet")).to_be_focused()
    user.field("Patterns’ sheet").select_option("Diagnoses")
    expect(user.answer()).to_contain_text("al matches flu")


def test_awkward_names_show_as_typed_and_download_safely(user, page):
    user.upload(csv_file("<i>a;b.csv", (INPUTS / "sets_awkward_names.csv").read_text()))
    names = ["=1+1", "<b>R&D</b>", "007", "NA", "[red]50%_off"]
    expect(page.locator("#columns th + td")).to_have_text(names)
    expect(page.locator("#file-name")).to_have_text("<i>a;b.csv")
    shown = user.run()
    for name in names:
        expect(shown.locator("body")).to_contain_text(name)
    saved = user.download("Download workbook")
    assert saved.suggested_filename == "_i_a_b-cluster.xlsx"
    with saved.path().open("rb") as file:
        assert [cell.value for cell in openpyxl.load_workbook(file)["Result"]["A"][1:]] == names
    assert "R&amp;D" in user.download("Download report").path().read_text("utf-8")
