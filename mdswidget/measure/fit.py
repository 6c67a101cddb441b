"""What the sums of a map say of its fit, and which pairs are summed for a large one."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mdswidget._util.arrays import Floats, Mask, Points, Rows
from mdswidget.measure.distances import Distances
from mdswidget.measure.vector.pairs import PARTNERS, Pairs, in_parts, padded
from mdswidget.measure.vector.scoring import ERROR, SQUARE, badness

EXACT_ROWS = 10_000
_SAMPLED_PAIRS = 2**24
_OUTLYING_ROWS = 1_024
_BAND = 2_048


@dataclass(frozen=True)
class Fit:
    """The sums of one map, [sum, row], in units."""

    sums: Floats
    power: int

    def _totals(self) -> tuple[float, float, float]:
        _, square, cross, error = self.sums.sum(axis=1, dtype=np.float64).tolist()
        return square, cross, error

    def value(self, *, rescaled: bool) -> float:
        return badness(*self._totals(), rescaled)

    def best_scale(self) -> float:
        """The enlargement that makes the value least."""
        square, cross, error = self._totals()
        if square <= cross:
            return 1.0
        return self._as_length(max(square - 2 * cross + error, 0.0) / (square - cross))

    @property
    def oversized(self) -> bool:
        """Whether the map so dwarfs the distances that the sums have lost sight of them."""
        square, cross, error = self._totals()
        return square - 2 * cross + error < 1e-4 * square

    def least_squares_scale(self) -> float:
        """The enlargement that brings d nearest to δ: the scale at which the descent works."""
        square, cross, _ = self._totals()
        return self._as_length(1 - cross / square) if square > cross else 1.0

    def _as_length(self, factor: float) -> float:
        return float(factor ** (1 / self.power))

    def by_row(self) -> Floats:
        """Each row's √(Σe² / Σd²), with the mean Σd² so that the squares average to STRESS²."""
        square = self.sums[SQUARE].mean()
        errors: Floats = np.sqrt(self.sums[ERROR] / square) if square else self.sums[ERROR]
        return errors


def is_sampled(distances: Distances) -> bool:
    """Whether a map's fit is estimated. A sample might miss the few pairs that are known."""
    return distances.size > EXACT_ROWS and not distances.unknown_pairs


def by_bands(every: Rows, sums: Callable[[Rows, Rows], Floats]) -> Floats:
    """Each row's sums against all, a few rows at a time so that no matrix is copied whole."""
    bands = range(0, len(every), _BAND)
    return np.hstack([sums(every[start : start + _BAND], every) for start in bands])


def sample_pairs(size: int, count: int) -> tuple[Rows, Rows]:
    """`count` rows and as many anchors for sampled pairs, taking all rows equally often.

    The sample depends on the size alone, so that two maps of one table meet the same pairs.
    """
    generator = np.random.default_rng(size)

    def evenly(amount: int) -> Rows:
        rounds, rest = divmod(amount, size)
        whole = [generator.permutation(size) for _ in range(rounds)]
        return np.concatenate([*whole, generator.choice(size, rest, replace=False)])

    return evenly(count), evenly(count)


def outlying(distances: Distances, points: Points, count: int) -> Mask:
    """The rows that lie farthest out, in the table or on the map.

    With heavy tails a few of them make up most of every sum, so no sample can stand for them.
    """
    lengths = distances.isolation, np.abs(points - points.mean())
    far = np.maximum(*(each / (each.mean() or 1) for each in lengths))
    chosen = np.zeros(distances.size, bool)
    chosen[np.argpartition(far, -count)[-count:]] = True
    return chosen


def strata(
    distances: Distances, points: Points, sums: Callable[[Pairs, Rows, Rows], Floats]
) -> Floats:
    """Sums whose totals are those of all pairs, or an estimate of them."""

    def of(rows: Rows, anchors: Rows, sampled: bool = False) -> Floats:
        # Among the usual rows, the error of a sample dwarfs that of float32.
        dtype = np.float32 if sampled else np.float64
        found = sums(distances.pairs(rows, anchors, dtype, sampled), rows, anchors)
        return found.astype(np.float64, copy=False)

    if not is_sampled(distances):
        every = np.arange(distances.size)
        return of(every, every) if distances.size <= EXACT_ROWS else by_bands(every, of)
    is_far = outlying(distances, points, _OUTLYING_ROWS)
    far, usual = np.flatnonzero(is_far), distances.size - _OUTLYING_ROWS
    # No row is gathered twice: in a smaller table each has more partners.
    count = min(padded(distances.size), _SAMPLED_PAIRS // PARTNERS)
    width = _SAMPLED_PAIRS // count
    rows, anchors = (
        np.where(is_far[drawn], np.resize(drawn[~is_far[drawn]][::-1], len(drawn)), drawn)
        for drawn in sample_pairs(distances.size, count)
    )

    def part(at: Rows) -> Floats:
        met = anchors.take(np.arange(len(at) + width - PARTNERS) + at[0], mode="wrap")
        return of(np.sort(rows[at]), met, True)

    among_usual = np.hstack(in_parts(part, np.arange(count))) * (usual**2 / count / width)
    met = anchors[: len(far)]
    return np.hstack([among_usual, of(far, met) * (2 * usual / len(met)), of(far, far)])
