"""The form in which kernels ask for distances: 64 rows at a time against one anchor row."""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from mdswidget._util.arrays import Floats, Points, Rows
from mdswidget._util.jit import Switch, also_compiled, hot_loop, inlined, switch
from mdswidget._util.threads import check_cancelled, split, spread
from mdswidget.measure.vector.columns import Columns
from mdswidget.measure.vector.lanes import LANES, load

# In sampled pairs, each row meets only the anchors that stand beside it in their list: this many,
# and as many more as the list is longer.
PARTNERS = LANES
_CACHE_LINE = 64
_ROWS_AT_ONCE = 16_384
# Pairs that are computed at once: enough to dwarf a call from Python, and few enough for the cache.
_TILE_PAIRS = 262_144


class Tile(NamedTuple):
    """What a kernel reads: the distances of some blocks of rows, from the block `first` on."""

    lengths: Floats  # [block, anchor, lane]
    first: int
    stride: int
    unknown: Switch


class Pairs(NamedTuple):
    """Distances from some rows to some anchors, either stored or computed when asked for.

    Block `b` of the rows meets the `width` anchors from `b * stride` on. With a stride of 0 every
    row meets every anchor; with more, the pairs are a sample.
    """

    rows: int
    width: int
    stride: int
    stored: Floats  # [block, anchor, lane]; empty if the columns stand in for it
    columns: Columns | None
    # Whether a stored distance may be NaN.
    unknown: Switch = None

    @property
    def blocks(self) -> int:
        return count_blocks(self.rows)

    @property
    def cost(self) -> float:
        """The work of one pair, where a stored one is 1."""
        return 1.0 if self.columns is None else 1 + self.columns.cost

    @property
    def whole(self) -> Tile:
        """Stored pairs as one tile."""
        return Tile(self.stored, 0, self.stride, self.unknown)

    def tiles(self, blocks: range | None = None, *, halved: bool = False) -> Iterator[Tile]:
        """The distances of the blocks, each tile valid until the next is asked for.

        If `halved`, a block's distances to the anchors of later blocks may be left out.
        """
        blocks = range(self.blocks) if blocks is None else blocks
        if self.columns is None:
            yield Tile(
                self.stored[blocks.start : blocks.stop], blocks.start, self.stride, self.unknown
            )
            return
        count = min(len(blocks), _TILE_PAIRS // (LANES * self.width) + 1)
        room = aligned((count, self.width, LANES), self.stored.dtype)
        for first in blocks[::count]:
            check_cancelled()
            lengths = room[: blocks.stop - first]
            width = min(self.width, (first + count) * LANES) if halved else self.width
            self.columns.fill(first, self.stride, width, lengths)
            yield Tile(lengths, first, self.stride, None)

    def among(self, anchors: Rows) -> Pairs:
        """The same rows against some of the anchors."""
        if self.columns is not None:
            return self._replace(width=len(anchors), columns=self.columns.among(anchors))
        return self._replace(width=len(anchors), stored=self.stored.take(anchors, axis=1))


def layout(rows: int, anchors: int, sampled: bool) -> tuple[int, int]:
    """The stride and the width of the pairs of so many rows and anchors."""
    stride = LANES * sampled
    return stride, anchors - stride * (count_blocks(rows) - 1)


def count_blocks(rows: int) -> int:
    return -(-rows // LANES)


def padded(rows: int) -> int:
    """How many rows a kernel works on when it is given this many."""
    return count_blocks(rows) * LANES


def in_blocks(rows: Rows) -> Rows:
    """Whole blocks of rows; the last row fills the spare lanes."""
    return np.concatenate([rows, np.full(-len(rows) % LANES, rows[-1])]).reshape(-1, LANES)


def split_rows(count: int, work_each: float, for_each_core: int = 1) -> list[slice]:
    """Rows cut into tasks for the cores."""
    tasks = split(count_blocks(count), LANES * work_each, for_each_core)
    return [slice(blocks.start * LANES, blocks.stop * LANES) for blocks in tasks]


def aligned(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """An empty array on a cache line, so that no vector load straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.empty(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size].view(dtype).reshape(shape)


def planes(points: Points, dtype: DTypeLike = np.float32) -> Floats:
    """A map as a row of x and a row of y, padded to whole blocks."""
    xy = aligned((2, padded(len(points))), dtype)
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


def from_stored(rows: int, stride: int, stored: Floats, unknown: bool | None = None) -> Pairs:
    return Pairs(rows, stored.shape[1], stride, stored, None, switch(unknown))


def each_tile(
    pairs: Pairs, task: Callable[[Tile], None], passes: float = 1.0, *, halved: bool = False
) -> None:
    """Do the task on all the pairs, on all cores. If `halved`, later blocks take longer."""

    def work(blocks: range) -> None:
        for tile in pairs.tiles(blocks, halved=halved):
            task(tile)

    each = LANES * pairs.width * pairs.cost * passes
    spread(work, split(pairs.blocks, each, 4 if halved else 1)[::-1])


def in_parts[Outcome](work: Callable[[Rows], Outcome], rows: Rows) -> list[Outcome]:
    """The work done on all cores, on so few rows at a time that a table is never copied whole."""
    size = min(max(padded(len(rows) // 16), _ROWS_AT_ONCE // 8), _ROWS_AT_ONCE)
    return spread(work, [rows[at : at + size] for at in range(0, len(rows), size)])


def stored(pairs: Pairs) -> Pairs:
    """The same pairs with every distance computed once and kept."""
    if (columns := pairs.columns) is None:
        return pairs
    kept = aligned((pairs.blocks, pairs.width, LANES), pairs.stored.dtype)

    def fill(blocks: range) -> None:
        columns.fill(blocks.start, pairs.stride, pairs.width, kept[blocks.start : blocks.stop])

    spread(fill, split(pairs.blocks, LANES * pairs.width * pairs.cost))
    return from_stored(pairs.rows, pairs.stride, kept)


def as_matrix(pairs: Pairs) -> Floats:
    """The distances as [row, anchor]."""
    return stored(pairs).stored.transpose(0, 2, 1).reshape(-1, pairs.width)[: pairs.rows]


def copied(
    matrix: Floats,
    unit: float,
    anchors: Rows,
    dtype: DTypeLike,
    sampled: bool,
    rows: Rows,
    unknown: bool = False,
) -> Pairs:
    """Pairs whose distances come from a matrix [row, anchor]."""
    blocks, (stride, width) = in_blocks(rows), layout(len(rows), len(anchors), sampled)
    kept = aligned((len(blocks), width, LANES), dtype)

    def fill(some: range) -> None:
        for block in some:
            cells = blocks[block][:, None] * matrix.shape[1] + anchors[block * stride :][:width]
            np.divide(matrix.take(cells).T, unit, out=kept[block])

    spread(fill, split(len(blocks), LANES * width * 40))
    return from_stored(len(rows), stride, kept, unknown)


def filled_from(pairs: Pairs, points: Points, anchors: Points) -> Pairs:
    """The same pairs, with a map's length for each unknown distance."""
    if not pairs.unknown:
        return pairs
    kept = aligned(pairs.stored.shape, pairs.stored.dtype)
    for block, rows in enumerate(in_blocks(np.arange(pairs.rows))):
        true = pairs.stored[block]
        kept[block] = np.where(np.isnan(true), np.abs(anchors[:, None] - points[rows]), true)
    return from_stored(pairs.rows, pairs.stride, kept)


def row_totals(pairs: Pairs) -> Floats:
    """Each row's known distances, added up."""
    add = np.nansum if pairs.unknown else np.sum
    return np.concatenate([add(block, axis=0) for block in pairs.stored], dtype=float)[: pairs.rows]


@also_compiled
def between(tile: Tile, row: int, anchor: int) -> float:
    """One distance, from a tile that has all the rows."""
    return float(np.float64(tile.lengths[row // LANES, anchor, row % LANES]))


@inlined
def distance(tile: Tile, start: int, slot: int) -> Any:
    """The distances to one of its anchors from the strip that begins at a row of the tile."""
    lane = start % LANES
    return load(tile.lengths, (start - lane) * tile.lengths.shape[1] + slot * LANES + lane)
