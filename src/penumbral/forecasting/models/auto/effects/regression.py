"""Learn the right sides of a batch of series: those of their table, and how each series differs.

Each shape of each subject is a group of coefficients in one ridge regression a series. The first
shape of a subject that the table shares is the table's right sides: so a series with few cases
keeps them, and one with many may show that it responds more, less or otherwise.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from penumbral.arrays import Floats, ratio
from penumbral.forecasting.models.auto.effects.calendar import WEEKDAY
from penumbral.forecasting.models.auto.effects.exogenous import MEDIAN, continued
from penumbral.forecasting.models.auto.effects.noise import Noise
from penumbral.forecasting.models.auto.effects.ridge import Belief, Posterior, Ridge
from penumbral.forecasting.models.auto.effects.scaled import Scaled
from penumbral.forecasting.models.auto.effects.sets import ALWAYS, Degrees, LeftSides, Shape
from penumbral.forecasting.models.auto.effects.subjects import Shared, on_rare_days
from penumbral.forecasting.runs import Runs

TABLE = "table"  # The name of the shape that is the table's right sides.
LEAST_VALUES = 8  # With fewer, no effect of a series' own can be told from its level.
LEAST_POOLED = 5  # With fewer, nor can its noise be told, to weigh it against other series.
TABLE_CASES = 4.0  # How far a table's series differ counts as so many of one series' coefficients.
UNSEEN = 0.25  # The standard deviation of the effect of a day never seen.
BORROWED = 0.1  # And of one that only other series have seen.
UNSTEADY = 0.25  # The share of an effect by which one occurrence may differ from the next.


class RightSides(NamedTuple):
    """For one subject, a row for each series: each set's output, and the doubt in it."""

    left: LeftSides
    outputs: Floats
    doubts: Floats


@dataclass(frozen=True, eq=False)
class Regression:
    """The regressions of some series on some left sides."""

    series: Scaled
    sides: list[LeftSides]
    shared: Shared
    is_own: bool = True
    """If not, all series have the same rules, which include the shapes that the filters learn."""

    @cached_property
    def borrowed(self) -> list[Floats]:
        """The table's right sides on each subject."""
        return [self.shared.right_sides(left, self.series) for left in self.sides]

    @cached_property
    def shapes(self) -> list[tuple[int, Shape]]:
        """Each group of coefficients, with the place of its subject."""
        table = [
            (k, Shape(TABLE, given[..., np.newaxis], ALWAYS))
            for k, given in enumerate(self.borrowed)
            if self.sides[k].subject in self.shared.shares
        ]
        return table + [(k, shape) for k, left in enumerate(self.sides) for shape in left.shapes]

    @cached_property
    def names(self) -> list[tuple[str, str]]:
        return [(self.sides[k].subject, shape.name) for k, shape in self.shapes]

    @cached_property
    def groups(self) -> Runs:
        return Runs.of_lengths(np.array([shape.columns.shape[-1] for _, shape in self.shapes]))

    @cached_property
    def belief(self) -> Belief:
        """A shape in which the table's series were seen to differ needs no more evidence."""
        variances = np.array([self.shared.variances.get(name, 0.0) for name in self.names])
        bars = np.where(variances > 0, ALWAYS, [shape.bar for _, shape in self.shapes])
        return Belief(variances, TABLE_CASES * np.sign(variances), bars)

    @cached_property
    def fit(self) -> tuple[Noise, Ridge, Posterior]:
        """A first fit shows how fast each level really moves, and which errors are wild."""
        runs, belief = self.series.runs, self.belief
        start = self._output(self._starts)
        ridge = self._ridge(self._first_noise, start, 0 * start)
        found = ridge.refined(
            ridge.posterior(self.first_priors, np.ones(len(ridge.counts))), belief
        )
        found = ridge.refined(found, belief)

        rough = self._output(self._in_sets(found.means))
        noise = Noise.of(self.series, start + rough).tamed(
            on_rare_days(self.sides, runs.offsets[-1])
        )
        ridge = self._ridge(noise, start, rough)
        # A shape that the first fit had all but dropped gets another chance.
        least = ratio(found.priors > 0, ridge.products.diagonal(0, 1, 2)[:, :-1])
        found = ridge.posterior(
            found.priors + np.minimum(least, self.first_priors), np.ones(len(ridge.counts))
        )
        found = ridge.refined(ridge.refined(found, belief), belief, selecting=True)
        return noise, ridge, ridge.refined(found, belief)

    def right_sides(self) -> list[RightSides]:
        """Return the rules on each subject."""
        found = self.fit[2]
        scales = [
            1 / self.shared.strengths.get(subject, 1.0)
            if name == TABLE
            else shape.is_taken or not self.is_own
            for (subject, name), (_, shape) in zip(self.names, self.shapes, strict=True)
        ]
        own = self._in_sets(found.means * self.groups.each(np.array(scales, float)))
        made = []
        for k, (left, given) in enumerate(zip(self.sides, self.borrowed, strict=True)):
            outputs = given + own[:, slice(*self._sets.offsets[k : k + 2])]
            outputs *= self.shared.lent(left, self.series)
            if left.usual is not None and self.is_own:
                outputs -= (left.usual * outputs).sum(axis=1, keepdims=True)
            if left.probes is not None:
                outputs = self._within_reach(outputs, given)
            variances = np.zeros_like(outputs)
            if (name := (left.subject, TABLE)) in self.names:
                group = self.names.index(name)
                unsure = np.where(found.priors > 0, found.variances, self.belief.variances[group])
                usual = given.mean(1) if left.usual is None else (left.usual * given).sum(1)
                variances += (
                    unsure[:, [group]] * (given - usual[:, np.newaxis] * (not left.rare)) ** 2
                )
            if left.rare:
                variances += self._rare_variances(left, outputs, given)
            if left.probes is not None:
                outputs[:, [0, -1]], beyond = continued(outputs, left.probes)
                variances[:, [0, -1]] += beyond**2
            made.append(RightSides(left, outputs, np.sqrt(variances)))
        return made

    @property
    def optimism(self) -> Floats:
        """The variance by which past errors look too small, since rules were fitted to them."""
        noise, ridge, found = self.fit
        is_taken = self.groups.each(
            np.array([shape.is_taken or not self.is_own for _, shape in self.shapes])
        )
        fitted = ratio(found.freedom @ is_taken, ridge.counts).clip(0, 1)
        variances: Floats = 2 * fitted * found.noise * noise.usual**2 + self.shared.optimism
        return variances

    def pooling_weights(self, noise: Noise) -> Floats:
        """Weigh the series so that no calm one decides alone, and shared errors count once."""
        variances = noise.usual**2
        weights: Floats = 2 * variances / (variances + np.median(variances))
        weights *= self.series.counts >= LEAST_POOLED
        # Rules that are the same for all series would hide the errors that those share.
        return weights / self.redundancy(noise if self.is_own else self._first_noise)

    def redundancy(self, noise: Noise) -> float:
        """Return how many series' errors at one time are worth a single independent one."""
        scores = np.nan_to_num(noise.errors / np.sqrt(noise.variances))
        sums = np.bincount(np.unique(self.series.times, return_inverse=True)[1], scores)
        return max(float(sums @ sums / (scores @ scores + 1e-100)), 1.0)

    @cached_property
    def _first_noise(self) -> Noise:
        return Noise.of(self.series, self._output(self._starts))

    @cached_property
    def _sets(self) -> Runs:
        return Runs.of_lengths(np.array([len(left) for left in self.sides]))

    @cached_property
    def _held(self) -> Degrees:
        firsts = zip(self.sides, self._sets.offsets, strict=False)
        sets = np.hstack([left.held.sets + first for left, first in firsts])
        return Degrees(sets, np.hstack([left.held.degrees for left in self.sides]))

    @cached_property
    def _blocks(self) -> list[tuple[slice, slice, Floats]]:
        """Each shape's columns, with its places among all sets and all coefficients."""
        sets, groups = self._sets.offsets.tolist(), self.groups.offsets.tolist()
        return [
            (slice(*sets[k : k + 2]), slice(*groups[group : group + 2]), shape.columns)
            for group, (k, shape) in enumerate(self.shapes)
        ]

    @property
    def _starts(self) -> Floats:
        strengths = (self.shared.strengths.get(left.subject, 1.0) for left in self.sides)
        return np.hstack(
            [given * each for given, each in zip(self.borrowed, strengths, strict=True)]
        )

    def _in_sets(self, coefficients: Floats) -> Floats:
        right_sides = np.zeros((len(self.series), self._sets.offsets[-1]))
        for sets, group, columns in self._blocks:
            right_sides[:, sets] += (columns @ coefficients[:, group, np.newaxis])[..., 0]
        return right_sides

    def _in_coefficients(self, products: Floats) -> Floats:
        """Turn the products of the sets into those of the shapes' columns."""
        size = self.groups.offsets[-1] + 1
        rows = np.empty((len(products), size, products.shape[2]))
        rows[:, -1] = products[:, -1]
        for sets, group, columns in self._blocks:
            np.matmul(columns.swapaxes(-1, -2), products[:, sets], out=rows[:, group])
        both = np.empty((len(products), size, size))
        both[..., -1] = rows[..., -1]
        for sets, group, columns in self._blocks:
            np.matmul(rows[..., sets], columns, out=both[..., group])
        return both

    def _output(self, right_sides: Floats) -> Floats:
        if not right_sides.any():
            return np.zeros(len(self.series.values))
        return self._held.output(right_sides, self.series.runs.owners)

    def _ridge(self, noise: Noise, start: Floats, rough: Floats) -> Ridge:
        """Regress what the ``start`` leaves. The noise is what ``rough`` rules leave of that."""
        values, cycles = noise.left + rough, self.series.cycles
        if any(left.subject == WEEKDAY for left in self.sides):
            values = np.where(np.isnan(values), np.nan, self.series.values - start)
            cycles = np.ones_like(cycles)
        products, counts = noise.products(self._held, int(self._sets.offsets[-1]), values, cycles)
        ridge = Ridge(self._in_coefficients(products), counts, self.groups)
        return ridge if self.is_own else ridge.pooled(self.pooling_weights(noise))

    @cached_property
    def first_priors(self) -> Floats:
        series, runs = self.series, self.series.runs
        tried = np.column_stack([shape.tried & (series.counts > 0) for _, shape in self.shapes])
        spreads = np.fmax(
            runs.mean((series.values - runs.each(runs.mean(series.values))) ** 2), 1e-6
        )
        priors = (
            np.where(self.belief.counts > 0, self.belief.variances, 4 * spreads[:, np.newaxis])
            * tried
        )
        if not self.is_own:
            priors = priors.max(axis=0, keepdims=True)
        else:
            priors *= (series.counts >= LEAST_VALUES)[:, np.newaxis]
        return priors.repeat(self.groups.lengths, axis=1)

    def _within_reach(self, outputs: Floats, given: Floats) -> Floats:
        """A slope from close values must not give far ones more than the series has ever moved."""
        runs, values = self.series.runs, self.series.values
        moves = np.fmax(runs.reduced(np.fmax, values, 0) - runs.reduced(np.fmin, values, 0), 0)
        reach = np.ptp(given, axis=1) + (moves if self.is_own else moves.max())
        usual = outputs[:, [1 + MEDIAN]] * (not self.is_own)
        return np.clip(outputs, usual - reach[:, np.newaxis], usual + reach[:, np.newaxis])

    def _rare_variances(self, left: LeftSides, outputs: Floats, given: Floats) -> Floats:
        """Return how far the next effect may lie from the one learned, by the times it was seen.

        Its mean is unsure, and one occurrence differs from the next: by a part of its size, until
        the errors on its days tell.
        """
        noise, owners = self.fit[0], self.series.runs.owners
        points, slots = np.nonzero(left.held.degrees * self.series.known[:, np.newaxis])
        cells = owners[points] * len(left) + left.held.sets[points, slots]
        is_first = (np.diff(points, prepend=-2) > 1) | (np.diff(cells, prepend=-1) != 0)
        excess = np.nan_to_num(noise.errors[points] ** 2 - noise.usual[owners[points]] ** 2)
        times, cases, excesses = (
            np.bincount(cells, each, outputs.size).reshape(outputs.shape)
            for each in (is_first, None, excess)
        )
        unseen = np.where(given == 0, UNSEEN, BORROWED)
        variances: Floats = 1 / (times / noise.usual[:, np.newaxis] ** 2 + 1 / unseen**2)
        variances += (UNSTEADY * outputs) ** 2 / np.maximum(times + 2 * (given != 0), 1)
        return variances + np.maximum(excesses, 0) / (cases + 1)
