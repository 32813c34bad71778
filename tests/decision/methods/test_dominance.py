import numpy as np
import pytest

from penumbral import Family, FuzzyArray, limits, rank
from penumbral.decision.methods.table import METHODS
from tests.naive import decision as naive
from tests.sets.samples import FAMILIES, WEIGHTS, random_sets

PAIRS = 30
LATER_FAMILIES = [
    "fermatean",
    "neutrosophic",
    "complex-circular-neutrosophic",
    "interval-neutrosophic",
]


def better_then_worse(family):
    """Return pairs that differ for the better in μ and ν, and at random in all else."""
    cells = random_sets(family, PAIRS).cells
    rng = np.random.default_rng(1)
    signs = np.array([1, -1, 1, 1])[:, None] * family.signs

    def shrunk(parts):
        # One factor for both ends of an interval keeps them in order.
        factors = [rng.uniform(0.5, 0.99, (PAIRS, 4, 1)), rng.random((PAIRS, 4, 1)) ** 3]
        return cells * np.select([parts, signs == 0], factors, 1)

    return FuzzyArray.from_cells(np.concatenate([shrunk(signs < 0), shrunk(signs > 0)]), family)


@pytest.mark.parametrize("family", [*FAMILIES, *map(Family.named, LATER_FAMILIES)], ids=str)
def test_an_item_that_is_better_on_every_criterion_ranks_higher(family):
    sets = better_then_worse(family)
    fuzzy = FuzzyArray.from_cells(random_sets(family, 1, seed=2).cells, family)
    safe = [name for name, method in METHODS.items() if method.keeps_dominance]
    assert safe[0] == "topsis"
    for weights in (None, WEIGHTS, "entropy", fuzzy):
        outcomes = rank(sets, method=safe, weights=weights, cost="2").comparison.outcomes
        for name in safe:
            assert (outcomes[name].ranks[:PAIRS] < outcomes[name].ranks[PAIRS:]).all(), name


@pytest.mark.parametrize(("family", "corners"), [("triangular", 3), ("trapezoidal", 4)])
@pytest.mark.parametrize("least", [0, 1])
def test_a_fuzzy_number_that_is_better_in_every_corner_ranks_higher(family, corners, least):
    rng = np.random.default_rng(0)
    low = np.sort(rng.uniform(least, 9, (PAIRS, 4, corners)))
    low[0, :, 0] = least
    high = np.sort(low + rng.uniform(0.01, 1, low.shape))
    cost = np.array([False, True, False, False])[:, None]
    sets = FuzzyArray.from_degrees([*np.where(cost, low, high), *np.where(cost, high, low)], family)
    for weights in (None, WEIGHTS, "critic", np.sort(rng.uniform(0, 9, (4, corners)))):
        outcomes = rank(sets, method="all", weights=weights, cost="2").comparison.outcomes
        assert len(outcomes) == 8
        for name, outcome in outcomes.items():
            assert (outcome.ranks[:PAIRS] < outcome.ranks[PAIRS:]).all(), name


@pytest.mark.parametrize(
    ("family", "options"),
    [
        ("spherical", {"method": "ideal"}),
        ("circular-intuitionistic", {"parameters": {"p": 1}}),
        ("circular-picture", {"method": "codas", "hesitation": True}),
        ("fuzzy", {"method": lambda sets, weights: np.sin(9 * sets.score() @ weights)}),
    ],
)
def test_each_dominated_item_that_outranks_its_better_is_named(family, options):
    sets = random_sets(Family.named(family), 60, 2)
    result = rank(sets, cost="c1", **options)
    rows = list(zip(sets.items, sets.cells, result.ranks, strict=True))
    upsets = {
        (item, other)
        for item, cells, place in rows
        for other, other_cells, other_place in rows
        if other_place > place and naive.dominates(other_cells, cells, sets.family, [1])
    }
    assert upsets
    assert set(result.dominated) == {item for item, _ in upsets}
    assert set(result.dominated.items()) <= upsets
    assert "outrank" in result.notes[-1]
    [table] = [each for each in result.document().tables if "outrank" in each.title]
    assert table.frame["item"].to_list() == list(result.dominated)


def test_a_dominated_winner_is_pointed_out_in_a_comparison_too():
    cells = [[[0.1, 0.01], [0.1, 0.01]], [[0.9, 0], [0.2, 0]]]
    sets = FuzzyArray.from_degrees(cells, items=["a", "b"])
    assert not rank(sets).notes
    [note] = rank(sets, method=["topsis", "ideal"]).notes
    assert note.startswith("By correlation with the ideal, 'a' outranks 'b'.")


def test_a_search_that_stops_short_says_so(monkeypatch):
    monkeypatch.setattr(limits, "DOMINANCE_PAIRS", 600)
    sets = better_then_worse(Family.named("picture"))
    assert "Only the first 10 items" in rank(sets, method="codas").notes[-1]
    assert not rank(sets).notes
