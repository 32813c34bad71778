"""A column of answers as cells, and the family that their parts make."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from penumbral.errors import InputError, option
from penumbral.sets.family import Family
from penumbral.tables.judgements.options import Options
from penumbral.tables.table import Table

Cells = Callable[[slice], NDArray[np.float64]]
"""Gives some rows × the family's parts, with NaN where the answer is not known. Cells are made a
block of rows at a time, so that a large table is not held twice."""


@dataclass(frozen=True, eq=False)
class Answers:
    """One column of answers."""

    table: Table
    name: str

    def cell(self, row: int | np.integer) -> str:
        """Name a cell and quote it, for a message."""
        return f"{self.table.place(row, self.name)}: {self.table.quoted(row, self.name)}"


@dataclass(frozen=True, eq=False)
class Reading:
    """A field's answers as cells."""

    cells: Cells
    family: Family
    read_as: str
    needs_check: bool = False
    """Whether the user wrote the degrees, which may then lie outside their family."""


def side_by_side(parts: Sequence[NDArray[np.float64]]) -> Cells:
    return lambda rows: np.stack([part[rows] for part in parts], axis=-1)


def looked_up(meanings: NDArray[np.float64], codes: NDArray[Any]) -> Cells:
    """Give each row the meaning at its code. The code −1 is the last meaning."""
    return lambda rows: meanings.take(codes[rows], axis=0)


def stated_family(found: Family, options: Options, what: str) -> Family:
    """Return the family of a table with the parts of ``found``: the user's, if it has them."""
    stated = options.family
    if stated is None:
        return found if options.q is None else replace(found, q=options.q)
    if (
        stated.degrees != found.degrees
        or stated.complex > found.complex
        or stated.interval > found.interval
    ):
        raise InputError(
            f"{what}, of the {found.name} family, but {option('family', stated.name)} says that "
            f"it holds {', '.join(stated.parts)}. Leave that out; to convert the table, use "
            f"{option('as_family', stated.name)}."
        )
    return replace(found, q=stated.q, neutrosophic=stated.neutrosophic, fermatean=stated.fermatean)
