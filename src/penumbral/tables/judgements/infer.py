"""From the facts about a table, the user's options and any earlier reading, to a plan."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import repeat

import numpy as np

from penumbral.errors import InputError, Message, listed, option
from penumbral.origin import Kind, Question, Role
from penumbral.tables.judgements import headings
from penumbral.tables.judgements.cells import numbers_of
from penumbral.tables.judgements.choices import gathered, ticked, with_ticks_gathered
from penumbral.tables.judgements.codes import MANY
from penumbral.tables.judgements.doubts import (
    guess_notes,
    refuse_idle,
    refuse_many_batteries,
    unranked_notes,
    usable,
    without_doubts,
)
from penumbral.tables.judgements.facts import Facts
from penumbral.tables.judgements.layout import BY_OPTION
from penumbral.tables.judgements.plan import OPINIONS, Plan, PlannedColumn, Settings
from penumbral.tables.judgements.profiles import SHORT_LIST, Profile, in_batteries, profiles_of
from penumbral.tables.judgements.roles import SAYS_WHICH, RoleRule, roles_of
from penumbral.tables.judgements.scales import (
    adapted,
    as_choice,
    as_measurement,
    questions_of,
    with_criteria_named,
)
from penumbral.tables.judgements.sheet import Sheet
from penumbral.tables.judgements.vocabulary import term_key
from penumbral.tables.words import folded

_USED = RoleRule(Role.CRITERION, BY_OPTION)
_APART = RoleRule(Role.BACKGROUND, BY_OPTION)
_EARLIER = RoleRule(Role.CRITERION, "the earlier table has it")
_IGNORED = RoleRule(Role.UNUSED, BY_OPTION)
_ALIKE = RoleRule(Role.CRITERION, "all the criteria are answered in one way")
_MANY_CRITERIA = 100
_MOST_CODES = 7
"""A column of numbers with no more different ones than this, each recurring, holds categories."""
_MOST_OPTIONS = 1_000
"""More different cells than this are no options to count groups against."""


@dataclass(frozen=True)
class _Edits:
    """The questions that each option names."""

    ignore: set[Facts]
    use: set[Facts]
    categories: set[Facts]
    reverse: set[Facts]
    background: set[Facts]
    compare: set[Facts]

    def sets_apart(self, facts: Facts) -> bool:
        return facts in self.background or facts in self.compare


def infer(sheet: Sheet, settings: Settings, known: Sequence[Question] = ()) -> Plan:
    """Plan a table by its own content, or with the ``known`` questions as its criteria."""
    answers, beside = sheet.questions()
    if not answers:
        raise InputError(
            f"{sheet.table.title} has no column of answers among {listed(sheet.table.names)}. Give "
            "each item a row and each criterion a column, with commas, semicolons or tabs between."
        )
    names, boxes = {facts.name for facts in answers}, {n for q in known for n in q.columns}
    answers = [facts for facts in answers if facts.name not in boxes]
    answers += [ticked(sheet.table, q.name, q.columns) for q in known if names & q.columns.keys()]
    answers = answers if known else with_ticks_gathered(answers)
    every = [*answers, *with_ticks_gathered(beside)]
    # The layout has left out the whole columns among those to ignore.
    spare = tuple(name for name in settings.ignore if not sheet.table.has(name))
    own = replace(settings, ignore=spare)
    edits = _Edits(*(_named(every, getattr(own, name), name) for name in _Edits.__annotations__))
    free = [facts for facts in answers if not (facts in edits.ignore or edits.sets_apart(facts))]
    if not (free := [facts for facts in free if facts in edits.use or not settings.use]):
        name = "ignore" if edits.ignore else "use" if settings.use else "background"
        raise InputError(f"{option(name)} leaves no criterion of {sheet.table.title}.")
    if known:
        (criteria, notes), rules = _by_known(free, settings, known), dict[Profile, RoleRule]()
    elif _are_alike(free, sheet, settings):
        (criteria, notes), rules = _by_whole(free, edits, settings), {}
    else:
        criteria, notes, rules = _by_content(free, edits, settings)
    judged = {each.facts.name for each in criteria if each.facts} | {p.facts.name for p in rules}
    left = [f for f in answers if f.name not in judged] + every[len(answers) :]
    rules |= _rules_beside(left, edits, settings)
    places = {facts: at for at, facts in enumerate(every)}
    rules = dict(sorted(rules.items(), key=lambda entry: places[entry[0].facts]))
    return Plan((*criteria, *_others(rules, sheet, edits, settings)), tuple(notes))


def with_texts(plan: Plan, texts: Mapping[str, str]) -> Plan:
    """Return the plan with these texts for its criteria, by their names."""
    questions = with_criteria_named([question for _, question in plan.criteria], texts)
    renamed = [replace(c, question=q) for c, q in zip(plan.columns, questions, strict=False)]
    lacking = [question.name for question in questions if question.name not in texts]
    notes = [Message(f"{option('labels')} has no text for {listed(lacking)}.")] if lacking else []
    return Plan((*renamed, *plan.columns[len(renamed) :]), (*plan.notes, *notes))


def _named(questions: Sequence[Facts], names: Iterable[str], option_name: str) -> set[Facts]:
    """Return the questions that an option names: by column, by text, by stem or as FIRST..LAST."""
    found: set[Facts] = set()
    by_name = {facts.name: [facts] for facts in reversed(questions)}
    for name in names:
        own = by_name.get(name) or _called(questions, name)
        ends = [by_name.get(end) or _called(questions, end) for end in name.split("..") if not own]
        if len(ends) == 2 and all(ends):
            own = list(questions[questions.index(ends[0][0]) : questions.index(ends[1][-1]) + 1])
        if not own:
            raise InputError(
                f"{option(option_name, name)} names none of the columns of answers in "
                f"{questions[0].table.title}. They are {listed((q.name for q in questions), 20)}."
            )
        found.update(own)
    return found


def _called(questions: Sequence[Facts], name: str) -> list[Facts]:
    def others(facts: Facts) -> list[str]:
        columns = [*facts.ticked, facts.name]
        above = [cell for each in columns for cell in facts.table.headings.get(each, ())]
        stems = [headings.split_stem(each)[0] for each in columns]
        return [facts.text, *facts.parts, *columns, *stems, *above]

    wanted = folded(name) or name
    alike = [facts for facts in questions if folded(facts.name) == wanted]
    return alike or [facts for facts in questions if wanted in map(folded, others(facts))]


def _profiles(columns: Sequence[Facts], edits: _Edits, settings: Settings) -> list[Profile]:
    def edited(profile: Profile) -> Profile:
        stays = profile.kind in (Kind.CHOICES, Kind.EMPTY) or profile.facts.degrees
        return (
            profile.as_kind(Kind.CHOICE)
            if profile.facts in edits.categories and not stays
            else profile
        )

    return list(map(edited, profiles_of(columns, settings)))


def _criterion(facts: Facts | None, rule: RoleRule, question: Question) -> PlannedColumn:
    return PlannedColumn(question.name, rule.role, rule.because, question.kind, "", question, facts)


def _by_content(
    columns: Sequence[Facts], edits: _Edits, settings: Settings
) -> tuple[list[PlannedColumn], list[Message], dict[Profile, RoleRule]]:
    """Choose the criteria, settle doubts, and give each its scale. Return the others' rules too."""
    profiles = _profiles(columns, edits, settings)
    if settings.use:
        profiles = [usable(profile, settings) for profile in profiles]
        rules = {profile: _USED for profile in profiles if profile.kind is not Kind.EMPTY}
    else:
        rules = roles_of(profiles, settings, are_given=False)
    chosen = [p for p in profiles if p in rules and rules[p].role is Role.CRITERION]
    refuse_idle(chosen, profiles, settings)
    if not settings.use and not settings.policy.keeps_every_number:
        refuse_many_batteries(chosen)
    ordered = {p.facts for p in chosen if p.kind in (*OPINIONS, Kind.MEASUREMENT)}
    if unordered := sorted(facts.name for facts in edits.reverse - ordered):
        raise InputError(
            f"{option('reverse')} names {listed(unordered)}, but turns only criteria that are "
            f"votes, ratings or measurements. Take them out of it, or add them to {option('use')}."
        )
    settled, notes = without_doubts(_with_numbers_settled(chosen, settings), settings)
    questions = with_criteria_named(questions_of(settled, settings, edits.reverse), {})
    criteria = [
        _criterion(p.facts, rules.pop(p), q) for p, q in zip(chosen, questions, strict=True)
    ]
    if blank := [p.facts.name for p in profiles if p.facts.degrees and p.kind is Kind.EMPTY]:
        notes.append(Message(f"Left out, since no item has an answer there: {listed(blank)}."))
    if settings.policy.needs_order:
        notes += unranked_notes(rules, settings)
    return criteria, notes + guess_notes(settled, questions, settings), rules


def _are_alike(columns: Sequence[Facts], sheet: Sheet, settings: Settings) -> bool:
    """Whether a long table asks one question about many things, as votes on statements do."""
    whole = columns[0].whole
    is_told = settings.reverse or settings.categories or any(":" in code for code in settings.codes)
    if (
        whole is None
        or len(columns) < _MANY_CRITERIA
        or is_told
        or settings.policy.keeps_every_number
    ):
        return False
    is_sparse = 4 * len(whole) < len(sheet.items.names) * len(columns)
    is_short = whole.is_few and len(whole.seen) <= (SHORT_LIST if is_sparse else 4)
    return is_short and not whole.degrees and profiles_of([whole], settings)[0].is_opinion


def _by_whole(
    columns: Sequence[Facts], edits: _Edits, settings: Settings
) -> tuple[list[PlannedColumn], list[Message]]:
    """Judge a long table's answers once, so that the cost follows them and not the criteria."""
    whole = columns[0].whole
    assert whole is not None
    [first], notes, _ = _by_content([whole], edits, replace(settings, use=(whole.name,)))
    question = first.question
    assert question is not None
    is_known = ~np.isnan(numbers_of(whole, question).by_row())
    answered = [replace(facts, is_like_all=True) for facts in columns if is_known[facts.rows].any()]
    own = (replace(question, name=f.name, text=f.name, criteria=(f.name,)) for f in answered)
    return list(map(_criterion, answered, repeat(_ALIKE), own)), notes


def _by_known(
    columns: Sequence[Facts], settings: Settings, known: Sequence[Question]
) -> tuple[list[PlannedColumn], list[Message]]:
    """Take as criteria the questions that are known, with their scales."""
    matched = _counterparts(columns, known)
    profiles = profiles_of(list(matched.values()), settings)
    questions = adapted({p: known[at] for at, p in zip(matched, profiles, strict=True)}, settings)
    # Degrees have no scale to lend to votes or ratings, which then get their own.
    plain = [
        p for p, q in questions.items() if q.kind is Kind.DEGREES and (p.in_numbers or p.wording)
    ]
    settled, notes = without_doubts(_with_numbers_settled(plain, settings), settings)
    for profile, own in zip(plain, questions_of(settled, settings), strict=True):
        text = questions[profile].text
        questions[profile] = replace(own, text=text, criteria=(text,))
    found = dict(enumerate(known)) | dict(zip(matched, questions.values(), strict=True))
    return [_criterion(matched.get(at), _EARLIER, own) for at, own in found.items()], notes


def _counterparts(columns: Sequence[Facts], known: Sequence[Question]) -> dict[int, Facts]:
    """Return the table's own questions by their places among the known ones.

    Equal texts count first, since the next wave of a survey may number its questions anew.
    """
    found: dict[int, Facts] = {}
    for part, key in (("text", str), ("name", str), ("text", term_key), ("name", term_key)):
        taken = set(found.values())
        left = {key(getattr(facts, part)): facts for facts in columns if facts not in taken}
        for at, question in enumerate(known):
            if at not in found and (wanted := key(getattr(question, part))) in left:
                found[at] = left.pop(wanted)
    if not found:
        raise InputError(
            f"{columns[0].table.title} has none of the criteria {listed(q.name for q in known)}. "
            f"Its own are {listed(facts.name for facts in columns)}. Give the same criterion the "
            "same name in both."
        )
    return found


def _with_numbers_settled(criteria: Sequence[Profile], settings: Settings) -> list[Profile]:
    """Among measurements, small whole numbers are measurements too, as in a decision matrix."""
    numbers = [profile for profile in criteria if profile.in_numbers and not profile.scale]
    doubtful = sum(profile.kind in OPINIONS and not profile.is_opinion for profile in numbers)
    are_measured = 2 * doubtful > len(in_batteries([p for p in numbers if p.is_opinion]))
    has_measurements = any(profile.kind is Kind.MEASUREMENT for profile in numbers)
    keeps_ratings = bool(settings.use) and not settings.policy.keeps_every_number

    def settled(profile: Profile) -> Profile:
        if not profile.in_numbers or (profile.scale and profile.scale == settings.scale):
            return profile
        if settings.plain_numbers:
            return profile.as_kind(settings.plain_numbers)
        stays = profile.labels or profile.scale or (keeps_ratings and profile.count >= MANY)
        is_measured = not stays and (are_measured or has_measurements)
        return profile.as_kind(Kind.MEASUREMENT) if is_measured else profile

    return list(map(settled, criteria))


def _rules_beside(
    columns: Sequence[Facts], edits: _Edits, settings: Settings
) -> dict[Profile, RoleRule]:
    """Give their roles to the questions that cannot be criteria."""
    rules = {Profile(facts, Kind.TEXT): _IGNORED for facts in columns if facts in edits.ignore}
    profiles = _profiles([facts for facts in columns if facts not in edits.ignore], edits, settings)
    told = [p for p in profiles if edits.sets_apart(p.facts) or p.facts in edits.categories]
    rules |= {profile: _APART for profile in told if not profile.facts.degrees}
    return rules | roles_of([p for p in profiles if p not in rules], settings, are_given=True)


def _others(
    rules: Mapping[Profile, RoleRule], sheet: Sheet, edits: _Edits, settings: Settings
) -> Iterator[PlannedColumn]:
    """Plan what does not count. Yes or no to the parts of a question is one multiple choice."""
    by_facts = {profile.facts: profile for profile in rules}

    def box_of(facts: Facts) -> str | None:
        profile, rule = by_facts[facts], rules[by_facts[facts]]
        is_box = profile.kind is Kind.VOTE and len(profile.answers) <= 2 and facts.whole is None
        is_free = rule.role is Role.BACKGROUND and rule is not _APART
        return facts.stem if is_box and is_free and facts.stem else None

    for facts in gathered(list(by_facts), box_of):
        profile = by_facts.get(facts) or profiles_of([facts], settings)[0]
        rule = rules.get(profile, SAYS_WHICH)
        profile = profile.as_kind(rule.kind) if rule.kind else profile
        column = PlannedColumn(facts.name, rule.role, rule.because, profile.kind, facts=facts)
        if rule is _IGNORED:
            yield replace(column, kind=None, read_as="ignored")
        elif rule.role is Role.BACKGROUND:
            column = replace(column, read_as="compared with the groups" * (facts in edits.compare))
            yield _background(column, profile, sheet, rule is _APART)
        else:
            is_plain = profile.kind in (Kind.EMPTY, Kind.TEXT, Kind.BOOKKEEPING)
            yield column if is_plain else replace(column, read_as="left out")


def _background(
    column: PlannedColumn, profile: Profile, sheet: Sheet, is_told: bool
) -> PlannedColumn:
    """Give a column its options or its numbers, if it can describe the items."""
    facts = profile.facts
    if facts.is_constant:
        because = "it is the same in every row"
    elif sheet.row_of_each_item(facts) is None:
        because = "it has several values for one item"
    elif _is_amount(profile, is_told):
        return replace(column, kind=Kind.MEASUREMENT, question=as_measurement(profile))
    elif facts.cells.n_unique() > _MOST_OPTIONS and profile.kind is not Kind.CHOICES:
        because = "it has too many different cells"
    else:
        return replace(column, kind=(question := as_choice(profile)).kind, question=question)
    unused = replace(column, role=Role.UNUSED, because=because, read_as="left out")
    return column if is_told else unused


def _is_amount(profile: Profile, is_told: bool) -> bool:
    """Whether a column's numbers say how much, and not which."""
    facts = profile.facts
    is_class = profile.is_named(headings.names_class) and all(map(str.isalnum, facts.sample))
    if is_class or profile.is_labelled or not profile.in_numbers:
        return False
    if profile.kind is not Kind.MEASUREMENT and not headings.asks_amount(facts.text):
        return False
    if not facts.is_few or len(facts.seen) > _MOST_CODES:
        return True
    return 2 * len(facts.seen) > profile.count and not is_told
