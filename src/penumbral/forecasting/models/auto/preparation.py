"""Bring series to the form that the filters take: recent, near 1 in size, and without outliers."""

import math
from dataclasses import dataclass, replace

import numpy as np

from penumbral.arrays import Floats
from penumbral.calendars.units import Flags
from penumbral.forecasting.models.auto.outliers import without_outliers
from penumbral.forecasting.models.histories import Histories, Positions
from penumbral.kernels import kernel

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
    """Series i lies from ``offsets[i]``, divided by ``unit[i]``. A gap for each step follows it."""

    raw: Floats
    cleaned: Floats
    """The same, with each outlier a gap."""
    offsets: Positions
    lengths: Positions
    known: Positions
    """How many of its points the filters are fitted to. The rest only move their state on."""
    h: int
    unit: Floats
    floored: Flags
    """Whether it is never negative."""
    latest: Floats
    """The last value, in the series' own units."""
    ruled_season: Positions
    """The length of a season that rules have taken out already; 0 for none."""

    def __len__(self) -> int:
        return len(self.lengths)

    @property
    def ahead(self) -> Positions:
        """For each series, the places of its steps."""
        return self.offsets[1:, np.newaxis] + np.arange(-self.h, 0)

    def last(self, values: Floats, count: int) -> Floats:
        """Return each series' last points among ``values``, with NaN before its start."""
        lags = np.arange(count, 0, -1)
        found = values.take(self.offsets[1:, np.newaxis] - self.h - lags, mode="clip")
        return np.where(lags > self.lengths[:, np.newaxis], np.nan, found)

    def in_units(self, forecasts: Floats) -> Floats:
        """Return a row of forecasts for each series in its units, without the dust of rounding."""
        unit, latest = self.unit[:, np.newaxis], self.latest[:, np.newaxis]
        values = forecasts * unit
        places = DIGITS - 1 - np.floor(np.log10(unit))
        decimal = 10.0 ** np.minimum(places, 22)  # Higher powers of ten are not exact.
        rounded = np.where(places < 22, np.rint(values * decimal) / decimal, values)
        rounded[np.abs(forecasts) < NOTHING] = 0
        return np.where(np.abs(values - latest) < 10.0**-DIGITS * unit, latest, rounded)


def recent(histories: Histories, lengths: Positions) -> tuple[Positions, Histories]:
    """Return the rows that have a value, and their histories from the first value that matters."""
    gaps = np.isnan(histories.values)
    if len(gaps) <= HISTORY_POINTS and not gaps.any() and histories.lengths.all():
        return np.arange(len(histories)), histories
    known = np.flatnonzero(~gaps)
    after = known.searchsorted(histories.stops)
    rows = np.flatnonzero(after > known.searchsorted(histories.starts))
    step = histories.frequency.days_a_step
    years = int(HISTORY_DAYS / step) if step * MOST_POINTS > HISTORY_DAYS else 0
    reach = max(HISTORY_POINTS, HISTORY_CYCLES * int(lengths.max(initial=0)), years)
    oldest = np.maximum(known[after[rows] - 1] + 1 - reach, histories.starts[rows])
    return rows, replace(histories[rows], starts=known[known.searchsorted(oldest)])


def prepare(histories: Histories, lengths: Positions, ruled_season: Positions) -> PreparedSeries:
    """Prepare histories that each have a value. ``lengths`` are those of the seasons to test."""
    sizes, h = histories.lengths, histories.h
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes + h, out=offsets[1:])
    raw, (unit, latest) = np.full(offsets[-1], np.nan), np.empty((2, len(sizes)))
    floored = ~histories.signed
    _lay_out(histories.values, histories.starts, sizes, offsets, raw, floored, unit, latest)
    cleaned = without_outliers(raw, offsets, sizes, unit, floored, lengths)
    # An outlier can swell the first unit, so the cleaned series gives the final one.
    _lay_out(cleaned, offsets, sizes, offsets, cleaned, floored, unit, np.empty_like(unit))
    units = unit.repeat(sizes + h)
    known = np.where(histories.fed < sizes, sizes - histories.fed, sizes)
    return PreparedSeries(
        raw / units, cleaned / units, offsets, sizes, known, h, unit, floored, latest, ruled_season
    )


@kernel
def _lay_out(
    values: Floats,
    starts: Positions,
    sizes: Positions,
    offsets: Positions,
    laid: Floats,
    floored: Flags,
    unit: Floats,
    latest: Floats,
) -> None:
    """Copy each series to its offset, and note its sign, its mean size and its last value."""
    for i in range(len(sizes)):
        total = count = 0.0
        for t in range(sizes[i]):
            laid[offsets[i] + t] = value = values[starts[i] + t]
            if not math.isnan(value):
                total, count, latest[i] = total + abs(value), count + 1, value
                floored[i] &= value >= 0
        unit[i] = total / count if total > 0 else 1.0
