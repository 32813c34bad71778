"""Any input gives the right series or a message: no other exception, and no silent misread."""

from contextlib import suppress
from datetime import date, datetime, timedelta

import numpy as np
import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from penumbral import read_series
from penumbral.errors import InputError
from tests.naive import series as naive
from tests.tables.series.support import each, upload

FORMS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%-d.%-m.%y", "%-m/%-d/%y", "%b %-d, %Y", "%d-%b-%y"]
STARTS = st.dates(date(1955, 1, 1), date(2005, 1, 1)).map(
    lambda day: datetime(day.year, day.month, day.day)
)


@settings(max_examples=100)
@given(
    STARTS,
    st.sampled_from(naive.FREQUENCIES),
    st.sampled_from(FORMS),
    st.integers(25, 40),
    st.sets(st.integers(1, 23), max_size=3),
    st.randoms(),
)
def test_written_dates_come_back_or_are_asked_about(start, frequency, form, size, absent, random):
    times = naive.times(start, frequency, size + 3)
    form += " %H:%M" * any(time.hour for time in times)
    rows = [(times[step].strftime(form), step) for step in range(size) if step not in absent]
    try:
        table = read_series(upload(random.sample(rows, len(rows))))
    except InputError as error:
        assert error.option == "dates"
        table = read_series(upload(rows), dates="month-first" if "m/" in form[:4] else "day-first")
    assert table.frequency.name == frequency
    assert [*table.times.tolist(), *table.future(3)[0].tolist()] == times
    expected = [np.nan if step in absent else step for step in range(size)]
    np.testing.assert_array_equal(table.values, expected)


SPANS = st.lists(st.sets(st.integers(0, 8), min_size=1).map(sorted), min_size=1, max_size=4)


@settings(max_examples=60)
@given(STARTS, st.sampled_from(naive.FREQUENCIES), SPANS, st.randoms())
def test_layouts_agree_and_neighbours_do_not_matter(start, frequency, spans, random):
    times = naive.times(start, frequency, 9)
    names = [f"s{index}" for index in range(len(spans))]
    pairs = list(zip(names, spans, strict=True))
    rows = [(name, times[step], float(step)) for name, steps in pairs for step in steps]
    long = pl.DataFrame(random.sample(rows, len(rows)), ["unique_id", "ds", "y"], orient="row")
    wide = long.pivot("unique_id", index="ds", values="y")
    together = read_series(long, freq=frequency)
    expected = {
        name: [step if step in steps else np.nan for step in range(steps[0], steps[-1] + 1)]
        for name, steps in pairs
    }
    np.testing.assert_equal(each(together), expected)
    np.testing.assert_equal(each(read_series(wide, target_col=names, freq=frequency)), expected)
    for name, future in zip(together.ids, together.future(3), strict=True):
        alone = read_series(long.filter(unique_id=name), freq=together.frequency.name)
        np.testing.assert_array_equal(alone.future(3)[0], future)


NEARBY = st.integers(0, 3_000).map(lambda step: datetime(2024, 3, 1) + timedelta(minutes=30 * step))
TIME_CELLS = st.one_of(
    st.builds(datetime.strftime, NEARBY, st.sampled_from([*FORMS, "%F %R", "%FT%T+01:00", "%Y"])),
    st.datetimes().map(str),
    st.text("0123456789-/.: QWTZ+Janpmé", max_size=12),
    st.integers(-5, 10**20),
)
TIME_COLUMNS = st.one_of(
    *(
        st.lists(cells, min_size=1, max_size=12)
        for cells in (TIME_CELLS, NEARBY, NEARBY.map(datetime.date), st.integers(1, 9), st.dates())
    )
)
OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "freq": st.sampled_from([*naive.FREQUENCIES, "irregular", "step"]),
        "aggregate": st.sampled_from(["sum", "mean", "count"]),
        "dates": st.sampled_from(["day-first", "year-first"]),
        "until": TIME_CELLS,
        "id_col": st.just("ward"),
    },
)


@settings(max_examples=200)
@given(TIME_COLUMNS, OPTIONS, st.randoms())
def test_anything_gives_a_sound_table_or_a_message(cells, options, random):
    values = [1, 2, 3, 2.5, 0, -7, 1e308, ""]
    rows = [(cell, random.choice("AB"), random.choice(values)) for cell in cells]
    with suppress(InputError):
        table = read_series(upload(rows, "date,ward,value"), **options)
        assert len(table.offsets) == len(table.ids) + 1
        assert table.offsets[-1] == len(table.values) == len(table.times)
        assert np.isfinite(table.values[np.r_[table.offsets[:-1], table.offsets[1:] - 1]]).all()
        assert not np.isinf(table.values).any()
        for start, end, future in zip(
            table.offsets, table.offsets[1:], table.future(2), strict=False
        ):
            times = np.r_[table.times[start:end], future]
            assert (times[1:] > times[:-1]).all()
