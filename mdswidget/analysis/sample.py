"""A table's measured cells in an order that their content decides.

Whatever is computed from them is then the same however the rows and columns were arranged.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from mdswidget._util.arrays import Floats, Mask, Rows
from mdswidget._util.cached import once_each
from mdswidget.measure.metrics import Feature
from mdswidget.run.problem import Problem
from mdswidget.table.identifiers import DISTINCT_SHARE

_MOST_ROWS = 20_000
_LEAST_ROWS = 500
_CELLS = 1_000_000
_ROWS_AT_ONCE = 32_768
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Sample(NamedTuple):
    """The `features` hold only the cells of `rows`, positions in the table. Equal rows adjoin."""

    names: list[Hashable]
    features: list[Feature]
    rows: Rows

    def thinned(self, count: int) -> Sample:
        return self._only(evenly(len(self.rows), count))

    def without_copies(self) -> Sample:
        """A row counts once if chance cannot explain its copies, which are no new evidence."""
        cells = np.fmax([feature.values for feature in self.features], -1)
        is_first = np.r_[True, (cells[:, 1:] != cells[:, :-1]).any(axis=0)]
        size, copies = len(is_first), np.diff(np.flatnonzero(np.r_[is_first, True]))
        # A few rows that come up again and again are the table's groups.
        if not np.clip(size / 10, 10, 50) <= len(copies) < size:
            return self
        # For each distinct row: its count among independent columns, and how many of the other
        # distinct rows would be expected to equal it.
        expected, alike = np.full(len(copies), float(size)), np.full(len(copies), len(copies) - 1.0)
        for feature, values in zip(self.features, cells[:, is_first], strict=True):
            known = values >= 0
            _, codes, counts = np.unique(values[known], return_inverse=True, return_counts=True)
            if feature.nominal and len(counts) > DISTINCT_SHARE * len(copies):
                return self  # That these labels settle all the rest is a relation.
            expected[known] *= np.bincount(codes, copies[known])[codes] / copies[known].sum()
            alike[known] *= (counts[codes] - 1) / max(len(codes) - 1, 1)
        explained = (copies < 2 * expected) | (alike > 0.1)
        return self._only(np.flatnonzero(is_first | np.repeat(explained, copies)))

    def _only(self, kept: Rows) -> Sample:
        features = [feature._replace(values=feature.values[kept]) for feature in self.features]
        return Sample(self.names, features, self.rows[kept])


def evenly(size: int, count: int) -> Rows:
    """At most `count` positions below `size`, at even steps."""
    count = min(size, count)
    return (2 * np.arange(count) + 1) * size // (2 * count)


@once_each
def sample_of(problem: Problem) -> Sample:
    """The columns that have a weight, by name, and all their rows or as many as are quick."""
    columns, features = problem.table.used, problem.distances.features
    measured = [pair for pair in zip(columns, features, strict=True) if pair[1].weight > 0]
    measured.sort(key=lambda pair: repr(pair[0].name))
    # A label's code tells when it first came up, so its place in the alphabet stands in.
    recodings = [_alphabetical(column.levels) if f.nominal else None for column, f in measured]

    def cells(index: int, rows: Rows | slice) -> Floats:
        values, recoding = measured[index][1].values[rows], recodings[index]
        return values if recoding is None else recoding[np.fmax(values, -1).astype(np.intp)]

    size = len(features[0].values)
    hashes = np.zeros(size, np.uint64)
    for start in range(0, size, _ROWS_AT_ONCE):
        part = slice(start, start + _ROWS_AT_ONCE)
        mixed = hashes[part]
        for index in range(len(measured)):
            # NaN and zero each have several bit patterns.
            mixed ^= (np.fmax(cells(index, part), -1) + 0.0).view(np.uint64)
            mixed ^= mixed >> np.uint64(32)
            mixed *= _MIXER
    # Even steps take equal rows in proportion. The lowest hashes would take all of them or none.
    count = min(max(_CELLS // len(measured), _LEAST_ROWS), _MOST_ROWS)
    rows = np.argsort(hashes)[evenly(size, count)]
    sampled = [f._replace(values=cells(index, rows)) for index, (_, f) in enumerate(measured)]
    return Sample([column.name for column, _ in measured], sampled, rows)


def _alphabetical(levels: Sequence[str]) -> Floats:
    """Each level's place among them, and NaN for the code -1."""
    places = np.full(len(levels) + 1, np.nan)
    places[sorted(range(len(levels)), key=levels.__getitem__)] = np.arange(len(levels))
    return places


def shuffle_of_known(known: Mask, generator: np.random.Generator) -> Rows:
    """For cells as [column, row], an order that mixes each column's known cells and no gap."""
    order = np.empty(known.shape, np.intp)
    mixed = np.argsort(generator.random(known.shape) - known)
    np.put_along_axis(order, np.argsort(~known, kind="stable"), mixed, axis=1)
    return order
