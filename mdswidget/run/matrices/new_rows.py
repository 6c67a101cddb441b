"""The distances from new rows to those of a map."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from mdswidget.run.matrices import ids
from mdswidget.run.matrices.checks import raise_to_zero, require_finite, require_non_negative
from mdswidget.run.matrices.grid import Grid
from mdswidget.run.matrices.halves import symmetric
from mdswidget.run.matrices.recognition import is_plain
from mdswidget.run.matrices.similarities import Conversion
from mdswidget.run.matrices.sources import grid_of
from mdswidget.run.matrices.square import squared


def read_new_rows(source: object, mapped: pd.Index, conversion: Conversion | None) -> Grid:
    """With a column for each mapped row, in their order."""
    grid = grid_of(source, mapped)
    own = _as_the_mapped_matrix(grid, mapped)
    grid = own or grid
    require_finite(grid)
    if grid.values.shape[1] != len(mapped):
        raise ValueError(
            f"Each new row needs its distance to all {len(mapped)} mapped rows, "
            f"but there are {grid.values.shape[1]} columns. An unknown distance is NaN."
        )
    if conversion is not None and own:
        conversion.apply_to_square(grid.values)
    elif conversion is not None:
        conversion.apply_to_new(grid.values)
    elif own:
        np.fill_diagonal(grid.values, 0)
    if (order := ids.column_order(mapped, grid.columns)) is not None:
        grid = replace(grid, values=grid.values.take(order, 1))
    grid = replace(grid, columns=mapped)
    raise_to_zero(grid.values)
    require_non_negative(grid)
    if lost := grid.index[np.flatnonzero(np.isnan(grid.values).all(axis=1))].tolist():
        raise ValueError(f"Row {lost[0]!r} has no known distance to place it by.")
    return grid


def _as_the_mapped_matrix(grid: Grid, mapped: pd.Index) -> Grid | None:
    """The input as a whole square, if it is the map's own again, in any of its forms."""
    values, size = grid.values, len(mapped)
    is_near = all(abs(side - size) <= 1 for side in values.shape) and len(values) > 1
    if not is_near and (values.size != size * (size - 1) // 2 or values.shape[1] == size):
        return None
    with suppress(ValueError):
        square = squared(grid)
        if len(square.values) != size:
            return None
        if square.rows is not None and grid.rows is not None:
            is_own = bool((ids.positions(square.rows, mapped) >= 0).all())
        else:
            is_own = not is_near or is_plain(square)
        return symmetric(square) if is_own else None
    return None
