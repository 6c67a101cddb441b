"""The tuned loops that score a map, by four sums over the pairs of each row."""

import numpy as np

from mdswidget._util.arrays import Floats, Points
from mdswidget._util.jit import Switch, also_compiled, hot_loop
from mdswidget.measure.vector.lanes import (
    LANES,
    STRIP,
    if_known,
    load,
    positions,
    root,
    store,
    strip_of,
    total,
    where,
    zeros,
)
from mdswidget.measure.vector.pairs import (
    Pairs,
    Tile,
    aligned,
    distance,
    each_tile,
    planes,
    to_planes,
)

# With e = d - δ the sums are Σd, Σd², Σde and Σe². Sums of errors stay exact on a near-perfect
# map, where the difference of Σd² and Σdδ would be all rounding.
LENGTH, SQUARE, CROSS, ERROR = range(4)


@hot_loop
def tally(
    tile: Tile,
    xy: Floats,
    anchors: Floats,
    squared: Switch,
    halved: bool | np.bool_,
    sums: Floats,
    across: Floats,
) -> None:
    """Fill the four sums for a tile's rows. If `squared`, d² and δ² stand in all but the first.

    If `halved`, the anchors are the rows and a pair is counted twice for its later row: the totals
    are the same for half the work, but the sums are no longer each row's own. What the earlier
    rows' lengths then lack is added to `across`, [row, lane], unless that is empty.
    """
    padded, (blocks, width, _) = xy.shape[1], tile.lengths.shape
    for at in range(0, blocks * LANES, strip_of(xy)):
        block = tile.first + at // LANES
        start, own = block * LANES + at % LANES, block * LANES
        x, y = load(xy, start), load(xy, padded + start)
        length = square = cross = error = zeros(xy)
        real = where(positions(xy) < width - start, length + 1, 0)
        for slot in range(own + LANES if halved and own + LANES < width else width):
            if halved and slot == own:
                square, cross, error = square + square, cross + cross, error + error
            anchor = np.uintp(block * tile.stride + slot)
            dx, dy = x - anchors[0, anchor], y - anchors[1, anchor]
            true = distance(tile, at, slot)
            apart = if_known(tile.unknown, true, dx * dx + dy * dy, 0)
            drawn, true = root(apart), if_known(tile.unknown, true, true, 0)
            length = length + drawn
            if slot < own and across.size:
                store(across, slot * STRIP, load(across, slot * STRIP) + drawn * real)
            if squared is not None:
                drawn, true = apart, true * true
            miss = drawn - true
            square = square + drawn * drawn
            cross = cross + drawn * miss
            error = error + miss * miss
        store(sums, LENGTH * padded + start, length)
        store(sums, SQUARE * padded + start, square)
        store(sums, CROSS * padded + start, cross)
        store(sums, ERROR * padded + start, error)


@hot_loop
def badness(square: float, cross: float, error: float, rescaled: bool) -> float:
    """STRESS or SSTRESS from the totals, as the map is or at its best scale. 0/0 counts as 0."""
    if not rescaled:
        return (error / square) ** 0.5 if error else 0.0
    true = square - 2 * cross + error
    if true <= 1e-12 * square:
        return 0.0
    return (max(square * error - cross * cross, 0.0) / (square * true)) ** 0.5 if square else 1.0


def row_sums(
    pairs: Pairs, points: Points, anchors: Points, squared: Switch, halved: bool
) -> Floats:
    dtype = np.promote_types(pairs.stored.dtype, np.float32)
    xy, anchor_xy = planes(points, dtype), planes(anchors, dtype)
    sums = aligned((4, xy.shape[1]), dtype)
    each_tile(
        pairs,
        lambda tile: tally(tile, xy, anchor_xy, squared, halved, sums, sums[:0]),
        passes=dtype.itemsize / 4,
        halved=halved,
    )
    return sums[:, : pairs.rows]


def scratch(tile: Tile) -> Floats:
    """The room that `score` works in."""
    room = aligned((6 + STRIP, len(tile.lengths) * LANES), np.float32)
    room[6:] = 0
    return room


@also_compiled
def score(
    tile: Tile,
    maps: Points,
    lengths: Floats,
    fitness: Floats,
    squared: Switch,
    rescaled: bool,
    room: Floats,
) -> None:
    """Fill in the fitness of each map, and each of its rows' summed lengths."""
    xy, sums, across = room[:2], room[2:6], room[6:]
    for index in range(len(maps)):
        to_planes(maps[index], xy)
        tally(tile, xy, xy, squared, np.bool_(True), sums, across)
        square, cross, error = _totals(sums, across, lengths[index])
        fitness[index] = badness(square, cross, error, rescaled)


# For the thesis's thousands of generations, in which calls from Python would add up.
compiled_score = hot_loop(score)


@hot_loop
def _totals(sums: Floats, across: Floats, lengths: Floats) -> tuple[float, float, float]:
    """Add up what `tally` left, and clear `across` for the next map."""
    square = cross = error = 0.0
    for row in range(lengths.size):
        lengths[row] = sums[LENGTH, row] + total(load(across, row * STRIP))
        store(across, row * STRIP, zeros(across))
        square += sums[SQUARE, row]
        cross += sums[CROSS, row]
        error += sums[ERROR, row]
    return square, cross, error
