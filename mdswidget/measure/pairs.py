"""The form in which kernels ask for distances: 64 rows at a time against one anchor row."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from mdswidget.arrays import Floats, Points, Position
from mdswidget.measure.jit import hot_loop, inlined
from mdswidget.measure.lanes import LANES, load, magnitude, root, store, where, zeros
from mdswidget.measure.threads import split, spread

_CACHE_LINE = 64


class Pairs(NamedTuple):
    """Distances from some rows to some anchors, either stored or computed when asked for.

    Block `b` of the rows meets the `width` anchors from `b * stride` on. With a stride of 0 every
    row meets every anchor; with more, the pairs are a sample.
    """

    rows: int
    width: int
    stride: int
    stored: Floats  # [block, anchor, lane]; empty if the fields below stand in for it
    cells: Floats  # [block, column, lane]; numeric columns, nominal ones, then the row's number
    anchors: Floats  # [anchor, column]
    weights: Floats
    numeric: int
    gaps: bool
    gower: bool

    @property
    def blocks(self) -> int:
        return count_blocks(self.rows)

    @property
    def cost(self) -> float:
        """The work of one pair, where a stored one is 1."""
        return 1.0 if self.stored.size else 1.5 + 0.2 * len(self.weights)


def count_blocks(rows: int) -> int:
    return -(-rows // LANES)


def aligned(shape: tuple[int, ...], dtype: DTypeLike) -> Floats:
    """An empty array on a cache line, so that no vector load straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.empty(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size].view(dtype).reshape(shape)


def planes(points: Points, dtype: DTypeLike = np.float32) -> Floats:
    """A map as a row of x and a row of y, padded to whole blocks."""
    xy = aligned((2, count_blocks(len(points)) * LANES), dtype)
    to_planes(np.ascontiguousarray(points), xy)
    return xy


def from_planes(xy: Floats, rows: int) -> Points:
    points = np.empty(rows, np.complex128)
    points.real, points.imag = xy[:, :rows]
    return points


@hot_loop
def to_planes(points: Points, xy: Floats) -> None:
    for row in range(xy.shape[1]):
        point = points[min(row, len(points) - 1)]
        xy[0, row], xy[1, row] = point.real, point.imag


def from_stored(rows: int, stride: int, stored: Floats) -> Pairs:
    cells, anchors, weights = (np.empty((0,) * axes, stored.dtype) for axes in (3, 2, 1))
    return Pairs(rows, stored.shape[1], stride, stored, cells, anchors, weights, 0, False, False)


def each_block(pairs: Pairs, task: Callable[[int, int], None], passes: float = 1.0) -> None:
    """Call `task(first, stop)` on ranges of blocks, on all cores."""
    work = LANES * pairs.width * pairs.cost * passes
    spread(lambda blocks: task(blocks.start, blocks.stop), split(pairs.blocks, work))


def stored(pairs: Pairs) -> Pairs:
    """The same pairs with every distance computed once and kept."""
    if pairs.stored.size:
        return pairs
    kept = aligned((pairs.blocks, pairs.width, LANES), pairs.stored.dtype)
    each_block(pairs, lambda first, stop: _fill(pairs, first, stop, kept))
    return from_stored(pairs.rows, pairs.stride, kept)


def as_matrix(pairs: Pairs) -> Floats:
    """The distances as [row, anchor]."""
    return stored(pairs).stored.transpose(0, 2, 1).reshape(-1, pairs.width)[: pairs.rows]


@hot_loop
def _fill(pairs: Pairs, first: int, stop: int, kept: Floats) -> None:
    for block in range(first, stop):
        for slot in range(pairs.width):
            store(kept, (block * pairs.width + slot) * LANES, distance(pairs, block, slot))


@inlined
def distance(pairs: Pairs, block: Position, slot: Position) -> Any:
    """The distances from the 64 rows of a block to one of its anchors."""
    if pairs.stored.size:
        return load(pairs.stored, (block * pairs.width + slot) * LANES)

    cells, anchors, weights = pairs.cells, pairs.anchors, pairs.weights
    columns = len(weights)
    start = block * (columns + 1) * LANES
    anchor = block * pairs.stride + slot
    # Numeric cells come multiplied by their weight (under HEOM, by its root). NaN equals nothing.
    total = zeros(cells)
    if pairs.gower:
        shared = zeros(cells)
        for column in range(columns):
            gap = magnitude(load(cells, start + column * LANES) - anchors[anchor, column])
            present = gap == gap
            if column >= pairs.numeric:
                gap = where(gap == 0, gap, weights[column])
            total = where(present, total + gap, total)
            shared = where(present, shared + weights[column], shared)
        total = where(shared == 0, 1, total / shared)
    else:
        for column in range(pairs.numeric):
            gap = load(cells, start + column * LANES) - anchors[anchor, column]
            if pairs.gaps:
                gap = where(gap == gap, gap, weights[column])
            total = total + gap * gap
        mismatches = zeros(cells)
        for column in range(pairs.numeric, columns):
            equal = load(cells, start + column * LANES) == anchors[anchor, column]
            mismatches = mismatches + where(equal, zeros(cells), weights[column])
        total = root(total + mismatches)
    itself = load(cells, start + columns * LANES) == anchors[anchor, columns]
    return where(itself, 0, total)
