"""The known pairs of a matrix as a list, which serves where most of the matrix is unknown."""

import math
from functools import partial
from typing import Any, NamedTuple

import numpy as np
lazy from scipy.sparse import csr_matrix

from mdswidget._util.arrays import Floats, Points, Rows
from mdswidget._util.jit import hot_loop, inlined
from mdswidget._util.threads import check_cancelled
from mdswidget.measure.vector.quasi_newton import minimised

_FORESTS = 32
_DIAGONALS_AT_ONCE = 256


class Links(NamedTuple):
    """Pairs of rows, each once, with their distances in units."""

    first: Rows
    second: Rows
    lengths: Floats

    def graph(self, size: int) -> Any:
        """As SciPy's graph routines take them, to which a length of 0 would be no link."""
        return csr_matrix((self.lengths + 1e-12, (self.first, self.second)), (size, size))


@inlined
def _root(parents: Rows, forest: int, row: int) -> int:
    while parents[forest, row] != row:
        parents[forest, row] = parents[forest, parents[forest, row]]
        row = parents[forest, row]
    return row


@hot_loop
def _join(matrix: Floats, offsets: Rows, parents: Rows, ends: Rows, count: int) -> int:
    """Put each known pair of some diagonals into the first forest in which it closes no loop."""
    for offset in offsets:
        for row in range(len(matrix) - offset):
            other, last = row + offset, len(parents) - 1
            if math.isnan(matrix[row, other]) or (
                _root(parents, last, row) == _root(parents, last, other)
            ):
                continue
            for forest in range(len(parents)):
                a, b = _root(parents, forest, row), _root(parents, forest, other)
                if a != b:
                    parents[forest, a] = b
                    ends[0, count], ends[1, count] = row, other
                    count += 1
                    break
    return count


def links_of(matrix: Floats, unit: float) -> Links:
    """The known pairs, but for those whose rows are joined in many other ways.

    A random sample could lose the few pairs that hold two parts together. Successive spanning
    forests keep them all (Nagamochi and Ibaraki, 1992).
    """
    size, count = len(matrix), 0
    parents, ends = np.tile(np.arange(size), (_FORESTS, 1)), np.empty((2, _FORESTS * size), np.intp)
    offsets = np.random.default_rng(size).permutation(size - 1) + 1
    for start in range(0, size, _DIAGONALS_AT_ONCE):
        check_cancelled()
        if count < _FORESTS * (size - 1):
            count = _join(matrix, offsets[start : start + _DIAGONALS_AT_ONCE], parents, ends, count)
    first, second = ends[:, :count].copy()
    return Links(first, second, matrix[first, second] / unit)


@hot_loop
def _loss(links: Links, power: int, points: Points, gradient: Points) -> float:
    gradient[:] = 0
    total = 0.0
    for link in range(len(links.lengths)):
        a, b, true = np.uintp(links.first[link]), np.uintp(links.second[link]), links.lengths[link]
        offset = points[a] - points[b]
        square = offset.real**2 + offset.imag**2
        if power == 2:
            miss = square - true * true
            pull = 4 * miss
        else:
            drawn = math.sqrt(square)
            miss = drawn - true
            pull = 2 * miss / (drawn + 1e-100)
        total += miss * miss
        offset = complex(pull * offset.real, pull * offset.imag)
        gradient[a] += offset
        gradient[b] -= offset
    return total


def relaxed(links: Links, points: Points, power: int, steps: int) -> Points:
    """The map after up to so many steps down the squared error of the links."""
    degrees = np.bincount(np.append(links.first, links.second), minlength=len(points))
    square = float(np.mean(links.lengths**2)) or 1.0
    reach = 1 / (2 * power**2 * square ** (power - 1) * np.maximum(degrees, 1))
    floor = 1e-16 * square**power * len(links.lengths)
    return minimised(partial(_loss, links, power), points, reach, steps, 1e-6, floor)
