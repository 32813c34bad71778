"""Sums of series as series of their own: the total, and subtotals by the parts of their names."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from penumbral.arrays import Floats, ratio
from penumbral.calendars.exogenous import ExogenousVariable
from penumbral.calendars.units import Flags
from penumbral.errors import InputError, Message, listed, option
from penumbral.forecasting.intervals.prediction import Prediction
from penumbral.forecasting.job_input import Chosen, time_at
from penumbral.forecasting.models.histories import Histories
from penumbral.forecasting.models.interface import Forecasts
from penumbral.forecasting.models.naive import with_gaps_filled
from penumbral.forecasting.runs import Positions, Runs
from penumbral.tables.series.names import BETWEEN_KEYS, TOTAL
from penumbral.tables.series.table import SeriesTable
from penumbral.tables.series.unit import Unit
from penumbral.tables.words import folded

if TYPE_CHECKING:
    from scipy.sparse import csr_array

SAME_SUM = 0.01
"""Figures within this share of a sum are that sum, rounded."""

_TOTAL_OPTION = option("total", True)
_LEAST_FIRST_STEPS = 6
"""From so many of its first steps, or a season, a series that starts late gets its earlier size."""
_MOST_CELLS = 20_000_000
"""Past so many series × times, sums are looked for only where most of these cells have a value."""


def sum_names(table: SeriesTable, ids: Sequence[str], columns: Sequence[str] | None) -> list[str]:
    """Name a subtotal for each value of each of these columns, and last the total."""
    if not columns:
        return [] if columns is None else [TOTAL]
    places = {folded(name): place for place, name in enumerate(table.id_columns)}
    if len(places) < 2 or any(folded(column) not in places for column in columns):
        choices = f"Choose from {listed(table.id_columns)}" if len(places) > 1 else None
        raise InputError(
            f"{option('subtotals', list(columns))} adds up by some of several {option('id_col')} "
            f"columns. {choices or f'Name two or more of them, or give only {_TOTAL_OPTION}'}."
        )
    keys = [table.keys_of(name) for name in ids]
    names = (
        BETWEEN_KEYS.join(key[place] if at == place else TOTAL for at in range(len(places)))
        for place in (places[folded(column)] for column in columns)
        for key in keys
    )
    return [*dict.fromkeys(names), TOTAL]


def is_sum(name: str, table: SeriesTable) -> bool:
    """Tell whether a series' name, or the part of it that one column gives, says Total."""
    return any(map(_says_total, table.keys_of(name)))


def _says_total(key: str) -> bool:
    return key.casefold() == TOTAL.casefold()


def members_of(sums: Sequence[str], parts: Sequence[str], table: SeriesTable) -> "csr_array":
    """Return sums × parts: 1 where a part's name has all that the sum's has beside Total."""
    rows_by_places: dict[tuple[int, ...], dict[tuple[str, ...], int]] = {}
    for row, name in enumerate(sums):
        fixed = {at: key for at, key in enumerate(table.keys_of(name)) if not _says_total(key)}
        rows_by_places.setdefault(tuple(fixed), {})[tuple(fixed.values())] = row
    pairs = [
        (rows[own], part)
        for part, keys in enumerate(map(table.keys_of, parts))
        for places, rows in rows_by_places.items()
        if (own := tuple(key for at, key in enumerate(keys) if at in places)) in rows
    ]
    rows, columns = np.reshape(pairs, (-1, 2)).T.astype(np.intp)
    return _members(rows, columns, len(sums), len(parts))


def _members(rows: Positions, columns: Positions, sums: int, parts: int) -> "csr_array":
    from scipy.sparse import csr_array

    return csr_array((np.ones(len(rows)), (rows, columns)), (sums, parts))


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """Some series, the parts, and named sums of them. The parts' times are its columns."""

    names: tuple[str, ...]
    members: "csr_array"
    times: NDArray[Any]
    closed: Flags
    """Where a part is closed, and so adds 0."""
    reported: Floats
    """Each sum of what was reported; NaN where nothing was."""
    is_complete: Flags
    """Where no part that was open, and had begun, lacks a report."""

    @classmethod
    def of(cls, parts: Chosen, names: Sequence[str]) -> "Hierarchy":
        table = parts.table
        members = members_of(names, parts.ids.to_list(), table)
        read = replace(parts.histories, values=table.values).packed()
        times = np.unique(read.times)
        values = _by_time(read, read.values, times)
        known = ~np.isnan(values)
        closed = table.closed(np.broadcast_to(times, values.shape), parts.rows) & ~known
        lacking = np.logical_or.accumulate(known, axis=1) & ~known & ~closed
        reported = np.where(members @ known, members @ np.nan_to_num(values), np.nan)
        return cls(tuple(names), members, times, closed, reported, members @ lacking == 0)

    @classmethod
    def asked_for(cls, chosen: Chosen, subtotals: Sequence[str]) -> tuple[Chosen, "Hierarchy"]:
        """Return the series that are parts, and their subtotals and total, or refuse them."""
        chosen.refuse_if_empty()
        parts = _without_given_sums(chosen)
        _check_summable(parts)
        return parts, cls.of(parts, sum_names(parts.table, parts.ids.to_list(), subtotals))

    def added_to(self, parts: Chosen, *, complete: bool) -> Chosen:
        """Return the parts followed by their sums, which if ``complete`` lack no report."""
        table, count = parts.table, len(self.names)
        sums = np.where(self.is_complete, self.reported, np.nan) if complete else self.reported
        ends = len(table.values) + len(self.times) * np.arange(1, count + 1)
        table = replace(
            table,
            ids=(*table.ids, *self.names),
            values=np.append(table.values, sums),
            offsets=np.append(table.offsets, ends),
            times=np.append(table.times, np.tile(self.times, count)),
            units=(*table.units, *[Unit.shared_by(parts.units)] * count),
            exogenous=None,
        )
        return replace(
            parts,
            table=table,
            rows=np.append(parts.rows, np.arange(len(table) - count, len(table))),
            values=np.append(parts.values, sums),
            bounds=np.vstack([parts.bounds, self._bounds(parts.bounds[parts.rows])]),
            sums=count,
        )

    def with_sums(self, parts: Histories) -> Histories:
        """Return the parts' histories, which end together, followed by those of their sums.

        A sum is that of today's parts throughout. So a missing report is no fall, and a part that
        starts late is no jump.
        """
        parts, count = parts.packed(), len(self.names)
        # All parts may have gaps after the last report, up to where the forecast starts.
        beyond = np.unique(parts.times[parts.times > self.times[-1]])
        times = np.append(self.times[self.times <= parts.times.max()], beyond)
        known = ~np.isnan(_by_time(parts, parts.values, times))
        closed = np.pad(self.closed, ((0, 0), (0, len(beyond))))[:, : len(times)]
        season = min(parts.frequency.season_lengths, default=1)
        filled = with_gaps_filled(parts.values, parts.offsets, season)
        values = np.where(closed, 0.0, _by_time(parts, filled, times))
        lacking = ~np.isnan(values) & ~known & ~closed
        values = _from_the_first_time(values, max(season, _LEAST_FIRST_STEPS))
        is_known = self.members @ known >= np.maximum(self.members @ lacking, 1)
        sizes = np.abs(values).mean(axis=1, keepdims=True)
        variables = (self._shared(each, parts, times, sizes) for each in parts.exogenous.variables)
        sums = Histories(
            values=np.where(is_known, self.members @ values, np.nan).ravel(),
            times=np.tile(times, count),
            starts=len(times) * np.arange(count),
            stops=len(times) * np.arange(1, count + 1),
            future=np.tile(parts.future[0], (count, 1)),
            frequency=parts.frequency,
            exogenous=replace(parts.exogenous, variables=tuple(variables)),
            fed=np.full(count, parts.fed[0]),
            bounds=self._bounds(parts.bounds),
        )
        return parts.followed_by(sums)

    def reconciled(self, made: Forecasts, prediction: Prediction, closed: Flags) -> Prediction:
        """Return the forecasts of ``with_sums`` so that they add up. ``closed`` is the parts'."""
        from penumbral.forecasting.intervals.reconciliation import reconciled

        closed = np.vstack([closed, self.members @ ~closed == 0])
        return reconciled(prediction.without(closed), made.errors, self.members)

    def _bounds(self, of_parts: Floats) -> Floats:
        """A series that is closed, or has not begun, adds 0 whatever its floor."""
        return self.members @ np.clip(of_parts, [-np.inf, 0], [0, np.inf])

    def _shared(
        self, variable: ExogenousVariable, parts: Histories, times: NDArray[Any], sizes: Floats
    ) -> ExogenousVariable:
        """Return the parts' mean by their sizes, or the category that they all have."""
        values = np.hstack([_by_time(parts, variable.past, times), variable.future])
        weights, values = ~np.isnan(values) * (sizes + 1e-300), np.nan_to_num(values)
        mean, square = (
            ratio(self.members @ (weights * each), self.members @ weights, np.nan)
            for each in (values, values**2)
        )
        if variable.kind == "category":
            mean = np.where(np.isclose(square, mean**2, 1e-12, 1e-12), mean.round(), np.nan)
        return replace(variable, past=mean[:, : len(times)].ravel(), future=mean[:, len(times) :])


def _by_time(packed: Histories, entries: Floats, times: NDArray[Any]) -> Floats:
    """Return a row for each history, with its entries at their times and NaN elsewhere."""
    grid = np.full((len(packed), len(times)), np.nan)
    grid[Runs(packed.offsets).owners, times.searchsorted(packed.times)] = entries
    return grid


def _from_the_first_time(values: Floats, steps: int) -> Floats:
    """Carry each row back from its first ``steps``, as the rows that were there moved."""
    known, sizes = ~np.isnan(values), np.nan_to_num(np.abs(values))
    if known.all():
        return values
    index = ratio(sizes.sum(axis=0), sizes[:, -steps:].mean(axis=1) @ known)
    first = known & (known.cumsum(axis=1) <= steps)
    level = ratio(np.where(first, values, 0.0).sum(axis=1), first @ index)
    return np.where(known, values, np.outer(level, index))


def _given_sums(chosen: Chosen) -> Flags:
    """Mark the series that already are sums of others, whatever they are called.

    Such a series is the largest among those that share some parts of their names. It counts only
    where most such groups have one, since a few among many sparse series add up by chance.
    """
    table, read = chosen.table, replace(chosen.histories, values=chosen.table.values).packed()
    times, given = np.unique(read.times), np.zeros(len(chosen), bool)
    if len(chosen) < 3 or len(chosen) * len(times) > max(_MOST_CELLS, 2 * len(read.values)):
        return given
    values = np.nan_to_num(_by_time(read, read.values, times))
    keys = pl.DataFrame(list(map(table.keys_of, chosen.ids)), orient="row")
    # A group's only series is as large as its sum, whose name has the commoner parts.
    commonness = keys.select(pl.sum_horizontal(pl.len().over(name) for name in keys.columns))
    order = np.lexsort((commonness.to_series().to_numpy(), np.abs(values).sum(axis=1)))[::-1]
    for count in reversed(range(keys.width)):
        for shared in combinations(keys.columns, count):
            rows = order[~given[order]]
            groups = keys[rows].select(pl.struct(shared).rank("dense")) if shared else 0 * rows
            _, heads, group, sizes = np.unique(np.ravel(groups), True, True, True)
            own = values[rows[heads]]
            rest = _members(group, rows, len(heads), len(chosen)) @ values - own
            fits = _are_sums(own, rest, times, table) & own.any(axis=1)
            if 2 * fits[sizes > 2].sum() > (sizes > 2).sum():
                given[rows[heads[fits]]] = True
    return given


def _are_sums(own: Floats, added: Floats, times: NDArray[Any], table: SeriesTable) -> Flags:
    """Tell which rows are what others add up to. Earlier, series that have ended added more."""
    is_earlier = times.view(np.int64) <= max(
        (each.times[-1] for each in table.ended.values()), default=-np.inf
    )
    misfits = np.where(is_earlier, np.maximum(added - own, 0), np.abs(added - own))
    sizes = np.abs(own)
    return np.logical_and.reduce(
        [
            misfits[:, when].sum(axis=1) <= SAME_SUM * sizes[:, when].sum(axis=1)
            for when in (is_earlier, ~is_earlier)
        ]
    )


def with_sums_last(chosen: Chosen) -> Chosen:
    """Put the series that are sums of others, by name or by their values, after those others."""
    are_sums = np.array([is_sum(name, chosen.table) for name in chosen.ids], bool)
    are_sums[~are_sums] = _given_sums(replace(chosen, rows=chosen.rows[~are_sums]))
    rows = chosen.rows[np.argsort(are_sums, kind="stable")]
    return replace(chosen, rows=rows, sums=0 if are_sums.all() else int(are_sums.sum()))


def _without_given_sums(chosen: Chosen) -> Chosen:
    """Leave out the series that already are sums of the others, or they would count twice."""
    table, ordered = chosen.table, with_sums_last(chosen)
    if not ordered.sums:
        return chosen
    parts = replace(chosen, rows=ordered.rows[: ordered.parts])
    names = ordered.ids.to_list()
    sums = names[len(parts) :]
    titled = [at for at, name in enumerate(names) if is_sum(name, table)]
    if titled:
        read = replace(ordered.histories, values=table.values).packed()
        times = np.unique(read.times)
        values = np.nan_to_num(_by_time(read, read.values, times))
        members = members_of([names[at] for at in titled], names[: len(parts)], table)
        fits = _are_sums(values[titled], members @ values[: len(parts)], times, table)
        if not fits.all():
            raise InputError(
                f"{_TOTAL_OPTION} adds a series named {names[titled[fits.argmin()]]!r}, and there "
                "is one already that is not the sum of the others. Rename it, or leave it out of "
                "the data."
            )
    are = "is the sum of the" if len(sums) == 1 else "are sums of the"
    note = Message(f"{listed(sums)} {are} other series, and so not counted again.")
    return replace(parts, notes=(*chosen.notes, note))


def _check_summable(chosen: Chosen) -> None:
    """Refuse series whose sum has no meaning."""
    if len(chosen) + len(chosen.skipped) < 2:
        raise InputError(
            f"{_TOTAL_OPTION} adds up several series, and there is only one. Name them "
            f"with {option('id_col')} or {option('target_col')}, or leave the option out."
        )
    percentages = np.flatnonzero([unit.is_percentage for unit in chosen.units])
    if len(percentages):
        raise InputError(
            f"{_TOTAL_OPTION} cannot add up percentages, such as those of "
            f"{listed(chosen.ids.gather(percentages))}. Forecast the counts behind them."
        )


def check_same_times(parts: Chosen, times: NDArray[Any]) -> None:
    """Refuse parts whose rows of ``times`` to forecast differ."""
    if (times != times[0]).any():
        table = parts.table
        earliest = table.offsets[parts.rows[table.ends[parts.rows].argmin()] + 1] - 1
        raise InputError(
            f"{_TOTAL_OPTION} needs series with the same times ahead, and these end on different "
            f"ones. Give them one calendar and one end, as with "
            f"{option('until', time_at(table, earliest))}, or leave the option out."
        )
