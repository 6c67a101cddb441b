"""First maps for distances of which some are unknown.

Few known pairs leave a map free to fold, and no descent unfolds it. So the search begins with maps
that are already whole, of two kinds, since each fails where the other does well.
"""

import numpy as np
lazy from scipy.sparse.csgraph import dijkstra

from mdswidget._util.arrays import Floats, Points, Rows, as_points
from mdswidget._util.threads import spread
from mdswidget.measure.distances import MatrixDistances
from mdswidget.measure.vector.links import Links, relaxed
from mdswidget.measure.vector.locating import built_up, docked
from mdswidget.search import effort
from mdswidget.search.projections import parted

_PIVOTS = 40
_DOCKED_PARTS = 8
_DOCKING_LINKS = 32
_KINDS = "from shortest paths", "built row by row"


def outlines(
    distances: MatrixDistances, count: int, generator: np.random.Generator
) -> tuple[Points, list[str]]:
    """Up to `count` maps that have come to rest under the known pairs, and each one's kind."""
    count = min(count, effort.OUTLINES)
    links, streams = distances.links, generator.spawn(count)
    steps = effort.outlining_steps(len(links.lengths))

    def outline(number: int) -> Points:
        stream = streams[number]
        if number % 2 == 0:
            return relaxed(links, _by_paths(links, distances.size, stream), 1, steps)
        points, parts = built_up(distances.matrix, distances.unit, stream.random(distances.size))
        points = relaxed(links, points, 1, steps)
        return (
            relaxed(links, _fitted_together(links, points, parts), 1, steps)
            if parts.any()
            else points
        )

    return np.array(spread(outline, range(count))), [_KINDS[at % 2] for at in range(count)]


def _fitted_together(links: Links, points: Points, parts: Rows) -> Points:
    """A part that began with a guess may lie the wrong way round. Each large one is tried anew."""
    points, in_order = points.copy(), parts[links.first] < parts[links.second]
    earlier, later = np.where(in_order, links[:2], links[1::-1])
    largest = np.argsort(-np.bincount(parts)[1:], kind="stable")[:_DOCKED_PARTS] + 1
    for part in np.sort(largest):
        across = np.flatnonzero((parts[later] == part) & (parts[earlier] < part))[:_DOCKING_LINKS]
        ends, anchors, rows = points[later[across]], points[earlier[across]], parts == part
        if len(across):
            points[rows] = docked(points[rows], ends, anchors, links.lengths[across])
    return points


def _by_paths(links: Links, size: int, generator: np.random.Generator) -> Points:
    """Pivot MDS (Brandes and Pich, 2006) of the shortest paths along the links."""
    graph = links.graph(size)
    pivots = generator.choice(size, min(size, _PIVOTS), replace=False)
    paths: Floats = np.array([dijkstra(graph, directed=False, indices=pivot) for pivot in pivots])
    products = paths**2
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    values, vectors = np.linalg.eigh(np.einsum("ar,br->ab", products, products))
    axes = vectors[:, -2:] / np.maximum(values[-2:], 1e-300) ** 0.25
    points = as_points(np.einsum("ar,ax->rx", products, axes))
    drawn = np.abs(points[links.first] - points[links.second]).mean()
    length = float(links.lengths.mean())
    return parted(points * (length / (drawn or 1)), length, generator)
