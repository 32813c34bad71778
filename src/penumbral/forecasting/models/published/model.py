"""The published rule models behind the common interface."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats
from penumbral.calendars.frequency import Frequency
from penumbral.errors import InputError, Message, counted, option
from penumbral.forecasting.intervals.trials import MOST_ORIGINS
from penumbral.forecasting.metrics import InSample, in_sample_errors
from penumbral.forecasting.models.histories import Histories
from penumbral.forecasting.models.interface import Explanation, Forecasts, Model
from penumbral.forecasting.models.published import defuzzify
from penumbral.forecasting.models.published.membership import NO_STATE, degrees_in_sets, set_centres
from penumbral.forecasting.models.published.partitions import PARTITIONERS
from penumbral.forecasting.models.published.rule_kernels import (
    Recipe,
    fitted_values,
    learn,
    look_ahead,
    occurring,
    rule_forecasts,
)
from penumbral.forecasting.models.published.rules import Indices
from penumbral.forecasting.models.refitting import predict_by_refitting
from penumbral.parallel import Progress

_DEFUZZIFIERS = {
    "song-chissom": defuzzify.COMPOSED,
    "yu": defuzzify.RECENT,
    "cheng": defuzzify.TREND,
}
_WITH_TRIANGLES = ("circular", "intuitionistic", "pythagorean")
_LONGEST_MARKET_CLOSURE = 10  # In business days. A longer gap is missing data.
_NEUTRAL_P = 0.5  # The radius has no effect here, so the scores without one rank the sets alike.


@dataclass(frozen=True)
class Published(Model):
    """A rule model from the literature. Only triangles use ``epsilon``, and only circles ``p``."""

    name: str
    order: int
    partitions: int | None
    """None where the edges are given, or follow from a length."""
    partitioner: str | None
    edges: tuple[float, ...] | None
    universe: tuple[float, float] | None
    memory: int | None
    epsilon: float = 0.0
    p: float = _NEUTRAL_P
    longest_closure: int = 0

    def __post_init__(self) -> None:
        if self.name == "song-chissom" and self.order != 1:
            raise InputError(
                f"{option('model', self.name)} has rules of the first order only. "
                f"Leave out {option('order')}, or use {option('model', 'chen')}."
            )
        if self.memory is not None and self.memory < self.least_values:
            raise InputError(
                f"{option('memory', self.memory)} holds no rule of order {self.order}. "
                f"Give {option('memory', self.least_values)} or more."
            )

    @property
    def has_triangles(self) -> bool:
        """Whether states come from degrees in triangular sets, not from crisp intervals."""
        return self.name in _WITH_TRIANGLES

    @property
    def has_radius(self) -> bool:
        """Whether the sets are circular."""
        return self.name == "circular"

    @property
    def options(self) -> dict[str, object]:
        options = {
            "order": self.order,
            "partitions": self.partitions,
            "partitioner": self.partitioner,
            "edges": self.edges,
            "universe": self.universe,
            "p": self.p if self.has_radius else None,
            "epsilon": self.epsilon if self.has_triangles else None,
            "memory": self.memory,
        }
        return {key: value for key, value in options.items() if value is not None}

    @property
    def recipe(self) -> Recipe:
        """The options as the kernels take them."""
        low, high = self.universe or (math.nan, math.nan)
        return Recipe(
            triangles=self.has_triangles,
            defuzzifier=_DEFUZZIFIERS.get(self.name, defuzzify.DISTINCT),
            order=self.order,
            sets=self.partitions or 2,
            partitioner=PARTITIONERS.index(self.partitioner or PARTITIONERS[0]) or None,
            low=float(low),
            high=float(high),
            edges=np.array(self.edges or (), float),
            p=self.p,
            epsilon=self.epsilon,
            memory=self.memory or 0,
            longest_closure=self.longest_closure,
        )

    def on_calendar(self, frequency: Frequency) -> Self:
        """On business days, follow the field: trading days are consecutive, holidays or not."""
        is_market = frequency.unit == "business day"
        return replace(self, longest_closure=_LONGEST_MARKET_CLOSURE if is_market else 0)

    def predict(
        self, histories: Histories, *, intervals: bool = True, progress: Progress | None = None
    ) -> Forecasts:
        recipe = self.recipe
        return predict_by_refitting(
            lambda each: rule_forecasts(
                each.values, each.starts, each.stops, each.fed, each.h, recipe
            ),
            histories,
            least_values=self.least_values,
            # Fitting afresh at each origin is nearly all of the time that intervals take.
            most_origins=MOST_ORIGINS // 2 if intervals else 0,
            progress=progress,
        )

    def explain(self, history: Histories) -> Explanation:
        fit = RuleFit(self, history.packed().values)
        return Explanation(fit.fitted, fit)

    @property
    def least_values(self) -> int:
        """One rule's worth."""
        return self.order + 1

    def too_short(self, known: int) -> Message:
        if self.order == 1:
            return super().too_short(known)
        return Message(
            f"It has {counted(known, 'value')}, and a rule of order {self.order} needs "
            f"{self.least_values}. Give more history, or a lower {option('order')}."
        )

    def outside(self, values: Floats) -> NDArray[np.bool_]:
        if not (ends := self.edges or self.universe):
            return super().outside(values)
        return (values < ends[0]) | (values > ends[-1])

    def why_outside(self, values: Floats, position: int, place: str) -> Message:
        if not (ends := self.edges or self.universe):
            return super().why_outside(values, position, place)
        name = "edges" if self.edges else "universe"
        return Message(
            f"The value {values[position]:,.10g} {place} lies outside {option(name, ends)}. The "
            f"series runs from {np.nanmin(values):,.10g} to {np.nanmax(values):,.10g}: "
            f"widen the {name}, or leave {'them' if self.edges else 'it'} out."
        )


@dataclass(frozen=True, eq=False)
class Degrees:
    """One entry for each value in each triangular set that holds it, in time order."""

    position: NDArray[np.int64]
    set: NDArray[np.int64]
    mu: Floats
    nu: Floats
    radius: Floats
    """The distance from (μ, ν) to the centre of the set."""
    score: Floats


@dataclass(frozen=True)
class Group:
    """The rules with one left side: their right sides in time order, and their forecast."""

    left: tuple[int, ...]
    rights: tuple[int, ...]
    forecast: float


class RuleFit:
    """The fit of a published model to checked values. Sets and states count from 0.

    ``knots`` are the edges of the intervals, and ``peaks`` what each set stands for: the peak of
    its triangle, or the midpoint of its interval. ``states`` is −1 at a gap. ``fitted`` is NaN
    where no rule ends.
    """

    def __init__(self, model: Published, values: Floats) -> None:
        self.model, self.values = model, values
        self._positions = occurring(values, model.longest_closure)
        self._learned = learn(values[self._positions], model.recipe)
        self.knots, self.peaks = self._learned.knots, self._learned.peaks
        self.states = np.full(len(values), NO_STATE, np.int32)
        self.fitted = np.full(len(values), np.nan)
        self.states[self._positions] = self._learned.states
        self.fitted[self._positions] = fitted_values(self._learned)

    @cached_property
    def errors(self) -> InSample:
        return in_sample_errors(self.values, self.fitted)

    @cached_property
    def triangles(self) -> Floats:
        """Each triangular set's left foot, peak and right foot. The last ends at its peak."""
        return np.column_stack(
            [self.knots[:-1], self.peaks, np.append(self.knots[2:], self.knots[-1])]
        )

    @cached_property
    def degrees(self) -> Degrees:
        recipe = self.model.recipe
        position, v, mu, radius, score = degrees_in_sets(
            self.values, self.knots, recipe.p, recipe.epsilon
        ).T
        if not self.model.has_radius:
            score = mu - (1 - mu)  # With μ + ν = 1, this is the Pythagorean μ² − ν² too.
        return Degrees(position.astype(np.int64), v.astype(np.int64), mu, 1 - mu, radius, score)

    @cached_property
    def centres(self) -> Floats:
        """Each set's mean (μ, ν); NaN for a set that holds no value."""
        mu = set_centres(self.values, self.knots, self.model.recipe.epsilon)
        return np.column_stack([mu, 1 - mu])

    @cached_property
    def set_radii(self) -> Floats:
        """Each set's greatest radius; NaN for a set that holds no value."""
        radii = np.full(len(self.peaks), np.nan)
        np.fmax.at(radii, self.degrees.set, self.degrees.radius)
        return radii

    def rules(self) -> tuple[NDArray[np.int64], Indices]:
        """Return where each rule ends, and a row of its states: the left side, then the right."""
        ends = np.flatnonzero(~np.isnan(self.fitted[self._positions]))
        spans = ends[:, np.newaxis] + np.arange(-self.model.order, 1)
        return self._positions[ends], self._learned.states[spans]

    def states_ahead(self, h: int) -> Indices:
        """Return the left side of the first of ``h`` forecasts, and then the state of each."""
        return look_ahead(
            self._learned, self.values[self._positions], self.model.recipe, np.empty(h)
        )

    def groups(self, most: int | None = None) -> list[Group]:
        """Return the groups in the order of their left sides, or the ``most`` largest."""
        rules, forecasts = self._learned.rules, self._learned.forecasts
        largest = np.argsort(-np.diff(rules.bounds), kind="stable")[:most]
        groups = [
            Group(
                tuple(rules.states[rules.firsts[g] - rules.order : rules.firsts[g]].tolist()),
                tuple(rules.rights[rules.bounds[g] : rules.bounds[g + 1]].tolist()),
                float(forecasts[g]),
            )
            for g in largest
        ]
        return sorted(groups, key=lambda group: group.left) if most is None else groups
