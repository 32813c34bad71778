"""Ward and average linkage of unit points by a chain of nearest neighbours, in O(n) memory.

A group is known by its size n, its mean m and its spread v, the mean of ‖x − m‖². For groups a
and b, with d = ‖m_a − m_b‖²:

- 1 − the mean coefficient between them is (d + v_a + v_b) / 2;
- the sum of squares that joining them adds is d · n_a n_b / (n_a + n_b).
"""

import numpy as np

from penumbral.arrays import Floats, Indices
from penumbral.clustering.linkages.rounds import Clusters, Merges
from penumbral.kernels import kernel
from penumbral.parallel import Progress

_STEPS_A_CALL = 100_000_000
"""Numbers scanned between two chances for Ctrl-C."""
_BLOCK = 512
"""Groups whose costs stay in the fastest cache during a scan."""


def chain_merges(left: Clusters, ward: bool, progress: Progress | None = None) -> Merges:
    """Return the merges that make one group, in no order. Average linkage starts from items."""
    count = len(left.sizes)
    # One column a group, so that a scan runs along contiguous memory: the mean, size, spread.
    groups = np.ascontiguousarray(np.vstack([left.means.T, left.sizes, np.zeros(count)]))
    members, chain, items = left.members.copy(), np.full(count + 1, -1), int(left.sizes.sum())
    pairs, costs = np.empty((2, count - 1), dtype=np.intp), np.empty(count - 1)
    step = max(1, _STEPS_A_CALL // groups.size)
    for start in range(0, count - 1, step):
        stop = min(start + step, count - 1)
        _merge_some(groups, members, chain, ward, pairs, costs, start, stop)
        if progress:
            progress(items**2 - (count - stop) ** 2, items**2 - 1)
    return pairs[0], pairs[1], costs


@kernel
def _merge_some(
    groups: Floats,
    members: Indices,
    chain: Indices,
    ward: bool,
    pairs: Indices,
    costs: Floats,
    start: int,
    stop: int,
) -> None:
    """Make merges ``start`` to ``stop``. ``chain`` holds columns of ``groups``, then −1."""
    scanned, length = np.empty(len(members)), 0
    while chain[length] >= 0:
        length += 1
    for merge in range(start, stop):
        active = len(members) - merge
        if length == 0:
            chain[0], length = 0, 1
        while True:
            nearest = _scan(groups, chain[length - 1], active, ward, scanned)
            if length > 1 and scanned[chain[length - 2]] <= scanned[nearest]:
                break
            # Only rounding can lead back into the chain, and then the last link is as good.
            if _place(chain, length, nearest) >= 0:
                break
            chain[length] = nearest
            length += 1
        costs[merge] = scanned[chain[length - 2]]
        length -= 2
        kept, freed = min(chain[length], chain[length + 1]), max(chain[length], chain[length + 1])
        pairs[0, merge], pairs[1, merge] = members[kept], members[freed]
        _join(groups, kept, freed, active - 1)
        members[freed] = members[active - 1]
        moved = _place(chain, length, active - 1)
        if moved >= 0:
            chain[moved] = freed
    chain[length] = -1


@kernel
def _scan(groups: Floats, group: int, active: int, ward: bool, costs: Floats) -> int:
    """Write the cost of joining ``group`` to each other group; return the cheapest."""
    size, spread = groups[-2, group], groups[-1, group]
    nearest, least = 0, np.inf
    for start in range(0, active, _BLOCK):
        stop = min(start + _BLOCK, active)
        block, sizes, spreads = costs[start:stop], groups[-2, start:stop], groups[-1, start:stop]
        block[:] = 0.0
        for axis in range(len(groups) - 2):
            own, theirs = groups[axis, group], groups[axis, start:stop]
            for i in range(len(block)):
                block[i] += (theirs[i] - own) * (theirs[i] - own)
        for i in range(len(block)):
            if ward:
                block[i] *= size * sizes[i] / (size + sizes[i])
            else:
                block[i] = (block[i] + (spread + spreads[i])) / 2
        for i in range(len(block)):
            if block[i] < least and start + i != group:
                nearest, least = start + i, block[i]
    return nearest


@kernel
def _join(groups: Floats, kept: int, freed: int, last: int) -> None:
    """Put the union in column ``kept``, and move column ``last`` into ``freed``."""
    groups[-2, kept] += groups[-2, freed]
    share, apart = groups[-2, freed] / groups[-2, kept], 0.0
    for axis in range(len(groups) - 2):
        gap = groups[axis, freed] - groups[axis, kept]
        groups[axis, kept] += share * gap
        apart += gap * gap
    groups[-1, kept] += share * (groups[-1, freed] - groups[-1, kept] + (1 - share) * apart)
    for axis in range(len(groups)):
        groups[axis, freed] = groups[axis, last]


@kernel
def _place(chain: Indices, length: int, group: int) -> int:
    for place in range(length):
        if chain[place] == group:
            return place
    return -1
