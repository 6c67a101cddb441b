"""The rows against which every row is judged usual or not, with their gaps filled."""

from dataclasses import dataclass, replace

import numpy as np

from mdswidget._util.arrays import Floats, Rows
from mdswidget._util.cached import cached
from mdswidget.analysis.filling import Filler, complete, meeting
from mdswidget.measure.amounts import AmountDistances, Amounts
from mdswidget.measure.distances import ColumnDistances, Distances
from mdswidget.measure.metrics import Expectation, Feature
from mdswidget.measure.neighbors import exact_neighbors
from mdswidget.measure.vector.pairs import in_parts

_NEIGHBORS = 10
_TAIL = 0.05
_FARTHEST = 1e6  # in usual ranges; single precision must hold the square


def neighbor_count(rows: int) -> int:
    """How many of so many rows are a row's neighbours."""
    return min(_NEIGHBORS, max(1, (rows - 1) // 4))


def _mean_nearest(distances: Distances, among: Rows) -> Floats:
    near = exact_neighbors(distances, np.arange(distances.size), among, neighbor_count(len(among)))
    return np.asarray(near.lengths.mean(axis=1, dtype=np.float64) * distances.unit)


def _middle(ordered: Floats) -> tuple[float, float]:
    tail = min(int(np.ceil(_TAIL * len(ordered))), (len(ordered) - 1) // 2)
    return float(ordered[tail]), float(ordered[-1 - tail])


def _usual_range(values: Floats, sampled: Floats) -> tuple[float, float] | None:
    """The range of a numeric column without its wild values, if it has any.

    One wild value would else squeeze all the rest, and itself count no more than any other label.
    """
    ordered = np.sort(sampled[~np.isnan(sampled)])
    if len(ordered) < 10:
        return None
    # The distinct values too, or a column of mostly zeros would have no middle.
    ends = [*_middle(ordered), *_middle(np.unique(ordered))]
    span = max(ends) - min(ends)
    low, high = min(ends) - span, max(ends) + span
    if not span or (low <= np.fmin.reduce(values) and np.fmax.reduce(values) <= high):
        return None
    tame = values[(low <= values) & (values <= high)]
    return float(tame.min()), float(tame.max())


@dataclass(frozen=True, eq=False)
class Reference:
    """The `rows` among which every row of the `whole` table seeks its neighbours.

    Cells are one array a column. Numbers run from 0 to 1 but for wild ones, which lie beyond.
    """

    whole: ColumnDistances | AmountDistances
    rows: Rows

    def scores(self) -> Floats:
        """Each row's mean distance to its neighbours."""
        anchors, found = self._anchors, np.empty(self.whole.size)
        among = np.arange(anchors.size)
        found[self.rows] = _mean_nearest(anchors, among)
        if len(others := np.delete(np.arange(len(found)), self.rows)):
            parts = in_parts(lambda rows: _mean_nearest(self._meeting(rows), among), others)
            found[others] = np.concatenate(parts)
        return self._evened(found)

    def shares(self, row: int) -> Floats:
        """Each feature's part of the distances from a row to its neighbours."""
        near, lengths = self._near(row, self._meeting(np.array([row])))
        few = self._among(np.append(row, near))
        return np.asarray(lengths @ [few.shares((0, other)) for other in range(1, few.size)])

    def peers(self, row: int) -> Rows:
        """A row's neighbours but for its wild values, which draw it to their column's extremes."""
        cells = self._cells(np.array([row]))
        for at, usual in enumerate(self._ranges):
            if usual and not 0 <= cells[at][0] <= 1:
                cells[at] = np.array([np.nan])
        return self._near(row, self._meeting(np.array([row]), cells))[0]

    def _near(self, row: int, asking: Distances) -> tuple[Rows, Floats]:
        others, count = np.flatnonzero(self.rows != row), neighbor_count(len(self.rows))
        near = exact_neighbors(asking, np.arange(1), others, count)
        return self.rows[near.rows[0]], near.lengths[0].astype(np.float64)

    def _evened(self, found: Floats) -> Floats:
        """Stand-ins are more usual than real cells, so low scores that rest on them go up.

        They go towards the median of the rows that have the fewest gaps, and never past it.
        """
        gaps = self.whole.missing_cells
        if gaps.any():
            few = gaps[self.rows] <= np.quantile(gaps[self.rows], 0.25)
            doubt = np.sqrt(gaps / sum(feature.weight > 0 for feature in self.whole.features))
            found += doubt * np.maximum(np.median(found[self.rows[few]]) - found, 0)
        return found

    @cached
    def _ranges(self) -> list[tuple[float, float] | None]:
        return [
            None if f.nominal or not f.weight else _usual_range(f.values, f.values[self.rows])
            for f in self.whole.features
        ]

    def _cells(self, rows: Rows) -> list[Floats]:
        cells = [f.values[rows] if f.weight else np.zeros(len(rows)) for f in self.whole.features]
        for at, usual in enumerate(self._ranges):
            if usual:
                with np.errstate(over="ignore"):
                    stretched = (cells[at] - usual[0]) / (usual[1] - usual[0])
                cells[at] = np.clip(stretched, -_FARTHEST, _FARTHEST)
        return cells

    @cached
    def _filler(self) -> Filler:
        sample: list[Feature] = []
        for feature, values in zip(self.whole.features, self._cells(self.rows), strict=True):
            if np.isnan(values).all():
                values = np.full(len(values), Expectation.of(feature).mean)
            sample.append(feature._replace(values=values, gaps=bool(np.isnan(values).any())))
        return Filler.of(sample, neighbor_count(len(self.rows)))

    def _filled(self, rows: Rows, cells: list[Floats] | None = None) -> list[Floats]:
        """The rows as the metric takes them, with no gaps. `cells` replace their own."""
        cells = cells or self._cells(rows)
        has_gaps = any(np.isnan(values).any() for values in cells)
        return self._filler.filled(cells) if has_gaps else cells

    @cached
    def _anchors(self) -> ColumnDistances | AmountDistances:
        return self._among(self.rows)

    def _among(self, rows: Rows) -> ColumnDistances | AmountDistances:
        """The distances between some rows."""
        return replace(self.whole, features=complete(self.whole.features, self._filled(rows)))

    def _meeting(self, rows: Rows, cells: list[Floats] | None = None) -> Distances:
        """The distances from some rows to the reference."""
        assert isinstance(self._anchors, ColumnDistances)
        return meeting(self._anchors, self._filled(rows, cells))


@dataclass(frozen=True, eq=False)
class AmountReference(Reference):
    """For a metric on unscaled numbers, in which a wild value already counts in full."""

    whole: AmountDistances

    def scores(self) -> Floats:
        if self.whole.missing_cells.any():
            return super().scores()
        return _mean_nearest(self.whole, self.rows)  # A matrix may be at hand.

    @cached
    def _scales(self) -> list[tuple[Floats, Floats]]:
        """For each column some cells in order, and the amounts that they stand for."""
        scales = []
        for at, cells in enumerate(self._cells(self.rows)):
            amounts = self.whole.amounts.column(at)
            known, first = np.unique(cells, return_index=True)
            stops, some = known[~np.isnan(known)], amounts[self.rows[first[~np.isnan(known)]]]
            scales.append((stops, some) if len(stops) else (np.zeros(1), np.nanmean([amounts], 1)))
        return scales

    def _filled(self, rows: Rows, cells: list[Floats] | None = None) -> list[Floats]:
        cells = cells or self._cells(rows)
        amounts = [self.whole.amounts.column(at, rows) for at in range(len(cells))]
        for at, filled in enumerate(super()._filled(rows, cells)):
            if (gaps := np.isnan(cells[at])).any():
                amounts[at][gaps] = np.interp(filled[gaps], *self._scales[at])
        return amounts

    def _among(self, rows: Rows) -> AmountDistances:
        amounts = self._filled(rows)
        return self.whole.with_amounts(amounts, complete(self.whole.features, amounts))

    def _meeting(self, rows: Rows, cells: list[Floats] | None = None) -> Distances:
        assert isinstance(self._anchors, AmountDistances)
        names, index = self.whole.amounts.names, self.whole.amounts.index[rows]
        return self._anchors.of_new(Amounts(self._filled(rows, cells), names, index))
