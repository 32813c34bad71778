"""A user's own calendar of events, such as strikes and school holidays."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from penumbral.arrays import Floats
from penumbral.calendars.units import DAY, Integers
from penumbral.errors import InputError, Message, listed
from penumbral.tables.series.companions import Companion
from penumbral.tables.series.dates import ends_of
from penumbral.tables.series.names import spaced
from penumbral.tables.series.times import stacked
from penumbral.tables.table import Table
from penumbral.tables.words import folded

_NAMES = ("event", "event name", "events", "holiday", "name", "title", "subject")
_STARTS = ("start", "start date", "date", "ds", "from", "first day", "begin", "day", "start time")
_ENDS = ("end", "end date", "to", "until", "last day", "finish", "end time")
_SERIES = ("series", "unique id")
_EVERY_SERIES = -1

_Stretches = list[tuple[int, int]]


@dataclass(frozen=True, eq=False)
class Event:
    """All the times at which one kind of event holds."""

    name: str
    stretches: Mapping[int, _Stretches]
    """Each start and end, by the series concerned."""

    def shares(self, series: Integers, spans: Integers) -> Floats:
        """Return the share of each span of time that the event covers, for its series."""
        general = self.stretches.get(_EVERY_SERIES, [])
        shares = _covered(general, spans)
        if named := [each for each in self.stretches if each != _EVERY_SERIES]:
            order = np.argsort(series, kind="stable")
            bounds = np.searchsorted(series[order], np.add(named, [[0], [1]]))
            for each, first, last in zip(named, *bounds, strict=True):
                own = order[first:last]
                shares[own] = _covered(general + self.stretches[each], spans[:, own])
        return shares


def _covered(stretches: _Stretches, spans: Integers) -> Floats:
    if not stretches:
        return np.zeros(spans.shape[1])
    starts, ends = np.array(sorted(stretches)).T
    ends = np.maximum.accumulate(ends)
    starts[1:] = np.maximum(starts[1:], ends[:-1])
    latest = np.maximum(np.searchsorted(starts, spans, "right") - 1, 0)
    still_to_come = np.clip(ends[latest] - spans, 0, (ends - starts)[latest])
    so_far = np.cumsum(ends - starts)[latest] - still_to_come
    return (so_far[1] - so_far[0]) / (spans[1] - spans[0])


def read_events(
    file: Companion, owners: Sequence[Sequence[str]]
) -> tuple[list[Event], list[Message]]:
    """Return the events, and any note. ``owners`` has the names that each series answers to."""
    table = file.table
    name, start = _column(table, _NAMES), _column(table, _STARTS)
    if name is None or start is None:
        raise InputError(
            f"{table.title} has the columns {listed(table.names)}. A table of events needs "
            "'event' and 'start' (or 'date'), and may have 'end' and 'series'."
        )
    for needed in (name, start):
        if table[needed].has_nulls():
            raise InputError(
                f"{table.place(table[needed].is_null().arg_true()[0], needed)} is blank. Fill it "
                "in, or delete the row."
            )
    end = _column(table, _ENDS)
    rows_of: dict[str, list[int]] = defaultdict(list)
    for row, names in enumerate(owners):
        for each in set(map(str.casefold, names)):
            rows_of[each].append(row)
    concerned = _concerned(file, rows_of, (name, start, end))
    events: dict[str, tuple[str, dict[int, _Stretches]]] = {}
    for kind, who, stretch in zip(
        spaced(table.text(name)), concerned, _stretches(file, start, end), strict=True
    ):
        stretches = events.setdefault(folded(kind) or kind, (kind, defaultdict(list)))[1]
        for row in [_EVERY_SERIES] if who is None else rows_of.get(who.casefold(), []):
            stretches[row].append(stretch)
    unknown = dict.fromkeys(who for who in concerned if who and who.casefold() not in rows_of)
    note = f"{table.title}: there is no series {listed(unknown)}, so its events are left out."
    return [Event(*each) for each in events.values()], [Message(note)] * bool(unknown)


def _column(table: Table, usual: Sequence[str]) -> str | None:
    names = {folded(name): name for name in reversed(table.names)}
    return next((names[each] for each in usual if each in names), None)


def _concerned(
    file: Companion, known: Mapping[str, object], used: Sequence[str | None]
) -> list[str | None]:
    """Return the series that each row names; None for all."""
    table = file.table
    free = [name for name in table.names if name not in used]
    usual = [*map(folded, file.id_columns), *_SERIES]
    for name in sorted(free, key=lambda name: folded(name) not in usual):
        cells = spaced(table.text(name)).to_list()
        if folded(name) in usual or any(cell and cell.casefold() in known for cell in cells):
            return [
                None if cell and cell.casefold() in {"all", "*"} - set(known) else cell
                for cell in cells
            ]
    return [None] * len(table)


def _stretches(file: Companion, start: str, end: str | None) -> _Stretches:
    """Return when each row starts and stops. An end without a time of day includes its day."""
    table, count = file.table, len(file.table)
    both = stacked(table, start, end or start)
    cells = both[start]
    times = file.times(both.holding(cells.fill_null(pl.concat([cells[:count]] * 2))), start)
    starts, ends = times.values[:count], times.values[count:]
    if backwards := np.flatnonzero(ends < starts).tolist():
        raise InputError(f"{table.place(backwards[0])} ends before it starts. Correct its dates.")
    if times.unit is None:
        whole = ends_of(ends // DAY * DAY, times.grain(np.arange(count, 2 * count)))
        ends = np.where((ends % DAY != 0) & (ends > starts), ends, whole)
    else:
        ends = ends + 1
    return list(zip(starts.tolist(), ends.tolist(), strict=True))
