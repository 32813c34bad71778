"""What would change the winner: moving one weight, or dropping an item that loses."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats, Indices
from penumbral.decision.methods.normalisation import extremes
from penumbral.decision.methods.problem import Ranking
from penumbral.decision.methods.scoring import Scoring, Summed
from penumbral.decision.methods.ties import TIE, highest
from penumbral.errors import InputError

Tip = tuple[float, NDArray[np.bool_]]
"""The weight at which the lead changes, and the items that lead just beyond it."""

_PRECISION = 1e-10
"""How closely a tipping point is found."""
_FEW_RIVALS, _NARROW = 32, 1 / 64
"""Halving a range of weights stops at so few contenders or at this width, and a scan takes over."""
_FINE_STEP, _COARSE_STEP = 0.001, 0.01
"""A scan's step among the contenders of a summed score, and where each step ranks all items."""
_SCANNED_EFFORT, _SCANNED_CRITERIA = 1_000_000, 50
"""The most effort × criteria, and criteria, at which each step ranks the whole table anew."""
_MOST_TRIALS, _EFFORT_OF_ALL_TRIALS = 200, 10_000_000
"""Each trial ranks the table anew, and these keep all of them to about a second."""


def shifted(weights: Floats, criterion: int, weight: float) -> Floats:
    """Give one criterion ``weight``; the others share the rest as before, or equally if all 0.

    >>> shifted(np.array([0.2, 0.6, 0.2]), 0, 0.6)
    array([0.6, 0.3, 0.1])
    """
    others = np.arange(len(weights)) != criterion
    rest = weights * others if weights[others].any() else others
    return np.where(others, rest * (1 - weight) / rest.sum(), weight)


def can_search(scorer: Scoring, effort: int) -> bool:
    """Say whether the search for tipping points takes a few seconds at most."""
    criteria = len(scorer.matrix.cost)
    small = effort * criteria <= _SCANNED_EFFORT and criteria <= _SCANNED_CRITERIA
    return small or isinstance(scorer, Summed)


def tipping_points(scorer: Scoring, weights: Floats, leads: NDArray[np.bool_]) -> list[Tip | None]:
    """For each criterion, find the nearest weight at which one of ``leads`` is overtaken."""
    if len(weights) == 1:
        return [None]
    if isinstance(scorer, Summed):
        return list(_bounded_tips(scorer, weights, leads))
    return [_scanned_tip(scorer, weights, at, leads) for at in range(len(weights))]


def _scanned_tip(
    scorer: Scoring, weights: Floats, criterion: int, leads: NDArray[np.bool_]
) -> Tip | None:
    def scores(steps: Floats) -> Floats:
        return np.array([scorer(shifted(weights, criterion, step)) for step in steps])

    def overtaken(steps: Floats) -> NDArray[np.bool_]:
        """Stop at the first step at which the lead changes, since each one costs a ranking."""
        marks = np.zeros(len(steps), dtype=bool)
        for at in range(len(steps)):
            if _overtaken(scores(steps[at : at + 1]), leads)[0]:
                marks[at] = True
                break
        return marks

    def search(start: float, end: float) -> float | None:
        return _scan(overtaken, start, end, _COARSE_STEP)

    return _nearest(search, scores, weights[criterion])


def _bounded_tips(
    scoring: Summed, weights: Floats, leads: NDArray[np.bool_]
) -> Iterator[Tip | None]:
    # No bound can rule out a leader's twins, and ratings have many: keep one of each.
    rows = np.moveaxis(scoring.terms, 1, 0).copy().reshape(len(leads), -1)
    keys = rows.view(f"V{rows[0].nbytes}").ravel()
    _, distinct, twin = np.unique(keys, return_index=True, return_inverse=True)
    terms = np.moveaxis(scoring.terms, 2, 0)[..., distinct]
    for weight, alone, rest in zip(weights, terms, _without_each(terms, weights), strict=True):
        path = _Path(scoring, alone, rest, leads[distinct])
        tip = _nearest(path.search, path.scores, weight)
        yield tip and (tip[0], tip[1][twin])


def _without_each(terms: Floats, weights: Floats) -> Iterator[Floats]:
    """Yield the sums with each criterion's weight at 0. Subtracting it would lose digits."""
    weighted = terms * weights[:, None, None]
    later = np.cumsum(weighted[::-1], axis=0)[::-1]
    earlier = np.zeros_like(terms[0])
    for at in range(len(weights)):
        if remaining := np.delete(weights, at).sum():
            yield (earlier + (later[at + 1] if at + 1 < len(weights) else 0)) / remaining
        else:
            yield np.delete(terms, at, axis=0).mean(axis=0)
        earlier = earlier + weighted[at]


class _Path:
    """The sums as one weight goes from 0 to 1: straight lines from ``rest`` to ``alone``."""

    def __init__(
        self, scoring: Summed, alone: Floats, rest: Floats, leads: NDArray[np.bool_]
    ) -> None:
        self.scoring, self.alone, self.rest, self.leads = scoring, alone, rest, leads

    def scores(self, steps: Floats) -> Floats:
        return self.scoring.score(self._sums(steps))

    def search(self, start: float, end: float) -> float | None:
        """Halve the range, nearer half first, dropping each item that cannot lead within it."""
        path = self._contenders(start, end)
        if len(path.leads) == 1:
            return None
        if len(path.leads) <= _FEW_RIVALS or abs(end - start) <= _NARROW:
            return _scan(
                lambda steps: _overtaken(path.scores(steps), path.leads), start, end, _FINE_STEP
            )
        middle = (start + end) / 2
        found = path.search(start, middle)
        return path.search(middle, end) if found is None else found

    def _sums(self, steps: Floats) -> Floats:
        return self.alone[:, None] * steps[:, None] + self.rest[:, None] * (1 - steps[:, None])

    def _contenders(self, start: float, end: float) -> "_Path":
        sums = self._sums(np.array([start, end]))
        low, high = sums.min(axis=1), sums.max(axis=1)
        rises = np.array(self.scoring.rises)[:, None]
        ceiling = self.scoring.score(np.where(rises, high, low))
        floor = self.scoring.score(np.where(rises, low[:, self.leads], high[:, self.leads])).min()
        kept = self.leads | (ceiling >= floor)
        return _Path(self.scoring, self.alone[:, kept], self.rest[:, kept], self.leads[kept])


def _overtaken(scores: Floats, leads: NDArray[np.bool_]) -> NDArray[np.bool_]:
    gaps = scores.max(axis=1) - scores[:, leads].min(axis=1)
    return gaps > 2 * TIE * np.maximum(np.abs(scores).max(axis=1), 1)


def _nearest(
    search: Callable[[float, float], float | None],
    scores: Callable[[Floats], Floats],
    weight: float,
) -> Tip | None:
    lower = search(weight, 0.0)
    reach = 1.0 if lower is None else min(1.0, 2 * weight - lower - 10 * _PRECISION)
    higher = search(weight, reach) if reach > weight else None
    found = lower if higher is None else higher
    if found is None:
        return None
    # At the very point, the rivals are still too close to tell apart.
    beyond = np.clip([found + np.sign(found - weight) * 1e-7], 0, 1)
    return found, highest(scores(beyond)[0])


def _scan(
    overtaken: Callable[[Floats], NDArray[np.bool_]], start: float, end: float, step: float
) -> float | None:
    """Step from ``start`` to ``end``, then close in on the first change."""
    steps = np.linspace(start, end, 2 + int(abs(end - start) / step))
    found = None
    while (changes := np.flatnonzero(overtaken(steps[1:]))).size:
        before, found = steps[changes[0]], float(steps[changes[0] + 1])
        if abs(found - before) < _PRECISION:
            break
        steps = np.linspace(before, found, 9)
    return found


@dataclass(frozen=True)
class Reversal:
    """Had ``dropped`` not been in the table, ``winners`` would rank first."""

    dropped: str
    winners: tuple[str, ...]


@dataclass(frozen=True)
class Reversals:
    """What the trials found."""

    found: tuple[Reversal, ...]
    complete: bool
    """Whether every losing item was tried."""


def reversals(ranking: Ranking) -> Reversals:
    """Rank the table without each loser in turn, with its gaps and weights worked out anew.

    A large table has trials for only some: first the items that alone hold a criterion's highest
    or lowest degree, since they set the scale, and then those from the last place upwards.
    """
    problem, losers = ranking.problem, np.flatnonzero(ranking.ranks > 1)
    items = len(problem.table)
    if items < 3:
        return Reversals((), complete=True)
    work = ranking.effort * (1 + ranking.method.all_pairs * items // 100)
    trials = min(_MOST_TRIALS, _EFFORT_OF_ALL_TRIALS // work)
    tried = losers if len(losers) <= trials else _likeliest(ranking, losers)[:trials]
    found = []
    for item in tried:
        try:
            winners = problem.without(item).solved(ranking.method).winners
        except InputError:  # Without this item, the method gives no ranking at all.
            continue
        if winners != ranking.winners:
            found.append(Reversal(problem.table.items[item], winners))
    return Reversals(tuple(sorted(found, key=lambda each: each.dropped)), len(tried) == len(losers))


def _likeliest(ranking: Ranking, losers: Indices) -> Indices:
    merits = ranking.problem.matrix.merits(ranking.weights)
    leads = np.zeros(len(merits))
    for figures in (merits, -merits):
        highest = extremes(figures)[1]
        holds = figures == highest
        second = extremes(np.where(holds, -np.inf, figures))[1]
        leads += holds @ np.where(holds.sum(axis=0) == 1, highest - second, 0)
    return losers[np.lexsort((-ranking.ranks[losers], -leads[losers]))]
