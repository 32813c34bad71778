"""Subtotals beside the sum of our own parts, and beside hierarchicalforecast's MinTrace."""

import logging
import warnings
from collections.abc import Iterator

import numpy as np
import polars as pl

import penumbral as pn
from benchmarks.common import print_table, real_data, seconds_and_megabytes, timed

KEYS = ["state", "region", "purpose"]
LEVELS = {"Total": [], **{key: [key] for key in KEYS}, "each series": KEYS}
H, WINDOWS = 8, 3

_LARGE = """
import numpy as np, polars as pl, penumbral as pn
series, month = np.indices((10_000, 60)).reshape(2, -1)
data = pl.DataFrame({
    "shop": series // 500, "product": series % 500, "ds": month,
    "y": np.random.default_rng(0).poisson(5 + series % 40),
})
options = dict(id_col=["shop", "product"], subtotals=["shop", "product"], season_length=12)
pn.forecast(data.head(60 * 600), 12, **options)
"""


def at_every_level(rows: pl.DataFrame, column: str) -> pl.DataFrame:
    """Add up the rows of the single series, under the names that subtotals have."""

    def summed(level: str, keys: list[str]) -> pl.DataFrame:
        parts = [
            pl.col(key) if key in keys else pl.lit("Total") for key in KEYS[: 3 if keys else 1]
        ]
        named = rows.with_columns(unique_id=pl.concat_str(parts, separator=" / "))
        sums = named.group_by("unique_id", "ds").agg(pl.col(column).sum())
        return sums.with_columns(pl.col("ds").cast(pl.Date), level=pl.lit(level))

    return pl.concat(summed(*entry) for entry in LEVELS.items())


def with_keys(rows: pl.DataFrame) -> pl.DataFrame:
    keys = pl.col("unique_id").str.split(" / ").list.to_struct(fields=KEYS).struct.unnest()
    return rows.with_columns(keys).drop("unique_id")


def by_peer(past: pl.DataFrame) -> pl.DataFrame:
    from hierarchicalforecast.core import HierarchicalReconciliation
    from hierarchicalforecast.methods import MinTrace
    from hierarchicalforecast.utils import aggregate
    from statsforecast import StatsForecast
    from statsforecast.models import AutoETS

    frame = past.with_columns(pl.col("ds").cast(pl.Datetime("ns")), all=pl.lit("all")).to_pandas()
    series, summing, tags = aggregate(frame, [["all", *keys] for keys in LEVELS.values()])
    runner = StatsForecast([AutoETS(season_length=4)], freq="QS")
    base = runner.forecast(H, series, fitted=True)
    made = HierarchicalReconciliation([MinTrace("mint_shrink")]).reconcile(
        Y_hat_df=base, Y_df=runner.forecast_fitted_values(), S_df=summing, tags=tags
    )
    names = past.select(*KEYS, unique_id="all/" + pl.concat_str(KEYS, separator="/")).unique()
    return pl.from_pandas(made).select("unique_id", "ds", peer=pl.last()).join(names, "unique_id")


def window(trips: pl.DataFrame, back: int) -> tuple[pl.DataFrame, float, float]:
    past = trips.filter(pl.col("ds") < trips["ds"].unique().sort()[-back])
    own_seconds, own = timed(lambda: pn.forecast(past, H, id_col=KEYS, subtotals=KEYS).table())
    peer_seconds, peer = timed(lambda: by_peer(past))
    parts = with_keys(pn.forecast(past, H, id_col=KEYS).table()).rename({"forecast": "parts"})
    rows = at_every_level(trips, "y").join(own, ["unique_id", "ds"])
    for other, column in ((parts, "parts"), (peer, "peer")):
        rows = rows.join(at_every_level(other, column), ["unique_id", "ds", "level"])
    return rows, own_seconds, peer_seconds


def errors(rows: pl.DataFrame) -> Iterator[list[str]]:
    for level in LEVELS:
        own = rows.filter(level=level)
        each = [(own[name] - own["y"]).abs().mean() for name in ("forecast", "parts", "peer")]
        held = own.select(pl.col("y").is_between("forecast-lo-80", "forecast-hi-80").mean()).item()
        ratios = [f"{each[0] / other:.3f}" for other in each[1:]]
        yield [level, f"{each[0]:,.1f}", *ratios, f"{held:.0%}"]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable()
    if folder := real_data():
        trips = with_keys(pl.read_parquet(folder / "suite" / "trips_quarterly.parquet"))
        pn.forecast(trips, H, id_col=KEYS, subtotals=KEYS)  # Compiles.
        scored, own, peer = zip(*(window(trips, H * (n + 1)) for n in range(WINDOWS)), strict=True)
        header = ["Level", "MAE", "÷ our parts summed", "÷ MinTrace", "In the 80% range"]
        print_table("Australian trips, the last 8 quarters", header, errors(scored[0]))
        print_table(f"The last {WINDOWS} such windows", header, errors(pl.concat(scored)))
        print(f"{np.mean(own):.2f} s a window, {sum(peer) / sum(own):.0f}× as fast as MinTrace.\n")
    seconds, megabytes = seconds_and_megabytes(_LARGE, "pn.forecast(data, 12, **options).table()")
    print(f"10,000 series with 520 subtotals: {seconds:.1f} s, {megabytes:,.0f} MB.")
