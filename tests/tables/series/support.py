from datetime import datetime

import pytest

from penumbral import read_series
from penumbral.errors import InputError
from penumbral.tables.source import Upload
from tests.naive import series as naive

NEW_YEAR = datetime(2024, 1, 1)


def upload(rows, header="date,value"):
    lines = [header, *(",".join(f'"{cell}"' for cell in row) for row in rows)]
    return Upload("file.csv", "\n".join(lines).encode())


def dated(times, header="date,value"):
    """A file with these times and the values 10, 11, 12 and so on."""
    return upload(((time, value) for value, time in enumerate(times, 10)), header)


def written(count, frequency="day", form="%Y-%m-%d", start=NEW_YEAR):
    return [time.strftime(form) for time in naive.times(start, frequency, count)]


def refusal(source, **options):
    with pytest.raises(InputError) as caught:
        read_series(source, **options)
    return str(caught.value)


def ahead(table, h=2):
    return [str(time) for time in table.time_column(table.future(h))]


def notes(table):
    return " ".join(table.origin.notes)


def each(table):
    """Return each series' values by its name."""
    bounds = zip(table.ids, table.offsets[:-1], table.offsets[1:], strict=True)
    return {name: table.values[start:end].tolist() for name, start, end in bounds}
