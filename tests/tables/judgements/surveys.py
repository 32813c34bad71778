"""Made-up columns of the kinds that surveys export, and what the reader makes of them."""

import numpy as np
import pytest

from penumbral import InputError, read_sets
from tests.tables.saving import as_text, upload

PEOPLE = 120
AGREEMENT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


def among(options, seed=0, count=PEOPLE):
    """Every option about equally often, in a random order."""
    return np.random.default_rng(seed).permutation(np.resize(np.array(options, object), count))


def numbers(low, high, seed=0):
    return among(range(low, high + 1), seed)


def battery(name, options, size=4):
    return {name.format(part): among(options, part) for part in range(1, size + 1)}


def with_cells(column, cell, rows):
    changed = np.array(column, object)
    changed[rows] = cell
    return changed


def stamps():
    return [f"2024-03-{1 + row % 28:02} 10:{row % 60:02}:11" for row in range(PEOPLE)]


def table(columns, *more_header, separator=","):
    rows = zip(*columns.values(), strict=True)
    return upload(as_text([list(columns), *more_header, *rows], separator))


def roles(sets):
    """Return the names of the columns by their role."""
    found = {}
    for use in sets.origin.columns:
        found.setdefault(use.role, []).append(use.name)
    return found


def values(sets):
    """Return ratings and measurements in their own units."""
    low, high = np.array([sets.origin.units[name] for name in sets.criteria]).T
    return low + sets.cells[..., 0] * (high - low)


def advice(source, **options):
    """Return the options, with values, that the refusal of a source proposes."""
    with pytest.raises(InputError) as caught:
        read_sets(source, **options)
    proposed = {}
    caught.value.message.spelled(lambda name, value: str(proposed.setdefault(name, value)))
    return {name: value for name, value in proposed.items() if value is not None}
