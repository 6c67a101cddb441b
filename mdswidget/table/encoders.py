"""The frozen encodings: how any cell of a column, old or new, becomes a number."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mdswidget.table.cells import Floats, Numbers, Texts, Unit, spread, unpack, unpack_as_texts
from mdswidget.table.lookup import UNSEEN, Lookup
from mdswidget.table.scales import LinearScale, Scale, scale_new_rows
from mdswidget.table.text.dates import ClockNotation, DateNotation
from mdswidget.table.text.markers import BLANKS, is_marker, tidy
from mdswidget.table.text.numerals import NumberNotation
from mdswidget.table.text.quantities import Notation, tidy_keeping_numbers

_USUAL_NOTATION: dict[Unit, Notation] = {
    "number": NumberNotation(),
    "date": DateNotation(),
    "duration": ClockNotation(),
}


def without_texts(texts: Texts, codes: tuple[object, ...]) -> Texts:
    """The texts, with those that the user declared missing taken out."""
    if not codes:
        return texts
    lookup = Lookup.of(codes)
    # "aa" as a code must not take "AA" with it, so case is ignored only for lack of a match.
    if set(lookup.levels) <= set(texts.distinct):
        lookup = Lookup(lookup.levels, ignore_case=False)
    return texts.only([lookup.code(text) == UNSEEN for text in texts.distinct])


def without_numbers(numbers: Numbers, codes: tuple[object, ...]) -> Numbers:
    """The numbers, with those that the user declared missing taken out."""
    if not codes:
        return numbers
    wanted = _USUAL_NOTATION[numbers.unit].parse(list(Lookup.of(codes).levels))
    if numbers.unit != "number":
        return numbers.without(np.isin(numbers.natural(), wanted.values))
    residue = 0 if numbers.residue is None else numbers.residue
    rests = np.zeros(len(codes)) if wanted.residue is None else wanted.residue
    gaps = np.zeros(len(numbers.values), dtype=bool)
    for value, rest in zip(wanted.values.tolist(), rests.tolist(), strict=True):
        gaps |= (numbers.values == value) & (numbers.residue is None or residue == rest)
        if value % 1:  # a float32 column holds -999.9 as -999.900024
            gaps |= numbers.values == float(np.float32(value))
    return numbers.without(gaps)


@dataclass(frozen=True, eq=False)
class NumericEncoder:
    scale: Scale
    unit: Unit
    notation: Notation | None
    missing: tuple[object, ...]

    def encode(self, name: Hashable, series: pd.Series) -> Floats:
        return scale_new_rows(self.scale, self.numbers(name, series))

    def numbers(self, name: Hashable, series: pd.Series) -> Numbers:
        """The cells before they are scaled."""
        cells = unpack(series)
        numbers = self._parse(name, cells) if isinstance(cells, Texts) else cells
        if numbers.unit != self.unit and not np.isnan(numbers.values).all():
            raise ValueError(
                f"Column {name!r} held {self.unit}s when the map was made, "
                f"but the new rows hold {numbers.unit}s."
            )
        if (infinite := np.isinf(numbers.values)).any():
            numbers = numbers.without(infinite)
        return without_numbers(numbers, self.missing)

    def _parse(self, name: Hashable, texts: Texts) -> Numbers:
        texts = flags_as_digits(without_texts(texts.in_use(), self.missing))
        notation = self.notation or _USUAL_NOTATION[self.unit]
        tidied = tidy_keeping_numbers(texts.distinct)
        numbers = notation.parse(tidied)
        for index in np.flatnonzero(np.isnan(numbers.values)).tolist():
            if not is_marker(tidied[index]):
                raise ValueError(
                    f"Column {name!r} holds {notation.describe()}, and {texts.distinct[index]!r} "
                    "in the new rows cannot be read that way. Correct the cell, or empty it."
                )
        return numbers.spread(texts.codes)


def flags_as_digits(texts: Texts) -> Texts:
    if not set(texts.distinct[:3]) <= {"False", "True"}:
        return texts
    return Texts(texts.codes, ["1" if text == "True" else "0" for text in texts.distinct])


@dataclass(frozen=True, eq=False)
class LabelEncoder:
    lookup: Lookup
    missing: tuple[object, ...]
    scale: LinearScale | None = None  # of the levels' positions, if they have an order

    def encode(self, name: Hashable, series: pd.Series) -> Floats:
        texts = unpack_as_texts(series)
        gaps = Lookup(Lookup.of(self.missing).levels, ignore_case=self.lookup.ignore_case)
        found = np.array([self._code(text, gaps) for text in texts.distinct], dtype=np.float64)
        if self.scale:
            # An unseen level has no place in the order, so nothing is known of it.
            found = self.scale(Numbers(found).without(found == UNSEEN))
        return spread(found, texts.codes)

    def _code(self, text: str, gaps: Lookup) -> float:
        code = self.lookup.code(text)
        if code == UNSEEN and (tidy(text) in BLANKS or gaps.code(text) != UNSEEN):
            return np.nan
        return code
