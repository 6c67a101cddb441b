"""Which colour each row gets. The widget, the charts and the exports all ask here."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mdswidget.analysis import outliers
from mdswidget.analysis.errors import point_stress
from mdswidget.analysis.segments import segments_of
from mdswidget.analysis.text import (
    SECONDS,
    distinct_texts,
    even_stops,
    number_text,
    rounded,
    text,
    unit_of,
)
from mdswidget.charts import disclosure
from mdswidget.run.problem import Problem
from mdswidget.run.record import MapRecord
from mdswidget.run.rows import by_row
from mdswidget.table import View, read_columns

# Colourings that are no column of the table.
ERROR, MISSING_CELLS, GROUPS = "(error)", "(missing cells)", "(groups)"
UNUSUAL = "(unusual)"
# The segments that are found, and values that the user gives for each row.
SEGMENTS, GIVEN = "(segments)", "(given)"

# From the colour-blind-safe sets of Okabe and Ito and of Paul Tol, less those that vanish on
# white or on black.
_LABELS = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9"),
    *("#d55e00", "#999933", "#7a5fd0", "#44aa99", "#aa3377"),
)
# Viridis, less its darkest and lightest ends.
_RAMP = np.array([(84, 62, 160), (52, 104, 168), (33, 150, 141), (94, 196, 98), (226, 204, 24)])
_OTHER, _MISSING = "#b9b2a6", "#777777"
_RAMP_STEPS = 32
_MOST_LEVELS = 16


@dataclass(frozen=True)
class Colouring:
    """A code for each row, and a colour and a label for each code.

    The first `ramp` codes, if any, are the steps of a scale, of which a legend shows the ends.
    """

    title: str
    codes: NDArray[np.uint8]
    colours: list[str]
    labels: list[str]
    ramp: int = 0


class Shown(NamedTuple):
    """A value for each row, and what the values are."""

    title: str
    view: View


def _ramp(steps: int) -> list[str]:
    at = np.linspace(0, len(_RAMP) - 1, steps)
    channels = [np.interp(at, range(len(_RAMP)), channel).round() for channel in _RAMP.T]
    return ["#" + bytes(map(int, colour)).hex() for colour in zip(*channels, strict=True)]


def plain(size: int) -> Colouring:
    return Colouring("", np.zeros(size, np.uint8), [_LABELS[0]], [""])


def of_view(title: str, view: View, absent: str = "missing") -> Colouring:
    missing = np.isnan(view.values)
    known, ramp = view.values[~missing], 0
    if view.kind == "nominal":
        codes, colours, labels = _by_label(known.astype(np.intp), view.levels)
    elif view.kind == "ordinal" and len(view.levels) <= _MOST_LEVELS:
        codes, colours, labels = known, _ramp(len(view.levels)), list(view.levels)
    else:
        codes, labels = _by_size(known, view)
        colours, ramp = _ramp(len(labels)), len(labels) * (len(labels) == _RAMP_STEPS)
    every = np.full(len(missing), len(labels), np.uint8)
    every[~missing] = codes
    if missing.any():
        colours, labels = [*colours, _MISSING], [*labels, absent]
    names = list(dict.fromkeys(labels[:ramp]))  # Steps of a scale may share a name.
    short = distinct_texts([*names, *labels[ramp:]])
    steps = [short[names.index(label)] for label in labels[:ramp]]
    title += f" ({view.scale} scale)" * (ramp > 0 and view.scaled is not None)
    return Colouring(title, every, colours, [*steps, *short[len(names) :]], ramp)


def _by_label(
    codes: np.ndarray, levels: tuple[str, ...]
) -> tuple[np.ndarray, list[str], list[str]]:
    if len(levels) <= len(_LABELS):
        return codes, list(_LABELS[: len(levels)]), list(levels)
    counts = np.bincount(codes, minlength=len(levels))
    kept = np.sort(np.argsort(-counts, kind="stable")[: min(len(_LABELS), (counts > 0).sum())])
    recode = np.full(len(levels), len(kept))
    recode[kept] = np.arange(len(kept))
    colours, labels = list(_LABELS[: len(kept)]), [levels[code] for code in kept]
    if rare := int((counts > 0).sum()) - len(kept):
        colours, labels = [*colours, _OTHER], [*labels, f"other ({rare:,} labels)"]
    return recode[codes], colours, labels


def _by_size(known: np.ndarray, view: View) -> tuple[np.ndarray, list[str]]:
    """Steps of a ramp: one for each of a few whole numbers, else even ones across the range."""
    if not len(known):
        return known, []
    low, high = known.min() / 2, known.max() / 2  # Halves cannot overflow.
    if low == high or (high - low < 4 and (known % 1 == 0).all()):
        stops, codes = 2 * low + np.arange(int(2 * (high - low)) + 1), known - 2 * low
    elif view.scaled is not None:
        along = view.scaled[~np.isnan(view.values)]
        codes = np.rint(along * (_RAMP_STEPS - 1))
        stops = np.interp(np.linspace(0, 1, _RAMP_STEPS), np.sort(along), np.sort(known))
    else:
        stops = even_stops(low, high, _RAMP_STEPS) * 2
        codes = np.rint((known / 2 - low) / (high - low) * (_RAMP_STEPS - 1))
    if view.kind == "ordinal":
        return codes, [view.levels[round(stop)] for stop in stops]
    if view.is_date:
        day = 1_000 * SECONDS["d"]
        stops = stops if (known % day).any() else np.rint(stops / day) * day
        return codes, [number_text(stop, view) for stop in stops]
    return codes, [_amount_text(stop, high - low, view) for stop in stops]


def _amount_text(value: float, half_range: float, view: View) -> str:
    """With four digits of its own, and more if the range needs them."""
    unit, size = unit_of(view, abs(value))
    finest = min(filter(None, (abs(float(value)), 10 * float(half_range))), default=1) / size
    return text(rounded(value / size, 3 - int(np.floor(np.log10(finest))))) + unit


def default_column(problem: Problem) -> int | None:
    """The label, else the first measured nominal column of 2 to 10 labels."""
    if problem.labels:
        return problem.labels[0]
    for position in disclosure.measured(problem):
        column = problem.columns[position]
        if column.kind == "nominal" and 2 <= len(column.levels) <= 10:
            return position
    return None


def of_column(problem: Problem, position: int | None) -> Colouring:
    if position is None:
        return plain(problem.size)
    column = problem.columns[position]
    return of_view(text(column.name), column.view())


def of_missing_cells(problem: Problem) -> Colouring:
    return of_view(
        "missing cells", View("numeric", problem.distances.missing_cells.astype(np.float64))
    )


def of_errors(result: MapRecord) -> Colouring:
    errors = point_stress(
        result.problem.distances, result.points, ordinal=result.options.is_ordinal
    )
    return of_view("error", View("numeric", np.asarray(errors, float)))


def of_unusual(problem: Problem) -> Colouring:
    scores = outliers.scores(problem)
    # One wild row would leave all the others the same colour.
    top = 2 * np.quantile(scores, 0.95, method="lower") or np.inf
    colouring = of_view("unusual", View("numeric", np.minimum(scores, top)))
    if scores.max() > top:
        colouring.labels[-1] += " or more"
    return colouring


def found_segments(problem: Problem, k: int | None = None) -> Shown:
    found = segments_of(problem, k)
    return Shown("segments", View("nominal", found.codes.astype(np.float64), found.names))


def is_by_row(values: object) -> bool:
    return isinstance(values, pd.Series | pd.Index | pd.Categorical | np.ndarray | list)


def shown_by(problem: Problem, values: Any, keyword: str) -> Shown:
    """A column, the segments, or a value for each row, which is read as a label column would be."""
    if is_by_row(values):
        series = by_row(values, problem.frame.index, keyword)
        (column,) = read_columns(series.to_frame("values"), labels=["values"]).columns
        return Shown("value" if series.name is None else text(series.name), column.view())
    if key_of(problem, values) == SEGMENTS:
        return found_segments(problem)
    column = problem.columns[problem.position_of(values)]
    return Shown(text(column.name), column.view())


def key_of(problem: Problem, color: Any) -> int | str | None:
    """A column's position, or a colouring that is no column, for the name that a user gives."""
    if color is None:
        return default_column(problem)
    if is_by_row(color):
        return GIVEN
    special = isinstance(color, str) and color in (SEGMENTS, ERROR, MISSING_CELLS, UNUSUAL)
    return str(color) if special and color not in problem.frame else problem.position_of(color)


def named(result: MapRecord, color: Any) -> Colouring:
    """The colouring that a user asks for."""
    key = key_of(result.problem, color)
    if key == UNUSUAL:
        return of_unusual(result.problem)
    if key in (SEGMENTS, GIVEN):
        return of_view(*shown_by(result.problem, color, "color"))
    if isinstance(key, str):
        return of_errors(result) if key == ERROR else of_missing_cells(result.problem)
    return of_column(result.problem, key)
