"""Bring series to the form that the filters take: recent, near 1 in size, and without outliers."""

from dataclasses import dataclass, replace

import numpy as np

from penumbral.arrays import Floats
from penumbral.calendars.units import Flags
from penumbral.forecasting.models.auto.outliers import without_outliers
from penumbral.forecasting.models.histories import Histories, Positions

# The filters forget a point's error by a factor e in 300 steps, so older points have no effect.
HISTORY_POINTS = 20_000
HISTORY_CYCLES = 6  # Cycles of the longest season that are read, where that is more.
HISTORY_DAYS, MOST_POINTS = 1100, 60_000  # Or three years, for the calendar, if they are so few.
RECENT_POINTS = 100  # The latest points, among which zeros are counted.
ACTIVITY_POINTS = 24  # The latest points, which show how lively a series is now.
INTERMITTENT = 0.5  # The share of zeros above which a forecast is only a rate.
DIGITS = 13  # A forecast keeps this many digits of its series' size; the rest is rounding dust.
NOTHING = 1e-9  # A forecast below this share of its series' size is 0.


@dataclass(frozen=True, eq=False)
class PreparedSeries:
    """Series i is ``raw[offsets[i]:offsets[i + 1]]``, divided by ``unit[i]``."""

    raw: Floats
    cleaned: Floats
    """The same, with each outlier a gap."""
    offsets: Positions
    unit: Floats
    floor: Floats
    """0 for a series that was never negative, else minus infinity."""
    latest: Floats
    """The last value, in the series' own units."""
    ruled_season: Positions
    """The length of a season that rules have taken out already; 0 for none."""

    @property
    def lengths(self) -> Positions:
        return self.offsets[1:] - self.offsets[:-1]

    def in_units(self, forecasts: Floats, rows: Positions) -> Floats:
        """Return forecasts of these series in their own units, without the dust of rounding."""
        unit, latest = self.unit[rows, np.newaxis], self.latest[rows, np.newaxis]
        values = forecasts * unit
        places = DIGITS - 1 - np.floor(np.log10(unit))
        decimal = 10.0 ** np.minimum(places, 22)  # Higher powers of ten are not exact.
        rounded = np.where(places < 22, np.rint(values * decimal) / decimal, values)
        rounded[np.abs(forecasts) < NOTHING] = 0
        return np.where(np.abs(values - latest) < 10.0**-DIGITS * unit, latest, rounded)


def recent(histories: Histories, lengths: Positions) -> tuple[Positions, Histories]:
    """Return the rows that have a value, and their histories from the first value that matters."""
    known = np.flatnonzero(~np.isnan(histories.values))
    after = known.searchsorted(histories.stops)
    rows = np.flatnonzero(after > known.searchsorted(histories.starts))
    step = histories.frequency.days_a_step
    years = int(HISTORY_DAYS / step) if step * MOST_POINTS > HISTORY_DAYS else 0
    reach = max(HISTORY_POINTS, HISTORY_CYCLES * int(lengths.max(initial=0)), years)
    oldest = np.maximum(known[after[rows] - 1] + 1 - reach, histories.starts[rows])
    return rows, replace(histories[rows], starts=known[known.searchsorted(oldest)])


def prepare(
    values: Floats, offsets: Positions, lengths: Positions, signed: Flags
) -> PreparedSeries:
    """Prepare series that each have a value. ``lengths`` are those of the seasons to test.

    A ``signed`` series may turn negative, even if it never has.
    """
    starts, sizes = offsets[:-1], np.diff(offsets)
    floor = np.where(signed | (np.fmin.reduceat(values, starts) < 0), -np.inf, 0.0)
    known = np.flatnonzero(~np.isnan(values))
    latest = values[known[known.searchsorted(offsets[1:]) - 1]]
    # An outlier can swell the first unit, so the cleaned series gives the final one.
    rough = _mean_sizes(values, offsets)
    kept = ~np.isnan(without_outliers(values / rough.repeat(sizes), offsets, lengths, floor))
    unit = _mean_sizes(np.where(kept, values, np.nan), offsets)
    raw = values / unit.repeat(sizes)
    return PreparedSeries(raw, np.where(kept, raw, np.nan), offsets, unit, floor, latest, 0 * sizes)


def _mean_sizes(values: Floats, offsets: Positions) -> Floats:
    """Return each series' mean absolute value, or 1 where that is 0."""
    counts = np.add.reduceat(~np.isnan(values), offsets[:-1], dtype=np.int64)
    sizes = np.add.reduceat(np.fmax(np.abs(values), 0), offsets[:-1]) / np.maximum(counts, 1)
    return np.where(sizes > 0, sizes, 1.0)
