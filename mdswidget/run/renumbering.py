"""Two files number their rows afresh, so only an identifier tells which rows are the same."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from mdswidget._util.arrays import Rows
from mdswidget.run.rows import counts_up, namesakes, only_numbers_rows
from mdswidget.table import Table
from mdswidget.table.names import is_counter


class _Ids(NamedTuple):
    name: Hashable
    before: pd.Index
    now: pd.Index


def renumbered(old: pd.DataFrame, table: Table) -> Rows | None:
    """Where each of the table's rows stood before, or -1. None if the indexes can be trusted."""
    indexes = old.index, table.frame.index
    if not all(only_numbers_rows(index) and index.is_unique for index in indexes):
        return None
    ids = min(_shared_identifiers(old, table), key=lambda one: is_counter(one.name), default=None)
    if ids is None:
        return None
    by_index = namesakes(*indexes)
    paired = by_index >= 0
    if paired.any() and ids.before[by_index[paired]].equals(ids.now[paired]):
        return None
    rows, before, now = np.full(len(ids.now), -1), _single(ids.before), _single(ids.now)
    rows[now] = np.append(before, -1)[ids.before[before].get_indexer(ids.now[now])]
    if (rows < 0).all():
        raise ValueError(
            f"init has a place for none of the table's rows, by their {ids.name!r}. "
            "To match them by index instead, pass only its x and y."
        )
    return rows


def _shared_identifiers(old: pd.DataFrame, table: Table) -> Iterator[_Ids]:
    names: list[Hashable] = list(old.columns)
    for at, column in enumerate(table.columns):
        if names.count(column.name) == 1 and column.as_if_measured().kind == "ignore":
            before, now = _ids(old.iloc[:, names.index(column.name)]), _ids(table.frame.iloc[:, at])
            if 2 * len(_single(now)) > len(now) and not (counts_up(before) and counts_up(now)):
                yield _Ids(column.name, before, now)


def _ids(cells: pd.Series) -> pd.Index:
    # A cell may be a list, which has no hash.
    return pd.Index(cells.astype(str).where(cells.notna()) if cells.dtype == object else cells)


def _single(ids: pd.Index) -> Rows:
    """The rows that have an id of their own."""
    return np.flatnonzero(ids.notna() & ~ids.duplicated(keep=False))
