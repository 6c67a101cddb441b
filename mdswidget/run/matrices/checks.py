"""What distances must be before they can be mapped."""

import numpy as np

from mdswidget._util.arrays import Floats
from mdswidget.run.matrices.grid import ROUNDING, Grid, largest

# The square root of a rounding error is far larger than the error.
_ON_THE_DIAGONAL = 1e-3
# Beyond this a map's coordinates would overflow, or lose their digits.
_EXTREME = 1e300
_IF_SIMILARITIES = 'If these are similarities, pass similarity="1-s" or "max-s".'


def has_zero_diagonal(values: Floats) -> bool:
    """A blank cell counts as zero."""
    return largest(values.diagonal()) <= _ON_THE_DIAGONAL * largest(values)


def raise_to_zero(values: Floats) -> None:
    """Rounding below zero is zero."""
    if np.fmin.reduce(values, axis=None, initial=0) < 0:
        values[(values < 0) & (values >= -ROUNDING * largest(values))] = 0


def without_rounding(square: Floats) -> None:
    raise_to_zero(square)
    if has_zero_diagonal(square):
        np.fill_diagonal(square, 0)


def require_finite(grid: Grid) -> None:
    grid.refuse(np.isinf(grid.values), "The distances must be finite", "An unknown pair is NaN.")


def require_non_negative(grid: Grid) -> None:
    remedy = "To count such estimates as 0, pass mw.read_matrix(matrix).clip(lower=0)."
    grid.refuse(
        grid.values < 0, "The distances must be non-negative", f"{remedy} {_IF_SIMILARITIES}"
    )


def require_distances(square: Grid) -> None:
    values = square.values
    if values.diagonal().any():
        row = int(np.nanargmax(np.abs(values.diagonal())))
        raise ValueError(
            f"The diagonal must be zero, but {square.cell(row, row)}. {_IF_SIMILARITIES} "
            "If they are distances within groups, set them to 0."
        )
    require_non_negative(square)
    if (most := largest(values)) and not 1 / _EXTREME <= most <= _EXTREME:
        raise ValueError(
            f"The largest distance must be from {1 / _EXTREME:g} to {_EXTREME:g}, "
            f"but is {most:g}. Give the distances in another unit."
        )
