"""Several methods, several families, and sweeps."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import kendalltau, spearmanr

from penumbral import Family, FuzzyArray, InputError, rank
from penumbral.decision.methods.table import METHODS
from tests.command import run
from tests.paths import LAPTOP_WEIGHTS, LAPTOPS
from tests.sets.samples import laptops, random_sets


def coefficients(*rankings):
    methods = [lambda sets, weights, own=own: -np.array(own, float) for own in rankings]
    sets = FuzzyArray.from_degrees(np.full((len(rankings[0]), 1), 0.5), "fuzzy")
    return rank(sets, method=methods).comparison.correlations.drop("reference", "other")


def test_the_coefficients_agree_with_pymcdm():
    """Figures of pymcdm 1.4.0."""
    found = coefficients([1, 2, 3, 4, 5], [2, 1, 5, 3, 4])
    assert_allclose(found, [[0.6, 0.4, 0.638021], [0.6, 0.4, 0.692708]], atol=1e-6)


@pytest.mark.parametrize("items", [12, 400])
def test_ties_take_their_mean_place(items):
    pair = np.random.default_rng(0).integers(1, 6, (2, items))
    expected = [peer(*pair).statistic for peer in (spearmanr, kendalltau)]
    assert_allclose(coefficients(*pair).row(0)[:2], expected)
    assert coefficients(pair[0], np.ones(items)).row(0) == (None, None, None)


def test_all_methods_on_the_command_line():
    found = json.loads(run("rank", str(LAPTOPS), "--method", "vikor,all", "--json").stdout)
    assert found["method"] == "vikor"
    for method in METHODS:
        alone = dict(rank(LAPTOPS, method=method).table().select("item", "rank").rows())
        assert {row["item"]: row[method] for row in found["comparison"]["ranks"]} == alone
    correlations = found["comparison"]["correlations"]
    assert len(correlations) == 14 * 13
    assert list(correlations[0]) == ["reference", "other", "spearman", "kendall", "ws"]


def test_own_methods_stand_beside_the_others_under_distinct_names():
    def score(sets, weights):
        return sets.score() @ weights

    methods = [score, lambda sets, weights: -score(sets, weights), "topsis", "topsis"]
    result = rank(laptops(), method=methods)
    assert result.table().columns == ["item", "rank", "score", "score 1", "own", "topsis"]
    assert_allclose(result.comparison.correlations.row(0)[2:4], [-1, -1])


def test_a_list_of_families_is_a_comparison():
    families = ["complex-picture", "picture", "intuitionistic"]
    result = rank(laptops(), as_family=families, weights=LAPTOP_WEIGHTS)
    for family in families:
        alone = rank(laptops(), as_family=family, weights=LAPTOP_WEIGHTS)
        assert_allclose(result.comparison.scores.sort("item")[family], alone.scores)
    both = rank(laptops(), as_family=families[1:], method=["edas", "codas"])
    assert both.comparison.ranks.columns[1:3] == ["edas (picture)", "codas (picture)"]
    assert rank(laptops(), **both.settings).table().equals(both.table())


def test_a_sweep_of_q_leaves_out_the_powers_that_the_cells_exceed():
    cells = [[[0.9, 0.6]], [[0.6, 0.1]]]
    result = rank(FuzzyArray.from_degrees(cells, "q-rung", q=3), method="edas", sweep="q=1..5")
    scores = result.parameter_sweep.scores.sort("item")
    assert scores.columns == ["item", "q=3", "q=4", "q=5"]
    assert result.notes[0].startswith("Left out EDAS at q = 1")
    for q in (3, 4, 5):
        alone = rank(FuzzyArray.from_degrees(cells, "q-rung", q=q), method="edas")
        assert_allclose(scores[f"q={q}"], alone.scores)


@pytest.mark.parametrize(
    ("options", "key", "alone"),
    [
        ({"sweep": "v=0..1"}, "v=0.3", {"method": "vikor", "parameters": {"v": 0.3}}),
        ({"sweep": "p=0..1"}, "p=1", {"parameters": {"p": 1}}),
        ({"sweep": {"θ": [1, 2.5, 7]}}, "theta=2.5", {"parameters": {"theta": 2.5}}),
        ({"sweep": "gamma=1,2,5", "operator": "dombi"}, "operator=5", {"operator": "dombi:5"}),
    ],
)
def test_each_value_of_a_sweep_is_the_ranking_at_that_value(options, key, alone):
    sets = random_sets(Family.named("circular-pythagorean"))
    result = rank(sets, **options)
    assert_allclose(result.parameter_sweep.scores.sort("item")[key], rank(sets, **alone).scores)
    assert rank(sets, **result.settings).table().equals(result.table())


def test_a_sweep_in_words_as_json_and_as_the_saved_figure(tmp_path):
    result = rank(laptops(), sweep="q=1..4")
    told = "First place goes to Z2 at q = 1; to Z4 at the 3 values of q from 2 to 4."
    assert told in result.document().summary
    assert result.payload()["sweep"]["values"] == [1, 2, 3, 4]
    result.save(tmp_path / "sweep.svg")
    assert "Ranks as q varies" in (tmp_path / "sweep.svg").read_text("utf-8")


def test_long_names_stay_distinct_in_the_chart_of_a_comparison(tmp_path):
    names = [f"{'The University Hospital Trust, ' * 3}{wing} wing" for wing in ("east", "west")]
    sets = FuzzyArray.from_degrees([[0.2, 0.9], [0.7, 0.3]], "fuzzy", items=names)
    rank(sets, method=["topsis", "edas"]).save(tmp_path / "ranks.svg")
    picture = (tmp_path / "ranks.svg").read_text("utf-8")
    assert "east wing<" in picture
    assert "west wing<" in picture


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"sweep": "q"}, "not understood"),
        ({"sweep": "q=2..2"}, "not understood"),
        ({"sweep": "q=0..5"}, "from 1 upwards"),
        ({"sweep": "speed=0..1"}, "no parameter"),
        ({"sweep": "v=0..2"}, "from 0 to 1"),
        ({"sweep": "v=0..1", "method": ["topsis", "vikor"]}, "changes only VIKOR"),
        ({"sweep": "operator=1..5", "operator": "einstein"}, "einstein has none"),
    ],
)
def test_refusals(options, said):
    with pytest.raises(InputError, match=said):
        rank(laptops(), **options)
