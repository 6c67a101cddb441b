"""The thesis's crossover and mutation. Each returns what it decided along with its result."""

import cmath
import math

import numpy as np

from mdswidget._util.arrays import Floats, Mask, Points
from mdswidget._util.jit import also_compiled


@also_compiled
def crossover(
    p: Points, q: Points, sums_p: Floats, sums_q: Floats, sums_true: Floats
) -> tuple[Points, Mask]:
    """Take each row's point from the parent in which its summed distance is nearer the truth.

    Returns the child, and for each row whether it came from P, which wins a tie.
    """
    from_p = np.abs(sums_p - sums_true) <= np.abs(sums_q - sums_true)
    return np.where(from_p, p, q), from_p


@also_compiled
def within(radius: float, first_draw: float, second_draw: float) -> complex:
    """A move to anywhere in a disc, from two uniform random numbers."""
    return radius * math.sqrt(first_draw) * cmath.exp(2j * math.pi * second_draw)


@also_compiled
def direction(start: complex, end: complex) -> complex:
    """The unit vector from one point to another; to the right if they coincide."""
    length = abs(end - start)
    return (end - start) * (1 / length) if length > 1e-150 else 1 + 0j


@also_compiled
def mutation(
    a: complex, b: complex, c: complex, ab: float, ac: float, bc: float, move: complex
) -> tuple[complex, complex, complex]:
    """Move a, then put b and c at their true distances `ab`, `ac` and `bc`."""
    a += move

    # b slides along its line from a.
    line = direction(a, b)
    b = a + ab * line

    # c goes where the circles about a and b cross: so far along that line, so far to one side.
    if ab <= 1e-9 * (ac + bc):
        return a, b, a + (ac + bc) / 2 * direction(a, c)
    along = (ab**2 + ac**2 - bc**2) / (2 * ab)
    if abs(along) > ac:
        # The circles do not meet, so c goes midway between them where they come closest.
        on_a = math.copysign(ac, along)
        return a, b, a + (on_a + ab + math.copysign(bc, on_a - ab)) / 2 * line
    side = ((c - a) * line.conjugate()).imag
    across = math.copysign(math.sqrt((ac - along) * (ac + along)), side)
    return a, b, a + complex(along, across) * line


@also_compiled
def three_rows(size: int, draws: Floats) -> tuple[int, int, int]:
    """Three different rows, from three uniform random numbers."""
    a, b, c = int(draws[0] * size), int(draws[1] * (size - 1)), int(draws[2] * (size - 2))
    b += b >= a
    c += c >= min(a, b)
    c += c >= max(a, b)
    return a, b, c
