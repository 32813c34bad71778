"""What a job's chart module hands to the report and to the figure export."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import altair as alt
import polars as pl

from penumbral.render.document import TitledTable
from penumbral.render.names import LONGEST_NAME

CHOICE = "choice"
"""The column that ties a row of a figure's data to one of its section's choices."""

_SIGNIFICANT_DIGITS = 10


@dataclass(frozen=True)
class Figure:
    """A chart that refers to its data by name, so that one chart can show many choices."""

    title: str
    chart: alt.Chart | alt.LayerChart | alt.FacetChart
    data: Mapping[str, pl.DataFrame]
    caption: str = ""
    """How to read the chart."""
    extent: str = ""
    """What the chart leaves out of a large result. An exported figure carries this too."""
    widest: int = 960
    """Pixels, for a chart that should not stretch across the page."""

    @property
    def cells(self) -> int:
        return sum(frame.height * frame.width for frame in self.data.values())

    @cached_property
    def embedded(self) -> dict[str, Any]:
        """The chart and its data, as a report holds them."""
        return {"spec": self.chart.to_dict(validate=False), "data": self.columns()}

    def columns(self) -> dict[str, dict[str, list[Any]]]:
        """Return each data set by column, as values that JSON can hold."""
        return {name: _plain(frame).to_dict(as_series=False) for name, frame in self.data.items()}

    def rows(self) -> dict[str, list[dict[str, Any]]]:
        """Return each data set by row, as Vega-Lite reads it."""
        return {name: _plain(frame).to_dicts() for name, frame in self.data.items()}


@dataclass(frozen=True)
class Choice:
    """One entry of a section's list, with the words and tables that show while it is chosen."""

    name: str
    tables: Sequence[TitledTable] = ()
    summary: Sequence[str] = ()


@dataclass(frozen=True)
class AlphaSlider:
    """The partitions of a closure, and enough of its tree to regroup items in the browser."""

    levels: pl.DataFrame
    """``above``, ``up_to``, ``groups`` and ``text`` for each stop, coarsest first."""
    start: int
    items: Sequence[str]
    leaves: Sequence[int]
    """Positions in ``items``, from one side of the tree to the other."""
    joins: Sequence[float]
    """The greatest α at which each leaf is in one group with the next."""
    extent: str


@dataclass(frozen=True)
class Section:
    title: str
    figures: Sequence[Figure]
    choose: str = ""
    """The label of the list of ``choices``."""
    choices: Sequence[Choice] = ()
    extent: str = ""
    slider: AlphaSlider | None = None
    table: TitledTable | None = None
    """One of the document's tables, by its title, that stands right under the first figure. If it
    is split by the names of ``choices``, it shows the rows of the chosen one."""


def by_choice(frames: Sequence[pl.DataFrame | None]) -> pl.DataFrame:
    """Stack one frame for each choice. A figure is hidden while the choice has none."""
    return pl.concat(
        frame.with_columns(pl.lit(choice).alias(CHOICE))
        for choice, frame in enumerate(frames)
        if frame is not None
    )


def _plain(frame: pl.DataFrame) -> pl.DataFrame:
    floats = pl.col(pl.Float64)
    return frame.with_columns(
        pl.when(floats.is_finite()).then(floats.round_sig_figs(_SIGNIFICANT_DIGITS)),
        pl.col(pl.String).str.head(LONGEST_NAME),
        # Milliseconds on a UTC scale show the same clock time in every viewer's time zone.
        pl.col(pl.Date, pl.Datetime).dt.epoch("ms"),
    )
