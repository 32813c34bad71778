"""The README's picture: the last window of the suite's first series of births, beside Chronos-2."""

import altair as alt
import polars as pl

from benchmarks.common import ROOT, real_data
from benchmarks.forecast_suite import chronos, tasks
from penumbral.render.charts.style import BLUE, CONFIG, INK, ORANGE

if __name__ == "__main__" and (folder := real_data()):
    task = next(each for each in tasks(folder) if each.name == "state_births_daily")
    case = task.cases[0][0]
    came = case[-task.h :].select("ds", "y")
    panels = []
    for name, colour, deciles in (
        ("Penumbral", BLUE, task.deciles()[0]),
        ("Chronos-2", ORANGE, chronos()(task, case)),
    ):
        ahead = came.with_columns(low=deciles[:, 0], mid=deciles[:, 4], high=deciles[:, 8])
        error = (ahead["y"] - ahead["mid"]).abs().mean()
        days = pl.concat([case[-task.h - 14 : -task.h].select("ds", "y"), ahead], how="diagonal")
        base = alt.Chart(days).encode(x=alt.X("ds:T", title=None, axis=alt.Axis(tickCount=5)))
        scale = alt.Scale(zero=False)
        layers = (
            base.mark_area(color=colour, opacity=0.25).encode(y="low:Q", y2="high:Q"),
            base.mark_line(color=colour).encode(y="mid:Q"),
            base.mark_circle(color=INK).encode(alt.Y("y:Q", title="Births a day", scale=scale)),
        )
        title = f"{name}: off by {error:.1f} a day"
        panels.append(alt.layer(*layers, title=title, width=380, height=220))
        print(case["unique_id"][0], came["ds"][0], title)
    chart = alt.hconcat(*panels).resolve_scale(y="shared").configure(**CONFIG)
    chart.save(ROOT / "docs" / "images" / "births.png", scale_factor=1.5)
