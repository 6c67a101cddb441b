"""Placing rows on a map that stays as it is: most rows of a large table, and all new ones."""

from collections.abc import Callable
from itertools import accumulate, cycle, islice, pairwise
from typing import NamedTuple, cast

import numpy as np

from mdswidget._util.arrays import Floats, Mask, Points, Rows
from mdswidget._util.threads import spread
from mdswidget.measure.distances import Distances
from mdswidget.measure.fit import Fit
from mdswidget.measure.objectives import Objective
from mdswidget.measure.vector.moving import Sample
from mdswidget.measure.vector.nearest import nearest
from mdswidget.measure.vector.pairs import (
    Pairs,
    in_parts,
    split_rows,
)
from mdswidget.search import effort
from mdswidget.search.sampling import even_samples, snake

# Odd and large, so that successive rows prefer far-apart anchors.
_SCATTER = 7919
_CANDIDATES = 65_536


class Anchors(NamedTuple):
    """Rows whose place is fixed, and for how many rows each stands.

    Each part between two `bounds` stands for all. Any rows after the last stand for themselves.
    """

    rows: Rows
    points: Points
    masses: Floats
    bounds: list[int]

    def plus(self, rows: Rows, points: Points, masses: Floats) -> Anchors:
        rows, points = np.append(self.rows, rows), np.append(self.points, points)
        return Anchors(rows, points, np.append(self.masses, masses), self.bounds)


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


def sample_of_map(points: Points, count: int, left_out: Mask) -> Anchors:
    """Anchors of one mass that stand for the rows of a finished map, but for some."""
    rows = every = np.flatnonzero(~left_out)
    if len(rows) > _CANDIDATES:
        rows = np.random.default_rng(0).choice(rows, _CANDIDATES, replace=False)
    sample = choose_anchors(rows, points[rows], np.ones(len(rows)), count)
    return sample._replace(masses=np.full(len(sample.rows), len(every) / len(sample.rows)))


def anchors_of_map(points: Points, count: int, unusual: Mask) -> Anchors:
    """A sample of a finished map's usual rows, and then all the others."""
    own = np.flatnonzero(unusual)
    return sample_of_map(points, count, unusual).plus(own, points[own], np.ones(len(own)))


def fit_against(
    distances: Distances, rows: Rows, points: Points, anchors: Anchors, objective: Objective
) -> Fit:
    """The fit of some rows at some points to the whole map that `anchors_of_map` stand for."""

    def sums(some: slice) -> Floats:
        towards, fixed = distances.towards(anchors.rows[some]), anchors.points[some]
        parts = in_parts(
            lambda at: objective.fit(towards(rows[at]), points[at], fixed).sums,
            np.arange(len(rows)),
        )
        return np.asarray(np.hstack(parts), np.float64) * float(anchors.masses[some][0])

    edges = pairwise(sorted({0, anchors.bounds[-1], len(anchors.rows)}))
    return Fit(np.sum([sums(slice(*edge)) for edge in edges], axis=0), objective.power)


def _plan(anchors: Anchors) -> Rows:
    """Many quick passes, each against one part, and a few careful ones against all."""
    quick = islice(cycle(pairwise(anchors.bounds)), effort.QUICK_PLACING_PASSES)
    careful = [(0, len(anchors.rows), True)] * effort.CAREFUL_PLACING_PASSES
    return np.array([(first, stop, False) for first, stop in quick] + careful)


def _for_each_row[Outcome: (Rows, Points)](
    work: Callable[[Rows, Pairs], Outcome],
    distances: Distances,
    rows: Rows,
    anchors: Rows,
    passes: int,
) -> Outcome:
    """What the work gives for each row. It gets positions in `rows`, in the table's order, which
    is quicker to read."""
    towards, order = distances.towards(anchors), np.argsort(rows)
    cost = towards(rows[:1]).cost + passes

    tasks = split_rows(len(rows), len(anchors) * cost)
    found = np.concatenate(spread(lambda at: work(order[at], towards(rows[order[at]])), tasks))
    found[order] = found.copy()
    return cast(Outcome, found)


def _preferences(rows: Rows, anchors: Rows, scatter: bool) -> Rows:
    """The anchor that each row prefers among equals. It follows from the row alone, so that the
    way in which rows are shared between the cores does not show in the map."""
    return rows * (_SCATTER * scatter) % len(anchors)


def nearest_anchors(distances: Distances, rows: Rows, anchors: Rows) -> Rows:
    """For each row, which of the anchors is nearest."""
    preferred = _preferences(rows, anchors, scatter=True)
    return _for_each_row(
        lambda at, pairs: nearest(pairs, preferred[at]), distances, rows, anchors, 0
    )


def placed(
    distances: Distances,
    rows: Rows,
    anchors: Anchors,
    objective: Objective,
    *,
    scatter: bool = False,
    starts: Points | None = None,
) -> Points:
    """Move each row downhill: from `starts`, or else from its nearest anchor, since from afar it
    gets trapped.

    Without `scatter` a row's place does not depend on the rows that come with it. With it, equal
    incomplete rows, which lie apart, start from different anchors.
    """
    if not len(rows):
        return np.empty(0, np.complex128)
    plan, first = (
        _plan(anchors),
        _preferences(rows, anchors.rows, scatter) if starts is None else starts,
    )

    def work(at: Rows, pairs: Pairs) -> Points:
        return objective.placed(pairs, anchors.points, anchors.masses, plan, first[at])

    return _for_each_row(work, distances, rows, anchors.rows, len(plan) // 4)
