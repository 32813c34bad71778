"""Read a Dask frame with a row an item, and leave its cells where its partitions are."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, compress
from typing import Any

import dask
import numpy as np
import pandas as pd
import polars as pl
from numpy.typing import NDArray

from penumbral.clustering.parts import Outcome, Part, Parts
from penumbral.clustering.source import Judgements
from penumbral.errors import InputError, listed
from penumbral.origin import Background, Origin, Role
from penumbral.sets.array import FuzzyArray
from penumbral.sets.family import Family
from penumbral.sets.sparse import KnownCells
from penumbral.tables.judgements.read import read_sets

_SAMPLE_ROWS = 100_000
"""The rows, from all partitions, on which the columns' roles and scales are settled."""


@dataclass(frozen=True, eq=False)
class DaskParts(Parts[Part]):
    """Parts that Dask holds. Only the outcomes of ``gather`` come to this process."""

    held: Sequence[Any]

    def gather(self, work: Callable[..., Outcome], *per_item: NDArray[Any]) -> list[Outcome]:
        return list(dask.compute(*self._tasks(work, per_item)))

    def map(self, work: Callable[..., Outcome], *per_item: NDArray[Any]) -> "DaskParts[Outcome]":
        return DaskParts(self.rows, dask.persist(*self._tasks(work, per_item)))

    def _tasks(self, work: Callable[..., Outcome], per_item: Sequence[NDArray[Any]]) -> list[Any]:
        return [
            dask.delayed(work)(part, *(values[rows] for values in per_item))
            for part, rows in zip(self.held, self.rows, strict=True)
        ]


def read_partitions(
    frame: Any,
    reading: Mapping[str, Any],
    prepare: Callable[[FuzzyArray], Judgements],
) -> Judgements:
    """Settle the reading on a sample of the rows, and read each partition by it."""
    frames = _parts(dask.persist(*frame.to_delayed()))
    if not frames.held:
        raise InputError("The Dask frame has no rows. Give one for each item.")
    rows, every = np.arange(len(frames)), -(-len(frames) // _SAMPLE_ROWS)
    sampled = frames.gather(lambda part, own: part[own % every == 0], rows)
    read = partial(read_sets, **reading)
    sample = prepare(read(pd.concat(sampled, ignore_index=True)))
    scheme = sample.origin.scheme()
    scheme["layout"]["decimal_marks"] = sample.origin.decimal_marks
    read = partial(read, scheme=scheme)
    arrays = frames.map(partial(_read, read, sample.family, _has_names(sample.origin)), rows)
    items, origins = zip(*arrays.gather(lambda sets: (sets.items, sets.origin)), strict=True)
    return replace(
        sample,
        cells=_parts(arrays.map(lambda sets: KnownCells.of(sets.cells)).held),
        items=_distinct(tuple(chain.from_iterable(items))),
        origin=_joined(sample.origin, origins, reading["compare"]),
        sets=None,
    )


def _parts(held: Sequence[Any]) -> DaskParts[Any]:
    """Number the rows of the parts, and drop the parts that have none."""
    lengths = dask.compute(*map(dask.delayed(len), held))
    rows = np.split(np.arange(sum(lengths)), np.cumsum(lengths)[:-1])
    return DaskParts([*compress(rows, lengths)], [*compress(held, lengths)])


def _has_names(origin: Origin) -> bool:
    names = [column.name for column in origin.columns if column.role is Role.NAMES]
    if len(names) > 1:
        raise InputError(
            f"A Dask frame needs one row for each item, but {listed(names)} make this a long "
            "table or a panel. Pivot it, or compute it first."
        )
    return bool(names)


def _read(
    read: Callable[[Any], FuzzyArray], family: Family, named: bool, part: Any, rows: NDArray[Any]
) -> FuzzyArray:
    """Read a partition. Items without names are numbered by their rows in the whole frame."""
    sets = read(part.reset_index(drop=True))
    sets = sets if sets.family == family else sets.as_family(family)
    if named:
        return sets

    def renumbered(name: str) -> str:
        return str(int(name) + rows[0])

    skipped = tuple(replace(each, name=renumbered(each.name)) for each in sets.origin.skipped)
    origin = replace(sets.origin, skipped=skipped)
    return replace(sets, items=tuple(map(renumbered, sets.items)), origin=origin)


def _distinct(items: tuple[str, ...]) -> tuple[str, ...]:
    names = pl.Series(items)
    if (repeated := names.filter(names.is_duplicated()).unique(maintain_order=True)).len():
        raise InputError(
            f"A Dask frame needs one row for each item, but has several for {listed(repeated)}. "
            "Keep one row of each, or compute the frame first."
        )
    return items


def _joined(sample: Origin, parts: Sequence[Origin], compare: Sequence[str]) -> Origin:
    """Return the sample's record, with the values of every item."""
    aside = {
        name: pl.concat(part.aside[name] for part in parts)
        for name in sample.aside
        if all(name in part.aside for part in parts)
    }
    weights = [part.item_weights for part in parts if part.item_weights is not None]
    describing = [use.name for use in sample.columns if use.role is Role.BACKGROUND]
    return replace(
        sample,
        background=_background({n: aside[n] for n in describing if n in aside}, compare),
        aside=aside,
        item_weights=np.concatenate(weights) if weights else None,
        measured={
            name: np.concatenate([part.measured[name] for part in parts])
            for name in sample.measured
            if all(name in part.measured for part in parts)
        },
        skipped=tuple(chain.from_iterable(part.skipped for part in parts)),
    )


def _background(columns: dict[str, pl.Series], compare: Sequence[str]) -> tuple[Background, ...]:
    """Read the describing columns whole, since one partition can hold a single party or team."""
    if not columns:
        return ()
    beside = {"(item)": pl.int_range(pl.len()), "(vote)": pl.lit("yes")}
    frame = pl.DataFrame(columns).with_columns(**beside)
    sets = read_sets(frame, id_col="(item)", use="(vote)", compare=compare, background=columns)
    return sets.origin.background
