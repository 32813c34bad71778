"""Where one degree of 0 or 1 fixes an aggregate, whatever the other criteria say."""

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats
from penumbral.decision.methods.aggregates import (
    LOG_ZERO,
    Aggregated,
    Algebraic,
    WaspasOnCells,
    log_factors,
)
from penumbral.decision.methods.scoring import Scoring
from penumbral.decision.methods.ties import TIE, ranks

_LEAST_WITHOUT_ZERO = -1e3  # The logarithm of any number above 0 is more than this.
_NEARLY_ZERO = -50
"""The logarithm of a degree just short of saturation."""


class Saturation:
    """The factors of 0 in an aggregate, on the criteria that have weight."""

    def __init__(self, aggregated: Aggregated, weights: Floats) -> None:
        self._weights = weights
        self._logs = (
            aggregated.terms
            if isinstance(aggregated, Algebraic)
            else log_factors(aggregated.matrix, aggregated.operator)
        )
        self.occurs = bool(self._logs.min() == LOG_ZERO)
        self.cause = (
            "a membership of 0 or a non-membership of 1"
            if aggregated.operator.geometric
            else "a membership of 1 or a non-membership of 0"
        )

    def fixed(self) -> NDArray[np.bool_]:
        """Mark the items where a factor of 0 hides others that are not."""
        zeros = self._zeros()
        return np.asarray((zeros.any(axis=2) & ~zeros.all(axis=2)).any(axis=0))

    def falsely_tied(self, scores: Floats) -> NDArray[np.bool_]:
        """Mark the items that tie only through saturation: a degree just short of it parts them."""
        places, stuck = ranks(scores), self._zeros().any(axis=(0, 2))
        unsaturated = (np.maximum(self._logs, _NEARLY_ZERO) @ self._weights).sum(axis=0)
        low, high = np.full((2, len(places) + 1), [[np.inf], [-np.inf]])
        np.minimum.at(low, places[stuck], unsaturated[stuck])
        np.maximum.at(high, places[stuck], unsaturated[stuck])
        return stuck & ((high - low)[places] > 100 * TIE)

    def _zeros(self) -> NDArray[np.bool_]:
        return self._logs[..., self._weights > 0] == LOG_ZERO


def saturations(scorer: Scoring, weights: Floats) -> list[Saturation]:
    """Return the saturations that occur in the aggregates behind a method's scores."""
    behind = scorer.aggregates if isinstance(scorer, WaspasOnCells) else (scorer,)
    suspects = (
        each
        for each in behind
        if isinstance(each, Aggregated)
        and not (isinstance(each, Algebraic) and each.sums(weights).min() > _LEAST_WITHOUT_ZERO)
    )
    found = (Saturation(each, weights) for each in suspects)
    return [saturation for saturation in found if saturation.occurs]
