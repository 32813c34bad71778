"""A batch of fits, which every step of the model works through at once.

A forecast is one fit, and its intervals take several more on shorter parts of the same series.
Each step is a shallow kernel over all fits, with NumPy between the steps: Numba optimises all that
a kernel calls over again, so one deep kernel would take twice as long to compile.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from penumbral.arrays import Floats
from penumbral.calendars.units import Flags
from penumbral.forecasting.models.auto.preparation import PreparedSeries
from penumbral.forecasting.models.histories import Positions
from penumbral.forecasting.runs import Runs


@dataclass(frozen=True, eq=False)
class Fits:
    """Each fit learns from the points before its first origin, and forecasts from every origin.

    Fit i owns ``values[offsets[i]:offsets[i + 1]]``: its series up to its last origin, then a gap
    for each of the ``h`` steps. Its origins are ``origins[firsts[i]:firsts[i + 1]]``, each the
    count of points before it.
    """

    values: Floats
    offsets: Positions
    floor: Floats
    ruled_season: Positions
    origins: Positions
    firsts: Positions
    h: int

    @classmethod
    def at(
        cls, series: PreparedSeries, rows: Positions, origins: Positions, refit: Flags, h: int
    ) -> "Fits":
        """Forecast series ``rows[k]`` from ``origins[k]``, with a new fit wherever ``refit``."""
        firsts = np.append(np.flatnonzero(refit), len(origins))
        own, ends = rows[firsts[:-1]], origins[firsts[1:] - 1]
        spans = ends + h
        places = Runs.of_lengths(spans).places
        values = series.cleaned.take(places + series.offsets[own].repeat(spans), mode="clip")
        values[places >= ends.repeat(spans)] = np.nan
        offsets = Runs.of_lengths(spans).offsets
        return cls(values, offsets, series.floor[own], series.ruled_season[own], origins, firsts, h)

    def __len__(self) -> int:
        return len(self.floor)

    @cached_property
    def known(self) -> Positions:
        """How many points each fit learns from."""
        return self.origins[self.firsts[:-1]]

    @cached_property
    def spans(self) -> Positions:
        return self.offsets[1:] - self.offsets[:-1]

    @cached_property
    def owners(self) -> Positions:
        """The fit of each origin."""
        return np.arange(len(self)).repeat(self.firsts[1:] - self.firsts[:-1])

    @cached_property
    def starts(self) -> Positions:
        """For each origin, where its history starts in ``values``."""
        return self.offsets[self.owners]

    @cached_property
    def stops(self) -> Positions:
        """For each origin, where its history stops in ``values``."""
        return self.starts + self.origins

    @cached_property
    def ahead(self) -> Positions:
        """For each origin, the places of its steps in ``values``."""
        return self.stops[:, np.newaxis] + np.arange(self.h)

    def at_points(self, of_fits: Floats) -> Floats:
        """Repeat each fit's number for all its points."""
        return of_fits.repeat(self.spans)

    def at_origins(self, of_fits: Floats) -> Floats:
        """Return a column with each fit's number for all its origins."""
        return of_fits[self.owners, np.newaxis]
