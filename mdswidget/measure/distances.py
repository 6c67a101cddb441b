"""Distances between rows, from encoded columns or from a given matrix."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from mdswidget.arrays import Floats, Mask, Rows
from mdswidget.cached import cached
from mdswidget.measure.lanes import LANES
from mdswidget.measure.pairs import (
    MISSING_IN_ANCHOR,
    MISSING_IN_ROW,
    UNSEEN,
    Columns,
    Pairs,
    aligned,
    as_matrix,
    from_stored,
)
from mdswidget.measure.threads import split, spread

_MOST_COUNTED = 255  # Matches are counted in a byte.
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_HEAVIEST_CONSTANT = 1e12


class Feature(NamedTuple):
    """A column as the distance sees it: numbers from 0 to 1 or codes, with NaN for missing."""

    values: Floats
    nominal: bool
    weight: float
    gaps: bool

    @property
    def varies(self) -> bool:
        return self.gaps or bool((self.values != self.values[0]).any())


class Distances(ABC):
    """Distances from rows to the anchors that a map is made of. As a rule these are the same."""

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
        self, anchors: Rows, dtype: DTypeLike = np.float32, stride: int = 0
    ) -> Callable[[Rows], Pairs]:
        """`pairs` for one set of anchors and any number of sets of rows."""

    def pairs(
        self, rows: Rows, anchors: Rows, dtype: DTypeLike = np.float32, stride: int = 0
    ) -> Pairs:
        """Distances in units. With a stride, each block of rows has that many anchors to itself."""
        return self.towards(anchors, dtype, stride)(rows)

    @abstractmethod
    def fingerprints(self) -> tuple[Rows, Mask]:
        """A number that equal rows share, and which rows lie apart even from their equals."""

    def between(self, rows: Rows, anchors: Rows) -> Floats:
        """The distances as a float64 matrix [row, anchor], at their true size."""
        matrix = np.empty((len(rows), len(anchors)))
        against = self.pairs(rows, anchors, np.float64)

        def fill(blocks: range) -> None:
            part = matrix[blocks.start * LANES : blocks.stop * LANES]
            np.multiply(as_matrix(against.part(blocks)), self.unit, out=part)

        spread(fill, split(against.blocks, LANES * len(anchors) * (against.cost + 40)))
        return matrix

    def to_row(self, rows: Rows, row: int) -> Floats:
        """The distances from some rows to one, at their true size."""
        return self.between(rows, np.array([row]))[:, 0]

    def square(self) -> Floats:
        every = np.arange(self.size)
        return self.between(every, every)


def _as_bytes(codes: Floats) -> Rows:
    return np.where(codes < 0, UNSEEN, np.fmin(codes, MISSING_IN_ROW)).astype(np.uint8)


def _swapped(array: NDArray[Any]) -> NDArray[Any]:
    """A copy with the first two axes exchanged."""
    view = array.swapaxes(0, 1)
    copy = aligned(view.shape, view.dtype)
    copy[:] = view
    return copy


def _padded(rows: Rows) -> Rows:
    """Whole blocks of rows; the last row fills the spare lanes."""
    spare = -len(rows) % LANES
    return np.concatenate([rows, np.full(spare, rows[-1])]).reshape(-1, LANES)


@dataclass(frozen=True, eq=False)
class ColumnDistances(Distances):
    """HEOM or Gower. `new_rows`, one array a feature, takes the place of the rows if given."""

    features: Sequence[Feature]
    gower: bool
    new_rows: Sequence[Floats] | None = None

    @property
    def size(self) -> int:
        return len(self.features[0].values if self.new_rows is None else self.new_rows[0])

    @cached
    def varying(self) -> list[int]:
        """The features that tell rows apart."""
        return [index for index, f in enumerate(self.features) if f.weight > 0 and f.varies]

    @cached
    def _heaviest(self) -> float:
        """A constant column adds nothing to HEOM, so its weight must not set the unit."""
        setting = [self.features[index] for index in self.varying if not self.gower]
        return max(feature.weight for feature in setting or self.features)

    def _relative(self, feature: Feature) -> float:
        return min(feature.weight / self._heaviest, _HEAVIEST_CONSTANT)

    @property
    def unit(self) -> float:
        return 1.0 if self.gower else float(np.sqrt(self._heaviest))

    def of_new(self, rows: Sequence[Floats]) -> "ColumnDistances":
        new = replace(self, new_rows=rows)
        vars(new).update(_heaviest=self._heaviest, _coded=self._coded)  # Each took a full scan.
        return new

    def factor(self, feature: Feature) -> float:
        """What a whole range of a numeric feature measures, in units."""
        weight = self._relative(feature)
        return weight if self.gower else weight**0.5

    @cached
    def _counting(self) -> list[int]:
        return [index for index, feature in enumerate(self.features) if feature.weight > 0]

    @cached
    def _coded(self) -> dict[int, Rows]:
        """The features that travel as bytes: those of few labels that have the commonest weight."""
        by_weight: dict[float, list[int]] = {}
        for index in self._counting:
            feature = self.features[index]
            if feature.nominal and np.fmax.reduce(feature.values, initial=0) < UNSEEN:
                by_weight.setdefault(feature.weight, []).append(index)
        chosen = max(by_weight.values(), key=len, default=[])[:_MOST_COUNTED]
        return {index: _as_bytes(self.features[index].values) for index in chosen}

    @cached
    def _floats(self) -> list[int]:
        """The other features, in the order that `Columns` wants."""
        others = [index for index in self._counting if index not in self._coded]
        return sorted(others, key=lambda at: (self.features[at].nominal, self.features[at].gaps))

    def _gather(
        self, new: Sequence[Floats] | None, rows: Rows, dtype: DTypeLike
    ) -> tuple[Floats, Rows]:
        """The float cells and the byte cells of some rows, with the column as the second axis."""
        cells = np.empty((len(self._floats) + 1, *rows.shape), dtype)
        codes = np.empty((len(self._coded), *rows.shape), np.uint8)
        for place, index in enumerate(self._floats):
            feature = self.features[index]
            factor = 1.0 if feature.nominal else self.factor(feature)
            taken = (feature.values if new is None else new[index]).take(rows)
            cells[place] = taken if factor == 1.0 else taken * factor
        cells[-1] = rows if new is None else -1
        for place, (index, fitted) in enumerate(self._coded.items()):
            codes[place] = fitted.take(rows) if new is None else _as_bytes(new[index].take(rows))
        return _swapped(cells), _swapped(codes)

    def towards(
        self, anchors: Rows, dtype: DTypeLike = np.float32, stride: int = 0
    ) -> Callable[[Rows], Pairs]:
        floats = [self.features[index] for index in self._floats]
        numeric = [feature for feature in floats if not feature.nominal]
        weights = [self._relative(f) if f.nominal else self.factor(f) for f in floats]
        anchor_cells, anchor_codes = self._gather(None, anchors, dtype)
        shared = partial(
            Columns,
            anchors=anchor_cells,
            weights=np.array(weights, dtype),
            complete=0 if self.new_rows else sum(not feature.gaps for feature in numeric),
            numeric=len(numeric),
            anchor_codes=np.minimum(anchor_codes, MISSING_IN_ANCHOR),
            code_weight=next((self._relative(self.features[at]) for at in self._coded), 0.0),
            gower=self.gower,
        )

        def pairs(rows: Rows) -> Pairs:
            cells, codes = self._gather(self.new_rows, _padded(rows), dtype)
            columns, nothing = shared(cells=cells, codes=codes), np.empty((0, 0, 0), dtype)
            return Pairs(len(rows), stride or len(anchors), stride, nothing, columns)

        return pairs

    def fingerprints(self) -> tuple[Rows, Mask]:
        prints = np.zeros(self.size, np.uint64)
        missing = np.zeros(self.size, np.int16)
        for index in self._counting:
            values = self.features[index].values
            if self.features[index].gaps:
                missing += np.isnan(values)
            prints ^= values.view(np.uint64)
            prints ^= prints >> np.uint64(32)
            prints *= _MIXER
        # A missing cell differs even from another, and Gower skips it only if something is left.
        return prints.view(np.int64), missing == len(self._counting) if self.gower else missing > 0


@dataclass(frozen=True, eq=False)
class MatrixDistances(Distances):
    """Distances that the user computed, as [row, anchor]."""

    matrix: Floats
    largest: float

    @property
    def size(self) -> int:
        return len(self.matrix)

    @property
    def unit(self) -> float:
        return self.largest or 1.0

    def of_new(self, rows: Floats) -> "MatrixDistances":
        return replace(self, matrix=rows)

    def towards(
        self, anchors: Rows, dtype: DTypeLike = np.float32, stride: int = 0
    ) -> Callable[[Rows], Pairs]:
        return partial(self._copied, anchors, dtype, stride)

    def _copied(self, anchors: Rows, dtype: DTypeLike, stride: int, rows: Rows) -> Pairs:
        blocks, width = _padded(rows), stride or len(anchors)
        kept = aligned((len(blocks), width, LANES), dtype)

        def fill(some: range) -> None:
            for block in some:
                cells = (
                    blocks[block][:, None] * self.matrix.shape[1]
                    + anchors[block * stride :][:width]
                )
                np.divide(self.matrix.take(cells).T, self.unit, out=kept[block])

        spread(fill, split(len(blocks), LANES * width * 40))
        return from_stored(len(rows), stride, kept)

    def between(self, rows: Rows, anchors: Rows) -> Floats:
        some: Floats = self.matrix[np.ix_(rows, anchors)]
        return some

    def fingerprints(self) -> tuple[Rows, Mask]:
        return np.arange(self.size), np.zeros(self.size, bool)
