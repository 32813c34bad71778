"""A recognition in words and tables, and as JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl

from penumbral.arrays import Floats
from penumbral.decision.recognise.record import Recognition
from penumbral.errors import counted
from penumbral.render.cells import share_text
from penumbral.render.document import Document, TitledTable, matrix_table
from penumbral.render.sentences import joined
from penumbral.sets.correlation import energies, weighted_points

_TOLD_ONE_BY_ONE = 6
"""Sentences count more samples than this, and the table names them."""
_HEADER = {"item": "sample", "runner_up": "runner-up", "runner_up_coefficient": "its coefficient"}


def describe(result: Recognition) -> Document:
    tables = [_matches(result)]
    if len(result.items) > _TOLD_ONE_BY_ONE:
        tables.insert(0, TitledTable("Samples by pattern", _most_matched(result), shares=["share"]))
    if result.shares is not None and _is_a_wave(result):
        tables[0] = _shares_table(result, result.shares)
    steps = list(_steps(result)) if result.settings["steps"] else []
    summary = [*_found(result), *_changes(result), *_cautions(result), *_closest_call(result)]
    return Document("Recognition", summary, tables, steps, [_method(result)])


def payload(result: Recognition) -> dict[str, Any]:
    items = result.matches
    if result.memberships is not None:
        items = items.with_columns(memberships=result.memberships)
    found: dict[str, Any] = {
        "family": result.family.name,
        "patterns": result.patterns,
        "items": items,
    }
    if result.shares is not None:
        found["shares"] = result.shares
    if result.settings["steps"]:
        weights = dict(zip(result.criteria, result.weights.tolist(), strict=True))
        found["steps"] = {"weights": weights, **_working(result)}
    return found


def _shares_table(result: Recognition, shares: pl.DataFrame) -> TitledTable:
    weighted = (
        "Shares are without weights. " if result.item_weights is None else "Shares are weighted. "
    )
    return TitledTable(
        "Groups before and now",
        shares.clone().insert_column(1, result.counts()["samples"]),
        caption=f"{weighted}The change is in points, with its 95% interval for two separate "
        "samples: Newcombe's, on the effective bases.",
        header={"change-lo-95": "from", "change-hi-95": "to"},
        shares=shares.columns[1:],
        decimals=dict.fromkeys(shares.columns[1:], 1),
    )


def _changes(result: Recognition) -> Iterator[str]:
    if result.shares is None or not _is_a_wave(result):
        return
    moved = [
        f"{group} {'rose' if change > 0 else 'fell'} from {share_text(before)} to {share_text(now)}"
        for group, before, now, change, low, high in result.shares.iter_rows()
        if low > 0 or high < 0
    ]
    if moved:
        yield f"By more than chance, {joined(moved)}."
    else:
        yield "No group's share has changed by more than chance."


def _matches(result: Recognition) -> TitledTable:
    frame = result.table()
    if result.memberships is not None:
        figures = ["membership", "runner_up", "margin"]
    else:
        distance = ["distance"] * result.measure.is_distance
        figures = [*distance, "coefficient", "runner_up", "runner_up_coefficient", "margin"]
    frame = frame.select("item", "pattern", *figures)
    if any(cautions := _caution_cells(result)):
        frame = frame.with_columns(caution=pl.Series(cautions))
    return TitledTable("Matches", frame, header=_HEADER)


def _caution_cells(result: Recognition) -> list[str | None]:
    cells: list[str | None] = [None] * len(result.items)
    few = result.few_answers
    for at in np.flatnonzero(result.far | few).tolist():
        far = f"far from every pattern{_on(result, at)}" if result.far[at] else ""
        scant = f"only {counted(int(result.answers[at]), 'answer')}" if few[at] else ""
        cells[at] = "; ".join(filter(None, [far, scant]))
    return cells


def _on(result: Recognition, sample: int) -> str:
    criterion = result.far_on[sample]
    return f" in {result.criteria[criterion]}" if criterion >= 0 else ""


def _found(result: Recognition) -> Iterator[str]:
    matches = result.matches
    if len(matches) <= _TOLD_ONE_BY_ONE:
        told = (
            f"{item} {'is nearest to' if far else 'matches'} {joined(patterns)}{' equally' * tied}"
            for item, patterns, tied, far in matches["item", "patterns", "tied", "far"].iter_rows()
        )
        yield f"{'; '.join(told)}."
        return
    counts = _most_matched(result)
    if most := counts["samples"][0]:
        names = counts.filter(samples=most)["pattern"].to_list()
        each = "matches are" if len(names) > 1 else "match is"
        yield (
            f"The commonest {each} {joined(names)}, {'each ' * (len(names) > 1)}with {most:,} of "
            f"{len(matches):,} samples."
        )
    if ties := int(matches["tied"].sum()):
        yield f"Patterns tie for {counted(ties, 'sample')}."


def _cautions(result: Recognition) -> Iterator[str]:
    if (far := np.flatnonzero(result.far)).size:
        names = [
            f"{result.items[at]}{f' ({on.strip()})' if (on := _on(result, at)) else ''}"
            for at in far[: _TOLD_ONE_BY_ONE + 1]
        ]
        yield (
            f"Far from every pattern: {_named(result, names, len(far))}. Check for a mistyped "
            "value, or for a pattern that is missing."
        )
    if (few := np.flatnonzero(result.few_answers)).size:
        names = [result.items[at] for at in few[:_TOLD_ONE_BY_ONE]]
        yield f"The match rests on few answers for {_named(result, names, len(few))}."


def _named(result: Recognition, names: Sequence[str], count: int) -> str:
    if count <= _TOLD_ONE_BY_ONE and not _is_a_wave(result):
        return joined(names, count)
    return f"{counted(count, 'sample')}, which the table marks"


def _is_a_wave(result: Recognition) -> bool:
    """Many samples that are placed in groups are a survey, whose summary names nobody."""
    return result.groups is not None and len(result.items) > _TOLD_ONE_BY_ONE


def _closest_call(result: Recognition) -> Iterator[str]:
    clear = result.matches.filter(pl.col("margin") > 0).sort("margin", "item")
    if len(clear) and not _is_a_wave(result):
        closest = clear.row(0, named=True)
        yield (
            f"{'The closest call is' if len(clear) > 1 else 'For'} {closest['item']}: "
            f"{closest['patterns'][0]} leads {joined(closest['runners_up'])} by "
            f"{closest['margin']:.2g}."
        )


def _method(result: Recognition) -> str:
    measure = result.measure
    kind = "coefficient" if measure.formula else "similarity"
    if result.memberships is not None:
        by = "membership, as the groups' own items were placed"
    elif measure.is_distance:
        by = f"the {measure.name} distance, whose coefficient is 1 at no distance"
    else:
        by = f"the {measure.name} {kind}"
    return (
        f"Compared {counted(len(result.items), 'sample')} with "
        f"{counted(len(result.patterns), 'pattern' if result.memberships is None else 'group')} on "
        f"{counted(len(result.criteria), 'criterion', 'criteria')} ({result.family}), by {by}"
        f"{', with hesitation counted' * measure.hesitation}."
    )


def _most_matched(result: Recognition) -> pl.DataFrame:
    counts = result.counts().with_columns(share=pl.col("samples") / len(result.items))
    if result.item_weights is not None:
        counts = counts.with_columns(share=result.pattern_shares)
    return counts.sort("samples", "pattern", descending=[True, False])


def _working(result: Recognition) -> dict[str, Floats]:
    """Return the matrices, samples × patterns, that lead to the matches, and the energies."""
    found = {}
    if result.measure.formula is not None:
        samples = result.samples
        own, theirs = (
            weighted_points(sets, result.weights, result.measure.hesitation).reshape(
                *sets.shape, -1
            )
            for sets in (samples, result.known)
        )
        own = own * samples.known[..., None]
        found["correlation"] = np.einsum("ikp,jkp->ij", own, theirs)
        found["sample_energy"] = energies(own).sum(axis=1)
        found["pattern_energy"] = samples.known @ energies(theirs).T
    if result.distances is not None:
        found["distances"] = result.distances
    found["coefficients"] = result.coefficients
    if result.memberships is not None:
        found["memberships"] = result.memberships
    return found


def _steps(result: Recognition) -> Iterator[TitledTable]:
    working, samples, patterns = _working(result), result.items, result.patterns
    yield TitledTable(
        "Weights", pl.DataFrame({"criterion": result.criteria, "weight": result.weights})
    )
    if "correlation" in working:
        yield matrix_table(
            "Energies",
            np.column_stack([working.pop("sample_energy"), working.pop("pattern_energy")]),
            samples,
            ["its own", *patterns],
            corner="sample",
            caption="A pattern's energy is taken over the criteria that the sample has answered.",
        )
    for key, matrix in working.items():
        title = "Correlations Δ" if key == "correlation" else key.capitalize()
        yield matrix_table(title, matrix, samples, patterns, corner="sample")
