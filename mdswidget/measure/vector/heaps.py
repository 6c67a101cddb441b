"""Each row's nearest anchors so far, kept in a heap whose top is the farthest of them."""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from mdswidget._util.arrays import Floats, Rows
from mdswidget._util.jit import hot_loop, inlined
from mdswidget.measure.vector.lanes import LANES, as_bits, if_known, load_block, magnitude, store
from mdswidget.measure.vector.pairs import Pairs, Tile, aligned

_HALF, _ONE = np.uint64(32), np.uint64(1)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_NONE = np.uint64(np.float32(np.inf).view(np.uint32)) << _HALF


class Heaps(NamedTuple):
    """A key is a float32 distance and then a lot that settles ties, in one integer.

    The lot is drawn for each pair. If the earlier row won, a few rows would be everyone's
    neighbours, and would gather clumps that follow the table's order.
    """

    keys: Rows  # [row, place]
    anchors: Rows

    @classmethod
    def empty(cls, rows: int, count: int) -> Heaps:
        return cls(np.full((rows, count), _NONE), np.full((rows, count), -1, np.int32))

    def offer(self, pairs: Pairs, places: Rows, rows: Rows, anchors: Rows) -> None:
        """Let the heaps at `places` meet the anchors. `rows` and `anchors` are their numbers."""
        room = aligned((2, LANES), np.float32)
        for tile in pairs.tiles():
            _offer(tile, self, places, rows, anchors, room, room.view(np.uint32))

    def in_order(self, some: slice) -> tuple[Rows, Floats]:
        """Some rows' anchors and their distances, nearest first. Unfilled places hold -1."""
        order = np.argsort(self.keys[some], axis=1)
        lengths = (np.take_along_axis(self.keys[some], order, 1) >> _HALF).astype(np.uint32)
        return np.take_along_axis(self.anchors[some], order, 1), lengths.view(np.float32)


@inlined
def _replace_top(heaps: Heaps, row: np.uintp, key: np.uint64, anchor: int) -> None:
    keys, anchors, count = heaps.keys, heaps.anchors, heaps.keys.shape[1]
    here, child = np.uintp(0), np.intp(1)
    while child < count:
        if child + 1 < count:
            child += np.intp(keys[row, np.uintp(child + 1)] > keys[row, np.uintp(child)])
        below = np.uintp(child)
        if keys[row, below] <= key:
            break
        keys[row, here], anchors[row, here] = keys[row, below], anchors[row, below]
        here, child = below, 2 * child + 1
    keys[row, here], anchors[row, here] = key, anchor


@hot_loop
def _offer(
    tile: Tile, heaps: Heaps, places: Rows, rows: Rows, anchors: Rows, room: Floats, bits: Rows
) -> None:
    """`room` holds a block's distances and its farthest so far, and `bits` is the same memory."""
    for block in range(len(tile.lengths)):
        start = (tile.first + block) * LANES
        count = min(LANES, len(places) - start)
        room[1] = -1
        for at in range(count):
            bits[1, at] = heaps.keys[places[start + at], 0] >> _HALF
        for slot in range(len(anchors)):
            true = load_block(tile.lengths, (block * len(anchors) + slot) * LANES)
            true = if_known(tile.unknown, true, true, np.inf)
            nearer = ~as_bits(load_block(room, LANES) < true)
            if nearer:
                store(room, 0, magnitude(true))  # The bits of -0 would sort last.
            while nearer:
                lane = np.intp(trailing_zeros(nearer))
                nearer &= nearer - _ONE
                place, anchor = np.uintp(places[start + lane]), anchors[slot]
                lot = np.uint64(rows[start + lane] + 2) * np.uint64(anchor + 2) * _MIXER
                lot = (lot ^ (lot >> _HALF)) * _MIXER >> _HALF
                key = np.uint64(bits[0, lane]) << _HALF | lot
                if key < heaps.keys[place, 0] and anchor != rows[start + lane]:
                    _replace_top(heaps, place, key, anchor)
                    bits[1, lane] = heaps.keys[place, 0] >> _HALF
