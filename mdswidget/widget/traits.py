"""The widget's public traits. The session holds the truth: they reflect it, and write through."""

import threading
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
import pandas as pd
import traitlets

from mdswidget._util.arrays import Rows
from mdswidget.embedding import Embedding
from mdswidget.export.scene import Names
from mdswidget.run.options import DEFAULTS, number
from mdswidget.widget.curves import resolved
from mdswidget.widget.model import Model
from mdswidget.widget.selecting import select
from mdswidget.widget.session import Session
from mdswidget.widget.work import checked_names, checked_positions

_reflecting = threading.local()


class Reflected[Value](traitlets.TraitType[Value, Value | None]):
    def get(self, widget: Any, cls: object = None) -> Any:
        return widget._reflected.get(self.name)

    def set(self, widget: Any, value: Value | None) -> None:
        # A link hands back the value that it was just given.
        if getattr(_reflecting, "now", None) != (widget, self.name):
            with widget._acting() as session:
                _write(session, str(self.name), value)


class Traits(Model):
    label = Reflected[Hashable | list[Hashable] | pd.Series | pd.DataFrame]()
    columns = Reflected[list[Hashable] | None]()
    kinds = Reflected[Mapping[Hashable, object] | None]()
    missing = Reflected[Mapping[Hashable, object] | None]()
    weights = Reflected[Mapping[Hashable, float] | str | None]()
    metric = Reflected[str | Callable[..., Any]]()
    similarity = Reflected[str | None]()
    method = Reflected[str]()
    refine = Reflected[bool]()
    fitness = Reflected[str]()
    focus = Reflected[float]()
    init = Reflected[pd.DataFrame | Embedding | None]()
    population = Reflected[int]()
    elite = Reflected[int]()
    mutation_rate = Reflected[float]()
    mutation_radius = Reflected[float]()
    generations = Reflected[int]()
    group_size = Reflected[int]()
    neighbors = Reflected[int]()
    supervision = Reflected[float]()
    seed = Reflected[int]()

    color = Reflected[Hashable](help="The column that colours the points.")
    names = Reflected[Names](
        help="The column that labels the points, True for the index, or False."
    )
    segments = Reflected[bool | int | None](
        help="Whether the segments' names are written, or how many there are. None: if clear."
    )
    arrows = Reflected[bool](help="Whether the columns' arrows are drawn.")
    outlines = Reflected[bool](help="Whether the groups of the colours are outlined.")
    speed = Reflected[float](help="Generations played in a second.")
    rotation = Reflected[float](help="Degrees by which the map is turned, anticlockwise.")
    flipped = Reflected[bool](help="Whether the map is flipped left to right.")
    selected = Reflected[list[int]](help="The positions of the selected rows.")
    generation = Reflected[int](help="The number of the generation on screen.")
    running = Reflected[bool](help="Whether the run is playing.")

    _session: Session
    _draw: Callable[[], None]
    _reflected: Mapping[str, object] = {}
    _reflected_selection: Rows | None = None

    @contextmanager
    def _acting(self) -> Iterator[Session]:
        """Lend the session, and then bring the screen and the traits up to date."""
        if self.comm is None:
            raise RuntimeError("This widget is closed. Its result and selection can still be read.")
        with self._session.player.lock:
            yield self._session
            self._session.refusal = None
            self._draw()
        self._reflect()

    def _public_state(self) -> dict[str, Any]:
        return dict(self._reflected)

    def _reflect(self) -> None:
        with self._session.player.lock:
            old, values, selected = (
                self._reflected,
                _read(self._session),
                self._session.work.selected,
            )
            if selected is not self._reflected_selection:
                self._reflected_selection, values["selected"] = selected, selected.tolist()
            changed = {name: new for name, new in values.items() if not _same(old.get(name), new)}
            self._reflected = {**old, **changed}
        # Observers are users' code, so they run with the lock free and every trait already set.
        # The stack tells of every change, even after an observer has raised.
        with ExitStack() as stack:
            for name, new in reversed(changed.items()):
                stack.callback(self._tell, name, old.get(name), new)

    def _tell(self, name: str, old: object, new: object) -> None:
        if self._reflected[name] is not new:
            return  # An earlier observer or another thread has set it since, and told of that.
        outer, _reflecting.now = getattr(_reflecting, "now", None), (self, name)
        try:
            self.notify_change(
                traitlets.Bunch(name=name, old=old, new=new, owner=self, type="change")
            )
        finally:
            _reflecting.now = outer


def _same(old: object, new: object) -> bool:
    is_plain = type(old) is type(new) and not isinstance(new, pd.Series | pd.DataFrame)
    return old is new or (is_plain and old == new)


def _read(session: Session) -> dict[str, object]:
    player, view, key = session.player, session.work.view, session.work.view["colour"]
    # Copies, so that editing one in place and assigning it back is seen as a change.
    return {
        name: value.copy() if isinstance(value, dict | list) else value
        for name, value in resolved(session.options).items()
    } | {
        "color": player.setup.problem.columns[key].name if isinstance(key, int) else key,
        "init": session.options.init and session.options.init.coords,
        "names": session.work.names,
        "segments": session.work.segment_count or view["segments"],
        "arrows": view["arrows"],
        "outlines": view["outlines"],
        "speed": player.speed,
        "rotation": view["rotation"],
        "flipped": view["flipped"],
        "generation": player.state.number,
        "running": player.state.playing,
    }


def _write(session: Session, name: str, value: Any) -> None:
    match name:
        case "color":
            session.set_view({"colour": session.scene.key_of(value)})
        case "names":
            session.set_names(checked_names(value, session.table.frame.index))
        case "speed":
            session.speed(value)
        case "rotation":
            session.set_view({name: number(name, value, float, -360, 360)})
        case "segments":
            session.show_segments(value)
        case "flipped" | "arrows" | "outlines":
            session.set_view({name: bool(value)})
        case "selected":
            select(session, checked_positions(name, value, len(session.table.frame)))
        case "generation" if value != session.player.state.number:
            session.seek(number(name, value, int, 0, np.inf))
        case "running":
            session.run() if value else session.pause()
        case _ if name in DEFAULTS and not _same(resolved(session.options)[name], value):
            session.change({name: value})
