"""How much work each stage gets. Counts, never the clock, so that a seed gives one map."""

from typing import NamedTuple

from mdswidget.measure.lanes import LANES
from mdswidget.measure.pairs import count_blocks


class Leg(NamedTuple):
    """A stretch of descent, whose rate falls geometrically from hot to cold."""

    steps: int
    hot: float
    cold: float


# Up to here AGP is as quick as AGPG; beyond, its distances no longer fit a processor's cache.
AGP_ROWS = 1_500
POLISH_PASSES = 40

# Above this rate a map keeps nothing of its arrangement; below the next, little still changes.
_MELTING = 0.6
_SETTING = 0.06
_FROZEN = 0.004


def child_work(rows: int) -> int:
    """The pairs that a child's descent visits."""
    return int(max(160_000 * rows**0.5, 3_000 * rows))


def child_descent(rows: int, age: int, generations: int) -> list[Leg]:
    """Each generation starts cooler than the last, and ends cold so that scores compare."""
    steps = child_work(rows) // (count_blocks(rows) * LANES)
    progress = min(1.0, age / generations) if age > 1 else 0.0
    hot = _MELTING * (_SETTING / _MELTING) ** progress
    return [Leg(steps * 7 // 10, hot, hot / 2), Leg(steps * 3 // 10, hot / 2, _FROZEN)]


def child_passes(rows: int) -> int:
    """Exact steps after a child's descent, which still its tremor where they come cheap."""
    return min(8, child_work(rows) // (3 * rows**2))


# Refined AGPG anneals this many distinct rows against each other, and places the rest on them.
CORE_ROWS = 8_192
SETTLING_GENERATIONS = 4
CORE_POLISH_PASSES = 10
QUICK_PLACING_PASSES = 32
CAREFUL_PLACING_PASSES = 2


def settling(age: int) -> list[Leg]:
    """One of the descents that take the core from the skeleton's arrangement to its own."""
    hot, cold = 0.12, 0.003
    ratio = (cold / hot) ** (1 / SETTLING_GENERATIONS)
    return [Leg(1_500, hot * ratio**age, hot * ratio ** (age + 1))]


def anchor_count(rows: int) -> int:
    """The anchors to place this many rows against. Twice as many gain about 0.1 % of STRESS."""
    return 2_048 if rows <= 100_000 else 1_024


def placing_batch(rows: int) -> int:
    """The rows placed in one generation."""
    return max(16_384, -(-rows // 6))
