"""What a search minimises. It scores a map, and moves points so that the score falls.

Searches reach the kernels only through an objective. One that refits its targets to the map, or
that leaves some pairs out, can therefore change these methods and leave the searches as they are.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from mdswidget._util.arrays import Floats, Points, Rows
from mdswidget._util.jit import Switch, switch
from mdswidget.measure.distances import Distances, MatrixDistances
from mdswidget.measure.fit import Fit, strata
from mdswidget.measure.vector import links, locating, moving, scoring
from mdswidget.measure.vector.moving import Leg, Sample
from mdswidget.measure.vector.pairs import Pairs
from mdswidget.measure.vector.scoring import ERROR, SQUARE

# A map that fits better may have tight groups far apart, whose insides rough distances would tear.
_ROUGH_FROM = 0.02


@dataclass(frozen=True)
class Objective:
    """The error of the drawn distances against the true ones, both raised to a `power`."""

    power: int
    # Whether points are moved by arithmetic that is good to three digits only, and twice as quick.
    rough: bool = False
    # Whether one minimum that is found again and again may still hide a better one.
    rugged: ClassVar[bool] = False

    def near(self, fitness: float) -> Self:
        """This objective for maps of about that fitness: rough, if their errors drown its own."""
        return replace(self, rough=fitness > _ROUGH_FROM)

    @property
    def squared(self) -> Switch:
        return switch(self.power == 2)

    @property
    def _switches(self) -> tuple[Switch, Switch]:
        """Whether the kernels square the distances, and whether they take rough roots."""
        return self.squared, switch(self.rough and not self.squared)

    def fit(self, pairs: Pairs, points: Points, anchors: Points, *, halved: bool = False) -> Fit:
        """If `halved`, the anchors are the rows, and only the totals of the sums are right."""
        return Fit(scoring.row_sums(pairs, points, anchors, self.squared, halved), self.power)

    def score(
        self, pairs: Pairs, maps: Points, sums: Floats, fitness: Floats, rescaled: bool
    ) -> None:
        """Fill in each map's fitness, and each row's distances to all the others, added up."""
        tile, score = pairs.whole, scoring.score if rescaled else scoring.compiled_score
        score(tile, maps, sums, fitness, self.squared, rescaled, scoring.scratch(tile))

    def rescore(self, distances: Distances, maps: Points, fitness: Floats) -> None:
        """Replace the fitness that `score` gave to whole maps, if this objective has another."""

    def value(self, distances: Distances, points: Points) -> float:
        """The fitness of a whole map as it stands."""
        return self.measure(distances, points).value(rescaled=False)

    def targets(self, distances: Distances, pairs: Pairs, best: Points) -> Pairs:
        """The lengths that descents aim for, given the best map so far."""
        return pairs

    def as_drawn(self, distances: Distances, points: Points) -> Callable[[Distances], Distances]:
        """What turns the distances of new rows into the lengths that they get on this map."""
        return lambda new: new

    def measure(self, distances: Distances, points: Points) -> Fit:
        """The fit of a whole map: over all pairs in float64, or if it is large over a sample."""

        def sums(pairs: Pairs, rows: Rows, anchors: Rows) -> Floats:
            return self.fit(pairs, points[rows], points[anchors], halved=rows is anchors).sums

        return Fit(strata(distances, points, sums), self.power)

    def at_best_scale(self, distances: Distances, points: Points) -> tuple[Points, float]:
        """The map centred and at the scale that fits best, with its fitness there."""
        points = points - points.mean()
        fit = self.measure(distances, points)
        if fit.oversized:
            true = STRESS.measure(distances, np.zeros_like(points)).sums[ERROR].mean()
            drawn = STRESS.measure(distances, points).sums[SQUARE].mean()
            points = points * (true / drawn) ** 0.5
            fit = self.measure(distances, points)
        if fit.sums[ERROR].any() and not fit.sums[SQUARE].any():
            raise ValueError(
                "The rows differ, but all fell on one spot. "
                "Use less extreme weights or another method."
            )
        return points * fit.best_scale(), fit.value(rescaled=True)

    def annealed(
        self,
        pairs: Pairs,
        points: Points,
        partners: Rows,
        legs: list[Leg],
        mean_square: float,
        draw: float,
    ) -> Points:
        """The map after a descent against random `partners`. `mean_square` is that of δ."""
        squared, rough = self._switches
        damping = max(2 * mean_square, 1e-20) if squared else None
        return moving.annealed(pairs, points, partners, legs, damping, rough, draw)

    def polished(self, pairs: Pairs, points: Points, samples: list[Sample]) -> Points:
        """The map after one step downhill against each sample, all of the rows moving at once."""
        return moving.polished(pairs, points, samples, *self._switches)

    def converged(
        self, distances: Distances, points: Points, work: int, draw: float | None = None
    ) -> Points:
        """The whole map after the steps that `polished` is too slow for, `work` pairs in all.

        With a random `draw`, it may look for other minima too.
        """
        if not (isinstance(distances, MatrixDistances) and distances.is_sparse):
            return points
        steps = work // len(distances.links.lengths)
        return links.relaxed(distances.links, points, self.power, steps)

    def placed(
        self, pairs: Pairs, anchors: Points, masses: Floats, plan: Rows, starts: Points | Rows
    ) -> Points:
        """Each row moved downhill among fixed anchors. See `moving.place`."""
        return moving.placed(pairs, anchors, masses, plan, starts, *self._switches)

    def located(self, new: MatrixDistances, rows: Rows, points: Points) -> Points:
        """The best places on a map for new rows that know only some of their distances."""
        return locating.located(new.matrix, new.unit, rows, points, self.power)


STRESS = Objective(1)
SSTRESS = Objective(2)
