"""Numbers brought to the range 0 to 1: in proportion, by logarithm or by rank."""

from dataclasses import dataclass, replace
from math import isinf
from typing import Literal

import numpy as np

from mdswidget.table.cells import Floats, Numbers

ScaleName = Literal["linear", "log", "rank"]

# New rows may lie outside 0..1, but no further than single precision can raise to a fourth power.
_FARTHEST = 1e9


def extremes(values: Floats) -> tuple[float, float]:
    """The least and the greatest value that is present; NaN if none is."""
    return float(np.fmin.reduce(values)), float(np.fmax.reduce(values))


@dataclass(frozen=True, eq=False)
class LinearScale:
    origin: float
    span: float
    shrink: float = 1.0  # a half where the span would overflow
    start: float = 0.0  # the lowest row's distance from `origin`, which the residue makes

    @staticmethod
    def fit(numbers: Numbers, low: float, high: float) -> LinearScale:
        shrink = 0.5 if isinf(high - low) else 1.0
        scale = LinearScale(low * shrink, high * shrink - low * shrink, shrink)
        if numbers.residue is None:
            return scale
        start, end = extremes(scale.offsets(numbers))
        return replace(scale, span=end - start, start=start)

    def offsets(self, numbers: Numbers) -> Floats:
        offsets = (numbers.values if self.shrink == 1 else numbers.values / 2) - self.origin
        if numbers.residue is not None:
            offsets += numbers.residue * self.shrink
        if self.start:
            offsets -= self.start
        return offsets

    def __call__(self, numbers: Numbers) -> Floats:
        if not self.span:
            return np.where(np.isnan(numbers.values), np.nan, 0.0)
        offsets = self.offsets(numbers)
        with np.errstate(over="ignore"):  # New rows may be far outside a tiny span.
            offsets /= self.span
        return offsets


@dataclass(frozen=True, eq=False)
class LogScale:
    low: float
    linear: LinearScale

    @staticmethod
    def fit(numbers: Numbers) -> LogScale:
        low, _ = extremes(numbers.natural())
        logs = _logarithms(numbers, low)
        return LogScale(low, LinearScale.fit(logs, *extremes(logs.values)))

    def __call__(self, numbers: Numbers) -> Floats:
        return self.linear(_logarithms(numbers, self.low))


def signed_log(values: Floats) -> Floats:
    """The logarithm of 1 + x, mirrored below 0."""
    return np.asarray(np.sign(values) * np.log1p(np.abs(values)))


def _logarithms(numbers: Numbers, low: float) -> Numbers:
    values = numbers.natural()
    if low <= 0:
        return Numbers(signed_log(values))
    # Below the fitted range the curve goes on along its tangent, so a new 0 has a place too.
    return Numbers(np.log(np.maximum(values, low)) + (np.minimum(values, low) / low - 1))


@dataclass(frozen=True, eq=False)
class RankScale:
    linear: LinearScale
    by_offset: bool
    distinct: Floats
    ranks: Floats

    @staticmethod
    def fit(numbers: Numbers, linear: LinearScale) -> RankScale:
        # Offsets tell large integers apart, but next to a far outlier they blur small values.
        by_offset = numbers.residue is not None
        keys = linear.offsets(numbers) if by_offset else numbers.values
        distinct, counts = np.unique(keys[~np.isnan(keys)], return_counts=True)
        ranks = np.cumsum(counts) - counts / 2  # ties share their mean rank
        ranks -= ranks[0]
        return RankScale(linear, by_offset, distinct, ranks / (ranks[-1] or 1))

    def __call__(self, numbers: Numbers) -> Floats:
        keys = self.linear.offsets(numbers) if self.by_offset else numbers.natural()
        inside = (keys >= self.distinct[0]) & (keys <= self.distinct[-1])
        return np.where(inside, np.interp(keys, self.distinct, self.ranks), self.linear(numbers))


Scale = LinearScale | LogScale | RankScale


def fit_scale(name: ScaleName, numbers: Numbers, linear: LinearScale) -> Scale:
    if name == "log":
        return LogScale.fit(numbers)
    return RankScale.fit(numbers, linear) if name == "rank" else linear


def scale_new_rows(scale: Scale, numbers: Numbers) -> Floats:
    with np.errstate(over="ignore"):
        return np.clip(scale(numbers), -_FARTHEST, _FARTHEST)
