"""Cells written as tuples, as papers print them.

(0.5, 0.2) is plain, (0.5, 0.2; 0.1) has a radius, ([0.6, 0.7], [0.1, 0.2]) intervals, and
⟨0.2e^{2πi(0.4)}, 0.3e^{2πi(0.1)}⟩ phases.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from penumbral.errors import InputError, option
from penumbral.sets.family import (
    ABSTINENCE,
    MEMBERSHIP,
    NON_MEMBERSHIP,
    NUMBERS,
    PAIR,
    TOLERANCE,
    TRIPLE,
    Family,
)
from penumbral.tables.judgements.cells import Reading, Spellings, stated_family
from penumbral.tables.judgements.degrees import check_hesitation, wrong_hesitations
from penumbral.tables.judgements.headings import ABSTAIN, ETA, HESITATION, split_heading
from penumbral.tables.judgements.options import Names
from penumbral.tables.judgements.plan import Settings, checked_names
from penumbral.tables.words import folded

_NUMBER = r"-?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+][0-9]+)?"
"""A degree, a phase or a radius."""
_TURN = (
    r"[·*× ]*(?:exp|e)[\^{( ]*(?:2[·* ]*π[·* ]*i|i[·* ]*2[·* ]*π|2[·* ]*i[·* ]*π)[·*({ ]*|\s*∠\s*"
)
"""What stands between a degree and its phase."""
_SHAPE = re.compile(r"(?P<degrees>#(?:,#){0,3}|#@#(?:,#@#){0,2})(?P<radius>[;,]#)?")
"""A cell without its brackets, with # for each number or interval and @ before each phase."""
_INTERVAL = re.compile(f"\\[ *{_NUMBER}[,; ]+{_NUMBER} *\\]")
"""Two ends in square brackets. One alone may be a pair of degrees."""
_DEGREES = {1: (MEMBERSHIP,), 2: PAIR, 3: TRIPLE}
"""The degrees that a tuple of each length holds."""
_LETTERS = {"t": MEMBERSHIP, "i": ABSTINENCE, "f": NON_MEMBERSHIP}
"""The parts of a neutrosophic cell."""


def checked_parts(parts: Names) -> tuple[str, ...]:
    """Return the names of a tuple's parts as they were given, once they are understood."""
    given = checked_names(parts.split(",") if isinstance(parts, str) else parts)
    found = sorted(_parts(given))
    possible = (PAIR, TRIPLE, (*PAIR, HESITATION), *NUMBERS.values())
    if given and found not in map(sorted, possible):
        raise InputError(
            f"{option('parts', given)} is not understood. Name each part of a tuple once: mu and "
            "nu, with eta or pi for a third; t, i and f; l, m and u; or a, b, c and d."
        )
    return tuple(name.strip() for name in given)


def family_of_parts(parts: Names) -> str | None:
    """Name the family that has these parts, where only one has."""
    letters = sorted(map(folded, checked_parts(parts)))
    families = {"neutrosophic": tuple(_LETTERS), **NUMBERS}
    return next((name for name, own in families.items() if sorted(own) == letters), None)


def rising_family(cells: pl.Series) -> Family | None:
    """Return the family of fuzzy numbers that these tuples make, if they all rise."""
    lists = _normalised(cells.drop_nulls()).str.extract_all(_NUMBER).cast(pl.List(pl.Float64))
    return _rising(np.array(lists.to_list())) if lists.list.len().n_unique() == 1 else None


def read_tuples(spellings: Spellings, settings: Settings) -> Sequence[Reading]:
    """Read a table's tuples, each distinct one once. They all have the same parts."""
    texts = _normalised(spellings.distinct)
    shapes = _shapes(texts).set(pl.Series(spellings.missing), None)
    shape = str(shapes.drop_nulls().value_counts(sort=True).sort("count", "shape").row(-1)[0])
    example = shapes.eq(shape).arg_true()[0]
    for odd in shapes.ne(shape).arg_true()[:1]:
        raise InputError(
            f"{spellings.cell(odd)} does not have the parts of the other cells, such as "
            f"{spellings.distinct[example]!r}. Give every part, or leave the whole cell blank if "
            "it is not known."
        )
    count = shape.count("#")
    lists = texts.str.extract_all(_NUMBER)
    columns = [lists.list.get(index, null_on_oob=True).cast(pl.Float64) for index in range(count)]
    numbers = pl.DataFrame({str(i): column for i, column in enumerate(columns)}).to_numpy()
    has_intervals = len(_INTERVAL.findall(texts[example])) > 1
    stated = settings.family
    if not (stated or settings.parts or settings.q or has_intervals) and set(shape) == {"#", ","}:
        _ask_if_rising(numbers[~np.asarray(spellings.missing)], spellings)
    found = stated if stated and stated.is_number else _family_of(shape, has_intervals, settings)
    if found and found.is_number and shape != ",".join("#" * len(found.parts)):
        raise InputError(
            f"{spellings.cell(example)} is not a {found} number, which is written "
            f"({', '.join(found.parts)}). Correct it, or change {option('family')}."
        )
    if found is None or len(found.parts) != count:
        raise InputError(
            f"{spellings.cell(example)} is not a judgement in a known notation. Write one to "
            "three degrees, as in (0.5, 0.2), (0.5, 0.2; 0.1) with a radius, "
            "([0.6, 0.7], [0.1, 0.2]) with intervals, or (0.5e^{2πi(0.3)}, 0.2e^{2πi(0.1)}) with "
            "phases."
        )
    written, order, settings = _order(found, settings, spellings)
    numbers = numbers[:, _stored_order(found, order)]
    if found.degrees == TRIPLE and not found.complex:
        numbers, found = _without_hesitation(numbers, found, spellings, settings)
    family = stated_family(found, settings, f"{spellings.title} holds {', '.join(found.parts)}")
    called = dict(zip(family.degrees, family.degree_names, strict=True))
    read_as = f"tuples of {', '.join(called.get(part, part) for part in written or family.degrees)}"
    read_as += " as intervals" * family.interval
    read_as += " with phases" * family.complex + " and a radius" * family.circular
    return [
        Reading(cells, family, read_as, needs_check=True) for cells in spellings.spread(numbers)
    ]


def _parts(names: Sequence[str]) -> list[str]:
    """Return the degree, the corner or the hesitation that each name stands for."""
    parts = [(split_heading(name) or ("", folded(name)))[1] for name in names]
    return [{ETA: ABSTINENCE, ABSTAIN: ABSTINENCE, **_LETTERS}.get(part, part) for part in parts]


def _order(
    found: Family, settings: Settings, spellings: Spellings
) -> tuple[list[str], list[int], Settings]:
    """Return the parts as written, where each stored one stands, and the family that they imply."""
    parts, stated = _parts(settings.parts), settings.family
    if not parts or (settings.is_list and len(parts) != len(found.degrees)):
        return [], list(range(len(found.degrees))), settings
    wanted = found.degrees
    if HESITATION in parts and stated and stated.degrees == TRIPLE:
        parts[parts.index(HESITATION)] = ABSTINENCE
    elif HESITATION in parts and wanted == TRIPLE and not found.complex:
        wanted = (*PAIR, HESITATION)
    if sorted(parts) != sorted(wanted) or (
        stated and not {*parts} <= {*stated.degrees, HESITATION}
    ):
        raise InputError(
            f"{option('parts', settings.parts)} does not fit the tuples of {spellings.title}, "
            f"which hold {', '.join((stated or found).degree_names)}. Name those in their order."
        )
    degrees = tuple(part for part in wanted if part != HESITATION)
    family = stated or replace(found, degrees=degrees, q=settings.q or 1)
    return parts, [*map(parts.index, wanted)], replace(settings, family=family)


def _rising(numbers: NDArray[np.float64], share: float = 1) -> Family | None:
    rises = (np.diff(numbers) >= 0).all(axis=1)
    fitting = [Family(own) for own in NUMBERS.values() if len(own) == numbers.shape[1]]
    return fitting[0] if fitting and rises.mean() >= share and np.diff(numbers).any() else None


def _ask_if_rising(numbers: NDArray[np.float64], spellings: Spellings) -> None:
    """Degrees seldom all rise. Where they cannot be degrees, most are enough: one may be a slip."""
    are_degrees = numbers.shape[1] == len(TRIPLE) and numbers.sum(axis=1).max() <= 1 + TOLERANCE
    if family := _rising(numbers, 1 if are_degrees else 0.8):
        otherwise = f" If they are degrees, add {option('family', 'picture')}." * bool(are_degrees)
        raise InputError(
            f"{spellings.title}: the tuples rise from left to right, as {family} numbers do. If "
            f"they are such, add {option('family', family.name)}."
            f"{otherwise or ' Otherwise name their family.'}"
        )


def _normalised(cells: pl.Series) -> pl.Series:
    """Leave numbers with decimal points, separators, and @ before each phase."""
    cells = cells.str.to_lowercase().str.replace_many(
        ["\\pi", "pi", "\\langle", "\\rangle", "np.float64", "−", "%", "\xa0"],
        ["π", "π", "", "", "", "-", "e-2", " "],
    )
    by_semicolons = cells.str.contains(r"^\(?(?:\d+(?:,\d+)?; ?){2,3}\d+(?:,\d+)?\)?$")
    cells = cells.str.replace_all(",", ".", literal=True).zip_with(by_semicolons, cells)
    # (0,1) is a pair, but (0,1; 0,5) and (0,1, 0,5) have decimal commas.
    has_points = cells.str.contains(r"\.\d").any()
    if not has_points and cells.str.contains(r"0,\d+(?:[^\d,)\]>⟩〉〉}]|, )|[; ]0,\d").any():
        cells = cells.str.replace_all(r"(\d),(\d)", "${1}.${2}")
    cells = cells.str.replace_all(r"(\d) ?[–~] ?([\d.])|(\d)-([\d.])", "${1}${3}, ${2}${4}")
    return cells.str.replace_all(_TURN, "@")


def _shapes(texts: pl.Series) -> pl.Series:
    """Write each number as #. A semicolon stays only where it sets a radius apart."""
    shapes = texts.str.replace_all("#", "?", literal=True).str.replace_all(_NUMBER, "#")
    distinct = shapes.unique()
    tidy = [re.sub(r"[()⟨⟩〈〉〈〉<>\[\]{}$]", "", shape).strip() for shape in distinct]
    tidy = [re.sub(r"\s*([,;])\s*|\s+", lambda found: found[1] or ",", shape) for shape in tidy]
    tidy = [shape if "," in shape else shape.replace(";", ",") for shape in tidy]
    return shapes.replace_strict(distinct, tidy).alias("shape")


def _family_of(shape: str, has_intervals: bool, settings: Settings) -> Family | None:
    stated = settings.family
    interval = has_intervals or bool(
        stated and stated.interval and shape.count("#") >= stated.layers[-1].stop
    )
    if interval:
        shape = re.sub("#[,;]#", "#", shape)
    parsed = _SHAPE.fullmatch(shape)
    if parsed is None:
        return None
    count, circular = parsed["degrees"].count(",") + 1, parsed["radius"] is not None
    if stated and stated.circular and not circular and count == len(stated.degrees) + 1:
        count, circular = count - 1, True
    if count not in _DEGREES or (
        circular and ";" not in shape and not (stated and stated.circular)
    ):
        return None
    return Family(_DEGREES[count], complex="@" in shape, circular=circular, interval=interval)


def _stored_order(family: Family, order: list[int]) -> list[int]:
    """A tuple gives all numbers of one degree together; a cell has a layer of all degrees."""
    graded, count = family.layers[-1].stop, len(family.degrees)
    return [*np.arange(graded).reshape(count, -1)[order].T.ravel(), *[graded] * family.circular]


def _without_hesitation(
    numbers: NDArray[np.float64], found: Family, spellings: Spellings, settings: Settings
) -> tuple[NDArray[np.float64], Family]:
    """Triples are (μ, η, ν), or (μ, ν, π) in a family of pairs."""
    thirds = np.arange(2, 3 * found.ends, 3)
    pairs, hesitation = np.delete(numbers, thirds, axis=1), numbers[:, thirds]
    if settings.family is None:
        if not wrong_hesitations(pairs, hesitation, replace(found, degrees=PAIR)).any():
            raise InputError(
                f"{spellings.title}: every triple sums to 1, so they can be read in two ways. Add "
                f"{option('family', found.name)} if they are membership, abstinence and "
                f"non-membership, or {option('family', replace(found, degrees=PAIR).name)} if they "
                "are membership, non-membership and hesitation."
            )
    elif settings.family.degrees == PAIR:
        found = replace(found, degrees=PAIR)
        check_hesitation(pairs, hesitation, replace(found, q=settings.family.q), spellings.place)
        return pairs, found
    return numbers, found
