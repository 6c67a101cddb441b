"""What is drawn over a map, as plain geometry in the map's own coordinates.

Groups come as a code for each row, and a negative code is in no group.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from contourpy import contour_generator
from scipy import ndimage
from scipy.spatial import Delaunay, KDTree

from mdswidget._util.arrays import Floats, Mask, Points, Rows, as_points, as_xy
from mdswidget.analysis.directions import Direction, directions
from mdswidget.analysis.text import distinct_texts
from mdswidget.charts.extent import Extent
from mdswidget.run.problem import Problem

_SAMPLE = 2_000
_MOST_ANCHORS = 5
_MOST_ARROWS = 8
_LEAST_FIT = 0.15
_LONGEST_NAME = 40
# Lengths are in cells of a grid that has this many along the map's side.
_CELLS = 160
_ANCHORS_APART = 12
_MARGIN = 2.6
_SHORTEST_GAP, _LONGEST_LINK = 11, 55


class Caption(NamedTuple):
    """A group's name, its number of rows, and the places of some of them, the best first."""

    code: int
    text: str
    size: int
    anchors: Points


class Outline(NamedTuple):
    """A loop around each clump of a group, the fullest first. Each ends where it starts."""

    code: int
    loops: list[Points]


class Arrow(NamedTuple):
    """A numeric column's arrow from `tail` to `head`, or with no tail, the centre of one label.

    `text` is the `name` with the `r2` of the column at `position`.
    """

    position: int
    name: str
    r2: float
    tail: complex | None
    head: complex

    @property
    def text(self) -> str:
        return f"{self.name} (r²\u00a0{self.r2:.2f})"


class _Group(NamedTuple):
    code: int
    size: int
    # A sample of the rows, and where they lie on the grid.
    rows: Rows
    places: Points


def _groups(points: Points, codes: Rows, extent: Extent) -> list[_Group]:
    """Each group that has rows. Each is sampled apart, so that a rare one stays whole."""
    order = np.argsort(codes, kind="stable")
    starts = np.flatnonzero(np.diff(codes[order])) + 1
    groups = []
    for members in np.split(order, starts):
        if (code := int(codes[members[0]])) >= 0:
            draw = np.random.default_rng(0)
            rows = draw.choice(members, min(len(members), _SAMPLE), replace=False, shuffle=False)
            places = extent.shares(points[rows]) * _CELLS
            groups.append(_Group(code, len(members), rows, places))
    return groups


def _cells(places: Points) -> tuple[Rows, Rows]:
    return np.rint(places.imag).astype(np.intp), np.rint(places.real).astype(np.intp)


def captions(points: Points, codes: Rows, names: Sequence[str]) -> list[Caption]:
    """Where to write each group's name: on its own rows, where they are many and others few."""
    groups = _groups(points, codes, Extent.of(points))
    crowd = ndimage.gaussian_filter(sum(map(_counts, groups), np.zeros((_CELLS + 1,) * 2)), 3)
    found = []
    for group in groups:
        counts, cells = _counts(group), _cells(group.places)
        purity = ndimage.gaussian_filter(counts, 3)[cells] / crowd[cells]
        merit = ndimage.gaussian_filter(counts, 9, mode="constant")[cells] * purity**2
        anchors = points[group.rows[_peaks(group.places, merit)]]
        found.append(Caption(group.code, names[group.code], group.size, anchors))
    return found


def _counts(group: _Group) -> Floats:
    counts = np.zeros((_CELLS + 1,) * 2)
    np.add.at(counts, _cells(group.places), group.size / len(group.rows))
    return counts


def _peaks(places: Points, merit: Floats) -> list[int]:
    """The best few places that lie well apart, of those that are not far behind the first."""
    open_to = merit >= 0.25 * merit.max()
    peaks: list[int] = []
    while open_to.any() and len(peaks) < _MOST_ANCHORS:
        peaks.append(int(np.argmax(merit * open_to)))
        open_to &= np.abs(places - places[peaks[-1]]) > _ANCHORS_APART
    return peaks


def outlines(points: Points, codes: Rows) -> list[Outline]:
    """Smooth loops around the bulk of each group's rows. Strays stay outside."""
    extent = Extent.of(points)
    return [
        Outline(group.code, [extent.at(loop / _CELLS) for loop in _loops(group.places)])
        for group in _groups(points, codes, extent)
    ]


def _loops(places: Points) -> list[Points]:
    """Neighbouring rows are linked, the links get a margin, and its edge is traced."""
    bulk, link = _bulk(places)
    room = 4 * _MARGIN * (1 + 1j)
    corner = complex(bulk.real.min(), bulk.imag.min()) - room
    bulk = bulk - corner
    far = complex(bulk.real.max(), bulk.imag.max()) + room
    inked = np.zeros((int(far.imag) + 1, int(far.real) + 1), bool)
    inked[_cells(bulk)] = True
    inked[_cells(_links(inked, link))] = True
    inked = ndimage.binary_fill_holes(inked)
    away = ndimage.gaussian_filter(ndimage.distance_transform_edt(~inked), 1.4)
    clumps, _ = ndimage.label(ndimage.binary_fill_holes(away < _MARGIN))
    loops = []
    for clump in _main_clumps(np.bincount(clumps[_cells(bulk)]) / len(bulk)):
        own = np.where(clumps == clump, np.minimum(away, _MARGIN - 1e-9), away.clip(_MARGIN + 1e-9))
        lines = contour_generator(z=own, line_type="Separate").lines(_MARGIN)
        edge = max((as_points(np.asarray(line)) for line in lines), key=np.size)
        loops.append(_smoothed(edge) + corner)
    return loops


def _bulk(places: Points) -> tuple[Points, float]:
    """The rows that are no strays, and the longest gap within one clump of them."""
    if len(places) == 1:
        return places, _SHORTEST_GAP
    xy, rank = as_xy(places), min(len(places) // 100 + 2, len(places) - 1)
    nearest, reach = KDTree(xy).query(xy, [2, rank + 1])[0].T
    usual = np.quantile(reach, 0.75, method="lower")
    kept = reach <= max(2.5 * usual, _SHORTEST_GAP / 2)
    link = 4 * np.quantile(nearest[kept], 0.9)
    return places[kept], float(np.clip(link, _SHORTEST_GAP, _LONGEST_LINK))


def _links(inked: Mask, longest: float) -> Points:
    """Places along the short edges of the inked cells' triangulation."""
    up, across = np.nonzero(inked)
    # Far corners give a triangulation even to one cell, or to a line of them.
    ends = np.append(across + 1j * up, 10 * _CELLS * np.array([1, 1j, -1, -1j]))
    triangles = ends[Delaunay(as_xy(ends)).simplices]
    starts, steps = triangles.ravel(), (np.roll(triangles, 1, axis=1) - triangles).ravel()
    short = np.abs(steps) <= longest
    along = np.linspace(0, 1, 2 * int(longest))
    return np.ravel(starts[short, None] + steps[short, None] * along)


def _main_clumps(shares: Floats) -> Rows:
    """The fullest clumps until they hold nine rows in ten, and any other that is not tiny."""
    order = np.argsort(-shares, kind="stable")
    before = shares[order].cumsum() - shares[order]
    return order[np.flatnonzero((before < 0.9) | (shares[order] >= 0.05))]


def _smoothed(loop: Points) -> Points:
    """A closed line without the grid's steps."""
    along = np.abs(np.diff(loop, prepend=loop[0])).cumsum()
    even = np.interp(np.linspace(0, along[-1], max(int(along[-1]), 24), False), along, loop)
    smooth = ndimage.gaussian_filter1d(even, min(len(even) / 24, 2.5), mode="wrap")
    return np.append(smooth, smooth[0])


def arrows(
    problem: Problem, points: Points, positions: Iterable[int], *, chosen: bool = False
) -> list[Arrow]:
    """The few arrows and centres of these columns that the map reflects best, the best first.

    As in vegan's plots, arrows leave the centroid, and their lengths go with the root of r².
    Columns that the user has `chosen` are all shown, however weakly they fit.
    """
    extent = Extent.of(points)
    places = extent.shares(points)
    centre = complex(places.mean())
    places -= centre
    inverse = np.linalg.pinv(as_xy(places).T @ as_xy(places) / len(places), hermitian=True)
    fits = directions(problem, points, positions)
    ranked: list[tuple[float, Direction, int]] = []
    for fit in fits:
        merits = _merits(fit, extent.shares(fit.points) - centre, inverse)
        for at in np.argsort(-merits, kind="stable")[:_MOST_ARROWS].tolist():
            if chosen or (fit.beyond_chance and merits[at] >= _LEAST_FIT):
                ranked.append((round(float(merits[at]), 6), fit, at))
    ranked.sort(key=lambda entry: -entry[0])
    # The two labels of one column fit alike, and stay together.
    if not chosen and len(ranked) > _MOST_ARROWS:
        split = ranked[_MOST_ARROWS - 1][:2] == ranked[_MOST_ARROWS][:2]
        ranked = ranked[: _MOST_ARROWS + split]

    heads = np.array([fit.points[0] * fit.r2**0.5 for _, fit, _ in ranked if fit.is_arrow], complex)
    length = _arrow_length(places, centre, heads) * extent.side
    tail = complex(extent.at(np.array(centre)))
    named = distinct_texts([problem.columns[fit.position].name for fit in fits], _LONGEST_NAME)
    columns, found = dict(zip(fits, named, strict=True)), []
    for _, fit, at in ranked:
        point, name = complex(fit.points[at]), columns[fit]
        if fit.is_arrow:
            head = tail + point * fit.r2**0.5 * length
            found.append(Arrow(fit.position, name, fit.r2, tail, head))
        else:
            level = distinct_texts(fit.levels, _LONGEST_NAME)[at]
            found.append(Arrow(fit.position, f"{name}: {level}", fit.r2, None, point))
    return found


def _merits(fit: Direction, centres: Points, inverse_scatter: Floats) -> Floats:
    """For a label, the r² of an arrow for having it, so that labels and numbers rank together."""
    if fit.is_arrow:
        return np.array([fit.adjusted_r2])
    xy = as_xy(centres)
    odds = fit.counts / np.maximum(fit.rows - fit.counts, 1)
    return np.asarray(np.minimum(odds * (xy @ inverse_scatter * xy).sum(axis=1), 1))


def _arrow_length(places: Points, centre: complex, heads: Points) -> float:
    """How long a perfect fit is: about the map's radius, unless an arrow would leave the map."""
    steps, start = as_xy(heads), np.array([centre.real, centre.imag])
    room = np.where(steps > 0, 0.98 - start, start - 0.02)
    radius = np.abs(places)
    usual = 1.15 * max(np.quantile(radius, 0.95), 0.5 * radius.max())
    return float(np.min(room / np.maximum(np.abs(steps), 1e-9), initial=usual))
