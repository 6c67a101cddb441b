"""Work shared between the cores, in tasks short enough to be interrupted.

Numba's own `parallel=True` aborts the process when two threads enter it, as two widgets would.
"""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from contextvars import ContextVar, copy_context
from functools import cache, partial
from queue import SimpleQueue
from typing import Any

import numba

# pyarrow and scikit-learn import these on first use, which fails once the main thread has ended.
with suppress(RuntimeError):
    import concurrent.futures.process
    import concurrent.futures.thread  # noqa: F401


CORES: int = numba.config.NUMBA_NUM_THREADS
# Work is counted in pairs of rows whose distance is at hand, at about 0.1 ns each.
WORTH_A_THREAD = 1_000_000
LONGEST_TASK = 200_000_000

_stops: ContextVar[tuple[threading.Event, ...]] = ContextVar("stops", default=())


class CancelledError(Exception):
    """The work was called off from another thread."""


@contextmanager
def cancellable(stop: threading.Event) -> Iterator[None]:
    """Within this, setting `stop` ends the work at its next task."""
    token = _stops.set((*_stops.get(), stop))
    try:
        yield
    finally:
        _stops.reset(token)


def check_cancelled() -> None:
    for stop in _stops.get():
        if stop.is_set():
            raise CancelledError


class _Pool:
    """Threads that go on after the main one has ended, when a ThreadPoolExecutor takes no work."""

    def __init__(self, size: int) -> None:
        self._jobs: SimpleQueue[tuple[Future[None], Callable[[], None]]] = SimpleQueue()
        self._running = False
        # Python starts no thread in an exit handler. The caller then works alone.
        with suppress(RuntimeError):
            for _ in range(size):
                threading.Thread(target=self._serve, name="mdswidget-pool", daemon=True).start()
                self._running = True

    def submit(self, job: Callable[[], None]) -> Future[None]:
        future: Future[None] = Future()
        if self._running:
            self._jobs.put((future, job))
        return future

    def _serve(self) -> None:
        while True:
            self._do(*self._jobs.get())  # In a call of its own, so that an idle thread holds none.

    @staticmethod
    def _do(future: Future[None], job: Callable[[], None]) -> None:
        if future.set_running_or_notify_cancel():
            try:
                job()
            except BaseException as error:
                future.set_exception(error)
            else:
                future.set_result(None)


@cache
def _pool(_process: int) -> _Pool:
    """One pool a process: a forked child inherits no threads."""
    return _Pool(CORES - 1)


def spread[Task, Outcome](
    function: Callable[[Task], Outcome], tasks: Sequence[Task]
) -> list[Outcome]:
    """`map` on all cores. The caller works too, so calls may nest and never wait in a queue."""
    outcomes: list[Any] = [None] * len(tasks)
    # `work` may lie unused in the pool's queue for long, so it holds the tasks only through this.
    waiting = [(index, partial(function, task)) for index, task in enumerate(tasks)][::-1]

    def work() -> None:
        try:
            while True:
                check_cancelled()
                try:
                    index, task = waiting.pop()
                except IndexError:
                    return
                outcomes[index] = task()
        finally:
            waiting.clear()

    count = min(CORES, len(tasks)) - 1
    if count < 1:
        work()
        return outcomes
    abandoned = threading.Event()
    try:
        with cancellable(abandoned):
            pool = _pool(os.getpid())
            helpers = [pool.submit(partial(copy_context().run, work)) for _ in range(count)]
        work()
        for helper in helpers:
            if not helper.cancel():
                helper.result()
    finally:
        abandoned.set()  # After an interrupt, the helpers must not go on for no one.
    return outcomes


def split(count: int, work_each: float, for_each_core: int = 1) -> list[range]:
    """Cut `count` independent items into tasks for the cores, neither too small nor too long."""
    work = count * work_each
    tasks = min(CORES * for_each_core, int(work // WORTH_A_THREAD))
    if work > LONGEST_TASK * max(1, tasks):
        tasks = CORES * int(work // (LONGEST_TASK * CORES) + 1)
    tasks = max(1, min(tasks, count))
    return [range(count * task // tasks, count * (task + 1) // tasks) for task in range(tasks)]
