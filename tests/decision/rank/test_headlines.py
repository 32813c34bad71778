"""Each headline says what the table below it shows, over many random results."""

import re

import numpy as np
import polars as pl
import pytest

from penumbral import FuzzyArray, rank
from penumbral.render.cells import text_rows
from tests.paths import LAPTOPS

ITEMS = ["I1", "I2", "I3", "I4"]


def random_table(seed):
    """Coarse values, so that ties and near ties are common."""
    rng = np.random.default_rng(seed)
    if seed % 2:
        ratings = {name: rng.integers(2, 6, 4) for name in ("skill", "drive", "style")}
        return pl.DataFrame({"item": ITEMS, **ratings})
    degrees = rng.integers(1, 4, (4, 3, 2)) / 8 + rng.choice([0, 1e-5], (4, 1, 1)) * [1, 0]
    return FuzzyArray.from_degrees(degrees, items=ITEMS)


def named(text):
    return set(re.findall(r"\bI\d\b", text))


@pytest.mark.parametrize("seed", range(60))
def test_the_winner_and_its_figures_are_those_of_the_first_table(seed):
    document = rank(random_table(seed), weights=[1, 1, 1 + seed % 3]).document()
    headline, rows = document.summary[0], list(text_rows(document.tables[0]))
    leaders = {item for item, place, _ in rows if place == "1"}
    assert named(headline.partition("first")[0]) == leaders
    figures = re.findall(r"-?\d+\.\d+", headline)
    assert figures == [row[2] for row in rows[: len(figures)]]
    assert len(set(figures)) == len(figures) > 0
    if len(leaders) == 1:
        assert named(headline.partition("first")[2]) == {row[0] for row in rows if row[1] == "2"}


@pytest.mark.parametrize("seed", range(40))
def test_the_count_of_first_places_is_that_of_the_first_table(seed):
    document = rank(random_table(seed), method="all").document()
    table = document.tables[0]
    ranks = table.frame.drop("name").to_numpy()
    wins = {
        item: n for item, n in zip(table.titles[1:], (ranks == 1).sum(axis=0), strict=True) if n
    }
    claims = [
        (named(part), int(re.search(r"by (?:all )?(\d+)", part)[1]))
        for part in document.summary[0].split("; ")
    ]
    assert {item: count for items, count in claims for item in items} == wins
    assert claims[0][1] == max(wins.values())
    assert f" {len(ranks)} methods" in document.summary[0]


def test_the_laptops_headline_names_who_wins_by_most_methods():
    result = rank(LAPTOPS, method="all")
    wins = sum(rank(LAPTOPS, method=each.method).winners == ("Z4",) for each in result.agreement)
    most, first = result.document().summary[:2]
    assert most == f"Z4 ranks first by {wins} of the 14 methods; Z2 by {14 - wins}."
    assert first.startswith("By TOPSIS, Z2 ranks first")


def test_a_large_table_claims_no_check_that_was_not_made():
    sets = FuzzyArray.from_degrees(np.random.default_rng(0).random((20_001, 2)), "fuzzy")
    result = rank(sets)
    assert len(result.document().summary) == 2
    assert result.payload()["methods_agree"] is None
    assert len(result.agreement) == 13
