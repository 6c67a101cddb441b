"""The rules that decide how one column is read."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np
import pandas as pd

from mdswidget.table.cells import Numbers, Texts, unpack, unpack_as_texts
from mdswidget.table.encoders import flags_as_digits, without_texts
from mdswidget.table.hints import sentinel_label_hint
from mdswidget.table.identifiers import (
    FEWEST_ROWS,
    are_dotted_ids,
    codes_identify,
    labels_identify,
    labels_may_identify,
)
from mdswidget.table.labels import read_declared, read_evident_order, read_given_order, read_nominal
from mdswidget.table.numeric import read_numbers
from mdswidget.table.reading import EMPTY, Reading, set_aside
from mdswidget.table.remedies import (
    AmbiguousColumnError,
    Remedy,
    as_labels,
    as_missing,
    leave_out,
    listing,
    read_as,
    use_anyway,
)
from mdswidget.table.settings import SCALES, Setting
from mdswidget.table.text.dates import DateNotation
from mdswidget.table.text.markers import BLANKS, tidy
from mdswidget.table.text.numerals import has_leading_zeros
from mdswidget.table.text.quantities import Quantities, find_quantities
from mdswidget.table.text.spellings import merge_spellings

_DOZEN = 12
_STRAY_SHARE = 0.2  # of the distinct texts; with more words than that, the numbers are codes


class Reader:
    """Applies the rules to one column. `keep_identifiers` reads those too, for showing."""

    def __init__(self, name: Hashable, setting: Setting, keep_identifiers: bool = False) -> None:
        self.name = name
        self.setting = setting
        self.finds_identifiers = setting.kind is None and not (keep_identifiers or setting.listed)

    def read(self, series: pd.Series) -> Reading:
        setting = self.setting
        if setting.levels is not None:
            return read_given_order(self.name, setting, unpack_as_texts(series))
        cells = unpack_as_texts(series) if setting.kind == "nominal" else unpack(series)
        if isinstance(cells, Numbers):
            return read_numbers(self.name, setting, cells, self.finds_identifiers)
        if series.dtype.kind == "c" and setting.kind != "nominal":
            cell = min(cells.distinct)
            problem = (
                f"holds complex numbers such as {cell}, which lie on no one scale. "
                "To measure them, give their parts a column each"
            )
            remedies = (as_labels(self.name), leave_out(self.name))
            raise AmbiguousColumnError(self.name, cell, problem, remedies)
        texts = without_texts(cells, setting.missing)
        if setting.kind in SCALES:
            return self._told_numeric(texts)
        if setting.amounts and setting.kind is None and (flags := _as_flags(texts)):
            return read_numbers(self.name, setting, flags, finds_identifiers=False)
        if texts.declared:
            return read_declared(setting, texts)
        texts = _without_blanks(texts)
        if not texts.distinct:
            return EMPTY
        if setting.kind == "nominal":
            return read_nominal(self.setting, merge_spellings(texts))
        return self._guess(texts)

    def _guess(self, texts: Texts) -> Reading:
        if ordinal := read_evident_order(self.name, self.setting, texts):
            return self._noting_sentinels(ordinal)
        found = find_quantities(texts.distinct)
        if found and are_dotted_ids(self.name, found.numbers.values):
            found = None
        if found and not found.words:
            return self._quantities(texts, found)
        if self.finds_identifiers and (why := codes_identify(self.name, texts)):
            return self._identifier(why, texts)
        # Two labels may be a yes and a no, and a few numbers with a word are no names.
        why = labels_identify(texts, FEWEST_ROWS if found else 3) if self.finds_identifiers else ""
        # Among amounts, a few numbers with a word are counts with a slip, and must not be lost.
        counts = found and self.setting.amounts and found.readable > len(found.words)
        if found and (counts or _are_strays(found, all_distinct=bool(why))):
            raise self._stray_words(found)
        if why:
            return self._identifier(why, texts)
        reading = self._noting_sentinels(read_nominal(self.setting, merge_spellings(texts)))
        if found and found.readable > 1:
            note = f"Read as labels: besides numbers it holds {listing(found.words)}."
            return reading.noting(note, self._drop_words(found))
        if self.finds_identifiers and (doubt := labels_may_identify(texts)):
            return reading.noting(doubt, leave_out(self.name))
        return reading

    def _noting_sentinels(self, reading: Reading) -> Reading:
        hint = sentinel_label_hint(self.name, self.setting, reading.levels)
        return reading.noting(hint.note, *hint.remedies) if hint else reading

    def _identifier(self, why: str, texts: Texts) -> Reading:
        reading = set_aside(why, use_anyway(self.name, "nominal"))
        return replace(reading, missing=int(np.count_nonzero(texts.codes < 0)))

    def _stray_words(self, found: Quantities) -> AmbiguousColumnError:
        problem = f"holds {found.notation.describe()}, but also {listing(found.words)}"
        remedies = (self._drop_words(found), as_labels(self.name), leave_out(self.name))
        return AmbiguousColumnError(self.name, found.words[0], problem, remedies)

    def _drop_words(self, found: Quantities) -> Remedy:
        if len(found.words) <= _DOZEN:
            return as_missing(self.name, self.setting.missing, found.words)
        return read_as(self.name, "numeric", "Treat the other cells as missing")

    def _two_readings(self, found: Quantities) -> tuple[Remedy, ...]:
        if isinstance(found.notation, DateNotation):
            answers = {"day-first": "Day first", "month-first": "Month first"}
        else:
            answers = {"decimal-point": "Decimal point", "decimal-comma": "Decimal comma"}
        return tuple(
            read_as(self.name, self.setting.kind_with(notation=notation), label)
            for notation, label in answers.items()
        )

    def _told_numeric(self, texts: Texts) -> Reading:
        texts = _without_blanks(flags_as_digits(texts.in_use()))
        if not texts.distinct:
            return EMPTY
        notation = self.setting.notation or ""
        found = find_quantities(
            texts.distinct,
            decimal={"decimal-point": ".", "decimal-comma": ","}.get(notation),
            dayfirst={"day-first": True, "month-first": False}.get(notation),
            insist=True,
        )
        if not found or not found.readable:
            raise ValueError(
                f"Column {self.name!r} cannot be read as {self.setting.kind_with()!r}: it holds "
                f"{listing(sorted(texts.distinct))}. To give labels an order, list them in kinds."
            )
        return self._quantities(texts, found)

    def _quantities(self, texts: Texts, found: Quantities) -> Reading:
        if found.doubtful and found.doubt_matters:
            problem = f"holds {found.doubtful!r}, which can be read in two ways"
            remedies = (*self._two_readings(found), as_labels(self.name), leave_out(self.name))
            raise AmbiguousColumnError(self.name, found.doubtful, problem, remedies)
        numbers = found.numbers.spread(texts.codes)
        reading = read_numbers(
            self.name, self.setting, numbers, self.finds_identifiers, found.notation, found.words
        )
        if reading.kind == "ignore":
            return reading
        reading = reading.noting(f"Text read as {found.notation.describe()}.")
        if unread := found.markers + found.words:
            rows = np.count_nonzero(np.isnan(numbers.values) & (texts.codes >= 0))
            reading = reading.noting(
                f"Missing in place of {listing(unread)}: {rows:,} of its cells."
            )
        if found.doubtful and "," in found.doubtful:
            note = f"The comma in {found.doubtful!r} is taken to mark thousands."
            return reading.noting(note, self._two_readings(found)[1])
        offered = as_labels(self.name) in reading.remedies
        if self.setting.kind is None and not offered and has_leading_zeros(texts.distinct):
            return reading.noting("Leading zeros suggest codes.", as_labels(self.name))
        return reading


def _as_flags(texts: Texts) -> Numbers | None:
    """Booleans as 0 and 1."""
    if len(texts.distinct) > 2 or not set(texts.distinct) <= {"False", "True"}:
        return None
    return Numbers(np.array([float(text == "True") for text in texts.distinct])).spread(texts.codes)


def _without_blanks(texts: Texts) -> Texts:
    # Only a short or padded text can be blank, which spares a million names the tidying.
    return texts.only(
        [len(text.strip()) > 2 or tidy(text) not in BLANKS for text in texts.distinct]
    )


def _are_strays(found: Quantities, all_distinct: bool) -> bool:
    """Whether the words are slips in a column of quantities, rather than labels among labels."""
    words = len(found.words)
    if found.readable <= words:
        return False
    if found.numbers.unit != "number":
        return True
    if found.readable + words <= _DOZEN:
        return all_distinct
    return all_distinct or words <= max(3, _STRAY_SHARE * (found.readable + words))
