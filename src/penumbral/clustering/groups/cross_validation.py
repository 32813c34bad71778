"""Judge groups by how well they predict answers that were hidden while they were found."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats, Indices
from penumbral.clustering.grouping import Explained
from penumbral.clustering.items import Judged
from penumbral.clustering.space import weighed_counts
from penumbral.sets.answers import ABSTAIN, Questionnaire
from penumbral.sets.means import Means
from penumbral.sets.shares import Indicators, Shares

FOLDS = 5
"""One answer in this many is hidden at a time."""
_ENOUGH_ANSWERS, _ENOUGH_CELLS = 12_000, 2_000
"""No further fifth is hidden once this many have been. A degree says more than a vote does."""
_STANDARD_ERRORS = 2.5
"""A gain is more than chance from this many of its standard errors."""
_LEAST_SHARE = 0.005
"""And it matters from this share of the loss."""


@dataclass(frozen=True, eq=False)
class Losses:
    """Each item's loss on its hidden answers."""

    answers: Floats
    abstentions: Floats
    """For votes, the loss on whether it abstained; ``answers`` has that on the side it took."""
    total: Floats
    """Both, weighed as the c-means step weighs them."""

    def explained(self, ungrouped: "Losses") -> Explained:
        return Explained(
            _share(self.answers, ungrouped.answers),
            abstentions=_share(self.abstentions, ungrouped.abstentions),
        )

    def beats(self, other: "Losses") -> bool:
        return is_lower(self.total, other.total, _LEAST_SHARE)


def is_lower(losses: Floats, others: Floats, margin: float, among: Floats | float = 1.0) -> bool:
    """Say whether some items' losses are lower by the share ``margin``, and by more than chance."""
    gains, counted = others - losses, np.broadcast_to(among, losses.shape)
    error = np.linalg.norm((gains - gains.mean()) * counted)
    return bool(gains @ counted > max(_STANDARD_ERRORS * float(error), margin * others @ counted))


@dataclass(frozen=True, eq=False)
class CellFold:
    """Some cells hidden, and predicted by the groups' means. The loss is the squared error."""

    items: Judged
    hidden: NDArray[np.bool_]
    """Items × criteria."""

    @cached_property
    def visible(self) -> Judged:
        return self.items.hiding(self.hidden)

    def losses(self, memberships: Floats) -> Losses:
        items, step = self.items, Means(self.items.family, self.items.weights, fuzziness=1)
        sums = step.sums(step.encoded(self.visible.cells), memberships, items.item_weights)
        errors = step.encoded(items.cells).values - (step.centres(sums) @ memberships).T
        squares = np.square(errors).reshape(*self.hidden.shape, -1).sum(axis=2)
        losses = (squares * self.hidden) @ items.weights * items.item_weights
        return Losses(losses, np.zeros(len(items)), losses)


@dataclass(frozen=True, eq=False)
class AnswerFold:
    """Some answers hidden, and predicted by the groups' shares. The loss is the log loss."""

    items: Judged
    step: Shares
    answers: Indicators
    """Those that are left."""
    hidden: NDArray[np.bool_]
    """Items × questions."""
    truth: Indices
    """The hidden answers, item by item."""

    @cached_property
    def visible(self) -> Judged:
        hidden = np.zeros(self.items.cells.shape[:2], dtype=bool)
        for question, marks in zip(self.step.questionnaire.questions, self.hidden.T, strict=True):
            hidden[:, question.columns] = marks[:, None]
        return self.items.hiding(hidden)

    def losses(self, memberships: Floats) -> Losses:
        step, form, (rows, _) = self.step, self.step.questionnaire, np.nonzero(self.hidden)
        centres = step.centres(step.sums(self.answers, memberships, self.items.item_weights))
        own, sided = memberships.T[rows], form.taking_sides[self.truth]
        sides = np.where(sided, np.einsum("ag,ag->a", own, centres[self.truth]), 1)
        first = form.starts[form.asked[self.truth]]
        is_vote = np.isin(first, form.votes)
        chances = step.log_chances(centres)[self.answers.habits[rows], (first + ABSTAIN) * is_vote]
        abstaining = np.einsum("ag,ag->a", own, np.exp(chances))
        turnout = np.where(is_vote, np.where(sided, 1 - abstaining, abstaining), 1)
        weights = form.weights[form.asked[self.truth]] * self.items.item_weights[rows]
        answers, abstentions = (
            weighed_counts(rows, -np.log(chance) * weights, len(self.items))
            for chance in (sides, turnout)
        )
        return Losses(answers, abstentions, answers + step.abstention_weight * abstentions)


Fold = CellFold | AnswerFold


def can_hide(items: Judged) -> bool:
    """Say whether an answer can be predicted from another."""
    return len(items.questionnaire.questions if items.questionnaire else items.criteria) > 1


def cell_folds(items: Judged) -> list[CellFold]:
    masks = _masks(~np.isnan(items.cells[..., 0]), _ENOUGH_CELLS)
    return [CellFold(items, hidden) for hidden in masks]


def answer_folds(items: Judged, form: Questionnaire) -> list[AnswerFold]:
    codes, folds = form.codes(items.cells), []
    for hidden in _masks(codes >= 0, _ENOUGH_ANSWERS):
        left = np.where(hidden, np.int32(-1), codes)
        step = Shares.of(form, left, items.item_weights)
        folds.append(
            AnswerFold(items, step, step.answers(left), hidden, codes[hidden].astype(np.intp))
        )
    return folds


def losses_of(folds: Sequence[Fold], memberships: Iterable[Floats]) -> Losses:
    """Add up the losses of the groups × items of memberships that were found in each fold."""
    each = [fold.losses(found) for fold, found in zip(folds, memberships, strict=True)]
    return Losses(*np.sum([(one.answers, one.abstentions, one.total) for one in each], axis=0))


def ungrouped_losses(folds: Sequence[Fold]) -> Losses:
    """Return the losses with all items in one group."""
    return losses_of(folds, (np.ones((1, len(fold.items))) for fold in folds))


def whole_memberships(labels: Indices) -> Floats:
    """Return groups × items, with 1 for each item's own group."""
    return (labels == np.arange(labels.max() + 1)[:, None]).astype(np.float64)


def _masks(known: NDArray[np.bool_], enough: int) -> Iterator[NDArray[np.bool_]]:
    """Deal the answers into fifths. An item that would be left with none keeps them all."""
    fifths = np.random.default_rng(0).integers(FOLDS, size=known.shape, dtype=np.int8)
    for fifth in range(min(FOLDS, -(-enough * FOLDS // max(int(known.sum()), 1)))):
        hidden = known & (fifths == fifth)
        yield hidden & (known & ~hidden).any(axis=1, keepdims=True)


def _share(losses: Floats, ungrouped: Floats) -> float:
    return max(float(1 - losses.sum() / ungrouped.sum()), 0.0) if ungrouped.any() else 0.0
