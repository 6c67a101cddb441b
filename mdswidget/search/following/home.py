"""An earlier map's places, and how far another map strays from them."""

from dataclasses import dataclass

import numpy as np

from mdswidget._util.arrays import Floats, Mask, Points, Rows
from mdswidget._util.cached import cached
from mdswidget.search.align import best_motion, moved

# A map stays at home if this share of the known rows is within so many radii of its places.
_MOST, _LEASH = 0.51, 0.046
# A map is scaled once more after it has been held.
_SLACK = 1.03
_FITS = 3
_MOST_ALIGNED = 16_384


@dataclass(frozen=True, eq=False)
class Home:
    """Each row's earlier place, or NaN for a new row, and their root mean square radius.

    A new copy of a known row is a `guest` at that row's place, so that the two do not part.
    """

    places: Points
    radius: float
    guest: Mask

    @classmethod
    def at(cls, places: Points, radius: float) -> Home:
        return cls(places, radius, np.zeros(len(places), bool))

    def with_guests(self, spots: Rows) -> Home:
        """Copies have one number in `spots`, which is that of a row."""
        of_spot, is_new = np.full(len(spots), np.nan, np.complex128), np.isnan(self.places)
        of_spot[spots[self.known]] = self.places[self.known]
        return Home(np.where(is_new, of_spot[spots], self.places), self.radius, is_new)

    @cached
    def known(self) -> Rows:
        return np.flatnonzero(~np.isnan(self.places))

    def of(self, rows: Rows) -> Home:
        return Home(self.places[rows], self.radius, self.guest[rows])

    def moves(self, points: Points) -> Floats:
        """How far each known row is from its place, in radii."""
        return np.abs(points[self.known] - self.places[self.known]) / self.radius

    def facing(self, points: Points) -> Points:
        """The map shifted, turned and flipped onto the places. Rows that moved far have no say."""
        known = rows = self.known[:: len(self.known) // _MOST_ALIGNED + 1]
        for _ in range(_FITS):
            points = moved(points, best_motion(points[rows], self.places[rows]))
            moves = np.abs(points[known] - self.places[known])
            rows = known[moves <= 2 * _usual(moves)]
        return points

    def facing_by_side(self, points: Points, angle: float) -> Points:
        """The same by the half of the rows on one side, which may agree while the others do not."""
        known = self.known
        away = (self.places[known] * np.exp(-1j * angle)).real
        for _ in range(_FITS):
            rows = known[away <= _usual(away)]
            points = moved(points, best_motion(points[rows], self.places[rows]))
            away = self.moves(points)
        return points

    def holds(self, points: Points) -> bool:
        return _usual(self.moves(points)[~self.guest[self.known]]) <= _SLACK * _LEASH

    def held(self, points: Points) -> Points:
        """The nearest map that stays at home."""
        moves, points = self.moves(points), points.copy()
        pulled = (moves > _LEASH) & (moves <= _usual(moves[~self.guest[self.known]]))
        rows = self.known[pulled]
        points[rows] += (self.places[rows] - points[rows]) * (1 - _LEASH / moves[pulled])
        return points


def _usual(moves: Floats) -> float:
    """The move that just over half of the rows do not exceed."""
    rank = int(_MOST * len(moves))
    return float(np.partition(moves, rank)[rank])
