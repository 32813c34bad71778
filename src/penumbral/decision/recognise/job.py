"""Match samples against known patterns, or place them in groups that were found before."""

from collections.abc import Iterator
from dataclasses import replace

from penumbral.arrays import Floats
from penumbral.decision.recognise.options import RecogniseOptions
from penumbral.decision.recognise.pairing import paired
from penumbral.decision.recognise.result import RecogniseResult
from penumbral.errors import InputError, Message, listed, option
from penumbral.options.measures import derivation
from penumbral.options.option import given, takes
from penumbral.origin import Kind, Skipped
from penumbral.sets.array import FuzzyArray
from penumbral.sets.cell_table import comparable
from penumbral.sets.groups import Groups
from penumbral.sets.measures import Measure
from penumbral.sets.weights import criterion_weights
from penumbral.tables.judgements.options import JudgementReading
from penumbral.tables.judgements.prepared import (
    answered,
    blank_criteria,
    check_steps,
    filled_notes,
    prepare,
    reduced,
    with_paths,
)
from penumbral.tables.set_aside import item_weights_of
from penumbral.tables.source import Source


@takes(RecogniseOptions)
def recognise(sets: FuzzyArray | Source, options: RecogniseOptions) -> RecogniseResult:
    """Give each sample the pattern that it is most like, by default by the geometric coefficient.

    .. math:: Δ(Y, P) / √(E(Y) E(P))

    Criteria are matched by name. A sample is compared on those that it has answered, on scales
    that the patterns alone set, so that its match never depends on the other samples.

    Parameters
    ----------
    sets
        The samples: an array, a file, a data frame, or a 2-D NumPy array of numbers.

    Returns
    -------
    RecogniseResult
        ``matches``, ``coefficients``, ``margins``, any ``memberships``, and the marks ``far`` and
        ``few_answers``.

    Examples
    --------
    >>> known = FuzzyArray.from_degrees([[[0.9, 0.1]], [[0.1, 0.9]]], items=["hot", "cold"])
    >>> recognise(FuzzyArray.from_degrees([[[0.7, 0.2]]]), known).table()["pattern"][0]
    'hot'
    """
    measure = Measure.named(options.coefficient)
    weights, as_family, steps = options.weights, options.as_family, options.steps
    samples, patterns = _read_both(sets, options)
    if patterns is None:
        raise InputError(f"Recognition needs a file of known patterns: add {option('patterns')}.")
    groups = patterns if isinstance(patterns, Groups) else None
    hesitation = options.hesitation or bool(groups and groups.hesitation)
    measure = replace(measure, hesitation=measure.hesitation or hesitation)
    if groups:
        _check_unchanged(options, groups)
        samples = groups.aligned(samples)
    prepared = prepare(samples, weights, as_family)
    known = patterns.centres if isinstance(patterns, Groups) else reduced(patterns, as_family)
    known = comparable(prepared.sets, known, option("patterns"))
    shares = groups.weights if groups else prepared.weights
    if derived := derivation(weights):
        shares = criterion_weights(known, derived)
    shares = shares * known.known.any(axis=0)
    known, empty_patterns = answered(known, shares > 0, "pattern")
    counted, notes = _item_weights(prepared.sets, groups, options)
    notes += _scale_notes(samples, groups, options) if groups else []
    kept = (prepared.sets.known & (shares > 0)).any(axis=1)
    samples, empty_samples = answered(prepared.sets, shares > 0, "sample")
    memberships = groups.memberships(samples) if groups else None
    samples = groups.as_grouped(samples) if groups else samples
    if steps:
        check_steps(len(samples), "samples")
        check_steps(len(known), "patterns")
    origin = with_paths(prepared.origin, known.origin.paths)
    return RecogniseResult(
        origin=origin,
        settings={
            "patterns": known.origin.name,
            "patterns_sheet": options.patterns_sheet,
            "item_weights": _weights_column(options),
            "coefficient": measure.name,
            "hesitation": bool(options.hesitation),
            **prepared.settings,
            "steps": bool(steps),
        },
        notes=(*origin.notes, *notes, *_notes(samples, known)),
        skipped=origin.skipped + empty_samples + _pattern_skips(known) + empty_patterns,
        samples=samples,
        known=known,
        weights=shares,
        measure=measure,
        coefficients=measure.similarities(samples, known, shares),
        memberships=memberships,
        item_weights=None if counted is None else counted[kept],
        groups=groups,
    )


def read_table(source: FuzzyArray | Source, options: RecogniseOptions) -> FuzzyArray:
    """Return the samples as this job reads them."""
    return _read_both(source, options)[0]


def _read_both(
    source: FuzzyArray | Source, options: RecogniseOptions
) -> tuple[FuzzyArray, FuzzyArray | Groups | None]:
    reading, column = given(options, JudgementReading), _weights_column(options)
    samples, patterns = paired(source, options.patterns, options.patterns_sheet, reading, column)
    if options.item_weights is None and (column := _first_weights(samples, patterns)):
        return paired(source, patterns, None, reading, column)
    return samples, patterns


def _first_weights(samples: FuzzyArray, groups: FuzzyArray | Groups | None) -> str | None:
    """Return the column that the first wave was weighted by, if this one has it unused."""
    column = groups.wave.weights_column if isinstance(groups, Groups) and groups.wave else None
    return column if column in samples.origin.aside else None


def _weights_column(options: RecogniseOptions) -> str | None:
    return options.item_weights if isinstance(options.item_weights, str) else None


def _item_weights(
    samples: FuzzyArray, groups: Groups | None, options: RecogniseOptions
) -> tuple[Floats | None, list[Message]]:
    """Without weights of its own, a wave takes the column that the first one was weighted by."""
    origin = samples.origin
    column = groups.wave.weights_column if groups and groups.wave else None
    is_there = column in (*origin.aside, origin.options.get("item_weights"))
    if options.item_weights is not None or column is None or not is_there:
        return item_weights_of(options.item_weights, origin, len(samples)), []
    note = Message(f"Shares are weighted by {column!r}, as those of the first wave were.")
    return item_weights_of(column, origin, len(samples)), [note]


def _scale_notes(
    samples: FuzzyArray, groups: Groups, options: RecogniseOptions
) -> Iterator[Message]:
    """Say where this wave's scales may not run as the user expects."""
    questions = samples.origin.questions
    if options.reverse and not any(each.is_reversed for each in questions):
        yield Message(f"{option('reverse')} changes nothing: scales run as in the first wave.")
    first = groups.scheme["questions"] if groups.scheme else ()
    bare = {
        each["name"]
        for each in first
        if not each.get("is_reversed") and all(map(str.isdigit, each["answers"]))
    }
    for each in (each for each in questions if each.kind is Kind.RATING and each.name in bare):
        words = sorted((n, w) for w, n in each.meanings.items() if n is not None and w[0].isalpha())
        if len(words) > 1 and not options.codes:
            (low, lowest), (high, highest) = words[0], words[-1]
            turned = {word: round(low + high - number) for number, word in words}
            yield Message(
                f"The first wave has numbers where this one has words: {lowest!r} was taken for "
                f"{low:g} and {highest!r} for {high:g}. If its numbers ran the other way, add "
                f"{option('codes', turned)}."
            )
            return


def _check_unchanged(options: RecogniseOptions, groups: Groups) -> None:
    changed = {
        "weights": options.weights is not None,
        "as_family": options.as_family is not None,
        "hesitation": options.hesitation and not groups.hesitation,
    }
    for name in filter(changed.get, changed):
        raise InputError(
            f"{option(name)} does not go with groups: samples are placed with the weights, the "
            "family and the coordinates that the groups were found with. Leave it out."
        )


def _pattern_skips(patterns: FuzzyArray) -> tuple[Skipped, ...]:
    return tuple(
        replace(skip, reason=skip.reason.after("Patterns: ")) for skip in patterns.origin.skipped
    )


def _notes(samples: FuzzyArray, patterns: FuzzyArray) -> Iterator[Message]:
    for note in patterns.origin.notes:
        if note not in samples.origin.notes:
            yield Message(
                "Patterns: " + note.template.replace(option("sheet"), option("patterns_sheet"))
            )
    yield from filled_notes(
        samples, "cells of the samples", "Each is compared on the criteria that it has answered."
    )
    yield from filled_notes(
        patterns, "cells of the patterns", "Each takes the patterns' mean on its criterion."
    )
    if blank := blank_criteria(patterns):
        yield Message(f"No pattern has an answer on {listed(blank)}: left out.")
