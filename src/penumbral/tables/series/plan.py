"""How a table of series is read: ``infer`` decides it once, and ``apply`` only follows it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from penumbral.calendars.frequency import IRREGULAR, Frequency
from penumbral.calendars.units import DAY
from penumbral.errors import Message, option
from penumbral.origin import ColumnUse
from penumbral.tables.series.across import turned_long
from penumbral.tables.series.columns import Columns, find_columns
from penumbral.tables.series.companions import Companion
from penumbral.tables.series.exogenous import Coding, ExogenousSource, coding_of, exogenous_columns
from penumbral.tables.series.gather import Formats, Rows, read_rows
from penumbral.tables.series.headings import names_ends
from penumbral.tables.series.likeness import refuse_survey
from penumbral.tables.series.names import odd_keys
from penumbral.tables.series.options import SeriesReading
from penumbral.tables.series.placing import Placement, find_placement, placed
from penumbral.tables.series.table import SeriesTable
from penumbral.tables.series.unit import Unit
from penumbral.tables.table import Table


@dataclass(frozen=True, eq=False)
class SeriesSources:
    """A table of series, and those that come with it."""

    table: Table
    future: Table | None
    events: Table | None


@dataclass(frozen=True, kw_only=True, eq=False)
class SeriesPlan:
    """Every choice that concerns a whole table, so that any part of it is read in the same way."""

    options: SeriesReading
    columns: Columns
    formats: Formats
    exogenous: Mapping[str, Coding]
    placement: Placement
    present: int | None
    """The table's last time, where it has rows up to then whose values are not to be trusted."""

    def rows_of(self, table: Table) -> Rows:
        if self.columns.is_across and (long := turned_long(table, self.columns.ids)):
            table = long[0]
        step = None if self.options.aggregate else self.placement.frequency
        return read_rows(table, self.columns, self.formats, step, self.options)

    def spanning(self, first: int, last: int, last_recorded: int) -> "SeriesPlan":
        """Return the plan for a table with these times, which a sample of it may not reach."""
        if self.placement.span is None:
            return self
        present = last_recorded if last_recorded > last and not self.options.aggregate else None
        return replace(self, placement=replace(self.placement, span=(first, last)), present=present)


def infer(sources: SeriesSources, options: SeriesReading) -> tuple[SeriesPlan, Rows]:
    """Return the plan, and the rows as they were read to find it."""
    given = None if options.freq is None else Frequency.named(options.freq)
    given = given or (Frequency("day") if options.stays else None)
    using = exogenous_columns(sources.table, sources.future, options)
    table, columns = _as_long(sources.table, options, using)
    formats = Formats(date_order=options.dates, zone=options.timezone)
    rows = read_rows(table, columns, formats, None if options.aggregate else given, options)
    plan = SeriesPlan(
        options=options,
        columns=columns,
        formats=rows.formats,
        exogenous={name: coding_of(name, table, sources.future) for name in using},
        placement=find_placement(rows, given, options),
        present=None,
    )
    return plan.spanning(rows.first, rows.last, rows.last_recorded), rows


def _as_long(table: Table, options: SeriesReading, using: tuple[str, ...]) -> tuple[Table, Columns]:
    """Return the table with a row for each time, and its columns."""
    is_open = all(each is None for each in (options.time_col, options.target_col, options.stays))
    if is_open and (long := turned_long(table, options.id_col)):
        return long
    is_open &= all(each is None for each in (options.id_col, options.freq, options.aggregate))
    if is_open and "y" not in table.names:
        refuse_survey(table)
    taken = [table.find(name, "using") for name in using if table.has(name)]
    return table, find_columns(table, options, taken)


def apply(plan: SeriesPlan, rows: Rows, sources: SeriesSources) -> SeriesTable:
    """Return the series of some rows that were read by the plan."""
    options, times, frequency = plan.options, rows.times, plan.placement.frequency
    points = placed(rows.points, times.utc_offsets, plan.placement)
    if frequency == IRREGULAR and options.freq is None:
        points = points.noting(
            "The times follow no fixed calendar: they are taken as consecutive steps, and future "
            f"ones are estimates. {option('freq')} puts them on a calendar, with gaps."
        )
    kept, exogenous = points.series[points.offsets[:-1]], None
    others = [each for each in (sources.future, sources.events) if each is not None]
    notes: list[Message] = [note for each in others for note in each.origin.notes]
    is_combined = bool(options.aggregate or options.stays)
    by_end = not is_combined and any(map(names_ends, plan.columns.time))
    if plan.exogenous or sources.events is not None:
        like = replace(times, unit=points.unit, order=times.order or options.dates)
        future, events = (
            None if each is None else Companion(each, plan.columns, like)
            for each in (sources.future, sources.events)
        )
        exogenous = ExogenousSource.read(
            rows.every,
            kept,
            plan.exogenous,
            future,
            events,
            frequency=frequency,
            by_end=by_end,
            is_aggregated=is_combined,
        )
        exogenous.check_size(len(points))
        notes += exogenous.notes
    origin = points.table.origin
    has_clock = frequency.has_clock or (frequency == IRREGULAR and (points.times % DAY).any())
    units = (points.units[at] for at in kept.tolist())
    return SeriesTable(
        ids=tuple(points.ids.gather(kept).to_list()),
        values=np.require(points.values, requirements=["C", "W"]),
        offsets=points.offsets,
        times=points.times.view("M8[us]") if points.dated else points.times,
        frequency=frequency,
        units=tuple(map(Unit.of_sum, units) if options.aggregate == "sum" else units),
        zone=points.zone if times.is_zoned or has_clock else None,
        date_order=times.order,
        by_end=by_end,
        exogenous=exogenous,
        present=plan.present,
        id_columns=tuple(plan.columns.ids),
        odd_keys=odd_keys(points.table, plan.columns.ids, points.ids),
        ended=points.ended,
        origin=replace(
            origin,
            paths=(*origin.paths, *(path for each in others for path in each.origin.paths)),
            columns=_uses(plan, sources.table, times.read_as),
            notes=(*origin.notes, *points.notes, *notes),
            skipped=points.skipped,
        ),
    )


def _uses(plan: SeriesPlan, table: Table, times: str) -> tuple[ColumnUse, ...]:
    columns = plan.columns
    read_as = {
        **dict.fromkeys(columns.ids, "series names"),
        **dict.fromkeys(columns.time, times),
        **dict.fromkeys(columns.values, "values"),
        **dict.fromkeys(plan.exogenous, "explanatory"),
        **dict.fromkeys(filter(None, [columns.status]), "marks of invalid values"),
    }
    uses = [
        ColumnUse(name, use, because=columns.because.get(name, "an option names it"))
        for name, use in read_as.items()
    ]
    unused = () if columns.is_across else (name for name in table.names if name not in read_as)
    why = "neither the time, the values nor a name"
    return (*uses, *(ColumnUse(name, "not used", because=why) for name in unused))
