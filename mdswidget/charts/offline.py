"""Altair charts that display with no network, where Altair's own renderer fetches Vega from it.

They hand the chart to the Vega that JupyterLab and VS Code carry, with a PNG for other readers.
"""

import sys
from contextlib import suppress
from typing import Any

import altair as alt
from altair.vegalite.v6.display import png_renderer

from mdswidget._util.hosts import Host, current_host

# JupyterLab 4 knows no later type, and these charts use nothing that is new in Vega-Lite 6.
_VEGA_LITE = "application/vnd.vegalite.v5+json"


class _Offline:
    """Altair's operators make charts of its own classes, so they are taken up again here."""

    def _repr_mimebundle_(self: Any, *given: Any, **named: Any) -> Any:
        usual, host = super()._repr_mimebundle_, current_host()  # type: ignore[misc]
        # marimo has its own Vega, and Colab has none but is never offline.
        if (
            alt.renderers.active != "default"
            or host is Host.MARIMO
            or "google.colab" in sys.modules
        ):
            return usual(*given, **named)
        chart = self.to_dict(context={"pre_transform": False})
        shown: Any = {}, {}
        with suppress(ImportError, ValueError):  # Pictures need vl-convert, which is optional.
            shown = png_renderer(chart)
        picture, metadata = shown
        if host is Host.BATCH and not picture:
            return usual(*given, **named)  # A report would show no Vega-Lite at all.
        return {_VEGA_LITE: chart, **picture, "text/plain": repr(self)}, metadata

    def __add__(self, other: Any) -> Any:
        return offline(super().__add__(other))  # type: ignore[misc]

    def __or__(self, other: Any) -> Any:
        return _joined(super().__or__(other))  # type: ignore[misc]

    def __and__(self, other: Any) -> Any:
        return _joined(super().__and__(other))  # type: ignore[misc]


class Chart(_Offline, alt.Chart): ...


class LayerChart(_Offline, alt.LayerChart): ...


class ConcatChart(_Offline, alt.ConcatChart): ...


class HConcatChart(_Offline, alt.HConcatChart): ...


class VConcatChart(_Offline, alt.VConcatChart): ...


_CLASSES = {kind.__bases__[1]: kind for kind in _Offline.__subclasses__()}


def _joined(chart: Any) -> Any:
    """Colours go by code, so a shared legend would name one map's colours by the other's labels."""
    apart = dict.fromkeys(["color", "fill", "stroke"], "independent")
    return offline(chart.resolve_scale(**apart))


def offline[AnyChart](chart: AnyChart) -> AnyChart:
    """Make a new chart display offline. Its copies, as from `properties`, do too."""
    object.__setattr__(chart, "__class__", _CLASSES.get(type(chart), type(chart)))
    return chart
