"""Groups in the form in which they place new items."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from penumbral.arrays import Floats, Indices, sums_by
from penumbral.clustering.groups.grouping import Grouping
from penumbral.clustering.items import Judged
from penumbral.clustering.order import evenly_spaced
from penumbral.origin import Origin
from penumbral.sets.groups import Groups, Wave
from penumbral.sets.means import Means
from penumbral.sets.shares import Shares
from penumbral.sets.sparse import KnownCells
from penumbral.sets.surveys import effective_base

_PATCHES, _PATCH_ITEMS, _SHAPE_SAMPLE = 400, 5, 2_000
"""Groups such as rings have no centre. They are known by the means of at most this many
patches, of at least this many neighbours each, in a sample of this many items."""


def patterns_of(
    items: Judged, grouping: Grouping, names: tuple[str, ...], origin: Origin
) -> Groups:
    """Return the centres of fuzzy groups, the means of whole ones, or of shapes' patches."""
    step: Shares | Means = items.means_step
    if grouping.fuzzy:
        step, centres = grouping.fuzzy.step, grouping.fuzzy.centres
    elif grouping.compact:
        sums = partial(_sums, items.means_step, len(names))
        centres = step.centres(items.parts.total(sums, grouping.labels, items.item_weights))
    else:
        step, centres = _patches(items, grouping.labels)
    groups = Groups(
        names=names,
        family=items.family,
        criteria=items.criteria,
        weights=items.weights,
        step=step,
        values=centres,
        scheme=origin.scheme() if origin.questions else None,
        centred=items.centred,
    )
    # By the rule that will place the next wave, so that the same answers show no change.
    placed = (
        grouping.labels if grouping.fuzzy else items.parts.by_item(groups.placed).argmax(axis=1)
    )
    weights, column = items.item_weights, origin.options.get("item_weights")
    sizes, totals = (sums_by(placed, each, len(names)) for each in (np.ones(len(items)), weights))
    wave = Wave(
        sizes, totals / totals.sum(), effective_base(weights), str(column) if column else None
    )
    return replace(groups, wave=wave)


def _patches(items: Judged, labels: Indices) -> tuple[Means, Floats]:
    firsts = (np.flatnonzero(labels == group)[:_PATCH_ITEMS] for group in range(labels.max() + 1))
    rows = np.union1d(evenly_spaced(len(items), _SHAPE_SAMPLE), np.concatenate([*firsts]))
    sample, least = items.take(rows), max(_PATCH_ITEMS, len(rows) // _PATCHES)
    patches, owners, points = (
        np.empty(len(rows), np.intp),
        list[int](),
        np.nan_to_num(sample.cells.dense()).reshape(len(rows), -1),
    )
    for group in range(labels.max() + 1):
        for members in _halved(points, np.flatnonzero(labels[rows] == group), least):
            patches[members] = len(owners)
            owners.append(group)
    step = replace(items.means_step, owners=np.array(owners))
    return step, step.centres(_sums(step, len(owners), sample.cells, patches, np.ones(1)))


def _halved(points: Floats, members: Indices, least: int) -> Iterator[Indices]:
    """Cut the members across their widest coordinate, for as long as each half keeps ``least``."""
    if len(members) < 2 * least:
        yield members
        return
    along = points[members, points[members].var(axis=0).argmax()]
    for half in np.array_split(members[np.argsort(along, kind="stable")], 2):
        yield from _halved(points, half, least)


def _sums(
    step: Means, groups: int, cells: KnownCells, labels: Indices, item_weights: Floats
) -> Floats:
    return step.sums(
        step.encoded(cells), 1.0 * (labels == np.arange(groups)[:, None]), item_weights
    )
