"""What the name of a column says about it."""

import re
from functools import lru_cache

from penumbral.sets.family import ABSTINENCE, ENDS, MEMBERSHIP, NON_MEMBERSHIP
from penumbral.tables.totals import SUMMARY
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

_REMARKS = re.compile(
    r"((any|other|further|additional|general|final|my) )*(remarks?|comments?|notes|suggestions?"
    r"|bemerkung(en)?|anmerkung(en)?|kommentare?|remarques?|commentaires?|comentarios?)"
    r"|.*(anything else|any (other |further )?comments|please specify|open ended).*"
)
_OWN_WORDS = re.compile(r"note|feedback|.+(_|\[|- )(text|other|comment)\]?", re.IGNORECASE)
"""These name remarks only over text: feedback may also be rated."""
_SURELY_BOOKKEEPING = re.compile(
    r"last ?page( seen)?|finished|(\w+ )?completed?|response (status|type)|(total )?points( .+)?"
    r"|.*(first click|last click|page submit|click count|display order|nps group|recaptcha).*"
    r"|(i )?consent.*|attention check.*|(first |last |full )?name|e ?mail( address)?"
)
"""Facts about the filling in of a form, even where they look like ratings or votes."""
_BOOKKEEPING = re.compile(
    r"(\w+ )?(status|progress|token|seed|score)|(start|user) ?language"
    r"|distribution channel|\w+elapse|screen ?[wh]\w*"
    r"|.*\b(duration|elapsed?|timestamp|timing|latitude|longitude|gps)\b.*"
    r"|(\w+ )?(start|end|submit|total|interview|group|question)?(time|date)\d*( \w+){0,2}"
    r"|(\w+ )?([a-z]{0,4}w(ei)?ghts?|wt|wgt)|(n|num) .+"
    r"|ip( ?add?r\w*)?|zeitstempel|horodateur|marca temporal"
)
"""Such facts beside a questionnaire. Elsewhere a duration or a weight is a measurement."""
_CLASSES = name_set(
    "class, label, target, group, cluster, segment, species, category, type, condition, outcome, "
    "diagnosis, gender, sex, party, region, country, state, district, race, ethnicity, religion, "
    "team, department, year, wave, cohort, male, female, site, plot, block, batch, station, "
    "location, stratum, psu, treatment, round"
)
_FACTS = _CLASSES | name_set(
    "age, education, edu, educ, degree, income, salary, pid, county, city, province, "
    "area, zip, postcode, ethnic, nationality, marital, married, children, kids, employment, "
    "employed, occupation, job, role, tenure, seniority, dept, school, grade, birth, born, "
    "urban, language, size, unemployed, population, siblings, familysize, alter, geschlecht, "
    "bildung, âge, sexe, edad, sexo, idade"
)
_NO_TOPICS = name_set("male, female, sex, gender, married")
"""Facts that nobody rates or votes on under this bare name, as they may on education."""
_QUALIFIERS = name_set(
    "level, range, band, bracket, code, status, cat, your, respondent, of, highest, years, in, "
    "household, family, annual, id, name, abbrev, number, true, demo, dem, census, q, s, d"
)
"""Words that leave a name's subject as it is: "age range", "party code"."""
_SHORT_FACT = re.compile(
    r"age[a-z]?|agegr\w*|edu\w{1,4}|gndr|(h|hh|fam|r)inc\w{0,4}|hh\w+|pid\w{1,3}"
)
"""Facts as the codebooks of surveys abbreviate them."""
_ASKS_FACT = re.compile(
    r"\b(how old|how many|how long have|year were you born|do you (currently )?(live|identify|own)"
    r"|highest (level|degree)|(is|was|describes?|select|indicate|enter|s) your (\w+ ){0,2}"
    rf"({'|'.join(sorted(_FACTS))}))\b"
)
_ASKS_RATING = re.compile(
    r"\b(how (likely|much|far|well|often|would|satisfied|important|happy|easy|good"
    r"|(?!old|many)\w+ (are|is|do|was))|rat(e|ing)|scale|agree\w*|satisf\w*|extent|overall"
    r"|recommend\w*|nps|trust)\b"
)
_ASKS_CHOICE = re.compile(
    r"^(in )?(which|what|where|who) |^(your )?(main|usual|preferred|favou?rite|type of|mode of) "
)
_ASKS_AMOUNT = re.compile(r"\b(how many|how old|number of|age|years)\b")
_IDS = name_set("id, uid, uuid, idno, idnum, caseid, respid, userid, rownames")
_CODE = re.compile(
    r"index|number|case|obs|row|col|no|nr|serial|key|subject|respond(ent)?|participant|district|stratum|psu"
    r"|school|hospital|clinic|county|household|census|page|(\w+ )?code"
    r"|(sample|case|serial|subject|record|row|phone|band|tag) (number|no|nr)"
    r"|.*\b(zip|zipcode|postcode|postal|plz|postleitzahl|cep|fips)\b.*"
)
_PEOPLE = name_set("voter, respondent, participant, user, member, person, student, patient")
_DATE_PARTS = name_set(
    "year, yr, month, mon, day, week, quarter, weekday, hour, minute, date, jahr, monat, tag, "
    "année, mois, jour, año, ano, mes, mês, día, dia"
)
_PLACES = name_set("lat, latitude, lon, long, lng, longitude, easting, northing")
_TOTALS = name_set("score, count, answered, weighted, composite")
_PRICES = name_set("price, cost, costs, fee, rent, preis, kosten, prix, precio")


def names_an_expert(name: str) -> bool:
    """Whether a name is one of a series such as DM1, E2 or "Expert B"."""
    pattern = rf"(?:[de]|de|exp?) ?\d+|(?:{'|'.join(sorted(EXPERT))}) ?(?:\d+|[a-h])"
    return re.fullmatch(pattern, folded(name)) is not None


def names_expert_weights(name: str) -> bool:
    """Whether a name is like "expert weight" or "Importance of DM"."""
    expert, weight = f"(?:{'|'.join(sorted(EXPERT))})(?: ?s)?", "(?:weights?|importance)"
    return re.fullmatch(f"{expert} {weight}|{weight} of {expert}", folded(name)) is not None


def names_items(name: str) -> bool:
    is_called = folded(name) in _ITEM or last_word(name) == "name" or name == "#"
    return is_called or names_id(name) or is_blank(name)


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


def _spaced(name: str) -> str:
    return " ".join(words_of(name))


def names_id(name: str) -> bool:
    return last_word(name) in _IDS


def names_code(name: str) -> bool:
    """Whether a name is one that numbers of cases or places go by, and amounts seldom."""
    return _CODE.fullmatch(_spaced(name)) is not None


def names_people(name: str) -> bool:
    return not _PEOPLE.isdisjoint(words_of(name))


def names_time(name: str) -> bool:
    return last_word(name) in ("timestamp", "time", "date", "datetime", "modified", "created")


def names_date_part(name: str) -> bool:
    return re.sub("^(birth|survey|model) ?", "", folded(name)) in _DATE_PARTS


def names_place(name: str) -> bool:
    return folded(name) in _PLACES


def names_total(name: str) -> bool:
    return any(SUMMARY.fullmatch(word) or word in _TOTALS for word in words_of(name))


def names_remarks(name: str) -> bool:
    return _REMARKS.fullmatch(_spaced(name)) is not None


def names_own_words(name: str) -> bool:
    return _OWN_WORDS.fullmatch(name) is not None


def surely_bookkeeping(name: str) -> bool:
    return _SURELY_BOOKKEEPING.fullmatch(_spaced(name)) is not None


@lru_cache(maxsize=1_000)
def names_bookkeeping(name: str) -> bool:
    is_fact = _is_only(name, _FACTS)
    return surely_bookkeeping(name) or (not is_fact and bool(_BOOKKEEPING.fullmatch(_spaced(name))))


def names_class(name: str) -> bool:
    """Whether a name says which group an item is known to be in, as "species" or "Group ID" do."""
    return _is_only(name, _CLASSES)


@lru_cache(maxsize=1_000)
def names_fact(name: str) -> bool:
    """Whether a name is a fact about a person.

    >>> names_fact("Age group"), names_fact("How old are you?"), names_fact("education spending")
    (True, True, False)
    """
    return _is_only(name, _FACTS) or asks_fact(name) or bool(_SHORT_FACT.fullmatch(name.lower()))


def surely_fact(name: str) -> bool:
    return _is_only(name, _NO_TOPICS) or asks_fact(name)


def names_price(name: str) -> bool:
    return not _PRICES.isdisjoint(words_of(name))


def asks_fact(text: str) -> bool:
    return bool(_ASKS_FACT.search(_spaced(text))) and not asks_rating(text)


def asks_rating(text: str) -> bool:
    return bool(_ASKS_RATING.search(_spaced(text)))


def asks_choice(text: str) -> bool:
    return bool(_ASKS_CHOICE.search(_spaced(text))) and not asks_rating(text)


def asks_amount(text: str) -> bool:
    return bool(_ASKS_AMOUNT.search(_spaced(text)))


def _is_only(name: str, subjects: frozenset[str]) -> bool:
    words = set(re.findall(r"[^\W\d]+", _spaced(name)))
    return not subjects.isdisjoint(words) and words <= subjects | _QUALIFIERS | {"group", "type"}
