"""The methods that trust only each row's near neighbours: ISOMAP, LLE and t-SNE."""

from hashlib import sha1
from typing import Any

import numpy as np
lazy from scipy.linalg import cho_factor, cho_solve
lazy from scipy.sparse import csr_array, identity
lazy from scipy.sparse.csgraph import connected_components, dijkstra
lazy from scipy.sparse.linalg import LinearOperator
lazy from sklearn.manifold import TSNE
lazy from threadpoolctl import threadpool_limits

from mdswidget._util.arrays import Floats, Points, Rows, as_points, as_xy
from mdswidget._util.threads import check_cancelled
from mdswidget.measure.distances import Distances, MatrixDistances
from mdswidget.search.rivals.iterative import Round, gradient_descent
from mdswidget.search.rivals.spectral import classical, in_units, leading_axes
from mdswidget.search.state import Settings, Stream

_SOURCES_AT_ONCE = 100
_RIDGE = 1e-3


def _distinct(distances: Distances) -> tuple[Floats, Rows]:
    """The distances between distinct rows, and which of those each row is.

    Copies of a row would otherwise use up all its neighbours.
    """
    matrix = in_units(distances)
    first_seen: dict[bytes, int] = {}
    firsts = [first_seen.setdefault(sha1(line).digest(), row) for row, line in enumerate(matrix)]
    kept, copy_of = np.unique(firsts, return_inverse=True)
    return (matrix if len(kept) == len(matrix) else matrix[np.ix_(kept, kept)]), copy_of


def _neighbour_graph(matrix: Floats, neighbors: int) -> Any:
    """Each row linked both ways to its nearest, and the pieces joined by their shortest bridges."""
    size = len(matrix)
    count = min(neighbors + 1, size)
    linked = np.zeros((size, size), bool)
    np.put_along_axis(linked, np.argpartition(matrix, count - 1, axis=1)[:, :count], True, axis=1)
    np.fill_diagonal(linked, False)
    while True:
        linked |= linked.T
        pieces, piece_of = connected_components(csr_array(linked), directed=False)
        if pieces == 1:
            starts, ends = (part.astype(np.int32) for part in np.nonzero(linked))
            # A sparse graph takes a length of 0 for no link.
            return csr_array((matrix[linked] + 1e-12, (starts, ends)), shape=matrix.shape)
        for piece in range(pieces):
            inside = np.flatnonzero(piece_of == piece)
            outward = np.where(piece_of == piece, np.inf, matrix[inside])
            start, end = np.unravel_index(outward.argmin(), outward.shape)
            linked[inside[start], end] = True


def isomap(distances: Distances, settings: Settings) -> tuple[Points, Round]:
    """Shortest paths through the graph, mapped by MDSCAL's descent from their classical map."""
    matrix, copy_of = _distinct(distances)
    graph = _neighbour_graph(matrix, settings.neighbors)
    for start in range(0, len(matrix), _SOURCES_AT_ONCE):
        check_cancelled()
        sources = np.arange(start, min(start + _SOURCES_AT_ONCE, len(matrix)))
        matrix[sources] = dijkstra(graph, indices=sources)
    paths = matrix[np.ix_(copy_of, copy_of)]
    return classical(paths), gradient_descent(MatrixDistances(paths, 1.0))


def _weights(matrix: Floats, row: int, near: Rows) -> Floats:
    """The weights, adding up to 1, with which a row's neighbours best rebuild it."""
    squares = matrix[row, near] ** 2
    gram = (squares[:, None] + squares - matrix[np.ix_(near, near)] ** 2) / 2
    # Mixed distances need not fit any space, so directions of negative length are dropped.
    values, vectors = np.linalg.eigh(gram)
    values = np.maximum(values, 0) + _RIDGE * (squares.sum() or 1.0)
    weights: Floats = vectors @ (vectors.sum(axis=0) / values)
    weights /= weights.sum()
    return weights


def lle(distances: Distances, neighbors: int) -> Points:
    matrix, copy_of = _distinct(distances)
    size = len(matrix)
    if size < 4:
        raise ValueError(f"LLE needs at least 4 distinct rows, and this table has {size}.")
    rebuild = _neighbour_graph(matrix, neighbors)
    for row in range(size):
        check_cancelled()
        links = slice(rebuild.indptr[row], rebuild.indptr[row + 1])
        rebuild.data[links] = _weights(matrix, row, rebuild.indices[links])
    residual = identity(size) - rebuild
    # The constant vector is rebuilt perfectly and shows nothing. Adding 1/size lifts it away.
    cost = (residual.T @ residual).toarray() + 1 / size
    cost[np.diag_indices(size)] += 1e-10
    factor = cho_factor(cost, overwrite_a=True, check_finite=False)
    inverse = LinearOperator(cost.shape, lambda v: cho_solve(factor, v, check_finite=False))
    return as_points(leading_axes(inverse)[1])[copy_of]


def tsne(distances: Distances, settings: Settings) -> Points:
    """scikit-learn's t-SNE. The classical map stands in for its default start, which is PCA."""
    matrix, copy_of = _distinct(distances)
    if len(matrix) == 1:
        return np.zeros(distances.size, np.complex128)
    start = as_xy(classical(matrix))
    # Points that start on one spot, or on one line, would stay so.
    size = start.std(axis=0).sum()
    start = start / start.std() + 1e-3 * settings.random(Stream.RIVAL).normal(size=start.shape)
    perplexity = min(30, max(1, (len(matrix) - 1) / 3))
    method = TSNE(metric="precomputed", init=1e-4 * start, perplexity=perplexity, random_state=0)
    # Its threads wait for each other at every step, which takes ten times as long on busy cores.
    with threadpool_limits(1, "openmp"):
        xy = method.fit_transform(matrix).astype(np.float64)
    return as_points(xy * (size / xy.std(axis=0).sum()))[copy_of]
