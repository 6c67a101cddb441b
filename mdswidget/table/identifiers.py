"""Columns that name the rows rather than describe them. Each rule gives its reason, or ""."""

from collections.abc import Hashable

import numpy as np

from mdswidget.table.cells import Floats, Texts
from mdswidget.table.names import Meaning, meaning_of

FEWEST_ROWS = 10
_DISTINCT_SHARE = 0.9
_BY_NAME = "Left out: its name marks it as an identifier."


def are_whole(values: Floats) -> bool:
    # The first few cells settle it for most measurements.
    return not any((np.floor(part) < part).any() for part in (values[:16], values))


def numbers_identify(meaning: Meaning | None, values: Floats, low: float, high: float) -> str:
    if len(values) < FEWEST_ROWS:
        return ""
    # A column "patient" of 0 and 1 says who is one.
    named = meaning == "identifier" or (meaning == "subject" and high - low > 1)
    if named and are_whole(values):
        return _BY_NAME
    counts_rows = low in (0, 1) and high - low == len(values) - 1 and (np.diff(values) == 1).all()
    return "Left out: it only counts the rows." if counts_rows and meaning != "time" else ""


def codes_identify(name: Hashable, texts: Texts) -> str:
    meaning = meaning_of(name)
    if len(texts.codes) < FEWEST_ROWS or meaning not in ("identifier", "subject"):
        return ""
    # A column "subject" may as well hold Maths and History.
    sample = texts.distinct[:100]
    codes = sum(_is_code(text.strip(), meaning) for text in sample)
    return _BY_NAME if codes > len(sample) / 2 else ""


def _is_code(text: str, meaning: Meaning | None) -> bool:
    short_or_capitals = meaning == "identifier" and (len(text) <= 2 or text.isupper())
    return short_or_capitals or any(map(str.isdigit, text))


def labels_identify(labels: Texts) -> str:
    present = np.count_nonzero(labels.codes >= 0)
    if present >= FEWEST_ROWS and len(labels.distinct) > _DISTINCT_SHARE * present:
        return "Left out: nearly every row has a text of its own, as with names or identifiers."
    return ""


def labels_may_identify(labels: Texts) -> str:
    if len(labels.distinct) > max(FEWEST_ROWS, len(labels.codes) / 2):
        return "Most labels occur once, as names do. That sets nearly all rows equally far apart."
    return ""
