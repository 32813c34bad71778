"""Try the model on the end of a series: to size its intervals, and to notice odd latest points."""

import numpy as np

from penumbral.arrays import Floats
from penumbral.calendars.units import Flags
from penumbral.forecasting.intervals.spread import Spread
from penumbral.forecasting.intervals.trials import Trials
from penumbral.forecasting.models.auto.lags import looking_back
from penumbral.forecasting.models.auto.pipeline import Batch, Filtered
from penumbral.forecasting.models.auto.preparation import (
    INTERMITTENT,
    RECENT_POINTS,
    PreparedSeries,
)
from penumbral.forecasting.models.auto.rules.pooled_terms import steadied
from penumbral.forecasting.models.auto.season import CLEAR_EVIDENCE
from penumbral.forecasting.models.histories import Positions
from penumbral.forecasting.runs import Runs

ORIGINS = 48  # Past forecasts of a series. More cost time, and make the intervals no better.
REFITS = 3  # Among them. Between refits only the filters' states move on.
NESTED_REFITS = 16  # A day within a week drifts fast, and a stale one would overstate the errors.
# Pooled rules cost more than the filters at each origin. So they correct the past forecasts only
# where their gain would change the intervals, and then fewer origins are tried.
TELLING_GAIN, POOLED_ORIGINS = 0.04, 32
MOST_ODD = 14  # The latest points that may be odd, up to a fifth of the series.
YARDSTICK_ORIGINS = 60  # Forecasts before those points, whose errors they are measured by.
LEAST_YARDSTICK = 6  # With fewer errors at a step, nothing is odd there.
EACH_ODD, MEAN_ODD = 2.0, 3.5  # In standard errors.


def held_out_spread(batch: Batch, evidence: Floats, mean: Floats, doubt: Floats) -> Spread:
    """Return the spread around ``mean``, from forecasts of points that the filters had not seen."""
    series, histories, lengths = batch.series, batch.histories, batch.setup.lengths
    least, seasons_fit = _least_history(series.lengths, evidence, lengths)
    bounds = histories.starts, histories.stops
    pooled = batch.setup.pooled is not None and batch.setup.pooled.gain > TELLING_GAIN
    most = POOLED_ORIGINS if pooled else ORIGINS
    trials = Trials.among_values(series.cleaned, *bounds, histories.h, least, most)
    rows, counts, steps = trials.owners, np.diff(trials.offsets), np.arange(histories.h)
    starts = series.offsets[rows]
    past = np.empty((len(rows), histories.h))
    if (own := seasons_fit[rows]).any():
        nested = len(lengths) > 1 and lengths[1] % lengths[0] == 0
        blocks = -(-counts // (NESTED_REFITS if nested else REFITS))
        refit = Runs.of_lengths(counts).places % blocks[rows] == 0
        made = batch.filtered(rows[own], trials.origins[own], refit[own], histories.h)
        past[own] = batch.pooled(made) if pooled else made.forecasts
    # Where no earlier fit could see the season, the last cycle stands in for the model.
    cycles, stops = least[rows[~own], np.newaxis], starts + trials.origins
    past[~own] = looking_back(series.cleaned, starts[~own], stops[~own], cycles - steps % cycles)
    past = series.in_units(past, rows)
    if batch.rules.last:
        past = batch.rules.past.at(stops[:, np.newaxis] + steps).added_to(past)
    outliers = np.isnan(series.cleaned) & ~np.isnan(series.raw)
    return trials.spread(
        histories.values,
        *bounds,
        past,
        mean,
        unusual=outliers,
        doubt=doubt,
        signed=histories.signed,
    )


def _least_history(
    sizes: Positions, evidence: Floats, lengths: Positions
) -> tuple[Positions, Flags]:
    """Return the shortest history that can show the seasons found, and leaves points to try.

    Where barely two cycles leave none, return one cycle, and False.
    """
    least, fits = np.ones_like(sizes), np.ones(len(sizes), bool)
    for m, clear in zip(lengths.tolist(), evidence.T >= CLEAR_EVIDENCE, strict=True):
        room = clear & (sizes - 2 * m >= max(m // 4, 3))
        barely = clear & ~room & (least == 1)
        least[room], fits[room] = 2 * m, True
        least[barely], fits[barely] = m, False
    return least, fits


def count_odd_latest(batch: Batch, made: Filtered) -> Positions:
    """Count the latest points that all lie far to one side of the forecast made before them."""
    series = batch.series
    most = np.minimum(series.lengths // 5, MOST_ODD)
    found, own = np.zeros_like(most), np.flatnonzero(_suspects(series, made, most))
    if not len(own):
        return found
    n, most = series.lengths[own], most[own]
    counts = n - np.maximum(n - most - YARDSTICK_ORIGINS, n // 2)
    owners, places = np.arange(len(own)).repeat(counts), Runs.of_lengths(counts).places
    rows, left = own[owners], (counts[owners] - places)[:, np.newaxis]  # Points after each origin.
    forecasts = batch.filtered(rows, n[owners] - left[:, 0], places == 0, MOST_ODD).forecasts
    steps, floor = np.arange(MOST_ODD), series.floor[rows, np.newaxis]
    points = series.offsets[rows + 1, np.newaxis] - left + steps
    misses = steadied(series.raw.take(points, mode="clip"), floor) - steadied(forecasts, floor)
    usual = (left - steps > most[owners, np.newaxis]) & ~np.isnan(
        misses + series.cleaned.take(points, mode="clip")
    )
    squares, cases = (
        np.add.reduceat(np.where(usual, part, 0), Runs.of_lengths(counts).offsets[:-1])
        for part in (misses**2, 1)
    )
    # Few errors give an unsure yardstick, which is widened for it.
    some = np.maximum(cases, 1)
    errors = np.where(cases >= LEAST_YARDSTICK, np.sqrt(squares / some) * (1 + 4 / some), np.inf)
    late = np.flatnonzero((left[:, 0] <= most[owners]) & ~np.isnan(series.raw[points[:, 0]]))
    scores = np.where(steps < left[late], misses[late] / (errors[owners[late]] + 1e-6), np.nan)
    one_side = (np.fmin.reduce(scores, 1) > EACH_ODD) | (np.fmax.reduce(scores, 1) < -EACH_ODD)
    odd = late[one_side & (np.nansum(np.abs(scores) - MEAN_ODD, axis=1) > 0)]
    np.maximum.at(found, rows[odd], left[odd, 0])
    return found


def _suspects(series: PreparedSeries, made: Filtered, most: Positions) -> Flags:
    """Mark the series that end on an outlier or lately had a surprise, unless intermittent."""
    starts, stops = made.fits.offsets[:-1], series.offsets[1:]
    lags = np.arange(1, MOST_ODD + 1)[np.newaxis]
    surprises = looking_back(made.error_rules.surprise, starts, starts + series.lengths, lags)
    surprised = ((np.abs(surprises) > EACH_ODD) & (lags <= most[:, np.newaxis])).any(axis=1)
    since = np.maximum(stops - most - RECENT_POINTS, series.offsets[:-1])
    zeros, known = (
        np.diff(np.flatnonzero(marks).searchsorted([since, stops - most]), axis=0)[0]
        for marks in (series.raw == 0, ~np.isnan(series.raw))
    )
    suspects: Flags = (surprised | np.isnan(series.cleaned[stops - 1])) & (most > 0)
    return suspects & (zeros <= INTERMITTENT * known)
