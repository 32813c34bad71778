"""The record of matching samples against patterns."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from penumbral.arrays import Floats, ratio
from penumbral.decision.methods.recognition import far_by_cells, far_measurements, few_answers
from penumbral.decision.methods.ties import highest
from penumbral.origin import Origin
from penumbral.sets.array import FuzzyArray
from penumbral.sets.family import Family
from penumbral.sets.groups import Groups
from penumbral.sets.measures import Measure
from penumbral.sets.surveys import change_interval, effective_base


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Recognition:
    """The coefficient of each sample (``items``) with each pattern, and the best matches."""

    origin: Origin
    settings: Mapping[str, object]
    samples: FuzzyArray
    known: FuzzyArray
    """The patterns, or the groups' centres."""
    weights: Floats
    measure: Measure
    coefficients: Floats
    """Samples × patterns. A distance stands here as a similarity, so that higher is closer."""
    memberships: Floats | None
    """Samples × groups, where the patterns are groups. Each row sums to 1."""
    item_weights: Floats | None
    groups: Groups | None

    @property
    def family(self) -> Family:
        return self.samples.family

    @property
    def items(self) -> tuple[str, ...]:
        return self.samples.items

    @property
    def patterns(self) -> tuple[str, ...]:
        return self.known.items

    @property
    def criteria(self) -> tuple[str, ...]:
        return self.samples.criteria

    @property
    def strengths(self) -> Floats:
        """What decides the matches: the memberships, or else the coefficients."""
        return self.coefficients if self.memberships is None else self.memberships

    @cached_property
    def distances(self) -> Floats | None:
        """Samples × patterns, where the measure is a distance."""
        if not self.measure.is_distance:
            return None
        return self.measure.distances(self.samples, self.known, self.weights)

    @cached_property
    def best(self) -> NDArray[np.bool_]:
        """Marks each sample's best pattern, samples × patterns. A tie marks several."""
        return highest(self.strengths)

    @property
    def margins(self) -> Floats:
        """The lead over the runner-up: 0 in a tie, and NaN where there is one pattern only."""
        return self.matches["margin"].to_numpy()

    @cached_property
    def answers(self) -> NDArray[np.int64]:
        """How many of the criteria that count each sample has answered."""
        return self.samples.known[:, self.weights > 0].sum(axis=1)

    @property
    def few_answers(self) -> NDArray[np.bool_]:
        """Marks the samples with at most six answers, on at most half of the criteria."""
        return few_answers(self.answers, int(np.count_nonzero(self.weights)))

    @cached_property
    def far_on(self) -> NDArray[np.intp]:
        """For each sample, a criterion whose number lies far outside the patterns', or −1."""
        return far_measurements(self.samples, self.weights)

    @cached_property
    def far(self) -> NDArray[np.bool_]:
        """Marks the samples that are far from every pattern, as a whole or in one number."""
        return (self.far_on >= 0) | far_by_cells(self.samples, self.known, self.weights)

    @cached_property
    def matches(self) -> pl.DataFrame:
        """One row a sample, with patterns as lists. A tie for the best has no runner-up."""
        rows, strengths = np.arange(len(self.items)), self.strengths
        tied = self.best.sum(axis=1) > 1
        others = np.where(self.best | tied[:, None], -np.inf, strengths)
        first, second = (rows, strengths.argmax(axis=1)), (rows, others.argmax(axis=1))
        no_second = np.where(np.isinf(others[second]), np.nan, 0)
        # Where memberships decide, the coefficients can say otherwise.
        against = (self.memberships is not None) & (
            self.coefficients[second] > self.coefficients[first]
        )
        columns = {
            "item": self.items,
            "patterns": self._names(self.best),
            "coefficient": self.coefficients[first],
            "runners_up": self._names(highest(others) & np.isfinite(others)),
            "runner_up_coefficient": np.where(
                against, np.nan, self.coefficients[second] + no_second
            ),
            "margin": np.where(tied, 0.0, strengths[first] - strengths[second] + no_second),
            "tied": tied,
            "answers": self.answers,
            "few_answers": self.few_answers,
            "far": self.far,
        }
        if self.distances is not None:
            columns["distance"] = self.distances[first]
        if self.memberships is not None:
            columns["membership"] = self.memberships[first]
        return pl.DataFrame(columns, nan_to_null=True)

    def counts(self) -> pl.DataFrame:
        """Return how many samples match each pattern best. A tie counts for none."""
        sole = self.best[self.best.sum(axis=1) == 1]
        return pl.DataFrame({"pattern": self.patterns, "samples": sole.sum(axis=0)})

    @cached_property
    def pattern_shares(self) -> Floats:
        """Each pattern's share of the samples' weight. A tie is shared out."""
        weights = np.ones(len(self.items)) if self.item_weights is None else self.item_weights
        return ratio(weights / self.best.sum(axis=1) @ self.best, weights.sum(keepdims=True))

    @cached_property
    def shares(self) -> pl.DataFrame | None:
        """For groups: each one's share ``before`` and ``now``, and the ``change`` with the ends of
        its 95% interval, ``change-lo-95`` and ``change-hi-95``."""
        wave, now = self.groups and self.groups.wave, self.pattern_shares
        if not wave:
            return None
        # Weighted shares beside plain ones would show a change where there is none.
        before, bases = wave.sizes / wave.sizes.sum(), (wave.sizes.sum(), float(len(self.items)))
        if self.item_weights is not None:
            before, bases = wave.shares, (wave.base, effective_base(self.item_weights))
        low, high = change_interval(before, bases[0], now, bases[1])
        return pl.DataFrame(
            {
                "group": self.patterns,
                "before": before,
                "now": now,
                "change": now - before,
                "change-lo-95": low,
                "change-hi-95": high,
            }
        )

    def table(self) -> pl.DataFrame:
        """Return ``matches`` as plain cells, with " = " between tied patterns, and memberships."""
        flat = self.matches.rename({"patterns": "pattern", "runners_up": "runner_up"})
        names = pl.col("pattern", "runner_up")
        flat = flat.with_columns(pl.when(names.list.len() > 0).then(names.list.join(" = ")))
        if self.memberships is None:
            return flat
        by_group = zip(self.patterns, self.memberships.T, strict=True)
        return flat.with_columns(pl.Series(f"membership_{name}", own) for name, own in by_group)

    def _names(self, marked: NDArray[np.bool_]) -> pl.Series:
        samples, patterns = np.nonzero(marked)
        pairs = pl.DataFrame({"sample": samples, "name": pl.Series(self.patterns).gather(patterns)})
        lists = pairs.group_by("sample").agg(pl.col("name").sort())
        every = pl.DataFrame({"sample": np.arange(len(marked))})
        return every.join(lists, "sample", "left", maintain_order="left")["name"].fill_null([])
