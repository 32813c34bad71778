"""Set a saved forecast beside what came, and beside what the naive forecasts would have said."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import polars as pl

from penumbral.arrays import Floats
from penumbral.errors import InputError, Message, counted, listed, option
from penumbral.forecasting.backtest.lineup import Lineup
from penumbral.forecasting.backtest.record import SAVED
from penumbral.forecasting.backtest.result import SavedResult
from penumbral.forecasting.backtest.saved_file import SavedForecast
from penumbral.forecasting.guidance import Guidance
from penumbral.forecasting.job_input import Chosen
from penumbral.forecasting.metrics import Chances, Stated, window_scores
from penumbral.forecasting.models.choice import model_named
from penumbral.forecasting.models.naive import Naive, naive_forecasts, naive_scales
from penumbral.forecasting.notes import provisional_notes
from penumbral.forecasting.total import TOTAL
from penumbral.origin import Skipped
from penumbral.tables.series.table import SeriesTable
from penumbral.tables.series.unit import Unit


def score_saved(
    table: SeriesTable,
    saved: SavedForecast,
    lineup: Lineup,
    settings: Mapping[str, object],
) -> SavedResult:
    """Score each series of ``saved`` on those of its times that ``table`` has a value for."""
    rows = saved.rows.sort("time", maintain_order=True)
    names = rows["unique_id"].unique(maintain_order=True).to_list()
    if len(names) == len(table) == 1:
        rows, names = rows.with_columns(unique_id=pl.lit(table.ids[0])), list(table.ids)
    if TOTAL in names and TOTAL not in table.ids:
        table = _with_total(table, [name for name in names if name != TOTAL])
    points = _points(table)
    matched = rows.join(points, on=["unique_id", "time"], how="left").sort("row", "time")
    _check_steps(matched, table, saved)
    scored = matched.filter(pl.col("y").is_not_null())
    if scored.is_empty():
        raise _nothing_to_score(table, saved, names)
    if saved.capacity:
        scored = scored.with_columns(capacity=saved.capacity.of_series(table)[scored["row"]])
    chosen = replace(Chosen.of(table, Guidance()), rows=scored["row"].unique().sort().to_numpy())
    waiting = sorted(set(names) - set(chosen.ids))
    reason = Message("The data have no value for it at the times that were forecast.")
    auto = model_named("auto", {}).on_calendar(table.frequency)
    scored = _with_naive(scored, rows, table, lineup.pair)
    return SavedResult(
        origin=replace(table.origin, paths=table.origin.paths + saved.origin.paths),
        settings=settings,
        notes=(*table.origin.notes, *provisional_notes(chosen.fit_for(auto), [auto])),
        skipped=(*chosen.skipped, *(Skipped(name, reason) for name in waiting)),
        chosen=chosen,
        steps=False,
        lineup=lineup,
        levels=saved.levels,
        points=scored.drop("position", "scale"),
        forecast_steps=int(rows["unique_id"].unique_counts().to_numpy().max()),
        scores=_scores(scored, saved.levels, lineup.pair),
    )


def _points(table: SeriesTable) -> pl.DataFrame:
    row = np.repeat(np.arange(len(table)), np.diff(table.offsets))
    columns = {
        "unique_id": pl.Series(table.ids, dtype=pl.String).gather(row),
        "time": table.times.view(np.int64),
        "y": table.values,
        "row": row,
        "position": np.arange(len(row)),
    }
    return pl.DataFrame(columns, nan_to_null=True)


def _with_total(table: SeriesTable, names: list[str]) -> SeriesTable:
    """Add the sum of the series that were forecast, at the times when each has a value."""
    parts = _points(table).filter(pl.col("unique_id").is_in(names))
    is_whole = pl.col("y").count() == len(names)
    sums = parts.group_by("time").agg(pl.when(is_whole).then(pl.col("y").sum())).sort("time")
    if sums.is_empty():
        return table
    return replace(
        table,
        ids=(*table.ids, TOTAL),
        values=np.append(table.values, sums["y"].to_numpy()),
        times=np.append(table.times, sums["time"].to_numpy().view(table.times.dtype)),
        units=(*table.units, Unit.shared_by(table.units).of_sum()),
        exogenous=None,
        offsets=np.append(table.offsets, len(table.values) + len(sums)),
    )


def _check_steps(matched: pl.DataFrame, table: SeriesTable, saved: SavedForecast) -> None:
    """Weekly totals would otherwise be scored against the days that they start on."""
    found = matched.drop_nulls("position")
    strides = found.group_by("row").agg(pl.col("position").diff().min())["position"]
    if table.frequency.unit != "irregular" and (strides > 1).any():
        raise InputError(
            f"{saved.origin.name or 'The saved forecast'} has longer steps than the data, whose "
            f"step is the {table.frequency.name}. Read the data as they were read for the "
            f"forecast, with the same {option('freq')} and {option('aggregate')}."
        )


def _nothing_to_score(table: SeriesTable, saved: SavedForecast, names: list[str]) -> InputError:
    title = saved.origin.name or "The saved forecast"
    if set(names).isdisjoint(table.ids):
        return InputError(
            f"{title} forecasts {listed(names)}, and the data hold {listed(table.ids)}. Read them "
            f"as they were read for the forecast, with the same {option('id_col')} and "
            f"{option('target_col')}."
        )
    forecast, given = (
        " to ".join(map(str, table.time_column(np.array([times.min(), times.max()]))))
        for times in (saved.rows["time"].to_numpy().view(table.times.dtype), table.times)
    )
    return InputError(
        f"{title} forecasts {forecast}, and the data, which run from {given}, have no value at "
        f"those {counted(saved.rows['time'].n_unique(), 'time')}. Give data that include what came."
    )


def _with_naive(
    scored: pl.DataFrame, rows: pl.DataFrame, table: SeriesTable, naive: tuple[Naive, Naive]
) -> pl.DataFrame:
    """Add the naive forecasts from the values before each series' first forecast time."""
    first = rows.group_by("unique_id").agg(first=pl.col("time").min())
    before = _points(table).join(first, on="unique_id").filter(pl.col("time") < pl.col("first"))
    row, starts = scored["row"].to_numpy(), table.offsets[:-1]
    stops = starts + np.bincount(before["row"].to_numpy(), minlength=len(table))
    step = scored["position"].to_numpy() - stops[row]
    columns = {"scale": naive_scales(table.values, starts, stops, naive[-1].season)[row]}
    for model in naive:
        season = naive_forecasts(table.values, starts, stops, model.season, model.season)
        columns[model.name] = season[row, step % model.season]
    return scored.hstack(pl.DataFrame(columns))


def _scores(
    scored: pl.DataFrame, levels: tuple[float, ...], naive: tuple[Naive, Naive]
) -> dict[str, Floats]:
    def column(name: str) -> Floats:
        return scored[name].to_numpy()[:, np.newaxis]

    lower, upper = ({v: column(f"forecast-{side}-{v}") for v in levels} for side in ("lo", "hi"))
    chances = Chances(column("capacity"), column("chance")) if "chance" in scored else None
    stated = {SAVED: Stated(column("forecast"), lower, upper, chances)}
    stated |= {model.name: Stated(column(model.name)) for model in naive}
    firsts = np.unique(scored["row"].to_numpy(), return_index=True)[1]
    scales = scored["scale"].to_numpy()
    return window_scores(column("y"), list(stated.values()), scales, firsts)
