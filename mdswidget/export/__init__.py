"""A map as a file, or as code."""

import os
from pathlib import Path
from typing import Any

from mdswidget._util.suggest import unknown
from mdswidget.charts.options import FigureOptions, require_known
from mdswidget.export.writing import write_whole
from mdswidget.run.record import MapRecord
lazy from mdswidget.charts.colours import GIVEN, SEGMENTS
lazy from mdswidget.charts.figure import Figure, checked_figure
lazy from mdswidget.export.page import as_html
lazy from mdswidget.export.picture import as_picture
lazy from mdswidget.export.scene import Scene
lazy from mdswidget.export.spreadsheet import as_csv

_SHOWN = ("color", "names", "title", "segments", "arrows", "outlines")
_PICTURE = (*_SHOWN, "width", "height")
# The keywords of `save` that apply to each type of file.
_KEYWORDS = {
    ".html": (*_SHOWN, "columns"),
    ".png": (*_PICTURE, "dpi"),
    ".svg": _PICTURE,
    ".pdf": _PICTURE,
    # These hold every column, the one that `color` names too.
    ".csv": ("color",),
    ".mds": ("color",),
}
FORMATS = tuple(_KEYWORDS)


def file_type(path: str | os.PathLike[str], **keywords: object) -> str:
    """The ending of a path, if a map can be saved so with these keywords."""
    require_known(keywords)
    suffix = Path(path).suffix.lower()
    if suffix not in FORMATS:
        raise ValueError(unknown("file type", suffix, FORMATS))
    for name, value in keywords.items():
        if value is not None and name not in _KEYWORDS[suffix]:
            fitting = ", ".join(other for other in FORMATS if name in _KEYWORDS[other])
            is_table = _KEYWORDS[suffix] == ("color",)
            why = " Such a file holds every column, and no figure." * is_table
            raise ValueError(f"{name} does not apply to {suffix}, only to {fitting}.{why}")
    return suffix


def save(
    result: MapRecord,
    path: str | os.PathLike[str],
    color: Any,
    columns: object,
    names: Any,
    options: FigureOptions,
) -> None:
    """Write a page, a picture or a CSV file, whose keywords `file_type` has let pass."""
    suffix = file_type(path)
    if suffix == ".csv":
        return write_whole(path, as_csv(result))
    figure = checked_figure(result, color, names, columns, options)
    if suffix == ".html":
        return write_whole(path, _page(result, figure))
    return write_whole(path, as_picture(result, figure, suffix))


def _page(result: MapRecord, figure: Figure) -> bytes:
    scene = Scene(result.problem, figure.names, given=figure.colouring)
    view = scene.first_view(None)
    # The figure's segments may be so many, or the user's own.
    view["colour"] = GIVEN if figure.colour == SEGMENTS else figure.colour
    view["segments"] = bool(figure.segments) if figure.segments_are_asked_for else None
    view["arrows"], view["outlines"] = bool(figure.arrows), bool(figure.outlines)
    return as_html(result, scene, view, figure.columns, figure=figure)
