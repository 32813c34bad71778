"""What was entered stays with its table: it is not lost, and changes no other table's answer."""

import re

import numpy as np
import polars as pl
import xlsxwriter
from playwright.sync_api import expect

from penumbral.examples import FOLDER
from tests.browser.user import COMPILING, User, csv_file
from tests.paths import LAPTOPS

CELLS = "who\tteam\ta\tb\nAsh\tx\t2\t3\nBirch\ty\t4\t4\nCedar\tx\t3\t2\n"


def save_wards(path, third_day):
    with xlsxwriter.Workbook(path) as book:
        for ward, level in (("East", 100), ("West", 500)):
            sheet = book.add_worksheet(ward)
            sheet.write_row(0, 0, ["date", "patients"])
            for day in range(1, 21):
                value = third_day if (ward, day) == ("West", 3) else level
                sheet.write_row(day, 0, [f"2024-01-{day:02}", value])


def test_the_sheet_stays_when_the_corrected_file_is_chosen_again(user, page, tmp_path):
    save_wards(tmp_path / "wards.xlsx", "5OO")
    user.upload(tmp_path / "wards.xlsx")
    page.select_option("#sheet", "West")
    expect(user.error).to_contain_text("5OO")
    for name in ("wards.xlsx", "wards, corrected.xlsx"):
        save_wards(tmp_path / name, 500)
        user.upload(tmp_path / name)
        expect(page.locator("#sheet")).to_have_value("West")
        expect(user.answer()).to_contain_text("500")
    expect(user.report.locator("header")).to_contain_text("sheet West")
    user.upload(LAPTOPS)
    expect(page.locator("#sheets")).to_be_hidden()
    expect(user.command()).not_to_contain_text("--sheet")


def test_pasted_cells_and_their_columns_outlast_a_bad_file_and_an_example(user, page):
    user.paste(CELLS)
    user.use_of("team").select_option(label="Compare")
    user.upload(csv_file("empty.csv", ""))
    expect(user.error).to_contain_text("empty")
    user.example("Hospital arrivals")
    expect(page.locator("#paste")).to_have_value(CELLS)
    page.get_by_label("In use").select_option(label="Pasted cells")
    expect(user.command()).to_contain_text(re.compile("cluster pasted.tsv .*--compare team"))
    expect(user.report.locator("#command")).not_to_contain_text("--holidays")


def test_how_the_file_is_read_survives_an_edit_and_a_change_of_job(user, page):
    user.paste(CELLS)
    user.use_of("team").select_option(label="Compare")
    user.field("Scale").fill("1..7")
    user.paste(CELLS + "Dale\ty\t5\t6\n")
    expect(user.command()).to_contain_text("--compare team")
    user.choose("Rank")
    expect(page.locator("#outdated")).to_be_visible()
    expect(user.command()).to_contain_text("--ignore team")
    expect(user.report.locator("#command")).to_contain_text("--scale 1..7")


def test_a_space_in_the_paste_box_keeps_the_file(user, page):
    user.upload(LAPTOPS)
    page.press("#paste", "Space")
    expect(page.locator("#file-name")).to_have_text("laptops.csv")
    page.press("#paste", "x")
    page.press("#paste", "Backspace")
    expect(user.command()).to_contain_text("laptops.csv")


def test_options_typed_after_an_example_hold_for_ones_own_file(user):
    user.example("Hospital arrivals")
    expect(user.field("Holidays")).to_have_value("US")
    user.field("Capacity").fill("140")
    user.upload(FOLDER / "arrivals.csv")
    expect(user.field("Capacity")).to_have_value("140")
    expect(user.field("Holidays")).to_have_value("")


def test_the_model_goes_along_to_the_test_and_back(user, page):
    user.upload(FOLDER / "arrivals.csv")
    user.field("Model").select_option("chen")
    user.choose("Test forecasts")
    expect(user.field("Model")).to_have_value("chen")
    page.locator(".field", has=page.locator("#option-model")).get_by_text("Choose").click()
    page.get_by_role("checkbox", name="yu").check()
    user.field("Partitions").fill("7,9")
    user.choose("Forecast")
    expect(user.field("Partitions")).to_have_value("7")
    expect(user.field("Model")).to_have_value("chen")
    user.choose("Test forecasts")
    expect(user.field("Model")).to_have_value("chen, yu")


def test_arrow_keys_in_one_columns_list_leave_the_others(user, page):
    user.paste(CELLS)
    user.use_of("who").select_option(label="Names")
    user.use_of("team").select_option(label="Compare")
    steps = user.use_of("a").locator("option").count() - 1
    user.use_of("a").focus()
    for key in ["ArrowDown"] * steps + ["ArrowUp"] * steps:
        page.keyboard.press(key)
    user.wait()
    expect(user.use_of("a")).to_be_focused()
    expect(user.use_of("who")).to_have_value("id_col")
    expect(user.use_of("team")).to_have_value("compare")


def test_run_stays_under_the_pointer_while_an_error_goes(user, page):
    user.upload(LAPTOPS)
    user.field("Number of groups").fill("many")
    expect(user.error).to_be_visible()
    user.field("Number of groups").fill("2")
    box = page.locator("#run").bounding_box()
    page.mouse.move(box["x"] + 10, box["y"] + 10)
    page.mouse.down()
    expect(user.error).to_be_hidden()
    page.mouse.up()
    expect(user.result().locator("#answer")).to_contain_text("2 groups")


def test_stop_keeps_the_last_result_and_another_tab_works_meanwhile(user, page, address, tmp_path):
    rows = np.random.default_rng(0).random((150_000, 30), np.float32)
    pl.DataFrame(rows).write_parquet(tmp_path / "large.parquet")
    user.upload(LAPTOPS)
    user.field("Method").select_option("closure")
    user.run()
    user.upload(tmp_path / "large.parquet")
    page.click("#run")
    page.locator("#progress[value]").wait_for(timeout=COMPILING)
    other = User(page.context.new_page())
    other.page.goto(address)
    other.upload(LAPTOPS)
    page.click("#stop")
    expect(page.locator("#working")).to_be_hidden()
    expect(page.locator("#outdated")).to_contain_text("laptops.csv")
    expect(user.report.locator("h1")).to_contain_text("laptops.csv")


def long_table(name, items, criteria):
    rows = [
        f"{item},{criterion},0.{(3 * row + 2 * place) % 7 + 1},0.{(row + place) % 3}"
        for row, item in enumerate(items)
        for place, criterion in enumerate(criteria)
    ]
    return csv_file(name, "\n".join(["item,criterion,membership,non_membership", *rows]))


def test_weights_by_position_stay_with_their_table_and_job(user, page):
    user.upload(long_table("cars.csv", "abc", ["speed", "room"]))
    user.choose("Rank")
    user.field("Weights").fill("9,1")
    user.upload(long_table("patients.csv", ["al", "ted"], ["fever", "cough"]))
    expect(user.command()).not_to_contain_text("--weights")
    user.choose("Recognise")
    user.field("Patterns").set_input_files(long_table("ills.csv", "xy", ["fever", "cough"]))
    expect(user.command()).not_to_contain_text("--weights")
    page.get_by_label("In use").select_option(label="cars.csv")
    user.choose("Rank")
    expect(user.field("Weights")).to_have_value("9,1")


def test_a_rankings_weights_do_not_weigh_groups_and_their_own_are_named(user, page):
    user.upload(LAPTOPS)
    user.choose("Rank")
    user.field("Weight of speed").fill("5")
    user.choose("Find groups")
    expect(user.command()).not_to_contain_text("--weights")
    user.field("Weight of cost").fill("2")
    expect(page.locator("#more > summary")).to_contain_text("Weights")
    user.choose("Rank")
    expect(user.field("Weight of speed")).to_have_value("5")


def test_until_holds_for_the_corrected_file_but_not_for_the_next_export(user, page):
    days = (FOLDER / "arrivals.csv").read_text()
    user.upload(csv_file("june.csv", days))
    user.field("Until").fill("2025-05-31")
    user.field("Capacity").fill("140")
    user.upload(csv_file("june.csv", days + "\n"))
    expect(page.locator("#more > summary")).to_contain_text("Until: 2025-05-31")
    user.upload(csv_file("july.csv", days))
    expect(user.field("Until")).to_have_value("")
    expect(user.field("Capacity")).to_have_value("140")
    expect(page.locator("#inherited")).to_contain_text("june.csv")
    page.get_by_role("button", name="Start afresh").click()
    expect(user.field("Capacity")).to_have_value("")


def test_another_table_under_the_same_name_starts_afresh(user):
    user.paste(CELLS)
    user.field("Groups’ names").fill("Keen, Wary")
    user.field("Scale").fill("1..7")
    user.field("Method").select_option("ward")
    user.paste("car\tspeed\troom\nA\t120\t4.5\nB\t180\t2.5\nC\t150\t3.5\n")
    expect(user.field("Groups’ names")).to_have_value("")
    expect(user.field("Scale")).to_have_value("")
    expect(user.field("Method")).to_have_value("ward")
    user.paste(CELLS)
    expect(user.field("Groups’ names")).to_have_value("Keen, Wary")


def test_what_is_entered_before_any_data_holds_for_the_first(user):
    user.field("Number of groups").fill("3")
    user.upload(LAPTOPS)
    expect(user.field("Number of groups")).to_have_value("3")
