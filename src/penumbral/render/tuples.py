"""Judgements as papers print them: a row an item, a column a criterion, a tuple a cell."""

import polars as pl

from penumbral.render.document import TitledTable
from penumbral.sets.array import FuzzyArray
from penumbral.sets.display import cell_text


def tuples_table(title: str, sets: FuzzyArray, *, corner: str = "item") -> TitledTable:
    """Return the array as a wide table, whose caption says what a cell holds."""
    family = sets.family
    columns = {
        str(at): [
            cell_text(cell, family) if known else None for cell, known in zip(*column, strict=True)
        ]
        for at, column in enumerate(zip(sets.cells.swapaxes(0, 1), sets.known.T, strict=True))
    }
    frame = pl.DataFrame({"name": sets.items, **columns}).cast(pl.String)
    degrees = ", ".join(family.degree_names)
    caption = f"Each cell is {family}: ({degrees}{'; radius' * family.circular})."
    return TitledTable(title, frame, caption=caption, header=[corner, *sets.criteria])
