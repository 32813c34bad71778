"""Groups of any shape that clear gaps divide, read from the closure."""

from dataclasses import dataclass

import numpy as np

from penumbral.arrays import Floats, Indices
from penumbral.clustering.groups.separation import is_mere_step
from penumbral.clustering.items import Items
from penumbral.clustering.linkages.agglomerate import cut_into
from penumbral.clustering.order import numbered_by_size
from penumbral.clustering.space import Space

_LEAST_ITEMS, _LEAST_SHARE = 8, 0.04
"""A piece is a group if it has this many items, and this share of them all."""
_MOST_STRAYS = 0.1
"""The share of the items that may lie in smaller pieces."""
_BLOCK = 500_000
"""Coefficients that are held at a time."""


@dataclass(frozen=True, eq=False)
class Shapes:
    labels: Indices
    """−1 for a stray: an item in a piece too small to be a group."""
    gap: float
    """The narrowest gap between the groups, over the widest within one."""


def clear_shapes(sample: Items, closure: Floats, count: int | None) -> Shapes | None:
    """Return the finest cut, or that with ``count`` groups, whose large pieces stand clear."""
    items = len(closure) + 1
    least = max(_LEAST_ITEMS, _LEAST_SHARE * items)
    sizes = np.concatenate([np.ones(items), closure[:, 3]])
    majors = np.flatnonzero(sizes[closure[:, :2].astype(np.intp)].min(axis=1) >= least)
    distances = np.sqrt(closure[:, 2])
    if not majors.size or not distances.any():
        return None
    # Indicators on a scale of few steps are always a step apart, which is no gap.
    usual, within = np.quantile(distances[distances > 0], [0.5, 1 - _MOST_STRAYS])
    # Chance leaves wider gaps among fewer items, and where gaps vary much, as along a line.
    clear = max(1.3 + 4 / np.sqrt(items), 0.8 * within / usual)
    for place, merge in enumerate(majors):
        gap, within = distances[merge] / within, max(within, distances[merge])
        groups = len(majors) - place + 1
        if gap >= clear and count in (None, groups):
            labels = numbered_by_size(cut_into(closure, items - int(merge)))
            strays = labels >= groups
            large = np.bincount(labels)[groups - 1] >= least and strays.mean() <= _MOST_STRAYS
            labels[strays] = -1
            if large and not is_mere_step(sample, labels):
                return Shapes(labels, float(gap))
    return None


def joined_to_neighbours(space: Space, labels: Indices) -> Indices:
    """Give each item labelled −1 the group of the labelled item that is most like it."""
    members, loose = np.flatnonzero(labels >= 0), np.flatnonzero(labels < 0)
    joined, step = labels.copy(), _BLOCK // len(members) + 1
    for start in range(0, len(loose), step):
        rows = loose[start : start + step]
        joined[rows] = labels[members[space.coefficients(rows, members).argmax(axis=1)]]
    return joined
