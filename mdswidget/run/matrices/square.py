"""A grid becomes a square whose rows and columns are in one order."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mdswidget._util.arrays import Floats
from mdswidget.run.matrices import ids
from mdswidget.run.matrices.checks import has_zero_diagonal, require_finite
from mdswidget.run.matrices.grid import Grid, condensed_rows, is_blank, is_triangle, require_small
from mdswidget.run.matrices.similarities import has_leading_diagonal
from mdswidget.run.rows import counts_up


def squared(grid: Grid) -> Grid:
    """Its halves are still as they were given, so one may be empty."""
    require_finite(grid)
    square = _arranged(grid)
    if len(square.values) < 2:
        raise ValueError(f"A map needs at least two rows, but the matrix has {len(square.values)}.")
    require_small(len(square.values))
    return replace(square, columns=square.rows)


def _arranged(grid: Grid) -> Grid:
    values, rows, columns = grid.values, grid.rows, grid.columns
    height, width = values.shape
    if _is_numbered_column(grid):
        return Grid(_of_condensed(values[:, -1]), notes=grid.notes, is_list=True)
    if rows is None and min(height, width) == 1 and (values.size > 1 or values.any()):
        return Grid(_of_condensed(values.ravel()), notes=grid.notes, is_list=True)
    if rows is not None and columns is not None and (whole := _completed(grid, rows, columns)):
        return whole
    if abs(height - width) == 1 and is_triangle(values):
        # The row or the column that would be empty was left out.
        upper, (longer, shorter) = is_blank(values, upper=False), (rows, columns)[:: height - width]
        if shorter is None or (longer is not None and ids.texts(longer[:-1]) == ids.texts(shorter)):
            top, left = int(height < width and not upper), int(height > width and upper)
            return replace(grid, values=_placed(values, max(height, width), top, left), rows=longer)
    if height != width:
        raise ValueError(
            f"The distances must be a square matrix, but have {height:,} rows and {width:,} "
            "columns. A list of pairs has just three columns: the two ids and the distance. "
            "Facts about the rows go in label."
        )
    if rows is None and columns is None and lacks_its_diagonal(values):
        upper = is_blank(values, upper=False)
        note = f"Read as a triangle without its diagonal, so of {height + 1:,} rows."
        whole_values = _placed(values, height + 1, int(not upper), int(upper))
        return replace(grid, values=whole_values).noting(note)
    if rows is None:
        is_order = columns is not None and ids.are_counts(ids.from_texts(_sorted_texts(columns)))
        rows = None if is_order else columns
    order = ids.column_order(grid.index if rows is None else rows, columns)
    return replace(grid, values=values if order is None else values.take(order, 1), rows=rows)


def _is_numbered_column(grid: Grid) -> bool:
    """R and pandas save a vector with its positions, from 1 or from 0, beside it."""
    height, width = grid.values.shape
    if height < 3 or width != (2 if grid.rows is None else 1):
        return False
    return counts_up(pd.Index(grid.values[:, 0]) if grid.rows is None else grid.rows)


def _sorted_texts(names: pd.Index) -> list[str]:
    """Short ones first, which puts counts in their order."""
    return sorted(ids.texts(names), key=lambda name: (len(name), name))


def _completed(grid: Grid, rows: pd.Index, columns: pd.Index) -> Grid | None:
    """The square of a named triangle that has no empty first or last row or column."""
    down, across = ids.texts(rows), ids.texts(columns)
    if len(down) == len(across) and set(down) == set(across):
        return None
    for top, left in (1, 0), (0, 1):
        early, late = (across, down) if top else (down, across)
        # As R prints them, the rows run from b to z and the columns from a to y.
        if len(early) > 1 and early[1:] in (late, late[:-1]) and early[0] not in late:
            if not is_blank(grid.values, upper=bool(top)):
                return None
            index = columns[:1].append(rows) if top else rows[:1].append(columns)
            if index.inferred_type.startswith("mixed"):
                index = ids.from_texts(ids.texts(index))
            values = _placed(grid.values, len(index), top, left)
            return replace(grid, values=values, rows=index.set_names(rows.names))
    return None


def _placed(values: Floats, size: int, top: int, left: int) -> Floats:
    require_small(size)
    square = np.full((size, size), np.nan)
    square[top : top + len(values), left : left + values.shape[1]] = values
    return square


def lacks_its_diagonal(values: Floats) -> bool:
    """Whether it is a triangle whose longest edge holds neither zeros nor similarities."""
    if not is_triangle(values) or has_zero_diagonal(values):
        return False
    # A few distances may have their largest on the edge by chance.
    is_telling = len(values) > 3 or (len(values) > 1 and np.ptp(values.diagonal()) == 0)
    return not (is_telling and has_leading_diagonal(values))


def _of_condensed(vector: Floats) -> Floats:
    size = condensed_rows(len(vector))
    if size * (size - 1) // 2 != len(vector):
        raise ValueError(
            f"A condensed vector of distances has one for each pair: {size * (size - 1) // 2:,} "
            f"for {size:,} rows, or {size * (size + 1) // 2:,} for {size + 1:,}. "
            f"This one has {len(vector):,}."
        )
    require_small(size)
    square, start = np.zeros((size, size)), 0
    for row in range(size):
        end = start + size - row - 1
        square[row, row + 1 :] = square[row + 1 :, row] = vector[start:end]
        start = end
    return square
