"""Numbers in rows and columns, as an input holds them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd

from mdswidget._util import limits
from mdswidget._util.arrays import Floats, Mask

# Whatever made the matrix, float32 included, may be off by this share of its largest value.
ROUNDING = 1e-5
_BAND = 256


@dataclass(frozen=True, eq=False)
class Grid:
    """NaN is unknown. `values` is our own copy, which the later steps change in place."""

    values: Floats
    rows: pd.Index | None = None
    columns: pd.Index | None = None
    notes: tuple[str, ...] = ()
    # What a list of pairs calls its numbers.
    caption: str = ""
    # Whether it came in a format that holds nothing but matrices, such as PHYLIP.
    declared: bool = False
    # Whether it came as a list of pairs or a condensed vector, which a table may resemble.
    is_list: bool = False
    # Whether facts may be matched to unnamed rows by number, as to a DataFrame's.
    counts_are_ids: bool = False

    @property
    def index(self) -> pd.Index:
        return pd.RangeIndex(len(self.values)) if self.rows is None else self.rows

    @property
    def is_named(self) -> bool:
        return self.rows is not None or self.counts_are_ids

    def noting(self, *notes: str) -> Grid:
        return replace(self, notes=(*self.notes, *notes))

    def cell(self, row: int, column: int) -> str:
        """One cell in words, for a message."""
        across = column if self.columns is None else self.columns[[column]].tolist()[0]
        down = self.index[[row]].tolist()[0]
        return f"row {down!r}, column {across!r} holds {self.values[row, column]:g}"

    def refuse(self, wrong: Mask, rule: str, remedy: str = "") -> None:
        if wrong.any():
            row, column = divmod(int(wrong.argmax()), wrong.shape[1])
            raise ValueError(f"{rule}, but {self.cell(row, column)}. {remedy}".strip())


def require_small(rows: int) -> None:
    instead = "Take a sample of the rows, or give embed the table itself, which needs no matrix."
    limits.require(rows, limits.MATRIX_ROWS, "The row count of a distance matrix", instead)


def condensed_rows(pairs: int) -> int:
    """The most rows that have no more than so many pairs."""
    return (1 + math.isqrt(1 + 8 * pairs)) // 2


def bands(size: int) -> Iterator[slice]:
    """A few rows at a time, which spares memory and leaves room for Interrupt."""
    return (slice(start, start + _BAND) for start in range(0, size, _BAND))


def largest(values: Floats) -> float:
    """The greatest size of a known number, or 0."""
    high, low = (end.reduce(values, axis=None, initial=0) for end in (np.fmax, np.fmin))
    return float(max(high, -low))


def half(values: Floats, *, upper: bool) -> Iterator[Floats]:
    """The cells on one side of the diagonal, row by row."""
    return (row[at + 1 :] if upper else row[:at] for at, row in enumerate(values))


def is_blank(values: Floats, *, upper: bool) -> bool:
    return all(np.isnan(cells).all() for cells in half(values, upper=upper))


def is_triangle(values: Floats) -> bool:
    return is_blank(values, upper=True) or is_blank(values, upper=False)


def steps(lengths: Sequence[int]) -> set[int]:
    """By how much each row is longer than the last: 1 in a lower triangle, -1 in an upper."""
    return {after - before for before, after in pairwise(lengths)}


def stacked(rows: Sequence[Floats], *, upper: bool, width: int = 0) -> Floats:
    """Rows of any lengths, set flush left, or flush right if they are an upper triangle."""
    width = max([width, *map(len, rows)])
    values = np.full((len(rows), width), np.nan)
    for target, cells in zip(values, rows, strict=True):
        start = width - len(cells) if upper else 0
        target[start : start + len(cells)] = cells
    return values
