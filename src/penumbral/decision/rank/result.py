"""The public result of a ranking."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from penumbral.decision.rank.options import RANK
from penumbral.decision.rank.record import RankRecord
from penumbral.decision.rank.views.document import describe, printed_tables
from penumbral.decision.rank.views.payload import payload
from penumbral.options.option import Job
from penumbral.render.document import Document, TitledTable
from penumbral.render.result import Result

if TYPE_CHECKING:
    from penumbral.render.charts.parts import Figure, Section


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class RankResult(RankRecord, Result):
    """Scores and ranks, in the order of ``items``, and how firm they are."""

    job: ClassVar[Job] = RANK

    def document(self) -> Document:
        return describe(self)

    def printed_tables(self) -> list[TitledTable]:
        return printed_tables(self)

    def payload(self) -> dict[str, Any]:
        return payload(self)

    def main_figure(self) -> "Figure":
        from penumbral.decision.rank.views.charts import main_figure

        return main_figure(self)

    def sections(self) -> "list[Section]":
        from penumbral.decision.rank.views.charts import sections

        return sections(self)
