"""A run in the background. One thread makes generations ahead of the screen; another shows them.

Every command calls off both threads and starts new ones, so none outlives its work and a late
result can never land on a newer run. The caller holds `lock` for every method.
"""

import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from mdswidget._util.arrays import Points
from mdswidget._util.threads import CancelledError, cancellable
from mdswidget.generation import Generation
from mdswidget.run.changes import Setup
from mdswidget.widget.background import return_freed_pages
from mdswidget.widget.timeline import Timeline
from mdswidget.widget.viewers import Viewers

_POLL_SECONDS = 0.05
_MOST_FRAMES_A_SECOND = 75  # Waits run late, so this keeps a 60 Hz screen supplied.
# While playing, an exact generation is worth making again if a kept one is this near.
_MOST_REMADE = 16
_LEAST_LEAD, _LEAD_SECONDS = 100, 20
_STEADY_SPEED, _TOP_SPEED = 4.0, 250.0
_RUN_SECONDS = 40  # Long enough for a class to watch AGP at work

Snapshot = tuple[Generation, Points, float]


class Mode(Enum):
    SEEKING = auto()  # On the way to a generation, to rest there
    RESTING = auto()
    PLAYING = auto()
    RUSHING = auto()  # Playing, and Python has asked for the end, so the engine does not wait
    FAILED = auto()


class RunState(NamedTuple):
    mode: Mode
    number: int  # The generation on screen, or the one that is on its way
    error: Exception | None = None

    @property
    def playing(self) -> bool:
        return self.mode in (Mode.PLAYING, Mode.RUSHING)

    @property
    def busy(self) -> bool:
        return self.mode not in (Mode.RESTING, Mode.FAILED)


def _unless(stop: threading.Event) -> None:
    """End the calling thread if its work was called off."""
    if stop.is_set():
        raise CancelledError


class Player:
    def __init__(self) -> None:
        self.lock, self.viewers = threading.Condition(), Viewers()
        self.state = RunState(Mode.RESTING, 0)
        self.shown: Generation | None = None
        self.chosen_speed: float | None = None
        # The threads call the first under the lock, and then the second, users' code, without it.
        self.draw: Callable[[Snapshot | None], None] = lambda _: None
        self.announce: Callable[[], None] = lambda: None
        self._timeline: Timeline | None = None
        self._stop = threading.Event()
        self._presenter: threading.Thread | None = None
        self._observer_failure = ""

    @property
    def loaded(self) -> bool:
        """False until a question about the table, which is the state's error, is answered."""
        return self._timeline is not None

    @property
    def timeline(self) -> Timeline:
        if self._timeline is None:
            raise self.state.error or RuntimeError("The widget has no table.")
        return self._timeline

    @property
    def setup(self) -> Setup:
        """What is in force on the screen."""
        return self.timeline.setup_after(self.state.number)

    @property
    def speed(self) -> float:
        """Generations a second."""
        if self.chosen_speed or not self.loaded:
            return self.chosen_speed or _STEADY_SPEED
        if self.setup.method != "agp":
            return _STEADY_SPEED
        return min(
            max(_STEADY_SPEED, self.setup.options.settings().generations / _RUN_SECONDS), _TOP_SPEED
        )

    @property
    def position(self) -> int:
        """The generation that a command from Python acts on."""
        end_was_read = self.state.mode is Mode.RUSHING and self.timeline.ended
        ahead = end_was_read or (self.state.playing and not self.viewers.views)
        return max(self.timeline.reached, self.state.number) if ahead else self.state.number

    def load(self, timeline: Timeline, number: int, *, play: bool) -> None:
        """Take up another run, which `wake` starts."""
        self.halt()
        self._timeline, self.shown = timeline, None
        self.state = RunState(Mode.PLAYING if play else Mode.SEEKING, number)

    def go(self, number: int, *, play: bool) -> None:
        """Show a generation, making it if need be, and perhaps play on from it."""
        timeline = self.timeline
        self.halt()
        if self.shown is not None and self.shown.number > timeline.reached:
            self.shown = None
        number = min(number, timeline.reached) if timeline.ended else number
        self.state = RunState(Mode.PLAYING if play else Mode.SEEKING, number)
        self._stop = threading.Event()
        self._launch(self._make, "engine")
        self._presenter = self._launch(self._present, "player")

    def switch(self, branch: Timeline, number: int, *, play: bool) -> None:
        """Go on in a branch of the run, whose generations up to `number` are the same."""
        self._timeline = branch
        self.go(number, play=play)

    def fail(self, error: Exception) -> None:
        self.state = RunState(Mode.FAILED, self.shown.number if self.shown else 0, error)
        self.halt()

    def halt(self) -> None:
        self._stop.set()
        self.lock.notify_all()

    def sleep(self) -> None:
        """Stop working and let go of memory. `wake` goes on where this left off."""
        self.halt()
        if self.loaded:
            self.timeline.release(self.shown)
        if not self.viewers.views:
            return_freed_pages()

    def wake(self) -> None:
        if self._stop.is_set() and self.state.busy:
            self.go(self.state.number, play=self.state.playing)

    def close(self) -> None:
        """Stay for good at the furthest generation made, or at the one where the run was paused."""
        if self.state.busy:
            reached = self.timeline.reached
            number = reached if self.state.playing else min(self.state.number, reached)
            self.shown = self.timeline.latest(number) or self.shown
            mode = Mode.RESTING if self.shown else Mode.SEEKING
            self.state = RunState(mode, self.shown.number if self.shown else 0)
        self.viewers.leave(*self.viewers.views)
        self.sleep()

    def settled(self) -> Generation:
        """Wait for the end of a run in progress, or for the generation asked for, and give it."""
        # An observer may ask from the thread that plays, which cannot wait for itself.
        ahead = self.viewers.possible or threading.current_thread() is self._presenter
        ahead = ahead or bool(self.viewers.views)
        while True:
            if self.state.error is not None:
                raise self.state.error
            if self.shown is not None and self.state.mode is Mode.RESTING:
                return self.shown
            self.wake()
            if self.state.mode is Mode.PLAYING:
                self.state = self.state._replace(mode=Mode.RUSHING)
                self.lock.notify_all()
            last = self.timeline.latest(self.timeline.reached)
            if self.state.playing and ahead and last and self.timeline.is_end(last.number):
                return last
            self.lock.wait(_POLL_SECONDS)

    def _launch(
        self, work: Callable[[threading.Event, Timeline], None], name: str
    ) -> threading.Thread:
        stop, timeline = self._stop, self.timeline

        def guarded() -> None:
            try:
                with suppress(CancelledError), cancellable(stop):
                    work(stop, timeline)
            except Exception as error:
                with self.lock:
                    if not stop.is_set():
                        self.fail(error)
                        self.draw(None)
                self._announce()
            with self.lock:
                # Work that was called off may have brought back what `sleep` let go of.
                if stop is self._stop and stop.is_set() and not self.viewers.views:
                    timeline.release(self.shown)
                    return_freed_pages()

        thread = threading.Thread(target=guarded, name=f"mdswidget-{name}", daemon=True)
        thread.start()
        return thread

    def _announce(self) -> None:
        """An observer's failure is not the run's. One that fails at every frame is printed once."""
        try:
            self.announce()
        except Exception as error:
            if error is not self.state.error and repr(error) != self._observer_failure:
                self._observer_failure = repr(error)
                traceback.print_exception(error)

    def _wait(self, stop: threading.Event, until: Callable[[], bool]) -> None:
        while not stop.is_set() and not until():
            self.lock.wait(_POLL_SECONDS)
        _unless(stop)

    def _remade(self, stop: threading.Event, timeline: Timeline, number: int) -> Generation:
        with self.lock:
            known, changes = timeline.latest(number, self.shown), timeline.changes
            _unless(stop)
        for generation in (known or timeline.begin()).onward(changes):
            _unless(stop)
            if generation.number == number:
                break
        return generation

    def _make(self, stop: threading.Event, timeline: Timeline) -> None:
        with self.lock:
            _unless(stop)
            goal, reached = None if self.state.playing else self.state.number, timeline.reached
            if timeline.ended or (goal is not None and goal <= reached):
                return
        made = None if reached < 0 else self._remade(stop, timeline, reached)
        while goal is None or timeline.reached < goal:
            made = made.next(timeline.changes.get(made.number)) if made else timeline.begin()
            if made is not None:
                _ = made.record  # Worked out before the lock is taken.
            with self.lock:
                _unless(stop)
                timeline.append(made)
                # Waking a screen that has more to show would only slow both.
                starved = self.shown is None or self.shown.number + 1 == timeline.reached
                if timeline.ended or starved or goal == timeline.reached:
                    self.lock.notify_all()
                if timeline.ended:
                    return
                self._wait(stop, lambda: not self._far_ahead)

    @property
    def _far_ahead(self) -> bool:
        """Whether to leave the cores to the browser."""
        lead = self.timeline.reached - self.state.number
        watched = self.state.mode is Mode.PLAYING and bool(self.viewers.views)
        return watched and lead > _LEAST_LEAD and lead > _LEAD_SECONDS * self.speed

    def _present(self, stop: threading.Event, timeline: Timeline) -> None:
        with self.lock:
            self._wait(stop, lambda: timeline.ended or timeline.reached >= self.state.number)
            number = min(self.state.number, timeline.reached)
        while True:
            generation = self._remade(stop, timeline, number)
            began = time.monotonic()
            snapshot = None if generation is self.shown else (generation, *generation.snapshot())
            with self.lock:
                _unless(stop)
                resting = not self.state.playing or timeline.is_end(number)
                self.state = RunState(
                    Mode.RESTING if resting else self.state.mode, generation.number
                )
                self.shown = generation
                self.draw(snapshot)
                if resting and not self.viewers.views and not self.viewers.awaited:
                    timeline.release(generation)
                self.lock.notify_all()
            self._announce()
            if resting:
                return
            with self.lock:
                number = self._next_number(stop, timeline, number, began)

    def _next_number(
        self, stop: threading.Event, timeline: Timeline, last: int, began: float
    ) -> int:
        """Wait until another frame is due and welcome, and say which generation it is."""
        viewers = self.viewers
        if viewers.awaited:
            self._wait(stop, lambda: not viewers.awaited)
            began = time.monotonic()
        self._wait(stop, lambda: timeline.ended or timeline.reached > last)
        if not viewers.views:
            self._wait(stop, lambda: timeline.ended or viewers.ready)
            return timeline.reached
        while (early := began + 1 / min(self.speed, _MOST_FRAMES_A_SECOND) - time.monotonic()) > 0:
            self.lock.wait(min(early, _POLL_SECONDS))
            _unless(stop)
        self._wait(stop, lambda: viewers.ready)
        due = min(last + max(1, round((time.monotonic() - began) * self.speed)), timeline.reached)
        kept = timeline.latest(due)
        if kept is not None and kept.number > last and due - kept.number > _MOST_REMADE:
            return kept.number
        return due
