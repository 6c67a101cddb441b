"""The forms of pandas' columns, indexes and frames, which are alike in all its versions."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from mdswidget._util import limits
from mdswidget.storage.tagged import Array, Cells, Form, NotPlainError, require_within

arrays: Any = pd.arrays


def _values(holder: Any) -> Any:
    """What a Series or an Index holds."""
    return holder.to_numpy() if isinstance(holder.dtype, np.dtype) else holder.array


def _split_objects(array: Array) -> list[Any]:
    if array.dtype != object:
        raise NotPlainError
    cells = array.reshape(-1).tolist()
    # Only texts are told apart by equality, by which 1 would pass for True.
    keys = [cell if type(cell) is str else id(cell) for cell in cells]
    distinct = dict(zip(keys, cells, strict=True))
    code_of = dict(zip(distinct, range(len(distinct)), strict=True))
    codes = np.fromiter(map(code_of.__getitem__, keys), np.min_scalar_type(len(distinct)))
    return [Cells(distinct.values()), codes.reshape(array.shape)]


def _join_objects(distinct: list[Any], codes: Array) -> Array:
    return np.fromiter(distinct, object, len(distinct))[codes.reshape(-1)].reshape(codes.shape)


def _split_texts(array: Any) -> list[Any]:
    in_arrow = array.dtype.storage != "python"
    cells = array.__arrow_array__().combine_chunks() if in_arrow else np.asarray(array)
    return [cells, array.dtype.na_value is pd.NA]


def _join_texts(cells: Any, nullable: bool) -> Any:
    in_arrow = not isinstance(cells, np.ndarray)
    storage: Any = "pyarrow" if in_arrow else "python"
    dtype: Any = pd.StringDtype(storage, pd.NA if nullable else np.nan)
    return dtype.__from_arrow__(cells) if in_arrow else pd.array(cells, dtype)


def _split_masked(array: Any) -> list[Array]:
    dtype = array.dtype.numpy_dtype
    return [array.to_numpy(dtype, na_value=dtype.type(0)), array.isna()]


def _join_sparse(dense: Array, like: Array, fill: Any, kind: str) -> Any:
    return arrays.SparseArray(dense, kind=kind, dtype=pd.SparseDtype(like.dtype, fill))


def _split_sparse(array: Any) -> list[Any]:
    # Integers with gaps would turn into floats, which cannot tell large ones apart.
    dense = np.asarray(array, object if np.asarray(array).dtype != array.dtype.subtype else None)
    return [dense, array.sp_values[:0], array.fill_value, array.kind]


def _split_index(index: Any) -> list[Any]:
    timed = isinstance(index, pd.DatetimeIndex | pd.TimedeltaIndex)
    return [_values(index), index.name, index.freq if timed else None]


def _join_index(values: Any, name: Any, freq: Any) -> pd.Index:
    index: Any = pd.Index(values, dtype=values.dtype, name=name, tupleize_cols=False)
    if freq is not None:
        with suppress(ValueError):  # One that was stored as text, or that pandas has redefined
            index.freq = freq
    return index  # type: ignore[no-any-return]


def _join_levels(levels: list[Any], codes: list[Any], names: list[Any]) -> pd.MultiIndex:
    return pd.MultiIndex(levels, codes, names=names)


def _join_series(values: Any, index: pd.Index | None = None, name: Any = None) -> pd.Series:
    if len(values.shape) != 1:
        raise ValueError("a column is not flat")
    return pd.Series(values, index, values.dtype, name, copy=False)


def _split_frame(frame: pd.DataFrame) -> list[Any]:
    return [[_values(cells) for _, cells in frame.items()], frame.index, frame.columns, frame.attrs]


def _join_frame(columns: list[Any], index: pd.Index, names: pd.Index, attrs: Any) -> pd.DataFrame:
    require_within(len(index), limits.ROWS, "the row count")
    require_within(len(names), limits.COLUMNS, "the column count")
    require_within(len(index) * len(names), limits.CELLS, "rows × columns")
    if any(len(cells) != len(index) for cells in columns):
        raise ValueError("the table's columns and its index differ in length")
    by_position = dict(enumerate(map(_join_series, columns)))
    frame = pd.DataFrame(by_position, pd.RangeIndex(len(index)), copy=False)
    frame.index, frame.columns, frame.attrs = index, names, attrs
    return frame


FORMS = (
    Form(
        "objects", np.ndarray, _split_objects, _join_objects, size=lambda _, codes: 8 * codes.size
    ),
    Form("texts", arrays.StringArray, _split_texts, _join_texts, subclasses=True),
    Form("arrow texts", arrays.ArrowStringArray, _split_texts, _join_texts, subclasses=True),
    Form("integers", arrays.IntegerArray, _split_masked, arrays.IntegerArray),
    Form("floats", arrays.FloatingArray, _split_masked, arrays.FloatingArray),
    Form("booleans", arrays.BooleanArray, _split_masked, arrays.BooleanArray),
    Form("sparse", arrays.SparseArray, _split_sparse, _join_sparse),
    Form(
        "categories",
        pd.Categorical,
        lambda a: [a.codes, a.categories, a.ordered],
        lambda *parts: pd.Categorical.from_codes(*parts[:3]),
    ),
    Form(
        "timestamps",
        arrays.DatetimeArray,
        lambda a: [np.asarray(a.tz_convert(None) if a.tz else a), a.tz],
        lambda utc, zone: pd.DatetimeIndex(utc).tz_localize("UTC").tz_convert(zone).array,
    ),
    Form(
        "periods",
        arrays.PeriodArray,
        lambda a: [a.asi8, a.freqstr],
        lambda ordinals, freq: arrays.PeriodArray(ordinals, pd.PeriodDtype(freq)),
    ),
    Form(
        "intervals",
        arrays.IntervalArray,
        lambda a: [a.left, a.right, a.closed],
        lambda left, right, closed: arrays.IntervalArray.from_arrays(left, right, closed),
    ),
    Form("index", pd.Index, _split_index, _join_index, subclasses=True),
    Form(
        "range",
        pd.RangeIndex,
        lambda i: [i.start, i.stop, i.step, i.name],
        lambda start, stop, step, name: pd.RangeIndex(start, stop, step, name=name),
        size=lambda *parts: 8 * len(range(*parts[:3])),
    ),
    Form(
        "levels",
        pd.MultiIndex,
        lambda i: [list(i.levels), list(i.codes), list(i.names)],
        _join_levels,
    ),
    Form(
        "series", pd.Series, lambda s: [_values(s), s.index, s.name], _join_series, subclasses=True
    ),
    Form("frame", pd.DataFrame, _split_frame, _join_frame, subclasses=True),
)
