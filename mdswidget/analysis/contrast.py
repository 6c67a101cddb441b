"""What sets some rows apart from the rest, one column at a time."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from mdswidget.analysis.text import even_stops, number_text, rounded, text
from mdswidget.arrays import Floats, Rows
from mdswidget.table import View

_BINS = 16
_MOST_LABELS = 250
_SAMPLE = 20_000


@dataclass(frozen=True)
class Bins:
    """A column cut into bins. The last is for missing cells."""

    codes: Rows
    labels: list[str]
    totals: Rows
    # For an ordered column, what the rows up to each bin, and the rows past it, have in common.
    cuts: list[tuple[str, str]] | None


def binned(view: View) -> Bins:
    missing = np.isnan(view.values)
    cuts: list[tuple[str, str]] | None = None
    if view.kind == "numeric":
        codes, labels, cuts = _by_value(view, missing)
    else:
        codes = np.where(missing, 0, view.values).astype(np.intp)
        labels = list(map(text, view.levels))
        if len(labels) > _MOST_LABELS:
            codes, labels = _commonest(codes, labels, missing)
        elif view.kind == "ordinal":
            cuts = [(f"{low} or below", f"{high} or above") for low, high in pairwise(labels)]
    codes = np.where(missing, len(labels), codes).astype(np.uint8)
    return Bins(codes, [*labels, "missing"], np.bincount(codes, minlength=len(labels) + 1), cuts)


def _commonest(codes: Rows, labels: list[str], missing: np.ndarray) -> tuple[Rows, list[str]]:
    counts = np.bincount(codes[~missing], minlength=len(labels))
    kept = np.argsort(-counts, kind="stable")[:_MOST_LABELS]
    recode = np.full(len(labels), _MOST_LABELS)
    recode[kept] = np.arange(_MOST_LABELS)
    return recode[codes], [*(labels[code] for code in kept), "other"]


def _by_value(view: View, missing: np.ndarray) -> tuple[Rows, list[str], list[tuple[str, str]]]:
    """A bin for each value if there are few. Else equal widths, the outer two open-ended."""
    known = view.values[~missing]
    sample = known if len(known) <= _SAMPLE else np.random.default_rng(0).choice(known, _SAMPLE)
    starts = np.unique(sample)
    exact = len(starts) <= _BINS and bool(np.isin(known, starts).all())
    if not exact:
        low, high = np.quantile(sample / 2, [0.01, 0.99])  # Halves cannot overflow.
        low, high = (low, high) if low < high else (known.min() / 2, known.max() / 2)
        edges = even_stops(low, high, _BINS + 1)[1:-1] * 2
        digits = 1 - int(np.floor(np.log10((high - low) / _BINS * 2 or 1.0)))
        starts = np.unique([-np.inf, *(rounded(edge, digits) for edge in edges)])
    texts = [number_text(start, view) for start in starts[0 if exact else 1 :]]
    codes = np.searchsorted(starts[1:], view.values, side="right")
    if exact:
        return codes, texts, [(f"{a} or less", f"{b} or more") for a, b in pairwise(texts)]
    cuts = [(f"under {edge}", f"{edge} or more") for edge in texts]
    return codes, [cuts[0][0], *(f"{a} to {b}" for a, b in pairwise(texts)), cuts[-1][1]], cuts


@dataclass(frozen=True)
class Contrast:
    """The condition whose share in the selected rows most exceeds its share in the rest."""

    condition: str
    selected: float
    rest: float
    labels: list[str]
    selected_shares: Floats
    rest_shares: Floats

    @property
    def effect(self) -> float:
        return self.selected - self.rest


def contrast(bins: Bins, rows: Rows) -> Contrast:
    """Tries missing, each label and each cut, and their opposites. Some rows must be left."""
    inside = np.bincount(bins.codes[rows], minlength=len(bins.labels))
    shares = np.array([inside / len(rows), (bins.totals - inside) / (len(bins.codes) - len(rows))])
    known, missing = shares[:, :-1], shares[:, -1:]
    conditions, parts = ["missing", "not missing"], [missing, 1 - missing]
    if bins.cuts is not None:
        up_to = known.cumsum(axis=1)[:, :-1]
        conditions += [*(low for low, _ in bins.cuts), *(high for _, high in bins.cuts)]
        parts += [up_to, 1 - missing - up_to]
    else:
        conditions += bins.labels[:-1]
        parts.append(known)
        if known.shape[1] > 2:
            conditions += [f"not {label}" for label in bins.labels[:-1]]
            parts.append(1 - missing - known)
    held = np.hstack(parts).clip(0, 1)
    best = int((held[0] - held[1]).round(12).argmax())
    selected, rest = held[:, best].tolist()
    return Contrast(conditions[best], selected, rest, bins.labels, shares[0], shares[1])
