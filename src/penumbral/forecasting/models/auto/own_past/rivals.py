"""Simple forecasts that rival the filters', each of which can be read off at any past origin.

A track is a running summary of a series, such as the weighted mean of the same place in the cycles
so far. A rival reads one track at the last place that matches its step, and may add a second.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from penumbral.arrays import Floats
from penumbral.forecasting.runs import Positions
from penumbral.kernels import kernel

FAST = {"contract", "reassoc", "nsz"}

# The tracks that are given. Outliers and gaps are filled by the filters; RAW keeps the outliers.
VALUES, ADJUSTED, RAW, RAW_ADJUSTED, ERRORS, SEASON, LEVEL, ZERO = range(8)
GIVEN = 8
_MEAN, _MEDIAN, _CHANGE, _SHARE = range(4)  # How a track is made.
_ADDED, _EACH_CYCLE, _AS_SHARE = range(3)  # How a rival's second track joins its first.

SEASONED = 9  # The first so many rivals take the filters' season. The very first is their level.
RIVALS = 37
RIVAL_SUBJECTS = (
    ("trend", "latest", "latest", "latest", "usual", "latest", "trend", "trend", "trend")
    + ("latest", "latest", "latest", "usual")
    + ("short",) * 11
    + ("long",) * 13
)


class Recipes(NamedTuple):
    """The tracks and the rivals for one pair of seasons."""

    tracks: Positions  # A row for each: how it is made, from which track, at which lag, less which.
    rates: Floats  # The weight of the newest value in each track that is a mean.
    rivals: Positions  # A row for each: a track, its lag, a second track, its lag, and the join.


@cache
def recipes(short: int, long: int) -> Recipes:
    """Return the recipes for a ``short`` season, 1 if none, and a ``long`` one, 0 if none."""
    tracks, rates, rivals = [], [], []

    def track(how: int, source: int, lag: int, other: int = 0, rate: float = 0.0) -> int:
        tracks.append((how, source, lag, other))
        rates.append(rate)
        return GIVEN + len(tracks) - 1

    def mean(source: int, rate: float, lag: int = 1) -> int:
        return track(_MEAN, source, lag, rate=rate)

    def rival(
        first: int, lag: int = 1, second: int = ZERO, join: int = _ADDED, at: int = 1
    ) -> None:
        rivals.append((first, lag, second, at, join))

    def levels(source: int) -> None:
        for each in (source, *(mean(source, rate) for rate in (0.4, 0.12, 0.02))):
            rival(each)

    rival(LEVEL)
    levels(ADJUSTED)
    rival(track(_MEDIAN, ADJUSTED, 1))
    changes = track(_CHANGE, ADJUSTED, 1, ADJUSTED)
    for rate in (0.3, 0.08, 0.005):
        rival(ADJUSTED, 1, mean(changes, rate), _EACH_CYCLE)
    levels(VALUES)
    for m in (short, long)[: (short > 1) + (long > 1)]:
        quick, profile, slow = (mean(VALUES, rate, m) for rate in (0.45, 0.2, 0.06))
        median = track(_MEDIAN, VALUES, m)
        for each in (VALUES, quick, profile, median):
            rival(each, m)
        # The same profiles, moved by how far the latest values lie from them.
        off, rate = track(_CHANGE, VALUES, m, median), min(1.5 / short, 0.2)
        rival(median, m, track(_MEDIAN, off, max(short // 8, 1)))
        rival(median, m, track(_SHARE, mean(off, rate), 1, mean(VALUES, rate)), _AS_SHARE)
        rival(VALUES, m, mean(track(_CHANGE, VALUES, m, VALUES), min(2 / m, 0.3)), _EACH_CYCLE)
        off = track(_CHANGE, VALUES, m, profile)
        rival(profile, m, off)
        rival(profile, m, lately := mean(off, 0.25))
        rival(profile, m, track(_SHARE, lately, 1, mean(VALUES, 0.25)), _AS_SHARE)
        rival(slow, m, mean(track(_CHANGE, VALUES, m, slow), min(1.5 / short, 0.15)))
        if m == long:
            rival(profile, m, off, at=short)
            rival(profile, m, mean(off, 0.3, short), at=short)
    return Recipes(np.array(tracks), np.array(rates), np.array(rivals))


@kernel(fastmath=FAST)
def make_tracks(tracks: Floats, n: int, recipes: Positions, rates: Floats) -> None:
    """Write each track over ``n`` points, with NaN where it has nothing to go by yet."""
    for j in range(len(recipes)):
        how, lag, made = recipes[j, 0], recipes[j, 2], tracks[GIVEN + j]
        source, other = tracks[recipes[j, 1]], tracks[recipes[j, 3]]
        if how == _CHANGE:
            for t in range(n):
                made[t] = source[t] - other[t - lag] if t >= lag else math.nan
        elif how == _SHARE:  # Of what was expected, and never beyond 1.
            for t in range(n):
                usual = other[t] - source[t]
                made[t] = source[t] * usual / (usual * usual + source[t] * source[t] / 4 + 1e-12)
        elif how == _MEDIAN:  # Of five.
            for t in range(n):
                a = source[t]
                b = source[t - lag] if t >= lag else a
                c = source[t - 2 * lag] if t >= 2 * lag else (a + b) / 2
                d = source[t - 3 * lag] if t >= 3 * lag else c
                e = source[t - 4 * lag] if t >= 4 * lag else (c + d) / 2
                f, g = max(min(a, b), min(c, d)), min(max(a, b), max(c, d))
                made[t] = a if math.isnan(e) else max(min(f, g), min(max(f, g), e))
        else:  # A plain mean at first, then a weighted one.
            start = count = 0
            while start < n:
                count += not math.isnan(source[start])
                rate = max(rates[j], 1 / max(count, 1))
                stop = min(start + (lag if count else 1), n) if rate > rates[j] else n
                for t in range(start, stop):
                    made[t] = (
                        (1 - rate) * made[t - lag] + rate * source[t] if count > 1 else source[t]
                    )
                start = stop


@kernel(fastmath=FAST)
def read_rivals(
    tracks: Floats, rivals: Positions, lasts: Positions, step: int, made: Floats
) -> None:
    """Write a row for each rival: its forecast ``step`` after each of the points ``lasts``."""
    for j in range(len(rivals)):
        first, second, join = tracks[rivals[j, 0]], tracks[rivals[j, 2]], rivals[j, 4]
        back, second_back = -step % rivals[j, 1], -step % rivals[j, 3]
        share = 1.0 * (join == _AS_SHARE)
        times = (step + back) / rivals[j, 1] if join == _EACH_CYCLE else 1 - share
        season = tracks[SEASON if j < SEASONED else ZERO]
        for r in range(len(lasts)):
            t = lasts[r]
            made[j, r] = math.nan
            if t >= max(back, second_back):
                moved = (times + share * first[t - back]) * second[t - second_back]
                made[j, r] = first[t - back] + moved + season[t + step]
