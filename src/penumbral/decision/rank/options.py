"""The options of the rank job."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from penumbral.options.measures import AS_FAMILY, NORMALISATIONS, WEIGHTS
from penumbral.options.option import STEPS, Job, research, to_compare, usual
from penumbral.options.values import names, shares, word
from penumbral.tables.judgements.options import JudgementReading

if TYPE_CHECKING:
    from penumbral.decision.rank.directions import Criteria
    from penumbral.decision.rank.request import Methods, SweepLike
    from penumbral.sets.array import FuzzyArray
    from penumbral.sets.family import Family
    from penumbral.sets.weights import Weights
    from penumbral.tables.source import Source

METHOD_NAMES = (
    *("topsis", "weighted-average", "weighted-geometric", "ideal", "vikor", "edas", "waspas"),
    *("codas", "mabac", "marcos", "copras", "todim", "promethee", "zhang-xu"),
)
"""The names in the table of methods, which the help must not wait for."""


def _parameters(text: str) -> dict[str, float]:
    if not isinstance(found := shares(text), dict):
        raise ValueError("NAME=NUMBER pairs, such as v=0.3")
    return found


@dataclass(frozen=True, kw_only=True, eq=False)
class RankOptions(JudgementReading):
    method: Annotated[
        "Methods",
        to_compare(
            usual(
                "NAME",
                "How items are scored. Default: weighted-average for ratings on one scale, and "
                "otherwise topsis.",
                word,
                (*METHOD_NAMES, "all"),
                library="Or your own function of the array (costs complemented) and the weights, "
                "which returns a score an item. The first of a list gives the answer. The default "
                "is the first on which ``operator``, ``parameters`` and ``sweep`` have an effect.",
            )
        ),
    ] = None
    weights: Annotated["Weights | FuzzyArray | Source", WEIGHTS] = None
    cost: Annotated["Criteria", usual("COL,...", "Criteria where less is better.", names)] = ()
    benefit: Annotated[
        "Criteria", usual("COL,...", "Criteria where more is better, whatever their names.", names)
    ] = ()
    require: Annotated[
        str | Sequence[str] | None,
        usual(
            "RULE,...",
            "Rule out the items that fail these, such as certified=yes,price<=900.",
            names,
        ),
    ] = None
    as_family: Annotated["str | Family | Sequence[str | Family] | None", to_compare(AS_FAMILY)] = (
        None
    )
    parameters: Annotated[
        Mapping[str, float] | None,
        research(
            "NAME=N,...",
            "A method's parameters: v for VIKOR, lambda for WASPAS, tau for CODAS, theta for "
            "TODIM, and p for the radius of circular cells.",
            _parameters,
        ),
    ] = None
    sweep: Annotated[
        "SweepLike | None",
        research(
            "NAME=LO..HI",
            "Follow the ranks as q, operator or a method's parameter varies, such as q=1..5.",
            library='Or its values, as ``{"v": [0, 0.5, 1]}``.',
        ),
    ] = None
    normalisation: Annotated[
        str | None,
        research(
            "NAME",
            "Textbook TOPSIS on plain numbers, with this normalisation.",
            word,
            NORMALISATIONS,
        ),
    ] = None
    hesitation: Annotated[
        bool, research(None, "Count abstinence, radius and hesitation in the distances.")
    ] = False
    steps: Annotated[bool, STEPS] = False


RANK = Job(name="rank", label="Rank", help="Order items from best to worst.", record=RankOptions)
