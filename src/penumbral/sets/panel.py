"""A panel's judgements joined: a centre for each cell, and for circular sets a radius."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from penumbral.arrays import Floats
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
