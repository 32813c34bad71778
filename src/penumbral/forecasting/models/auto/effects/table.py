"""Learn what the series of a table share, and how far they differ: empirical Bayes.

Exogenous variables differ from series to series, so one regression on all of them gives their
effects. The calendar is the same for all, and so are many of the errors: its effects are those of
the table's mean series, where a shock that hit every series still counts only once.
"""

from dataclasses import replace

import numpy as np

from penumbral.arrays import ratio
from penumbral.forecasting.models.auto.effects.calendar import Steps
from penumbral.forecasting.models.auto.effects.exogenous import exogenous_sides, partitions_of
from penumbral.forecasting.models.auto.effects.regression import TABLE, Regression, RightSides
from penumbral.forecasting.models.auto.effects.scaled import Scaled, as_shares, has_days
from penumbral.forecasting.models.auto.effects.subjects import Shared, Subjects, most_series
from penumbral.forecasting.models.histories import Histories

LEAST_SERIES = 3  # Of two, neither is the odd one out.
# The points that are read for the mean series, the exogenous effects, and how the series differ.
MEAN_POINTS, POOLED_POINTS, SPREAD_POINTS = 400_000, 150_000, 30_000
LEAST_SAMPLE = 8  # Series, however long.
ROUNDS = 5  # Of each search: for the mean series, and for how far the series differ.
STRENGTH_VARIANCE = 0.3**2, 0.5  # How far they are taken to, and as how many series that counts.
MOST_STRENGTH = 4.0


def learn_shared(table: Histories, subjects: Subjects) -> Shared:
    """Return what these series share; nothing if they are too few."""
    if len(table) < LEAST_SERIES:
        return Shared()
    most = most_series(table)
    if table.exogenous.variables:
        series = _sample(table, subjects, POOLED_POINTS, most)
        subjects = replace(subjects, shared=Shared(partitions_of(series)))
        regression = Regression(
            series, subjects.sides(series, of_table=True), Shared(), is_own=False
        )
        named = [each for each in regression.right_sides() if each.left.variable]
        subjects = _sharing(subjects, named, series)
    if subjects.has_seasons(table) or table.exogenous.holidays:
        points = MEAN_POINTS // (1 + len(table.exogenous.variables))
        mean = _mean_series(_sample(table, subjects, points, len(table)), subjects)
        if mean and (sides := subjects.sides(mean, of_table=True)):
            regression = Regression(mean, sides, Shared(), is_own=False)
            subjects = _sharing(subjects, regression.right_sides(), mean)
            shared = replace(subjects.shared, optimism=float(regression.optimism[0]))
            subjects = replace(subjects, shared=shared)
    if not subjects.apply_to(table):
        return subjects.shared
    shared = _with_spread(_sample(table, subjects, SPREAD_POINTS, most), subjects)
    is_named = table.exogenous.holidays or table.exogenous.variables
    return replace(shared, halves_year=not (is_named or has_days(table.frequency)))


def _sample(table: Histories, subjects: Subjects, points: int, most: int) -> Scaled:
    count = min(max(int(points / table.lengths.mean()), LEAST_SAMPLE), most, len(table))
    rows = np.linspace(0, len(table) - 1, count).round().astype(np.int64)
    return Scaled.of(table[rows].packed(), subjects.lengths)


def _sharing(subjects: Subjects, found: list[RightSides], series: Scaled) -> Subjects:
    shares = dict(subjects.shared.shares)
    for left, outputs, _ in found:
        if outputs.any():
            own = as_shares(outputs[0], np.median(series.bends, keepdims=True)).tolist()
            shares[left.subject] = dict(zip(left.keys or left.conditions, own, strict=True))
    return replace(subjects, shared=replace(subjects.shared, shares=shares))


def _mean_series(series: Scaled, subjects: Subjects) -> Scaled | None:
    """Fit value = series + time, so that one that starts or stops makes no step in the mean."""
    batch, named = series.batch, list(exogenous_sides(series, subjects.shared.partitions))
    values = (series.values - subjects.output(series, named))[series.known]
    runs, times = series.runs.where(series.known), series.times[series.known]
    if not len(values):
        return None
    keys = times.view(np.int64)
    if batch.frequency.days_a_step and not has_days(batch.frequency):
        # The series may date the same week or month by different days.
        steps = Steps.of(times, batch)
        keys = np.rint((steps.starts - steps.starts[0]) / batch.frequency.days_a_step)[
            steps.of_points
        ]
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    jumps = np.where(runs.places > 0, np.diff(values, prepend=0), np.nan)
    variances = np.nan_to_num(runs.mean(jumps**2), nan=1.0)
    weights = 1 / (variances + np.median(variances) + 1e-12)
    at_points = runs.each(weights)
    masses, mean = np.bincount(places, at_points), np.zeros(len(firsts))
    for _ in range(ROUNDS):
        levels = ratio(runs.sum(values - mean[places]), runs.lengths)
        mean = np.bincount(places, at_points * (values - runs.each(levels))) / masses
    history = replace(
        Histories.of_one(np.ones(len(mean)), 0),
        times=times[firsts],
        future=batch.future[[batch.future[:, -1].argmax()]],
        frequency=batch.frequency,
        exogenous=replace(batch.exogenous, variables=()),
    )
    one, bends = Scaled.of(history, subjects.lengths), np.average(series.bends, weights=weights)
    return replace(one, values=one.values * 0 + one.laid(mean, np.nan), bends=np.array([bends]))


def _with_spread(series: Scaled, subjects: Subjects) -> Shared:
    """Add how far the series differ from their table, in each shape where together they show it."""
    variance, cases = STRENGTH_VARIANCE
    shared, sides = subjects.shared, subjects.sides(series)
    shared = replace(shared, variances={(subject, TABLE): variance for subject in shared.shares})
    regression = Regression(series, sides, shared)
    if not regression.shapes:
        return shared
    (noise, ridge, found), names = regression.fit, regression.names
    is_table = np.array([name == TABLE for _, name in names])
    # What was shrunk because it may not recur did happen. No series is to learn it back.
    pooled = ridge.pooled(regression.pooling_weights(noise))
    extra = pooled.posterior(1.0 * ridge.groups.each(is_table)[np.newaxis], np.ones(1)).means[0]
    extra = np.clip(extra, 0, MOST_STRENGTH - 1)
    ridge = ridge.less(extra)
    found = ridge.posterior(regression.first_priors, found.noise)
    belief = regression.belief._replace(counts=cases * is_table)
    for _ in range(ROUNDS):
        found = ridge.refined(found, belief, alike=True)
    variances = ridge.variances(found, belief, alike=True)[0]
    priors = (found.priors > 0) * ridge.groups.each(variances)
    evidence = ridge.posterior(priors, found.noise).evidence
    bars = np.array([shape.bar for _, shape in regression.shapes])
    differ = evidence.sum(axis=0) / regression.redundancy(noise) > bars
    return replace(
        shared,
        strengths={names[k][0]: 1 + float(extra[k]) for k in np.flatnonzero(is_table).tolist()},
        variances={
            **shared.variances,
            **{names[k]: float(variances[k]) for k in np.flatnonzero(differ).tolist()},
        },
    )
