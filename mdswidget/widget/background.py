"""Threads that all widgets share. An allocator keeps megabytes for each thread that has worked."""

from concurrent.futures import ThreadPoolExecutor

# Searches and pictures take their turn on one, so that a tooltip need not wait behind them.
SLOW_POOL = ThreadPoolExecutor(1, "mdswidget-background")
QUICK_POOL = ThreadPoolExecutor(2, "mdswidget-background")
