"""Weights from what a panel says of the criteria: ranks, pairs, or the best and the worst."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from penumbral.arrays import Floats

_RANDOM_INDEX = (0.58, 0.9, 1.12, 1.24, 1.32, 1.41, 1.45, 1.49, 1.51, 1.54, 1.56, 1.57, 1.58, 1.6)
"""The consistency index of random comparisons of 3, 4, … criteria. The last holds from there on."""
_ACCEPTED_RATIO = 0.1
"""Saaty's limit for the consistency ratio."""
_HALVINGS = 60


@dataclass(frozen=True)
class InconsistentPair:
    """How many times as important ``first`` was said to be, and how many the weights make it."""

    first: str
    second: str
    given: float
    implied: float


@dataclass(frozen=True, eq=False)
class ElicitedWeights(Mapping[str, float]):
    """Weights by criterion, which sum to 1, with how they were found."""

    weights: Mapping[str, float]
    method: str
    """``ranks``, ``pairwise`` or ``best-worst``."""
    consistency_ratio: float | None = None
    most_inconsistent: InconsistentPair | None = None

    def __getitem__(self, name: str) -> float:
        return self.weights[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.weights)

    def __len__(self) -> int:
        return len(self.weights)

    def __str__(self) -> str:
        if self.consistency_ratio is None:
            return "The weights come from ranks: rank 1 weighs most."
        source = "pairwise" if self.method == "pairwise" else "best-and-worst"
        told = (
            f"The weights come from {source} comparisons, with a consistency ratio of "
            f"{self.consistency_ratio:.3f}"
        )
        if self.method == "pairwise":
            acceptable = self.consistency_ratio <= _ACCEPTED_RATIO
            told += ", within the usual 0.1" if acceptable else ", above the usual 0.1: revise them"
        if pair := self.most_inconsistent:
            told += (
                f". The most inconsistent pair is {pair.first} against {pair.second}: given as "
                f"{pair.given:.3g}, where the weights make it {pair.implied:.3g}"
            )
        return f"{told}."


def from_ranks(names: Sequence[str], ranks: Floats) -> ElicitedWeights:
    """Return rank-order centroids, averaged over the judges, who have a row of ``ranks`` each.

    .. math:: w_k = (1/k + … + 1/n) / n

    Criteria that tie share the weights of their places.

    >>> from_ranks("ab", np.array([[2, 1]])).weights
    {'a': 0.25, 'b': 0.75}
    """
    centroids = np.cumsum(1 / np.arange(len(names), 0, -1))[::-1] / len(names)
    weights = [[centroids[np.sort(row) == rank].mean() for rank in row] for row in ranks]
    return ElicitedWeights(_named(names, np.mean(weights, axis=0)), "ranks")


def from_pairs(names: Sequence[str], comparisons: Floats) -> ElicitedWeights:
    """Return the principal eigenvector of a reciprocal matrix (Saaty, 1980).

    .. math:: consistency ratio = (λ − n) / (n − 1) / RI
    """
    values, vectors = np.linalg.eig(comparisons)
    count, principal = len(names), values.real.argmax()
    weights = np.abs(vectors[:, principal].real)
    index = max(float(values.real[principal]) - count, 0) / max(count - 1, 1)
    random_index = _RANDOM_INDEX[min(max(count - 3, 0), len(_RANDOM_INDEX) - 1)]
    implied = weights[:, None] / weights
    # Each pair counts once, as it is said. Among three criteria all are off by the same factor.
    factors = np.abs(np.log(comparisons / implied)).round(9) * (comparisons >= 1)
    at = np.lexsort((np.abs(comparisons - implied).ravel(), factors.ravel()))[-1]
    first, second = divmod(int(at), count)
    pair = InconsistentPair(
        names[first], names[second], float(comparisons.flat[at]), float(implied.flat[at])
    )
    return ElicitedWeights(
        _named(names, weights), "pairwise", index / random_index, pair if factors.any() else None
    )


def from_best_and_worst(
    names: Sequence[str], to_others: Floats, to_worst: Floats
) -> ElicitedWeights:
    """Return the weights of the best–worst method (Rezaei, 2015).

    .. math:: the least ξ with |w_B / w_j − a_Bj| ≤ ξ and |w_j / w_W − a_jW| ≤ ξ

    With w_W = 1, each criterion leaves w_B an interval, and ξ is the least at which all of those
    meet. Each other weight then has an interval of its own, and takes the middle of its share.
    """
    best, worst = np.lexsort((-to_worst, to_others))[0], np.lexsort((-to_others, to_worst))[0]
    others = ~np.isin(np.arange(len(names)), (best, worst))
    a, b = to_others[others], to_worst[others]
    direct = np.array([to_others[worst], to_worst[best]])

    def best_weight(slack: float) -> tuple[float, float]:
        least = np.maximum(a - slack, 0) * np.maximum(b - slack, 0)
        most = (a + slack) * (b + slack)
        return least.max(initial=direct.max() - slack), most.min(initial=direct.min() + slack)

    too_small, slack = 0.0, float(max(to_others.max(), to_worst.max()))
    for _ in range(_HALVINGS):
        middle = (too_small + slack) / 2
        least, most = best_weight(middle)
        too_small, slack = (too_small, middle) if least <= most else (middle, slack)
    top = best_weight(slack)[0]
    low, high = np.ones((2, len(names)))
    low[best] = high[best] = top
    low[others] = np.maximum(top / (a + slack), b - slack)
    high[others] = np.minimum(top / np.maximum(a - slack, 1e-300), b + slack)
    weights = low / (low + high.sum() - high) + high / (high + low.sum() - low)
    # The greatest ξ that any comparisons can have, with this lead of the best over the worst.
    greatest = direct.max() + (1 - np.sqrt(1 + 8 * direct.max())) / 2
    consistency = float(slack / greatest) if greatest > 0 else 0.0
    return ElicitedWeights(_named(names, weights), "best-worst", consistency)


def _named(names: Sequence[str], weights: Floats) -> dict[str, float]:
    return dict(zip(names, (weights / weights.sum()).tolist(), strict=True))
