"""Tables that come with a table of series, and are read on its clock: events and future values."""

from dataclasses import dataclass, replace

from penumbral.calendars.steps import month_number
from penumbral.calendars.units import DAY
from penumbral.errors import InputError, listed, option
from penumbral.tables.series import clock
from penumbral.tables.series.columns import Columns
from penumbral.tables.series.time_columns import time_columns
from penumbral.tables.series.times import Times, read_times
from penumbral.tables.table import Table


@dataclass(frozen=True, eq=False)
class Companion:
    """A second table, with the columns and the times of the series that it goes with."""

    table: Table
    columns: Columns
    like: Times

    @property
    def id_columns(self) -> tuple[str, ...]:
        return self.columns.ids

    def times(self, table: Table, name: str) -> Times:
        """Read a column as times of the series' own kind, or refuse it."""
        like = self.like
        times = read_times(table, name, like.order, as_steps=like.unit == "step")
        if times.unit is None and like.unit == "year":
            times = replace(
                times, values=1970 + month_number(times.values // DAY) // 12, unit="year"
            )
        if times.unread is not None or times.unit != like.unit:
            row = 0 if times.unread is None else int(times.unread.argmax())
            form = f"a whole {like.unit}, as in the series" if like.unit else "2024-01-31"
            raise InputError(
                f"{table.place(row, name)}: {table.quoted(row, name)} is not a time like those of "
                f"the series. Write it like {form}."
            )
        return clock.localised(times, like.zone) if like.unit is None else times

    def own_ids(self) -> tuple[str, ...]:
        names = self.columns.ids
        has_all = all(map(self.table.has, names))
        return tuple(self.table.find(name, "id_col") for name in names) if has_all else ()

    def own_time(self) -> tuple[str, ...]:
        table, names = self.table, self.columns.time
        if names and all(map(table.has, names)):
            return tuple(table.find(name, "time_col") for name in names)
        if names and (found := time_columns(table)):
            return found
        raise InputError(
            f"{option('X_df')} needs a column of times, both in the series and in {table.title}, "
            f"whose columns are {listed(table.names)}. Add one, or put the future values in rows "
            "after the series' last value."
        )
