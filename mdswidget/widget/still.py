"""A picture under each widget, which is what a reader with no kernel sees.

JupyterLab prefers a widget to any picture in the same output, even when the widget's model is gone.
So the picture is an output of its own, which js/src/loader.ts hides while the widget is live.
"""

import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from IPython.display import publish_display_data

from mdswidget._util.hosts import Host, current_host
from mdswidget.charts import display
from mdswidget.widget.answers import Answers
from mdswidget.widget.background import SLOW_POOL
from mdswidget.widget.model import Model
from mdswidget.widget.session import Session

Output = dict[str, Any]  # By MIME type

# Until a picture is redrawn, after a change at rest and during a run.
_RESTING_SECONDS, _PLAYING_SECONDS = 0.5, 5.0
_HINT = "Run this cell for the live widget."
# JupyterLab says "model not found" in bare text, and a view would be an element.
_HIDE_LOST_VIEW = (
    "<style>.jp-OutputArea-child:has(+ * .mds-still) > "
    ".jp-OutputArea-output:not(:has(*)) { display: none }</style>"
)


def show(model: Model, words: str, still: Callable[[], Output]) -> None:
    """Display a widget, and its picture where the output may be saved."""
    if model.comm is None:
        publish_display_data({"text/plain": f"{words} is closed. Its result can still be read."})
        return
    data, metadata = model._repr_mimebundle_() or ({}, {})
    publish_display_data(data | {"text/plain": words}, metadata)
    if current_host() in (Host.NOTEBOOK, Host.BATCH):
        _publish(model, still())


def _publish(model: Model, output: Output, *, update: bool = False) -> None:
    body = output.get("text/html", "")
    html = f'<div class="mds-still mds-still-{model._id}">{_HIDE_LOST_VIEW}{body}</div>'
    publish_display_data(
        {"text/plain": "", **output, "text/html": html},
        transient={"display_id": model._id},
        update=update,
    )


def captioned(html: str) -> Output:
    return {"text/html": f"{html}<div><small>{_HINT}</small></div>"}


class Still:
    """The picture of an MDSWidget. In a notebook it follows the widget, a moment behind."""

    def __init__(self, model: Model, session: Session) -> None:
        self._model, self._session = model, session
        self._timer: threading.Timer | None = None
        self._output = captioned("")
        self._following = False

    def show(self) -> None:
        show(self._model, repr(self._model), self._first)

    def _first(self) -> Output:
        player = self._session.player
        with player.lock:
            if current_host() is Host.BATCH:
                with suppress(Exception):  # The picture says why there is no map.
                    player.settled()
                return self._draw()
            player.viewers.expect()
            if not self._following:
                self._following = True
                self._model.observe(self._plan, ["_frame", "_status", "_view", "_data", "_notice"])
            self._plan()
        return self._output

    def _plan(self, _: object = None) -> None:
        """The caller holds the player's lock."""
        playing = self._session.player.state.playing
        if not self._following or (self._timer and playing):
            return
        if self._timer:
            self._timer.cancel()
        hurried = not playing or "image/png" not in self._output
        self._timer = threading.Timer(
            _RESTING_SECONDS if hurried else _PLAYING_SECONDS, self._on_time
        )
        self._timer.name, self._timer.daemon = "mdswidget-still", True
        self._timer.start()

    def _on_time(self) -> None:
        with suppress(RuntimeError):  # The process is ending.
            SLOW_POOL.submit(self._redraw, threading.current_thread()).result()

    def _redraw(self, timer: threading.Thread) -> None:
        """Pictures are drawn on one thread, so a slow one cannot land on a newer one."""
        player = self._session.player
        with player.lock:
            if self._timer is timer:
                self._timer = None
            # While the first frame is held, the run goes on with no news of it.
            unseen = player.viewers.awaited and player.state.playing
            if unseen and not player.timeline.ended:
                self._plan()
        output = self._draw()
        if self._following and output != self._output:
            self._output = output
            _publish(self._model, output, update=True)

    def _draw(self) -> Output:
        """The map on screen, or the furthest that a run in progress has got, as `result` has it."""
        session, player = self._session, self._session.player
        with player.lock:
            state, generation = player.state, player.shown
            if state.playing:
                generation = player.timeline.latest(player.timeline.reached, generation)
            if generation is None:
                return captioned(display.markup(str(state.error or "")))
            answers, view = Answers.of(session, generation), session.work.view
        result = answers.result
        colouring = answers.scene.coloured(view["colour"], result)
        png = display.picture(result, colouring)
        image = display.image_tag(png, f"A map of {result.problem.size:,} rows")
        stage = [f"unfinished, at generation {generation.number:,}"] * bool(generation.remaining)
        return {
            **display.described(result, colouring, png, image, [*stage, _HINT]),
            "text/plain": " ".join([*display.fit_texts(result), *stage]),
        }

    def remove(self) -> None:
        with self._session.player.lock:
            following, self._following = self._following, False
            if self._timer:
                self._timer.cancel()
        if following and not sys.is_finalizing():  # A kernel that ends closes every widget.
            _publish(self._model, {}, update=True)
