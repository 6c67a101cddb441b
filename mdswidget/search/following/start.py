"""The first map of a run that follows: known rows where they were, and new ones placed there."""

from typing import NamedTuple

import numpy as np

from mdswidget._util.arrays import Points, Rows
from mdswidget.measure.distances import Distances, MatrixDistances
from mdswidget.measure.objectives import STRESS
from mdswidget.measure.vector.scoring import ERROR
from mdswidget.search import effort
from mdswidget.search.following.home import Home
from mdswidget.search.large.placement import placed, sample_of_map
from mdswidget.search.projections import parted
from mdswidget.search.state import Settings, Stream

_SAMPLED_ROWS = 1_024
# An earlier map keeps its size if that is right within this factor.
_SAME_SIZE = 1.1
# Past this factor it is in another unit, and so is its position, as far as so many rows can tell.
_SAME_UNIT, _ENOUGH_ROWS = 2, 10


class Start(NamedTuple):
    """The `points` and `home` are in the distances' unit, and measured from the `origin`.

    They are `enlarged` from the scale at which descents work, as finished maps are.
    """

    points: Points
    home: Home
    origin: complex
    enlarged: float

    @classmethod
    def of(cls, earlier: Points, distances: Distances, settings: Settings) -> Start:
        """`earlier` has each row's place in the user's own unit, or NaN for a new row."""
        known, generator = np.flatnonzero(~np.isnan(earlier)), settings.random(Stream.SHUFFLE)
        sample = generator.permutation(known)[:_SAMPLED_ROWS]
        centre = earlier[known].mean()
        places, true = earlier - centre, _typical(distances, sample)
        # From one place, so that rounding cannot make a single spot seem spread out.
        reach = np.abs(earlier[sample] - earlier[sample[0]]).max()
        if not (reach and true):
            # The earlier map tells only where to lie. A spot could never unfold by itself.
            radius = _typical(distances, generator.permutation(distances.size)[:_SAMPLED_ROWS])
            points = generator.standard_normal(2 * distances.size).view(np.complex128) * radius / 2
            return cls(points, Home.at(0 * places, radius or 1.0), centre / distances.unit, 1.0)

        places *= true / reach
        fit = STRESS.fit(distances.pairs(sample, sample), places[sample], places[sample])
        enlarged = fit.best_scale() / fit.least_squares_scale()
        factor = fit.best_scale() * true * (distances.unit / reach)
        places *= fit.best_scale() / (factor if _within(factor, _SAME_SIZE) else 1)
        if len(known) >= _ENOUGH_ROWS and not _within(factor, _SAME_UNIT):
            centre *= factor

        points = _with_new_rows(places / enlarged, distances) * enlarged
        home = Home.at(places, float(places[known].std()))
        return cls(points, home, centre / distances.unit, enlarged)

    @property
    def centre(self) -> complex:
        return complex(self.origin + self.points.mean())

    def loosened(self, settings: Settings) -> Points:
        """The points as a descent needs them: at its scale, and not all on one line."""
        generator = settings.random(Stream.RIVAL)
        return parted(self.points / self.enlarged, float(self.points.std()), generator)


def _with_new_rows(places: Points, distances: Distances) -> Points:
    points, is_new = places.copy(), np.isnan(places)
    if not (isinstance(distances, MatrixDistances) and distances.unknown_pairs):
        anchors = sample_of_map(places, effort.anchor_count(distances.size), is_new)
        points[is_new] = placed(distances, np.flatnonzero(is_new), anchors, STRESS)
        return points
    # In waves, since a new row may know only other new rows. The known pairs are in one piece.
    while is_new.any():
        new, known = np.flatnonzero(is_new), np.flatnonzero(~is_new)
        lengths = distances.between(new, known)
        reached = np.flatnonzero(~np.isnan(lengths).all(axis=1))
        points[new[reached]] = STRESS.located(distances.of_new(lengths), reached, points[known])
        is_new[new[reached]] = False
    return points


def _typical(distances: Distances, rows: Rows) -> float:
    """The root mean square distance among some rows."""
    spot = np.zeros(len(rows), np.complex128)
    squares = STRESS.fit(distances.pairs(rows, rows), spot, spot).sums[ERROR]
    return float((squares.mean() / len(rows)) ** 0.5)


def _within(factor: float, most: float) -> bool:
    return 1 / most <= factor <= most
