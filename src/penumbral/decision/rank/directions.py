"""On which criteria less is better: as the user says, as the table says, or else asked."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from penumbral.errors import InputError, listed, option
from penumbral.origin import Kind
from penumbral.sets.array import FuzzyArray
from penumbral.sets.family import SINGLE, Family
from penumbral.sets.names import positions
from penumbral.tables.words import CURRENCY, folded

Criteria = str | Sequence[str] | Sequence[int] | None
"""One criterion's name, or several. Positions from 0 serve too, unless a name is a number."""

_OFTEN_A_COST = re.compile(
    r"\b(?:"
    r"price|pricing|cost|fee|fare|rent|tax|taxe|expense|expenditure|spend|spending|charge|premium"
    r"|tuition|debt|capex|opex|tco|msrp|investment|maintenance|payback|penalty|interest|inflation"
    r"|time|duration|delay|latency|wait|waiting|downtime|commute|distance|day|hour|minute|week"
    r"|leadtime|runtime|weight|mass|age|mileage|consumption|emission|co2|carbon|nox|pollution"
    r"|footprint|waste|noise|toxicity|risk|error|defect|fault|failure|loss|losse|complaint|crime"
    r"|accident|death|mortality|unemployment|churn|volatility|complexity|effort|rank|mae|rmse"
    r"|preis|kosten|prix|co[uû]t|precio|coste|costo|pre[cç]o|custo|prezzo|prijs|cena|koszt|fiyat"
    r"|maliyet|harga|biaya"
    r")s?\b|(?:preis|kosten)\b"
)
"""Words in a name where assuming that more is better would often be wrong."""

_WORDS_OF_A_NAME = 3
"""A rating with a longer heading, such as "The price is fair", is agreement with a statement."""


def suggested_directions(sets: FuzzyArray) -> dict[str, Literal["benefit", "cost"] | None]:
    """Return each criterion's direction before the user gives any; None where it must be asked.

    Only numbers, plain or fuzzy, are asked about. A judgement of a price, in degrees or in words,
    already says how good that price is.
    """
    origin = sets.origin
    # Numbers from 0 to 1 are read as memberships, but may as well be rates of error.
    shares = sets.family == Family(SINGLE) and not origin.terms and "family" not in origin.options
    doubtful = {
        question.text
        for question in origin.questions
        if (shares or question.text in origin.measured)
        and (question.kind is Kind.MEASUREMENT or len(question.text.split()) <= _WORDS_OF_A_NAME)
        and _may_be_a_cost(question.text)
    }
    if sets.family.is_number:
        written = (use for use in origin.columns if use.read_as.startswith("tuples"))
        names = {use.text or use.name for use in written} if origin.terms else sets.criteria
        doubtful = set(filter(_may_be_a_cost, names))
    return {
        name: None
        if name in doubtful and name not in origin.directions
        else ("cost" if origin.directions.get(name, 1) < 0 else "benefit")
        for name in sets.criteria
    }


def directions(
    sets: FuzzyArray, cost: Criteria, benefit: Criteria, counts: NDArray[np.bool_]
) -> tuple[list[str], list[str]]:
    """Return the costs, and the benefits that the user named. ``counts`` marks what has weight."""
    costs, benefits = _named(sets, cost, "cost"), _named(sets, benefit, "benefit")
    if both := [name for name in costs if name in benefits]:
        raise InputError(
            f"{option('cost')} and {option('benefit')} both name {listed(both)}. Keep one of them."
        )
    settled = (
        suggested_directions(sets)
        | dict.fromkeys(costs, "cost")
        | dict.fromkeys(benefits, "benefit")
    )
    counted = (name for name, weighs in zip(sets.criteria, counts, strict=True) if weighs)
    if unsettled := [name for name in counted if settled[name] is None]:
        each = " Each can go either way." if len(unsettled) > 1 else ""
        raise InputError(
            f"Is less better for {listed(unsettled, most=len(unsettled))}? If so, give "
            f"{option('cost', [*costs, *unsettled])}. If more is better, give "
            f"{option('benefit', [*benefits, *unsettled])}.{each}"
        )
    return [name for name in sets.criteria if settled[name] == "cost"], benefits


def _may_be_a_cost(name: str) -> bool:
    """Say whether a name has one of those words, or a sign of money.

    >>> [_may_be_a_cost(name) for name in ("unitPrice", "CO2_g", "Total (€)", "costume", "range")]
    [True, True, True, False, False]
    """
    words = folded(re.sub("(?<=[a-z])(?=[A-Z])", " ", name))
    return bool(_OFTEN_A_COST.search(words) or re.search(CURRENCY, name))


def _named(sets: FuzzyArray, given: Criteria, option_name: str) -> list[str]:
    several = isinstance(given, Iterable) and not isinstance(given, str)
    entries = [] if given is None else list(given) if several else [given]
    numbered = any(name.isdigit() for name in sets.criteria)
    if entries and not numbered and not any(isinstance(entry, str) for entry in entries):
        return list(sets[:1, np.array(entries)].criteria)
    typed = map(str, entries)
    aliases = {folded(name): criteria for name, criteria in sets.origin.aliases.items()}
    wanted = [
        criterion
        for name in typed
        for criterion in ((name,) if name in sets.criteria else aliases.get(folded(name), (name,)))
    ]
    found = positions(sets.criteria, wanted, option(option_name), "criteria")
    return [sets.criteria[at] for at in sorted(set(found))]
