from contextlib import ExitStack

import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import squareform
from sklearn import datasets
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_info, threadpool_limits

from penumbral import FuzzyArray, InputError, cluster, correlation, limits
from penumbral.blas import one_blas_thread
from penumbral.clustering.groups.k_means import finished
from penumbral.clustering.groups.pilot import SAMPLE_ITEMS
from penumbral.clustering.space import PointSpace
from tests.clustering.samples import blobs, blocs, measured, random_sets, voted

METHODS = ["auto", "closure", "ward", "average", "complete"]


def agreement(truth, result):
    return adjusted_rand_score(truth, result.labels[: len(truth)])


@pytest.mark.parametrize("count", range(2, 9))
def test_blobs_of_unequal_size_are_counted_and_found(count):
    values, truth = blobs([25 + 35 * group for group in range(count)], 12, 2.5, seed=count)
    result = cluster(measured(values))
    assert result.n_clusters == count
    assert agreement(truth, result) > 0.97
    assert result.evidence.verdict == "separate"


@pytest.mark.parametrize("coefficient", ["geometric", "max"])
@pytest.mark.parametrize("sizes", [[250, 80], [150, 100, 60], [120, 90, 80, 60, 50]])
def test_blocs_with_missing_votes_are_counted_and_found(sizes, coefficient):
    votes, truth = blocs(sizes, 30, seed=3, missing=0.3)
    result = cluster(voted(votes), coefficient=coefficient)
    assert result.n_clusters == len(sizes)
    assert agreement(truth, result) > 0.9


@pytest.mark.parametrize("n_clusters", [None, 2])
@pytest.mark.parametrize(
    "table",
    [
        datasets.make_moons(400, noise=0.05, random_state=0),
        datasets.make_circles(500, noise=0.04, factor=0.4, random_state=0),
        datasets.make_circles(3 * SAMPLE_ITEMS, noise=0.05, factor=0.4, random_state=0),
    ],
)
def test_separate_shapes_go_to_the_closure(table, n_clusters):
    result = cluster(measured(table[0]), n_clusters=n_clusters)
    assert result.method == "closure"
    assert agreement(table[1], result) > 0.99
    assert not result.fit.borderline.any()


def test_strays_do_not_hide_shapes():
    values, truth = datasets.make_moons(400, noise=0.04, random_state=1)
    result = cluster(measured(np.vstack([values, [[-1.5, -1], [2.5, 1.6]]])), n_clusters=2)
    assert agreement(truth, result) == 1
    assert "stray items" in result.reasons[1]


@pytest.mark.parametrize("n_clusters", [None, 3])
def test_far_outliers_take_no_group_and_are_named(n_clusters):
    values, truth = blobs([100, 80, 60], 5, 1, seed=0)
    outliers = [[90, -90, 90, -90, 90], [-90, 90, 90, 90, -90]]
    result = cluster(measured(np.vstack([values, outliers])), n_clusters=n_clusters)
    assert (result.n_clusters, agreement(truth, result)) == (3, 1)
    assert result.notes[0].endswith("'241', '242'.")


@pytest.mark.parametrize("seed", range(2))
def test_very_sparse_votes_do_not_crumble_into_many_groups(seed):
    votes, _ = blocs([200] * 3, 200, seed, missing=0.92)
    assert cluster(voted(votes)).n_clusters == 3


def test_a_small_tight_group_is_not_taken_for_outliers():
    values, truth = blobs([200, 200, 6], 6, 1, seed=0)
    result = cluster(measured(values))
    assert (agreement(truth, result), result.notes) == (1, ())


@pytest.mark.parametrize("count", [4, 5, 6])
def test_survey_segments_that_touch_are_mostly_counted_right(count):
    def found(random):
        opinions = random.uniform(1.3, 4.7, (count, 14))[np.arange(200) % count]
        answers = np.rint(opinions + random.normal(size=opinions.shape)).clip(1, 5)
        return cluster(measured(answers)).n_clusters

    assert [found(np.random.default_rng(seed)) for seed in range(6)].count(count) >= 5


@pytest.mark.parametrize("columns", [1, 2])
def test_two_groups_that_touch_along_one_criterion_are_real(columns):
    truth = np.arange(400) % 2
    values = np.random.default_rng(0).normal(size=(400, columns))
    values[:, 0] += 4.5 * truth
    assert agreement(truth, cluster(measured(values))) > 0.9


@pytest.mark.parametrize("seed", range(4))
def test_no_reassigned_item_has_a_higher_coefficient_with_another_group(seed):
    steady, _ = blobs([150], 12, 3, seed)
    erratic, _ = blobs([150], 12, 12, seed + 10)
    points = measured(np.vstack([steady, erratic])).cells.reshape(300, -1)
    space = PointSpace(points, np.ones((300, 12), dtype=bool), np.ones(12), "geometric")
    labels = finished(space, np.arange(300) % 2)
    assert (space.with_centres(space.centres(labels)).argmax(axis=1) == labels).all()


@pytest.mark.parametrize("method", METHODS)
def test_a_narrow_numpy_integer_is_a_count(method):
    assert cluster(random_sets(300), method=method, n_clusters=np.int8(3)).n_clusters == 3


@pytest.mark.parametrize("centres", [[[0], [8], [17]], [[0, 0], [0, 9], [9, 0], [9, 9]]])
def test_groups_that_shuffling_would_keep_are_still_found(centres):
    values, truth = datasets.make_blobs(300, centers=centres, random_state=0)
    assert agreement(truth, cluster(measured(values))) > 0.99


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "digits"])
def test_classic_tables_are_grouped_about_as_well_as_by_k_means(name):
    values, truth = getattr(datasets, f"load_{name}")(return_X_y=True)
    sets, count = measured(values), len(set(truth))
    peer = KMeans(count, n_init=5, random_state=0).fit_predict(sets.degrees[..., 0])
    assert (
        agreement(truth, cluster(sets, n_clusters=count)) > adjusted_rand_score(truth, peer) - 0.06
    )


@pytest.mark.parametrize("draw", ["normal", "uniform", "exponential"])
@pytest.mark.parametrize("shape", [(60, 4), (400, 1), (400, 2), (300, 8), (40, 120)])
def test_noise_has_no_real_groups(draw, shape):
    result = cluster(measured(getattr(np.random.default_rng(1), draw)(size=shape)))
    assert result.n_clusters == 1
    assert "no real groups" in result.reasons[0]


@pytest.mark.parametrize("motions", [3, 20])
def test_shuffled_columns_have_no_real_groups_but_split_when_asked(motions):
    votes, _ = blocs([200, 150], motions, seed=0)
    shuffled = voted(np.random.default_rng(0).permuted(votes, axis=0))
    assert cluster(shuffled).n_clusters == 1
    forced = cluster(shuffled, n_clusters=2)
    assert forced.n_clusters == 2
    assert "no real groups" in forced.reasons[0]


def test_one_trait_shared_by_all_criteria_is_a_continuum():
    random = np.random.default_rng(0)
    result = cluster(measured(random.normal(size=(500, 1)) + random.normal(size=(500, 10))))
    assert (result.n_clusters, result.evidence.verdict) == (2, "continuum")
    assert "stretches of one range" in result.reasons[0]


def test_a_minority_with_few_answers_is_not_pulled_into_the_majority():
    votes, truth = blocs([300, 60], 30, seed=2, loyalty=0.9)
    opposed = np.flatnonzero(np.sign(votes[:300].sum(0)) != np.sign(votes[300:].sum(0)))
    thinned = np.full((25, 30), np.nan)
    thinned[:, opposed[:3]] = votes[300:325, opposed[:3]]
    votes[300:325] = thinned
    result = cluster(voted(votes), n_clusters=2)
    assert np.mean(result.labels[300:325] == truth[300:325]) > 0.9
    assert np.flatnonzero(result.fit.sparse).tolist() == list(range(300, 325))
    assert not result.fit.sparse[result.groups.typical].any()


@pytest.mark.parametrize("count", [4, 40])
def test_a_large_table_starts_from_a_sample(count):
    values, truth = blobs([8_000 // count] * count, 10, 0.7, seed=0)
    result = cluster(measured(values))
    assert agreement(truth, result) == 1
    assert len(result.tree_items) == len(result.tree) + 1 == SAMPLE_ITEMS
    first_pair = result.tree_items[result.tree[0, :2].astype(int)]
    assert result.coefficients(first_pair)[0, 1] == pytest.approx(1 - result.tree[0, 2] ** 2 / 2)


@pytest.mark.parametrize("method", ["ward", "closure"])
def test_the_linkage_holds_every_item_although_the_search_took_a_sample(method):
    count = SAMPLE_ITEMS + 300
    rings = datasets.make_circles(count, noise=0.03, factor=0.4, random_state=0)
    sets = measured(rings[0] if method == "closure" else blobs([count // 2] * 2, 4, 3, seed=0)[0])
    result, gaps = cluster(sets), squareform(1 - correlation(sets))
    assert result.method == method
    expected = linkage(np.sqrt(2 * gaps), "ward") if method == "ward" else linkage(gaps, "single")
    np.testing.assert_allclose(cophenet(result.linkage), cophenet(expected), atol=1e-7)


def test_a_linkage_past_the_limit_points_to_the_samples_tree(monkeypatch):
    monkeypatch.setattr(limits, "LINKAGE_ITEMS", SAMPLE_ITEMS)
    result = cluster(random_sets(SAMPLE_ITEMS + 1))
    with pytest.raises(InputError, match="tree_items"):
        _ = result.linkage


def test_items_too_rare_for_the_sample_can_still_fill_the_count_asked():
    votes = np.ones((20_000, 4))
    votes[np.arange(4), np.arange(4)] = -1
    assert cluster(voted(votes), n_clusters=5).groups.sizes.tolist() == [19_996, 1, 1, 1, 1]


def test_too_many_groups_for_a_sample_are_refused():
    with pytest.raises(InputError, match="1,000 groups"):
        cluster(random_sets(SAMPLE_ITEMS + 1), n_clusters=1_001)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("items", [1, 2, 3, 4, 5, 13])
def test_tiny_tables_give_every_count(method, items):
    sets = random_sets(items)
    assert len(cluster(sets, method=method).labels) == items
    for count in range(1, items + 1):
        assert len(set(cluster(sets, method=method, n_clusters=count).labels)) == count


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("items", [2, 40])
def test_identical_items_are_one_group(method, items):
    result = cluster(FuzzyArray.from_degrees([[[0.7, 0.1], [0.3, 0.6]]] * items), method=method)
    assert result.groups.sizes.tolist() == [items]
    assert (result.fit.own == 1).all()


@pytest.mark.parametrize(("criteria", "count"), [(1, 1), (2, 2)])
def test_two_kinds_of_item_are_groups_unless_one_vote_is_all_that_parts_them(criteria, count):
    votes = np.repeat([[1.0] * criteria, [-1.0] * criteria], [30, 20], axis=0)
    assert cluster(voted(votes)).n_clusters == count


@pytest.mark.parametrize(
    ("method", "sizes"), [*((method, [40, 40, 40]) for method in METHODS), ("auto", [1_500] * 2)]
)
def test_the_order_of_rows_and_columns_changes_nothing(method, sizes):
    random = np.random.default_rng(0)
    votes, _ = blocs(sizes, 7, seed=0, loyalty=0.5, missing=0.1)
    weights = random.choice([0.1, 0.7], 7)
    options = {"method": method, "n_clusters": None if method == "closure" else 5}
    expected = cluster(voted(votes), weights=weights, **options)
    for _ in range(2):
        rows, columns = random.permutation(len(votes)), random.permutation(7)
        result = cluster(voted(votes[rows][:, columns]), weights=weights[columns], **options)
        assert result.table().drop("item").equals(expected.table().drop("item")[rows])


@pytest.mark.parametrize("method", METHODS)
def test_a_ready_matrix_gives_what_its_judgements_give_in_any_order(method):
    sets = measured(blobs([50, 30, 20], 5, 2, seed=0)[0])
    expected = cluster(sets, method=method)
    rows = np.random.default_rng(0).permutation(len(sets))
    result = cluster(correlation(sets)[np.ix_(rows, rows)], precomputed=True, method=method)
    assert result.labels.tolist() == expected.labels[rows].tolist()
    np.testing.assert_allclose(result.fit.own, expected.fit.own[rows])
    np.testing.assert_allclose(result.fit.next, expected.fit.next[rows])


def test_a_ready_matrix_of_noise_is_doubted():
    result = cluster(correlation(random_sets(200)), precomputed=True)
    assert "no real groups" in result.reasons[0]


def test_overlapping_jobs_leave_the_number_of_blas_threads_as_it_was():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with threadpool_limits(2, "blas"):
        first, second = ExitStack(), ExitStack()
        first.enter_context(one_blas_thread())
        second.enter_context(one_blas_thread())
        first.close()
        assert threads() == {1}
        second.close()
        assert threads() == {2}


@pytest.mark.parametrize(("spread", "digits"), [(16, 0), (1, 1), (0.1, 2)])
def test_the_steps_of_rounding_are_no_gaps(spread, digits):
    values = np.random.default_rng(0).normal(45, spread, (3_000, 1)).round(digits)
    assert cluster(values).evidence.verdict == "none"
    values[:1_000] += 10 * spread
    assert cluster(values).n_clusters == 2
