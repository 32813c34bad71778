"""Windows of some series and of their sum, whose forecasts add up as those of ``--total`` do."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from penumbral.arrays import Floats
from penumbral.errors import InputError, option
from penumbral.forecasting import total
from penumbral.forecasting.intervals.prediction import Prediction
from penumbral.forecasting.job_input import Chosen, time_at
from penumbral.forecasting.models.interface import Model
from penumbral.forecasting.runs import Positions
from penumbral.forecasting.windows import Windows
from penumbral.parallel import Progress


def with_total(chosen: Chosen, windows: Windows) -> tuple[Chosen, Windows]:
    """Return the series followed by their sum, with the windows that all of them have."""
    total.check_summable(chosen)
    lasts = chosen.histories.stops - 1
    if len(set((ends := chosen.table.times[lasts]).tolist())) > 1:
        raise InputError(
            f"{option('total', True)} tests all series on the same dates, and these end on "
            f"different ones. Give {option('until', time_at(chosen.table, lasts[ends.argmin()]))}, "
            "or leave the option out."
        )
    shortest = windows.counts.argmin()
    tested = windows.series.stops[shortest] - windows.origins[shortest]
    chosen, series = total.with_total(chosen, chosen.histories)
    counts = np.full(len(series), windows.counts[shortest])
    whole = replace(windows, series=series, origins=series.stops - tested, counts=counts)
    parts = {name: getattr(whole, name) for name in Windows.__dataclass_fields__}
    return chosen, _Summed(**parts, sums=_Sums(whole), places=np.arange(len(series)))


@dataclass(frozen=True, eq=False)
class _Sums:
    """All windows. Each forecast depends on every series, so it is made once for all."""

    whole: Windows
    made: list[tuple[Model, Prediction]] = field(default_factory=list)

    @cached_property
    def actual(self) -> Floats:
        """A row for each series. A sum that lacks a report is not scored."""
        actual = self.whole.actual.reshape(len(self.whole.counts), -1).copy()
        actual[-1, ~np.isclose(np.nansum(actual[:-1], axis=0), actual[-1])] = np.nan
        return actual

    def forecast(self, model: Model, progress: Progress | None) -> Prediction:
        if not (found := [made for each, made in self.made if each is model]):
            found = [self._added_up(self.whole.forecast(model, chances=True, progress=progress))]
            self.made.append((model, found[0]))
        return found[0]

    def _added_up(self, made: Prediction) -> Prediction:
        closed = np.isnan(self.actual) & ~np.isnan(self.actual[-1])
        by_series = (len(closed), -1, self.whole.h)
        open_steps = made.without(closed.reshape(made.mean.shape))
        return replace(made, mean=total.added_up(open_steps, by_series))


@dataclass(frozen=True, kw_only=True, eq=False)
class _Summed(Windows):
    """The windows of the series at these ``places`` among all."""

    sums: _Sums
    places: Positions

    def __getitem__(self, chosen: slice | Positions) -> Self:
        return replace(super().__getitem__(chosen), places=self.places[chosen])

    @cached_property
    def actual(self) -> Floats:
        return self.sums.actual[self.places].reshape(-1, self.h)

    def forecast(
        self,
        model: Model,
        levels: tuple[float, ...] = (),
        *,
        chances: bool = False,
        progress: Progress | None = None,
    ) -> Prediction:
        made = self.sums.forecast(model, progress)
        rows = np.arange(len(made.mean)).reshape(len(self.sums.actual), -1)[self.places].ravel()
        spread = made.spread.take(rows) if model.has_ranges else made.spread
        return Prediction(made.mean[rows], spread, levels * model.has_ranges, made.bounds[rows])
