"""Samples and patterns, read onto the same criteria and onto scales that the patterns alone set."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from typing import Any, TypeGuard

from penumbral.decision.methods.plain import memberships_of, plain_numbers, with_memberships
from penumbral.errors import InputError, listed, option
from penumbral.sets.array import FuzzyArray
from penumbral.sets.groups import Groups, HasGroups
from penumbral.tables.judgements.prepared import as_sets
from penumbral.tables.judgements.read import read_sets, read_together
from penumbral.tables.saved_groups import is_saved_groups, read_groups
from penumbral.tables.source import File, Source, Upload, load
from penumbral.tables.words import folded

Patterns = FuzzyArray | Source | Groups | HasGroups
"""Known patterns, or groups: as ``cluster`` returned them, or in the file that it saved."""


def paired(
    samples: FuzzyArray | Source,
    patterns: Patterns | None,
    sheet: str | None,
    reading: Mapping[str, Any],
    item_weights: str | None = None,
) -> tuple[FuzzyArray, FuzzyArray | Groups | None]:
    """Read whichever of the two is not yet read. A ``sheet`` alone is in the samples' file."""
    if item_weights is not None and not isinstance(samples, FuzzyArray):
        reading = {**reading, "item_weights": item_weights}
    if patterns is None and (sheet is None or not is_file(samples)):
        return as_sets(samples, reading, purpose="recognise"), None
    patterns = samples if patterns is None else patterns
    if isinstance(samples, FuzzyArray):
        samples = as_sets(samples, reading, purpose="recognise")
    if isinstance(patterns, FuzzyArray):
        patterns = as_sets(patterns, {}, purpose="recognise")
    # A pandas frame with a column called "patterns" has such an attribute too.
    if isinstance(patterns, HasGroups) and isinstance(patterns.patterns, Groups):
        patterns = patterns.patterns
    elif is_file(patterns) and is_saved_groups(patterns):
        patterns = read_groups(patterns)
    if not isinstance(patterns, FuzzyArray | Groups):
        if not isinstance(samples, FuzzyArray):
            return read_both(samples, reading, patterns, sheet)
        patterns = read_sets(patterns, purpose="recognise", sheet=sheet)
    if isinstance(patterns, Groups):
        scheme = patterns.scheme
    else:
        scheme = patterns.origin.scheme() if _is_as_read(patterns) else None
    if not isinstance(samples, FuzzyArray):
        return read_sets(samples, purpose="recognise", scheme=scheme, **reading), patterns
    if isinstance(patterns, FuzzyArray):
        return _on_scales(samples, patterns.origin.units), patterns
    questions = scheme["questions"] if scheme else ()
    units = {each["text"]: tuple(each["ends"]) for each in questions if each["ends"]}
    return _on_scales(samples, units), patterns


def _is_as_read(patterns: FuzzyArray) -> bool:
    """Say whether the array still has the criteria of its reading, which its scheme repeats."""
    read = tuple(name for question in patterns.origin.questions for name in question.criteria)
    return read == patterns.criteria


def _on_scales(samples: FuzzyArray, units: Mapping[str, tuple[float, float]]) -> FuzzyArray:
    """Give numbers that were read on their own the memberships that they have on other scales."""
    plain, origin, memberships, moved = plain_numbers(samples), samples.origin, {}, {}
    loosely = {folded(name): ends for name, ends in units.items()}
    for at, numbers in zip(plain.criteria, plain.numbers.T, strict=True):
        name = samples.criteria[at]
        if name in origin.measured and (ends := units.get(name, loosely.get(folded(name)))):
            moved[name] = ends
            memberships[at] = memberships_of(numbers, ends)
    questions = (replace(each, ends=moved.get(each.text, each.ends)) for each in origin.questions)
    origin = replace(origin, questions=tuple(questions))
    return replace(with_memberships(samples, memberships), origin=origin)


def is_file(source: object) -> TypeGuard[File]:
    return isinstance(source, str | PathLike | Upload)


def read_both(
    source: Source, reading: Mapping[str, Any], patterns: Source, sheet: str | None
) -> tuple[FuzzyArray, FuzzyArray]:
    """Return the samples and the patterns. ``sheet`` is the patterns'."""
    options: dict[str, Any] = {**reading, "purpose": "recognise"}
    if sheet is not None:
        options["sheet"] = [reading.get("sheet"), sheet]
    try:
        samples, known = read_together([source, patterns], **options)
    except InputError as error:
        if sheet is None:
            raise
        own = option("sheet", sheet), option("patterns_sheet", sheet)
        message = error.message.template.replace(*own)
        if "sheet" not in reading:
            message = message.replace(option("sheet"), option("patterns_sheet"))
        raise InputError(message) from None
    if is_file(patterns) and sheet is None and samples.items == known.items and samples == known:
        _check_one_sheet(patterns)
    return samples, known


def _check_one_sheet(patterns: File) -> None:
    from penumbral.tables.workbook import sheet_names

    content, origin = load(patterns)
    if len(sheets := sheet_names(Upload(str(origin.name), content))) > 1:
        raise InputError(
            f"The samples and the patterns are the same sheet of {origin.file_name}. Name the "
            f"patterns' sheet with {option('patterns_sheet')}: it has {listed(sheets, 20)}."
        )
