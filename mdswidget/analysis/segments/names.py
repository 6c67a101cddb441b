"""A short name for each segment, made from the cells that mark it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from mdswidget._util.arrays import Floats, Mask, Rows
from mdswidget.analysis.segments.space import FEW_VALUES
from mdswidget.analysis.segments.words import short, titles
from mdswidget.table import Column, View

JOINT = " · "
_MOST_PARTS = 3
_LONGEST_NAME, _FULL_NAME = 48, 72
_FEW_LABEL_COLUMNS = 3
# A mark holds for this share of its segment, and for so much less of the rows that it rules out.
_COVERED, _LEAST_EFFECT, _STRIKING = 0.7, 0.25, 0.6
_NEARLY_ALL = 0.85
_NO_MORE_RIVALS = 0.08
# Words that say nothing without the column's name.
_VAGUE = re.compile(
    r"(?:\b(?:yes|no|not|true|false|oui|non|nein|none|some|all|others?|unknown|very|strongly"
    r"|low(?:er)?|mid(?:dle)?|medium|high(?:er)?|small|large|big|short|long|good|fair|poor|bad"
    r"|(?:ab)?normal|present|absent|positive|negative|neutral|(?:dis)?agree"
    r"|never|rarely|sometimes|often|always)\b|\W)+",
    re.IGNORECASE,
)


class Mark(NamedTuple):
    """A condition on one column. `holds` and `known` are for each of the sampled rows."""

    column: int
    words: str
    holds: Mask
    known: Mask
    # How much a reader gets from it, where a plain label is 1.
    worth: float


def names_of(
    columns: Sequence[Column], shown: Sequence[bool], rows: Rows, codes: Rows
) -> list[str]:
    """`codes` are the segments of some `rows`. `shown` says which columns are labels.

    A segment that nothing marks gets an empty name, and two that nothing tells apart the same.
    """
    count = int(codes.max()) + 1
    members = codes == np.arange(count)[:, None]
    bare = _bare_labels(columns, shown)
    marks: list[list[Mark]] = [[] for _ in range(count)]
    for place, name in enumerate(titles(column.name for column in columns)):
        for segment, mark in _marks(place, columns[place].view(), name, rows, members, bare[place]):
            marks[segment].append(mark._replace(worth=mark.worth * (1.6 if shown[place] else 1)))
    chosen = [_chosen(options, inside) for options, inside in zip(marks, members, strict=True)]
    for segment, inside in enumerate(members):
        twins = [at for at in range(count) if _words(chosen[at]) == _words(chosen[segment])]
        if len(twins) > 1:
            rivals = members[twins].any(axis=0) & ~inside
            extra = _best(marks[segment], chosen[segment], inside, rivals, _LEAST_EFFECT)
            chosen[segment] += [extra] if extra else []
    # One order of columns in all names makes them easy to compare.
    uses = Counter(mark.column for parts in chosen for mark in parts)
    for parts in chosen:
        parts.sort(
            key=lambda mark: (not shown[mark.column], -mark.worth, -uses[mark.column], mark.column)
        )
    return [JOINT.join(mark.words for mark in parts) for parts in chosen]


def _words(marks: list[Mark]) -> set[str]:
    return {mark.words for mark in marks}


def _share(mark: Mark, among: Mask) -> float:
    known = np.count_nonzero(mark.known & among)
    return float(np.count_nonzero(mark.holds & among) / (known or 1))


def _best(
    marks: list[Mark], chosen: list[Mark], inside: Mask, rivals: Mask, least: float
) -> Mark | None:
    """The mark on a further column that best tells a segment from some other rows."""
    best, most, taken = None, 0.0, {mark.column for mark in chosen}
    for mark in marks:
        if mark.column not in taken and (mark.known & rivals).any():
            share = _share(mark, inside)
            effect = share - _share(mark, rivals)
            if effect >= least and (merit := effect * share * mark.worth) > most:
                best, most = mark, merit
    return best


def _chosen(marks: list[Mark], inside: Mask) -> list[Mark]:
    """Marks are added until they rule out the other rows. A striking one may follow."""
    chosen, rivals = list[Mark](), ~inside
    while len(chosen) < _MOST_PARTS and len(JOINT.join(_words(chosen))) < _FULL_NAME:
        mark = None
        if rivals.sum() > _NO_MORE_RIVALS * inside.sum():
            mark = _best(marks, chosen, inside, rivals, _LEAST_EFFECT if chosen else 0.1)
        if mark is None:
            room = _LONGEST_NAME - sum(len(part.words + JOINT) for part in chosen)
            short = [mark for mark in marks if len(mark.words) <= room and mark.worth > 0.75]
            mark = _best(short, chosen, inside, ~inside, _STRIKING)
        if mark is None:
            break
        chosen.append(mark)
        rivals = rivals & mark.holds
    return chosen


def _bare_labels(columns: Sequence[Column], shown: Sequence[bool]) -> list[bool]:
    """Whether each column's labels can be understood without its name."""
    levels = [c.view().levels[:100] if c.view().kind == "nominal" else () for c in columns]
    owners = Counter(word for labels in levels for word in set(map(str.casefold, labels)))
    few = sum(map(bool, levels)) - sum(shown) <= _FEW_LABEL_COLUMNS

    def speaks(label: str) -> bool:
        is_word = sum(map(str.isalpha, label)) >= max(3, len(label) / 2)
        return is_word and not _is_vague(label) and owners[label.casefold()] == 1

    return [
        2 * sum(map(speaks, labels)) > len(labels)
        and (few or is_label or all(label[:1].isupper() for label in labels))
        and all(speaks(label) or label.casefold() in ("other", "unknown") for label in labels)
        for labels, is_label in zip(levels, shown, strict=True)
    ]


def _is_vague(label: str) -> bool:
    return bool(_VAGUE.fullmatch(label[:100].replace("_", " ")))


def _marks(
    place: int, view: View, name: str, rows: Rows, members: Mask, bare: bool
) -> Iterator[tuple[int, Mark]]:
    values = view.values[rows]
    known = ~np.isnan(values)
    distinct, codes = np.unique(values[known], return_inverse=True)
    if len(distinct) < 2:
        return
    plain = not (view.is_date or view.is_duration)
    by_level = view.kind == "nominal" or (len(distinct) == 2 and plain)
    ends = {"low": "early", "high": "late"} if view.is_date else {}

    @cache
    def levels() -> list[str]:
        return short(view.levels[int(value)] if view.levels else value for value in distinct)

    def labelled(*which: int, opening: str = "") -> str:
        labels = [levels()[at] for at in which]
        is_bare = bare and not any(map(_is_vague, labels))
        return f"{'' if is_bare else f'{name}: '}{opening}{' or '.join(labels)}"

    totals = np.bincount(codes)
    for segment, inside in enumerate(members):
        counts = np.bincount(codes[inside[known]], minlength=len(distinct))
        if 3 * counts.sum() <= inside.sum() or not (rest := totals - counts).any():
            continue
        shares, others = counts / counts.sum(), rest / rest.sum()
        # "Cylinders: 6" says more than "mid Cylinders".
        is_scale = plain and len(distinct) <= FEW_VALUES
        exact = by_level or (is_scale and shares.max() >= _NEARLY_ALL)
        for kind, which, worth in (_on_labels if exact else _on_numbers)(shares, others):
            if exact:
                words = labelled(*which, opening=kind)
                holds = np.isin(values, distinct[which], invert=bool(kind))
            else:
                low, high = distinct[which]
                words = f"{ends.get(kind, kind)} {name}"
                if is_scale and kind == "mid":  # It may well hold the lowest common value.
                    words = f"{name}: {' to '.join(levels()[at] for at in sorted({*which}))}"
                holds = (values >= low) & (values <= high)
            yield segment, Mark(place, words, holds & known, known, worth)


def _on_labels(shares: Floats, others: Floats) -> Iterator[tuple[str, list[int], float]]:
    """The commonest label, the two commonest, and the absence of one that others have."""
    first, second = np.argsort(-shares, kind="stable")[:2].tolist()
    if shares[first] >= _COVERED:
        yield "", [first], 1.0
    if len(shares) > 2 and shares[second] >= 0.15 and shares[first] + shares[second] >= 0.85:
        yield "", [first, second], 0.7
    lacking = int((others - shares).argmax())
    if len(shares) > 2 and shares[lacking] <= 0.1:
        yield "not ", [lacking], 0.55


def _on_numbers(shares: Floats, others: Floats) -> Iterator[tuple[str, list[int], float]]:
    """The range that holds most of a segment, called by where it lies among the other rows."""
    reached, passed = shares.cumsum(), others.cumsum()
    low, high = np.searchsorted(reached, [0.1, 0.9]).tolist()
    # The shares of the other rows that lie above and below a row of the segment.
    above, below = float(shares @ (1 - passed)), float(shares @ (passed - others))
    if below > 3 * above:
        yield "high", [low, -1], 0.85
    elif above > 3 * below:
        yield "low", [0, high], 0.85
    else:
        yield "mid", [low, high], 0.7
