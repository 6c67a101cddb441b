"""Which way each column runs on a map, as in `envfit` of the R package vegan (Oksanen and others).

An arrow is the gradient of the plane that fits a column best, and a centre is a label's mean point.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
lazy from scipy.special import betainc

from mdswidget._util.arrays import Floats, Points, Rows, as_xy
from mdswidget.analysis.variables import variable
from mdswidget.run.problem import Problem

_SIGNIFICANCE = 0.01
# An axis whose variance is less than this, beside the other's, holds only rounding errors.
_FLAT = 1e-13


@dataclass(frozen=True, eq=False)
class Direction:
    """How one column lies on a map, judged on the `rows` in which it is known.

    A numeric or ordinal column has one of `points`, an arrow of length 1 (or 0 if nothing fits),
    and no `codes`. A nominal one has a centre for each of the `codes` into `view().levels`. These
    read as `levels`, and stand for `counts` rows.
    """

    position: int
    points: Points
    codes: Rows
    levels: tuple[str, ...]
    counts: Rows
    rows: int
    r2: float
    # The parameters that were fitted: an arrow's slopes, or the centres less one.
    freedom: int
    # In how many dimensions the residuals vary: 1 for an arrow, and from 1 to 2 for centres.
    dimensions: float

    @property
    def is_arrow(self) -> bool:
        return not len(self.codes)

    @property
    def adjusted_r2(self) -> float:
        """`r2` less what so many parameters would fit in so few rows. By chance it averages 0."""
        spare = self.rows - 1 - self.freedom
        return 1 - (1 - self.r2) * (self.rows - 1) / spare if spare > 0 else 0.0

    @property
    def p_value(self) -> float:
        """The chance of such a fit if the column's cells were shuffled, by an F test."""
        spare, half = self.rows - 1 - self.freedom, self.dimensions / 2
        if not (spare > 0 and self.freedom):
            return 1.0
        return float(betainc(half * spare, half * self.freedom, 1 - self.r2))

    @property
    def beyond_chance(self) -> bool:
        """Whether the fit is real. In a large table a real fit may be slight: see `adjusted_r2`."""
        return self.p_value < _SIGNIFICANCE


def directions(problem: Problem, points: Points, positions: Iterable[int]) -> list[Direction]:
    """The columns at these positions, best fit first. Identifiers and empty ones are skipped."""
    unit = float(np.abs(as_xy(points)).max()) or 1.0  # Squares must not overflow or vanish.
    whole, found = _Cloud(points / unit), []
    for position in positions:
        if (column := variable(problem, position)) is None:
            continue
        known = ~np.isnan(column.values)
        cloud, values = whole, column.values
        if not known.all():
            cloud, values = _Cloud(points[known] / unit), values[known]
        if column.kind == "nominal":
            found.append(_centres(position, cloud, values.astype(np.intp), column.levels, unit))
        else:
            found.append(_arrow(position, cloud, values))
    return sorted(found, key=lambda direction: -round(direction.r2, 12))


def _centred(values: Floats) -> Floats:
    """From the first value, so that rounding cannot make equal values seem to vary."""
    offsets: Floats = values - values[0]
    offsets -= offsets.mean()
    return offsets


def _dot(first: Floats, second: Floats) -> float:
    """Not by BLAS, whose threads take far longer to start than this takes on a busy machine."""
    return float(np.einsum("i,i", first, second))


class _Cloud:
    """Points about their centre, and their sums of squares and products."""

    def __init__(self, points: Points) -> None:
        self.centre = points.mean()
        self.x, self.y = x, y = _centred(points.real), _centred(points.imag)
        both = _dot(x, y)
        self.scatter = np.array([[_dot(x, x), both], [both, _dot(y, y)]])


def _arrow(position: int, cloud: _Cloud, values: Floats) -> Direction:
    offsets = _centred(values)
    products = np.array([_dot(cloud.x, offsets), _dot(cloud.y, offsets)])
    slopes, _, rank, _ = np.linalg.lstsq(cloud.scatter, products, rcond=_FLAT)
    r2 = float(np.clip(slopes @ products / (_dot(offsets, offsets) or 1), 0, 1))
    arrow, none = complex(*slopes), np.empty(0, np.intp)
    head = np.array([arrow / (abs(arrow) or 1)])
    return Direction(position, head, none, (), none, len(values), r2, int(rank), 1.0)


def _centres(
    position: int, cloud: _Cloud, codes: Rows, levels: tuple[str, ...], unit: float
) -> Direction:
    counts = np.bincount(codes)
    present = np.flatnonzero(counts)
    sums = np.bincount(codes, cloud.x) + 1j * np.bincount(codes, cloud.y)
    counts, means = counts[present], sums[present] / counts[present]
    total = np.trace(cloud.scatter)
    r2 = (
        min(float((counts * np.abs(means) ** 2).sum() / total), 1.0)
        if total and len(counts) > 1
        else 0.0
    )
    # Box's correction: a long, thin map varies in nearer one dimension than two.
    dimensions = float(1 / ((cloud.scatter / total) ** 2).sum()) if total else 1.0
    centres, names = (means + cloud.centre) * unit, tuple(levels[code] for code in present)
    return Direction(
        position, centres, present, names, counts, len(codes), r2, len(present) - 1, dimensions
    )
