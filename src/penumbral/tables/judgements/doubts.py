"""What the cells cannot tell: questions to the user, each in one message, and notes on guesses."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import groupby

import numpy as np

from penumbral.errors import InputError, Message, counted, listed, option
from penumbral.origin import Kind, Question
from penumbral.tables.judgements import headings
from penumbral.tables.judgements.cells import described
from penumbral.tables.judgements.codes import FAR_CODES, MANY, apparent_codes, inner_levels
from penumbral.tables.judgements.facts import Facts
from penumbral.tables.judgements.plan import CHOICES, Settings
from penumbral.tables.judgements.profiles import BATTERY, LONG_LIST, Profile, in_batteries
from penumbral.tables.judgements.vocabulary import (
    HIGHEST_RATING,
    USUAL_TOPS,
    answer_key,
    is_no_answer,
    whole_number,
)
from penumbral.tables.words import folded

_UNKNOWN = "unknown"
_NEGATIVE_CODES = ("-99", "-999", "-9999")
_MOST_SHOWN, _MOST_PROPOSED = 3, 12
"""How many doubtful cells a message quotes, and to how many it gives a meaning."""
_MOST_QUESTIONS, _MOST_BATTERIES = 50, 3
"""With more questions than these, on more scales than these, a survey has several subjects."""
_BATTERIES_SHOWN = 6
_AMOUNT = re.compile(r"[\d.,]+ ?[^\d,]{1,12}\d?")
"""A number with its unit."""


def refuse_many_batteries(criteria: Sequence[Profile]) -> None:
    """Groups on all of a large survey's subjects at once are groups on none."""
    together = in_batteries([profile for profile in criteria if profile.is_opinion])
    if len(criteria) <= _MOST_QUESTIONS or len({p.battery for p in together}) <= _MOST_BATTERIES:
        return
    runs = [list(run) for _, run in groupby(criteria, lambda profile: profile.battery)]
    runs = sorted(runs, key=len, reverse=True)
    runs = [run for run in runs if len(run) >= BATTERY] or runs[:1]
    names = [f"{run[0].facts.name}..{run[-1].facts.name}" for run in runs]
    shown = [f"{name} ({len(run)})" for name, run in zip(names, runs, strict=True)]
    more = f" and {len(runs) - _BATTERIES_SHOWN} more" if runs[_BATTERIES_SHOWN:] else ""
    raise InputError(
        f"{criteria[0].facts.table.title} has {len(criteria):,} questions on many scales. Its "
        f"largest batteries are {', '.join(shown[:_BATTERIES_SHOWN])}{more}. Name those that "
        f"should form the groups, such as {option('use', names[:1])}."
    )


def without_doubts(
    criteria: Sequence[Profile], settings: Settings
) -> tuple[list[Profile], list[Message]]:
    """Read plain codes for "no answer" as that, with a note. Ask about all else at once."""
    read, notes = _with_far_codes_read(criteria)
    guessed = [p for p in read if p.in_numbers and p.kind is not Kind.MEASUREMENT and not p.scale]
    levels: Counter[int] = Counter()
    for profile in guessed:
        levels.update(profile.levels)
    codes = {} if settings.policy.needs_order else apparent_codes(levels)
    rated = [p for p in guessed if p.kind is Kind.RATING and not (codes or p.is_labelled)]
    odd = {profile: profile.strays for profile in read}
    for profile, cells in (*_near_codes(rated), *_slips(rated)):
        odd[profile] += cells
    strays = _by_code({profile: cells for profile, cells in odd.items() if cells}, read)
    if not codes and not strays:
        return read, notes + _rare_zero_notes(rated)
    title, causes = criteria[0].facts.table.title, []
    if codes:
        *others, last = codes
        causes.append(f"{title}: {', '.join(others)} and {last} look like codes, not ratings.")
    for profile, cell in list(strays.values())[:_MOST_SHOWN]:
        cause = _cause(profile, cell)
        causes.append(cause.replace(f"{title}, row", "Row", 1) if causes else cause)
    if len(strays) > _MOST_SHOWN:
        causes.append(f"Nor can {counted(len(strays) - _MOST_SHOWN, 'other answer')} be read.")
    codes |= {code: _likely_meaning(*stray) for code, stray in strays.items()}
    doubtful = [profile for profile in read if odd[profile]] or guessed
    raise InputError(" ".join([*causes, *_remedies(codes, doubtful, settings)]))


def _with_far_codes_read(criteria: Sequence[Profile]) -> tuple[list[Profile], list[Message]]:
    """Among many ratings, 99 is no answer. Nor is −999 among measurements that are all positive."""
    if sum(profile.count for profile in criteria) < MANY:
        return list(criteria), []
    read, found = [], set()
    for profile in criteria:
        cells = {*profile.strays} & {*profile.cells_with(FAR_CODES)} if profile.strays else set()
        if profile.kind is Kind.MEASUREMENT:
            cells = {cell for cell in profile.facts.sample if cell.startswith("-")}
            cells = cells if len(cells) == 1 and answer_key(*cells) in _NEGATIVE_CODES else set()
        strays = tuple(cell for cell in profile.strays if cell not in cells)
        said = {**profile.said, **dict.fromkeys(sorted(cells))}
        read.append(replace(profile, said=said, strays=strays) if cells else profile)
        found |= set(map(answer_key, cells))
    note = f"Read {' and '.join(sorted(found))} among the answers as 'not known'."
    return read, [Message(note)] if found else []


def _near_codes(ratings: Sequence[Profile]) -> list[tuple[Profile, tuple[str, ...]]]:
    """Find an 8, a 9 or a −1 that a gap parts from the usual ratings, and from a column's own."""
    is_long = max((profile.count for profile in ratings), default=0) >= MANY
    users = Counter(level for profile in ratings for level in profile.levels)
    usual = {level for level, count in users.items() if not is_long or 2 * count >= len(ratings)}
    core = usual - {8, 9, -1}
    if len(core) < (2 if is_long and 8 not in usual else 3):
        return []
    codes = {-1} if min(core) == 1 and max(core) > 2 else set()
    # A few scores out of 9 may skip 6, 7 and 8 by chance.
    if sum(profile.count for profile in ratings) >= MANY and max(core) < 7:
        codes |= {8, 9}
    elif is_long and max(core) == 7 and 8 not in usual:
        codes.add(9)
    return [
        (profile, profile.cells_with(codes))
        for profile in ratings
        if all(level in codes or min(core) <= level <= max(core) for level in profile.levels)
        and len(profile.levels.keys() - codes) >= (2 if is_long else 1)
        and codes.isdisjoint(profile.labels)
    ]


def _slips(ratings: Sequence[Profile]) -> list[tuple[Profile, tuple[str, ...]]]:
    """Find a single cell past a top that many answers reach, and that its series keeps to."""
    at_top: Counter[int] = Counter()
    for levels in filter(None, (profile.levels for profile in ratings)):
        at_top[max(levels)] += levels[max(levels)]
    users = Counter(
        (p.facts.series, level) for p in ratings for level, n in p.levels.items() if n > 1
    )
    found = []
    for profile in ratings:
        *_, top, last = [0, 0, *sorted(levels := profile.levels)]
        is_past = levels[last] == 1 and (top in USUAL_TOPS or last > top + 1)
        is_past &= not any(users[profile.facts.series, n] for n in range(last, last + 2))
        is_end = top <= max(USUAL_TOPS) and at_top[top] >= MANY and levels[top] > 3
        if is_past and is_end and last > max(profile.labels, default=0):
            found.append((profile, profile.cells_with({last})))
    return found


def _rare_zero_notes(ratings: Sequence[Profile]) -> list[Message]:
    short = (p.levels for p in ratings if all(0 <= level <= 7 for level in p.levels))
    pooled = sum(short, Counter[int]())
    if not 0 < 10 * pooled[0] < pooled[1] or max(pooled) not in USUAL_TOPS:
        return []
    codes = option("codes", {"0": _UNKNOWN})
    return [Message(f"0 is rare among the ratings. If it means 'no answer', add {codes}.")]


def _by_code(
    odd: dict[Profile, tuple[str, ...]], criteria: Sequence[Profile]
) -> dict[str, tuple[Profile, str]]:
    """Return a doubtful cell by its code. One that is an answer elsewhere goes with its column."""
    answers = {
        str(level)
        for profile in (criteria if odd else ())
        for level in profile.levels
        if level not in inner_levels(profile.levels)
        and not {*profile.cells_with({level})} & {*odd.get(profile, ())}
    }
    found: dict[str, tuple[Profile, str, str]] = {}
    for profile, cells in odd.items():
        for cell in filter(profile.facts.seen.__contains__, cells):
            code = answer_key(cell) if whole_number(cell) else cell
            code = f"{profile.facts.name}:{code}" if code in answers else code
            found.setdefault(answer_key(code), (profile, cell, code))
    return {code: (profile, cell) for profile, cell, code in found.values()}


def _cause(profile: Profile, cell: str) -> str:
    if profile.in_numbers and cell in profile.cells_with({*FAR_CODES, 8, 9, -1}):
        return f"{profile.facts.first(cell)} looks like a code for 'no answer'."
    return f"{profile.facts.first(cell)} does not fit among its {profile.kind}s."


def _likely_meaning(profile: Profile, cell: str) -> str:
    """Take a word for the known one that it misspells, and anything else for no answer."""
    word, known = folded(cell), profile.wording.ranks if profile.wording else {}
    swapped = [other for other in known if sorted(other) == sorted(word)]
    return next(iter(swapped or get_close_matches(word, known, 1, 0.8)), _UNKNOWN)


def _remedies(codes: dict[str, str], doubtful: Sequence[Profile], settings: Settings) -> list[str]:
    names = [profile.facts.name for profile in doubtful]
    if len(codes) > _MOST_PROPOSED:
        return [f"Say what they mean with {option('codes')}, or add {settings.ignoring(names)}."]
    remedies = [f"Say what is meant, such as {option('codes', {**settings.codes, **codes})}."]
    numbers = [profile for profile in doubtful if profile.in_numbers]
    wholes = [whole[0] for code in codes if (whole := whole_number(code.rpartition(":")[2]))]
    if numbers and len(wholes) == len(codes):
        levels = [1, *wholes, *(level for profile in numbers for level in profile.levels)]
        if max(map(abs, levels)) <= HIGHEST_RATING:
            scale = option("scale", (min(levels), max(levels)))
            remedies.append(f"If these numbers are ratings, add {scale}.")
        elif settings.scale is None:
            remedies.append(f"If all are measurements, add {option('family', 'intuitionistic')}.")
    return remedies


def usable(profile: Profile, settings: Settings) -> Profile:
    """Return one of the user's own criteria with a kind that can count."""
    facts = profile.facts
    if profile.kind is Kind.TEXT and len(facts.seen) < min(profile.count, LONG_LIST):
        profile = profile.as_kind(Kind.CHOICE)
    is_unordered = profile.kind in CHOICES and settings.policy.needs_order
    if is_unordered or profile.kind in (Kind.TEXT, Kind.BOOKKEEPING):
        raise InputError(
            f"{facts.table.title}: {_shown(facts)} holds nothing that could count here. Take it "
            f"out of {option('use')}, or say what its words mean with {option('codes')} or "
            f"{option('terms')}."
        )
    return profile


def _shown(facts: Facts) -> str:
    return f"{facts.name!r} ({listed((cell[:40] for cell in facts.sample), 3)})"


def refuse_idle(chosen: Sequence[Profile], every: Sequence[Profile], settings: Settings) -> None:
    """Refuse a table without criteria, and options that have no effect on it."""
    title = every[0].facts.table.title
    if not (filled := [profile for profile in every if profile.kind is not Kind.EMPTY]):
        raise InputError(f"{title} has no answers: every cell is blank or unknown.")
    if not chosen:
        raise InputError(
            f"{title}: {_shown(filled[-1].facts)} holds no degrees, votes, ratings or numbers that "
            "count, and nor does any other column. If these words are judgements, give their "
            f"degrees with {option('terms')}, or their levels with {option('codes')}. "
            f"{option('use')} names the criteria."
        )
    meant = {text for text in settings.codes.values() if not is_no_answer(text)}
    is_coded = any(text in meant and text != cell for p in every for cell, text in p.said.items())
    may_be_elsewhere = settings.policy.has_second_table or settings.use or settings.background
    if meant and not is_coded and not (may_be_elsewhere or settings.compare):
        raise InputError(
            f"{option('codes', settings.codes)} explains the answers in no column of {title}. Give "
            "every code of a column its meaning, or leave it out."
        )
    numbers = [profile for profile in chosen if profile.in_numbers]
    off = [profile.facts.name for profile in numbers if profile.scale != settings.scale]
    is_worded = any(profile.kind is Kind.RATING and profile.wording for profile in chosen)
    if settings.scale and 2 * len(off) > len(numbers) and not is_worded:
        raise InputError(
            f"{title}: the numbers in {listed(off)} do not lie on "
            f"{option('scale', settings.scale)}. Correct that, or leave it out."
        )


def unranked_notes(others: Iterable[Profile], settings: Settings) -> list[Message]:
    """A ranking that lacks a criterion is wrong, so say which columns of words do not count."""
    worded = [p.facts for p in others if p.kind in (Kind.TEXT, Kind.CHOICE)]
    for facts in worded:
        if all(_AMOUNT.fullmatch(cell) or is_no_answer(cell) for cell in facts.sample):
            raise InputError(
                f"{facts.first(next(iter(facts.sample)))} is a number with a unit. Write the "
                f"numbers alone, or leave the column out with {settings.ignoring([facts.name])}."
            )
    names = [
        f.name for f in worded if not (headings.names_fact(f.text) or headings.names_id(f.text))
    ]
    note = (
        f"The words in {listed(names, len(names))} have no known order, and do not count. If they "
        f"should, give their levels with {option('codes')} or their degrees with {option('terms')}."
    )
    return [Message(note)] if names else []


def guess_notes(
    chosen: Sequence[Profile], questions: Sequence[Question], settings: Settings
) -> list[Message]:
    """Say what was assumed, and which option says otherwise."""
    notes = []
    own = list(zip(chosen, questions, strict=True))
    if rated := [q for p, q in own if q.kind is Kind.RATING and p.in_numbers and not p.scale]:
        scales = " and ".join(dict.fromkeys(map(described, rated)))
        other = f", and {option('family', 'intuitionistic')} reads them as measurements"
        notes.append(
            f"The numbers were read as {scales}. {option('scale')} sets another scale"
            f"{other * (not settings.policy.needs_order)}."
        )
    if open_ended := [q for p, q in own if p.labels and not (q.is_directed or q.is_reversed)]:
        low, *_, high = open_ended[0].answers
        notes.append(
            f"The labels of {listed((q.name for q in open_ended), 3)} do not say which end is the "
            f"most, such as {low!r} or {high!r}. If it is the first, add {option('reverse')}."
        )
    ends = [q.ends for q in questions if q.kind is Kind.MEASUREMENT and q.ends]
    if settings.family is None and ends and -0.06 < np.min(ends) <= np.max(ends) < 1.06:
        notes.append(
            "The numbers were read as measurements, each criterion scaled by its own range. If "
            f"they are memberships, add {option('family', 'fuzzy')}."
        )
    offered = [question.answers for question in questions if question.kind is Kind.CHOICE]
    if len(offered) > 2 and 3 * len(set().union(*offered)) <= sum(map(len, offered)):
        notes.append(
            f"Answers such as {listed(offered[0], 3)} were read as choices without an order. If "
            f"they are levels of a scale, number them with {option('codes')}, such as "
            f"{option('codes', {offered[0][0]: 1})}."
        )
    return list(map(Message, notes))
