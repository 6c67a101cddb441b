"""Progress, interrupts and cancelling."""

import _thread
import io
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import mdswidget as mw
from mdswidget._util import progress, threads
from mdswidget.measure.vector import columns, moving, nearest, scoring
from mdswidget.search import agpg
from tests.engine import oracles

# Only a test that is failing waits this long.
PATIENCE = 60


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("stream", "patience", "wanted", "shown"),
    [
        (Terminal, 0, True, True),
        (Terminal, 1e9, True, False),
        (Terminal, 0, False, False),
        (io.StringIO, 0, True, False),
    ],
)
def test_only_long_work_shows_a_bar(mixed, monkeypatch, stream, patience, wanted, shown):
    monkeypatch.setattr(progress, "_PATIENCE_SECONDS", patience)
    monkeypatch.setattr(sys, "stderr", stream())
    mw.embed(mixed, generations=7, progress=wanted)
    written = sys.stderr.getvalue()
    assert ("1/7" in written) if shown else not written


@pytest.mark.parametrize(
    ("module", "kernel", "options"),
    [
        (moving, "descend", {"method": "agp"}),
        (moving, "slide", {"method": "agpg"}),
        (agpg, "_generations", {"refine": False}),
    ],
)
def test_an_interrupt_leaves_the_process_usable(monkeypatch, module, kernel, options):
    table = mw.datasets.make_mixed(1_600)
    expected = mw.embed(table, generations=2, **options)
    original, once = getattr(module, kernel), threading.Lock()

    def interrupting(*arguments):
        if once.acquire(blocking=False):
            _thread.interrupt_main()
        return original(*arguments)

    monkeypatch.setattr(module, kernel, interrupting)
    with pytest.raises(KeyboardInterrupt):
        mw.embed(table, generations=2, **options)
    oracles.assert_same_map(mw.embed(table, generations=2, **options), expected)


def test_an_interrupt_calls_off_the_helpers(monkeypatch):
    started, left, caller = threading.Event(), threading.Event(), threading.current_thread()
    outcomes = []

    def task(_):
        if threading.current_thread() is caller:
            assert started.wait(PATIENCE)
            raise KeyboardInterrupt
        started.set()
        left.wait(PATIENCE)
        try:
            threads.check_cancelled()
        except threads.CancelledError:
            outcomes.append("called off")

    with ThreadPoolExecutor(1) as pool:
        monkeypatch.setattr(threads, "CORES", 2)
        monkeypatch.setattr(threads, "_pool", lambda _: pool)
        with pytest.raises(KeyboardInterrupt):
            threads.spread(task, range(2))
        left.set()
    assert outcomes == ["called off"]


@oracles.every_search
def test_work_can_be_cancelled(mixed, search):
    stop = threading.Event()
    stop.set()
    with threads.cancellable(stop), pytest.raises(threads.CancelledError):
        mw.embed(mixed, **search)
    with threads.cancellable(stop), pytest.raises(threads.CancelledError):
        mw.compare(mixed, [search["method"]])


def test_spread_keeps_the_order_nests_and_passes_errors_on():
    table = threads.spread(lambda a: threads.spread(lambda b: a * b, range(9)), range(9))
    assert np.array_equal(table, np.outer(range(9), range(9)))
    with pytest.raises(ZeroDivisionError):
        threads.spread(lambda number: 1 / number, range(-20, 20))


def computed(cells, first, stride, width, lengths, *_):
    return len(lengths) * 64 * width * cells.cost


# The pairs that each kernel visits, from its arguments.
WORK = [
    (moving, "descend", lambda tile, xy, partners, steps, *_: xy.shape[1] * steps),
    (moving, "slide", lambda tile, *_: tile.lengths.size),
    (scoring, "tally", lambda tile, *_: tile.lengths.size),
    (agpg, "_generations", lambda _, __, r, draws, *___: draws[..., 0].size * r.pairs.lengths.size),
    (scoring, "compiled_score", lambda tile, maps, *_: len(maps) * tile.lengths.size),
    (nearest, "nearest_in", lambda tile, *_: tile.lengths.size),
    (moving, "place", lambda tile, *_: tile.lengths.size),
    (columns, "_sum_of_squares", computed),
    (columns, "_wide_squares", computed),
]


@pytest.mark.parametrize(
    ("shape", "options"),
    [
        ((3_000, 3), {"method": "agp", "population": 100, "elite": 99}),
        ((3_000, 3), {"method": "agpg", "refine": False, "group_size": 3_000, "population": 100}),
        ((12_000, 120), {}),
    ],
)
def test_no_call_of_a_kernel_is_long(monkeypatch, shape, options):
    calls = []
    for module, name, work in WORK:

        def counted(*arguments, kernel=getattr(module, name), work=work):  # noqa: B008
            calls.append(work(*arguments))
            return kernel(*arguments)

        monkeypatch.setattr(module, name, counted)
    mw.embed(np.random.default_rng(0).random(shape), generations=1, **options)
    assert sum(calls) > 4 * threads.LONGEST_TASK
    assert max(calls) < 1.5 * threads.LONGEST_TASK
