"""The values of series as statistics offices print them: with flags, and signs for "withheld"."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from penumbral.arrays import Floats
from penumbral.errors import InputError
from penumbral.tables.numbers import minutes_of, number_share, parse_numbers
from penumbral.tables.series.headings import names_percentages, names_units
from penumbral.tables.series.unit import Unit
from penumbral.tables.table import Table
from penumbral.tables.words import DASHES, is_missing

_FLAG = r"([0-9%])(?: ?[(\[][A-Za-z]{1,4}[)\]]| [bcdefnprsuz]{1,3}| ?[EPRpr]| ?[*†]+)$"
"""A mark after a number, such as "p" for provisional."""
_WITHHELD = (
    r"(?i)^(?::(?: ?@?[a-z]{1,3})?|[(\[][a-z]{1,3}[)\]]|[xfz/]|\*+|n\.?p\.?|nd"
    r"|suppressed|withheld|unreliable|confidential|not applicable|closed)$"
)
_SAMPLE = 200
"""How many cells tell what a column holds."""


@dataclass(frozen=True)
class Figures:
    """A column of values."""

    values: Floats
    """NaN where a value is not known, and infinity for a cell that holds something else."""
    unit: Unit
    mark: str = "."
    """The decimal mark."""
    flagged: str | None = None
    """The first cell that had a flag."""


def _without_flags(cells: pl.Series) -> pl.Series:
    return cells.str.replace(_FLAG, "${1}").set(
        cells.str.contains(_WITHHELD).fill_null(False), None
    )


def figure_share(table: Table, name: str) -> float:
    """Return the share of numbers among a sample of a column's known cells."""
    share = number_share(table, name)
    if share == 1 or table[name].dtype != pl.String:
        return share
    return max(
        share, number_share(table.holding(_without_flags(table.sample(name, _SAMPLE))), name)
    )


def holds_durations(table: Table, name: str) -> bool:
    cells = table.sample(name, _SAMPLE)
    return 2 * minutes_of(cells).count() > (~is_missing(cells)).sum()


def read_figures(table: Table, name: str, unit: Unit | None, dash_is_zero: bool) -> Figures:
    """Read a column of values, or refuse one that can be read in two ways."""
    if dash_is_zero and table[name].dtype == pl.String:
        table = table.with_column(table[name].replace(DASHES, "0"))
    numbers, flagged = parse_numbers(table, name), None
    own = table
    if numbers.unread is not None and holds_durations(table, name):
        minutes = minutes_of(table[name].replace("0", "0:00:00"))
        numbers, unit = replace(numbers, values=minutes.to_numpy()), Unit.MINUTES
    elif numbers.unread is not None and table[name].dtype == pl.String:
        flagged = next(iter(table[name].filter(table[name].str.contains(_FLAG))), None)
        own = table.with_column(_without_flags(table[name]))
        numbers = parse_numbers(own, name)
    if numbers.doubt:
        raise InputError(numbers.doubt)
    values = numbers.values
    if numbers.unread is not None:
        values = np.where(np.isnan(values) & ~is_missing(own.text(name)).to_numpy(), np.inf, values)
    return Figures(values, unit or _unit(own, name, values), numbers.mark, flagged)


def _unit(table: Table, name: str, values: Floats) -> Unit:
    if table[name].dtype == pl.String and table.sample(name, _SAMPLE).str.ends_with("%").any():
        return Unit.FRACTION
    units = (table.sample(other, _SAMPLE) for other in table.names if names_units(other))
    says_so = any(map(names_percentages, (name, *table.headings.get(name, ())))) or any(
        len(cells) and all(map(names_percentages, cells)) for cells in units
    )
    # Under such a heading, 0.5 may be a half or half a percent.
    return Unit.PERCENT if says_so and (np.abs(values) > 1).any() else Unit.PLAIN
