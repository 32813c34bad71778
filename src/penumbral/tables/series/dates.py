"""Written dates as times, with one reading for a whole column."""

from collections.abc import Callable
from typing import NoReturn

import numpy as np
import polars as pl

from penumbral.calendars.frequency import Frequency
from penumbral.calendars.inference import filled_share, infer_frequency
from penumbral.calendars.steps import month_number, month_start, spell
from penumbral.calendars.units import DAY, Integers
from penumbral.errors import InputError, option
from penumbral.tables.distinct import factorised
from penumbral.tables.series.options import DATE_ORDERS
from penumbral.tables.series.spellings import YEAR_SPAN, date_parts

DAY_FIRST, MONTH_FIRST, YEAR_FIRST = DAY_ORDERS = DATE_ORDERS[:3]
ISO_WEEKS, US_WEEKS = WEEKS = DATE_ORDERS[3:]

GRAINS = (Frequency("day"), Frequency("week"), *map(Frequency.of_months, (1, 3, 6, 12)))
"""The periods that a written date may name, shortest first."""

Quote = Callable[[int], str]
"""Gives the place and the text of a cell, for a message."""

_FULL, _SPARSE = 0.8, 0.5
"""A reading is taken if it fills this much of a calendar, and its rival less than that."""


def times_of(parts: pl.DataFrame, order: str) -> pl.Series:
    """Return the start of each row of ``date_parts``, or null where there is no such date."""
    first, middle, last = pl.col("first"), pl.col("middle"), pl.col("year")
    is_numeric = first.is_not_null()
    if order == YEAR_FIRST:
        parts = parts.with_columns(
            year=pl.when(~is_numeric).then(last).when("short").then(first),
            first=pl.when(is_numeric).then(last),
        )
    day, month = (middle, first) if order == MONTH_FIRST else (first, middle)
    year = full_year(parts)
    month = pl.coalesce("month", month, pl.col("quarter") * 3 - 2, pl.col("semester") * 6 - 5)
    days = pl.coalesce(
        _days(year, month, pl.coalesce("day", day, 1)),
        _week_days(year, starts_on=-1 if order == US_WEEKS else 0),
        _days(year, 1, 1)
        + pl.when(pl.col("ordinal").is_between(1, 366)).then(pl.col("ordinal") - 1),
        pl.when("whole_year").then(_days(year, 1, 1)),
    )
    return parts.select(days * DAY).to_series()


def grains_of(parts: pl.DataFrame) -> Integers:
    """Return the place in ``GRAINS`` of the period that each row of ``date_parts`` names."""
    is_day = pl.coalesce("day", "first", "weekday", "ordinal").is_not_null()
    marks = [
        is_day,
        *(pl.col(part).is_not_null() for part in ("week", "month", "quarter", "semester")),
        pl.col("whole_year"),
    ]
    places = (pl.when(mark).then(place) for place, mark in enumerate(marks))
    return parts.select(pl.coalesce(*places, 0).cast(pl.Int64)).to_series().to_numpy()


def ends_of(starts: Integers, grains: Integers) -> Integers:
    """Return when the periods end that start at these times."""
    months, lengths = np.array([(grain.months, grain.length) for grain in GRAINS])[grains].T
    by_months = month_start(month_number(starts // DAY) + months) * DAY
    return np.where(months > 0, by_months, starts + lengths)


def _days(year: pl.Expr, month: pl.Expr | int, day: pl.Expr | int) -> pl.Expr:
    number = (year * 100 + month) * 100 + day
    return number.cast(pl.String).str.zfill(8).str.to_date("%Y%m%d", strict=False).cast(pl.Int64)


def _week_days(year: pl.Expr, starts_on: int) -> pl.Expr:
    """A year's first week is the one with 4 January. It starts on Monday (0) or Sunday (−1)."""

    def first_day(year: pl.Expr) -> pl.Expr:
        return (_days(year, 1, 4) + 3 - starts_on) // 7 * 7 - 3 + starts_on

    days = first_day(year) + 7 * (pl.col("week") - 1) + pl.col("weekday").fill_null(1) - 1
    return pl.when(days.is_between(first_day(year), first_day(year + 1) - 1)).then(days)


def choose_weeks(parts: pl.DataFrame, named_us: bool) -> str:
    """Tell US weeks from ISO ones by the years that have a week 53, else by the column's name."""

    def faults(order: str) -> tuple[int, int]:
        starts = times_of(parts, order).filter(parts["week"].is_not_null())
        weeks = starts.drop_nulls().to_numpy() // (7 * DAY)
        return starts.null_count(), int(np.ptp(weeks)) if weeks.size else 0

    return min(reversed(WEEKS) if named_us else WEEKS, key=faults)


def with_short_months(parts: pl.DataFrame, order: str | None, quote: Quote) -> pl.DataFrame:
    """Read pairs such as 01/21 or 21-01 as months, in the way that fills a calendar of months."""
    is_pair = parts["left"].is_not_null()
    if 2 * is_pair.sum() <= len(parts):
        return parts

    def reading(month: str, year: str) -> pl.DataFrame:
        return parts.with_columns(
            month=pl.coalesce(month, "month"),
            year=pl.coalesce(year, "year"),
            short=is_pair | pl.col("short"),
        )

    readings = {MONTH_FIRST: reading("left", "right"), YEAR_FIRST: reading("right", "left")}
    if order in readings:
        return readings[order]
    starts = {each: times_of(found, DAY_FIRST).filter(is_pair) for each, found in readings.items()}
    fitting = [
        each
        for each, times in starts.items()
        if 20 * times.null_count() <= len(times) and _fill(times) >= _FULL
    ]
    # Up to twelve such cells may as well be the days of one month.
    is_clear = is_pair.sum() > 12 or ((parts["left"] > 12) | (parts["right"] > 12)).any()
    if len(fitting) == 1 and is_clear:
        return readings[fitting[0]]
    raise InputError(
        f"{quote(is_pair.arg_true()[0])} may be a day with no year, or a month with a year of two "
        f"digits. Write the year with four digits or, for months, give "
        f"{option('dates', MONTH_FIRST)} or {option('dates', YEAR_FIRST)}."
    )


def full_year(parts: pl.DataFrame) -> pl.Expr:
    """Put years of two digits in the shortest run that holds them all. It ends by 2049."""
    short = parts.filter("short")["year"].drop_nulls().unique().sort().to_numpy()
    if not short.size:
        return pl.col("year")
    last = int(short[np.diff(short, append=short[0] + 100).argmax()])
    last += 2000 if last < 50 else 1900
    return pl.when("short").then(last - (last - pl.col("year")) % 100).otherwise("year")


def choose_order(parts: pl.DataFrame, quote: Quote) -> str | None:
    """Decide how dates such as 01/02/2024 are read; None where a column has none."""
    numeric = parts["first"].is_not_null()
    if not numeric.any():
        return None
    orders = DAY_ORDERS if parts["short"].filter(numeric).all() else DAY_ORDERS[:2]
    readings = {order: times_of(parts, order) for order in orders}
    fewest = min(times.null_count() for times in readings.values())
    best = [order for order in orders if readings[order].null_count() == fewest]
    if YEAR_FIRST in best:
        rivals = [_fill(readings[order]) for order in best[:-1]]
        if not rivals or (_fill(readings[YEAR_FIRST]) >= _FULL and max(rivals) < _SPARSE):
            return YEAR_FIRST
        best.pop()
    day_first, month_first = readings[DAY_FIRST], readings[MONTH_FIRST]
    _refuse_mixture(day_first, month_first, quote)
    differ = (day_first != month_first).arg_true()
    if len(best) == 1 or differ.is_empty():
        return best[0]
    fills = {order: _fill(readings[order]) for order in best}
    if max(fills.values()) >= _FULL and min(fills.values()) < _SPARSE:
        return max(best, key=fills.__getitem__)
    _ask_order(quote(differ[0]), day_first[differ[0]], month_first[differ[0]])


def _fill(times: pl.Series) -> float:
    days: Integers = times.drop_nulls().unique().sort().to_numpy()
    if not days.size:
        return 0.0
    frequency = infer_frequency(days, np.zeros_like(days))
    # Days of one month, read as years, also fill a calendar.
    return 0.0 if frequency.unit == "year" else filled_share(days, frequency)


def _refuse_mixture(day_first: pl.Series, month_first: pl.Series, quote: Quote) -> None:
    only_day = (day_first.is_not_null() & month_first.is_null()).arg_true()
    only_month = (day_first.is_null() & month_first.is_not_null()).arg_true()
    if len(only_day) and len(only_month):
        raise InputError(
            f"{quote(only_day[0])} has the day first, but {quote(only_month[0])} has the month "
            "first. Write all dates in one way."
        )


def _ask_order(cell: str, day_first: int, month_first: int) -> NoReturn:
    raise InputError(
        f"{cell} may be {spell(day_first)} or {spell(month_first)}, and the other dates do not "
        f"settle it. Give {option('dates', DAY_FIRST)} or {option('dates', MONTH_FIRST)}."
    )


def refuse_days_without_year(parts: pl.DataFrame, quote: Quote) -> None:
    """In a column of months, "Jan-24" is January 2024. In a column of days it has no year."""
    unclear = parts["short"] & parts["month"].is_not_null() & parts["day"].is_null()
    labels = parts.filter(unclear).select("year", "month")
    if labels.height < 2 or not labels["year"].is_between(1, 31).all():
        return
    number_changes, month_changes = ((column.diff() != 0).sum() for column in labels)
    if number_changes > month_changes:
        raise InputError(
            f"{quote(unclear.arg_true()[0])} may be a day with no year, or a month with a year of "
            "two digits. Write the year with four digits."
        )


def refuse_half_converted(parts: pl.DataFrame, order: str, quote: Quote) -> None:
    """A spreadsheet in another locale converts the dates that it can, swapping day and month."""
    converted = parts["day"].is_not_null()
    left = parts["first" if order == DAY_FIRST else "middle"].drop_nulls()
    if not converted.any() or (parts["day"] > 12).any() or (left <= 12).any():
        return
    swapped = parts.with_columns(day="month", month="day")
    # Over whole years, both readings fill the calendar.
    as_given, undone = times_of(parts, order), times_of(swapped, order)
    if not as_given.equals(undone) and _fill(undone) >= _fill(as_given):
        raise InputError(
            f"{quote(converted.arg_true()[0])} is written unlike the dates with a day past 12, and "
            "seems to have its day and month swapped. A spreadsheet does that to dates from "
            "another country: use the original file, or import the column as text."
        )


def with_calendar_year(years: pl.Series, within: pl.Series) -> pl.Series:
    """Join each year to its month, quarter or week.

    Where the order of the rows shows that a year starts after January, the months before its
    first are those of the next calendar year.

    >>> years, months = pl.Series(["2019/20"] * 3), pl.Series(["Nov", "Dec", "Jan"])
    >>> with_calendar_year(years, months).to_list()
    ['2019 Nov', '2019 Dec', '2020 Jan']
    """
    # Merged cells write a year once for all its months.
    labels, year_codes = factorised(years.forward_fill().fill_null(""))
    labels = labels.str.replace(YEAR_SPAN, "${1}").str.replace("(?i)^fy ?", "")
    parts, part_codes = factorised(within.fill_null(""))
    numbers = labels.cast(pl.Int64, strict=False).fill_null(0).to_numpy()[year_codes]
    months = date_parts("2000 " + parts)["month"].fill_null(0).to_numpy()[part_codes]
    known = (numbers > 0) & (months > 0)
    is_later = known & (months < _first_month(numbers[known], months[known]))
    text = labels.gather(year_codes)
    if is_later.any():
        text = pl.Series(numbers + 1).cast(pl.String).zip_with(pl.Series(is_later), text)
    return text + " " + within


def _first_month(years: Integers, months: Integers) -> int:
    """Return the month at which the year changes, in rows that run forward or backward."""
    way = np.select([np.diff(months) % 12 == 1, np.diff(months) % 12 == 11], [1, -1])
    passes_new_year = (np.abs(np.diff(months)) == 11) & (np.diff(years) == 0)
    if not passes_new_year.any():
        return 1
    changes = np.flatnonzero((np.diff(years) == way) & (way != 0))
    if changes.size:
        return int(np.bincount(months[changes + (way[changes] > 0)]).argmax())
    return int(months[0 if way.sum() > 0 else -1])
