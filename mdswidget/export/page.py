"""One HTML file that shows a map with no kernel and no network."""

import base64
from collections.abc import Sequence
from html import escape
from string import Template

import numpy as np

from mdswidget._util import limits
from mdswidget._util.arrays import Mask
from mdswidget.analysis.neighbors import share_kept
from mdswidget.charts import disclosure, overlays
from mdswidget.charts.colours import ERROR, GROUPS, MISSING_CELLS, SEGMENTS, UNUSUAL
from mdswidget.charts.figure import Figure
from mdswidget.export.bundle import asset, encode
from mdswidget.export.overlays import arrow_columns, pack_arrows, pack_captions, pack_outlines
from mdswidget.export.protocol import Key, Overlays, State, ViewSettings
from mdswidget.export.scene import BLANK_VIEW, Scene, bits, pack_result
from mdswidget.run.record import MapRecord

# The policy lets the page load nothing from anywhere. Vega compiles its expressions with eval.
_PAGE = Template("""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data: blob:;
  style-src 'unsafe-inline'; script-src 'unsafe-inline' 'unsafe-eval' blob:">
<title>$title</title>
<style>$style</style>
<body class="mds-page">
<main></main>
<details><summary>Made with mdswidget. Licences</summary><pre>$notices</pre></details>
<script type="application/json" id="state">$state</script>
<script type="text/plain" id="buffers">$buffers</script>
<script type="text/plain" id="bundle">$bundle</script>
<script type="module">
const text = (id) => document.getElementById(id).textContent;
const code = Uint8Array.from(atob(text("bundle")), (letter) => letter.charCodeAt(0));
const module = new Blob([code], { type: "text/javascript" });
const { mountPage } = await import(URL.createObjectURL(module));
mountPage(document.querySelector("main"), text("state"), text("buffers"));
</script>
</html>
""")


def held_columns(scene: Scene, view: ViewSettings, more: Sequence[int] = ()) -> list[int]:
    """The columns that a page holds: those measured, those shown, and `more`."""
    shown = [view["colour"], scene.naming, *scene.problem.labels]
    if view["linked"] == "map":
        shown.append(view["linkedColour"])
    else:
        axes = (view["x"], view["xDefault"]), (view["y"], view["yDefault"])
        shown += [axis for axis, default in axes if axis != default]
    keys = {*disclosure.measured(scene.problem), *shown, *more}
    return [position for position in range(len(scene.problem.columns)) if position in keys]


def _overlays(
    result: MapRecord, scene: Scene, view: ViewSettings, held: list[int], figure: Figure | None
) -> Overlays:
    """Those that the figure asks for, and in their absence those that the widget would offer."""
    key, problem = view["colour"], result.problem
    colouring = scene.coloured(key, result)
    named = (figure and figure.segments) or scene.named_groups(key)
    outlined = (figure and figure.outlines) or scene.groups_of(key)
    columns = [at for at in arrow_columns(problem, others=view["otherArrows"]) if at in held]
    arrows = (figure and figure.arrows) or overlays.arrows(problem, result.points, columns)
    return {
        "headline": (figure and figure.title) or scene.headline,
        "captions": pack_captions(result, named, colouring),
        "arrows": pack_arrows(result, arrows),
        "outlines": pack_outlines(result, outlined, colouring),
    }


def _state(
    result: MapRecord,
    scene: Scene,
    view: ViewSettings,
    held: list[int],
    selected: Mask,
    overlays: Overlays,
) -> State:
    """All that a page knows, with the held columns numbered anew from 0.

    Each part is named here, so that nothing gets in just because the widget has it.
    """
    keys: dict[Key, Key] = {position: place for place, position in enumerate(held)}
    keys |= {key: key for key in (None, ERROR, MISSING_CELLS, SEGMENTS, UNUSUAL)}
    if scene.groups is not None:
        keys[GROUPS] = GROUPS
    if isinstance(view["colour"], str):
        keys[view["colour"]] = view["colour"]

    wanted = view["x"], view["y"]
    spare = (held.index(p) for p in scene.best_axes(held) if p not in wanted)
    x, y = (held.index(p) if p is not None and p in held else next(spare, None) for p in wanted)
    rows, named = np.arange(scene.problem.size), view["segments"]
    if named is None and not scene.is_named_by_default(view["colour"]):
        named = False  # With None, a page writes the names if it has room for them.
    drawn = pack_result(result, share_kept(result.problem.distances, result.points))
    return {
        "_table": scene.describe(held),
        "_data": {
            "naming": keys.get(scene.naming, scene.naming),
            "names": None if scene.naming is None else scene.name_texts(rows),
            "colourings": {
                "null" if new is None else str(new): scene.colouring(old, result)
                for old, new in keys.items()
            },
            "axes": {str(place): scene.axis(position) for place, position in enumerate(held)},
            "groups": [],
            "segmentCount": None,
            "overlays": overlays,
            "rows": scene.rows(rows, held),
        },
        "_view": {
            **BLANK_VIEW,
            "colour": keys[view["colour"]],
            "linked": "map" if None in (x, y) else view["linked"],
            "x": y if x is None else x,
            "y": x if y is None else y,
            "linkedColour": keys.get(view["linkedColour"], ERROR),
            "segments": named,
            "arrows": view["arrows"],
            "outlines": view["outlines"],
        },
        "_frame": {**drawn, "serial": 0, "number": 0, "phase": "", "curve": b"", "fitness": ""},
        "_selection": {"bits": bits(selected), "origin": ""},
    }


def as_html(
    result: MapRecord,
    scene: Scene,
    view: ViewSettings,
    more: Sequence[int] = (),
    selected: Mask | None = None,
    figure: Figure | None = None,
) -> bytes:
    """`more` are the positions of columns to hold though they are neither measured nor shown."""
    size, instead = result.problem.size, "Save a CSV or a picture, or map fewer rows or columns."
    limits.require(size, limits.HTML_ROWS, "The row count of an HTML page", instead)
    held = held_columns(scene, view, more)
    limits.require(size * len(held), limits.HTML_CELLS, "Rows × columns in an HTML page", instead)

    selected = np.zeros(size, bool) if selected is None else selected
    drawn = _overlays(result, scene, view, held, figure)
    state, buffers = encode(_state(result, scene, view, held, selected, drawn))
    return _PAGE.substitute(
        title=escape(figure.title) if figure and figure.title else f"A map of {size:,} rows",
        style=asset("widget.css"),
        notices=escape(asset("NOTICES.txt")),
        state=state.replace("<", "\\u003c"),
        buffers=" ".join(base64.b64encode(buffer).decode() for buffer in buffers),
        bundle=base64.b64encode(asset("widget.js").encode()).decode(),
    ).encode()
