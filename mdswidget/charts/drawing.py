"""A figure's overlays as lines and texts at their final places, for any renderer to draw."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from mdswidget._util.arrays import Points
from mdswidget.charts import overlays
from mdswidget.charts.extent import Viewport
from mdswidget.charts.figure import Figure
from mdswidget.charts.groups import NEUTRAL, Groups
from mdswidget.charts.layout import Placed, Sheet
from mdswidget.charts.lettering import LINE_HEIGHT, width_of, wrapped
from mdswidget.charts.options import USUAL_SIDE

_INK, _ARROW = "#1a1a1a", "#7a1616"
# The room that each kind of text needs around the points, as a share of the map's side.
_NAME_MARGIN, _CAPTION_MARGIN, _ARROW_MARGIN = 0.13, 0.2, 0.3
_SHRINKING = (1, 0.87, 0.75)
_SMALL = 0.92
# Segments' names that nobody asked for are left out if they would cover more of the plot.
_MOST_COVERED = 0.25
_INKED_ROWS = 20_000
# Up to so many rows, a name that has no room beside its point is joined to it by a line.
_LEADER_ROWS = 60
_HEAD = np.array([0, -0.75 + 0.27j, -0.75 - 0.27j, 0])
_DOT = 0.16 * np.exp(2j * np.pi * np.arange(13) / 12)
_DIAMOND = 0.42 * np.array([1, 1j, -1, -1j, 1])


class Stroke(NamedTuple):
    """A line through some pixels. `fill` is the opacity with which its colour fills it."""

    path: Points
    colour: str
    width: float
    fill: float = 0.0


class Style(NamedTuple):
    """A text lies on a white plate of this opacity, which may have a border."""

    font: float
    colour: str = _INK
    bold: bool = False
    italic: bool = False
    plate: float = 0.0
    border: str | None = None


class Label(NamedTuple):
    text: str
    lines: list[str]
    placed: Placed
    style: Style


@dataclass
class Drawing:
    """`notes` say what found no room."""

    viewport: Viewport
    strokes: list[Stroke] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def drawing_of(figure: Figure, points: Points, dot_radius: float) -> Drawing:
    """Texts shrink a little if that makes room for all, and the rest are left out."""
    side = (figure.size.width * figure.size.height) ** 0.5
    font = float(np.clip(10 * (side / USUAL_SIDE) ** 0.5, 8, 18))
    if figure.segments and not figure.segments_are_asked_for:
        style = Style(font, bold=True, border=NEUTRAL)
        sizes = [_typeset(name, style, figure.size.width)[1] for name in figure.segments.names]
        if sum(size.real * size.imag for size in sizes) > _MOST_COVERED * side**2:
            figure = replace(figure, segments=None)
    if not figure.has_overlays:
        return Drawing(Viewport.of(points, figure.size))
    outlines = overlays.outlines(points, figure.outlines.codes) if figure.outlines else []
    groups = figure.segments
    captions = overlays.captions(points, groups.codes, groups.names) if groups else []
    heads = np.array([arrow.head for arrow in figure.arrows], complex)
    everything = np.concatenate([points, heads, *(loop for o in outlines for loop in o.loops)])
    margin = _ARROW_MARGIN if figure.arrows else _CAPTION_MARGIN if groups else _NAME_MARGIN
    viewport = Viewport.of(everything, figure.size, margin)
    for shrinking in _SHRINKING:
        pen = _Pen(figure, points, viewport, font * shrinking, dot_radius)
        pen.draw(outlines, captions)
        if not pen.drawing.notes:
            break
    pen.write_names()
    boxes = [label.placed for label in pen.drawing.labels]
    corners = [box.centre + half * box.size for box in boxes for half in (-0.5, 0.5)]
    return replace(pen.drawing, viewport=viewport.holding(np.array(corners, complex)))


def _typeset(text: str, style: Style, width: float) -> tuple[list[str], complex]:
    """A text's lines on a plot of this width, and the size of its box."""
    room = min(max(0.26 * width, 11 * style.font), 24 * style.font, width - 8 - style.font)
    lines = wrapped(text, room, style.font, style.bold)
    widest = max(width_of(line, style.font, style.bold) for line in lines)
    padding = (0.5 + 0.25j if style.border else 0.25) * style.font
    return lines, complex(widest, len(lines) * LINE_HEIGHT * style.font) + padding


class _Pen:
    """One try at a drawing, in one size of font."""

    def __init__(
        self, figure: Figure, points: Points, viewport: Viewport, font: float, radius: float
    ) -> None:
        self.figure, self.font, self.radius = figure, font, radius
        self.drawing, self.sheet = Drawing(viewport), Sheet(figure.size)
        self.pixels = viewport.pixels
        draw, count = np.random.default_rng(0), len(points)
        self.rows = np.sort(draw.choice(count, min(count, _INKED_ROWS), replace=False))
        self.dots = self.pixels(points[self.rows])
        # Hiding much of a small group is worse than hiding as many rows of a large one.
        codes = (figure.segments or figure.colouring).codes[self.rows].astype(np.intp) + 1
        costs = 2.5 / np.maximum(np.bincount(codes), 8)[codes] + min(60 / count, 0.5)
        self.hidden = self.sheet.ink(self.dots, radius, costs)

    def draw(self, outlines: list[overlays.Outline], captions: list[overlays.Caption]) -> None:
        figure = self.figure
        if figure.outlines:
            colours = figure.outlines.colours(figure.colouring)
            self.drawing.strokes += [
                Stroke(self.pixels(loop), colours[outline.code], 1.1, 0.06)
                for outline in outlines
                for loop in outline.loops
            ]
            for stroke in self.drawing.strokes:
                self.hidden += 0.02 * self.sheet.ink(stroke.path, 0)
        ends = [self._draw_arrow(arrow) for arrow in figure.arrows]
        if figure.segments:
            self._write_captions(figure.segments, captions)
        self.sheet.release()
        style = Style(_SMALL * self.font, _ARROW, plate=0.8)
        written = [
            self._write(arrow.text, style, np.array([anchor]), way=way)
            for arrow, (anchor, way) in zip(figure.arrows, ends, strict=True)
        ]
        self._note(written, "arrows' names")
        if figure.outlines and not figure.outlines_are_named:
            self._name_outlines(figure.outlines, outlines)

    def _draw_arrow(self, arrow: overlays.Arrow) -> tuple[complex, complex]:
        """Gives the anchor for its text, and the side on which that belongs."""
        head, tail = self.pixels(
            np.array([arrow.head, arrow.head if arrow.tail is None else arrow.tail])
        )
        if arrow.tail is None:
            diamond = head + self.font * _DIAMOND
            self.drawing.strokes += [
                Stroke(diamond, "#ffffff", 2.5),
                Stroke(diamond, _ARROW, 0.5, 1),
            ]
            self.sheet.add_dots(np.array([head]), 0.42 * self.font)
            self.sheet.reserve(head, 1.5 * self.font)
            return complex(head), 0
        way = np.exp(1j * np.angle(head - tail))
        tip = head + min(self.font, abs(head - tail)) * way * _HEAD
        shaft = np.array([tail, tip[1:3].mean()])
        self.drawing.strokes += [Stroke(shaft, _ARROW, 1.1), Stroke(tip, _ARROW, 0.5, 1)]
        self.sheet.add_line(tail, head)
        self.sheet.reserve(head + 2 * self.font * way, 2 * self.font)
        self.sheet.add_dots(np.array([tip[:3].mean()]), 0.35 * self.font)
        return complex(head), complex(way)

    def _write_captions(self, groups: Groups, captions: list[overlays.Caption]) -> None:
        colours, codes = groups.colours(self.figure.colouring), groups.codes[self.rows]
        inked, written = self.sheet.ink(self.dots, self.font), []
        for caption in captions:
            self.sheet.reserve(self.pixels(caption.anchors)[0], 2)
        for caption in sorted(captions, key=lambda caption: -caption.size):
            foreign = inked > 2 * self.sheet.ink(self.dots[codes == caption.code], self.font) + 1e-9
            style = Style(self.font, bold=True, plate=0.85, border=colours[caption.code])
            anchors = self.pixels(caption.anchors)
            written.append(self._write(caption.text, style, anchors, foreign=1.5 * foreign))
        self._note(written, "segments' names")

    def _name_outlines(self, groups: Groups, outlines: list[overlays.Outline]) -> None:
        colours, written = groups.colours(self.figure.colouring), []
        for outline in outlines:
            style = Style(_SMALL * self.font, italic=True, plate=0.8)
            if colours[outline.code] != NEUTRAL:
                style = style._replace(border=colours[outline.code])
            for loop in outline.loops:
                # The loop's ends in several directions, from the top.
                ways = np.exp(-1j * np.pi * np.array([2, 6, 0, 4, 1, 3, 5, 7]) / 4)
                anchors = self.pixels(loop)
                anchors = anchors[(anchors[:, None] * ways).real.argmax(axis=0)]
                written.append(self._write(groups.names[outline.code], style, anchors))
        self._note(written, "outlines' names")

    def write_names(self) -> None:
        names = self.figure.point_names
        if not names:
            return
        self.sheet.add_dots(self.dots, self.radius)
        style, crowded, written = Style(_SMALL * self.font), [], []
        for name, dot in zip(names, self.dots.tolist(), strict=True):
            lines, size = _typeset(name, style, self.figure.size.width)
            if not any(lines):
                continue
            if placed := self.sheet.place_beside(size, dot, self.radius + 0.5):
                self.drawing.labels.append(Label(name, lines, placed, style))
            if placed or len(names) > _LEADER_ROWS:
                written.append(placed is not None)
            else:
                crowded.append((name, dot))
        written += [
            self._write(name, style, np.array([dot]), reach=5 * self.font) for name, dot in crowded
        ]
        self._note(written, "names")

    def _write(self, text: str, style: Style, anchors: Points, **wishes: Any) -> bool:
        """Whether the text found room."""
        lines, size = _typeset(text, style, self.figure.size.width)
        placed = self.sheet.place(size, anchors, self.font, self.hidden, **wishes)
        if placed is None:
            return False
        self.drawing.labels.append(Label(text, lines, placed, style))
        leader = np.array([placed.edge, placed.anchor])
        if abs(leader[1] - leader[0]) > (0.2 if style.bold else 0.7) * self.font:
            self.sheet.add_line(*leader)
            if style.bold:
                dot = np.asarray(placed.anchor + self.font * _DOT, complex)
                self.drawing.strokes += [Stroke(leader, _INK, 0.7), Stroke(dot, _INK, 0, 1)]
            else:
                self.drawing.strokes.append(Stroke(leader, style.colour, 0.4))
        return True

    def _note(self, written: list[bool], what: str) -> None:
        if not all(written):
            self.drawing.notes.append(f"room for {sum(written):,} of {len(written):,} {what}")
