"""The steps of the model in their order, on a batch of series."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from penumbral.arrays import Floats
from penumbral.calendars.units import Flags
from penumbral.forecasting.models.auto.blend import Blend, blend
from penumbral.forecasting.models.auto.fits import Fits
from penumbral.forecasting.models.auto.last_cycle import keep_closed, mix_in_naive
from penumbral.forecasting.models.auto.preparation import PreparedSeries, prepare
from penumbral.forecasting.models.auto.rules.calendar import DAYS_A_YEAR
from penumbral.forecasting.models.auto.rules.effects import BatchRules, has_days, learn_effects
from penumbral.forecasting.models.auto.rules.last_errors import ErrorRules, learn_from_errors
from penumbral.forecasting.models.auto.rules.pooled import PooledRules
from penumbral.forecasting.models.histories import Histories, Positions


class Setup(NamedTuple):
    """What is the same for every series."""

    lengths: Positions  # Season lengths, rising.
    calendar: bool  # Whether rules on the calendar are tried unasked.
    order: int  # Of the rules on the last errors, as are the sets. 0 switches them off.
    sets: int
    pooled: PooledRules | None


class Filtered(NamedTuple):
    """What the filters, and the rules on their last errors, make of some fits."""

    fits: Fits
    blended: Blend
    naive_shares: Floats
    error_rules: ErrorRules
    forecasts: Floats  # A row for each origin, in the prepared series' unit.


@dataclass(frozen=True, eq=False)
class Batch:
    """Series that are ready for the filters, with the effects that were taken out of them."""

    histories: Histories
    setup: Setup
    rules: BatchRules
    series: PreparedSeries

    @classmethod
    def of(cls, histories: Histories, setup: Setup) -> "Batch":
        """Learn each history's own rules, take out their effects, and prepare what is left."""
        histories = histories.packed()
        # With the seasons switched off, so are the calendar's patterns.
        unasked = setup.calendar and len(setup.lengths) > 0 and has_days(histories)
        rules = learn_effects(histories, setup.lengths, unasked=unasked)
        ordinary = rules.past.taken_from(histories.values)
        series = prepare(ordinary, histories.offsets, setup.lengths, histories.signed)
        # Rules on the time of year that earned weight take that season's place.
        ruled = DAYS_A_YEAR * (rules.yearly & (histories.frequency.days_a_step == 1))
        return cls(histories, setup, rules, replace(series, ruled_season=ruled))

    def filtered(self, rows: Positions, origins: Positions, refit: Flags, h: int) -> Filtered:
        """Forecast series ``rows[k]`` from ``origins[k]``, with a new fit wherever ``refit``."""
        fits, setup = Fits.at(self.series, rows, origins, refit, h), self.setup
        blended = blend(fits, setup.lengths)
        shares = mix_in_naive(fits, blended, setup.lengths)
        learned = learn_from_errors(fits, blended, setup.order, setup.sets)
        forecasts = np.maximum(blended.forecasts + learned.changes, fits.at_origins(fits.floor))
        keep_closed(fits, forecasts, blended.evidence, setup.lengths)
        return Filtered(fits, blended, shares, learned, forecasts)

    def at_the_end(self) -> Filtered:
        """Forecast each series from its end. Its last ``fed`` points only move its state on."""
        ends, fed = self.series.lengths, self.histories.fed
        origins = np.column_stack([ends - fed, ends])
        rows, later = np.nonzero(np.column_stack([(fed > 0) & (fed < ends), ends > 0]))
        return self.filtered(
            rows, origins[rows, later], np.diff(rows, prepend=-1) > 0, self.histories.h
        )

    def pooled(self, made: Filtered) -> Floats:
        """Return the forecasts from each origin, as the pooled rules correct them."""
        if not (rules := self.setup.pooled):
            return made.forecasts
        return made.forecasts + rules.changes(made.fits, made.blended.fitted, made.forecasts)

    def expected(self, made: Filtered) -> Floats:
        """Return each series' last forecast in its units, before the effects of its own rules."""
        last = self.pooled(made)[made.fits.firsts[1:] - 1]
        return self.series.in_units(last, np.arange(len(last)))
