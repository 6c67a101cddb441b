"""Finds texts a place on a plot, inside it and clear of each other.

Places are pixels from the lower left, and a box is a line of left, bottom, right and top.
"""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import uniform_filter

from mdswidget._util.arrays import Floats, Mask, Points, Rows, as_points, as_xy
from mdswidget.charts.options import Size

_EDGE = 2
_INK_CELLS = 140
_AROUND = np.exp(2j * np.pi * np.arange(24) / 24)
# Above, right, left, below, and then the ways between.
_SIDES = _AROUND[[6, 0, 12, 18, 3, 9, 21, 15, 5, 7, 17, 19]]
_SHORTLIST = 250


class Placed(NamedTuple):
    """A box, and the anchor that it speaks of."""

    centre: complex
    size: complex
    anchor: complex

    @property
    def edge(self) -> complex:
        """The point of the box that is nearest to the anchor."""
        return complex(_nearest(np.array([self.centre]), self.size, np.array([self.anchor]))[0])


def _boxes(centres: Points, size: complex) -> Floats:
    return np.hstack([as_xy(centres - size / 2), as_xy(centres + size / 2)])


def _overlaps(boxes: Floats, others: Floats) -> Rows:
    """For each box, how many of the others it overlaps."""
    low, high = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
    across = others[(others[:, 0] < high[0]) & (others[:, 2] > low[0])]
    left, bottom, right, top = across[(across[:, 1] < high[1]) & (across[:, 3] > low[1])].T
    own = boxes.T[:, :, None]
    meeting = (own[0] < right) & (own[1] < top) & (own[2] > left) & (own[3] > bottom)
    return np.asarray(meeting.sum(axis=1))


def _meeting(boxes: Floats, others: Floats) -> Mask:
    return _overlaps(boxes, others) > 0


def _nearest(centres: Points, size: complex, anchors: Points) -> Points:
    boxes = _boxes(centres, size)
    return as_points(np.clip(as_xy(anchors), boxes[:, :2], boxes[:, 2:]))


def _beside(ways: Points, size: complex) -> Points:
    """From an anchor to the centres of boxes that touch it and lie in these directions."""
    reach = as_xy(ways) / np.abs(as_xy(ways)).max(axis=1, keepdims=True)
    return as_points(reach * (size.real, size.imag) / 2)


class Sheet:
    """A plot as it fills up."""

    def __init__(self, size: Size) -> None:
        self.size = size
        self._taken: Floats = np.empty((0, 4))
        self._lines: Floats = np.empty((0, 4))
        self._reserved: Floats = np.empty((0, 4))
        self._cell = max(max(size) / _INK_CELLS, 3)

    def ink(self, places: Points, radius: float, weights: Floats | None = None) -> Floats:
        """The weight of some dots, spread over the cells of a grid that they touch."""
        shape = tuple(int(side / self._cell) + 1 for side in self.size)
        cells = np.ravel_multi_index(tuple(as_xy(places / self._cell).T.astype(int)), shape, "clip")
        grid = np.bincount(cells, weights, shape[0] * shape[1]).reshape(shape).astype(float)
        return np.asarray(uniform_filter(grid, 1 + 2 * round(radius / self._cell)))

    def add_line(self, start: complex, end: complex) -> None:
        """Texts avoid this line from now on, where they can."""
        along = start + (end - start) * np.linspace(0, 1, min(int(abs(end - start) / 5), 80) + 2)
        self._lines = np.vstack([self._lines, _boxes(along, 3 + 3j)])

    def reserve(self, anchor: complex, radius: float) -> None:
        """Texts leave this room for later ones, where they can, until `release`."""
        self._reserved = np.vstack([self._reserved, _boxes(np.array([anchor]), radius * (2 + 2j))])

    def release(self) -> None:
        self._reserved = self._reserved[:0]

    def add_dots(self, places: Points, radius: float) -> None:
        """No text covers these from now on."""
        self._taken = np.vstack([self._taken, _boxes(places, radius * (2 + 2j))])

    def place(
        self,
        size: complex,
        anchors: Points,
        font: float,
        hidden: Floats,
        *,
        foreign: Floats | None = None,
        way: complex = 0,
        reach: float = np.inf,
    ) -> Placed | None:
        """Take the best free place within `reach` of one of the anchors, the first if possible.

        Covering a cell costs its `hidden`, and a box costs the mean `foreign` of its cells too.
        `way` is the side of the anchor on which the box should lie, or 0.
        """
        room = np.array(self.size) - 2 * _EDGE - (size.real, size.imag)
        if room.min() < 0:
            return None
        gaps = np.geomspace(0.3 * font, max(np.hypot(*self.size), font), 22)
        ways = np.append(0, gaps[:, None] * _AROUND + _beside(_AROUND, size))
        ranks, targets = np.arange(len(anchors)).repeat(len(ways)), anchors.repeat(len(ways))
        least = _EDGE + np.array([size.real, size.imag]) / 2
        centres = as_points(np.clip(as_xy((anchors[:, None] + ways).ravel()), least, least + room))
        boxes, edges = _boxes(centres, size), _nearest(centres, size, targets)
        costs = (0.12 * np.abs(edges - targets) + 0.02 * np.abs(centres - targets)) / font
        costs += 0.3 * abs(way) * np.abs(np.angle((centres - targets) * way.conjugate()))
        costs += 0.3 * ranks + self._covered(boxes, hidden) + _meeting(boxes, self._lines)
        costs += 0.8 * _meeting(boxes, self._reserved)
        if foreign is not None:
            costs += self._covered(boxes, foreign) * self._cell**2 / (size.real * size.imag)
        free = np.flatnonzero(~_meeting(boxes, self._taken) & (np.abs(edges - targets) <= reach))
        if not len(free):
            return None
        best = free[np.argsort(costs[free], kind="stable")[:_SHORTLIST]]
        leaders = edges[best, None] + (targets - edges)[best, None] * np.linspace(0, 0.85, 16)
        crossing = _meeting(_boxes(leaders.ravel(), 0), self._taken).reshape(leaders.shape)
        at = best[np.argmin(costs[best] + 2 * crossing.any(axis=1))]
        return self._take(Placed(complex(centres[at]), size, complex(targets[at])))

    def place_beside(self, size: complex, anchor: complex, gap: float) -> Placed | None:
        """Take a place that adjoins a dot and covers nothing, if there is one."""
        centres = anchor + _beside(_SIDES, size + gap * (2 + 2j))
        boxes = _boxes(centres, size)
        inside = (boxes[:, :2] >= _EDGE) & (boxes[:, 2:] <= np.array(self.size) - _EDGE)
        free = inside.all(axis=1) & ~_meeting(boxes, self._taken)
        if free.any():
            free &= ~_meeting(boxes, self._lines)
        if not free.any():
            return None
        # Beside a second dot, it would be unclear which is meant.
        crowding = _overlaps(_boxes(centres[free], size + size.imag * (1 + 1j)), self._taken)
        return self._take(Placed(complex(centres[free][crowding.argmin()]), size, anchor))

    def _take(self, placed: Placed) -> Placed:
        self._taken = np.vstack(
            [self._taken, _boxes(np.array([placed.centre]), placed.size + 2 + 2j)]
        )
        return placed

    def _covered(self, boxes: Floats, grid: Floats) -> Floats:
        sums = np.pad(grid.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
        left, bottom = (boxes[:, :2] / self._cell).astype(int).T
        right, top = (boxes[:, 2:] / self._cell).astype(int).T + 1
        return np.asarray(
            sums[right, top] - sums[left, top] - sums[right, bottom] + sums[left, bottom]
        )
