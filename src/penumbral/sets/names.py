"""The names of items and criteria: each distinct, and found whatever its case and spacing."""

from collections import Counter
from collections.abc import Iterable, Sequence

from penumbral.errors import InputError, listed, option


def positions(names: Sequence[str], wanted: Sequence[str], subject: str, plural: str) -> list[int]:
    """Return where each wanted name stands in ``names``; ``subject`` is who asked for it.

    >>> positions(["Speed", "Chest pain"], ["chest_pain", "Speed"], "The selection", "criteria")
    [1, 0]
    """
    found = _find(names, wanted)
    if unknown := [name for name, at in zip(wanted, found, strict=True) if at is None]:
        raise InputError(
            f"{subject} names {listed(unknown)}, but the {plural} are {listed(names, most=20)}. "
            "Correct the name, or leave it out."
        )
    return [at for at in found if at is not None]


def matching_order(
    names: Sequence[str], given: Sequence[str], subject: str, plural: str
) -> list[int]:
    """Return, for each of ``names``, its place in ``given``, which must hold each just once."""
    order: dict[int, int] = {}
    for place, at in enumerate(positions(names, given, subject, plural)):
        if order.setdefault(at, place) != place:
            raise InputError(f"{subject} names {names[at]!r} twice. Keep one of them.")
    if absent := [name for at, name in enumerate(names) if at not in order]:
        raise InputError(
            f"{subject} lacks {listed(absent)}. Give all the {plural}: {listed(names, most=20)}."
        )
    return [order[at] for at in range(len(names))]


def _find(names: Sequence[str], wanted: Sequence[str]) -> list[int | None]:
    exact = {name: at for at, name in enumerate(names)}
    if all(name in exact for name in wanted):
        return [exact[name] for name in wanted]
    loose: dict[str, int | None] = {}
    for at, name in enumerate(names):
        key = _folded(name)
        loose[key] = None if key in loose else at
    return [exact.get(name, loose.get(_folded(name))) for name in wanted]


def _folded(name: str) -> str:
    return " ".join(name.casefold().replace("_", " ").split())


def distinct_names(name: str, given: Iterable[object] | None, count: int) -> tuple[str, ...]:
    """Return ``count`` distinct names as text; without any given, they count from 1."""
    if given is None:
        return tuple(map(str, range(1, count + 1)))
    if not isinstance(given, Iterable):
        raise InputError(f"{option(name)} must be a list of names, one for each of the {name}.")
    names = (given,) if isinstance(given, str) else tuple(map(str, given))
    if len(names) != count:
        raise InputError(f"{option(name)} has {len(names)} names for {count} {name}.")
    if len(set(names)) != count:
        repeated = [text for text, times in Counter(names).items() if times > 1]
        raise InputError(f"{option(name)} repeats {listed(repeated)}. Make each name distinct.")
    return names
