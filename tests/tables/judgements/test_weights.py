import numpy as np
import pytest
from numpy.testing import assert_allclose

from penumbral import Family, read_sets
from penumbral.options.measures import numbers_or_words
from penumbral.tables.judgements.prepared import load_weights
from penumbral.tables.judgements.weights import Panel, read_weights
from tests.tables.saving import refusal, upload

PAIRS = Panel(family=Family.named("intuitionistic"))
TERMS = {"vital": (0.9, 0.1), "big": (0.75, 0.2), "middling": (0.5, 0.45)}
PANEL = "item,expert,speed,cost\n" + "".join(
    f"{item},{expert},{word},big\n"
    for item in "AB"
    for expert, word in zip(("Ann", "Ben", "Cy"), TERMS, strict=True)
)
EXPERTS_WEIGH = [
    "criterion,Ann,Ben,Cy\nspeed,vital,big,middling\ncost,big,,vital",
    "expert,speed,cost\nCy,middling,vital\nAnn,vital,big\nBen,big,",
    "Expert,Criterion,Weight\nAnn,speed,vital\n,cost,big\nBen,speed,big\nCy,speed,middling\n,cost,vital",
    "criterion,expert,mu,nu\nspeed,ann,.9,.1\nspeed,ben,.75,.2\nspeed,cy,.5,.45\n"
    "cost,ann,.75,.2\ncost,cy,.9,.1",
]


def panel(**options):
    return read_sets(upload(PANEL), terms=TERMS, **options)


def weights_of(text, sets):
    return load_weights(upload(text), sets)[0]


@pytest.mark.parametrize(
    "text",
    [
        "criterion,weight\nspeed,0.75\ncost,0.25",
        "speed,0.75\ncost,0.25",
        "speed;cost\n0,75;0,25",
        ",speed,cost\nweight,75%,25%",
        "criterion,rank,weight,why\nspeed,1,0.75,vital\ncost,2,0.25,",
        "criterion,DM1,DM2\nspeed,1,0.5\ncost,0,0.5",
        "Decision maker,speed,cost\n1,1,0\n2,0.5,0.5",
    ],
)
def test_crisp_weights(text):
    assert read_weights(upload(text), PAIRS) == {"speed": 0.75, "cost": 0.25}


def test_whole_weights_without_a_header():
    assert read_weights(upload("speed,3\ncost,1"), PAIRS) == {"speed": 3, "cost": 1}


@pytest.mark.parametrize(
    "text",
    [
        "criterion,mu,nu\nspeed,0.5,0.45\ncost,0.85,0.1",
        "criterion;weight\nspeed;(0.5, 0.45, 0.05)\ncost;(0.85, 0.1, 0.05)",
        "speed;cost\n(0.5, 0.45);(0.85, 0.1)",
    ],
)
def test_fuzzy_weights(text):
    weights = read_weights(upload(text), PAIRS)
    assert weights.criteria == ("speed", "cost")
    assert weights.cells.tolist() == [[[0.5, 0.45], [0.85, 0.1]]]


@pytest.mark.parametrize(
    "given",
    [
        upload("criterion,weight\nspeed,Middling\ncost,vital"),
        upload("speed,cost\nMiddling,vital"),
        {"speed": "Middling", "cost": "vital"},
        ["middling", "vital"],
    ],
)
def test_weights_in_the_words_of_the_terms(given):
    weights = load_weights(given, panel())[0]
    assert weights.criteria == ("speed", "cost")
    assert weights.cells.tolist() == [[[0.5, 0.45], [0.9, 0.1]]]


def test_weights_in_the_words_of_a_usual_scale():
    weights = read_weights({"a": "high", "b": "low", "c": "medium"}, PAIRS)
    assert_allclose([*weights.values()], [5 / 6, 1 / 6, 3 / 6])


def test_interval_weights_in_memory():
    cells = [[[0.6, 0.7], [0.1, 0.2]], [[0.2, 0.3], [0.5, 0.5]]]
    sets = panel().as_family("interval-intuitionistic")
    assert load_weights(cells, sets)[0].degrees.tolist() == [cells]


@pytest.mark.parametrize(
    "given",
    [
        numbers_or_words("ann=vital, cy=big, ben=middling"),
        numbers_or_words("vital,middling,big"),
        {"Ann": (0.9, 0.1), "Ben": (0.5, 0.45), "Cy": (0.75, 0.2)},
    ],
)
def test_experts_are_weighed_in_words(given):
    sets = panel(expert_weights=given)
    raw = np.array([mu + (1 - mu - nu) * mu / (mu + nu) for mu, nu in TERMS.values()])[[0, 2, 1]]
    assert_allclose(sets.cells[0, 0], raw / raw.sum() @ [*TERMS.values()])
    assert "'Ann' 0.406, 'Ben' 0.238, 'Cy' 0.356" in sets.origin.notes[0]


@pytest.mark.parametrize("text", EXPERTS_WEIGH)
def test_experts_weigh_criteria_and_are_joined_as_their_judgements_are(text):
    sets = panel(expert_weights=[2, 1, 1], operator="algebraic")
    weights = weights_of(text, sets)
    assert weights.criteria == ("speed", "cost")
    assert_allclose(weights.cells[0, 0], sets.cells[0, 0])
    assert_allclose(
        weights.cells[0, 1], [1 - (0.25**2 * 0.1) ** (1 / 3), (0.2**2 * 0.1) ** (1 / 3)]
    )


@pytest.mark.parametrize("text", EXPERTS_WEIGH)
def test_a_panels_weights_have_radii_in_a_circular_family(text):
    sets = panel(family="circular-intuitionistic")
    assert_allclose(weights_of(text, sets).cells[0, 0], sets.cells[0, 0])


def test_weighed_experts_must_be_the_same_in_both_files():
    text = "criterion,DM1,DM2\nspeed,1,2\ncost,3,4"
    assert weights_of(text, panel()) == {"speed": 1.5, "cost": 3.5}
    message = refusal(load_weights, text, sets=panel(expert_weights=[2, 1, 1]))
    assert "names 'DM1', 'DM2', but the experts are 'Ann', 'Ben', 'Cy'" in message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("criterion,weight\nspeed,1\nspeed,2", "repeats 'speed'"),
        ("criterion,weight\nspeed,1\ncost,", "row 3, column 'weight' needs a weight"),
        ("criterion,weight\nspeed,vital\ncost,big", "row 2, column 'weight' needs a weight"),
        ("criterion,a,b\nspeed,1,2\ncost,3,4", "criterion and weight"),
        ("criterion,E1,E2\nspeed,1,2\ncost,,\nsize,1,1", "no expert gives 'cost' a weight"),
        ("criterion,expert,weight\nspeed,E1,2\nspeed,E1,3", "repeats 'speed by E1'"),
    ],
)
def test_faulty_weights_are_refused(text, cause):
    assert cause in refusal(read_weights, text, panel=PAIRS)
