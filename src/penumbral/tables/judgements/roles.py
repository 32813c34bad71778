"""The rules that give each question its role. The first one that holds decides, and says why.

A rule looks at one question and its company, never at the order of the rows or the columns. First
come the rules for any table, and then those for what the rest of this table is about.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from penumbral.errors import InputError, option
from penumbral.origin import Kind, Role
from penumbral.tables.judgements import headings, patterns
from penumbral.tables.judgements.codes import MANY
from penumbral.tables.judgements.facts import ENOUGH
from penumbral.tables.judgements.plan import CHOICES, OPINIONS, Settings
from penumbral.tables.judgements.profiles import BATTERY, SHORT_LIST, Profile, in_batteries
from penumbral.tables.judgements.vocabulary import HIGHEST_RATING, USUAL_TOPS, answer_key, are_sexes

_QUESTIONNAIRE = 10
"""So many questions in batteries make a questionnaire, whatever stands beside them."""
_RELATED = 0.3
"""A battery hangs together if its usual question correlates so much with another."""


class Company:
    """The questions that have no role yet, and what is true of them together."""

    def __init__(self, profiles: Sequence[Profile], settings: Settings) -> None:
        self.profiles, self.settings = profiles, settings
        self.numbers = [p for p in profiles if p.kind in (*OPINIONS, Kind.MEASUREMENT)]
        self.personal = {
            p for p in profiles if are_sexes(p.words) or p.is_named(headings.names_fact)
        }
        # What seems neither a fact about the items nor bookkeeping shows what the table is about.
        self.plain = {
            p for p in profiles if not p.is_named(headings.names_bookkeeping)
        } - self.personal
        self.opinions = [p for p in self.numbers if p in self.plain and p.is_opinion]
        self.measured = [p for p in self.numbers if p in self.plain and not p.is_opinion]
        self.flags = [profile for profile in self.opinions if profile.is_flag]
        self.together = set(in_batteries(self.opinions))
        self.rated = [profile for profile in self.together if not profile.is_flag]
        self.batteries = Counter(profile.battery for profile in profiles)
        self.series = Counter((p.facts.series, p.kind) for p in self.numbers if p.facts.series)
        self.are_numbered = sum(map(_is_question, self.together)) > 0.6 * len(self.together)

    def in_battery(self, profile: Profile) -> bool:
        return profile.kind in OPINIONS and self.batteries[profile.battery] >= BATTERY

    def in_series(self, profile: Profile) -> bool:
        """Whether it is part of a question, or is numbered on, with others of its kind."""
        least = 2 if profile.facts.stem else BATTERY
        return self.series[profile.facts.series, profile.kind] >= least

    @cached_property
    def totals(self) -> set[Profile]:
        return patterns.totals(self.numbers)

    @cached_property
    def has_day(self) -> bool:
        return any(map(patterns.is_day, self.numbers))

    @cached_property
    def starts(self) -> Counter[Hashable]:
        """How many questions of each battery start at 0, and how many do not."""
        return Counter((profile.battery, 0 in profile.levels) for profile in self.together)

    @cached_property
    def _usual_closeness(self) -> float:
        some = sorted(self.rated or self.together, key=lambda profile: profile.facts.name)[:100]
        is_testable = some and some[0].count >= MANY
        return float(np.median(patterns.closeness(some, some))) if is_testable else np.nan

    def is_related(self, profile: Profile) -> bool | None:
        """Whether its answers go with the batteries' as those do among themselves, if they do."""
        if not self._usual_closeness >= _RELATED:
            return None
        [closeness] = patterns.closeness([profile], self.rated or [*self.together])
        return bool(closeness > 0.6 * self._usual_closeness)

    @cached_property
    def is_survey(self) -> bool:
        """Whether opinions are the subject, and not a few small numbers among measurements."""
        together, measured = len(self.together), len(self.measured)
        if together >= _QUESTIONNAIRE and 2 * together > measured:
            return True
        prices = (p.facts.numbers for p in self.measured if p.is_named(headings.names_price))
        if any(np.fmin.reduce(numbers) > HIGHEST_RATING for numbers in prices):
            return False
        if any(p.wording for p in self.rated) or together >= max(BATTERY, 1.5 * measured):
            return True
        aside = sum(p.kind is Kind.MEASUREMENT and p not in self.plain for p in self.numbers)
        has_pair = any(self.batteries[profile.battery] > 1 for profile in self.opinions)
        return len(self.opinions) >= 3 * measured and len(self.opinions) + has_pair > aside

    @cached_property
    def has_measurements(self) -> bool:
        """Whether enough rows and measurements remain to do without a doubtful column."""
        amounts = (
            p for p in self.numbers if not (p.is_opinion or p.is_named(headings.names_place))
        )
        counts = [profile.count for profile in amounts]
        return len(counts) > 1 and max(counts) >= ENOUGH and not self.settings.plain_numbers

    @cached_property
    def choices(self) -> set[Profile]:
        """The choices that are the table's subject, if they are."""
        every = {p for p in self.profiles if p.kind in CHOICES and not p.facts.is_constant}
        # Where no battery makes them votes, yes and no are one more choice.
        is_short = any(len(profile.facts) < ENOUGH for profile in every)
        if every and not (self.is_survey and (self.together or is_short)):
            every |= {p for p in self.numbers if p.kind is Kind.VOTE and p.wording}
        asked = every & self.plain
        others = len({*self.opinions, *(() if self.is_survey else self.measured)} - every)
        if len(alike := _with_like_options(asked)) > max(others, len(asked) / 2):
            return alike
        if len(asked) > max(1, others * (2 if others >= BATTERY else 1)):
            return asked
        if not others and any(profile.kind is Kind.CHOICES for profile in asked):
            return asked
        amounts = sum(p.kind not in CHOICES and p not in every for p in self.profiles)
        return every if not others and len(every) >= BATTERY * amounts else set()


def _with_like_options(choices: set[Profile]) -> set[Profile]:
    """Return the choices that share their options with several others: an unknown scale."""
    options = {p: set(map(answer_key, p.facts.seen)) for p in choices if p.kind is Kind.CHOICE}
    users = Counter(each for own in options.values() for each in own)
    return {p for p, own in options.items() if 2 * sum(users[o] >= BATTERY for o in own) > len(own)}


_Test = Callable[[Profile, Company], object]


@dataclass(frozen=True)
class RoleRule:
    role: Role
    because: str
    holds: _Test = lambda *_: True
    kind: Kind | None = None
    """What the column holds, where the rule knows better than its cells."""


def _counts(because: str, holds: _Test = RoleRule.holds) -> RoleRule:
    return RoleRule(Role.CRITERION, because, holds)


def _describes(because: str, holds: _Test = RoleRule.holds) -> RoleRule:
    return RoleRule(Role.BACKGROUND, because, holds)


def _records(because: str, holds: _Test) -> RoleRule:
    return RoleRule(Role.UNUSED, because, holds, Kind.BOOKKEEPING)


def _of_kind(*kinds: Kind) -> _Test:
    return lambda profile, _: profile.kind in kinds


def _is_question(profile: Profile) -> bool:
    """Questions are numbered or written out, whereas a fact about a person has a word or two."""
    text = profile.facts.text
    return bool(re.search(r"[\d[?]| - ", text) or len(text.split()) > 3)


def _is_called_id(profile: Profile, _: Company) -> bool:
    return profile.is_named(headings.names_id) and not (profile.wording or profile.facts.criterion)


def _is_group_id(profile: Profile, company: Company) -> bool:
    is_few = _is_called_id(profile, company) and profile.facts.is_few
    return is_few and 1 < len(profile.answers) < profile.count


def _is_constant(profile: Profile, company: Company) -> bool:
    """One answer from everybody is a consensus, where others like it were asked."""
    if profile.kind is Kind.DEGREES or profile.count < ENOUGH or not profile.facts.is_constant:
        return False
    is_like = company.batteries[profile.battery] > 1 and (profile.wording or profile.labels)
    return not (is_like or profile.facts.criterion or company.in_series(profile))


def _is_part_of_date(profile: Profile, company: Company) -> bool:
    if not profile.in_numbers or profile.count < ENOUGH:
        return False
    if profile.is_named(headings.names_date_part):
        return len(profile.facts.wholes[0]) > 0
    if company.in_battery(profile):
        return False
    is_month = patterns.is_month(profile, company.has_day)
    return is_month or patterns.is_day(profile) or patterns.is_year_or_time(profile)


def _is_code(profile: Profile, company: Company) -> bool:
    if profile.kind is Kind.MEASUREMENT and profile.is_named(headings.names_code):
        return len(profile.facts.wholes[0]) > SHORT_LIST
    is_amount = profile.is_named(headings.names_price) or profile in company.personal
    return not is_amount and patterns.is_drawn_code(profile, company.numbers)


def _is_shared(profile: Profile, company: Company) -> bool:
    return len(company.profiles) > BATTERY and patterns.is_shared_by_many(profile)


def _is_bookkeeping(profile: Profile, company: Company) -> bool:
    """A duration or a status may also be one of several things that people judge, or be asked."""
    is_rated = company.in_battery(profile) and (profile.kind is Kind.RATING or profile.wording)
    if is_rated or (profile.kind in (*OPINIONS, *CHOICES) and len(profile.facts.text.split()) > 4):
        return profile.is_named(headings.surely_bookkeeping)
    return profile.is_named(headings.names_bookkeeping)


def _is_fact(profile: Profile, company: Company) -> bool:
    """Education may also be one of several topics to rate."""
    if profile not in company.personal:
        return False
    if not company.in_battery(profile) or profile.is_named(headings.surely_fact):
        return True
    if (profile.wording and profile.kind is Kind.RATING) or company.in_series(profile):
        return False
    is_alike = any(other.battery == profile.battery for other in company.opinions)
    return not is_alike or company.are_numbered or company.is_related(profile) is False


def _is_one_of_few_flags(profile: Profile, company: Company) -> bool:
    flags, ratings = len(company.flags), len(company.opinions) - len(company.flags)
    if not profile.is_flag or profile.words & {"agree", "disagree"} or flags >= 2 * ratings:
        return False
    if profile.kind is Kind.RATING and company.in_series(profile):
        return False
    if company.rated and profile.in_numbers and not (_is_question(profile) or -1 in profile.levels):
        return True
    are_boxes = all(each.facts.stem and len(each.answers) <= 2 for each in company.flags)
    return flags < ratings and (are_boxes or flags < max(BATTERY, ratings / 2))


def _has_own_labels(profile: Profile, company: Company) -> bool:
    return bool(company.together) and profile.is_labelled and company.batteries[profile.battery] < 2


def _asks_for_rating(profile: Profile, _: Company) -> bool:
    return profile.kind is Kind.RATING and profile.is_named(headings.asks_rating)


def _asks_which(profile: Profile, company: Company) -> bool:
    is_count = profile.is_named(headings.asks_amount) and not company.in_battery(profile)
    return bool(company.together) and (is_count or profile.is_named(headings.asks_choice))


def _is_stranger(profile: Profile, company: Company) -> bool:
    """Whether a column differs from the batteries in name or in scale, and its answers do too."""
    is_odd = company.starts[profile.battery, 0 in profile.levels] < BATTERY
    if _is_question(profile) or profile.labels or not (is_odd or company.are_numbered):
        return False
    if (is_related := company.is_related(profile)) is None:
        return company.are_numbered and bool(company.personal) and not _has_ten_points(profile)
    return not is_related and (company.are_numbered or not _thins_out(profile, company))


def _is_of_battery(profile: Profile, company: Company) -> bool:
    """Beside a larger battery, three columns on an unusual scale may be codes that are alike."""
    size = company.batteries[profile.battery]
    if size != BATTERY or profile.is_flag or profile.top in USUAL_TOPS:
        return size >= BATTERY
    return all(company.batteries[other.battery] <= size for other in company.together)


def _has_ten_points(profile: Profile) -> bool:
    """A count from 0 thins out before it reaches 9 or 10."""
    is_reached = 50 * profile.levels[profile.top] >= profile.count or 0 not in profile.levels
    return profile.top >= HIGHEST_RATING - 1 and len(profile.levels) > 5 and is_reached


def _thins_out(profile: Profile, company: Company) -> bool:
    """Whether its answers only happen to stop short of a battery's top."""
    is_thin = len(profile.levels) > 2 and 10 * profile.levels[profile.top] < profile.count
    return is_thin and any(other.in_numbers and other.top > profile.top for other in company.rated)


def _is_on_usual_scale(profile: Profile, company: Company) -> bool:
    """Beside a battery of votes alone, a rating must read as a question."""
    if not company.together or profile.labels or profile.scale:
        return True
    if profile.is_flag or not (company.rated or _is_question(profile)):
        return False
    if profile.top in USUAL_TOPS or profile.count < MANY or _has_ten_points(profile):
        return True
    return _thins_out(profile, company) or bool(company.is_related(profile))


def _is_class(profile: Profile, company: Company) -> bool:
    """A fact that comes in a few bands is one too."""
    facts = profile.facts
    if profile.is_labelled or not facts.is_few:
        return profile.is_labelled
    is_banded = profile in company.personal and len(facts.seen) <= min(SHORT_LIST, facts.count / 50)
    is_coded = all(map(str.isalnum, profile.answers)) or 10 * len(facts.seen) <= facts.count
    return is_banded or (is_coded and profile.is_named(headings.names_class))


def _is_place(profile: Profile, company: Company) -> bool:
    return company.has_measurements and profile.is_named(headings.names_place)


def _is_lone_code(profile: Profile, company: Company) -> bool:
    """Kinds are coded 0 and 1, or from 1 on. A count starts at 0, or wherever it happens to."""
    if not (company.has_measurements and profile.in_numbers and profile.is_opinion):
        return False
    levels = sorted(profile.levels)
    is_coded = levels == list(range(1, len(levels) + 1)) and len(levels) == len(profile.answers)
    if profile.is_flag or not is_coded:
        return profile.is_flag
    # Means of ratings have the ends of their scale.
    ends = (np.fmax.reduce(p.values) for p in company.measured if np.fmin.reduce(p.values) >= 1)
    has_like = profile in company.together or company.in_series(profile) or levels[-1] in ends
    is_rated = profile.scale or _asks_for_rating(profile, company) or _has_ten_points(profile)
    return not (has_like or is_rated)


def _is_one_of_many_facts(profile: Profile, company: Company) -> bool:
    """Beside sex, education and the like, an age is one more of them."""
    if not company.has_measurements or profile not in company.personal:
        return False
    return profile.is_opinion or sum(not p.in_numbers for p in company.personal) > BATTERY


def _is_about_the_form(profile: Profile, company: Company) -> bool:
    """Only where a table is plainly a questionnaire are a weight and an age no criteria."""
    if profile in company.plain or profile.count < MANY or company.in_battery(profile):
        return False
    sure = (headings.surely_bookkeeping, headings.surely_fact)
    signs = sum(any(map(each.is_named, sure)) for each in company.profiles)
    return bool(company.together) and len(company.together) // _QUESTIONNAIRE + signs > 1


def _is_spare(profile: Profile, company: Company) -> bool:
    is_box = profile.kind is Kind.VOTE and profile.facts.stem and len(profile.answers) <= 2
    return company.in_battery(profile) and not is_box and profile not in company.personal


_ANY_TABLE = (
    RoleRule(Role.UNUSED, "it has no answers", _of_kind(Kind.EMPTY)),
    _records("its cells are dates, times or addresses", _of_kind(Kind.BOOKKEEPING)),
    RoleRule(Role.BACKGROUND, "it is called an ID, and its cells recur", _is_group_id, Kind.CHOICE),
    _records("it is called an ID", _is_called_id),
    RoleRule(Role.UNUSED, "its cells are text that seldom recurs", _of_kind(Kind.TEXT)),
)
_NO_GROUPS = (
    RoleRule(Role.UNUSED, "it is the same in every row", _is_constant),
    _records("it is a running number or an ID", lambda profile, _: patterns.is_serial(profile)),
    _describes("it is a date, or part of one", _is_part_of_date),
    _records("its numbers are codes, as of cases or places", _is_code),
    _describes("many rows share each of its exact numbers", _is_shared),
)
_TOTAL = _records("it is worked out from the other columns", lambda p, company: p in company.totals)

_BOOKKEEPING = _records("its heading says that it is bookkeeping", _is_bookkeeping)
_DEGREES = _counts("it holds degrees", _of_kind(Kind.DEGREES))
_CHOSEN = _counts("the table is mostly choices", lambda p, company: p in company.choices)
_IN_WORDS = _counts("its answers are the words of a scale", lambda profile, _: profile.wording)
_RATED = _counts("its heading asks for a rating", _asks_for_rating)
SAYS_WHICH = _describes("it says which, not how much", _of_kind(*CHOICES))

_BESIDE_GIVEN = (
    _BOOKKEEPING,
    RoleRule(Role.UNUSED, "its degrees are not asked for", _of_kind(Kind.DEGREES)),
    RoleRule(Role.UNUSED, "its battery is not asked for", _is_spare),
    _describes("it stands beside the criteria"),
)
_EVERY_NUMBER = (
    _DEGREES,
    SAYS_WHICH,
    _describes("it is about a questionnaire, or its respondent", _is_about_the_form),
    _counts("every vote, rating and number counts in this job"),
)
_OF_DEGREES = (_DEGREES, _describes("it stands beside degrees"))
_OF_CHOICES = (
    _DEGREES,
    _CHOSEN,
    _BOOKKEEPING,
    _describes("it is a fact about the items", lambda p, company: p in company.personal),
    _counts("it is one of a battery", lambda p, company: p in company.together),
    _counts("it is a yes or no among choices", lambda profile, _: profile.is_flag),
    _counts(
        "it is a rating", lambda p, _: p.kind is Kind.RATING and (p.wording or _has_ten_points(p))
    ),
    _RATED,
    _describes("it stands alone beside choices"),
)
_OF_OPINIONS = (
    _DEGREES,
    _BOOKKEEPING,
    SAYS_WHICH,
    _describes("it is a measurement beside opinions", _of_kind(Kind.MEASUREMENT)),
    _describes("it is a fact about the items", _is_fact),
    _describes("it is one of a few yes-or-no questions among ratings", _is_one_of_few_flags),
    _IN_WORDS,
    _counts("it is one of a series of questions", lambda p, company: company.in_series(p)),
    _RATED,
    _describes("it has labels of its own, as a choice has", _has_own_labels),
    _describes("its heading asks which, or how many", _asks_which),
    _describes("it is unlike the battery beside it", _is_stranger),
    _counts("it is one of a battery", _is_of_battery),
    _counts("it is on a usual scale", _is_on_usual_scale),
    _describes("it stands alone, on no usual scale"),
)
_OF_MEASUREMENTS = (
    _DEGREES,
    SAYS_WHICH,
    _describes("it is a yes or no among measurements", lambda p, _: p.is_flag and p.wording),
    _describes("it names a known group or place", _is_class),
    _describes("it says where, beside measurements", _is_place),
    _describes("it is a lone code among measurements", _is_lone_code),
    _describes("it is a fact about the items", _is_one_of_many_facts),
    _counts("it is a number in a table of measurements"),
)


def roles_of(
    profiles: Sequence[Profile], settings: Settings, are_given: bool
) -> dict[Profile, RoleRule]:
    """Return the rule that decides each question. If criteria ``are_given``, these are none."""
    decided: dict[Profile, RoleRule] = {}
    company = Company(profiles, settings)
    selects = are_given or not settings.policy.keeps_every_number
    for rules in (_ANY_TABLE, _NO_GROUPS if selects else (), () if are_given else (_TOTAL,)):
        decided |= (found := _decided(company, rules))
        if found:
            company = Company([p for p in company.profiles if p not in found], settings)
    return decided | _decided(company, _BESIDE_GIVEN if are_given else _by_subject(company))


def _decided(company: Company, rules: Sequence[RoleRule]) -> dict[Profile, RoleRule]:
    firsts = {p: next((r for r in rules if r.holds(p, company)), None) for p in company.profiles}
    return {profile: rule for profile, rule in firsts.items() if rule}


def _by_subject(company: Company) -> Sequence[RoleRule]:
    """Return the rules for what the table is about, or ask."""
    policy = company.settings.policy
    if policy.keeps_every_number:
        return _EVERY_NUMBER if policy.needs_order else (_CHOSEN, *_EVERY_NUMBER)
    degrees = sum(profile.kind is Kind.DEGREES for profile in company.profiles)
    is_survey = company.is_survey and not company.settings.plain_numbers
    if degrees and degrees >= len(company.opinions if is_survey else company.numbers):
        return _OF_DEGREES
    if not company.choices:
        return _OF_OPINIONS if is_survey else _OF_MEASUREMENTS
    numbers = [p.facts.name for p in company.measured if p.kind is Kind.MEASUREMENT]
    choices = [p.facts.name for p in company.profiles if p in company.choices]
    if len(choices) < BATTERY * len(numbers):
        raise InputError(
            f"{company.profiles[0].facts.table.title} has both measurements and choices, and does "
            f"not say which should form the groups. Add {option('use', numbers)} for the "
            f"measurements, or {option('use', choices)} for the choices."
        )
    return _OF_CHOICES
