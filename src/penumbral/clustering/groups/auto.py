"""The default method: c-means where it predicts best, else the closure or Ward's method refined."""

from dataclasses import replace

import numpy as np

from penumbral.arrays import Floats, Indices
from penumbral.clustering.groups import reasons
from penumbral.clustering.groups.alpha_cuts import alpha_interval, closure_groups
from penumbral.clustering.groups.fuzzy import by_means, by_shares
from penumbral.clustering.groups.grouping import Evidence, Grouping
from penumbral.clustering.groups.k_means import finished, nearest_centres
from penumbral.clustering.groups.latent_classes import MOST_GROUPS
from penumbral.clustering.groups.outliers import groups_despite_outliers
from penumbral.clustering.groups.pilot import Pilot, pilot_search, predictions
from penumbral.clustering.groups.shapes import Shapes, clear_shapes, joined_to_neighbours
from penumbral.clustering.hierarchy import cut, levels
from penumbral.clustering.items import Items, Judged
from penumbral.clustering.order import numbered_by_size
from penumbral.clustering.space import Space
from penumbral.sets.shares import Shares

FEW_ITEMS = 12
"""Up to this many items, nothing can be tested, and the published method comes first."""
_ANY_GROUP_ITEMS, _LOPSIDED = 5, 0.8
"""Among so few, the closure chains if a group has more than this many items and this share."""
_DISAGREEMENT = 0.03
"""The share of the items that groups around centres may misplace, and still stand for shapes."""


def auto_groups(items: Items, n_clusters: int | None) -> Grouping:
    """Choose the method and, unless it is given, the number of groups."""
    if len(items) <= FEW_ITEMS and (small := _small_closure(items.space, n_clusters)):
        return small
    # C-means knows no other coefficient, and must not set aside one that was asked for.
    few = (n_clusters or 0) <= MOST_GROUPS
    judged = items if isinstance(items, Judged) and items.is_geometric and few else None
    opinions = by_shares(judged, n_clusters) if judged else None
    if judged and opinions and _settles_it(judged, opinions, n_clusters):
        return opinions
    found = pilot_search(items, n_clusters)
    closure = found.sample.closure()
    found, start, outliers = groups_despite_outliers(found, n_clusters)
    shapes = (
        clear_shapes(found.items, closure, n_clusters) if _well_answered(found.sample) else None
    )
    if shapes and _centres_miss(found, start, shapes):
        return _by_shapes(items.space, found, closure, shapes)
    if opinions and not opinions.labels.any() and not start.any() and found.best:
        return opinions
    if judged and not opinions and start.any() and not outliers.size:
        return _best_predictor(judged, found, closure, start, n_clusters)
    grouping = _by_centres(items.space, found, closure, start, n_clusters)
    return replace(grouping, outliers=found.rows[outliers])


def _settles_it(items: Judged, opinions: Grouping, n_clusters: int | None) -> bool:
    """Say whether no search for gaps is needed. It takes habits of abstaining for groups, and
    finds nothing in a table of mostly blanks."""
    assert opinions.fuzzy and opinions.evidence and isinstance(opinions.fuzzy.step, Shares)
    filled = n_clusters in (None, opinions.labels.max() + 1)
    hopeless = opinions.fuzzy.step.habitual or 2 * items.answers.mean() < len(items.criteria)
    return filled and (opinions.evidence.verdict != "none" or bool(hopeless))


def _best_predictor(
    items: Judged, found: Pilot, closure: Floats, start: Indices, n_clusters: int | None
) -> Grouping:
    """Return fuzzy groups if they predict hidden cells better than whole ones, and than none."""
    assert isinstance(found.items, Judged)
    count = int(start.max()) + 1
    whole, fuzzy = predictions(found.items, count)
    if fuzzy.losses.beats(whole.losses) and fuzzy.is_real:
        grouping = by_means(items, found, start, n_clusters)
        if grouping.labels.max() + 1 == count:
            return replace(
                grouping,
                explained=fuzzy.explained,
                reasons=(*grouping.reasons, reasons.MEMBERSHIPS_PREDICT),
            )
    grouping = _by_centres(items.space, found, closure, start, n_clusters)
    return replace(grouping, explained=whole.explained)


def _small_closure(space: Space, n_clusters: int | None) -> Grouping | None:
    """Return the published method's groups, unless they chain or rest on filled cells."""
    if n_clusters is not None and n_clusters not in levels(space.closure()).counts:
        return None
    grouping = closure_groups(space, n_clusters, None)
    sizes = np.bincount(grouping.labels)
    chains = sizes.max() > max(_ANY_GROUP_ITEMS, _LOPSIDED * len(space))
    if len(sizes) > 1 and (chains or not _well_answered(space)):
        return None
    if len(sizes) == 1:
        return grouping
    return replace(
        grouping, verdict=reasons.TOO_FEW, reasons=(reasons.FEW_ITEMS, *grouping.reasons)
    )


def _well_answered(space: Space) -> bool:
    """Say whether the closure can be trusted: items with few answers clump at the means."""
    return bool(space.answered.min() > 0.5)


def _centres_miss(found: Pilot, labels: Indices, shapes: Shapes) -> bool:
    """Say whether groups around centres would cut across the shapes, or could not hold them."""
    inside = shapes.labels >= 0
    pairs = np.zeros((labels.max() + 1, shapes.labels.max() + 1))
    np.add.at(pairs, (labels[inside], shapes.labels[inside]), 1)
    if pairs.max(axis=1).sum() < (1 - _DISAGREEMENT) * inside.sum():
        return True
    moved = nearest_centres(found.sample, shapes.labels) != shapes.labels
    return bool(moved[inside].mean() > _DISAGREEMENT)


def _by_shapes(space: Space, found: Pilot, closure: Floats, shapes: Shapes) -> Grouping:
    labels = np.full(len(space), -1)
    labels[found.rows] = shapes.labels
    loose = int(np.count_nonzero(labels < 0))
    return Grouping(
        method="closure",
        labels=joined_to_neighbours(space, labels),
        linkage=closure,
        leaves=found.rows,
        refined=loose > 0,
        compact=False,
        interval=None if loose else alpha_interval(closure, labels.max() + 1),
        evidence=Evidence("separate"),
        verdict=reasons.CLEAR_GAPS,
        reasons=(reasons.for_shapes(shapes.gap, len(found.rows), len(space), loose),),
    )


def _by_centres(
    space: Space, found: Pilot, closure: Floats, start: Indices, n_clusters: int | None
) -> Grouping:
    count, verdict = int(start.max()) + 1, reasons.for_count(found, n_clusters)
    agrees = _is_cut(closure, start)
    if agrees and count > 1 and len(start) == len(space):
        return Grouping(
            method="closure",
            labels=start,
            linkage=closure,
            interval=alpha_interval(closure, count),
            evidence=found.evidence,
            verdict=verdict,
            reasons=(reasons.CLOSURE_AGREES,),
        )
    return Grouping(
        method="ward",
        labels=_extended(space, found, start),
        linkage=found.linkage,
        leaves=found.rows,
        refined=count > 1,
        evidence=found.evidence,
        verdict=verdict,
        reasons=(reasons.for_ward(space, closure, count, agrees),) if count > 1 else (),
    )


def _extended(space: Space, found: Pilot, start: Indices) -> Indices:
    """Carry the sample's groups over to all items, and give each its last place."""
    if not start.any():
        return np.zeros(len(space), dtype=np.intp)
    labels = np.full(len(space), -1)
    labels[found.rows] = start
    return finished(space, labels)


def _is_cut(closure: Floats, labels: Indices) -> bool:
    count = labels.max() + 1
    if count not in levels(closure).counts:
        return False
    return np.array_equal(numbered_by_size(cut(closure, count)), numbered_by_size(labels))
