"""Numeric columns that may mislead as they stand, and what the user could do about them."""

import re
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from mdswidget.table.cells import Floats
from mdswidget.table.identifiers import FEWEST_ROWS, are_whole
from mdswidget.table.names import Meaning
from mdswidget.table.remedies import Remedy, as_labels, as_missing, leave_out, read_as
from mdswidget.table.scales import extremes
from mdswidget.table.settings import Setting

_SENTINEL = re.compile(r"-?9+[789](?:\.0|\.9+)|-8{2,}\.0|-?9\.9{2,}")
_SAMPLE = 256
_FLAT_SHARE = 0.1  # of the range, taken up by the middle 80 % of the rows


class Hint(NamedTuple):
    note: str
    remedies: tuple[Remedy, ...]


def sentinel_hint(
    name: Hashable, setting: Setting, values: Floats, low: float, high: float
) -> Hint | None:
    for end in (low, high):
        if _SENTINEL.fullmatch(repr(end)):
            rest_low, rest_high = extremes(np.where(values == end, np.nan, values))
            if max(rest_low - end, end - rest_high) > rest_high - rest_low > 0:
                code = int(end) if end.is_integer() else end
                note = f"{code} lies far from all other values, and may stand for missing."
                return Hint(note, (as_missing(name, setting.missing, [code]),))
    return None


def code_hint(
    name: Hashable, meaning: Meaning | None, values: Floats, low: float, high: float
) -> Hint | None:
    if high - low < 2 or low < 0 or meaning in ("time", "amount") or len(values) < FEWEST_ROWS:
        return None
    few = low <= 1 and high <= 9 and len(values) >= 3 * high
    if (few or meaning == "code") and are_whole(values):
        return Hint("These whole numbers may be codes rather than amounts.", (as_labels(name),))
    one_each = low <= 1 and high - low == len(values) - 1
    if one_each and (np.diff(np.sort(values)) == 1).all():
        return Hint(
            "Each whole number occurs once, as in shuffled row numbers.", (leave_out(name),)
        )
    return None


def skew_hint(name: Hashable, setting: Setting, scaled: Floats) -> Hint | None:
    sample = np.sort(scaled[:: len(scaled) // _SAMPLE + 1])
    present = int(sample.searchsorted(np.inf))
    if present < FEWEST_ROWS:
        return None
    if sample[present - 1 - present // 10] - sample[present // 10] >= _FLAT_SHARE:
        return None
    if not ((scaled > 0) & (scaled < 1)).any():  # two values stay two on any scale
        return None
    remedies = (
        read_as(name, setting.kind_with(scale="log"), "Use logarithms"),
        read_as(name, setting.kind_with(scale="rank"), "Use ranks"),
    )
    return Hint("A few extreme values squeeze most rows into a tenth of the range.", remedies)
