"""Metrics on unscaled numbers whose distances are kept as a matrix, which SciPy computes."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import DTypeLike
lazy from scipy.spatial.distance import cdist

from mdswidget._util.arrays import Floats, Rows
from mdswidget._util.cached import cached
from mdswidget._util.threads import split, spread
from mdswidget.measure.amounts import AmountDistances
from mdswidget.measure.distances import MatrixDistances
from mdswidget.measure.vector.pairs import Pairs

# Shares come from all the pairs, or from as many as hold this many cells.
_CELLS_FOR_SHARES = 8_000_000
_BAND = 64
# Beyond this a map's coordinates would overflow.
_EXTREME = 1e300


class Tabulated(AmountDistances):
    @property
    def anchors(self) -> Self:
        anchors: Self = self.fitted or self
        return anchors

    def _coordinates(self) -> list[Floats]:
        return [self.amounts.column(at) + 0.0 for at in self.counting]

    @cached
    def cells(self) -> Floats:
        """[row, column that counts]"""
        cells = np.column_stack([self.amounts.column(at) for at in self.counting])
        cells.flags.writeable = False
        return cells

    @abstractmethod
    def _block(self, rows: Rows, anchors: Rows) -> Floats:
        """The distances as [row, anchor], computed now."""

    @abstractmethod
    def _fill(self, matrix: Floats) -> None:
        """Compute the distances between all the fitted rows."""

    @cached
    def matrix(self) -> MatrixDistances:
        return self._tabulate()

    def _tabulate(self) -> MatrixDistances:
        matrix = np.zeros((self.size, self.size))
        self._fill(matrix)
        distances = MatrixDistances.of(matrix)
        if distances.largest and not 1 / _EXTREME <= distances.largest <= _EXTREME:
            raise ValueError(
                f"The largest distance must be from {1 / _EXTREME:g} to {_EXTREME:g}, "
                f"but is {distances.largest:g}. Measure in another unit."
            )
        return distances

    @property
    def unit(self) -> float:
        return self.anchors.matrix.unit

    @cached
    def cost(self) -> float:
        return 40.0 + (10 * len(self.counting) if self.fitted else 0)

    def towards(
        self, anchors: Rows, dtype: DTypeLike = np.float32, sampled: bool = False
    ) -> Callable[[Rows], Pairs]:
        if not self.fitted:
            return self.matrix.towards(anchors, dtype, sampled)

        def pairs(rows: Rows) -> Pairs:
            block = self.anchors.matrix.of_new(self._block(rows, anchors))
            return block.pairs(np.arange(len(rows)), np.arange(len(anchors)), dtype, sampled)

        return pairs

    def between(self, rows: Rows, anchors: Rows) -> Floats:
        return self._block(rows, anchors) if self.fitted else self.matrix.between(rows, anchors)


class BySciPy(Tabulated):
    scipy_name: ClassVar[str]

    @cached
    def _counted_weights(self) -> Floats:
        weights = self.weights[self.counting]
        return np.asarray(weights / weights.max()) if self.relative else weights

    def _by_scipy(self, rows: Floats, anchors: Floats, weights: Floats) -> Floats:
        weighted = {"w": weights} if (weights != 1).any() else {}
        return np.asarray(cdist(rows, anchors, self.scipy_name, **weighted))

    def _block(self, rows: Rows, anchors: Rows) -> Floats:
        block = self._by_scipy(self.cells[rows], self.anchors.cells[anchors], self._counted_weights)
        block[np.isnan(block)] = 0  # Two rows of zeros
        return block

    def _fill(self, matrix: Floats) -> None:
        every = np.arange(self.size)

        def fill(some: range) -> None:
            for start in some[::_BAND]:
                band = slice(start, min(start + _BAND, some.stop))
                block = self._block(every[band], every[start:])
                matrix[band, start:], matrix[start:, band] = block, block.T

        spread(fill, split(self.size, self.size * (40 + 5 * self.cells.shape[1]), 4))
        np.fill_diagonal(matrix, 0)

    @abstractmethod
    def _terms(self, first: Floats, second: Floats) -> Floats:
        """What each column adds to the distance within each pair of rows, as [pair, column]."""

    @cached
    def _totals(self) -> tuple[Floats, float]:
        """Each column's terms added up, and those of all missing cells. Every row counts alike."""
        cells = self.cells[np.random.default_rng(0).permutation(self.size)]
        totals, from_gaps = np.zeros(cells.shape[1]), 0.0
        rounds = max(1, min(self.size // 2, _CELLS_FOR_SHARES // cells.size))
        for shift in range(1, rounds + 1):
            others = np.roll(cells, shift, axis=0)
            # Half way round, each pair comes up twice.
            terms = self._terms(cells, others) / (2 if 2 * shift == self.size else 1)
            totals += terms.sum(axis=0)
            if self.missing_cells.any():
                from_gaps += terms[np.isnan(cells + others)].sum()
        return totals, from_gaps

    def shares(self, pair: tuple[int, int] | None = None) -> Floats:
        parts = np.zeros(len(self.features))
        if pair is None:
            parts[self.counting] = self._totals[0]
        elif pair[0] != pair[1]:
            parts[self.counting] = self._terms(self.cells[[pair[0]]], self.cells[[pair[1]]])[0]
        return np.asarray(parts / (parts.sum() or 1.0))

    @cached
    def share_from_gaps(self) -> float:
        totals, from_gaps = self._totals
        return float(from_gaps and from_gaps / totals.sum())


class _ExpectedGap:
    """The mean gap from a value to a column's known cells; from NaN, that between two of them."""

    def __init__(self, values: Floats) -> None:
        known = np.sort(values[~np.isnan(values)])
        self._least, self._known = known[0], known - known[0]
        self._sums = np.append(0, np.cumsum(self._known))
        self._both = float(self._from(self._known).mean())

    def _from(self, offsets: Floats) -> Floats:
        below, count = self._known.searchsorted(offsets), len(self._known)
        gaps = offsets * (2 * below - count) + self._sums[-1] - 2 * self._sums[below]
        return np.asarray(np.maximum(gaps, 0) / count)

    def between(self, first: Floats, second: Floats) -> Floats:
        """The gaps between cells, any of which may be missing."""
        one, other = (
            np.nan_to_num(self._from(cells - self._least), nan=self._both)
            for cells in (first, second)
        )
        gaps = np.where(np.isnan(first), other, np.abs(first - second))
        return np.where(np.isnan(second), one, gaps)


class Manhattan(BySciPy):
    """A missing cell differs as a known cell of its column would, on average."""

    title = "Manhattan"
    scipy_name = "cityblock"
    takes_gaps = True

    @cached
    def _gaps(self) -> dict[int, _ExpectedGap]:
        known = self.anchors.cells
        lacking = np.isnan(self.cells).any(axis=0) | np.isnan(known).any(axis=0)
        return {int(at): _ExpectedGap(known[:, at]) for at in np.flatnonzero(lacking)}

    def _block(self, rows: Rows, anchors: Rows) -> Floats:
        first, second, weights = (
            self.cells[rows],
            self.anchors.cells[anchors],
            self._counted_weights,
        )
        lacks, others_lack = np.isnan(first).any(axis=1), np.isnan(second).any(axis=1)
        block = self._by_scipy(first, second, weights)
        for some, others in (lacks, np.ones_like(others_lack)), (~lacks, others_lack):
            if some.any() and others.any():
                block[np.ix_(some, others)] = self._with_gaps(first[some], second[others])
        return block

    def _with_gaps(self, first: Floats, second: Floats) -> Floats:
        weights = self._counted_weights
        whole = [at for at in range(len(weights)) if at not in self._gaps]
        block: Floats = np.zeros((len(first), len(second)))
        if whole:
            block = self._by_scipy(first[:, whole], second[:, whole], weights[whole])
        for at, expected in self._gaps.items():
            block += weights[at] * expected.between(first[:, at, None], second[:, at])
        return block

    def _terms(self, first: Floats, second: Floats) -> Floats:
        gaps = np.abs(first - second)
        for at, expected in self._gaps.items():
            gaps[:, at] = expected.between(first[:, at], second[:, at])
        return np.asarray(gaps * self._counted_weights)


class BrayCurtis(BySciPy):
    title = "Bray-Curtis"
    scipy_name = "braycurtis"
    takes_negatives = False
    relative = True

    def _wholes(self, first: Floats, second: Floats) -> Floats:
        return first + second

    def _terms(self, first: Floats, second: Floats) -> Floats:
        first, second = first * self._counted_weights, second * self._counted_weights
        wholes = self._wholes(first, second).sum(axis=1, keepdims=True)
        return np.asarray(np.abs(first - second) / np.where(wholes, wholes, 1))


class Jaccard(BrayCurtis):
    """Of the columns that are not 0 in either row, the share that is 0 in one of them."""

    title = "Jaccard"
    scipy_name = "jaccard"
    takes_negatives = True

    @cached
    def cells(self) -> Any:
        return np.column_stack([self.amounts.column(at) != 0 for at in self.counting])

    def _coordinates(self) -> list[Floats]:
        return [present.astype(np.float64) for present in self.cells.T]

    def _block(self, rows: Rows, anchors: Rows) -> Floats:
        """Plain counts are a matrix product, which is exact and several times as quick as SciPy."""
        if (self._counted_weights != 1).any():
            return super()._block(rows, anchors)
        ours, theirs = self.cells[rows].astype(float), self.anchors.cells[anchors].astype(float)
        both = ours @ theirs.T
        either = ours.sum(axis=1)[:, None] + theirs.sum(axis=1) - both
        return np.asarray((either - both) / np.maximum(either, 1))

    def _wholes(self, first: Floats, second: Floats) -> Floats:
        return np.maximum(first, second)

    def differences(self, at: int, first: Rows, second: Rows) -> Floats:
        ours, theirs = self.amounts.column(at, first), self.amounts.column(at, second)
        return np.asarray((ours != 0) != (theirs != 0), np.float64)
