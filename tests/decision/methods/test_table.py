"""Every method beside its plain twin, and beside the figures of pymcdm 1.4.0 and pyifdm 1.1.1."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from penumbral import Family, FuzzyArray, InputError, Operator, limits, rank
from penumbral.decision.methods.table import METHODS
from penumbral.decision.rank.options import METHOD_NAMES
from tests.naive import decision as naive
from tests.sets.samples import WEIGHTS, every_family, every_plain_family, random_sets

NUMBERS = np.array([[250, 16.5, 120], [200, 16, 80], [300, 32, 160], [275, 31, 85], [225, 18, 155]])
CELLS = [
    [[0.2, 0.7], [0.8, 0.1], [0.9, 0.05]],
    [[0.7, 0.1], [0.3, 0.6], [0.2, 0.7]],
    [[0.4, 0.3], [0.6, 0.2], [0.5, 0.4]],
    [[0.3, 0.5], [0.4, 0.5], [0.7, 0.1]],
    [[0.6, 0.3], [0.7, 0.2], [0.3, 0.3]],
]
PEER_WEIGHTS = [0.5, 0.3, 0.2]


def test_the_help_names_the_methods_of_the_table():
    assert tuple(METHODS) == METHOD_NAMES


@every_family
def test_scores_match_their_definitions(family):
    sets = random_sets(family)
    for name, method in METHODS.items():
        for hesitation in {False, "hesitation" in method.uses}:
            if hesitation and name == "codas" and len(family.degrees) == 1:
                continue  # Membership alone is a plain number, which has no hesitation.
            result = rank(sets, method=name, weights=[1, 4, 2, 3], cost="C1", hesitation=hesitation)
            expected = naive.scores(name, sets.cells, WEIGHTS, family, [1], hesitation)
            assert_allclose(result.scores, expected, atol=1e-9, err_msg=name)


@every_plain_family
def test_an_interval_of_no_width_ranks_as_its_plain_family(family):
    sets = random_sets(family)
    plain, interval = (
        rank(each, method="all", weights=WEIGHTS, cost="c1").comparison.scores.drop("item")
        for each in (sets, sets.as_family(replace(family, interval=True)))
    )
    assert plain.width == len(METHODS)
    assert_allclose(interval, plain, atol=1e-9)


@pytest.mark.parametrize(
    ("options", "scores"),
    [
        # pymcdm squares the weights of TOPSIS, so it was given their roots.
        ({"method": "topsis"}, [0.313531, 0.4, 0.6, 0.477396, 0.511268]),
        ({"method": "vikor"}, 1 - np.array([0.559211, 0.28674, 0.707792, 0.613465, 0])),
        ({"parameters": {"v": 0.2}}, 1 - np.array([0.294737, 0.209433, 0.883117, 0.529597, 0])),
        ({"method": "edas"}, [0.236045, 0.263749, 0.677862, 0.440328, 0.585634]),
        ({"method": "waspas"}, [0.698464, 0.728553, 0.824915, 0.752426, 0.797632]),
        ({"parameters": {"lambda": 1}}, [0.704688, 0.75, 0.833333, 0.760511, 0.806944]),
        ({"parameters": {"λ": 0}}, [0.692241, 0.707107, 0.816497, 0.744341, 0.788321]),
        ({"method": "codas"}, [-0.635694, 0.09021, 0.408265, -0.007524, 0.144743]),
        ({"method": "mabac"}, [-0.062109, 0.078516, 0.078516, -0.002734, 0.178516]),
        ({"method": "marcos"}, [0.580032, 0.617329, 0.685921, 0.62598, 0.6642]),
        # These two are figures of pyDecision 5.1.8.
        ({"method": "copras"}, [0.827043, 0.871851, 1, 0.907901, 0.947819]),
        ({"method": "todim"}, [0.219614, 0, 1, 0.307588, 0.794885]),
    ],
)
def test_plain_numbers_agree_with_other_libraries(options, scores):
    assert_allclose(
        rank(NUMBERS, weights=PEER_WEIGHTS, cost=[0], **options).scores, scores, atol=1e-6
    )


@pytest.mark.parametrize(
    ("options", "scores"),
    [
        (
            {"hesitation": True, "weights": [(0.9, 0.05), (0.6, 0.3), (0.4, 0.5)]},
            [1, 0, 0.490749, 0.591441, 0.455718],
        ),
        ({"method": "vikor", "hesitation": True}, [1, 0, 0.382857, 0.528095, 0.384286]),
        ({"method": "edas"}, [1, 0, 0.428702, 0.567355, 0.360819]),
        ({"method": "waspas"}, [0.821892, 0.250795, 0.546238, 0.602015, 0.504762]),
        # Its CODAS ran under NumPy 1.26, and was given the manual's two distances.
        (
            {"method": "codas", "hesitation": True, "weights": None},
            [2.112609, -2.568578, -0.004384, 0.419456, 0.040898],
        ),
    ],
)
def test_intuitionistic_cells_agree_with_pyifdm(options, scores):
    result = rank(FuzzyArray.from_degrees(CELLS), **{"weights": PEER_WEIGHTS, **options}, cost="1")
    assert_allclose(result.scores, scores, atol=1e-6)


@pytest.mark.parametrize(
    ("name", "value", "twin"),
    [("tau", 0, naive.codas), ("tau", 0.1, naive.codas), ("theta", 2.5, naive.todim)],
)
def test_a_parameter_chooses_its_method_and_tunes_it(name, value, twin):
    sets = random_sets(Family.named("spherical"), 150)
    result = rank(sets, weights=WEIGHTS, cost="c1", parameters={name: value})
    table = naive.Table(sets.cells, WEIGHTS, sets.family, [1], False)
    assert_allclose(result.scores, twin(table, value), atol=1e-9)


@pytest.mark.parametrize("operator", ["einstein", "dombi:3+bonferroni", "frank+geometric"])
def test_an_operator_ranks_by_the_score_of_its_aggregate(operator):
    sets = random_sets(Family.named("pythagorean"))
    join = sets.weighted_geometric if "geometric" in operator else sets.weighted_average
    result = rank(sets, operator=operator, weights=WEIGHTS)
    assert_allclose(result.scores, join(WEIGHTS, operator=operator).score()[:, 0])
    assert_allclose(rank(sets, **result.settings).scores, result.scores)


def test_a_researchers_own_generator_serves_every_aggregating_method():
    sets = random_sets(Family.named("intuitionistic"))
    methods = ["weighted-average", "weighted-geometric", "edas", "waspas"]
    own, named, algebraic = (
        rank(sets, method=methods, operator=operator).comparison.scores.sort("item").drop("item")
        for operator in (lambda t: np.log((2 - t) / t), Operator("einstein"), None)
    )
    assert_allclose(own, named, atol=1e-9)
    assert (np.abs(named.to_numpy() - algebraic.to_numpy()).max(axis=0) > 1e-3).all()


@pytest.mark.parametrize("method", [name for name in METHODS if name not in ("ideal", "zhang-xu")])
@pytest.mark.parametrize("cost", [(), "1"])
def test_an_optimist_prefers_the_greater_radius_and_a_pessimist_the_less(method, cost):
    cells = [[[0.5, 0.3]], [[0.5, 0.3]]]
    sets = FuzzyArray.from_degrees(cells, "circular-intuitionistic", radius=[[0.1], [0.3]])
    found = [rank(sets, method=method, cost=cost, parameters={"p": p}).winners for p in (0, 0.5, 1)]
    assert found == [("1",), ("1", "2"), ("2",)]


def test_todim_is_refused_past_its_limit_and_left_out_of_all(monkeypatch):
    monkeypatch.setattr(limits, "TODIM_PAIRS", 100)
    sets = random_sets(Family.named("fuzzy"))
    with pytest.raises(InputError, match="here 144 pairs, and the limit is 100"):
        rank(sets, method="todim")
    result = rank(sets, method="all")
    assert "todim" not in result.comparison.ranks.columns
    assert result.notes[-1].startswith("Left out TODIM")
