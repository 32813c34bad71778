"""How many groups degrees and measurements hold, by the gaps between them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from penumbral.arrays import Floats, Indices, ratio
from penumbral.clustering.groups.cross_validation import whole_memberships
from penumbral.clustering.groups.k_means import LEAST_SCATTER, scatter
from penumbral.clustering.items import Items, Judged
from penumbral.clustering.linkages.agglomerate import distinct_count
from penumbral.clustering.space import Space, group_sums
from penumbral.sets.correlation import energies

_MOST_IN_TURN = 20
"""Every number of groups up to this is tried."""
_MOST_BY_JUMP, _JUMP = 200, 1.5
"""So is one up to the first, where the next merge is higher by the second as a factor."""
_LOOK_AHEAD = 3
"""A count is compared with this many finer ones."""
_CLEAR = 2.5
"""The strength from which a count stands out."""
_LEAST_ELBOW, _LEAST_SEPARATION = 1.5, 1.2
"""Below either, it does not, however strong it is."""
_UNKNOWN_ELBOW = 2.0
"""Stands in where the items are too few for any finer count."""
_HANDFUL = 8
"""The separation of two groups that hold this many items between them is halved."""


@dataclass(frozen=True, eq=False)
class Candidate:
    """A partition, with the three signs that its number of groups is right."""

    labels: Indices
    elbow: float
    """How many times more the last group lowered the scatter than the next few do."""
    separation: float
    cliff: float
    """How many times greater the separation is than with the next few counts."""

    @property
    def count(self) -> int:
        return int(self.labels.max()) + 1

    @property
    def strength(self) -> float:
        return float(np.cbrt(self.elbow) * self.separation * self.cliff)

    @property
    def stands_out(self) -> bool:
        """The signs together are strong, and none speaks against the count."""
        allowed = self.elbow >= _LEAST_ELBOW and self.separation >= _LEAST_SEPARATION
        return allowed and self.strength >= _CLEAR


def candidates(
    space: Space, linkage: Floats, partitions: Callable[[list[int]], dict[int, Indices]]
) -> list[Candidate]:
    """Score the ``partitions`` of the likely counts from 2. Items must not all be twins."""
    distinct = distinct_count(linkage)
    counts = [*range(2, min(_MOST_IN_TURN, distinct, max(2, len(space) // 3)) + 1)]
    counts += _count_at_jump(linkage)
    last = min(distinct, len(space) - 1)
    needed = {count + step for count in counts for step in range(-1, _LOOK_AHEAD + 1)}
    labels = partitions([count for count in needed if count <= last or count in counts])
    level = {
        count: np.log(scatter(space, found) + len(space) * space.blur)
        for count, found in labels.items()
    }

    apart = {count: separation(space, found) for count, found in labels.items() if count > 1}

    def judged(count: int) -> Candidate:
        ahead = min(_LOOK_AHEAD, last - count)
        if ahead < 1:
            return Candidate(labels[count], _UNKNOWN_ELBOW, apart[count], 1.0)
        later = (level[count] - level[count + ahead]) / ahead
        elbow = float((level[count - 1] - level[count]) / max(later, 1e-9))
        # Tiny groups are discounted to below 1, which would make a cliff of any count.
        finer = np.mean([max(apart[count + step], 1.0) for step in range(1, ahead + 1)])
        return Candidate(labels[count], elbow, apart[count], float(apart[count] / finer))

    return [judged(count) for count in counts]


def best_candidate(found: list[Candidate]) -> Candidate:
    """Return the finest partition that stands out, or else the coarsest of all."""
    return next((candidate for candidate in reversed(found) if candidate.stands_out), found[0])


def _count_at_jump(linkage: Floats) -> list[int]:
    """Return a count past those tried in turn, if the heights of the merges jump there."""
    heights = linkage[::-1, 2][_MOST_IN_TURN - 1 : min(_MOST_BY_JUMP, len(linkage) // 4)]
    jumps = heights[:-1] / np.maximum(heights[1:], 1e-12)
    return [_MOST_IN_TURN + 1 + int(jumps.argmax())] if (jumps >= _JUMP).any() else []


def separation(space: Space, labels: Indices) -> float:
    """Return the least distance between two groups, over the sum of their standard deviations.

    Both are taken along the line between the two centres. The halves of one normal cloud score
    1.32 and those of a uniform one 1.73, so a score above 2 means that a valley lies between.
    """
    distances = space.distances(space.centres(labels))
    return _separation(distances, space.answered, space.coarseness(labels), labels)


def answers_separation(sample: Judged, labels: Indices) -> float:
    """Return the same for votes, ratings and choices, from their known cells alone."""
    step, cells = replace(sample.means_step, fuzziness=1), sample.cells
    points = step.encoded(cells)
    centres = step.centres(step.sums(points, whole_memberships(labels), np.ones(1)))
    correlations, own, theirs = step.products(points, centres)
    answered = points.known @ sample.weights / sample.weights.sum()
    by_criterion = centres.T.reshape(centres.shape[1], len(sample.criteria), -1)
    # A step of the membership moves the non-membership too.
    variances = 2 * np.square(sample.weights * sample.steps) / 12
    coarseness = np.array([energies(by_criterion - one) @ variances for one in by_criterion])
    return _separation((own + theirs - 2 * correlations).T, answered, coarseness, labels)


def is_mere_step(sample: Items, labels: Indices) -> bool:
    """Say whether all that parts some two groups is one step of one criterion, as 2 from 3.

    A count or a yes-or-no column has nothing between its steps, which is no sign of groups.
    """
    if not isinstance(sample, Judged):
        return False
    cells = sample.cells.where(labels[sample.cells.rows] >= 0)
    lowest, highest = np.full((2, labels.max() + 1, len(sample.criteria)), np.nan)
    np.fmin.at(lowest, (labels[cells.rows], cells.columns), cells.values[:, 0])
    np.fmax.at(highest, (labels[cells.rows], cells.columns), cells.values[:, 0])
    for low, high in zip(lowest, highest, strict=True):
        gaps, asking = np.fmax(lowest - high, low - highest), sample.questionnaire.held_by
        for own in gaps[(gaps > 0).any(axis=1) & ~(gaps > 1.5 * sample.steps).any(axis=1)]:
            if len(set(asking[own > 0])) == 1:
                return True
    return False


def _separation(distances: Floats, shares: Floats, coarseness: Floats, labels: Indices) -> float:
    """Each item counts by its ``shares`` of the criteria, which are those that it answered."""
    items, sizes = np.arange(len(labels)), np.bincount(labels, shares)
    # As if each item were left out of its centre: else, with many criteria, any split looks clean.
    distances[items, labels] *= np.square(1 + 1 / np.maximum(sizes[labels] - shares, 1))
    answered = shares[:, None]
    margins = ratio((distances - distances[items, labels, None]) / 2, answered)
    counts = group_sums(answered**2, labels)
    means = ratio(group_sums(answered**2 * margins, labels), counts)
    variances = ratio(group_sums(answered**2 * (margins - means[labels]) ** 2, labels), counts)
    deviations = np.sqrt(variances + coarseness)
    scores = (means + means.T) / (deviations + deviations.T + LEAST_SCATTER)
    # Among a handful of items, wide gaps come by chance.
    scores /= 1 + _HANDFUL / np.maximum(sizes[:, None] + sizes, 1)
    np.fill_diagonal(scores, np.inf)
    return float(scores.min())
