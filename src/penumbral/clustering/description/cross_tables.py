"""Groups set against what the clustering did not see: other labels, and describing columns."""

from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from penumbral.arrays import Floats, Indices, ratio, sums_by
from penumbral.clustering.agreement import adjusted_rand
from penumbral.origin import Background, Kind
from penumbral.sets.surveys import FEWEST_SHOWN, effective_base

SMALL_BASE = 30
"""Shares of fewer people than this are marked, as is usual in surveys."""


@dataclass(frozen=True, eq=False)
class Agreement:
    name: str
    values: pl.Series
    """Each item's label as text; null where it has none."""
    counts: pl.DataFrame
    """``group`` (from 0), ``label`` and ``items`` for each pair, but for rare labels."""
    adjusted_rand: float | None
    """Over the items that have a label: 1 for the same partition, about 0 for chance."""


@dataclass(frozen=True, eq=False)
class CrossTable:
    """One describing column by group, among the items that have a value, with their weights."""

    name: str
    text: str
    answers: tuple[str, ...]
    """The options of a choice; empty for a number such as age."""
    values: Floats
    """Groups × answers: the share that gave each. For a number, one column of means."""
    others: Floats
    """The same for the items outside each group."""
    overall: Floats
    counts: Indices
    """How many members of each group have a value."""
    bases: Floats
    """The effective number of those, which unequal weights make lower."""
    p_value: float | None
    """The chance of such differences if the column had nothing to do with the groups."""
    strength: float
    """Cramér's V, or for a number the correlation ratio, less what chance gives: from 0 to 1."""
    withheld: int
    """How many answers are left out, since only one or two items gave each."""

    def is_significant(self, tests: int = 1) -> bool:
        """At 5%, shared out over this many tests."""
        return self.p_value is not None and self.p_value < 0.05 / tests

    @property
    def small_bases(self) -> NDArray[np.bool_]:
        return self.bases < SMALL_BASE


def compared(labels: Indices, reference: pl.Series) -> Agreement:
    pairs = pl.DataFrame({"group": labels, "label": reference})
    counts = pairs.group_by("group", "label").len("items").sort("group", "label", nulls_last=True)
    counts = counts.filter(
        pl.col("label").is_null() | (pl.col("items").sum().over("label") >= FEWEST_SHOWN)
    )
    both = pairs.drop_nulls().with_columns(pl.col("label").rank("dense").cast(pl.Int64))
    index = adjusted_rand(*both.to_numpy().T) if both.height > 1 else None
    return Agreement(reference.name, reference, counts, index)


def cross_table(column: Background, labels: Indices, item_weights: Floats) -> CrossTable:
    groups, (answers, values) = int(labels.max()) + 1, _shown(column)
    known = ~np.isnan(values).any(axis=1) & (values.shape[1] > 0)
    counted = _counted(column, known)
    counts, sizes, squares = (
        sums_by(labels[counted], item_weights[counted] ** power, groups) for power in range(3)
    )
    labels, values, weights = labels[known], values[known], item_weights[known]
    sums = (
        np.array([sums_by(labels, each * weights, groups) for each in values.T])
        .reshape(-1, groups)
        .T
    )
    totals = sums_by(labels, weights, groups)[:, None]
    means, overall = (
        ratio(sums, totals, np.nan),
        ratio(sums.sum(axis=0), totals.sum(axis=0), np.nan),
    )
    between = np.nansum(totals * np.square(means - overall), axis=0) / (totals.sum() or 1)
    variances = weights @ np.square(values - overall) / (totals.sum() or 1)
    base, freedom = effective_base(weights), int(np.count_nonzero(totals)) - 1
    p_value, strength = None, 0.0
    if freedom > 0 and base > freedom + 1 and (varied := variances > 1e-12 * overall**2).any():
        shares = ratio(between, overall if column.kind is Kind.CHOICE else variances)[varied]
        p_value, strength = _tested(column.kind, shares, freedom, base)
    if not column.answers:
        means[counts < FEWEST_SHOWN] = np.nan
    return CrossTable(
        column.name,
        column.text,
        answers,
        values=means,
        others=ratio(sums.sum(axis=0) - sums, totals.sum() - totals, np.nan),
        overall=overall,
        counts=counts.astype(np.intp),
        bases=ratio(sizes**2, squares),
        p_value=p_value,
        strength=strength,
        withheld=len(column.answers) - len(answers),
    )


def _counted(column: Background, known: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """One or two items that are left out stay in the bases, or the shortfall shows their group."""
    if column.kind is not Kind.CHOICE:
        return known
    answered: NDArray[np.bool_] = column.values.ravel() >= 0
    return answered if answered.sum() - known.sum() < FEWEST_SHOWN else known


def _shown(column: Background) -> tuple[tuple[str, ...], NDArray[Any]]:
    """Return the answers that enough items gave, and items × those of 1 and 0, or the numbers.

    An item whose only choice is left out has no value, or the remainder would show its group.
    """
    values = column.values.reshape(len(column.values), -1)
    if not column.answers:
        return (), values
    if column.kind is Kind.CHOICE:
        counts = np.bincount(values[values >= 0], minlength=len(column.answers))
        chosen = values == np.flatnonzero(counts >= FEWEST_SHOWN)
        values = np.where(chosen.any(axis=1, keepdims=True), chosen, np.float32("nan"))
    else:
        counts = np.nansum(values, axis=0)
        values = values[:, counts >= FEWEST_SHOWN]
    return tuple(compress(column.answers, counts >= FEWEST_SHOWN)), values


def _tested(kind: Kind, shares: Floats, freedom: int, base: float) -> tuple[float, float]:
    """Return the p-value and the strength, from the between-group share of each answer.

    A choice has Pearson's χ², a number the analysis of variance, and a multiple choice χ² on its
    most telling option, with Bonferroni's correction. Each is on the effective base.
    """
    from scipy.special import chdtrc, fdtrc

    if kind is Kind.CHOICE:
        share, cells = shares.sum(), freedom * (len(shares) - 1)
        beyond = (share - cells / base) / min(freedom, len(shares) - 1)
        return float(chdtrc(cells, base * share)), float(np.sqrt(max(beyond, 0)))
    share, rest = min(shares.max(), 1 - 1e-15), base - freedom - 1
    if kind is Kind.CHOICES:
        p_value = min(len(shares) * chdtrc(freedom, base * share), 1)
    else:
        p_value = fdtrc(freedom, rest, share / (1 - share) * rest / freedom)
    return float(p_value), float(np.sqrt(max(share - freedom / base, 0)))
