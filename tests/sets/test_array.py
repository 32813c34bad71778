import pickle

import numpy as np
import pandas as pd
import pytest

from penumbral import Family, FuzzyArray, InputError, read_sets
from tests.paths import LAPTOPS
from tests.sets.samples import every_family, laptops, random_sets, with_unknown

NAN = float("nan")


@every_family
def test_a_family_is_found_by_its_own_name(family):
    assert Family.named(family.name.upper().replace("-", " "), family.q) == family


@pytest.mark.parametrize(
    ("name", "q", "said"),
    [
        ("hesitant", None, "not a family"),
        (3, None, "not a family"),
        ("q-rung", None, "needs its power"),
        ("q-rung", 0.5, "at least 1"),
        ("q-rung", NAN, "at least 1"),
        ("q-rung", "three", "at least 1"),
        ("picture", 2, "has the power 1"),
    ],
)
def test_an_impossible_family_is_refused(name, q, said):
    with pytest.raises(InputError, match=said):
        Family.named(name, q)


def test_rounding_at_the_edge_of_a_family_is_valid():
    assert FuzzyArray.from_degrees([[[0.1, 0.2, 0.7]]], "picture").hesitation() == 0
    assert FuzzyArray.from_degrees([[[0.6, 0.8]]], "pythagorean").hesitation() == 0


@pytest.mark.parametrize(
    ("cell", "family"),
    [
        ([0.334, 0.333, 0.334], "picture"),
        ([0.7072, 0.7071], "pythagorean"),
        ([1.0, 0.02], "pythagorean"),
        ([[0.667, 0.667], [0.1, 0.334]], "interval-intuitionistic"),
    ],
)
def test_a_cell_that_is_outside_only_by_rounding_is_scaled_down_with_a_note(cell, family):
    other = np.full(np.shape(cell), 0.125)
    sets = FuzzyArray.from_degrees([[other, cell]], family)
    np.testing.assert_allclose(sets.degrees[0], [other, cell], atol=7e-4)
    assert np.array_equal(sets.degrees[0, 0], other)
    assert not FuzzyArray.from_cells(sets.cells, sets.family).origin.notes
    [note] = sets.origin.notes
    assert note.startswith("1 cell is outside")
    assert note.endswith("Item '1', criterion '2'.")


@pytest.mark.parametrize(
    ("degrees", "options", "said"),
    [
        ([[[0.34, 0.33, 0.34]]], {"family": "picture"}, "sum to 1.01"),
        ([[[0.334, 0.334, 0.334]]], {"family": "picture"}, "sum to 1.002"),
        ([[[0.707, 0.707], [0.6, 0.8], [0.521, 0.854]]], {}, "valid with family='pythagorean'"),
        ([[[0.5005, 0.5005]]], {}, "sum to 1.001"),
        ([[[1.0, 0.02]]], {"family": "pythagorean"}, "sum to 1.0004"),
        ([[[0.7, 0.4, 0.3]]], {"family": "picture"}, "sum to 1.4.*family='spherical'"),
        ([[[0.9, 0.9]]], {}, "family='q-rung' q=7"),
        ([[[0.5, NAN]]], {}, "partly given: its non_membership"),
        ([[[50, 20]]], {}, "50 is not between 0 and 1"),
        ([[[np.inf, 0]]], {}, "inf is not between"),
        ([[[0.5j, 0]]], {}, "real numbers"),
        ([[[0.5, 0.2]], [[0.5]]], {}, "regular array"),
        ([[0.5, 0.2]], {}, r"needs \(items, criteria, 2\)"),
        (np.zeros((0, 1, 2)), {}, "at least one item"),
        ([[0.5]], {"family": "complex-fuzzy"}, "phases= goes with"),
        ([[0.5]], {"family": "fuzzy", "radius": 0.1}, "radius= goes with"),
        ([[0.5]], {"family": "circular-fuzzy", "radius": 1.5}, "between 0 and 1.414"),
        ([[[0, 0]]], {"family": "complex-intuitionistic", "phases": [[[1, 1]]]}, "phases sum"),
        ([[0.5], [0.2]], {"family": "fuzzy", "items": ["a", "a"]}, "repeats 'a'"),
        ([[0.5], [0.2]], {"family": "fuzzy", "items": "ab"}, "1 names for 2 items"),
    ],
)
def test_bad_degrees_are_refused_on_entry(degrees, options, said):
    with pytest.raises(InputError, match=said):
        FuzzyArray.from_degrees(degrees, **options)


def test_an_array_neither_changes_nor_freezes_the_callers_numbers():
    degrees = np.array([[[0.5, 0.2]]])
    sets = FuzzyArray.from_degrees(degrees)
    degrees[0, 0, 0] = 0
    assert sets.degrees.tolist() == [[[0.5, 0.2]]]
    with pytest.raises(ValueError, match="read-only"):
        sets.cells[0, 0, 0] = 0
    assert pickle.loads(pickle.dumps(sets)) == sets


def test_unknown_cells_are_filled_with_their_criterions_mean():
    sets = FuzzyArray.from_degrees([[0.2, NAN, 0.1], [0.6, NAN, 0.1], [NAN] * 3], "fuzzy")
    assert sets.filled().degrees[2, :, 0].tolist() == [0.4, 0, 0.1]


def test_filling_has_the_same_bits_in_any_order():
    sets = with_unknown(random_sets(Family.named("picture"), items=300), (0, 1), (5, 2))
    assert np.array_equal(sets[::-1, ::-1].filled().cells[::-1, ::-1], sets.filled().cells)


def test_selection_by_name_position_slice_and_mask():
    sets = laptops()
    picked = sets.select(items=["Z4", "z2"], criteria="Battery")
    assert (picked.items, picked.criteria) == (("Z4", "Z2"), ("battery",))
    assert picked.degrees.tolist() == [[[0.7, 0.1, 0.1]], [[0.6, 0.1, 0.2]]]
    assert sets[[-1, 1], 2] == sets[1::2, ["battery"]] == picked
    assert sets[[False, True, False, True], "battery"] == picked
    assert [one.items for one in sets] == [("Z1",), ("Z2",), ("Z3",), ("Z4",)]
    assert np.asarray(sets).shape == (4, 5, 6)


@pytest.mark.parametrize("key", ["Z9", 4, 1.5, [], slice(0, 0), slice("Z1", "Z2"), [0, 0], [True]])
def test_a_selection_that_fails_says_why(key):
    with pytest.raises(InputError, match="items"):
        laptops()[key]


def test_conversion_drops_parts_and_adds_zeros():
    cell = laptops()["Z1", "speed"]
    assert cell.as_family("complex-intuitionistic").cells.ravel().tolist() == [0.2, 0.4, 0.2, 0.5]
    wider = cell.as_family("intuitionistic").as_family("circular-spherical")
    assert wider.cells.ravel().tolist() == [0.2, 0, 0.4, 0]


def test_conversion_keeps_the_power_and_unknown_cells():
    sets = with_unknown(random_sets(Family.named("t-spherical", 3)), (1, 2))
    converted = sets.as_family("circular-q-rung")
    assert converted.family.q == 3
    assert np.isnan(converted.cells[1, 2]).all()


def test_conversion_refuses_cells_outside_the_new_family():
    sets = FuzzyArray.from_degrees([[[0.6, 0.8]]], "pythagorean", items=["a"])
    with pytest.raises(InputError, match=r"'a'.*would be outside the intuitionistic.*as_family"):
        sets.as_family("intuitionistic")


@every_family
def test_a_frame_reads_back(family):
    sets = with_unknown(random_sets(family), (1, 2))
    again = read_sets(sets.to_frame(), family=family.name, q=family.q)
    np.testing.assert_array_equal(again.cells, sets.cells)
    assert (again.items, again.criteria) == (sets.items, sets.criteria)


def test_pandas_in_gives_pandas_out():
    frame = pd.read_csv(LAPTOPS)
    pd.testing.assert_frame_equal(read_sets(frame).to_frame(), frame)


def test_repr_shows_cells_as_the_papers_write_them():
    sets = FuzzyArray.from_degrees(
        [[[0.5, 0.25], [NAN, NAN]]], "circular-pythagorean", radius=0.1, items=["<b>"]
    )
    assert repr(sets).splitlines() == [
        "FuzzyArray: 1 item × 2 criteria, circular-pythagorean",
        "     1                 2",
        "<b>  (0.5, 0.25; 0.1)  ?",
    ]
    assert "<th>&lt;b&gt;</th><td>(0.5, 0.25; 0.1)</td>" in sets._repr_html_()
    assert "(0.2∠0.2, 0.3∠0.2, 0.4∠0.5)" in repr(laptops())


def test_repr_of_a_large_array_is_short():
    lines = repr(random_sets(Family.named("fuzzy"), 1000, 50)).splitlines()
    assert len(lines) == 13
    assert lines[-1].startswith("item999")


def test_a_masked_cell_is_unknown():
    degrees = np.ma.masked_equal([[[0.1, 0.2], [-1, -1]]], -1)
    assert FuzzyArray.from_degrees(degrees).known.tolist() == [[True, False]]


def test_a_pickled_array_is_equal_and_still_read_only():
    sets = FuzzyArray.from_degrees([[[0.1, 0.2]]])
    copy = pickle.loads(pickle.dumps(sets))
    assert copy == sets
    assert not copy.cells.flags.writeable


def test_in_looks_for_an_items_name():
    sets = FuzzyArray.from_degrees([[[0.1, 0.2]]], items=["north"])
    assert ("north" in sets, "south" in sets) == (True, False)
