import numpy as np
import polars as pl
import pytest
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score

from penumbral import Family, FuzzyArray, InputError, cluster, limits, read_sets
from penumbral.clustering import parts
from tests.clustering.samples import blobs, blocs, measured, voted, votes_of, with_habits
from tests.naive import groups as naive
from tests.paths import INPUTS

CONVERSATIONS = [
    "house_votes_1984.csv",
    "polis_brexit_votes.csv",
    "polis_seattle_votes.csv",
    "polis_bowling_green_votes.csv",
    "polis_biodiversity_votes.csv",
]


def test_memberships_of_votes_are_a_fixed_point_of_the_step():
    random = np.random.default_rng(0)
    votes, _ = blocs([90, 60], 8, seed=0, loyalty=0.65, missing=0.2)
    votes[votes == 0] = np.nan
    counts, weights = random.uniform(0.2, 3, 150), random.uniform(0.5, 2, 8)
    found = cluster(
        voted(votes), method="c-means", n_clusters=2, item_weights=counts, weights=weights
    ).memberships
    again = naive.vote_memberships(votes, found, counts / counts.mean(), weights / weights.mean())
    assert ((found > 0.1) & (found < 0.9)).any()
    np.testing.assert_allclose(found, again, atol=5e-3)


@pytest.mark.parametrize(
    "name", ["fuzzy", "pythagorean", "complex-picture", "circular-spherical", "interval-picture"]
)
def test_memberships_of_degrees_are_a_fixed_point_in_every_family(name):
    family, random, truth = Family.named(name), np.random.default_rng(0), np.arange(60) % 3
    shape = 4, len(family.parts)
    cells = random.uniform(0.05, 0.28, (3, *shape))[truth] + random.uniform(0, 0.04, (60, *shape))
    if family.interval:
        cells[..., :3] = np.minimum(cells[..., :3], cells[..., 3:])
    cells[::7, 1] = np.nan
    sets, weights = FuzzyArray.from_cells(cells, family), np.array([0.4, 0.3, 0.2, 0.1])
    result = cluster(sets, method="c-means", n_clusters=3, weights=weights)
    again = naive.fuzzy_memberships(sets.coordinates(), result.memberships, weights, 2)
    np.testing.assert_allclose(result.memberships, again, atol=1e-4)
    assert adjusted_rand_score(truth, result.labels) == 1
    centres = result.patterns.centres.select(criteria=list(sets.criteria))
    means = [np.nanmean(cells[result.labels == group], axis=0) for group in range(3)]
    np.testing.assert_allclose(centres.cells, means, atol=0.01)


def test_plain_numbers_give_what_scikit_fuzzy_gives():
    """The figures are from scikit-fuzzy 0.5.0's cmeans on the same degrees, with m = 2."""
    result = cluster(measured(datasets.load_iris().data), method="c-means", n_clusters=3)
    expected = [[0.002, 0.0042, 0.9939], [0.0659, 0.3986, 0.5354], [0.0338, 0.1461, 0.8201]]
    np.testing.assert_allclose(np.sort(result.memberships[[0, 50, 100]]), expected, atol=2e-4)


def test_many_criteria_do_not_draw_the_centres_together():
    values, truth = blobs([60] * 4, 80, 12, seed=0)
    result = cluster(measured(values), method="c-means", n_clusters=4)
    assert adjusted_rand_score(truth, result.labels) > 0.95
    assert result.memberships.max(axis=1).mean() > 0.5


@pytest.mark.parametrize("seed", range(2))
def test_a_habit_of_passing_is_no_opinion(seed):
    votes, truth = blocs([250, 150], 40, seed, loyalty=0.45, missing=0.2)
    result = cluster(voted(with_habits(votes, seed)))
    assert result.n_clusters == 2
    assert adjusted_rand_score(truth, result.labels) > 0.5
    alike, _ = blocs([400], 40, seed, loyalty=0.45, missing=0.2)
    assert cluster(voted(with_habits(alike, seed))).evidence.verdict == "none"


@pytest.mark.parametrize("habits", [False, True])
def test_a_bloc_that_abstains_together_is_a_group(habits):
    votes, truth = blocs([220, 120], 40, seed=0)
    votes[:60, :12], truth[:60] = 0, 2
    result = cluster(voted(with_habits(votes, 0) if habits else votes))
    assert result.n_clusters == 3
    assert adjusted_rand_score(truth, result.labels) > (0.75 if habits else 0.99)
    assert next(t.difference for t in result.traits if t.group == 2) == "more abstentions"


def test_a_small_bloc_beside_large_ones_keeps_its_group():
    votes, truth = blocs([400, 300, 25], 30, seed=0)
    assert adjusted_rand_score(truth, cluster(voted(votes)).labels) > 0.99


def test_unordered_choices_form_groups():
    random, truth = np.random.default_rng(0), np.arange(150) % 3
    options = np.array(["bus", "car", "bike"])
    picks = np.where(
        random.random((150, 6)) < 0.8, truth[:, None], random.integers(3, size=(150, 6))
    )
    result = cluster(
        pl.DataFrame(options[picks], [f"trip {day}" for day in "abcdef"], orient="row")
    )
    assert (result.method, result.n_clusters) == ("c-means", 3)
    assert adjusted_rand_score(truth, result.labels) > 0.9


def test_groups_along_one_rating_alone_are_found():
    random, truth = np.random.default_rng(0), np.arange(300) % 2
    ratings = random.choice([2, 3, 3, 3, 4], (300, 3))
    ratings[:, 0] = 1 + 4 * truth
    result = cluster(read_sets(pl.DataFrame(ratings, ["a", "b", "c"], orient="row"), scale=(1, 5)))
    assert adjusted_rand_score(truth, result.labels) == 1


def test_parts_of_a_table_give_what_the_whole_gives(monkeypatch):
    sets = voted(with_habits(blocs([120, 80], 12, seed=0, missing=0.2)[0], 0))
    whole = cluster(sets, n_clusters=2)
    monkeypatch.setattr(parts, "_PART_CELLS", 500)
    split = cluster(sets, n_clusters=2)
    np.testing.assert_allclose(split.memberships, whole.memberships, atol=1e-9)
    np.testing.assert_allclose(split.profiles.means, whole.profiles.means)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"coefficient": "max"}, "needs items as points"),
        ({"n_clusters": limits.C_MEANS_GROUPS + 1}, "100 groups"),
        ({"n_clusters": 3}, "more than c-means finds"),
    ],
)
def test_what_c_means_cannot_do_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        cluster(voted(np.repeat([[1.0, 1], [-1, -1]], 60, axis=0)), method="c-means", **options)


@pytest.mark.parametrize("file", ["survey_three_header_rows.csv", "survey_two_header_rows.csv"])
def test_the_surveys_give_their_segments_unasked(file):
    result, segments = cluster(INPUTS / file), pl.read_csv(INPUTS / "survey_segments.csv")
    truth = result.table().join(segments, on="item", maintain_order="left")["segment"]
    assert result.n_clusters == 3
    assert adjusted_rand_score(truth, result.labels) >= 0.85


def test_real_conversations_are_explained(real_data):
    shares, counts = [], []
    for file in CONVERSATIONS:
        sets = read_sets(real_data / file)
        assert {question.kind for question in sets.origin.questions} == {"vote"}
        votes, left = naive.hidden_votes(votes_of(sets), seed=0)
        result = cluster(voted(left))
        shares.append(naive.share_explained(votes, left, result.memberships))
        counts.append(result.n_clusters)
        assert result.explained == pytest.approx(shares[-1], abs=0.07)
    assert np.mean(shares) >= 0.195
    assert min(shares) >= 0.09
    assert np.mean(counts) <= 5


@pytest.mark.parametrize("file", CONVERSATIONS[:3])
def test_shuffled_conversations_have_no_real_groups(real_data, file):
    shuffled = np.random.default_rng(0).permuted(votes_of(read_sets(real_data / file)), axis=0)
    assert cluster(voted(shuffled)).evidence.verdict == "none"


def test_the_house_in_two_groups_follows_party(real_data):
    result = cluster(real_data / "house_votes_1984.csv", n_clusters=2, compare="party")
    assert result.comparison.adjusted_rand >= 0.53


def test_the_smaller_bloc_at_the_united_nations(real_data):
    file = real_data / "un_votes_2018_2019_long.csv"
    sets = read_sets(file, id_col="country", criterion_col="rcid", value_col="vote")
    smaller = set(np.array(sets.items)[cluster(sets, n_clusters=2).labels == 1])
    assert len(smaller) >= 40
    assert {"Israel", "United States"} <= smaller


def test_background_columns_describe_a_personality_survey(real_data):
    result = cluster(real_data / "bfi_likert.csv")
    assert len(result.sets.criteria) == 25
    assert [table.name for table in result.cross_tables] == ["gender", "education", "age"]
    assert result.evidence.verdict == "overlapping"
