"""The tuned loops that find near rows."""

from collections.abc import Callable

import numpy as np

from mdswidget._util.arrays import Floats, Rows
from mdswidget._util.jit import hot_loop
from mdswidget.measure.vector.lanes import LANES, STRIP, load, store, where, zeros
from mdswidget.measure.vector.pairs import (
    Pairs,
    Tile,
    aligned,
    distance,
    each_tile,
    in_parts,
    planes,
)

_HANDICAP = 1 + 2**-21


@hot_loop
def _mean_least(tile: Tile, teams: int, found: Floats) -> None:
    blocks, width, _ = tile.lengths.shape
    for at in range(0, blocks * LANES, STRIP):
        total = zeros(found)
        for team in range(teams):
            least = zeros(found) + np.inf
            for anchor in range(team, width, teams):
                true = distance(tile, at, anchor)
                least = where(true < least, true, least)
            total = total + least
        store(found, tile.first * LANES + at, total / teams)


def least_distances(towards: Callable[[Rows], Pairs], rows: Rows, teams: int = 1) -> Floats:
    """Each row's distance to its nearest anchor, in units.

    With more `teams` the anchors are dealt into that many and the answers averaged, so that one
    rare anchor does not make its like seem common.
    """

    def part(some: Rows) -> Floats:
        pairs = towards(some)
        found = aligned((pairs.blocks * LANES,), np.float32)
        each_tile(pairs, lambda tile: _mean_least(tile, teams, found))
        return found[: len(some)]

    return np.concatenate(in_parts(part, rows))


@hot_loop
def _first_within(tile: Tile, found: Floats) -> None:
    blocks, width, _ = tile.lengths.shape
    for at in range(0, blocks * LANES, STRIP):
        start = tile.first * LANES + at
        radius, first = load(found, start), zeros(found)
        for anchor in range(min(start + STRIP, width) - 1, -1, -1):
            first = where(radius < distance(tile, at, anchor), first, anchor)
        store(found, start, first)


def first_within(pairs: Pairs, radii: Floats) -> Rows:
    """For each of some rows paired with themselves, the first of them within its radius."""
    found = planes(radii.astype(np.complex128))[0]
    each_tile(pairs, lambda tile: _first_within(tile, found), halved=True)
    return np.asarray(found[: pairs.rows], np.intp)


@hot_loop
def nearest_in(tile: Tile, found: Floats) -> None:
    """Note each row's nearest anchor; of equals, the first from the one in `found` on."""
    blocks, width, _ = tile.lengths.shape
    for at in range(0, blocks * LANES, STRIP):
        start = tile.first * LANES + at
        least, chosen, first = zeros(found) + np.inf, zeros(found), load(found, start)
        for anchor in range(width):
            true = distance(tile, at, anchor)
            true = where(anchor < first, true * _HANDICAP, true)
            closer = true < least
            least, chosen = where(closer, true, least), where(closer, anchor, chosen)
        store(found, start, chosen)


def nearest(pairs: Pairs, preferred: Rows) -> Rows:
    """Each row's nearest anchor; of equals, the first from the `preferred` one on."""
    found = planes(preferred.astype(np.complex128))[0]
    for tile in pairs.tiles():
        nearest_in(tile, found)
    return np.asarray(found[: pairs.rows], np.intp)
