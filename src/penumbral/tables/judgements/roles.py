"""Which questions belong together as the criteria. The others describe the items, or are no use."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from penumbral.arrays import Floats
from penumbral.errors import InputError, listed, option
from penumbral.origin import Kind
from penumbral.sets.family import MEMBERSHIP, PAIR
from penumbral.tables.judgements import topics
from penumbral.tables.judgements.batteries import (
    BATTERY,
    answer_set,
    choice_battery,
    in_batteries,
    is_plainly_rated,
    mark_low_ratings,
    mark_other_ratings,
    opinions_together,
)
from penumbral.tables.judgements.codes import FAR_CODES
from penumbral.tables.judgements.headings import last_word
from penumbral.tables.judgements.options import Options
from penumbral.tables.judgements.profiles import LONG_LIST, MANY, Profile
from penumbral.tables.judgements.vocabulary import HIGHEST_RATING
from penumbral.tables.totals import SUMMARY
from penumbral.tables.words import folded

OPINIONS = (Kind.VOTE, Kind.RATING)
CHOICES = (Kind.CHOICE, Kind.CHOICES)

_IDS = ("id", "uid", "uuid", "idno", "idnum", "caseid", "respid", "userid")
_QUESTIONNAIRE = 10
"""So many questions in batteries make a questionnaire, whatever stands beside them."""
_CHECKED_ROWS = 1_000
"""A column is a total if it is one in these first rows."""


def choose_criteria(
    profiles: Sequence[Profile], options: Options, is_stamped: bool
) -> list[Profile]:
    """Return the criteria, in the table's order, and correct kinds that their company explains.

    ``is_stamped`` says that a program has given the rows times or addresses, as a form does.
    """
    _mark_identifiers(profiles)
    if options.purpose != "rank":
        mark_other_ratings(profiles)
    _mark_totals([p for p in profiles if p.in_numbers or p.kind in OPINIONS])
    is_questionnaire = _is_questionnaire(profiles, is_stamped)
    is_survey = not _numbers_are_stated(options) and options.purpose != "rank"
    is_survey &= is_questionnaire or (options.purpose == "cluster" and _is_survey(profiles))
    if is_survey or is_questionnaire:
        _mark_bookkeeping(profiles)
    answers = [p for p in profiles if p.kind in (*OPINIONS, Kind.MEASUREMENT)]
    if is_survey:
        chosen = opinions_together([profile for profile in answers if profile.kind in OPINIONS])
    else:
        chosen = [profile for profile in answers if _is_feature(profile, options, is_questionnaire)]
        _settle_numbers(chosen, options)
    degrees = [profile for profile in profiles if profile.kind is Kind.DEGREES]
    is_of_degrees = len(degrees) >= len(chosen) and options.purpose == "cluster"
    chosen = degrees if is_of_degrees else chosen + degrees
    if options.purpose != "rank":
        flags = [p for p in answers if p.kind is Kind.VOTE and not is_survey and p not in chosen]
        chosen = _with_choices(chosen, [p for p in profiles if p.kind in CHOICES or p in flags])
    return sorted(chosen, key={profile: at for at, profile in enumerate(profiles)}.__getitem__)


def take_as_criteria(used: Sequence[Profile], options: Options) -> list[Profile]:
    """Return those of the user's own criteria that have answers, each of a kind that can count."""
    mark_other_ratings(used)
    for profile in used:
        tally = profile.tally
        if profile.kind is Kind.TEXT and len(tally.seen) < min(profile.count, LONG_LIST):
            profile.kind = Kind.CHOICE
        is_unordered = profile.kind in CHOICES and options.purpose == "rank"
        if is_unordered or profile.kind in (Kind.TEXT, Kind.BOOKKEEPING):
            examples = listed((cell[:40] for cell in tally.sample), 3)
            raise InputError(
                f"{tally.table.title}: {tally.name!r} ({examples}) holds nothing that could count "
                f"here. Take it out of {option('use')}, or say what its words mean with "
                f"{option('codes')} or {option('terms')}."
            )
    _settle_numbers(used, options)
    return [profile for profile in used if profile.kind is not Kind.EMPTY]


def take_as_others(profiles: Sequence[Profile], options: Options) -> None:
    """Tell background from bookkeeping and spare questions, among columns that are no criteria."""
    _mark_identifiers(profiles)
    _mark_bookkeeping(profiles)
    for profile in in_batteries([p for p in profiles if p.kind in OPINIONS]):
        is_box = profile.kind is Kind.VOTE and profile.stem and len(profile.answers) <= 2
        profile.is_spare = not is_box and not profile.is_named(topics.names_fact)
    for profile in profiles:
        if folded(profile.tally.name) in map(folded, options.categories):
            profile.kind, profile.is_spare = Kind.CHOICE, False


def _is_aside(profile: Profile) -> bool:
    return profile.is_named(topics.names_fact) or profile.is_named(topics.names_bookkeeping)


def _is_opinion(profile: Profile) -> bool:
    """Among a few numbers, a large one is as likely a measurement as a slip."""
    if profile.strays and profile.in_numbers and profile.count < MANY:
        return len(profile.strays) == len(profile.cells_with(FAR_CODES))
    return profile.kind in OPINIONS


def _numbers_are_stated(options: Options) -> bool:
    """Whether the user's family says what plain numbers are: memberships, or measurements."""
    stated = options.family.degrees if options.family else None
    return options.scale is None and stated in (PAIR, (MEMBERSHIP,))


def _is_questionnaire(profiles: Sequence[Profile], is_stamped: bool) -> bool:
    """Whether a table has many questions with the same answers, or was filled in as a form."""
    plain = [profile for profile in profiles if not _is_aside(profile)]
    opinions = list(filter(_is_opinion, plain))
    asked = len(opinions) + sum(profile.kind in CHOICES for profile in plain)
    measured = sum(profile.kind is Kind.MEASUREMENT for profile in plain)
    return len(in_batteries(opinions)) >= _QUESTIONNAIRE or (is_stamped and asked > 2 * measured)


def _is_survey(profiles: Sequence[Profile]) -> bool:
    """Whether opinions are the table's subject, and not a few small numbers among measurements."""
    answers = [p for p in profiles if p.kind in (*OPINIONS, Kind.MEASUREMENT)]
    plain = [profile for profile in answers if not _is_aside(profile)]
    opinions = list(filter(_is_opinion, plain))
    together, measured = in_batteries(opinions), len(plain) - len(opinions)
    prices = (p for p in plain if p.kind is Kind.MEASUREMENT and p.is_named(topics.names_price))
    if any(np.fmin.reduce(price.tally.numbers) > HIGHEST_RATING for price in prices):
        return False
    in_words = any(profile.kind is Kind.RATING and profile.wording for profile in together)
    if in_words or len(together) >= max(BATTERY, 1.5 * measured):
        return True
    aside = sum(profile.kind is Kind.MEASUREMENT for profile in answers) - measured
    return len(opinions) >= 3 * measured and len(opinions) > aside


def _is_feature(profile: Profile, options: Options, is_questionnaire: bool) -> bool:
    """In a table of measurements, everything counts but what sorts the items into known groups."""
    if is_questionnaire and profile.is_named(topics.names_fact) and not profile.wording:
        return False
    is_class = profile.is_named(topics.names_class) and profile.tally.is_few
    is_class = is_class and all(answer.isalnum() for answer in profile.answers)
    is_yes_or_no = profile.kind is Kind.VOTE and profile.wording
    return options.purpose != "cluster" or not (is_class or is_yes_or_no or profile.is_labelled)


def _settle_numbers(criteria: Sequence[Profile], options: Options) -> None:
    """Among measurements, small whole numbers are measurements too, as in a decision matrix."""
    numbers = [p for p in criteria if p.in_numbers and not p.on_given_scale]
    doubtful = [p for p in numbers if p.kind in OPINIONS and not _is_opinion(p)]
    are_measured = 2 * len(doubtful) > len(in_batteries(list(filter(_is_opinion, numbers))))
    are_measured |= _numbers_are_stated(options)
    has_measurements = any(profile.kind is Kind.MEASUREMENT for profile in numbers)
    for profile in numbers:
        stays = options.use and options.purpose == "cluster" and profile.count >= MANY
        if options.family and options.family.degrees == (MEMBERSHIP,):
            profile.kind, profile.strays = Kind.DEGREES, []
        elif are_measured or (has_measurements and not stays):
            profile.kind, profile.strays = Kind.MEASUREMENT, []
    mark_low_ratings([profile for profile in numbers if profile.kind in OPINIONS])


def _with_choices(chosen: list[Profile], choices: Sequence[Profile]) -> list[Profile]:
    """In a table that is mostly choices, they are criteria too."""
    varied = [p for p in choices if p.kind is Kind.CHOICES or len(p.tally.seen) > 1]
    asked = [p for p in varied if not _is_aside(p) and last_word(p.tally.text) != "id"]
    others = [profile for profile in chosen if not _is_aside(profile)]
    battery = choice_battery(asked)
    if len(battery) > len(others) and 2 * len(battery) > len(asked):
        together = in_batteries([profile for profile in others if profile.kind in OPINIONS])
        return battery + [p for p in others if p in together or is_plainly_rated(p)]
    if len(asked) > max(1, len(others) * (2 if len(others) >= BATTERY else 1)):
        return asked + others
    return varied if not others and len(varied) >= BATTERY * len(chosen) else chosen


def _mark_identifiers(profiles: Sequence[Profile]) -> None:
    """What is called an ID is no amount. If a few values recur, they are groups."""
    for profile in profiles:
        is_id = last_word(profile.tally.text) in _IDS and not profile.tally.whole
        if is_id and profile.kind is not Kind.EMPTY and not profile.wording:
            recur = 1 < len(profile.answers) < profile.count
            profile.kind, profile.strays = Kind.CHOICE if recur else Kind.BOOKKEEPING, []


def _mark_bookkeeping(profiles: Sequence[Profile]) -> None:
    """A duration or a status may also be one of several things that people judge."""
    company = Counter(map(answer_set, profiles))
    for profile in profiles:
        is_judged = profile.kind is Kind.RATING or profile.wording is not None
        is_judged &= company[answer_set(profile)] >= BATTERY
        is_judged |= profile.kind in OPINIONS and len(profile.tally.text.split()) > 4
        names_it = topics.surely_bookkeeping if is_judged else topics.names_bookkeeping
        if profile.kind is not Kind.EMPTY and profile.is_named(names_it):
            profile.kind = Kind.BOOKKEEPING


def _mark_totals(answers: Sequence[Profile]) -> None:
    """The sum, the mean or the count of a row's other answers would weigh them twice."""

    def is_called(profile: Profile) -> bool:
        words = folded(profile.tally.name).split()
        return any(SUMMARY.fullmatch(w) or w in ("score", "count", "answered") for w in words)

    called = [p for p in answers if p.in_numbers and not p.tally.whole and is_called(p)]
    others = [profile for profile in answers if profile not in called]
    asked = [p for p in others if p.kind in OPINIONS and not _is_aside(p)]
    for group in (others, asked) if called else ():
        if len(group) < 2:
            continue
        counts = sum(p.tally.cells[:_CHECKED_ROWS].is_not_null().to_numpy() * 1 for p in group)
        sums = np.nansum(list(map(_first_numbers, group)), axis=0)
        derived = np.array([sums, sums / np.maximum(counts, 1), counts])
        for profile in called:
            # A mean may be rounded to one decimal.
            if (np.abs(derived - _first_numbers(profile)) <= 0.051).mean(axis=1).max() >= 0.9:
                profile.kind = Kind.BOOKKEEPING


def _first_numbers(profile: Profile) -> Floats:
    return profile.tally.numbers[:_CHECKED_ROWS].clip(-1e100, 1e100)
