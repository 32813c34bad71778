"""Files on their way into the page and out of it."""

import polars as pl
from playwright.sync_api import expect

from penumbral.examples import FOLDER
from tests.paths import INPUTS, LAPTOPS

PROFILES = FOLDER / "profiles.csv"


def zone(page, option):
    return page.locator(f"[data-option={option}]")


def test_a_forecast_is_downloaded_and_scored_with_its_settings_kept(user, page, tmp_path):
    user.example("Four wards")
    settings = {"Steps ahead": "7", "Capacity": "40", "Holidays": "US", "Until": "2025-05-31"}
    for label, text in settings.items():
        user.field(label).fill(text)
    user.run()
    user.drop(user.save("Download workbook", tmp_path))
    expect(user.job("Test forecasts")).to_be_checked()
    expect(page.locator("#arrived")).to_contain_text("Saved forecast")
    expect(page.locator("#set-aside")).to_contain_text("Steps ahead")
    expect(user.field("Capacity")).to_be_disabled()
    expect(user.command()).to_contain_text("backtest wards.csv --saved wards-forecast.xlsx ")
    user.choose("Forecast")
    for label, text in settings.items():
        expect(user.field(label)).to_have_value(text)


def test_groups_are_downloaded_and_dropped_back_as_patterns(user, page, tmp_path):
    user.upload(FOLDER / "survey.csv")
    user.run()
    joined = pl.read_excel(user.save("Download your file with the groups", tmp_path))
    assert {*pl.read_csv(FOLDER / "survey.csv").columns, "group"} <= set(joined.columns)
    user.drop(user.save("Download groups to pass on", tmp_path))
    expect(user.job("Recognise")).to_be_checked()
    expect(user.command()).to_contain_text("recognise survey.csv --patterns survey-cluster.groups")


def test_a_saved_forecast_may_come_before_its_data_or_be_the_data(user, page):
    user.upload(INPUTS / "saved" / "forecast.csv")
    expect(page.locator("#arrived")).to_contain_text("Now give the data")
    page.get_by_role("button", name="the data", exact=True).click()
    expect(page.locator("#file-name")).to_have_text("forecast.csv")
    expect(zone(page, "saved")).not_to_contain_text("forecast.csv")


def test_a_saved_forecast_and_its_data_dropped_together_are_both_used(user, page):
    user.drop(INPUTS / "saved" / "forecast.json", FOLDER / "arrivals.csv")
    expect(page.locator("#file-name")).to_have_text("arrivals.csv")
    expect(zone(page, "saved")).to_contain_text("forecast.json")


def test_the_second_of_two_tables_is_named_and_can_take_either_place(user, page):
    user.choose("Recognise")
    user.drop(PROFILES, LAPTOPS)
    arrived = page.locator("#arrived")
    expect(arrived).to_contain_text("laptops.csv is not used")
    arrived.get_by_role("button", name="the data").click()
    arrived.get_by_role("button", name="Patterns").click()
    expect(user.command()).to_contain_text("recognise laptops.csv --patterns profiles.csv")
    expect(arrived).to_be_hidden()


def test_a_drop_goes_to_a_zone_in_view(user, page):
    user.upload(LAPTOPS)
    user.choose("Recognise")
    page.set_viewport_size({"width": 1280, "height": 400})
    page.locator("#task").evaluate("task => scrollTo(0, task.offsetTop)")
    user.drop_at(1200, 20, PROFILES)
    expect(zone(page, "patterns")).to_contain_text("profiles.csv")
    user.run()
    for x, file in [(20, FOLDER / "suppliers.csv"), (640, FOLDER / "votes.csv")]:
        page.locator("#report").evaluate("report => report.scrollIntoView()")
        user.drop_at(x, 200, file)
        expect(page.locator("#file-name")).to_have_text(file.name)
        expect(page.locator("#file-name")).to_be_in_viewport()


def test_a_slow_reading_shows_a_sign_of_work(user, page):
    held = []
    page.route("**/preview", lambda route: held.append(route))
    with page.expect_request("**/preview"):
        page.set_input_files("#file", LAPTOPS)
    expect(page.get_by_text("Reading the data.")).to_be_visible()
    held[0].continue_()
    expect(page.get_by_text("Reading the data.")).to_be_hidden()


def test_neither_a_second_download_nor_a_run_cancels_the_first(user, page):
    user.upload(LAPTOPS)
    user.run()
    held = []
    page.route("**/result.xlsx", lambda route: held.append(route))
    page.click("#save-workbook")
    assert user.download("CSV").suggested_filename == "laptops-cluster.csv"
    with page.expect_response("**/result.html"):
        page.click("#run")
    expect(page.locator("#progress")).to_be_in_viewport()
    expect(page.locator("#working")).to_contain_text("laptops-cluster.xlsx")
    with page.expect_download() as saved:
        held[0].continue_()
    assert saved.value.suggested_filename == "laptops-cluster.xlsx"
    expect(page.locator("#working")).to_be_hidden()
