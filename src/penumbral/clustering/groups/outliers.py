"""Keep far outliers from taking groups of their own, and so from merging the real ones."""

from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Indices, ratio
from penumbral.clustering.groups.k_means import best_refined, nearest_centres, scatter
from penumbral.clustering.groups.pilot import Pilot, pilot_search
from penumbral.clustering.space import Space, group_sums

_ROUNDS, _MOST_OUTLIERS = 4, 0.1
"""The search is repeated at most this often, and without at most this share of the items."""
_SMALL_GROUP = 0.05
"""Only a group with up to this share of the items can be one of outliers."""
_NO_GROUP_ITEMS, _WIDER = 2, 4.0
"""It is, if it has no more items than this, or this many times the usual group's variance."""


def groups_despite_outliers(found: Pilot, n_clusters: int | None) -> tuple[Pilot, Indices, Indices]:
    """Return the pilot's findings without outliers, the sample's groups, and its outliers.

    The search is repeated on the other items for as long as outliers take a group. They are left
    out only if groups then stand out: as many as ``n_clusters``, where that is given.
    """
    labels = _groups(found, n_clusters)
    settled = found, labels, np.arange(0)
    core = np.arange(len(labels))
    for _ in range(_ROUNDS):
        loose = _outliers(found.sample.take(core), labels)
        core = core[~loose]
        if not loose.any() or len(core) < (1 - _MOST_OUTLIERS) * len(found.sample):
            break
        again = pilot_search(found.items.take(core))
        counts = [candidate.count for candidate in again.candidates if candidate.stands_out]
        if not counts or (n_clusters and n_clusters > again.candidates[-1].count):
            break
        labels = _groups(again, n_clusters)
        if n_clusters is None or n_clusters in counts:
            placed = np.full(len(found.sample), -1)
            placed[core] = labels
            settled = (
                replace(found, best=again.best, evidence=again.evidence),
                nearest_centres(found.sample, placed),
                np.flatnonzero(placed < 0),
            )
    return settled


def _groups(found: Pilot, n_clusters: int | None) -> Indices:
    disproved = found.evidence.verdict == "none" and found.evidence.tested
    count = n_clusters or (found.best.count if found.best and not disproved else 1)
    tried = [candidate.labels for candidate in found.candidates if candidate.count == count]
    best = best_refined(found.sample, found.linkage, count)
    return min([best, *tried], key=partial(scatter, found.sample))


def _outliers(space: Space, labels: Indices) -> NDArray[np.bool_]:
    """Mark the members of small groups that are a mere pair, or far wider than the usual one."""
    sizes = np.bincount(labels)
    distances = space.distances(space.centres(labels))[np.arange(len(space)), labels]
    freedom = np.bincount(labels, space.answered) * (1 - 1 / sizes)
    variances = ratio(group_sums(distances[:, None], labels)[:, 0], freedom)
    wide = variances > _WIDER * (np.median(variances[labels]) + space.blur)
    return ((sizes <= _SMALL_GROUP * len(space)) & (wide | (sizes <= _NO_GROUP_ITEMS)))[labels]
