"""How alike rankings of the same items are."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from penumbral.arrays import Floats, ratio
from penumbral.decision.methods.ties import Ranks, mid_ranks

_PAIRED_ITEMS = 300
"""Up to so many items, visiting their pairs takes less time than importing SciPy's τ."""
_WS_PLACES = 64
"""Beyond this place, 2^−x adds nothing to a sum near 1."""


def spearman(rankings: Sequence[Ranks]) -> Floats:
    """Return Spearman's ρ on mid-ranks for each pair; NaN where either ties every item."""
    return _cosines(_centred(rankings))


def kendall(rankings: Sequence[Ranks]) -> Floats:
    """Return Kendall's τ-b for each pair; NaN where either ties every item."""
    if len(rankings[0]) <= _PAIRED_ITEMS:
        return _cosines(np.array([np.sign(x[:, None] - x).ravel() for x in rankings], float))
    from scipy.stats import kendalltau

    taus = np.eye(len(rankings))
    for first, second in combinations(range(len(rankings)), 2):
        taus[first, second] = kendalltau(rankings[first], rankings[second]).statistic
        taus[second, first] = taus[first, second]
    return taus


def ws(rankings: Sequence[Ranks]) -> Floats:
    """Return the WS coefficient of each pair (Sałabun and Urbaniak, 2020).

    .. math:: WS = 1 − Σ_i 2^{−x_i} |x_i − y_i| / max(x_i − 1, n − x_i)

    x holds the mid-ranks of the row's ranking, so WS looks most at its top, and is not symmetric.

    >>> float(ws([np.array([1, 2, 3]), np.array([1, 3, 2])])[0, 1])
    0.6875
    """
    places, rows = np.array([*map(mid_ranks, rankings)]), []
    for reference in places:
        x = reference[top := reference < _WS_PLACES]
        shares = ratio(np.exp2(-x), np.maximum(x - 1, len(reference) - x))
        rows.append(1 - np.abs(places[:, top] - x) @ shares)
    orders = np.array([each.max() > 1 for each in rankings])
    return np.where(orders & orders[:, None], rows, np.nan)


def _centred(rankings: Sequence[Ranks]) -> Floats:
    return np.array([mid_ranks(places) - (len(places) + 1) / 2 for places in rankings])


def _cosines(rows: Floats) -> Floats:
    products = rows @ rows.T
    return ratio(products, np.sqrt(np.outer(products.diagonal(), products.diagonal())), np.nan)


def kendall_w(rankings: Sequence[Ranks]) -> float | None:
    """Return Kendall's coefficient of concordance, corrected for ties; None if all are ties.

    .. math:: W = Σ_i (Σ_j d_ji)² / (m Σ_ji d_ji²),  d_ji = judge j's mid-rank of i − (n + 1) / 2

    >>> kendall_w([np.array([1, 2, 3]), np.array([1, 3, 2])])
    0.75
    """
    offsets = _centred(rankings)
    spread = len(offsets) * np.square(offsets).sum()
    return float(np.square(offsets.sum(axis=0)).sum() / spread) if spread else None
