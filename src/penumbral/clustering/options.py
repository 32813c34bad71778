"""The options of the cluster job."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated

from penumbral.clustering.groups.names import METHODS
from penumbral.options import values
from penumbral.options.measures import AS_FAMILY, COEFFICIENT, HESITATION, WEIGHTS
from penumbral.options.option import (
    PROGRESS,
    STEPS,
    Heading,
    Job,
    Option,
    research,
    to_compare,
    usual,
)
from penumbral.tables.judgements.options import COMPARE, ITEM_WEIGHTS, JudgementReading

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from penumbral.parallel import Progress
    from penumbral.sets.family import Family
    from penumbral.sets.measures import MeasureLike
    from penumbral.sets.weights import Weights
    from penumbral.tables.source import Source

JOINED_FORMATS = ("csv", "xlsx", "parquet", "sav")


def count_or_range(text: str) -> int | str:
    """Read K or LO..HI.

    >>> count_or_range("3"), count_or_range("3 .. 5")
    (3, '3..5')
    """
    try:
        ends = [values.whole_number(end) for end in text.split("..", 1)]
    except ValueError:
        raise ValueError("a whole number, or a range such as 3..5") from None
    return ends[0] if len(ends) == 1 else f"{ends[0]}..{ends[1]}"


@dataclass(frozen=True, kw_only=True, eq=False)
class ClusterOptions(JudgementReading):
    n_clusters: Annotated[
        int | range | Sequence[int] | str | None,
        usual(
            "K",
            "How many groups, or a range such as 3..5 to compare. Default: chosen from the data.",
            count_or_range,
            library="A range may be ``range(3, 6)`` or ``(3, 5)``.",
        ),
    ] = None
    method: Annotated[str, usual("NAME", "How groups are formed.", values.word, METHODS)] = "auto"
    names: Annotated[
        Sequence[str] | None,
        usual("NAME,...", "The groups' names, the largest first.", values.names),
    ] = None
    compare: Annotated[
        str | Iterable[object] | None, replace(COMPARE, library="Or one label an item.")
    ] = None
    item_weights: Annotated[
        "str | ArrayLike | None", replace(ITEM_WEIGHTS, library="Or one number an item.")
    ] = None
    centre_rows: Annotated[
        bool, Option(None, "Take out each respondent's own level, and group by what is left.")
    ] = False
    weights: Annotated["Weights | Source", replace(WEIGHTS, heading=Heading.MORE)] = None
    alpha: Annotated[
        float | None, research("A", "Cut the closure at this level, 0 to 1.", values.number)
    ] = None
    coefficient: Annotated["MeasureLike", COEFFICIENT] = "geometric"
    hesitation: Annotated[bool, HESITATION] = False
    precomputed: Annotated[bool, research(None, "The file is a ready similarity matrix.")] = False
    as_family: Annotated["str | Family | Sequence[str | Family] | None", to_compare(AS_FAMILY)] = (
        None
    )
    steps: Annotated[bool, STEPS] = False
    progress: Annotated["Progress | None", PROGRESS] = None


CLUSTER = Job(
    name="cluster",
    label="Find groups",
    help="Find groups of similar items in votes, ratings, measurements or fuzzy degrees.",
    record=ClusterOptions,
)
