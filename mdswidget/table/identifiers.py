"""Columns that name the rows rather than describe them. Each rule gives its reason, or ""."""

from collections.abc import Hashable

import numpy as np

from mdswidget._util.arrays import Floats
from mdswidget.table.cells import Texts, sample_of
from mdswidget.table.names import Meaning, meaning_of
from mdswidget.table.text.spellings import merge_spellings

FEWEST_ROWS = 10
# With more distinct values than this share of its cells, a column names the rows.
DISTINCT_SHARE = 0.75
_BY_NAME = "Left out: its name marks it as an identifier."


def are_whole(values: Floats) -> bool:
    # The first few cells settle it for most measurements.
    return not any((np.floor(part) < part).any() for part in (values[:16], values))


def numbers_identify(meaning: Meaning | None, values: Floats, low: float, high: float) -> str:
    """Only a name can tell: a dose or a rank may count 1, 2, 3 just as row numbers do."""
    # A column "patient" of 0 and 1 says who is one.
    if meaning == "identifier" or (meaning == "subject" and high - low > 1):
        # 1017.02 can be an identifier, but a fraction that does not end was computed.
        fractions = values[np.floor(values) < values]
        return _BY_NAME if (fractions.round(9) == fractions).all() else ""
    if meaning == "counter" and are_row_numbers(values, low, high):
        return "Left out: it only numbers the rows."
    return ""


def are_row_numbers(values: Floats, low: float, high: float) -> bool:
    """Whole numbers that occur once each and leave few out, in any order."""
    if low < 0 or high - low >= 2 * len(values) or not are_whole(values):
        return False
    return bool(np.bincount((values[~np.isnan(values)] - low).astype(np.intp)).max() == 1)


def are_dotted_ids(name: Hashable, values: Floats) -> bool:
    """Whether text has to stay text, since the samples 1.1 and 1.10 are two."""
    return meaning_of(name) == "identifier" and not are_whole(values)


def codes_identify(name: Hashable, texts: Texts) -> str:
    meaning = meaning_of(name)
    if meaning not in ("identifier", "subject"):
        return ""
    if meaning == "identifier" and len(texts.distinct) == len(texts.codes):
        return _BY_NAME
    # A column "subject" may as well hold Maths and History.
    sample = sample_of(texts.distinct)
    codes = sum(_is_code(text.strip(), meaning) for text in sample)
    return _BY_NAME if codes > len(sample) / 2 else ""


def _is_code(text: str, meaning: Meaning | None) -> bool:
    short_or_capitals = meaning == "identifier" and (len(text) <= 2 or text.isupper())
    return short_or_capitals or any(map(str.isdigit, text))


def labels_identify(labels: Texts, fewest: int) -> str:
    # Other spellings of a label can tip the balance only in a small table.
    count = len((merge_spellings(labels).labels if len(labels.codes) < 100 else labels).distinct)
    if count >= fewest and count > DISTINCT_SHARE * np.count_nonzero(labels.codes >= 0):
        return "Left out: nearly every row has a text of its own, as with names or identifiers."
    return ""


def labels_may_identify(labels: Texts) -> str:
    if len(labels.distinct) > max(FEWEST_ROWS, len(labels.codes) / 2):
        return "Most labels occur once, as names do. That sets nearly all rows equally far apart."
    return ""
