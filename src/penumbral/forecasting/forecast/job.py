"""The forecast job: one series or many, with any model."""

from collections.abc import Mapping
from typing import cast

from penumbral.errors import InputError, check_choice, option
from penumbral.extras import is_dask_frame
from penumbral.forecasting.amounts import Capacity
from penumbral.forecasting.forecast.options import PERIODS, ForecastOptions
from penumbral.forecasting.forecast.plan import ForecastPlan
from penumbral.forecasting.forecast.result import ForecastResult
from penumbral.forecasting.guidance import Guidance
from penumbral.forecasting.hierarchy import sum_names
from penumbral.forecasting.intervals.prediction import check_horizon, check_levels, check_quantiles
from penumbral.forecasting.job_input import exogenous_options, read_table, reader_of
from penumbral.forecasting.models.choice import as_list, model_named, refuse_unused
from penumbral.forecasting.models.interface import Model
from penumbral.forecasting.models.published.model import Published
from penumbral.forecasting.on_dask import map_series, refuse_on_dask
from penumbral.options.option import takes


@takes(ForecastOptions)
def forecast(data: object, options: ForecastOptions) -> ForecastResult:
    """Forecast the next steps of each series, with ranges and a total over the horizon.

    Each step's forecast is its typical value, and the total estimates the sum. Ranges come from the
    model's errors on values that it had not seen. A series that cannot be forecast is named in the
    result's ``skipped``, and does not lose the others.

    Parameters
    ----------
    data
        A path, a pandas, Polars or Dask frame, a list of numbers, or what ``read_series`` returned.

    Returns
    -------
    ForecastResult
        With ``to_frame()``, ``totals()``, ``periods()``, ``series(name)``, ``plot()`` and
        ``save(path)``. For a Dask frame, what ``to_frame()`` would hold is returned, lazily.

    Examples
    --------
    >>> forecast([3, 5, 4, 6], h=2, model="naive").to_frame()["forecast"].to_list()
    [6.0, 6.0]
    """
    refuse_on_dask(
        data, {name: getattr(options, name) for name in ("total", "subtotals", "totals_by")}
    )
    if options.totals_by is not None:
        check_choice("totals_by", options.totals_by, PERIODS)
    given = options.for_models()
    models = _models(options.model, given)
    refuse_unused(
        {**given, "holidays": options.holidays, **exogenous_options(data, options)}, [options.model]
    )
    plan = ForecastPlan(
        models=models,
        guidance=Guidance.checked(options.holidays, options.exclude, options.bounds),
        h=None if options.h is None else check_horizon(options.h),
        levels=check_levels(options.level),
        capacity=Capacity.checked(options.above),
        quantiles=check_quantiles(options.quantiles),
        sums=options.sums,
        totals_by=options.totals_by,
        steps=bool(options.steps),
    )
    if is_dask_frame(data):
        return cast(ForecastResult, map_series(data, reader_of(options), plan))
    table = read_table(data, options)
    if plan.capacity:
        plan.capacity.check(table, sum_names(table, table.ids, plan.sums))
    result = plan.run(table, options.progress)
    result.chosen.refuse_if_empty()
    return result.with_ids_of(data)


def _models(name: str, given: Mapping[str, object]) -> tuple[Model, ...]:
    """Return the model at each order. Only a published one may have several."""
    for key, value in (("model", name), *((key, given[key]) for key in ("partitions", "p"))):
        _refuse_list(key, value)
    orders = as_list(given["order"]) or [None]
    models = tuple(dict.fromkeys(model_named(name, {**given, "order": each}) for each in orders))
    if len(orders) > 1 and not isinstance(models[0], Published):
        _refuse_list("order", orders)
    return models


def _refuse_list(name: str, value: object) -> None:
    if isinstance(value, list | tuple):
        raise InputError(
            f"{option(name, value)} is a list, and a forecast uses one model. "
            "Give one value, or compare several with backtest."
        )
