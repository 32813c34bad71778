"""Judge groups by how well they predict answers that were hidden while they were found."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats, Indices, sums_by
from penumbral.clustering.items import Judged
from penumbral.sets.answers import ABSTAIN, Codes, Questionnaire
from penumbral.sets.groups import centred_rows
from penumbral.sets.shares import Indicators, Shares
from penumbral.sets.sparse import KnownCells

FOLDS = 5
"""One answer in this many is hidden at a time."""
NEARLY_AS_MUCH = 0.9
"""A simpler account will do where it explains this share of what a finer one explains."""
_ENOUGH_ANSWERS, _ENOUGH_CELLS = 12_000, 2_000
"""No further fifth is hidden once this many have been. A degree says more than a vote does."""
_STANDARD_ERRORS = 2.5
"""A gain is more than chance from this many of its standard errors."""
_LEAST_SHARE = 0.005
"""And it matters from this share of the loss."""


@dataclass(frozen=True)
class Explained:
    """How much of the answers the groups account for, from 0 to 1."""

    share: float
    hidden: bool = True
    """Whether that is of hidden answers, or else of the variation that the groups were made on."""
    abstentions: float = 0.0
    """For votes, the same for who abstains where, beyond each item's own habit."""


@dataclass(frozen=True, eq=False)
class Losses:
    """The loss on each hidden answer."""

    rows: Indices
    """Whose answer it is."""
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

    def by_item(self, count: int = 0) -> "Losses":
        """Add up each item's losses, since its answers hang together."""
        sums = [
            sums_by(self.rows, each, count) for each in (self.answers, self.abstentions, self.total)
        ]
        return Losses(np.arange(len(sums[0])), *sums)

    def beats(self, other: "Losses") -> bool:
        return is_lower(self.by_item().total, other.by_item().total, _LEAST_SHARE)

    def beats_chance(self, ungrouped: "Losses") -> bool:
        """Were there no groups, each answer would be evidence of its own, even a keen voter's."""
        pairs = (self.total, ungrouped.total), (self.answers, ungrouped.answers)
        return any(is_lower(own, theirs, _LEAST_SHARE) for own, theirs in pairs)


def is_lower(
    losses: Floats,
    others: Floats,
    margin: float,
    among: Floats | float = 1.0,
    errors: float = _STANDARD_ERRORS,
) -> bool:
    """Say whether some losses are lower by the share ``margin``, and by more than chance."""
    gains, counted = others - losses, np.broadcast_to(among, losses.shape)
    error = np.linalg.norm((gains - gains.sum() / max(len(gains), 1)) * counted)
    return bool(gains @ counted > max(errors * float(error), margin * others @ counted))


@dataclass(frozen=True, eq=False)
class CellFold:
    """Some cells hidden, and predicted by the groups' means. The loss is the squared error."""

    items: Judged
    visible: Judged
    hidden: KnownCells

    def losses(self, memberships: Floats, chances: Floats | None = None) -> Losses:
        """A model's own answers × groups of ``chances`` take the place of the groups' means."""
        items, hidden = self.visible, self.hidden
        step = replace(items.means_step, fuzziness=1)
        if chances is None:
            sums = step.sums(step.encoded(items.cells), memberships, items.item_weights)
            centres = step.centres(sums)
        else:
            centres = step.encoded(KnownCells.of(items.questionnaire.mean_cells(chances))).values.T
        centres = centres.reshape(len(items.criteria), -1, len(memberships))
        guesses = np.einsum("cpg,gc->cp", centres[hidden.columns], memberships[:, hidden.rows])
        squares = np.square(step.coordinates(hidden.values) - guesses)
        weights = items.weights[hidden.columns] * items.item_weights[hidden.rows]
        losses = squares.sum(axis=1) * weights
        rows, answer_of = _answers_in(hidden, items.questionnaire)
        losses = sums_by(answer_of, losses, len(rows))
        return Losses(rows, losses, 0 * losses, losses)


@dataclass(frozen=True, eq=False)
class AnswerFold:
    """Some answers hidden, and predicted by the groups' shares. The loss is the log loss."""

    items: Judged
    step: Shares
    left: Codes
    hidden: Codes

    @cached_property
    def answers(self) -> Indicators:
        return self.step.answers(self.left)

    @cached_property
    def visible(self) -> Judged:
        form, cells = self.step.questionnaire, self.items.cells
        hidden = self.hidden.rows * len(form.questions) + form.asked[self.hidden.answers]
        places = cells.rows * len(form.questions) + form.held_by[cells.columns]
        return self.items.holding(cells.where(~np.isin(places, hidden)), form)

    def losses(self, memberships: Floats, chances: Floats | None = None) -> Losses:
        step, form = self.step, self.step.questionnaire
        rows, truth = self.hidden.rows, self.hidden.answers
        centres = step.centres(step.sums(self.answers, memberships, self.items.item_weights))
        if chances is not None:
            totals = form.totals(chances * form.taking_sides[:, None])
            centres[:-1][form.taking_sides] = (chances / totals)[form.taking_sides]
        own, sided = memberships.T[rows], form.taking_sides[truth]
        sides = np.where(sided, np.einsum("ag,ag->a", own, centres[truth]), 1)
        first = form.starts[form.asked[truth]]
        is_vote = np.isin(first, form.votes)
        habits, turnout = self.answers.habits[rows[is_vote]], np.ones(len(rows))
        by_group = step.abstaining(centres, habits, first[is_vote] + ABSTAIN)
        abstaining = np.einsum("ag,ag->a", own[is_vote], by_group)
        turnout[is_vote] = np.where(sided[is_vote], 1 - abstaining, abstaining)
        weights = form.weights[form.asked[truth]] * self.items.item_weights[rows]
        answers, abstentions = -np.log(sides) * weights, -np.log(turnout) * weights
        return Losses(rows, answers, abstentions, answers + step.abstention_weight * abstentions)


Fold = CellFold | AnswerFold


@dataclass(frozen=True, eq=False)
class Validation:
    """The losses of some groups, with the folds on which a rival can be tried."""

    folds: Sequence[Fold]
    losses: Losses
    ungrouped: Losses

    @property
    def is_real(self) -> bool:
        return self.losses.beats_chance(self.ungrouped)

    @property
    def explained(self) -> Explained:
        return self.losses.explained(self.ungrouped)


def can_hide(items: Judged) -> bool:
    """Say whether an answer can be predicted from another."""
    return len(items.questionnaire.questions) > 1


def cell_folds(items: Judged) -> list[CellFold]:
    """The options of one choice are hidden together, since each would give the others away."""
    folds, cells, form = [], items.cells, items.questionnaire
    rows, answer_of = _answers_in(cells, form)
    for mask in _masks(rows, _ENOUGH_CELLS):
        hidden = mask[answer_of]
        if items.centred is not None:
            # So would centred answers, which add up to nothing.
            cells = centred_rows(items.family, items.centred, items.cells, ~hidden)
        visible = items.holding(cells.where(~hidden), form)
        folds.append(CellFold(items, visible, cells.where(hidden)))
    return folds


def answer_folds(items: Judged) -> list[AnswerFold]:
    form = items.questionnaire
    codes, folds = form.codes(items.cells), []
    for hidden in _masks(codes.rows, _ENOUGH_ANSWERS):
        left = codes.where(~hidden)
        step = Shares.of(form, left, items.item_weights)
        folds.append(AnswerFold(items, step, left, codes.where(hidden)))
    return folds


def losses_of(folds: Sequence[Fold], memberships: Iterable[Floats]) -> Losses:
    """Add up the losses of the groups × items of memberships that were found in each fold."""
    return total_losses(fold.losses(found) for fold, found in zip(folds, memberships, strict=True))


def total_losses(each: Iterable[Losses]) -> Losses:
    by_field = zip(
        *((one.rows, one.answers, one.abstentions, one.total) for one in each), strict=True
    )
    return Losses(*map(np.concatenate, by_field))


def ungrouped_losses(folds: Sequence[Fold]) -> Losses:
    """Return the losses with all items in one group."""
    return losses_of(folds, (np.ones((1, len(fold.items))) for fold in folds))


def whole_memberships(labels: Indices) -> Floats:
    """Return groups × items, with 1 for each item's own group."""
    return (labels == np.arange(labels.max() + 1)[:, None]).astype(np.float64)


def _answers_in(cells: KnownCells, form: Questionnaire) -> tuple[Indices, Indices]:
    """Return each answer's item, and each cell's answer. A choice has a cell for each option."""
    places = cells.rows * len(form.questions) + form.held_by[cells.columns]
    answers, answer_of = np.unique(places, return_inverse=True)
    return answers // len(form.questions), answer_of


def _masks(rows: Indices, enough: int) -> Iterator[NDArray[np.bool_]]:
    """Deal the answers of these items into fifths. One that would be left with none keeps all."""
    fifths = np.random.default_rng(0).integers(FOLDS, size=len(rows), dtype=np.int8)
    for fifth in range(min(FOLDS, -(-enough * FOLDS // max(len(rows), 1)))):
        hidden = fifths == fifth
        yield hidden & (np.bincount(rows, ~hidden) > 0)[rows]


def _share(losses: Floats, ungrouped: Floats) -> float:
    return max(float(1 - losses.sum() / ungrouped.sum()), 0.0) if ungrouped.any() else 0.0
