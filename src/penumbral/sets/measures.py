"""The named similarities and distances, as one kind of value, and the matrices that they give."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Final

import numpy as np

from penumbral.arrays import Floats
from penumbral.errors import InputError, option
from penumbral.parallel import run_chunks
from penumbral.sets import metrics
from penumbral.sets.array import FuzzyArray
from penumbral.sets.correlation import (
    Formula,
    check_energy,
    check_matrix_size,
    checked_numbers,
    coefficient_matrix,
    compared,
    energies,
    scaled,
    weighted_points,
)
from penumbral.sets.family import MEMBERSHIP, NON_MEMBERSHIP, Family
from penumbral.sets.metrics import Pairs
from penumbral.sets.operations import Cells
from penumbral.sets.weights import Weights, criterion_weights

Metric = Callable[[Cells, Cells, Floats], float]
"""One distance, from two items' degree^q, phase^q and radius (criteria × parts) and the weights."""

_BLOCK_PAIRS = 1_000_000
"""How many pairs are measured at a time, which bounds the memory beside the result."""
_GREATEST_ORDER = 20
"""The highest p of a p-norm. Beyond it the powers of small differences would underflow."""


def _linear(share: Floats) -> Floats:
    return 1 - share


def _exponential(share: Floats) -> Floats:
    return np.expm1(1 - share) / np.expm1(1)


def _ratio(share: Floats) -> Floats:
    return (1 - share) / (1 + share)


def _dice(delta: Floats, own: Floats, theirs: Floats) -> Floats:
    return 2 * delta / (own + theirs)


def _jaccard(delta: Floats, own: Floats, theirs: Floats) -> Floats:
    return delta / (own + theirs - delta)


@dataclass(frozen=True)
class Measure:
    """A similarity or a distance, for ``coefficient=`` in ``recognise`` and ``cluster``.

    .. math:: similarity = 1 − d / D

    A measure is either a formula of the correlation Δ and the energies, or is built on a distance
    d. D is the distance from full membership to full non-membership, which is 1 for most measures
    in the plain families. Build one with ``named`` or ``from_metric``.

    Examples
    --------
    >>> sets = FuzzyArray.from_degrees([[[0.5, 0.25]], [[0.25, 0.75]]])
    >>> Measure.named("hamming").similarities(sets, None, np.ones(1))
    array([[1.   , 0.625],
           [0.625, 1.   ]])
    """

    name: str
    formula: str | Formula | None = None
    """What ``correlation`` takes as its coefficient, if the measure is one of those."""
    gap: Callable[[Pairs], Floats] | None = None
    """The distance that it is built on, if it is not."""
    is_distance: bool = False
    """Whether it is published as a distance."""
    hesitation: bool = False
    order: float | None = None
    """Its p, if it is a p-norm over the criteria."""
    curve: Callable[[Floats], Floats] | None = _linear
    """Turns d / D into a similarity. ``None`` for a caller's own metric, whose D is not known."""

    @classmethod
    def named(cls, name: "MeasureLike", option_name: str = "coefficient") -> "Measure":
        """Return the measure with a name such as ``hamming``, ``cosine`` or ``mitchell:2``.

        Parameters
        ----------
        name
            A name, with p after a colon where the measure has one. Also a measure, or your own
            function of the arrays Δ, E and E′.
        option_name
            The option that a message about the name points to.

        Examples
        --------
        >>> Measure.named("Szmidt-Kacprzyk").is_distance
        True
        """
        if isinstance(name, Measure):
            return name
        if callable(name):
            return cls(getattr(name, "__name__", "own"), formula=name)
        word, _, order = str(name).casefold().partition(":")
        found = MEASURES.get("-".join(re.split(r"[-–_\s]+", word.strip())))
        if found is None:
            raise InputError(
                f"{option(option_name, name)} is not known. Choose from {', '.join(MEASURES)}."
            )
        if not order:
            return found
        if found.order is None:
            raise InputError(f"{option(option_name, found.name)} takes no number after it.")
        if (
            not re.fullmatch(r"\s*\d+(\.\d*)?\s*", order)
            or not 1 <= float(order) <= _GREATEST_ORDER
        ):
            raise InputError(
                f"{option(option_name, name)} is not possible: p is a number from 1 to "
                f"{_GREATEST_ORDER}."
            )
        return replace(found, name=f"{found.name}:{float(order):g}", order=float(order))

    @classmethod
    def from_metric(cls, metric: Metric) -> "Measure":
        """Make a measure of your own distance d. As a similarity it is 1 / (1 + d).

        Parameters
        ----------
        metric
            A function of two items' degree^q, phase^q and radius, each criteria × parts, and the
            weights. It is called once for each pair.

        Examples
        --------
        >>> greatest = Measure.from_metric(lambda y, z, weights: np.abs(y - z).max())
        >>> sets = FuzzyArray.from_degrees([[[0.5, 0.25]], [[0.25, 0.75]]])
        >>> greatest.distances(sets[0], sets[1], np.ones(1))
        array([[0.5]])
        """
        gap = partial(_by_own_metric, metric)
        return cls(getattr(metric, "__name__", "own"), gap=gap, is_distance=True, curve=None)

    def similarities(self, left: FuzzyArray, right: FuzzyArray | None, weights: Floats) -> Floats:
        """Return the similarity of each item of ``left`` to each of ``right``, or of ``left``.

        Both have the same family and criteria. Against ``right``, an item of ``left`` is compared
        on the criteria that it has answered. Any other unknown cell takes its own array's mean.
        """
        if self.formula is not None:
            return _coefficients(left, right, weights, self.formula, self.hesitation)
        return self._matrix(left, right, weights / weights.sum(), self._likeness(left.family))

    def distances(
        self, left: FuzzyArray, right: FuzzyArray | None, weights: Floats, normalised: bool = True
    ) -> Floats:
        """Return d for the same pairs as ``similarities``; for a formula, 1 − its coefficient."""
        if self.formula is not None:
            return 1 - self.similarities(left, right, weights)
        shares = weights / weights.sum() if normalised else weights
        return self._matrix(left, right, shares, np.positive)

    def _gaps(self, left: Cells, right: Cells, family: Family, weights: Floats) -> Floats:
        assert self.gap is not None
        return self.gap(Pairs(left, right, family, weights, self.hesitation, self.order or 1))

    def _likeness(self, family: Family) -> Callable[[Floats], Floats]:
        if (curve := self.curve) is None:
            return lambda gaps: 1 / (1 + gaps)
        best = (family.marks(MEMBERSHIP, "radius") * family.tops)[None, None]
        worst = (family.marks(NON_MEMBERSHIP) * family.tops)[None, None]
        greatest = self._gaps(best, worst, family, np.ones(1))
        return lambda gaps: curve(np.minimum(gaps / greatest, 1))

    def _matrix(
        self,
        left: FuzzyArray,
        right: FuzzyArray | None,
        weights: Floats,
        finish: Callable[[Floats], Floats],
    ) -> Floats:
        own = left.filled().cells
        theirs = own if right is None else right.filled().cells
        check_matrix_size(len(own), len(theirs))
        if right is not None and not left.known.all():
            answered = left.known * weights
            weights = answered * (weights.sum() / answered.sum(axis=1, keepdims=True))
        matrix = np.empty((len(own), len(theirs)))

        def fill(start: int, stop: int) -> None:
            shares = weights[start:stop] if weights.ndim > 1 else weights
            matrix[start:stop] = finish(self._gaps(own[start:stop], theirs, left.family, shares))

        # A caller's own function need not be safe on threads.
        rows = len(own) if self.curve is None else math.ceil(_BLOCK_PAIRS / len(theirs))
        run_chunks(fill, len(own), rows)
        return matrix


MeasureLike = Measure | str | Formula
"""What ``Measure.named`` takes."""

MEASURES: Final = {
    measure.name: measure
    for measure in (
        Measure("geometric", formula="geometric"),
        Measure("max", formula="max"),
        Measure("dice", formula=_dice),
        Measure("jaccard", formula=_jaccard),
        Measure("cosine", gap=metrics.cosine),
        Measure("li-cheng", gap=metrics.li_cheng, order=1),
        Measure("liang-shi", gap=metrics.liang_shi, order=1),
        Measure("mitchell", gap=metrics.mitchell, order=1),
        Measure("hong-kim", gap=metrics.hamming),
        Measure("hung-yang", gap=metrics.hausdorff),
        Measure("hung-yang-exponential", gap=metrics.hausdorff, curve=_exponential),
        Measure("hung-yang-ratio", gap=metrics.hausdorff, curve=_ratio),
        Measure("hamming", gap=metrics.hamming, is_distance=True),
        Measure("euclidean", gap=metrics.euclidean, is_distance=True),
        Measure("hausdorff", gap=metrics.hausdorff, is_distance=True),
        Measure("szmidt-kacprzyk", gap=metrics.hamming, is_distance=True, hesitation=True),
        Measure(
            "szmidt-kacprzyk-euclidean", gap=metrics.euclidean, is_distance=True, hesitation=True
        ),
        Measure("yang-chiclana", gap=metrics.hausdorff, is_distance=True, hesitation=True),
        Measure("wang-xin", gap=metrics.wang_xin, is_distance=True),
        Measure("vlachos-sergiadis", gap=metrics.vlachos_sergiadis, is_distance=True),
        Measure("circular", gap=metrics.circular, is_distance=True),
    )
}
"""Every measure that has a name. The manual gives each one's formula and source."""


def _by_own_metric(metric: Metric, pairs: Pairs) -> Floats:
    left, right = pairs.powers(pairs.left), pairs.powers(pairs.right)
    weights = np.broadcast_to(pairs.weights, left.shape[:2])
    return np.array(
        [
            [checked_numbers(metric(y, z, shares), (), "metric") for z in right]
            for y, shares in zip(left, weights, strict=True)
        ]
    )


def _coefficients(
    left: FuzzyArray,
    right: FuzzyArray | None,
    weights: Floats,
    formula: str | Formula,
    hesitation: bool,
) -> Floats:
    theirs = weighted_points(left if right is None else right, weights, hesitation)
    if right is None:
        check_energy(left, theirs)
        return coefficient_matrix(theirs, None, formula)
    check_matrix_size(len(left), len(right))
    own = weighted_points(left, weights, hesitation)
    own *= left.known.repeat(own.shape[1] // len(left.criteria), axis=1)
    check_energy(left, own)
    check_energy(right, theirs)
    their_energy = left.known @ energies(theirs.reshape(*right.shape, -1)).T
    return scaled(own @ theirs.T, energies(own)[:, None], their_energy, formula, own.shape[1])


def distance(
    sets: FuzzyArray,
    other: FuzzyArray | None = None,
    metric: str | Metric = "euclidean",
    *,
    weights: Weights = None,
    normalised: bool = False,
    hesitation: bool = False,
) -> Floats:
    """Return the distance from each item of ``sets`` to each of ``other``, or of ``sets`` again.

    .. math::
        hamming = ½ Σ_k w_k Σ|δ|,  euclidean = √(½ Σ_k w_k Σδ²),  hausdorff = Σ_k w_k max|δ|

        circular = ½ (Σ_k w_k |r − r′| / √2 + √(½ Σ_k w_k (δμ² + δν² + δπ²)))

    δ runs over the differences of two cells in degree^q, phase^q and radius. In a sum, the two
    ends of an interval count ½ each. An unknown cell takes its criterion's mean.

    ``circular`` is Definition 2.4 of the circular time-series paper, with the absolute value that
    the print lacks. It uses the degrees themselves, always counts π and is always normalised.
    Weights, phases, abstinence and radii that vary by criterion are Penumbral's own extensions.

    Parameters
    ----------
    sets, other
        The items of the rows, and of the columns.
    metric
        One of those four, ``szmidt-kacprzyk``, ``szmidt-kacprzyk-euclidean``, ``yang-chiclana``,
        ``wang-xin`` or ``vlachos-sergiadis``; or your own function of two items' degree^q,
        phase^q and radius (criteria × parts) and the weights.
    weights
        The criteria's weights, which are scaled to sum to 1. Without them each w_k is 1.
    normalised
        Make each w_k 1/k where no weights are given.
    hesitation
        Compare π^q too.

    Returns
    -------
    A matrix with a row for each item of ``sets``.

    Examples
    --------
    >>> sets = FuzzyArray.from_degrees([[[0.5, 0.25]], [[0.25, 0.75]]])
    >>> distance(sets, metric="hamming")
    array([[0.   , 0.375],
           [0.375, 0.   ]])
    """
    measure = Measure.from_metric(metric) if callable(metric) else Measure.named(metric, "metric")
    if not measure.is_distance:
        names = [name for name, known in MEASURES.items() if known.is_distance]
        raise InputError(
            f"{option('metric', metric)} is a similarity. Choose from {', '.join(names)}."
        )
    measure = replace(measure, hesitation=measure.hesitation or hesitation)
    normalised = normalised or measure.name == "circular"
    return measure.distances(*_lined_up(sets, other, weights), normalised)


def similarity(
    sets: FuzzyArray,
    other: FuzzyArray | None = None,
    measure: MeasureLike = "dice",
    *,
    weights: Weights = None,
) -> Floats:
    """Return the similarity of each item of ``sets`` to each of ``other``, or of ``sets`` again.

    .. math:: dice = 2Δ / (E + E′),  jaccard = Δ / (E + E′ − Δ),  a distance d gives 1 − d / D

    Δ and E are the weighted correlation and energy of ``correlation``. d is normalised, and D is
    its value from full membership to full non-membership. Every named measure is symmetric, lies
    in [0, 1] and is 1 for identical items. An unknown cell takes its criterion's mean.

    Parameters
    ----------
    sets, other
        The items of the rows, and of the columns.
    measure
        Any similarity or distance that the manual names, such as ``cosine``, ``mitchell:2`` or
        ``hamming``; a ``Measure``; or your own function of the arrays Δ, E and E′.
    weights
        The criteria's weights. Default: equal.

    Returns
    -------
    A matrix with a row for each item of ``sets``.

    Examples
    --------
    >>> sets = FuzzyArray.from_degrees([[[0.8, 0.2]], [[0.4, 0.1]]])
    >>> similarity(sets)
    array([[1. , 0.8],
           [0.8, 1. ]])
    """
    return Measure.named(measure, "measure").similarities(*_lined_up(sets, other, weights))


def _lined_up(
    sets: FuzzyArray, other: FuzzyArray | None, weights: Weights
) -> tuple[FuzzyArray, FuzzyArray | None, Floats]:
    """Return both arrays on the same criteria and filled with their common means, and weights."""
    both = compared(sets, other)
    cells = both.filled().cells
    left = replace(sets, cells=cells[: len(sets)])
    right = other and replace(sets, cells=cells[len(sets) :], items=other.items)
    return left, right, criterion_weights(both, weights)
