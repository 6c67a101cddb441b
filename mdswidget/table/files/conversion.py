"""One column of a file becomes numbers or dates, by the rules that serve DataFrames."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mdswidget.table.cells import EXACT_LIMIT, Floats, Numbers
from mdswidget.table.files.notes import FileNotes
from mdswidget.table.files.options import FileOptions
from mdswidget.table.identifiers import are_whole
from mdswidget.table.remedies import listing
from mdswidget.table.text.dates import DateNotation
from mdswidget.table.text.numerals import NumberNotation, has_leading_zeros
from mdswidget.table.text.orders import natural_order
from mdswidget.table.text.quantities import Notation, Quantities, find_quantities

_SAMPLE = 500


def sample_of(column: pa.Array) -> Quantities | None:
    step = len(column) // _SAMPLE + 1
    distinct = column.take(np.arange(0, len(column), step)).drop_null().unique()
    return find_quantities(distinct.to_pylist())


@dataclass(frozen=True)
class Habits:
    """How the file writes numbers and dates, for columns whose own cells do not show it."""

    decimal: str | None
    dayfirst: bool | None
    separator: str

    @staticmethod
    def of(samples: list[Quantities | None], separator: str) -> "Habits":
        shown = [found.notation for found in samples if found and found.evident and not found.words]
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
    sample: Quantities | None,
    habits: Habits,
    options: FileOptions,
    notes: FileNotes,
) -> Any:
    if column.null_count == len(column):
        return np.full(len(column), np.nan)
    if sample is None:
        return column.to_pandas()
    if (plain := _plain_cells(column, sample, habits, options)) is not None:
        _note_reading(name, sample.notation, [], notes)
        return plain

    encoded = column.dictionary_encode()
    texts = encoded.dictionary.to_pylist()
    found = find_quantities(texts, decimal=options.decimal, dayfirst=options.dayfirst)
    if found and found.words and (options.decimal or options.dayfirst is not None):
        _check_keywords(name, texts, found)
    doubtful = found.doubtful if found and not found.words else None
    if found and doubtful:
        found = _settled(name, texts, found, habits, options)
    # Stray words, codes such as 007, seasons and times stay text, for the column reader.
    if not found or found.words or found.numbers.unit == "duration":
        return column.to_pandas()
    if has_leading_zeros(texts) or (found.numbers.unit == "date" and natural_order(texts)):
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


def _plain_cells(column: pa.Array, sample: Quantities, habits: Habits, options: FileOptions) -> Any:
    """A shortcut through Arrow for a column of bare numbers or ISO dates; otherwise None."""
    try:
        if sample.notation == DateNotation():
            return pc.cast(column, pa.timestamp("us")).to_numpy(zero_copy_only=False).copy()
        if sample.notation not in (NumberNotation("."), NumberNotation(",")):
            return None
        shown = "," if sample.notation == NumberNotation(",") else "."
        mark = options.decimal or (shown if sample.evident else habits.decimal_for(sample))
        if mark != "." and pc.any(pc.match_substring(column, ".")).as_py():
            return None
        if mark == shown == ",":
            column = pc.replace_substring(column, ",", ".")
        values = pc.cast(column, pa.float64()).to_numpy(zero_copy_only=False).copy()
    except pa.ArrowInvalid:
        return None
    if not (np.abs(values[~np.isnan(values)]) < EXACT_LIMIT).all():
        return None
    starts_with_zero = column.filter(pc.starts_with(column, "0"))
    if pc.any(pc.match_substring_regex(starts_with_zero, r"^0\d")).as_py():
        return None
    return _whole_if_possible(values)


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
    if options.leaves_doubts:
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
