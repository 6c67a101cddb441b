"""What a row is called: by a meaningful index, else by the table's identifier, else by its number.

An identifier is often private. A page or a chart may use it only if it holds that column anyway.
"""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd

from mdswidget._util.arrays import Mask, Rows
from mdswidget._util.cached import once_each
from mdswidget.analysis.sample import evenly
from mdswidget.analysis.text import cell_texts, text, texts
from mdswidget.run.problem import Problem
from mdswidget.run.rows import only_numbers_rows, position_of
from mdswidget.table import Table
from mdswidget.table.identifiers import DISTINCT_SHARE
from mdswidget.table.names import is_counter, meaning_of

# Cells that are usually longer are comments, not names.
_LONGEST_NAME = 48


class Identifier(NamedTuple):
    """A column that names the rows, and the rows that share their name with another."""

    position: int
    shared: Mask


@once_each
def identifier(table: Table) -> Identifier | None:
    """Of the columns that the reader takes for identifiers, the one that names rows best."""

    def merit(found: Identifier) -> tuple[bool, bool, bool]:
        name = table.columns[found.position].name
        return not is_counter(name), not found.shared.any(), meaning_of(name) is not None

    every = (_as_identifier(table, position) for position in range(len(table.columns)))
    return max(filter(None, every), key=merit, default=None)


def _as_identifier(table: Table, position: int) -> Identifier | None:
    if table.columns[position].as_if_measured().kind != "ignore":
        return None
    cells = table.frame.iloc[:, position]
    known = cells.notna().to_numpy()
    some = cells.iloc[evenly(len(cells), 200)].dropna()
    if not len(some) or np.median([len(text(cell)) for cell in some]) > _LONGEST_NAME:
        return None
    codes, distinct = pd.factorize(cells.astype(str) if cells.dtype == object else cells)
    if len(distinct) <= DISTINCT_SHARE * len(cells):
        return None
    return Identifier(position, known & (np.bincount(codes + 1)[codes + 1] > 1))


def naming_column(problem: Problem) -> int | None:
    """The position of the column that rows go by, or None if they go by the index."""
    if not only_numbers_rows(problem.frame.index):
        return None
    found = identifier(problem.table)
    return found.position if found else None


def row_names(problem: Problem, rows: Rows) -> list[str]:
    """What people call these rows. Where the identifier is missing or shared, the index helps."""
    labels = texts(problem.frame.index[rows].tolist())
    if naming_column(problem) is None or not (found := identifier(problem.table)):
        return labels
    column, cells = problem.columns[found.position], problem.frame.iloc[:, found.position]
    return [
        f"row {label}" if not name else f"{name} (row {label})" if shared else name
        for name, label, shared in zip(
            cell_texts(column, cells, rows), labels, found.shared[rows], strict=True
        )
    ]


def row_called(problem: Problem, name: Hashable) -> int:
    """The position of the row with this index label or, if there is none, this identifier."""
    index = problem.frame.index
    try:
        return position_of(index, name)
    except KeyError:
        if not (found := identifier(problem.table)):
            raise
    column = problem.columns[found.position].name
    rows = np.flatnonzero(problem.frame.iloc[:, found.position].isin([name]))
    if not len(rows):
        raise KeyError(f"No row has the label {name!r} in the table's index or in {column!r}.")
    if len(rows) > 1:
        raise ValueError(
            f"{name!r} is ambiguous: {len(rows):,} rows have it in {column!r}. "
            f"Use an index label, such as one of {index[rows[:5]].tolist()}."
        )
    return int(rows[0])


def with_identifier(
    answer: pd.DataFrame, problem: Problem, rows: Rows, at: int = 0, prefix: str = ""
) -> pd.DataFrame:
    """An answer about these rows, with the column that they go by inserted, if there is one."""
    if (position := naming_column(problem)) is not None:
        name = prefix + text(problem.columns[position].name)
        cells = problem.frame.iloc[:, position].array[rows]
        answer.insert(at, f"{name}_" if name in answer else name, cells)
    return answer
