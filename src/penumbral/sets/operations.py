"""Operations cell by cell, written once for all families.

Each takes and returns cells laid out as ``family.parts``. Phases and the ends of intervals follow
the rules of their degrees. An unknown cell is NaN throughout, and so is any result that depends
on one.
"""

import math
from dataclasses import replace
from numbers import Real
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats
from penumbral.errors import InputError, option
from penumbral.sets.family import (
    ABSTINENCE,
    MEMBERSHIP,
    NON_MEMBERSHIP,
    PAIR,
    TOLERANCE,
    TRIPLE,
    Family,
)

Cells = Floats
"""An array whose last axis holds the numbers that ``family.parts`` names."""
Growing = Literal["membership", "non_membership"]
"""The degree that accumulates: membership in sums and averages, its opposite in products."""


def complement(cells: Cells, family: Family) -> Cells:
    """Return (ν, η, μ), or 1 − μ where there is membership alone. A radius stays.

    A neutrosophic cell (T, I, F) gives (F, 1 − I, T).
    """
    family.check_degrees()
    layers = family.layered(cells)
    swapped = 1 - layers[..., ::-1, :] if len(family.degrees) == 1 else layers[..., ::-1]
    if family.neutrosophic:
        swapped = swapped.copy()
        swapped[..., 1] = 1 - layers[..., ::-1, 1]
    return _with_radius(swapped, cells, family)


def extreme(left: Cells, right: Cells, family: Family, growing: Growing) -> Cells:
    """Return the greater ``growing`` degree and radius, and the lesser of the rest."""
    family.check_degrees()
    greater = family.marks(growing, "radius")
    return np.where(greater, np.maximum(left, right), np.minimum(left, right))


def included(left: Cells, right: Cells, family: Family) -> NDArray[np.bool_]:
    """Mark the cells where μ ≤ μ′, η ≤ η′ and ν ≥ ν′, or that are unknown on both sides."""
    direction = family.marks(MEMBERSHIP, ABSTINENCE) * 1.0 - family.marks(NON_MEMBERSHIP)
    holds = ((right - left) * direction >= -TOLERANCE).all(axis=-1)
    return holds | (np.isnan(left[..., 0]) & np.isnan(right[..., 0]))


def algebraic(left: Cells, right: Cells, family: Family, growing: Growing) -> Cells:
    """Return x + x′ − xx′ for the ``growing`` degree^q, xx′ for the rest, the greater radius."""
    family.check_degrees()
    result = np.where(family.marks("radius"), np.maximum(left, right), left * right)
    grows = family.marks(growing)
    own, theirs = left[..., grows] ** family.q, right[..., grows] ** family.q
    result[..., grows] = np.minimum(own + theirs - own * theirs, 1) ** (1 / family.q)
    return result


def logarithms(cells: Cells, family: Family, growing: Growing) -> Floats:
    """Return −log(1 − x) for the ``growing`` degree^q and −log x for the rest, without a radius.

    On this scale an algebraic multiple is a multiplication, and a weighted average a weighted sum.
    """
    family.check_degrees()
    layers = family.layered(cells)
    logs = family.q * np.log(layers)
    if family.neutrosophic:
        logs = np.where(family.marks(growing)[:3], np.log1p(-layers), logs)
    elif growing in family.degrees:
        at, raised = family.degrees.index(growing), layers**family.q
        own, others = raised[..., at], np.delete(raised, at, axis=-1).sum(axis=-1)
        # Near 1, rounding can leave 1 − x below the other degrees, and a root would blow that up
        # into a cell far outside the family.
        logs[..., at] = np.where(own > 0.5, np.log(np.maximum(1 - own, others)), np.log1p(-own))
    return np.abs(logs).reshape(*cells.shape[:-1], family.layers[-1].stop)


def from_logarithms(logs: Floats, radii: Cells, family: Family, growing: Growing) -> Cells:
    """Undo ``logarithms``. A circular family takes its radius from the last part of ``radii``."""
    grows = family.marks(growing)[: logs.shape[-1]]
    cells = np.exp(logs / -family.q)
    cells[..., grows] = np.abs(np.expm1(-logs[..., grows])) ** (1 / family.q)
    return np.concatenate([cells, radii[..., -1:]], axis=-1) if family.circular else cells


def converted(cells: Cells, family: Family, target: Family) -> Cells:
    """Lay cells out for ``target``: parts that it lacks are dropped, and new ones are zero.

    An interval becomes its mid-point, and a number an interval of no width.
    """
    if family != target:
        family.check_degrees()
        target.check_degrees()
    if family.interval != target.interval:
        layers = family.layered(cells).mean(axis=-2, keepdims=True).repeat(target.ends, axis=-2)
        cells = _with_radius(layers, cells, family)
        family = replace(family, interval=target.interval)
    own = dict(zip(family.parts, np.moveaxis(cells, -1, 0), strict=True))
    zeros = cells[..., 0] * 0
    return np.stack([own.get(part, zeros) for part in target.parts], axis=-1)


def powers(cells: Cells, family: Family, hesitation: bool = False) -> Cells:
    """Return degree^q, phase^q and radius, followed by ``remainders`` if asked."""
    family.check_degrees()
    raised = cells if family.q == 1 else cells ** np.where(family.marks("radius"), 1, family.q)
    return np.concatenate([raised, remainders(cells, family)], axis=-1) if hesitation else raised


def power_shares(family: Family, hesitation: bool = False) -> Floats:
    """Return how much each of ``powers`` counts in a measure."""
    return np.append(family.part_shares, [1 / family.ends] * len(family.layers) * hesitation)


def coordinates(cells: Cells, family: Family, hesitation: bool) -> Cells:
    """Return ``powers``, scaled so that an interval's ends count ½ each in a sum of squares."""
    raised = powers(cells, family, hesitation)
    return raised * np.sqrt(power_shares(family, hesitation)) if family.interval else raised


def layer_sums(cells: Cells, family: Family) -> Cells:
    """Return Σ degree^q of each of the family's layers, on the last axis."""
    family.check_degrees()
    sums = np.abs(family.layered(cells)) ** family.q @ np.ones(len(family.degrees))
    return sums.reshape(*cells.shape[:-1], len(family.layers))


def remainders(cells: Cells, family: Family) -> Cells:
    """Return π^q = 1 − Σ degree^q of each of the family's layers, on the last axis."""
    left = (1 - layer_sums(cells, family)) * (not family.neutrosophic)
    # A root would turn the rounding in 1 − 0.6² − 0.8² into a visible hesitation.
    return np.where(left < 1e-15, 0.0, left)


def score(cells: Cells, family: Family, p: float | None = None) -> Floats:
    """Return μ^q − ν^q, or with ``p`` (μ − ν + √(2r)(2p − 1)) / 3, averaged over the layers.

    A neutrosophic cell scores (2 + T − I − F) / 3, and a fuzzy number the mean of its corners.
    """
    if family.is_number:
        return cells.mean(axis=-1)
    if p is None:
        return margin_score(_margin(powers(cells, family), family), family)
    if not isinstance(p, Real) or not 0 <= float(p) <= 1:
        raise InputError(f"{option('p', p)} is not possible: the attitude is a number from 0 to 1.")
    radius = cells[..., -1] if family.circular else 0.0
    return (_margin(cells, family) + np.sqrt(2 * radius) * (2 * p - 1)) / 3


def margin_score(margins: Floats, family: Family) -> Floats:
    """Return the score of cells in which the degree^q in favour leads those against by so much."""
    return (2 + margins) / 3 if family.neutrosophic else margins


def score_worth(scores: Floats, family: Family) -> Floats:
    """Bring scores that run from −1 to 1 onto 0 to 1. No other score can be negative."""
    signed = family.degrees in (PAIR, TRIPLE) and not family.neutrosophic
    return (1 + scores) / 2 if signed else scores


def accuracy(cells: Cells, family: Family) -> Floats:
    """Return Σ degree^q, averaged over the layers; T − F if neutrosophic; −width of a number."""
    if family.is_number:
        return cells[..., 0] - cells[..., -1]
    if family.neutrosophic:
        return _margin(cells, replace(family, neutrosophic=False))
    return layer_sums(cells, family).mean(axis=-1)


def _margin(cells: Cells, family: Family) -> Floats:
    layers = family.layered(cells)
    margins = layers[..., 0] - (layers[..., -1] if len(family.degrees) > 1 else 0)
    if family.neutrosophic:
        margins -= layers[..., 1]
    return margins[..., 0, 0] if len(family.layers) == 1 else margins.mean(axis=-1).mean(axis=-1)


def _with_radius(layers: Floats, cells: Cells, family: Family) -> Cells:
    """Undo ``family.layered``, taking any radius from ``cells``."""
    graded = layers.reshape(*cells.shape[:-1], math.prod(layers.shape[-3:]))
    return np.concatenate([graded, cells[..., family.layers[-1].stop :]], axis=-1)
