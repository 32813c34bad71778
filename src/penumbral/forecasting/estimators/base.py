"""What ``StatsForecast`` asks of a model."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from penumbral.arrays import Floats
from penumbral.estimator import Estimator
from penumbral.forecasting.intervals.prediction import Prediction

Levels = Sequence[float] | None
Columns = dict[str, Floats]


@dataclass(eq=False, repr=False)
class SeriesEstimator(Estimator, ABC):
    """A model of one series. It takes statsforecast's ``X``, and ignores it."""

    alias: str | None = field(default=None, kw_only=True)
    uses_exog: ClassVar[bool] = False

    @abstractmethod
    def fit(self, y: ArrayLike, *, X: object = None) -> Self: ...

    @abstractmethod
    def predict(self, h: int, level: Levels = (80, 95)) -> Prediction: ...

    @property
    @abstractmethod
    def fitted_(self) -> Floats: ...

    def __repr__(self) -> str:
        """statsforecast names its columns by this."""
        return self.alias or type(self).__name__

    def new(self) -> "_InStatsForecast":
        """Return an unfitted copy for ``StatsForecast.fit``."""
        return _InStatsForecast(replace(self))

    def forecast(
        self,
        y: ArrayLike,
        h: int,
        X: object = None,
        X_future: object = None,
        level: Levels = None,
        fitted: bool = False,
    ) -> Columns:
        """Fit a copy, and return "mean", "lo-80", "hi-80" and so on, as statsforecast does."""
        copy = self.new().fit(y)
        columns = copy.predict(h, level=level)
        if fitted:
            ranges = {f"fitted-{key}": np.full(np.shape(y), np.nan) for key in list(columns)[1:]}
            columns |= {"fitted": copy.model.fitted_, **ranges}
        return columns


@dataclass(repr=False)
class _InStatsForecast:
    """There, ``predict`` gives named columns, and no ranges unless asked."""

    model: SeriesEstimator

    def __repr__(self) -> str:
        return repr(self.model)

    def fit(self, y: ArrayLike, X: object = None) -> Self:
        self.model.fit(y)
        return self

    def predict(self, h: int, X: Any = None, level: Levels = None) -> Columns:
        made = self.model.predict(h, level or None)
        lower = {f"lo-{each}": made.lower[each] for each in reversed(made.levels)}
        return {
            "mean": made.mean,
            **lower,
            **{f"hi-{each}": made.upper[each] for each in made.levels},
        }
