"""The part of the plane that a picture of a map shows. One unit is as long across as up."""

from typing import NamedTuple

import numpy as np

from mdswidget._util.arrays import Points, Rows, as_points, as_xy
from mdswidget.charts.options import Size

_MARGIN = 0.08


class Extent(NamedTuple):
    """A square around the points."""

    left: float
    bottom: float
    side: float

    @classmethod
    def of(cls, points: Points, margin: float = _MARGIN) -> Extent:
        x, y = points.real, points.imag
        side = float(max(np.ptp(x), np.ptp(y))) * (1 + margin) or max(float(abs(points[0])), 1.0)
        return cls(float(x.min() + x.max() - side) / 2, float(y.min() + y.max() - side) / 2, side)

    def shares(self, points: Points) -> Points:
        """Points as they lie in a square of side 1."""
        return as_points((as_xy(points) - (self.left, self.bottom)) / self.side)

    def at(self, shares: Points) -> Points:
        """The reverse of `shares`."""
        return shares * self.side + complex(self.left, self.bottom)

    def cells(self, points: Points, count: int) -> tuple[Rows, Rows]:
        """Each point's column and line, from the lower left, in a grid of so many a side."""
        places = self.shares(points) * count
        return places.real.astype(np.intp), places.imag.astype(np.intp)


class Viewport(NamedTuple):
    """A plot of some size that shows at least `span`, a width and a height, around `middle`."""

    middle: complex
    span: complex
    size: Size

    @classmethod
    def of(cls, points: Points, size: Size, margin: float = _MARGIN) -> Viewport:
        left, bottom, side = Extent.of(points, margin)
        across, up = float(np.ptp(points.real)), float(np.ptp(points.imag))
        span = complex(across, up) + (side - max(across, up)) * (1 + 1j)
        return cls(complex(left + side / 2, bottom + side / 2), span, size)

    @property
    def per_pixel(self) -> float:
        return max(self.span.real / self.size.width, self.span.imag / self.size.height)

    def pixels(self, points: Points) -> Points:
        """From the plot's lower left."""
        return as_points(as_xy(points - self.middle) / self.per_pixel) + complex(*self.size) / 2

    def at(self, pixels: Points) -> Points:
        """The reverse of `pixels`."""
        return (pixels - complex(*self.size) / 2) * self.per_pixel + self.middle

    def square(self) -> Extent:
        """What a square plot shows."""
        side = self.per_pixel * self.size.width
        return Extent(self.middle.real - side / 2, self.middle.imag - side / 2, side)

    def holding(self, pixels: Points) -> Viewport:
        """The same at this size, but showing these pixels of it at any other size too."""
        reach = 2 * np.abs(as_xy(pixels - complex(*self.size) / 2)).max(axis=0, initial=0)
        span = np.maximum(reach * self.per_pixel, (self.span.real, self.span.imag))
        return self._replace(span=complex(*span))
