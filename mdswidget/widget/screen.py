"""Puts a session into the model's state. It only reads the session."""

from collections.abc import Callable

import numpy as np

from mdswidget.export.protocol import Notice, State
from mdswidget.export.scene import Scene, bits, pack_map
from mdswidget.measure.vector.moving import descend
from mdswidget.run.problem import Problem
from mdswidget.table import AmbiguousColumnError
from mdswidget.widget.controls import controls
from mdswidget.widget.curves import fitness_name, thinned
from mdswidget.widget.player import Snapshot
from mdswidget.widget.session import Session
from mdswidget.widget.work import Work

_OUT_OF_MEMORY = "The run ran out of memory. Try fewer rows or a smaller population."


class Screen:
    def __init__(self, session: Session, publish: Callable[[State], None]) -> None:
        self._session, self._publish = session, publish
        self._drawn: tuple[Work, Problem] | None = None

    def draw(self, snapshot: Snapshot | None = None) -> None:
        """The caller holds the lock. What has not changed is not sent again."""
        session, player, state = self._session, self._session.player, State()
        if snapshot is not None:
            generation, points, stress = snapshot
            drawn = pack_map(generation.problem, generation.options, points, stress)
            if generation.options.is_ordinal:
                drawn["stress1"] = float(player.timeline.curve[generation.number][0])
            state["_frame"] = {
                **drawn,
                "serial": player.viewers.sending(len(drawn["xy"])),
                "number": generation.number,
                "phase": generation.phase,
                "curve": thinned(player.timeline, generation.number),
                "fitness": fitness_name(generation.options),
            }
        elif player.state.error and player.shown is None:
            state["_frame"] = None  # The map on screen is another run's.
        # A failed run stays failed, and there is no widget behind a first question.
        error = session.refusal or player.state.error
        state["_notice"] = _notice(error, passing=error is session.refusal) if error else None
        self._publish(
            state | self._work(session.work, session.scene) | self._run()
            if player.loaded
            else state
        )

    def _work(self, work: Work, scene: Scene) -> State:
        then, problem = self._drawn or (None, None)
        self._drawn, state = (work, scene.problem), State()
        other_rows = then is None or work.rows is not then.rows
        if scene.problem is not problem:
            state["_table"] = scene.describe()
        renamed = then is None or work.names is not then.names or work.groups is not then.groups
        recut = then is None or work.segment_count != then.segment_count
        if other_rows or renamed or recut or (problem and _reread(problem, scene.problem)):
            state["_data"] = scene.data(work.view)
        if other_rows or (then and work.selected is not then.selected):
            mask = work.mask(len(self._session.table.frame))
            state["_selection"] = {"bits": bits(mask), "origin": self._session.selected_by}
        return {**state, "_view": work.view}

    def _run(self) -> State:
        session, player = self._session, self._session.player
        (options, problem), shown, now = player.setup, player.shown, player.state
        ahead = shown.number + shown.remaining_under(options) if shown else 0
        return {
            "_controls": controls(options, player.setup.method, player.speed),
            "_earlier": session.earlier.describe(player.timeline, options),
            "_status": {
                "playing": now.playing,
                "target": None if now.playing else now.number,
                "last": player.timeline.reached
                if player.timeline.ended
                else max(ahead, now.number),
                "compiling": now.busy and not vars(descend)["overloads"] and options.refine,
                "leftOut": len(session.table.frame) - problem.size,
                "undo": session.history.last_action,
                "redo": next((step.action for step in session.history.undone[-1:]), ""),
            },
        }


def _reread(before: Problem, after: Problem) -> bool:
    gaps = before.distances.missing_cells, after.distances.missing_cells
    return before is not after and (before.columns != after.columns or not np.array_equal(*gaps))


def _notice(error: Exception, *, passing: bool) -> Notice:
    if isinstance(error, AmbiguousColumnError):
        answers = [remedy.label for remedy in error.remedies]
        return {"text": error.question, "answers": answers, "passing": passing}
    words = _OUT_OF_MEMORY if isinstance(error, MemoryError) else str(error) or type(error).__name__
    return {"text": words, "answers": [], "passing": passing}
