"""Blocks of nearby items, stored in float32 about their own centres."""

from typing import NamedTuple

import numpy as np

from penumbral.arrays import Floats, Indices
from penumbral.clustering.closure.spanning.tile import LANES, Singles, aligned_zeros
from penumbral.kernels import kernel
from penumbral.parallel import run_chunks

_BLOCKS_A_CHUNK = 32
_SAMPLE = 64
_ROUNDS = 3
_LEAST_SHARE = 1 / 8
_WIDE_GAP = 32
"""In mean gaps. Evenly spread items seldom leave a gap so wide, so it parts two clumps."""


class Blocks(NamedTuple):
    """Block b holds the items from ``bounds[b]`` up to ``bounds[b + 1]``.

    An item's offset is its point less its block's centre. Offsets keep in float32 the detail of
    a tight clump, which the points themselves would lose.
    """

    points: Floats
    energies: Floats
    bounds: Indices
    low_energies: Floats
    top_energies: Floats
    centres: Floats
    radii: Floats
    offsets: Singles
    leans: Floats
    """Each item's offset · its block's centre."""
    panels: Singles
    """The offsets again, as (panel, coordinate, item): ``LANES`` items a panel, padded with 0."""
    panel_bounds: Indices


def pack_blocks(points: Floats, energies: Floats, bounds: Indices) -> Blocks:
    """Centre and pack the items, which are already in the order of their blocks."""
    sizes, width = np.diff(bounds), points.shape[1]
    panel_bounds = np.concatenate([[0], np.cumsum(-(-sizes // LANES))])
    blocks = Blocks(
        points=points,
        energies=energies,
        bounds=bounds,
        low_energies=np.minimum.reduceat(energies, bounds[:-1]),
        top_energies=np.maximum.reduceat(energies, bounds[:-1]),
        centres=np.zeros((len(sizes), width)),
        radii=np.zeros(len(sizes)),
        offsets=np.empty(points.shape, np.float32),
        leans=np.empty(len(points)),
        panels=aligned_zeros((panel_bounds[-1], width, LANES)),
        panel_bounds=panel_bounds,
    )
    run_chunks(lambda first, last: _pack(blocks, first, last), len(sizes), _BLOCKS_A_CHUNK)
    return blocks


@kernel(fastmath={"reassoc", "contract"})
def _pack(blocks: Blocks, first: int, last: int) -> None:
    points, offsets, panels = blocks.points, blocks.offsets, blocks.panels
    _, width, lanes = panels.shape
    for block in range(first, last):
        start, stop, centre = blocks.bounds[block], blocks.bounds[block + 1], blocks.centres[block]
        for item in range(start, stop):
            for k in range(width):
                centre[k] += points[item, k]
        for k in range(width):
            centre[k] /= stop - start
        for item in range(start, stop):
            square, lean = 0.0, 0.0
            for k in range(width):
                offset = points[item, k] - centre[k]
                offsets[item, k] = offset
                square += offset * offset
                lean += offset * centre[k]
            blocks.leans[item] = lean
            blocks.radii[block] = max(blocks.radii[block], np.sqrt(square))
            panel = blocks.panel_bounds[block] + (item - start) // lanes
            for k in range(width):
                panels[panel, k, (item - start) % lanes] = offsets[item, k]


def partition(points: Floats, block_size: int) -> tuple[Indices, Indices]:
    """Return an order of the items, and the bounds in it of blocks of at most ``block_size``."""
    order, bounds, spans = np.arange(len(points)), [0], [(0, len(points))]
    while spans:
        start, stop = spans.pop()
        if stop - start <= block_size:
            bounds.append(stop)
            continue
        items, along = order[start:stop], np.empty(stop - start)
        _project(points, items, _direction(points[items[:: len(items) // _SAMPLE]]), along)
        ranking = along.argsort()
        items[:] = items[ranking]
        cut = start + _cut(along[ranking], block_size)
        spans += [(cut, stop), (start, cut)]
    return order, np.array(bounds)


def _direction(sample: Floats) -> Floats:
    """Return a line along which the sample falls into two halves that lie far apart."""
    offsets = sample - sample.mean(axis=0)
    direction = offsets[np.einsum("ij,ij->i", offsets, offsets).argmax()]
    for _ in range(_ROUNDS):
        direction = np.sign(offsets @ direction) @ offsets
    return direction


def _cut(along: Floats, block_size: int) -> int:
    """Cut between clumps if there is a gap, else near the middle and so that blocks are full."""
    edge = int(len(along) * _LEAST_SHARE)
    middle = along[edge:-edge]
    gaps = middle[1:] - middle[:-1]
    widest = int(gaps.argmax())
    if gaps[widest] * len(gaps) > _WIDE_GAP * (middle[-1] - middle[0]):
        return edge + widest + 1
    return block_size * round(len(along) / (2 * block_size))


@kernel(fastmath={"reassoc", "contract"})
def _project(points: Floats, items: Indices, direction: Floats, along: Floats) -> None:
    for place in range(len(items)):
        total = 0.0
        for k in range(len(direction)):
            total += points[items[place], k] * direction[k]
        along[place] = total
