"""Numbers, times and seasons as a planner says them."""

import math
from collections.abc import Sequence
from datetime import date, datetime
from typing import Protocol

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from penumbral.calendars.frequency import Frequency
from penumbral.errors import counted
from penumbral.forecasting.ids import PLAIN_NAMES
from penumbral.forecasting.models.naive import Naive
from penumbral.forecasting.series_result import quantile_key
from penumbral.origin import Origin
from penumbral.tables.series.unit import Unit


class Measured(Protocol):
    """A series, as far as writing its amounts goes."""

    @property
    def unit(self) -> Unit: ...
    @property
    def is_whole(self) -> bool: ...


def decimals_for(values: ArrayLike) -> int:
    """Return the decimals that show the largest value to four digits, and at least one."""
    sizes = np.abs(np.asarray(values, dtype=float))
    largest = float(np.max(sizes, initial=0.0, where=np.isfinite(sizes)))
    return min(max(3 - math.floor(math.log10(largest)), 1), 12) if largest else 1


def amount(value: float) -> str:
    """Write a number to three digits, keeping all those before the point.

    >>> amount(2240.6), amount(11.89), amount(12.0), amount(0.004217)
    ('2,241', '11.9', '12', '0.00422')
    """
    return f"{value:z,.0f}" if 100 <= abs(value) < 1e15 else f"{value:z.3g}"


def count_amount(value: float) -> str:
    """Write an expected count, with no more digits than anyone plans by.

    >>> count_amount(161.8), count_amount(11.89), count_amount(6.04), count_amount(0.0259)
    ('162', '12', '6', '0.03')
    """
    if abs(value) >= 10:
        return amount(round(value))
    return amount(round(value, 1 if abs(value) >= 0.1 else 2))


def expected(value: float, series: Measured) -> str:
    """Write a value in the units of a series. Past a million, four digits are all it can claim."""
    value *= series.unit.scale
    value = float(f"{value:.4g}") if abs(value) >= 1e6 else value
    is_count = series.is_whole and not series.unit.suffix
    return count_amount(value) if is_count else amount(value) + series.unit.suffix


def difference(size: float, unit: Unit) -> str:
    """Write the size of a change or an error. Percentages differ by points.

    >>> difference(0.031, Unit.FRACTION), difference(0.031, Unit.PLAIN)
    ('3.1 points', '0.031')
    """
    shown = amount(size * unit.scale)
    return f"{shown} point{'s' * (shown != '1')}" if unit.is_percentage else shown + unit.suffix


def off_by(error: float, unit: Unit, is_sparse: bool) -> str:
    """Write a mean error, which for a sparse series is the root mean square."""
    return f"off by {difference(error, unit)} {'(root mean square)' if is_sparse else 'on average'}"


def capacity_text(capacity: float, unit: Unit) -> str:
    """Write a capacity or a bound with all the digits that it was given."""
    return f"{capacity * unit.scale:,.15g}{unit.suffix}"


def in_shown_units(points: pl.DataFrame, unit: Unit) -> pl.DataFrame:
    """Return the points of a series, in per cent if it holds percentages."""
    return points.with_columns(pl.col(pl.Float64) * unit.scale)


def range_titles(
    levels: Sequence[float], quantiles: Sequence[float], key: str = "forecast"
) -> dict[str, str]:
    """Return the readers' titles for the columns of ranges and quantiles."""
    sides = {"lo": "low", "hi": "high"}
    ranges = {f"{key}-{side}-{v}": f"{v}% {sides[side]}" for v in levels for side in sides}
    return ranges | {f"{key}-{quantile_key(q)}": f"{100 * q:.10g}% at most" for q in quantiles}


def title_of(job: str, name: str, origin: Origin) -> str:
    """Title the result for one series. A heading such as "y" says less than the file's name."""
    if name.lower() in PLAIN_NAMES:
        name = origin.file_name
    return f"{job} of {name}" if name else job


def step_noun(frequency: Frequency) -> str:
    """Return what one step is called, such as "day"; "step" where it has no simple name."""
    return frequency.unit if frequency.count == 1 and frequency.unit != "irregular" else "step"


def steps_text(count: int, frequency: Frequency) -> str:
    return counted(count, step_noun(frequency))


def per_step(frequency: Frequency) -> str:
    noun = step_noun(frequency)
    return "an hour" if noun == "hour" else f"a {noun}"


def when(time: date | int, frequency: Frequency) -> str:
    """Write a time as finely as the frequency calls for.

    >>> when(date(2024, 3, 4), Frequency("day")), when(date(2024, 3, 1), Frequency("month"))
    ('Mon 4 Mar 2024', 'March 2024')
    """
    if isinstance(time, int):
        return str(time) if frequency.unit == "year" else f"step {time}"
    if frequency.unit == "quarter":
        return f"Q{(time.month + 2) // 3} {time.year}"
    if frequency.months:
        return str(time.year) if frequency.unit == "year" else f"{time:%B %Y}"
    day = f"{time:%a} {time.day} {time:%b %Y}"
    if not isinstance(time, datetime):
        return day
    return f"{day} {time:%H:%M:%S}" if time.second else f"{day} {time:%H:%M}"


def season_span(length: int, frequency: Frequency) -> str:
    """Return what one season is called: "day", "week", "year", or its count of steps.

    >>> season_span(7, Frequency("day")), season_span(5, Frequency("month"))
    ('week', '5 months')
    """
    return frequency.season_span(length) or steps_text(length, frequency)


def season_name(length: int, frequency: Frequency) -> str:
    """Return "weekly pattern" or the like."""
    span = season_span(length, frequency)
    adjective = {"day": "daily", "week": "weekly", "month": "monthly", "year": "yearly"}.get(span)
    return f"{adjective} pattern" if adjective else f"pattern of {span}"


def season_labels(times: pl.Series, frequency: Frequency, length: int) -> list[str]:
    """Name each place in a season, such as "Monday". Label i is for positions i, i + length, …"""
    count = len(times)
    patterns = {
        "day": "%H:%M",
        "week": "%A %H:%M" if frequency.has_clock else "%A",
        "year": "%B" if frequency.months else "%-d %B",
    }
    pattern = patterns.get(season_span(length, frequency))
    if pattern is None or length > count or not times.dtype.is_temporal():
        return [f"step {place + 1}" for place in range(length)]
    if frequency.unit == "quarter":
        pattern = "Q%q"
    latest = count - 1 - (count - 1 - np.arange(length)) % length
    return times.gather(latest).dt.strftime(pattern).to_list()


def naive_phrase(model: Naive, frequency: Frequency) -> str:
    """Say what a naive forecast does, such as "repeating the last week"."""
    repeated = "value" if model.season == 1 else season_span(model.season, frequency)
    return f"repeating the last {repeated}"


def beside_naive(error: float, naive_error: float, naive: str, unit: Unit = Unit.PLAIN) -> str:
    """Compare a mean error with that of the naive forecast.

    >>> beside_naive(12.0, 16.0, "repeating the last week")
    '25% better than repeating the last week (16)'
    """
    if abs(error - naive_error) <= 0.005 * naive_error:
        return f"the same as {naive}"
    if error < naive_error:
        verdict = f"{1 - error / naive_error:.0%} better"
    else:
        verdict = f"{error / naive_error - 1:.0%} worse" if error < 2 * naive_error else "far worse"
    return f"{verdict} than {naive} ({difference(naive_error, unit)})"
