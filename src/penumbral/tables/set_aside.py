"""Columns that were read as no criteria, for the options that name one."""

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from penumbral.arrays import Floats
from penumbral.errors import InputError, counted, listed, option
from penumbral.origin import Origin
from penumbral.tables.words import folded


def item_weights_of(given: str | ArrayLike | None, origin: Origin, count: int) -> Floats | None:
    """Return one weight an item, scaled to a mean of 1, or None where all count alike."""
    read = origin.options.get("item_weights")
    if given is None or (isinstance(given, str) and given == read):
        given = given if origin.item_weights is None else origin.item_weights
    if given is None:
        return None
    if isinstance(given, str):
        given = (
            column_aside("item_weights", given, origin).cast(pl.Float64, strict=False).to_numpy()
        )
    try:
        weights = np.asarray(given, dtype=np.float64)
    except (TypeError, ValueError):
        weights = np.empty(0)
    if weights.shape != (count,) or not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError(
            f"{option('item_weights')} needs a number of at least 0 for each of the "
            f"{counted(count, 'item')}, or the name of a column that has them."
        )
    if not weights.any():
        raise InputError(f"{option('item_weights')} are all 0. Give some items a weight.")
    weights = weights / weights.max()
    return weights / np.sort(weights).mean()


def column_aside(keyword: str, wanted: str, origin: Origin) -> pl.Series:
    texts = {use.text: use.name for use in origin.columns if use.text and use.name in origin.aside}
    names = texts | {name: name for name in origin.aside}
    alike = (column for name, column in names.items() if folded(name) == folded(wanted))
    column = names.get(wanted) or next(alike, None)
    if column is None:
        others = f" The columns set aside are {listed(origin.aside)}." if origin.aside else ""
        raise InputError(
            f"{option(keyword, wanted)} must name a column that has one value for each item, and "
            f"is no criterion.{others}"
        )
    return pl.Series(column, origin.aside[column], dtype=pl.String)
