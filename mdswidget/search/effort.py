"""How much work each stage gets. Counts, never the clock, so that a seed gives one map."""

from typing import NamedTuple

import numpy as np

from mdswidget._util.arrays import Floats
from mdswidget.measure.vector.moving import Leg
from mdswidget.measure.vector.pairs import padded


class Rearing(NamedTuple):
    """What a child gets: a descent, some exact steps, and the pairs it may visit to converge."""

    legs: list[Leg]
    passes: int
    converging: int

    def work(self, rows: int) -> int:
        return rows * (sum(leg.steps for leg in self.legs) + self.passes * rows)


# Up to here AGP takes no longer than AGPG; beyond, its distances outgrow a processor's cache.
AGP_ROWS = 1_500
POLISH_PASSES = 24
# The pairs that a child and the winner may visit to converge, where a descent does not get there.
CHILD_CONVERGING = 1_000_000
_WINNER_CONVERGING = 20_000_000
OUTLINES = 8


def winner_converging(rows: int) -> int:
    return max(_WINNER_CONVERGING, 10 * rows**2)


def outlining_steps(links: int) -> int:
    return min(max(10_000_000 // links, 60), 1_000)


# Above the first rate a map keeps nothing of its arrangement. Large parts find their places down to
# the second, and single rows down to the third. At the last, nothing moves.
MELTING, _ARRANGING, _SETTING, FROZEN = 0.7, 0.4, 0.035, 0.004
_BRIEF_STEPS = 60
# A generation is calm if its best heir ends within so many radii of the best map before it.
CALM = 0.05


def unfolding(generations: int) -> int:
    """The first generations get only gentle descents, so that the map can be seen to unfold."""
    return generations // 4


def is_arranged(age: int, generations: int) -> bool:
    """Whether the descents have become too cool to make one map out of two unlike parents."""
    return age - unfolding(generations) > 0.4 * (generations - unfolding(generations))


def has_converged(calm: int, generations: int) -> bool:
    """Whether so many calm generations in a row show that long descents would find nothing new."""
    return calm >= max(2, generations // 6)


def heir_spacing(rows: int) -> int:
    """One child in so many is an heir. On many rows, a few long descents beat more short ones."""
    return 1 if rows <= 400 else 2


def rearing(rows: int, age: int, generations: int, *, heir: bool) -> Rearing:
    """Each long descent starts cooler than the last, and ends cold so that the scores compare."""
    first = unfolding(generations) + 1
    if age < first:
        rate = 0.006 * 12 ** ((age - 1) / (first - 1))
        return Rearing([Leg(_BRIEF_STEPS, rate, rate)], 0, 0)
    if not heir:
        return Rearing([Leg(_BRIEF_STEPS, 0.02, 0.01)], 0, 0)
    steps, hot, warm = max(int(125_000 * rows**0.5) // padded(rows), 4_000), MELTING, _ARRANGING
    if age > first:
        cooled = min(1, (age - first - 1) / max(1, generations - first - 1))
        hot = _ARRANGING * (_SETTING / _ARRANGING) ** cooled
        warm = 0.7 * hot
    legs = [Leg(steps * 88 // 100, hot, warm), Leg(steps * 12 // 100, warm, FROZEN)]
    # Exact steps still the descent's tremor, where they come cheap.
    return Rearing(legs, min(8, steps // (5 * rows)), CHILD_CONVERGING)


# Refined AGPG anneals this many distinct rows against each other, and places the rest on them.
# Their distances are kept, so time and memory grow with the square of this.
CORE_ROWS = 5_120
SETTLING_GENERATIONS = 4
CORE_POLISH_PASSES = 10
QUICK_PLACING_PASSES = 32
CAREFUL_PLACING_PASSES = 2


_SETTLING_RATES = (0.16, 0.09, 0.05, 0.02, 0.003), (0.5, 0.2, 0.1, 0.04, 0.005)


def settling(rows: int, age: int) -> list[list[Leg]]:
    """A stretch of each of the core's two descents. The first keeps the skeleton's arrangement, and
    the second is hot enough to find another, which may suit all the rows better."""
    steps = max(6_000, 16_000_000 // max(rows, 1_000))
    return [[Leg(steps, *rates[age : age + 2])] for rates in _SETTLING_RATES]


def anchor_count(rows: int) -> int:
    """The anchors to place this many rows against. Twice as many gain about 0.1 % of STRESS."""
    return 2_048 if rows <= 100_000 else 1_024


LANDMARK_ANCHORS = 1_024
LANDMARKS_A_ROUND = 64
TWINNED_ROWS = 6_144


def landmark_rounds(rows: int) -> int:
    """How many times landmarks are chosen to stand for the rare rows."""
    return min(4, 1 + rows // 16_384)


def placing_batch(rows: int) -> int:
    """The rows placed in one generation."""
    return max(16_384, -(-rows // 6))


FOCUS_GENERATIONS = 8
FOCUS_STEPS = 20
FOCUS_PARTNERS = 16


def focusing_rates(age: int) -> Floats:
    """The rate of each step in one generation of focusing. It falls over the last two fifths."""
    left = 1 - (age + np.arange(FOCUS_STEPS) / FOCUS_STEPS) / FOCUS_GENERATIONS
    return np.minimum(left / 0.4, 1.0)
