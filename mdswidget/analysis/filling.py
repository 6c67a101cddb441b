"""Stand-ins for missing cells, so that a row can be judged by its known ones under any metric.

A stand-in is what is usual in the part of the table that the known cells point to. A column's mean
would put the row between the clusters, and one neighbour's cell might be a wild value.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mdswidget._util.arrays import Floats, Rows
from mdswidget.measure.distances import ColumnDistances
from mdswidget.measure.metrics import METRICS, Feature
from mdswidget.measure.neighbors import exact_neighbors
from mdswidget.measure.vector.nearest import nearest


def usual_places(cells: Floats, nominal: bool) -> Rows:
    """In each line of cells, where the median or the commonest label of the known ones stands."""
    if nominal:
        return np.asarray((cells[:, :, None] == cells[:, None]).sum(axis=2).argmax(axis=1))
    middle = np.maximum((~np.isnan(cells)).sum(axis=1) - 1, 0) // 2
    return np.asarray(np.argsort(cells, axis=1)[np.arange(len(cells)), middle])


def _usual(feature: Feature, members: Rows) -> Floats:
    """What is usual among each line of members, or in the column if they all lack it."""
    places = usual_places(feature.values[members], feature.nominal)
    values: Floats = feature.values[members[np.arange(len(members)), places]]
    if (gaps := np.isnan(values)).any():
        known = feature.known
        common = np.bincount(known.astype(np.intp)).argmax() if feature.nominal else None
        values[gaps] = np.median(known) if common is None else common
    return values


def complete(features: Sequence[Feature], cells: Sequence[Floats]) -> list[Feature]:
    """The same columns with other cells, of which none is missing."""
    return [f._replace(values=new, gaps=False) for f, new in zip(features, cells, strict=True)]


def meeting(anchors: ColumnDistances, cells: Sequence[Floats]) -> ColumnDistances:
    """Distances from rows to a few others of their table, which may lack some of their labels."""
    return anchors.of_new(
        [
            np.where(values > feature.values.max(), -1, values) if feature.nominal else values
            for feature, values in zip(anchors.features, cells, strict=True)
        ]
    )


@dataclass(frozen=True, eq=False)
class Filler:
    """`typical` are made-up complete rows, each usual for one neighbourhood.

    Their last column is how far each lies from real rows. A row that asks has 0 there, which steers
    it away from one that was made up of parts of several clusters.
    """

    typical: ColumnDistances

    @classmethod
    def of(cls, sample: Sequence[Feature], count: int) -> Filler:
        """From neighbourhoods of `count` rows in a sample that has some cell of every column."""
        heaviest = max(feature.weight for feature in sample)
        sample = [feature._replace(weight=feature.weight / heaviest) for feature in sample]
        filler = cls._from_neighbors(sample, sample, count)
        # Gaps blur the first neighbourhoods.
        filled = complete(sample, filler.filled([feature.values for feature in sample]))
        return cls._from_neighbors(sample, filled, count)

    @classmethod
    def _from_neighbors(
        cls, sample: Sequence[Feature], measured: Sequence[Feature], count: int
    ) -> Filler:
        rows, real = np.arange(len(sample[0].values)), ColumnDistances(measured, METRICS["mixed"])
        members = exact_neighbors(real, rows, rows, count).rows
        cells = [_usual(feature, members) for feature in sample]
        near = exact_neighbors(real.of_new(cells), rows, rows, count)
        remoteness = Feature(near.lengths.mean(axis=1, dtype=float) * real.unit, False, 1.0, False)
        # Gower's distance skips a row's gaps.
        return cls(ColumnDistances([*complete(sample, cells), remoteness], METRICS["gower"]))

    def filled(self, cells: Sequence[Floats]) -> list[Floats]:
        """Rows, as one array a column, with each gap filled from the nearest typical row."""
        gaps = np.isnan(cells)
        rows = np.flatnonzero(gaps.any(axis=0))
        if not len(rows):
            return list(cells)
        asking = meeting(self.typical, [*(values[rows] for values in cells), np.zeros(len(rows))])
        pairs = asking.pairs(np.arange(len(rows)), np.arange(self.typical.size))
        donors = np.zeros(gaps.shape[1], np.intp)
        donors[rows] = nearest(pairs, donors[rows])
        return [
            np.where(lacking, feature.values[donors], values) if lacking.any() else values
            for feature, values, lacking in zip(
                self.typical.features[:-1], cells, gaps, strict=True
            )
        ]
