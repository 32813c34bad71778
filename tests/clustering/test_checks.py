import numpy as np
import pytest
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score

from penumbral import cluster, correlation
from tests.clustering.samples import blobs, blocs, measured, random_sets, voted
from tests.naive import groups as naive
from tests.paths import INPUTS


def words(result):
    return " ".join(result.document().summary)


@pytest.mark.parametrize("method", ["auto", "ward"])
def test_the_share_explained_is_that_of_its_definition(method):
    votes, _ = blocs([300, 200], 30, seed=0, loyalty=0.6)
    kept, left = naive.hidden_votes(votes, seed=1)
    found = cluster(voted(left), method=method, n_clusters=2)
    result = cluster(voted(votes), method=method, n_clusters=2)
    expected = naive.share_explained(kept, left, found.memberships)
    assert result.explained == pytest.approx(expected, abs=0.025)
    assert f"explain {result.explained:.0%} of the answers" in words(result)


def test_clear_groups_are_stable_and_a_forced_split_of_noise_is_not():
    clear = cluster(voted(blocs([80, 60], 20, seed=0)[0]), n_clusters=2)
    assert (clear.stability, clear.reruns.counts) == (1, (2,) * 5)
    assert "They are stable" in words(clear)
    noise = cluster(voted(blocs([140], 20, seed=0, loyalty=0)[0]), n_clusters=3)
    assert noise.stability < 0.5
    assert noise.explained < 0.01
    assert "not stable" in words(noise)


def test_another_number_of_groups_in_a_rerun_is_said():
    values = np.array([0.0, 0.1, 0.2, 0.3, 5, 5.1, 5.2, 5.3, 10])[:, None]
    result = cluster(measured(values), alpha=0.95)
    assert sorted(result.reruns.counts) == [2, 3, 3, 3, 3]
    assert "In place of 3, 1 run found 2 groups." in words(result)


def test_groups_that_predict_no_other_answer_give_their_share_of_the_variation():
    result = cluster(INPUTS / "measurements_outlier.csv")
    assert sorted(result.groups.sizes) in ([49, 51], [50, 50])
    assert not result.explanation.hidden
    assert "of the variation" in words(result)


def test_a_ready_matrix_gives_its_share_of_the_variation():
    sets = measured(blobs([30, 20], 4, 2, seed=0)[0])
    result = cluster(correlation(sets), precomputed=True)
    points = sets.cells.reshape(50, -1)
    points = points / np.linalg.norm(points, axis=1, keepdims=True)
    within = sum(points[result.labels == g].var(0).sum() * n for g, n in enumerate([30, 20]))
    assert result.explained == pytest.approx(1 - within / (50 * points.var(0).sum()))


def test_rings_are_stable():
    rings, _ = datasets.make_circles(400, noise=0.03, factor=0.4, random_state=0)
    assert cluster(measured(rings)).stability > 0.75


def test_two_items_are_too_few_to_leave_one_out():
    assert cluster(random_sets(2)).stability is None


@pytest.mark.parametrize("seed", range(3))
def test_the_adjusted_rand_index_equals_scikit_learn(seed):
    labels = np.random.default_rng(seed).integers(5, size=40)
    result = cluster(random_sets(40), method="ward", n_clusters=3, compare=labels)
    assert result.comparison.adjusted_rand == pytest.approx(
        adjusted_rand_score(result.labels, labels)
    )
