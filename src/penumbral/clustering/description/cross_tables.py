"""Groups set against what the clustering did not see: other labels, and describing columns."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from penumbral.arrays import Floats, Indices, ratio
from penumbral.clustering.agreement import adjusted_rand
from penumbral.clustering.space import group_sums, weighed_counts
from penumbral.origin import Background, Kind


@dataclass(frozen=True, eq=False)
class Agreement:
    name: str
    values: pl.Series
    """Each item's label as text; null where it has none."""
    counts: pl.DataFrame
    """``group`` (from 0), ``label`` and ``items``, for each pair that occurs."""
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


def compared(labels: Indices, reference: pl.Series) -> Agreement:
    pairs = pl.DataFrame({"group": labels, "label": reference})
    counts = pairs.group_by("group", "label").len("items").sort("group", "label", nulls_last=True)
    both = pairs.drop_nulls().with_columns(pl.col("label").rank("dense").cast(pl.Int64))
    index = adjusted_rand(*both.to_numpy().T) if both.height > 1 else None
    return Agreement(reference.name, reference, counts, index)


def cross_table(column: Background, labels: Indices, item_weights: Floats) -> CrossTable:
    groups = int(labels.max()) + 1
    sums: Floats
    if column.kind is Kind.CHOICE:
        known, width = column.values >= 0, len(column.answers)
        places = (labels * width + column.values)[known]
        sums = weighed_counts(places, item_weights[known], groups * width).reshape(groups, width)
    else:
        values = column.values.reshape(len(labels), -1)
        known = ~np.isnan(values[:, 0])
        sums = group_sums(np.nan_to_num(values) * item_weights[:, None], labels)
    totals = weighed_counts(labels, known * item_weights, groups)[:, None]
    return CrossTable(
        column.name,
        column.text,
        column.answers,
        values=ratio(sums, totals, np.nan),
        others=ratio(sums.sum(axis=0) - sums, totals.sum() - totals, np.nan),
        overall=ratio(sums.sum(axis=0), totals.sum(axis=0), np.nan),
        counts=np.bincount(labels[known], minlength=groups),
    )
