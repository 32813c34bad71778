"""Describe each step ahead to the rules: where else it could lie, and what state its series is in.

A term is how far some other forecast lies from the filters'. A state is anything else, such as how
well that forecast has done so far ahead. All is measured on the root of a series that is never
negative, in the filters' past errors, and squashed by arcsinh: so rules carry between series.
The shipped rules were trained on exactly these numbers. After any change, train them again.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats
from penumbral.calendars.units import Flags
from penumbral.forecasting.models.auto.blend import Blend
from penumbral.forecasting.models.auto.own_past.regressions import (
    BY_ERRORS,
    BY_REGRESSION,
    LAST_MEAN,
    RECORD_ROWS,
    SUMMARIES,
    SUMMARY,
    autoregress,
    record_trials,
)
from penumbral.forecasting.models.auto.own_past.rivals import (
    ADJUSTED,
    ERRORS,
    FAST,
    GIVEN,
    LEVEL,
    RAW,
    RAW_ADJUSTED,
    RIVAL_SUBJECTS,
    RIVALS,
    SEASON,
    SEASONED,
    VALUES,
    ZERO,
    make_tracks,
    read_rivals,
    recipes,
)
from penumbral.forecasting.models.auto.preparation import PreparedSeries
from penumbral.forecasting.models.auto.season import CLEAR_EVIDENCE
from penumbral.forecasting.runs import Positions
from penumbral.kernels import CompiledAside, kernel

Singles = NDArray[np.float32]

SUBJECTS = (
    *RIVAL_SUBJECTS,
    *("patterns",) * 5,  # The two combinations of the rivals, and three autoregressions.
    *("trend",) * 3,  # The filters' three ways.
    *("season", "usual"),  # No season, and zero.
    *("latest",) * 4,  # Three quantiles of the last 12 values, and the very last.
    *("usual",) * 4,  # The same of the last 60, and their greatest.
    *("latest",) * 3,  # The last errors.
    *("short",) * 7,
    *("long",) * 7,
)
"""What each term stands for."""
TERMS = len(SUBJECTS)
_FITS, _WAYS, _RANKS, _LAST_ERRORS, _CYCLES = (RIVALS + place for place in (0, 5, 10, 18, 21))
_MOMENTS, _MEMORIES = 12, (0.75, 0.94, 0.992)  # Running sums, and what each keeps at a step.
_SCORES, _HABITS = TERMS, TERMS + 2 * RIVALS
_TRIALS = _HABITS + _MOMENTS * len(_MEMORIES)
_CYCLE_STATES = _TRIALS + SUMMARIES + 2
STEP = _CYCLE_STATES + 10
FEATURES = STEP + 14
LENGTH, GROWTH_SO_FAR, STEADINESS = STEP + 4, SEASONED - 1, _WAYS + 4
"""The features that tell a series' length, its long-run drift, and its size against its errors."""

MOST_ORDER = 10_000  # Of an autoregression, unless given: each has a lower limit of its own.
STEP_SETS = 7  # Triangles on the step ahead, which peak at 1, 3, 9 and so on. Each has its trials.
GROWTH = 1.4  # Of an error from one peak to the next, where there is no trial to tell.
MOST_TRIALS = 512
LEAST_READ, CYCLES_READ = 1200, 8  # Points, and cycles of the longest season.
NESTED = 14  # A long season of up to so many short ones is a week, not a year.
LEAST_CLOSED, MOST_CLOSED = 3, 12  # Cycles that show a closing day: all there are, within these.
NEARLY_CLOSED = 0.25  # As a share of the series' recent mean.
MOMENT_POINTS = 400  # Older points would add next to nothing to the running sums.
EXACT = 1e-7  # A smaller error, against the series' size, is rounding.
MOST = 1e4  # No term or state counts as larger.


class Situation(NamedTuple):
    """Some steps of some series: a series in each row, and a step in each column."""

    features: Singles  # The last axis has the terms, then the states.
    base: Floats  # The filters' forecast, as a root where the series is never negative.
    unit: Floats  # Twice their typical error, on that scale; 0 where the value is certain.
    floored: Flags  # A column.

    @property
    def usual_rate(self) -> Floats:
        """About the mean of a series that is never negative."""
        return self.base**2 + self.unit**2 / 4

    def values(self, scores: Floats | Singles) -> Floats:
        """Return the values that lie so many squashed units from the base; a last axis of each."""
        moved = self.base[..., np.newaxis] + self.unit[..., np.newaxis] * np.sinh(scores)
        return np.where(self.floored[..., np.newaxis], np.maximum(moved, 0) ** 2, moved)

    def scores(self, values: Floats) -> Floats:
        """Return how many squashed units from the base these values lie; NaN if it is certain."""
        roots = np.where(self.floored, np.sqrt(np.abs(values)), values)
        return np.arcsinh((roots - self.base) / np.where(self.unit > 0, self.unit, np.nan))


def cycles_of(lengths: Positions) -> tuple[int, int]:
    """Return the two shortest seasons, the second as a whole number of the first if it is long.

    >>> cycles_of(np.array([7, 365])), cycles_of(np.array([], int))
    ((7, 364), (1, 0))
    """
    short, long = [*lengths.tolist(), 0, 0][:2]
    return short or 1, round(long / short) * short if long > NESTED * short else long


def describe(
    series: PreparedSeries,
    blended: Blend,
    whole: Flags,
    steps: Positions,
    lengths: Positions,
    order: int = MOST_ORDER,
    sets: int = STEP_SETS,
) -> Situation:
    """Describe the ``steps``, from 1, after each series. ``whole`` marks the series of counts."""
    short, long = cycles_of(lengths)
    made, longest = recipes(short, long), int(series.lengths.max()) + series.h + 1
    paths = np.vstack(
        [series.raw, series.cleaned, blended.fitted, blended.seasonless, blended.ways]
    )
    np.sqrt(paths, out=paths, where=series.floored.repeat(series.lengths + series.h))
    facts = np.zeros((len(series), 4))
    facts[:, 0], facts[:, 1] = series.floored, whole / series.unit
    facts[:, 2 : 2 + len(lengths)] = blended.evidence[:, :2]
    features = np.zeros((*steps.shape, FEATURES), np.float32)
    base, unit = np.empty((2, *steps.shape))
    FIRST_RUN.wait()
    _describe(
        paths,
        series.offsets,
        series.lengths,
        facts,
        steps,
        short,
        long,
        order,
        *made,
        features,
        base,
        unit,
        np.empty((GIVEN + len(made.tracks), longest)),
        np.zeros((sets + 1, RECORD_ROWS, RIVALS)),
        np.empty((RIVALS + 2, MOST_TRIALS)),
        np.empty(MOST_TRIALS),
        np.empty(MOST_TRIALS, np.int64),
        np.empty((2, RIVALS, RIVALS)),
        np.empty((len(_MEMORIES) + 2, _MOMENTS)),
        *np.empty((2, 7, longest)),
    )
    np.arcsinh(features.clip(-MOST, MOST, out=features), out=features)
    return Situation(features, base, unit, series.floored[:, np.newaxis])


@kernel(fastmath=FAST)
def _describe(
    paths: Floats,
    offsets: Positions,
    lengths: Positions,
    facts: Floats,
    steps: Positions,
    short: int,
    long: int,
    order: int,
    track_recipes: Positions,
    rates: Floats,
    rivals: Positions,
    features: Singles,
    bases: Floats,
    units: Floats,
    tracks: Floats,
    records: Floats,
    guesses: Floats,
    values: Floats,
    lasts: Positions,
    products: Floats,
    moments: Floats,
    fits: Floats,
    room: Floats,
) -> None:
    week, ranks = long * (long <= NESTED * short), moments[-1]
    for i in range(len(lengths)):
        # Gaps at the end of a series count as steps ahead.
        stop = end = offsets[i] + lengths[i]
        while math.isnan(paths[0, end - 1]):
            end -= 1
        start = max(offsets[i], end - max(LEAST_READ, CYCLES_READ * max(short, long)))
        n, reach, floored, grain = end - start, offsets[i + 1] - end, facts[i, 0], facts[i, 1]
        zeros = _read(paths, start, n, reach, tracks, moments)
        error = (moments[1, 1] / moments[1, 0] + moments[2, 1] / moments[2, 0]) / 2 + 1e-12
        make_tracks(tracks, n, track_recipes, rates)

        # Try the rivals at the peak of each set on the step ahead.
        sets, typical = 0, error
        while sets < len(records) - 1 and 3**sets < 3 * reach:
            step, record = 3**sets, records[sets]
            tried = _choose_origins(tracks, n, step, short, week, lasts, values)
            if tried < (3 if sets else 1):
                break
            read_rivals(tracks, rivals, lasts[:tried], step, guesses)
            recent, ridge = max(min(short, 24), 6), 10.0 + 4 * min(step, 20)
            record_trials(guesses, len(rivals), values[:tried], recent, ridge, record, products)
            typical += (record[SUMMARY, 0] - typical) * tried / (tried + 2.0 * step)
            sets, record[SUMMARY, 0], typical = sets + 1, typical, typical * GROWTH
        records[-1, SUMMARY, 0] = error  # That record is blank, for a series without any trial.

        # Autoregress the values, the values without their seasons, and the changes in those.
        for t in range(n):
            room[6, t] = tracks[ADJUSTED, min(t + 1, n - 1)] - tracks[ADJUSTED, t]
        longest = week + short + 1 if week else max(2 * short + 2, 32) if short > 1 else 150
        for fit in range(3):
            source = tracks[fit, :n] if fit < 2 else room[6, : max(n - 1, 1)]
            most = min(n // (3 + fit), order, longest if fit == 0 else 48 if fit == 1 else 14)
            autoregress(source, most, fit == 2, fits[fit, :reach], fits[3 + fit], room)
        for wide in range(2):
            count = _in_order(tracks[RAW_ADJUSTED], n - 1, n // n, 12 + 48 * wide, values)
            ranks[4 * wide], ranks[4 * wide + 1] = (
                values[count // 10],
                values[-1 + count - count // 10],
            )
            ranks[4 * wide + 2] = (values[count // 2] + values[(count - 1) // 2]) / 2
            ranks[4 * wide + 3] = values[count - 1] if wide else tracks[RAW_ADJUSTED, n - 1]

        lasts[0] = n - 1
        for q in range(steps.shape[1]):
            step, row = steps[i, q] + stop - end, features[i, q]
            place = math.log(step) / math.log(3.0) + 1e-9
            low, high = min(int(place), sets - 1), min(int(place) + 1, sets - 1)
            one, other, far = records[low], records[high], (place - low) * (high > low)
            unit = 2 * (one[SUMMARY, 0] + far * (other[SUMMARY, 0] - one[SUMMARY, 0])) + 1e-12
            unit *= 1.0 if high > low else GROWTH ** (place - max(low, 0))
            base, season = paths[2, end - 1 + step], tracks[SEASON, n - 1 + step]
            per, shift = 1 / unit, season - base

            read_rivals(tracks, rivals, lasts[:1], step, guesses)
            for j in range(len(rivals)):
                term = (guesses[j, 0] - base) * per
                for k in range(0 if math.isnan(term) else 2):
                    row[j] = term
                    row[_SCORES + k * RIVALS + j] = 5 * (
                        one[k, j] + far * (other[k, j] - one[k, j])
                    )
                term = (guesses[LAST_MEAN, 0] - base) * per if math.isnan(term) else term
                for k in range(BY_ERRORS, BY_REGRESSION + 1 if j >= SEASONED else 0):
                    row[_FITS + k - BY_ERRORS] += term * (
                        one[k, j] + far * (other[k, j] - one[k, j])
                    )
            for k in range(3):
                before = (-base, shift, shift + tracks[ADJUSTED, n - 1])[k]
                row[_FITS + 2 + k] = (fits[k, step - 1] + before) * per
                row[_TRIALS + k] = 4 * fits[3 + k, step - 1] * per
                way, miss = paths[4 + k, end - 1 + step] - base, tracks[ERRORS, max(n - 1 - k, 0)]
                row[_WAYS + k] = 0.0 if math.isnan(way) else way * per
                row[_LAST_ERRORS + k] = 0.0 if math.isnan(miss) else miss * per
                _habits(moments[k], error, row[_HABITS + k * _MOMENTS :])
                size = math.sqrt(moments[k, 11] / moments[k, 0])
                row[_HABITS + k * _MOMENTS + 11] = (size - base) * per * floored
            row[_WAYS + 3], row[_WAYS + 4] = -season * per, -base * per * floored
            for k in range(8):
                row[_RANKS + k] = (ranks[k] + shift) * per
            for k in range(1, SUMMARIES):
                row[_TRIALS + 2 + k] = one[SUMMARY, k] + far * (other[SUMMARY, k] - one[SUMMARY, k])

            closed = False
            for k in range((short > 1) + (long > 1)):
                m, states = long if k else short, row[_CYCLE_STATES + 5 * k :]
                states[0], states[1], states[2] = m / 4, 2 * n / m, facts[i, 2 + k] / 2
                terms = row[_CYCLES + 7 * k :]
                if _same_place(tracks, n, step, m, base, per, error, terms, states, values):
                    closed |= facts[i, 2 + k] >= CLEAR_EVIDENCE

            states = row[STEP:]
            states[0], states[1], states[2], states[3] = step, step == 1, step > short, 4 * step / n
            states[4], states[5], states[6], states[7] = n / 4, stop - end, short == 1, long > week
            states[8], states[9], states[10], states[11] = unit / error, floored, zeros, grain > 0
            states[12] = (
                8 * (math.sqrt(base * base + grain) - abs(base) if floored else grain) * per
            )
            states[13] = floored * base * base / grain if grain else 0.0
            closed &= floored > 0 and base**2 < NEARLY_CLOSED * moments[1, 11] / moments[1, 0]
            bases[i, q], units[i, q] = base * (not closed), unit * (unit > EXACT and not closed)


@kernel(fastmath=FAST)
def _read(paths: Floats, start: int, n: int, reach: int, tracks: Floats, moments: Floats) -> int:
    """Write the given tracks and the running sums; count the zeros at the series' end."""
    zeros, before, newest = 0, 0.0, moments[len(_MEMORIES)]
    for k in range(moments.size):
        moments[k // _MOMENTS, k % _MOMENTS] = 0.0
    for t in range(n + reach):
        raw, value = paths[0, start + t], paths[1, start + t]
        fitted, level, gap = paths[2, start + t], paths[3, start + t], math.isnan(raw)
        tracks[ERRORS, t] = value - fitted
        if math.isnan(fitted):
            fitted = level = paths[3, start + n] if math.isnan(value) else value
        value = fitted if math.isnan(value) else value
        raw = value if gap else min(max(raw, -1e6), 1e6)
        season, error, last = fitted - level, value - fitted, max(t - 1, 0)
        tracks[VALUES, t], tracks[ADJUSTED, t], tracks[SEASON, t] = value, value - season, season
        tracks[RAW, t], tracks[RAW_ADJUSTED, t] = raw, raw - season
        tracks[LEVEL, last], tracks[ZERO, t] = level, 0.0
        if gap or t < n - MOMENT_POINTS:
            continue
        newest[0], newest[1], newest[2], newest[3] = 1.0, abs(error), error, error * abs(error)
        newest[4], newest[5], newest[6] = error * error, error * before, abs(season)
        newest[7], newest[8] = abs(value - season - tracks[ADJUSTED, last]), raw == 0
        newest[9], newest[10], newest[11] = raw == tracks[RAW, last], raw != value, raw * raw
        for k in range(len(_MEMORIES)):
            for j in range(_MOMENTS):
                moments[k, j] = _MEMORIES[k] * moments[k, j] + newest[j]
        zeros, before = (zeros + 1) * (raw == 0), error
    return zeros


@kernel(inline=True)
def _habits(sums: Floats, error: float, states: Singles) -> None:
    """Write the errors' size, bias, skew, tails and persistence, and the shares of odd values."""
    count, size, squares = sums[0], sums[1] + 1e-12, sums[4] + 1e-24
    states[0], states[1], states[2] = count / 4, 2 * size / count / error, 2 * sums[2] / size
    states[3], states[4] = 2 * sums[3] / squares, sums[4] * count / size / size
    states[5], states[6], states[7] = 2 * sums[5] / squares, sums[6] / size, sums[7] / size
    states[8], states[9], states[10] = (
        4 * sums[8] / count,
        4 * sums[9] / count,
        20 * sums[10] / count,
    )


@kernel
def _choose_origins(
    tracks: Floats, n: int, step: int, short: int, week: int, lasts: Positions, outcomes: Floats
) -> int:
    """Write the last point before each trial, newest first and ever further apart; count them."""
    room, most, count = n - step, min(96 + 8 * short, MOST_TRIALS), 0
    room -= week if 0 < 2 * week < room else short if room > short + max(short // 4, 3) else 0
    wanted = min(room, most)
    spare = min(room, max(4 * most, 6 * week, 12 * step)) - wanted
    for r in range(wanted):
        t = n - 1 - step - r - spare * r * r // (wanted * wanted)
        if not math.isnan(tracks[ERRORS, t + step] + (tracks[ERRORS, t] if t else 0.0)):
            lasts[count], outcomes[count] = t, tracks[VALUES, t + step]
            count += 1
    return count


@kernel
def _in_order(track: Floats, last: int, lag: int, most: int, ordered: Floats) -> int:
    """Sort up to ``most`` points, ``lag`` apart and up to ``last``; count them."""
    count = min(last // lag + 1, most)
    for k in range(count):
        place = k
        while place and ordered[place - 1] > track[last - k * lag]:
            ordered[place] = ordered[place - 1]
            place -= 1
        ordered[place] = track[last - k * lag]
    return count


@kernel(inline=True)
def _same_place(
    tracks: Floats,
    n: int,
    step: int,
    m: int,
    base: float,
    per: float,
    error: float,
    terms: Singles,
    states: Singles,
    ordered: Floats,
) -> bool:
    """Describe a step's place in the last cycles, outliers included. Tell if it always had 0."""
    raw, last = tracks[RAW], n - 1 - (-step % m)
    if last < 0:
        return False
    cycles, radius = (
        _in_order(raw, last, m, min(last // m + 1, CYCLES_READ), ordered),
        max(m // 16, 1),
    )
    near = sizes = count = misses = highest = 0.0
    for cycle in range(min(last // m + 1, MOST_CLOSED)):
        place = last - cycle * m
        highest = max(highest, abs(raw[place]))
        for t in range(max(place - radius, 0), min(place + radius + 1, n) * (cycle < cycles)):
            miss = 0.0 if math.isnan(tracks[ERRORS, t]) else tracks[ERRORS, t]
            near, sizes, count = near + tracks[VALUES, t], sizes + abs(miss), count + 1
            misses += miss / (1 + cycle) * (t == place)
    others = raw[last], raw[max(last - 1, 0)], raw[min(last + 1, n - 1)], near / count
    for k in range(4):
        terms[k] = (others[k] - base) * per
    terms[4], terms[5] = (ordered[0] - base) * per, (ordered[cycles - 1] - base) * per
    terms[6] = misses * per
    states[3] = 2 * sizes / count / error
    states[4] = 2 * (ordered[cycles - 1 - cycles // 4] - ordered[cycles // 4]) * per
    return highest == 0 and cycles >= LEAST_CLOSED


def describe_one_value() -> None:
    """Compile the kernels above, and no others."""
    values, one, flag, first = np.ones(2), np.ones(1), np.ones(1, bool), np.ones(1, np.int64)
    series = PreparedSeries(
        values, values, np.array([0, 2]), first, first, 1, one, flag, one, first
    )
    blended = Blend(values, values, np.ones((3, 2)), one, one, flag, np.ones((1, 0)))
    describe(series, blended, flag, first[np.newaxis], first[:0])


FIRST_RUN = CompiledAside(_describe, describe_one_value)
