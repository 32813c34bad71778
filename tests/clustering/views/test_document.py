import json

import numpy as np
import pytest

from penumbral import cluster
from penumbral.render.json_text import json_text
from penumbral.render.terminal import result_text
from tests.clustering.samples import blocs, random_sets, voted
from tests.paths import INPUTS, LAPTOP_WEIGHTS, LAPTOPS


@pytest.fixture(scope="module")
def laptops():
    return cluster(LAPTOPS, weights=LAPTOP_WEIGHTS, method="closure", steps=True)


def titled(tables, start):
    return next(table for table in tables if table.title.startswith(start))


def test_json_follows_the_contract(laptops):
    found = json.loads(json_text(laptops))
    assert (found["method"], found["family"]) == ("closure", "complex-picture")
    assert [(row["item"], row["group"]) for row in found["items"]][:2] == [("Z1", 2), ("Z2", 1)]
    steps = found["steps"]
    assert round(steps["correlation"][0][1], 4) == 0.7531
    assert round(steps["closure"][0][3], 4) == 0.8529
    assert np.shape(steps["compositions"]) == (3, 4, 4)
    assert steps["levels"][1] == {
        "above": pytest.approx(0.8529, abs=5e-5),
        "up_to": pytest.approx(0.896, abs=5e-5),
        "groups": [["Z1"], ["Z2", "Z3", "Z4"]],
    }


def test_the_steps_show_the_papers_tables(laptops):
    steps = laptops.document().steps
    assert [table.title for table in steps][:7] == [
        "Energies E",
        "Correlations Δ",
        "Coefficient matrix M",
        "Composition M² = M∘M",
        "Composition M⁴ = M²∘M²",
        "Composition M⁸ = M⁴∘M⁴",
        "Closure: M⁴ = M⁸",
    ]
    assert titled(steps, "Composition M⁴").caption.startswith("M⁴ is an equivalence")
    assert "Δ(Y, Z) / √(E(Y) · E(Z))" in titled(steps, "Coefficient").caption
    assert "min(M²(j, l), M²(l, k))" in titled(steps, "Composition M⁴").caption
    cut = titled(steps, "α-cut for α in (0.8960, 0.9168]").frame[:, 1:].rows()
    assert cut == [(1, 0, 0, 0), (0, 1, 0, 1), (0, 0, 1, 0), (0, 1, 0, 1)]


def test_every_partition_is_shown_and_one_suggested(laptops):
    partitions = titled(laptops.document().tables, "Partitions").frame
    assert partitions["groups"].to_list() == [1, 2, 3, 4]
    assert partitions["note"].to_list() == ["", "suggested", "", ""]


def test_partitions_of_many_items_give_the_largest_group():
    sets = random_sets(40)
    partitions = titled(cluster(sets, method="closure").document().tables, "Partitions").frame
    for count, largest in partitions.select("groups", "largest").rows()[::7]:
        assert cluster(sets, method="closure", n_clusters=count).groups.sizes[0] == largest


def test_steps_of_another_linkage_end_with_its_merges():
    merges = cluster(LAPTOPS, weights=LAPTOP_WEIGHTS, method="average", steps=True).document()
    assert merges.steps[-1].frame.row(0)[1:4] == ("Z2", "Z4", pytest.approx(0.0832, abs=5e-5))


def test_the_cross_table_counts_each_label_and_blanks():
    result = cluster(INPUTS / "sets_ties.csv", compare=["x", "x", "x", None, "y"])
    table = titled(result.document().tables, "Groups against")
    assert table.titles == ["group", "(blank)", "x"]
    assert table.frame.rows() == [("1", 0, 2), ("2", 1, 1)]


def test_no_real_groups_is_the_first_thing_said():
    result = cluster(voted(blocs([200], 10, seed=0, loyalty=0)[0]))
    assert "no real groups" in result.document().summary[0]


def test_names_come_back_as_typed():
    names = ["=1+1", "<b>R&D</b>", "007", "NA", "[red]50%_off"]
    result = cluster(INPUTS / "sets_awkward_names.csv")
    assert [row["item"] for row in json.loads(json_text(result))["items"]] == names
    assert all(name in result_text(result) for name in names)


def test_a_group_is_described_in_plain_sentences():
    votes = np.array([[1.0, 1.0, -1.0]] * 3 + [[-1.0, -1.0, 0.0]] * 2)
    assert cluster(voted(votes)).document().summary[1] == (
        "Group 1 has 3 items (60%). Compared with the rest, it has more yes votes "
        "on “1” (100% against 0%) and “2” (100% against 0%) and more no votes on “3” (100% against "
        "0%)."
    )
