"""Size intervals from a model's out-of-sample errors, for the naive and the published models.

A model forecasts from several past origins, and the size of its errors at each step ahead is
smoothed by a rising curve. ``distributions`` turns those scales into quantiles.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats, ratio
from penumbral.forecasting.intervals.distributions import gamma_quantiles, student_quantiles
from penumbral.forecasting.intervals.outcomes import TrialOutcomes
from penumbral.forecasting.intervals.spread import Spread, shapes_of
from penumbral.forecasting.intervals.step_errors import (
    MOST_FREEDOM,
    base_rates,
    gamma_errors,
    steadying_powers,
    student_errors,
)
from penumbral.forecasting.intervals.total_errors import skew_excess, total_scales
from penumbral.forecasting.runs import Positions, Runs, batches
from penumbral.parallel import run_chunks

Flags = NDArray[np.bool_]

MOST_ORIGINS = 64  # More would hardly change the intervals.
TRIED_HORIZONS, TRIED_POINTS = 24, 200  # Origins reach back by the greater of these.
RECENT_POINTS = 100  # Where zeros are counted.
COMMON_ZEROS = 0.03  # With this share of zeros, errors are those of a rate.
STUDENT_DEVIATION = (MOST_FREEDOM / (MOST_FREEDOM - 2)) ** 0.5  # Against its scale.
_CHUNK_CELLS = 150_000  # Errors and values measured at once: few enough for the processor's cache.


@dataclass(frozen=True, eq=False)
class Trials:
    """Series i is tried with the lengths ``origins[offsets[i]:offsets[i + 1]]``, rising."""

    offsets: Positions
    origins: Positions

    @classmethod
    def within(cls, lengths: Positions, h: int, least: Positions | int, most: int) -> "Trials":
        """Choose up to ``most`` origins in each series, closer together toward its end.

        They lie in its last three fifths, with at least ``least`` points before them.
        """
        spans = np.minimum(lengths - np.maximum(least, 1), (3 * lengths + 4) // 5)
        spans = np.clip(spans, 0, max(TRIED_HORIZONS * h, TRIED_POINTS))
        runs = Runs.of_lengths(np.minimum(spans, most))
        counts = runs.each(runs.lengths)
        later = counts - 1 - runs.places
        back = later / np.maximum(counts - 1, 1)
        spare = ((runs.each(spans) - counts) * back * np.sqrt(back)).astype(np.int64)
        return cls(runs.offsets, runs.each(lengths) - 1 - later - spare)

    @classmethod
    def among_values(
        cls,
        values: Floats,
        starts: Positions,
        stops: Positions,
        h: int,
        least: Positions | int,
        most: int,
    ) -> "Trials":
        """Do as ``within`` does, counting only the points that have a value.

        Each origin directly follows a value, so a long gap neither uses trials up nor spoils them.
        """
        known = np.flatnonzero(~np.isnan(values))
        firsts = np.searchsorted(known, starts)
        trials = cls.within(np.searchsorted(known, stops) - firsts, h, least, most)
        last_seen = known[firsts[trials.owners] + trials.origins - 1]
        return cls(trials.offsets, last_seen + 1 - starts[trials.owners])

    @property
    def owners(self) -> Positions:
        """The series of each origin."""
        return Runs(self.offsets).owners

    def spread(
        self,
        values: Floats,
        starts: Positions,
        stops: Positions,
        past: Floats,
        mean: Floats,
        *,
        signed: Flags | None = None,
    ) -> Spread:
        """Return the spread around ``mean[i]``, the forecast after ``values[starts[i]:stops[i]]``.

        ``past`` has a row for each origin: what the model forecast from there, or NaN. ``signed``
        marks the series that may turn negative although they never have.
        """
        spread = Spread.blank(*mean.shape)
        cells = (np.diff(self.offsets) + 1) * mean.shape[1] + stops - starts
        chunks = list(batches(cells, _CHUNK_CELLS))

        def measure(chunk: int, _: int) -> None:
            rows = chunks[chunk]
            points = Runs.of_lengths(stops[rows] - starts[rows])
            places = points.each(starts[rows]) + points.places
            raw = values[places]
            own = slice(self.offsets[rows.start], self.offsets[rows.stop])
            negative = points.sum(raw < 0) > 0
            outcomes = TrialOutcomes(
                points=points,
                values=raw,
                trials=Runs(self.offsets[rows.start : rows.stop + 1] - own.start),
                origins=self.origins[own],
                past=past[own],
                signed=negative if signed is None else negative | signed[rows],
            )
            spread.put(rows, _measured(outcomes, mean[rows]))

        run_chunks(measure, len(chunks), 1)
        return spread


def _measured(given: TrialOutcomes, mean: Floats) -> Spread:
    points, values = given.points, given.values
    units = points.mean(np.abs(values))
    units = np.where(units > 0, units, 1.0)
    outcomes, mean = given.in_units_of(units), mean / units[:, np.newaxis]
    least = points.reduced(np.minimum, np.where(values > 0, values, np.inf), np.inf)
    is_rate = ~given.signed & np.isfinite(least) & (_zero_shares(given) >= COMMON_ZEROS)

    powers, base = steadying_powers(outcomes, mean), np.zeros(len(points))
    steps = student_errors(outcomes, mean, powers)
    if is_rate.any():
        base = base_rates(outcomes) * is_rate
        of_rates = gamma_errors(outcomes, mean, base)
        steps.past[given.trials.each(is_rate)] = of_rates.past[given.trials.each(is_rate)]
        steps.ahead[is_rate] = of_rates.ahead[is_rate]
    excess, scales = skew_excess(outcomes, is_rate), steps.ahead
    freedom = np.minimum(2 + steps.tried / 4, MOST_FREEDOM)
    quantiles = student_quantiles(mean, scales, powers, freedom)
    rates = np.maximum(mean, base[:, np.newaxis])
    quantiles[is_rate] = gamma_quantiles(rates[is_rate], scales[is_rate])
    # One correlation between all steps gives the total the scale that its past errors had.
    apart, together = (scales**2).sum(axis=1), scales.sum(axis=1) ** 2
    total = total_scales(outcomes, steps, excess, is_rate)
    shared = np.sqrt(np.maximum(ratio(total**2 - apart, together - apart), 0))
    scales = scales * np.where(is_rate, 1.0, STUDENT_DEVIATION)[:, np.newaxis]
    return Spread(
        scales=scales * units[:, np.newaxis],
        shapes=shapes_of(quantiles, mean, scales),
        excess=excess.of(mean) * units[:, np.newaxis],
        shared=shared[:, np.newaxis],
        fading=np.zeros(len(points)),
        floor=np.where(given.signed, -np.inf, 0.0),
        whole=1.0 * (points.sum(values > np.floor(values)) == 0),
        least_demand=np.where(is_rate, least, 0.0),
    )


def _zero_shares(outcomes: TrialOutcomes) -> Floats:
    """Return the share of zeros among each series' recent values."""
    known = ~np.isnan(outcomes.values)
    runs = outcomes.points.where(known)
    recent = runs.places >= runs.each(runs.lengths - RECENT_POINTS)
    return runs.sum(recent & (outcomes.values[known] == 0)) / np.clip(
        runs.lengths, 1, RECENT_POINTS
    )
