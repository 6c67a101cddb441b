"""The Altair charts that the widget draws. The browser fills their data sets and sets their
parameters in place, so that a frame never rebuilds a chart. js/src/plot/vega.ts names them too.
"""

from functools import cache
from typing import Any

import altair as alt

_PARAMETERS: dict[str, Any] = {
    **{f"{axis}Domain": [0, 1] for axis in "xy"},
    **{f"{axis}Ticks": [] for axis in "xy"},
    **{f"{axis}Labels": [] for axis in "xy"},
    "ink": "#333",
    "faint": "#777",
    "grid": "#eee",
    "paper": "#fff",
    "pointSize": 30,
}


def _parameter(name: str) -> dict[str, str]:
    return {"expr": name}


def _position(axis: str) -> dict[str, Any]:
    """An axis whose labels come as a list, so that numbers, dates and users' text all fit."""
    return {
        "field": axis,
        "type": "quantitative",
        "scale": {"domain": _parameter(f"{axis}Domain"), "nice": False, "zero": False},
        "axis": {
            "title": None,
            "values": _parameter(f"{axis}Ticks"),
            "labelExpr": f"{axis}Labels[indexof({axis}Ticks, datum.value)]",
            "labelColor": _parameter("faint"),
            "gridColor": _parameter("grid"),
            "labelOverlap": "greedy",
            "labelSeparation": 4,
            "labelFlush": False,
            "labelLimit": 80 if axis == "x" else 42,
            "domain": False,
            "ticks": False,
            "labelPadding": 4,
            "aria": False,
        },
    }


def _as_given(field: str, kind: str = "quantitative") -> dict[str, Any]:
    return {"field": field, "type": kind, "scale": None}


def _layer(data: str, mark: dict[str, Any], **encoding: Any) -> alt.Chart:
    mark = {"aria": False, "invalid": None, "clip": True, **mark}
    channels = {"x": _position("x"), "y": _position("y"), **encoding}
    return alt.Chart({"name": data}, mark=mark, encoding=channels)  # type: ignore[arg-type]


def _finished(*layers: alt.Chart) -> dict[str, Any]:
    chart = alt.LayerChart(
        layer=list(layers),
        params=[{"name": name, "value": value} for name, value in _PARAMETERS.items()],  # type: ignore[misc]
        autosize={"type": "none"},
        background="transparent",
        config={"view": {"stroke": _parameter("grid")}},
    )
    return chart.to_dict(validate=False)


def scatter() -> dict[str, Any]:
    """Points, lines between some of them, and text on some."""
    colour = _as_given("colour", "nominal")
    label = {"type": "text", "align": "left", "dx": 6, "fontSize": 11, "limit": 120}
    words = {"field": "text", "type": "nominal"}
    return _finished(
        _layer(
            "points",
            {"type": "point", "size": _parameter("pointSize"), "strokeWidth": 1.2, "opacity": 1},
            stroke=colour,
            fill=colour,
            fillOpacity=_as_given("fill"),
            strokeOpacity=_as_given("edge"),
        ),
        _layer(
            "links",
            {"type": "rule", "color": _parameter("ink"), "opacity": 0.6},
            x2={"field": "x2"},
            y2={"field": "y2"},
        ),
        _layer(
            "labels",
            {**label, "stroke": _parameter("paper"), "strokeWidth": 3, "strokeJoin": "round"},
            text=words,
        ),
        _layer("labels", {**label, "color": _parameter("ink")}, text=words),
    )


def curve() -> dict[str, Any]:
    """Fitness by generation: a line for each series, and a dot at the generation on screen."""
    colour = _as_given("colour", "nominal")
    return _finished(
        _layer(
            "points",
            {"type": "line"},
            detail={"field": "series", "type": "nominal"},
            stroke=colour,
            strokeWidth=_as_given("width"),
        ),
        _layer("labels", {"type": "circle", "size": 40, "opacity": 1}, color=colour),
    )


@cache
def specifications() -> dict[str, Any]:
    return {"scatter": scatter(), "curve": curve()}
