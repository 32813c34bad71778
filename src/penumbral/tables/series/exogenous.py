"""Exogenous columns and events, looked up for any step of any series."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from penumbral import limits
from penumbral.arrays import Floats
from penumbral.calendars.exogenous import ExogenousVariable
from penumbral.calendars.frequency import Frequency
from penumbral.calendars.steps import spell, step_spans
from penumbral.calendars.units import Flags, Integers
from penumbral.errors import InputError, Message, listed, option
from penumbral.tables.distinct import factorised
from penumbral.tables.numbers import number_share, parse_numbers, read_numbers
from penumbral.tables.series.columns import as_names, named_columns
from penumbral.tables.series.companions import Companion
from penumbral.tables.series.events import Event, read_events
from penumbral.tables.series.names import series_names
from penumbral.tables.series.options import SeriesReading
from penumbral.tables.series.points import Points
from penumbral.tables.series.time_columns import time_columns, with_joined_time
from penumbral.tables.table import Table
from penumbral.tables.words import folded, is_missing

_UNMARKED = "no"
"""What a blank means in a column that only marks some rows, as with "yes"."""
_WORDS_THAT_COUNT = ("none", "-", "–", "—")
"""Among categories these say that nothing applies, and not that nothing is known."""
_MOST_RUNS = 6
"""How many stretches of missing dates a message spells out."""


@dataclass(frozen=True)
class Coding:
    """How the cells of an exogenous column become numbers."""

    decimal_mark: str | None
    """None for categories."""
    labels: tuple[str, ...] = ()
    blank: float = np.nan
    """The value of a blank cell."""


@dataclass(frozen=True, eq=False)
class Timed:
    """The rows of one table that give explanatory values, by owner and time."""

    moments: Integers
    """The distinct times, in order."""
    keys: Integers
    """Rising, from each entry's owner and its place in ``moments``."""
    rows: Integers
    """Each entry's row in the table."""
    owners: Integers
    """For each series, the owner whose rows hold its values."""
    labels_steps: bool
    """Whether a row at a step's own time stands for the whole step."""

    @classmethod
    def of(
        cls, owner: Integers, times: Integers, rows: Integers, owners: Integers, labels_steps: bool
    ) -> "Timed":
        moments = np.unique(times)
        keys = owner * (len(moments) + 1) + np.searchsorted(moments, times)
        order = np.argsort(keys, kind="stable")
        return cls(moments, keys[order], rows[order], owners, labels_steps)

    def entries(self, series: Integers, times: Integers, spans: Integers) -> Integers:
        """Return the first entry within each span, and the first after it, as two rows."""
        found = self._first_from(series, spans)
        if self.labels_steps:
            exact = self._first_from(series, np.array([times, times + 1]))
            return np.where(exact[1] > exact[0], exact, found)
        return found

    def _first_from(self, series: Integers, times: Integers) -> Integers:
        keys = self.owners[series] * (len(self.moments) + 1) + np.searchsorted(self.moments, times)
        return np.searchsorted(self.keys, keys)


@dataclass(frozen=True, eq=False)
class ExogenousColumn:
    """One column, from the table of series, the table of future values, or both."""

    name: str
    labels: tuple[str, ...]
    """The categories, which the values index; none for numbers."""
    sources: tuple[tuple[Timed, Floats], ...]
    """Each table's rows with a value a row. The first that knows a step gives its value."""

    @classmethod
    def read(
        cls, name: str, coding: Coding, tables: Sequence[tuple[Table, Timed]]
    ) -> "ExogenousColumn":
        """Read the column from each table that has it."""
        having = [(table, timed) for table, timed in tables if table.has(name)]
        labels, values = _coded(name, coding, [table for table, _ in having])
        return cls(name, labels, tuple(zip((timed for _, timed in having), values, strict=True)))

    def at(self, series: Integers, times: Integers, spans: Integers) -> Floats:
        """Return the mean, or the commonest category, of the rows in each step; NaN if none."""
        found = np.full(len(times), np.nan)
        for timed, values in self.sources:
            own = self._combined(values[timed.rows], timed.entries(series, times, spans))
            found = np.where(np.isnan(found), own, found)
        return found

    def _combined(self, values: Floats, entries: Integers) -> Floats:
        sizes = entries[1] - entries[0]
        if sizes.max(initial=0) <= 1:
            return np.where(sizes == 1, np.append(values, np.nan)[entries[0]], np.nan)

        def sums(terms: Floats) -> Floats:
            return np.add.reduceat(np.append(terms, 0.0), entries.T.ravel())[::2] * (sizes > 0)

        known = sums(1.0 - np.isnan(values))
        if self.labels:
            counts = [sums(1.0 * (values == code)) for code in range(len(self.labels))]
            return np.where(known > 0, np.argmax(counts, axis=0), np.nan)
        return np.where(known > 0, sums(np.nan_to_num(values)) / np.maximum(known, 1), np.nan)


def exogenous_columns(
    table: Table, future: Table | None, options: SeriesReading
) -> tuple[str, ...]:
    """Return the exogenous columns, by their names in the first table that has them."""
    if future is None or options.using is not None:
        return tuple(
            (future if future and future.has(name) and not table.has(name) else table).find(
                name, "using"
            )
            for name in as_names(options.using)
        )
    keys = (*time_columns(future), *named_columns(table, options.id_col, "id_col"), "unique_id")
    if others := tuple(name for name in future.names if folded(name) not in map(folded, keys)):
        return others
    raise InputError(
        f"{future.title} has no explanatory column among {listed(future.names)}. Name one with "
        f"{option('using')}, or leave out {option('X_df')}."
    )


def coding_of(name: str, *sources: Table | None) -> Coding:
    """Decide whether a column holds numbers or categories, and whether it only marks some rows."""
    tables = [table for table in sources if table is not None and table.has(name)]
    first, column = tables[0], tables[0].find(name, "using")
    mark = parse_numbers(first, column).mark if number_share(first, column) > 0.5 else None
    labels, values = _coded(name, Coding(mark), tables)
    known = np.concatenate([each[~np.isnan(each)] for each in values])
    if not known.size:
        raise InputError(
            f"{first.title}: column {column!r} is empty. Fill it in, or leave it out of "
            f"{option('using')}."
        )
    if known.min() == known.max() and (labels or known[0] == 1):
        return Coding(mark, (*labels, _UNMARKED) if labels else (), blank=len(labels))
    return Coding(mark, labels)


def _coded(name: str, coding: Coding, tables: list[Table]) -> tuple[tuple[str, ...], list[Floats]]:
    """Return the categories, if any, and each table's values."""
    names = [table.find(name, "using") for table in tables]
    labels = coding.labels
    if coding.decimal_mark is None:
        labels, values = _categories(name, labels, [*map(Table.text, tables, names)])
    else:
        first = replace(tables[0], decimal_marks={names[0]: coding.decimal_mark})
        values = [*map(read_numbers, [first, *tables[1:]], names)]
    return labels, [np.where(np.isnan(each), coding.blank, each) for each in values]


def _categories(
    name: str, known: tuple[str, ...], columns: list[pl.Series]
) -> tuple[tuple[str, ...], list[Floats]]:
    """Number the words of several columns alike, whatever their case: new ones by the alphabet."""
    columns = [pl.Series(known, dtype=pl.String), *columns]
    spellings, codes = factorised(pl.concat([column.alias("cells") for column in columns]))
    words = spellings.str.to_lowercase().str.replace_all(r"\s+", " ")
    is_known = ~is_missing(spellings) | words.is_in(_WORDS_THAT_COUNT)
    distinct = [*dict.fromkeys([*words[: len(known)], *words.filter(is_known).unique().sort()])]
    if len(distinct) > limits.CATEGORIES:
        raise InputError(
            f"Column {name!r} has {len(distinct):,} different texts, and {option('using')} takes "
            f"numbers or up to {limits.CATEGORIES} categories. Group them, or leave it out."
        )
    numbers = [distinct.index(word) if word in distinct else np.nan for word in words]
    values = np.array([*numbers, np.nan], float)[codes]
    labels = tuple(spellings[words.index_of(word) or 0] for word in distinct)
    return labels, np.split(values, np.cumsum([len(column) for column in columns])[:-1])[1:]


@dataclass(frozen=True, eq=False)
class ExogenousSource:
    """What is known about any step of any series of a table."""

    columns: Sequence[ExogenousColumn]
    events: Sequence[Event]
    frequency: Frequency
    dated: bool
    by_end: bool
    """Whether a week is dated by its last day."""
    notes: Sequence[Message] = ()

    @classmethod
    def read(
        cls,
        rows: Points,
        kept: Integers,
        using: Mapping[str, Coding],
        future: Companion | None,
        events: Companion | None,
        *,
        frequency: Frequency,
        by_end: bool,
        is_aggregated: bool,
    ) -> "ExogenousSource":
        """Read what goes with the series ``kept``, from all their ``rows`` and the other tables."""
        names = rows.owners.gather(kept)
        sources = []
        if any(map(rows.table.has, using)):
            timed = Timed.of(rows.series, rows.times, rows.rows, kept, not is_aggregated)
            sources.append((rows.table, timed))
        if future is not None:
            _refuse_unused(future.table, using)
            sources.append((future.table, _future_rows(future, names)))
        columns = [ExogenousColumn.read(name, coding, sources) for name, coding in using.items()]
        owners = list(zip(names, rows.ids.gather(kept), strict=True))
        found, notes = ([], []) if events is None else read_events(events, owners)
        return cls(columns, found, frequency, rows.dated, by_end, notes)

    def check_size(self, points: int) -> None:
        """Refuse more explanatory values than a table may have points."""
        count = len(self.columns) + len(self.events)
        if count > limits.EXOGENOUS_VARIABLES or count * points > limits.SERIES_POINTS:
            raise InputError(
                f"{count:,} explanatory columns and kinds of event, for {points:,} points. "
                f"The limits are {limits.EXOGENOUS_VARIABLES:,} kinds and "
                f"{limits.SERIES_POINTS:,} values in all. Give events that are alike one name, or "
                "fewer series."
            )

    def at(self, series: Integers, times: Integers) -> Floats:
        """Return each column's and each event's values at these times, along a new first axis."""
        shape = times.shape
        series, times = np.broadcast_to(series, shape).ravel(), times.ravel()
        spans = np.array(step_spans(times, self.frequency, self.dated, by_end=self.by_end))
        found = [column.at(series, times, spans) for column in self.columns]
        found += [event.shares(series, spans) for event in self.events]
        return np.reshape(found, (len(found), *shape))

    def variables(self, past: Floats, future: Floats) -> tuple[ExogenousVariable, ...]:
        """Name what ``at`` gave for the past and for the future."""
        count = len(self.columns)
        columns = (
            ExogenousVariable(
                each.name,
                "category" if each.labels else "number",
                past[at],
                future[at],
                each.labels,
            )
            for at, each in enumerate(self.columns)
        )
        events = (
            ExogenousVariable(each.name, "event", past[at], future[at])
            for at, each in enumerate(self.events, count)
        )
        return (*columns, *events)

    def why_missing(self, missing: Flags, future: NDArray[Any]) -> Message:
        """Name the columns and the times of the values that ``missing`` marks for one series."""
        columns = [self.columns[at].name for at in np.flatnonzero(missing.any(axis=1)).tolist()]
        lacking = np.logical_or.reduce(missing)
        known = int(lacking.argmax())
        shorter = f" {option('h', known)} forecasts only the steps before." if known else ""
        return Message(
            f"{option('using')} needs future values of {listed(columns)} for "
            f"{self._runs(future.view(np.int64), lacking)}. Add rows for these times, with the "
            f"series' own value blank, or give them in {option('X_df')}.{shorter}"
        )

    def _runs(self, every: Integers, lacking: Flags) -> str:
        edges = np.flatnonzero(np.diff(np.r_[False, lacking, False]))
        runs = [
            " to ".join(spell(time, self.dated) for time in sorted({first, last}))
            for first, last in zip(every[edges[::2]], every[edges[1::2] - 1], strict=True)
        ]
        if len(runs) > _MOST_RUNS:
            last = spell(every[edges[-1] - 1], self.dated)
            return f"{', '.join(runs[:_MOST_RUNS])} and others up to {last}"
        return ", ".join(runs)


def _future_rows(future: Companion, names: pl.Series) -> Timed:
    """Index the rows for series of these ``names``. Rows that name none hold for all."""
    times = future.times(*with_joined_time(future.table, future.own_time())).values
    own_names, owner = series_names(future.table, future.own_ids())
    owners = np.zeros(len(names), np.int64)
    if future.own_ids():
        places = pl.int_range(len(own_names), eager=True)
        owners = names.replace_strict(own_names, places, default=len(own_names)).to_numpy()
    return Timed.of(owner, times, np.arange(len(times)), owners, labels_steps=False)


def _refuse_unused(future: Table, using: Collection[str]) -> None:
    if not any(map(future.has, using)):
        raise InputError(
            f"{future.title} has no column {listed(using)}, only {listed(future.names)}. Call its "
            f"columns as {option('using')} does."
        )
