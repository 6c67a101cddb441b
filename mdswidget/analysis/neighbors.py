"""A row's true nearest rows, and how many of them a map keeps."""

from weakref import WeakKeyDictionary

import numpy as np
lazy from scipy.spatial import KDTree

from mdswidget._util.arrays import Floats, Points, Rows, as_xy
from mdswidget.measure.distances import Distances
from mdswidget.measure.neighbors import exact_neighbors
from mdswidget.measure.vector.pairs import as_matrix, in_parts

# How many neighbours count where one figure is given.
KEPT = 10
ALL_ROWS = 2_000
SAMPLED_ROWS = 256

# How far each row's true nearest reach. The widget asks at every frame.
_reaches: WeakKeyDictionary[Distances, dict[int, Floats]] = WeakKeyDictionary()


def nearest_rows(distances: Distances, row: int, count: int) -> tuple[Rows, Floats]:
    """The nearest rows and their distances, nearest first; of equals, the earliest."""
    towards = distances.towards(np.array([row]), np.float64)
    parts = in_parts(lambda rows: as_matrix(towards(rows))[:, 0], np.arange(distances.size))
    lengths = np.concatenate(parts)
    lengths[row] = np.nan  # Like an unknown distance, it sorts last.
    count = min(count, int(np.isfinite(lengths).sum()))
    near = np.flatnonzero(lengths <= np.partition(lengths, count - 1)[count - 1])
    near = near[np.argsort(lengths[near], kind="stable")[:count]]
    return near, lengths[near] * distances.unit


def share_kept(distances: Distances, points: Points) -> float:
    return float(kept_neighbors(distances, points, KEPT)[1].mean())


def kept_neighbors(distances: Distances, points: Points, count: int) -> tuple[Rows, Floats]:
    """Some rows, and for each the share of its nearest points that are truly among its nearest.

    A row as near as the last of the true nearest counts as one of them.
    """
    size, count = distances.size, min(count, distances.size - 1)
    rows = np.arange(size)
    if size > ALL_ROWS:
        rows = np.sort(np.random.default_rng(0).choice(size, SAMPLED_ROWS, replace=False))
    if distances.unknown_pairs:
        kept = [_kept_among_known(distances, points, row, count) for row in rows.tolist()]
        return rows, np.array(kept)
    xy = as_xy(points / distances.unit)
    tree = KDTree(xy, leafsize=64, balanced_tree=False, compact_nodes=False)
    found = tree.query(xy[rows], count + 1)[1]
    itself_last = np.argsort(found == rows[:, None], axis=1, kind="stable")
    drawn_near = np.take_along_axis(found, itself_last, axis=1)[:, :count]
    true = distances.within(np.repeat(rows, count), drawn_near.ravel())
    reaches = _reaches.setdefault(distances, {})
    if count not in reaches:
        # The radius comes from float32, so a tie needs some room.
        radius = exact_neighbors(distances, rows, np.arange(size), count).lengths[:, -1]
        reaches[count] = (radius.astype(np.float64) * (1 + 2e-6) + 2e-7) * distances.unit
    return rows, (true.reshape(-1, count) <= reaches[count][:, None]).mean(axis=1)


def _kept_among_known(distances: Distances, points: Points, row: int, count: int) -> float:
    """A row that knows no more than `count` others is judged by the nearer half of them."""
    true = distances.between(np.array([row]), np.arange(distances.size))[0]
    true[row] = np.nan
    known = np.flatnonzero(~np.isnan(true))
    count = count if len(known) > count else (len(known) + 1) // 2
    drawn_near = known[np.argpartition(np.abs(points[known] - points[row]), count - 1)[:count]]
    return float((true[drawn_near] <= np.partition(true[known], count - 1)[count - 1]).mean())
