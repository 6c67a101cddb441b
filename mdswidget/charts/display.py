"""How an Embedding shows in a notebook: a small picture that needs no kernel and no network."""

import base64
import io
from collections import Counter
from dataclasses import replace
from html import escape
from typing import Any

import numpy as np
from PIL import Image

from mdswidget.analysis.text import text
from mdswidget.charts import disclosure
from mdswidget.charts.colours import Colouring
from mdswidget.charts.drawing import Drawing, drawing_of
from mdswidget.charts.extent import Extent
from mdswidget.charts.figure import checked_figure
from mdswidget.charts.lettering import FONT, LINE_HEIGHT
from mdswidget.charts.options import Size
from mdswidget.run.guides import supervisor
from mdswidget.run.problem import Problem
from mdswidget.run.record import MapRecord

SIDE, _SIDE_WITH_NAMES = 280, 380
# Past these sizes, finding the segments would hold the display up.
_SEGMENTED_COLUMNS, _SEGMENTED_CELLS = 100, 5_000_000
_OVERSAMPLING = 3
_MOST_NOTES = 6


def picture(result: MapRecord, colouring: Colouring, extent: Extent | None = None) -> bytes:
    """A PNG on a clear ground. Rows go in random order, so that no colour covers the rest."""
    points, hollow = result.points, result.problem.distances.missing_cells > 0
    side, extent = SIDE * _OVERSAMPLING, extent or Extent.of(points)
    order = np.random.default_rng(0).permutation(len(points))
    across, up = extent.cells(points[order], side)
    centres, codes, hollow = (side - 1 - up) * side + across, colouring.codes[order], hollow[order]
    radius = float(np.clip(170 / len(points) ** 0.5, 1.5, 10))
    canvas = np.full(side * side, len(colouring.colours), np.uint8)
    dy, dx = np.mgrid[-10:11, -10:11].reshape(2, -1)
    reach = np.hypot(dx, dy)
    for offset, length in zip(
        (dy * side + dx)[reach <= radius], reach[reach <= radius], strict=True
    ):
        drawn = slice(None) if length > 0.6 * radius else ~hollow
        canvas[centres[drawn] + offset] = codes[drawn]
    palette = [[*bytes.fromhex(colour[1:]), 235] for colour in colouring.colours] + [[0, 0, 0, 0]]
    pixels = np.array(palette, np.uint8)[canvas].reshape(side, side, 4)
    file = io.BytesIO()
    image = Image.fromarray(pixels).resize((SIDE * 3 // 2,) * 2, Image.Resampling.BOX)
    image.quantize(method=Image.Quantize.FASTOCTREE).save(file, "png")  # A third of the size
    return file.getvalue()


def _captioned(png: bytes, drawing: Drawing) -> bytes:
    """An SVG of the picture under its captions, with lines that show on white and on black."""
    side = drawing.viewport.size.width
    parts = [f'<image width="{side}" height="{side}" href="{_address(png, "png")}"/>']
    for stroke in drawing.strokes:
        path = " ".join(f"{point.real:.1f},{side - point.imag:.1f}" for point in stroke.path)
        parts.append(f'<polyline points="{path}" stroke="#777" fill="#222"/>')
    for _, lines, (centre, size, _), style in drawing.labels:
        x, y = centre.real, side - centre.imag
        parts.append(
            f'<rect x="{x - size.real / 2:.1f}" y="{y - size.imag / 2:.1f}" rx="3" fill="#fff" '
            f'width="{size.real:.1f}" height="{size.imag:.1f}" stroke="{style.border}"/>'
        )
        for at, line in enumerate(lines):
            base = y + style.font * (0.35 + LINE_HEIGHT * (at - (len(lines) - 1) / 2))
            place = f'x="{x:.1f}" y="{base:.1f}" font-size="{style.font:.1f}"'
            parts.append(f"<text {place}>{escape(line)}</text>")
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {side} {side}" font-weight="bold" '
        f'font-family="{FONT}" text-anchor="middle">{"".join(parts)}</svg>'
    ).encode()


def _address(image: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(image).decode()}"


def image_tag(image: bytes, description: str, width: int = SIDE, kind: str = "png") -> str:
    return f'<img src="{_address(image, kind)}" width="{width}" alt="{escape(description)}">'


def markup(words: str) -> str:
    """Users' text as HTML. Dollar signs stand apart, or JupyterLab would typeset it."""
    return escape(words).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")


def legend(colouring: Colouring) -> str:
    if not colouring.title:
        return ""
    ramp, used = colouring.ramp, np.flatnonzero(np.bincount(colouring.codes))
    entries = (
        f'<span style="color:{colouring.colours[code]}">●</span>&nbsp;'
        + markup(colouring.labels[code])
        for code in [*[0, ramp // 2, ramp - 1] * bool(ramp), *used[used >= ramp]]
    )
    return f"<b>{markup(colouring.title)}</b> &nbsp;{' &nbsp; '.join(entries)}"


def stress_text(result: MapRecord) -> str:
    return f"STRESS {'≈ ' * result.stress_is_estimate}{result.stress:.4f}"


def fit_texts(result: MapRecord) -> list[str]:
    """What an ordinal map minimised, and then the STRESS."""
    ordinal = [f"Ordinal, stress-1 {result.fitness:.4f}"] if result.options.is_ordinal else []
    return [*ordinal, stress_text(result)]


def score_lines(scores: Any, result: MapRecord) -> list[str]:
    """One method's line of a comparison, for the caption of its map."""
    return [
        *fit_texts(result)[:-1],
        f"{stress_text(result)}, {scores['seconds']:.2g} s",
        f"{100 * scores['neighbors_kept']:.0f} % of neighbours kept",
        *["made with the label"] * result.options.is_supervised,
    ]


def supervision_notes(result: MapRecord) -> list[str]:
    """A map that its label shaped must never pass for evidence about that label."""
    label = supervisor(result.options, result.problem)
    return [] if label is None else [f"the label {text(label.name)} was used to make this map"]


def summary(problem: Problem) -> list[str]:
    """The rows, the columns by kind, and the missing cells, in a few words each."""
    facts = [f"{problem.size:,} rows"]
    measured = [problem.columns[position] for position in disclosure.measured(problem)]
    kinds = Counter(column.kind for column in measured)
    facts.append(
        ", ".join(f"{kinds[k]:,} {k}" for k in ("numeric", "ordinal", "nominal") if kinds[k])
        or "given distances"
    )
    if missing := sum(column.missing for column in measured):
        facts.append(f"{missing:,} missing cell{'s' * (missing > 1)}")
    return facts


def _image(result: MapRecord) -> tuple[Colouring, bytes, str]:
    """The colours, the bare PNG, and the tag that shows it with the names of clear segments."""
    problem = result.problem
    width = len(problem.table.used)
    quick = width <= _SEGMENTED_COLUMNS and problem.size * width <= _SEGMENTED_CELLS
    figure = checked_figure(result, None, False, None, {"segments": None if quick else False})
    description = f"A map of {problem.size:,} rows"
    if not figure.segments:
        png = picture(result, figure.colouring)
        return figure.colouring, png, image_tag(png, description)
    side = _SIDE_WITH_NAMES
    drawing = drawing_of(replace(figure, size=Size(side, side)), result.points, 4)
    png = picture(result, figure.colouring, drawing.viewport.square())
    description += f", in the segments {'; '.join(figure.segments.names)}"
    return figure.colouring, png, image_tag(_captioned(png, drawing), description, side, "svg+xml")


def described(
    result: MapRecord, colouring: Colouring, png: bytes, image: str, notes: list[str]
) -> dict[str, Any]:
    """The tag of a map's picture beside all that it takes to read it, and the PNG alone."""
    problem = result.problem
    lines = [
        *(f"<b>{fit}</b>" for fit in fit_texts(result)),
        " · ".join(summary(problem)),
        *(f"<b>Supervised</b>: {markup(note)}" for note in supervision_notes(result)),
        legend(colouring),
        "○ has missing cells" * bool(problem.distances.missing_cells.any()),
        *(f"<small>{markup(note)}</small>" for note in notes),
    ]
    words = "<br>".join(filter(None, lines))
    html = (
        '<div style="display:flex;flex-wrap:wrap;gap:20px;align-items:center">'
        f'{image}<div style="flex:1 1 240px;line-height:1.7">{words}</div></div>'
    )
    return {"text/html": html, "image/png": base64.b64encode(png).decode()}


def mimebundle(result: MapRecord) -> dict[str, Any]:
    problem = result.problem
    # Notes that offer a remedy matter most.
    noted = sorted((c for c in problem.columns if c.note), key=lambda column: not column.remedies)
    notes = [*problem.notes, *(f"{text(column.name)}: {column.note}" for column in noted)]
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES - 1 :] = [f"{len(notes) - _MOST_NOTES + 1} more notes are in .columns."]
    return {**described(result, *_image(result), notes), "text/plain": repr(result)}
