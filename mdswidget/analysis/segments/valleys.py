"""Whether two parts of a cloud are two groups, or one that was cut through."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from mdswidget._util.arrays import Floats, Mask, Rows
from mdswidget.analysis.segments.agreement import x_log_x
from mdswidget.analysis.segments.centres import Cloud

# In standard errors: a valley that keeps two pieces apart, and one that proves there are groups.
LIKELY, SURE = 3.0, 3.5

# Along the line between two centres, which lie at -1 and 1, rows are counted in steps to ±2.
_STEPS = 32
_REACH = 2.0
# A valley must fall below this share of the peaks, so that no sample is large enough for a ripple.
_RIPPLE = 0.8
# The variance within two bunches at -1 and 1. Halves of one hill have a third or more.
_TIGHT = 0.3
# The variance of its logarithm for an even spread, times the rows on a side, with a margin.
_SPREAD_NOISE = 1.5
_BEYOND_DOUBT = 5
_AS_KNOWN = 0.55


class Valley(NamedTuple):
    """`certainty` is in standard errors. `floor` is its density, where the lower peak has 1."""

    certainty: float = 0.0
    floor: float = 1.0


def valley(cloud: Cloud, first: Rows, second: Rows, axes: Mask | None = None) -> Valley:
    """The surest thinning of the rows between two parts' centres."""
    left, right = _along(cloud, first, second, axes)
    if min(len(left), len(right)) < 2:
        return Valley()
    bunched = _by_spread(left, right)
    if bunched.certainty > _BEYOND_DOUBT:
        return bunched
    return max(_by_counts(np.concatenate([left, right])), bunched)


def _by_spread(left: Floats, right: Floats) -> Valley:
    """Counts are slow to show a valley beside a small group. Tight bunches show one sooner."""
    # Rows that are all equally far apart fall on one spot, with no spread and no gap.
    spread = max(float(left.var(ddof=1) + right.var(ddof=1)) / 2, 1e-9)
    spread /= max(float(right.mean() - left.mean()) / 2, 1e-9) ** 2
    if spread >= _TIGHT:
        return Valley()
    rows = 2 / (1 / len(left) + 1 / len(right))
    certainty = math.log(_TIGHT / spread) * math.sqrt((rows - 1) / _SPREAD_NOISE)
    return Valley(certainty, 2 * math.exp(-0.5 / spread))  # The floor between two bell curves


def _by_counts(places: Floats) -> Valley:
    edges, valleys, peaks, sides = _windows()
    before = np.searchsorted(np.sort(places), edges)
    low, high = (before[ends[1]] - before[ends[0]] for ends in (valleys, peaks))
    narrow, wide = peaks[1] - peaks[0], valleys[1] - valleys[0]
    # The G test of each valley against each peak. A valley needs a peak on both sides.
    both, room = low[:, None] + high, _RIPPLE * wide[:, None] / (_RIPPLE * wide[:, None] + narrow)
    total = x_log_x(low)[:, None] + x_log_x(high) - x_log_x(both)
    deviance = 2 * (total - low[:, None] * np.log(room) - high * np.log1p(-room))
    deviance *= (low / wide / _RIPPLE)[:, None] < high / narrow
    by_side = sides * deviance
    surest = by_side.max(axis=2).min(axis=0)
    best = int(surest.argmax())
    if surest[best] <= 0:
        return Valley()
    peak = (high / narrow)[by_side[:, best].argmax(axis=1)].min()
    return Valley(float(surest[best]) ** 0.5, float(low[best] / wide[best] / peak))


@cache
def _windows() -> tuple[Floats, Rows, Rows, Mask]:
    """The steps' edges, the valleys and peaks to try as [end, window], and which peaks lie on
    each side of a valley, as [side, valley, peak]."""
    first, last = _STEPS // 4, _STEPS - _STEPS // 4
    valleys = np.array(
        [(at, at + w) for w in (2, 4, 6, 9, 12, 14) for at in range(first + 1, last - w)]
    ).T
    peaks = np.array(
        [(at, at + w) for w in (2, 4, 8) for at in range(0, _STEPS - w + 1, 1 + (w > 2))]
    ).T
    sides = np.array([peaks[1] <= valleys[0, :, None], peaks[0] >= valleys[1, :, None]])
    return np.linspace(-_REACH, _REACH, _STEPS + 1), valleys, peaks, sides


def _along(cloud: Cloud, first: Rows, second: Rows, axes: Mask | None) -> list[Floats]:
    """Each row's place on the line between the centres, if most of what differs is known of it.

    A row is left out of its own centre. Else any cut through many columns would show a valley.
    """
    points = [cloud.points[rows] for rows in (first, second)]
    known = [cloud.known[rows] for rows in (first, second)]
    counts = [cells.sum(axis=0) for cells in known]
    # Where one part has far more gaps than the other, its few known cells may be why it is a part.
    shares = counts[0] / len(first), counts[1] / len(second)
    shared = (np.minimum(*counts) > 1) & (np.minimum(*shares) > _AS_KNOWN * np.maximum(*shares))
    shared &= True if axes is None else axes
    centres = [part.sum(axis=0) / np.maximum(n, 1) for part, n in zip(points, counts, strict=True)]
    step = (centres[1] - centres[0]) * shared
    places = []
    for side, part, cells, count, centre in zip(
        (-1, 1), points, known, counts, centres, strict=True
    ):
        offsets, length = (part - centre) * cells, cells @ np.square(step)
        own_pull = np.square(offsets) @ (shared / np.maximum(count - 1, 1))
        telling = length > step @ step / 2
        places.append(side + 2 * (offsets @ step - side * own_pull)[telling] / length[telling])
    return places
