"""The clumps of a cloud: the parts that valleys set apart, however many they are.

The rows are cut into many pieces, and pieces with no valley between them are joined again, much as
in ISO-SPLIT (Magland and Barnett).
"""

import heapq
from collections.abc import Iterator

import numpy as np
lazy from scipy.cluster.hierarchy import linkage

from mdswidget._util.arrays import Floats, Rows
from mdswidget._util.threads import check_cancelled
from mdswidget.analysis.sample import evenly
from mdswidget.analysis.segments.centres import Cloud
from mdswidget.analysis.segments.valleys import LIKELY, valley

_LEAST_PIECES, _MOST_PIECES, _ROWS_IN_A_PIECE = 16, 32, 40
_TREE_ROWS = 1_000
_NEIGHBOURS = 4
_SECOND_CUTS = 3
_FEW_CLUMPS = 8
# What the valleys of a cloud without groups reach on average, and a sum that they seldom reach.
_USUAL_CERTAINTY, _TELLING_SUM, _TELLING_WITH_A_HINT = 1.0, 2.85, 2.2
# The certainty and the floor of a valley that counts only where there are known to be groups.
_FAINT, _ALL_BUT_EMPTY = 2.0, 0.15


def clumps_of(cloud: Cloud, least: int) -> Rows:
    """Each row's clump."""
    pieces = _pieces(cloud.offsets(np.zeros(len(cloud.points), np.intp)), least)
    clumps = _joined(cloud, cloud.settled(pieces, 3), least)
    if clumps.max() >= _FEW_CLUMPS:
        return clumps
    # Small pieces hide a shallow valley, so a few large ones are tried too.
    rejoined = (_joined(cloud, codes, least) for codes in _cuts(cloud, clumps, least))
    clumps = max([clumps, *rejoined], key=np.max)
    if not clumps.any():
        return clumps
    # A small group cannot prove much. Once there are others, an all but empty valley will do.
    cuts = _cuts(cloud, clumps, least)
    rejoined = (_joined(cloud, codes, least, _ALL_BUT_EMPTY) for codes in cuts)
    return max([clumps, *rejoined], key=np.max)


def faint_clumps(cloud: Cloud, least: int, hinted: bool) -> Rows | None:
    """Parts whose valleys prove nothing one by one, but do together.

    They need to show less if a deep valley has `hinted` at groups already.
    """
    cuts = _cuts(cloud, np.zeros(len(cloud.points), np.intp), least)
    sums = [_summed_valleys(cloud, codes, least) for codes in cuts]
    if max(sums) <= (_TELLING_WITH_A_HINT if hinted else _TELLING_SUM):
        return None
    clumps = max((_joined(cloud, codes, least, np.inf) for codes in cuts), key=np.max)
    return clumps if clumps.any() else cuts[int(np.argmax(sums))]


def _cuts(cloud: Cloud, codes: Rows, least: int) -> list[Rows]:
    return [codes := cloud.cut(codes, least) for _ in range(_SECOND_CUTS)]


def _joined(cloud: Cloud, codes: Rows, least: int, floor: float = 0.0) -> Rows:
    """A likely valley keeps two parts apart, and so does a faint one that falls below `floor`."""
    apart: set[tuple[bytes, bytes]] = set()
    while True:
        check_cancelled()
        members = [np.flatnonzero(codes == part) for part in range(codes.max() + 1)]
        keys = [rows.tobytes() for rows in members]
        for a, b in _neighbours(cloud.separations(codes)):
            if (keys[a], keys[b]) not in apart and (
                min(len(members[a]), len(members[b])) < least
                or (gap := valley(cloud, members[a], members[b])).certainty
                < (_FAINT if gap.floor < floor else LIKELY)
            ):
                codes = cloud.joined(codes, a, b, 1)
                break
            apart.add((keys[a], keys[b]))
        else:
            return codes


def _neighbours(squares: Floats) -> Iterator[tuple[int, int]]:
    """The pairs of near parts that have no third between them, the nearest first."""
    direct = (squares[:, :, None] + squares).min(axis=1) >= 0.9 * squares
    near = squares.argsort(axis=1).argsort(axis=1) <= _NEIGHBOURS
    first, second = np.nonzero(np.triu(direct & (near | near.T), 1))
    order = np.argsort(squares[first, second], kind="stable")
    return zip(first[order].tolist(), second[order].tolist(), strict=True)


def _summed_valleys(cloud: Cloud, codes: Rows, least: int) -> float:
    """In standard errors, over the shortest links that connect all the parts.

    Rows with gaps were placed by fewer columns, which leaves ripples of this size.
    """
    complete = cloud.known.all(axis=1)
    members = [np.flatnonzero(complete & (codes == part)) for part in range(codes.max() + 1)]
    if len(members) < 3 or min(map(len, members)) < least:
        return 0.0
    total, family = 0.0, np.arange(len(members))
    for a, b in _neighbours(cloud.separations(codes)):
        if family[a] != family[b]:
            family[family == family[b]] = family[a]
            total += valley(cloud, members[a], members[b]).certainty - _USUAL_CERTAINTY
    return float(total / (len(members) - 1) ** 0.5)


def _pieces(points: Floats, least: int) -> Rows:
    """The top of Ward's tree. Stray twigs, and the rows that it was not grown on, get -1."""
    rows = evenly(len(points), _TREE_ROWS)
    count, codes = len(rows), np.full(len(points), -1)
    lengths = np.square(points[rows]).sum(axis=1)
    squares = lengths + lengths[:, None] - 2 * points[rows] @ points[rows].T
    tree = linkage(np.sqrt(np.maximum(squares[~np.tri(count, dtype=bool)], 0)), "ward")
    children, heights = tree[:, :2].astype(np.intp).tolist(), tree[:, 2].tolist()
    sizes, smallest = [1] * count + tree[:, 3].tolist(), max(least * count // len(points), 2)
    waiting, whole = [(-heights[-1], 2 * count - 2)], list[int]()
    wanted = min(max(len(points) // _ROWS_IN_A_PIECE, _LEAST_PIECES), _MOST_PIECES)
    while waiting and len(waiting) + len(whole) < wanted:
        height, node = heapq.heappop(waiting)
        large = [child for child in children[node - count] if sizes[child] >= smallest]
        whole += [] if large and height else [node]
        for child in large if height else []:
            heapq.heappush(waiting, (-heights[child - count], child))
    owners = [-1] * (2 * count - 1)
    for piece, node in enumerate(whole + [node for _, node in waiting]):
        owners[node] = piece
    for node in range(2 * count - 2, count - 1, -1):
        if owners[node] >= 0:
            for child in children[node - count]:
                owners[child] = owners[node]
    codes[rows] = owners[:count]
    return codes
