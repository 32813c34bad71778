"""Turn the numbers of one fitted series into findings."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from penumbral.arrays import Floats, ratio
from penumbral.calendars.units import Flags
from penumbral.forecasting.models.auto.effects.telling import Telling
from penumbral.forecasting.models.auto.findings import (
    Findings,
    Firing,
    Rule,
    Season,
    Source,
    Split,
)
from penumbral.forecasting.models.auto.latest import count_odd_latest
from penumbral.forecasting.models.auto.own_past.situation import SUBJECTS, TERMS
from penumbral.forecasting.models.auto.pipeline import OWN_PAST, Batch
from penumbral.forecasting.models.auto.preparation import (
    ACTIVITY_POINTS,
    INTERMITTENT,
    RECENT_POINTS,
    prepare,
)
from penumbral.forecasting.models.auto.season import CLEAR_EVIDENCE, FULL_EVIDENCE, remove_seasons
from penumbral.forecasting.models.interface import Explanation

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
    told = Telling(batch.effects.learned, batch.expected[0])
    seasons = _joined(
        [*_clear_seasons(batch, skipped), *told.seasons(batch.setup.lengths, skipped)], level
    )
    faint = batch.setup.lengths[(evidence >= FULL_EVIDENCE / 2) & (evidence < CLEAR_EVIDENCE)]
    aside = (np.isnan(series.cleaned) & ~np.isnan(series.raw))[:n] & ~told.has_rule(n)
    latest = series.raw[:n][-RECENT_POINTS:]
    many_zeros = np.count_nonzero(latest == 0) > INTERMITTENT * np.count_nonzero(~np.isnan(latest))
    findings = Findings(
        seasons=tuple(seasons.values()),
        faint_seasons=tuple(m for m in faint.tolist() if m not in seasons),
        level=level,
        trend=trend * unit if TELLING_STEPS * abs(trend) > noise + 1e-9 else 0.0,
        intermittent=bool(many_zeros and 0 in latest[-ACTIVITY_POINTS:]),
        rule_weight=0.0 if "own past" in batch.setup.left_out else _weight(batch, OWN_PAST),
        pooled_weight=pooled.weight if pooled else 0.0,
        naive_share=_weight(batch, np.isin(SUBJECTS, ("short", "long"))),
        rules=_rules(batch, told),
        holidays=tuple(sorted(told.holidays(level), key=lambda each: -abs(each.change))),
        outliers=tuple((np.flatnonzero(aside) + skipped).tolist()),
        odd_latest=int(count_odd_latest(series, blended)[0]),
        drivers_used=told.variables,
        split=_split(batch, told),
    )
    fitted = batch.effects.past.added_to(blended.fitted[:n] * unit)
    return Explanation(np.concatenate((np.full(skipped, np.nan), fitted)), findings)


def _weight(batch: Batch, terms: Flags) -> float:
    """Return the mean weight of some terms, where they differ from the filters' forecast."""
    differs = (batch.situation.features[0, :, :TERMS] != 0) & (batch.situation.unit.T > 0)
    weight = (batch.verdict.weights[0] * differs)[:, terms].sum(axis=1).mean()
    return 0.0 if "trained" in batch.setup.left_out else float(weight.clip(0, 1))


def _split(batch: Batch, told: Telling) -> Split:
    series, base = batch.series, batch.situation.base
    level = series.in_units(batch.blended.seasonless[series.ahead])[0]
    seasoned = series.in_units(base**2 if series.floored[0] else base)[0] + told.seasonal_changes
    return Split(
        level, seasoned - level, batch.effects.future.added_to(batch.expected)[0] - seasoned
    )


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


def _joined(seasons: list[Season], level: float) -> dict[int, Season]:
    """Join what the rules took out of a season with what the filters found in the rest."""
    joined: dict[int, Season] = {}
    for season in sorted(seasons, key=lambda each: each.length):
        if first := joined.get(season.length):
            unit = level if first.multiplicative != season.multiplicative else 1.0
            own = (
                first.effects / (unit or np.inf) if season.multiplicative else first.effects * unit
            )
            season = replace(
                season, effects=season.effects + own * (1 + season.effects * season.multiplicative)
            )
        joined[season.length] = season
    return joined


def _rules(batch: Batch, told: Telling) -> tuple[Rule, ...]:
    """Return the rules that moved the forecast, most first, then those on what the user knows."""
    unit, signed = batch.series.unit[0], not batch.series.floored[0]
    rules, expected = [], batch.expected[0]
    for source, condition, support, changes, effect in (*told.firings(), *_firings(batch)):
        weights = np.abs(changes) if changes.any() else np.ones_like(changes)
        usual = float(np.average(expected, weights=weights))
        if effect is None:
            change = float(np.average(changes, weights=weights))
            # A share of next to nothing tells nothing.
            share = None if signed or usual <= 2 * max(change, 0) else change / (usual - change)
        else:
            change, share = (effect, None) if signed else (effect * usual, effect)
        asked = source in ("events", "columns") and effect
        if np.abs(changes).max() > LEAST_CHANGE * unit or asked:
            rule = Rule(source, condition, change, share, support, float(changes.sum()))
            rules.append((np.abs(changes).sum(), abs(change), rule))
    return tuple(rule for *_, rule in sorted(rules, key=lambda entry: entry[:2], reverse=True))


def _firings(batch: Batch) -> Iterator[Firing]:
    """Yield the trained rules by subject, and the pooled ones as one."""
    series, situation, verdict = batch.series, batch.situation, batch.verdict
    trained = series.in_units(batch.outcomes_at(verdict.median, verdict.reaches).forecasts)[0]
    filtered, one_off = series.in_units(situation.values(np.array([0, 0.5]))[0].T)
    sparse = batch.outcomes.sparseness[0] * batch.outcomes.least_demand * series.unit
    least = LEAST_MOVE * np.maximum(np.abs(one_off - filtered), sparse)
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
