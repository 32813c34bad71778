"""The options that say how judgements are weighed, joined and compared."""

import re
from pathlib import Path
from typing import Final

from penumbral.options.option import research, usual
from penumbral.options.values import names, number, word

DERIVATIONS: Final = ("entropy", "shannon", "critic", "std")
"""The ways to derive weights from the judgements themselves."""

NORMALISATIONS: Final = ("vector", "minmax")
"""How the textbook form of TOPSIS brings plain numbers to one scale."""
_OTHER_NAMES = {"standard-deviation": "std", "sd": "std", "shannon-entropy": "shannon"}
"""What papers also call them."""
_TUPLE = re.compile(r"\([\d. ]+(?:,[\d. ]+)+\)")


def derivation(weights: object) -> str | None:
    """Return which of ``DERIVATIONS`` the weights name, if any.

    >>> derivation("Standard deviation"), derivation([1, 2])
    ('std', None)
    """
    name = "-".join(word(weights).split()) if isinstance(weights, str) else ""
    return name if name in DERIVATIONS else _OTHER_NAMES.get(name)


def _weights(text: str) -> list[float | str] | dict[str, float | str] | str | Path:
    if name := derivation(text):
        return name
    if re.search(r"\.[A-Za-z]+$", text):
        return Path(text)
    try:
        return numbers_or_words(text)
    except ValueError as expected:
        raise ValueError(
            f"{expected}; or {', '.join(DERIVATIONS)}; or a file such as weights.csv"
        ) from None


def numbers_or_words(text: str) -> list[float | str] | dict[str, float | str]:
    """Read weights in order, or NAME=WEIGHT pairs. All are numbers, all words or all tuples.

    >>> numbers_or_words("speed=3, cost=0.5"), numbers_or_words("very high, low")
    ({'speed': 3, 'cost': 0.5}, ['very high', 'low'])
    """
    entries = re.split(r",(?![^()]*\))", text) if _TUPLE.search(text) else names(text)
    pairs = [entry.rpartition("=") for entry in entries]
    named = [name.strip() for name, _, _ in pairs if name.strip()]
    weights = [weight.strip() for _, _, weight in pairs]
    in_words = len(weights) > 1 and all(re.match(r"[^\W\d]", weight) for weight in weights)
    in_words |= all(map(_TUPLE.fullmatch, weights))
    try:
        values: list[float | str] = [weight if in_words else number(weight) for weight in weights]
    except ValueError:
        values = []
    if not values or len(set(named)) not in (0, len(pairs)):
        raise ValueError(
            "numbers such as 3,1,2, words such as high,low,medium, or NAME=WEIGHT pairs with each "
            "name once"
        )
    return dict(zip(named, values, strict=True)) if named else values


HESITATION = research(None, "Count the hesitation π as one more coordinate.")
COEFFICIENT = research(
    "NAME[:N]",
    "How two items are compared: a similarity or a distance.",
    word,
    (
        *("geometric", "max", "dice", "jaccard", "cosine", "li-cheng", "liang-shi", "mitchell"),
        *("hong-kim", "hung-yang", "hung-yang-exponential", "hung-yang-ratio"),
        *("hamming", "euclidean", "hausdorff", "szmidt-kacprzyk", "szmidt-kacprzyk-euclidean"),
        *("yang-chiclana", "wang-xin", "vlachos-sergiadis", "circular"),
    ),
    library="Or a ``Measure``, or your own function of Δ, E and E′.",
)

OPERATOR = research(
    "NAME[:N]",
    "How a panel's judgements, and in a ranking the criteria, are joined: a generator, a mean or "
    "both, such as dombi:3+bonferroni.",
    word,
    (
        *("algebraic", "einstein", "hamacher", "frank", "dombi", "aczel-alsina"),
        *("ordered", "bonferroni", "heronian", "geometric"),
    ),
    library="Or an ``Operator``, or your own generator.",
)

WEIGHTS = usual(
    "W,...",
    "Weights of the criteria: 0.3,0.1,0.6, or speed=3,cost=1, or words, or a file, or derived "
    f"from the table by {', '.join(DERIVATIONS)}.",
    _weights,
    library="Numbers go in a list or a mapping. A ranking also takes cells, as fuzzy weights.",
)

AS_FAMILY = research("NAME", "Reduce the table to a smaller family first.", word)
