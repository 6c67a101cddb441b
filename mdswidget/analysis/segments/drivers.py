"""Which columns make the segments what they are, and which can only blur them."""

from collections.abc import Iterator

import numpy as np
lazy from scipy.special import ndtri

from mdswidget._util.arrays import Floats, Mask, Rows
from mdswidget.analysis.segments.centres import Cloud
from mdswidget.analysis.segments.space import Axes, Space
from mdswidget.analysis.segments.valleys import valley

_MOST_COMPARED_AXES = 1_000
_FALSE_RELATIONS = 0.005
# A label cuts through every group, so it must tell more than a number to be worth keeping.
_SLIGHT_RELATION, _SLIGHT_IN_LABELS = 0.1, 0.2
_SURE_AMONG_MANY = 4.5
_MUCH_NOISE = 1 / 3
_MOST_COLUMNS = 3
_MAINLY = 0.6


def selections(space: Space) -> Iterator[Mask]:
    """The sets of columns to look for groups in, before all the columns are tried.

    A label that goes with no other column cuts every group alike, so it is left out. Numbers that
    go with none may hold groups by themselves, but if they are many they may also hide some.
    """
    if not space.columns or space.points.shape[1] > _MOST_COMPARED_AXES:
        return
    cloud = Cloud(space.points)
    numbers = np.array([not axes.few_values for axes in space.columns])
    wanted = _related(cloud, space.owners, numbers) | [axes.stressed for axes in space.columns]
    kept = wanted | numbers
    spreads = np.bincount(space.owners, np.square(cloud.points).sum(axis=0))
    if kept.any():
        yield kept
    for column in np.flatnonzero(kept & ~wanted):
        wanted[column] = _has_valley(space.points[:, space.owners == column])
    if wanted.any() and spreads[kept & ~wanted].sum() > _MUCH_NOISE * spreads[kept].sum():
        yield wanted


def _has_valley(numbers: Floats) -> bool:
    """Whether one column falls into groups by itself."""
    cloud = Cloud(numbers[~np.isnan(numbers[:, 0])])
    codes = cloud.cut(np.zeros(len(cloud.points), np.intp), 2)
    halves = np.flatnonzero(codes == 0), np.flatnonzero(codes == 1)
    return min(map(len, halves)) > 1 and valley(cloud, *halves).certainty >= _SURE_AMONG_MANY


def _related(cloud: Cloud, owners: Rows, numbers: Mask) -> Mask:
    """Which columns have an axis that correlates with another column's beyond chance."""
    sizes = np.square(cloud.points).T @ cloud.known
    correlations = np.abs(cloud.points.T @ cloud.points) / np.sqrt(sizes * sizes.T + 1e-300)
    tries = np.bincount(owners)[owners, None] * len(owners)
    by_chance = -ndtri(_FALSE_RELATIONS / 2 / tries) / np.sqrt(cloud.known.T @ cloud.known + 1)
    slight = np.where(numbers, _SLIGHT_RELATION, _SLIGHT_IN_LABELS)[owners, None]
    related = (correlations > np.maximum(by_chance, slight)) & (owners[:, None] != owners)
    return np.asarray(np.bincount(owners, related.any(axis=1)) > 0)


def main_columns(space: Space, codes: Rows) -> tuple[list[Axes], float, bool]:
    """The few columns that make the most distance between the segments' centres, their share of
    it, and whether the segments are mostly combinations of their labels."""
    if not space.columns or codes.min() == codes.max():
        return [], 0.0, False
    sums, counts = Cloud(space.points).totals(codes)
    between = np.bincount(space.owners, (sums**2 / np.maximum(counts, 1)).sum(axis=0))
    order = np.argsort(-between, kind="stable")
    enough = int(np.searchsorted(between[order].cumsum(), _MAINLY * between.sum())) + 1
    # A column that counts as much as one that is named is named too.
    named = order[between[order] >= 0.8 * between[order[enough - 1]]][:_MOST_COLUMNS]
    columns = [space.columns[place] for place in named]
    are_labels = enough <= _MOST_COLUMNS and not any(axes.smooth for axes in columns)
    # Columns that all tell the same story make no more segments than one has labels.
    combine = len(columns) == 1 or len(sums) > max(axes.bins.max() for axes in columns)
    return columns, between[named].sum() / (between.sum() or 1), are_labels and bool(combine)
