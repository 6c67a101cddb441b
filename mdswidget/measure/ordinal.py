"""Kruskal's stress-1, which asks only that a map keep the order of the distances."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import DTypeLike

from mdswidget._util.arrays import Floats, Mask, Points, Rows
from mdswidget.measure.distances import Distances, MatrixDistances
from mdswidget.measure.objectives import Objective
from mdswidget.measure.ranking import Ranking, ranking_of
from mdswidget.measure.vector.monotone import Regression, scatter
from mdswidget.measure.vector.pairs import Pairs, aligned, stored
from mdswidget.measure.vector.quasi_newton import minimised

# Below this stress-1 a map keeps the order, and further steps would only shrink its groups.
_PERFECT = 1e-6
# L-BFGS must learn the curvature before it gains on a descent.
_FEWEST_STEPS, _MOST_STEPS = 5, 1_000
_ROUGH, _FINE = 1e-4, 1e-6
# How far a map is shaken to try another minimum, in its own radii.
_JOLTS = (3.0, 1.0) * 3
_STEPS_A_JOLT = 80
_KNOTS = 256


@dataclass(frozen=True)
class Ordinal(Objective):
    """The descents are those of STRESS, towards targets that are fitted to the best map."""

    rugged = True

    def value(self, distances: Distances, points: Points) -> float:
        ranking = ranking_of(distances)
        return _stress_1(ranking, Regression(ranking.order), points)

    def rescore(self, distances: Distances, maps: Points, fitness: Floats) -> None:
        ranking = ranking_of(distances)
        regression = Regression(ranking.order)
        fitness[:] = [_stress_1(ranking, regression, points) for points in maps]

    def targets(self, distances: Distances, pairs: Pairs, best: Points) -> Pairs:
        order, pairs = ranking_of(distances).order, stored(pairs)
        regression, kept = Regression(order), aligned(pairs.stored.shape, pairs.stored.dtype)
        kept[:], fitted = pairs.stored, regression.fitted(best)
        if square := np.einsum("p,p", fitted, fitted):
            # So that a descent ends at the size that it would reach on the distances themselves.
            size = self.fit(pairs, best, best, halved=True).least_squares_scale()
            scatter(order, fitted, size * regression.square / square, kept)
        return pairs._replace(stored=kept)

    def converged(
        self, distances: Distances, points: Points, work: int, draw: float | None = None
    ) -> Points:
        ranking = ranking_of(distances)
        steps = min(work // len(ranking.true), _MOST_STEPS)
        if steps < _FEWEST_STEPS:
            return points
        regression, reach = Regression(ranking.order), ranking.square / (2 * ranking.degrees)
        settled = partial(minimised, regression.slope, reach=reach, steps=steps, floor=_PERFECT**2)
        if draw is not None:
            # Stress-1 has many more local minima than STRESS, above all in a small table.
            generator = np.random.default_rng(int(draw * 2**53))
            for jolt in _JOLTS[: steps // _STEPS_A_JOLT]:
                noise = generator.standard_normal(2 * len(points)).view(np.complex128)
                jolted = (points + jolt * points.std() * noise) / (1 + 2 * jolt**2) ** 0.5
                both = (settled(one, tolerance=_ROUGH) for one in (points, jolted))
                points = min(both, key=lambda one: max(regression.loss(one), _PERFECT**2))
        return settled(points, tolerance=_FINE)

    def as_drawn(self, distances: Distances, points: Points) -> Callable[[Distances], Distances]:
        true, fitted = ranking_of(distances).curve(points, _KNOTS)
        # Beyond the mapped distances, lengths stay in proportion.
        before = [0] if true[0] else []
        curve = np.r_[before, true, true[-1] * 1e30], np.r_[before, fitted, fitted[-1] * 1e30]

        def drawn(new: Distances) -> Distances:
            if isinstance(new, MatrixDistances):
                return new.of_new(np.interp(new.matrix / new.unit, *curve) * new.unit)
            return _Curved(new, curve)

        return drawn


def _stress_1(ranking: Ranking, regression: Regression, points: Points) -> float:
    return float(regression.loss(points) ** 0.5) if ranking.square else 0.0


@dataclass(frozen=True, eq=False)
class _Curved(Distances):
    """The distances of new rows, passed through a curve as they are asked for."""

    plain: Distances
    curve: tuple[Floats, Floats]
    features = ()

    @property
    def of_fitted_rows(self) -> bool:
        return False

    @property
    def size(self) -> int:
        return self.plain.size

    @property
    def unit(self) -> float:
        return self.plain.unit

    def towards(
        self, anchors: Rows, dtype: DTypeLike = np.float32, sampled: bool = False
    ) -> Callable[[Rows], Pairs]:
        towards = self.plain.towards(anchors, dtype, sampled)

        def pairs(rows: Rows) -> Pairs:
            kept = stored(towards(rows))
            for block in kept.stored:
                block[:] = np.interp(block, *self.curve)
            return kept

        return pairs

    def fingerprints(self) -> tuple[Rows, Mask]:
        return self.plain.fingerprints()

    def twins(self, mapped: Distances, hints: Rows) -> Rows:
        return self.plain.twins(mapped, hints)


ORDINAL = Ordinal(1)
