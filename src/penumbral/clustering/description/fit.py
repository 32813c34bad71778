"""How well each item sits in its group."""

from dataclasses import dataclass, fields
from functools import partial

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats, Indices
from penumbral.clustering.groups.grouping import Fuzzy, Grouping
from penumbral.clustering.items import Items, Judged
from penumbral.clustering.source import Judgements
from penumbral.clustering.space import Space, group_sums
from penumbral.limits import RIVAL_GROUPS
from penumbral.origin import Kind
from penumbral.sets.correlation import scaled
from penumbral.sets.family import TOLERANCE
from penumbral.sets.means import Means
from penumbral.sets.sparse import KnownCells

_BLOCK = 1_000_000
"""Coefficients that are held at a time."""
_BORDERLINE = 0.8
"""An item is borderline if it falls short of its centre by this share of its gap to the next."""
_BORDERLINE_MEMBERSHIP = 2 / 3
"""Or, in fuzzy groups, if its next membership is this share of its own: 40% beside 60%."""
_FEW_ANSWERS = 5
"""No more answers than this are few, unless they are most of the criteria."""
_STRAIGHT_ANSWERS = 4
"""Fewer answers than this are often alike in earnest."""
_EXAMPLES = 3
"""The members that stand for a group."""


@dataclass(frozen=True, eq=False)
class ItemFit:
    """One value an item. Coefficients are with a group's centre, on the item's own answers."""

    own: Floats
    next_group: Indices
    """The best other group, among the ``RIVAL_GROUPS`` largest; −1 where there is none."""
    next: Floats
    """The coefficient with that group, or NaN."""
    borderline: NDArray[np.bool_]
    """The item fits the next group nearly as well."""
    sparse: NDArray[np.bool_]
    """The item answered too little for its place to be certain."""
    straight_line: NDArray[np.bool_]
    """The item gave one and the same answer to every vote and rating."""

    def take(self, rows: Indices) -> "ItemFit":
        return ItemFit(*(getattr(self, field.name)[rows] for field in fields(self)))


@dataclass(frozen=True, eq=False)
class GroupFit:
    """One value a group."""

    sizes: Indices
    shares: Floats
    """The members' share of all the items' weight."""
    cohesion: Floats
    """The members' mean coefficient with the centre; each counts by how much it answered."""
    examples: Indices
    """Groups × 3: the members nearest the centre, but for the marked; −1 where they run out."""

    @property
    def typical(self) -> Indices:
        """The member nearest the centre, or −1 where all are sparse or straight-liners."""
        return self.examples[:, 0]


def item_fit(items: Items, grouping: Grouping, straight_line: NDArray[np.bool_]) -> ItemFit:
    """Compare each item with its own group and the others. Groups are numbered by size."""
    if grouping.fuzzy and isinstance(items, Judged):
        return _by_memberships(items, grouping.labels, grouping.fuzzy, straight_line)
    own, next_group, nearness = _by_coefficients(items.space, grouping.labels)
    borderline = grouping.compact & (1 - own > _BORDERLINE * (1 - nearness))
    return ItemFit(own, next_group, nearness, borderline, _sparse(items), straight_line)


def group_fit(items: Items, labels: Indices, fit: ItemFit, order: Indices) -> GroupFit:
    """Sum up each group from its members, naming those by their entries in ``order``."""
    sizes = np.bincount(labels)
    answers = items.answers * 1.0 if isinstance(items, Judged) else np.ones(len(items))
    counts = np.maximum(answers, 1e-9)
    totals = group_sums(np.column_stack([fit.own * counts, counts, items.item_weights]), labels)
    # A few answers agree with a centre easily, so those who answered less than most of their
    # group give way to the others.
    thin = answers < (totals[:, 1] / sizes)[labels] - 1e-6
    unfit = fit.sparse | fit.straight_line
    ranked = np.lexsort((-fit.own.round(12), thin, unfit, labels))
    places = np.arange(_EXAMPLES)
    best = ranked.take((np.cumsum(sizes) - sizes)[:, None] + places, mode="clip")
    examples = np.where(unfit[best] | (places >= sizes[:, None]), -1, order[best])
    return GroupFit(sizes, totals[:, 2] / totals[:, 2].sum(), totals[:, 0] / totals[:, 1], examples)


def straight_liners(table: Judgements) -> NDArray[np.bool_]:
    """Mark the items that gave one answer throughout, in the order of the input."""
    kinds = {name: each.kind for each in table.origin.questions for name in each.criteria}
    asked = [kinds.get(name, Kind.VOTE) in (Kind.VOTE, Kind.RATING) for name in table.criteria]
    return table.cells.by_item(
        partial(_all_alike, np.array(asked) & (table.weights > 0), table.reversed)
    )


def _all_alike(
    asked: NDArray[np.bool_], turned: NDArray[np.bool_], cells: KnownCells
) -> NDArray[np.bool_]:
    cells = cells if asked.all() else cells.where(asked[cells.columns])
    given = np.where(turned[cells.columns, None], cells.values[:, ::-1], cells.values)
    differs = np.logical_or.reduce([np.abs(np.diff(part)) > TOLERANCE for part in given.T])
    changes = np.bincount(
        cells.rows[1:][differs & (np.diff(cells.rows) == 0)], minlength=len(cells)
    )
    return (changes == 0) & (cells.counts >= _STRAIGHT_ANSWERS)


def _by_coefficients(space: Space, labels: Indices) -> tuple[Floats, Indices, Floats]:
    centres = space.centres(labels)
    rivals = centres[:RIVAL_GROUPS]
    next_group, nearness = np.full(len(space), -1), np.full(len(space), np.nan)
    step = _BLOCK // len(rivals)
    for start in range(0, len(space) if len(rivals) > 1 else 0, step):
        rows = slice(start, start + step)
        block = space.with_centres(rivals, rows)
        block[labels[rows, None] == np.arange(len(rivals))] = -1
        next_group[rows], nearness[rows] = block.argmax(axis=1), block.max(axis=1)
    return space.with_own_centre(centres, labels), next_group, nearness


def _by_memberships(
    items: Judged, labels: Indices, fuzzy: Fuzzy, straight_line: NDArray[np.bool_]
) -> ItemFit:
    step, rows = items.means_step, np.arange(len(items))
    centres = step.encoded(KnownCells.of(fuzzy.step.cells(fuzzy.centres))).values.T
    coefficients = items.parts.by_item(partial(_with_centres, step, centres))
    others = fuzzy.memberships.copy()
    others[rows, labels] = -1
    next_group = np.where(others.shape[1] > 1, others.argmax(axis=1), -1)
    return ItemFit(
        own=coefficients[rows, labels],
        next_group=next_group,
        next=np.where(next_group < 0, np.nan, coefficients[rows, next_group]),
        borderline=others.max(axis=1) > _BORDERLINE_MEMBERSHIP * fuzzy.memberships[rows, labels],
        sparse=_sparse(items),
        straight_line=straight_line,
    )


def _with_centres(step: Means, centres: Floats, cells: KnownCells) -> Floats:
    return scaled(*step.products(step.encoded(cells), centres), "geometric", len(centres)).T


def _sparse(items: Items) -> NDArray[np.bool_]:
    """Mark items that answered at most half of the criteria, and either at most five of them or
    under a quarter as many as the median item."""
    if not isinstance(items, Judged):
        return np.zeros(len(items), dtype=bool)
    few = (items.answers <= _FEW_ANSWERS) | (items.answers < np.median(items.answers) / 4)
    return few & (2 * items.answers <= len(items.criteria))
