"""Turn the numbers of one fitted series into findings."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from penumbral.arrays import Floats, ratio
from penumbral.calendars.units import Flags
from penumbral.forecasting.models.auto.findings import Findings, HolidayEffect, Rule, Season, Split
from penumbral.forecasting.models.auto.latest import count_odd_latest
from penumbral.forecasting.models.auto.own_past.situation import SUBJECTS, TERMS
from penumbral.forecasting.models.auto.pipeline import OWN_PAST, Batch
from penumbral.forecasting.models.auto.preparation import (
    ACTIVITY_POINTS,
    INTERMITTENT,
    RECENT_POINTS,
    prepare,
)
from penumbral.forecasting.models.auto.rules.base import Firing, Source
from penumbral.forecasting.models.auto.rules.calendar import DAYS_A_YEAR, yearly_degrees
from penumbral.forecasting.models.auto.season import CLEAR_EVIDENCE, FULL_EVIDENCE, remove_seasons
from penumbral.forecasting.models.interface import Explanation
from penumbral.forecasting.runs import Positions

TELLING_STEPS = 12  # A trend is worth telling if it moves by a typical error within this many.
LEAST_CHANGE = 5e-4  # As a share of the series' size. A rule that does less is not told.
LEAST_MOVE = 0.3  # In typical errors: the same, for a rule that weighs other forecasts.
# What each subject of the trained rules says, given a cycle's name and a side.
_REASONS = {
    "latest": "as the latest values lie {side}",
    "usual": "as the usual level lies {side}",
    "trend": "as the trend may run {side}",
    "season": "as the season may be weaker than it looks",
    "patterns": "as the series' own past patterns lead {side}",
    "short": "as earlier {cycles} were {side} at this point",
    "long": "as earlier {cycles} were {side} at this point",
    "": "as series like this tend to come in {side}",
}


def explanation_of(batch: Batch, skipped: int) -> Explanation:
    """Explain a batch of one series, whose first ``skipped`` points were not read."""
    series, blended, pooled = batch.series, batch.blended, batch.setup.pooled
    unit, n = float(series.unit[0]), int(series.lengths[0])
    evidence, trend = blended.evidence[0], float(blended.trend[0])
    level = float(max(blended.level[0], 0 if series.floored[0] else -np.inf) * unit)
    errors = np.abs(series.cleaned - blended.fitted)[:n]
    noise = 1.25 * np.append(0, errors[~np.isnan(errors)])[-ACTIVITY_POINTS:].mean()
    seasons = {
        each.length: each for each in (*_clear_seasons(batch, skipped), *_year(batch, skipped))
    }
    faint = batch.setup.lengths[(evidence >= FULL_EVIDENCE / 2) & (evidence < CLEAR_EVIDENCE)]
    outliers = _one_offs(batch) + skipped
    latest = series.raw[:n][-RECENT_POINTS:]
    many_zeros = np.count_nonzero(latest == 0) > INTERMITTENT * np.count_nonzero(~np.isnan(latest))
    weighted = batch.rules.last.weighted if batch.rules.last else []
    findings = Findings(
        seasons=tuple(seasons.values()),
        faint_seasons=tuple(m for m in faint.tolist() if m not in seasons),
        level=level,
        trend=trend * unit if TELLING_STEPS * abs(trend) > noise + 1e-9 else 0.0,
        intermittent=bool(many_zeros and 0 in latest[-ACTIVITY_POINTS:]),
        rule_weight=0.0 if "own past" in batch.setup.left_out else _weight(batch, OWN_PAST),
        pooled_weight=pooled.weight if pooled else 0.0,
        naive_share=_weight(batch, np.isin(SUBJECTS, ("short", "long"))),
        rules=_rules(batch),
        holidays=tuple(sorted(_holidays(batch, level), key=lambda each: -abs(each.change))),
        outliers=tuple(outliers.tolist()),
        odd_latest=int(count_odd_latest(series, blended)[0]),
        drivers_used=tuple(dict.fromkeys(left.variable for left, _ in weighted if left.variable)),
        split=_split(batch),
    )
    fitted = batch.rules.past.added_to(blended.fitted[:n] * unit)
    return Explanation(np.concatenate((np.full(skipped, np.nan), fitted)), findings)


def _weight(batch: Batch, terms: Flags) -> float:
    """Return the mean weight of some terms, where they differ from the filters' forecast."""
    differs = (batch.situation.features[0, :, :TERMS] != 0) & (batch.situation.unit.T > 0)
    weight = (batch.verdict.weights[0] * differs)[:, terms].sum(axis=1).mean()
    return 0.0 if "trained" in batch.setup.left_out else float(weight.clip(0, 1))


def _one_offs(batch: Batch) -> Positions:
    """Return the points that were set aside, but for those on a day that has a rule."""
    aside = (np.isnan(batch.series.cleaned) & ~np.isnan(batch.series.raw))[
        : batch.series.lengths[0]
    ]
    for left, outputs in batch.rules.last.weighted if batch.rules.last else ():
        if left.rare and left.source != "columns":
            aside &= left.degrees[: len(aside)] @ outputs == 0
    return np.flatnonzero(aside)


def _split(batch: Batch) -> Split:
    series, base = batch.series, batch.situation.base
    level = series.in_units(batch.blended.seasonless[series.ahead])[0]
    seasoned = series.in_units(base**2 if series.floored[0] else base)[0]
    return Split(level, seasoned - level, batch.rules.future.added_to(batch.expected)[0] - seasoned)


def _clear_seasons(batch: Batch, skipped: int) -> Iterator[Season]:
    """Yield each season that showed clearly, as it is expected in the next cycle."""
    lengths, clear = (
        batch.setup.lengths,
        np.flatnonzero(batch.blended.evidence[0] >= CLEAR_EVIDENCE),
    )
    if not len(clear):
        return
    history = replace(
        batch.ordinary, future=np.zeros((1, lengths[clear[-1]])), fed=0 * batch.ordinary.fed
    )
    series, multiplicative = (
        prepare(history, lengths, batch.ruled_season),
        bool(batch.blended.multiplicative[0]),
    )
    n = int(series.lengths[0])
    effects = remove_seasons(
        series, np.ones(1, bool), lengths, multiplicative=multiplicative
    ).effects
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


def _rules(batch: Batch) -> tuple[Rule, ...]:
    """Return the rules that moved the forecast, most first, then those on what the user knows."""
    unit, signed = batch.series.unit[0], not batch.series.floored[0]
    rules, expected = [], batch.expected[0]
    for source, condition, support, changes, effect in _firings(batch):
        weights = np.abs(changes) if changes.any() else np.ones_like(changes)
        usual = float(np.average(expected, weights=weights))
        if effect is None:
            change = float(np.average(changes, weights=weights))
            share = None if signed or usual <= change else change / (usual - change)
        else:
            change, share = (effect, None) if signed else (effect * usual, effect)
        asked = source in ("events", "columns") and effect
        if np.abs(changes).max() > LEAST_CHANGE * unit or asked:
            rule = Rule(source, condition, change, share, support, float(changes.sum()))
            rules.append((np.abs(changes).sum(), abs(change), rule))
    return tuple(rule for *_, rule in sorted(rules, key=lambda entry: entry[:2], reverse=True))


def _firings(batch: Batch) -> Iterator[Firing]:
    """Yield the series' own rules, the trained ones by subject, and the pooled ones as one."""
    series, situation, verdict = batch.series, batch.situation, batch.verdict
    if batch.rules.last:
        yield from batch.rules.last.firings(batch.expected[0])
    trained = series.in_units(batch.outcomes_at(verdict.median, verdict.reaches).forecasts)[0]
    filtered, one_off = series.in_units(situation.values(np.array([0, 0.5]))[0].T)
    least = LEAST_MOVE * np.abs(one_off - filtered)
    reasons = list(_reasons(batch, trained - filtered))
    if pooled := batch.setup.pooled:
        words = "as this table's series have come in {side} after a past like this"
        reasons.append(("pooled", words, pooled.series, batch.expected[0] - trained))
    for source, words, support, changes in reasons:
        for side, own in (("higher", np.maximum(changes, 0)), ("lower", np.minimum(changes, 0))):
            if (np.abs(own) > least).any():
                yield Firing(source, words.replace("{side}", side), support, own)


def _reasons(batch: Batch, changes: Floats) -> Iterator[tuple[Source, str, int, Floats]]:
    """Share out each step's change among the subjects whose forecasts lie, and pull, that way."""
    terms, weights = batch.situation.features[0, :, :TERMS], batch.verdict.weights[0]
    pulls = np.maximum(terms * np.sign(changes)[:, np.newaxis], 0) * np.maximum(weights, 0)
    by_subject = np.array([pulls[:, np.array(SUBJECTS) == each].sum(axis=1) for each in _REASONS])
    by_subject[-1] = by_subject.sum(axis=0) == 0
    # Many terms say nearly the same. A subject that leads by far takes nearly all.
    by_subject = ratio(by_subject, by_subject.max(axis=0)) ** 4
    seasons = dict(zip(("short", "long"), batch.setup.lengths.tolist(), strict=False))
    points = int(batch.histories.known_counts()[0])
    for (subject, words), shares in zip(
        _REASONS.items(), by_subject / by_subject.sum(0), strict=True
    ):
        if m := seasons.get(subject):
            span = batch.histories.frequency.season_span(m)
            words = words.replace("{cycles}", f"{span}s" if span else f"cycles of {m}")
        yield "own past" if subject == "patterns" else "trained", words, points, changes * shares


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
