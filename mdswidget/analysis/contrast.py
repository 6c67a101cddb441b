"""What sets some rows apart from the rest, one column at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from math import lgamma, log
from typing import NamedTuple

import numpy as np

from mdswidget._util.arrays import Floats, Rows
from mdswidget.analysis.bins import Bins, Tally
from mdswidget.analysis.cuts import NumberCuts
from mdswidget.analysis.text import text

_LISTED_LABELS = 8
_MOST_CODES = 1_000


@dataclass(frozen=True)
class Contrast:
    """The condition whose share in the selected rows most exceeds its share in the rest."""

    condition: str
    selected: float
    rest: float
    # How many cuts or labels the condition names.
    parts: int
    labels: list[str]
    selected_shares: Floats
    rest_shares: Floats

    @property
    def effect(self) -> float:
        return self.selected - self.rest


class _Condition(NamedTuple):
    """How many of the `selected` rows, and of `all` rows, meet it. Only a winner gets words."""

    selected: int
    all: int
    words: Callable[[], str]
    parts: int = 1
    # Enough cuts or labels fit any few rows. This is the log of how many there were to pick from.
    price: float = 0


def contrast(bins: Bins, rows: Rows) -> Contrast:
    """Tries missing, every cut or label, bands and sets of labels. Some rows must be left."""
    whole, some = bins.whole, Tally.of(bins.values[rows])
    size, count = whole.cells, some.cells
    gaps = _Condition(count - some.known, size - whole.known, lambda: "missing")
    tried = list(_cuts(whole, some, bins.cuts)) if bins.cuts and some.known else []
    tried += _sets(bins, some) if some.known else []

    def gain(condition: _Condition) -> int:
        return int(condition.selected * size - condition.all * count)

    def merit(condition: _Condition) -> float:
        """Minus the log of the chance that random rows split this way, apart from a constant."""
        outside = _log_choices(size - condition.all, count - condition.selected)
        return -_log_choices(condition.all, condition.selected) - outside - condition.price

    def or_missing(known: _Condition) -> _Condition:
        counts = known.selected + gaps.selected, known.all + gaps.all
        price = known.price + log(len(whole.distinct) + 1)
        return _Condition(*counts, lambda: f"{known.words()}, or missing", known.parts + 1, price)

    tried += list(map(or_missing, tried)) if gain(gaps) > 0 else []
    tried = [gaps, _Condition(some.known, whole.known, lambda: "not missing"), *tried]
    best = max((condition for condition in tried if not condition.price), key=gain)
    for condition in sorted(tried, key=lambda condition: condition.parts):
        if gain(condition) > gain(best) and merit(condition) > merit(best):
            best = condition
    shares = float(best.selected / count), float((best.all - best.selected) / (size - count))
    return Contrast(best.words(), *shares, best.parts, bins.labels, *bins.shares(some))


def _log_choices(size: int, count: int) -> float:
    return lgamma(size + 1) - lgamma(count + 1) - lgamma(size - count + 1)


def _cuts(whole: Tally, some: Tally, cuts: NumberCuts) -> Iterator[_Condition]:
    """The best low end, high end, band and pair of ends. Each stops at a selected value."""
    values, places = some.distinct, np.searchsorted(whole.distinct, some.distinct)
    below, up_to = whole.before[places], whole.before[1:][places]
    # The effect, in whole numbers, of taking all that is below a value, or up to it.
    gain_below = some.before[:-1] * whole.cells - below * some.cells
    gain_up_to = some.before[1:] * whole.cells - up_to * some.cells

    def start(at: int) -> tuple[float, float]:
        return values[at], whole.distinct[places[at] - 1]

    def end(at: int) -> tuple[float, float]:
        return values[at], whole.distinct[places[at] + 1]

    def low_end(at: int) -> _Condition:
        return _Condition(some.before[at + 1], up_to[at], lambda: cuts.at_most(*end(at)))

    def high_end(at: int) -> _Condition:
        counts = some.known - some.before[at], whole.known - below[at]
        return _Condition(*counts, lambda: cuts.at_least(*start(at)))

    def two_cuts(selected: int, among: int, words: Callable[[], str]) -> _Condition:
        is_exact = selected == among == some.cells > 1
        return _Condition(selected, among, words, 2, 0 if is_exact else log(len(whole.distinct)))

    def band(first: int, last: int) -> _Condition:
        def words() -> str:
            if first == last:
                return cuts.text(values[first])
            return f"{cuts.start(*start(first))} to {cuts.end(*end(last))}"

        inside = some.before[last + 1] - some.before[first]
        return two_cuts(inside, up_to[last] - below[first], words)

    yield low_end(int(gain_up_to.argmax()))
    yield high_end(int(gain_below.argmin()))
    last = int((gain_up_to - np.minimum.accumulate(gain_below)).argmax())
    yield band(int(gain_below[: last + 1].argmin()), last)
    if len(values) > 1:
        first = int((np.maximum.accumulate(gain_up_to[:-1]) - gain_below[1:]).argmax()) + 1
        low, high = low_end(int(gain_up_to[:first].argmax())), high_end(first)
        counts = low.selected + high.selected, low.all + high.all
        yield two_cuts(*counts, lambda: f"{low.words()}, or {high.words()}")


def _sets(bins: Bins, some: Tally) -> Iterator[_Condition]:
    """The labels or whole numbers most typical of the selected rows, and all but the least."""
    whole, choices = bins.whole, len(bins.whole.distinct)
    if not bins.levels and (choices > _MOST_CODES or (whole.distinct % 1).any()):
        return
    totals, inside = np.diff(whole.before), np.zeros(choices, np.intp)
    inside[np.searchsorted(whole.distinct, some.distinct)] = np.diff(some.before)
    losses = totals * some.cells - inside * whole.cells
    order, typical = np.argsort(losses, kind="stable"), int((losses < 0).sum())

    def words(places: Rows, opening: str, joint: str) -> str:
        codes, more = whole.distinct[np.sort(places)[:_LISTED_LABELS]], len(places) - _LISTED_LABELS
        names = [bins.cuts.text(c) if bins.cuts else text(bins.levels[int(c)]) for c in codes]
        return opening + joint.join(names + [f"{more:,} more"] * (more > 0))

    # A long list of values that hardly repeat would only name the selected rows.
    longest = choices if 2 * choices <= whole.known else min(choices, _LISTED_LABELS)
    for parts in {*range(1, _LISTED_LABELS + 1), typical, choices - typical}:
        if not 0 < parts <= longest:
            continue
        most, least = order[:parts], order[-parts:]
        price = _log_choices(choices, parts) if parts > 1 or bins.cuts else 0
        counts = int(inside[most].sum()), int(totals[most].sum())
        yield _Condition(*counts, partial(words, most, "", " or "), parts, price)
        counts = some.known - int(inside[least].sum()), whole.known - int(totals[least].sum())
        opening = "not " if parts == 1 else "neither "
        yield _Condition(*counts, partial(words, least, opening, " nor "), parts, price)
