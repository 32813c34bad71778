"""The sum of all series as a series of its own, and forecasts that add up to it."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats, ratio
from penumbral.calendars.exogenous import Exogenous, ExogenousVariable
from penumbral.errors import InputError, Message, listed, option
from penumbral.forecasting.intervals.prediction import Prediction
from penumbral.forecasting.job_input import Chosen, time_at
from penumbral.forecasting.models.histories import Histories
from penumbral.forecasting.models.naive import naive_forecasts
from penumbral.forecasting.runs import Positions, Runs
from penumbral.tables.series.unit import Unit

TOTAL = "Total"
"""The name of the series that is added."""

OWN_WEIGHT = 0.5  # Of the total's own forecast, beside the sum of the others.
SAME_SUM = 0.01  # A series within this share of the sum of all others is their total.
MOST_EXCESS = 2.0  # Reconciling scales what skew adds to a series' total by at most this.


def without_given_total(chosen: Chosen) -> Chosen:
    """Leave out a series that already is the sum of the others, or it would count twice."""
    if len(chosen) < 2:
        return chosen
    parts, names = chosen.histories.packed(), chosen.ids.to_list()
    sizes = Runs(parts.offsets).sum(np.nan_to_num(np.abs(parts.values)))
    titled = [place for place, name in enumerate(names) if name.casefold() == TOTAL.casefold()]
    place = titled[0] if titled else int(sizes.argmax())
    own = Runs(parts.offsets).owners == place
    signed = np.nan_to_num(np.where(own, -parts.values, parts.values))
    misfit = np.abs(np.bincount(np.unique(parts.times, return_inverse=True)[1], signed)).sum()
    if misfit <= SAME_SUM * sizes[place] and (titled or len(chosen) > 2):
        note = f"{names[place]!r} is the sum of the other series, so {TOTAL} takes its place."
        rows = np.delete(chosen.rows, place)
        return replace(chosen, rows=rows, notes=(*chosen.notes, Message(note)))
    if titled:
        raise InputError(
            f"{option('total', True)} adds a series named {TOTAL!r}, and there is one already that "
            "is not the sum of the others. Rename it, or leave it out of the data."
        )
    return chosen


def check_summable(chosen: Chosen) -> None:
    """Refuse series whose sum has no meaning."""
    if len(chosen) < 2:
        raise InputError(
            f"{option('total', True)} adds up several series, and there is only one. Name them "
            f"with {option('id_col')} or {option('target_col')}, or leave the option out."
        )
    percentages = np.flatnonzero([unit.is_percentage for unit in chosen.units])
    if len(percentages):
        raise InputError(
            f"{option('total', True)} cannot add up percentages, such as those of "
            f"{listed(chosen.ids.gather(percentages))}. Forecast the counts behind them."
        )


def steps_to_latest_end(chosen: Chosen) -> Positions:
    """Return how far each series ends before the latest, so that all share the times ahead."""
    table, ends = chosen.table, chosen.table.ends[chosen.rows]
    if table.frequency.unit == "step":
        return np.zeros(len(chosen), np.int64)
    return table.steps_between(ends, ends.max())


def with_total(chosen: Chosen, histories: Histories) -> tuple[Chosen, Histories]:
    """Return the series, and their histories with steps ahead, followed by their sum.

    The table shows the sum of what was reported. For the model, a series' gap is filled with its
    value a season earlier, so that a missing report is not taken for a fall.
    """
    table, parts = chosen.table, histories.packed()
    if (parts.future != parts.future[0]).any():
        earliest = table.offsets[chosen.rows[table.ends[chosen.rows].argmin()] + 1] - 1
        raise InputError(
            f"{option('total', True)} needs series with the same times ahead, and these differ. "
            f"Give them one calendar and one end, as with "
            f"{option('until', time_at(table, earliest))}, or leave the option out."
        )
    times, places = np.unique(parts.times, return_inverse=True)
    total = Histories(
        values=_sum_with_gaps_filled(chosen, parts, places),
        times=times,
        starts=np.array([0]),
        stops=np.array([len(times)]),
        future=parts.future[:1],
        frequency=parts.frequency,
        exogenous=Exogenous(
            parts.exogenous.holidays, tuple(_shared(d, places) for d in parts.exogenous.variables)
        ),
        fed=np.array([0]),
        bounds=_summed_bounds(parts),
    )
    read = replace(chosen.histories, values=table.values).packed()
    at, reported = np.searchsorted(times, read.times), ~np.isnan(read.values)
    sums = np.bincount(at[reported], read.values[reported], len(times))
    sums[np.bincount(at[reported], minlength=len(times)) == 0] = np.nan
    table = replace(
        table,
        ids=(*table.ids, TOTAL),
        values=np.append(table.values, sums),
        offsets=np.append(table.offsets, table.offsets[-1] + len(times)),
        times=np.append(table.times, times),
        units=(*table.units, Unit.shared_by(table.units).of_sum()),
        exogenous=None,
    )
    with_sum = replace(
        chosen,
        table=table,
        rows=np.append(chosen.rows, len(table) - 1),
        values=np.append(chosen.values, total.values),
        bounds=np.vstack([chosen.bounds, total.bounds]),
    )
    return with_sum, parts.followed_by(total)


def _summed_bounds(parts: Histories) -> Floats:
    """A series that is closed, or has not begun, adds 0 whatever its floor."""
    floor, ceiling = parts.bounds.T
    return np.array([[np.minimum(floor, 0).sum(), np.maximum(ceiling, 0).sum()]])


def _sum_with_gaps_filled(chosen: Chosen, parts: Histories, places: Positions) -> Floats:
    """Return the sum at each time; NaN where most of the series that were open have a gap."""
    values, gaps = parts.values.copy(), np.flatnonzero(np.isnan(parts.values))
    owners = Runs(parts.offsets).owners[gaps]
    closed = _closed_in_the_past(chosen, owners, gaps - parts.starts[owners])
    season = min(parts.frequency.season_lengths, default=1)
    earlier = naive_forecasts(parts.values, parts.starts[owners], gaps, 1, season)[:, 0]
    values[gaps] = np.where(closed, 0.0, np.nan_to_num(earlier))
    missing = np.bincount(places[gaps[~closed]], minlength=places.max() + 1)
    reported = np.bincount(places, ~np.isnan(parts.values))
    return np.where(reported >= np.maximum(missing, 1), np.bincount(places, values), np.nan)


def _closed_in_the_past(chosen: Chosen, owners: Positions, places: Positions) -> NDArray[np.bool_]:
    table = chosen.table
    a_week = max(table.frequency.steps_a_week, 1) if len(owners) else 1
    next_week = table.closed(table.future(a_week)[chosen.rows], chosen.rows)
    return next_week[owners, (places - chosen.histories.lengths[owners]) % a_week]


def _shared(variable: ExogenousVariable, places: Positions) -> ExogenousVariable:
    """Return a variable of the total: the series' mean, or the category that they all have."""
    by_time = Runs.of_lengths(np.bincount(places))
    by_step = Runs.of_lengths(np.full(variable.future.shape[1], len(variable.future)))

    def joined(runs: Runs, values: Floats) -> Floats:
        if variable.kind != "category":
            return runs.mean(values)
        least, most = (runs.reduced(end, values, np.nan) for end in (np.fmin, np.fmax))
        return np.where(least == most, least, np.nan)

    past = joined(by_time, variable.past[np.argsort(places, kind="stable")])
    return replace(
        variable, past=past, future=joined(by_step, variable.future.T.ravel())[np.newaxis]
    )


def added_up(made: Prediction, by_series: tuple[int, ...]) -> Floats:
    """Return forecasts in which the last series, the total, is the sum of the others at every step.

    The total becomes the mean of its own forecast and of the others' sum. They share the change in
    proportion to their size, so a closed day stays at 0. ``by_series`` is the forecasts' shape with
    the series on the first axis.
    """
    limits, unsure = (made.bounds[:, :1], made.bounds[:, 1:]), np.ones(1, bool)
    if made.has_spread:
        limits, unsure = made.floor_and_ceiling(), made.spread.scales > 0
    parts, floor, ceiling, movable = (
        np.broadcast_to(each, made.mean.shape).reshape(by_series)[:-1]
        for each in (made.mean, *limits, unsure)
    )
    own, sizes = made.mean.reshape(by_series)[-1], np.nan_to_num(np.abs(parts)) * movable
    change = OWN_WEIGHT * np.nan_to_num(own - np.nansum(parts, axis=0))
    parts = np.clip(parts + change * ratio(sizes, sizes.sum(axis=0)), floor, ceiling)
    summed = np.where(np.isnan(own), np.nan, np.nansum(parts, axis=0))
    return np.concatenate([parts, summed[np.newaxis]]).reshape(made.mean.shape)


def reconciled(made: Prediction) -> Prediction:
    """Return forecasts, and totals over the horizon, whose last row is the sum of the others.

    That row keeps the ranges that were measured on the summed series, whose errors include how far
    the series err together.
    """
    mean = added_up(made, made.mean.shape)
    # The totals over the horizon are reconciled alike, by what skew adds to each.
    excess = (made.total - np.nansum(made.mean, axis=1))[:-1]
    if excess.sum() and not np.isnan(made.total).any():
        wanted = OWN_WEIGHT * made.total[-1] + (1 - OWN_WEIGHT) * made.total[:-1].sum()
        excess = excess * np.clip((wanted - np.nansum(mean[:-1])) / excess.sum(), 0, MOST_EXCESS)
    return made.moved_to(mean, total=np.nansum(mean, axis=1) + np.append(excess, excess.sum()))
