"""Nanoseconds a pair for the main kernels on one core, beside a loop of one square root a pair."""

from collections.abc import Callable

import numba
import numpy as np

import mdswidget as mw
from benchmarks import common
from mdswidget.measure.vector.compact import compact
from mdswidget.measure.vector.moving import descend, everything, slide
from mdswidget.measure.vector.pairs import aligned, planes, stored
from mdswidget.measure.vector.scoring import tally

SIZES, STEPS = (1_024, 2_560, 5_120), 4_000


@numba.njit(fastmath=True, error_model="numpy")
def bare_roots(values: np.ndarray) -> float:
    total = np.float32(0)
    for index in range(len(values)):
        total += np.sqrt(values[index])
    return total


def nanoseconds(work: Callable[[], object], pairs: int) -> float:
    return min(common.timed(work)[1] for _ in range(10)) * 1e9 / pairs


def kernel_times(size: int) -> dict[str, float]:
    """The distances are kept as a run of this size keeps them."""
    distances = next(mw.evolve(mw.datasets.make_mixed(size), label="group")).problem.distances
    rows = np.arange(size)
    computed = distances.pairs(rows, rows)
    tile = (stored(computed) if size == SIZES[0] else compact(distances.pairs, rows)).whole
    xy = planes(np.random.default_rng(0).random(2 * size).view(complex))
    sums, everyone = aligned((4, size), np.float32), everything(np.ones(size))
    return {
        f"Computing a distance from {len(distances.features)} columns": nanoseconds(
            lambda: list(computed.tiles()), size**2
        ),
        "Random descent": nanoseconds(
            lambda: descend(tile, xy, rows, STEPS, 0.1, 1.0, None, True, 1, rows.copy()),
            STEPS * size,
        ),
        "Exact step": nanoseconds(lambda: slide(tile, xy, everyone, None, True, sums), size**2),
        "Scoring": nanoseconds(lambda: tally(tile, xy, xy, None, False, sums, sums[:0]), size**2),
    }


def main() -> None:
    values = np.ones(100_000, np.float32)
    bare, times = nanoseconds(lambda: bare_roots(values), len(values)), [*map(kernel_times, SIZES)]
    print(f"A bare square root takes {bare:.3f} ns.")
    common.heading("Rows", *(f"{size:,}" for size in SIZES))
    for name in times[0]:
        common.line([name, *(f"{each[name]:.3f} ns ({each[name] / bare:.1f}×)" for each in times)])


if __name__ == "__main__":
    main()
