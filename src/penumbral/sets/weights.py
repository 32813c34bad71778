"""Weights of criteria: in order, by name, or derived from the judgements."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats, ratio
from penumbral.errors import InputError, counted, listed, option
from penumbral.options.measures import DERIVATIONS, derivation
from penumbral.sets import contrast
from penumbral.sets.cell_table import CellTable
from penumbral.sets.family import MEMBERSHIP, NON_MEMBERSHIP
from penumbral.sets.names import matching_order
from penumbral.sets.operations import powers, score

Weights = Sequence[float] | Floats | Mapping[str, float] | str | None
"""One weight a criterion, in order or by name; or one of ``DERIVATIONS``; or none."""

_NO_CONTRAST = 1e-14
"""Below this, a criterion's contrast is only the rounding in a column of equal cells."""


def by_name(weights: Any) -> dict[Any, Any] | None:
    """Return a mapping, or a pandas series that has names, as a dict; else None."""
    if not callable(getattr(weights, "items", None)):
        return None
    named = dict(weights.items())
    unnamed = not isinstance(weights, Mapping) and list(named) == list(range(len(named)))
    return None if unnamed else named


def criterion_weights(
    sets: CellTable, weights: Weights, cost: NDArray[np.bool_] | None = None
) -> Floats:
    """Return a weight for each criterion: those given or derived scaled to sum to 1, else all 1.

    ``cost`` marks the criteria where less is better, which only CRITIC needs to know. Where no
    criterion varies, derived weights are equal.
    """
    match derivation(weights):
        case "entropy":
            contrasts = contrast.information(sets)
        case "shannon":
            contrasts = contrast.shannon(sets)
        case "std":
            contrasts = contrast.deviation(sets)
        case "critic":
            contrasts = contrast.critic(sets, cost)
        case _:
            return scaled_weights(_by_criterion(weights, sets), sets.criteria)
    contrasts[contrasts < _NO_CONTRAST] = 0
    return _shares(contrasts if contrasts.any() else contrasts + 1)


def scaled_weights(
    weights: Weights,
    names: Sequence[str],
    noun: str = "criterion",
    plural: str = "criteria",
    *,
    option_name: str = "weights",
) -> Floats:
    """Check one weight for each of ``names``, and scale them to sum to 1. No weights are all 1."""
    if weights is None:
        return np.ones(len(names))
    subject = option(option_name)
    if (named := by_name(weights)) is not None:
        given = list(named.values())
        order = matching_order(names, [str(name) for name in named], subject, plural)
        weights = [given[position] for position in order]
    try:
        values = np.asarray(weights, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        derived = f", or one of {', '.join(DERIVATIONS)}" if noun == "criterion" else ""
        raise InputError(
            f"{subject} is not understood. Give a number for each {noun}, in order or "
            f"by name{derived}."
        ) from None
    if values.shape != (len(names),):
        raise InputError(
            f"{subject} gives {counted(values.size, 'weight')} for "
            f"{counted(len(names), noun, plural)} ({listed(names)}). Give a plain list with one "
            "for each."
        )
    for index in np.flatnonzero(~(np.isfinite(values) & (values >= 0)))[:1]:
        raise InputError(
            f"{subject} gives {values[index]:g} to {names[index]!r}. A weight is a "
            "finite number of at least 0."
        )
    if not values.any():
        raise InputError(f"{subject} are all 0. Give at least one {noun} some weight.")
    return _shares(values)


def importance(sets: CellTable) -> Floats:
    """Return one number for each fuzzy weight of an expert, items × criteria.

    .. math:: μ + π μ / (μ + ν) = μ / (μ + ν)

    That is the usual weight of a decision maker in intuitionistic TOPSIS. Here it takes degree^q,
    summed over ends and phases, and in a family without such a pair it is the score.
    """
    if len(sets.family.degrees) == 1 or sets.family.is_number or sets.family.neutrosophic:
        return score(sets.cells, sets.family)
    raised = powers(sets.cells, sets.family)
    favour, against = (raised @ sets.family.marks(side) for side in (MEMBERSHIP, NON_MEMBERSHIP))
    return ratio(favour, favour + against)


def _by_criterion(weights: Weights, sets: CellTable) -> Weights:
    """Rename weights that go by a column's name. A choice shares its weight among its answers."""
    named, aliases = by_name(weights), sets.origin.aliases
    if named is None or not aliases.keys() & named.keys():
        return weights
    shared: dict[str, float] = {}
    for name, weight in named.items():
        criteria = (name,) if name in sets.criteria else aliases.get(name, (name,))
        if twice := shared.keys() & criteria:
            raise InputError(f"{option('weights')} names {listed(twice)} twice. Keep one of them.")
        shared |= dict.fromkeys(criteria, weight / len(criteria) if len(criteria) > 1 else weight)
    return shared


def _shares(values: Floats) -> Floats:
    # A power of two divides exactly, and keeps the sum from overflowing.
    values = np.ldexp(values, -np.frexp(values.max())[1])
    return values / np.sort(values).sum()
