"""The two methods that improve one map round by round: MDSCAL and SMACOF."""

from collections.abc import Callable

import numpy as np
lazy from sklearn import manifold

from mdswidget._util.arrays import Points, as_points, as_xy
from mdswidget.measure.distances import Distances
from mdswidget.measure.objectives import STRESS
from mdswidget.search.agp import MappedRows
from mdswidget.search.rivals.spectral import classical, in_units
from mdswidget.search.state import Settings, Stream

# Takes a map; gives a better one, and whether it has stopped improving.
Round = Callable[[Points], tuple[Points, bool]]

_STEPS_A_ROUND = 10
_NO_PROGRESS = 1e-5


def gradient_descent(distances: Distances) -> Round:
    """Steps down the gradient of STRESS, with momentum."""
    mapped = MappedRows(distances, np.arange(distances.size))
    samples = [mapped.everyone] * 4 * _STEPS_A_ROUND

    def next_round(points: Points) -> tuple[Points, bool]:
        better = STRESS.polished(mapped.pairs, points, samples)
        before, after = (
            STRESS.fit(mapped.pairs, one, one).value(rescaled=True) for one in (points, better)
        )
        return (better if after < before else points), after >= before * (1 - _NO_PROGRESS)

    return next_round


def mdscal(distances: Distances, settings: Settings) -> tuple[Points, Round]:
    start = settings.random(Stream.RIVAL).random((distances.size, 2))
    return as_points(start), gradient_descent(distances)


def smacof(distances: Distances, _: Settings) -> tuple[Points, Round | None]:
    """scikit-learn's SMACOF from the classical map."""
    matrix = in_units(distances)

    def next_round(points: Points) -> tuple[Points, bool]:
        xy, _, steps = manifold.smacof(
            matrix,
            init=as_xy(points).copy(),
            n_init=1,
            max_iter=_STEPS_A_ROUND,
            eps=1e-6,
            normalized_stress=False,
            return_n_iter=True,
        )
        return as_points(xy), steps < _STEPS_A_ROUND

    return classical(matrix), next_round if matrix.any() else None
