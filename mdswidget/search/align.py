"""Moving one map onto another without changing any of its distances."""

from typing import NamedTuple

from mdswidget._util.arrays import Points


class Motion(NamedTuple):
    """Mirror if need be and turn about `origin`, then move `origin` to `target`."""

    origin: complex
    target: complex
    turn: complex
    mirror: bool


def best_motion(moving: Points, fixed: Points) -> Motion:
    """The motion that brings the points nearest to their partners, by least squares."""
    origin, target = complex(moving.sum() / len(moving)), complex(fixed.sum() / len(fixed))
    offsets, wanted = moving - origin, fixed - target
    plain, mirrored = complex((wanted * offsets.conj()).sum()), complex((wanted * offsets).sum())
    mirror = abs(mirrored) > abs(plain)
    turn = mirrored if mirror else plain
    return Motion(origin, target, turn / abs(turn) if abs(turn) > 1e-150 else 1 + 0j, mirror)


def moved(points: Points, motion: Motion) -> Points:
    offsets = points - motion.origin
    return motion.target + motion.turn * (offsets.conj() if motion.mirror else offsets)


def onto(moving: Points, fixed: Points) -> Points:
    return moved(moving, best_motion(moving, fixed))
