"""The higher-order circular Pythagorean fuzzy time series, as published."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Self, cast

import numpy as np
from numpy.typing import ArrayLike

from penumbral.arrays import Floats
from penumbral.errors import InputError
from penumbral.forecasting.checks import check_series
from penumbral.forecasting.estimators.base import SeriesEstimator
from penumbral.forecasting.intervals.prediction import Prediction, check_horizon, check_levels
from penumbral.forecasting.models.choice import model_named, refuse_unused
from penumbral.forecasting.models.histories import Histories
from penumbral.forecasting.models.published.model import Degrees, Group, Published, RuleFit
from penumbral.forecasting.models.published.rules import Indices


@dataclass(eq=False, repr=False)
class CircularFTS(SeriesEstimator):
    r"""Forecast by rules between circular Pythagorean fuzzy sets.

    The universe is cut into ``partitions`` intervals, with a triangular set on each. In a set, a
    value has :math:`\mu = \text{height} - \epsilon`, :math:`\nu = 1 - \mu` and a radius :math:`r`,
    its distance to the set's mean :math:`(\mu, \nu)`. Its state is the set with the highest

    .. math:: \text{score} = (\mu - \nu + \sqrt{2r}\,(2p - 1)) / 3.

    The forecast is the mean of the peaks of the distinct states that have followed the last
    ``order`` states, in all history or in the last ``memory`` points. Without a ``universe`` the
    end peaks lie on the least and the greatest value. NaN is a gap, and no rule spans one.

    The source is "Enhanced Forecasting of Alzheimer's Disease Progression Using Higher-Order
    Circular Pythagorean Fuzzy Time Series"; the manual lists where its print differs.

    Parameters
    ----------
    order
        How many states stand on a rule's left side.
    partitions
        How many sets; 14 by default.
    universe
        The lowest and the highest value that the sets cover.
    partitioner
        How the universe is cut: "equal-width" (the default), "quantile", "c-means",
        "fuzzy-c-means", "huarng" or "huarng-distribution".
    edges
        Your own edges of the intervals, in place of the three above.
    p
        From 0 to 1. Above 0.5, a value far from a set's centre scores higher in it.
    epsilon
        What is taken off each membership.
    memory
        Learn the rules from this many latest points: a time-variant relation.
    alias
        The name of its columns in ``StatsForecast``.

    Examples
    --------
    >>> model = CircularFTS(order=1, partitions=3, universe=(0, 30)).fit([11, 19, 29, 12, 21])
    >>> model.states_.tolist(), model.fitted_.tolist()
    ([0, 1, 2, 0, 1], [nan, 20.0, 30.0, 10.0, 20.0])
    >>> model.predict(2).mean.tolist()
    [30.0, 10.0]
    """

    order: int = 2
    partitions: int | None = None
    _: KW_ONLY
    universe: tuple[float, float] | None = None
    partitioner: str | None = None
    edges: Sequence[float] | None = None
    p: float = 0.5
    epsilon: float = 0.001
    memory: int | None = None

    def __post_init__(self) -> None:
        self._checked()

    def _checked(self) -> Published:
        options = self.get_params() | {"alias": None}
        refuse_unused(options, ["circular"])
        return cast(Published, model_named("circular", options))

    def fit(self, y: ArrayLike, *, X: object = None) -> Self:
        """Learn the sets and the rules of the series ``y``, in linear time; return the model."""
        values, self._model = check_series(y), self._checked()
        known = len(values) - int(np.count_nonzero(np.isnan(values)))
        if known < self._model.least_values:
            raise InputError(self._model.too_short(known).after("The series is too short. "))
        outside = self._model.outside(values)
        if outside.any():
            first = int(outside.argmax())
            raise InputError(self._model.why_outside(values, first, f"at position {first}"))
        self._last_fit = RuleFit(self._model, values)
        return self

    def predict(self, h: int, level: Sequence[float] | None = (80, 95)) -> Prediction:
        """Forecast ``h`` steps from the end.

        Returns a ``Prediction``: ``mean``, and ``lower`` and ``upper`` for each ``level`` in
        percent, which come from refits on earlier history.
        """
        h, levels = check_horizon(h), check_levels(level)
        history = Histories.of_one(self._fit.values, h)
        made = self._model.predict(history)
        return Prediction(made.mean[0], made.spread, levels)

    @property
    def _fit(self) -> RuleFit:
        if not hasattr(self, "_last_fit"):
            raise InputError("The model has no series yet. Call fit(y) first.")
        return self._last_fit

    @property
    def universe_(self) -> tuple[float, float]:
        """The universe that was given or chosen."""
        return self._fit.model.universe or (float(self._fit.knots[0]), float(self._fit.knots[-1]))

    @property
    def sets_(self) -> Floats:
        """A row for each triangular set: left foot, peak, right foot."""
        return self._fit.triangles

    @property
    def degrees_(self) -> Degrees:
        """μ, ν, radius and score of each value in each set that holds it."""
        return self._fit.degrees

    @property
    def centres_(self) -> Floats:
        """A row for each set: the mean μ and ν of its values."""
        return self._fit.centres

    @property
    def set_radii_(self) -> Floats:
        """The greatest radius in each set."""
        return self._fit.set_radii

    @property
    def states_(self) -> Indices:
        """Each value's set, from 0; −1 at a gap."""
        return self._fit.states

    @property
    def groups_(self) -> list[Group]:
        """The rules, grouped by their left sides."""
        return self._fit.groups()

    @property
    def fitted_(self) -> Floats:
        """The in-sample forecast of each point; NaN where there is none."""
        return self._fit.fitted

    @property
    def rmse_(self) -> float | None:
        """The in-sample root mean squared error: the rules have seen these values."""
        return self._fit.errors.rmse

    @property
    def afe_(self) -> float | None:
        """The in-sample average forecasting error, in per cent."""
        return self._fit.errors.afe
