"""A table's criteria as questions: by its own content, or as those of an earlier table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from penumbral.errors import InputError, Message, listed, option
from penumbral.origin import Kind, Question
from penumbral.tables.judgements.arrangement import BOOKKEEPING
from penumbral.tables.judgements.asked import counterparts, named_by
from penumbral.tables.judgements.doubts import settle_doubts, unranked_notes
from penumbral.tables.judgements.forms import Form
from penumbral.tables.judgements.layout import Layout
from penumbral.tables.judgements.options import Options
from penumbral.tables.judgements.profiles import Profile, profiles_of
from penumbral.tables.judgements.question_cells import (
    described,
)
from penumbral.tables.judgements.questions import questions_of, recoded, with_criteria_named
from penumbral.tables.judgements.roles import (
    choose_criteria,
    take_as_criteria,
    take_as_others,
)
from penumbral.tables.judgements.tally import Tally
from penumbral.tables.judgements.vocabulary import is_no_answer

Learnt = tuple[dict[Tally, Question], list[Profile], list[Message]]
"""The criteria's questions, the other questions, and notes."""


def by_content(tallies: Sequence[Tally], layout: Layout, options: Options) -> Learnt:
    """Judge each question, choose the criteria, settle doubts, and give each its scale."""
    profiles = dict(zip(tallies, profiles_of(tallies, options), strict=True))
    for tally in named_by(tallies, options.categories, "categories"):
        if profiles[tally].kind not in (Kind.CHOICES, Kind.EMPTY):
            profiles[tally].kind, profiles[tally].strays = Kind.CHOICE, []
    every = list(profiles.values())
    if options.use:
        used = [profiles.pop(tally) for tally in named_by(tallies, options.use, "use")]
        chosen = take_as_criteria(used, options)
        take_as_others(list(profiles.values()), options)
    else:
        is_stamped = BOOKKEEPING in layout.arrangement.set_aside.values()
        is_stamped |= any(profile.kind is Kind.BOOKKEEPING for profile in every)
        chosen = choose_criteria(every, options, is_stamped)
    _refuse_idle(chosen, every, layout, options)
    notes = settle_doubts(chosen, options)
    questions = with_criteria_named(questions_of(chosen, options), {})
    learnt = {profile.tally: question for profile, question in zip(chosen, questions, strict=True)}
    others = [profile for profile in every if profile.tally not in learnt]
    if options.purpose == "rank" and not options.use:
        notes += unranked_notes(others, options)
    return learnt, others, notes + _guess_notes(chosen, questions, options)


def by_known(
    tallies: Sequence[Tally], layout: Layout, options: Options, known: Sequence[Question]
) -> Learnt:
    """Take as criteria the questions that are known, with their scales."""
    matched = counterparts([(tally.name, tally.text) for tally in tallies], known)
    questions = {tallies[at]: recoded(q, tallies[at], options.codes) for at, q in matched.items()}
    if not questions:
        raise unmatched(layout, known, [tally.name for tally in tallies])
    others = profiles_of([tally for tally in tallies if tally not in questions], options)
    take_as_others(others, options)
    # Degrees have no scale to lend to votes or ratings, which then get their own.
    plain = [
        tally
        for tally, question in questions.items()
        if question.kind is Kind.DEGREES and tally.form in (Form.NUMBERS, Form.WORDS)
    ]
    notes: list[Message] = []
    if plain and not layout.forms.terms:
        own = replace(options, use=tuple(tally.name for tally in plain), categories=())
        learnt, _, notes = by_content(plain, layout, own)
        for tally, question in learnt.items():
            text = questions[tally].text
            questions[tally] = replace(question, text=text, criteria=(text,))
    return questions, others, notes


def unmatched(layout: Layout, known: Sequence[Question], names: Sequence[str]) -> InputError:
    return InputError(
        f"{layout.table.title} has none of the criteria {listed(q.name for q in known)}. Its own "
        f"are {listed(names)}. Give the same criterion the same name in both."
    )


def _refuse_idle(
    chosen: Sequence[Profile], every: Sequence[Profile], layout: Layout, options: Options
) -> None:
    title = layout.table.title
    filled = [profile for profile in every if profile.kind is not Kind.EMPTY]
    if not filled:
        raise InputError(f"{title} has no answers: every cell is blank or unknown.")
    if not chosen:
        last = filled[-1].tally
        raise InputError(
            f"{title}: {last.name!r} ({listed((cell[:40] for cell in last.sample), 3)}) holds no "
            "degrees, votes, ratings or numbers that count, and nor does any other column. If "
            f"these words are judgements, give their degrees with {option('terms')}, or their "
            f"levels with {option('codes')}. {option('use')} names the criteria."
        )
    meant = {text for text in options.codes.values() if not is_no_answer(text)}
    is_coded = any(text in meant and text != cell for p in every for cell, text in p.said.items())
    if meant and not is_coded and options.purpose != "recognise":
        raise InputError(
            f"{option('codes', options.codes)} explains the answers in no column of {title}. Give "
            "every code of a column its meaning, or leave it out."
        )
    numbers = [profile for profile in chosen if profile.in_numbers]
    off = [profile.tally.name for profile in numbers if not profile.on_given_scale]
    is_worded = any(profile.kind is Kind.RATING and profile.wording for profile in chosen)
    if options.scale and 2 * len(off) > len(numbers) and not is_worded:
        raise InputError(
            f"{title}: the numbers in {listed(off)} do not lie on {option('scale', options.scale)}."
            " Correct that, or leave it out."
        )


def _guess_notes(
    chosen: Sequence[Profile], questions: Sequence[Question], options: Options
) -> list[Message]:
    notes = []
    own = list(zip(chosen, questions, strict=True))
    rated = [q for p, q in own if q.kind is Kind.RATING and p.in_numbers and not p.on_given_scale]
    if rated:
        scales = " and ".join(dict.fromkeys(map(described, rated)))
        other = f", and {option('family', 'intuitionistic')} reads them as measurements"
        notes.append(
            f"The numbers were read as {scales}. {option('scale')} sets another scale"
            f"{other * (options.purpose != 'rank')}."
        )
    ends = [q.ends for q in questions if q.kind is Kind.MEASUREMENT and q.ends]
    if options.family is None and ends and -0.06 < np.min(ends) <= np.max(ends) < 1.06:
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
