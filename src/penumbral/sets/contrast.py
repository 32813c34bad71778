"""How far each criterion tells the items apart: the weights that judgements give themselves.

The three published methods need one number x for a cell. It is the measurement itself where the
table holds measurements, the membership in the ``fuzzy`` family, and otherwise (1 + score) / 2.
"""

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats, ratio
from penumbral.errors import InputError, option
from penumbral.sets.aggregation import weighted_mean
from penumbral.sets.cell_table import CellTable
from penumbral.sets.family import MAX_RADIUS
from penumbral.sets.operations import score, score_worth

_NO_CONFLICT = 1e-9
"""Below this, the conflict between criteria is only the rounding in correlations of 1."""
_NO_SPAN = 1e-12
"""Values that differ by less than this share are equal but for rounding."""


def information(sets: CellTable) -> Floats:
    """Return the mutual information of item and judgement on each criterion.

    .. math:: H(mean_i p_{ik}) − mean_i H(p_{ik})

    A cell's shares p are its degree^q and its hesitation^q, which sum to 1, and H is Shannon's
    entropy. Phases count in the same way, each end of an interval half, and a radius as the shares
    r/√2 and 1 − r/√2. Unknown cells take no part. This form is Penumbral's own.
    """
    family, total = sets.family, np.zeros(len(sets.criteria))
    family.check_degrees()
    alone = [slice(at, at + 1) for at in range(family.layers[-1].stop)]
    for layer in alone if family.neutrosophic else family.layers:
        total += _information(sets.cells[..., layer] ** family.q) / family.ends
    if family.circular:
        total += _information(sets.cells[..., -1:] / MAX_RADIUS)
    return total


def shannon(sets: CellTable) -> Floats:
    """Return 1 − E_k, the divergence of the usual entropy method.

    .. math:: E_k = −Σ_i p_{ik} log p_{ik} / log n,  p_{ik} = x_{ik} / Σ_i x_{ik}

    0 log 0 is 0. Unknown cells take no part.
    """
    values = _crisp_values(sets)
    for item, criterion in np.argwhere(values < 0)[:1]:
        raise InputError(
            f"{option('weights', 'shannon')} takes each value's share of its column, and "
            f"{sets.items[item]!r} has {values[item, criterion]:g} on "
            f"{sets.criteria[criterion]!r}. Use {option('weights', 'critic')} or "
            f"{option('weights', 'entropy')}."
        )
    counts = np.maximum((~np.isnan(values)).sum(axis=0), 1)
    of_mean = np.where(np.isnan(values), np.nan, ratio(values, _means(values), 1))
    return ratio(-_means(_surprise(of_mean)), np.log(counts))


def deviation(sets: CellTable) -> Floats:
    """Return the standard deviation of x. Unknown cells take no part.

    Measurements are first scaled to run from 0 to 1, so that no weight depends on a unit.
    """
    values, measured = _crisp_values(sets), sets.origin.measured
    has_unit = [sets.family.is_number or name in measured for name in sets.criteria]
    values = np.where(has_unit, _stretched(values), values)
    return np.sqrt(_means((values - _means(values)) ** 2))


def critic(sets: CellTable, cost: NDArray[np.bool_] | None) -> Floats:
    """Return CRITIC's amount of information (Diakoulaki, Mavrotas and Papayannakis, 1995).

    .. math:: σ_k Σ_l (1 − ρ_{kl})

    Each criterion's x is scaled to run from 0 at its worst to 1 at its best; σ is its standard
    deviation and ρ Pearson's correlation. An unknown cell takes the mean. A constant criterion
    conflicts with none, and where no two criteria conflict, σ alone is returned.
    """
    values = _stretched(_crisp_values(sets) * (1 if cost is None else np.where(cost, -1, 1)))
    centred = np.nan_to_num(values - _means(values))
    spread = np.sqrt(_means(centred**2))
    standard = ratio(centred, spread)
    # Σ_l ρ_kl is the covariance with the sum of all columns, which needs no matrix of pairs.
    agreement = _means(standard * np.sort(standard, axis=1).sum(axis=1, keepdims=True))
    conflict = np.count_nonzero(spread) - agreement
    return spread * conflict if (spread * conflict > _NO_CONFLICT).any() else spread


def _crisp_values(sets: CellTable) -> Floats:
    scores, measured = score(sets.cells, sets.family), sets.origin.measured
    values = score_worth(scores, sets.family)
    for at, name in enumerate(sets.criteria):
        if name in measured:
            values[:, at] = measured[name]
    return values


def _stretched(values: Floats) -> Floats:
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    span = np.where(high - low > _NO_SPAN * np.abs(high), high - low, np.inf)
    return (values - low) / span


def _information(layer: Floats) -> Floats:
    rest = np.maximum(1 - layer.sum(axis=-1), 0)
    parts = (*np.moveaxis(layer, -1, 0), rest)
    return np.sum([_surprise(_means(part)) - _means(_surprise(part)) for part in parts], axis=0)


def _surprise(shares: Floats) -> Floats:
    return -shares * np.log(np.where(shares > 0, shares, 1))


def _means(values: Floats) -> Floats:
    """Return the mean of each column's known values, whatever the order of rows; 0 of none."""
    return np.nan_to_num(weighted_mean(values[..., None], np.ones(len(values)))[:, 0])
