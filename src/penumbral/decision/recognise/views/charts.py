"""Charts of a recognition: samples against patterns, and how many samples each pattern took."""

import altair as alt
import numpy as np
import polars as pl

from penumbral.decision.recognise.record import Recognition
from penumbral.render.charts.bars import bar_rows, bars
from penumbral.render.charts.heat_map import Side, cells, heat_map
from penumbral.render.charts.parts import Figure, Section
from penumbral.render.charts.style import ORANGE, chart_of, first_of, sample_of, spaced

_SAMPLES, _PATTERNS = 25, 16
"""The most rows and columns of the heat map."""


def main_figure(result: Recognition) -> Figure:
    samples, patterns = spaced(len(result.items), _SAMPLES), np.sort(_commonest(result))
    block = np.ix_(samples, patterns)
    rows, columns = np.nonzero(result.best[block])
    chart = heat_map(
        result.strengths[block],
        Side("Sample", [result.items[sample] for sample in samples]),
        Side("Pattern", [result.patterns[pattern] for pattern in patterns]),
    )
    outlines = chart_of("best").mark_rect(fill=None, stroke=ORANGE, strokeWidth=3)
    chart = alt.LayerChart(layer=[chart, outlines.encode(x="column:O", y="row:O")])
    cuts = (sample_of(len(samples), len(result.items), "samples"), _patterns_shown(result))
    return Figure(
        "Samples against patterns, with the best match outlined",
        chart.properties(height=min(40 * len(samples), 120 + 20 * len(samples))),
        {
            "cells": cells(result.strengths[block]),
            "best": pl.DataFrame({"row": rows, "column": columns}),
        },
        caption="The darker a cell, the more alike the sample and the pattern.",
        extent=" ".join(cuts),
        widest=min(960, 200 + 88 * len(patterns)),
    )


def sections(result: Recognition) -> list[Section]:
    counts = [_counts(result)] if len(result.items) > _SAMPLES else []
    return [Section("The matches", [*counts, main_figure(result)])]


def _commonest(result: Recognition) -> list[int]:
    return np.argsort(-result.counts()["samples"].to_numpy(), kind="stable")[:_PATTERNS].tolist()


def _patterns_shown(result: Recognition) -> str:
    return first_of(_PATTERNS, len(result.patterns), "most matched patterns")


def _counts(result: Recognition) -> Figure:
    patterns = _commonest(result)
    names = [result.patterns[pattern] for pattern in patterns]
    counts = result.counts()["samples"].to_numpy()[patterns]
    return Figure(
        "Samples for each pattern",
        bars(names, "Pattern", "Samples", ",d"),
        {"bars": bar_rows(names, counts, counts > 0)},
        caption="A sample that ties between patterns counts for none.",
        extent=_patterns_shown(result),
        widest=720,
    )
