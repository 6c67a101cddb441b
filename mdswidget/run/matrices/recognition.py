"""Whether an input that came with no `metric` is a matrix, and not a table of records."""

import math
import os
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from mdswidget._util import limits
from mdswidget.run.matrices import read_square
from mdswidget.run.matrices.checks import has_zero_diagonal
from mdswidget.run.matrices.grid import Grid, half, is_triangle, largest
from mdswidget.run.matrices.halves import asymmetry, is_symmetric, padded_half
from mdswidget.run.matrices.pairs import coded, holds_words, pair_columns
from mdswidget.run.matrices.similarities import has_leading_diagonal
from mdswidget.run.matrices.sources import names_its_columns, with_names_as_index
from mdswidget.table.frames import in_pandas

# The rows that titles and captions may add to a matrix, or the columns that facts may.
_EXTRA = 12


def is_large_square(path: str | os.PathLike[str]) -> bool:
    """Whether a text has about as many lines as one has cells. As a table it is slow to read."""
    with suppress(OSError, IndexError), open(os.path.expanduser(path), "rb") as file:
        line = file.read(2**20).split(b"\n")[-2]
        cells, lines = max(map(line.count, b"\t,; ")), file.seek(0, os.SEEK_END) // (len(line) + 1)
        return 200 < cells < 2 * lines < 4 * cells
    return False


def may_be_matrix(source: object, rows: int, columns: int) -> bool:
    """By its shape as a table. A triangle in a file may be read as one column of text."""
    if isinstance(source, str | os.PathLike):
        return columns == 1 or abs(rows - columns) <= _EXTRA
    if not 2 <= rows <= limits.MATRIX_ROWS:
        return False
    if isinstance(source, np.ndarray):
        return rows == columns
    return hasattr(source, "columns") and 0 <= columns - rows <= _EXTRA


def is_named_alike(table: Any) -> bool:
    table = in_pandas(table)
    if not isinstance(table, pd.DataFrame) or not 2 <= len(table) <= table.shape[1]:
        return False
    return names_its_columns(with_names_as_index(table, len(table)))


def plain_matrix(source: object) -> Grid | None:
    """The square, if the source reads as one that could hardly be anything else."""
    with suppress(ValueError):
        square = read_square(source)
        if square.declared or (not square.is_list and is_plain(square)):
            return square
    return None


def is_plain(square: Grid) -> bool:
    """Whether the numbers have a shape that a table's would not have by chance."""
    values = square.values
    if len(values) < 3 or not largest(values):
        return False
    is_hollow = has_zero_diagonal(values)
    if not is_hollow and not has_leading_diagonal(values):
        return False
    if is_triangle(values):
        return len(values) > 3 or is_hollow
    if side := padded_half(values):
        cells = np.concatenate(list(half(values, upper=side == "upper")))
        is_filled = 2 * np.count_nonzero(cells) > len(cells)
        return len(values) > 3 and bool(is_filled and np.ptp(cells) != 0)
    # Named records would not be zero on the diagonal and nowhere else.
    zeros = np.count_nonzero(values == 0) if square.rows is not None and len(values) > 4 else -1
    if zeros == len(values) and not values.diagonal().any():
        return True
    halves = zip(half(values, upper=True), half(values.T, upper=True), strict=True)
    if not any((np.minimum(np.abs(one), np.abs(other)) > 0).any() for one, other in halves):
        return False  # No pair bears out its mirror image.
    if is_symmetric(values):
        return True
    found = asymmetry(values)
    return found.is_small if len(values) > 3 else not found.gap


def may_list_pairs(table: pd.DataFrame) -> bool:
    """Whether two columns of ids pair the same rows, each pair once, beside one of numbers."""
    pairs = pair_columns(table) if table.shape[1] in (3, 4) and len(table) > 2 else None
    if pairs is None or pairs.dtypes.iloc[2].kind not in "iuf":
        return False
    # Numbers pair up by chance, so they must make every pair: once or twice, with or without self.
    root, double_root = math.isqrt(len(pairs)), math.isqrt(2 * len(pairs))
    could_be_all = len(pairs) in (root**2, root * (root + 1), double_root * (double_root + 1) // 2)
    has_names = holds_words(pairs.iloc[:, 0])
    try:
        if not (has_names or could_be_all) or pairs.iloc[:2_000, :2].duplicated().any():
            return False
        first, second, index = coded(pairs)
    except ValueError, TypeError, NotImplementedError:  # Cells such as lists are no ids.
        return False
    size, apart = len(index), first != second
    keys = first * size + second
    if len(np.unique(keys)) < len(keys) or pairs.iloc[~apart, 2].nunique() > 1:
        return False
    if has_names:
        return 2 * len(np.intersect1d(first, second)) >= size - 1 and len(pairs) >= size
    return size > 3 and np.count_nonzero(apart) in (size * (size - 1), size * (size - 1) // 2)
