"""The fuzzy rules behind a forecast, and its split into level, season and rules."""

from collections.abc import Sequence

import polars as pl

from penumbral.errors import counted
from penumbral.forecasting.forecast.record import SeriesForecast
from penumbral.forecasting.models.auto.findings import Findings, Rule
from penumbral.forecasting.views.words import decimals_for, difference, step_noun, steps_text
from penumbral.render.document import TitledTable

TOLD_RULES = 3  # In sentences. The table has them all.
LEAST_TOLD = 0.01  # A smaller share is not worth a sentence.
LEAST_OF_MOST = 0.1  # Nor is less than this of what the strongest rule moved.
_SOURCES = {"pooled": "all series", "columns": "other columns", "trained": "simulated series"}


def rule_sentences(series: SeriesForecast) -> list[str]:
    """Tell the few rules that moved this forecast most, and what was given but is not used."""
    if not (findings := series.findings):
        return []
    told = _telling(findings)[:TOLD_RULES]
    return [*(_sentence(rule, series) for rule in told), *_idle_variables(series, findings)]


def table_sentences(shown: Sequence[SeriesForecast]) -> list[str]:
    """Tell the few rules that moved most among several series, each with its series."""
    moved = [
        (abs(rule.moved) / (abs(series.findings.split.level).sum() or 1), rule, series)
        for series in shown
        if series.findings
        for rule in _telling(series.findings)
    ]
    firsts: dict[str, str] = {}
    for _, rule, series in sorted(moved, key=lambda entry: -entry[0]):
        name = series.name if series.name[:1].isalpha() else f"series {series.name!r}"
        firsts.setdefault(rule.condition, _sentence(rule, series, f" for {name}"))
    # What one series does not use, another may.
    idle = [_idle_variables(series, series.findings) for series in shown if series.findings]
    everywhere = [
        sentence for sentence in (idle or [[]])[0] if all(sentence in own for own in idle)
    ]
    return [*list(firsts.values())[:TOLD_RULES], *everywhere]


def _telling(findings: Findings) -> list[Rule]:
    """Return the rules that moved the forecast enough to be worth a sentence."""
    large = [rule for rule in findings.rules if abs(rule.share or 1) >= LEAST_TOLD and rule.moved]
    most = max((abs(rule.moved) for rule in large), default=0)
    return [rule for rule in large if abs(rule.moved) >= LEAST_OF_MOST * most]


def _sentence(rule: Rule, series: SeriesForecast, whose: str = "") -> str:
    change = difference(float(f"{abs(rule.change):.2g}"), series.unit)
    size, details = rule.size, [f"by about {change}"] * bool(rule.change)
    if rule.change and (rule.share is None or series.unit.is_percentage):
        size, details = f"about {change} {'higher' if rule.change > 0 else 'lower'}", []
    if rule.source == "pooled":
        details.append(f"learned from {counted(rule.support, 'series', 'series')}")
    elif rule.source != "trained":
        cases = f"learned from {steps_text(rule.support, series.frequency)}"
        details.append(cases if rule.support else rule.basis)
    aside = f" ({'; '.join(details)})" if details else ""
    return f"Rule: {rule.condition}, the forecast{whose} is {size}{aside}."


def _idle_variables(series: SeriesForecast, findings: Findings) -> list[str]:
    """Name each event or column that was given and got no weight, with the reason."""
    history, sentences = series.history, []
    for variable in history.exogenous.variables:
        if variable.name in findings.drivers_used:
            continue
        if variable.kind != "event":
            sentences.append(
                f"The history shows no clear effect of {variable.name}: it is not used."
            )
        elif variable.future.any():
            seen = variable.past[history.starts[0] : history.stops[0]].any()
            cause = "shows no clear effect of" if seen else "has no case of"
            sentences.append(
                f"The history {cause} {variable.name}: it leaves the forecast as it is, and only "
                "widens the ranges."
            )
    return sentences


def rule_tables(shown: Sequence[SeriesForecast], *, named: bool) -> list[TitledTable]:
    """Return the rules with weight, and the parts of each forecast. ``named`` adds the series."""
    found = [(series, series.findings) for series in shown if series.findings]
    if not found:
        return []
    rules = pl.concat(_rule_frame(series, findings) for series, findings in found)
    parts = pl.concat(
        split_frame(series, findings).select(pl.lit(series.name).alias("series"), pl.all())
        for series, findings in found
    )
    if (parts["other"] == 0).all():
        parts = parts.drop("other")
    if not named:
        rules, parts = rules.drop("series"), parts.drop("series")
    digits, first = decimals_for(parts["forecast"].to_numpy()), found[0][0]
    noun, split_by = step_noun(first.frequency), "series" if named else None
    in_points = " Amounts are in percentage points." * any(
        each.unit.is_percentage for each in shown
    )
    rule_table = TitledTable(
        "Rules",
        rules,
        digits,
        f"A rule's change is for one {noun} on which it holds; where it holds in part, so does its "
        f"change. Cases are the {noun}s, or the series, that it was learned from.{in_points}",
        {"moved": "adds in all", "share": "as a share"},
        decimals={"share": 1},
        shares=["share"],
        pinned=1 + named,
        split_by=split_by,
    )
    split_table = TitledTable(
        "Level, season and rules",
        parts,
        digits,
        f"The parts add up to the forecast. The level includes its trend.{in_points}",
        {
            "time": "date" if first.future.dtype.is_temporal() else "step",
            "other": "bounds and total",
        },
        pinned=1 + named,
        split_by=split_by,
    )
    return [rule_table, split_table] if rules.height else [split_table]


def _rule_frame(series: SeriesForecast, findings: Findings) -> pl.DataFrame:
    schema = pl.Schema(
        dict.fromkeys(("series", "rule", "from"), pl.String)
        | dict.fromkeys(("change", "share", "moved"), pl.Float64)
        | {"cases": pl.Int64}
    )
    scale = series.unit.scale
    rows = []
    for rule in findings.rules:
        source, sizes = _SOURCES.get(rule.source, rule.source), (rule.change * scale, rule.share)
        rows.append((series.name, rule.condition, source, *sizes, rule.moved * scale, rule.support))
    return pl.DataFrame(rows, schema, orient="row")


def split_frame(series: SeriesForecast, findings: Findings) -> pl.DataFrame:
    """Return the parts of each open step. "other" is what bounds or a total changed afterwards."""
    split, forecast = findings.split, series.prediction.mean
    parts = {"level": split.level, "season": split.season, "rules": split.rules}
    other = forecast - sum(parts.values())
    other[abs(other) <= 1e-9 * abs(split.level).max()] = 0
    frame = pl.DataFrame({"time": series.future, **parts, "other": other, "forecast": forecast})
    open_steps = frame.filter(pl.col("forecast").is_not_nan())
    return open_steps.with_columns(pl.col(pl.Float64) * series.unit.scale)
