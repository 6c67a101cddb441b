"""The tuned loops that compute distances from the columns. All other kernels only read them."""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from mdswidget._util.arrays import Floats, Rows
from mdswidget._util.jit import hot_loop, inlined
from mdswidget.measure.vector.lanes import (
    LANES,
    as_floats,
    block_of_zeros,
    counted,
    load,
    load_block,
    magnitude,
    root,
    store,
    strip_of,
    where,
    zeros,
)

# From this many complete numeric columns on, they are worth a pass of their own.
_WIDE = 16

# Byte codes that are no label. A missing cell has two, so that it equals no other.
UNSEEN, MISSING_IN_ANCHOR, MISSING_IN_ROW = 253, 254, 255


class Formula(IntEnum):
    """The ways in which the kernels can combine the columns' differences."""

    ROOT_OF_SQUARES = 0
    MEAN_OF_SHARED = 1
    SUM_OF_SQUARES = 2


class Columns(NamedTuple):
    """The cells of the rows and of the anchors, from which distances are computed.

    Float columns come in order: numeric ones without NaN, numeric ones with, and nominal ones.
    Nominal columns that have few labels and share one weight are bytes instead, of which a
    processor compares four times as many at once.

    Then come two floats for each nominal column whose gaps are `guessed`: 1 if the cell is missing,
    and the weighted chance that a missing cell matches it. The last two are the variance that the
    row's missing numbers add to all its distances, and the row's number.
    """

    cells: Floats  # [block, column, lane]
    anchors: Floats  # [anchor, column]
    weights: Floats
    complete: int
    numeric: int
    codes: Rows  # [block, column, lane]
    anchor_codes: Rows  # [anchor, column]
    code_weight: float
    guessed: int
    formula: int

    @property
    def cost(self) -> float:
        """The work of computing one pair, where using a stored one is 1."""
        floats = len(self.weights) + self.guessed / 2
        return float(1.5 + 0.2 * floats + 0.05 * self.codes.shape[1])

    def among(self, anchors: Rows) -> Columns:
        return self._replace(anchors=self.anchors[anchors], anchor_codes=self.anchor_codes[anchors])

    def fill(self, first: int, stride: int, width: int, lengths: Floats) -> None:
        """Fill [block, anchor, lane] for the blocks from `first` on, up to `width` anchors each."""
        if self.formula == Formula.MEAN_OF_SHARED:
            _mean_of_shared(self, first, stride, width, lengths)
            return
        summed = self.complete if self.complete >= _WIDE and width >= 6 else 0
        if summed:
            _wide_squares(self, first, stride, width, lengths)
        rooted = self.formula == Formula.ROOT_OF_SQUARES
        _sum_of_squares(self, first, stride, width, lengths, summed, rooted)


@hot_loop
def _sum_of_squares(
    columns: Columns,
    first: int,
    stride: int,
    width: int,
    lengths: Floats,
    summed: int,
    rooted: bool,
) -> None:
    """Numeric cells come multiplied by the root of their weight. NaN equals nothing.

    `lengths` comes in holding the squares of the first `summed` columns.
    """
    cells, anchors, weights, complete, numeric, codes, anchor_codes, code_weight, guessed, _ = (
        columns
    )
    floats, count, last = weights.size, codes.shape[1], anchors.shape[1] - 2
    for at in range(lengths.shape[0]):
        block = first + at
        start = block * (last + 2) * LANES
        for slot in range(width):
            anchor, place = np.uintp(block * stride + slot), (at * lengths.shape[1] + slot) * LANES
            same = block_of_zeros(codes)
            for column in range(count):
                labels = load_block(codes, (block * count + column) * LANES)
                same = counted(same, labels, anchor_codes[anchor, column])
            total = (count - as_floats(same, cells)) * code_weight
            for column in range(floats, floats + 2 * guessed, 2):
                # The anchor's chance counts for rows that lack the cell, and theirs if it lacks it.
                lacks = int(anchors[anchor, column])
                chances = load_block(cells, start + (column + lacks) * LANES)
                total = total - chances * anchors[anchor, column + 1 - lacks]
            total = total + (load_block(cells, start + last * LANES) + anchors[anchor, last])
            if summed:
                total = total + load_block(lengths, place)
            for column in range(summed, complete):
                gap = load_block(cells, start + column * LANES) - anchors[anchor, column]
                total = total + gap * gap
            for column in range(complete, numeric):
                gap = load_block(cells, start + column * LANES) - anchors[anchor, column]
                gap = where(gap == gap, gap, weights[column])
                total = total + gap * gap
            for column in range(numeric, floats):
                equal = load_block(cells, start + column * LANES) == anchors[anchor, column]
                total = total + where(equal, block_of_zeros(cells), weights[column])
            total = magnitude(total)  # Rounding may leave it just below 0.
            if rooted:
                total = root(total)
            itself = load_block(cells, start + (last + 1) * LANES) == anchors[anchor, last + 1]
            store(lengths, place, where(itself, 0, total))


@hot_loop
def _wide_squares(columns: Columns, first: int, stride: int, width: int, lengths: Floats) -> None:
    """The squares of the complete columns, for six anchors at a time as in a matrix product.

    A real product is little quicker, and would lose the digits of short distances.
    """
    cells, anchors = columns.cells, columns.anchors
    for at in range(lengths.shape[0]):
        start, place = (first + at) * anchors.shape[1] * LANES, at * lengths.shape[1] * LANES
        for group in range(0, width, 6):
            slot = min(group, width - 6)  # The last six may overlap those before.
            six = anchors[(first + at) * stride + slot :]
            for lane in range(0, LANES, strip_of(cells)):
                a = b = c = d = e = f = zeros(cells)
                for column in range(columns.complete):
                    own = load(cells, start + column * LANES + lane)
                    a, b = _plus(a, own - six[0, column]), _plus(b, own - six[1, column])
                    c, d = _plus(c, own - six[2, column]), _plus(d, own - six[3, column])
                    e, f = _plus(e, own - six[4, column]), _plus(f, own - six[5, column])
                for offset, squares in enumerate((a, b, c, d, e, f)):
                    store(lengths, place + (slot + offset) * LANES + lane, squares)


@inlined
def _plus(squares: Any, gap: Any) -> Any:
    return squares + gap * gap


@hot_loop
def _mean_of_shared(columns: Columns, first: int, stride: int, width: int, lengths: Floats) -> None:
    """Numeric cells come multiplied by their weight."""
    cells, anchors, weights, _, numeric, codes, anchor_codes, code_weight, _, _ = columns
    count, last = codes.shape[1], anchors.shape[1] - 1
    for at in range(lengths.shape[0]):
        block = first + at
        start = block * (last + 1) * LANES
        for slot in range(width):
            anchor = np.uintp(block * stride + slot)
            same = absent = block_of_zeros(codes)
            known = 0
            for column in range(count):
                code = anchor_codes[anchor, column]
                if code != MISSING_IN_ANCHOR:
                    labels = load_block(codes, (block * count + column) * LANES)
                    same = counted(same, labels, code)
                    absent = counted(absent, labels, MISSING_IN_ROW)
                    known += 1
            compared = known - as_floats(absent, cells)
            total = (compared - as_floats(same, cells)) * code_weight
            shared = compared * code_weight
            for column in range(weights.size):
                gap = magnitude(load_block(cells, start + column * LANES) - anchors[anchor, column])
                present = gap == gap
                if column >= numeric:
                    gap = where(gap == 0, gap, weights[column])
                total = where(present, total + gap, total)
                shared = where(present, shared + weights[column], shared)
            itself = load_block(cells, start + last * LANES) == anchors[anchor, last]
            apart = where(itself, 0, where(shared == 0, 1, total / shared))
            store(lengths, (at * lengths.shape[1] + slot) * LANES, apart)
