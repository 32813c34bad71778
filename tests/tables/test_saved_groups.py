"""The files in stored/ are what users have on disk: never write them anew, only add others."""

import json
from pathlib import Path

import numpy as np
import pytest
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score

from penumbral import InputError, cluster, read_sets
from penumbral.tables.saved_groups import is_saved_groups, read_groups
from penumbral.tables.source import Upload
from tests.clustering.samples import blobs, blocs, measured, voted, with_habits
from tests.paths import INPUTS

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize("name", ["survey", "votes", "measurements"])
def test_format_1_places_the_items_as_it_did_when_it_was_saved(name):
    file = STORED / f"groups_1_{name}.json"
    groups, saved = read_groups(file), json.loads(file.read_text())["items"]
    found = groups.memberships(read_sets(STORED / f"{name}.csv", scheme=groups.scheme))
    np.testing.assert_allclose(found, [item["memberships"] for item in saved], atol=1e-9)


def saved_and_read(result, folder):
    result.save(folder / "groups.json")
    return read_groups(folder / "groups.json")


def test_criteria_meet_by_name_and_absent_ones_are_unanswered(tmp_path):
    votes = with_habits(blocs([60, 40], 12, seed=0)[0], 0)
    result = cluster(voted(votes), n_clusters=2, names=["Ayes", "Noes"])
    groups = saved_and_read(result, tmp_path)
    assert groups.centres.items == ("Ayes", "Noes")
    np.testing.assert_allclose(groups.centres.cells.sum(axis=2), 1)
    np.testing.assert_allclose(groups.memberships(result.sets[:, ::-1]), result.memberships)
    votes[:, 8:] = np.nan
    np.testing.assert_allclose(
        groups.memberships(result.sets[:, :8]), groups.memberships(voted(votes))
    )


def test_whole_groups_and_shapes_place_the_next_wave():
    rings = datasets.make_circles(600, noise=0.03, factor=0.4, random_state=0)
    for (values, truth), method in ((rings, "auto"), (blobs([300, 300], 4, 1, seed=0), "ward")):
        sets = measured(values)
        result = cluster(sets[::2], method=method, n_clusters=2)
        placed = result.patterns.memberships(sets[1::2]).argmax(axis=1)
        assert adjusted_rand_score(truth[1::2], placed) == 1


def changed(change):
    whole = json.loads((STORED / "groups_1_votes.json").read_text())
    change(whole)
    return json.dumps(whole).encode()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: b'{"format": 1, "patt', "cut short"),
        (lambda: b"[1, 2]", "no saved groups"),
        (lambda: changed(lambda whole: whole.pop("format")), "no saved groups"),
        (lambda: changed(lambda whole: whole.update(format=3)), "Upgrade"),
        (lambda: changed(lambda whole: whole.update(patterns=None)), "no centres"),
        (lambda: changed(lambda whole: whole["patterns"]["centres"].pop()), "damaged"),
        (lambda: changed(lambda whole: whole["patterns"]["criteria"].pop()), "damaged"),
        (lambda: changed(lambda whole: whole["patterns"].update(shares=3)), "damaged"),
    ],
)
def test_other_files_get_a_message(content, message):
    with pytest.raises(InputError, match=message):
        read_groups(Upload("groups.json", content()))


def test_saved_groups_are_known_by_their_ending():
    assert is_saved_groups(Path("Wave 1.JSON"))
    assert not is_saved_groups(INPUTS / "samples_patterns.csv")
