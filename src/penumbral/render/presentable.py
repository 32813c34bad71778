"""What the terminal, the exports and the report need of a result."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import polars as pl

from penumbral.errors import InputError, Message
from penumbral.options.option import Job
from penumbral.origin import Origin, Skipped
from penumbral.render.document import Document, TitledTable

if TYPE_CHECKING:
    from penumbral.render.charts.parts import Figure, Section


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Presentable(ABC):
    """How a result came about, and its views."""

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

    def saved_groups(self) -> dict[str, Any]:
        """Return the JSON object of a .groups file."""
        raise InputError("Only the groups that cluster finds can be saved as a .groups file.")

    def printed_tables(self) -> list[TitledTable]:
        """Return the tables as a paper prints them, for LaTeX."""
        document = self.document()
        return [*document.tables, *document.steps]
