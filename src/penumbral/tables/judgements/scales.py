"""From a question's profile to all that is needed to read it again: scale, direction and codes."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from penumbral.arrays import Floats
from penumbral.origin import Kind, Question
from penumbral.tables.judgements.cells import has_words, meaning_of, numbers_of
from penumbral.tables.judgements.choices import options_in
from penumbral.tables.judgements.codes import MANY, codes_for
from penumbral.tables.judgements.facts import Facts
from penumbral.tables.judgements.plan import CHOICES, Settings
from penumbral.tables.judgements.profiles import BATTERY, Profile
from penumbral.tables.judgements.vocabulary import (
    HIGHEST_RATING,
    USUAL_TOPS,
    VOTES,
    Wording,
    answer_key,
    direction_of,
    is_no_answer,
    is_unknown,
    roughly,
    whole_number,
)
from penumbral.tables.table import each_column
from penumbral.tables.words import folded

_MARGIN = 0.05
"""The memberships of the smallest and the largest usual measurement are this far from 0 and 1."""
_TAIL = 0.02
"""The share of a criterion's measurements, at either end, that may be outliers."""
_FENCES = ((20, 0.5), (5, 5.0))
"""From so many measurements, an outlier lies so many times the others' range beyond them."""
_OWN_WORDS = 200
"""With so many answers, a battery in words shows which levels it offered."""
_MOST_NAMED_LEVELS = 1_000
"""The levels of a longer scale are not listed."""
_THIN = 0.03
"""Where fewer than this share give a question's last answer, its scale may well go on."""


def questions_of(
    criteria: Sequence[Profile], settings: Settings, reverse: Collection[Facts] = ()
) -> list[Question]:
    """Settle each criterion's scale, codes or options. Those in ``reverse`` run downward."""
    rated = [profile for profile in criteria if profile.kind is Kind.RATING]
    low, high = settings.scale or (1, 0)
    spans = _number_scales([p for p in rated if p.in_numbers and not p.scale])
    words = _word_scales([p for p in rated if p.wording], high - low + 1)
    # Zero abstains only in a file that has a −1.
    has_minus = any(-1 in p.levels for p in criteria if p.kind is Kind.VOTE and p.in_numbers)

    def question(profile: Profile) -> Question:
        is_told = profile.facts in reverse
        if profile.kind is Kind.RATING and profile.in_numbers:
            return _rating_in_numbers(profile, profile.scale or spans[profile], is_told)
        if profile.kind is Kind.VOTE:
            found = _vote(profile, has_minus)
        elif profile.kind is Kind.RATING:
            found = _rating_in_words(profile, words[profile])
        elif profile.kind is Kind.MEASUREMENT:
            numbers = numbers_of(profile.facts, found := as_measurement(profile)).by_row()
            found = replace(
                found, ends=measured_ends(numbers, not settings.policy.keeps_every_number)
            )
        else:
            return (
                as_choice(profile) if profile.kind in CHOICES else _question(profile, Kind.DEGREES)
            )
        if not is_told:
            return found
        # Turned round, "agree" is no longer the side of yes. Of coded votes, the code was wrong.
        answers = found.answers[::-1] if profile.kind is Kind.RATING else found.answers
        return replace(found, answers=answers, is_reversed=True, is_directed=not profile.wording)

    is_slow = any(profile.kind is Kind.MEASUREMENT for profile in criteria)
    return each_column(question, criteria) if is_slow else list(map(question, criteria))


def _question(
    profile: Profile,
    kind: Kind,
    answers: Sequence[str] = (),
    meanings: Mapping[str, float | None] | None = None,
    ends: tuple[float, float] | None = None,
) -> Question:
    """Codes for "not known" are kept; the usual words for it need not be."""
    facts = profile.facts
    unknown = [c for c, text in profile.said.items() if text is None and not is_no_answer(c)]
    return Question(
        name=facts.name,
        text=facts.text,
        kind=kind,
        criteria=(facts.text,),
        answers=tuple(answers),
        ends=ends,
        meanings={**(meanings or {}), **dict.fromkeys(map(answer_key, unknown))},
        separator=profile.separator,
        columns=facts.ticked,
    )


def _by_cell(profile: Profile, numbers: Mapping[str, int]) -> dict[str, float | None]:
    """Give each cell the number of the word that it says."""
    said = {answer_key(cell): folded(text) for cell, text in profile.said.items() if text}
    return {cell: numbers[word] for cell, word in said.items() if word in numbers}


def _recoded(profile: Profile) -> dict[str, float | None]:
    """Return the numbers that codes have put in the place of cells."""
    said = {cell: roughly(text) for cell, text in profile.said.items() if text and text != cell}
    return {answer_key(cell): number for cell, number in said.items() if np.isfinite(number)}


def _vote(profile: Profile, has_minus: bool) -> Question:
    meanings = _by_cell(profile, VOTES)
    if profile.in_numbers:
        meanings = {"1": 1, "0": 0, "-1": -1} if has_minus else {"1": 1, "0": -1}
        meanings |= {cell: meanings.get(f"{n:g}") for cell, n in _recoded(profile).items()}
    return _question(profile, Kind.VOTE, ("yes", "abstain", "no"), meanings)


def _rating_in_words(profile: Profile, levels: Mapping[str, int]) -> Question:
    written = {folded(text): text for text in profile.answers}
    names = {level: written.get(word, word.capitalize()) for word, level in levels.items()}
    answers = [names[level] for level in sorted(names)]
    meanings = {**levels, **_by_cell(profile, levels)}
    return _question(profile, Kind.RATING, answers, meanings, (0.5, len(answers) + 0.5))


def _rating_in_numbers(profile: Profile, span: tuple[int, int], is_told: bool) -> Question:
    """Labels give the direction. Without any, more is taken to be more."""
    (low, high), labels = span, profile.labels
    direction = direction_of(labels[min(labels)], labels[max(labels)]) if len(labels) > 1 else None
    is_reversed = is_told or direction == -1
    levels = range(low, high + 1) if high - low < _MOST_NAMED_LEVELS else range(0)
    answers = [
        f"{n} {labels.get(low + high - n if is_reversed else n, '')}".strip() for n in levels
    ]
    question = _question(profile, Kind.RATING, answers, _recoded(profile), (low - 0.5, high + 0.5))
    return replace(
        question, is_reversed=is_reversed, is_directed=direction != (1 if is_told else 0)
    )


def as_measurement(profile: Profile) -> Question:
    return _question(profile, Kind.MEASUREMENT, meanings=_recoded(profile))


def as_choice(profile: Profile) -> Question:
    """Take any answers as options, in the order of their numbers, levels or letters."""
    said: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for cell, count in profile.facts.seen.items():
        for part in options_in(cell, profile.separator):
            if (text := profile.said.get(cell, None if is_unknown(part) else part)) is not None:
                said[answer_key(part)] = text
                counts[text] += count
    spellings: dict[str, str] = {}
    for text in sorted(counts, key=lambda text: (-counts[text], text)):
        spellings.setdefault(answer_key(text), text)
    ranks = profile.wording.ranks if profile.wording else {}

    def place(key: str) -> tuple[float, str]:
        digits = key[: len(key) - len(key.lstrip("0123456789"))][:15]
        whole = whole_number(key) or whole_number(digits)
        return whole[0] if whole else ranks.get(folded(key), np.inf), key

    def shown(key: str) -> str:
        is_bare = (whole := whole_number(key)) and not whole[1]
        return (
            profile.labels.get(whole[0], key)
            if whole and is_bare
            else " ".join(spellings[key].split())
        )

    places = {key: at for at, key in enumerate(sorted(spellings, key=place))}
    meanings = {cell: places[answer_key(text)] for cell, text in said.items()}
    kind = Kind.CHOICES if profile.separator else Kind.CHOICE
    return _question(profile, kind, list(map(shown, places)), meanings)


def adapted(known: Mapping[Profile, Question], settings: Settings) -> dict[Profile, Question]:
    """Return an earlier table's questions with what a later table's own words and codes mean."""
    worded = defaultdict(list)
    for profile, question in known.items():
        if question.kind is Kind.RATING and profile.wording and not has_words(question):
            worded[len(question.answers)].append(profile)
    levels = {
        profile: scale
        for size, profiles in worded.items()
        for profile, scale in _word_scales(profiles, size).items()
        if max(scale.values()) == size
    }
    return {p: _adapted(question, p, levels.get(p, {}), settings) for p, question in known.items()}


def _adapted(
    question: Question, profile: Profile, levels: Mapping[str, int], settings: Settings
) -> Question:
    meanings = dict(question.meanings)
    if question.kind is Kind.RATING and question.ends and not has_words(question):
        labelled = [whole_number(answer.replace(" ", " - ", 1)) for answer in question.answers]
        levels = {
            **levels,
            **{folded(each[1]): at for at, each in enumerate(labelled, 1) if each and each[1]},
        }
        # Meanings are numbers as the first table wrote them, before they are reversed.
        low, high = question.ends[0] - 0.5, question.ends[1] + 0.5
        numbers = {
            w: round(high - at if question.is_reversed else low + at) for w, at in levels.items()
        }
        meanings |= _by_cell(profile, numbers)
    if question.kind not in CHOICES:
        unknown = (answer_key(cell) for cell, text in profile.said.items() if text is None)
        meanings |= dict.fromkeys(
            key for key in unknown if key not in meanings and not is_no_answer(key)
        )
    is_closed = question.kind is not Kind.MEASUREMENT and (not question.ends or has_words(question))
    new = {answer_key(code): text for code, text in settings.codes.items() if is_closed}
    new = {code: text for code, text in new.items() if code not in question.meanings}
    for code, text in (new | codes_for(profile.facts, settings.codes)).items():
        number = meaning_of(text, question)
        number = roughly(text) if number is None and not is_closed else number
        if is_no_answer(text) or (number is not None and np.isfinite(number)):
            meanings[code] = None if is_no_answer(text) else number
    return replace(question, meanings=meanings)


def with_criteria_named(questions: Sequence[Question], labels: Mapping[str, str]) -> list[Question]:
    """Name the criteria by the questions' texts, with a column's name where two texts are equal."""
    texts = [labels.get(question.name, question.text) for question in questions]
    counts = Counter(texts)
    named = []
    for question, own in zip(questions, texts, strict=True):
        text = own if counts[own] == 1 or own == question.name else f"{own} ({question.name})"
        options = tuple(f"{text}: {answer}" for answer in question.answers)
        named.append(
            replace(question, text=text, criteria=options if question.kind in CHOICES else (text,))
        )
    return named


def _number_scales(ratings: Sequence[Profile]) -> dict[Profile, tuple[int, int]]:
    """Give ratings in numbers their scales: from 1, from 0, or symmetric about 0.

    Questions share a larger scale if their answers only happen to stop short of its ends.
    """
    groups = defaultdict(list)
    for profile in ratings:
        levels = [*profile.levels, *profile.labels] or [1]
        groups[max(map(abs, levels)), int(np.sign(min(levels)))].append(profile)
    scales: list[tuple[int, int, list[Profile]]] = []
    for (top, start), group in sorted(groups.items(), key=lambda own: (-own[0][0], own[0][1])):
        larger = (scale[2] for scale in reversed(scales) if _stops_short(group, top, start, *scale))
        if (others := next(larger, None)) is None:
            scales.append((top, start, group))
        else:
            others += group
    found: dict[Profile, tuple[int, int]] = {}
    for top, _, group in scales:
        low = min(
            1, *(level for profile in group for level in (1, *profile.levels, *profile.labels))
        )
        found |= dict.fromkeys(group, (-top, top) if low < 0 else (low, max(top, low + 1)))
    return found


def _stops_short(
    group: list[Profile], top: int, start: int, larger: int, first: int, others: list[Profile]
) -> bool:
    """Whether questions that run from ``start`` to ``top`` are on the larger scale of others."""
    if larger > HIGHEST_RATING >= top or any(profile.labels for profile in group):
        return False
    counts = [profile.count for profile in group]
    if max(counts) < MANY / 2:
        is_usual = top == min(USUAL_TOPS) or (
            top in USUAL_TOPS and all(p.facts.stem for p in group)
        )
        is_other = top < larger - 2 or (start > 0 > first and len(group) >= BATTERY)
        return not (is_usual and is_other and sum(counts) >= MANY / 2)
    stems = {profile.facts.stem for profile in others} - {""}
    if all(profile.facts.stem in stems for profile in group) and larger <= max(
        top + 2, *USUAL_TOPS
    ):
        return True

    def is_reached(level: int) -> bool:
        at_end = ((p.levels[level] + p.levels[-level] * (level != 0), p.count) for p in group)
        return any(given > 1 and given >= _THIN * count for given, count in at_end)

    if start != first and (start < first or is_reached(start)):
        return False
    if top == larger or top in (8, 9):
        return True
    is_next = larger - top == 1 and len(group) <= len(others)
    is_next &= all(profile.levels[top] < MANY for profile in group)
    return len(group) < BATTERY and (is_next or not is_reached(top))


def _word_scales(ratings: Sequence[Profile], size: int) -> dict[Profile, dict[str, int]]:
    """Give ratings in words their levels from 1, by word, also those that nobody chose."""
    answers: Counter[tuple[Wording | None, str]] = Counter()
    for profile in ratings:
        answers[profile.wording, profile.facts.stem] += profile.count
    pools = defaultdict(list)
    for profile in ratings:
        has_own = answers[profile.wording, profile.facts.stem] >= _OWN_WORDS
        pools[profile.wording, profile.facts.stem if has_own else ""].append(profile)
    found: dict[Profile, dict[str, int]] = {}
    for (wording, _), pool in pools.items():
        assert wording is not None
        words = sorted(frozenset().union(*(profile.words for profile in pool)))
        ranks = wording.levels(words, size)
        usual = {rank: word for word, rank in reversed([*wording.ranks.items()])}
        scale = {word: ranks.index(wording.ranks[word]) + 1 for word in words}
        unchosen = {usual[r]: at for at, r in enumerate(ranks, 1) if at not in scale.values()}
        found |= dict.fromkeys(pool, scale | unchosen)
    return found


def measured_ends(numbers: Floats, is_robust: bool) -> tuple[float, float]:
    """Return the values at membership 0 and 1, so that the range lies from 0.05 to 0.95.

    A robust range leaves out the few measurements that lie far beyond all others.

    >>> ends = measured_ends(np.array([*range(10, 101, 3), 5_000.0]), is_robust=True)
    >>> np.round(ends).tolist()
    [5.0, 105.0]
    """
    # Halves, since the difference of two huge numbers can overflow.
    low, high = np.fmin.reduce(numbers) / 2, np.fmax.reduce(numbers) / 2
    if is_robust and low < high:
        low, high = _usual_range(numbers) / 2
    with np.errstate(over="ignore"):
        margin = (high - low) * _MARGIN / (1 - 2 * _MARGIN)
        ends = np.clip([2 * (low - margin), 2 * (high + margin)], *np.nan_to_num([-np.inf, np.inf]))
    return float(ends[0]), float(ends[1])


def _usual_range(numbers: Floats) -> Floats:
    count = len(numbers) - np.count_nonzero(np.isnan(numbers))
    tail = max(1, int(_TAIL * count))
    lows, highs = _smallest(numbers, tail + 1), -_smallest(-numbers, tail + 1)
    fence = next((times for least, times in _FENCES if count >= least), None)
    with np.errstate(over="ignore"):
        if fence is not None and (reach := fence * (highs[-1] - lows[-1])) > 0:
            lows, highs = lows[lows >= lows[-1] - reach], highs[highs <= highs[-1] + reach]
    return np.array([lows[0], highs[0]])


def _smallest(numbers: Floats, count: int) -> Floats:
    """Return the smallest numbers in order. A sample tells which few need sorting."""
    sample = np.sort(numbers[:: max(1, len(numbers) // 2_000)])
    candidates = numbers[
        numbers <= sample[min(2 * count * len(sample) // len(numbers) + 10, len(sample) - 1)]
    ]
    return np.sort(candidates if len(candidates) >= count else numbers)[:count]
