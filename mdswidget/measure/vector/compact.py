"""The pairs of a few thousand rows, stored as short floats, which only kernels can read.

They are off by up to 0.2 %, which averages out over the many pairs of a row. In return they take
half the memory, whose speed is what limits a descent on so many rows.
"""

from collections.abc import Callable

import numpy as np

from mdswidget._util.arrays import Rows
from mdswidget._util.jit import Switch, hot_loop
from mdswidget._util.threads import spread
from mdswidget.measure.vector.lanes import LANES, SHORTENING
from mdswidget.measure.vector.pairs import Pairs, aligned, count_blocks, from_stored

_BAND = 4 * LANES
_HALF_A_STEP = 1 << (SHORTENING - 1)


def compact(pairs: Callable[[Rows, Rows], Pairs], rows: Rows) -> Pairs:
    """Some rows against themselves. Each band of them is measured against those up to it only."""
    kept = aligned((count_blocks(len(rows)), len(rows), LANES), np.uint16)

    def fill(start: int) -> Switch:
        band, block = pairs(rows[start : start + _BAND], rows[: start + _BAND]), start // LANES
        for tile in band.tiles():
            _shorten(tile.lengths.view(np.uint32), block + tile.first, block, kept)
        return band.unknown

    return from_stored(len(rows), 0, kept, any(spread(fill, range(0, len(rows), _BAND)[::-1])))


@hot_loop
def _shorten(bits: Rows, first: int, mirrored: int, kept: Rows) -> None:
    """Keep the blocks from `first` on. The blocks before `mirrored` get the same pairs reversed."""
    for at in range(bits.shape[0]):
        block, start = np.uintp(first + at), (first + at) * LANES
        for anchor in range(bits.shape[1]):
            for lane in range(LANES):
                kept[block, anchor, lane] = (bits[at, anchor, lane] + _HALF_A_STEP) >> SHORTENING
        for other in range(mirrored):
            for lane in range(min(LANES, kept.shape[1] - start)):
                for anchor in range(LANES):
                    short = kept[block, np.uintp(other * LANES + anchor), lane]
                    kept[other, np.uintp(start + lane), anchor] = short
