"""Find points that leap away from their neighbours and come back.

The filters skip them. The rules still see them, and judge whether they will come again.
"""

import math

import numpy as np

from penumbral.arrays import Floats
from penumbral.calendars.units import Flags
from penumbral.forecasting.models.auto.averages import running_totals
from penumbral.forecasting.models.histories import Positions
from penumbral.kernels import kernel

REACH = 24  # A jump is compared with those up to this many steps away.
LEAST_JUMPS = 4  # With fewer to compare with, nothing is an outlier.
ENOUGH_JUMPS = 12  # With fewer to compare with, the bar rises.
WIDEST = 2  # A longer stay counts as a level.
LEAP = 5.5  # In mean jumps: about six standard deviations of white noise.
LONGEST_CYCLE = 340  # A week of half hours. A year of days does not repeat to the day.
LOOKS = 3  # A large outlier hides a smaller one beside it, so the search is repeated.


def without_outliers(
    values: Floats,
    offsets: Positions,
    sizes: Positions,
    unit: Floats,
    floored: Flags,
    lengths: Positions,
) -> Floats:
    """Return a copy in which each outlier is a gap. ``unit`` is each series' mean size."""
    cleaned, room = values.copy(), np.empty((5, int(sizes.max()) + 5))
    _clean(cleaned, offsets, sizes, unit, floored, lengths, *room)
    return cleaned


@kernel
def _clean(
    values: Floats,
    offsets: Positions,
    sizes: Positions,
    unit: Floats,
    floored: Flags,
    lengths: Positions,
    jumps: Floats,
    surprises: Floats,
    work: Floats,
    sums: Floats,
    counts: Floats,
) -> None:
    for i in range(len(sizes)):
        own, n, cycle = values[offsets[i] :], sizes[i], 0
        for m in lengths:
            if m <= LONGEST_CYCLE and (3 if cycle else 2) * m <= n:
                cycle = m
        for _ in range(LOOKS):
            # A series of n points has n + 1 jumps: the first and the last are unknown.
            before = jumps[n] = math.nan
            for t in range(n):
                now = math.sqrt(own[t] / unit[i]) if floored[i] else own[t] / unit[i]
                # A run of zeros says nothing about how large a demand may be.
                jumps[t], before = math.nan if now == before == 0 else now - before, now
            _less_the_usual(jumps, n + 1, cycle, surprises, work)
            running_totals(work, n + 1, sums, counts)
            if not _mark_leaps(own, surprises[: n + 1], work, sums, counts):
                break


@kernel(inline=True)
def _less_the_usual(jumps: Floats, stop: int, m: int, surprises: Floats, sizes: Floats) -> None:
    """Write each jump less the nearer median of those at its place in the four nearest cycles."""
    usual = sizes[stop:]
    for t in range(stop):
        count = 0
        for k in range(2, 10 if m else 2):
            other = t + m * (k // 2) * (1 - 2 * (k % 2))
            if count < 4 and 0 < other < stop and not math.isnan(jumps[other]):
                place = count
                while place and usual[place - 1] > jumps[other]:
                    usual[place] = usual[place - 1]
                    place -= 1
                usual[place] = jumps[other]
                count += 1
        low = jumps[t] - (usual[(count - 1) // 2] if count > 1 else 0.0)
        high = jumps[t] - (usual[count // 2] if count else 0.0)
        surprises[t] = low if abs(low) < abs(high) else high
        sizes[t] = abs(surprises[t])


@kernel
def _dwarfs_the_rest(surprises: Floats, lone: int) -> bool:
    """Judge a leap that has one neighbour, and so may be the start of a new level.

    It is an outlier sooner in a series whose jumps are usually taken back.
    """
    greatest = squares = products = previous = 0.0
    for t in range(max(lone - 4 * REACH, 0), min(lone + 4 * REACH, len(surprises))):
        jump = 0.0 if t == lone or math.isnan(surprises[t]) else surprises[t]
        greatest = max(greatest, abs(jump))
        squares += jump * jump
        products += jump * previous
        previous = jump
    return abs(surprises[lone]) > (2 if products < -0.25 * squares else 8) * greatest


@kernel(inline=True)
def _mark_leaps(
    values: Floats, surprises: Floats, sizes: Floats, sums: Floats, counts: Floats
) -> int:
    """Turn leaps into gaps, and count them."""
    n, marked = len(surprises) - 1, 0
    for t in range(n):
        start, stop = max(t - REACH, 0), min(t + REACH + 2, n + 1)
        others = counts[stop] - counts[t + 2] + counts[t] - counts[start]
        bar = LEAP * (sums[stop] - sums[t + 2] + sums[t] - sums[start]) / others + 1e-6
        bar *= max(ENOUGH_JUMPS / others, 1.0)
        lone = t + 1 if math.isnan(sizes[t]) else t
        if others < LEAST_JUMPS or not sizes[lone] > bar or math.isnan(values[t]):
            continue
        width = 0
        for back in range(min(t + WIDEST, n), t, -1):
            if sizes[back] > bar and 1 / 3 < -surprises[back] / surprises[t] < 3:
                width = back - t
        beside_zeros = values[t] == 0 and 0 < t < n - 1
        if width == 0 and math.isnan(sizes[t] + sizes[t + 1]) and not beside_zeros:
            width = 1 if _dwarfs_the_rest(surprises, lone) else 0
        for outlier in range(t, t + width):
            values[outlier] = math.nan
        marked += width
    return marked
