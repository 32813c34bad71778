"""The options that say how to read a table of judgements."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from penumbral.options.measures import OPERATOR, numbers_or_words
from penumbral.options.option import ENCODING, SHEET, Option, keyword, reading, research
from penumbral.options.values import names, number, span, whole_number, word

if TYPE_CHECKING:
    from penumbral.sets.family import Family
    from penumbral.sets.operators import OperatorLike
    from penumbral.tables.source import Source

Names = str | Iterable[str] | None
"""One column, or several."""

COMPARE = Option("COL,...", "Keep these columns out, and count them by group.", names)
ITEM_WEIGHTS = Option("COL", "The column that says how much each item counts.")


def meanings(text: str) -> dict[str, str]:
    """Read CODE=MEANING pairs.

    >>> meanings("1=yes, 6=no")
    {'1': 'yes', '6': 'no'}
    """
    pairs = [entry.rpartition("=") for entry in names(text)]
    found = {code.strip(): meaning.strip() for code, _, meaning in pairs}
    if len(found) < len(pairs) or "" in (*found, *found.values()):
        raise ValueError("pairs such as 1=yes,6=no,9=unknown, with each code once")
    return found


@dataclass(frozen=True, kw_only=True, eq=False)
class JudgementReading:
    """What the readers and every job on judgements take."""

    id_col: Annotated[str | None, reading("COL", "The column that names the items.")] = None
    use: Annotated[
        Names, reading("COL,...", "The only columns to use as criteria. A1..A5 is a run.", names)
    ] = ()
    ignore: Annotated[Names, reading("COL,...", "Columns to leave out.", names)] = ()
    background: Annotated[
        Names, reading("COL,...", "Columns that only describe the items, and do not count.", names)
    ] = ()
    reverse: Annotated[
        Names, reading("COL,...", "Scales that run the other way, so that 1 is the most.", names)
    ] = ()
    categories: Annotated[
        Names, reading("COL,...", "Columns whose numbers are choices without an order.", names)
    ] = ()
    codes: Annotated[
        Mapping[Any, object] | None,
        reading("CODE=WORD,...", "What answers mean, such as 1=yes,6=no,9=unknown.", meanings),
    ] = None
    scale: Annotated[
        Sequence[float] | None,
        reading("LO..HI", "Read numbers as ratings on this scale, such as 1..5.", span),
    ] = None
    criterion_col: Annotated[
        str | None, reading("COL", "In a long table, the column that names the criteria.")
    ] = None
    value_col: Annotated[str | None, reading("COL", "In a long table, the column of answers.")] = (
        None
    )
    expert_col: Annotated[
        str | None, reading("COL", "The column that names who gave each judgement.")
    ] = None
    expert_weights: Annotated[
        Mapping[str, object] | Sequence[object] | None,
        reading(
            "W,...",
            "Weights of the experts, in numbers or in words: ann=2,ben=1 or ann=high,ben=low.",
            numbers_or_words,
        ),
    ] = None
    operator: Annotated["OperatorLike", OPERATOR] = None
    family: Annotated[
        "str | Family | None",
        research(
            "NAME", "The family that the file holds, such as pythagorean or triangular.", word
        ),
    ] = None
    q: Annotated[
        float | None, research("Q", "The power of a q-rung or t-spherical family.", number)
    ] = None
    parts: Annotated[
        Names, research("PART,...", "The order inside a tuple, such as mu,nu,pi or l,m,u.", names)
    ] = ()
    terms: Annotated[
        "Source | Mapping[str, object] | None",
        research("FILE", "A table that turns words into degrees.", Path, library="Or a mapping."),
    ] = None
    labels: Annotated[
        "Source | Mapping[Any, str] | None",
        reading(
            "FILE",
            "A table with each criterion's text, by name or number.",
            Path,
            library="Or a mapping.",
        ),
    ] = None
    min_answers: Annotated[
        int, reading("N", "Skip items with fewer answers than this.", whole_number)
    ] = 1
    sheet: Annotated[str | Sequence[str | None] | None, SHEET] = None
    encoding: Annotated[str | None, ENCODING] = None


@dataclass(frozen=True, kw_only=True, eq=False)
class SetsReading(JudgementReading):
    """What the readers take besides, since no job tells them what the table is for."""

    compare: Annotated[Names, COMPARE] = ()
    item_weights: Annotated[str | None, ITEM_WEIGHTS] = None
    purpose: Annotated[
        str | None,
        keyword(
            '"cluster", "rank" or "recognise". For the last two, every number is a '
            'criterion, and no outlier is clipped. Default: "cluster", and for several tables '
            '"recognise".'
        ),
    ] = None
    scheme: Annotated[
        Mapping[str, Any] | None,
        keyword(
            "``origin.scheme()`` of an earlier reading, whose criteria and scales this one takes."
        ),
    ] = None
