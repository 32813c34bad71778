"""The options of the recognise job."""

from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from penumbral.options.measures import AS_FAMILY, COEFFICIENT, HESITATION, WEIGHTS
from penumbral.options.option import STEPS, Heading, Job, usual
from penumbral.tables.judgements.options import ITEM_WEIGHTS, JudgementReading

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from penumbral.decision.recognise.pairing import Patterns
    from penumbral.sets.family import Family
    from penumbral.sets.measures import MeasureLike
    from penumbral.sets.weights import Weights
    from penumbral.tables.source import Source


@dataclass(frozen=True, eq=False)
class RecogniseOptions(JudgementReading):
    patterns: Annotated[
        "Patterns | None",
        usual(
            "FILE",
            "The known patterns, or saved groups (.groups).",
            Path,
            library="Or any table, or a result of ``cluster``. With groups, each sample has a "
            "membership in each, and the highest is its match.",
        ),
    ] = None
    _: KW_ONLY
    patterns_sheet: Annotated[
        str | None, usual("NAME", "The sheet of the patterns, in their workbook or this.")
    ] = None
    item_weights: Annotated[
        "str | ArrayLike | None", replace(ITEM_WEIGHTS, library="Or one number an item.")
    ] = None
    weights: Annotated[
        "Weights | Source",
        replace(
            WEIGHTS,
            heading=Heading.MORE,
            library="Derived ones come from the patterns. Groups bring their own.",
        ),
    ] = None
    coefficient: Annotated["MeasureLike", COEFFICIENT] = "geometric"
    hesitation: Annotated[bool, HESITATION] = False
    as_family: Annotated["str | Family | None", AS_FAMILY] = None
    steps: Annotated[bool, STEPS] = False


RECOGNISE = Job(
    name="recognise",
    label="Recognise",
    help="Match each sample with the known pattern that it is most like.",
    record=RecogniseOptions,
)
