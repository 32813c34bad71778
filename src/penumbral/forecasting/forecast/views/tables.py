"""The forecasts step by step, and their totals, as people read them."""

from dataclasses import replace

import numpy as np
import polars as pl

from penumbral.forecasting.checks import all_whole
from penumbral.forecasting.forecast.record import ForecastRecord
from penumbral.forecasting.views.words import (
    capacity_text,
    decimals_for,
    range_titles,
    step_noun,
    steps_text,
)
from penumbral.render.document import TitledTable


def forecast_table(result: ForecastRecord) -> TitledTable:
    """Return a row for each series and step: its time, the forecast, any chance, the ranges."""
    frame, table, many = result.table(), result.chosen.table, len(result.chosen) > 1
    header = {"unique_id": "series", "ds": time_title(result), **_range_titles(result, "forecast")}
    chance = [name for name in frame.columns if name.startswith("chance-above")]
    for name in chance:
        header[name] = f"chance above {_capacity_title(result)}"
    first = ["unique_id", "ds", "forecast", *chance, *["capacity"] * ("capacity" in frame.columns)]
    frame = frame.select(*first, pl.exclude(first))
    if table.zone and table.frequency.has_clock:
        frame = frame.with_columns(pl.col("ds").dt.replace_time_zone(None))
    if table.frequency.unit in ("day", "business day") and table.dated:
        frame = frame.insert_column(2, frame["ds"].dt.strftime("%a").alias("day"))
    shown = TitledTable(
        "Forecast",
        frame if many else frame.drop("unique_id"),
        header=header,
        shares=chance,
        pinned=1 + many,
        split_by="unique_id" if many else None,
    )
    return _in_units(
        shown, [c for c in frame.columns if c.startswith(("forecast", "capa"))], result
    )


def totals_table(result: ForecastRecord) -> TitledTable | None:
    """Return each series' total over the horizon, the sums first; None if none has one."""
    frame = result.totals_table().drop_nulls("total")
    if not frame.height:
        return None
    frame = _sums_first(frame, result)
    title = f"Totals over {steps_text(result.h, result.chosen.table.frequency)}"
    shown = TitledTable(
        title, frame, header={"unique_id": "series", **_range_titles(result, "total")}
    )
    return _in_units(shown, [name for name in frame.columns if name.startswith("total")], result)


def periods_table(result: ForecastRecord) -> TitledTable | None:
    """Return each series' totals by calendar period, if they were asked for."""
    if (frame := result.period_totals) is None:
        return None
    many, period = len(result.chosen) > 1, result.settings["totals_by"]
    shown = TitledTable(
        f"Totals by {period}",
        _sums_first(frame, result) if many else frame.drop("unique_id"),
        caption=f"Each step counts in the {period} of its date. A {period} that the forecast does "
        "not finish is left out.",
        header={"unique_id": "series", "so_far": "so far", **_range_titles(result, "total")},
        pinned=1 + many,
    )
    return _in_units(shown, [*frame.columns[3:], "so_far"], result)


def _sums_first(frame: pl.DataFrame, result: ForecastRecord) -> pl.DataFrame:
    name, sums = pl.col("unique_id"), result.ids[result.chosen.parts :].to_list()
    return frame.sort(~name.is_in(sums[-1:]), ~name.is_in(sums), maintain_order=True)


def time_title(result: ForecastRecord) -> str:
    table = result.chosen.table
    if not table.dated:
        return step_noun(table.frequency)
    return "time" if table.frequency.has_clock else "date"


def _range_titles(result: ForecastRecord, key: str) -> dict[str, str]:
    return range_titles(result.prediction.levels, result.quantiles, key)


def _capacity_title(result: ForecastRecord) -> str:
    if result.capacity is None or result.capacity.is_named:
        return "capacity"
    place = int(np.isnan(result.capacities).argmin())
    return capacity_text(result.capacities[place], result.chosen.units[place])


def _in_units(shown: TitledTable, amounts: list[str], result: ForecastRecord) -> TitledTable:
    """Show percentages as such, counts with a decimal or two, and other values to four digits."""
    frame, units = shown.frame, result.chosen.units
    in_percent = [unit.is_percentage for unit in units]
    if any(in_percent) and "forecast" in amounts:
        series = np.nonzero(~np.isnan(result.prediction.mean))[0]
        if all(in_percent):
            frame = frame.with_columns(pl.col(amounts) / np.array([u.whole for u in units])[series])
            digits = decimals_for(1000 * frame["forecast"].to_numpy())
            decimals, shares = dict.fromkeys(amounts, digits), [*shown.shares, *amounts]
            return replace(shown, frame=frame, decimals=decimals, shares=shares)
        frame = frame.with_columns(pl.col(amounts) * np.array([u.scale for u in units])[series])
        names = result.ids.filter(in_percent).to_list()
        shown = replace(shown, frame=frame, caption=f"In per cent: {', '.join(names)}.")
    digits, peak = (
        decimals_for(frame[amounts].to_numpy()),
        frame[amounts[0]].to_numpy().max(initial=0),
    )
    if not all_whole(result.chosen.table.values):
        return replace(shown, digits=digits, amounts=amounts)
    return replace(shown, digits=min(digits, 0 if peak >= 1000 else 1 if peak >= 1 else 2))
