"""Groups as an α-cut of the closure: the published method."""

import numpy as np

from penumbral import limits
from penumbral.arrays import Floats
from penumbral.clustering.groups.grouping import Grouping
from penumbral.clustering.hierarchy import Levels, cut, levels
from penumbral.clustering.space import Space
from penumbral.errors import InputError, Message, option
from penumbral.parallel import Progress

CHAIN_SHARE = 0.9
"""The closure chains where one of several groups holds this share of the items."""


def closure_groups(
    space: Space, n_clusters: int | None, alpha: float | None, progress: Progress | None = None
) -> Grouping:
    """Cut the closure where asked, or else at the suggested partition."""
    if len(space) > limits.CLOSURE_ITEMS:
        raise InputError(
            f"The closure takes at most {limits.CLOSURE_ITEMS:,} items, and there are "
            f"{len(space):,}. Use {option('method', 'auto')} without {option('alpha')}."
        )
    linkage = space.closure(progress)
    reasons = []
    if n_clusters is None and alpha is None:
        n_clusters = suggested_count(levels(linkage), len(space))
        if 1 < n_clusters < len(space):
            reasons.append(
                "Of the partitions between one group and single items, this one is suggested: it "
                "holds over the widest range of α."
            )
    labels = cut(linkage, n_clusters, alpha)
    sizes = np.bincount(labels)
    if len(sizes) > 1 and sizes.max() >= CHAIN_SHARE * len(space):
        reasons.append(
            f"The closure chains here: one group holds {sizes.max():,} of the {len(space):,} "
            f"items. {option('method', 'auto')} with no {option('alpha')} avoids that."
        )
    return Grouping(
        method="closure",
        labels=labels,
        linkage=linkage,
        interval=alpha_interval(linkage, len(sizes)),
        reasons=tuple(map(Message, reasons)),
    )


def suggested_count(partitions: Levels, items: int) -> int:
    """Return the number of groups that holds over the widest interval of α.

    One group, or mostly single items, are suggested only where there is nothing else.
    """
    trivial = (partitions.counts == 1) | (partitions.counts == items)
    crumbled = partitions.counts > items // 2
    widths = (partitions.up_to - partitions.above).round(12)
    return int(partitions.counts[np.lexsort((-widths, crumbled, trivial))[0]])


def alpha_interval(linkage: Floats, count: int) -> tuple[float, float]:
    """Return the α values (above, up to] at which the closure has ``count`` groups."""
    partitions = levels(linkage)
    level = np.searchsorted(partitions.counts, count)
    return float(partitions.above[level]), float(partitions.up_to[level])
