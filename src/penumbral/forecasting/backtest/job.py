"""The backtest job: models, or a saved forecast, against values that they had not seen."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from penumbral import limits
from penumbral.errors import InputError, option
from penumbral.extras import is_dask_frame
from penumbral.forecasting.amounts import Capacity
from penumbral.forecasting.backtest.lineup import LISTED, Lineup, line_up, varied
from penumbral.forecasting.backtest.options import BacktestOptions
from penumbral.forecasting.backtest.plan import BacktestPlan
from penumbral.forecasting.backtest.result import BacktestResult, SavedResult
from penumbral.forecasting.backtest.saved import score_saved
from penumbral.forecasting.backtest.saved_file import read_saved
from penumbral.forecasting.checks import check_count
from penumbral.forecasting.guidance import Guidance
from penumbral.forecasting.hierarchy import sum_names
from penumbral.forecasting.intervals.prediction import check_horizon, check_levels, check_quantiles
from penumbral.forecasting.job_input import exogenous_options, read_table, reader_of, settings_of
from penumbral.forecasting.models.choice import as_list
from penumbral.forecasting.models.interface import Model
from penumbral.forecasting.on_dask import map_series, refuse_on_dask
from penumbral.options.option import takes
from penumbral.tables.source import is_file


@takes(BacktestOptions)
def backtest(data: Any, options: BacktestOptions) -> BacktestResult | SavedResult:
    """Measure forecasts on values that they had not seen, beside the two naive forecasts.

    Each window of ``h`` points is forecast by a model that is fitted to the points before it
    alone, and is given the true values of any explanatory columns. With ``saved``,
    the one window is a forecast that was made earlier.

    Parameters
    ----------
    data
        A file, a data frame, a list of numbers, what ``read_series`` returned, or a Dask frame.

    Returns
    -------
    BacktestResult or SavedResult
        ``to_frame()`` has a row for each series and model. A Dask frame gives that table, lazily.

    Examples
    --------
    >>> scores = backtest([1, 2, 4, 7], h=1, n_windows=2, model="naive").to_frame()
    >>> scores["model"].to_list(), scores["mae"].to_list()
    (['naive', 'seasonal-naive'], [2.5, 2.5])
    """
    refuse_on_dask(data, {"total": options.total, "subtotals": options.subtotals})
    given = options.for_models()
    guidance, capacity = (
        Guidance.checked(options.holidays, options.exclude, options.bounds),
        Capacity.checked(options.above),
    )
    quantiles = check_quantiles(options.quantiles)
    design = {
        "h": None if options.h is None else check_horizon(options.h),
        "n_windows": options.n_windows
        if options.n_windows is None
        else _checked_windows(options.n_windows),
        "start": options.start,
        "refit": None if options.refit else False,
        "above": capacity and capacity.setting,
        "total": options.sums is not None or None,
        "subtotals": options.sums or None,
        "quantiles": quantiles or None,
        **guidance.settings,
    }
    exogenous = {"holidays": options.holidays, **exogenous_options(data, options)}
    lineup, levels = line_up(options.model, given, exogenous), check_levels(options.level)
    if options.saved is not None:
        refuse_on_dask(data, {"saved": True})
        others = {
            "model": None if options.model == "auto" else options.model,
            "steps": options.steps or None,
        }
        _refuse_beside_saved(
            design | given | others | {"level": levels != BacktestOptions.level or None}
        )
        return _saved_score(data, options, lineup)
    settings = (
        design
        | _model_settings(options.model, lineup.models, given)
        | {"level": levels, "steps": options.steps}
    )
    plan = BacktestPlan(
        lineup=lineup,
        h=options.h,
        n_windows=options.n_windows,
        start=options.start,
        refit=options.refit,
        levels=levels,
        capacity=capacity,
        guidance=guidance,
        quantiles=quantiles,
        sums=options.sums,
        steps=bool(options.steps),
        settings=settings_of(settings.items()),
    )
    if is_dask_frame(data):
        return cast(BacktestResult, map_series(data, reader_of(options), plan))
    table = read_table(data, options)
    if capacity:
        capacity.check(table, sum_names(table, table.ids, plan.sums))
    result = plan.run(table, options.progress)
    result.chosen.refuse_if_empty()
    return result.with_ids_of(data)


def _checked_windows(n_windows: object) -> int:
    return check_count("n_windows", n_windows, 1, limits.WINDOWS)


def _model_settings(
    model: object, models: Sequence[Model], given: Mapping[str, object]
) -> dict[str, object]:
    """Return the options that were given, as checked."""
    settings: dict[str, object] = {"model": as_list(model)}
    for key, value in given.items():
        if value is not None:
            checked = varied(models, key) or [value]
            settings[key] = checked if key in LISTED else checked[0]
    return settings


def _refuse_beside_saved(options: Mapping[str, object]) -> None:
    for name, value in options.items():
        if value is not None and name != "season_length":
            raise InputError(
                f"{option(name)} has no effect beside {option('saved')}, which is scored as it "
                "was saved. Leave it out."
            )


def _saved_score(data: Any, options: BacktestOptions, lineup: Lineup) -> SavedResult:
    table, saved = read_table(data, options), options.saved
    settings = {"saved": saved if is_file(saved) else None, **lineup.seasonal.options}
    forecast = read_saved(saved, dated=table.dated, order=options.dates or table.date_order)
    result = score_saved(
        table, forecast, lineup.on_calendar(table.frequency), settings_of(settings.items())
    )
    return result.with_ids_of(data)
