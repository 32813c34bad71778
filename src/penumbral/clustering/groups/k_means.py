"""Lloyd's k-means from given groups, judging each item by the criteria that it answered."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from penumbral.arrays import Floats, Indices
from penumbral.clustering.linkages.agglomerate import cut_into, distinct_count
from penumbral.clustering.space import Rows, Space

_ROUNDS, _SETTLED_SHARE = 50, 1e-4
"""Reassignment ends after this many rounds, or once no more than this share of items moves."""
LEAST_SCATTER = 1e-9
"""Keeps logarithms and quotients finite where groups hold only twins."""
_MOST_STARTS = 21
"""From this many groups, one start must do."""
_BLOCK = 200_000
"""Distances that are held at a time."""


def scatter(space: Space, labels: Indices) -> float:
    """Return the sum of the items' squared distances to their own centres."""
    distances = space.distances(space.centres(labels))
    return max(float(distances[np.arange(len(space)), labels].sum()), LEAST_SCATTER)


def refined(space: Space, labels: Indices) -> Indices:
    """Improve groups without emptying any. An item labelled −1 is placed too.

    The groups settle with unknown cells filled, which lets an item with few answers pull a
    centre only a little. Each item is then placed, once, by its answers alone.
    """
    labels = _settled(partial(nearest_centres, space.filled), labels)
    return labels if space.filled is space else nearest_centres(space, labels)


def best_refined(space: Space, linkage: Floats, count: int) -> Indices:
    """Refine a cut of the linkage and a few other starts; return the most compact groups.

    A tree's last merge can be a poor one that no reassignment undoes. The other starts are the
    next finer cut with one of its groups dissolved.
    """
    labels = refined(space, cut_into(linkage, count))
    if not 1 < count < min(_MOST_STARTS, distinct_count(linkage)):
        return labels
    finer = refined(space, cut_into(linkage, count + 1))
    starts = (_dissolved(finer, group) for group in range(count + 1))
    return min([labels, *(refined(space, start) for start in starts)], key=partial(scatter, space))


def refined_cuts(space: Space, linkage: Floats, counts: Iterable[int]) -> dict[int, Indices]:
    """Refine a cut for each count, or the next finer groups less one where that is more compact."""
    found: dict[int, Indices] = {}
    for count in sorted(counts, reverse=True):
        starts = [cut_into(linkage, count)]
        if count > 1 and (finer := found.get(count + 1)) is not None:
            starts.append(_dissolved(finer, _least_needed(space, finer)))
        found[count] = min((refined(space, start) for start in starts), key=partial(scatter, space))
    return found


def finished(space: Space, labels: Indices) -> Indices:
    """Move items to the group with which their coefficient is highest, until none is left to move.

    Distance decides instead under the max coefficient, which favours the centre with the most
    energy, and where cells are unknown, since items with few answers would drag the centres.
    """
    if space.coefficient == "max" or space.filled is not space:
        return refined(space, labels)

    def shortfalls(centres: Floats, rows: Rows) -> Floats:
        return 1 - space.with_centres(centres, rows)

    return _settled(partial(_reassigned, space, shortfalls), labels)


def nearest_centres(space: Space, labels: Indices) -> Indices:
    """Return each item's nearest centre, by the criteria that it answered."""
    return _reassigned(space, space.distances, labels)


def _dissolved(labels: Indices, group: int) -> Indices:
    return np.where(labels == group, -1, labels - (labels > group))


def _least_needed(space: Space, labels: Indices) -> int:
    """Return the group whose members would lose least by joining the others."""
    distances, own = space.distances(space.centres(labels)), (np.arange(len(space)), labels)
    losses = -distances[own]
    distances[own] = np.inf
    return int(np.bincount(labels, losses + distances.min(axis=1)).argmin())


def _settled(move: Callable[[Indices], Indices], labels: Indices) -> Indices:
    for _ in range(_ROUNDS):
        before, labels = labels, move(labels)
        if np.count_nonzero(labels != before) <= _SETTLED_SHARE * len(labels):
            break
    return labels


def _reassigned(space: Space, costs: Callable[[Floats, Rows], Floats], labels: Indices) -> Indices:
    """Return each item's cheapest centre. A group that would be left empty keeps its members."""
    centres = space.centres(labels)
    nearest = np.empty_like(labels)
    step = _BLOCK // len(centres) + 1
    for start in range(0, len(space), step):
        rows = slice(start, start + step)
        nearest[rows] = costs(centres, rows).argmin(axis=1)
    while not (sizes := np.bincount(nearest, minlength=len(centres))).all():
        emptied = np.isin(labels, np.flatnonzero(sizes == 0))
        nearest[emptied] = labels[emptied]
    return nearest
