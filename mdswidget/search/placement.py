"""Placing rows on a map that stays as it is: most rows of a large table, and all new ones."""

from collections.abc import Callable
from itertools import accumulate, cycle, islice, pairwise
from typing import NamedTuple, TypeVar, cast

import numpy as np

from mdswidget.arrays import Floats, Points, Rows
from mdswidget.measure.distances import Distances
from mdswidget.measure.lanes import LANES
from mdswidget.measure.pairs import Pairs, aligned, count_blocks, from_planes, from_stored, planes
from mdswidget.measure.threads import split, spread
from mdswidget.search import effort
from mdswidget.search.kernels import nearest, place
from mdswidget.search.sampling import Sample, even_samples, everything, snake

Outcome = TypeVar("Outcome", Rows, Points)

# Odd and large, so that successive rows prefer far-apart anchors.
_SCATTER = 7919
_CANDIDATES = 65_536


class Anchors(NamedTuple):
    """Rows whose place is fixed, and for how many rows each stands. Each part stands for all."""

    rows: Rows
    points: Points
    masses: Floats
    bounds: list[int]


def choose_anchors(rows: Rows, points: Points, masses: Floats, count: int) -> Anchors:
    """About `count` of the mapped rows, or all of them if they are not many more."""
    if len(rows) > 2 * count:
        parts = even_samples(points, masses, count // 4, np.array([0, 0.5, 0.25, 0.75]))
    else:
        order = snake(points, len(rows))
        step = 4 if len(rows) > count // 4 else 1
        parts = [Sample(order[start::step], masses[order[start::step]]) for start in range(step)]
    chosen, masses = (np.concatenate(field) for field in zip(*parts, strict=True))
    bounds = [0, *accumulate(len(part.chosen) for part in parts)]
    return Anchors(rows[chosen], points[chosen], masses, bounds)


def anchors_of_map(points: Points, count: int) -> Anchors:
    """Anchors that stand for all the rows of a finished map."""
    rows = np.arange(len(points))
    if len(rows) > _CANDIDATES:
        rows = np.random.default_rng(0).choice(len(rows), _CANDIDATES, replace=False)
    return choose_anchors(rows, points[rows], np.ones(len(rows)), count)


def _plan(anchors: Anchors) -> Rows:
    """Many quick passes, each against one part, and a few careful ones against all."""
    quick = islice(cycle(pairwise(anchors.bounds)), effort.QUICK_PLACING_PASSES)
    careful = [(0, len(anchors.rows), True)] * effort.CAREFUL_PLACING_PASSES
    return np.array([(first, stop, False) for first, stop in quick] + careful)


def _in_parts(
    work: Callable[[Rows, Pairs], Outcome],
    distances: Distances,
    rows: Rows,
    anchors: Rows,
    passes: int,
) -> Outcome:
    """What the work gives for each row. Rows go in the table's order, which is quicker to read."""
    towards, order = distances.towards(anchors), np.argsort(rows)
    cost = towards(rows[:1]).cost + passes

    def part(blocks: range) -> Outcome:
        some = rows[order[blocks.start * LANES : blocks.stop * LANES]]
        return work(some, towards(some))

    found = np.concatenate(
        spread(part, split(count_blocks(len(rows)), LANES * len(anchors) * cost))
    )
    found[order] = found.copy()
    return cast(Outcome, found)


def _preferences(rows: Rows, anchors: Rows, scatter: bool) -> Floats:
    """Planes of the anchor that each row prefers among equals. It follows from the row alone, so
    that the way in which rows are shared between the cores does not show in the map."""
    return planes((rows * (_SCATTER * scatter) % len(anchors)).astype(np.complex128))


def nearest_anchors(distances: Distances, rows: Rows, anchors: Rows) -> Rows:
    """For each row, which of the anchors is nearest."""

    def search(part: Rows, pairs: Pairs) -> Rows:
        found = _preferences(part, anchors, scatter=True)[0]
        nearest(pairs, found)
        return np.asarray(found[: len(part)], np.intp)

    return _in_parts(search, distances, rows, anchors, 0)


def placed(
    distances: Distances, rows: Rows, anchors: Anchors, *, squared: bool, scatter: bool
) -> Points:
    """Start each row at its nearest anchor (from afar it gets trapped), and move it downhill.

    Without `scatter` a row's place does not depend on the rows that come with it. With it, equal
    incomplete rows, which HEOM holds apart, start from different anchors.
    """
    anchor_xy = planes(anchors.points)
    sample, plan = everything(anchors.masses), _plan(anchors)

    def work(part: Rows, pairs: Pairs) -> Points:
        xy = _preferences(part, anchors.rows, scatter)
        tile = from_stored(LANES, 0, aligned((1, pairs.width, LANES), np.float32))
        place(pairs, tile, anchor_xy, sample, plan, squared, xy)
        return from_planes(xy, len(part))

    return _in_parts(work, distances, rows, anchors.rows, len(plan) // 4)
