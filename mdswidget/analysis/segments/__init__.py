"""A table's segments: found on its true distances, graded and named. See docs/segments.md."""

import threading
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import compress
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from mdswidget._util.arrays import Rows
from mdswidget._util.threads import check_cancelled
from mdswidget.analysis.segments.assignment import assigned
from mdswidget.analysis.segments.drivers import main_columns, selections
from mdswidget.analysis.segments.landmarks import knows_enough
from mdswidget.analysis.segments.names import names_of
from mdswidget.analysis.segments.search import Grade, Search
from mdswidget.analysis.segments.space import space_of, spanned
from mdswidget.analysis.segments.typical import members_of, typical_rows
from mdswidget.analysis.segments.words import short
from mdswidget.analysis.text import LONGEST_CELL, distinct_texts
from mdswidget.run.options import number
from mdswidget.run.problem import Problem

MOST_SEGMENTS = 50


@dataclass(frozen=True, eq=False)
class Segments:
    """`codes` are each row's place in `names`, where the largest segment comes first."""

    codes: Rows
    names: tuple[str, ...]
    # Of the table, whatever number of segments was asked for.
    grade: Grade
    # The few columns that make most of the distance between the segments, the weightiest first.
    main_columns: tuple[Hashable, ...] = ()
    # Whether the segments are mostly combinations of those columns' labels.
    are_combinations: bool = False
    # Columns of labels that go with no other column, and so were not allowed to cut the groups.
    set_aside: tuple[Hashable, ...] = ()
    # The main columns' share of the squared distance between the segments.
    main_share: float = 1.0
    # False if too many distances are unknown to look for groups at all.
    sought: bool = True

    def required(self) -> Segments:
        if not self.sought:
            raise ValueError(
                "Segments need more of the distances: many pairs of rows know neither each other "
                "nor two rows in common."
            )
        return self


@dataclass(frozen=True, eq=False)
class _Found:
    search: Search
    set_aside: tuple[Hashable, ...] = ()


_answers: WeakKeyDictionary[Problem, dict[int | None, Segments]] = WeakKeyDictionary()
# A search holds megabytes, so only the last is kept, for another k.
_last: WeakKeyDictionary[Problem, _Found] = WeakKeyDictionary()
# A widget asks from several threads at once.
_searching = threading.Lock()


def segments_of(problem: Problem, k: int | None = None) -> Segments:
    """The problem's `k` segments, or as many as it has. Every answer is kept."""
    if k is not None:
        k = number("k", k, int, 1, min(problem.size, MOST_SEGMENTS))
    answers = _answers.setdefault(problem, {})
    if k not in answers:
        with _searching:
            answers[k] = answers.get(k) or _sought(problem, k)
    return answers[k]


def _sought(problem: Problem, k: int | None) -> Segments:
    check_cancelled()
    if problem not in _last:
        if not knows_enough(problem.distances):
            whole = Segments(np.zeros(problem.size, np.int8), ("all rows",), "none", sought=False)
            return whole if k is None else whole.required()
        _last.clear()
        _last[problem] = _searched(problem)
    return _segments(problem, _last[problem], k)


def _searched(problem: Problem) -> _Found:
    space = space_of(problem)
    best = None
    for kept in selections(space):
        search = Search(
            space if kept.all() else spanned(space.rows, [*compress(space.columns, kept)])
        )
        left_out = (axes for axes in compress(space.columns, ~kept) if not axes.smooth)
        found = _Found(search, tuple(axes.name for axes in left_out))
        # Of two searches that prove as much, the later has less noise.
        proves_as_much = best is None or search.sure_splits >= best.search.sure_splits
        if kept.all() or (search.grade != "none" and proves_as_much):
            best = found
    return best or _Found(Search(space))


def _segments(problem: Problem, found: _Found, k: int | None) -> Segments:
    search = found.search
    codes = assigned(search, k, problem.size)
    sizes = np.bincount(codes)
    count = np.count_nonzero(sizes)
    if k is not None and count < k:
        raise ValueError(f"k is {k}, but the rows are too much alike for more than {count}.")
    codes = np.argsort(np.argsort(-sizes, kind="stable")).astype(np.int8)[codes]
    codes.flags.writeable = False
    rows = search.space.rows
    columns, share, combined = main_columns(search.space, codes[rows])
    main = tuple(axes.name for axes in columns)
    names = _names(problem, codes, rows)
    combined &= search.has_clumps
    return Segments(codes, names, search.grade, main, combined, found.set_aside, float(share))


def _names(problem: Problem, codes: Rows, rows: Rows) -> tuple[str, ...]:
    count = int(codes.max()) + 1
    if count == 1:
        return ("all rows",)
    # Names go into pages and charts, so only labels and measured columns may be in them.
    features = zip(problem.used_positions, problem.distances.features, strict=True)
    allowed = {*problem.labels, *(place for place, feature in features if feature.weight)}
    places = sorted(allowed, key=lambda at: repr(problem.columns[at].name))
    columns, shown = [problem.columns[at] for at in places], [at in problem.labels for at in places]
    names = names_of(columns, shown, rows, codes[rows])
    names += [""] * (count - len(names))
    uses = Counter(map(str.casefold, names))
    unclear = [at for at, name in enumerate(names) if not name or uses[name.casefold()] > 1]
    members = members_of(codes) if unclear else []
    typical = problem.frame.index[typical_rows(problem, [members[at] for at in unclear])]
    opening = "row " if pd.api.types.is_numeric_dtype(typical) else ""
    for at, label in zip(unclear, short(typical), strict=True):
        row = opening + label
        names[at] = f"{names[at]} · like {row}" if names[at] else f"like {row}"
    return tuple(distinct_texts(names, LONGEST_CELL))  # The index may repeat.
