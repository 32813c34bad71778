import numpy as np
import pytest

from penumbral import Family, FuzzyArray, rank
from penumbral.decision.methods.sensitivity import Reversal
from tests.sets.samples import random_sets, with_unknown

CLOSE = [[0.9, 0.4], [0.5, 0.7], [0.5, 0.0]]
"""The third item stretches the second criterion's range, which shrinks the second item's lead."""


@pytest.mark.parametrize("method", ["topsis", "vikor", "edas", "todim"])
def test_reversals_are_those_that_ranking_without_each_loser_shows(method):
    found = 0
    for seed in range(8):
        sets = with_unknown(random_sets(Family.named("pythagorean"), seed=seed), (0, 1))
        options = {"method": method, "weights": "critic", "cost": "c2"}
        result = rank(sets, **options)
        without = {
            item: rank(sets[[other != item for other in sets.items]], **options).winners
            for item in sets.items
            if item not in result.winners
        }
        expected = [Reversal(*each) for each in without.items() if each[1] != result.winners]
        assert list(result.reversals) == expected
        found += len(expected)
    assert found


def test_the_answer_says_which_loser_decides():
    sets = FuzzyArray.from_degrees(CLOSE, "fuzzy", items=["A", "B", "C"])
    summary = rank(sets, method="mabac", weights=[2, 3]).document().summary
    assert summary[0].startswith("A ranks first")
    assert "The winner depends on an item that loses: without C, B would rank first." in summary


def test_a_large_table_tries_the_items_that_set_the_scale():
    middling = np.column_stack([np.full(1000, 0.5), np.linspace(0.4, 0.5, 1000)])
    sets = FuzzyArray.from_degrees(np.concatenate([middling, CLOSE]), "fuzzy")
    assert rank(sets, method="mabac", weights=[2, 3]).reversals == (Reversal("1003", ("1002",)),)
    assert not [each for each in rank(sets[:-1]).document().summary if "losing item" in each]
