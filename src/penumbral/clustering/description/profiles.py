"""Each group's answers to each criterion, beside those of the other items."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats, Indices, ratio, sums_by
from penumbral.clustering.hierarchy import with_noise
from penumbral.clustering.source import Judgements
from penumbral.origin import Kind
from penumbral.sets.answers import are_votes
from penumbral.sets.array import FuzzyArray
from penumbral.sets.family import ABSTINENCE, MEMBERSHIP, NON_MEMBERSHIP, Family
from penumbral.sets.sparse import KnownCells

GROUPS_DESCRIBED = 1_000
"""Only this many of the largest groups get a profile."""
_BATTERY = 3
"""With fewer ratings, nothing is left of them once their level is taken out."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Profiles:
    """Arrays of groups × criteria, with the items' weights. An unknown cell is never filled."""

    criteria: tuple[str, ...]
    kinds: tuple[Kind, ...]
    parts: tuple[str, ...]
    """The numbers in a mean cell. An interval counts as its mid-point."""
    means: Floats
    """The members' mean cell; NaN where none answered. The first part of a rating or a measurement
    is in the file's own units."""
    others: Floats
    """The same for all items outside the group."""
    overall: Floats
    """And for all items, criteria × parts."""
    leaning: Floats
    """The mean of μ − ν: from −1 for wholly against to 1 for wholly for."""
    support: Floats
    """The share of the answers in which μ is the highest degree: yes, or above the middle."""
    rejection: Floats
    """The same for ν."""
    answers: NDArray[np.int64]
    bases: Floats
    """The effective number of those, which unequal weights make lower."""
    ends: dict[str, tuple[str, str]]
    """The lowest and the highest answer of each scale whose direction is not known."""
    contrast: Floats
    r"""The weighted sum of squares between the group and the others,
    :math:`w_k \, n n' / (n + n') \, \|mean - mean'\|^2`. A few answers make little of it."""

    @property
    def level_share(self) -> float:
        """How much of the groups' differences is a rise or a fall of all their ratings alike."""
        rated = np.array([kind is Kind.RATING for kind in self.kinds])
        if rated.sum() < _BATTERY:
            return 0.0
        leaning, counts = np.nan_to_num(self.leaning), self.answers
        gaps = leaning - ratio((leaning * counts).sum(axis=0), counts.sum(axis=0))
        totals, answers = ((each[:, rated]).sum(axis=1) for each in (gaps * counts, counts))
        return float(ratio(totals**2, answers).sum() / ((gaps**2 * counts).sum() or 1))


def group_profiles(table: Judgements, labels: Indices, item_weights: Floats) -> Profiles:
    groups = min(int(labels.max()) + 1, GROUPS_DESCRIBED)
    labels = np.minimum(labels, groups)
    sums = table.cells.total(partial(_sums, table.family, groups + 1), labels, item_weights)
    (answers, plain_votes, counts, support, rejection, squares), cells = (
        sums[:6],
        np.moveaxis(sums[6:], 0, -1),
    )
    family = _without_intervals(np.empty((0, 0, len(table.family.parts))), table.family).family
    means, others, overall = _means(cells, counts[..., None])
    gaps = np.nan_to_num(np.square(means - others).sum(axis=2))
    gaps[gaps < with_noise(0.0)] = 0
    own, total = counts[:groups], counts.sum(axis=0)
    leaning = means[..., : len(family.degrees)] @ family.signs[: len(family.degrees)]

    kinds = _kinds(table, (plain_votes == answers).all(axis=0))
    units = table.origin.units
    for column, criterion in enumerate(table.criteria):
        if criterion in table.origin.measured:
            measured = _measured_means(
                table.origin.measured[criterion], labels, item_weights, groups
            )
            means[:, column, 0], others[:, column, 0], overall[column, 0] = measured
        elif criterion in units:
            low, high = units[criterion]
            for mean in (means[:, column], others[:, column], overall[column]):
                mean[..., 0] = low + (high - low) * mean[..., 0]
    return Profiles(
        criteria=table.criteria,
        kinds=kinds,
        parts=family.parts,
        means=means,
        others=others,
        overall=overall,
        leaning=leaning if NON_MEMBERSHIP in family.parts else 2 * leaning - 1,
        support=ratio(support, counts, np.nan)[:groups],
        rejection=ratio(rejection, counts, np.nan)[:groups],
        answers=answers[:groups].astype(np.int64),
        bases=ratio(counts**2, squares)[:groups],
        ends={
            each.text: (each.answers[0], each.answers[-1]) if each.answers else ("low", "high")
            for each in table.origin.questions
            if not each.is_directed
        },
        contrast=table.weights * gaps * ratio(own * (total - own), total),
    )


def _sums(
    family: Family, groups: int, cells: KnownCells, labels: Indices, item_weights: Floats
) -> Floats:
    """Return quantities × groups × criteria: six counts, and then the parts of the cells."""
    sets = _without_intervals(cells.values[None], family)
    parts = dict(zip(sets.family.parts, sets.cells[0].T, strict=True))
    yes, weights = parts[MEMBERSHIP], item_weights[cells.rows]
    no, abstain = parts.get(NON_MEMBERSHIP, 1 - yes), parts.get(ABSTINENCE, 0.0)
    leanings = [a > np.maximum(b, abstain) + 1e-9 for a, b in ((yes, no), (no, yes))]
    weighed = [each * weights for each in (1.0, *leanings, weights, *parts.values())]
    places = labels[cells.rows] * cells.shape[1] + cells.columns
    quantities = np.ones(len(places)), are_votes(cells.values, family), *weighed
    sums = [sums_by(places, each, groups * cells.shape[1]) for each in quantities]
    return np.reshape(sums, (len(sums), groups, -1))


def _without_intervals(cells: Floats, family: Family) -> FuzzyArray:
    return FuzzyArray(cells.view(), family, ("",) * len(cells), ("",) * cells.shape[1]).midpoints()


def _means(sums: Floats, counts: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the means of each group, the others and all. The last row is left-over groups."""
    total, count = sums.sum(axis=0), counts.sum(axis=0)
    rest = np.where(count - counts > 1e-9 * count, count - counts, 0)
    return (
        ratio(sums, counts, np.nan)[:-1],
        ratio(total - sums, rest, np.nan)[:-1],
        ratio(total, count, np.nan),
    )


def _measured_means(
    values: Floats, labels: Indices, item_weights: Floats, groups: int
) -> tuple[Floats, Floats, Floats]:
    """The cells clip far values, so means are taken of the numbers themselves."""
    counted = np.column_stack([np.nan_to_num(values), ~np.isnan(values)]) * item_weights[:, None]
    sums, counts = (sums_by(labels, each, groups + 1)[:, None] for each in counted.T)
    means, others, overall = _means(sums, counts)
    return means[:, 0], others[:, 0], overall[0]


def _kinds(table: Judgements, only_votes: NDArray[np.bool_]) -> tuple[Kind, ...]:
    read = {name: each.kind for each in table.origin.questions for name in each.criteria}
    plain = not (table.family.complex or table.family.circular)
    kinds = (read.get(criterion, Kind.VOTE) for criterion in table.criteria)
    return tuple(
        (Kind.VOTE if voted and plain else Kind.DEGREES)
        if kind in (Kind.VOTE, Kind.DEGREES)
        else kind
        for kind, voted in zip(kinds, only_votes, strict=True)
    )
