"""What it means that a series has no value at some time: a zero, a late report, or its end."""

from dataclasses import replace

import numpy as np
import polars as pl

from penumbral.arrays import Floats
from penumbral.calendars.frequency import Frequency
from penumbral.calendars.steps import advance, period_bounds, spell, steps_between
from penumbral.calendars.units import DAY, Flags, Integers
from penumbral.errors import InputError, counted, option
from penumbral.tables.series import grid
from penumbral.tables.series.points import Ended, Points
from penumbral.tables.words import DASHES

INVALID = (
    *("invalid", "not valid", "error", "fault", "faulty", "bad", "missing", "no data", "offline"),
    *("ungültig", "fehler", "fehlerhaft", "gestört", "invalide", "erreur", "inválido", "ongeldig"),
)
"""The marks that say that a row holds no reading."""

_MANY, _FEWEST_RUNS = 0.1, 3
"""Absent steps may be zeros from this share on. One or two runs of them are an outage."""
_STRAY_ZEROS = 0.02
"""An export without zero rows may yet have so many for each absent step: a sale and its return."""
_NEAR_ZERO, _SMALL = 5, 50
"""In multiples of their common unit: the least value of small counts, or else their median."""
_LATE_STEPS, _LATE_TIME = 3, 14 * DAY
"""A report may be late by either of these."""
_FAR_LONGER, _ROWS_TO_JUDGE = 3, 8
"""By chance, one silence in 100 is three times the longest among 8 rows. Fewer rows need more."""
_MISSED_ROWS, _RARE = 5, 0.01
"""Where so many events were due, none come in less than one case in 100."""
_FEWEST_CURRENT = 0.2
"""Unless most series go on, or this share ends together, a table has no common present."""


def _cells_like(points: Points, marks: tuple[str, ...]) -> Flags:
    """Mark the points without a value whose cell, or "" for a blank, is one of ``marks``."""
    found, unknown = np.zeros(len(points), bool), np.flatnonzero(np.isnan(points.values))
    columns = points.value_column(unknown)
    for column in np.unique(columns):
        own = unknown[columns == column]
        cells = points.table[points.columns.values[column]].gather(points.rows[own])
        found[own] = cells.cast(pl.String).fill_null("").is_in(marks).to_numpy()
    return found


def without_blanks(points: Points) -> Points:
    """Leave out the blank cells, which say no more than absent rows do."""
    return points.take(~_cells_like(points, ("",)))


def refuse_possible_zeros(points: Points, frequency: Frequency) -> None:
    """Ask where values near 0 never are 0, and many steps are absent, blank or a dash."""
    starts = points.offsets[:-1]
    spans = 1 + steps_between(points.times[starts], points.last_times, frequency, points.dated)[0]
    known = np.add.reduceat(~np.isnan(points.values), starts)
    zeros = np.count_nonzero(points.values == 0)
    if (known > (1 - _MANY) * spans).all() or zeros > _STRAY_ZEROS * (spans - known).sum():
        return
    dashes = _cells_like(points, DASHES)
    stated = points.take(~(dashes | _cells_like(points, ("",))))
    steps, starts = _strides(stated, frequency), stated.offsets[:-1]
    rows, absent = np.diff(stated.offsets), _scattered_absences(stated, steps, frequency)
    doubtful = absent >= _MANY * (rows + absent)
    # Repeated times have a message of their own.
    if not (doubtful := doubtful & (np.minimum.reduceat(steps, starts) > 0)).any():
        return
    doubtful &= _are_near_zero(stated, may_be_large=2 * dashes.sum() > absent.sum())
    before = np.flatnonzero((steps > 1) & stated.spread(doubtful))
    if len(before) < _FEWEST_RUNS:
        return
    count = (steps[before] - 1).sum()
    raise InputError(
        f"{points.table.title} {'hardly ever' if zeros else 'never'} has a 0, and {count:,} steps "
        f"({frequency.name}) have "
        f"{'a dash or ' * bool(dashes.any())}no value, as after {stated.when(before[0])} in "
        f"{stated.name(before[0])!r}. If these are zeros, give {option('gaps', 'zero')}. If they "
        f"are not known, give {option('gaps', 'unknown')}."
    )


def _strides(points: Points, frequency: Frequency) -> Integers:
    """Return the steps from each point to the next of its series; 1 after the last."""
    return np.append(grid.steps_to_next(points, frequency)[0], 1)


def _scattered_absences(points: Points, steps: Integers, frequency: Frequency) -> Floats:
    """Count each series' absent steps, but for its longest outage and its own closed times."""
    starts, rows = points.offsets[:-1], np.diff(points.offsets)
    due = np.add.reduceat(steps, starts) - np.maximum.reduceat(steps, starts) + 1.0
    if (a_week := frequency.steps_a_week) > 1:
        slots = np.unique(points.spread(starts) * a_week + (np.cumsum(steps) - steps) % a_week)
        is_habit = np.add.reduceat(steps, starts) > 3 * a_week
        due *= np.where(
            is_habit, np.diff(np.searchsorted(slots, points.offsets * a_week)) / a_week, 1
        )
    return due - rows


def _are_near_zero(points: Points, may_be_large: bool) -> Flags:
    """Tell for which series 0 would be no odd value. Accountants write any zero as a dash."""
    thousandths = np.round(np.abs(points.values).clip(max=1e12) * 1_000)
    whole = np.nan_to_num(thousandths).astype(np.int64)
    unit = np.maximum(np.gcd.reduceat(whole, points.offsets[:-1]), 1)
    sizes = pl.Series("size", thousandths / points.spread(unit), nan_to_null=True)
    size = pl.col("size")
    is_spread = (size.mean() <= 2 * size.std()) & ((size.median() <= _SMALL) | may_be_large)
    by_series = sizes.to_frame().group_by(pl.Series("series", points.series), maintain_order=True)
    return by_series.agg(((size.min() <= _NEAR_ZERO) | is_spread).fill_null(False))[
        "size"
    ].to_numpy()


def invalid_marks(points: Points, gaps: str | None) -> tuple[str, ...]:
    """Return the marks of rows without a reading. One on closing zeros alone may be such."""
    marks, index = _marks(points), np.arange(len(points))
    last = np.maximum.reduceat(np.where(points.values == 0, -1, index), points.offsets[:-1])
    closing = pl.Series(index > points.spread(last))
    is_own = closing & ~marks.is_in([*marks.filter(~closing).unique(), *INVALID, ""])
    if is_own.sum() < _FEWEST_RUNS or closing.all() or gaps == "zero":
        return INVALID
    if gaps is None:
        first = is_own.arg_true()[0]
        raise InputError(
            f"{points.table.place(points.rows[first], points.columns.status)}: from here on each "
            f"value is 0 and marked {marks[first]!r}. If these are no readings, give "
            f"{option('gaps', 'unknown')}. If they are zeros, give {option('gaps', 'zero')}."
        )
    return (*INVALID, *marks.filter(is_own).unique().sort())


def without_invalid(points: Points, invalid: tuple[str, ...]) -> Points:
    """Take the values of the rows that have one of these marks as not known."""
    marked = _marks(points).is_in(invalid).to_numpy() & ~np.isnan(points.values)
    if not marked.any():
        return points
    return replace(points, values=np.where(marked, np.nan, points.values)).noting(
        f"Column {points.columns.status!r} marks {counted(int(marked.sum()), 'value')} as no "
        f"reading, from {points.when(int(marked.argmax()))} on: taken as not known."
    )


def _marks(points: Points) -> pl.Series:
    name = str(points.columns.status)
    marks = points.table.text(name).str.to_lowercase().fill_null("")
    if name.lower().endswith("valid"):
        marks = marks.replace(["false", "no", "n", "0"], INVALID[0])
    return marks.gather(points.rows)


def have_ended(points: Points, frequency: Frequency, last: int) -> Flags:
    """Tell which series have been silent, up to ``last``, for far longer than ever before."""
    known = points.take(~np.isnan(points.values)) if np.isnan(points.last_values).any() else points
    if not (overdue := _are_overdue(known.last_times, last, frequency, points.dated)).any():
        return overdue
    known = known.take(~np.isnan(known.values))
    steps, starts = _strides(known, frequency), known.offsets[:-1]
    factor = _FAR_LONGER * np.maximum(_ROWS_TO_JUDGE / np.add.reduceat(steps > 0, starts), 1)
    silence = _steps_to(known.last_times, last, frequency, points.dated)
    return overdue & (silence > factor * np.maximum.reduceat(steps, starts))


def _are_overdue(ends: Integers, last: int, frequency: Frequency, dated: bool) -> Flags:
    """Tell which ends lie further before ``last`` than a late report's would."""
    is_long = last - ends > _LATE_TIME * dated
    return is_long & (_steps_to(ends, last, frequency, dated) > _LATE_STEPS)


def _steps_to(ends: Integers, last: int, frequency: Frequency, dated: bool) -> Integers:
    return steps_between(ends, np.full(len(ends), last), frequency, dated)[0]


def shares_a_present(points: Points, frequency: Frequency, last: int) -> bool:
    """Whether the series run side by side, unlike a collection of series from various times."""
    ended, ends = have_ended(points, frequency, last), points.last_times
    if ended.mean() < 0.5:
        return True
    # A few mistyped dates, or a series of longer steps, do not show that the table went on.
    since = ends[ended].max(keepdims=True)
    went_on = 2 * len(np.unique(points.times[points.times > since]))
    is_current = _steps_to(ends, last, frequency, points.dated) <= 1
    return bool(
        went_on >= _steps_to(since, last, frequency, points.dated)[0]
        and (is_current & ~ended).mean() >= _FEWEST_CURRENT
    )


def without_ended(points: Points, frequency: Frequency, last: int) -> Points:
    """Set aside the series that have ended, and keep what each had reported."""
    if not (ended := have_ended(points, frequency, last)).any():
        return points
    known = points.take(~np.isnan(points.values))
    ends = {
        known.name(start): Ended(known.times[start:stop].copy(), known.values[start:stop].copy())
        for start, stop in zip(known.offsets[:-1][ended], known.offsets[1:][ended], strict=True)
    }
    return replace(points, ended=ends).reject(
        points.offsets[:-1][ended],
        lambda at: (
            f"{points.name(at)!r} has ended: it has had no value since "
            f"{spell(ends[points.name(at)].times[-1], points.dated)}, which is far longer than "
            f"ever before. To forecast it all the same, give {option('gaps', 'unknown')}, or "
            f"{option('gaps', 'zero')} if nothing came."
        ),
    )


def late_series(events: Points, frequency: Frequency, last: int) -> Integers:
    """Return the series that are too busy for their silence up to ``last`` to be a quiet spell."""
    firsts, ends = events.offsets[:-1], events.last_times
    tick = DAY if events.dated and not (events.times % DAY).any() else 1
    due = np.diff(events.offsets) / (ends - events.times[firsts] + tick) * (last - ends)
    starts = period_bounds(events.times, frequency, events.dated)[0]
    is_new = np.r_[True, (np.diff(starts) != 0) | ~events.continues]
    periods = replace(events, times=starts).take(is_new)
    steps = _strides(periods, frequency)
    filled, empty = np.diff(periods.offsets), _scattered_absences(periods, steps, frequency).clip(0)
    # Events may come in lumps, as the lines of an order do. Then empty periods are common.
    silent = _steps_to(periods.last_times, last, frequency, events.dated).clip(1)
    is_steady = (filled > np.maximum(empty, _LATE_STEPS)) & (
        (empty / (empty + filled)) ** silent < _RARE
    )
    return events.series[firsts[is_steady & (due >= _MISSED_ROWS)]]


def with_zeros(
    points: Points, frequency: Frequency, span: tuple[int, int] | None, late: Integers
) -> Points:
    """Give each absent step a 0, also before and after a series, within the table's ``span``."""
    longer = points if span is None else _with_zeros_at_ends(points, frequency, span, late)
    full = grid.with_zero_for_absent(longer, frequency)
    if len(full) <= len(points):
        return full
    return full.noting(f"{counted(len(full) - len(points), 'period')} without rows: taken as 0.")


def _with_zeros_at_ends(
    points: Points, frequency: Frequency, span: tuple[int, int], late: Integers
) -> Points:
    """Run each series that is not late on to the end, and back to the start unless it is new.

    Starting each at its first sale would leave out a spell of zeros, and raise its mean.
    """

    def after(at: Integers, steps: Integers) -> Integers:
        if not points.dated:
            return points.times[at] + steps * frequency.count
        return advance(points.times, points.offsets, at, steps, frequency)

    firsts, lasts = points.offsets[:-1], points.offsets[1:] - 1
    back, on = (
        _steps_to(points.times[at], bound, frequency, points.dated)
        for at, bound in zip((firsts, lasts), span, strict=True)
    )
    back = np.minimum(back + (after(firsts, back) < span[0]), 0)
    on = np.maximum(on - (after(lasts, on) > span[1]), 0) * ~np.isin(points.series[lasts], late)
    pauses = np.maximum.reduceat(_strides(points, frequency), firsts) - 1
    # No model can use one point, so a series that has just begun gets the step before.
    least = np.maximum(back, -1) * ((firsts == lasts) & (on == 0))
    back = np.where(-back <= _FAR_LONGER * pauses, back, least)
    ends, steps = np.c_[firsts, lasts].ravel(), np.c_[back, on].ravel()
    ends, steps = ends[steps != 0], steps[steps != 0]
    places = ends + (steps > 0)
    longer = points.take(np.insert(np.arange(len(points)), places, ends))
    added = places + np.arange(len(ends))
    longer.times[added], longer.values[added] = after(ends, steps), 0
    return longer
