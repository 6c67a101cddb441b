"""Classical MDS."""

import numpy as np

from mdswidget.arrays import Floats, Points, as_points
from mdswidget.measure.distances import Distances


def in_units(distances: Distances) -> Floats:
    matrix = distances.square()
    matrix /= distances.unit
    return matrix


def classical(matrix: Floats) -> Points:
    """The two leading axes of -δ²/2, doubly centred, which is what kernel PCA finds.

    scikit-learn's ClassicalMDS solves for all the axes, in one call that cannot be interrupted.
    """
    from sklearn.decomposition import KernelPCA

    if not matrix.any():
        return np.zeros(len(matrix), np.complex128)
    model = KernelPCA(2, kernel="precomputed", copy_X=False, random_state=0)
    return as_points(model.fit_transform(-0.5 * matrix**2))
