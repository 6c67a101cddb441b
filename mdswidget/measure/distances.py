"""Distances between rows, from encoded columns or from a given matrix."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike
lazy from scipy.sparse.csgraph import connected_components

from mdswidget._util.arrays import Floats, Mask, Rows
from mdswidget._util.cached import cached
from mdswidget._util.threads import spread
from mdswidget.measure.metrics import Feature, Metric
from mdswidget.measure.vector.cells import Cells, byte_codes
from mdswidget.measure.vector.links import Links, links_of
from mdswidget.measure.vector.nearest import least_distances
from mdswidget.measure.vector.pairs import PARTNERS, Pairs, as_matrix, copied, padded, split_rows
from mdswidget.table.remedies import listing

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_HEAVIEST_CONSTANT = 1e12

# Each pair is worked out with 63 others, which all take memory.
_PAIRS_AT_ONCE = 2_048


class Distances(ABC):
    """Distances from rows to the anchors that a map is made of. As a rule these are the same.

    What is said here of features holds for distances that have none.
    """

    features: Sequence[Feature]

    @property
    @abstractmethod
    def of_fitted_rows(self) -> bool:
        """Whether the rows are the anchors, and not new ones."""

    @cached
    def cost(self) -> float:
        """The work of one pair, where a stored one is 1."""
        return self.pairs(np.arange(1), np.arange(1)).cost if self.features else 40.0

    @cached
    def varying(self) -> list[int]:
        """The features that tell rows apart."""
        return []

    @cached
    def missing_cells(self) -> Rows:
        """For each row, how many of the cells that count are missing."""
        counts = np.zeros(self.size, np.int16)
        for feature in self.features:
            if feature.gaps and feature.weight:
                counts += np.isnan(feature.values)
        return counts

    @cached
    def share_from_gaps(self) -> float:
        """How much of all the distances rests on missing cells, from 0 to 1."""
        return 0.0

    @cached
    def unknown_pairs(self) -> int:
        """How many pairs have NaN for a distance. Only a given matrix can have any."""
        return 0

    def shares(self) -> Floats:
        """Each feature's part of all the distances."""
        return np.empty(0)

    @property
    @abstractmethod
    def size(self) -> int:
        """The number of rows."""

    @property
    @abstractmethod
    def unit(self) -> float:
        """The length that is 1 to the kernels, so that float32 serves distances of any size."""

    @abstractmethod
    def towards(
        self, anchors: Rows, dtype: DTypeLike = np.float32, sampled: bool = False
    ) -> Callable[[Rows], Pairs]:
        """`pairs` for one set of anchors and any number of sets of rows."""

    def pairs(
        self, rows: Rows, anchors: Rows, dtype: DTypeLike = np.float32, sampled: bool = False
    ) -> Pairs:
        """Distances in units. If `sampled`, each row meets only a few of the anchors."""
        return self.towards(anchors, dtype, sampled)(rows)

    @abstractmethod
    def fingerprints(self) -> tuple[Rows, Mask]:
        """A number that equal rows share, and which rows lie apart even from their equals."""

    @abstractmethod
    def twins(self, mapped: Distances, hints: Rows) -> Rows:
        """For each of these new rows, a mapped row that is the very same, or -1.

        Of several, it is the one in `hints` if that is among them, and else the first.
        """

    def first_copies(self) -> Rows:
        """For each row the first that lies on the same spot, which may be itself."""
        firsts = self.twins(self, np.full(self.size, -1))
        return np.where(self.fingerprints()[1], np.arange(self.size), firsts)

    @cached
    def isolation(self) -> Floats:
        """How far each row is from the nearest few hundredths of the table, in units."""
        sample = np.random.default_rng(self.size).integers(self.size, size=128)
        return least_distances(self.towards(sample), np.arange(self.size), teams=4)

    def between(self, rows: Rows, anchors: Rows) -> Floats:
        """The distances as a float64 matrix [row, anchor], at their true size."""
        matrix = np.empty((len(rows), len(anchors)))
        towards = self.towards(anchors, np.float64)

        def fill(some: slice) -> None:
            np.multiply(as_matrix(towards(rows[some])), self.unit, out=matrix[some])

        spread(fill, split_rows(len(rows), len(anchors) * (self.cost + 40)))
        return matrix

    def to_row(self, rows: Rows, row: int) -> Floats:
        """The distances from some rows to one, at their true size."""
        return self.between(rows, np.array([row]))[:, 0]

    def within(self, first: Rows, second: Rows) -> Floats:
        """The distance within each pair of rows, at its true size."""
        true = np.empty(len(first))
        for start in range(0, len(first), _PAIRS_AT_ONCE):
            some = slice(start, start + _PAIRS_AT_ONCE)
            at = np.arange(len(first[some]))
            partners = np.resize(second[some], padded(len(at)))
            pairs = self.pairs(first[some], partners, np.float64, sampled=True)
            true[some] = as_matrix(pairs)[at, at % PARTNERS]
        return true * self.unit

    def release(self) -> None:  # noqa: B027
        """Let go of the copy of the cells that makes a search quick."""

    def square(self) -> Floats:
        every = np.arange(self.size)
        return self.between(every, every)


@dataclass(frozen=True, eq=False)
class ColumnDistances(Distances):
    """A metric on columns. `new_rows`, one array a feature, takes the rows' place if given."""

    features: Sequence[Feature]
    metric: Metric
    new_rows: Sequence[Floats] | None = None

    @property
    def size(self) -> int:
        return len(self.features[0].values if self.new_rows is None else self.new_rows[0])

    @property
    def of_fitted_rows(self) -> bool:
        return self.new_rows is None

    @cached
    def varying(self) -> list[int]:
        return [index for index in self._counting if self.metric.varies(self.features[index])]

    @property
    def _weights(self) -> Floats:
        weights = np.array([feature.weight for feature in self.features])
        return np.asarray(weights / weights.max())

    @cached
    def share_from_gaps(self) -> float:
        return self.metric.share_from_gaps(list(self.features), self._weights)

    def shares(self, pair: tuple[int, int] | None = None) -> Floats:
        """Each feature's part of all the distances, or of that between two rows."""
        if pair is None:
            terms = [self.metric.mean_term(feature) for feature in self.features]
        else:
            ends = np.array(pair)[:, None]
            terms = [self.metric.terms(f, *ends)[0] * (pair[0] != pair[1]) for f in self.features]
        parts = self._weights * terms
        return np.asarray(parts / (parts.sum() or 1.0))

    def differences(self, at: int, first: Rows, second: Rows) -> Floats:
        """How far one feature differs within each pair of rows. NaN where a cell is missing."""
        return self.features[at].differences(first, second)

    @cached
    def _heaviest(self) -> float:
        """The weight of a column that adds nothing must not set the unit."""
        heavy_first = sorted(self.features, key=lambda feature: -feature.weight)
        counting = (f for f in heavy_first if f.weight > 0 and self.metric.counts(f))
        return next(counting, heavy_first[0]).weight

    @property
    def unit(self) -> float:
        return self.metric.unit(self._heaviest)

    @cached
    def _counting(self) -> list[int]:
        return [index for index, feature in enumerate(self.features) if feature.weight > 0]

    @cached
    def _cells(self) -> Cells:
        features = [self.features[index] for index in self._counting]
        weights = (min(f.weight / self._heaviest, _HEAVIEST_CONSTANT) for f in features)
        in_units = [f._replace(weight=w) for f, w in zip(features, weights, strict=True)]
        return Cells(in_units, self.metric, byte_codes(features))

    def of_new(self, rows: Sequence[Floats]) -> ColumnDistances:
        cells = replace(self._cells, new=[rows[index] for index in self._counting])
        new = replace(self, new_rows=rows)
        vars(new).update(_heaviest=self._heaviest, _cells=cells)  # Each took a full scan.
        return new

    def towards(
        self, anchors: Rows, dtype: DTypeLike = np.float32, sampled: bool = False
    ) -> Callable[[Rows], Pairs]:
        return self._cells.towards(anchors, dtype, sampled)

    def release(self) -> None:
        self._cells.release()

    def _prints(self) -> Rows:
        prints = np.zeros(self.size, np.uint64)
        for index in self._counting:
            values = self.features[index].values if self.new_rows is None else self.new_rows[index]
            if self.features[index].gaps:
                values = np.fmin(values, np.inf)  # NaN has many bit patterns.
            prints ^= values.view(np.uint64)
            prints ^= prints >> np.uint64(32)
            prints *= _MIXER
        return prints.view(np.int64)

    def fingerprints(self) -> tuple[Rows, Mask]:
        return self._prints(), self.metric.held_apart(self.missing_cells, len(self._counting))

    @cached
    def _register(self) -> tuple[Rows, pd.Index, Rows]:
        """Each row's fingerprint, the distinct ones, and the first row that has each."""
        prints = self._prints()
        firsts = np.flatnonzero(~pd.Index(prints).duplicated())
        return prints, pd.Index(prints[firsts]), firsts

    def twins(self, mapped: Distances, hints: Rows) -> Rows:
        assert isinstance(mapped, ColumnDistances)
        (prints, distinct, firsts), wanted = mapped._register, self._prints()
        found = np.append(firsts, -1)[distinct.get_indexer(pd.Index(wanted))]
        return np.where((hints >= 0) & (prints[hints] == wanted), hints, found)


@dataclass(frozen=True, eq=False)
class MatrixDistances(Distances):
    """Distances that the user computed, as [row, anchor]. NaN is an unknown pair, both ways."""

    matrix: Floats
    largest: float
    of_fitted_rows: bool = True
    features = ()

    @classmethod
    def of(cls, matrix: Floats) -> MatrixDistances:
        return cls(matrix, float(np.fmax.reduce(matrix, axis=None)))

    @cached
    def unknown_by_row(self) -> Rows:
        """For each row, to how many anchors its distance is unknown."""
        counts = np.zeros(self.size, np.intp)
        for row in np.flatnonzero(np.isnan(self.matrix.max(axis=1))):
            counts[row] = np.count_nonzero(np.isnan(self.matrix[row]))
        return counts

    @cached
    def unknown_pairs(self) -> int:
        return int(self.unknown_by_row.sum()) // (1 + self.of_fitted_rows)

    @cached
    def links(self) -> Links:
        """The known pairs, or enough of them to hold the map together."""
        return links_of(self.matrix, self.unit)

    def in_one_piece(self, names: pd.Index) -> MatrixDistances:
        """These distances, or an error if no chain of known pairs joins two of the rows."""
        if self.unknown_pairs:
            count, pieces = connected_components(self.links.graph(self.size), directed=False)
            if count > 1:
                largest = np.argsort(-np.bincount(pieces), kind="stable")[:5]
                shown = "; ".join(listing(names[pieces == piece].tolist()) for piece in largest)
                raise ValueError(
                    f"The known pairs fall into {count:,} separate pieces, with nothing to link "
                    f"them: {shown}. Add distances between them, or map each alone."
                )
        return self

    @property
    def is_sparse(self) -> bool:
        """Whether some pairs are unknown, and the `links` are all the others."""
        known = self.size * (self.size - 1) // 2 - self.unknown_pairs
        return self.unknown_pairs > 0 and len(self.links.lengths) == known

    @property
    def size(self) -> int:
        return len(self.matrix)

    @property
    def unit(self) -> float:
        return self.largest or 1.0

    def of_new(self, rows: Floats) -> MatrixDistances:
        return replace(self, matrix=rows, of_fitted_rows=False)

    def towards(
        self, anchors: Rows, dtype: DTypeLike = np.float32, sampled: bool = False
    ) -> Callable[[Rows], Pairs]:
        unknown = self.unknown_pairs > 0
        return partial(copied, self.matrix, self.unit, anchors, dtype, sampled, unknown=unknown)

    def between(self, rows: Rows, anchors: Rows) -> Floats:
        some: Floats = self.matrix[np.ix_(rows, anchors)]
        return some

    def fingerprints(self) -> tuple[Rows, Mask]:
        return np.arange(self.size), np.zeros(self.size, bool)

    def twins(self, mapped: Distances, hints: Rows) -> Rows:
        rows, same = np.arange(self.size), self.matrix == 0
        nearest = np.where((hints >= 0) & same[rows, hints], hints, same.argmax(1))
        return np.where(same[rows, nearest], nearest, -1)
