"""A table with a row for each group of rows: its size, its typical row and its usual cells."""

from collections.abc import Collection, Hashable
from typing import Any

import numpy as np
import pandas as pd

from mdswidget._util import limits
from mdswidget._util.arrays import Floats, Rows
from mdswidget.analysis.segments.typical import members_of, typical_rows
from mdswidget.analysis.text import text
from mdswidget.analysis.variables import variable
from mdswidget.run.problem import Problem
from mdswidget.run.rows import flat_index
from mdswidget.table import Column

MOST_GROUPS = 1_000


def groups_in(problem: Problem, place: int) -> pd.Series:
    """A column's cells as they were read: with its spellings merged, and its gaps missing."""
    cells, view = problem.frame.iloc[:, place], problem.columns[place].view()
    gaps = np.isnan(view.values)
    if view.levels and cells.dtype.kind not in "biufmM" and cells.dtype != "category":
        codes = np.where(gaps, -1, view.values).astype(np.intp)
        return pd.Series(
            pd.Categorical.from_codes(codes, pd.Index(view.levels, dtype=object)), name=cells.name
        )
    return cells.astype(object).mask(gaps) if gaps.any() else cells


def profile_of(problem: Problem, groups: pd.Series, withheld: Collection[int]) -> pd.DataFrame:
    """`groups` has a value for each row, in order. A row whose value is missing is in no group.

    Identifiers, free text and the `withheld` columns get no summary.
    """
    codes, values = pd.factorize(groups, sort=True)
    limits.require(len(values), MOST_GROUPS, "The number of groups", "Cut them into bands first.")
    members = members_of(codes)
    sizes = np.array([len(rows) for rows in members], int)
    typical = problem.frame.index[typical_rows(problem, members)].to_flat_index()
    facts: dict[Hashable, Any] = {"size": sizes, "share": sizes / problem.size, "typical": typical}
    for place, column in enumerate(problem.columns):
        if place in withheld or (column.kind == "ignore" and variable(problem, place) is None):
            continue
        name = column.name
        while name in facts or (name != column.name and name in problem.frame.columns.tolist()):
            name = f"{name} (column)"
        facts[name] = _summary(column, problem.frame.dtypes.iloc[place], members)
    table = pd.DataFrame(dict(enumerate(facts.values())))
    table.columns = flat_index(facts)
    index = flat_index(values.tolist(), groups.name)
    return table.set_axis(index if index.inferred_type == "string" else index.infer_objects())


def _summary(column: Column, dtype: object, members: list[Rows]) -> Any:
    view = column.view()
    parts = [cells[~np.isnan(cells)] for cells in (view.values[rows] for rows in members)]
    if view.kind == "nominal":
        return [_commonest(cells, view.levels) if len(cells) else None for cells in parts]
    if view.kind == "ordinal":
        return [text(view.levels[int(_lower_median(c))]) if len(c) else None for c in parts]
    is_time = view.is_date or view.is_duration
    # The median of a column of 0 and 1 would hide all but which is commoner.
    is_flag = not is_time and all(((cells == 0) | (cells == 1)).all() for cells in parts)
    middle = np.mean if is_flag else _median
    if view.is_date:
        days = np.array([_lower_median(c) if len(c) else np.nan for c in parts])
        dates = pd.DatetimeIndex(days.round().astype("datetime64[ms]"))
        zone = dtype.tz if isinstance(dtype, pd.DatetimeTZDtype) else None
        return dates.tz_localize("UTC").tz_convert(zone)
    numbers = np.array([middle(cells) if len(cells) else np.nan for cells in parts])
    if view.is_duration:
        # Nanoseconds reach only 292 years.
        unit, steps = ("ms", 1e3) if (np.abs(numbers) > 9e9).any() else ("ns", 1e9)
        return (numbers * steps).round().astype(f"timedelta64[{unit}]")
    return numbers


def _median(cells: Floats) -> float:
    return 2 * float(np.median(cells / 2))  # The sum of two halves cannot overflow.


def _lower_median(cells: Floats) -> float:
    """One that is among the cells."""
    return float(np.quantile(cells, 0.5, method="lower"))


def _commonest(cells: Floats, levels: tuple[str, ...]) -> str:
    counts = np.bincount(cells.astype(np.intp))
    percent = 100 * counts.max() / len(cells)
    return (
        f"{text(levels[counts.argmax()])} ({min(round(percent), 99) if percent < 100 else 100} %)"
    )
