"""Set a saved forecast beside what came, and beside what the naive forecasts would have said."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import polars as pl

from penumbral.arrays import Floats
from penumbral.calendars.frequency import Frequency
from penumbral.errors import InputError, Message, counted, listed, option
from penumbral.forecasting.backtest.lineup import Lineup
from penumbral.forecasting.backtest.record import SAVED
from penumbral.forecasting.backtest.result import SavedResult
from penumbral.forecasting.backtest.saved_file import SavedForecast
from penumbral.forecasting.guidance import Guidance
from penumbral.forecasting.hierarchy import SAME_SUM, Hierarchy, is_sum, members_of, with_sums_last
from penumbral.forecasting.ids import PLAIN_NAMES
from penumbral.forecasting.job_input import Chosen
from penumbral.forecasting.metrics import Chances, Stated, are_sparse, window_scores
from penumbral.forecasting.models.choice import model_named
from penumbral.forecasting.models.naive import Naive, naive_forecasts, naive_scales
from penumbral.forecasting.notes import provisional_notes
from penumbral.forecasting.runs import Positions
from penumbral.forecasting.series_result import quantile_key
from penumbral.origin import Skipped
from penumbral.tables.series.names import TOTAL
from penumbral.tables.series.table import SeriesTable
from penumbral.tables.words import folded


def score_saved(
    table: SeriesTable,
    saved: SavedForecast,
    lineup: Lineup,
    settings: Mapping[str, object],
) -> SavedResult:
    """Score each series of ``saved`` on those of its times that ``table`` has a value for."""
    rows = _under_the_datas_name(saved, table).sort("time", maintain_order=True)
    names = rows["unique_id"].unique(maintain_order=True).to_list()
    _check_steps(rows, table, saved)
    whole = _with_sums(Chosen.of(table, Guidance()), rows, saved.title)
    table = whole.table
    matched = rows.join(_points(table), on=["unique_id", "time"], how="left")
    scored = matched.filter(pl.col("y").is_not_null())
    if scored.is_empty():
        raise _nothing_to_score(table, saved, names)
    chosen = with_sums_last(replace(whole, rows=scored["row"].unique().sort().to_numpy()))
    place = pl.col("row").replace_strict(chosen.rows, np.arange(len(chosen)))
    scored = scored.sort(place, "time")
    if saved.capacity:
        capacities = pl.lit(pl.Series(chosen.capacities(saved.capacity)))
        scored = scored.with_columns(capacity=capacities.gather(place))
    waiting = sorted(set(names) - set(chosen.ids))
    reason = Message("The data have no value for it at the times that were forecast.")
    parts = replace(chosen, rows=chosen.rows[: chosen.parts])
    auto = model_named("auto", {}).on_calendar(table.frequency)
    scored = _with_naive(scored, rows, table, lineup.pair)
    return SavedResult(
        origin=replace(table.origin, paths=table.origin.paths + saved.origin.paths),
        settings=settings,
        notes=(
            *table.origin.notes,
            *provisional_notes(parts.fit_for(auto), [auto]),
        ),
        skipped=(*chosen.skipped, *(Skipped(name, reason) for name in waiting)),
        chosen=chosen,
        steps=False,
        lineup=lineup,
        levels=saved.levels,
        quantiles=saved.quantiles,
        is_sparse=are_sparse(scored["y"].to_numpy()[:, np.newaxis], _firsts(scored)),
        points=scored.drop("position", "scale"),
        forecast_steps=int(rows["unique_id"].unique_counts().to_numpy().max()),
        scores=_scores(scored, saved, lineup.pair),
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


def _under_the_datas_name(saved: SavedForecast, table: SeriesTable) -> pl.DataFrame:
    """A lone series goes by any name, unless both name it and the names differ."""
    names = saved.rows["unique_id"].unique()
    if len(names) != 1 or len(table) != 1:
        return saved.rows
    both = {folded(names[0]), folded(table.ids[0])}
    if len(both) > 1 and both.isdisjoint(map(folded, (*PLAIN_NAMES, TOTAL))):
        raise InputError(
            f"{saved.title} forecasts {names[0]!r}, and the data hold {table.ids[0]!r}. Give the "
            "data of that series or, if they are one and the same, give both one name."
        )
    return saved.rows.with_columns(unique_id=pl.lit(table.ids[0]))


def _with_sums(chosen: Chosen, rows: pl.DataFrame, title: str) -> Chosen:
    """Add each saved sum of which the data hold all parts, at the times when none lacks a value."""
    table, names = chosen.table, rows["unique_id"].unique(maintain_order=True).to_list()
    sums = [name for name in names if is_sum(name, table) and name not in table.ids]
    if not sums:
        return chosen
    parts = [name for name in names if not is_sum(name, table)]
    members = members_of(sums, parts, table)
    wide = rows.pivot("unique_id", index="time", values="forecast").fill_null(0)
    of_parts, stated = (np.array([wide[name] for name in each]) for each in (parts, sums))
    added = members @ of_parts.reshape(len(parts), wide.height)
    # A sheet may have been rounded to whole numbers.
    slack = SAME_SUM * np.abs(stated).sum(axis=1) + wide.height * np.sqrt(members.sum(axis=1)) / 2
    for at in np.flatnonzero(np.abs(added - stated).sum(axis=1) > slack)[:1]:
        raise InputError(
            f"In {title}, {sums[at]!r} is not the sum of the series beside it, so some of them "
            f"are missing. Give the file as it was saved, or delete the rows of {sums[at]!r} too."
        )
    lacking = members @ ~np.isin(parts, table.ids)
    held = replace(chosen, rows=np.flatnonzero(np.isin(table.ids, parts)))
    whole = [name for name, count in zip(sums, lacking, strict=True) if not count]
    if not whole or not len(held):
        return chosen
    summed = Hierarchy.of(held, whole).added_to(held, complete=True)
    return replace(summed, rows=np.arange(len(summed.table)))


def _check_steps(rows: pl.DataFrame, table: SeriesTable, saved: SavedForecast) -> None:
    """Weekly totals would otherwise be scored against the days that they start on."""
    if table.frequency.unit == "irregular":
        return
    pairs = rows.with_columns(before=pl.col("time").shift().over("unique_id")).drop_nulls("before")
    times = (pairs[name].to_numpy().view(table.times.dtype) for name in ("before", "time"))
    strides = table.steps_between(*times)
    how = None
    if len(strides) and (strides.min() > 1 or np.median(strides) < 1):
        how = "has longer steps" if strides.min() > 1 else "has shorter steps"
    elif saved.freq and Frequency.named(saved.freq).unit != table.frequency.unit:
        how = f"was made with {option('freq', saved.freq)}, and so has other steps"
    elif not len(strides) and _is_off_scale(rows, table):
        how = "lies so far from every value that it seems to have other steps"
    if how:
        raise InputError(
            f"{saved.title} {how} than the data, whose step is the {table.frequency.name}. Read "
            f"them as they were read for the forecast, with the same {option('freq')} and "
            f"{option('aggregate')}."
        )


def _is_off_scale(rows: pl.DataFrame, table: SeriesTable) -> bool:
    """A single step has no length to compare, but a sum of steps is several times any of them."""
    sizes = pl.col("y").abs()
    seen = _points(table).group_by("unique_id").agg(least=sizes.min(), most=sizes.max())
    within = pl.col("forecast").abs().is_between(pl.col("least") / 2, 2 * pl.col("most") + 1)
    inside = rows.join(seen, on="unique_id").select(within).to_series()
    return bool(len(inside)) and not inside.any()


def _nothing_to_score(table: SeriesTable, saved: SavedForecast, names: list[str]) -> InputError:
    title = saved.title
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
    scored: pl.DataFrame, saved: SavedForecast, naive: tuple[Naive, Naive]
) -> dict[str, Floats]:
    def column(name: str) -> Floats:
        return scored[name].to_numpy()[:, np.newaxis]

    lower, upper = (
        {v: column(f"forecast-{side}-{v}") for v in saved.levels} for side in ("lo", "hi")
    )
    chances = Chances(column("capacity"), column("chance")) if "chance" in scored else None
    quantiles = {share: column(f"forecast-{quantile_key(share)}") for share in saved.quantiles}
    stated = {SAVED: Stated(column("forecast"), lower, upper, chances, quantiles)}
    stated |= {model.name: Stated(column(model.name)) for model in naive}
    scales = scored["scale"].to_numpy()
    return window_scores(column("y"), list(stated.values()), scales, _firsts(scored))


def _firsts(scored: pl.DataFrame) -> Positions:
    return np.flatnonzero(np.diff(scored["row"].to_numpy(), prepend=-1))
