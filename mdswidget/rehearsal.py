"""Compiling ahead: tiny runs that use every kernel that a click in the widget can ask for.

They run in a process of their own, which fills Numba's cache. A thread would hold the GIL and the
compiler's lock, and so make every click wait.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache, partial
from itertools import product
from typing import Any

import numpy as np

from mdswidget._util.jit import cache_stamp
from mdswidget.api import distances, embed
from mdswidget.datasets import make_mixed
from mdswidget.measure.vector.scoring import tally

_ROWS = 200


def rehearse() -> None:
    """What is likeliest to be asked for comes first."""
    mixed, generator = make_mixed(_ROWS), np.random.default_rng(0)
    # A flat table is mapped by the exact kernels, and the others by the rough ones.
    flat, wide = generator.random((_ROWS, 2)), generator.random((_ROWS, 20))
    run: Any = partial(embed, generations=4, progress=False)
    gaps = np.triu(generator.random((_ROWS, _ROWS)) < 0.6, 1)
    partly_known = [np.where(gaps | gaps.T, np.nan, distances(table)) for table in (mixed, flat)]

    first = run(mixed, label="group", focus=0.5)
    first.verdict(), first.outliers(), first.separation("group")
    run(mixed, metric="gower", method="agpg")
    run(wide)
    for fitness, table in product(("stress", "sstress"), (mixed, flat)):
        for method in "agp", "agpg":
            run(table, fitness=fitness, method=method, focus=0.5)
    run(mixed, fitness="ordinal")
    for fitness in "stress", "sstress":
        run(mixed, refine=False, method="agpg", fitness=fitness)
    run(mixed, refine=False)
    run(mixed, method="smds", label="rating_1")
    for matrix in partly_known:
        for fitness, focus in ("stress", 0.5), ("sstress", 0.5), ("ordinal", 0):
            run(matrix, metric="precomputed", fitness=fitness, focus=focus).verdict()


def _in_a_process() -> None:
    """If it fails, each kernel is compiled when it is first used, and any error shows then."""
    path = os.pathsep.join(map(str, sys.path))
    with suppress(OSError):
        subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            env=os.environ | {"PYTHONPATH": path, "NUMBA_NUM_THREADS": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )


@cache
def compile_ahead() -> threading.Thread | None:
    """Start the rehearsal, unless its kernels are cached already or there is no cache to fill."""
    stamp = cache_stamp(tally)
    if stamp is None or stamp.exists():
        return None
    thread = threading.Thread(target=_in_a_process, name="mdswidget rehearsal", daemon=True)
    thread.start()
    return thread


if __name__ == "__main__":
    # Jupyter's Interrupt reaches all of a kernel's processes, and is meant for the cell.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(19)
    rehearse()
    if done := cache_stamp(tally):
        done.touch()
