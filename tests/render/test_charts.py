"""Figures hold the result's own numbers, labelled, in files that other programs can read."""

import struct
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest
from scipy.cluster.hierarchy import cophenet
from scipy.spatial.distance import pdist, squareform

import penumbral as pn
from penumbral.clustering.views.charts import scaled_to_plane
from penumbral.clustering.views.dendrogram import alpha_slider, dendrogram
from penumbral.render.picture import figure_bytes
from tests.paths import LAPTOP_WEIGHTS, LAPTOPS, PAPER_SERIES
from tests.results import AWKWARD, JOBS, daily, random_sets


def texts(result):
    picture = ElementTree.fromstring(figure_bytes(result, "svg"))
    return {node.text for node in picture.iter("{http://www.w3.org/2000/svg}text")}


def test_an_axis_of_huge_values_uses_exponents():
    labels = texts(pn.forecast(pl.DataFrame({"y": [59e16, 6e17, 59e16, 6e17]}), model="naive", h=1))
    assert "6e+17" in labels
    assert not [label for label in labels if "000" in (label or "")]


def figure_named(result, start):
    figures = [figure for section in result.sections() for figure in section.figures]
    [found] = [figure for figure in figures if figure.title.startswith(start)]
    return found


@pytest.mark.parametrize(
    ("job", "labels"),
    [
        ("cluster", {"α", "Item", "Z1", "Z4"}),
        ("rank", {"Score (higher is better)", "Item", "Z2"}),
        ("recognise", {"Sample", "Pattern", "Coefficient", "workstation"}),
        ("forecast", {"Date", "arrivals", "Forecast", "80% range", "95% range"}),
        ("backtest", {"Mean absolute error; lower is better", "auto", "repeating the last value"}),
    ],
)
def test_each_job_has_a_labelled_figure(job, labels):
    result = JOBS[job]()
    assert labels <= texts(result)
    assert result.plot().to_dict(validate=True)["datasets"]


def test_panels_of_many_series_are_valid_for_a_notebook():
    spec = pn.forecast(daily("ab"), model="naive").plot().to_dict(validate=True)
    assert {row["panel"] for row in spec["datasets"]["points"]} == {0, 1}


def test_png_has_print_resolution_and_pdf_is_one():
    result = JOBS["rank"]()
    png = figure_bytes(result, "png")
    dots_a_metre = struct.unpack_from(">I", png, png.index(b"pHYs") + 4)[0]
    assert round(dots_a_metre * 0.0254) == 300
    assert struct.unpack_from(">I", png, 16)[0] > 2000
    assert figure_bytes(result, "pdf").startswith(b"%PDF")


@pytest.mark.parametrize("job", [pn.cluster, pn.rank, lambda sets: pn.recognise(sets, sets)])
def test_names_are_drawn_as_typed(job):
    assert set(AWKWARD) <= texts(job(random_sets(AWKWARD)))


@pytest.mark.parametrize("name", AWKWARD)
def test_a_series_name_is_drawn_as_typed(name):
    assert name in texts(pn.forecast(daily([name]), model="naive"))


def test_control_characters_do_not_break_a_picture():
    result = pn.rank(random_sets(["a\x00b", "two\nlines", "\uffff!"]))
    assert {r"a\x00b", "two lines"} <= texts(result)


def test_a_figure_says_what_it_leaves_out():
    assert "The 20 best items of 30." in texts(pn.rank(random_sets(range(30))))
    assert "The 9 largest series of 12." in texts(pn.forecast(daily(range(12)), model="naive"))


def test_the_laptops_join_at_the_papers_alphas():
    result = pn.cluster(LAPTOPS, weights=LAPTOP_WEIGHTS, alpha=0.87)
    joins = dendrogram(result).data["links"].filter(pl.col("place") != pl.col("place2"))
    assert joins["level"].round(4).to_list() == [0.9168, 0.8960, 0.8529]


@pytest.mark.parametrize("count", [2, 40, 6_000])
def test_the_slider_holds_the_alpha_at_which_neighbours_join(count):
    result = pn.cluster(random_sets(range(count)), method="closure", n_clusters=2)
    slider = alpha_slider(result)
    leaves = np.array([int(slider.items[leaf]) for leaf in slider.leaves])
    expected = 1 - squareform(cophenet(result.linkage))[leaves[:-1], leaves[1:]]
    np.testing.assert_array_equal(slider.joins, expected)
    assert slider.levels["groups"][slider.start] == 2
    for level in slider.levels.head(100).iter_rows(named=True):
        assert (expected < level["up_to"]).sum() + 1 == level["groups"]
    assert ("a sample of" in slider.extent) == (count > 5_000)


def test_the_branches_of_a_large_tree_hold_every_item():
    tips = dendrogram(
        pn.cluster(random_sets([f"x{i}" for i in range(300)]), method="ward", n_clusters=3)
    ).data["tips"]
    sizes = tips["name"].str.extract(r"^(\d+) items$").cast(pl.Int64).fill_null(1)
    assert sizes.sum() == 300


def test_the_map_keeps_distances_that_fit_in_a_plane():
    angles = np.array([0.0, 0.3, 0.4, 1.2, 1.5])
    points = np.column_stack([np.cos(angles), np.sin(angles)])
    mapped, shares = scaled_to_plane(points @ points.T)
    np.testing.assert_allclose(pdist(mapped), pdist(points), atol=1e-7)
    assert shares.sum() == pytest.approx(1)


def test_a_sample_does_not_miss_a_small_group():
    degrees = np.random.default_rng(0).uniform(0, 0.02, (3_000, 2, 2))
    degrees[:1_500, 0, 0] += 0.9
    degrees[1_500:-1, 1, 0] += 0.9
    degrees[-1, :, 1] += 0.9
    result = pn.cluster(pn.FuzzyArray.from_degrees(degrees), method="closure", n_clusters=3)
    figure = figure_named(result, "Map")
    assert set(figure.data["items"]["group"]) == {0, 1, 2}
    assert "of the 3,000 items" in figure.extent


@pytest.mark.parametrize("days", [140, 143])
def test_the_weekly_pattern_runs_from_monday_with_its_peak_on_the_right_day(days):
    frame = daily(["y"], days).with_columns(pl.col("y") + 50 * (pl.col("ds").dt.weekday() == 3))
    effects = figure_named(pn.forecast(frame), "The weekly pattern").data["effects"]
    assert effects["when"].to_list() == ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
    assert effects["when"][effects["effect"].arg_max()] == "Wed"


def test_the_papers_model_shows_its_triangles_and_fitted_values():
    result = pn.forecast(PAPER_SERIES, model="circular", universe=(3920, 5600))
    outlines = figure_named(result, "The triangular sets").data["outlines"]
    assert outlines.filter(set=1)["value"].to_list() == [3920, 4040, 4160]
    assert outlines["set"].n_unique() == 14
    points = figure_named(result, "Fitted").data["points"].fill_nan(None)
    assert points.height == 43
    assert points["fitted"][2] == pytest.approx(4100)


def test_the_backtest_chart_sets_naive_forecasts_against_their_own_dates():
    result = pn.backtest(
        pl.DataFrame({"ds": range(1, 41), "y": np.arange(40.0) ** 2}), 1, model="chen", n_windows=5
    )
    points = figure_named(result, "Backtest").data["points"]
    assert points["time"].to_list() == [36, 37, 38, 39, 40]
    assert points["naive"].to_list() == [34**2, 35**2, 36**2, 37**2, 38**2]
