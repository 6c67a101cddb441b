"""A column counted once, so that any selection of rows can be set against it quickly."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from mdswidget._util.arrays import Floats, Rows
from mdswidget._util.cached import once_each
from mdswidget.analysis.cuts import DateCuts, DurationCuts, LevelCuts, NumberCuts
from mdswidget.analysis.text import even_stops, texts
from mdswidget.table import Column

_BINS = 16
_MOST_LABELS = 250


@dataclass(frozen=True)
class Tally:
    """The `distinct` values of some cells in order, and how many cells come `before` each.

    `before` ends with one more entry, the count of all the known cells.
    """

    distinct: Floats
    before: Rows
    cells: int

    @staticmethod
    def of(values: Floats) -> Tally:
        ordered = np.sort(values)
        known = ordered[: np.searchsorted(ordered, np.nan)]
        is_edge = np.ones(len(known) + 1, bool)
        np.not_equal(known[1:], known[:-1], out=is_edge[1:-1])
        before = np.flatnonzero(is_edge)
        return Tally(known if is_edge.all() else known[before[:-1]], before, len(values))

    @property
    def known(self) -> int:
        return int(self.before[-1])


@dataclass(frozen=True)
class Bins:
    """A column's values, and the bins in which they are shown. The last is for missing cells."""

    values: Floats
    whole: Tally
    levels: tuple[str, ...]
    # None for labels that have no order.
    cuts: NumberCuts | None
    labels: list[str]
    # For numbers, where each bin after the first starts. For levels, the bin of each.
    layout: Floats | Rows

    def shares(self, some: Tally) -> tuple[Floats, Floats]:
        """Each bin's share of some of the cells, and of the others."""
        inside = self._counts(some)
        outside = self._counts(self.whole) - inside
        return inside / some.cells, outside / (self.whole.cells - some.cells)

    def _counts(self, tally: Tally) -> Floats:
        if self.levels:
            places = self.layout[tally.distinct.astype(np.intp)].astype(np.intp)
            counts = np.bincount(places, np.diff(tally.before), len(self.labels) - 1)
        else:
            before = tally.before[np.searchsorted(tally.distinct, self.layout)]
            counts = np.diff([0, *before, tally.known])[: len(self.labels) - 1]
        return np.append(counts, tally.cells - tally.known).astype(np.float64)


@once_each
def binned(column: Column) -> Bins:
    view, cells = column.view(), column.cells()
    values = view.values
    if view.is_date and isinstance(cells.dtype, pd.DatetimeTZDtype):
        # The view is in UTC, where a local midnight falls on another day or at an odd hour.
        shift = cells.dt.tz_localize(None) - cells.dt.tz_convert(None)
        values = values + 1_000 * shift.dt.total_seconds().to_numpy()
    whole = Tally.of(values)
    cuts: NumberCuts | None
    layout: Floats | Rows
    if view.kind == "numeric":
        cuts = DateCuts() if view.is_date else DurationCuts() if view.is_duration else NumberCuts()
        labels, layout = _by_value(whole, cuts)
    else:
        cuts = LevelCuts(view.levels) if view.kind == "ordinal" else None
        labels, layout = _by_level(whole, view.levels)
    return Bins(values, whole, view.levels, cuts, [*labels, "missing"], layout)


def _by_level(whole: Tally, levels: tuple[str, ...]) -> tuple[list[str], Rows]:
    if len(levels) <= _MOST_LABELS:
        return texts(levels), np.arange(len(levels))
    commonest = np.argsort(-np.diff(whole.before), kind="stable")[:_MOST_LABELS]
    kept = whole.distinct[commonest].astype(np.intp)
    places = np.full(len(levels), len(kept))
    places[kept] = np.arange(len(kept))
    return [*texts(levels[code] for code in kept), "other"], places


def _by_value(whole: Tally, cuts: NumberCuts) -> tuple[list[str], Floats]:
    """A bin for each value if there are few. Else equal widths, the outer two open-ended."""
    distinct = whole.distinct
    if len(distinct) <= _BINS:
        return list(map(cuts.label, distinct)), distinct[1:]
    low, high = _half_quantile(whole, 0.01), _half_quantile(whole, 0.99)
    low, high = (low, high) if low < high else (distinct[0] / 2, distinct[-1] / 2)
    even = even_stops(low, high, _BINS + 1)[1:-1] * 2
    edges = np.unique(cuts.bin_edges(even, (high - low) / _BINS * 2, distinct))
    texts = list(map(cuts.label, edges))
    inner = [f"{a} to {b}" for a, b in pairwise(texts)]
    return [cuts.under.format(texts[0]), *inner, cuts.or_more.format(texts[-1])], edges


def _half_quantile(whole: Tally, share: float) -> float:
    """Half of a quantile, since differences of halves cannot overflow."""
    rank, beyond = divmod(share * (whole.known - 1), 1)
    places = np.searchsorted(whole.before, [int(rank), int(rank) + 1], side="right") - 1
    low, high = whole.distinct[places] / 2
    return float(low + (high - low) * beyond)
