"""The page leads from a message to its remedy, in its own words."""

import polars as pl
from playwright.sync_api import expect

from tests.paths import INPUTS, LAPTOPS, PAPER_SERIES


def test_a_click_on_a_messages_advice_follows_it(user, page):
    user.upload(INPUTS / "sets_outside_family.csv")
    expect(user.error).to_contain_text("sum to 1.4")
    user.error.get_by_role("button", name="“Family: spherical”").click()
    expect(page.locator("#option-family")).to_be_focused()
    expect(page.locator("#option-family")).to_be_in_viewport()
    expect(user.command()).to_contain_text("--family spherical")


def test_advice_about_columns_sets_their_lists(user):
    days = "".join(f"2024-01-{day:02}\t{day}\t{50 - day}\n" for day in range(1, 21))
    user.paste(f"date\tarrivals\tbeds\n{days}")
    user.error.get_by_role("button", name="“Values: arrivals”").click()
    expect(user.use_of("arrivals")).to_be_focused()
    expect(user.use_of("arrivals")).to_have_value("target_col")
    expect(user.error).to_be_hidden()


def test_a_mistyped_option_is_marked_and_kept(user, page):
    user.upload(LAPTOPS)
    user.field("Number of groups").fill("many")
    expect(user.error).to_contain_text("“Number of groups” takes a whole number")
    expect(page.locator("[aria-invalid]")).to_have_value("many")
    expect(page.locator("#preview")).to_be_visible()


def test_the_reports_sentences_use_the_pages_words(user):
    user.upload(PAPER_SERIES)
    user.field("Model").select_option("circular")
    expect(user.answer()).to_contain_text("“Model: auto”")


def test_any_column_can_be_corrected_and_the_last_rows_show(user, page, tmp_path):
    votes = {f"bill {bill}": ["yes", "no"] * 10 for bill in range(1, 451)}
    members = [f"member {number}" for number in range(1, 21)]
    pl.DataFrame({"member": members, **votes}).write_csv(tmp_path / "wide.csv")
    user.upload(tmp_path / "wide.csv")
    expect(page.locator("#columns th + td").last).to_have_text("member 20")
    page.get_by_role("button", name="Later columns").click()
    user.use_of("bill 150").select_option(label="Leave out")
    page.get_by_label("Find columns").fill("bill 450")
    user.use_of("bill 450").select_option(label="Leave out")
    expect(user.command()).to_contain_text("--ignore 'bill 150,bill 450'")
