"""Kruskal's monotone regression of a map's distances on the order of the true ones.

Pooling adjacent violators one pair at a time is slow, since no processor can guess when a pool
ends. So short runs of pairs are pooled first. That shows in which few runs a pool could end, and
only those are taken apart. The result is exact.
"""

import math
from typing import NamedTuple

import numpy as np

from mdswidget._util.arrays import Floats, Mask, Points, Rows
from mdswidget._util.jit import hot_loop, inlined, summing
from mdswidget.measure.vector.lanes import LANES

_RUN = 16
# NumPy sorts longer ties faster than a kernel does, even at a call for each.
_LONG_TIE = 48


class Order(NamedTuple):
    """Pairs of rows, the nearest first."""

    first: Rows
    second: Rows
    tied: Mask  # Whether a pair is as far apart as the one before; one more ends the list
    runs: Rows  # Where each run starts, and the last ends. No run cuts a tie.
    long_ties: Rows  # [tie]: its start, its stop and its run

    @classmethod
    def of(cls, first: Rows, second: Rows, tied: Mask) -> Order:
        edges = np.flatnonzero(~tied).astype(np.int32)
        runs = edges[np.diff((edges + _RUN - 1) // _RUN, append=-1) != 0].astype(np.intp)
        long = np.flatnonzero(np.diff(edges) > _LONG_TIE)
        spans = edges[long], edges[long + 1], runs.searchsorted(edges[long], "right") - 1
        return cls(first, second, tied, runs, np.column_stack(spans))


class Pools(NamedTuple):
    """A step function: the pairs from one of the `edges` to the next share one of the `levels`."""

    edges: Rows
    levels: Floats


@summing
def _measure(order: Order, points: Points, values: Floats) -> float:
    square = 0.0
    for at in range(len(values)):
        offset = points[order.first[at]] - points[order.second[at]]
        values[at] = offset.real * offset.real + offset.imag * offset.imag
    for at in range(len(values)):
        square += values[at]
        values[at] = math.sqrt(values[at])
    return square


@inlined
def _pool(edges: Rows, sums: Floats, count: int, total: float, stop: int) -> int:
    """Add the pairs up to `stop` to `count` pools, merging those that then fail to rise."""
    start = edges[count]
    while count and sums[count - 1] * (stop - start) >= total * (start - edges[count - 1]):
        count -= 1
        total, start = total + sums[count], edges[count]
    sums[count], edges[count + 1] = total, stop
    return count + 1


@summing
def _screen(
    runs: Rows, values: Floats, edges: Rows, sums: Floats, totals: Floats, split: Mask
) -> None:
    """Mark the runs in which a pool may end.

    It can end only where the values so far add up to less than the runs' own regression does.
    """
    count = edges[0] = 0
    for run in range(len(totals)):
        total = 0.0
        for at in range(np.uintp(runs[run]), np.uintp(runs[run + 1])):
            total += values[at]
        totals[run], count = total, _pool(edges, sums, count, total, runs[run + 1])
    run = 0
    for pool in range(count):
        level, ahead = sums[pool] / (edges[pool + 1] - edges[pool]), 0.0
        while runs[run] < edges[pool + 1]:
            dip = 0.0
            for at in range(np.uintp(runs[run]), np.uintp(runs[run + 1])):
                dip += max(level - values[at], 0.0)
            split[run] = dip > ahead
            ahead += totals[run] - level * (runs[run + 1] - runs[run])
            run += 1


@summing
def _regress(
    order: Order, values: Floats, totals: Floats, split: Mask, edges: Rows, levels: Floats
) -> tuple[int, float]:
    """The number of pools, and the squared error. Tied pairs go in the order of their values."""
    count = 0
    for run in range(len(totals)):
        start, stop = order.runs[run], order.runs[run + 1]
        if not split[run]:
            count = _pool(edges, levels, count, totals[run], stop)
            continue
        for at in range(start + 1, stop):
            value, place = values[at], at
            while order.tied[place] and values[place - 1] > value:
                values[place] = values[place - 1]
                place -= 1
            values[place] = value
        for at in range(start, stop):
            count = _pool(edges, levels, count, values[at], at + 1)
    error = 0.0
    for pool in range(count):
        levels[pool] = level = levels[pool] / (edges[pool + 1] - edges[pool])
        for at in range(np.uintp(edges[pool]), np.uintp(edges[pool + 1])):
            error += (values[at] - level) ** 2
    return count, error


@hot_loop
def _follow(
    order: Order, pools: Pools, points: Points, loss: float, fitted: Floats, pulls: Points
) -> None:
    """Fill in each pair's fitted value, and each point's gradient but for a factor."""
    pulls[:] = 0
    pool, low, high = 0, 0.0, 0.0
    for at in range(len(fitted)):
        if not order.tied[at]:
            # A tie may span several steps. Its pairs keep their own values between those.
            stop = at + 1
            while order.tied[stop]:
                stop += 1
            while pools.edges[pool + 1] <= at:
                pool += 1
            low = pools.levels[pool]
            while pools.edges[pool + 1] < stop:
                pool += 1
            high = pools.levels[pool]
        a, b = order.first[at], order.second[at]
        offset = points[a] - points[b]
        drawn = math.sqrt(offset.real * offset.real + offset.imag * offset.imag)
        fitted[at] = target = min(max(drawn, low), high)
        pull = 1 - loss - target / (drawn + 1e-100)
        offset = complex(pull * offset.real, pull * offset.imag)
        pulls[a] += offset
        pulls[b] -= offset


@hot_loop
def scatter(order: Order, values: Floats, scale: float, stored: Floats) -> None:
    """Write a value for each pair into the distances that `Pairs` stores."""
    for at in range(len(values)):
        a, b = order.first[at], order.second[at]
        stored[a // LANES, b, a % LANES] = stored[b // LANES, a, b % LANES] = values[at] * scale


class Regression:
    """Room for one thread to regress one map after another. It holds the last one's results."""

    def __init__(self, order: Order) -> None:
        pairs, runs = len(order.first), len(order.runs) - 1
        self._order, self._values = order, np.empty(pairs)
        self._room = Pools(np.empty(pairs + 1, np.intp), np.empty(pairs))
        self._totals, self._split = np.empty(runs), np.empty(runs, bool)

    def loss(self, points: Points) -> float:
        """The square of stress-1. A map that is one spot has the worst."""
        order, values, room = self._order, self._values, self._room
        self.square = _measure(order, points, values)
        _screen(order.runs, values, *room, self._totals, self._split)
        if len(order.long_ties):
            for start, stop, _ in order.long_ties[self._split[order.long_ties[:, 2]]].tolist():
                values[start:stop].sort()
        self._count, error = _regress(order, values, self._totals, self._split, *room)
        return error / self.square if self.square else 1.0

    @property
    def pools(self) -> Pools:
        return Pools(self._room.edges[: self._count + 1], self._room.levels[: self._count])

    def slope(self, points: Points, gradient: Points) -> float:
        """The loss, with its gradient filled in."""
        loss = self.loss(points)
        _follow(self._order, self._room, points, loss, self._values, gradient)
        gradient *= 2 / (self.square or 1)
        return loss

    def fitted(self, points: Points) -> Floats:
        """Each pair's value on the step function."""
        self.slope(points, np.empty_like(points))
        return self._values
