"""What a question's cells stand for, by the user's codes and by the labels in the file."""

import re
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from penumbral.tables.judgements.facts import Facts
from penumbral.tables.judgements.vocabulary import (
    HIGHEST_RATING,
    VOTES,
    answer_key,
    is_answer,
    is_no_answer,
    is_unknown,
    whole_number,
    wordings_with,
)
from penumbral.tables.words import folded

MANY = 30
"""From this many answers, a level that nobody chose is no longer put down to chance."""
FAR_CODES = frozenset(
    [-9999, -999, -99, -98, -97, -88, -77, -66, -9, -8, -7, 77, 88, 97, 98, 99, 999, 9999]
)
"""Numbers that statistics programs write for "no answer", and that are no rating."""
NEAR_CODES = frozenset([7, 8, 9])
"""Codes for "no answer" that could also be ratings."""

_CODE = re.compile(r"-\d+|[789]|([5-9])\1+|9+[4-8]")
"""A number that, with a label and away from the other answers, stands for no answer."""
_AN_ANSWER = re.compile(r"\d|\b(other|more|over|andere|sonstige|autre|otro|outro|altro)", re.I)

Said = Mapping[str, str | None]
"""What each cell says; ``None`` for "not known"."""
Labels = Mapping[int, str]


def looked_up(columns: Sequence[Facts], codes: Mapping[str, str]) -> list[tuple[Said, Labels]]:
    """Return what each column's cells say, and the labels of those that stay numbers.

    Where the cells are too many to list, only codes are.
    """
    said = [_by_codes(facts, codes_for(facts, codes)) for facts in columns]
    labels = list(map(_labels, columns, said))
    used = [_numbers(facts, said[at]) if labels[at] else set() for at, facts in enumerate(columns)]
    # A label that plainly means no answer in one column does so in all.
    missing = {label for pair in zip(labels, used, strict=True) for label in _no_answers(*pair)}
    known = [{n: label for n, label in own.items() if label not in missing} for own in labels]
    scales = _shared(known, used)
    return [
        _by_labels(facts, own, labels[at].keys() - known[at].keys(), scales[at])
        for at, (facts, own) in enumerate(zip(columns, said, strict=True))
    ]


def _by_codes(facts: Facts, codes: Mapping[str, str]) -> dict[str, str]:
    """A code that nobody chose is listed too, since it belongs to the scale."""
    if not facts.is_few:
        return dict(codes)
    if not codes:
        return {cell: cell for cell in facts.seen}
    keys = set(map(answer_key, facts.seen))
    unseen = {code: text for code, text in codes.items() if whole_number(code) and code not in keys}
    said = {cell: codes.get(answer_key(cell), cell) for cell in facts.seen}
    return said | unseen if any(map(whole_number, keys & codes.keys())) else said


def _labels(facts: Facts, said: Mapping[str, str]) -> Labels:
    filed = facts.table.value_labels.get(facts.column, {})
    written = filter(None, map(whole_number, said.values()))
    labels = {int(number): label for number, label in filed.items() if number % 1 == 0}
    return labels | {number: label for number, label in written if label}


def _numbers(facts: Facts, said: Mapping[str, str]) -> set[int]:
    if facts.is_few and (wholes := list(filter(None, map(whole_number, said.values())))):
        return {number for number, _ in wholes}
    return set(np.floor(facts.numbers[np.abs(facts.numbers) < 1e18]).astype(int).tolist())


def _no_answers(labels: Labels, used: set[int]) -> set[str]:
    """Return the labels that say "no answer": by their words, or by codes away from the others.

    >>> _no_answers({1: "Sí", 2: "No", 8: "Ignora", -1: "Omitida"}, {1, 2}) == {"Ignora", "Omitida"}
    True
    """
    by_words = {number for number, label in labels.items() if is_unknown(label)}
    numbers = (labels.keys() | used) - by_words
    codes = {
        number
        for number in labels.keys() - by_words
        if _CODE.fullmatch(str(number))
        and not (is_answer(labels[number]) or _AN_ANSWER.search(labels[number]))
    }
    top = max(numbers - codes, default=0)
    while top + 1 in numbers:
        top += 1
    is_two_sided = numbers >= set(range(-min(top, 99), 0)) and (0 in numbers or top == 1)
    codes = {number for number in codes if not -top * is_two_sided <= number <= top}
    is_even = len(set(np.diff(sorted(numbers)))) == 1
    # The two labels of a scale's ends are no codes, though nobody chose the levels next to one.
    are_ends = len(labels.keys() - by_words) == 2 and len(codes) == 1 and max(codes) <= 9
    return {labels[number] for number in by_words | (set() if is_even or are_ends else codes)}


def _shared(labels: Sequence[Labels], used: Sequence[set[int]]) -> list[Labels]:
    """Give each column all the labels of its battery, but for those that no answer uses."""
    keys = [tuple(sorted(own.items())) for own in labels]
    pools: list[dict[int, str]] = []
    places = {}
    for key in sorted(set(keys), key=lambda key: (-len(key), key)):
        fitting = (
            at
            for at, pool in enumerate(pools)
            if {pool[n] == label for n, label in key if n in pool} == {True}
        )
        places[key] = next(fitting, len(pools))
        pools += [{}] * (places[key] == len(pools))
        pools[places[key]].update(key)
    chosen: list[set[int]] = [set() for _ in pools]
    for key, own in zip(keys, used, strict=True):
        chosen[places[key]] |= own
    levels = [
        {n: p[n] for n in sorted(p) if n in own} for p, own in zip(pools, chosen, strict=True)
    ]
    # Where only the ends have labels, they stay.
    kept = [own if len(own) > 1 or len(p) > 2 else p for p, own in zip(pools, levels, strict=True)]
    return [kept[places[key]] for key in keys]


def _by_labels(
    facts: Facts, said: Mapping[str, str], missing: set[int], labels: Labels
) -> tuple[Said, Labels]:
    if not facts.is_few:
        coded = {code: None if is_no_answer(text) else text for code, text in said.items()}
        return dict.fromkeys(map(str, sorted(missing))) | coded, {}
    found: dict[str, str | None] = {c: None if is_unknown(t) else t for c, t in said.items()}
    if not labels and not missing:
        return found, {}
    numbers = {cell: whole[0] for cell, text in said.items() if (whole := whole_number(text))}
    words = frozenset(map(folded, labels.values()))
    is_filed = facts.column in facts.table.value_labels
    by_words = words <= VOTES.keys() or (is_filed and bool(wordings_with(words)))
    by_words &= {*numbers.values()} <= labels.keys() | missing
    # A later table may hold the codes that this one does not.
    numbers |= {
        str(n): n for n in sorted({*missing, *(labels if by_words else ())} - {*numbers.values()})
    }
    for cell, number in numbers.items():
        if number in missing or by_words:
            found[cell] = None if number in missing else labels[number]
    return found, {} if by_words else labels


def codes_for(facts: Facts, codes: Mapping[str, str]) -> dict[str, str]:
    """Return the codes that are meant for this column: 1=yes is not for a rating or an age.

    A code such as "Q4:9" is for that column alone.
    """
    codes = {answer_key(code): meaning for code, meaning in codes.items()}
    prefix = f"{answer_key(facts.name)}:"
    own = {code[len(prefix) :].strip(): codes[code] for code in codes if code.startswith(prefix)}
    numbers = {code: whole[0] for code in codes if (whole := whole_number(code))}
    if not numbers or any(f is not None and _is_coded(f, codes) for f in (facts.whole, facts)):
        return codes | own
    inside: Collection[int]
    seen = [whole[0] for cell in facts.sample if (whole := whole_number(cell))]
    if facts.is_few and 2 * len(seen) > len(facts.seen):
        inside = inner_levels([n for n in seen if str(n) not in codes or abs(n) <= HIGHEST_RATING])
    else:
        others = facts.numbers[~np.isin(facts.numbers, list(numbers.values()))]
        low, high = np.fmin.reduce(others, initial=np.inf), np.fmax.reduce(others, initial=-np.inf)
        inside = {number for number in numbers.values() if low < number < high}
    return own | {
        code: text
        for code, text in codes.items()
        if code not in own
        and (code not in numbers or (is_no_answer(text) and numbers[code] not in inside))
    }


def _is_coded(facts: Facts, codes: Mapping[str, str]) -> bool:
    """Whether the codes explain nearly all of a column's cells, or most cells and most levels."""
    seen = {c: n for c, n in facts.seen.items() if not is_no_answer(c)} if facts.is_few else {}
    coded = [count for cell, count in seen.items() if answer_key(cell) in codes]
    share = sum(coded) / max(sum(seen.values()), 1)
    return share >= 0.9 or (share > 0.5 and 2 * len(coded) > len(seen))


def inner_levels(levels: Collection[int]) -> Collection[int]:
    """Return the numbers that cannot be codes among these: 9 is none on a scale from 0 to 10."""
    return range(min(levels) + 1, max(levels)) if len(levels) > 8 else ()


def apparent_codes(levels: Mapping[int, int]) -> dict[str, str]:
    """Propose meanings for counted numbers, if the common ones lie too far apart for ratings.

    >>> apparent_codes({1: 250, 6: 260, 9: 90}), apparent_codes({1: 250, 3: 260, 5: 90})
    ({'1': 'yes', '6': 'no', '9': 'unknown'}, {})
    """
    total = sum(levels.values())
    common = sorted(level for level, count in levels.items() if count >= 0.02 * total)
    core = [level for level in common if level not in NEAR_CODES]
    is_even = len(common) > 2 and len(set(np.diff(common))) == 1
    if total < MANY or len(levels) < 3 or is_even or not 1 < len(core) <= 3:
        return {}
    if max(np.diff(core)) < 4 or not 5 < max(levels) <= max(NEAR_CODES):
        return {}
    yes, no = sorted(sorted(core, key=levels.__getitem__)[-2:])
    return {str(level): {yes: "yes", no: "no"}.get(level, "unknown") for level in sorted(levels)}
