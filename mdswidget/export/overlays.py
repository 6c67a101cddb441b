"""Captions, arrows and outlines as the browser needs them."""

from collections.abc import Iterable

import numpy as np

from mdswidget._util.arrays import Points
from mdswidget.charts import disclosure, overlays
from mdswidget.charts.colours import Colouring
from mdswidget.charts.groups import Groups
from mdswidget.export.protocol import Arrow, Captions, Outline
from mdswidget.export.scene import pack_points
from mdswidget.run.problem import Problem
from mdswidget.run.record import MapRecord


def _packed(result: MapRecord, points: Points) -> bytes:
    return pack_points(points / result.problem.distances.unit)


def pack_captions(result: MapRecord, groups: Groups, colouring: Colouring) -> Captions:
    colours = groups.colours(colouring)
    found = overlays.captions(result.points, groups.codes, groups.names)
    return {
        "codes": groups.codes.astype(np.uint8).tobytes(),
        "names": [
            {
                "code": code,
                "text": text,
                "colour": colours[code],
                "anchors": _packed(result, anchors),
            }
            for code, text, _, anchors in sorted(found, key=lambda caption: -caption.size)
        ],
    }


def pack_outlines(result: MapRecord, groups: Groups | None, colouring: Colouring) -> list[Outline]:
    if groups is None:
        return []
    colours = groups.colours(colouring)
    return [
        {"colour": colours[code], "loop": _packed(result, loop)}
        for code, loops in overlays.outlines(result.points, groups.codes)
        for loop in loops
    ]


def pack_arrows(result: MapRecord, arrows: Iterable[overlays.Arrow]) -> list[Arrow]:
    def ends(arrow: overlays.Arrow) -> Points:
        return np.array([end for end in (arrow.tail, arrow.head) if end is not None], complex)

    return [{"text": arrow.text, "ends": _packed(result, ends(arrow))} for arrow in arrows]


def arrow_columns(problem: Problem, *, others: bool) -> list[int]:
    """The measured columns and the labels, and with `others` those that were left out too."""
    every = range(len(problem.columns))
    return list(every) if others else sorted({*disclosure.measured(problem), *problem.labels})
