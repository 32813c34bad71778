"""What the name of a column says about it."""

import re
from functools import lru_cache

from penumbral.sets.family import ABSTINENCE, ENDS, MEMBERSHIP, NON_MEMBERSHIP
from penumbral.tables.words import folded

HESITATION, RADIUS, ETA = "hesitation", "radius", "η"
FOR, ABSTAIN, AGAINST, VOTERS = COUNTS = ("for", "abstain", "against", "voters")


def name_set(text: str) -> frozenset[str]:
    return frozenset(text.split(", "))


PANEL_ITEM = name_set("item, items, alternative, alternatives, option, candidate, object")
_ITEM = PANEL_ITEM | name_set(
    "id, name, no, nr, number, index, respondent, participant, subject, member, person, patient, "
    "sample, case, voter, student, user, unique id, responseid"
)
CRITERIA = name_set("criterion, criteria, kriterium")
CRITERION = CRITERIA | name_set(
    "attribute, feature, question, statement, symptom, variable, indicator, factor, motion"
)
VALUE = name_set("value, vote, answer, rating, score, response, judgement, judgment, term, wert")
WEIGHT = name_set("weight, weights, criteria weights, criterion weight")
EXPERT = name_set(
    "expert, rater, judge, reviewer, assessor, evaluator, decision maker, dm, interviewer, "
    "panelist, panellist, panel member, juror, examiner, scorer, grader"
)
_KEY_WORDS = name_set(
    "comment, roll, rollnumber, rollcall, rcid, bill, resolution, movie, film, item"
)
"""Words that, beside a column of people, name what they answered."""

_STEM = re.compile(
    r"(.+?) ?\[(.+)\]|(.+)(?: - |: )(.+)|(\S+?)(?:_+|[./]|(?<=\d)(?=r\d+$|[a-z]$))([^\W_]+)",
    re.DOTALL,
)
"""A question and one of its parts: "Rate [Pay]", "Rate - Pay", "Q4_2" or "Q4b"."""

_PARTS = {
    MEMBERSHIP: "membership, mu, μ, xi, ξ, truth",
    ABSTINENCE: "abstinence, neutrality, neutral membership, alpha, α",
    NON_MEMBERSHIP: "non membership, nonmembership, nu, ν, v, υ, gamma, γ, falsity",
    ETA: "eta, η",
    HESITATION: "hesitation, hesitancy, indeterminacy, pi, π",
    RADIUS: "radius, r",
    FOR: "for, yes, ayes, yeas, agree, agrees, in favour, in favor, positive, ja",
    ABSTAIN: "abstain, abstained, abstention, abstentions, pass, passes, neutral, enthaltung",
    AGAINST: "against, no, noes, nays, disagree, disagrees, negative, nein",
    VOTERS: "voters, total, eligible, electorate, members, n",
}
_PART_OF = {name: part for part, names in _PARTS.items() for name in name_set(names)}
_FILLERS = name_set("degree, degrees, of, grade, votes, count, amplitude")
_END_AFTER = {"l": "lower", "min": "lower", "u": "upper", "max": "upper"}
"""Short names for the ends of an interval, which count only after the degree's own name."""
_TOKEN = re.compile(r"(?:[μνηπ]|[mn]u)(?=[LU]\b)|[^\W\d_]+|\d+")


def names_an_expert(name: str) -> bool:
    """Whether a name is one of a series such as DM1, E2 or "Expert B"."""
    pattern = rf"(?:[de]|de|exp?) ?\d+|(?:{'|'.join(sorted(EXPERT))}) ?(?:\d+|[a-h])"
    return re.fullmatch(pattern, folded(name)) is not None


def names_expert_weights(name: str) -> bool:
    """Whether a name is like "expert weight" or "Importance of DM"."""
    expert, weight = f"(?:{'|'.join(sorted(EXPERT))})(?: ?s)?", "(?:weights?|importance)"
    return re.fullmatch(f"{expert} {weight}|{weight} of {expert}", folded(name)) is not None


def names_items(name: str) -> bool:
    return (
        folded(name) in _ITEM or last_word(name) in ("id", "name") or name == "#" or is_blank(name)
    )


def names_criteria(name: str) -> bool:
    return not (CRITERION | _KEY_WORDS).isdisjoint(words_of(name))


def names_answers(name: str) -> bool:
    return not (VALUE | {"cast"}).isdisjoint(words_of(name))


def split_stem(text: str) -> tuple[str, str]:
    """Split off what the columns of one question share, if the text has such a part.

    >>> split_stem("Q4_2"), split_stem("How is it? [Pay]"), split_stem("Age")
    (('Q4', '2'), ('How is it?', 'Pay'), ('', 'Age'))
    """
    found = _STEM.fullmatch(text) if len(text) < 1_000 else None
    stem, own = filter(None, found.groups()) if found else ("", text)
    return stem, own


def last_word(name: str) -> str:
    """Return the last word of a name, in lower case.

    >>> last_word("Staff ID"), last_word("userId"), last_word("CustomerID"), last_word("Acid")
    ('id', 'id', 'id', 'acid')
    """
    return words_of(name)[-1]


@lru_cache(maxsize=1_000)
def words_of(name: str) -> tuple[str, ...]:
    """Return the words of a name, in lower case; "userId" has two."""
    return tuple(folded(re.sub("(?<=[a-z])(?=[A-Z])", " ", name)).split(" "))


def is_blank(name: str) -> bool:
    """Whether a column had no name in its file, or got a stand-in from pandas or R."""
    return bool(re.fullmatch(r"column \d+|Unnamed: \d+|__index_level_0__|\.\.\.\d+", name))


def split_heading(name: str) -> tuple[str, str] | None:
    """Split a name into a criterion, which may be empty, and the part of a cell that it holds.

    >>> split_heading("Non-Membership"), split_heading("Price_mu"), split_heading("phase μ (C1)")
    (('', 'non_membership'), ('Price', 'membership'), ('C1', 'membership_phase'))
    """
    tokens = list(_TOKEN.finditer(name))
    words = [folded(token[0]) for token in tokens]
    for length in range(min(len(words), 5), 0, -1):
        if part := _part(words[-length:]):
            return _bare(name[: tokens[-length].start()]), part
        if part := _part(words[:length]):
            return _bare(name[tokens[length - 1].end() :]), part
    return None


def _part(words: list[str]) -> str | None:
    own = [*words[:-1], _END_AFTER.get(words[-1], words[-1])]
    end = next((word for word in own if word in ENDS), None)
    part = _PART_OF.get(" ".join(word for word in own if word not in {*_FILLERS, "phase", end}))
    if part is None or (end and part in (*COUNTS, RADIUS)):
        return None
    return part + "_phase" * ("phase" in words) + (f"_{end}" if end else "")


def _bare(criterion: str) -> str:
    criterion = criterion.strip(" _-.:,/").rstrip("([ ")
    return criterion[1:-1] if re.fullmatch(r"\([^()]*\)|\[[^][]*\]", criterion) else criterion
