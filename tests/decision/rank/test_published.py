"""Published forms by name, fuzzy numbers, and the order inside a tuple."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from penumbral import FuzzyArray, InputError, rank, read_sets
from tests.command import run_json
from tests.decision.rank.test_panels import PANELS, frame, said

CHEN = {"family": "triangular", "weights": PANELS / "chen_2000_weights.csv"}


def order(result):
    return result.table()["item"].to_list()


@pytest.mark.parametrize(
    ("name", "options", "scores", "variant"),
    [
        ("chen_2000.csv", CHEN, [0.6398, 0.7657, 0.7071], "Chen"),
        (
            "opricovic_2004.csv",
            {"cost": "risk", "normalisation": "vector"},
            [0.7621, 0.7222, 0.2379],
            "vector",
        ),
        (
            "opricovic_2004.csv",
            {"cost": "risk", "normalisation": "minmax"},
            [0.5, 0.6172, 0.5],
            "minmax",
        ),
        (
            "zhang_xu_2014.csv",
            {"family": "pythagorean", "weights": [0.15, 0.25, 0.35, 0.25], "method": "zhang-xu"},
            [-1.5857, 0, -0.2539, -0.348],
            "Zhang and Xu",
        ),
    ],
)
def test_the_published_figures(name, options, scores, variant, tmp_path):
    result = rank(PANELS / name, steps=True, **options)
    assert_allclose(result.scores, scores, atol=1e-4)
    assert variant in " ".join(result.document().method)
    for suffix in ("tex", "json"):
        result.save(tmp_path / f"result.{suffix}")


def test_rising_triples_are_asked_about_and_the_advice_ranks_them_rightly():
    with pytest.raises(InputError, match="family='triangular'") as asked:
        rank(PANELS / "triangular_unit.csv")
    assert "spherical" not in str(asked.value)
    found = run_json("rank", PANELS / "triangular_unit.csv", "--family", "triangular")
    assert [row["item"] for row in found["items"]] == ["Ann", "Cy", "Bob"]
    small = frame('item,x\na,"(0.1,0.2,0.3)"\nb,"(0,0.1,0.4)"')
    with pytest.raises(InputError, match=r"family='triangular'.*family='picture'"):
        rank(small)
    assert rank(small, family="picture").winners == ("a",)
    with pytest.raises(InputError, match="family='trapezoidal'"):
        rank(frame('item,x\na,"(1,2,3,4)"\nb,"(2,4,4,5)"'))


def test_triangular_terms_serve_the_cells_and_the_weights():
    table, terms = PANELS / "triangular_words.csv", PANELS / "triangular_terms.csv"
    assert rank(table, terms=terms).winners == ("Ann",)
    in_words = rank(table, terms=terms, weights=["P", "G"])
    assert in_words.winners == ("Bob",)
    assert_allclose(
        in_words.scores, rank(table, terms=terms, weights=[(0, 0.1, 0.3), (0.7, 0.9, 1)]).scores
    )


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ('item,x,y\na,"(1, 2.5, 4)","(7,7,7)"\nb,"(2,3,9)","(5,5,5)"', {"family": "triangular"}),
        ('item,x,y\na,"(1; 2,5; 4)",7\nb,(2; 3; 9),5', {"family": "triangular"}),
        ('item,x,y\na,"(2.5, 1, 4)",7\nb,"(3,2,9)",5', {"parts": "m,l,u"}),
        ("item,criterion,l,m,u\na,x,1,2.5,4\na,y,7,7,7\nb,x,2,3,9\nb,y,5,5,5", {}),
        ("item,x_l,x_m,x_u,y\na,1,2.5,4,7\nb,2,3,9,5", {}),
    ],
)
def test_every_way_to_write_triangular_numbers(text, options):
    sets = read_sets(frame(text), **options)
    assert sets.cells.tolist() == [[[1, 2.5, 4], [7, 7, 7]], [[2, 3, 9], [5, 5, 5]]]
    assert sets.criteria == ("x", "y")
    assert read_sets(sets.to_frame()) == sets


def test_trapezoids_by_hand_with_a_cost_that_reaches_zero():
    table = frame('item,gain,risk\na,"(2,4,6,8)","(0,0,2,4)"\nb,"(0,2,2,4)","(2,2,4,4)"')
    with pytest.raises(InputError, match="Is less better for 'risk'"):
        rank(table, family="trapezoidal")
    weights = frame("criterion,a,b,c,d\ngain,1,1,1,1\nrisk,0,1,1,1")
    result = rank(table, family="trapezoidal", cost="risk", weights=weights)
    weighted = np.array(
        [[[0.25, 0.5, 0.75, 1], [0, 0.5, 1, 1]], [[0, 0.25, 0.25, 0.5], [0, 0, 0.5, 0.5]]]
    )
    best, worst = (np.sqrt(((weighted - pole) ** 2).mean(axis=2)).sum(axis=1) for pole in (1, 0))
    assert_allclose(result.scores, worst / (best + worst))
    assert read_sets(
        read_sets(table, family="trapezoidal").to_frame(), family="trapezoidal"
    ).shape == (2, 2)


def test_triangular_weights_on_plain_ratings_count_by_their_centroid():
    weights = {"technical": (3, 5, 7), "communication": (1, 3, 5), "leadership": (0, 1, 5)}
    written = frame("criterion,weight\n" + "\n".join(f'{k},"{v}"' for k, v in weights.items()))
    for given in (weights, written):
        assert_allclose(rank(PANELS / "interviews.csv", weights=given).scores, [4.2, 4.08, 3.32])


@pytest.mark.parametrize(
    ("method", "scores"),
    [
        ("topsis", [0.647664, 0.690492, 0.663317]),
        ("weighted-average", [3.365174, 3.593166, 3.449828]),
        ("weighted-geometric", [0.726035, 0.803916, 0.778956]),
        ("vikor", [0.929833, 0.933213, 0.958383]),
        ("edas", [0.23589, 0.843523, 0.560768]),
        ("mabac", [-0.081945, 0.305764, -0.061433]),
    ],
)
def test_triangular_methods_agree_with_pyfdm(method, scores):
    """Figures of pyfdm 1.2.1 on Chen's example, with its second criterion as a cost."""
    crisp = {"weights": None} if method == "weighted-geometric" else {}
    result = rank(PANELS / "chen_2000.csv", method=method, cost="C2", **CHEN | crisp)
    assert_allclose(result.scores, scores, atol=1e-6)


def test_promethee_agrees_with_pymcdm():
    """Figures of pymcdm 1.4.0."""
    numbers = np.array(
        [[250, 16.5, 120], [200, 16, 80], [300, 32, 160], [275, 16, 85], [225, 18, 155]]
    )
    result = rank(numbers, method="promethee", weights=[0.5, 0.3, 0.2], cost=[0])
    assert_allclose(result.scores, [0.0, 0.075, 0.0, -0.575, 0.5], atol=1e-9)


def test_parts_give_a_triples_order_and_the_answer_states_it():
    path = PANELS / "spherical_mu_nu_pi.csv"
    result = rank(path, family="spherical", parts=["mu", "nu", "pi"])
    assert order(result) == ["Top", "Mid", "Low", "Worst"]
    assert "membership, non-membership, abstinence" in said(result)
    assert "membership, abstinence, non-membership" in said(rank(path, family="spherical"))


@pytest.mark.parametrize(
    ("cell", "options", "family", "stored"),
    [
        ("(0.2, 0.7)", {"parts": "nu,mu"}, "intuitionistic", [0.7, 0.2]),
        ("(0.1, 0.7, 0.2)", {"parts": "π,μ,ν"}, "intuitionistic", [0.7, 0.2]),
        ("(0.5, 0.3, 0.2)", {"parts": "mu,nu,eta"}, "picture", [0.5, 0.2, 0.3]),
        ("(0.9, 0.7, 0.8)", {"parts": "T,F,I"}, "neutrosophic", [0.9, 0.8, 0.7]),
        ("(0.9, 0.8, 0.7)", {"family": "neutrosophic"}, "neutrosophic", [0.9, 0.8, 0.7]),
        ("(0.9, 0.6)", {"family": "fermatean"}, "fermatean", [0.9, 0.6]),
        (
            "([0.1, 0.2], [0.6, 0.7])",
            {"parts": "nu,mu"},
            "interval-intuitionistic",
            [0.6, 0.1, 0.7, 0.2],
        ),
    ],
)
def test_tuples_in_each_order_and_family(cell, options, family, stored):
    for sets in (
        read_sets(frame(f'item,x\na,"{cell}"'), **options),
        read_sets(frame("item,x\na,good"), terms={"good": cell}, **options),
    ):
        assert (sets.family.name, sets.cells[0, 0].tolist()) == (family, stored)


def test_neutrosophic_cells_rank_by_the_usual_score():
    table = frame("item,criterion,truth,indeterminacy,falsity\na,x,0.8,0.9,0.3\nb,x,0.8,0.2,0.3")
    result = rank(table, family="neutrosophic", method="weighted-average")
    assert_allclose(result.scores, [1.6 / 3, 2.3 / 3])
    cells = FuzzyArray.from_degrees([[[0.8, 0.9, 0.3]], [[0.8, 0.2, 0.3]]], "neutrosophic")
    assert set(rank(cells, method="all").comparison.ranks.row(0)[1:]) == {1}


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("chen_2000.csv", {"family": "triangular", "method": "todim"}, "no form for triangular"),
        ("chen_2000.csv", {"family": "triangular", "hesitation": True}, "no effect on triangular"),
        ("chen_2000.csv", {"family": "trapezoidal"}, r"written \(a, b, c, d\)"),
        ("spherical_mu_nu_pi.csv", {"family": "triangular"}, "never fall"),
        ("spherical_mu_nu_pi.csv", {"family": "spherical", "parts": "mu,nu"}, "does not fit"),
        ("spherical_mu_nu_pi.csv", {"parts": "mu,mu,pi"}, "not understood"),
        ("interviews.csv", {"parts": "mu,nu"}, "holds no tuples"),
        (
            "zhang_xu_2014.csv",
            {"family": "pythagorean", "normalisation": "vector"},
            "plain numbers",
        ),
        ("interviews.csv", {"normalisation": "vector", "method": "edas"}, "changes only TOPSIS"),
    ],
)
def test_refusals(name, options, cause):
    with pytest.raises(InputError, match=cause):
        rank(PANELS / name, **options)
