"""A table's time column as numbers: dates and times of day, years alone, or positions."""

import re
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
import polars as pl

from penumbral.calendars.steps import FIRST_TIME, LAST_TIME, month_start
from penumbral.calendars.units import DAY, SECOND, Flags, Integers
from penumbral.errors import Message
from penumbral.tables.distinct import factorised
from penumbral.tables.numbers import number_share, parse_numbers
from penumbral.tables.series import dates
from penumbral.tables.series.headings import (
    names_dates,
    names_positions,
    names_us_weeks,
    part_of_time,
)
from penumbral.tables.series.spellings import REMARK, YEAR_SPAN, date_parts, split_clock
from penumbral.tables.table import Table, evaluated

POSITIONS = "positions"
"""How times are read where a table has none."""
IN_UTC = ", in UTC"
"""How Unix times are read, until a zone is known."""

_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:([T ])\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[-+]\d\d:\d\d)?)?")
_NUMBERED = r"(?i)^(?:fy|year|day|week|wk|month|period|step|[dwmpt]) ?([0-9]+)$"
_YEAR_AND_NUMBER = r"^([0-9]{4})[-/. ]?([0-9]{1,2})$"
_DUTCH_PERIOD = "^[0-9]{4}(?:KW0[1-4]|MM[0-9]{2}|JJ00)$"
"""In Dutch KW is a quarter, and in German a week."""
_EXCEL_1970 = 25_569
"""Excel's number for 1 January 1970."""


@dataclass(frozen=True)
class Times:
    """A time for each row of a table."""

    values: Integers
    """Microseconds since 1970 on the local clock, or plain numbers of ``unit``."""
    read_as: str
    unit: str | None = None
    """"year" or "step" for plain numbers; None for dates."""
    unread: Flags | None = None
    """The rows that have no time, if there are any."""
    utc_offsets: Integers | None = None
    order: str | None = None
    """Whether the day or the month came first, or how weeks are numbered, where that is open."""
    zone: str | None = None
    is_zoned: bool = False
    """Whether the column's type has a zone, which results then keep even for whole days."""
    grains: Integers | None = None
    """For each row, its place in ``dates.GRAINS``; None where no row names more than a day."""
    notes: tuple[Message, ...] = ()

    def grain(self, rows: Integers) -> Integers:
        """Return the place in ``dates.GRAINS`` of the period that each of these rows names."""
        return np.zeros_like(rows) if self.grains is None else self.grains[rows]

    def part(self, rows: slice) -> "Times":
        arrays = {
            key: each[rows] for key, each in vars(self).items() if isinstance(each, np.ndarray)
        }
        times = replace(self, **arrays)  # type: ignore[arg-type]
        return times if times.unread is None or times.unread.any() else replace(times, unread=None)

    def noting(self, note: str) -> "Times":
        return replace(self, notes=(*self.notes, Message(note)))


def read_times(table: Table, name: str, order: str | None, as_steps: bool = False) -> Times:
    """Read a column of times. ``as_steps`` takes whole numbers as positions, whatever they are."""
    column = table[name]
    if column.dtype in (pl.Date, pl.Datetime):
        return _typed_dates(column)
    if column.dtype == pl.String and (quick := _iso_dates(column)) is not None:
        return quick
    numbers = _numbers(table, name)
    if numbers is None:
        return _written_dates(table, name, order)
    if not as_steps and (start := _start_date(table, name)) is not None:
        return _dates(numbers * DAY + start, "days from the start date in the title")
    if part_of_time(name) == "year" and not as_steps and _passes_a_century(numbers):
        short = numbers.to_frame("year").with_columns(short=True)
        numbers = short.select(dates.full_year(short)).to_series()
    if not as_steps and (months := _decimal_years(numbers)) is not None:
        return _dates(pl.Series(month_start(months) * DAY), "years with a fraction")
    kind = None if as_steps or names_positions(name) else number_kind(numbers)
    # In a frame, whole numbers under "ds" are how forecasting libraries write positions.
    if kind == "Excel dates" and not (name == "ds" and table.origin.name is None):
        return _dates(((numbers - _EXCEL_1970) * (DAY // SECOND)).round() * SECOND, kind)
    if kind == "compact dates":
        return _written_dates(table.holding(numbers.alias(name)), name, order)
    if kind == "Unix times":
        times = _dates(numbers * (1_000 if (numbers > 1e11).any() else SECOND), kind + IN_UTC)
        return replace(times, utc_offsets=np.zeros(len(numbers), np.int64), zone="UTC")
    if kind is None and not as_steps and names_dates(name) and (numbers > 9_999).all():
        return _dates(numbers.clear(len(numbers)), "dates")
    return _whole_numbers(numbers, "year" if kind == "years" else "step")


def _start_date(table: Table, name: str) -> int | None:
    """Reports of web traffic number their days from 0, and give the first date in their title."""
    found = re.search(
        r"(?i)(?:start date:? |# )([0-9]{4}-?[0-9]{2}-?[0-9]{2})", " ".join(table.titles)
    )
    if not found or name.lower() != "nth day":
        return None
    return cast(int | None, dates.times_of(date_parts(pl.Series([found[1]])), dates.DAY_FIRST)[0])


def stacked(table: Table, start: str, end: str) -> Table:
    """Return one column of times below another, so that one reading holds for both."""
    firsts, lasts = table[start], table[end]
    if firsts.dtype != lasts.dtype:
        firsts, lasts = table.text(start), table.text(end)
    return replace(table.holding(pl.concat([firsts, lasts])), rows=np.tile(table.rows, 2))


def _passes_a_century(years: pl.Series) -> bool:
    """Whether these are years such as 98, 99, 00, 01, which are out of order as plain numbers."""
    is_short = years.is_between(0, 99).all() and (years % 1 == 0).all()
    return bool(is_short and (years.unique().sort().diff() > 50).any())


def _decimal_years(numbers: pl.Series) -> Integers | None:
    """Return the months since 1970 of times such as 2020.083, which is February."""
    if not numbers.head(1_000).is_between(1500, 2200).all() or numbers.has_nulls():
        return None
    months = (numbers.to_numpy() - 1970) * 12
    whole = months.round()
    is_so = (np.abs(months - whole) < 0.07).all() and (whole % 12 > 0).mean() > 0.4
    return whole.astype(np.int64) if is_so and np.abs(whole).max() < 6_000 else None


def number_kind(numbers: pl.Series) -> str | None:
    """Say which times a column of numbers looks like, if any."""
    sample = numbers.gather_every(len(numbers) // 1_000 + 1).drop_nulls()
    fits = {
        "years": sample.is_between(1500, 2200) & (sample % 1 == 0),
        "Excel dates": sample.is_between(18_000, 73_000),
        "compact dates": sample.is_between(1800_01, 2099_53)
        | sample.is_between(1500_01_01, 2200_12_31),
        "Unix times": sample.is_between(1e8, 1e10) | sample.is_between(1e11, 1e13),
    }
    return next((kind for kind, fit in fits.items() if 4 * fit.sum() >= 3 * len(sample) > 0), None)


def _numbers(table: Table, name: str) -> pl.Series | None:
    """Return a column that mostly holds numbers, or labels such as "Week 3" and "2019/20"."""
    column = table[name]
    if column.dtype.is_numeric():
        return column.cast(pl.Float64)
    text = table.text(name)
    head = text.drop_nulls().head(1_000)
    if are_year_spans(head) and head.n_unique() > 1:
        return text.str.extract(YEAR_SPAN).cast(pl.Float64)
    if 2 * head.str.contains(r"^(?:[0-9]{1,2}\.[0-9]{4}|(?:[0-9]{2}){1,2}\.[0-9]{2})$").sum() > len(
        head
    ):
        return None
    if 2 * head.str.contains(_NUMBERED).sum() > len(head):
        return text.str.extract(_NUMBERED).cast(pl.Float64)
    if mostly_numbers(table, name):
        numbers = parse_numbers(table, name)
        if numbers.unread is not None:
            numbers = parse_numbers(table.holding(text.str.replace(REMARK, "")), name)
        return pl.Series(numbers.values, nan_to_null=True)
    return None


def are_year_spans(cells: pl.Series) -> bool:
    """Whether each cell names two years in a row, as 2019/20 does and 2019/03 does not."""
    span = cells.str.extract_groups(YEAR_SPAN).struct.unnest().cast(pl.Int64)
    return bool(len(cells)) and ((span["1"] + 1) % 100 == span["2"]).fill_null(False).all()


def mostly_numbers(table: Table, name: str) -> bool:
    """Whether a column holds plain numbers, and not years with their quarters or months below."""
    if number_share(table, name) <= 0.5:
        return False
    return (
        table.sample(name, 1_000)
        .str.contains(r"^[0-9]{4}[- ]?(?:[A-Za-z]+ ?[0-9]*|-[0-9]{2})$")
        .sum()
        < 3
    )


def _whole_numbers(numbers: pl.Series, unit: str) -> Times:
    unread = ((numbers != numbers.floor()) | ~(numbers.abs() < 1e14)).fill_null(True)
    whole = numbers.set(unread, None).cast(pl.Int64)
    return Times(whole.fill_null(0).to_numpy(), f"{unit}s", unit, _marks(unread))


def _marks(unread: pl.Series) -> Flags | None:
    return unread.to_numpy() if unread.any() else None


def _dates(times: pl.Series, read_as: str) -> Times:
    unread = ~times.is_between(FIRST_TIME, LAST_TIME).fill_null(False)
    values = times.cast(pl.Int64, strict=False).fill_null(0).to_numpy()
    return Times(values, read_as, unread=_marks(unread))


def _typed_dates(column: pl.Series) -> Times:
    if column.dtype == pl.Date:
        return _dates(column.to_physical().cast(pl.Int64) * DAY, "dates")
    if (zone := getattr(column.dtype, "time_zone", None)) is None:
        return _dates(column.dt.epoch("us"), "dates")
    local = column.dt.replace_time_zone(None).dt.epoch("us")
    times = replace(_dates(local, "dates"), zone=zone, is_zoned=True)
    return _with_offsets(times, local - column.dt.epoch("us"))


def _with_offsets(times: Times, utc_offsets: pl.Series) -> Times:
    if utc_offsets.null_count() == len(utc_offsets):
        return times
    filled = utc_offsets.fill_null(strategy="forward").fill_null(strategy="backward")
    return replace(times, utc_offsets=filled.to_numpy(), read_as="dates, on their local clock")


def _iso_dates(column: pl.Series) -> Times | None:
    """Parse a column on all cores where every cell has the same ISO form."""
    found = _ISO.fullmatch(column[0] or "")
    if not found or (column.str.len_bytes() != len(found[0])).any():
        return None
    local = pl.first().str.head(found.start(4)) if found[4] else pl.first()
    parse = local.str.to_date("%Y-%m-%d", strict=False)
    if found[1]:
        form = f"%Y-%m-%d{found[1]}%H:%M{':%S' * bool(found[2])}{'%.f' * bool(found[3])}"
        parse = local.str.to_datetime(form, time_unit="us", strict=False, cache=False)
    if (parsed := evaluated(parse, column)).null_count() > column.null_count():
        return None
    if not found[4]:
        return _typed_dates(parsed)
    if column.has_nulls():
        return None
    suffixes, codes = factorised(evaluated(pl.first().str.tail(len(found[4])), column))
    offsets = split_clock("00:00" + suffixes)[1]["utc_offset"]
    return (
        None if offsets.has_nulls() else _with_offsets(_typed_dates(parsed), offsets.gather(codes))
    )


def _counts_within_years(cells: pl.Series, part: str) -> bool:
    """Whether 2024-3 is a week or a quarter. Quarters may also go by a month: 2024-03, 2024-06."""
    numbers = cells.str.extract(_YEAR_AND_NUMBER, 2)
    return part == "week" or bool(numbers.drop_nulls().is_in(["1", "2", "3", "4"]).all())


def _written_dates(table: Table, name: str, order: str | None) -> Times:
    """Read each distinct date, and each distinct time of day, once."""
    text = cells = table.text(name)
    clocks = None
    if (part := part_of_time(name)) in ("week", "quarter") and _counts_within_years(cells, part):
        text = cells.str.replace(_YEAR_AND_NUMBER, f"${{1}} {part} ${{2}}")
    elif text.drop_nulls().head(1_000).str.contains(_DUTCH_PERIOD).all():
        text = cells.str.replace("KW", "Q")
    if ":" in (text[0] or "") or text.str.contains(r":|[AaPp]\.?[Mm]").any():
        text, clocks = split_clock(text)
    spellings, codes = factorised(text.fill_null(""))
    parts = date_parts(spellings)

    def quote(spelling: int) -> str:
        row = int((codes == spelling).argmax())
        return f"{table.place(row, name)}: {cells[row]!r}"

    parts = dates.with_short_months(parts, order, quote)
    dates.refuse_days_without_year(parts, quote)
    if parts["week"].count():
        order = order if order in dates.WEEKS else dates.choose_weeks(parts, names_us_weeks(name))
    elif order not in dates.DAY_ORDERS or not parts["first"].count():
        order = dates.choose_order(parts, quote)
    if order in dates.DAY_ORDERS:
        dates.refuse_half_converted(parts, order, quote)
    days, grains = (
        dates.times_of(parts, order or dates.DAY_FIRST).gather(codes),
        dates.grains_of(parts),
    )
    times = _dates(
        days if clocks is None else days + clocks["clock"], f"dates, {order}" if order else "dates"
    )
    times = replace(times, order=order, grains=grains[codes] if grains.any() else None)
    return times if clocks is None else _with_offsets(times, clocks["utc_offset"])
