"""Any column as a variable to set against a map, whether or not it was measured with."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mdswidget._util.arrays import Floats
from mdswidget.run.problem import Problem
from mdswidget.run.rows import by_some_rows
from mdswidget.table import read_columns
from mdswidget.table.cells import Texts, unpack, unpack_as_texts
from mdswidget.table.identifiers import DISTINCT_SHARE

UNUSABLE = "it is empty, or it names the rows, as an identifier or free text does"


class Variable(NamedTuple):
    """NaN is missing. Labels and ordinal levels are told apart by their `values`.

    Those of a nominal column are codes into its `levels`. Others run from 0 to 1, on the scale
    that the distances use or would use.
    """

    kind: str
    values: Floats
    levels: tuple[str, ...]


def variable(problem: Problem, position: int) -> Variable | None:
    """None for an empty column, an identifier or free text."""
    column = problem.columns[position]
    read = column.as_if_measured()
    if read.kind != "ignore":
        found = Variable(read.kind, read.values, read.levels)
    elif position in problem.labels and _repeats(problem, position):
        # A label such as "site_id" names groups of rows, whatever its name suggests.
        view = column.view()
        found = Variable(view.kind, _from_0_to_1(view.values, view.kind), view.levels)
    else:
        return None
    known = int(np.count_nonzero(~np.isnan(found.values)))
    names_rows = found.kind == "nominal" and not _are_few(len(found.levels), known)
    return None if names_rows or not known else found


def grouping(problem: Problem, column: Any) -> Variable:
    """A column, or a value for each row, which is numeric only if its numbers are amounts."""
    if pd.api.types.is_list_like(column) and not isinstance(column, tuple):
        return _of_values(column, problem.frame.index)
    position = problem.position_of(column)
    found, read = variable(problem, position), problem.columns[position]
    if found is None:
        raise ValueError(f"Column {column!r} makes no groups: {UNUSABLE}.")
    if position in problem.labels and found.kind == "numeric":
        is_identifier = read.as_if_measured().kind == "ignore"
        if is_identifier or _count_groups(read.view().values):
            return found._replace(kind="nominal")
    return found


def _of_values(values: Any, index: pd.Index) -> Variable:
    if np.ndim(values) > 1 or isinstance(values, dict | set):
        raise TypeError("column is one column's name, or a Series with a value for each row.")
    series = by_some_rows(values, index, "column")
    if not isinstance(cells := unpack(series), Texts) and not np.isnan(cells.values).all():
        read = read_columns(series.to_frame(0), kinds={0: "numeric"}).columns[0]
        if read.kind == "numeric" and not _count_groups(read.view().values):
            return Variable("numeric", read.values, ())
    codes = unpack_as_texts(series).codes
    return Variable("nominal", np.where(codes < 0, np.nan, codes), ())


def _count_groups(values: Floats) -> bool:
    """Whether numbers count from -1, 0 or 1, skip few and repeat, as those of clusters do."""
    known = values[~np.isnan(values)]
    if known.min() not in (-1, 0, 1) or (known % 1).any():
        return False
    distinct = len(pd.unique(known))
    return bool(known.max() < 2 * distinct <= len(known))


def _are_few(distinct: int, known: int) -> bool:
    return distinct <= max(2, DISTINCT_SHARE * known)


def _repeats(problem: Problem, position: int) -> bool:
    cells = problem.frame.iloc[:, position].dropna()
    return _are_few((cells.astype(str) if cells.dtype == object else cells).nunique(), len(cells))


def _from_0_to_1(values: Floats, kind: str) -> Floats:
    if kind == "nominal":
        return values
    offsets = values / 2 - np.fmin.reduce(values) / 2  # Halves cannot overflow.
    return np.asarray(offsets / (np.fmax.reduce(offsets) or 1))
