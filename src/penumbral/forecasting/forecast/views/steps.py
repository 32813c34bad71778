"""The intermediate tables of a forecast, in the order of the published method.

Sets count from 1 here, as they do in print.
"""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, astuple, replace
from typing import Any

import numpy as np
import polars as pl

from penumbral.forecasting.forecast.record import SeriesForecast
from penumbral.forecasting.forecast.views.findings import finding_tables
from penumbral.forecasting.metrics import in_sample_errors
from penumbral.forecasting.models.interface import Model
from penumbral.forecasting.models.published.model import RuleFit
from penumbral.forecasting.views.words import decimals_for
from penumbral.render.document import TitledTable

_SCORES = {
    "circular": "(μ − ν + √(2r)·(2p − 1)) / 3",
    "intuitionistic": "μ − ν",
    "pythagorean": "μ² − ν²",
}


_SEEN = "The model has seen these values. For errors on unseen ones, run backtest."
_FED = "Each forecast's own state joins the left side of the next."
_WEIGHINGS = {
    "yu": "a mean over all right sides, in which the i-th in time has weight i",
    "cheng": "a mean over all right sides, in which the i-th rise, fall or stay has weight i",
    "song-chissom": "read from the max–min composition of the left side with all rules",
}


def step_tables(series: SeriesForecast) -> list[TitledTable]:
    """Return every table that a hand calculation of this series would pass through."""
    digits = max(decimals_for(series.values), 2)
    tables = []
    if fit := series.rule_fit:
        tables.append(TitledTable("Intervals and sets", _sets(fit), digits))
        if fit.model.has_triangles:
            tables += _degree_tables(series, fit, digits)
        tables += [
            TitledTable("States", _points(series, "state", _states(fit)), digits),
            TitledTable(f"Rules of order {fit.model.order}", _rules(series, fit)),
            TitledTable("Rule groups", _groups(fit), digits, _group_caption(fit)),
        ]
    if series.findings:
        tables += finding_tables(series, series.findings)
    errors = pl.DataFrame([asdict(series.in_sample)], dict.fromkeys(("rmse", "afe"), pl.Float64))
    tables += [
        TitledTable("Fitted values (in sample)", _points(series, "fitted", series.fitted), digits),
        TitledTable("Errors (in sample)", errors, digits, _SEEN, ["RMSE", "AFE %"]),
    ]
    if fit:
        tables.append(
            TitledTable("How each forecast was reached", _reached(series, fit), digits, _FED)
        )
    when = {"ds": "date" if series.times.dtype.is_temporal() else "step"}
    return [replace(table, header=table.header or when) for table in tables]


def order_table(series: SeriesForecast, models: Sequence[Model]) -> TitledTable:
    """Return the in-sample errors of one model at several orders: the paper's Table 8."""
    errors = (in_sample_errors(series.values, m.explain(series.history).fitted) for m in models)
    rows = [(m.options["order"], *astuple(each)) for m, each in zip(models, errors, strict=True)]
    frame = pl.DataFrame(
        rows, {"order": pl.Int64, "rmse": pl.Float64, "afe": pl.Float64}, orient="row"
    )
    digits = max(decimals_for(series.values), 2)
    return TitledTable(
        "Errors by order (in sample)", frame, digits, _SEEN, ["order", "RMSE", "AFE %"]
    )


def step_payload(series: SeriesForecast) -> dict[str, Any]:
    """Return the same steps for JSON."""
    steps: dict[str, Any] = {
        "unique_id": series.name,
        "fitted": series.fitted,
        "in_sample": asdict(series.in_sample),
    }
    if fit := series.rule_fit:
        groups = [
            {
                "left": [state + 1 for state in group.left],
                "rights": [state + 1 for state in group.rights],
                "forecast": group.forecast,
            }
            for group in fit.groups()
        ]
        steps |= {"states": _states(fit), "sets": _sets(fit), "groups": groups}
        steps["reached"] = _reached(series, fit)
        if fit.model.has_triangles:
            steps["degrees"] = _degrees(series, fit)
        if fit.model.has_radius:
            steps["circles"] = _circles(fit)
    return steps


def _degree_tables(series: SeriesForecast, fit: RuleFit, digits: int) -> list[TitledTable]:
    model = fit.model
    formulas = f"μ = height − {model.epsilon:g}, ν = 1 − μ, score = {_SCORES[model.name]}"
    if model.has_radius:
        formulas += f" with p = {model.p:g}; r is the distance from (μ, ν) to the set's centre"
    caption = f"{formulas}. A value's state is the set in which it scores highest."
    degrees = _degrees(series, fit).rename({"mu": "μ", "nu": "ν"})
    tables = [TitledTable("Degrees and scores in each set", degrees, max(digits, 4), caption)]
    if model.has_radius:
        caption = "A centre is the mean of a set's degrees, and its radius is their greatest r."
        header = ["set", "centre μ", "centre ν", "radius"]
        tables.append(
            TitledTable("Centres and radii of the sets", _circles(fit), 4, caption, header)
        )
    return tables


def _sets(fit: RuleFit) -> pl.DataFrame:
    columns = {"set": np.arange(1, len(fit.peaks) + 1), "from": fit.knots[:-1], "to": fit.knots[1:]}
    if not fit.model.has_triangles:
        return pl.DataFrame({**columns, "midpoint": fit.peaks})
    return pl.DataFrame(
        columns | dict(zip(("left", "peak", "right"), fit.triangles.T, strict=True))
    )


def _degrees(series: SeriesForecast, fit: RuleFit) -> pl.DataFrame:
    degrees = fit.degrees
    frame = pl.DataFrame(
        {
            "set": degrees.set + 1,
            "ds": series.times.gather(degrees.position),
            "value": series.values[degrees.position],
            "mu": degrees.mu,
            "nu": degrees.nu,
            "r": degrees.radius,
            "score": degrees.score,
        }
    ).sort("set", maintain_order=True)
    return frame if fit.model.has_radius else frame.drop("r")


def _circles(fit: RuleFit) -> pl.DataFrame:
    mu, nu = fit.centres.T
    columns = {"set": np.arange(1, len(mu) + 1), "mu": mu, "nu": nu, "radius": fit.set_radii}
    return pl.DataFrame(columns, nan_to_null=True)


def _states(fit: RuleFit) -> pl.Series:
    return pl.Series(fit.states + 1).replace(0, None)


def _points(series: SeriesForecast, name: str, column: Any) -> pl.DataFrame:
    return pl.DataFrame(
        {"ds": series.times, "value": series.values, name: column}, nan_to_null=True
    )


def _names(states: Iterable[int]) -> str:
    return ", ".join("gap" if state < 0 else str(state + 1) for state in states)


def _rules(series: SeriesForecast, fit: RuleFit) -> pl.DataFrame:
    ends, states = fit.rules()
    rules = [f"{_names(left)} → {right + 1}" for *left, right in states.tolist()]
    return pl.DataFrame([series.times.gather(ends), pl.Series("rule", rules, pl.String)])


def _stands_for(fit: RuleFit) -> str:
    return "peak" if fit.model.has_triangles else "midpoint"


def _group_caption(fit: RuleFit) -> str:
    distinct = (
        f"the mean of the {_stands_for(fit)}s of its distinct right sides: one that is repeated "
        "counts only once"
    )
    return f"A group's forecast is {_WEIGHINGS.get(fit.model.name, distinct)}."


def _reached(series: SeriesForecast, fit: RuleFit) -> pl.DataFrame:
    forecasts, order = series.prediction.mean, fit.model.order
    path = fit.states_ahead(len(forecasts)).tolist()
    rights = {group.left: group.rights for group in fit.groups()}
    lefts = [tuple(path[step : step + order]) for step in range(len(forecasts))]
    return pl.DataFrame(
        {
            "ds": series.future,
            "left side": [_names(left) for left in lefts],
            "forecast": forecasts,
            "from": [_source(fit, left, rights.get(left)) for left in lefts],
        }
    )


def _source(fit: RuleFit, left: Sequence[int], rights: Sequence[int] | None) -> str:
    if fit.model.name == "song-chissom":
        return "the composition with all rules"
    if rights is None:
        return f"no rule has this left side, so the {_stands_for(fit)} of set {left[-1] + 1}"
    sets = sorted(set(rights))
    mean = "weighted mean" if fit.model.name in _WEIGHINGS else "mean"
    if len(sets) == 1:
        return f"the {_stands_for(fit)} of set {_names(sets)}"
    values = ", ".join(f"{peak:.10g}" for peak in fit.peaks[sets])
    return f"the {mean} of the {_stands_for(fit)}s of sets {_names(sets)} ({values})"


def _groups(fit: RuleFit) -> pl.DataFrame:
    rows = [
        (_names(group.left), len(group.rights), group.forecast, _names(group.rights))
        for group in fit.groups()
    ]
    schema = {
        "left side": pl.String,
        "rules": pl.Int64,
        "forecast": pl.Float64,
        "right sides": pl.String,
    }
    return pl.DataFrame(rows, schema, orient="row")
