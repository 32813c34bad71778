"""The options that forecast and backtest share."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated

from penumbral.options.option import PROGRESS, STEPS, Option, research, to_compare, usual
from penumbral.options.values import names, number, several, span, whole_number, word
from penumbral.tables.series.options import SeriesReading

if TYPE_CHECKING:
    from penumbral.parallel import Progress


def capacities(text: str) -> object:
    """Read one capacity, or NAME=CAPACITY pairs. The job reads "92%" and "1,200" itself.

    >>> capacities("40"), capacities("92%"), capacities("A=30, B=1,200")
    (40, '92%', {'A': '30', 'B': '1,200'})
    """
    if "=" not in text:
        return number(text) if re.fullmatch(r"\s*-?[0-9.]+\s*", text) else text
    found: dict[str, str] = {}
    for entry in names(text):
        name, _, amount = (part.strip() for part in entry.rpartition("="))
        if not name and found and re.fullmatch(r"[0-9.]+ ?%?", amount):
            found[next(reversed(found))] += f",{amount}"
        elif not name or found.setdefault(name, amount) != amount:
            raise ValueError("one capacity, or NAME=CAPACITY pairs with each name once")
    return found


def stretches(text: str) -> list[str]:
    """Read FROM..TO, with commas between several. A lone day, month or year is a stretch too."""
    return [entry if ".." in entry else f"{entry}..{entry}" for entry in names(text)]


MODEL = usual(
    "NAME",
    "The forecasting model.",
    word,
    (
        *("auto", "circular", "song-chissom", "chen", "yu", "cheng"),
        *("intuitionistic", "pythagorean", "naive", "seasonal-naive"),
    ),
)
PARTITIONS = research("N", "How many fuzzy sets cover the universe.", whole_number)
PARTITIONER = research(
    "NAME",
    "How the universe is cut.",
    word,
    ("equal-width", "quantile", "c-means", "fuzzy-c-means", "huarng", "huarng-distribution"),
)
P = research("P", "The attitude to the radius in the score, 0 to 1. Default: 0.5.", number)

MODEL_OPTIONS = (
    *("season_length", "rules", "order", "partitions", "partitioner"),
    *("edges", "universe", "p", "epsilon", "memory"),
)
"""Those that go to a model, which refuses any that it lacks."""


@dataclass(frozen=True, eq=False)
class SeriesOptions(SeriesReading):
    h: Annotated[
        int | None,
        usual("H", "Steps ahead. Default: two weeks of days, else about one season.", whole_number),
    ] = None
    _: KW_ONLY
    above: Annotated[
        float | str | Mapping[str, float | str] | None,
        usual(
            "X,...",
            "Give each step's chance of exceeding a capacity: 40, 92%, or A=30,B=45 by series.",
            capacities,
        ),
    ] = None
    holidays: Annotated[
        str | None,
        usual("CC", "Learn the effect of public holidays, such as those of US or DE-BY."),
    ] = None
    total: Annotated[
        bool, usual(None, "Add the sum of all series. The forecasts add up to it.")
    ] = False
    subtotals: Annotated[
        str | Sequence[str] | None,
        Option(
            "COL,...", "Add the total, and a sum for each value of these columns of names.", names
        ),
    ] = None
    quantiles: Annotated[
        float | Sequence[float] | None,
        Option(
            "Q,...",
            "Add these quantiles, such as 0.5,0.95. That of a total serves as a stock level.",
            several(number),
        ),
    ] = None
    exclude: Annotated[
        object,
        Option(
            "FROM..TO,...",
            "A stretch not to learn from, such as a pandemic.",
            stretches,
            library="A tuple of two dates is one stretch, and a list holds several.",
        ),
    ] = None
    bounds: Annotated[
        tuple[float | str | None, float | str | None] | str | None,
        Option("LO..HI", "A floor and a ceiling. Either may be left out, as in ..40."),
    ] = None
    level: Annotated[
        Sequence[float] | None,
        Option(
            "L,...",
            "The ranges' levels in per cent. Default: 80,95.",
            several(number),
            library="None gives point forecasts alone.",
        ),
    ] = (80, 95)
    season_length: Annotated[
        int | Sequence[int] | None,
        Option("M,...", "Season lengths in steps. Default: from the dates.", several(whole_number)),
    ] = None
    rules: Annotated[
        bool, research(None, "Leave out every fuzzy rule: level, trend and seasons alone.")
    ] = True
    order: Annotated[
        int | Sequence[int] | None,
        to_compare(research("K", "How many past states a rule looks at.", whole_number)),
    ] = None
    edges: Annotated[
        Sequence[float] | None,
        research("X,...", "Your own edges of the intervals, rising.", several(number)),
    ] = None
    universe: Annotated[
        tuple[float, float] | None, research("LO..HI", "The range that the fuzzy sets cover.", span)
    ] = None
    epsilon: Annotated[
        float | None, research("E", "Taken off each membership. Default: 0.001.", number)
    ] = None
    memory: Annotated[
        int | None,
        research("N", "Learn rules from the last N points only (time-variant).", whole_number),
    ] = None
    steps: Annotated[bool, STEPS] = False
    progress: Annotated["Progress | None", PROGRESS] = None

    @property
    def sums(self) -> tuple[str, ...] | None:
        """The columns to add subtotals by, beside the total; None for no sums at all."""
        columns = (self.subtotals,) if isinstance(self.subtotals, str) else self.subtotals
        return tuple(columns or ()) if columns or self.total else None

    def for_models(self) -> dict[str, object]:
        """Return each of ``MODEL_OPTIONS``, with None for one that was not given."""
        values = {name: getattr(self, name) for name in MODEL_OPTIONS}
        return values | {"rules": None if self.rules else False}
