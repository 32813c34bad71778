import json

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

from penumbral import InputError, cluster, rank, read_sets, recognise
from penumbral.examples import FOLDER
from penumbral.sets.surveys import change_interval
from tests.clustering.samples import segments
from tests.command import run, run_json
from tests.paths import INPUTS, LAPTOPS

GROUPS = INPUTS / "groups"


def test_newcombes_interval_is_that_of_his_example():
    """Newcombe (1998), method 10: 56 of 70 against 48 of 80."""
    ends = change_interval(np.array([48 / 80]), 80, np.array([56 / 70]), 70)
    np.testing.assert_allclose(np.ravel(ends), [0.0524, 0.3339], atol=5e-5)


def test_a_shift_is_found_and_the_same_answers_show_none(tmp_path):
    answers, truth = segments(400, 8, 5, 3, seed=0)
    first = cluster(answers, n_clusters=3)
    first.save(tmp_path / "first.groups")
    same = recognise(answers, tmp_path / "first.groups")
    np.testing.assert_allclose(same.shares["before"], first.groups.shares)
    np.testing.assert_allclose(same.shares["change"], 0, atol=1e-12)
    assert "No group's share has changed" in same.document().summary[1]
    kept = (truth != 2) | (np.arange(400) % 3 == 0)
    later = recognise(answers[kept], first)
    np.testing.assert_allclose(later.shares["now"], np.bincount(first.labels[kept]) / kept.sum())
    assert later.shares["change-hi-95"][0] < 0
    assert "Group 1 fell from" in later.document().summary[1]


def test_a_weighted_wave_is_compared_with_its_like(tmp_path):
    file, saved = INPUTS / "survey_three_header_rows.csv", tmp_path / "first.groups"
    first = run_json("cluster", file, "--item-weights", "weight", "--out", saved)
    for options in (["--item-weights", "weight"], []):
        shares = run_json("recognise", file, "--patterns", saved, *options)["shares"]
        for row, group in zip(shares, first["groups"], strict=True):
            assert row["before"] == pytest.approx(group["share"]) == row["now"]
            assert row["change-lo-95"] < 0 < row["change-hi-95"]
    unweighted = pd.read_csv(file, skiprows=[1, 2]).drop(columns="weight")
    np.testing.assert_allclose(recognise(unweighted, saved).shares["change"], 0, atol=1e-12)


def test_saved_groups_hold_no_name_and_no_diagnosis(tmp_path):
    file, saved = GROUPS / "named_respondents.csv", tmp_path / "wave.groups"
    printed = run("cluster", file, "--compare", "diagnosis", "--out", saved).stdout
    people = pd.read_csv(file)
    assert not [
        cell for cell in (*people["Name"], *people["diagnosis"]) if cell in saved.read_text()
    ]
    assert "Madeup" not in printed.partition("\nGroups\n")[0]
    assert "Madeup" not in " ".join(recognise(file, saved).document().summary)


def test_saved_shapes_hold_no_members_measurements(tmp_path):
    result = cluster(GROUPS / "rings.csv")
    result.save(tmp_path / "rings.groups")
    patterns = json.loads((tmp_path / "rings.groups").read_text())["patterns"]
    members = result.sets.select(criteria=patterns["criteria"]).cells.reshape(len(result.items), -1)
    assert cdist(patterns["centres"], members).min() > 1e-4
    assert len(patterns["centres"]) <= len(members) / 5
    placed = recognise(GROUPS / "rings.csv", tmp_path / "rings.groups")
    assert placed.memberships.argmax(axis=1).tolist() == result.labels.tolist()


def test_what_cannot_be_saved_as_groups(tmp_path):
    lone = cluster(read_sets(GROUPS / "rings.csv")[:20], method="ward", n_clusters=12)
    with pytest.raises(InputError, match="give away"):
        lone.save(tmp_path / "lone.groups")
    with pytest.raises(InputError, match="Only the groups"):
        rank(LAPTOPS).save(tmp_path / "ranking.groups")


@pytest.mark.parametrize(
    ("name", "file"),
    [("survey", FOLDER / "survey.csv"), ("laptops", LAPTOPS), ("shapes", GROUPS / "rings.csv")],
)
def test_groups_saved_by_the_first_release_open(name, file):
    saved = INPUTS / "saved" / f"groups_{name}.json"
    then, placed = json.loads(saved.read_text()), recognise(file, saved)
    groups = [item["group"] for item in then["items"]]
    assert adjusted_rand_score(groups, placed.memberships.argmax(axis=1)) == 1
    assert placed.shares["before"].to_list() == pytest.approx([g["share"] for g in then["groups"]])


def test_a_wave_takes_the_first_ones_weights_as_if_they_were_named():
    answers = segments(90, 8, 5, 3, seed=0)[0].assign(weight=np.linspace(0.5, 2, 90).round(3))
    first = cluster(answers, n_clusters=3, item_weights="weight")
    roles = {use.name: use.role for use in recognise(answers, first).origin.columns}
    assert roles == {use.name: use.role for use in first.origin.columns}
    typed = answers.astype({"weight": str})
    typed.loc[3, "weight"] = "0.5x"
    with pytest.raises(InputError, match=r"'0\.5x' is not a number"):
        recognise(typed, first)


def test_words_after_bare_numbers_are_said_to_be_a_guess():
    answers, _ = segments(90, 8, 5, 3, seed=0)
    words = ["strongly agree", "agree", "neutral", "disagree", "strongly disagree"]
    first, worded = cluster(answers, n_clusters=3), answers.map(lambda n: words[int(n) - 1])
    codes = {word: number for number, word in enumerate(words, start=1)}
    notes = " ".join(map(str, recognise(worded, first, reverse="q1").notes))
    assert "'strongly agree' for 5" in notes
    assert "'strongly agree': 1" in notes
    assert "changes nothing" in notes
    told = recognise(worded, first, codes=codes)
    assert told.memberships.argmax(axis=1).tolist() == first.labels.tolist()
    assert not told.notes
