"""The neutrosophic and Fermatean families, fuzzy numbers, and π in the correlation."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import penumbral as pn
from penumbral import Family, FuzzyArray, InputError


def neutrosophic(*cells):
    return FuzzyArray.from_degrees([[cell] for cell in cells], "single-valued neutrosophic")


def test_neutrosophic_degrees_are_free_and_indeterminacy_counts_against():
    a, b = neutrosophic((0.9, 0.8, 0.7), (0.5, 0.2, 0.4))
    for found, expected in (
        (~a, (0.7, 0.2, 0.9)),
        (a | b, (0.9, 0.2, 0.4)),
        (a & b, (0.5, 0.8, 0.7)),
        (a + b, (0.95, 0.16, 0.28)),
        (a * b, (0.45, 0.84, 0.82)),
        (b**2, (0.25, 0.36, 0.64)),
        (2 * b, (0.75, 0.04, 0.16)),
    ):
        assert_allclose(found.cells[0, 0], expected)
    assert_allclose([a.score(), a.accuracy(), a.hesitation()], [[[1.4 / 3]], [[0.2]], [[0]]])
    assert a & b <= a <= a | b
    with pytest.raises(InputError, match="not between 0 and 1"):
        neutrosophic((1.2, 0, 0))


def test_neutrosophic_means():
    sets = neutrosophic((0.75, 0.9, 0.1), (0.0, 0.4, 0.9))
    assert_allclose(sets.weighted_average(over="items").cells[0, 0], (0.5, 0.6, 0.3))
    geometric = (0, 1 - 0.06**0.5, 0.7)
    assert_allclose(sets.weighted_geometric(over="items").cells[0, 0], geometric)


def test_fermatean_is_the_third_rung():
    assert Family.named("Fermatean") == Family.named("q-rung", 3)
    assert str(Family.named("interval-fermatean")) == "interval-fermatean"
    assert_allclose(FuzzyArray.from_degrees([[[0.9, 0.6]]], "fermatean").score(), 0.9**3 - 0.6**3)


def test_fuzzy_numbers_rise_and_take_only_their_own_operations():
    sets = FuzzyArray.from_degrees([[[1, 3, 8], [5, 7, 12]]], "triangular")
    assert sets.score().tolist() == [[4, 8]]
    assert sets.weighted_average().cells.tolist() == [[[3, 5, 10]]]
    assert "(5, 7, 12)" in repr(sets)
    with pytest.raises(InputError, match=r"\(1, 3, 2, 4\) is not a trapezoidal number"):
        FuzzyArray.from_degrees([[[1, 3, 2, 4]]], "trapezoidal")
    for use in (
        pn.correlation,
        pn.distance,
        pn.cluster,
        FuzzyArray.complement,
        lambda x: pn.recognise(x, x),
        lambda x: x | x,
        lambda x: x + x,
        lambda x: x.as_family("picture"),
    ):
        with pytest.raises(InputError, match="the cells are triangular numbers"):
            use(FuzzyArray.from_degrees(np.arange(24).reshape(4, 2, 3), "triangular"))


def test_hesitation_is_one_more_coordinate_of_the_correlation():
    sets = FuzzyArray.from_degrees([[[0.2, 0.1]], [[0.6, 0.3]]])
    delta, own, theirs = 0.12 + 0.03 + 0.07, 0.04 + 0.01 + 0.49, 0.36 + 0.09 + 0.01
    assert_allclose(pn.energy(sets, hesitation=True), [own, theirs])
    assert_allclose(pn.raw_correlation(sets, hesitation=True)[0, 1], delta)
    assert_allclose(pn.correlation(sets, coefficient="max", hesitation=True)[0, 1], delta / own)
    assert pn.correlation(sets)[0, 1] == 1
