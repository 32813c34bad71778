"""Dask frames on a cluster of two local processes give what pandas frames give."""

from pathlib import Path

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pytest
from distributed import Client, LocalCluster

import penumbral as pn
from penumbral.forecasting import ids
from tests.forecasting.samples import daily, wards


@pytest.fixture(scope="module", autouse=True)
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(host="127.0.0.1", **options) as cluster, Client(cluster) as connected:
        yield connected


def as_pandas(frame):
    return pd.DataFrame({column.name: column.to_numpy() for column in frame})


def scattered(frame, parts=4):
    return dd.from_pandas(
        frame.sample(frac=1, random_state=0, ignore_index=True), npartitions=parts
    )


def assert_same_rows(lazy, local):
    found = lazy.compute()
    assert found.dtypes.to_dict() == lazy.dtypes.to_dict()
    found, expected = (
        frame.sort_values("unique_id", kind="stable", ignore_index=True)
        for frame in (found, local.to_frame())
    )
    # Pooled rules are fitted in single precision, which magnifies rounding in the last digit.
    pd.testing.assert_frame_equal(found, expected.astype(found.dtypes), rtol=1e-6)


@pytest.mark.parametrize(
    ("job", "options"),
    [
        (pn.forecast, {"above": 120}),
        (pn.forecast, {"h": 3, "model": "circular", "level": [50]}),
        (pn.backtest, {"h": 7, "model": ["auto", "chen"], "partitions": [5, 7]}),
    ],
)
def test_results_equal_the_local_ones(job, options):
    frame = as_pandas(wards(9))
    assert_same_rows(job(scattered(frame), **options), job(frame, **options))


def test_shared_effects_equal_the_local_ones(client):
    rng, days = np.random.default_rng(0), np.arange("2022-01-01", "2023-12-28", dtype="M8[D]")
    price = rng.uniform(1, 2, (5, len(days)))
    rates = 200 / price * np.where(np.char.endswith(days.astype(str), "12-25"), 0.3, 1)
    columns = {"unique_id": np.arange(5).repeat(len(days)), "ds": np.tile(days, 5)}
    frame = pd.DataFrame(columns | {"y": rng.poisson(rates).ravel(), "price": price.ravel()})
    frame["y"] = frame["y"].where(frame["ds"] < "2023-12-21")
    # One series is new, and another lacks its future prices.
    frame = frame[700:-7]
    options = {"using": "price", "holidays": "US"}
    local = pn.forecast(frame, **options)
    assert len(local.skipped) == 1 and local.prediction.mean[0, 4] < 70
    with pytest.warns(UserWarning, match="needs future values"):
        assert_same_rows(pn.forecast(scattered(frame), **options), local)
        client.submit(int).result()


def test_named_columns_numbered_steps_and_empty_partitions():
    frame = pd.DataFrame({"bed": [7] * 9 + [8] * 9, "t": [*range(1, 10)] * 2, "n": np.arange(18.0)})
    options = {"h": 2, "model": "naive", "id_col": "bed", "time_col": "t", "target_col": "n"}
    assert_same_rows(pn.forecast(scattered(frame, 6), **options), pn.forecast(frame, **options))


@pytest.mark.parametrize("kind", ["int32", "category"])
def test_ids_keep_their_type(kind):
    frame = as_pandas(wards(4))
    frame["unique_id"] = frame["unique_id"].str[-1].astype(int).astype(kind)
    lazy = pn.forecast(scattered(frame), h=1, model="naive")
    assert lazy.dtypes["unique_id"] == kind
    assert_same_rows(lazy, pn.forecast(frame, h=1, model="naive"))


def test_one_series_needs_no_column_of_names_and_dates_may_be_text():
    frame = as_pandas(wards(1).select(pl.col("ds").cast(pl.String), "y"))
    assert_same_rows(pn.forecast(scattered(frame)), pn.forecast(frame))


def test_a_sparse_series_keeps_the_calendar_of_the_others():
    frame = as_pandas(pl.concat([wards(2), daily(np.arange(29), "sparse").gather_every(7)]))
    options = {"h": 2, "model": "naive", "gaps": "unknown"}
    assert_same_rows(pn.forecast(scattered(frame, 12), **options), pn.forecast(frame, **options))


def test_bad_series_are_named_and_the_others_are_kept(client):
    twice = pl.concat([daily([1, 2, 3], "twice")] * 2)
    frame = as_pandas(pl.concat([wards(2), daily([5], "short"), twice]))
    with pytest.warns(UserWarning) as caught:
        found = pn.forecast(scattered(frame, 8), h=1, model="naive").compute()
        client.submit(int).result()  # Warnings travel apart from results.
    assert sorted(found["unique_id"]) == ["ward 0", "ward 1"]
    text = " ".join(str(warning.message) for warning in caught)
    assert "Skipped 'short'" in text and "Skipped 'twice'" in text


def test_nothing_is_read_before_compute_but_options_are_checked():
    def unreadable():
        raise OSError("read")

    frame = dd.from_delayed([dask.delayed(unreadable)()], meta=as_pandas(wards(1)).head(0))
    lazy = pn.forecast(frame)
    with pytest.raises(OSError, match="read"):
        lazy.compute()
    for options in ({"h": 0}, {"steps": True}, {"target_col": "beds"}):
        with pytest.raises(pn.InputError):
            pn.forecast(frame, **options)


def test_a_frame_with_no_readable_series_is_refused_when_computed():
    frame = pd.DataFrame({"unique_id": "a", "ds": ["soon", "later"], "y": [1.0, 2.0]})
    with pytest.raises(pn.InputError, match="is not a date"):
        pn.forecast(scattered(frame, 1)).compute()


@pytest.mark.parametrize("form", [None, "%Y-%m-%d"])
def test_each_source_partition_is_computed_once(tmp_path, form):
    frame = as_pandas(wards(6))
    if form:
        frame["ds"] = frame["ds"].dt.strftime(form)

    def partition(number):
        with (tmp_path / str(number)).open("a") as log:
            log.write("x")
        return frame[number::3]

    source = dd.from_delayed([dask.delayed(partition)(n) for n in range(3)], meta=frame.head(0))
    assert len(pn.forecast(source, h=2, model="naive").compute()) == 12
    assert [path.read_text() for path in tmp_path.iterdir()] == ["x"] * 3


@pytest.mark.parametrize(
    "times",
    [
        [int(f"{day:%Y%m%d}") for day in pd.date_range("2024-01-01", periods=29)],
        [str(year) for year in range(1990, 2019)],
        list(pd.date_range("2024-01-01", periods=29).strftime("%d/%m/%Y")),
        list(pd.date_range("2024-03-30", periods=29, freq="h", tz="Europe/Paris")),
        list(pd.date_range("2024-03-30", periods=29, freq="h", tz="Europe/Paris").astype(str)),
    ],
)
def test_times_are_read_as_in_memory(times):
    # Alone, the short series could not tell the order of day and month, or its zone.
    ids = ["long"] * 29 + ["short"] * 5
    frame = pd.DataFrame({"unique_id": ids, "ds": times + times[:5], "y": np.arange(34.0)})
    options = {"h": 2, "model": "naive", "gaps": "unknown"}
    assert_same_rows(pn.forecast(scattered(frame, 3), **options), pn.forecast(frame, **options))


def with_weather(frame):
    heat = np.random.default_rng(1).normal(20, 5, len(frame))
    is_future = frame.groupby("unique_id").cumcount(ascending=False) < 3
    return frame.assign(heat=heat, y=(frame["y"] + heat).mask(is_future))


STRIKES = pd.DataFrame(
    {"event": "strike", "date": ["2024-01-09", "2024-02-06"], "series": [None, "ward 1"]}
)


@pytest.mark.parametrize("job", [pn.forecast, pn.backtest])
@pytest.mark.parametrize(
    "options",
    [
        {"using": "heat", "events": STRIKES, "holidays": "GB"},
        {"exclude": "2024-01-10..2024-01-15", "bounds": (None, 130), "above": {"ward 2": 100}},
        {"target_col": ["y", "heat"], "rules": False, "timezone": "Europe/Oslo"},
    ],
)
def test_options_give_the_local_results(job, options):
    frame = with_weather(as_pandas(wards(9)))
    assert_same_rows(job(scattered(frame), 3, **options), job(frame, 3, **options))


@pytest.mark.parametrize("job", [pn.forecast, pn.backtest])
@pytest.mark.parametrize(("limit", "size"), [("POOLED_SERIES", 12), ("POOLED_POINTS", 1_000)])
def test_a_sample_and_a_stopped_series_give_the_local_results(monkeypatch, job, limit, size):
    monkeypatch.setattr(ids, limit, size)
    frame = as_pandas(pl.concat([wards(30), daily(np.arange(50) % 7, "stopped")]))
    frame = frame[frame["ds"] < "2024-04-09"]
    with dask.config.set({"scheduler": "sync", "dataframe.shuffle.method": "tasks"}):
        assert_same_rows(job(scattered(frame, 7), 7, gaps="unknown"), job(frame, 7, gaps="unknown"))


def test_future_values_may_come_in_a_file(tmp_path):
    frame = with_weather(as_pandas(wards(3)))
    frame[frame["y"].isna()].drop(columns="y").to_csv(tmp_path / "future.csv", index=False)
    lazy = pn.forecast(scattered(frame.dropna()), X_df=tmp_path / "future.csv")
    (tmp_path / "future.csv").unlink()
    assert_same_rows(lazy, pn.forecast(frame, using="heat"))


def test_options_that_need_all_series_at_once_are_refused():
    frame = scattered(as_pandas(wards(2)))
    for job, options in ((pn.forecast, {"total": True}), (pn.backtest, {"saved": "a.csv"})):
        with pytest.raises(pn.InputError, match="needs all the series in memory"):
            job(frame, **options)
    with pytest.raises(pn.InputError, match="needs all the series in memory"):
        pn.forecast(frame, stays=["ds", "y"])


@pytest.fixture
def few_in_the_sample(monkeypatch):
    monkeypatch.setattr(ids, "POOLED_SERIES", 6)
    with dask.config.set({"scheduler": "sync", "dataframe.shuffle.method": "tasks"}):
        yield


def test_numbers_have_the_decimal_mark_of_the_whole_table():
    path = Path(__file__).parents[1] / "inputs" / "files" / "text_numbers.parquet"
    frame, options = as_pandas(pl.read_parquet(path)), {"h": 1, "model": "naive"}
    local = pn.forecast(frame, **options)
    assert local.to_frame()["forecast"].min() > 1_000
    assert_same_rows(pn.forecast(scattered(frame, 6), **options), local)


@pytest.mark.filterwarnings("ignore:Skipped")
@pytest.mark.parametrize(
    "options",
    [
        {"gaps": "zero"},
        {"gaps": "unknown"},
        {"aggregate": "sum", "freq": "week"},
        {"aggregate": "count", "freq": "day"},
    ],
)
def test_gaps_mean_what_they_mean_in_memory(few_in_the_sample, options):
    random = np.random.default_rng(0)
    parts = [daily(random.poisson(0.6, 40 if n == 3 else 101), f"part {n}") for n in range(10)]
    frame = as_pandas(pl.concat(parts).filter(pl.col("y") > 0))
    options = {"h": 2, "model": "naive", **options}
    assert_same_rows(pn.forecast(scattered(frame, 8), **options), pn.forecast(frame, **options))
    with pytest.raises(pn.InputError, match="gaps='zero'"):
        pn.forecast(scattered(frame)).compute()


def test_an_ended_series_is_named_on_dask_too(few_in_the_sample):
    frame = as_pandas(pl.concat([wards(8), daily(np.arange(20), "old")]))
    with pytest.warns(UserWarning, match="'old' has ended"):
        assert "old" not in set(pn.forecast(scattered(frame, 12), h=1).compute()["unique_id"])
