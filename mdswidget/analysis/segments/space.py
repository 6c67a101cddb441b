"""Coordinates, in as many dimensions as it takes, whose distances are the table's true ones.

A segment then has a centre, and a missing cell can be left unknown instead of being guessed.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from statistics import median
from typing import NamedTuple

import numpy as np

from mdswidget._util.arrays import Floats, Mask, Rows
from mdswidget.analysis.sample import sample_of
from mdswidget.analysis.segments import landmarks
from mdswidget.measure.amounts import AmountDistances, Euclidean
from mdswidget.measure.distances import ColumnDistances, Distances
from mdswidget.measure.metrics import METRICS, Feature
from mdswidget.measure.tabulated import Manhattan
from mdswidget.run.problem import Problem

FEW_VALUES = 12
_SAMPLED_ROWS, _LEAST_ROWS, _SAMPLED_CELLS = 4_000, 1_500, 150_000
_MOST_LABELS, _MOST_AXES = 40, 10_000
_BINS = 8


class Axes(NamedTuple):
    """One column's axes: a number's own, or one for each of the commonest `labels`."""

    name: Hashable
    values: Floats
    scale: float
    centre: Floats
    labels: Floats | None
    # A column of labels or of two values is not smooth: rows that differ in it always lie apart.
    smooth: bool
    few_values: bool
    # Whether it has more weight than most columns.
    stressed: bool
    # For the sampled rows: how far to move a rounded number, and the cell's bin, or 0 for a gap.
    dither: Floats
    bins: Rows

    @property
    def step(self) -> float:
        """How far apart two labels are, or the ends of a number."""
        if self.labels is not None:
            return float(self.scale * 2**0.5)
        return float(self.scale * (np.fmax.reduce(self.values) - np.fmin.reduce(self.values)))

    def of(self, rows: Rows) -> Floats:
        """The coordinates as [axis, row]."""
        cells = self.values[rows]
        if self.labels is not None:
            cells = (cells == self.labels[:, None]) + 0 * cells  # A gap stays NaN.
        return (cells - self.centre[:, None]) * self.scale


class Space(NamedTuple):
    """`points` are the sampled `rows` as [row, axis], with NaN for what is unknown."""

    rows: Rows
    points: Floats
    # The same coordinates for any rows of the table.
    place: Callable[[Rows], Floats]
    smooth: Mask
    # Unless all axes are smooth: the columns' bins as [column, row].
    bins: Rows | None = None
    # Empty unless the axes are the columns' own.
    columns: Sequence[Axes] = ()

    @property
    def owners(self) -> Rows:
        """The column of each axis."""
        return _owners(self.columns)


def space_of(problem: Problem) -> Space:
    distances = problem.distances
    if not distances.features:
        return _by_landmarks(distances, landmarks.some_rows(distances, _SAMPLED_ROWS), [])
    sample = sample_of(problem)
    if any(not f.nominal and len(np.unique(f.known)) > FEW_VALUES for f in sample.features):
        sample = sample.without_copies()  # Rows that were entered twice are no clump.
    most_labels = min(max(_MOST_AXES // len(sample.features), 2), _MOST_LABELS)
    width = sum(
        min(np.fmax.reduce(f.values, initial=0) + 1, most_labels) if f.nominal else 1
        for f in sample.features
    )
    sample = sample.thinned(min(max(int(_SAMPLED_CELLS / width), _LEAST_ROWS), _SAMPLED_ROWS))
    places = {column.name: at for at, column in enumerate(problem.table.used)}
    usual, generator = median(f.weight for f in sample.features), np.random.default_rng(0)
    columns, additive = [], True
    for name, feature in zip(sample.names, sample.features, strict=True):
        if np.fmin.reduce(feature.values) < np.fmax.reduce(feature.values):
            values, scale = _as_measured(distances, places[name], feature)
            additive &= scale is not None
            # The sample's labels are coded alphabetically, whatever the order of the rows.
            cells = feature if feature.nominal else feature._replace(values=values[sample.rows])
            stressed = feature.weight > usual
            columns.append(
                _axes(
                    name, values, scale or 0, cells, sample.rows, stressed, most_labels, generator
                )
            )
    if additive and columns:
        return spanned(sample.rows, columns)
    return _by_landmarks(distances, sample.rows, columns)


def spanned(rows: Rows, columns: Sequence[Axes]) -> Space:
    points = np.vstack([axes.of(rows) + axes.dither for axes in columns]).T.copy()
    smooth = np.array([axes.smooth for axes in columns])[_owners(columns)]
    bins = None if smooth.all() else np.array([axes.bins for axes in columns])
    return Space(rows, points, partial(_placed, columns), smooth, bins, columns)


def _placed(columns: Sequence[Axes], rows: Rows) -> Floats:
    return np.vstack([axes.of(rows) for axes in columns]).T


def _owners(columns: Sequence[Axes]) -> Rows:
    return np.repeat(np.arange(len(columns)), [len(axes.centre) for axes in columns])


def _by_landmarks(distances: Distances, rows: Rows, columns: Sequence[Axes]) -> Space:
    place = landmarks.placer(distances, rows)
    points = place(rows)
    # Columns of a few values put the rows on a lattice, whose gaps prove nothing.
    is_lattice = bool(columns) and all(axes.few_values for axes in columns)
    bins = np.array([axes.bins for axes in columns]) if is_lattice else None
    return Space(rows, points, place, np.full(points.shape[1], not is_lattice), bins)


def _as_measured(distances: Distances, at: int, sampled: Feature) -> tuple[Floats, float | None]:
    """A column's cells, and the length of its axis if the distance is a sum over columns.

    Sums of squares are met exactly. Under Gower a column keeps its share of the distance.
    """
    weight = sampled.weight
    is_euclidean = type(distances) is Euclidean
    if is_euclidean or (isinstance(distances, Manhattan) and distances.share_from_gaps):
        assert isinstance(distances, AmountDistances)
        amounts = distances.amounts.column(at)
        in_units = (amounts - np.fmin.reduce(amounts)) / distances.unit
        return in_units, weight**0.5 if is_euclidean else weight
    if not isinstance(distances, ColumnDistances):
        return distances.features[at].values, None
    known = sampled._replace(values=sampled.known, gaps=False)
    share = distances.metric.mean_term(known) / (METRICS["heom"].mean_term(known) or 1)
    heaviest = max(feature.weight for feature in distances.features)
    return distances.features[at].values, (share * weight / heaviest) ** 0.5


def _axes(
    name: Hashable,
    values: Floats,
    scale: float,
    sampled: Feature,
    rows: Rows,
    stressed: bool,
    most_labels: int,
    generator: np.random.Generator,
) -> Axes:
    known = ~np.isnan(sampled.values)
    distinct, firsts, codes, counts = np.unique(
        sampled.values[known], return_index=True, return_inverse=True, return_counts=True
    )
    smooth = not sampled.nominal and len(distinct) > 2
    is_few = sampled.nominal or len(distinct) <= FEW_VALUES
    dither, bins = np.zeros(len(rows)), np.zeros(len(rows), np.intp)
    if sampled.nominal:
        commonest = np.argsort(-counts, kind="stable")
        own, places = commonest[:most_labels], np.minimum(np.argsort(commonest), most_labels)
        labels, centre = values[rows[known][firsts[own]]], counts[own] / len(codes)
        scale *= 0.5**0.5  # Two labels differ on two axes.
    else:
        labels, centre = None, np.array([distinct @ (counts / len(codes))])
        by_rank = (counts.cumsum() - counts / 2) * _BINS // len(codes)
        places = np.arange(len(distinct)) if is_few else by_rank.astype(np.intp)
    if smooth:
        # A repeated value stands for a range, so that the steps of a scale are no valleys.
        steps = np.diff(distinct)
        widths = np.minimum(np.r_[np.inf, steps], np.r_[steps, np.inf]) * (counts > 1)
        dither[known] = scale * widths[codes] * generator.uniform(-0.5, 0.5, len(codes))
    bins[known] = places[codes] + 1
    return Axes(name, values, scale, centre, labels, smooth, is_few, stressed, dither, bins)
