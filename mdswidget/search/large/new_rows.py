"""Placing new rows on a finished map, whatever method made it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mdswidget._util.arrays import Floats, Points, Rows
from mdswidget._util.cached import cached
from mdswidget.measure.distances import Distances, MatrixDistances
from mdswidget.measure.fit import Fit
from mdswidget.measure.neighbors import NeighborIndex
from mdswidget.measure.objectives import Objective
from mdswidget.measure.vector.pairs import in_parts
from mdswidget.search import effort
from mdswidget.search.focus import radius_of
from mdswidget.search.large.placement import Anchors, anchors_of_map, fit_against, placed
from mdswidget.search.large.rare import landmarks_of

_ROWS_AT_ONCE = 131_072
_NEIGHBORS = 10
_SHIFTS = 6


@dataclass(frozen=True, eq=False)
class FixedMap:
    """`points` are at their true size. On a `focused` map a row goes among its true neighbours."""

    distances: Distances
    points: Points
    objective: Objective
    focused: bool
    # A supervised map is not at the scale that fits best, and its unlabelled rows lay at its own.
    supervised: bool = False

    @cached
    def _as_drawn(self) -> Callable[[Distances], Distances]:
        return self.objective.as_drawn(self.distances, self.points / self.distances.unit)

    @cached
    def _anchors(self) -> tuple[Anchors, float, Objective]:
        """Anchors at the scale at which rows are placed, the factor from that to the map's, and
        the objective for a map that fits as this one does."""
        distances, count = self.distances, effort.anchor_count(0)
        unusual = np.zeros(distances.size, bool)
        # Or else every row is an anchor, or no row can be told to be rare.
        if distances.size > 2 * count and not distances.unknown_pairs:
            unusual[landmarks_of(distances)[0]] = True
        anchors = anchors_of_map(self.points / distances.unit, count, unusual)
        if self.supervised:
            return anchors, distances.unit, self.objective
        fit = fit_against(
            self._as_drawn(distances), anchors.rows, anchors.points, anchors, self.objective
        )
        fit = Fit(fit.sums * anchors.masses, fit.power)
        factor, objective = fit.least_squares_scale(), self.objective.near(fit.value(rescaled=True))
        return anchors._replace(points=anchors.points * factor), distances.unit / factor, objective

    def places(self, new: Distances, hints: Rows, report: Callable[[int, int], None]) -> Points:
        """A row that is on the map gets its place there. One too far out for float32 gets NaN."""
        twins = new.twins(self.distances, hints)
        points, unseen = self.points[twins], np.flatnonzero(twins < 0)
        with np.errstate(over="ignore", invalid="ignore"):
            for start in range(0, len(unseen), _ROWS_AT_ONCE):
                rows = unseen[start : start + _ROWS_AT_ONCE]
                points[rows] = self._by_distances(new, rows)
                if self.focused:
                    self._join_neighbors(new, rows, points)
                report(start + len(rows), len(unseen))
        return points

    def _by_distances(self, new: Distances, rows: Rows) -> Points:
        new, (anchors, scale, objective) = self._as_drawn(new), self._anchors
        points, partial = np.empty(len(rows), np.complex128), np.zeros(len(rows), bool)
        if isinstance(new, MatrixDistances) and new.unknown_pairs:
            # The anchors are a sample, and might include none of the rows that these know.
            partial = new.unknown_by_row[rows] > 0
            points[partial] = self.objective.located(new, rows[partial], self.points / scale)
        points[~partial] = placed(new, rows[~partial], anchors, objective)
        return points * scale

    @cached
    def _index(self) -> NeighborIndex:
        return NeighborIndex(self.distances, np.unique(self.distances.first_copies()))

    def _join_neighbors(self, new: Distances, rows: Rows, points: Points) -> None:
        """A row far from even its nearest keeps the place that its distances gave it."""
        among = self._index.among
        near, lengths = self._index.find(new, rows, min(_NEIGHBORS, len(among)))
        joins = (near[:, 0] >= 0) & (lengths[:, 0] <= self.distances.isolation[near[:, 0]])
        unit = self.distances.unit
        nearness = (self.points[among] / unit).std() / radius_of(len(among)) * unit

        def work(some: Rows) -> None:
            weights = 1 / (lengths[some].astype(np.float64) ** 2 + 1e-30)
            points[rows[some]] = _densest(self.points[near[some]] / nearness, weights) * nearness

        in_parts(work, np.flatnonzero(joins & bool(nearness)))


def _densest(points: Points, weights: Floats) -> Points:
    """Where each row's weighted points crowd most. Their mean could lie between two clusters."""

    def shares(place: Points) -> Floats:
        offsets = points - place[:, None]
        return weights / (1 + offsets.real**2 + offsets.imag**2)

    crowding = np.array([shares(place).sum(axis=1) for place in points.T])
    place: Points = points[np.arange(len(points)), crowding.argmax(axis=0)]
    for _ in range(_SHIFTS):
        place = np.average(points, axis=1, weights=shares(place))
    return place
