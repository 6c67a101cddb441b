"""Plain Altair charts of finished maps."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from mdswidget._util import limits
from mdswidget._util.arrays import Points
from mdswidget.charts import colours, disclosure, vega
from mdswidget.charts.colours import GIVEN, SEGMENTS, Colouring
from mdswidget.charts.display import fit_texts, score_lines, supervision_notes
from mdswidget.charts.drawing import drawing_of
from mdswidget.charts.extent import Extent, Viewport
from mdswidget.charts.figure import Figure
from mdswidget.charts.layers import overlaid
from mdswidget.charts.lettering import FONT
from mdswidget.charts.options import PIXELS_PER_INCH, USUAL_SIDE, Size
from mdswidget.charts.tooltips import tooltips
from mdswidget.run.problem import Problem
from mdswidget.run.record import MapRecord

MOST_POINTS = 5_000
_BINS = 70
_POINT_STROKE = 1.2


def _require_points(problem: Problem, keyword: str) -> None:
    what = f"The row count of a chart with {keyword}"
    limits.require(problem.size, MOST_POINTS, what, f"Leave out {keyword}.")


def _rows(
    problem: Problem, colouring: Colouring, key: object, more: Iterable[object]
) -> pd.DataFrame:
    details = tooltips(problem, [key, *more], colouring if key in (SEGMENTS, GIVEN) else None)
    incomplete = problem.distances.missing_cells > 0
    return pd.DataFrame({"colour": colouring.codes, "incomplete": incomplete, "details": details})


def _point_area(count: int, size: Size) -> float:
    return float(np.clip(14_000 / count, 10, 70)) * min(size) / USUAL_SIDE


def _points(data: pd.DataFrame, colouring: Colouring, viewport: Viewport, suffix: str = "") -> Any:
    area, colour = _point_area(len(data), viewport.size), vega.colour(colouring)
    return (
        alt.Chart(data)
        .mark_point(size=area, strokeWidth=_POINT_STROKE, opacity=0.85, aria=False)
        .encode(
            *vega.axes(viewport, suffix),
            stroke=colour if isinstance(colour, dict) else alt.Stroke(**colour.to_dict()),
            fill=colour if isinstance(colour, dict) else alt.Fill(**colour.to_dict()),
            fillOpacity=alt.when("datum.incomplete").then(alt.value(0)).otherwise(alt.value(1)),
            tooltip="details:N",
        )
    )


def _bins(points: Points, colouring: Colouring, viewport: Viewport) -> Any:
    """Square cells in the colour of most of their rows, darker where there are more."""
    extent = Extent.of(points)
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
        .encode(*vega.axes(viewport), x2="x2", y2="y2", color=vega.colour(colouring))
        .encode(opacity=density, tooltip="rows:Q")
    )


def map_chart(result: MapRecord, figure: Figure) -> alt.Chart | alt.LayerChart:
    problem, points, size = result.problem, result.points, figure.size
    for keyword, asked in ("columns", figure.columns), ("names", figure.has_names):
        if asked:
            _require_points(problem, keyword)
    drawing = drawing_of(
        figure, points, (_point_area(problem.size, size) ** 0.5 + _POINT_STROKE) / 2
    )
    notes = [f"{problem.size:,} rows"]
    if problem.size > MOST_POINTS:
        chart = _bins(points, figure.colouring, drawing.viewport)
        notes.append("each cell in the colour of most of its rows")
    else:
        data = _rows(
            problem, figure.colouring, figure.colour, [*figure.columns, figure.name_column]
        )
        chart = _points(
            data.assign(x=points.real, y=points.imag), figure.colouring, drawing.viewport
        )
        notes += ["hollow points have missing cells"] * bool(data["incomplete"].any())
    stress = fit_texts(result)[0]
    title, notes = (stress, notes) if figure.title is None else (figure.title, [stress, *notes])
    # Supervision, and what found no room, are said even in a figure that is to have no title.
    notes = [*(notes if title else []), *supervision_notes(result), *drawing.notes]
    finished = overlaid(chart, drawing).properties(**size._asdict())
    if figure.dpi is not None:
        finished.usermeta = {"embedOptions": {"scaleFactor": figure.dpi / PIXELS_PER_INCH}}
    return finished.properties(title=_heading(title, "; ".join(notes), size)) if notes else finished


def _heading(title: str, subtitle: str, size: Size) -> alt.Title:
    room = max(size.width, 160)
    return alt.Title(
        vega.title_lines(title, room, 13) or " ",
        subtitle=vega.title_lines(subtitle, room, 10, bold=False),
        font=FONT,
        subtitleFont=FONT,
    )


def comparison_chart(
    scores: pd.DataFrame,
    results: Mapping[str, MapRecord],
    color: Any,
    columns: object,
    size: Size,
) -> alt.ConcatChart:
    if not results:
        raise ValueError(f"No method gave a map:\n{scores['error']}")
    first = next(iter(results.values()))
    colouring, asked = colours.named(first, color), disclosure.asked_for(first.problem, columns)
    if asked:
        _require_points(first.problem, "columns")
    # Each has its own axes, or one method's outliers would shrink all the maps.
    viewports = {name: Viewport.of(result.points, size) for name, result in results.items()}
    if first.problem.size > MOST_POINTS:
        charts = [_bins(results[name].points, colouring, viewports[name]) for name in results]
    else:
        data = _rows(first.problem, colouring, colours.key_of(first.problem, color), asked)
        for name, result in results.items():
            data[f"x_{name}"], data[f"y_{name}"] = result.points.real, result.points.imag
        brush = alt.selection_interval(name="brush")
        faded = alt.when(brush).then(alt.value(0.85)).otherwise(alt.value(0.1))
        charts = [
            _points(data, colouring, viewports[name], f"_{name}")
            .encode(opacity=faded)
            .add_params(brush)
            for name in results
        ]
    titles = [
        alt.Title(name, subtitle=score_lines(scores.loc[name], results[name])) for name in results
    ]
    panels = [c.properties(**size._asdict(), title=t) for c, t in zip(charts, titles, strict=True)]
    with warnings.catch_warnings():
        # Altair 6.0 warns that the panels share one brush, which is the point.
        warnings.filterwarnings("ignore", "Automatically deduplicated")
        return alt.ConcatChart(concat=panels, columns=4)
