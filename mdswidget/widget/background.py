"""Threads that all widgets share. An allocator keeps megabytes for each thread that has worked."""

import ctypes
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

# Searches and pictures take their turn on one, so that a tooltip need not wait behind them.
SLOW_POOL = ThreadPoolExecutor(1, "mdswidget-background")
QUICK_POOL = ThreadPoolExecutor(2, "mdswidget-background")


def return_freed_pages() -> None:
    """Linux's allocator keeps the freed pages that lie between those still in use, until asked.

    That takes a while on a large heap, and comes after the answers that still hold a run's memory.
    """
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        with suppress(RuntimeError):  # The process is ending.
            SLOW_POOL.submit(trim, 0)
