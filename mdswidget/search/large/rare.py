"""Rows that a sample does not represent.

A row far from all the rest fits about equally well anywhere on a ring around them. Left to itself
it takes its direction by chance, so twins part and opposites meet. Here a few landmarks that stand
for all such rows choose their places with regard to each other, and the rest follow their landmark.
"""

from dataclasses import dataclass

import numpy as np

from mdswidget._util.arrays import Floats, Points, Rows
from mdswidget._util.cached import cached
from mdswidget.measure.distances import Distances
from mdswidget.measure.objectives import Objective
from mdswidget.measure.vector.moving import everything
from mdswidget.measure.vector.nearest import first_within, least_distances
from mdswidget.measure.vector.pairs import as_matrix, padded, stored
from mdswidget.measure.vector.scoring import ERROR
from mdswidget.search import effort
from mdswidget.search.large.placement import Anchors, fit_against, placed, sample_of_map

_POOL = 384
_SIDES = 8
# What the landmarks together weigh, beside the whole table, while they choose their places.
_VOICE = 0.25
# For the sake of the others, a landmark lets its own error grow by this part at most. Under SSTRESS
# the same move costs four times as much, and four times as much is allowed.
_PRICE = 0.05
# They pay less where that would raise the error of the whole map by more than this part.
_BUDGET = 0.01
# A row is left alone if it is this near to where it should be, as a part of its isolation.
_ROOM = 0.05
# Rows are twins if they are this near to each other, as a part of their isolation.
_TWINS = 0.15


def _most_isolated(distances: Distances, most: int) -> Rows:
    count = min(max(distances.size // 16, min(distances.size // 4, 256), 1), most)
    return np.sort(np.argpartition(distances.isolation, -count)[-count:])


def landmarks_of(distances: Distances) -> tuple[Rows, Rows]:
    """Isolated rows that lie far from each other too, and all the rows that are near one."""
    generator = np.random.default_rng(0)
    rows = _most_isolated(distances, distances.size)
    isolation = distances.isolation[rows].astype(np.float64)
    gaps, landmarks = isolation.copy(), []
    for _ in range(effort.landmark_rounds(distances.size)):
        wanting = np.flatnonzero(gaps > isolation / 4)
        if not len(wanting):
            break
        # A draw that favours wide gaps. The very widest might all be of one group.
        luck = np.log(gaps[wanting]) + generator.gumbel(size=len(wanting)) / 6
        pool = wanting[np.argsort(-luck)[:_POOL]]
        between, left = as_matrix(distances.pairs(rows[pool], rows[pool])), gaps[pool]
        chosen: list[int] = []
        while len(chosen) < effort.LANDMARKS_A_ROUND and left[widest := left.argmax()]:
            chosen.append(rows[pool[widest]])
            left = np.minimum(left, between[widest]) * (between[widest] > isolation[pool] / 4)
        np.minimum(gaps, least_distances(distances.towards(np.array(chosen)), rows), out=gaps)
        landmarks += chosen
    return np.array(landmarks, np.intp), rows[gaps < isolation / 2]


def resettled(distances: Distances, points: Points, objective: Objective) -> Points:
    """The map with its rare rows where they belong."""
    landmarks, followers = landmarks_of(distances)
    if not len(landmarks):
        return points
    to_landmarks = as_matrix(distances.pairs(followers, landmarks))
    leaders, is_rare = to_landmarks.argmin(axis=1), np.zeros(distances.size, bool)
    is_rare[followers] = True
    usual = sample_of_map(points, effort.LANDMARK_ANCHORS, is_rare)
    masses = np.bincount(leaders, minlength=len(landmarks)).astype(np.float64)
    places = _Landmarks(distances, landmarks, masses, usual, objective).settle(points[landmarks])

    room = 1.5 * to_landmarks.min(axis=1) + _ROOM * distances.isolation[followers]
    astray = np.abs(points[followers] - places[leaders]) > room
    rows, starts = followers[astray], places[leaders[astray]]
    points, anchors = points.copy(), usual.plus(landmarks, places, masses)
    points[rows] = placed(distances, rows, anchors, objective, starts=starts)
    _join_twins(distances, points)
    return points


def _join_twins(distances: Distances, points: Points) -> None:
    """There may be more tight groups than landmarks. Each closes up around its first row."""
    rows = _most_isolated(distances, effort.TWINNED_ROWS)
    firsts = first_within(distances.pairs(rows, rows), _TWINS * distances.isolation[rows])
    firsts = rows[firsts[firsts]]
    offsets, true = points[rows] - points[firsts], distances.within(rows, firsts) / distances.unit
    parted = np.abs(offsets) > 2 * true
    points[rows[parted]] = (points[firsts] + true * np.exp(1j * np.angle(offsets)))[parted]


@dataclass(frozen=True, eq=False)
class _Landmarks:
    """The landmarks, each standing for a mass of rows, and a sample of all the `usual` rows."""

    distances: Distances
    rows: Rows
    masses: Floats
    usual: Anchors
    objective: Objective

    @cached
    def _voices(self) -> Floats:
        """The weight of each while they choose: most to the most isolated."""
        squares = self.distances.isolation[self.rows].astype(np.float64) ** 2
        voices: Floats = self.masses + squares * (_VOICE * self.distances.size / squares.sum())
        return voices

    @cached
    def _true(self) -> Floats:
        return as_matrix(self.distances.pairs(self.rows, self.rows))

    @cached
    def _usual_error(self) -> float:
        usual = self.usual
        fit = fit_against(self.distances, usual.rows, usual.points, usual, self.objective)
        return float(fit.sums[ERROR] @ usual.masses)

    def settle(self, points: Points) -> Points:
        """Each landmark takes the best side of the map, and then they all make room."""
        points = self._best_of(self._sides(points), points)
        return self._best_of(np.column_stack([points, self._together(points)]), points)

    def _sides(self, points: Points) -> Points:
        """For each landmark its place, and where it comes to rest from each side of the map."""
        centre = self.usual.points.mean()
        # One that was drawn among the usual rows must get clear of them to try another side.
        reach = np.abs(points - centre) + self.distances.isolation[self.rows]
        angles = np.angle(points - centre)[:, None] + 2 * np.pi * np.arange(_SIDES) / _SIDES
        rows, starts = np.repeat(self.rows, _SIDES), centre + reach[:, None] * np.exp(1j * angles)
        rested = placed(self.distances, rows, self.usual, self.objective, starts=starts.ravel())
        return np.column_stack([points, rested.reshape(-1, _SIDES)])

    def _together(self, points: Points) -> Points:
        """The places after all have slid downhill at once, the usual rows staying as they are."""
        count = len(points)
        moving = np.resize(np.arange(count), padded(count))
        everyone, masses = np.append(self.rows[moving], self.usual.rows), np.zeros(len(moving))
        masses[:count] = self._voices
        samples = [everything(np.append(masses, self.usual.masses))] * effort.POLISH_PASSES
        pairs = stored(self.distances.pairs(self.rows[moving], everyone))
        start = np.append(points[moving], self.usual.points)
        return self.objective.polished(pairs, start, samples)[:count]

    def _best_of(self, places: Points, points: Points) -> Points:
        """In turn, each landmark takes the best of its places, of which the first is its own."""
        rows, power = np.repeat(self.rows, places.shape[1]), self.objective.power
        fit = fit_against(self.distances, rows, places.ravel(), self.usual, self.objective)
        points, errors = points.copy(), fit.sums[ERROR].reshape(places.shape)
        theirs = 2 * errors[:, 0] @ self.masses + np.finfo(float).tiny
        price = 1 + power**2 * min(_PRICE, _BUDGET * (theirs + self._usual_error) / theirs)
        for at, to_usual in enumerate(errors):
            drawn, true = np.abs(places[at, :, None] - points), self._true[at]
            drawn[:, at] = 0
            own = to_usual + (drawn**power - true**power) ** 2 @ self.masses
            # To SSTRESS itself, two landmarks on one spot are no worse than on opposite sides.
            slope = (2 * np.maximum(drawn, true)) ** (power - 1)
            felt = to_usual + ((drawn - true) * slope) ** 2 @ self._voices
            points[at] = places[at, np.where(own <= price * own[0], felt, np.inf).argmin()]
        return points
