"""Anything that is accepted as a table becomes a pandas DataFrame of our own."""

import os
import sys
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mdswidget._util.threads import spread
from mdswidget.table.files import read_table

_BAND_CELLS = 131_072


def as_frame(table: object) -> pd.DataFrame:
    """A DataFrame that later changes to `table` do not reach."""
    frame = _copied(table)
    for at, dtype in enumerate(frame.dtypes):
        # pandas holds the byte order of FITS and netCDF files, but cannot pick rows from it.
        if isinstance(dtype, np.dtype) and not dtype.isnative:
            frame.isetitem(at, frame.iloc[:, at].to_numpy(dtype.newbyteorder("=")))
    return frame


def _copied(table: object) -> pd.DataFrame:
    if isinstance(table, pd.DataFrame):
        return table.copy(deep=False)  # Whoever writes to shared data gets a copy first.
    if isinstance(table, str | os.PathLike):
        return read_table(table, keep_doubts=True)
    if isinstance(table, np.ndarray):
        if table.ndim == 1 and table.dtype.names:
            return pd.DataFrame({name: table[name] for name in table.dtype.names}, copy=True)
        if table.ndim != 2:
            raise ValueError(
                f"A table has rows and columns, but this array has the shape {table.shape}. "
                "For a single column, pass array.reshape(-1, 1)."
            )
        return pd.DataFrame(_by_column(table), copy=False)
    polars = sys.modules.get("polars")
    if polars is not None and isinstance(table, polars.DataFrame):
        frame: pd.DataFrame = in_pandas(table)
        return frame
    raise TypeError(
        "A table is a pandas or Polars DataFrame, a 2-D NumPy array or the path of a file, "
        f"not {type(table).__name__}.{_conversion_hint(table)}"
    )


def _by_column(array: NDArray[Any]) -> NDArray[Any]:
    """A copy in which each column's cells lie together. Bands of rows stay in the cache."""
    copy = np.empty_like(array, order="F")

    def fill(start: int) -> None:
        copy[start : start + band] = array[start : start + band]

    band = max(_BAND_CELLS // (array[:1].size or 1), 64)
    spread(fill, range(0, len(array), band))
    return copy


def in_pandas(value: Any) -> Any:
    """Another library's table or column as that of pandas, and anything else as it is."""
    if not hasattr(value, "to_pandas"):
        return value
    polars = sys.modules.get("polars")
    if polars is not None and isinstance(value, polars.Series):
        return in_pandas(value.to_frame()).iloc[:, 0]
    converted = value.to_pandas()
    if polars is not None and isinstance(value, polars.DataFrame):
        # Polars turns integers with gaps into floats, which cannot tell large ones apart.
        for column in value.iter_columns():
            if column.dtype.is_integer() and column.null_count():
                converted[column.name] = pd.arrays.ArrowExtensionArray(column.to_arrow())
    return converted


def _conversion_hint(table: object) -> str:
    for method in ("to_frame", "collect", "compute", "toarray", "to_pandas"):
        if hasattr(type(table), method):
            return f" Call its .{method}() first."
    return " Pass pd.DataFrame(table)." if isinstance(table, list | tuple | dict) else ""
