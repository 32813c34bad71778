"""What a cell says: a number, a vote, a level of a usual scale, or that there is no answer."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from math import nan

from penumbral.tables.words import MISSING, folded

LOWEST_RATING, HIGHEST_RATING = -5, 10
"""Whole numbers between these may be ratings."""
USUAL_TOPS = (5, 7)
"""Where most short scales end."""

_WHOLE = re.compile(r"[-+−]?([0-9]{1,15}([.,](00?|0{4,}))?|[0-9](\.[0-9]+)?[eE]\+0[0-9])")
"""A number that may be whole, as programs write it. 3.000 could be three thousand."""
_LABELLED = re.compile(
    r"(?P<number>-?[0-9][0-9]?)(?: ?[-–=:.)(] ?(?P<label>[^\W\d].*?)\)?| stars?|\s+(?P<word>\D+))"
    r"|(?P<before>[^\W\d]\D*?)(?: \(|\n)(?P<last>-?[0-9][0-9]?)\)?",
    re.DOTALL,
)
"""A number with its label: "5 - Strongly agree", "5 Agree" or "Strongly agree (5)"."""


def _ranked(levels: str, first: int = 0) -> dict[str, int]:
    return {
        word: rank
        for rank, words in enumerate(levels.split(" < "), first)
        for word in words.split(", ")
    }


VOTES = _ranked(
    "no, n, nay, against, disagree, oppose, reject, false, nein, non, nee, não"
    " < abstain, abstained, abstention, a, pass, present, maybe, neutral, undecided, enthaltung"
    ", uncertain"
    " < yes, y, yea, aye, for, in favour, in favor, agree, support, approve, true, ja, oui, sí"
    ", sim",
    first=-1,
)
"""Each word's vote: −1 against, 0 abstaining, 1 for."""

_NO_ANSWER = re.compile(
    r"absent|excused|skipped|refus(ed|al)|dk|dk na|unsure|inapplicable|iap|inap|nap|niu"
    r"|keine angabe|weiss nicht|verweigert|ne sa(it|is) pas|nsp|sans réponse|weet (ik )?niet|ns nc"
    r"|ns nr|(no|não) (sabe|sei|sé|contesta|responde(u)?)( .*)?|recusa|non (sa|so|risponde)"
    r"|no (vote|answer|response|opinion|experience|basis)( .*)?|(n a )?not (applicable|relevant).*"
    r"|not (voting|answered|asked|sure|displayed|shown)( .*)?|does(n t| not) apply.*"
    r"|(i )?(don ?t|do not|did not|didn t) (know|vote|use|remember)( .*)?"
    r"|(i )?(can t|cannot|unable to) (say|choose|judge|rate|answer)( .*)?"
    r"|(i )?(haven t|have not|have never) (used|tried)( .*)?"
    r"|(i )?(d |would )?(prefer not to|rather not|decline to) \w+"
)
"""Ways to give no answer, folded."""


@lru_cache(maxsize=10_000)
def is_no_answer(text: str) -> bool:
    return text.lower() in MISSING or _NO_ANSWER.fullmatch(folded(text[:200])) is not None


@dataclass(frozen=True, eq=False)
class Wording:
    """Words in order. A questionnaire uses the core levels, and may add any of the others."""

    ranks: Mapping[str, int]
    core: frozenset[int]
    mirrored: bool = False

    def levels(self, words: Iterable[str], size: int = 0) -> list[int]:
        """Return the ranks of the scale on which these words were given.

        A two-sided scale of a stated ``size`` may have a middle, or a strength, that nobody chose.
        """
        ranks = {self.ranks[word] for word in words} | self.core
        if not self.mirrored:
            return sorted(ranks)
        strengths = {abs(rank) for rank in ranks}
        # "Strongly agree" implies a plainer way to agree.
        if not any(0 < strength <= _PLAIN for strength in strengths):
            strengths.add(_PLAIN)
        stated = strengths | {0} if size % 2 else set(strengths)
        for unseen in map(_STRENGTHS.__getitem__, ("strongly", "", "somewhat")):
            if len(stated - {0}) < size // 2:
                stated.add(unseen)
        return _both_sides(stated if len(_both_sides(stated)) == size else strengths)


VOTING = Wording(VOTES, frozenset())


def _both_sides(strengths: set[int]) -> list[int]:
    return sorted(strengths | {-strength for strength in strengths})


_STRENGTHS = _ranked(
    "slightly, a little, mildly < somewhat, tend to, rather, partly, partially, fairly"
    " < moderately, mostly, quite <  < strongly, very, highly"
    " < very strongly, extremely, completely, totally, entirely, fully, definitely, absolutely",
    first=1,
)
_PLAIN = _STRENGTHS[""]


def _two_sided(negatives: str, positive: str, middles: str = "") -> Wording:
    ranks = _ranked(f"neutral, neither, undecided, {middles}".rstrip(", "))
    for negative in negatives.split(", "):
        for first, second in ((negative, positive), (positive, negative)):
            ranks |= {f"neither {first} {link} {second}": 0 for link in ("nor", "or")}
        for word, sign in ((negative, -1), (positive, 1)):
            for adverb, strength in _STRENGTHS.items():
                for phrase in (f"{adverb} {word}", f"{word} {adverb}"):
                    ranks[phrase.strip()] = sign * strength
    return Wording(ranks, frozenset(), mirrored=True)


def _one_sided(levels: str) -> Wording:
    """A level in brackets counts only where somebody chose it."""
    core = frozenset(rank for rank, words in enumerate(levels.split(" < ")) if words[0] != "(")
    return Wording(_ranked(levels.replace("(", "").replace(")", "")), core)


def _intensity(adjective: str) -> Wording:
    levels = (
        "not at all @, not @ at all, not @, un@ < (not very @, not so @) < (slightly @, a little @)"
        " < (somewhat @) < (moderately @, fairly @, neutral) < (quite @) < (@) < very @"
        " < (extremely @)"
    )
    return _one_sided(levels.replace("@", adjective) if adjective else levels.replace(" @", ""))


_AGREEMENT_ABROAD = (
    *(
        "(@ überhaupt nicht zu, @ gar nicht zu) < (@ nicht zu) < (@ eher nicht zu)"
        " < (teils teils, weder noch, neutral, unentschieden) < (@ eher zu) < (@ zu)"
        " < (@ voll und ganz zu, @ voll zu, @ völlig zu)".replace("@", verb)
        for verb in ("stimme", "trifft")
    ),
    "pas du tout d accord < (pas d accord) < (plutôt pas d accord)"
    " < (ni d accord ni pas d accord, ni en désaccord ni d accord, neutre) < (plutôt d accord)"
    " < (d accord) < tout à fait d accord",
    "(totalmente en desacuerdo, muy en desacuerdo) < en desacuerdo"
    " < (ni de acuerdo ni en desacuerdo, neutral) < de acuerdo"
    " < (totalmente de acuerdo, muy de acuerdo)",
)
"""Agreement in German, French and Spanish."""


@cache
def wordings() -> tuple[Wording, ...]:
    """Return the usual scales. Where several have a column's words, the first is the likeliest."""
    return (
        _two_sided("disagree", "agree"),
        _two_sided("dissatisfied, unsatisfied", "satisfied"),
        _two_sided("unlikely", "likely"),
        _two_sided("difficult, hard", "easy"),
        _two_sided("unhappy", "happy"),
        _two_sided("inaccurate", "accurate"),
        _two_sided("oppose", "support"),
        _two_sided("disapprove", "approve"),
        _two_sided("negative", "positive"),
        _two_sided("uncomfortable", "comfortable"),
        _two_sided("unacceptable", "acceptable"),
        _two_sided("untrue, false", "true"),
        _two_sided("low", "high", "medium, moderate, average"),
        _one_sided(
            "never < (almost never, very rarely) < rarely, seldom < (occasionally) < sometimes"
            " < (about half the time) < often, frequently < (very often, very frequently)"
            " < (usually, most of the time)"
            " < (almost always) < (always)"
        ),
        _one_sided(
            "(terrible, awful) < (very poor, very bad) < poor, bad < (below average) < (fair)"
            " < (average, neutral, ok, okay, acceptable, satisfactory, medium) < (above average)"
            " < good < (very good) < (excellent) < (outstanding)"
        ),
        _one_sided(
            "(never) < (yearly, once a year, a few times a year) < (less than once a month)"
            " < (monthly, once a month) < (a few times a month, several times a month)"
            " < (less than once a week) < weekly, once a week"
            " < (a few times a week, several times a week, 2 3 times a week)"
            " < (4 6 times a week, most days) < (daily, every day, once a day)"
            " < (several times a day)"
        ),
        _one_sided("not at all < several days < more than half the days < nearly every day"),
        _one_sided(
            "none at all, not at all < a little < (a moderate amount, some, somewhat) < a lot"
            " < (a great deal)"
        ),
        _one_sided(
            "(much worse) < worse, somewhat worse < (slightly worse) < the same, about the same"
            " < (slightly better) < better, somewhat better < (much better)"
        ),
        _one_sided(
            "definitely not < probably not < (might or might not, possibly)"
            " < probably, probably yes < definitely, definitely yes"
        ),
        *map(_one_sided, _AGREEMENT_ABROAD),
        _one_sided("none < (very mild) < mild < moderate < severe < (very severe, extreme)"),
        _one_sided("none < (very low) < low < medium, moderate < high < (very high)"),
        *map(_intensity, ("important", "satisfied", "likely", "useful", "helpful", "confident")),
        *map(_intensity, ("interested", "familiar", "concerned", "effective", "")),
        _two_sided("unimportant", "important"),
        _two_sided("bad", "good"),
    )


@lru_cache(maxsize=1_000)
def wordings_with(words: frozenset[str]) -> list[Wording]:
    """Return the scales that have all these words, or all but a "none" that means no answer."""
    every = (*wordings(), VOTING)
    fitting = [wording for wording in every if words <= wording.ranks.keys()]
    return fitting or [wording for wording in every if words - {"none"} <= wording.ranks.keys()]


@lru_cache(maxsize=10_000)
def is_answer(text: str) -> bool:
    """Whether this is a vote, or a level of some scale."""
    word = folded(text)
    return word in VOTES or any(word in wording.ranks for wording in wordings())


def is_unknown(text: str) -> bool:
    """Whether a cell surely gives no answer: "none" is also a level of some scales."""
    return is_no_answer(text) and not is_answer(text)


def term_key(text: str) -> str:
    """Terms match whatever their case and spacing. Signs count, for A+ is not A−."""
    return " ".join(text.casefold().replace("_", " ").split())


def answer_key(text: str) -> str:
    """Return one spelling for all that differ in case, in kinds of space or in a closing ".0".

    >>> answer_key("New\xa0York"), answer_key("4.0")
    ('new york', '4')
    """
    whole = _plain_whole(text)
    return term_key(text) if whole is None else str(whole)


def _plain_whole(text: str) -> int | None:
    number = float(text.replace("−", "-").replace(",", ".")) if _WHOLE.fullmatch(text) else 0.5
    return int(number) if number.is_integer() else None


@lru_cache(maxsize=10_000)
def whole_number(text: str) -> tuple[int, str | None] | None:
    """Return the whole number that a cell holds, with its label if it has one.

    >>> whole_number("4.0"), whole_number("5 - Very much"), whole_number("2 years")
    ((4, None), (5, 'Very much'), None)
    """
    if (whole := _plain_whole(text)) is not None:
        return whole, None
    found = _LABELLED.fullmatch(text[:200])
    if found is None or (found["word"] and not is_answer(found["word"])):
        return None
    return int(found["number"] or found["last"]), found["label"] or found["word"] or found["before"]


def roughly(cell: str) -> float:
    """Read a small number with either decimal mark; NaN for anything else."""
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return nan


_DENIAL = re.compile(
    r"\b(not?|never|none|nothing|lowest|least|worst|bad|poor|nicht|nie(mals)?|kein\w*|pas|jamais"
    r"|aucune?|nada|nunca|não|nenhuma?|ning[uú]n[oa]?|niet|nooit|geen|non|mai|niente|nessuno?"
    r"|disagree|desacuerdo|discordo|oneens|disaccordo)\b"
)


def direction_of(first: str, last: str) -> int:
    """Return 1 if a scale with these ends runs upward, −1 if downward, and 0 if they do not say.

    >>> direction_of("Very much like me", "Not like me at all"), direction_of("Left", "Right")
    (-1, 0)
    """
    ends = folded(first), folded(last)
    for wording in wordings():
        if set(ends) <= wording.ranks.keys():
            low, high = (wording.ranks[end] for end in ends)
            return (low < high) - (high < low)

    def denies(own: str, other: str) -> bool:
        opposites = (start + word for word in other.split() for start in ("un", "in", "im", "dis"))
        return bool(_DENIAL.search(own) or set(own.split()).intersection(opposites))

    return denies(*ends) - denies(*ends[::-1])


_SEXES = (
    re.compile(r"m|h|males?|m[ae]n|boy|masc\w*|männlich|mann|homme|hombre|homem|maschio|uomo"),
    re.compile(r"f|w|females?|wom[ae]n|girl|f[eé]m\w*|weiblich|frau|mujer|mulher|donna|vrouw"),
)


def are_sexes(words: frozenset[str]) -> bool:
    """Whether a few folded words name men and women."""
    return len(words) < 6 and all(any(map(sex.fullmatch, words)) for sex in _SEXES)
