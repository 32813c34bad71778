"""The distribution around each forecast, in one form for every model."""

from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats, ratio

SHARES = np.array([0.005, 0.025, 0.05, *np.arange(1, 10) / 10, 0.95, 0.975, 0.995])
"""The quantiles that are kept. Any other lies on a line between these, against normal scores."""
SCORES = np.array([NormalDist().inv_cdf(share) for share in SHARES])
MEDIAN = len(SHARES) // 2
MASSES = np.diff([0, *(SHARES[1:] + SHARES[:-1]) / 2, 1])
"""The chance that each of them stands for."""
NO_DEMAND = 1 / 3  # A quantile below this share of the least demand ever seen is 0.
_NORMAL_VARIANCE = MASSES @ SCORES**2
_OUTER_REACH = (SCORES[0] - SCORES[1]) / (SCORES[1] - SCORES[2])


class Spread(NamedTuple):
    """A row for each series, in its units. A model measures it, and ``Prediction`` reads it."""

    scales: Floats
    """The standard deviation at each step."""
    shapes: NDArray[np.float32]
    """At each step, the quantiles less the forecast, in standard deviations, and not rounded."""
    excess: Floats
    """How far the mean at each step lies above the forecast, which may be a typical value."""
    shared: Floats
    fading: Floats
    """Errors i ≤ j steps ahead have the correlation shared[i] · shared[j] · (i / j) ** fading."""
    floor: Floats
    """0 for a series that is never negative, else minus infinity."""
    whole: Floats
    """1 for a series of whole numbers, else 0."""
    least_demand: Floats
    """The least value above zero of a series in which zeros are common, else 0."""

    @classmethod
    def blank(cls, count: int, h: int) -> "Spread":
        """Return room for ``count`` series and ``h`` steps, filled with NaN."""
        scales, excess, shared = np.full((3, count, h), np.nan)
        shapes = np.full((count, h, len(SHARES)), np.nan, np.float32)
        return cls(scales, shapes, excess, shared, *np.full((4, count), np.nan))

    def take(self, rows: slice | NDArray[Any] | list[int]) -> "Spread":
        """Return the entries of some series."""
        return Spread._make(part[rows] for part in self)

    def put(self, rows: slice | NDArray[Any], other: "Spread") -> None:
        """Overwrite the entries of some series."""
        for name in self._fields:
            getattr(self, name)[rows] = getattr(other, name)

    def summed(self, mean: Floats, firsts: NDArray[Any], stops: NDArray[Any]) -> "Spread":
        """Return the spread of the sums ``mean[:, firsts[k]:stops[k]]``; NaN adds nothing.

        A sum's shape lies between that of its steps, if they err as one, and a normal's (or, for
        sparse demand, a gamma's), as far as their errors cancel.
        """
        is_open = ~np.isnan(mean)

        def sums(steps: NDArray[Any]) -> Floats:
            kept = np.where(is_open.reshape(mean.shape + (1,) * (steps.ndim - 2)), steps, 0.0)
            return np.stack(
                [kept[:, a:b].sum(axis=1) for a, b in zip(firsts, stops, strict=True)], 1
            )

        apart, excess = sums(self.scales), sums(self.excess)
        own, common = sums(self.scales**2), np.where(is_open, self.scales * self.shared, 0.0)
        rising = np.arange(1.0, mean.shape[1] + 1) ** self.fading[:, np.newaxis]
        for run, (first, stop) in enumerate(zip(firsts, stops, strict=True)):
            earlier = (common * rising)[:, first : stop - 1].cumsum(axis=1)
            own[:, run] += 2 * (earlier * (common / rising)[:, first + 1 : stop]).sum(axis=1)
        scales = np.sqrt(own)
        alike = np.minimum(ratio(scales, apart), 1)[..., np.newaxis]
        as_one = sums(self.shapes * self.scales[..., np.newaxis]) - excess[..., np.newaxis]
        shapes = np.broadcast_to(SCORES, as_one.shape).copy()
        if (sparse := self.least_demand > 0).any():
            shapes[sparse] = _gamma_shapes((sums(mean) + excess)[sparse], scales[sparse])
            alike[sparse] **= 4
        shapes += alike * (ratio(as_one, apart[..., np.newaxis]) - shapes)
        shapes += ratio(excess, scales)[..., np.newaxis]
        shared = np.minimum(ratio(sums(common), scales), 1)
        return Spread(scales, shapes.astype(np.float32), excess, shared, *self[4:])


def moments(quantiles: Floats) -> tuple[Floats, Floats]:
    """Return the mean and the standard deviation of distributions with these quantiles.

    The outermost two are read off the line through their neighbours: a remote chance of a new
    level or of a mistyped value would otherwise rule both.
    """
    distances = quantiles - quantiles[..., MEDIAN, np.newaxis]
    for end, inner, next_in in ((0, 1, 2), (-1, -2, -3)):
        near = distances[..., inner]
        distances[..., end] = near + _OUTER_REACH * (near - distances[..., next_in])
    shift = np.vecdot(distances, MASSES)
    variance = np.vecdot((distances - shift[..., np.newaxis]) ** 2, MASSES) / _NORMAL_VARIANCE
    return quantiles[..., MEDIAN] + shift, np.sqrt(variance)


def shapes_of(quantiles: Floats, mean: Floats, scales: Floats) -> NDArray[np.float32]:
    """Return quantiles as a ``Spread`` keeps them."""
    return ratio(quantiles - mean[..., np.newaxis], scales[..., np.newaxis]).astype(np.float32)


def _gamma_shapes(mean: Floats, scales: Floats) -> Floats:
    from scipy.special import gammaincinv

    shape = (ratio(mean, scales, 1.0) ** 2).clip(1e-3, 1e6)[..., np.newaxis]
    return (gammaincinv(shape, SHARES) - shape) / np.sqrt(shape)
