"""Classical MDS."""

from inspect import signature
from typing import Any

import numpy as np
lazy from scipy.sparse.linalg import eigsh

from mdswidget._util.arrays import Floats, Points, as_points
from mdswidget.measure.distances import Distances

_DENSE_ROWS = 200


def in_units(distances: Distances) -> Floats:
    matrix = distances.square()
    matrix /= distances.unit
    return matrix


def leading_axes(operator: Any) -> tuple[Floats, Floats]:
    """The two largest eigenvalues of a symmetric operator, with their vectors as columns."""
    size, generator = operator.shape[0], np.random.default_rng(0)
    if size <= _DENSE_ROWS:
        values, vectors = np.linalg.eigh(operator @ np.eye(size))
    else:
        # Among equal eigenvalues ARPACK restarts at random, which only recent SciPy can seed.
        seeded = {"rng": generator} if "rng" in signature(eigsh).parameters else {}
        values, vectors = eigsh(operator, k=2, which="LA", v0=generator.random(size), **seeded)
    return values[:-3:-1], vectors[:, :-3:-1]


def classical(matrix: Floats) -> Points:
    """The two leading axes of -δ²/2, doubly centred.

    scikit-learn's ClassicalMDS solves for all the axes, in one call that cannot be interrupted.
    """
    if not matrix.any():
        return np.zeros(len(matrix), np.complex128)
    products = matrix**2
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    products *= -0.5
    values, vectors = leading_axes(products)
    return as_points(vectors * np.sqrt(np.where(values > 1e-12 * values[0], values, 0)))
