"""A forecast of many series in a few plain sentences, and a table of those at risk."""

import numpy as np
import polars as pl

from penumbral.arrays import Floats
from penumbral.forecasting.forecast.record import ForecastRecord
from penumbral.forecasting.forecast.views.rules import table_sentences
from penumbral.forecasting.forecast.views.summary import SAME_TOTAL, chance_text, total_summary
from penumbral.forecasting.views.words import capacity_text, expected, step_noun, steps_text, when
from penumbral.render.document import TitledTable
from penumbral.render.sentences import joined

RISK_TITLE = "Chance of exceeding the capacity"
STOPPED_TITLE = "Series that stopped early"
NAMED_SERIES = 30  # A sentence names all of so many series. Of more, it points to a table.
LIKELY, POSSIBLE = 0.5, 0.1  # The chances above which a series is named as at risk.


def many_summary(result: ForecastRecord) -> list[str]:
    """Say what to expect of many series, and how the model did on a sample of them."""
    count, frequency = result.chosen.parts, result.chosen.table.frequency
    firsts = result.chosen.table.time_column(np.unique(result.future[:, 0]))
    start = f"from {when(firsts[0], frequency)}" if len(firsts) == 1 else "after its own end"
    sentences = [
        f"{count:,} series, each forecast for the {steps_text(result.h, frequency)} {start} "
        f"by the {result.model.label} model."
    ]
    if result.chosen.sums:
        sentences += total_summary(result.series(len(result.chosen) - 1))
        sentences += period_sentences(result, len(result.chosen) - 1)
    if others := len(result.skipped) - len(result.chosen.table.ended):
        lacking = ", and the total lacks them" * bool(result.chosen.sums)
        sentences.append(f"{others:,} more could not be forecast{lacking}.")
    sentences += ended_sentences(result) + _stopped(result)
    sentences += _at_risk(result) + _skewed(result) + _track_record(result)
    return sentences + table_sentences(result.told())


def _all_named(names: list[str], table: str) -> str:
    if len(names) > NAMED_SERIES:
        return f"{len(names):,} series, all in the table “{table}”"
    return joined(names, len(names)) if names else ""


def period_sentences(result: ForecastRecord, place: int) -> list[str]:
    """Say where the current period of one series will end."""
    if result.period_totals is None:
        return []
    series, rows = result.series(place), result.period_totals.filter(unique_id=result.ids[place])
    for row in rows.head(1).iter_rows(named=True):
        ends = {key: expected(value, series) for key, value in list(row.items())[2:]}
        ranges = [
            f" ({level}% range: {ends[f'total-lo-{level}']} to {ends[f'total-hi-{level}']})"
            for level in result.prediction.levels[:1]
        ]
        period = result.settings["totals_by"]
        name = f"The {period} {'from ' * (period == 'week')}{row['period']}"
        total = ends["total"] + "".join(ranges)
        # The rows of a last step that is covered in part were left out.
        table = result.chosen.table
        start = when(table.time_column(result.future[place, :1])[0], table.frequency)
        came = f"came before {start}" if result.origin.options.get("aggregate") else "has come"
        return [f"{name} should end at {total}, of which {ends['so_far']} {came}."]
    return []


def ended_sentences(result: ForecastRecord) -> list[str]:
    """Name the series that were left out because they have ended."""
    table = result.chosen.table
    if not table.ended:
        return []
    lasts = np.array([each.times[-1] for each in table.ended.values()])
    ends = table.time_column(lasts.view(table.times.dtype))
    names = [
        f"{name} ({when(end, table.frequency)})"
        for name, end in zip(table.ended, ends, strict=True)
    ]
    lacking = " and out of the total" * bool(result.chosen.sums and result.period_totals is None)
    return [f"Ended, and so left out of the forecasts{lacking}: {_all_named(names, 'Skipped')}."]


def _stopped(result: ForecastRecord) -> list[str]:
    if not result.steps_behind.any():
        return []
    rows, frequency = stopped_table(result).frame.rows(), result.chosen.table.frequency
    names = _all_named([f"{name} ({when(end, frequency)})" for name, end in rows], STOPPED_TITLE)
    if result.chosen.table.present is not None:
        return [
            f"The last values that can be trusted: {names}. The forecasts bridge the time since."
        ]
    return [
        f"Stopped before the others, and forecast for the same dates as if it had gone on: {names}."
    ]


def stopped_table(result: ForecastRecord) -> TitledTable:
    """Return the series that ended before the others, with their last times."""
    table, places = result.chosen.table, np.flatnonzero(result.steps_behind)
    ends = table.time_column(table.ends[result.chosen.rows[places]])
    header = {"unique_id": "series", "ds": "last value"}
    return TitledTable(
        STOPPED_TITLE, pl.DataFrame([result.ids.gather(places), ends]), header=header
    )


def _at_risk(result: ForecastRecord) -> list[str]:
    if result.capacity is None:
        return []
    peaks, noun = _peaks(result), step_noun(result.chosen.table.frequency)
    order = np.argsort(-peaks, kind="stable")
    limits = {
        capacity_text(capacity, unit)
        for capacity, unit in zip(result.capacities, result.chosen.units, strict=True)
        if not np.isnan(capacity)
    }
    limit = limits.pop() if len(limits) == 1 and not result.capacity.is_named else "its capacity"

    def named(low: float, high: float) -> str:
        places = order[(peaks[order] > low) & (peaks[order] <= high)].tolist()
        names = result.ids.gather(places)
        shown = [
            f"{name} ({chance_text(peaks[at])})" for name, at in zip(names, places, strict=True)
        ]
        return _all_named(shown, RISK_TITLE)

    sentences = [f"More likely than not to exceed {limit} on its worst {noun}: {named(LIKELY, 1)}."]
    if not (peaks > LIKELY).any():
        sentences = [f"No series is more likely than not to exceed {limit} on any one {noun}."]
    if ((peaks > POSSIBLE) & (peaks <= LIKELY)).any():
        sentences.append(f"With a smaller chance, but over 1 in 10: {named(POSSIBLE, LIKELY)}.")
    return sentences


def _peaks(result: ForecastRecord) -> Floats:
    return np.fmax.reduce(result.chances, axis=1)


def risk_table(result: ForecastRecord) -> TitledTable:
    """Return each series that has a capacity, those most likely to exceed it first."""
    table, chances = result.chosen.table, result.chances
    worst = np.nan_to_num(chances, nan=-1).argmax(axis=1)
    noun, units = step_noun(table.frequency), result.chosen.units
    columns = {
        "series": result.ids,
        "capacity": [capacity_text(*each) for each in zip(result.capacities, units, strict=True)],
        "highest chance": _peaks(result),
        "on": table.time_column(result.future[np.arange(len(worst)), worst]),
        f"{noun}s above": np.nansum(chances, axis=1),
    }
    frame = pl.DataFrame(columns, nan_to_null=True).drop_nulls("highest chance")
    return TitledTable(
        RISK_TITLE,
        frame.sort("highest chance", descending=True, maintain_order=True),
        1,
        f"The last column is how many of the {noun}s to expect above the capacity.",
        shares=["highest chance"],
    )


def _skewed(result: ForecastRecord) -> list[str]:
    made = result.prediction
    total, typical = made.total, np.nansum(made.mean, axis=1)
    differs = np.abs(total - typical) > SAME_TOTAL * np.abs(typical)
    adds_up = [unit.adds_up for unit in result.chosen.units]
    skewed = np.flatnonzero((differs & adds_up)[: result.chosen.parts])
    if not len(skewed) or result.h == 1:
        return []
    noun, names = step_noun(result.chosen.table.frequency), result.ids.gather(skewed).to_list()
    which = joined(names) if len(names) <= 4 else f"{len(names):,} series"
    return [
        f"For {which}, the total differs from the sum of the {noun}s' forecasts: each of those is "
        f"a typical {noun}, and the total also counts on the few that lie far off."
    ]


def _track_record(result: ForecastRecord) -> list[str]:
    sample = result.sample()
    among = "series" if len(sample) == len(result.chosen) else "sampled series"
    checks = [series.check for series in sample if not series.is_sum and series.check]
    if not checks:
        return []
    wins = sum(check.error < check.naive_error for check in checks)
    return [
        "On recent values that it had not seen, it beat the better naive forecast in "
        f"{wins:,} of {len(checks):,} {among}."
    ]
