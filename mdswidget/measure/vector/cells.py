"""Features packed as the kernels read them: see `Columns` in columns.py."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from mdswidget._util.arrays import Floats, Rows
from mdswidget._util.cached import cached
from mdswidget.measure.metrics import Expectation, Feature, Metric
from mdswidget.measure.vector.columns import MISSING_IN_ANCHOR, MISSING_IN_ROW, UNSEEN, Columns
from mdswidget.measure.vector.lanes import LANES
from mdswidget.measure.vector.pairs import Pairs, aligned, in_blocks, in_parts, layout, padded

_MOST_COUNTED = 255  # Matches are counted in a byte.


def _as_bytes(codes: Floats) -> Rows:
    return np.where(codes < 0, UNSEEN, np.fmin(codes, MISSING_IN_ROW)).astype(np.uint8)


def _swapped(array: NDArray[Any], first: int = 0) -> NDArray[Any]:
    """A copy with one axis and the next exchanged."""
    view = array.swapaxes(first, first + 1)
    copy = aligned(view.shape, view.dtype)
    copy[:] = view
    return copy


def byte_codes(features: Sequence[Feature]) -> dict[int, Rows]:
    """The features that travel as bytes: those of few labels that have the commonest weight."""
    by_weight: dict[float, list[int]] = {}
    for index, feature in enumerate(features):
        if feature.nominal and np.fmax.reduce(feature.values, initial=0) < UNSEEN:
            by_weight.setdefault(feature.weight, []).append(index)
    chosen = max(by_weight.values(), key=len, default=[])[:_MOST_COUNTED]
    return {index: _as_bytes(features[index].values) for index in chosen}


@dataclass(frozen=True, eq=False)
class Cells:
    """Features whose weights are in units. `new` rows, if given, meet the fitted ones."""

    features: Sequence[Feature]
    metric: Metric
    coded: dict[int, Rows]
    new: Sequence[Floats] | None = None
    # Each takes a pass over the fitted rows, so all batches of new rows share them.
    expectations: dict[int, Expectation] = field(default_factory=dict)

    @cached
    def _expected(self) -> dict[int, Expectation]:
        """What stands in for the missing cells of each feature that has some."""
        expected, known = {}, self.expectations
        for index, feature in enumerate(self.features if self.metric.expects else ()):
            if feature.gaps or (self.new and np.isnan(self.new[index]).any()):
                expected[index] = known[index] = known.get(index) or Expectation.of(feature)
        return expected

    @cached
    def _guessed(self) -> list[int]:
        """The nominal ones among those, unless there is only one label to expect."""
        expected = self._expected
        return [at for at in expected if self.features[at].nominal and expected[at].variance]

    @cached
    def _floats(self) -> list[int]:
        others = [index for index in range(len(self.features)) if index not in self.coded]
        return sorted(others, key=lambda at: (self.features[at].nominal, self._has_nan(at)))

    def _has_nan(self, index: int) -> bool:
        return not self.metric.expects and (self.features[index].gaps or bool(self.new))

    def _gather(
        self, new: Sequence[Floats] | None, rows: Rows, dtype: DTypeLike
    ) -> tuple[Floats, Rows]:
        """The float cells and the byte cells of some rows, with the column as the second axis."""
        cells = np.empty((len(self._floats) + 2 * len(self._guessed) + 2, *rows.shape), dtype)
        codes = np.empty((len(self.coded), *rows.shape), np.uint8)
        cells[-2], cells[-1] = 0, rows if new is None else -1

        def values(index: int) -> Floats:
            return (self.features[index].values if new is None else new[index]).take(rows)

        def filled(index: int) -> Floats:
            taken, expected = values(index), self._expected.get(index)
            if expected and index not in self._guessed:
                gaps = np.flatnonzero(np.isnan(taken))
                taken.put(gaps, expected.mean)
                cells[-2].flat[gaps] += expected.variance * self.features[index].weight
            return taken

        for place, index in enumerate(self._floats):
            feature = self.features[index]
            factor = 1.0 if feature.nominal else self.metric.stretch(feature.weight)
            cells[place] = filled(index) if factor == 1.0 else filled(index) * factor
        for place, (index, fitted) in enumerate(self.coded.items()):
            as_fitted = new is None and (index in self._guessed or index not in self._expected)
            codes[place] = fitted.take(rows) if as_fitted else _as_bytes(filled(index))
        for place, index in enumerate(self._guessed):
            taken, at = values(index), len(self._floats) + 2 * place
            cells[at] = np.isnan(taken)
            cells[at + 1] = self._expected[index].match(taken) * self.features[index].weight
        return _swapped(cells), _swapped(codes)

    @cached
    def _by_row(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """All the fitted rows' cells as [row, column]. A run gathers rows again and again, which
        from separate columns costs a call and a cache miss for each."""
        rows = np.arange(len(self.features[0].values))
        kinds = self._gather(None, rows[:0], np.float32)
        cells, codes = (np.empty((padded(len(rows)), kind.shape[1]), kind.dtype) for kind in kinds)

        def fill(rows: Rows) -> None:
            parts = self._gather(None, in_blocks(rows), np.float32)
            for whole, part in zip((cells, codes), parts, strict=True):
                blocks = whole[rows[0] : rows[0] + padded(len(rows))]
                blocks.reshape(len(part), LANES, part.shape[1])[:] = part.swapaxes(1, 2)

        in_parts(fill, rows)
        return cells, codes

    def release(self) -> None:
        vars(self).pop("_by_row", None)

    def _taken(
        self, new: Sequence[Floats] | None, rows: Rows, dtype: DTypeLike
    ) -> tuple[Floats, Rows]:
        """The same as `_gather`, and quicker for a search."""
        if self.new is not None or dtype != np.float32:
            return self._gather(new, rows, dtype)
        cells, codes = (whole.take(rows, axis=0) for whole in self._by_row)
        return (cells, codes) if rows.ndim == 1 else (_swapped(cells, 1), _swapped(codes, 1))

    def towards(self, anchors: Rows, dtype: DTypeLike, sampled: bool) -> Callable[[Rows], Pairs]:
        floats = [self.features[index] for index in self._floats]
        numeric = [index for index in self._floats if not self.features[index].nominal]
        weights = [f.weight if f.nominal else self.metric.stretch(f.weight) for f in floats]
        anchor_cells, anchor_codes = self._taken(None, anchors, dtype)
        shared = partial(
            Columns,
            anchors=anchor_cells,
            weights=np.array(weights, dtype),
            complete=sum(not self._has_nan(index) for index in numeric),
            numeric=len(numeric),
            anchor_codes=np.minimum(anchor_codes, MISSING_IN_ANCHOR),
            code_weight=next((self.features[index].weight for index in self.coded), 0.0),
            guessed=len(self._guessed),
            formula=self.metric.formula.value,
        )

        def pairs(rows: Rows) -> Pairs:
            cells, codes = self._taken(self.new, in_blocks(rows), dtype)
            columns, nothing = shared(cells=cells, codes=codes), np.empty((0, 0, 0), dtype)
            stride, width = layout(len(rows), len(anchors), sampled)
            return Pairs(len(rows), width, stride, nothing, columns)

        return pairs
