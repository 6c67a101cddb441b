"""Steps that draw true neighbours together, as t-SNE does, while the distances hold them back."""

from typing import NamedTuple

import numpy as np

from mdswidget._util.arrays import Floats, Points, Rows
from mdswidget._util.jit import Switch, hot_loop, summing, switch
from mdswidget._util.threads import spread
from mdswidget.measure.vector.affinities import Affinities
from mdswidget.measure.vector.lanes import LANES, STRIP, load, store
from mdswidget.measure.vector.moving import Sample, downhill, everything
from mdswidget.measure.vector.pairs import Pairs, Tile, aligned, from_planes, planes, split_rows
from mdswidget.measure.vector.repulsion import along_a_curve, empty_tree, fill_tree, repel

_STEPS_AN_ORDER = 5
_WORK_A_ROW = 2_500
_MOMENTUM = 0.8
# However stiff the distances, a point takes at most about one part in this of its step for them.
_DAMPING = 15


class Motion(NamedTuple):
    """A map under way. Each point has its own `gains`, which grow while it keeps its course."""

    points: Points
    moves: Floats
    gains: Floats

    @classmethod
    def at_rest(cls, points: Points) -> Motion:
        return cls(points, np.zeros((2, len(points)), np.float32), np.ones(len(points), np.float32))


@summing
def _attract(links: Affinities, cells: Floats, first: int, stop: int, pulls: Floats) -> None:
    one = np.float32(1)
    for row in range(first, stop):
        x, y = cells[row, 0], cells[row, 1]
        pull_x = pull_y = np.float32(0)
        for link in range(np.uintp(links.starts[row]), np.uintp(links.starts[row + 1])):
            other = links.others[link]
            dx, dy = cells[other, 0] - x, cells[other, 1] - y
            weight = links.weights[link] / (one + dx * dx + dy * dy)
            pull_x, pull_y = pull_x + weight * dx, pull_y + weight * dy
        pulls[0, row], pulls[1, row] = pull_x, pull_y


@hot_loop
def _restore(
    tile: Tile,
    now: Floats,
    home: Floats,
    partners: Floats,
    sample: Sample,
    squared: Switch,
    size: float,
    pulls: Floats,
) -> None:
    """The step down the STRESS, less what the same few partners would ask of the map at `home`.

    That map is at rest, so what they ask of it is all noise, and the two noises nearly cancel.
    """
    padded, shrink = now.shape[1], np.float32(1 / size)
    for at in range(0, len(tile.lengths) * LANES, STRIP):
        start = tile.first * LANES + at
        x, y = load(now, start) * shrink, load(now, padded + start) * shrink
        step_x, step_y = downhill(tile, at, x, y, partners[0], sample, squared)
        x, y = load(home, start), load(home, padded + start)
        noise_x, noise_y = downhill(tile, at, x, y, partners[1], sample, squared)
        store(pulls, start, (step_x - noise_x) * size)
        store(pulls, padded + start, (step_y - noise_y) * size)


@summing
def _move(
    xy: Floats,
    cells: Floats,
    moves: Floats,
    gains: Floats,
    forces: Floats,
    stiffness: float,
    rate: float,
    radius: float,
) -> None:
    """`forces` are the pulls of the neighbours, those of the distances, and the pushes."""
    count, total = len(gains), 0.0
    for row in range(count):
        total += forces[6, row]
    push = count / total
    mean_x = mean_y = square = 0.0
    for row in range(count):
        x = forces[0, row] + stiffness * forces[2, row] + push * forces[4, row]
        y = forces[1, row] + stiffness * forces[3, row] + push * forces[5, row]
        on_course = x * moves[0, row] + y * moves[1, row] > 0
        gains[row] = gain = gains[row] + 0.2 if on_course else max(gains[row] * 0.8, 0.05)
        step = rate * gain / (1 + gain * stiffness * _DAMPING)
        moves[0, row] = _MOMENTUM * moves[0, row] + step * x
        moves[1, row] = _MOMENTUM * moves[1, row] + step * y
        xy[0, row] = x = xy[0, row] + moves[0, row]
        xy[1, row] = y = xy[1, row] + moves[1, row]
        mean_x, mean_y, square = mean_x + x, mean_y + y, square + x * x + y * y
    mean_x, mean_y = mean_x / count, mean_y / count
    scale = radius / (square / count - mean_x**2 - mean_y**2) ** 0.5
    for row in range(count):
        xy[0, row] = cells[row, 0] = (xy[0, row] - mean_x) * scale
        xy[1, row] = cells[row, 1] = (xy[1, row] - mean_y) * scale


def focused(
    motion: Motion,
    links: Affinities,
    pairs: Pairs,
    partners: Rows,
    home: Points,
    power: int,
    size: float,
    stiffness: float,
    rates: Floats,
) -> Motion:
    """One step at each rate, each against its share of the `partners`, the anchors of `pairs`.

    The map keeps the centre and the radius of `home`. It is `size` times as large to t-SNE, and
    `stiffness` weighs the distances against the neighbours.
    """
    count, radius = len(home), float(home.std()) * size
    xy, home_xy, tree = planes(motion.points * size), planes(home), empty_tree(count)
    cells, moves, gains = xy[:, :count].T.copy(), motion.moves.copy(), motion.gains.copy()
    forces = aligned((7, xy.shape[1]), np.float32)
    sample = everything(np.ones(len(partners) // len(rates)))
    tasks = split_rows(count, _WORK_A_ROW + pairs.cost * 2 * len(partners) / len(rates), 4)

    def work(some: slice) -> None:
        first, stop = some.start, min(some.stop, count)
        repel(tree, order, first, stop, np.empty((3, count), np.float32), forces[4:])
        _attract(links, cells, first, stop, forces[:2])
        for tile in met.tiles(range(first // LANES, some.stop // LANES)):
            _restore(tile, xy, home_xy, partner_xy, sample, switch(power == 2), size, forces[2:4])

    for step, chosen in enumerate(np.arange(len(partners)).reshape(len(rates), -1)):
        if step % _STEPS_AN_ORDER == 0:
            order = along_a_curve(xy, count)
        fill_tree(xy, order, tree)
        met, some = pairs.among(chosen), partners[chosen]
        partner_xy = np.array([xy[:, some] / np.float32(size), home_xy[:, some]], order="C")
        spread(work, tasks)
        _move(xy, cells, moves, gains, forces, stiffness, rates[step], radius)
    return Motion(from_planes(xy, count) / size, moves, gains)
