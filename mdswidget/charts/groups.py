"""Rows in named groups, as captions and outlines show them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mdswidget._util import limits
from mdswidget._util.arrays import Rows
from mdswidget.analysis.segments import MOST_SEGMENTS
from mdswidget.analysis.text import LONGEST_CELL, distinct_texts, number_text
from mdswidget.charts.colours import Colouring
from mdswidget.table import View

NEUTRAL = "#6b6b6b"


@dataclass(frozen=True, eq=False)
class Groups:
    """`codes` are each row's place in `names`, or -1. Every group has rows."""

    codes: Rows
    names: list[str]

    @classmethod
    def of(cls, view: View, keyword: str) -> Groups:
        """A group for each value that occurs."""
        known = ~np.isnan(view.values)
        values = np.sort(pd.unique(view.values[known]))
        what, instead = f"The number of groups in {keyword}", "Merge or bin the values first."
        limits.require(len(values), MOST_SEGMENTS, what, instead)
        codes = np.where(known, np.searchsorted(values, view.values), -1).astype(np.int8)
        if view.kind == "numeric":
            return cls(codes, distinct_texts(number_text(value, view) for value in values))
        return cls(codes, distinct_texts((view.levels[int(v)] for v in values), LONGEST_CELL))

    def colours(self, colouring: Colouring) -> list[str]:
        """For each group the colour that nearly all its rows have, or else grey."""
        counts = self._against(colouring.codes)
        pure = counts.max(axis=1) >= 0.9 * counts.sum(axis=1)
        return [
            colouring.colours[code] if is_pure and colouring.title else NEUTRAL
            for code, is_pure in zip(counts.argmax(axis=1), pure, strict=True)
        ]

    def are_told_by(self, codes: Rows) -> bool:
        """Whether each group is just the rows of one of these codes."""
        met = self._against(codes, outside=True) > 0
        own = met[1:]
        return bool(
            (own.sum(axis=1) == 1).all() and (met[:, own.any(axis=0)].sum(axis=0) == 1).all()
        )

    def _against(self, codes: Rows, outside: bool = False) -> Rows:
        width = int(codes.max()) + 1
        pairs = (self.codes.astype(np.intp) + 1) * width + codes
        counts = np.bincount(pairs, minlength=(len(self.names) + 1) * width).reshape(-1, width)
        return counts if outside else counts[1:]
