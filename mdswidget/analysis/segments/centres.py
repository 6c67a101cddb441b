"""k-means on points that have unknown coordinates: only the known ones count."""

import numpy as np

from mdswidget._util.arrays import Floats, Mask, Rows

_STEPS = 12


class Cloud:
    """Points as [row, axis]. An unknown coordinate is held as 0, and is not `known`."""

    def __init__(self, points: Floats) -> None:
        gaps = np.isnan(points)
        self.points, self.known = np.where(gaps, 0, points), (~gaps).astype(points.dtype)
        self._complete = not gaps.any()

    def totals(self, codes: Rows) -> tuple[Floats, Floats]:
        """The sums and the counts of the known coordinates, as [part, axis]. -1 is in no part."""
        members = (codes == np.arange(codes.max() + 1)[:, None]).astype(self.points.dtype)
        sums, sizes = members @ self.points, members.sum(axis=1, keepdims=True)
        return sums, np.broadcast_to(sizes, sums.shape) if self._complete else members @ self.known

    def centres(self, codes: Rows) -> Floats:
        sums, counts = self.totals(codes)
        overall = sums.sum(axis=0) / np.maximum(counts.sum(axis=0), 1)
        return np.where(counts > 0, sums / np.maximum(counts, 1), overall)

    def offsets(self, codes: Rows) -> Floats:
        """Each row less its part's centre, with 0 for what is unknown."""
        return np.asarray((self.points - self.centres(codes)[codes]) * self.known)

    def remoteness(self, centres: Floats) -> Floats:
        """The squared distances as [row, centre], less each row's own squared length."""
        squares = np.square(centres).T
        lengths = squares.sum(axis=0) if self._complete else self.known @ squares
        return np.asarray(lengths - self.points @ (2 * centres.T))

    def squares(self, centres: Floats) -> Floats:
        lengths = np.square(self.points).sum(axis=1, keepdims=True)
        return np.asarray(np.maximum(self.remoteness(centres) + lengths, 0))

    def separations(self, codes: Rows, axes: Mask | slice = slice(None)) -> Floats:
        """The squared distances between the centres, on the axes that both parts know."""
        sums, counts = (totals[:, axes] for totals in self.totals(codes))
        centres, known = sums / np.maximum(counts, 1), np.minimum(counts, 1)
        squares = np.square(centres) @ known.T
        return np.asarray(np.maximum(squares + squares.T - 2 * centres @ centres.T, 0))

    def settled(self, codes: Rows, steps: int = _STEPS) -> Rows:
        """Each row moves to the nearest centre, until none does. A part may vanish."""
        for _ in range(steps):
            before, codes = codes, renumbered(self.remoteness(self.centres(codes)).argmin(axis=1))
            if (before == codes).all():
                break
        return codes

    def joined(self, codes: Rows, a: int, b: int, steps: int) -> Rows:
        """With two parts made one."""
        joined = renumbered(np.where(codes == b, a, codes))
        settled = self.settled(joined, steps)
        return settled if settled.max() == joined.max() else joined

    def cut(self, codes: Rows, least: int) -> Rows:
        """With the part that spreads most cut across its longest direction, if one spreads."""
        offsets = self.offsets(codes)
        lengths = np.square(offsets).sum(axis=1)
        rows = np.flatnonzero(codes == np.bincount(codes, lengths).argmax())
        some = offsets[rows]
        direction = some[lengths[rows].argmax()]
        for _ in range(10):
            direction = (some @ direction) @ some
            direction /= np.abs(direction).max() or 1
        cut = codes.copy()
        cut[rows[some @ direction > 0]] = codes.max() + 1
        cut = renumbered(cut)
        settled = self.settled(cut)
        return (
            settled if settled.max() == cut.max() and np.bincount(settled).min() >= least else cut
        )

    def silhouette(self, codes: Rows) -> float:
        """Rousseeuw's, with the root mean square of the distances to a part for their mean."""
        squares, own = self.squares(self.centres(codes)), (np.arange(len(codes)), codes)
        spreads = np.bincount(codes, squares[own]) / np.bincount(codes)
        lengths = np.sqrt(squares + spreads)
        inside, lengths[own] = lengths[own], np.inf
        outside = lengths.min(axis=1)
        return float(np.mean((outside - inside) / np.maximum(np.maximum(inside, outside), 1e-300)))


def renumbered(codes: Rows) -> Rows:
    """The same parts, with no number unused."""
    numbers: Rows = (np.cumsum(np.bincount(codes) > 0) - 1)[codes]
    return numbers
