"""A reading says why, and depends on no order of rows or columns."""

import numpy as np
import polars as pl
import pytest

from penumbral import read_series
from penumbral.errors import InputError
from tests.tables.saving import upload

TIMES = {
    "iso": lambda days: {"date": days.cast(pl.String)},
    "written": lambda days: {"when": days.dt.strftime("%d/%m/%Y")},
    "parts": lambda days: {"year": days.dt.year(), "month": days.dt.month(), "day": days.dt.day()},
    "serial": lambda days: {"v1": days.to_physical() + 25_569},
    "steps": lambda days: {"t": days.to_physical() - days.to_physical().min()},
}
NUMBERS = {
    "plain": lambda number: f"{number / 10}",
    "comma": lambda number: f"{number / 10}".replace(".", ","),
    "grouped": lambda number: f"{number:,}".replace(",", "."),
    "few": lambda number: f"{number % 3 or '-'}",
}


def drawn(seed):
    """A long table in some spelling, with absent rows, and columns that play no part."""
    random = np.random.default_rng(seed)
    lengths = random.choice([20, 58, 60], random.integers(1, 4))
    days = pl.Series(np.datetime64("2023-12-01") + np.concatenate([*map(np.arange, lengths)]))
    times, number = (kinds[random.choice([*kinds])] for kinds in (TIMES, NUMBERS))
    extras = {
        "id": np.arange(len(days)),
        "unit": ["beds"] * len(days),
        "exported": ["2024-03-01"] * len(days),
        "remark": random.choice(["checked 2 times", "", "", "", "", "", "", ""], len(days)),
    }
    frame = pl.DataFrame(
        times(days)
        | {"unique_id": np.repeat(["a", "b", "c"][: len(lengths)], lengths)}
        | {"beds": [number(each) for each in random.integers(900, 1_100, len(days))]}
    )
    kept = random.random(len(days)) > random.choice([0, 0.05])
    return frame.filter(kept), pl.DataFrame(extras).filter(kept), random


def reading(frame):
    try:
        table = read_series(upload(frame.write_csv(separator=";")))
    except InputError as error:
        return error.option
    used = {use.name: use.read_as for use in table.origin.columns if use.read_as != "not used"}
    rows = table.to_frame().sort("unique_id", "ds").rows()
    return used, table.frequency, set(table.ended), rows


@pytest.mark.parametrize("seed", range(40))
def test_order_and_added_columns_change_nothing(seed):
    frame, extras, random = drawn(seed)
    expected = reading(frame)
    assert "-" in frame["beds"] if expected == "gaps" else expected[0]["beds"] == "values"
    for table in (frame, frame.hstack(extras)):
        shuffled = table[random.permutation(len(table))].select(random.permutation(table.columns))
        assert reading(shuffled) == expected


def test_each_column_says_why():
    text = "date,ward,code,beds\n" + "".join(f"2024-01-0{n},A,{n}7,{n * n}\n" for n in range(1, 8))
    uses = read_series(upload(text), id_col="ward").origin.columns
    assert {use.name: use.because for use in uses} == {
        "ward": "an option names it",
        "date": "its name or its cells show the times",
        "beds": "the other numbers are codes or parts of a time",
        "code": "neither the time, the values nor a name",
    }
