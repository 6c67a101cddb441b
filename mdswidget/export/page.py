"""One HTML file that shows a map with no kernel and no network."""

import base64
from html import escape
from string import Template

import numpy as np

from mdswidget import limits
from mdswidget.arrays import Mask
from mdswidget.charts.colours import ERROR
from mdswidget.embedding import Embedding
from mdswidget.export.bundle import asset, encode
from mdswidget.export.scene import Payload, Scene, bits, pack_points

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


def frame_of(result: Embedding) -> Payload:
    """A finished map in the shape of one of the widget's frames."""
    unit = result.problem.distances.unit
    return {
        "xy": pack_points(result.points / unit),
        "unit": unit,
        "stress": result.stress,
        "estimate": result.stress_is_estimate,
    }


def as_html(result: Embedding, scene: Scene, view: Payload, selected: Mask | None = None) -> bytes:
    size, instead = result.problem.size, "Save a CSV or a picture, or map fewer rows or columns."
    limits.require(size, limits.HTML_ROWS, "The row count of an HTML page", instead)
    cells = size * len(result.problem.columns)
    limits.require(cells, limits.HTML_CELLS, "Rows × columns in an HTML page", instead)

    data = scene.data(view, whole=True)
    data["colourings"][ERROR] = scene.colouring(ERROR, result)
    state, buffers = encode(
        {
            "_table": scene.describe(),
            "_data": data,
            "_frame": frame_of(result),
            "_view": {**view, "rotation": 0, "flipped": False},
            "_selection": {"bits": bits(np.zeros(size, bool) if selected is None else selected)},
        }
    )
    return _PAGE.substitute(
        title=f"A map of {size:,} rows",
        style=asset("widget.css"),
        notices=escape(asset("NOTICES.txt")),
        state=state.replace("<", "\\u003c"),
        buffers=" ".join(base64.b64encode(buffer).decode() for buffer in buffers),
        bundle=base64.b64encode(asset("widget.js").encode()).decode(),
    ).encode()
