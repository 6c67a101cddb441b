"""The most typical row of each part of a table."""

import numpy as np

from mdswidget._util.arrays import Rows
from mdswidget.analysis.sample import evenly
from mdswidget.run.problem import Problem

_MOST_ROWS = 1_000
_LEAST_ROWS = 50
_PAIRS = 3_000_000


def members_of(codes: Rows) -> list[Rows]:
    """The rows of each part. The code -1 is in none."""
    order = np.argsort(codes.astype(np.int16), kind="stable")  # NumPy sorts these by counting.
    return list(np.split(order, np.bincount(codes + 1).cumsum()[:-1])[1:])


def typical_rows(problem: Problem, parts: list[Rows]) -> Rows:
    """In each part the row nearest to the others on average, among the more complete half.

    A large part is judged by some of its rows.
    """
    distances, count = problem.distances, len(parts)
    most = min(max(int((_PAIRS / max(count, 1)) ** 0.5), _LEAST_ROWS), _MOST_ROWS)
    typical = np.empty(count, np.intp)
    for part, members in enumerate(parts):
        rows = members[evenly(len(members), most)]
        gaps = distances.missing_cells[rows]
        candidates = rows[gaps <= np.median(gaps)]
        lengths = distances.between(candidates, rows) / distances.unit
        lengths = np.nan_to_num(lengths, nan=np.nanmax(lengths))  # An unknown pair counts as far.
        typical[part] = candidates[lengths.sum(axis=1).argmin()]
    return typical
