"""What a model found in a series, in plain sentences."""

from dataclasses import asdict

import numpy as np
import polars as pl

from penumbral.errors import counted
from penumbral.forecasting.forecast.record import SeriesForecast
from penumbral.forecasting.forecast.views.rules import rule_sentences
from penumbral.forecasting.models.auto.findings import Findings, Season
from penumbral.forecasting.models.published.model import RuleFit
from penumbral.forecasting.views.words import (
    amount,
    decimals_for,
    difference,
    expected,
    per_step,
    season_labels,
    season_name,
    when,
)
from penumbral.render.document import TitledTable
from penumbral.render.sentences import joined

TOLD_HOLIDAYS = 3  # In a sentence. The table has them all.


def found_by_auto(series: SeriesForecast, findings: Findings) -> list[str]:
    """Tell the seasons, trend, holidays, outliers and the rules that moved the forecast."""
    parts = [_season(series, season) for season in findings.seasons]
    parts += [f"a faint {season_name(m, series.frequency)}" for m in findings.faint_seasons]
    if findings.trend:
        direction = "rise" if findings.trend > 0 else "fall"
        size = difference(float(f"{abs(findings.trend):.2g}"), series.unit)
        parts.append(f"a {direction} of about {size} {per_step(series.frequency)}")
    if findings.intermittent:
        parts.append("many zeros, so the forecast is an average rate")
    sentences = [
        f"It found {joined(parts, len(parts))}." if parts else "It found no clear season or trend."
    ]
    sentences += _holidays(series, findings)
    if findings.outliers:
        latest = when(series.times[findings.outliers[-1]], series.frequency)
        count = counted(len(findings.outliers), "one-off value")
        sentences.append(
            f"It set aside {count} ({'the latest: ' * (len(findings.outliers) > 1)}{latest})."
        )
    return sentences + rule_sentences(series)


def _holidays(series: SeriesForecast, findings: Findings) -> list[str]:
    """Name the holidays that do most. Where more than those do the same, none stands out."""
    effects = {
        each.name: f"{_change(abs(each.change), series)} {'higher' if each.change > 0 else 'lower'}"
        for each in findings.holidays
        if each.count > 1
    }
    sizes = list(effects.values())
    if not sizes:
        return []
    if sizes.count(sizes[0]) > TOLD_HOLIDAYS:
        return [f"Holidays are about {sizes[0]} than other days."]
    told = [f"{name} ({size})" for name, size in effects.items()][:TOLD_HOLIDAYS]
    return [f"The holidays that matter most: {joined(told)}."]


def finding_tables(series: SeriesForecast, findings: Findings) -> list[TitledTable]:
    """Return the seasons and the holidays that auto found."""
    digits, tables = decimals_for(series.values), []
    for season in findings.seasons:
        title = season_name(season.length, series.frequency).capitalize()
        effects = season.effects * (100 if season.multiplicative else 1)
        frame = pl.DataFrame(
            {
                "when": season_labels(series.times, series.frequency, season.length),
                "effect": effects,
            }
        )
        header = ["when", "effect %" if season.multiplicative else "effect"]
        tables.append(
            TitledTable(title, frame, 1 if season.multiplicative else digits, header=header)
        )
    if findings.holidays:
        frame = pl.DataFrame(map(asdict, findings.holidays))
        tables.append(TitledTable("Holidays", frame, digits, header={"count": "days seen"}))
    return tables


def _change(size: float, series: SeriesForecast) -> str:
    return difference(size, series.unit) if series.unit.is_percentage else expected(size, series)


def _season(series: SeriesForecast, season: Season) -> str:
    labels = season_labels(series.times, series.frequency, season.length)

    def effect(place: int) -> str:
        size = float(season.effects[place])
        text = f"{abs(size):.0%}" if season.multiplicative else _change(abs(size), series)
        return f"{labels[place]} {text} {'above' if size > 0 else 'below'}"

    high, low = int(np.argmax(season.effects)), int(np.argmin(season.effects))
    name = season_name(season.length, series.frequency)
    return f"a {name} ({effect(high)} average, {effect(low)})"


def found_by_rules(fit: RuleFit) -> list[str]:
    """Tell a published model's sets, its errors in sample and its strongest rule."""
    model, errors = fit.model, fit.errors
    low, high = model.universe or fit.knots[[0, -1]]
    sets = counted(len(fit.peaks), "set")
    sentences = [
        f"Model: {model.name}, order {model.order}, {sets} on {amount(low)} to {amount(high)}."
    ]
    if errors.rmse is None:
        sentences.append("Gaps leave no room for a rule, so it repeats the last state.")
    else:
        afe = "" if errors.afe is None else f", AFE {errors.afe:.2f}%"
        rmse = f"{errors.rmse:,.2f}" if 1 <= errors.rmse < 1e15 else amount(errors.rmse)
        sentences.append(f"In sample, on values that the rules have seen: RMSE {rmse}{afe}.")
    for group in fit.groups(most=1):
        after = ", then ".join(amount(fit.peaks[state]) for state in group.left)
        sentences.append(
            f"Its strongest rule: After about {after}, the next value is about "
            f"{amount(group.forecast)} ({counted(len(group.rights), 'case')})."
        )
    return sentences
