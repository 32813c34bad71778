"""A forecast with its intervals, its total and the chance of passing a capacity."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from penumbral import limits
from penumbral.arrays import Floats, ratio
from penumbral.errors import InputError, option
from penumbral.forecasting.checks import check_count, is_number
from penumbral.forecasting.intervals.spread import NO_DEMAND, SCORES, Spread

LEAST_EXCESS = 0.03  # A smaller share of the forecasts' sum is not worth a total that differs.
UNBOUNDED = (-np.inf, np.inf)
"""The floor and the ceiling of a series that has neither."""


def check_horizon(h: object) -> int:
    """Return the number of steps to forecast, or refuse it."""
    return check_count("h", h, 1, limits.HORIZON)


def check_levels(level: object) -> tuple[float, ...]:
    """Return the distinct interval levels in rising order, or refuse them.

    >>> check_levels([95, 80.0, 99.5])
    (80, 95, 99.5)
    """
    if level is None:
        return ()
    given: list[Any] = [level]
    if isinstance(level, Iterable) and not isinstance(level, str):
        given = list(level)
    for each in given:
        if not is_number(each) or not 1 <= each < 100:
            raise InputError(
                f"{option('level', each)} is not a percentage from 1 to below 100. "
                f"Give levels such as {option('level', [80, 95])}."
            )
    levels = sorted({float(each) for each in given})
    return tuple(int(each) if each.is_integer() else each for each in levels)


def check_quantiles(quantiles: object) -> tuple[float, ...]:
    """Return the distinct quantiles in rising order, or refuse them."""
    given = () if quantiles is None else np.ravel(np.asarray(quantiles, object)).tolist()
    for each in given:
        if not is_number(each) or not 0 < each < 1:
            raise InputError(
                f"{option('quantiles', each)} is not a share above 0 and below 1. "
                f"Give shares such as {option('quantiles', [0.5, 0.95])}."
            )
    return tuple(sorted(set(map(float, given))))


@dataclass(frozen=True, eq=False)
class Prediction:
    """The forecast of one series, or of many with a row each.

    ``mean`` is the typical value at each step, or the rate of sparse demand. ``lower`` and
    ``upper`` map a level such as 80 to the bounds at each step. ``total`` is the expected sum over
    the horizon, which on skewed values is more than the sum of typical ones; its bounds allow for
    errors that add up or cancel.
    """

    mean: Floats
    spread_source: Spread | Callable[[], Spread] = field(repr=False)
    """The distributions, or a function that gives them when they are first needed."""
    levels: tuple[float, ...]
    bounds: Floats = field(default_factory=lambda: np.array([UNBOUNDED]), repr=False)
    """The floor and the ceiling of every value: one row, or a row for each series."""
    counts: NDArray[Any] | int = field(default=1, repr=False)
    """How many steps each value is the sum of."""
    given_total: Floats | None = field(default=None, repr=False)

    @cached_property
    def spread(self) -> Spread:
        return self.spread_source() if callable(self.spread_source) else self.spread_source

    @property
    def has_spread(self) -> bool:
        return self.spread.scales.size == self.mean.size

    def __getitem__(self, rows: int | slice | NDArray[Any]) -> "Prediction":
        own = rows if isinstance(rows, slice) else np.atleast_1d(rows)
        return Prediction(
            self.mean[rows],
            self.spread.take(own) if self.has_spread else self.spread,
            self.levels,
            self.bounds[own] if len(self.bounds) > 1 else self.bounds,
            self.counts if isinstance(self.counts, int) else self.counts[own],
            None if self.given_total is None else self.given_total[rows],
        )

    def without(self, closed: NDArray[np.bool_]) -> "Prediction":
        """Return the forecasts with NaN at the ``closed`` steps, which no total includes."""
        return replace(self, mean=np.where(closed, np.nan, self.mean)) if closed.any() else self

    def summed(self, offsets: ArrayLike) -> "Prediction":
        """Return the expected sums of the steps ``offsets[k]`` to before ``offsets[k + 1]``."""
        ends, mean = np.asarray(offsets), np.atleast_2d(self.mean)
        sums, counts = (
            np.add.reduceat(part[:, : ends[-1]], ends[:-1], axis=1)
            for part in (np.nan_to_num(mean), ~np.isnan(mean) * self.counts)
        )
        shape, spread = (*self.mean.shape[:-1], -1), self.spread
        made = replace(
            self, mean=sums.reshape(shape), spread_source=spread, counts=counts, given_total=None
        )
        if not self.has_spread:
            return made
        spread = spread.summed(mean, ends[:-1], ends[1:])
        expected = np.clip(sums + spread.excess, *made.floor_and_ceiling())
        shapes = spread.shapes - ratio(expected - sums, spread.scales)[..., np.newaxis]
        spread = spread._replace(shapes=shapes.astype(np.float32), excess=0 * spread.excess)
        return replace(made, mean=expected.reshape(shape), spread_source=spread)

    @property
    def expected(self) -> Floats:
        """The mean at each step, which on skewed values lies above the typical one."""
        return self.mean + self.spread.excess.reshape(self.mean.shape)

    @property
    def deviation(self) -> Floats:
        """The standard deviation at each step."""
        return self.spread.scales.reshape(self.mean.shape)

    def quantile(self, share: float) -> Floats:
        """Return the value that each step stays at or under with this chance; whole for counts."""
        if not (is_number(share) and 0 < share < 1):
            raise InputError(f"{share!r} is not a quantile. Give a share above 0 and below 1.")
        return self._quantiles([share])[0]

    def total_quantile(self, share: float) -> Floats:
        """Return the same for the total over the horizon, as for a stock level."""
        return self._whole_horizon.quantile(share)[..., 0][()]

    @cached_property
    def lower(self) -> dict[float, Floats]:
        return dict(zip(self.levels, np.minimum(self._ends[::2], self.mean), strict=True))

    @cached_property
    def upper(self) -> dict[float, Floats]:
        return dict(zip(self.levels, np.maximum(self._ends[1::2], self.mean), strict=True))

    @cached_property
    def total(self) -> Floats:
        if self.given_total is not None:
            return self.given_total
        plain, expected = np.nansum(self.mean, axis=-1), self._whole_horizon.mean[..., 0]
        slight = np.abs(expected - plain) <= LEAST_EXCESS * np.abs(plain)
        return np.where(slight, plain, expected)[()]

    @cached_property
    def total_lower(self) -> dict[float, Floats]:
        return {v: np.minimum(self.total_quantile(0.5 - v / 200), self.total) for v in self.levels}

    @cached_property
    def total_upper(self) -> dict[float, Floats]:
        return {v: np.maximum(self.total_quantile(0.5 + v / 200), self.total) for v in self.levels}

    def chance_above(self, capacity: float | Floats) -> Floats:
        """Return the probability, at each step, that the value exceeds ``capacity``.

        An array gives each series its own capacity, and NaN where it has none.
        """
        from scipy.special import ndtr

        if not (is_number(capacity) or np.shape(capacity) == (len(np.atleast_2d(self.mean)),)):
            raise InputError(f"{option('above', capacity)} is not a number. Give a capacity.")
        spread, capacities = self._measured, np.asarray(capacity, np.float64).reshape(-1, 1)
        # A count exceeds 20 when it reaches 21, and the two meet at 20.5.
        bar = np.where(spread.whole[:, np.newaxis] == 1, np.floor(capacities) + 0.5, capacities)
        least = spread.least_demand[:, np.newaxis]
        distance = np.where(least > 0, np.maximum(bar, NO_DEMAND * least), bar) - self.mean
        with np.errstate(over="ignore"):
            shape = ratio(distance, spread.scales)[..., np.newaxis]
            knot = (spread.shapes <= shape).sum(axis=-1, keepdims=True).clip(1, len(SCORES) - 1)
            low, high = (np.take_along_axis(spread.shapes, k, -1) for k in (knot - 1, knot))
            scores = SCORES[knot - 1] + np.diff(SCORES)[knot - 1] * (shape - low) / (
                high - low + 1e-9
            )
        chances = np.where(spread.scales > 0, ndtr(-scores[..., 0]), distance < 0)
        floor, ceiling = self.floor_and_ceiling()
        chances = np.select([capacities < floor, capacities >= ceiling], [1.0, 0.0], chances)
        return np.where(np.isnan(distance), np.nan, chances).reshape(self.mean.shape)

    def floor_and_ceiling(self) -> tuple[Floats, Floats]:
        """Return the least and the most that the values can be, with a row for each series."""
        ceiling, counts = self.bounds[:, 1:], np.maximum(self.counts, 1)
        floor = np.minimum(np.fmax(self.bounds[:, :1], self.spread.floor[:, np.newaxis]), ceiling)
        return floor * counts, ceiling * counts

    def _quantiles(self, shares: list[float]) -> Floats:
        spread, scores = self._measured, np.array([NormalDist().inv_cdf(each) for each in shares])
        knots = SCORES[1:-1].searchsorted(scores)
        low, high = (spread.shapes.transpose(2, 0, 1)[k].astype(float) for k in (knots, knots + 1))
        places = (scores - SCORES[knots]) / (SCORES[knots + 1] - SCORES[knots])
        values = self.mean + (low + (high - low) * places.reshape(-1, 1, 1)) * spread.scales
        if spread.least_demand.any():
            nothing = NO_DEMAND * spread.least_demand[:, np.newaxis]
            values[(values < nothing) & (nothing > 0)] = 0
        np.rint(values, out=values, where=spread.whole[:, np.newaxis] == 1)
        floor, ceiling = self.floor_and_ceiling()
        bounded = np.minimum(np.maximum(values + 0.0, floor), ceiling)
        return bounded.reshape(len(shares), *self.mean.shape)

    @cached_property
    def _ends(self) -> Floats:
        """The lower and the upper quantile of each level in turn."""
        shares = [0.5 + side * level / 200 for level in self.levels for side in (-1, 1)]
        return self._quantiles(shares) if shares else np.empty((0, *self.mean.shape))

    @cached_property
    def _whole_horizon(self) -> "Prediction":
        return self.summed([0, self.mean.shape[-1]])

    @property
    def _measured(self) -> Spread:
        if not self.has_spread:
            raise InputError(f"Chances need intervals. Forecast with {option('level', [80])}.")
        return self.spread
