"""What a chart, a picture or a page is to show: the user's keywords, checked once."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from mdswidget._util import limits
from mdswidget._util.arrays import Rows
from mdswidget.analysis.segments import MOST_SEGMENTS, segments_of
from mdswidget.analysis.text import LONGEST_CELL, LONGEST_LABEL, cell_texts, text, texts
from mdswidget.charts import colours, disclosure, overlays
from mdswidget.charts.colours import GIVEN, SEGMENTS, Colouring, Shown
from mdswidget.charts.groups import Groups
from mdswidget.charts.options import FigureOptions, Size, require_known
from mdswidget.run.options import number
from mdswidget.run.problem import Problem
from mdswidget.run.record import MapRecord
from mdswidget.run.rows import by_row

_MOST_ARROWS = 30
_LONGEST_TITLE = 500


@dataclass(frozen=True, eq=False)
class Figure:
    """`colour` is the key of the `colouring`, as `colours.key_of` gives it.

    `names` is a column, a Series in the rows' order, True for the index, False, or None if the
    user did not say. `columns` are the positions of those to hold though they are not shown.
    """

    problem: Problem
    colour: int | str | None
    colouring: Colouring
    names: Any
    columns: list[int]
    segments: Groups | None
    segments_are_asked_for: bool
    outlines: Groups | None
    arrows: list[overlays.Arrow]
    title: str | None
    size: Size
    dpi: float | None

    @property
    def has_names(self) -> bool:
        return self.names is not None and self.names is not False

    @property
    def has_overlays(self) -> bool:
        return bool(self.segments or self.outlines or self.arrows or self.has_names)

    @property
    def name_column(self) -> int | None:
        by_column = self.has_names and not isinstance(self.names, bool | pd.Series)
        return self.problem.position_of(self.names) if by_column else None

    @property
    def point_names(self) -> list[str]:
        """A text for each row, which is empty for a missing one; or none at all."""
        rows = np.arange(self.problem.size)
        return point_names(self.problem, self.names, rows, LONGEST_LABEL) if self.has_names else []

    @property
    def outlines_are_named(self) -> bool:
        """Whether the legend or the segments' names already say what the outlines hold."""
        told: list[Rows] = [self.segments.codes + 1] if self.segments else []
        if self.colouring.title and not self.colouring.ramp:
            told.append(self.colouring.codes)
        return self.outlines is None or any(map(self.outlines.are_told_by, told))


def point_names(problem: Problem, names: Any, rows: Rows, longest: int = LONGEST_CELL) -> list[str]:
    """Some rows' texts in a column, a Series or, for True, the index. A missing one is empty."""
    if names is True:
        return texts(problem.frame.index[rows].tolist(), longest)
    if isinstance(names, pd.Series):
        some = names.iloc[rows]
        return texts(some.astype(object).where(some.notna(), ""), longest)
    at = problem.position_of(names)
    cells = cell_texts(problem.columns[at], problem.frame.iloc[:, at], rows)
    return texts((cell or "" for cell in cells), longest)


def checked_figure(
    result: MapRecord, color: Any, names: Any, columns: object, options: FigureOptions
) -> Figure:
    require_known(options)
    problem, title, dpi = result.problem, options.get("title"), options.get("dpi")
    if not isinstance(title, str | None):
        raise TypeError(f"title is a text, not {title!r}.")
    size = Size.checked(options.get("width"), options.get("height"))
    dpi = None if dpi is None else number("dpi", dpi, float, 10, 2_400)
    asked, names = disclosure.asked_for(problem, columns), _checked_names(problem, names)

    segments = _named_segments(problem, _plain(options.get("segments")))
    if color is None and segments and not problem.labels:
        key: int | str | None = SEGMENTS
    else:
        key = colours.key_of(problem, color)

    def shown(values: Any, keyword: str) -> Shown:
        if segments and colours.key_of(problem, values) == SEGMENTS:
            return segments
        return colours.shown_by(problem, values, keyword)

    coloured = segments if key == SEGMENTS else None
    colouring = colours.of_view(*coloured) if coloured else colours.named(result, color)
    outlines, outlined = None, _plain(options.get("outlines"))
    if outlined is True:
        if colouring.ramp or not (isinstance(key, int) or key in (SEGMENTS, GIVEN)):
            raise ValueError(
                "outlines=True draws the groups of the colours, and these colours have none. "
                f'Give outlines a column of labels, a Series or "{SEGMENTS}".'
            )
        outlined = problem.columns[key].name if isinstance(key, int) else color
        outlines = Groups.of((coloured or shown(outlined, "color")).view, "outlines")
    elif outlined is not None and outlined is not False:
        outlines = Groups.of(shown(outlined, "outlines").view, "outlines")
    return Figure(
        problem=problem,
        colour=key,
        colouring=colouring,
        names=names,
        columns=asked,
        segments=Groups.of(segments.view, "segments") if segments else None,
        segments_are_asked_for=options.get("segments") is not None,
        outlines=outlines,
        arrows=_arrows(result, _plain(options.get("arrows")), key),
        title=None if title is None else text(title, _LONGEST_TITLE),
        size=size,
        dpi=dpi,
    )


def _plain(value: Any) -> Any:
    return bool(value) if isinstance(value, np.bool_) else value


def _checked_names(problem: Problem, names: Any) -> Any:
    names = _plain(names)
    if colours.is_by_row(names):
        return by_row(names, problem.frame.index, "names")
    if not isinstance(names, bool | None):
        problem.position_of(names)
    return names


def _named_segments(problem: Problem, wanted: Any) -> Shown | None:
    """The groups whose names are written on the map. A whole number is a count, never a column."""
    if wanted is None:
        wanted = segments_of(problem).grade == "clear"
    if isinstance(wanted, bool):
        return colours.found_segments(problem) if wanted else None
    if isinstance(wanted, Real):
        count = number("segments", wanted, int, 1, min(problem.size, MOST_SEGMENTS))
        return colours.found_segments(problem, count)
    return colours.shown_by(problem, wanted, "segments")


def _arrows(result: MapRecord, wanted: object, colour: int | str | None) -> list[overlays.Arrow]:
    problem = result.problem
    if wanted is None or wanted is False:
        return []
    if wanted is True:
        coloured = [colour] if isinstance(colour, int) else []
        positions = sorted({*disclosure.measured(problem), *problem.labels, *coloured})
        if not positions:
            raise ValueError("arrows needs columns, and these distances came with none as label.")
        return overlays.arrows(problem, result.points, positions)
    positions = list(dict.fromkeys(disclosure.asked_for(problem, wanted)))
    limits.require(len(positions), _MOST_ARROWS, "The number of columns in arrows", "Name fewer.")
    found = overlays.arrows(problem, result.points, positions, chosen=True)
    if lost := set(positions) - {arrow.position for arrow in found}:
        raise ValueError(
            f"arrows cannot show {problem.columns[min(lost)].name!r}: it is empty, or it names "
            "the rows, as an identifier or free text does."
        )
    return found
