"""How a Comparison shows in a notebook: linked maps, and plain pictures for want of a kernel."""

from collections.abc import Mapping
from html import escape
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import publish_display_data

from mdswidget._util.hosts import Host, current_host
from mdswidget.charts import colours, display
from mdswidget.export.protocol import Message, Rival
from mdswidget.export.scene import BLANK_VIEW, Scene, pack_result
from mdswidget.run.record import MapRecord
from mdswidget.widget import still
from mdswidget.widget.messages import reply
from mdswidget.widget.model import Model
from mdswidget.widget.still import Output

Results = Mapping[Any, MapRecord]

_PICTURE_WIDTH = 170


class ComparisonView(Model):
    def __init__(self, scores: pd.DataFrame, results: Results) -> None:
        self._scene = scene = Scene(next(iter(results.values())).problem, names=False)
        view = BLANK_VIEW.copy()
        view["colour"] = colours.default_column(scene.problem)
        maps = {name: pack_result(r, scores["neighbors_kept"][name]) for name, r in results.items()}
        seconds = scores["seconds"].fillna(0)
        rivals = [
            Rival(method=name, error=error, seconds=time, map=maps.get(name))
            for name, error, time in zip(scores.index, scores["error"], seconds, strict=True)
        ]
        self._prepare()
        self._publish(
            {
                "_table": scene.describe(),
                "_data": scene.data(view),
                "_view": view,
                "_rivals": rivals,
            }
        )
        super().__init__()
        self.on_msg(self._receive)

    def _receive(self, _: object, message: Message, _buffers: object) -> None:
        if message["type"] == "command":
            reply(self.send, message["id"], lambda: None)
        elif message["type"] == "ask":
            reply(self.send, message["id"], lambda: self._answer(**message["arguments"]))

    def _answer(self, key: Any = None, positions: Any = None) -> object:
        """It is asked only for a colouring or for some rows."""
        scene = self._scene
        return (
            scene.colouring(key) if positions is None else scene.rows(np.array(positions, np.intp))
        )


def _pictures(scores: pd.DataFrame, results: Results) -> str:
    figures = []
    first = next(iter(results.values()))
    colouring = colours.named(first, None)
    for name, line in scores.iterrows():
        body = display.markup(line["error"])
        if name in results:
            png = display.picture(results[name], colouring)
            body = f"<small>{'<br>'.join(display.score_lines(line, results[name]))}</small><br>"
            body += display.image_tag(png, f"The map by {name}", _PICTURE_WIDTH)
        style = f"display:inline-block;vertical-align:top;width:{_PICTURE_WIDTH}px;margin:4px"
        figures.append(f'<div style="{style}"><b>{escape(str(name))}</b><br>{body}</div>')
    return f"<div>{''.join(figures)}<br>{display.legend(colouring)}</div>"


def _plain(scores: pd.DataFrame, results: Results) -> Output:
    html = _pictures(scores, results) if results else scores.to_html()
    return {"text/plain": repr(scores), "text/html": html}


def mimebundle(scores: pd.DataFrame, results: Results) -> Output | tuple[Output, Output]:
    """One output that holds both, with the metadata that Colab needs."""
    can_be_live = results and current_host() is not Host.SCRIPT
    live = ComparisonView(scores, results)._repr_mimebundle_() if can_be_live else None
    data, metadata = live or ({}, {})
    data |= _plain(scores, results)
    return (data, metadata) if metadata else data


def display_in_ipython(scores: pd.DataFrame, results: Results) -> None:
    if results and current_host() is not Host.SCRIPT:
        view = ComparisonView(scores, results)
        still.show(view, repr(scores), lambda: still.captioned(_pictures(scores, results)))
    else:
        publish_display_data(_plain(scores, results))
