"""Group, recognise, rank and forecast from uncertain judgements."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from penumbral.clustering.closure.relation import alpha_cut, closure, compose, is_equivalence
    from penumbral.clustering.estimator import FuzzyGroups
    from penumbral.clustering.job import cluster
    from penumbral.decision.rank.job import rank
    from penumbral.decision.recognise.job import recognise
    from penumbral.errors import InputError
    from penumbral.forecasting.backtest.job import backtest
    from penumbral.forecasting.estimators.auto import AutoFTS
    from penumbral.forecasting.estimators.circular import CircularFTS
    from penumbral.forecasting.forecast.job import forecast
    from penumbral.sets.array import FuzzyArray
    from penumbral.sets.correlation import correlation, energy, raw_correlation
    from penumbral.sets.family import Family
    from penumbral.sets.measures import Measure, distance, similarity
    from penumbral.sets.operators import Operator
    from penumbral.tables.judgements.read import read_sets, read_together
    from penumbral.tables.series.read import read_series

__all__ = [
    "AutoFTS",
    "CircularFTS",
    "Family",
    "FuzzyArray",
    "FuzzyGroups",
    "InputError",
    "Measure",
    "Operator",
    "alpha_cut",
    "backtest",
    "closure",
    "cluster",
    "compose",
    "correlation",
    "distance",
    "energy",
    "forecast",
    "is_equivalence",
    "rank",
    "raw_correlation",
    "read_series",
    "read_sets",
    "read_together",
    "recognise",
    "similarity",
]

_NAMES_BY_MODULE = {
    "clustering.closure.relation": ("alpha_cut", "closure", "compose", "is_equivalence"),
    "clustering.estimator": ("FuzzyGroups",),
    "errors": ("InputError",),
    "forecasting.estimators.auto": ("AutoFTS",),
    "forecasting.estimators.circular": ("CircularFTS",),
    "forecasting.backtest.job": ("backtest",),
    "clustering.job": ("cluster",),
    "forecasting.forecast.job": ("forecast",),
    "decision.rank.job": ("rank",),
    "decision.recognise.job": ("recognise",),
    "sets.array": ("FuzzyArray",),
    "sets.correlation": ("correlation", "energy", "raw_correlation"),
    "sets.measures": ("Measure", "distance", "similarity"),
    "sets.family": ("Family",),
    "sets.operators": ("Operator",),
    "tables.judgements.read": ("read_sets", "read_together"),
    "tables.series.read": ("read_series",),
}

if not TYPE_CHECKING:  # Hidden from type checkers, so that they still catch a misspelt name.

    def __getattr__(name: str) -> Any:
        for module, names in _NAMES_BY_MODULE.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
