"""Options reach the job from their controls, and a headline agrees with the table below it."""

import re
from collections import Counter
from datetime import date, timedelta
from itertools import product

import pytest
from playwright.sync_api import expect

from penumbral.examples import FOLDER
from tests.browser.user import csv_file
from tests.paths import INPUTS, LAPTOPS

SURVEY = FOLDER / "survey.csv"


def enter(user, label, value):
    control = user.field(label)
    if value is True:
        control.check()
    elif control.evaluate("control => control.matches('select')"):
        control.select_option(value)
    else:
        control.fill(value)


def tick(page, option, columns):
    field = page.locator(".field", has=page.locator(f"#option-{option}"))
    field.get_by_text("Choose").click()
    for name in columns:
        field.get_by_role("checkbox", name=name).check()


def rows_of(report, title):
    table = report.get_by_role("region", name=title, exact=True)
    return [row.locator("th, td").all_inner_texts() for row in table.locator("tr").all()]


@pytest.mark.parametrize(
    ("file", "job", "entries", "flags"),
    [
        (
            SURVEY,
            "Find groups",
            {"Number of groups": "2..3", "Take out each one’s level": True},
            ["--groups 2..3", "--centre-rows"],
        ),
        (
            SURVEY,
            "Find groups",
            {
                "Use of team": "background",
                "Use of Our tools work well": "use",
                "Use of My workload is fair": "reverse",
            },
            [
                "--background team",
                "--use 'Our tools work well,My workload is fair'",
                "--reverse 'My workload is fair'",
            ],
        ),
        (LAPTOPS, "Find groups", {"Method": "closure", "Hesitation": True}, ["--hesitation"]),
        (
            INPUTS / "panels" / "opricovic_2004.csv",
            "Rank",
            {
                "Direction of risk": "cost",
                "Direction of altitude": "benefit",
                "Normalisation": "vector",
            },
            ["--normalisation vector"],
        ),
        (
            INPUTS / "panels" / "must_have.csv",
            "Rank",
            {"Must have": "ISO certified=yes"},
            ["--require 'ISO certified=yes'"],
        ),
        (
            INPUTS / "panels" / "spherical_mu_nu_pi.csv",
            "Rank",
            {"Family": "spherical", "Order in a tuple": "mu, nu, pi"},
            ["--parts mu,nu,pi"],
        ),
        (
            INPUTS / "plans" / "parts_no_zero_rows.csv",
            "Forecast",
            {
                "Use of part": "id_col",
                "Gaps mean": "zero",
                "Quantiles": "0.5, 0.95",
                "Totals by period": "year",
            },
            ["--gaps zero", "--quantiles 0.5,0.95", "--totals-by year"],
        ),
    ],
    ids=["range", "roles", "hesitation", "normalisation", "require", "parts", "plans"],
)
def test_an_option_reaches_its_job(user, file, job, entries, flags):
    user.upload(file)
    user.choose(job)
    for label, value in entries.items():
        enter(user, label, value)
    command = user.command()
    for flag in flags:
        expect(command).to_contain_text(flag)


def test_the_columns_of_stays_are_ticked_in_their_order(user, page):
    days = [date(2024, 1, 1) + timedelta(day) for day in range(60)]
    rows = [f"{left},{came}" for came, left in zip(days, [*days[3:], "", "", ""], strict=True)]
    user.upload(csv_file("stays.csv", "\n".join(["left,came", *rows])))
    user.choose("Forecast")
    user.field("Model").select_option("naive")
    tick(page, "stays", ["came", "left"])
    expect(user.answer()).to_contain_text(re.compile(r"about 3(\.0+)? "))


def test_a_column_of_names_can_also_have_subtotals(user, page):
    rows = [
        f"2024-01-{day:02},{site},{ward},{20 + (day * number) % 7}"
        for day in range(1, 29)
        for number, (site, ward) in enumerate(product(["North", "South"], ["Eye", "Heart"]), 1)
    ]
    user.upload(csv_file("beds.csv", "\n".join(["date,site,ward,beds", *rows])))
    user.choose("Forecast")
    for column in ("site", "ward"):
        user.use_of(column).select_option(label="Names")
    user.field("Model").select_option("naive")
    tick(page, "subtotals", ["site"])
    expect(user.run().locator(".choice")).to_contain_text("North / Total")


def test_a_backtests_headline_names_the_least_error_in_its_table(user):
    user.example("Four wards")
    user.choose("Test forecasts")
    user.field("Model").fill("chen, yu, cheng")
    report = user.run()
    titles, *rows = rows_of(report, "Means over the series, without their sums")
    mae = titles.index("MAE")
    best = min(rows[:3], key=lambda row: float(row[mae]))
    headline = report.locator("#answer p").first
    expect(headline).to_contain_text(f"{best[0]} had the least error, and was off by {best[mae]} ")
    expect(headline).to_contain_text(f"repeating the last week ({rows[-1][mae]})")


def test_a_rankings_headline_counts_the_wins_in_its_table(user):
    user.example("Laptops")
    user.choose("Rank")
    user.field("Method").fill("all")
    report = user.run()
    items, *ranks = rows_of(report, "Ranks compared")
    ((winner, wins),) = Counter(items[row.index("1")] for row in ranks).most_common(1)
    headline = report.locator("#answer p").first
    expect(headline).to_contain_text(f"{winner} ranks first by {wins} of the {len(ranks)} methods")
