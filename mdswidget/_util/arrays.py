"""Names for the kinds of array that pass between the layers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.floating[Any]]
type Rows = NDArray[np.integer[Any]]
type Mask = NDArray[np.bool_]
# A map holds x + iy for each row: `abs` is then a distance, and a product a rotation.
type Points = NDArray[np.complex128]


def as_xy(points: Points) -> Floats:
    """The same memory as two columns, x and y."""
    return np.ascontiguousarray(points).view(np.float64).reshape(*points.shape, 2)


def as_points(xy: Floats) -> Points:
    """The reverse of `as_xy`."""
    return np.ascontiguousarray(xy, dtype=np.float64).view(np.complex128)[..., 0]
