"""The search for a good map near an earlier one.

Each generation shakes the best maps so far, some gently and some hard, and lets them settle. One
that has strayed settles again with half of the known rows held near their places. The best is the
map of the least fitness once its moves are paid for.
"""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mdswidget._util.arrays import Points, Rows
from mdswidget._util.cached import cached
from mdswidget._util.threads import spread
from mdswidget.measure.distances import Distances, MatrixDistances
from mdswidget.measure.objectives import STRESS, Objective
from mdswidget.measure.vector.moving import Leg, Sample, everything
from mdswidget.measure.vector.pairs import Pairs, padded, stored
from mdswidget.measure.vector.scoring import ERROR
from mdswidget.search import effort
from mdswidget.search.following.home import Home
from mdswidget.search.outlines import outlines
from mdswidget.search.projections import parted
from mdswidget.search.sampling import even_samples
from mdswidget.search.state import Settings, Stream

# As parts of the fitness: the price of moving every row by one radius, and of leaving home.
_PRICE_OF_MOVING = 0.004
_PRICE_OF_STRAYING = 0.005
# Home is given up once the best map there costs so many times the best of all.
_HOPELESS = 1.05
# Past this factor above the boldest, half of the children are shaken while they are held.
_STRAINED = 1.002
_GENTLEST, _HARDEST = 0.03, 0.4
_MOMENTUM = 0.8
_PASSES = 8
_HOLDS = 24
_SAMPLED_ANCHORS = 512


class Candidate(NamedTuple):
    """A map of the core that faces home at its best scale, `enlarged` from that of the descents."""

    points: Points
    enlarged: float
    fitness: float
    cost: float
    stays: bool


@dataclass(frozen=True, eq=False)
class Core:
    """The rows that take part in the search: all of them, or of a large table a sample.

    `firsts` has, for each of them, the first that shares its spot.
    """

    distances: Distances
    objective: Objective
    rows: Rows
    firsts: Rows
    home: Home

    @property
    def is_small(self) -> bool:
        return len(self.rows) <= effort.AGP_ROWS

    @cached
    def pairs(self) -> Pairs:
        return stored(self.distances.pairs(self.rows, self.rows))

    @cached
    def _mean_square(self) -> float:
        spot = np.zeros(len(self.rows), np.complex128)
        return float(STRESS.fit(self.pairs, spot, spot, halved=True).sums[ERROR].mean()) / len(spot)

    @property
    def _steps(self) -> int:
        count = len(self.rows)
        return int(max(160_000 * count**0.5, 3_000 * count)) // padded(count)

    def _samples(self, points: Points, count: int, *, exact: bool) -> list[Sample]:
        masses = np.ones(len(points))
        if exact or self.is_small or self.distances.unknown_pairs:
            return [everything(masses)] * count
        return even_samples(points, masses, _SAMPLED_ANCHORS, np.arange(count) * 0.618 % 1)

    def _targets(self, one: Candidate) -> Pairs:
        return self.objective.targets(self.distances, self.pairs, one.points)

    def judged(self, points: Points) -> Candidate:
        fit = self.objective.fit(self.pairs, points, points, halved=True)
        enlarged = fit.best_scale() / fit.least_squares_scale()
        points, scores = points * fit.best_scale(), np.array([fit.value(rescaled=True)])
        self.objective.rescore(self.distances, points[None], scores)
        fitness = float(scores[0])
        if not self.home.holds(points):
            points = self.home.facing(points)
        stays, moves = self.home.holds(points), np.minimum(self.home.moves(points), 1)
        price = _PRICE_OF_MOVING * moves.sum() / len(points) + _PRICE_OF_STRAYING * (not stays)
        return Candidate(points, enlarged, fitness, fitness * (1 + price), stays)

    def shaken(self, parent: Candidate, heat: float, generator: np.random.Generator) -> Candidate:
        count, objective, steps = len(self.rows), self.objective.near(parent.fitness), self._steps
        legs = [Leg(steps * 7 // 10, heat, heat / 2), Leg(steps * 3 // 10, heat / 2, effort.FROZEN)]
        points = parted(parent.points / parent.enlarged, self._mean_square**0.5, generator)
        points = objective.annealed(
            self._targets(parent),
            points,
            np.arange(count),
            legs,
            self._mean_square,
            generator.random(),
        )
        return self.settled(parent._replace(points=points * parent.enlarged), _PASSES)

    def shaken_at_home(
        self, parent: Candidate, heat: float, generator: np.random.Generator
    ) -> Candidate:
        """The rows that are free find their places around those that are held."""
        points, every, targets = parent.points, np.arange(len(self.rows)), self._targets(parent)
        for hot, cold in pairwise(np.geomspace(heat, effort.FROZEN, _HOLDS + 1)):
            legs, draw = [Leg(self._steps // _HOLDS, hot, cold)], generator.random()
            points = self.objective.near(parent.fitness).annealed(
                targets, points / parent.enlarged, every, legs, self._mean_square, draw
            )
            points = self.home.held(points * parent.enlarged)
        return self.held(parent._replace(points=points[self.firsts]), 2 * _PASSES)

    def settled(self, one: Candidate, passes: int, *, exact: bool = False) -> Candidate:
        points = one.points[self.firsts] / one.enlarged
        samples = self._samples(points, passes, exact=exact)
        points = self.objective.near(one.fitness).polished(self._targets(one), points, samples)
        work = effort.winner_converging(len(points)) if exact else effort.CHILD_CONVERGING
        points = self.objective.converged(self.distances, points, work)
        return self.judged(self.home.facing(points * one.enlarged) / one.enlarged)

    def held(self, one: Candidate, passes: int, *, exact: bool = False) -> Candidate:
        """A descent in which each step ends with the map drawn back home."""
        points = before = self.home.held(one.points)
        targets = self._targets(one)
        for sample in self._samples(points, passes, exact=exact):
            lower = self.objective.near(one.fitness).polished(
                targets, points / one.enlarged, [sample]
            )
            onward = lower * one.enlarged + _MOMENTUM * (points - before)
            points, before = self.home.held(onward), points
        return self.judged(points / one.enlarged)


class Search(NamedTuple):
    """`boldest` has the least fitness, wherever it has gone, and `staying` is the best at home."""

    best: Candidate
    boldest: Candidate
    staying: Candidate

    @classmethod
    def start(cls, core: Core, points: Points, settings: Settings) -> Search:
        first, distances = core.judged(points), core.distances
        if not (isinstance(distances, MatrixDistances) and distances.unknown_pairs):
            return cls(first, first, first)
        # No descent would unfold a poor start.
        whole = outlines(distances, 2, settings.random(Stream.FIRST_POPULATION))[0]
        return cls(first, first, first)._with([core.judged(one) for one in whole])

    @property
    def _home_in_reach(self) -> bool:
        return self.staying.cost < _HOPELESS * self.best.cost

    def advanced(self, core: Core, settings: Settings, age: int, number: int) -> Search:
        def children(at: int) -> list[Candidate]:
            generator = settings.random(Stream.DESCENT, number, at)
            if at == 0:
                heat = effort.MELTING * 0.1 ** (age / settings.generations)
                return self._free_and_held(core, core.shaken(self.boldest, heat, generator))
            heat = _GENTLEST * (_HARDEST / _GENTLEST) ** generator.random()
            parent = self.staying if self._home_in_reach else self.best
            strained = self._home_in_reach and parent.fitness > _STRAINED * self.boldest.fitness
            if at == 2 or not strained:
                return self._free_and_held(core, core.shaken(parent, heat, generator))
            if at == 3:
                turned = core.home.facing_by_side(
                    self.boldest.points, generator.random() * math.tau
                )
                parent = self.boldest._replace(points=turned)
            return [core.shaken_at_home(parent, heat, generator)]

        families = spread(children, range(4 if core.is_small else 2))
        return self._with([child for family in families for child in family])

    def _free_and_held(self, core: Core, free: Candidate) -> list[Candidate]:
        promising = self._home_in_reach and not free.stays and free.fitness < self.staying.cost
        return [free, core.held(free, 2 * _PASSES)] if promising else [free]

    def polished(self, core: Core) -> Search:
        passes = effort.POLISH_PASSES if core.is_small else effort.CORE_POLISH_PASSES
        free = core.settled(self.best, passes, exact=True)
        if free.stays or not self._home_in_reach:
            return self._with([free])
        return self._with([free, core.held(self.staying, passes, exact=True)])

    def _with(self, others: list[Candidate]) -> Search:
        found = [*self, *others]
        return Search(
            min(found, key=lambda one: one.cost),
            min(found, key=lambda one: one.fitness),
            min(found, key=lambda one: (not one.stays, one.cost)),
        )
