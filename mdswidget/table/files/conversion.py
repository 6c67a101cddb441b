"""One column of a file becomes numbers or dates, by the rules that serve DataFrames."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mdswidget.table.cells import EXACT_LIMIT, Floats, Numbers
from mdswidget.table.files.notes import FileNotes
from mdswidget.table.files.options import FileOptions
from mdswidget.table.identifiers import are_dotted_ids, are_whole
from mdswidget.table.remedies import listing
from mdswidget.table.text.dates import ISO_DATE, DateNotation
from mdswidget.table.text.markers import is_marker, tidy
from mdswidget.table.text.numerals import NumberNotation, has_leading_zeros
from mdswidget.table.text.orders import natural_order
from mdswidget.table.text.quantities import Notation, Quantities, find_quantities, is_quantity

# Cells that show no decimal mark: whole numbers, and those such as 1.234.
_SHOWS_NO_MARK = r"^[-+]?(\d+|[1-9]\d{0,2}[.,]\d{3})$"


@dataclass(frozen=True, eq=False)
class Survey:
    """A column as its own cells show it."""

    found: Quantities
    # The whole column, if Arrow can convert it. Then `found` is of a few telling cells.
    plain: Any = None


def survey(column: pa.Array, options: FileOptions) -> Survey | None:
    """None for a column that stays text. Its first cells only choose the fastest way to tell."""
    first = column.drop_null()[:20].to_pylist()
    if not first or not all(is_marker(text) or is_quantity(text) for text in map(tidy, first)):
        return None
    plain, texts = _plain_cells(column, first, options.decimal) or (None, [])
    texts = texts or column.unique().drop_null().to_pylist()
    found = find_quantities(texts, decimal=options.decimal, dayfirst=options.dayfirst)
    if found and found.words and (options.decimal or options.dayfirst is not None):
        return Survey(found)
    return Survey(found, plain) if found and not found.words else None


@dataclass(frozen=True)
class Habits:
    """How the file writes numbers and dates, for columns whose own cells do not show it."""

    decimal: str | None
    dayfirst: bool | None
    separator: str

    @staticmethod
    def of(surveys: Iterable[Survey | None], separator: str) -> Habits:
        shown = [seen.found.notation for seen in surveys if seen and seen.found.evident]
        marks = {notation.decimal for notation in shown if isinstance(notation, NumberNotation)}
        orders = {notation.dayfirst for notation in shown if isinstance(notation, DateNotation)}
        return Habits(
            marks.pop() if len(marks) == 1 else None,
            orders.pop() if len(orders) == 1 else None,
            separator,
        )

    def decimal_for(self, found: Quantities) -> str | None:
        if self.decimal:
            return self.decimal
        # Those who write decimal commas separate their cells with semicolons, not commas.
        if "," in (found.doubtful or "") or self.separator == ";":
            return "." if self.separator == "," and not found.doubt_matters else None
        return "." if self.separator == "," or not found.doubt_matters else None


def typed_column(
    name: str,
    column: pa.Array,
    seen: Survey | None,
    habits: Habits,
    options: FileOptions,
    notes: FileNotes,
) -> Any:
    if column.null_count == len(column):
        return np.full(len(column), np.nan)
    if seen is None:
        return column.to_pandas()
    doubtful = seen.found.doubtful
    if seen.plain is not None and (not doubtful or habits.decimal_for(seen.found) == "."):
        if seen.plain.dtype.kind == "f" and are_dotted_ids(name, seen.plain):
            return column.to_pandas()
        _note_reading(name, seen.found.notation, [], notes)
        return seen.plain

    encoded = column.dictionary_encode()
    texts = encoded.dictionary.to_pylist()
    if seen.found.words:
        _check_keywords(name, texts, seen.found)
    # Stray words, codes such as 007 and 1.10, seasons and times stay text, for the column reader.
    numbers = seen.found.numbers
    if seen.found.words or numbers.unit == "duration" or are_dotted_ids(name, numbers.values):
        return column.to_pandas()
    found = _settled(name, texts, seen.found, habits, options) if doubtful else seen.found
    if not found or found.words or has_leading_zeros(texts):
        return column.to_pandas()
    if numbers.unit == "date" and natural_order(texts):
        return column.to_pandas()
    cells = _array(found.numbers.spread(encoded.indices.fill_null(-1).to_numpy()))
    if cells is None:
        return column.to_pandas()
    remarks = [f"Missing in place of {listing(found.markers)}."] if found.markers else []
    if doubtful and "," in doubtful and found.notation == NumberNotation():
        remarks.append(f"The comma in {doubtful!r} is taken to mark thousands.")
    _note_reading(name, found.notation, remarks, notes)
    return cells


def _note_reading(name: str, notation: Notation, remarks: list[str], notes: FileNotes) -> None:
    if notation not in (NumberNotation(), DateNotation()):
        remarks = [f"Read from the file as {notation.describe()}.", *remarks]
    if remarks:
        notes.columns[name] = " ".join([notes.columns.get(name, ""), *remarks]).strip()


def _plain_cells(
    column: pa.Array, first: list[str], decimal: str | None
) -> tuple[Any, list[str]] | None:
    """A column of bare numbers or ISO dates through Arrow, and cells that show its notation."""
    mark = decimal or ("," if "," in "".join(first) else ".")
    try:
        if all(map(ISO_DATE.fullmatch, first)):
            dates = pc.cast(column, pa.timestamp("us"))
            return dates.to_numpy(zero_copy_only=False, writable=True), first
        if mark == "," and pc.any(pc.match_substring(column, ".")).as_py():
            return None
        pointed = pc.replace_substring(column, ",", ".") if mark == "," else column
        pc.cast(pointed[:20], pa.float64())  # Arrow is slow to give up on a long column
        numbers = pc.cast(pointed, pa.float64())
    except pa.ArrowInvalid:
        return None
    starts_with_zero = column.filter(pc.starts_with(column, "0"))
    is_exact = pc.all(pc.less(pc.abs(numbers), EXACT_LIMIT)).as_py()
    if not is_exact or pc.any(pc.match_substring_regex(starts_with_zero, r"^0\d")).as_py():
        return None
    values = _whole_if_possible(numbers.to_numpy(zero_copy_only=False, writable=True))
    if any(mark in text and not re.match(_SHOWS_NO_MARK, text) for text in first):
        return values, first
    has_mark = pc.match_substring(column, mark)
    if not has_mark.true_count:
        return values, first
    marked = column.filter(has_mark)
    showing = marked.filter(pc.invert(pc.match_substring_regex(marked, _SHOWS_NO_MARK)))
    if len(showing) or decimal:
        return values, showing[:1].to_pylist() or first
    # The longest whole number decides whether a doubt about the point matters.
    whole = pc.max(pc.abs(numbers.filter(pc.invert(has_mark)))).as_py() or 0
    return (values, [pc.min(marked).as_py(), f"{whole:.0f}"]) if mark == "." else None


def _check_keywords(name: str, texts: list[str], found: Quantities) -> None:
    """A keyword that the cells contradict is refused, or the column would be read against it."""
    unaided = find_quantities(texts)
    if unaided and not unaided.words:
        keyword = "dayfirst" if found.numbers.unit == "date" else "decimal"
        raise ValueError(
            f"column {name!r} holds {found.words[0]!r}, which goes against the {keyword}= given."
        )


def _settled(
    name: str, texts: list[str], found: Quantities, habits: Habits, options: FileOptions
) -> Quantities | None:
    is_date = found.numbers.unit == "date"
    if is_date and habits.dayfirst is not None:
        return find_quantities(texts, dayfirst=habits.dayfirst)
    if not is_date and (decimal := habits.decimal_for(found)):
        return find_quantities(texts, decimal=decimal)
    if options.keep_doubts:
        return None
    answers = "dayfirst=True or dayfirst=False" if is_date else 'decimal="." or decimal=","'
    raise ValueError(
        f"column {name!r} holds {found.doubtful!r}, which can be read in two ways. "
        f"Give read_table {answers}."
    )


def _array(numbers: Numbers) -> Any:
    """The numbers in a dtype that holds them exactly, or None if there is none."""
    values = np.where(np.isinf(numbers.values), np.nan, numbers.values)
    gaps = np.isnan(values)
    if numbers.unit == "date":
        ticks = np.rint(np.where(gaps, 0, values) * 1000).astype(np.int64).view("datetime64[us]")
        return np.where(gaps, np.datetime64("NaT", "us"), ticks)
    if numbers.residue is None:
        return _whole_if_possible(values)
    if not (np.abs(values[~gaps]) < 2.0**63).all() or not are_whole(values):
        return None
    whole = np.where(gaps, 0, values).astype(np.int64)
    whole += np.where(gaps, 0, numbers.residue).astype(np.int64)
    return pd.arrays.IntegerArray(whole, gaps) if gaps.any() else whole


def _whole_if_possible(values: Floats) -> Any:
    fits = are_whole(values) and (np.abs(values) < 2.0**63).all()  # NaN does not fit
    return values.astype(np.int64) if fits else values
