"""The user's work and its run, and what each control does to them. The caller holds the lock."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from mdswidget._util.arrays import Rows
from mdswidget.analysis.segments import MOST_SEGMENTS, segments_of
from mdswidget.export.protocol import COMMANDS
from mdswidget.export.scene import Names, Scene
from mdswidget.run import options as checks
from mdswidget.run.changes import Effect, Setup, effect_of
from mdswidget.run.options import READING
from mdswidget.table import AmbiguousColumnError
from mdswidget.widget.curves import EarlierRuns
from mdswidget.widget.groups import group_names
from mdswidget.widget.history import History, Run, Step
from mdswidget.widget.player import Player
from mdswidget.widget.timeline import Timeline
from mdswidget.widget.user_table import UserTable, read
from mdswidget.widget.work import Change, Work, checked_names


@dataclass(eq=False)
class Session:
    """While a question about the table is open there is no run, and the player raises it."""

    table: UserTable
    work: Work
    whole: Setup | None = None  # Of all the rows, once some have been left out
    history: History = field(default_factory=History)
    first_color: Hashable | None = None
    autorun: bool = True
    player: Player = field(default_factory=Player)
    earlier: EarlierRuns = field(default_factory=EarlierRuns)
    at: int | None = None  # During a command, the generation on a playing browser's screen
    selected_by: str = ""
    # Why the last command failed, and the change of options that raised a question.
    refusal: Exception | None = None
    refused: Change = field(default_factory=dict)
    _scene: tuple[tuple[object, ...], Scene] | None = None

    def open(self, setup: Setup | AmbiguousColumnError) -> None:
        with self.player.lock:
            if isinstance(setup, AmbiguousColumnError):
                self.player.fail(setup)
                return
            scene = Scene(setup.problem, self.work.names)
            _ = scene.naming  # Raises for an unknown column.
            view = scene.first_view(self.first_color, self.work.view)
            timeline = Timeline(setup, self.work.changes)
            work = replace(self.work, options=setup.options, changes=timeline.changes, view=view)
            self.restore(work, Run(timeline, 0, self.autorun))

    def restore(self, work: Work, run: Run) -> None:
        """Take up some work, whose run waits for `player.wake`."""
        if work.rows is not self.work.rows:
            self.earlier.clear()
        if work.rows is None:  # The facts beside a matrix are an option.
            self.table = self.table._replace(
                frame=run.timeline.setup_after(run.number).problem.frame
            )
        self.work, self.selected_by = work, ""
        self.player.load(run.timeline, run.number, play=run.playing)

    @property
    def options(self) -> checks.Options:
        return self.player.setup.options if self.player.loaded else self.work.options

    @property
    def last_options(self) -> checks.Options:
        """With the changes that were made later than the generation on screen."""
        return self.player.timeline.last_setup.options if self.player.loaded else self.work.options

    @property
    def scene(self) -> Scene:
        problem = self.player.setup.problem
        key = problem, self.work.names, self.work.groups, self.work.segment_count
        if self._scene is None or any(a is not b for a, b in zip(key, self._scene[0], strict=True)):
            work, index = self.work, self.table.frame.index
            rows = slice(None) if work.rows is None else work.rows
            names = work.names.iloc[rows] if isinstance(work.names, pd.Series) else work.names
            groups = group_names(work.groups, index).iloc[rows] if work.groups else None
            outer = None if work.rows is None else (self.of_all_rows.problem, work.rows)
            self._scene = key, Scene(problem, names, groups, outer, work.segment_count)
        return self._scene[1]

    @property
    def mapped(self) -> Rows:
        """Where the rows on the map stand in the whole table."""
        return self.work.mapped(len(self.table.frame))

    @property
    def of_all_rows(self) -> Setup:
        return (
            self.whole
            if self.whole and self.work.rows is not None
            else self.player.timeline.last_setup
        )

    @property
    def _here(self) -> int:
        if self.at is None:
            return self.player.position
        return max(0, min(self.at, self.player.timeline.reached))

    @COMMANDS.add
    def run(self) -> None:
        player = self.player
        if not player.state.playing:
            player.go(0 if player.timeline.is_end(self._here) else self._here, play=True)

    @COMMANDS.add
    def pause(self) -> None:
        if self.player.state.playing or self.at is not None:
            # Reading `result` runs the engine to its end, but a viewer sees only this far.
            watched = self.player.viewers.views and self.at is None
            self.player.go(self.player.state.number if watched else self._here, play=False)

    def interrupt(self) -> None:
        """Pause at a generation that exists, even if a later one was asked for."""
        self.seek(min(self._here, self.player.timeline.reached))

    @COMMANDS.add
    def step(self, count: int = 1) -> None:
        self.seek(self._here + count)

    @COMMANDS.add
    def seek(self, number: int) -> None:
        self.player.go(max(0, number), play=False)

    @COMMANDS.add
    def reset(self) -> None:
        """Changes that were made later than the generation on screen count too."""
        self._start_over(self.player.timeline.last_setup, play=False)

    @COMMANDS.add
    def speed(self, value: float | None) -> None:
        self.player.chosen_speed = (
            None if value is None else checks.number("speed", value, float, 0.1, 1_000_000)
        )

    def change(self, change: Change, *, again: bool = False) -> None:
        """A change that is made `again`, within one drag, joins the last step for Undo."""
        if self.player.loaded:
            try:
                wanted = self.player.timeline.revised(self._here, change)
                self._change_run(wanted, again=again)
            except AmbiguousColumnError:
                self.refused = change
                raise
            return
        options = self.options.changed(change)
        table, setup = read(self.table.source, options)
        self.edit(options=options, names=checked_names(self.work.names, table.frame.index))
        self.table = table._replace(given=self.table.given)
        self.open(setup)
        self.player.wake()

    def _change_run(self, setup: Setup, *, again: bool) -> None:
        player, timeline = self.player, self.player.timeline
        number = min(self._here, max(timeline.reached, 0))
        changed = setup.options.differences(timeline.setup_after(number).options)
        if not changed:
            return
        if self._take_other_facts(setup):
            return
        action = _in_words(changed)
        if not again or self.history.last_action != action or self.history.undone:
            self.record(action, with_run=True)
        effect, finished = effect_of(changed), timeline.is_end(number)
        play = player.state.playing or finished or self.at is not None or bool(player.state.error)
        goes_on = Effect.GOES_ON in effect
        if Effect.STARTS_OVER in effect or number == 0 or (finished and not goes_on):
            self._start_over(setup, play=play)
            return
        if timeline.ended and not finished and not goes_on:
            self.earlier.remember(timeline, timeline.reached)
        branch = timeline.branched(number, setup)
        self.edit(changes=branch.changes)
        # A paused map takes one step, so that its STRESS is under the distances now on show.
        player.switch(branch, number + (Effect.RESCORES in effect and not play), play=play)
        timeline.thin(number)

    def _take_other_facts(self, setup: Setup) -> bool:
        """Whether a matrix got facts of other columns. The view counts on those of one run."""
        old, new = self.player.setup.problem.frame, setup.problem.frame
        is_alike = old.columns.equals(new.columns) or old.shape[1] == new.shape[1] == 1
        if self.work.rows is None:
            self.table = self.table._replace(frame=new)
        elif not is_alike:
            raise ValueError("Bring back all the rows before giving other facts.")
        if not is_alike:
            turn = {"rotation": self.work.view["rotation"], "flipped": self.work.view["flipped"]}
            names = self.work.names if isinstance(self.work.names, pd.Series | bool) else None
            self.edit(view={**Scene(setup.problem).first_view(None), **turn}, names=names)
            self._start_over(setup, play=True)
            self.history, self.whole = History(), None
        return not is_alike

    def _start_over(self, setup: Setup, *, play: bool) -> None:
        timeline = self.player.timeline
        self.earlier.remember(timeline, timeline.reached if timeline.ended else self._here)
        self.edit(options=setup.options, changes={})
        timeline.release(self.player.shown)
        self.player.load(Timeline(setup, {}), 0, play=play)
        self.player.wake()

    def edit(self, **parts: Any) -> None:
        self.work = replace(self.work, **parts)

    def set_view(self, change: Mapping[str, object]) -> None:
        self.edit(view={**self.work.view, **change})

    def show_segments(self, wanted: bool | int | None) -> None:
        """A number cuts the table into so many. None names them if they are clear."""
        is_count = not isinstance(wanted, bool | np.bool_ | None)
        count = checks.number("segments", wanted, int, 1, MOST_SEGMENTS) if is_count else None
        if count and self.player.loaded:
            segments_of(self.player.setup.problem, count)  # Raises if the rows are too much alike.
        self.edit(segment_count=count)
        self.set_view({"segments": None if count or wanted is None else bool(wanted)})

    def set_names(self, names: Names) -> None:
        _ = replace(self.scene, names=names).naming  # Raises for an unknown column.
        self.edit(names=names)

    def _step(self, action: str, *, with_run: bool) -> Step:
        if not with_run:
            return Step(action, self.work)
        player = self.player
        playing = player.state.playing and not player.timeline.is_end(self._here)
        return Step(action, self.work, Run(player.timeline, self._here, playing))

    def record(self, action: str, *, with_run: bool = False) -> None:
        self.history.record(self._step(action, with_run=with_run))

    @COMMANDS.add
    def undo(self) -> None:
        if self.history.past:
            self._go_to(self.history.past.pop(), self.history.undone)

    @COMMANDS.add
    def redo(self) -> None:
        if self.history.undone:
            self._go_to(self.history.undone.pop(), self.history.past)

    def _go_to(self, step: Step, way_back: list[Step]) -> None:
        """The names, the view and the number of segments of the same rows stay as they are."""
        way_back.append(self._step(step.action, with_run=bool(step.run)))
        if step.run:
            self.player.sleep()
            now, then = self.work, step.work
            count = (now if now.rows is then.rows else then).segment_count
            self.restore(
                replace(then, names=now.names, view=now.view, segment_count=count), step.run
            )
            self.player.wake()
        else:
            self.edit(selected=step.work.selected, groups=step.work.groups)
            self.selected_by = ""


def _in_words(changed: Change) -> str:
    if changed.keys() & (READING - {"metric"}):
        return "the change of columns"
    return f"the change of {next(iter(changed)).replace('_', ' ')}"
