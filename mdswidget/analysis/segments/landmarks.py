"""Coordinates from distances alone, by landmark MDS (de Silva and Tenenbaum, 2004)."""

from collections.abc import Callable

import numpy as np
lazy from scipy.sparse.csgraph import dijkstra

from mdswidget._util.arrays import Floats, Rows
from mdswidget.analysis.sample import evenly
from mdswidget.measure.distances import Distances, MatrixDistances

_MOST_LANDMARKS, _LEAST_LANDMARKS = 200, 48
_PAIRS = 20_000_000
_MOST_AXES = 40
_STAND_INS = 5
_TRIED_ROWS, _GO_BETWEENS, _UNTOLD_SHARE = 300, 2, 0.002


def some_rows(distances: Distances, count: int) -> Rows:
    """A sample where there are no cells to choose it by. The most central rows come first."""
    rows = np.random.default_rng(0).permutation(distances.size)[:count]
    lengths = distances.between(rows, rows[:_MOST_LANDMARKS]) / distances.unit
    return np.asarray(rows[np.nan_to_num(lengths, nan=1).sum(axis=1).argsort(kind="stable")])


def knows_enough(distances: Distances) -> bool:
    """Whether nearly every pair is known, or both its rows know a few others.

    In a band, or in blocks that hardly meet, what is unknown would itself look like groups.
    """
    if not distances.unknown_pairs:
        return True
    rows = np.random.default_rng(0).permutation(distances.size)[:_TRIED_ROWS]
    known = np.isfinite(distances.between(rows, np.arange(distances.size))).astype(np.float32)
    untold = (known[:, rows] == 0) & (known @ known.T < _GO_BETWEENS)
    usual = known.sum(axis=1) > np.median(known.sum(axis=1)) / 4  # A few odd rows form no group.
    return bool(untold[usual][:, usual].mean() <= _UNTOLD_SHARE)


def placer(distances: Distances, rows: Rows) -> Callable[[Rows], Floats]:
    """A function that gives any rows' coordinates. The landmarks are among `rows`."""
    count = min(max(_PAIRS // distances.size, _LEAST_LANDMARKS), _MOST_LANDMARKS)
    landmarks = rows[evenly(len(rows), count)]
    paths = _paths(distances, landmarks)

    def measured(some: Rows) -> Floats:
        lengths = distances.between(some, landmarks) / distances.unit
        return np.asarray(lengths if paths is None else np.fmin(lengths, paths[some])) ** 2

    among = measured(landmarks)
    among = _completed(among, np.nan_to_num(among, nan=float(np.nanmean(among))))
    among = (among + among.T) / 2
    means = among.mean(axis=0)
    lengths, axes = np.linalg.eigh((means + means[:, None] - means.mean() - among) / 2)
    # Axes shorter than the imaginary ones only mirror how far the distance is from Euclidean.
    kept = np.flatnonzero(lengths > max(-lengths[0] / 2, 1e-9 * lengths[-1]))[-_MOST_AXES:]
    projection = -axes[:, kept] / np.sqrt(4 * lengths[kept]) if len(kept) else 0 * axes[:, :1]

    def place(some: Rows) -> Floats:
        return np.asarray((_completed(measured(some), among) - means) @ projection)

    return place


def _paths(distances: Distances, landmarks: Rows) -> Floats | None:
    """Where most pairs are unknown, the shortest chains of known ones as [row, landmark]."""
    size = distances.size
    if not isinstance(distances, MatrixDistances) or distances.unknown_pairs < 0.4 * size * size:
        return None
    return np.asarray(dijkstra(distances.links.graph(size), directed=False, indices=landmarks).T)


def _completed(squares: Floats, among: Floats) -> Floats:
    """An unknown distance to a landmark is taken from the row's nearest landmarks."""
    unknown = np.isnan(squares)
    if not unknown.any():
        return squares
    nearest = np.argsort(squares, axis=1)[:, :_STAND_INS]
    return np.where(unknown, among[nearest].mean(axis=1), squares)
