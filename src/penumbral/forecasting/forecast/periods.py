"""Totals by calendar period: what has come so far, and the forecast of the rest."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from penumbral.arrays import Floats
from penumbral.calendars.units import Flags
from penumbral.errors import InputError, Message, counted, listed, option
from penumbral.forecasting.hierarchy import Hierarchy, members_of
from penumbral.forecasting.intervals.prediction import Prediction
from penumbral.forecasting.job_input import Chosen
from penumbral.forecasting.models.histories import Histories
from penumbral.forecasting.models.naive import with_gaps_filled
from penumbral.forecasting.models.running_totals import find_restarts
from penumbral.forecasting.runs import Positions, Runs
from penumbral.forecasting.series_result import prediction_columns
from penumbral.tables.series.table import SeriesTable

_PERIODS = {
    "week": ("1w", "%Y-%m-%d", 7),
    "month": ("1mo", "%Y-%m", 31),
    "quarter": ("1q", "%Y-Q%q", 92),
    "year": ("1y", "%Y", 366),
}
"""Each period's length for Polars, how one is written, and its most days."""


def _starts(times: NDArray[Any], period: str) -> NDArray[Any]:
    """Return the start of the period in which each time lies."""
    starts = pl.Series(times.ravel()).dt.truncate(_PERIODS[period][0])
    return starts.to_numpy().reshape(times.shape)


def steps_to_period_end(table: SeriesTable, behind: Positions, period: str) -> int:
    """Return the steps that finish every series' current period, or refuse such totals."""
    frequency, days = table.frequency, _PERIODS[period][2]
    if not table.dated or not 0 < frequency.days_a_step <= days:
        raise InputError(
            f"{option('totals_by', period)} needs dated steps no longer than a {period}, and the "
            f"step here is: {frequency.name}. Choose a longer period, or leave the option out."
        )
    if not any(unit.adds_up for unit in table.units):
        raise InputError(
            f"{option('totals_by')} adds up steps, and those of percentages or of how many are "
            "present have no sum. Leave it out."
        )
    if table.origin.options.get("aggregate") == "mean":
        raise InputError(
            f"{option('totals_by')} adds up steps, and means have no sum. Give "
            f"{option('aggregate', 'sum')}, or leave it out."
        )
    # Twice the steps of an average period, since openings and business days come unevenly.
    starts = _starts(table.future(int(2 * days / frequency.days_a_step) + 1, behind), period)
    steps = int((starts == starts[:, :1]).sum(axis=1).max(initial=1))
    # The usual advice, a shorter horizon, would not help here.
    if 0 < (known := table.steps_known_ahead) < min(steps, frequency.default_horizon):
        raise InputError(
            f"{option('totals_by', period)} forecasts {steps:,} steps, and the columns of "
            f"{option('using')} are known for {known:,}. Give their values up to the {period}'s "
            "end, or leave one of these options out."
        )
    return steps


def period_totals(
    chosen: Chosen,
    histories: Histories,
    prediction: Prediction,
    quantiles: tuple[float, ...],
    hierarchy: Hierarchy | None,
    period: str,
) -> tuple[pl.DataFrame, list[Message]]:
    """Return a row for each series and each period that the forecast finishes, and any notes."""
    table, parts = chosen.table, replace(chosen, rows=chosen.rows[: chosen.parts], sums=0)
    behind = (histories.lengths - chosen.histories.lengths)[: len(parts)]
    so_far, unknown, notes = _so_far(parts, behind, period)
    # One step more shows whether the last period is finished.
    skipped = np.zeros(len(table), np.int64)
    skipped[parts.rows] = behind
    starts = _starts(table.future(histories.h + 1, skipped)[parts.rows], period)
    ended = _of_ended(parts, starts[0, 0]) if hierarchy else {}
    if hierarchy:
        so_far, unknown = (np.append(x, hierarchy.members @ x) for x in (so_far, unknown))
        so_far[len(parts) :] += members_of(hierarchy.names, [*ended], table) @ [*ended.values()]
        starts = np.broadcast_to(starts[0], (len(chosen), starts.shape[1]))
    adds_up = _have_totals(parts, hierarchy, period)
    # Where the total over the horizon is the plain sum of the steps, so is each period's.
    steps = np.nan_to_num(prediction.mean)
    is_plain = np.isclose(prediction.total, steps.sum(axis=1), rtol=1e-12, atol=0)

    def frames() -> Iterator[pl.DataFrame]:
        calendars, which = np.unique(starts, axis=0, return_inverse=True)
        for at, calendar in enumerate(calendars):
            rows = np.flatnonzero((which == at) & adds_up)
            names, offsets = np.unique(calendar, return_index=True)
            count = len(names) - 1
            came, assumed = (
                np.outer(x[rows], np.arange(count) == 0).ravel() for x in (so_far, unknown)
            )
            ahead = prediction_columns(prediction[rows].summed(offsets), quantiles, "total")
            typical = np.add.reduceat(steps[rows, : offsets[-1]], offsets[:-1], axis=1).ravel()
            ahead["total"] = np.where(is_plain[rows].repeat(count), typical, ahead["total"])
            labels = pl.Series(names[:-1]).dt.strftime(_PERIODS[period][1])
            keys = {
                "place": rows.repeat(count),
                "period": labels.gather(np.tile(range(count), len(rows))),
            }
            totals = {name: came + assumed + column for name, column in ahead.items()}
            yield pl.DataFrame({**keys, "so_far": came, **totals})

    frame = pl.concat(frames()).sort("place", maintain_order=True)
    frame = frame.select(chosen.ids.gather(frame["place"]), pl.exclude("place"))
    if not ended or frame.is_empty():
        return frame, notes
    amounts = {name: [*ended.values()] for name in frame.columns[2:]}
    rows = pl.DataFrame({"unique_id": [*ended], "period": frame["period"][0], **amounts})
    note = Message(f"What {listed(ended)} had this {period} before ending counts in its total.")
    return pl.concat([frame, rows]), [*notes, note]


def _have_totals(parts: Chosen, hierarchy: Hierarchy | None, period: str) -> Flags:
    """Mark the parts and the sums whose steps add up, whichever model forecasts them."""
    adds_up = np.array([unit.adds_up for unit in parts.units])
    adds_up[[*find_restarts(parts.histories.packed())]] = False
    if not adds_up.any():
        raise InputError(
            f"{option('totals_by')} adds up steps, and these values already are a running total. "
            f"Leave it out, and read the forecast of the {period}'s last step."
        )
    return np.append(adds_up, hierarchy.members @ ~adds_up == 0) if hierarchy else adds_up


def _of_ended(parts: Chosen, since: np.datetime64) -> dict[str, float]:
    """Return what each series that has ended reported from a time on, unless it was a sum."""
    table = parts.table

    def keys(names: Iterable[str]) -> set[tuple[int, str]]:
        return {each for name in names for each in enumerate(table.keys_of(name))}

    # What is neither a part nor skipped is a sum, and a word such as "All" marks it.
    others = [*parts.ids, *(each.name for each in parts.skipped if each.name not in table.ended)]
    marks = keys(table.ids) - keys(others)
    came = {
        name: float(values[times.view(table.times.dtype) >= since].sum())
        for name, (times, values) in table.ended.items()
        if marks.isdisjoint(keys([name]))
    }
    return {name: amount for name, amount in came.items() if amount}


def _so_far(parts: Chosen, behind: Positions, period: str) -> tuple[Floats, Floats, list[Message]]:
    """Return what each series has reported in its current period, and what its gaps add."""
    table = parts.table
    read = replace(parts, values=table.values).without_exogenous().with_future(1, behind).packed()
    series, current = Runs(read.offsets), _starts(read.future[:, 0], period)
    inside = read.times >= series.each(current)
    gaps = np.flatnonzero(inside & np.isnan(read.values))
    gaps = gaps[~table.closed(read.times[gaps, np.newaxis], parts.rows[series.owners[gaps]])[:, 0]]
    season = min(table.frequency.season_lengths, default=1)
    filled = with_gaps_filled(read.values, read.offsets, season)[gaps]
    notes = []
    if len(gaps):
        notes.append(
            f"This {period} has {counted(len(gaps), 'gap')}. Its total takes each to be as the "
            "value a season before, though not in what has come so far. If nothing came, give "
            f"{option('gaps', 'zero')}."
        )
    first = read.times.min()
    if (first - current.min()) / np.timedelta64(1, "D") >= max(table.frequency.days_a_step, 4):
        start = table.time_column(np.array([first]))[0]
        notes.append(f"The data start on {start}, so this {period}'s total lacks what came before.")
    came = series.sum(np.where(inside, np.nan_to_num(read.values), 0.0))
    assumed = np.bincount(series.owners[gaps], filled, len(parts)).astype(np.float64)
    return came, assumed, list(map(Message, notes))
