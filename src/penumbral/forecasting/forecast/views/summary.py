"""A forecast in a few plain sentences."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from penumbral.arrays import Floats
from penumbral.errors import Message, counted, option
from penumbral.forecasting.forecast.record import SeriesForecast
from penumbral.forecasting.forecast.views.findings import found_by_auto, found_by_rules
from penumbral.forecasting.views.words import (
    beside_naive,
    capacity_text,
    expected,
    naive_phrase,
    off_by,
    per_step,
    step_noun,
    steps_text,
    when,
)
from penumbral.render.cells import share_text
from penumbral.render.sentences import joined

if TYPE_CHECKING:
    from penumbral.forecasting.models.auto.findings import Findings

_Bounds = Mapping[float, Floats]
_RAREST = 0.001
SAME_TOTAL = 0.01  # A total within this share of the sum of its steps needs no explaining.


def series_summary(series: SeriesForecast) -> list[str]:
    """Say what to expect of one series, how far to trust it, and what the model found."""
    if np.isnan(series.prediction.mean).all():
        return [f"It is closed throughout the {steps_text(len(series.future), series.frequency)}."]
    sentences = [_outlook(series), *_stop(series)]
    if series.findings and series.findings.odd_latest:
        sentences.append(_caution(series, series.findings))
    if series.restarts:
        sentences.append(
            f"The values are a running total that restarts each {series.restarts.period}, so what "
            f"each {step_noun(series.frequency)} adds was forecast, and added up again."
        )
    if len(series.future) > 1 and series.has_total:
        sentences += _total(series)
    sentences += _bounds(series)
    if series.capacity is not None:
        sentences.append(_capacity(series, series.capacity))
    sentences.append(_track_record(series))
    if series.findings:
        sentences += found_by_auto(series, series.findings)
    if series.rule_fit:
        sentences += found_by_rules(series.rule_fit)
    return sentences


def total_summary(total: SeriesForecast) -> list[str]:
    """Say what to expect of all series together."""
    if np.isnan(total.prediction.mean).all():
        return []
    outlook = _outlook(total).replace("Expect", "Together, expect", 1)
    return [outlook, *(_total(total) if len(total.future) > 1 and total.has_total else ())]


def _stop(series: SeriesForecast) -> list[str]:
    last = int(np.flatnonzero(~np.isnan(series.observed))[-1])
    if last == len(series.observed) - 1:
        return []
    return [
        f"Its values stop on {when(series.times[last], series.frequency)}, before the table "
        "ends. The forecast takes it to have gone on as before."
    ]


def _bounds(series: SeriesForecast) -> list[str]:
    """Tell of a floor or a ceiling that the forecast or its ranges touch."""
    prediction = series.prediction
    shown = np.array([prediction.mean, *prediction.lower.values(), *prediction.upper.values()])
    touched = [
        f"{side} {capacity_text(bound, series.unit)}"
        for side, bound in zip(("at least", "at most"), prediction.bounds[0], strict=True)
        if (shown == bound).any()
    ]
    return [f"The forecast and its ranges are kept to {joined(touched)}."] if touched else []


def _counts_events(series: SeriesForecast) -> bool:
    """Tell counts of events, such as arrivals, from what may be a stock, such as beds in use.

    A count starts afresh at each step, so it falls to 0 at times or its jumps are taken back.
    """
    values = series.values[~np.isnan(series.values)]
    if not (series.is_whole and series.has_total) or values.min() < 0:
        return False
    jumps = np.diff(values / max(values.max(), 1))
    return bool(values.min() == 0 or jumps[1:] @ jumps[:-1] < -0.25 * (jumps @ jumps))


def _range(series: SeriesForecast, lower: _Bounds, upper: _Bounds) -> str:
    for level in series.prediction.levels[:1]:
        low, high = (expected(side[level].item(), series) for side in (lower, upper))
        if low != high:
            return f" ({level}% range: {low} to {high})"
    return ""


def _open_steps(series: SeriesForecast) -> str:
    count, frequency = int(np.count_nonzero(~np.isnan(series.prediction.mean))), series.frequency
    closes = frequency.opening or count < len(series.future)
    return counted(count, "open " * bool(closes) + step_noun(frequency))


def _outlook(series: SeriesForecast) -> str:
    prediction, frequency = series.prediction, series.frequency
    mean, average = prediction.mean, float(np.nanmean(prediction.mean))

    def at(step: int) -> str:
        return when(series.future[step], frequency)

    size = expected(average, series)
    if len(mean) == 1:
        return (
            f"Expect about {size} for {at(0)}{_range(series, prediction.lower, prediction.upper)}."
        )
    span = f"over the {_open_steps(series)} from {at(int(np.isnan(mean).argmin()))}"
    if series.restarts:
        last = int(np.flatnonzero(~np.isnan(mean))[-1])
        first = int(np.isnan(mean).argmin())
        return (
            f"Expect about {expected(mean[first], series)} for {at(first)}, and "
            f"{expected(mean[last], series)} for {at(last)}."
        )
    is_count = _counts_events(series)
    if is_count and _RAREST < average < 0.5:
        return f"Expect about one every {steps_text(round(1 / average), frequency)} {span}."
    each = per_step(frequency) if is_count else "on average"
    if _is_skewed(series):
        each = f"for a typical {step_noun(frequency)}"
    opening = f"Expect about {size} {each} {span}"
    low, high = int(np.nanargmin(mean)), int(np.nanargmax(mean))
    lowest, highest = expected(mean[low], series), expected(mean[high], series)
    if lowest == highest:
        return f"{opening}."
    return f"{opening}: highest {highest} ({at(high)}), lowest {lowest} ({at(low)})."


def _caution(series: SeriesForecast, findings: "Findings") -> str:
    latest = steps_text(findings.odd_latest, series.frequency).removeprefix("1 ")
    if findings.odd_latest == 1 and len(series.values) - 1 in findings.outliers:
        return (
            f"Take care: the last {latest} was far outside the usual, and is left out. "
            "If it starts a new level, this forecast misses it."
        )
    return (
        f"Take care: this leans on the last {latest}, far outside the usual. "
        "Check that those figures are complete."
    )


def _is_skewed(series: SeriesForecast) -> bool:
    """Tell whether the total, as it is written, differs from the sum of the steps' forecasts."""
    total, typical = float(series.prediction.total), float(np.nansum(series.prediction.mean))
    differs = abs(total - typical) > SAME_TOTAL * abs(typical)
    return series.has_total and differs and expected(total, series) != expected(typical, series)


def _total(series: SeriesForecast) -> list[str]:
    prediction = series.prediction
    total, typical = float(prediction.total), float(np.nansum(prediction.mean))
    figure = f"{expected(total, series)} in total"
    figure += _range(series, prediction.total_lower, prediction.total_upper)
    adds_up = _counts_events(series)
    if not _is_skewed(series):
        opening = "That" if adds_up else "If the values add up, as sales do, that"
        return [f"{opening} makes {figure}."]
    noun, more = step_noun(series.frequency), total > typical
    return [
        f"{'Expect' if adds_up else 'If the values add up, as sales do, expect'} {figure}.",
        f"That is {'more' if more else 'less'} than the {noun}s' forecasts add up to "
        f"({expected(typical, series)}): each is a typical {noun}, and a few {noun}s are far "
        f"{'higher' if more else 'lower'}.",
    ]


def chance_text(chance: float) -> str:
    """Write a chance as the tables do, in words at either end."""
    return share_text(chance).replace("<", "under ").replace(">", "over ")


def _capacity(series: SeriesForecast, capacity: float) -> str:
    chances = series.prediction.chance_above(capacity)
    worst = int(np.nanargmax(chances))
    subject = f"The chance of exceeding {capacity_text(capacity, series.unit)}"
    if chances[worst] < 0.01:
        return f"{subject} stays below 1%."
    chance = chance_text(chances[worst])
    if len(chances) == 1:
        return f"{subject} is {chance}."
    return (
        f"{subject} peaks at {chance} ({when(series.future[worst], series.frequency)}). Expect "
        f"about {np.nansum(chances):.1f} of the {_open_steps(series)} above it."
    )


def _track_record(series: SeriesForecast) -> str:
    check, frequency = series.check, series.frequency
    if check is None:
        return "The series is too short to test the model on it, so treat this as a guess."
    opening = (
        f"Tested on the last {steps_text(len(check.actual), frequency)} without seeing them, "
        f"{check.h:,} at a time, the model was"
    )
    if check.mae == 0:
        return f"{opening} exact."
    naive = naive_phrase(check.naive_model, frequency)
    verdict = beside_naive(check.error, check.naive_error, naive, series.unit)
    sentence = f"{opening} {off_by(check.error, series.unit, check.is_sparse)}: {verdict}."
    if series.rule_fit and check.error > check.naive_error:
        return Message(f"{sentence} For planning, try {option('model', 'auto')}.")
    return sentence
