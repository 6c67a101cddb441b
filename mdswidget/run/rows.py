"""From the ways in which users name rows to the rows' positions."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from mdswidget._util.arrays import Rows


def flat_index(labels: Iterable[Hashable], name: Hashable = None) -> pd.Index:
    """The labels as they are. pandas would make a MultiIndex of tuples, and floats of 1 and 2.5."""
    index: pd.Index = pd.Index(list(labels), dtype=object, name=name, tupleize_cols=False)
    return index


def counts_up(labels: pd.Index) -> bool:
    """Whether they are 0, 1, 2, … or 1, 2, 3, …, as pandas and R number rows."""
    return any(labels.equals(pd.RangeIndex(first, first + len(labels))) for first in (0, 1))


def position_of(index: pd.Index, label: Hashable) -> int:
    """The one row that has this label."""
    return int(positions_of(index, flat_index([label]))[0])


def positions_of(index: pd.Index, chosen: Any) -> Rows:
    """Rows given by a mask, by labels or as a part of the table, in the table's order."""
    if isinstance(chosen, pd.DataFrame):
        chosen = chosen.index
    elif isinstance(chosen, tuple) and isinstance(index, pd.MultiIndex):
        chosen = [chosen]
    elif not pd.api.types.is_list_like(chosen):
        chosen = [] if chosen is None else [chosen]
    if not isinstance(chosen, pd.Index):
        given = chosen if isinstance(chosen, pd.Series | np.ndarray) else list(chosen)
        series = pd.Series(given, dtype=None if len(given) else object)
        if pd.api.types.infer_dtype(series) == "boolean":
            if isinstance(chosen, pd.Series):
                series = _aligned(series, index)
            return _masked(series, len(index))
        chosen = pd.Index(series)
    return _labelled(index, chosen)


def only_numbers_rows(index: pd.Index) -> bool:
    """What filtering and sorting leave of the default index still only numbers the rows."""
    return index.name is None and pd.api.types.is_integer_dtype(index)


def namesakes(index: pd.Index, labels: pd.Index) -> Rows:
    """Where each label stands in the index, or -1 if that cannot be told."""
    if index.equals(labels):
        return np.arange(len(index))
    comparable = index.is_unique and index.nlevels == labels.nlevels
    return index.get_indexer(labels) if comparable else np.full(len(labels), -1)


def by_row(values: Any, index: pd.Index, keyword: str) -> pd.Series:
    """A value for each row. A Series goes by its index, unless that merely counts its values."""
    series = pd.Series(values if hasattr(values, "dtype") else list(values))
    counts = series.index.equals(pd.RangeIndex(len(series)))
    if isinstance(values, pd.Series) and not series.index.equals(index):
        known = index.isin(series.index)
        if known.all() and series.index.is_unique:
            return series.reindex(index)
        if not counts:
            twice = series.index[series.index.duplicated()]
            fault = f"{twice[0]!r} twice" if known.all() else f"no {index[~known].tolist()[0]!r}"
            raise ValueError(
                f"{keyword} is matched to the rows by its index, which has {fault}. "
                f"Correct the index, or pass {keyword}.tolist() to go by order."
            )
    if len(series) != len(index):
        raise ValueError(f"{keyword} has {len(series)} values, but there are {len(index)} rows.")
    return series.set_axis(index)


def by_some_rows(values: Any, index: pd.Index, keyword: str) -> pd.Series:
    """As `by_row`, but a Series may lack rows, whose value is then missing."""
    is_part = isinstance(values, pd.Series) and len(values) < len(index) and values.index.is_unique
    if is_part and values.index.isin(index).all():
        values = values.reindex(index)
    return by_row(values, index, keyword)


def _aligned(mask: pd.Series, index: pd.Index) -> pd.Series:
    if mask.index.equals(index):
        return mask
    if not (mask.index.is_unique and index.isin(mask.index).all()):
        raise ValueError(
            "The mask's index is not the table's. Pass mask.to_numpy() to go by order."
        )
    return mask.reindex(index)


def _masked(mask: pd.Series, size: int) -> Rows:
    if len(mask) != size:
        raise ValueError(f"The mask has {len(mask)} values, but the table has {size} rows.")
    return np.flatnonzero(mask.to_numpy(bool, na_value=False))


def _labelled(index: pd.Index, labels: pd.Index) -> Rows:
    labels = labels.unique()
    if isinstance(index, pd.DatetimeIndex) and labels.inferred_type == "string":
        labels = pd.DatetimeIndex(pd.to_datetime(labels, errors="coerce"), tz=index.tz)
    flat = index.to_flat_index()
    wanted = labels.to_flat_index()
    found = flat.get_indexer_for(wanted if flat.dtype == object else wanted.infer_objects())
    if (found < 0).any():
        absent = labels[~labels.isin(flat)].tolist() or labels.tolist()
        raise KeyError(f"No row has the label {absent[0]!r} in the table's index.")
    if len(found) > len(labels):
        taken = flat[found]
        raise ValueError(
            f"The label {taken[taken.duplicated()].tolist()[0]!r} is ambiguous: several rows have "
            "it. Use a mask, or give the table a unique index with reset_index()."
        )
    return np.sort(found)
