"""How the columns' differences make a distance, and what a missing cell counts for."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from mdswidget._util.arrays import Floats, Mask, Rows
from mdswidget.measure.vector.columns import Formula

# Six standard deviations, squared, in mean squared differences. A label of 3 % reaches as far.
_BALANCED_REACH = 18.0


class Feature(NamedTuple):
    """A column as the distance sees it: numbers from 0 to 1 or codes, with NaN for missing."""

    values: Floats
    nominal: bool
    weight: float
    gaps: bool

    @property
    def known(self) -> Floats:
        return self.values[~np.isnan(self.values)] if self.gaps else self.values

    @property
    def gap_share(self) -> float:
        """The share of all pairs of rows in which a cell is missing."""
        size, known = len(self.values), len(self.known)
        return 1 - known * (known - 1) / (size * (size - 1))

    def differences(self, first: Rows, second: Rows) -> Floats:
        """The difference within each pair, from 0 to 1. NaN where a cell is missing."""
        gaps: Floats = np.abs(self.values[first] - self.values[second])
        return np.minimum(gaps, 1.0) if self.nominal else gaps


class Expectation(NamedTuple):
    """What a column's known cells say of a missing one.

    Two cells drawn from the column differ, squared, by twice the `variance` on average.
    """

    mean: float  # For labels, the commonest
    variance: float
    shares: Floats  # Of each label, and then 0 for an unseen one

    @classmethod
    def of(cls, feature: Feature) -> Expectation:
        known = feature.known
        if feature.nominal:
            shares = np.append(np.bincount(known.astype(np.intp)) / len(known), 0)
            return cls(float(shares.argmax()), float(1 - (shares**2).sum()) / 2, shares)
        # From the first value, so that rounding cannot make a constant column seem to vary.
        offsets = known - known[0]
        return cls(float(known[0] + offsets.mean()), float(offsets.var()), np.empty(0))

    def match(self, codes: Floats) -> Floats:
        """The chance that a missing label is the same as each of these, missing ones included."""
        shares = np.insert(self.shares, -1, 1 - 2 * self.variance)
        return shares.take(np.fmin(codes, len(shares) - 2).astype(np.intp))


class Metric(ABC):
    """A rule for the distance between two rows. A term is what one column adds, before weights."""

    formula: ClassVar[Formula]
    # Whether the kernels get a missing cell's expectation in place of NaN.
    expects: ClassVar[bool] = False

    @abstractmethod
    def terms(self, feature: Feature, first: Rows, second: Rows) -> Floats:
        """The column's term within each pair of rows."""

    @abstractmethod
    def mean_term(self, feature: Feature) -> float:
        """The mean of `terms` over all pairs of rows, without visiting the pairs."""

    @abstractmethod
    def share_from_gaps(self, features: list[Feature], weights: Floats) -> float:
        """How much of all the distances rests on missing cells, from 0 to 1."""

    @abstractmethod
    def stretch(self, weight: float) -> float:
        """By how much a weight lengthens a numeric column."""

    @abstractmethod
    def unit(self, weight: float) -> float:
        """By how much all distances grow when every weight is multiplied by this."""

    def counts(self, feature: Feature) -> bool:
        """Whether the column's weight bears on the distances between the fitted rows."""
        return self.varies(feature)

    def varies(self, feature: Feature) -> bool:
        """Whether the column tells rows apart."""
        return feature.gaps or bool((feature.values != feature.values[0]).any())

    def held_apart(self, missing: Rows, columns: int) -> Mask:
        """Which rows, with so many missing cells each, lie apart even from their copies."""
        return missing > 0

    def spread_and_reach(self, feature: Feature) -> tuple[float, float]:
        """The squared difference of two cells on average, and of the farthest from the centre."""
        expected = Expectation.of(feature)
        # Numbers that vary run from 0 to 1.
        reach = 1.0 if feature.nominal else max(expected.mean, 1 - expected.mean) ** 2
        return 2 * expected.variance, reach

    def balanced_weights(
        self, features: Sequence[Feature], means: Floats | None = None
    ) -> list[float]:
        """Weights, averaging 1, that give every ordinary column that varies the same share.

        A column that varies mostly in a few rows would throw those far out, and the rest would
        shrink to a blob. Its share is cut until they lie no farther than ordinary extremes do.
        `means` are the columns' mean terms, if not this metric's.
        """
        if means is None:
            means = np.array([self.mean_term(feature) for feature in features])
        weights, varying = np.ones(len(means)), np.flatnonzero(means > 1e-300)
        for at in map(int, varying):
            spread, reach = self.spread_and_reach(features[at])
            room = min(1.0, _BALANCED_REACH * spread / reach)
            # Rows that were to lie far past the limit come back to a third of it.
            weights[at] = room * (1 + 2 * room) / 3 / means[at]
        if len(varying):
            weights[varying] /= weights[varying].mean()
        return [float(weight) for weight in weights]


def _among_known(feature: Feature) -> float:
    """What the pairs of known cells add to the mean squared difference over all pairs."""
    size, known = len(feature.values), len(feature.known)
    return 2 * Expectation.of(feature).variance * known**2 / (size * (size - 1))


class Heom(Metric):
    """The thesis's: the root of the summed squares, in which a missing cell differs by 1."""

    formula = Formula.ROOT_OF_SQUARES

    def terms(self, feature: Feature, first: Rows, second: Rows) -> Floats:
        return np.nan_to_num(feature.differences(first, second), nan=1.0) ** 2

    def mean_gap_term(self, feature: Feature) -> float:
        """What the pairs with a missing cell add to `mean_term`."""
        return feature.gap_share

    def mean_term(self, feature: Feature) -> float:
        return _among_known(feature) + self.mean_gap_term(feature)

    def share_from_gaps(self, features: list[Feature], weights: Floats) -> float:
        from_gaps = weights @ [self.mean_gap_term(feature) for feature in features]
        return float(from_gaps and from_gaps / (weights @ list(map(self.mean_term, features))))

    def spread_and_reach(self, feature: Feature) -> tuple[float, float]:
        if feature.gaps and not self.expects:
            return self.mean_term(feature), 1.0  # A gap is as far as a cell can be.
        return super().spread_and_reach(feature)

    def stretch(self, weight: float) -> float:
        return float(weight**0.5)

    unit = stretch


class Mixed(Heom):
    """HEOM in which a missing cell differs as a known cell of its column would, on average."""

    expects = True

    def terms(self, feature: Feature, first: Rows, second: Rows) -> Floats:
        squares, ends = feature.differences(first, second) ** 2, feature.values[[first, second]]
        gaps = np.isnan(squares)
        if gaps.any():
            expected, other = Expectation.of(feature), np.fmax(*ends[:, gaps])
            if feature.nominal:
                squares[gaps] = 1 - expected.match(other)
            else:
                offsets = np.nan_to_num((other - expected.mean) ** 2, nan=expected.variance)
                squares[gaps] = offsets + expected.variance
        return squares

    def mean_gap_term(self, feature: Feature) -> float:
        return feature.gap_share * 2 * Expectation.of(feature).variance if feature.gaps else 0.0

    def varies(self, feature: Feature) -> bool:
        return bool(np.fmin.reduce(feature.values) < np.fmax.reduce(feature.values))


class Squared(Mixed):
    """The square of the mixed distance, of which the cosine distance is made."""

    formula = Formula.SUM_OF_SQUARES

    def unit(self, weight: float) -> float:
        return weight


class Gower(Metric):
    """The mean of the differences, over the columns that both rows have."""

    formula = Formula.MEAN_OF_SHARED

    def terms(self, feature: Feature, first: Rows, second: Rows) -> Floats:
        return np.nan_to_num(feature.differences(first, second), nan=0.0)

    def mean_term(self, feature: Feature) -> float:
        if feature.nominal:
            return _among_known(feature)
        steps, size = np.diff(np.sort(feature.known)), len(feature.values)
        below = np.arange(1.0, len(steps) + 1)
        return float(np.sum(steps * below * below[::-1])) / (size * (size - 1) / 2)

    def share_from_gaps(self, features: list[Feature], weights: Floats) -> float:
        """The comparisons that are skipped, for which the other columns stand in."""
        return float(np.average([feature.gap_share for feature in features], weights=weights))

    def stretch(self, weight: float) -> float:
        return weight

    def unit(self, weight: float) -> float:
        return 1.0

    def counts(self, feature: Feature) -> bool:
        return True  # A constant column still takes its part of the mean.

    def held_apart(self, missing: Rows, columns: int) -> Mask:
        blank: Mask = missing == columns
        return blank


METRICS: dict[str, Metric] = {"mixed": Mixed(), "heom": Heom(), "gower": Gower()}
