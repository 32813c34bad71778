"""The public result of a recognition."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from penumbral.decision.recognise.options import RECOGNISE
from penumbral.decision.recognise.record import Recognition
from penumbral.decision.recognise.views.document import describe, payload
from penumbral.options.option import Job
from penumbral.render.document import Document
from penumbral.render.result import Result

if TYPE_CHECKING:
    from penumbral.render.charts.parts import Figure, Section


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class RecogniseResult(Recognition, Result):
    """The coefficient of each sample (``items``) with each pattern, and the best matches."""

    job: ClassVar[Job] = RECOGNISE

    def document(self) -> Document:
        return describe(self)

    def payload(self) -> dict[str, Any]:
        return payload(self)

    def main_figure(self) -> "Figure":
        from penumbral.decision.recognise.views.charts import main_figure

        return main_figure(self)

    def sections(self) -> "list[Section]":
        from penumbral.decision.recognise.views.charts import sections

        return sections(self)
