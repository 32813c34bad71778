"""Whether a table is meant as series, or is a survey with a timestamp."""

import numpy as np
import polars as pl

from penumbral.calendars.frequency import IRREGULAR
from penumbral.calendars.inference import infer_frequency
from penumbral.calendars.units import DAY, HOUR
from penumbral.errors import InputError, option
from penumbral.tables.series.across import turned_long
from penumbral.tables.series.dates import DAY_FIRST
from penumbral.tables.series.figures import figure_share
from penumbral.tables.series.headings import names_times
from penumbral.tables.series.names import telling_apart
from penumbral.tables.series.time_columns import holds_dates, time_columns, with_joined_time
from penumbral.tables.series.times import read_times
from penumbral.tables.table import Table

_ROWS = 20_000
"""How many rows are looked at."""
_MOST_ANSWERS = 11
"""A question has at most this many different answers, as on a scale from 0 to 10."""
_FEWEST_QUESTIONS = 3
"""A log of visits or sales seldom has this many such columns."""


def looks_like_series(table: Table) -> bool:
    """Tell whether a table has figures on a calendar, or is a log of events.

    A survey has times too, but they follow no calendar and stand beside many answers.
    """
    table = table.keep_first(_ROWS)
    try:
        if turned_long(table, None):
            return True
        time = time_columns(table, spare=True)
    except InputError as doubt:
        # Several columns of times: a survey's start and end, or a week's.
        return doubt.option == "time_col" and not _has_questions(table, table.names)
    others = [name for name in table.names if name not in time]
    return bool(time) and (
        not _has_questions(table, others) or _is_on_calendar(table, time, others)
    )


def refuse_survey(table: Table) -> None:
    """Refuse a table of answers with the moment at which each was given."""
    if len(table.names) <= _FEWEST_QUESTIONS:
        return
    head = table.keep_first(_ROWS)
    if not _has_questions(head, head.names) or not (time := time_columns(head, spare=True)):
        return
    times = read_times(*with_joined_time(head, time), DAY_FIRST)
    distinct = np.unique(times.values)
    is_stamped = times.unit is None and (distinct % HOUR).any() and 2 * len(distinct) > len(head)
    if is_stamped and infer_frequency(distinct, np.zeros_like(distinct)) == IRREGULAR:
        raise InputError(
            f"{table.title} looks like a survey or a log of events: its times ({time[0]!r}) follow "
            f"no calendar. To forecast the number of rows, give {option('freq', 'day')} "
            f"{option('aggregate', 'count')}. Otherwise name a column with {option('target_col')}, "
            "or find groups of respondents with cluster."
        )


def _has_questions(table: Table, names: list[str]) -> bool:
    counts = (table[name].drop_nulls().n_unique() for name in names)
    return sum(1 < count <= _MOST_ANSWERS for count in counts) >= _FEWEST_QUESTIONS


def _is_on_calendar(table: Table, time: tuple[str, ...], others: list[str]) -> bool:
    """Whether there are figures, and each series has one row a step."""
    figures = [name for name in others if figure_share(table, name) > 0.5]
    # Respondents' numbers may pass for a spreadsheet's dates.
    if not figures or not (names_times(time[0]) or len(time) > 1 or holds_dates(table, time[0])):
        return False
    try:
        times = read_times(*with_joined_time(table, time), None)
    except InputError:
        return False
    distinct = np.unique(times.values)
    frequency = infer_frequency(distinct, np.zeros_like(distinct), times.unit)
    if frequency == IRREGULAR and times.grains is None and (times.unit or (distinct % DAY).any()):
        return False
    if len(distinct) == len(table):
        return True
    words = [name for name in others if name not in figures]
    has_measures = any(table[name].n_unique() > _MOST_ANSWERS + 1 for name in figures)
    return has_measures and bool(telling_apart(table, pl.Series(times.values), (), words))
