"""What kind of answers each question has: by its own cells, and then by its company."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from penumbral.arrays import Floats
from penumbral.origin import Kind
from penumbral.tables.header import looks_like_number
from penumbral.tables.judgements.choices import list_separator
from penumbral.tables.judgements.codes import FAR_CODES, MANY, Labels, Said, looked_up
from penumbral.tables.judgements.facts import SHORT, Facts, Form, form_of
from penumbral.tables.judgements.plan import OPINIONS, Settings
from penumbral.tables.judgements.vocabulary import (
    HIGHEST_RATING,
    LOWEST_RATING,
    VOTES,
    VOTING,
    Wording,
    answer_key,
    is_answer,
    is_no_answer,
    roughly,
    whole_number,
    wordings,
    wordings_with,
)
from penumbral.tables.table import each_column
from penumbral.tables.words import folded

BATTERY = 3
"""This many questions with the same answers were asked together."""
SHORT_LIST, LONG_LIST = 12, 300
"""A choice has few options, or many short ones that each recur, such as countries."""

_SLIPS = 0.02
"""The share of a question's answers that may be slips; and one always may."""
_SLIDER_TOP = 100
_ANSWER_CODE = re.compile(r"([A-Za-z]{1,2})0*([1-9]|10)")
"""A level as some programs write it: A1 or AO03."""


@dataclass(frozen=True, eq=False)
class Profile:
    """A question's answers as they are meant, and their kind."""

    facts: Facts
    kind: Kind
    said: Said = field(default_factory=dict)
    labels: Labels = field(default_factory=dict)
    """Those of its battery, by their numbers."""
    wording: Wording | None = None
    """The scale of answers in words."""
    separator: str | None = None
    strays: tuple[str, ...] = ()
    """Cells that keep it from being the votes or ratings that it otherwise is."""
    scale: tuple[int, int] | None = None
    """Its lowest and its highest rating, where the user or its battery says so."""

    @property
    def count(self) -> int:
        return self.facts.count

    @property
    def in_numbers(self) -> bool:
        return self.wording is None and self.kind in (*OPINIONS, Kind.MEASUREMENT)

    @property
    def is_labelled(self) -> bool:
        """Whether every number in it has a label, as the codes of a choice have."""
        return bool(self.labels) and self.levels.keys() <= self.labels.keys()

    @cached_property
    def is_opinion(self) -> bool:
        """Among a few numbers, a large one is as likely a measurement as a slip."""
        if self.strays and self.in_numbers and self.count < MANY:
            return len(self.strays) == len(self.cells_with(FAR_CODES))
        return self.kind in OPINIONS

    @property
    def is_flag(self) -> bool:
        """Whether it is a vote, or has two codes where a rating would have more levels."""
        is_coded = self.kind is Kind.RATING and self.count >= MANY and not self.scale
        return self.kind is Kind.VOTE or (is_coded and self.top == 2 == len(self.levels))

    @cached_property
    def answers(self) -> Counter[str]:
        """How often each answer that fits was given."""
        counts: Counter[str] = Counter()
        for cell, answer in self.said.items():
            if answer is not None and cell not in self.strays:
                counts[answer] += self.facts.seen.get(cell, 0) if self.facts.is_few else 0
        return counts

    @cached_property
    def levels(self) -> Counter[int]:
        """How often each whole number that fits was given."""
        counts: Counter[int] = Counter()
        for answer, count in self.answers.items():
            if whole := whole_number(answer):
                counts[whole[0]] += count
        return counts

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(map(folded, self.answers))

    @cached_property
    def top(self) -> int:
        """The highest level, passing over a lone slip and a code such as 9 after 1 to 5."""
        usual = {abs(n) for n, count in self.levels.items() if count != 1 or self.count < MANY}
        if max(usual - {8, 9}, default=0) in range(2, 7):
            usual -= {8, 9}
        return max(usual | self.labels.keys(), default=0)

    @cached_property
    def battery(self) -> Hashable:
        """What it has in common with the questions that were asked with it."""
        if self.kind is not Kind.RATING or self.wording:
            return self.kind, self.wording
        if self.scale or self.count < MANY / 2:
            return self.kind, self.scale
        if self.is_labelled:
            return self.kind, tuple(self.labels.values())
        return self.kind, self.top, min(self.levels, default=0) < -1

    @cached_property
    def values(self) -> Floats:
        """The answers in some rows as numbers that keep their order, to compare with others'."""
        rows = slice(None, None, len(self.facts) // SHORT + 1)
        if self.kind is Kind.MEASUREMENT or not self.facts.is_few:
            return self.facts.numbers[rows].clip(-1e100, 1e100)
        ranks = self.wording.ranks if self.wording else {}
        texts, codes = self.facts.spelled
        said = ["" if cell in self.strays else self.said.get(cell) or "" for cell in texts]
        numbers = [ranks.get(folded(t), (whole_number(t) or [roughly(t)])[0]) for t in said]
        return np.array([*numbers, np.nan], dtype=float)[codes[rows]]

    def is_named(self, names_it: Callable[[str], bool]) -> bool:
        return names_it(self.facts.name) or names_it(self.facts.text)

    def cells_with(self, numbers: Collection[int]) -> tuple[str, ...]:
        wholes = ((cell, whole_number(answer or "")) for cell, answer in self.said.items())
        return tuple(cell for cell, whole in wholes if whole and whole[0] in numbers)

    def as_kind(self, kind: Kind) -> "Profile":
        return replace(self, kind=kind, strays=())


def profiles_of(columns: Sequence[Facts], settings: Settings) -> list[Profile]:
    """Judge each question by its cells, and then let its company correct it."""
    if columns and columns[0].degrees:
        return [Profile(f, Kind.DEGREES if f.has_degrees else Kind.EMPTY) for f in columns]
    each_column(lambda facts: facts.form, columns)
    meanings = looked_up(columns, settings.codes)
    found = [_profile(facts, *own, settings) for facts, own in zip(columns, meanings, strict=True)]
    for correct in (_with_wordings, _with_other_ratings, _with_low_ratings):
        corrected = correct(found, settings)
        found = [corrected.get(profile, profile) for profile in found]
    return found


def in_batteries(opinions: Sequence[Profile]) -> list[Profile]:
    company = Counter(profile.battery for profile in opinions)
    return [profile for profile in opinions if company[profile.battery] >= BATTERY]


def _profile(facts: Facts, said: Said, labels: Labels, settings: Settings) -> Profile:
    form = facts.form
    is_rated = any(is_answer(c) and folded(c) not in VOTES for c in facts.sample if facts.terms)
    if form is Form.TERMS or (form is Form.WORDS and is_rated):
        return Profile(facts, Kind.DEGREES)
    if form is Form.EMPTY and not settings.codes:
        return Profile(facts, Kind.EMPTY)
    if facts.are_stamps:
        return Profile(facts, Kind.BOOKKEEPING)
    if separator := list_separator(facts):
        return Profile(facts, Kind.CHOICES, separator=separator)
    if form is Form.TUPLES:
        return Profile(facts, Kind.DEGREES)
    profile = Profile(facts, Kind.MEASUREMENT, said, labels)
    if facts.is_few and any(cell != text for cell, text in said.items()):
        form = form_of({answer: count for answer, count in profile.answers.items() if count})
    if form is Form.NUMBERS:
        return (settings.scale and _on_scale(profile, settings.scale)) or _in_numbers(profile)
    if form is Form.WORDS and facts.is_few:
        return replace(profile, kind=Kind.VOTE, wording=VOTING)
    return replace(profile, kind=Kind.EMPTY if form is Form.EMPTY else _kind_of_text(facts))


def _kind_of_text(facts: Facts) -> Kind:
    """Cells that recur are the options of a choice."""
    options = len(facts.seen) if facts.is_few else facts.cells.n_unique()
    if options <= SHORT_LIST:
        is_mostly_blank = 2 * facts.count < len(facts)
        return Kind.CHOICE if options * (3 if is_mostly_blank else 1) < facts.count else Kind.TEXT
    are_short = sum(len(cell.split()) for cell in facts.sample) < 4 * len(facts.sample)
    is_list = options <= LONG_LIST and facts.count >= (3 if are_short else 10) * options
    return Kind.CHOICE if is_list else Kind.TEXT


def _in_numbers(profile: Profile) -> Profile:
    """Small whole numbers may be votes or ratings, also with codes or a slip among them."""
    facts = profile.facts
    levels = [n for n in profile.levels if LOWEST_RATING <= n <= HIGHEST_RATING]
    if not levels or not facts.is_few:
        return profile
    fitting, codes = profile.cells_with(set(levels)), profile.cells_with(FAR_CODES)
    others = [c for c, text in profile.said.items() if text is not None and c not in fitting]
    between = [cell for cell in others if min(levels) < roughly(cell) < max(levels)]
    slips = [cell for cell in others if cell not in between and cell not in codes]

    def count(cells: Sequence[str]) -> int:
        return sum(facts.seen.get(cell, 0) for cell in cells)

    words = count([cell for cell in slips if not looks_like_number(cell)])
    is_mostly_whole = count(between) <= (0.2 * profile.count if max(levels) > 1 else 0)
    are_slips = count(slips) - words <= max(1, _SLIPS * profile.count)
    # A count thins out and runs on, whereas a scale ends where many still answer.
    runs_on = any(0 < roughly(cell) - max(levels) <= 5 for cell in slips)
    runs_on &= profile.levels[max(levels)] < 0.05 * profile.count
    if (
        is_mostly_whole
        and are_slips
        and count(fitting) > count(slips)
        and not (runs_on or codes[4:])
    ):
        kind = Kind.VOTE if -1 <= min(levels) <= max(levels) <= 1 else Kind.RATING
        return replace(profile, kind=kind, strays=(*slips, *codes))
    is_choice = words > _SLIPS * profile.count + 1 and _kind_of_text(facts) is Kind.CHOICE
    return profile.as_kind(Kind.CHOICE) if is_choice else profile


def _on_scale(profile: Profile, scale: tuple[int, int]) -> Profile | None:
    """Take numbers as ratings on the user's scale, if all do lie on it but for a code or two."""
    facts, (low, high) = profile.facts, scale
    if facts.is_few:
        said = {cell: whole_number(t) or [roughly(t)] for cell, t in profile.said.items() if t}
        outside = [cell for cell, number in said.items() if not low <= number[0] <= high]
    else:
        numbers = np.unique(facts.numbers[(facts.numbers < low) | (facts.numbers > high)])
        keys = set(map(answer_key, map(str, numbers[:9].tolist()))) - profile.said.keys()
        outside = [c for c in facts.seen if answer_key(c) in keys] if 0 < len(keys) < 3 else [*keys]
    beyond = {whole[0] for cell in outside if (whole := whole_number(cell))}
    if len(outside) - len(beyond & FAR_CODES) > 2:
        return None
    if outside and 2 * sum(facts.seen.get(cell, 0) for cell in outside) > profile.count:
        return None
    return replace(profile, kind=Kind.RATING, strays=tuple(outside), scale=scale)


def _with_wordings(profiles: Sequence[Profile], settings: Settings) -> dict[Profile, Profile]:
    """Give each question, among the scales that have its words, the one that suits most others."""
    known = {p: frozenset(filter(is_answer, p.words)) for p in profiles if p.wording}
    every = frozenset().union(*known.values()) - {"none"}
    is_likert = every <= {"agree", "neutral", "disagree"} and ("neutral" in every or settings.scale)
    support = Counter(wording for words in known.values() for wording in wordings_with(words))

    def likeliest(words: frozenset[str]) -> Wording:
        if every <= VOTES.keys() and not is_likert:
            return VOTING
        fitting = wordings_with(words) or (*wordings(), VOTING)
        return max(fitting, key=lambda each: (len(words & each.ranks.keys()), support[each]))

    chosen = {profile: likeliest(words) for profile, words in known.items()}
    company = Counter(chosen.values())

    def worded(profile: Profile, wording: Wording) -> Profile:
        odd = {c: t for c, t in profile.said.items() if t and folded(t) not in wording.ranks}
        strays = tuple(cell for cell, text in odd.items() if not is_no_answer(text))
        said = {**profile.said, **dict.fromkeys(odd.keys() - strays)}
        slips = sum(profile.facts.seen.get(cell, 0) for cell in strays)
        # "Yes", "No" and "Later" are a choice, unless other questions have that scale.
        if company[wording] < BATTERY and slips > max(1, _SLIPS * profile.count):
            return replace(profile, kind=_kind_of_text(profile.facts), wording=None)
        kind = Kind.VOTE if wording is VOTING else Kind.RATING
        return replace(profile, kind=kind, said=said, wording=wording, strays=strays)

    return {profile: worded(profile, wording) for profile, wording in chosen.items()}


def _with_other_ratings(profiles: Sequence[Profile], settings: Settings) -> dict[Profile, Profile]:
    """The parts of one question hold ratings if all run from 0 to 100, or from A1 to A5."""
    runs = defaultdict(list)
    for profile in () if settings.policy.needs_order and not settings.use else profiles:
        runs[profile.facts.stem, profile.kind].append(profile)
    found: dict[Profile, Profile] = {}
    for (stem, kind), run in runs.items():
        if not stem or len(run) < BATTERY:
            continue
        if kind is Kind.MEASUREMENT and _are_sliders(run):
            found |= {p: replace(p, kind=Kind.RATING, scale=(0, _SLIDER_TOP)) for p in run}
        elif kind is Kind.CHOICE and (levels := _coded_levels(run)):
            for each in run:
                said = {cell: levels.get(text or "") for cell, text in each.said.items()}
                found[each] = replace(each, kind=Kind.RATING, said=said)
    return found


def _are_sliders(run: Sequence[Profile]) -> bool:
    if not all(cell.isdigit() for profile in run for cell in profile.facts.sample):
        return False
    numbers = np.concatenate([profile.facts.numbers for profile in run]) / _SLIDER_TOP
    return bool(np.fmin.reduce(numbers) <= 0.1 and 0.9 <= np.fmax.reduce(numbers) <= 1)


def _coded_levels(run: Sequence[Profile]) -> dict[str, str]:
    codes = [_ANSWER_CODE.fullmatch(answer) for profile in run for answer in profile.answers]
    is_coded = None not in codes and len({code[1] for code in codes if code}) == 1
    return {code[0]: code[2] for code in codes if code and is_coded}


def _with_low_ratings(profiles: Sequence[Profile], _: Settings) -> dict[Profile, Profile]:
    """Among ratings in numbers, a column where nobody went past 1 may hold ratings too."""
    numbers = [profile for profile in profiles if profile.in_numbers]
    rated = [p for p in numbers if p.kind is Kind.RATING and p.is_opinion]
    votes = [profile for profile in numbers if profile.kind is Kind.VOTE]
    if not rated or len(votes) >= max(BATTERY, 1.5 * len(rated)):
        return {}
    lowest = min(min(profile.levels, default=0) for profile in rated)
    series = {profile.facts.series for profile in rated} - {""}
    return {
        p: replace(p, kind=Kind.RATING)
        for p in votes
        if p.count < MANY or p.labels or (p.facts.series in series and min(p.levels) >= lowest)
    }
