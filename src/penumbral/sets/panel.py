"""A panel's judgements joined: a centre for each cell, and for circular sets a radius."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from penumbral.arrays import Floats, Indices
from penumbral.errors import InputError
from penumbral.origin import Origin
from penumbral.sets.aggregation import weighted_mean
from penumbral.sets.cell_table import Sets, paired_cells
from penumbral.sets.family import MAX_RADIUS, Family
from penumbral.sets.operations import Cells
from penumbral.sets.operators import Operator
from penumbral.sets.weights import Weights, scaled_weights


def circular_sets(panel: Sequence[Sets], weights: Weights, operator: Operator | None) -> Sets:
    """Join the members cell by cell. Members that are single items go by those items' names."""
    first = panel[0]
    cells = [paired_cells(first, member) for member in panel]
    if any(member.shape != first.cells.shape for member in cells):
        raise InputError("Each member of a panel must judge the same items.")
    named = len(first) == 1 and any(member.items != first.items for member in panel)
    names = [member.items[0] if named else str(at) for at, member in enumerate(panel, 1)]
    shares = scaled_weights(weights, names, "member", "members")
    return replace(
        first,
        cells=circles(np.stack(cells)[shares > 0], first.family, shares[shares > 0], operator),
        family=replace(first.family, circular=True),
        items=("panel",) if named else first.items,
        origin=Origin(),
    )


def centres(cells: Cells, family: Family, weights: Floats, operator: Operator | None) -> Cells:
    """Join the members along the first axis: by ``operator``, or else by the arithmetic mean."""
    return operator.aggregate(cells, family, weights) if operator else weighted_mean(cells, weights)


def circles(cells: Cells, family: Family, weights: Floats, operator: Operator | None) -> Cells:
    """Return the members' centre, followed by the distance to the farthest of them."""
    points = cells[..., : family.layers[-1].stop]
    centre = centres(points, replace(family, circular=False), weights, operator)
    gaps = [np.linalg.norm((points - centre)[..., layer], axis=-1) for layer in family.layers]
    reach = np.max(gaps, axis=0) + (cells[..., -1] if family.circular else 0)
    radius = np.minimum(np.fmax.reduce(reach, axis=0), MAX_RADIUS)
    return np.concatenate([centre, radius[..., None]], axis=-1)


def voices(places: Indices, experts: Indices, known: Floats, shares: Floats) -> Floats:
    """Return each answer's weight. An expert who judges a cell twice still has one voice in it."""
    _, voice = np.unique(places * (experts.max() + 1) + experts, return_inverse=True)
    return known * shares[experts] / np.maximum(np.bincount(voice, known), 1)[voice]


def joined(
    answers: Floats,
    places: Indices,
    weights: Floats,
    family: Family,
    operator: Operator | None,
    with_radius: bool,
) -> tuple[Indices, Floats]:
    """Return the distinct ``places``, and the cell that the answers at each one make."""
    order = np.argsort(places, kind="stable")
    distinct, starts, sizes = np.unique(places[order], return_index=True, return_counts=True)
    # An ordered mean has a weight for each position, also where an expert gave no answer.
    widths = np.maximum(sizes, len(operator.positions or ()) if operator else 0)
    join = circles if with_radius else centres
    cells = np.empty((len(distinct), answers.shape[1] + with_radius))
    for width in np.unique(widths):
        alike, members = np.flatnonzero(widths == width), np.arange(width)[:, None]
        present = members < sizes[alike]
        rows = order[starts[alike] + members * present]
        panel = np.where(present[..., None], answers[rows], np.nan)
        cells[alike] = join(panel, family, weights[rows], operator)
    return distinct, cells
