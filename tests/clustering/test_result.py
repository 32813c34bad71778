import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import adjusted_rand_score

from penumbral import InputError, Measure, cluster, read_sets
from penumbral.render.json_text import json_text
from penumbral.render.terminal import result_text
from tests.clustering.samples import blobs, blocs, random_sets, segments, vote_frame, voted
from tests.paths import INPUTS, LAPTOP_WEIGHTS, LAPTOPS

SURVEY = INPUTS / "survey_three_header_rows.csv"


@pytest.fixture(scope="module")
def weighted():
    return cluster(SURVEY, item_weights="weight", names=["Riders", "Cyclists", "Drivers"])


def table_of(result, title):
    return next(table for table in result.document().tables if table.title == title)


def test_item_weights_change_the_shares(weighted):
    np.testing.assert_allclose(weighted.groups.shares, [0.40, 0.34, 0.26], atol=0.03)
    np.testing.assert_allclose(cluster(SURVEY).groups.shares, [0.51, 0.30, 0.19], atol=0.03)


def test_item_weights_by_name_on_an_array_and_as_numbers(weighted):
    sets = read_sets(SURVEY)
    for weights in ("weight", sets.origin.aside["weight"].cast(float)):
        shares = cluster(sets, item_weights=weights, n_clusters=3).groups.shares
        np.testing.assert_allclose(shares, weighted.groups.shares)


@pytest.mark.parametrize("weights", [[1, 2], [1, -1, 1, 1], [0] * 4, ["a"] * 4, "absent"])
def test_bad_item_weights(weights):
    with pytest.raises(InputError, match="item_weights"):
        cluster(random_sets(4), item_weights=weights)


def test_means_and_cross_tables_are_weighted(weighted):
    rows = pl.read_csv(SURVEY, skip_rows_after_header=2).with_columns(group=weighted.labels)

    def by_group(values):
        mean = (values * pl.col("weight")).sum() / pl.col("weight").sum()
        return rows.group_by("group").agg(mean=mean).sort("group")["mean"].to_list()

    first = table_of(weighted, "Groups by question").frame.row(0)
    assert first[3:6] == pytest.approx(by_group(pl.col("Q1_1")))
    travel = table_of(weighted, "Groups by Main way to travel")
    assert travel.titles[1:5] == ["All", "Riders", "Cyclists", "Drivers"]
    bus = next(row for row in travel.frame.rows() if row[0] == "% Bus")
    assert bus[2:5] == pytest.approx(by_group(100 * (pl.col("Q3") == "Bus")))


def test_json_has_what_an_analyst_hands_on(weighted):
    found = json.loads(json_text(weighted))
    assert [group["name"] for group in found["groups"]] == ["Riders", "Cyclists", "Drivers"]
    assert sum(group["share"] for group in found["groups"]) == pytest.approx(1)
    memberships = np.array([item["memberships"] for item in found["items"]])
    assert (memberships.argmax(axis=1) + 1).tolist() == [item["group"] for item in found["items"]]
    np.testing.assert_allclose(memberships.sum(axis=1), 1)
    assert (found["format"], found["explained"]) == (1, weighted.explained)
    assert found["consensus"]["divisive"][0]["criterion"] == "Parking is too scarce"


def test_readers_see_no_jargon_or_keys(weighted):
    answer = " ".join(cluster(INPUTS / "measurements_outlier.csv").document().summary)
    answer += " ".join(weighted.document().summary)
    assert not [word for word in ("Ward", "closure", "c-means", "α", "Rand") if word in answer]
    assert "next_" not in result_text(weighted)
    assert table_of(weighted, "Items").split_by == "name"
    assert not [item for item in weighted.items if item in answer]


def test_consensus_needs_a_majority_in_every_group():
    camps = np.repeat([1.0, -1.0], [60, 30])
    few = np.r_[np.ones(60), 1, np.full(29, np.nan)]
    lukewarm = np.r_[np.ones(60), np.tile([1.0, 0, 0], 10)]
    votes = np.column_stack([np.ones(90), -np.ones(90), few, lukewarm, camps, camps, -camps])
    found = cluster(voted(votes), n_clusters=2).consensus
    assert [each.criterion for each in found.supported] == ["1"]
    assert [each.criterion for each in found.rejected] == ["2"]
    assert [each.criterion for each in found.divisive[:3]] == ["5", "6", "7"]
    assert found.divisive[2].support == (0, 1)


def test_a_hard_method_has_whole_memberships():
    result = cluster(random_sets(20), method="ward", n_clusters=3)
    assert result.memberships.tolist() == np.eye(3)[result.labels].tolist()


def test_several_columns_are_compared():
    votes, truth = blocs([30, 20], 10, seed=0)
    frame = vote_frame(votes).assign(party=np.array(["red", "blue"])[truth], seat=["a", "b"] * 25)
    result = cluster(frame, compare=["party", "seat"])
    assert [round(each.adjusted_rand, 1) for each in result.comparisons] == [1, 0]
    assert result.table().columns[-2:] == ["party", "seat"]
    labels = frame["party"].tolist()
    assert cluster(frame, compare=labels).comparison.adjusted_rand == 1


def test_names_that_do_not_fit():
    with pytest.raises(InputError, match="3 names for 2 groups"):
        cluster(LAPTOPS, n_clusters=2, names=["a", "b", "c"])
    with pytest.raises(InputError, match="of its own"):
        cluster(LAPTOPS, names=["a", "a"])
    assert cluster(LAPTOPS, n_clusters=2, names=["a"]).names == ("a", "Group 2")
    assert "'c' went unused" in cluster(INPUTS / "sets_ties.csv", names=["a", "b", "c"]).notes[-1]


def test_a_list_of_families_gives_the_papers_comparison():
    families = ["complex-picture", "complex-intuitionistic", "picture", "intuitionistic"]
    result = cluster(LAPTOPS, weights=LAPTOP_WEIGHTS, as_family=families, method="closure")
    cuts = table_of(result, "Partitions by family").frame.filter(groups=3)
    assert cuts["family"].to_list() == families
    assert cuts["partition"].to_list() == [
        "{Z1} {Z3} {Z2, Z4}",
        "{Z1} {Z3} {Z2, Z4}",
        "{Z1} {Z4} {Z2, Z3}",
        "{Z2} {Z4} {Z1, Z3}",
    ]
    pairs = table_of(result, "Coefficients by family").frame[:, 1].round(4)
    assert pairs.to_list() == [0.7531, 0.7511, 0.7569, 0.7964]
    assert len(json.loads(json_text(result))["families"]) == 4
    assert result.document().summary[1] == (
        "This is the table as complex-picture; as complex-intuitionistic every partition is the "
        "same; as picture it agrees at 2 groups, but the partitions into 3 groups differ; as "
        "intuitionistic the partitions into 2 and 3 groups differ."
    )
    assert len(cluster(LAPTOPS, **result.settings).variants) == 3


@pytest.mark.parametrize("name", ["hamming", "dice", "mitchell:2", "vlachos-sergiadis"])
@pytest.mark.parametrize("method", ["auto", "closure", "average"])
def test_any_named_measure_gives_what_its_matrix_gives(name, method):
    sets = random_sets(25).as_family("intuitionistic")
    matrix = Measure.named(name).similarities(sets, None, np.ones(4))
    result = cluster(sets, coefficient=name, method=method, n_clusters=3)
    expected = cluster(matrix, precomputed=True, method=method, n_clusters=3)
    np.testing.assert_allclose(result.coefficients(), matrix)
    if method != "auto":
        assert adjusted_rand_score(result.labels, expected.labels) == 1


@pytest.mark.parametrize("method", ["closure", "ward", "c-means"])
def test_intervals_of_no_width_equal_their_plain_family(method):
    plain = random_sets(30)
    results = [
        cluster(sets, method=method, n_clusters=2)
        for sets in (plain, plain.as_family("interval-picture"))
    ]
    np.testing.assert_allclose(*(result.memberships for result in results), atol=1e-3)
    assert results[0].traits[0].figures == results[1].traits[0].figures


def test_an_array_of_numbers_is_a_table():
    values, truth = blobs([40, 30], 3, 1, seed=0)
    assert cluster(values).labels.tolist() == truth.tolist()


@pytest.mark.parametrize("counts", ["2..5", range(2, 6), (2, 5)])
def test_a_range_compares_the_counts_and_gives_the_best(counts):
    answers, _ = segments(150, 10, 5, 3, seed=0)
    result = cluster(answers, n_clusters=counts)
    assert (result.n_clusters, result.settings["n_clusters"]) == (3, "2..5")
    found, four = json.loads(json_text(result)), cluster(answers, n_clusters=4)
    assert found["solutions"][2] == {
        "n_groups": 4,
        "explained": four.explained,
        "stability": four.stability,
        "sizes": four.groups.sizes.tolist(),
    }
    moves = table_of(result, "Who moves from 3 to 4 groups").frame[:, 1:]
    assert moves.to_numpy().tolist() == pd.crosstab(result.labels, four.labels).to_numpy().tolist()


@pytest.mark.parametrize("counts", ["5..3", "0..2", "2..40", (), (2.5, 3)])
def test_ranges_that_are_not_possible(counts):
    with pytest.raises(InputError, match="rising range"):
        cluster(LAPTOPS, n_clusters=counts)


def test_consensus_shows_its_counts_and_names_its_test():
    votes = np.column_stack([np.r_[np.ones(80), -np.ones(10)], *[np.repeat([1, -1], [60, 30])] * 3])
    table = table_of(cluster(voted(votes), n_clusters=2), "Consensus")
    assert table.frame.row(0)[-1] == "60 of 60 / 20 of 30"
    assert "Wilson" in table.caption


def test_bare_numbers_run_upward_unless_they_are_reversed():
    answers = segments(100, 6, 5, 2, seed=0)[0].assign(q7=[5, 5, 4, 1] * 25)
    assert "Most of every group support" in result_text(cluster(answers, n_clusters=2))
    turned = cluster(answers, n_clusters=2, reverse=list(answers))
    assert "Most of every group reject" in " ".join(turned.document().summary)


@pytest.mark.parametrize("method", ["auto", "ward", "closure"])
def test_the_next_best_group_never_has_the_higher_figure(method):
    result = cluster(voted(blocs([90, 30], 8, 0, 0.5, missing=0.3)[0]), method=method, n_clusters=3)
    assert (result.fit.next > result.fit.own).any()
    assert not result.table().filter(pl.col("next_coefficient") > pl.col("coefficient")).height
