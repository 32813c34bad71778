import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform
from sklearn.metrics import adjusted_rand_score

from penumbral import InputError, cluster, correlation, limits
from penumbral.clustering.groups.k_means import best_refined, refined
from penumbral.clustering.groups.separation import separation
from penumbral.clustering.linkages import agglomerate as linkages
from penumbral.clustering.linkages import chain, rounds
from penumbral.clustering.space import PointSpace
from tests.clustering.samples import blobs, blocs, measured, random_sets, voted
from tests.naive import groups as naive

WEIGHTS = [0.4, 0.1, 0.3, 0.2]


def unit_points(sets, weights=1.0):
    points = (sets.cells * np.sqrt(np.reshape(weights, (-1, 1)))).reshape(len(sets), -1)
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def singles(units):
    return rounds.Clusters(units, np.ones(len(units)), np.arange(len(units)))


def space_of(points, coefficient="geometric"):
    return PointSpace(points, np.ones((len(points), 1), bool), np.ones(1), coefficient)


def assert_same_tree(result, expected):
    assert hierarchy.is_valid_linkage(result.linkage)
    np.testing.assert_allclose(
        hierarchy.cophenet(result.linkage), hierarchy.cophenet(expected), atol=1e-9
    )
    cut = hierarchy.fcluster(expected, result.n_clusters, "maxclust")
    assert adjusted_rand_score(cut, result.labels) == 1


@pytest.fixture(params=["matrix", "chain"])
def either_path(request, monkeypatch):
    if request.param == "chain":
        monkeypatch.setattr(linkages, "_QUICKER_BY_MATRIX", 0)
        monkeypatch.setattr(chain, "_STEPS_A_CALL", 50_000)


@pytest.mark.parametrize(("method", "metric"), [("ward", "euclidean"), ("average", "cosine")])
def test_sphere_linkages_equal_scipy(either_path, method, metric):
    sets = random_sets(700)
    result = cluster(sets, method=method, n_clusters=5, weights=WEIGHTS)
    assert_same_tree(result, hierarchy.linkage(unit_points(sets, WEIGHTS), method, metric))


@pytest.mark.parametrize("method", ["closure", "average", "complete"])
@pytest.mark.parametrize("coefficient", ["geometric", "max"])
def test_matrix_linkages_equal_scipy(method, coefficient):
    sets = random_sets(300)
    distances = squareform(1 - correlation(sets, coefficient=coefficient))
    result = cluster(sets, method=method, n_clusters=4, coefficient=coefficient)
    assert_same_tree(result, hierarchy.linkage(distances, method.replace("closure", "single")))


@pytest.mark.parametrize("ward", [True, False])
@pytest.mark.parametrize("items", [2, 3, 14])
def test_chain_equals_its_plain_twin_with_duplicates(ward, items):
    units = np.repeat(unit_points(random_sets(items)), 1 + np.arange(items) % 2, axis=0)
    costs = np.sort(chain.chain_merges(singles(units), ward)[2])
    np.testing.assert_allclose(costs, naive.merge_costs(units, ward), atol=1e-12)


@pytest.mark.parametrize("shape", ["cloud", "tight clumps", "twins", "hub"])
def test_rounds_give_scipys_heights(monkeypatch, shape):
    monkeypatch.setattr(linkages, "_QUICKER_BY_MATRIX", 0)
    random = np.random.default_rng(0)
    points = 5 + random.normal(size=(1_500, 40 if shape == "hub" else 6))
    if shape == "hub":
        points = 5 + (points - 5) * random.uniform(size=(1_500, 1)) ** 3
    elif shape != "cloud":
        points = points[random.integers(30, size=1_500)] + 1e-5 * points * (shape != "twins")
    expected = hierarchy.linkage(points / np.linalg.norm(points, axis=1, keepdims=True), "ward")
    found = linkages.build_linkage(space_of(points), "ward")
    np.testing.assert_allclose(hierarchy.cophenet(found), hierarchy.cophenet(expected), atol=1e-11)


@pytest.mark.parametrize("method", ["ward", "average", "complete"])
def test_tied_heights_still_give_the_count_asked_and_keep_twins_together(either_path, method):
    votes = np.random.default_rng(0).choice([1.0, -1.0], (200, 3))
    kinds = np.unique(votes, axis=0, return_inverse=True)[1]
    for count in range(1, 9):
        labels = cluster(voted(votes), method=method, n_clusters=count).labels
        assert len(set(labels)) == count
        assert len(set(zip(kinds, labels, strict=True))) == 8
    with pytest.raises(InputError, match="only 8 distinct items"):
        cluster(voted(votes), method=method, n_clusters=9)


@pytest.mark.parametrize("method", ["ward", "average", "complete"])
def test_a_linkage_chooses_its_own_count(method):
    values, truth = blobs([90, 40, 60, 25], 6, 1, seed=1)
    assert adjusted_rand_score(truth, cluster(measured(values), method=method).labels) == 1


def test_a_linkage_warns_of_no_real_groups():
    result = cluster(voted(blocs([200], 12, seed=0, loyalty=0)[0]), method="ward")
    assert "no real groups" in " ".join(result.reasons)


def test_the_chain_reports_progress_up_to_its_total():
    seen = []
    chain.chain_merges(
        singles(unit_points(random_sets(50))), True, lambda *state: seen.append(state)
    )
    assert seen[-1][0] == seen[-1][1]


@pytest.mark.parametrize(
    ("limit", "options"),
    [
        ("MATRIX_ITEMS", {"method": "complete"}),
        ("MATRIX_ITEMS", {"method": "average", "coefficient": "max"}),
        ("LINKAGE_ITEMS", {"method": "ward"}),
        ("CLOSURE_ITEMS", {"method": "closure"}),
        ("STEPS_ITEMS", {"steps": True}),
    ],
)
def test_too_many_items_are_refused(monkeypatch, limit, options):
    monkeypatch.setattr(limits, limit, 30)
    with pytest.raises(InputError, match="at most 30 items, and there are 31"):
        cluster(random_sets(31), **options)


@pytest.mark.parametrize(
    ("draw", "expected"), [("normal", np.sqrt(2 / (np.pi - 2))), ("uniform", np.sqrt(3))]
)
def test_the_halves_of_one_cloud_score_as_theory_says(draw, expected):
    values = getattr(np.random.default_rng(0), draw)(size=(20_000, 2))
    halves = (values[:, 0] > np.median(values[:, 0])).astype(np.intp)
    assert separation(space_of(values, "max"), halves) == pytest.approx(expected, rel=0.02)


def test_another_start_rescues_a_poor_last_merge():
    values, truth = blobs([100, 100], 4, 0.5, seed=0)
    space = space_of(np.vstack([values + 20, [[60.0, 0, 60, 0]]]), "max")
    chained = hierarchy.linkage(space.points, "single")
    assert np.bincount(refined(space, linkages.cut_into(chained, 2))).min() == 1
    assert adjusted_rand_score(truth, best_refined(space, chained, 2)[:-1]) == 1
