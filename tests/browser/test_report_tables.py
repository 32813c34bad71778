"""Looking things up in a report: by search, on a phone, and on paper."""

import itertools
import re
import shutil
import subprocess

import numpy as np
import polars as pl
import pytest
from playwright.sync_api import expect

import penumbral as pn
from tests.paths import LAPTOP_WEIGHTS, LAPTOPS, PAPER_SERIES
from tests.results import ARRIVALS, JOBS, daily, random_sets

PHONE = {"width": 390, "height": 800}
WARDS = [f"St Bartholomew's University Hospital, ward {number}" for number in range(1, 31)]


def table(page, title):
    return page.locator(".table", has=page.get_by_role("heading", name=title, exact=True))


def column(within, place):
    return within.locator(f".scroll td:nth-child({place})")


def printed(page, tmp_path, form="-layout"):
    if not shutil.which("pdftotext"):
        pytest.skip("reading a PDF needs pdftotext, from poppler-utils")
    page.pdf(path=tmp_path / "report.pdf", format="A4")
    command = ["pdftotext", form, tmp_path / "report.pdf", "-"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def swipe_left(page, y):
    session = page.context.new_cdp_session(page)
    for kind, x in [("Start", 320), *(("Move", x) for x in range(290, 100, -30)), ("End", None)]:
        points = [{"x": x, "y": y}] if x else []
        session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})


def overprinted(chart):
    """Return the pairs of a chart's labels whose boxes overlap by more than their leading."""
    boxes = chart.locator("svg text").evaluate_all(
        """(texts) => texts
            .filter((text) => text.textContent && text.getAttribute("opacity") !== "0")
            .filter((text) => !/rotate\\(3[0-9]{2}\\)/.test(text.getAttribute("transform")))
            .map((text) => [text.textContent, text.getBoundingClientRect().toJSON()])"""
    )
    return [
        (one, other)
        for (one, a), (other, b) in itertools.combinations(boxes, 2)
        if min(a["right"], b["right"]) - max(a["left"], b["left"]) > 3
        and min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) > 3
    ]


def test_any_of_thousands_of_items_can_be_found_and_all_are_sorted(page, show):
    result = pn.rank(random_sets([f"Zoë {number}" for number in range(2_800)]))
    order = result.table()["item"].to_list()
    show(result)
    ranking = table(page, "Ranking")
    ranking.get_by_role("button", name="Next").click()
    expect(column(ranking, 1).first).to_have_text(order[31])
    for _ in range(2):
        ranking.get_by_role("button", name="rank").click()
    expect(column(ranking, 1).first).to_have_text(order[-1])
    ranking.get_by_role("searchbox").fill(order[-2].replace("Zoë", "zoe"))
    expect(column(ranking, 1).filter(has_text=re.compile(f"^{order[-2]}$"))).to_have_count(1)


def test_each_groups_members_are_listed(page, show):
    result = pn.cluster(random_sets([f"p{n}" for n in range(120)]), method="ward", n_clusters=4)
    show(result)
    items = table(page, "Items")
    items.get_by_label("Rows of").select_option(index=4)
    members = np.array(result.items)[result.labels == 3]
    assert set(column(items, 1).all_text_contents()) == set(members)


def test_the_last_of_thirty_wards_shows_its_own_days(page, show):
    show(pn.forecast(daily(WARDS), 28, model="naive", above=2_150))
    page.get_by_label("Series", exact=True).select_option(WARDS[-1])
    days = page.locator(".under-chart")
    expect(days.locator("tbody tr")).to_have_count(28)
    expect(column(days, 1).last).to_have_text("2024-03-28")
    expect(days.locator("tbody tr").last).to_contain_text(re.compile("3,?00[01]|2,?99[89]"))
    days.get_by_label("Rows of").select_option(WARDS[0])
    expect(page.locator(".choice option:checked")).to_have_text(WARDS[0])
    assert not re.search(r"and \d+ more", page.locator("#answer").inner_text())


def test_a_search_covers_the_series_that_are_not_shown(page, show):
    show(pn.forecast(daily(["Medicine", "Surgery", "Maternity"]), 14, model="naive"))
    days = page.locator(".under-chart")
    days.get_by_role("searchbox").fill("matern")
    expect(column(days, 1)).to_have_text(["Maternity"] * 14)
    expect(days.locator("option:checked")).to_have_text("All")
    days.get_by_role("searchbox").fill("")
    expect(days.locator("option:checked")).to_have_text("Medicine")


def test_printing_thirty_wards_gives_all_their_forecasts_or_the_chosen_ones(page, show, tmp_path):
    show(pn.forecast(daily(WARDS), 14))
    text = printed(page, tmp_path)
    assert len(re.findall(r"2024-03-14 +Thu", text)) == len(WARDS)
    assert text.count("\f") <= 12
    page.get_by_label("Series", exact=True).select_option(WARDS[4])
    (last_day,) = re.findall(r"2024-03-14 +Thu +([\d.]+)", printed(page, tmp_path))
    assert float(last_day) == pytest.approx(500, abs=5)


@pytest.mark.parametrize("width", [1280, 390])
def test_charts_are_drawn_anew_to_fit_the_paper(page, show, tmp_path, width):
    page.set_viewport_size({"width": width, "height": 800})
    show(pn.forecast(daily(WARDS[:9]), model="naive"))
    words = re.findall(
        r'xMin="(.+?)" yMin="(.+?)" xMax="(.+?)" yMax="(.+?)">(.+?)<',
        printed(page, tmp_path, "-bbox"),
    )
    # In points: A4 is 595 wide, and its margins take 40.
    assert all(float(left) > 35 and float(right) < 560 for left, _, right, *_ in words)
    legends = [float(low) - float(high) for _, high, _, low, word in words if word == "Actual"]
    assert min(legends) > 7
    expect(page.locator("figure:first-of-type + .under-chart")).to_be_visible()


def test_a_date_at_the_end_of_an_axis_is_not_cut_on_a_phone(page, show):
    page.set_viewport_size(PHONE)
    show(pn.backtest(ARRIVALS.with_name("wards.csv"), id_col="ward", model="naive"))
    last = page.locator("svg text", has_text="1 Jul 2025").bounding_box()
    assert last["x"] + last["width"] <= PHONE["width"]


def test_panels_show_long_names_whole(page, show):
    sites = ["Royal Victoria Infirmary Newcastle", "Royal Victoria Hospital Belfast"]
    names = [f"{site}, Care of the Elderly, ward {n}" for site in sites for n in (1, 2)]
    show(pn.forecast(daily(names), model="naive"))
    titles = page.locator("figure").first.locator(".role-title-text text")
    lines = [title.locator("tspan").all_text_contents() for title in titles.all()]
    assert [" ".join(each) for each in lines] == names


@pytest.mark.parametrize("width", [1280, 390])
def test_a_heat_maps_labels_of_small_groups_stay_apart(page, show, width):
    yes = np.repeat([0.05, 0.35, 0.65, 0.95], [48, 8, 7, 7])[:, None]
    yes = yes + np.random.default_rng(0).uniform(-0.02, 0.02, (len(yes), 3))
    sets = pn.FuzzyArray.from_degrees(np.stack([yes, 1 - yes], axis=-1))
    page.set_viewport_size({"width": width, "height": 800})
    show(pn.cluster(sets, method="average", n_clusters=4))
    heat_map = page.locator("figure", has_text="Coefficients between items")
    expect(heat_map.locator("text", has_text="Group 4")).to_have_count(2)
    assert not overprinted(heat_map)


@pytest.mark.parametrize(
    ("job", "title"),
    [
        (lambda: pn.forecast(daily(WARDS[:3]), model="naive"), "Forecast"),
        (lambda: pn.cluster(ARRIVALS.with_name("survey.csv")), "What sets each group apart"),
    ],
    ids=["series and date", "group and question"],
)
def test_on_a_phone_both_columns_that_name_a_row_stay_in_view(page, show, job, title):
    page.set_viewport_size(PHONE)
    show(job())
    rows = table(page, title)
    for names in rows.get_by_label("Rows of").all():
        names.select_option("All")
    scroll = rows.locator(".scroll")
    assert scroll.evaluate("(box) => (box.scrollLeft = 999, box.scrollLeft)") > 20
    first, second = (column(rows, place).first.bounding_box() for place in (1, 2))
    assert first["x"] == pytest.approx(scroll.bounding_box()["x"], abs=1)
    assert second["x"] == pytest.approx(first["x"] + first["width"], abs=1)
    assert second["x"] + second["width"] < 0.7 * PHONE["width"]


def test_on_a_phone_the_days_stand_under_the_chart_with_their_date_pinned(page, show):
    page.set_viewport_size(PHONE)
    show(JOBS["forecast"]())
    days = page.locator("figure:first-of-type + .under-chart")
    days.evaluate("(table) => table.scrollIntoView()")
    titles = days.locator("th").all_inner_texts()
    assert "chance" in titles[titles.index("forecast") + 1]
    chance = days.locator("th", has_text="chance").bounding_box()
    assert chance["x"] + chance["width"] <= PHONE["width"]

    date, last = column(days, 1).first, days.locator("th").last
    before = date.bounding_box()["x"], last.bounding_box()["x"]
    swipe_left(page, date.bounding_box()["y"] + 10)
    page.wait_for_function("document.querySelector('.under-chart .scroll').scrollLeft > 20")
    assert last.bounding_box()["x"] < before[1] - 20
    assert date.bounding_box()["x"] == pytest.approx(before[0], abs=1)


def test_a_tap_shows_a_charts_values_until_the_next(page, show):
    page.set_viewport_size(PHONE)
    show(pn.forecast(ARRIVALS, model="naive"))
    page.locator("figure svg").first.tap()
    tooltip = page.locator("#vg-tooltip-element")
    expect(tooltip).to_contain_text(re.compile(r"Jun 2025\s*Actual\s*\d+"))
    expect(tooltip).to_be_in_viewport(ratio=1)
    expect(tooltip).to_be_visible()
    page.locator("h1").tap()
    expect(tooltip).to_be_hidden()


@pytest.mark.parametrize("width", [1280, 390])
@pytest.mark.parametrize(
    "job",
    [
        lambda: pn.forecast(daily(WARDS[:5]), model="naive"),
        lambda: pn.rank(random_sets(WARDS[:5])),
        lambda: pn.cluster(random_sets(WARDS[:5]), method="ward", n_clusters=2),
        lambda: pn.recognise(random_sets(WARDS[:5]), random_sets(WARDS[5:9])),
    ],
    ids=["forecast", "rank", "cluster", "recognise"],
)
def test_long_names_stay_distinct_and_labels_apart(page, show, job, width):
    page.set_viewport_size({"width": width, "height": 800})
    show(job())
    named = 0
    for chart in page.locator("figure:visible").all():
        labels = {text for text in chart.locator("svg text").all_text_contents() if "St " in text}
        assert len(labels) == 0 or len(labels) >= 5, labels
        assert not overprinted(chart), chart.locator("h3").inner_text()
        named += bool(labels)
    assert named


def test_printing_keeps_every_column_of_a_wide_matrix(page, show, tmp_path):
    sets = random_sets([f"Supplier {letter}" for letter in "ABCDEFGHIJKLMNOP"])
    show(pn.cluster(sets, method="closure", steps=True))
    text = printed(page, tmp_path)
    for row in np.asarray(pn.correlation(sets))[[0, -1]]:
        assert all(f"{coefficient:.4f}" in text for coefficient in row)
    # Each block of columns repeats the rows' names, and ends inside the paper.
    assert re.search(r"^ *Supplier P .* 1\.0000$", text, re.MULTILINE)


def test_printing_keeps_the_rows_past_the_first_page(page, show, tmp_path):
    result = pn.rank(random_sets([f"item {number}" for number in range(130)]))
    show(result)
    assert re.search(rf"{result.table()['item'][-1]} +130 ", printed(page, tmp_path))


def test_the_weight_that_a_sentence_prints_does_change_the_winner(page, show):
    show(pn.rank(LAPTOPS, weights=LAPTOP_WEIGHTS))
    sentence = r"lowering storage from [\d.]+ to ([\d.]+) puts (\w+) first"
    weight, winner = re.search(sentence, page.locator("main").inner_text()).groups()
    weights = np.array(LAPTOP_WEIGHTS) * (1 - float(weight)) / 0.8
    weights[3] = float(weight)
    assert list(pn.rank(LAPTOPS, weights=weights).winners) == [winner]


READERS_RESULTS = JOBS | {
    "wards": lambda: pn.forecast(daily("abc").with_columns(pl.col("y").round())),
    "tested wards": lambda: pn.backtest(daily("abc"), 7, steps=True),
    "circular": lambda: pn.forecast(PAPER_SERIES, model="circular", steps=True),
}


@pytest.mark.parametrize("job", READERS_RESULTS)
def test_readers_see_no_key_of_a_frame(page, show, job):
    show(READERS_RESULTS[job]())
    read = page.locator("th, h3, #answer p, svg text").all_text_contents()
    assert not [text for text in read if re.search(r"^(ds|y)$|\w_\w|-(lo|hi)-", text)]
