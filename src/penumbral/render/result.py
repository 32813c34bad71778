"""What every job's result has in common."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any, ClassVar

import polars as pl

from penumbral.errors import Message
from penumbral.options.option import Job
from penumbral.origin import Origin, Skipped
from penumbral.render.document import Document, Table
from penumbral.sets.display import native_frame

if TYPE_CHECKING:
    import altair

    from penumbral.render.charts.parts import Figure, Section


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Result(ABC):
    """The frozen outcome of a job."""

    job: ClassVar[Job]

    origin: Origin
    settings: Mapping[str, object]
    """The job's options by their library names. Passing them back repeats the result."""
    notes: tuple[Message, ...]
    """The reader's notes, then the job's."""
    skipped: tuple[Skipped, ...]

    @abstractmethod
    def table(self) -> pl.DataFrame:
        """Return the whole result as one Polars frame."""

    @abstractmethod
    def document(self) -> Document:
        """Return the result in words and tables."""

    @abstractmethod
    def payload(self) -> dict[str, Any]:
        """Return the part of the JSON object that is particular to the job."""

    @abstractmethod
    def main_figure(self) -> "Figure":
        """Return the one chart that shows the answer."""

    @abstractmethod
    def sections(self) -> "list[Section]":
        """Return all the charts of the report."""

    def printed_tables(self) -> list[Table]:
        """Return the tables as a paper prints them, for LaTeX."""
        document = self.document()
        return [*document.tables, *document.steps]

    def to_frame(self) -> Any:
        """Return the whole result as a frame: pandas for pandas input, else Polars."""
        return native_frame(self.table(), self.origin)

    def plot(self) -> "altair.TopLevelMixin":
        """Return the job's main chart, which a notebook displays."""
        from penumbral.render.charts.figure import main_chart

        return main_chart(self)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the result as .csv, .xlsx, .tex, .json, .html, .png, .svg or .pdf."""
        from penumbral.render.export import save

        save(self, path)

    def _repr_html_(self) -> str:
        from penumbral.render.report import notebook_html

        return notebook_html(self)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>\n{self.table()}"
