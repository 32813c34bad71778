"""Latent classes in votes, ratings and choices, with their number chosen by cross-validation.

Memberships are groups × items here. Several starts advance together, along a first axis.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from penumbral.arrays import Floats
from penumbral.clustering.groups.cross_validation import (
    NEARLY_AS_MUCH,
    AnswerFold,
    Explained,
    Losses,
    Validation,
    answer_folds,
    is_lower,
    losses_of,
    ungrouped_losses,
)
from penumbral.clustering.items import Judged
from penumbral.sets.answers import Codes
from penumbral.sets.shares import Indicators, Shares, normalised

_LOOK_AHEAD = 2
"""How many further groups are tried before a number is accepted."""
_OWN_GROUP, _OWN_ABSTENTIONS = 0.15, 0.1
"""Items need a group of their own where it lowers their loss, or that on abstaining, by this."""
MOST_GROUPS = 30
"""The search stops here. More groups, if asked for, start at random."""
_FULL_ANSWERS = 8.0
"""Where answers echo each other, an item's evidence grows in full only up to this many."""
_TUNING_ROUNDS = 8
"""Rounds in which groups adjust to that."""
_RANDOM_STARTS, _FINAL_ROUNDS = 6, 25
"""The last search also tries this many starts at random, and gives each this many rounds."""
_SPLIT_ROUNDS, _RACE_ROUNDS, _LAST_ROUNDS = 6, 8, 20
"""Rounds for trying to split each group, for comparing starts, and for the best of them."""
_AXIS_ROUNDS, _AXIS_ANSWERS = 10, 3
"""Rounds of the power method. A question has half its say in them at this many answers."""
_SPLITS_RACED = 2
"""How many of the most promising splits are compared."""
_SETTLED_FIT = 1e-4
"""The rounds end when the logarithm of the likelihood rises by less than this, for each item."""


@dataclass(frozen=True, eq=False)
class _Trial:
    """One number of groups, fitted in each fold."""

    memberships: list[Floats]
    losses: Losses
    soft: bool


@dataclass(frozen=True, eq=False)
class LatentClasses:
    """Groups in a sample, and what hidden answers say of them."""

    step: Shares
    centres: Floats
    validation: Validation
    """Of the number that was chosen."""
    real: bool
    """Whether any number of groups that was tried predicts better than a single one."""
    explained: dict[int, Explained]
    """For each number that was tried."""


def latent_classes(sample: Judged, n_clusters: int | None) -> LatentClasses:
    """Find ``n_clusters`` groups, or the fewest that explain nearly as much as more would."""
    form, folds = sample.questionnaire, answer_folds(sample)
    search = _Search(folds)
    count = n_clusters or search.fewest(min(MOST_GROUPS, len(sample) // 2))
    chosen = search.trial(count if count <= MOST_GROUPS else 1)
    search.trial(2)
    ungrouped = search.trials[0].losses
    real = any(trial.losses.beats_chance(ungrouped) for trial in search.trials)
    codes = form.codes(sample.cells)
    step = _tuned(Shares.of(form, codes, sample.item_weights), soft=chosen.soft and real)
    growth = Growth(step, codes, sample.item_weights)
    starts = [found for found in chosen.memberships if len(found) == count]
    starts += [growth.scattered(count) for _ in range(_RANDOM_STARTS)]
    memberships = growth.best(starts, _FINAL_ROUNDS)
    return LatentClasses(
        step,
        step.centres(step.sums(growth.answers, memberships, sample.item_weights)),
        Validation(folds, chosen.losses, ungrouped),
        real,
        {k: trial.losses.explained(ungrouped) for k, trial in enumerate(search.trials, start=1)},
    )


class _Search:
    """The trials of 1, 2, 3, … groups, each made when it is first needed."""

    def __init__(self, folds: list[AnswerFold]) -> None:
        self._folds = folds
        self._growths = [Growth(fold.step, fold.left, fold.items.item_weights) for fold in folds]
        self._finest = [np.ones((1, len(fold.items))) for fold in folds]
        self.trials = [_Trial(self._finest, ungrouped_losses(folds), soft=False)]

    def trial(self, count: int) -> _Trial:
        while len(self.trials) < count:
            pairs = zip(self._growths, self._finest, strict=True)
            self._finest = [growth.grown(memberships) for growth, memberships in pairs]
            tried = self._judged(soft=False), self._judged(soft=True)
            self.trials.append(min(tried, key=lambda trial: trial.losses.total.sum()))
        return self.trials[count - 1]

    def fewest(self, most: int) -> int:
        """Return the first number of groups on which the next few do not improve."""
        for count in range(1, most):
            finer = range(count + 1, min(count + _LOOK_AHEAD, most) + 1)
            if not any(self._improves(self.trial(more), self.trial(count)) for more in finer):
                return count
        return max(most, 1)

    def _improves(self, finer: _Trial, coarser: _Trial) -> bool:
        ungrouped = self.trials[0].losses
        if not finer.losses.beats_chance(ungrouped):
            return False
        more, less = (ungrouped.total.sum() - t.losses.total.sum() for t in (finer, coarser))
        own, shared = (t.losses.by_item(len(self._folds[0].items)) for t in (finer, coarser))
        return less < NEARLY_AS_MUCH * more or any(
            is_lower(own.total, shared.total, _OWN_GROUP, members)
            or (
                own.beats(shared)
                and is_lower(own.abstentions, shared.abstentions, _OWN_ABSTENTIONS, members)
            )
            for members in finer.memberships[0]
        )

    def _judged(self, soft: bool) -> _Trial:
        found = []
        for growth, memberships in zip(self._growths, self._finest, strict=True):
            step = _tuned(growth.step, soft)
            if step is not growth.step:
                memberships = replace(growth, step=step).settled(memberships, _TUNING_ROUNDS)
            found.append(memberships)
        return _Trial(found, losses_of(self._folds, found), soft)


def _tuned(step: Shares, soft: bool) -> Shares:
    """Take answers as echoes of each other, or else each one in full, abstentions too."""
    if soft:
        many = len(step.questionnaire.questions) > _FULL_ANSWERS
        return replace(step, full_answers=_FULL_ANSWERS) if many else step
    return replace(step, abstention_weight=1.0) if step.habitual else step


@dataclass(frozen=True, eq=False)
class Growth:
    """The search on one set of answers."""

    step: Shares
    codes: Codes
    item_weights: Floats
    random: np.random.Generator = field(default_factory=lambda: np.random.default_rng(0))

    @cached_property
    def answers(self) -> Indicators:
        return self.step.answers(self.codes)

    @cached_property
    def _opinions(self) -> Any:
        return self.step.opinions(self.codes)

    def grown(self, memberships: Floats) -> Floats:
        """Return memberships in one more group."""
        return self.best([*self.splits(memberships), self.scattered(len(memberships) + 1)])

    def splits(self, memberships: Floats) -> list[Floats]:
        """Split every group on its own, and return a start for each of those that gain most."""
        weights = memberships * self.item_weights
        whole = self._advanced(np.ones_like(memberships[:, None]), weights, 1)[1]
        halves, fits = self._advanced(self._halves(weights), weights, _SPLIT_ROUNDS)
        return [
            np.vstack([np.delete(memberships, group, axis=0), memberships[group] * halves[group]])
            for group in np.argsort(whole - fits, kind="stable")[:_SPLITS_RACED]
        ]

    def _halves(self, weights: Floats) -> Floats:
        """Halve each group softly along the first principal axis of its answers.

        From a start at random, an item with many answers shapes its own group and never leaves.
        """
        form, given = self.step.questionnaire, self._opinions
        counts, answered = given.T @ weights.T, np.diff(given.indptr)[:, None]
        totals = form.totals(counts) + 1e-9
        shares, places = counts / totals, self.random.normal(size=weights.T.shape)
        for _ in range(_AXIS_ROUNDS):
            sums = given.T @ (weights.T * places)
            places = given @ ((sums - shares * form.totals(sums)) / (totals + _AXIS_ANSWERS))
            places /= answered + answered.mean() + 1e-9
            places -= np.average(places, axis=0, weights=weights.T + 1e-12)
            places /= np.sqrt(np.average(places**2, axis=0, weights=weights.T + 1e-12)) + 1e-12
        first = (1 + np.tanh(places.T)) / 2
        return np.stack([first, 1 - first], axis=1)

    def scattered(self, count: int) -> Floats:
        """Return a start at random."""
        return np.eye(count)[:, self.random.integers(count, size=len(self.item_weights))]

    def best(self, starts: Sequence[Floats], rounds: int = _RACE_ROUNDS) -> Floats:
        """Advance every start, and settle the one that then fits best."""
        found, fits = self._advanced(np.array(starts), self.item_weights[None], rounds)
        return self.settled(found[fits.argmax()])

    def settled(self, memberships: Floats, rounds: int = _LAST_ROUNDS) -> Floats:
        return self._advanced(memberships[None], self.item_weights[None], rounds)[0][0]

    def _advanced(self, starts: Floats, weights: Floats, rounds: int) -> tuple[Floats, Floats]:
        """Return each start's memberships and likelihood, under its own row of item weights."""
        step, shape, fits = self.step, starts.shape, np.full(len(starts), -np.inf)
        for _ in range(rounds):
            counted = (starts * weights[:, None]).reshape(-1, shape[2])
            centres = step.centres(step.sums(self.answers, counted, 1.0))
            starts, totals = normalised(step.log_fits(self.answers, centres).reshape(shape))
            before, fits = fits, (totals * weights).sum(axis=1)
            if (np.abs(fits - before) < _SETTLED_FIT * shape[2]).all():
                break
        return starts, fits
