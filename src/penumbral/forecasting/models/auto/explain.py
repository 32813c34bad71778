"""Turn the numbers of one fitted series into findings."""

from collections.abc import Iterator

import numpy as np

from penumbral.arrays import Floats
from penumbral.forecasting.models.auto.findings import Findings, HolidayEffect, Rule, Season, Split
from penumbral.forecasting.models.auto.fits import Fits
from penumbral.forecasting.models.auto.held_out import count_odd_latest
from penumbral.forecasting.models.auto.pipeline import Batch, Filtered
from penumbral.forecasting.models.auto.preparation import (
    ACTIVITY_POINTS,
    INTERMITTENT,
    RECENT_POINTS,
)
from penumbral.forecasting.models.auto.rules.base import Firing
from penumbral.forecasting.models.auto.rules.calendar import DAYS_A_YEAR, yearly_degrees
from penumbral.forecasting.models.auto.season import CLEAR_EVIDENCE, FULL_EVIDENCE, remove_seasons
from penumbral.forecasting.models.interface import Explanation
from penumbral.forecasting.runs import Positions

TELLING_STEPS = 12  # A trend is worth telling if it moves by a typical error within this many.
LEAST_CHANGE = 5e-4  # As a share of the series' size. A rule that does less is not told.


def explanation_of(batch: Batch, skipped: int) -> Explanation:
    """Explain a batch of one series, whose first ``skipped`` points were not read."""
    series, made, pooled = batch.series, batch.at_the_end(), batch.setup.pooled
    blended, unit, n = made.blended, float(series.unit[0]), len(series.raw)
    evidence, expected = blended.evidence[0], batch.expected(made)[0]
    level = float(max(blended.level[0], series.floor[0]) * unit)
    trend, noise = float(blended.trend[0]), made.error_rules.typical_error[0]
    seasons = {
        each.length: each
        for each in (*_clear_seasons(batch, made, skipped), *_year(batch, skipped))
    }
    faint = batch.setup.lengths[(evidence >= FULL_EVIDENCE / 2) & (evidence < CLEAR_EVIDENCE)]
    outliers = _one_offs(batch) + skipped
    latest = series.raw[-RECENT_POINTS:]
    many_zeros = np.count_nonzero(latest == 0) > INTERMITTENT * np.count_nonzero(~np.isnan(latest))
    weighted = batch.rules.last.weighted if batch.rules.last else []
    findings = Findings(
        seasons=tuple(seasons.values()),
        faint_seasons=tuple(m for m in faint.tolist() if m not in seasons),
        level=level,
        trend=trend * unit if TELLING_STEPS * abs(trend) > noise + 1e-9 else 0.0,
        intermittent=bool(many_zeros and 0 in latest[-ACTIVITY_POINTS:]),
        rule_weight=float(made.error_rules.weight[0]),
        pooled_weight=pooled.weight if pooled else 0.0,
        naive_share=float(1 - np.prod(1 - made.naive_shares[0])),
        rules=_rules(batch, made, expected),
        holidays=tuple(sorted(_holidays(batch, level), key=lambda each: -abs(each.change))),
        outliers=tuple(outliers.tolist()),
        odd_latest=int(count_odd_latest(batch, made)[0]),
        drivers_used=tuple(dict.fromkeys(left.variable for left, _ in weighted if left.variable)),
        split=_split(batch, made, expected),
    )
    fitted = batch.rules.past.added_to(blended.fitted[:n] * unit)
    return Explanation(np.concatenate((np.full(skipped, np.nan), fitted)), findings)


def _one_offs(batch: Batch) -> Positions:
    """Return the points that were set aside, but for those on a day that has a rule."""
    aside = np.isnan(batch.series.cleaned) & ~np.isnan(batch.series.raw)
    for left, outputs in batch.rules.last.weighted if batch.rules.last else ():
        if left.rare and left.source != "columns":
            aside &= left.degrees[: len(aside)] @ outputs == 0
    return np.flatnonzero(aside)


def _split(batch: Batch, made: Filtered, expected: Floats) -> Split:
    series, row = batch.series, np.zeros(1, np.int64)
    level = series.in_units(np.maximum(made.blended.seasonless, series.floor), row)[0]
    closed = (made.forecasts[-1:] == 0) & (series.floor == 0)
    seasoned = series.in_units(np.where(closed, 0, made.blended.forecasts[-1:]), row)[0]
    return Split(level, seasoned - level, batch.rules.future.added_to(expected)[0] - seasoned)


def _clear_seasons(batch: Batch, made: Filtered, skipped: int) -> Iterator[Season]:
    """Yield each season that showed clearly, as it is expected in the next cycle."""
    series, lengths = batch.series, batch.setup.lengths
    clear = np.flatnonzero(made.blended.evidence[0] >= CLEAR_EVIDENCE)
    if not len(clear):
        return
    n, multiplicative, one = len(series.raw), bool(made.blended.multiplicative[0]), np.ones(1, bool)
    fits = Fits.at(series, np.zeros(1, np.int64), series.lengths, one, int(lengths[clear[-1]]))
    effects = remove_seasons(fits, one, lengths, multiplicative=multiplicative).effects
    effects *= 1.0 if multiplicative else series.unit[0]
    for i, m in zip(clear, lengths[clear].tolist(), strict=True):
        yield Season(m, multiplicative, np.roll(effects[i, n : n + m], skipped + n))


def _year(batch: Batch, skipped: int) -> Iterator[Season]:
    """Yield the rules on the time of year as the yearly pattern of a daily series."""
    rules, histories = batch.rules.last, batch.histories
    if not rules or histories.frequency.days_a_step != 1:
        return
    sets = yearly_degrees(histories.times[-1].astype("M8[D]") + np.arange(1, DAYS_A_YEAR + 1))
    parts = [
        sets[left.conditions] @ right for left, right in rules.weighted if left.conditions in sets
    ]
    if parts:
        outputs = np.sum(parts, axis=0)
        effects = np.roll(
            rules.effect_of(outputs - outputs.mean()), skipped + len(histories.values)
        )
        yield Season(DAYS_A_YEAR, rules.shift is not None, effects)


def _rules(batch: Batch, made: Filtered, expected: Floats) -> tuple[Rule, ...]:
    """Return the rules that moved the forecast, most first, then those on what the user knows."""
    unit, signed = batch.series.unit[0], batch.series.floor[0] < 0
    rules = []
    for source, condition, support, changes, effect in _firings(batch, made, expected):
        weights = np.abs(changes) if changes.any() else np.ones_like(changes)
        usual = float(np.average(expected, weights=weights))
        if effect is None:
            change = float(np.average(changes, weights=weights))
            share = None if signed or usual <= 0 else change / usual
        else:
            change, share = (effect, None) if signed else (effect * usual, effect)
        asked = source in ("events", "columns") and effect
        if np.abs(changes).max() > LEAST_CHANGE * unit or asked:
            rule = Rule(source, condition, change, share, support, float(changes.sum()))
            rules.append((np.abs(changes).sum(), abs(change), rule))
    return tuple(rule for *_, rule in sorted(rules, key=lambda entry: entry[:2], reverse=True))


def _firings(batch: Batch, made: Filtered, expected: Floats) -> Iterator[Firing]:
    setup, unit = batch.setup, batch.series.unit[0]
    if batch.rules.last:
        yield from batch.rules.last.firings(expected)
    if setup.pooled:
        for firing in setup.pooled.firings(made.fits, made.blended.fitted, made.forecasts):
            yield firing._replace(changes=firing.changes * unit)
    if (changes := made.error_rules.changes[-1] * (made.forecasts[-1] != 0)).any():
        condition, cases = made.error_rules.firing(len(batch.series.raw), setup.order)
        yield Firing("last errors", condition, cases, changes * unit)


def _holidays(batch: Batch, level: float) -> Iterator[HolidayEffect]:
    """Yield what each holiday, and each day beside one, brought on the weekdays where it fell."""
    if not (rules := batch.rules.last):
        return
    n = len(rules.learned_from)
    sides = [(left, right) for left, right in rules.weighted if left.source == "holidays"]
    outputs = np.sum([left.degrees[:n] @ right for left, right in sides], axis=0)
    for left, _ in sides:
        for condition, degrees in zip(left.conditions, left.degrees[:n].T, strict=True):
            seen = (degrees > 0) & rules.learned_from
            if condition.startswith("on a holiday") or not outputs[seen].any():
                continue
            change = float(rules.effect_of(outputs[seen].mean())) * (
                1 if rules.shift is None else level
            )
            days = np.unique(batch.histories.times[:n][seen].astype("M8[D]"))
            yield HolidayEffect(condition.removeprefix("on "), change, len(days))
