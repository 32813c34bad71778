"""Ward's merges in rounds: each round joins all groups that are each other's nearest.

A join never brings a third group nearer, so these are the merges that the method would make one
at a time, and a group's nearest stays its nearest until one of the two is joined. A tile of
float32 products rules out most pairs, and the rest are measured in float64.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats, Indices
from penumbral.kernels import kernel
from penumbral.parallel import Progress, run_chunks

Singles = NDArray[np.float32]

_TILE_ROWS, _TILE_COLUMNS, _LANES = 128, 1024, 128
"""A tile fits the processor's cache, and is tested a run of ``_LANES`` at a time."""
_ROUNDING = 2.0**-22
"""Four times the relative error of one operation in float32."""
_MOST_SEARCHES_A_MERGE = 40
"""Past this, most groups are waiting for one hub, and a chain does better."""


class Clusters(NamedTuple):
    """Groups by their means and sizes, each known by one of its items."""

    means: Floats
    sizes: Floats
    members: Indices


Merges = tuple[Indices, Indices, Floats]
"""An item of either side of each merge, and its cost."""


def merge_in_rounds(groups: Clusters, progress: Progress | None) -> tuple[Clusters, list[Merges]]:
    """Merge for as long as the rounds pay. Return the groups that are left, and the merges."""
    means, sizes, members = groups.means.copy(), groups.sizes.copy(), groups.members
    count, merges = len(sizes), []
    nearest, costs, stale = np.zeros(count, np.intp), np.zeros(count), np.arange(count)
    while len(sizes) > 1:
        nearest[stale], costs[stale] = _nearest(Clusters(means, sizes, members), stale)
        places = np.arange(len(sizes))
        kept = np.flatnonzero((nearest[nearest] == places) & (places < nearest))
        freed = nearest[kept]
        merges.append((members[kept], members[freed], costs[kept]))
        sizes[kept] += sizes[freed]
        means[kept] += (sizes[freed] / sizes[kept])[:, None] * (means[freed] - means[kept])
        is_joined, stays = np.zeros(len(sizes), bool), np.ones(len(sizes), bool)
        is_joined[kept] = is_joined[freed] = True
        stays[freed] = False
        stale = np.flatnonzero(is_joined[nearest][stays])
        nearest, costs = (np.cumsum(stays) - 1)[nearest[stays]], costs[stays]
        means, sizes, members = means[stays], sizes[stays], members[stays]
        if progress:
            progress(count**2 - len(sizes) ** 2, count**2 - 1)
        if len(stale) >= _MOST_SEARCHES_A_MERGE * len(kept):
            break
    return Clusters(means, sizes, members), merges


def _nearest(groups: Clusters, rows: Indices) -> tuple[Indices, Floats]:
    """Return the cheapest partner of each of these groups, and the cost."""
    offsets = groups.means - groups.means.mean(axis=0)
    # With the squares shrunk by more than any rounding, left · right is at most ‖a − b‖².
    squares = np.einsum("ij,ij->i", offsets, offsets) * (1 - (offsets.shape[1] + 4) * _ROUNDING)
    ones = np.ones(len(squares))
    left = np.column_stack([offsets[rows], squares[rows], ones[rows]]).astype(np.float32)
    right = np.column_stack([-2 * offsets, ones, squares]).astype(np.float32)
    inverses = (1 / groups.sizes).astype(np.float32)
    nearest, costs = np.zeros(len(rows), np.intp), np.full(len(rows), np.inf)

    def search(first: int, last: int) -> None:
        own = rows[first:last], nearest[first:last], costs[first:last]
        for start in range(0, len(right), _TILE_COLUMNS):
            floors = left[first:last] @ right[start : start + _TILE_COLUMNS].T
            _lower(floors, start, inverses, groups, *own)

    run_chunks(search, len(rows), _TILE_ROWS)
    return nearest, costs


@kernel(fastmath={"reassoc", "contract"})
def _lower(
    floors: Singles,
    start: int,
    inverses: Singles,
    groups: Clusters,
    rows: Indices,
    nearest: Indices,
    costs: Floats,
) -> None:
    """Measure the pairs of a tile whose floors do not rule them out, and keep the cheapest."""
    means, sizes, _ = groups
    for place in range(len(rows)):
        row = rows[place]
        for first in range(0, floors.shape[1], _LANES):
            run, theirs = floors[place, first : first + _LANES], inverses[start + first :]
            bound, own, is_open = (
                np.float32(costs[place] * (1 + 4 * _ROUNDING)),
                inverses[row],
                False,
            )
            for lane in range(len(run)):
                is_open |= run[lane] <= bound * (own + theirs[lane])
            for lane in range(len(run) if is_open else 0):
                other = start + first + lane
                if other == row or run[lane] > bound * (own + theirs[lane]):
                    continue
                square = 0.0
                for axis in range(means.shape[1]):
                    square += (means[row, axis] - means[other, axis]) ** 2
                cost = square * (sizes[row] * sizes[other] / (sizes[row] + sizes[other]))
                # Ties go by a key that both sides agree on, so that many twins pair off at once.
                is_tie = cost == costs[place] and row ^ other < row ^ nearest[place]
                if cost < costs[place] or is_tie:
                    nearest[place], costs[place] = other, cost
                    bound = np.float32(cost * (1 + 4 * _ROUNDING))
