"""The two halves of a square become one distance for each pair."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from mdswidget._util.arrays import Floats
from mdswidget.run.matrices.grid import ROUNDING, Grid, bands, half, is_blank, largest

Triangle = Literal["lower", "upper", "both"]

# The halves may stray from their mean by this share of it, as root mean squares.
_MOST_SPREAD = 0.15
# One pair's two values may differ by this share of the largest that both halves bear out.
_MOST_GAP = 0.5


class Asymmetry(NamedTuple):
    spread: float
    gap: float
    worst: tuple[int, int]

    @property
    def is_small(self) -> bool:
        return self.spread <= _MOST_SPREAD and self.gap <= _MOST_GAP


def _mirrored(values: Floats) -> Iterator[tuple[int, Floats, Floats]]:
    """Each band's start, its cells from the diagonal on, and their mirror images."""
    for band in bands(len(values)):
        yield band.start, values[band, band.start :], values[band.start :, band].T


def is_symmetric(values: Floats) -> bool:
    return all(np.array_equal(upper, lower) for _, upper, lower in _mirrored(values))


def asymmetry(values: Floats) -> Asymmetry:
    """Of the pairs that are known both ways."""
    unit, strays, sizes, agreed, gap, worst = largest(values) or 1, 0.0, 0.0, 0.0, 0.0, (0, 0)
    for start, upper, lower in _mirrored(values):
        apart, mean = (
            np.triu(np.nan_to_num(np.abs(upper + sign * lower) / (2 * unit), copy=False), 1)
            for sign in (-1, 1)
        )
        strays, sizes = strays + np.vdot(apart, apart), sizes + np.vdot(mean, mean)
        agreed = max(agreed, np.abs(mean - apart).max())
        if 2 * apart.max() > gap:
            row, column = divmod(int(apart.argmax()), apart.shape[1])
            gap, worst = 2 * apart.max(), (start + row, start + column)
    if gap <= ROUNDING:
        return Asymmetry(0, 0, worst)
    return Asymmetry(np.sqrt(strays / sizes) if sizes else 1, gap / agreed if agreed else 1, worst)


def padded_half(values: Floats) -> Triangle | None:
    """The triangle that holds the distances, if the other is only filled up with zeros."""
    upper, lower = (any(map(np.any, half(values, upper=side))) for side in (True, False))
    if upper == lower or is_blank(values, upper=upper):
        return None
    return "upper" if upper else "lower"


def symmetric(square: Grid, triangle: str | None = None) -> Grid:
    """A pair that is known one way round is known. Works in place."""
    values = square.values
    if is_symmetric(values):
        return square
    if triangle is None and len(values) > 2 and (triangle := padded_half(values)):
        square = square.noting(f"Read the {triangle} triangle, since the other holds only zeros.")
    if triangle in ("lower", "upper"):
        for cells in half(values, upper=triangle == "lower"):
            cells[:] = np.nan
    elif triangle is None and (found := asymmetry(values)).gap:
        row, column = found.worst
        example = f"{square.cell(row, column)} and its mirror image {values[column, row]:g}"
        if not found.is_small:
            raise ValueError(
                f"The distances must be nearly symmetric, but {example}. To average the two halves "
                'all the same, pass mw.read_matrix(matrix, triangle="both"). To use one half, '
                'pass triangle="lower" or "upper" there.'
            )
        square = square.noting(f"Averaged each pair's two values. At the widest, {example}.")
    for _, upper, lower in _mirrored(values):
        mean = np.fmin(upper, lower)
        mean += (np.fmax(upper, lower) - mean) / 2
        upper[:], lower[:] = mean, mean
    return square
