"""The tuned loops that move points: a random descent, and an exact step downhill."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from mdswidget._util.arrays import Floats, Points, Rows
from mdswidget._util.jit import Switch, hot_loop, inlined
from mdswidget._util.threads import LONGEST_TASK, check_cancelled
from mdswidget.measure.vector.lanes import (
    LANES,
    STRIP,
    allow_rough_roots,
    if_known,
    inverse_root,
    load,
    prefetch,
    store,
    zeros,
)
from mdswidget.measure.vector.nearest import nearest_in
from mdswidget.measure.vector.pairs import (
    Pairs,
    Tile,
    distance,
    each_tile,
    from_planes,
    planes,
)

# Keeps coincident points finite, and is far below what float32 can tell apart on a map.
_TINY = 1e-24
# A row that starts exactly on its anchor would not know which way to leave it.
_NUDGE = 1e-5
_STRIDE = 1.5
_FLOATS_A_CACHE_LINE = 16
_MOMENTUM = 0.8
_MULTIPLIER = np.uint64(6364136223846793005)
_INCREMENT = np.uint64(1442695040888963407)
_HALF_BITS = np.uint64(32)


class Leg(NamedTuple):
    """A stretch of descent, whose rate falls geometrically from hot to cold."""

    steps: int
    hot: float
    cold: float


class Sample(NamedTuple):
    """Positions in a map, and for how many rows of the table each stands."""

    chosen: Rows
    masses: Floats


def everything(masses: Floats) -> Sample:
    return Sample(np.arange(len(masses)), masses.astype(np.float32))


@hot_loop
def descend(
    tile: Tile,
    xy: Floats,
    partners: Rows,
    steps: int,
    rate: float,
    cooling: float,
    damping: float | None,
    rough: Switch,
    seed: int,
    upcoming: Rows,
) -> None:
    """In each step, each block of rows draws one of the partners and moves `rate` of the way
    to where its distances to that row would be right. The rate falls by `cooling` a step.

    No damping means STRESS. Else it is SSTRESS, whose pull grows with the cube of the
    distance, and so is damped to keep a long step from overshooting. Each block's draw is made a
    step early and kept in `upcoming`, so that the cache has time to fetch its distances.
    """
    if rough is not None:
        allow_rough_roots()
    lengths, size, state = tile.lengths, xy.shape[1], np.uint64(seed)
    blocks, width, _ = lengths.shape
    for _ in range(steps):
        now = np.float32(rate)
        for block in range(blocks):
            state = state * _MULTIPLIER + _INCREMENT
            drawn = partners[(state >> _HALF_BITS) * np.uint64(partners.size) >> _HALF_BITS]
            slot, upcoming[block] = upcoming[block], drawn
            anchor = np.uintp(slot)
            anchor_x, anchor_y = xy[0, anchor], xy[1, anchor]
            for lane in range(0, LANES, _FLOATS_A_CACHE_LINE):
                prefetch(lengths, (block * width + drawn) * LANES + lane)
            for lane in range(0, LANES, STRIP):
                start = block * LANES + lane
                x, y = load(xy, start), load(xy, size + start)
                true = load(lengths, (block * width + slot) * LANES + lane)
                dx, dy = x - anchor_x, y - anchor_y
                apart = dx * dx + (dy * dy + _TINY)
                if damping is None:
                    fraction = true * now * inverse_root(apart) - now
                else:
                    square = true * true
                    fraction = (square - apart) * now / ((square + apart) * (now + now) + damping)
                fraction = if_known(tile.unknown, true, fraction, 0)
                store(xy, start, x + fraction * dx)
                store(xy, size + start, y + fraction * dy)
        rate *= cooling


@inlined
def downhill(
    tile: Tile, at: int, x: Any, y: Any, anchors: Floats, sample: Sample, squared: Switch
) -> tuple[Any, Any]:
    """Guttman's step for STRESS, or if `squared` its like for SSTRESS, against some anchors."""
    pull_x = pull_y = curvature = zeros(anchors)
    weight = if_known(tile.unknown, curvature, np.float32(0), 0)
    for slot in range(sample.chosen.size):
        anchor = sample.chosen[slot]
        unsigned = np.uintp(anchor)  # Which spares the test for counting from the end.
        dx, dy = x - anchors[0, unsigned], y - anchors[1, unsigned]
        true = distance(tile, at, anchor)
        apart = dx * dx + (dy * dy + _TINY)
        mass = if_known(tile.unknown, true, sample.masses[slot], 0)
        true = if_known(tile.unknown, true, true, 0)
        if squared is None:
            fraction, weight = true * mass * inverse_root(apart) - mass, weight + mass
        else:
            fraction = (true * true - apart) * mass
            curvature = curvature + (true * true + apart + apart) * mass
        pull_x, pull_y = pull_x + fraction * dx, pull_y + fraction * dy
    reach = _STRIDE / (curvature + weight + _TINY)
    return pull_x * reach, pull_y * reach


@hot_loop
def slide(
    tile: Tile, xy: Floats, sample: Sample, squared: Switch, rough: Switch, steps: Floats
) -> None:
    """Fill in the step downhill of each of the tile's rows."""
    if rough is not None:
        allow_rough_roots()
    size = xy.shape[1]
    for at in range(0, tile.lengths.shape[0] * LANES, STRIP):
        start = tile.first * LANES + at
        x, y = load(xy, start), load(xy, size + start)
        step_x, step_y = downhill(tile, at, x, y, xy, sample, squared)
        store(steps, start, step_x)
        store(steps, size + start, step_y)


@hot_loop
def place(
    tile: Tile,
    anchors: Floats,
    sample: Sample,
    plan: Rows,
    squared: Switch,
    rough: Switch,
    xy: Floats,
) -> None:
    """Slide each of the tile's rows downhill from its start in `xy`.

    Each pass in the plan is a range of the sample, and whether to drop the momentum.
    """
    if rough is not None:
        allow_rough_roots()
    size = xy.shape[1]
    for at in range(0, len(tile.lengths) * LANES, STRIP):
        start = tile.first * LANES + at
        x, y = load(xy, start) + _NUDGE, load(xy, size + start) + _NUDGE
        move_x = move_y = zeros(xy)
        for step in range(len(plan)):
            first, stop, last = plan[step, 0], plan[step, 1], plan[step, 2]
            part = Sample(sample.chosen[first:stop], sample.masses[first:stop])
            step_x, step_y = downhill(tile, at, x, y, anchors, part, squared)
            momentum = 0.0 if last else _MOMENTUM
            move_x, move_y = move_x * momentum + step_x, move_y * momentum + step_y
            x, y = x + move_x, y + move_y
        store(xy, start, x)
        store(xy, size + start, y)


def annealed(
    pairs: Pairs,
    points: Points,
    partners: Rows,
    legs: list[Leg],
    damping: float | None,
    rough: Switch,
    draw: float,
) -> Points:
    """The map after a random descent on stored pairs."""
    xy, tile, seed = planes(points), pairs.whole, int(draw * 2**53)
    upcoming = np.full(pairs.blocks, partners[seed % len(partners)])
    longest = max(1, LONGEST_TASK // xy.shape[1])
    for steps, hot, cold in legs:
        cooling = (cold / hot) ** (1 / steps)
        for done in range(0, steps, longest):
            check_cancelled()
            seed += 1
            count, rate = min(longest, steps - done), hot * cooling**done
            descend(tile, xy, partners, count, rate, cooling, damping, rough, seed, upcoming)
    return from_planes(xy, len(points))


def polished(
    pairs: Pairs, points: Points, samples: list[Sample], squared: Switch, rough: Switch
) -> Points:
    """The map after one step downhill against each sample, all points moving at once.

    Bold steps travel far but leave a tremor, which would part near twins. The last third stills it.
    """
    if not samples:
        return points
    xy, bold = planes(points), len(samples) * 2 // 3
    steps = np.zeros_like(xy)
    # Only where all rows pull on each other evenly is a map stable under the longer steps.
    factors = (1.0, 0.8) if squared or pairs.unknown else (1.8, 1.2)

    def step(sample: Sample, tile: Tile) -> None:
        slide(tile, xy, sample, squared, rough, steps)

    for stage, factor, momentum in zip(
        (samples[:bold], samples[bold:]), factors, (_MOMENTUM, 0.3), strict=True
    ):
        moves = np.zeros_like(xy)
        for sample in stage:
            each_tile(pairs, partial(step, sample), passes=len(sample.chosen) / pairs.width)
            moves = moves * momentum + factor * steps
            xy += moves
    return from_planes(xy, len(points))


def placed(
    pairs: Pairs,
    anchors: Points,
    masses: Floats,
    plan: Rows,
    starts: Points | Rows,
    squared: Switch,
    rough: Switch,
) -> Points:
    """`starts` are points or, to start from the nearest anchor, the one preferred among equals."""
    xy, fixed, sample = planes(starts.astype(np.complex128)), planes(anchors), everything(masses)
    for tile in pairs.tiles():
        if starts.dtype.kind != "c":
            rows = slice(tile.first * LANES, (tile.first + len(tile.lengths)) * LANES)
            nearest_in(tile, xy[0])
            xy[:, rows] = fixed[:, xy[0, rows].astype(np.intp)]
        place(tile, fixed, sample, plan, squared, rough, xy)
    return from_planes(xy, pairs.rows)
