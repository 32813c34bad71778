from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from penumbral import InputError, cluster, read_sets, recognise
from tests.clustering.samples import blocs, one_trait, segments, voted, votes_of
from tests.paths import INPUTS

GROUPS = INPUTS / "groups"
SIZES = [(100, 8), (200, 6), (300, 12), (600, 8), (1_000, 10)]


def words(result):
    return " ".join(result.document().summary)


@pytest.mark.parametrize("levels", [2, 5, 11, 0])
def test_one_trait_is_a_continuum_and_planted_groups_are_groups(levels):
    draws = [*enumerate(product(SIZES, (2, 3)))]
    traits = Counter(
        cluster(one_trait(*size, levels, seed)).evidence.verdict for seed, (size, _) in draws
    )
    planted = Counter(
        cluster(segments(*size, levels, count, seed)[0]).evidence.verdict
        for seed, (size, count) in draws
    )
    assert traits["continuum"] >= 9
    assert planted["separate"] + planted["overlapping"] >= 9


@pytest.mark.parametrize("options", [{}, {"n_clusters": 3}, {"method": "ward"}])
def test_a_continuum_is_called_neither_real_nor_stable(options):
    result = cluster(GROUPS / "one_trait.csv", **options)
    assert result.evidence.verdict == "continuum"
    assert "stretches of one range" in words(result)
    assert not [word for word in ("real", "stable") if word in words(result)]


def test_a_continuum_keeps_its_memberships():
    result = cluster(GROUPS / "one_trait.csv")
    assert (result.is_fuzzy, result.n_clusters) == (True, 4)
    assert result.explained > 0.22


def test_too_few_groups_of_many_segments_are_no_continuum():
    answers, _ = segments(400, 12, 5, 5, seed=0)
    assert cluster(answers, n_clusters=2).evidence.verdict != "continuum"


def test_the_parties_of_the_house_stay_groups_and_one_scale_does_not(real_data):
    assert cluster(real_data / "house_votes_1984.csv").evidence.verdict == "overlapping"
    assert cluster(real_data / "bfi_likert.csv", use="N1..N5").evidence.verdict == "continuum"


def beside_a_measurement(steps):
    spend = np.random.default_rng(1).normal(50, 12, len(steps)).round(2)
    return pd.DataFrame({"visits": steps, "spend": spend})


@pytest.mark.parametrize(
    "options", [{}, {"method": "c-means"}, {"method": "average"}, {"coefficient": "hamming"}]
)
@pytest.mark.parametrize(
    "table",
    [
        GROUPS / "count_beside_measurement.csv",
        beside_a_measurement(np.random.default_rng(0).poisson(0.7, 500)),
        beside_a_measurement(np.random.default_rng(0).binomial(1, 0.3, 500)),
    ],
    ids=["count", "rare count", "yes or no"],
)
def test_steps_are_no_gaps(table, options):
    result = cluster(table, use=["visits", "spend"], **options)
    assert result.evidence.verdict == "none"


def test_a_true_gap_beside_a_count_is_found():
    table = beside_a_measurement(np.random.default_rng(0).poisson(3, 400))
    table.loc[:149, "spend"] += 200
    result = cluster(table)
    assert adjusted_rand_score(np.arange(400) < 150, result.labels) == 1


def test_the_count_is_one_that_reruns_find():
    assert cluster(GROUPS / "count_never_found_again.csv").n_clusters == 2
    for seed in range(8):
        result = cluster(voted(blocs([18, 14], 30, seed, loyalty=0.45)[0]))
        if "not stable" not in words(result) and result.n_clusters > 1:
            assert result.reruns.counts.count(result.n_clusters) >= 2


def test_a_few_keen_voters_show_that_groups_are_real():
    random = np.random.default_rng(0)
    votes, _ = blocs([60, 47], 343, seed=0, loyalty=0.5)
    turnout = np.where(np.arange(107) % 9, 0.03, 0.9)
    votes[random.random(votes.shape) > turnout[:, None]] = np.nan
    assert cluster(voted(votes)).n_clusters > 1
    assert cluster(voted(random.permuted(votes, axis=0))).evidence.verdict == "none"


@pytest.mark.parametrize("seed", range(3))
def test_a_small_real_conversation_has_groups(real_data, seed):
    votes = votes_of(read_sets(real_data / "polis_biodiversity_votes.csv"))
    votes = np.random.default_rng(seed).permutation(votes)[:107]
    assert cluster(voted(votes)).n_clusters > 1


def test_one_answer_throughout_is_marked_and_never_typical():
    file = GROUPS / "all_neutral_typical.csv"
    result, table = cluster(file), pd.read_csv(file, index_col=0)
    neutral = (table == "Neutral").all(axis=1).to_numpy()
    assert neutral.sum() == 1
    assert result.table()["straight_line"].to_list() == neutral.tolist()
    assert not neutral[result.groups.examples].any()
    assert "one answer throughout: 1 item" in words(result)


def test_centring_finds_segments_under_response_styles():
    draws = [
        segments(400, 12, levels, 3, seed, style=1.2) for seed, levels in enumerate((5, 7, 11))
    ]
    for answers, truth in draws:
        assert adjusted_rand_score(truth, cluster(answers, centre_rows=True).labels) >= 0.8
    plain = cluster(draws[0][0])
    assert adjusted_rand_score(draws[0][1], plain.labels) < 0.4
    assert "centre_rows=True" in words(plain)
    assert "centre_rows" not in words(cluster(segments(200, 12, 5, 3, seed=0)[0]))


def test_centring_makes_no_groups_of_levels_alone():
    assert cluster(GROUPS / "one_trait.csv", centre_rows=True).evidence.verdict == "none"


def test_centred_groups_show_the_answers_as_given_and_place_a_wave_alike(tmp_path):
    answers, _ = segments(200, 10, 7, 3, seed=0, style=1)
    result = cluster(answers, centre_rows=True, method="c-means", n_clusters=3)
    means = answers.groupby(result.labels).mean()
    np.testing.assert_allclose(result.profiles.means[..., 0], means)
    result.save(tmp_path / "centred.groups")
    placed = recognise(answers, tmp_path / "centred.groups")
    np.testing.assert_allclose(placed.memberships, result.memberships, atol=1e-6)


def test_votes_have_no_level_to_take_out():
    with pytest.raises(InputError, match="two ratings"):
        cluster(INPUTS / "votes_wide.csv", centre_rows=True)


def test_reversed_questions_keep_each_persons_own_level():
    answers, truth = segments(300, 12, 7, 3, seed=0, style=1.2)
    answers.iloc[0] = 6
    result = cluster(answers, centre_rows=True, reverse="q1..q6", n_clusters=3, scale=(1, 7))
    assert adjusted_rand_score(truth, result.labels) >= 0.8
    assert result.fit.straight_line.tolist() == (answers.nunique(axis=1) == 1).tolist()


@pytest.mark.parametrize("options", [["tea", "coffee"], ["bus", "car", "bike"]])
def test_unrelated_choices_have_no_real_groups(options):
    picks = np.random.default_rng(0).choice(options, (600, 6))
    assert cluster(pd.DataFrame(picks, columns=list("abcdef"))).evidence.verdict == "none"
