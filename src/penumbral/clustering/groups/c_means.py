"""Alternate the two halves of c-means over a whole table, from centres found on a sample."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from penumbral.arrays import Floats, Indices
from penumbral.clustering.groups.cross_validation import whole_memberships
from penumbral.clustering.groups.grouping import Fuzzy
from penumbral.clustering.items import Judged
from penumbral.sets.groups import Step
from penumbral.sets.means import USUAL_FUZZINESS, Means
from penumbral.sets.shares import Shares
from penumbral.sets.sparse import KnownCells

_ROUNDS = 100
_SETTLED = 1e-5
"""The rounds end when no number in a centre moves by more than this, relative to 1 or itself."""
_FUZZINESS = (USUAL_FUZZINESS, 1.5, 1.25, 1.1)
"""The powers m that are tried in turn, until no two centres draw together."""
_DRAWN_TOGETHER = 0.5
"""Two centres have drawn together when their distance is this share of that between the means."""


def settled(items: Judged, step: Shares | Means, centres: Floats) -> Fuzzy:
    """Alternate memberships and centres, adding the sums over the parts of the table."""
    encoded = items.parts.map(partial(_encoded, step), items.item_weights)
    centres = _alternated(step, centres, lambda at: encoded.total(partial(_sums, step, at)))
    return Fuzzy(step, centres, encoded.by_item(partial(_memberships, step, centres)))


def around_means(sample: Judged, labels: Indices) -> Fuzzy:
    """Run fuzzy c-means from these groups, with the highest m that keeps their centres apart.

    With many criteria, m = 2 draws every centre to the mean of all items.
    """
    step = sample.means_step
    part = _encoded(step, sample.cells, sample.item_weights)
    start = step.centres(step.sums(part[0], whole_memberships(labels), sample.item_weights))
    for fuzziness in _FUZZINESS:
        step = replace(step, fuzziness=fuzziness)
        centres = _alternated(step, start, partial(_sums, step, part=part))
        if (_gaps(step, centres) >= _DRAWN_TOGETHER * _gaps(step, start)).all():
            break
    return Fuzzy(step, centres, _memberships(step, centres, part))


def _alternated(step: Step[Any], centres: Floats, sums: Callable[[Floats], Floats]) -> Floats:
    for _ in range(_ROUNDS):
        before, centres = centres, step.centres(sums(centres))
        if (np.abs(centres - before) <= _SETTLED * np.maximum(before, 1)).all():
            break
    return centres


def _encoded(step: Step[Any], cells: KnownCells, item_weights: Floats) -> tuple[Any, Floats]:
    return step.encoded(cells), item_weights


def _sums(step: Step[Any], centres: Floats, part: tuple[Any, Floats]) -> Floats:
    return step.sums(part[0], step.memberships(part[0], centres), part[1])


def _memberships(step: Step[Any], centres: Floats, part: tuple[Any, Floats]) -> Floats:
    return step.memberships(part[0], centres).T


def _gaps(step: Means, centres: Floats) -> Floats:
    points = centres.T * np.sqrt(np.repeat(step.weights, len(centres) // len(step.weights)))
    return np.array([np.linalg.norm(a - b) for a, b in combinations(points, 2)])
