"""Which left sides a batch of series is given, and what its table has shown about them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from penumbral.arrays import Floats
from penumbral.calendars.units import Flags
from penumbral.forecasting.models.auto.effects import calendar, recurring
from penumbral.forecasting.models.auto.effects.calendar import MONTH, TIME_OF_YEAR, WEEKDAY, Steps
from penumbral.forecasting.models.auto.effects.exogenous import Partition, exogenous_sides
from penumbral.forecasting.models.auto.effects.scaled import YEAR, Scaled, as_outputs, has_days
from penumbral.forecasting.models.auto.effects.sets import LeftSides
from penumbral.forecasting.models.histories import Histories
from penumbral.forecasting.runs import Positions

LEAST_YEARS = 1.5  # With less, one series cannot tell a yearly pattern from a level that wanders.
LEAST_TABLE_YEARS = 1.1  # The mean of many can.
PRODUCTS = 4_000_000  # Of pairs of sets, over all series that are fitted at once.


@dataclass(frozen=True, eq=False)
class Shared:
    """What the series of a table have in common. Each one's rules start from it."""

    partitions: Mapping[str, Partition] = field(default_factory=dict)
    shares: Mapping[str, Mapping[object, float]] = field(default_factory=dict)
    """The right sides, by their subject and the key of their set."""
    strengths: Mapping[str, float] = field(default_factory=dict)
    """How many times a subject's right sides showed in the past, if only a part should recur."""
    variances: Mapping[tuple[str, str], float] = field(default_factory=dict)
    """How far the series differ in each subject and shape, where they were seen to."""
    optimism: float = 0.0
    """The variance by which past errors look too small, since these rules were fitted to them."""
    halves_year: bool = False
    """Whether a series with years of its own gets half the table's, and learns the rest."""

    def right_sides(self, left: LeftSides, series: Scaled) -> Floats:
        """Return a row for each series, on its own scale."""
        given = self.shares.get(left.subject, {})
        shares = np.array([given.get(key, 0.0) for key in left.keys or left.conditions])
        return as_outputs(shares, series.bends[:, np.newaxis])

    def lent(self, left: LeftSides, series: Scaled) -> Floats:
        """Return the share of a subject's effect that is taken out of each series; a column."""
        years = series.counts[:, np.newaxis] * series.batch.frequency.days_a_step / YEAR
        is_halved = self.halves_year and left.subject in (TIME_OF_YEAR, MONTH)
        return np.where(is_halved & (years >= LEAST_YEARS), 0.5, 1.0)


@dataclass(frozen=True, eq=False)
class Subjects:
    """What is the same for the rules of every series."""

    lengths: Positions
    """Of the seasons that the filters test."""
    unasked: bool
    """Whether patterns of the calendar are looked for."""
    shared: Shared = field(default_factory=Shared)

    def apply_to(self, batch: Histories) -> bool:
        """Tell whether these series can have any rule."""
        is_named = batch.exogenous.holidays or batch.exogenous.variables
        return bool(
            is_named
            or self.shared.shares
            or (self.has_seasons(batch) and has_days(batch.frequency))
        )

    def has_seasons(self, batch: Histories) -> bool:
        """Tell whether the calendar's patterns count. Without seasons, they do not."""
        return self.unasked and batch.dated and len(self.lengths) > 0

    def sides(self, series: Scaled, *, of_table: bool = False) -> list[LeftSides]:
        """Return the left sides. ``of_table`` says that their rules will hold for a whole table."""
        named = list(exogenous_sides(series, self.shared.partitions))
        if not series.batch.dated:
            return named
        steps = Steps.of(series.times, series.batch)
        return [*self._calendar(series, steps, named, of_table), *named]

    def output(self, series: Scaled, sides: list[LeftSides]) -> Floats:
        """Return what the table's rules on these left sides give at each point."""
        outputs = (
            left.held.output(self.shared.right_sides(left, series), series.runs.owners)
            for left in sides
            if left.subject in self.shared.shares
        )
        return sum(outputs, np.zeros(len(series.values)))

    def _calendar(
        self, series: Scaled, steps: Steps, named: list[LeftSides], of_table: bool
    ) -> Iterator[LeftSides]:
        batch, place = series.batch, series.batch.exogenous.holidays
        weeks = steps.starts[steps.of_points][series.known] // 7
        is_new = np.diff(weeks, prepend=weeks[:1] - 1) != 0
        firsts = series.runs.where(series.known)
        is_new[firsts.offsets[:-1][firsts.lengths > 0]] = True
        days = firsts.sum(is_new) * max(7, batch.frequency.days_a_step)
        tried = self._seasons(series, steps, days, of_table)
        yield from calendar.seasonal_sides(series, steps, tried)

        certain, regional = calendar.holidays_in(steps, place) if place else ([], [])
        holidays = list(calendar.holiday_sides(series, steps, certain)) if certain else []
        yield from holidays
        if steps.is_coarse:
            return
        searches = [(recurring.regional_days(steps, regional), days > 0)] if regional else []
        if self.has_seasons(batch) and has_days(batch.frequency):
            has_months = days >= calendar.LEAST_MONTH_DAYS
            yield calendar.time_of_month(steps, has_months)
            searches += [(recurring.recurring_days(steps), has_months)]
        # Each series finds other days, so they are no part of one regression for all.
        if searches and not (of_table and len(series) > 1):
            explained = on_rare_days([*holidays, *named], len(series.values))
            found = recurring.Departures.of(series, steps, self.output(series, named), explained)
            for kinds, among in searches:
                yield from found.sides(
                    kinds, list(self.shared.shares.get(kinds.subject, ())), among
                )

    def _seasons(
        self, series: Scaled, steps: Steps, days: Floats, of_table: bool
    ) -> dict[str, Flags]:
        """Return the seasonal subjects, and the series that may have their own shape in each."""
        batch, frequency, tried = series.batch, series.batch.frequency, {}
        spans = {frequency.season_span(m) for m in self.lengths.tolist()}
        is_named = bool(batch.exogenous.holidays or batch.exogenous.variables)
        has_years = days >= YEAR * (LEAST_TABLE_YEARS if of_table else LEAST_YEARS)
        if steps.is_coarse and "year" in spans:
            tried = dict.fromkeys((TIME_OF_YEAR, MONTH), has_years & (is_named or of_table))
        elif has_days(frequency) and self.has_seasons(batch):
            tried = dict.fromkeys((TIME_OF_YEAR, MONTH), has_years)
            is_mean = of_table and len(series) == 1
            if series.day == 1 and "week" in spans and (is_mean or WEEKDAY in self.shared.shares):
                tried[WEEKDAY] = days > 7
        return {key: own for key, own in tried.items() if own.any() or key in self.shared.shares}


def on_rare_days(sides: list[LeftSides], count: int) -> Flags:
    """Mark the points on a holiday, an event or a day that recurs."""
    marks = np.zeros(count, bool)
    for left in sides:
        for degrees in left.held.degrees.T if left.rare and left.source != "columns" else ():
            marks |= degrees > 0
    return marks


def most_series(batch: Histories) -> int:
    """Return how many regressions of these series fit in memory at once."""
    variables = batch.exogenous.variables
    sets = 60 + 60 * bool(batch.exogenous.holidays)
    sets += sum(
        {"number": 34, "event": 2}.get(each.kind, 1 + len(each.labels)) for each in variables
    )
    return max(PRODUCTS // sets**2, 3)
