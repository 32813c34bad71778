"""One continuous trait behind all answers: the rival that groups must beat to be called groups.

This is the generalised partial credit model, fitted by EM on a grid of places θ:

.. math:: P(answer | θ) ∝ exp(a + b·x·θ)

Each answer has its own a, and each question its own slope b. The score x is a rating's level, or
1, 0 and −1 for yes, abstain and no. The options of a choice are scored by who chose them.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from penumbral.arrays import Floats, ratio
from penumbral.clustering.groups.cross_validation import (
    NEARLY_AS_MUCH,
    Validation,
    is_lower,
    total_losses,
)
from penumbral.clustering.items import Judged
from penumbral.sets.answers import ABSTAIN, NO, YES, Questionnaire
from penumbral.sets.shares import Shares, normalised

_GRID, _TWO_PLACES = np.linspace(-3.2, 3.2, 21), np.array([-1.0, 1.0])
_AXIS_ROUNDS, _ROUNDS = 20, 20
_PRIOR_ANSWERS = 3.0
"""Each question gets this many answers that say nothing of the trait, so no slope is infinite."""
_START_SPREAD = 0.6
"""EM starts with each item this uncertain of its place along the first axis."""
_ERRORS = 1.64
"""Groups beat the trait, and a valley is one, from this many standard errors."""
_TWO_PLACES_GAIN = 3.0
"""In the logarithm of the likelihood: the answers are 20 times as likely."""
_VALLEY, _TAIL = 0.5, 0.1
"""A valley is below this share of both peaks, with at least this share of the items each side."""
_NARROWEST = 0.25
"""In standard deviations. A narrower kernel would show the steps of a short scale."""


@dataclass(frozen=True, eq=False)
class TraitFit:
    chances: Floats
    """Answers × places."""
    memberships: Floats
    """Places × items."""
    log_likelihood: float


@dataclass(frozen=True, eq=False)
class LatentTrait:
    """Answers, and the ways in which one trait can account for them."""

    form: Questionnaire
    given: Any
    """Sparse, items × answers."""
    item_weights: Floats
    shares: Floats
    """Each answer's share of its question, smoothed as a group's is."""

    @classmethod
    def of(cls, items: Judged) -> Self:
        form, weights = items.questionnaire, items.item_weights
        step = Shares.of(form, codes := form.codes(items.cells), weights)
        everyone = step.centres(step.sums(step.answers(codes), np.ones((1, len(items))), weights))
        return cls(form, step.opinions(codes), weights, step.shares(everyone))

    @property
    def positions(self) -> Floats:
        """Each item's score on the first principal axis of the answers."""
        return self._axis[1]

    def fitted(self, places: Floats = _GRID) -> TraitFit:
        """Fit a normal trait, or two places that share the items in any proportion."""
        form, scores = self.form, self._axis[0][:, None]
        density = np.exp(-(places**2) / 2) / np.exp(-(places**2) / 2).sum()
        prior = self.shares * _PRIOR_ANSWERS * density
        start = np.square((places[:, None] - self.positions) / _START_SPREAD) / -2
        memberships = normalised(start + np.log(density)[:, None])[0]
        logits = np.log(self.shares) + 0 * places
        for _ in range(_ROUNDS):
            seen = self.given.T @ (memberships * self.item_weights).T + prior
            seen *= self.shares * form.totals(seen.sum(axis=1))[:, None] / seen.sum(axis=1)[:, None]
            asked = form.totals(seen)
            for _ in range(2):
                chances = self._chances(logits)
                centred = scores - form.totals(chances * scores)
                gradient = form.totals((seen * centred) @ places)
                curvature = form.totals((asked * chances * centred**2) @ places**2)
                logits += np.outer((gradient / (curvature + 0.1)).clip(-1, 1), places) * scores
                expected = (asked * self._chances(logits)).sum(axis=1)
                logits += np.log(seen.sum(axis=1) / expected)[:, None]
            if places is _TWO_PLACES:
                density = memberships @ self.item_weights / self.item_weights.sum() + 1e-12
            chances = self._chances(logits)
            fits = self.given @ (np.log(chances) * form.weights[form.asked, None])
            memberships, totals = normalised((fits + np.log(density)).T)
        return TraitFit(chances, memberships, float(totals @ self.item_weights))

    @cached_property
    def _counts(self) -> Floats:
        return self.given.T @ self.item_weights + 1e-3

    @cached_property
    def _axis(self) -> tuple[Floats, Floats]:
        """The answers' scores and the items' positions, by the power method."""
        form, counts = self.form, self._counts
        levels, totals = 2 * form.levels - 1, form.totals(counts)
        for answer, level in ((YES, 1), (ABSTAIN, 0), (NO, -1)):
            levels[form.votes + answer] = level

        def centred(values: Floats) -> Floats:
            return values - form.totals(values * counts) / totals

        ordered, answered = centred(levels), np.diff(self.given.indptr)
        positions = np.random.default_rng(0).normal(size=len(answered))
        for _ in range(_AXIS_ROUNDS):
            means = self.given.T @ (positions * self.item_weights) / counts
            options = centred(centred(means) * counts)
            options = ratio(options, np.sqrt(form.totals(options**2) / 2))
            scores = np.where(np.isnan(levels), options, ordered)
            loadings = form.totals(scores * means * counts) / (totals + _PRIOR_ANSWERS)
            positions = ratio(self.given @ (scores * loadings), np.sqrt(answered))
            positions = (positions - positions.mean()) / (positions.std() or 1)
        return scores, positions

    def _chances(self, logits: Floats) -> Floats:
        tops = np.maximum.reduceat(logits, self.form.starts)[self.form.asked]
        odds = np.exp(logits - tops) + 1e-12
        return odds / self.form.totals(odds)


def predicts_as_well(groups: Validation) -> bool:
    """Say whether the trait explains nearly as much as the groups, or falls short by chance."""
    fits = ((fold, LatentTrait.of(fold.visible).fitted()) for fold in groups.folds)
    trait = total_losses(fold.losses(fit.memberships, fit.chances) for fold, fit in fits)
    own, theirs = ((groups.ungrouped.total - x.total).sum() for x in (trait, groups.losses))
    beaten = is_lower(groups.losses.by_item().total, trait.by_item().total, 0, errors=_ERRORS)
    return bool(own >= NEARLY_AS_MUCH * theirs or not beaten)


def has_valley(items: Judged) -> bool:
    """Say whether the items thin out somewhere along the trait.

    Noise in the answers fills a valley between two groups, so that of the trait itself counts
    too: two places then fit the answers better than a normal curve does.
    """
    trait = LatentTrait.of(items)
    gain = trait.fitted(_TWO_PLACES).log_likelihood - trait.fitted().log_likelihood
    answers = np.maximum(np.diff(trait.given.indptr), 1)
    means = trait.positions / np.sqrt(answers)
    # Items pile up at the ends of a short scale, however the trait is spread.
    inside = ~np.isin(means.round(9), [means.round(9).min(), means.round(9).max()])
    weights = answers / np.quantile(answers, 0.75)
    return gain > _TWO_PLACES_GAIN or _dips(means[inside], weights[inside].clip(0, 1))


def _dips(positions: Floats, weights: Floats) -> bool:
    """Say whether a kernel density falls between two peaks, deeply and by more than chance."""
    if len(np.unique(positions)) < 2:
        return False
    spread = np.sqrt(np.cov(positions, aweights=weights))
    width = max(0.9 * weights.sum() ** -0.2, _NARROWEST) * spread
    grid = np.linspace(positions.min(), positions.max(), 100)
    heights = np.exp(np.square((grid[:, None] - positions) / width) / -2) @ weights
    left, right = np.maximum.accumulate(heights), np.maximum.accumulate(heights[::-1])[::-1]
    peaks, (low, high) = np.minimum(left, right), np.quantile(positions, [_TAIL, 1 - _TAIL])
    deep = (heights < _VALLEY * peaks) & (
        peaks - heights > _ERRORS * np.sqrt((peaks + heights) / 2**0.5)
    )
    return bool(deep[(low < grid) & (grid < high)].any())
