"""Several numbers of groups side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from penumbral.arrays import Indices

_AS_GOOD, _NOTHING = 0.98, 0.002
"""Fewer groups win with this share of the best score, or where they trail by no more than this."""


@dataclass(frozen=True, eq=False)
class Solution:
    """The groups for one number of them."""

    labels: Indices
    explained: float
    stability: float | None

    @property
    def n_groups(self) -> int:
        return int(self.labels.max()) + 1

    @property
    def sizes(self) -> Indices:
        return np.bincount(self.labels)

    def moves_to(self, other: "Solution") -> Indices:
        """Count the items by their group here and their group there."""
        counts = np.zeros((self.n_groups, other.n_groups), dtype=np.intp)
        np.add.at(counts, (self.labels, other.labels), 1)
        return counts


def best_of(solutions: Sequence[Solution]) -> int:
    """Return the place of the fewest groups whose explained × stability is about the highest."""
    scores = np.array(
        [s.explained * (1 if s.stability is None else s.stability) for s in solutions]
    )
    return int(np.argmax(scores >= min(_AS_GOOD * scores.max(), scores.max() - _NOTHING)))
