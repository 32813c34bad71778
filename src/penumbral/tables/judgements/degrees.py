"""Judgements whose parts stand in columns of their own: degrees, or counts of votes."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats
from penumbral.errors import InputError, listed, option
from penumbral.sets.family import ABSTINENCE, ENDS, MEMBERSHIP, NON_MEMBERSHIP, PAIR, TRIPLE, Family
from penumbral.tables.judgements.cells import Reading, side_by_side, stated_family
from penumbral.tables.judgements.headings import ABSTAIN, AGAINST, ETA, FOR, HESITATION, VOTERS
from penumbral.tables.judgements.plan import Field, Settings
from penumbral.tables.numbers import read_numbers
from penumbral.tables.table import Table

_ROUNDING = 0.0151
"""How far three degrees, each printed with two decimals, may miss a sum of 1."""


def read_degrees(table: Table, columns: Field, settings: Settings) -> Reading:
    """Read columns of degrees. The columns present decide the family."""
    columns = _settled_parts(table, columns, settings)
    kinds = {_kind(part) for part in columns}
    found = Family(
        tuple(degree for degree in TRIPLE if degree in kinds)
        if {MEMBERSHIP, NON_MEMBERSHIP} <= kinds
        else (MEMBERSHIP,),
        complex=any("_phase" in part for part in columns),
        circular="radius" in columns,
        interval=any(part.endswith(ENDS) for part in columns),
    )
    hesitations = [f"{HESITATION}_{end}" for end in ENDS] if found.interval else [HESITATION]
    checks_hesitation = len(found.degrees) > 1 and HESITATION in kinds
    needed = [*found.parts, *(hesitations if checks_hesitation else [])]
    if columns.keys() != {*needed}:
        lacking = [part for part in needed if part not in columns] or [NON_MEMBERSHIP]
        raise InputError(
            f"{table.title}: the columns {listed(columns.values())} make no family. Add a column "
            f"for {lacking[0]}, or leave some out with {option('ignore')}."
        )
    family = stated_family(found, settings, f"{table.title} holds {', '.join(found.parts)}")
    parts = [read_numbers(table, columns[part]) for part in family.parts]
    if checks_hesitation:
        names = [columns[part] for part in hesitations]
        given = np.column_stack([read_numbers(table, name) for name in names])
        check_hesitation(
            np.column_stack(parts), given, family, lambda row: table.place(row, names[0])
        )
    return Reading(side_by_side(parts), family, "degrees", needs_check=True)


def _kind(part: str) -> str:
    """Return the degree that a part belongs to, as its phase or one of its ends."""
    return re.sub(f"(_phase)?(_{'|_'.join(ENDS)})?$", "", part)


def _settled_parts(table: Table, columns: Field, settings: Settings) -> dict[str, str]:
    """Give η and π, which authors use for different degrees, their meaning here."""
    stated = settings.family.degrees if settings.family else ()
    kinds = {_kind(part): name for part, name in reversed([*columns.items()])}
    meanings = {}
    if ETA in kinds:
        if NON_MEMBERSHIP in kinds and ABSTINENCE not in kinds:
            meanings[ETA] = ABSTINENCE
        elif NON_MEMBERSHIP not in kinds and (ABSTINENCE in kinds or stated == PAIR):
            meanings[ETA] = NON_MEMBERSHIP
        else:
            raise InputError(
                f"{table.title}: the column {kinds[ETA]!r} is the abstinence in some papers and "
                "the non-membership in others. Call it abstinence or non_membership."
            )
    elif stated == TRIPLE and ABSTINENCE not in kinds:
        meanings[HESITATION] = ABSTINENCE
    return {
        part.replace(_kind(part), meanings.get(_kind(part), _kind(part))): name
        for part, name in columns.items()
    }


def wrong_hesitations(cells: Floats, hesitation: Floats, family: Family) -> NDArray[np.bool_]:
    """Mark the rows whose hesitation, a column for each end, is not what the degrees leave."""
    # The lower ends of the degrees leave the upper end of the hesitation.
    shares = np.dstack([family.layered(cells)[:, 0], hesitation[:, ::-1]]).clip(-2, 2)
    totals = (np.abs(shares) ** min(family.q, 100)).sum(axis=2)
    return np.abs(totals - 1).max(axis=1) > _ROUNDING * family.q


def check_hesitation(
    cells: Floats, hesitation: Floats, family: Family, place: Callable[[int], str]
) -> None:
    """A hesitation follows from the degrees. One that does not is some other degree."""
    wider, fuller = replace(family, degrees=PAIR, q=2), replace(family, degrees=TRIPLE, q=1)
    for row in np.flatnonzero(wrong_hesitations(cells, hesitation, family))[:1]:
        raise InputError(
            f"{place(row)}: {' to '.join(f'{end:g}' for end in hesitation[row])} is not the "
            f"hesitation that the degrees leave in the {family} family. Correct it, or say what "
            f"the table holds, such as {option('family', wider.name)} or "
            f"{option('family', fuller.name)}. To keep only some degrees, use "
            f"{option('as_family')}."
        )


def read_counts(table: Table, columns: Field, settings: Settings) -> Reading:
    """Divide counts of votes by the voters; without a column of voters, by the votes cast."""
    family = stated_family(Family(TRIPLE), settings, f"{table.title} holds counts of votes")
    numbers = {part: read_numbers(table, name) for part, name in columns.items()}
    given = ~np.isnan(numbers[FOR]) | ~np.isnan(numbers[AGAINST])
    given |= ~np.isnan(numbers.get(ABSTAIN, np.nan))
    for part, values in numbers.items():
        for row in np.flatnonzero(given & ~((values >= 0) & (values < 1e18)))[:1]:
            raise InputError(
                f"{table.place(row, columns[part])} needs a count of 0 or more. Write one, or "
                "leave all the row's counts blank if they are not known."
            )
    zeros = np.zeros(len(table))
    counts = np.array([numbers.get(part, zeros) for part in (FOR, ABSTAIN, AGAINST)])
    cast = counts.sum(axis=0)
    if VOTERS not in numbers and (counts % 1 > 0).any() and not (counts > 1).any():
        shares = side_by_side(list(np.where(given, counts, np.nan)))
        return Reading(shares, family, "shares of votes", needs_check=True)
    voters = numbers.get(VOTERS, cast)
    for row in np.flatnonzero(cast > voters * (1 + 1e-9))[:1]:
        raise InputError(
            f"{table.place(row, columns[VOTERS])}: {cast[row]:g} votes were cast by "
            f"{voters[row]:g} voters. Correct the row."
        )
    shares = side_by_side(list(counts / np.where(voters > 0, voters, np.nan)))
    return Reading(shares, family, "counts of votes")
