"""The exact minimum spanning tree of many items, in one sweep over the pairs of blocks.

Start from any tree. An edge can improve it only by being lower than the height at which its two
items already meet, and those heights only fall. So each pair of items is looked at once, and the
better the tree is early on, the fewer pairs get past the cheap tests.
"""

from collections.abc import Iterator

import numpy as np

from penumbral.arrays import Floats, Indices
from penumbral.clustering.closure.spanning.blocks import Blocks, pack_blocks, partition
from penumbral.clustering.closure.spanning.forest import Ceilings, find_ceilings, kruskal
from penumbral.clustering.closure.spanning.prim import Edges, concatenate_edges, prim
from penumbral.clustering.closure.spanning.search import lower_edges
from penumbral.parallel import Progress, core_count, run_chunks

BLOCK_SIZE = 256
_SMALL_BLOCK_SIZE = 64
_WIDE = 2_000
_MOST_BLOCKS = 1_000
_SAMPLE_STEP = 16
_LONGEST_WAVE = 32
"""In pairs a block. It bounds the edges that wait in memory."""
_PRODUCTS_A_CHUNK = 1_000_000_000
"""Some hundredths of a second of work, so that Ctrl-C is prompt."""


def sweep_tree(points: Floats, energies: Floats, progress: Progress | None = None) -> Edges:
    """Return the minimum spanning tree of the items, in memory linear in their number."""
    count, block_size = len(points), _block_size(*points.shape)
    if count <= 2 * block_size:
        return prim(points, energies, np.arange(count))
    order, bounds = partition(points, block_size)
    blocks = pack_blocks(points.take(order, axis=0), energies[order], bounds)
    tree, ceilings = _improve(blocks, [_sample_tree(blocks), *_block_trees(blocks, block_size)])
    pairs = _nearest_first(blocks.centres)
    waiting: list[Edges] = []
    for start, stop in _waves(len(pairs), len(bounds)):
        waiting += _search_wave(blocks, ceilings, pairs[start:stop], block_size)
        if stop == len(pairs) or sum(len(part[0]) for part in waiting) > count // 2:
            (tree, ceilings), waiting = _improve(blocks, [tree, *waiting]), []
        if progress:
            progress(stop, len(pairs))
    return order[tree[0]], order[tree[1]], tree[2]


def _block_size(count: int, width: int) -> int:
    """Take large blocks, unless a pair would overflow the cache or the blocks be too many."""
    size = BLOCK_SIZE if width <= _WIDE else _SMALL_BLOCK_SIZE
    return size * -(-count // (size * _MOST_BLOCKS))


def _sample_tree(blocks: Blocks) -> Edges:
    """Span a sample, which gives distant clumps fair links before their blocks are compared."""
    points, energies = blocks.points[::_SAMPLE_STEP].copy(), blocks.energies[::_SAMPLE_STEP].copy()
    first, second, heights = sweep_tree(points, energies)
    return first * _SAMPLE_STEP, second * _SAMPLE_STEP, heights


def _block_trees(blocks: Blocks, block_size: int) -> list[Edges]:
    def span(first: int, last: int) -> Edges:
        members = (np.arange(*blocks.bounds[block : block + 2]) for block in range(first, last))
        return concatenate_edges([prim(blocks.points, blocks.energies, some) for some in members])

    total = len(blocks.centres)
    return run_chunks(span, total, _chunk(blocks, total, block_size))


def _improve(blocks: Blocks, parts: list[Edges]) -> tuple[Edges, Ceilings]:
    tree, forest = kruskal(concatenate_edges(parts), len(blocks.points))
    return tree, find_ceilings(forest, blocks.bounds)


def _nearest_first(centres: Floats) -> Indices:
    """List the pairs of blocks: each block with its nearest, then with its second nearest, …"""
    farness = np.square(centres).sum(axis=1) - 2 * np.einsum("ik,jk->ij", centres, centres)
    ranks = farness.argsort(axis=1).argsort(axis=1)
    first, second = np.triu_indices(len(centres), 1)
    order = np.minimum(ranks, ranks.T)[first, second].argsort()
    return np.column_stack([first[order], second[order]])


def _waves(pair_count: int, block_count: int) -> Iterator[tuple[int, int]]:
    """Yield growing spans of the pairs. Early ones are short, since the tree then changes most."""
    start = 0
    while start < pair_count:
        length = min(max(2 * start, block_count), _LONGEST_WAVE * block_count, pair_count - start)
        yield start, start + length
        start += length


def _search_wave(
    blocks: Blocks, ceilings: Ceilings, pairs: Indices, block_size: int
) -> list[Edges]:
    grouped = pairs[pairs[:, 1].argsort()]  # A block's panels then stay in the cache.
    return run_chunks(
        lambda start, stop: lower_edges(blocks, ceilings, grouped[start:stop], block_size),
        len(pairs),
        _chunk(blocks, len(pairs), block_size),
    )


def _chunk(blocks: Blocks, tasks: int, block_size: int) -> int:
    short = _PRODUCTS_A_CHUNK // (block_size**2 * blocks.points.shape[1])
    return max(1, min(short, -(-tasks // (4 * core_count()))))
