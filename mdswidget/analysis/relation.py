"""Whether a table's columns are related, judged by their known cells. See docs/evidence.md.

One test looks for a pair of columns that go together in any way. If it finds none, another looks
for relations that are too faint in any one pair but add up over all of them.
"""

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
lazy from scipy.special import chdtrc, entr, gammaln

from mdswidget._util.arrays import Floats, Mask, Rows
from mdswidget._util.cached import once_each
from mdswidget.analysis.sample import evenly, sample_of, shuffle_of_known
from mdswidget.measure.metrics import Feature
from mdswidget.run.problem import Problem

# The chance that unrelated columns are called related. Each of the two tests has half of it.
FALSE_ALARMS = 0.01
STRONG = 0.5
LEAST_ROWS = 10
FEW_ROWS = 50

_RANK_BINS = (3, 4, 10)
_WIDTH_BINS = 4
_MOST_LABELS = 100
_RAREST_LABEL = 3
_MANY_LABELS = 10
_URN_SIZES = (0.1, 3)
_TESTED_PAIRS = 500
_COLUMNS_AT_ONCE = 250
_SHUFFLED_CELLS = 15_000
_LEAST_SHUFFLED_ROWS = 40
# Among faint relations a trend is likelier than a bend, and a bend than a wiggle.
_WAVE_WEIGHTS = np.array([1, 0.85, 0.4], np.float32)


class Pair(NamedTuple):
    """Two related columns. For a straight-line relation `strength` is near their correlation."""

    names: tuple[Hashable, Hashable]
    strength: float


@dataclass(frozen=True)
class Relation:
    """`columns` counts those that vary. `p_value` is NaN if nothing could be tested."""

    columns: int
    rows: int = 0
    p_value: float = math.nan
    pairs: tuple[Pair, ...] = ()  # The strongest comes first.

    @property
    def strong_columns(self) -> int:
        """How many columns are in a strong pair."""
        return len({name for pair in self.pairs if pair.strength >= STRONG for name in pair.names})

    @property
    def grade(self) -> Literal["none", "weak", "strong"]:
        if not self.p_value <= FALSE_ALARMS:
            return "none"
        return "strong" if 2 * self.strong_columns >= self.columns else "weak"


class _Coded(NamedTuple):
    """A column as the tests take it."""

    name: Hashable
    known: Mask
    # Each row's bin, in several ways of binning. Bin 0 holds the gaps.
    grids: list[Rows]
    # Three centred scores for each row, as [wave, row]. A gap scores 0.
    waves: Floats
    # Each row's rank among the distinct values, or its label.
    codes: Rows
    nominal: bool


@once_each
def relation_in(problem: Problem) -> Relation | None:
    """None for given distances."""
    if not problem.table.used:
        return None
    sample = sample_of(problem).without_copies()
    columns = [
        _coded(name, feature)
        for name, feature in zip(sample.names, sample.features, strict=True)
        if np.fmin.reduce(feature.values) < np.fmax.reduce(feature.values)
    ]
    if len(columns) < 2:
        return Relation(len(columns))
    known = np.array([column.known for column in columns])
    waves = np.array([column.waves for column in columns])
    likeliest, testable = _likeliest_pairs(waves, known)
    if not testable:
        return Relation(len(columns))

    least, pairs = 1.0, []
    for first, second in likeliest:
        a, b = columns[first], columns[second]
        # Labels are binned in one way only, so two such columns need no more than one test.
        grids = a.grids[: 1 if a.nominal and b.nominal else None]
        tests = [
            *map(_test_bins, grids, b.grids, strict=False),
            *_test_order(a, b),
            *_test_labels(a, b),
        ]
        # Every pair and test that could have been picked counts as a try.
        tries = 2 * max(len(tests), len(a.grids)) * testable
        least = min(least, min(tests)[0] * tries)
        if strengths := [strength for chance, strength in tests if chance * tries <= FALSE_ALARMS]:
            pairs.append(Pair((a.name, b.name), max(strengths)))
    if not pairs:
        least = min(least, 2 * _test_all_pairs(waves, known))
    pairs.sort(key=lambda pair: -pair.strength)
    return Relation(len(columns), len(sample.rows), least, tuple(pairs))


def _coded(name: Hashable, feature: Feature) -> _Coded:
    known = ~np.isnan(feature.values)
    distinct, codes, counts = np.unique(
        feature.values[known], return_inverse=True, return_counts=True
    )
    if feature.nominal:
        places = np.argsort(np.argsort(-counts, kind="stable"))
        own_bins = min(int((counts >= _RAREST_LABEL).sum()), _MOST_LABELS)
        bins = [np.minimum(places, own_bins)] * (len(_RANK_BINS) + 1)
        along = (places % 4 + 0.5) / 4  # Three waves tell four labels apart; further ones share.
    else:
        along = (counts.cumsum() - counts / 2) / len(codes)
        # Ranks hide a small group that lies far out, and equal widths show it.
        widths = (distinct - distinct[0]) / (distinct[-1] - distinct[0]) * _WIDTH_BINS
        bins = [*(along * count for count in _RANK_BINS), np.minimum(widths, _WIDTH_BINS - 1)]
    grids = np.zeros((len(bins) + 1, len(known)), np.int16)
    grids[:, known] = np.array([*bins, np.arange(len(counts))], np.int16)[:, codes] + 1
    scores = np.cos(np.outer([1, 2, 3], (np.pi * along).astype(np.float32)))
    waves = np.zeros((3, len(known)), np.float32)
    waves[:, known] = (scores - (scores @ counts / len(codes))[:, None])[:, codes]
    return _Coded(name, known, list(grids[:-1]), waves, grids[-1], feature.nominal)


def _likeliest_pairs(waves: Floats, known: Mask) -> tuple[list[tuple[int, int]], int]:
    """Each column with the partners whose scores follow its own best, and the count of all pairs
    that share enough rows. In a narrow table no such pair is left out."""
    count, _, rows = waves.shape
    present = known.astype(np.float32)
    variances = np.square(waves).sum(axis=(1, 2)) / present.sum(axis=1)
    scaled = np.ascontiguousarray((waves / np.sqrt(variances)[:, None, None]).swapaxes(0, 1))
    promise = np.zeros((count, count), np.float32)
    for start in range(0, count, _COLUMNS_AT_ONCE):
        part = slice(start, start + _COLUMNS_AT_ONCE)
        some = scaled[:, part].reshape(-1, rows)
        for wave in scaled[:, start:]:
            promise[part, start:] += np.square(some @ wave.T).reshape(3, -1, len(wave)).sum(axis=0)
    shared = present @ present.T
    testable = (shared >= LEAST_ROWS) & ~np.eye(count, dtype=bool)
    promise = np.where(testable, np.maximum(promise, promise.T) / np.maximum(shared, 1), -1)
    each = min(max(_TESTED_PAIRS // count, 1), count - 1)
    partners = np.argpartition(-promise, each - 1)[:, :each].tolist()
    pairs = {(min(a, b), max(a, b)) for a in range(count) for b in partners[a] if testable[a, b]}
    return sorted(pairs), int(testable.sum()) // 2


def _test_bins(first: Rows, second: Rows) -> tuple[float, float]:
    """The p-value and the strength of two binned columns, on the rows where both are known."""
    height, width = int(first.max()) + 1, int(second.max()) + 1
    counts = np.bincount(first * width + second, minlength=height * width)
    counts = counts.reshape(height, width)[1:, 1:]
    down, across = counts.sum(axis=1), counts.sum(axis=0)
    rows = int(down.sum())
    freedom = (np.count_nonzero(down) - 1) * (np.count_nonzero(across) - 1)
    # The G statistic with factorials, as in Fisher's exact test. G itself and Pearson's statistic
    # raise false alarms where bins are nearly empty; this one errs the other way.
    expected = down[:, None] * (across / rows)
    statistic = max(2 * float((gammaln(counts + 1) - gammaln(expected + 1)).sum()), 0.0)
    # One more degree of freedom makes the tail right for two rare labels that meet in one row.
    chance = float(chdtrc(freedom + 1, statistic))
    strength = _strength((statistic - freedom) / 2, down, across) if chance < FALSE_ALARMS else 0
    return chance, strength


def _strength(information: float, down: Rows, across: Rows) -> float:
    """From the information in all rows, against the most that columns with these counts hold."""
    rows = down.sum()
    most = math.prod(-math.expm1(-2 * entr(counts / rows).sum()) for counts in (down, across))
    return math.sqrt(-math.expm1(-2 * max(information, 0) / rows) / most**0.5) if most else 0


def _test_order(a: _Coded, b: _Coded) -> Iterator[tuple[float, float]]:
    """Kendall's test, where rows are too few to fill bins. A tie counts against the trend."""
    both = a.known & b.known
    if not (a.nominal or b.nominal) and (rows := np.count_nonzero(both)) < FEW_ROWS:
        x, y = a.codes[both], b.codes[both]
        rising, pairs = x[:, None] > x, math.comb(rows, 2)
        against = pairs - max(int((rising & (z[:, None] > z)).sum()) for z in (y, -y))
        # At most this many orders have so few pairs the wrong way round.
        orders = 2 * math.comb(against + rows - 1, against)
        yield orders / math.factorial(rows), math.cos(math.pi * against / pairs)


def _test_labels(a: _Coded, b: _Coded) -> Iterator[tuple[float, float]]:
    """Whether a label tells the other column's value, where labels are too many to fill bins.

    The rows of a label are taken to draw from an urn that favours what they drew before. Shuffled
    rows are x times likelier under that model than under shuffling at most once in x times.
    """
    codes = [column.codes if column.nominal else column.grids[2] for column in (a, b)]
    if max(codes[0].max(), codes[1].max()) > _MANY_LABELS:
        told, telling = (c[a.known & b.known].astype(np.int32) for c in sorted(codes, key=np.max))
        down, across, rows = np.bincount(telling), np.bincount(told), len(told)
        cells, counts = np.unique(telling * len(across) + told, return_counts=True)
        shares = across[cells % len(across)] / rows
        urns = [
            (gammaln(size * shares + counts) - gammaln(size * shares)).sum()
            - (gammaln(size + down) - gammaln(size)).sum()
            for size in _URN_SIZES
        ]
        odds = max(max(urns) + gammaln(rows + 1) - gammaln(across + 1).sum(), 0)
        yield len(urns) * math.exp(-odds), _strength(odds, down, across)


def _test_all_pairs(waves: Floats, known: Mask) -> float:
    """The p-value of the scores' squared covariances, summed over all pairs, against shuffles."""
    rows = evenly(known.shape[1], max(_SHUFFLED_CELLS // len(known), _LEAST_SHUFFLED_ROWS))
    known, waves = known[:, rows], waves[:, :, rows] * _WAVE_WEIGHTS[:, None]
    cells = np.ascontiguousarray(waves.swapaxes(0, 1), np.float64).reshape(3, -1)
    starts = np.arange(len(known))[:, None] * len(rows)

    def total(scores: Floats) -> float:
        lines = scores.reshape(-1, len(rows))
        # Both products have the same sum of squares, so the smaller will do.
        return float(
            np.square(lines @ lines.T if len(lines) < len(rows) else lines.T @ lines).sum()
        )

    observed, generator = total(cells) * (1 - 1e-9), np.random.default_rng(0)
    enough = round(2 / FALSE_ALARMS)
    # Stopping at the first shuffle that does as well gives a valid p-value (Besag and Clifford).
    for tries in range(1, enough):
        if total(cells.take(starts + shuffle_of_known(known, generator), axis=1)) >= observed:
            return 1 / tries
    return 1 / enough
