"""Whatever the user passed as distances becomes a grid."""

import math
import os
import sys
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mdswidget.run.matrices import ids
from mdswidget.run.matrices.grid import Grid, condensed_rows, require_small, stacked, steps
from mdswidget.run.matrices.numbers import floats
from mdswidget.run.matrices.pairs import holds_words, of_pairs, of_sparse, pair_columns
from mdswidget.table.files.notes import FileNotes
from mdswidget.table.frames import in_pandas
from mdswidget.table.remedies import listing
lazy from mdswidget.run.matrices.files import read_file


def _is_sparse(source: object) -> bool:
    return "scipy.sparse" in sys.modules and bool(sys.modules["scipy.sparse"].issparse(source))


def grid_of(source: Any, mapped: pd.Index | None = None) -> Grid:
    """With `mapped`, the input holds new rows' distances to those, so it need not be square."""
    if isinstance(source, str | os.PathLike):
        source = read_file(source, mapped)
    if isinstance(source, Grid):
        return source
    if _is_sparse(source):
        return of_sparse(source)
    source = in_pandas(source)
    if isinstance(source, dict):
        by_pair = all(isinstance(key, tuple) for key in source)
        source = pd.Series(source) if by_pair else pd.DataFrame(source)
    if isinstance(source, list | tuple) and source and pd.api.types.is_list_like(source[0]):
        require_small(len(source) if len(source[0]) != 3 else 0)
        if (growth := steps(list(map(len, source)))) in ({1}, {-1}):
            rows = [floats(row) for row in source if len(row)]
            return Grid(stacked(rows, upper=growth == {-1}))
        if growth - {0}:
            raise ValueError("The rows of the distances form neither a square nor a triangle.")
        return replace(_of_frame(pd.DataFrame(source), mapped), counts_are_ids=False)
    if isinstance(source, pd.Series) and source.index.nlevels == 2:
        source = source.reset_index(allow_duplicates=True)
    if isinstance(source, pd.DataFrame):
        return _of_frame(source, mapped).noting(*FileNotes.of(source).table)
    shape = np.shape(source)
    if len(shape) not in (1, 2):
        raise ValueError(f"The distances must be a square matrix, not of shape {shape}.")
    if shape[1:] == (3,) and not np.ma.isMaskedArray(source):
        return replace(_of_frame(pd.DataFrame(np.asarray(source)), mapped), counts_are_ids=False)
    _require_small(shape, mapped)
    if isinstance(source, pd.Series) and mapped is not None:
        return _of_frame(source.to_frame().T, mapped)
    return Grid(np.atleast_2d(floats(source)))


def _require_small(shape: tuple[int, ...], mapped: pd.Index | None) -> None:
    is_condensed = math.prod(shape) == max(shape)
    if is_condensed:
        require_small(condensed_rows(max(shape)))
    else:
        require_small(shape[1] if mapped is not None else min(shape))


def _of_frame(frame: pd.DataFrame, mapped: pd.Index | None) -> Grid:
    if frame.shape[1] == 1 and frame.index.nlevels == 2:
        frame = frame.reset_index(allow_duplicates=True)
    fits = mapped is not None and frame.shape[1] == len(mapped)
    pairs = pair_columns(frame) if len(frame) else None
    if pairs is not None and (not fits or holds_words(pairs.iloc[:, 0])):
        return of_pairs(pairs, mapped)
    frame = with_names_as_index(frame, len(frame) if mapped is None else len(mapped))
    _require_small(frame.shape, mapped)
    if mapped is None and frame.shape[1] > len(frame) and names_its_columns(frame):
        others = frame.columns[ids.positions(frame.columns, frame.index) < 0].tolist()
        if any(holds_words(cells) for _, cells in frame[others].items()):
            raise ValueError(
                f"The distances have columns that name no row: {listing(others)}. Take facts "
                "about the rows out of the matrix, and pass them as label."
            )
    is_long = mapped is None and len(frame) > frame.shape[1]
    if is_long and (worded := [name for name, cells in frame.items() if holds_words(cells)]):
        raise ValueError(
            f"The distances must all be numbers, but there is text in {listing(worded)}. If "
            "they list pairs, pass just three columns: the two ids and the distance."
        )
    rows, columns = (None if _is_default(names) else names for names in frame.axes)
    if columns is None and rows is not None and ids.are_counts(frame.columns):
        columns = frame.columns if rows.dtype.kind == "i" else None  # The rows may be shuffled.
    return Grid(floats(frame), rows, columns, counts_are_ids=True)


def _is_default(names: pd.Index) -> bool:
    """Whether pandas or `read_table` made these names up."""
    invented = all(name == f"column_{at}" for at, name in enumerate(names, 1))
    return invented or (ids.are_counts(names) and names.name is None)


def names_its_columns(frame: pd.DataFrame) -> bool:
    """Rows and columns that merely count, from 0 or from 1, are no sign of anything."""
    counts = set(map(str, range(len(frame) + 1)))
    return not counts.issuperset(ids.texts(frame.index)) and ids.mostly_alike(*frame.axes)


def with_names_as_index(frame: pd.DataFrame, width: int) -> pd.DataFrame:
    """A matrix of `width` columns that came from a file has the rows' names in one more."""
    if frame.shape[1] < 2 or (frame.index.dtype.kind in "OU" and names_its_columns(frame)):
        return frame
    names, title = frame.iloc[:, 0], frame.columns[0]
    is_extra = frame.shape[1] == width + 1 and not ids.are_counts(frame.columns)
    if not holds_words(names) and not (is_extra and names.is_unique and not names.hasnans):
        return frame
    is_invented = title in ("Unnamed: 0", "column_1", "", 0)
    rest = frame.iloc[:, 1:].set_axis(pd.Index(names).rename(None if is_invented else title))
    unnamed = _is_default(frame.columns)
    return rest.set_axis(pd.RangeIndex(rest.shape[1]), axis=1) if unnamed else rest
