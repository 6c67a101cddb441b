"""Plain Altair charts of finished maps.

Users' names and labels never become field names or expressions' identifiers: `a.b` or `count()`
as a field plots the wrong thing, and some titles mean something to Vega.
"""

import json
import warnings
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

import altair as alt
import numpy as np
import pandas as pd

from mdswidget import limits
from mdswidget.analysis.text import cell_texts, text
from mdswidget.arrays import Points
from mdswidget.charts import colours
from mdswidget.charts.colours import Colouring
from mdswidget.charts.extent import Extent
from mdswidget.embedding import Embedding

if TYPE_CHECKING:
    from mdswidget.comparison import Comparison

MOST_POINTS = 5_000
_BINS = 70
_TOOLTIP_COLUMNS = 15
_SIDE, _PANEL_SIDE = 420, 190


def _title(name: str) -> str:
    """Vega looks titles up in plain objects, and reserves a few. A hair space stops that."""
    inherited = name.startswith(("__", "to", "hasOwn", "isPrototype", "propertyIs", "valueOf"))
    special = name in ("constructor", "if", "image", "title")
    return name + "\u200a" if inherited or special else name


def _colour(colouring: Colouring) -> Any:
    if not colouring.title:
        return alt.value(colouring.colours[0])
    codes = list(range(len(colouring.colours)))
    steps = np.linspace(0, colouring.ramp - 1, 5).round().astype(int).tolist()
    # Vega takes even a quoted "if" or "constructor" for a name, so each label has a prefix to cut.
    labels = json.dumps([f" {label}" for label in colouring.labels])
    legend = alt.Legend(
        title=_title(colouring.title),
        values=steps + codes[colouring.ramp :] if colouring.ramp else codes,
        labelExpr=f"slice({labels}[datum.value], 1)",
        symbolOpacity=1,
    )
    return alt.Color(
        "colour:N", scale=alt.Scale(domain=codes, range=colouring.colours), legend=legend
    )


def _axes(extent: Extent, suffix: str = "") -> tuple[alt.X, alt.Y]:
    def scale(low: float) -> alt.Scale:
        return alt.Scale(domain=[low, low + extent.side], nice=False, zero=False)

    axis = alt.Axis(title=None, tickCount=5, gridOpacity=0.4)
    return (
        alt.X(f"x{suffix}:Q", scale=scale(extent.left), axis=axis),
        alt.Y(f"y{suffix}:Q", scale=scale(extent.bottom), axis=axis),
    )


def _rows(result: Embedding, colouring: Colouring) -> pd.DataFrame:
    problem, rows = result.problem, np.arange(result.problem.size)
    cells = {"row": list(map(text, problem.frame.index))}
    for position, column in enumerate(problem.columns[:_TOOLTIP_COLUMNS]):
        name = _title(text(column.name))
        while name in cells:
            name += "\u200a"
        texts = cell_texts(column, problem.frame.iloc[:, position], rows)
        cells[name] = ["missing" if cell is None else cell for cell in texts]
    details = [dict(zip(cells, line, strict=True)) for line in zip(*cells.values(), strict=True)]
    incomplete = problem.missing_cells > 0
    return pd.DataFrame({"colour": colouring.codes, "incomplete": incomplete, "details": details})


def _points(
    data: pd.DataFrame, colouring: Colouring, extent: Extent, side: int, suffix: str = ""
) -> Any:
    size = float(np.clip(14_000 / len(data), 10, 70)) * side / _SIDE
    colour = _colour(colouring)
    return (
        alt.Chart(data)
        .mark_point(size=size, strokeWidth=1.2, opacity=0.85, aria=False)
        .encode(
            *_axes(extent, suffix),
            stroke=colour if isinstance(colour, dict) else alt.Stroke(**colour.to_dict()),
            fill=colour if isinstance(colour, dict) else alt.Fill(**colour.to_dict()),
            fillOpacity=alt.when("datum.incomplete").then(alt.value(0)).otherwise(alt.value(1)),
            tooltip="details:N",
        )
    )


def _bins(points: Points, colouring: Colouring, extent: Extent) -> Any:
    """Square cells in the colour of most of their rows, darker where there are more."""
    across, up = extent.cells(points, _BINS)
    shades = len(colouring.colours)
    tallies = np.bincount(
        (across * _BINS + up) * shades + colouring.codes, minlength=_BINS**2 * shades
    )
    counts = tallies.reshape(-1, shades)
    filled = np.flatnonzero(counts.any(axis=1))
    step = extent.side / _BINS
    x, y = extent.left + filled // _BINS * step, extent.bottom + filled % _BINS * step
    cells = {"x": x, "x2": x + step, "y": y, "y2": y + step}
    facts = {"colour": counts[filled].argmax(axis=1), "rows": counts[filled].sum(axis=1)}
    density = alt.Opacity("rows:Q", scale=alt.Scale(type="log", range=[0.25, 1]))
    return (
        alt.Chart(pd.DataFrame({**cells, **facts}))
        .mark_rect(aria=False)
        .encode(*_axes(extent), x2="x2", y2="y2", color=_colour(colouring), opacity=density)
        .encode(tooltip="rows:Q")
    )


def map_chart(result: Embedding, color: Hashable | None) -> alt.Chart:
    colouring, extent = colours.named(result, color), Extent.of(result.points)
    notes = [f"{result.problem.size:,} rows"]
    if result.problem.size > MOST_POINTS:
        chart = _bins(result.points, colouring, extent)
        notes.append("each cell in the colour of most of its rows")
    else:
        data = _rows(result, colouring).assign(x=result.points.real, y=result.points.imag)
        chart = _points(data, colouring, extent, _SIDE)
        notes += ["hollow points have missing cells"] * bool(data["incomplete"].any())
    about = "≈ " if result.stress_is_estimate else ""
    title = alt.Title(f"STRESS {about}{result.stress:.4f}", subtitle="; ".join(notes))
    finished: alt.Chart = chart.properties(width=_SIDE, height=_SIDE, title=title)
    return finished


def named_chart(result: Embedding, color: Hashable | None, names: Hashable) -> alt.LayerChart:
    """The map with the index, or a column, written beside the points."""
    problem = result.problem
    limits.require(
        problem.size, MOST_POINTS, "The row count of a chart with names", "Leave out names."
    )
    texts: list[Any] = list(map(text, problem.frame.index))
    if names is not True:
        position = problem.position_of(names)
        cells = problem.frame.iloc[:, position]
        texts = [
            cell or ""
            for cell in cell_texts(problem.columns[position], cells, np.arange(problem.size))
        ]
    data = pd.DataFrame({"x": result.points.real, "y": result.points.imag, "name": texts})
    words = alt.Chart(data).mark_text(dy=-10, fontSize=10, aria=False)
    return alt.LayerChart(
        layer=[
            map_chart(result, color),
            words.encode(*_axes(Extent.of(result.points)), text="name:N"),
        ]
    )


def comparison_chart(comparison: "Comparison", color: Hashable | None) -> alt.ConcatChart:
    results = comparison.embeddings
    if not results:
        raise ValueError(f"No method gave a map:\n{comparison.scores['error']}")
    first = next(iter(results.values()))
    colouring = colours.named(first, color)
    # Each its own, or one method's outliers would shrink all the maps.
    extents = {name: Extent.of(result.points) for name, result in results.items()}
    if first.problem.size > MOST_POINTS:
        charts = [_bins(results[name].points, colouring, extents[name]) for name in results]
    else:
        data = _rows(first, colouring)
        for name, result in results.items():
            data[f"x_{name}"], data[f"y_{name}"] = result.points.real, result.points.imag
        brush = alt.selection_interval(name="brush")
        faded = alt.when(brush).then(alt.value(0.85)).otherwise(alt.value(0.1))
        charts = [
            _points(data, colouring, extents[name], _PANEL_SIDE, f"_{name}")
            .encode(opacity=faded)
            .add_params(brush)
            for name in results
        ]
    scores = comparison.scores
    titles = [
        alt.Title(
            name, subtitle=f"STRESS {scores['stress'][name]:.4f}, {scores['seconds'][name]:.2g} s"
        )
        for name in results
    ]
    panels = [
        c.properties(width=_PANEL_SIDE, height=_PANEL_SIDE, title=t)
        for c, t in zip(charts, titles, strict=True)
    ]
    with warnings.catch_warnings():
        # Altair 6.0 warns that the panels share one brush, which is the point.
        warnings.filterwarnings("ignore", "Automatically deduplicated")
        return alt.ConcatChart(concat=panels, columns=4)
