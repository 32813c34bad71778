"""Sums of series as series of their own: the total, and subtotals by the parts of their names."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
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
from penumbral.forecasting.runs import Runs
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
    from scipy.sparse import csr_array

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
    cells = np.reshape(pairs, (-1, 2)).T.astype(np.intp)
    return csr_array((np.ones(len(pairs)), tuple(cells)), (len(sums), len(parts)))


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


def _without_given_sums(chosen: Chosen) -> Chosen:
    """Leave out the series that already are sums of the others, or they would count twice."""
    names, read = chosen.ids.to_list(), chosen.histories.packed()
    sizes = Runs(read.offsets).sum(np.nan_to_num(np.abs(read.values)))
    titled = np.array([is_sum(name, chosen.table) for name in names])
    given = titled if titled.any() else np.arange(len(names)) == sizes.argmax()
    if len(names) < 3 - titled.any() or given.all():
        return chosen
    parts, sums = replace(chosen, rows=chosen.rows[~given]), chosen.ids.filter(given).to_list()
    members = members_of(sums if titled.any() else [TOTAL], parts.ids.to_list(), chosen.table)
    values = np.nan_to_num(_by_time(read, read.values, np.unique(read.times)))
    misfits = np.abs(members @ values[~given] - values[given]).sum(axis=1)
    wrong = np.flatnonzero(misfits > SAME_SUM * sizes[given])
    if not len(wrong):
        are = "is the sum of the" if len(sums) == 1 else "are sums of the"
        note = Message(f"{listed(sums)} {are} other series, and so not counted again.")
        return replace(parts, notes=(*chosen.notes, note))
    if titled.any():
        raise InputError(
            f"{_TOTAL_OPTION} adds a series named {sums[wrong[0]]!r}, and there is one already "
            "that is not the sum of the others. Rename it, or leave it out of the data."
        )
    return chosen


def _check_summable(chosen: Chosen) -> None:
    """Refuse series whose sum has no meaning."""
    if len(chosen) < 2:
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
