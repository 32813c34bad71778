"""Groups in the form in which they place new items."""

from functools import partial

import numpy as np

from penumbral.arrays import Floats, Indices
from penumbral.clustering.grouping import Grouping
from penumbral.clustering.items import Judged
from penumbral.clustering.order import evenly_spaced
from penumbral.origin import Origin
from penumbral.sets.groups import Groups
from penumbral.sets.means import Means
from penumbral.sets.shares import Shares

_MEMBERS_KEPT = 500
"""Groups such as rings have no centre, and are known by about this many of their members."""


def patterns_of(
    items: Judged, grouping: Grouping, names: tuple[str, ...], origin: Origin
) -> Groups:
    """Return the centres of fuzzy groups, the means of whole ones, or the members of shapes."""
    step: Shares | Means = Means(items.family, items.weights)
    if grouping.fuzzy:
        step, centres = grouping.fuzzy.step, grouping.fuzzy.centres
    elif grouping.compact:
        sums = partial(_sums, Means(items.family, items.weights), len(names))
        centres = step.centres(items.parts.total(sums, grouping.labels, items.item_weights))
    else:
        firsts = np.unique(grouping.labels, return_index=True)[1]
        rows = np.union1d(evenly_spaced(len(items), _MEMBERS_KEPT), firsts)
        by_group = np.argsort(grouping.labels[rows], kind="stable")
        step = Means(items.family, items.weights, owners=grouping.labels[rows][by_group])
        members = items.take(rows).cells[by_group]
        centres = step.centres(_sums(step, len(rows), members, np.arange(len(rows)), np.ones(1)))
    return Groups(
        names=names,
        family=items.family,
        criteria=items.criteria,
        weights=items.weights,
        step=step,
        values=centres,
        scheme=origin.scheme() if origin.questions else None,
    )


def _sums(step: Means, groups: int, cells: Floats, labels: Indices, item_weights: Floats) -> Floats:
    return step.sums(
        step.encoded(cells), 1.0 * (labels == np.arange(groups)[:, None]), item_weights
    )
