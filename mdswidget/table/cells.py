"""Every dtype comes down to one of two forms: an array of numbers, or distinct texts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from itertools import repeat
from math import isfinite
from typing import Any, Literal
from zlib import crc32

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mdswidget._util.arrays import Mask, Rows

Floats = NDArray[np.float64]
Unit = Literal["number", "date", "duration"]

# From here on a float cannot hold every integer.
EXACT_LIMIT = 2**53


@dataclass(frozen=True, eq=False)
class Numbers:
    """NaN is missing. Dates are milliseconds since 1970, and durations are seconds."""

    values: Floats
    unit: Unit = "number"
    # What the floats had no room for, so that large integers keep their differences.
    residue: Floats | None = None

    def natural(self) -> Floats:
        return self.values if self.residue is None else self.values + self.residue

    def without(self, gaps: Mask) -> Numbers:
        return replace(self, values=np.where(gaps, np.nan, self.values))

    def spread(self, codes: Rows) -> Numbers:
        residue = None if self.residue is None else spread(self.residue, codes)
        return Numbers(spread(self.values, codes), self.unit, residue)


@dataclass(frozen=True, eq=False)
class Texts:
    """Row i holds `distinct[codes[i]]`, or nothing where the code is -1."""

    codes: Rows
    distinct: list[str]
    declared: Literal["nominal", "ordinal"] | None = None

    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.codes.astype(np.intp) + 1, minlength=len(self.distinct) + 1)[1:]

    def in_use(self) -> Texts:
        return self.only(self.counts() > 0)

    def only(self, keep: Sequence[bool] | Mask) -> Texts:
        """The other texts become missing."""
        kept = np.flatnonzero(keep)
        if len(kept) == len(self.distinct):
            return self
        recode = np.full(len(self.distinct) + 1, -1)
        recode[kept] = np.arange(len(kept))
        return Texts(recode[self.codes], [self.distinct[i] for i in kept.tolist()], self.declared)


class NumberText(str):
    """The text of a cell that held a real number, so its point is surely a decimal point."""

    __slots__ = ()


def spread(per_text: Floats, codes: Rows) -> Floats:
    """One value for each row from one for each distinct text; code -1 picks the NaN."""
    return np.concatenate((per_text, (np.nan,))).take(codes)


def sample_of(texts: list[str], size: int = 50) -> list[str]:
    """Picked by their checksums, so that the order of the rows has no say."""
    if len(texts) <= size:
        return texts
    encoded = map(str.encode, texts, repeat("utf-8"), repeat("replace"))
    sums = np.fromiter(map(crc32, encoded), np.uint32, len(texts))
    return [texts[index] for index in np.flatnonzero(sums <= np.partition(sums, size)[size])]


def unpack(series: pd.Series) -> Numbers | Texts:
    dtype = series.dtype
    array: Any = series.array
    if isinstance(dtype, np.dtype):
        values = np.asarray(array)
        if dtype.kind in "iuf":
            return _numbers(values)
        if dtype.kind in "mM":
            return _times(values)
        if dtype.kind == "c" and not values.imag.any():
            return _numbers(values.real)
        if dtype.kind == "O" and (plain := _plain_numbers(values)):
            return plain
    elif isinstance(dtype, pd.SparseDtype):
        return unpack(pd.Series(np.asarray(array)))
    elif isinstance(dtype, pd.PeriodDtype):
        return _times(np.asarray(array.to_timestamp()))
    elif isinstance(dtype, pd.ArrowDtype) and dtype.kind not in "iuf":
        return unpack(array.__arrow_array__().to_pandas(date_as_object=False))
    elif dtype.kind == "M":
        return _times(np.asarray(array.tz_convert(None)))
    elif dtype.kind in "iuf":
        return _numbers(array.to_numpy(array.dtype.numpy_dtype, na_value=0)).without(array.isna())
    return unpack_as_texts(series)


def unpack_as_texts(series: pd.Series) -> Texts:
    dtype = series.dtype
    array: Any = series.array
    if isinstance(dtype, pd.CategoricalDtype):
        distinct = [text_of(label) for label in array.categories.tolist()]
        return Texts(array.codes, distinct, "ordinal" if dtype.ordered else "nominal")
    if isinstance(dtype, pd.StringDtype):
        codes, uniques = array.factorize()
        return Texts(codes, np.asarray(uniques).tolist())
    if isinstance(dtype, pd.ArrowDtype):
        return unpack_as_texts(array.__arrow_array__().to_pandas(integer_object_nulls=True))
    if dtype.kind == "b":
        flags = array.to_numpy(np.int8, na_value=-1)
        return Texts(flags, ["False", "True"], "nominal")
    if isinstance(dtype, np.dtype) and dtype.kind == "O":
        return _objects(np.asarray(array))
    if isinstance(dtype, np.dtype) and dtype.kind not in "mM":
        array = np.asarray(array, dtype.newbyteorder("="))
    codes, uniques = pd.factorize(array)
    # Iterating keeps a float32 as it is; as a Python float 0.1 would be 0.10000000149.
    return Texts(codes, [text_of(cell) for cell in uniques])


def text_of(cell: Any) -> str:
    """The same text for a value whichever dtype it arrives in: 4, 4.0 and Decimal(4) give "4"."""
    if isinstance(cell, str):  # An enum's str() would give its name.
        return cell if type(cell) in (str, NumberText) else str.__str__(cell)
    if isinstance(cell, bool | np.bool_):
        return str(bool(cell))
    if isinstance(cell, timedelta | np.timedelta64):
        seconds = (cell if isinstance(cell, timedelta) else pd.Timedelta(cell)).total_seconds()
        minutes, rest = divmod(abs(seconds), 60)
        clock = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{rest:09.6f}".removesuffix(".000000")
        return f"-{clock}" if seconds < 0 else clock
    if isinstance(cell, int | np.integer):
        return NumberText(cell)
    if isinstance(cell, float | np.floating | Decimal | Fraction):
        if isfinite(cell) and abs(float(cell)) < 1e30 and cell == int(cell):
            return NumberText(int(cell))
        return NumberText(float(cell) if isinstance(cell, Fraction) else cell)
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    if isinstance(cell, np.datetime64):
        return text_of(pd.Timestamp(cell))
    if isinstance(cell, datetime):
        return str(cell).removesuffix(" 00:00:00")
    if isinstance(cell, np.ndarray):
        return str(cell.tolist())
    if isinstance(cell, set | frozenset):
        return _in_braces(map(repr, cell))
    if isinstance(cell, Mapping):
        return _in_braces(f"{key!r}: {value!r}" for key, value in cell.items())
    return str(cell)


def _in_braces(members: Iterable[str]) -> str:
    return "{" + ", ".join(sorted(members)) + "}"


def _objects(cells: NDArray[Any]) -> Texts:
    if pd.api.types.infer_dtype(cells, skipna=True) in ("string", "boolean", "date", "integer"):
        codes, uniques = pd.factorize(cells)
        return Texts(codes, [text_of(cell) for cell in uniques.tolist()])
    # Cell by cell, since lists cannot be hashed and True would pass for 1.
    present = ~pd.isna(cells)
    texts = list(map(text_of, cells[present].tolist()))
    # Where 1.234 and "1.234" both occur, the real number speaks for the two.
    distinct = dict.fromkeys([text for text in texts if isinstance(text, NumberText)] + texts)
    code_of = {text: code for code, text in enumerate(distinct)}
    codes = np.full(len(cells), -1)
    codes[present] = [code_of[text] for text in texts]
    return Texts(codes, list(distinct))


def _plain_numbers(cells: NDArray[Any]) -> Numbers | None:
    """Objects that are all numbers which a float holds exactly; others go by way of their text."""
    if pd.api.types.infer_dtype(cells) not in ("floating", "integer", "mixed-integer-float"):
        return None
    try:
        values = np.where(pd.isna(cells), np.nan, cells).astype(np.float64)
    except OverflowError:
        return None
    return None if (np.abs(values) >= EXACT_LIMIT).any() else Numbers(values)


def _numbers(cells: NDArray[Any]) -> Numbers:
    values = cells.astype(np.float64, copy=False)
    if cells.dtype.kind == "f" or not len(cells):
        return Numbers(values)
    if values.min() > -EXACT_LIMIT and values.max() < EXACT_LIMIT:
        return Numbers(values)
    # Without its last 11 bits a 64-bit integer fits a float exactly.
    last_bits = cells & cells.dtype.type(2047)
    return Numbers(values, residue=((cells - last_bits).astype(np.float64) - values) + last_bits)


def _times(cells: NDArray[Any]) -> Numbers:
    unit: Unit = "date" if cells.dtype.kind == "M" else "duration"
    ticks_a_second = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
    ticks = ticks_a_second[np.datetime_data(cells.dtype)[0]]
    steps = 1000 if unit == "date" else 1
    seconds, rest = np.divmod(cells.view(np.int64), ticks)
    gaps = np.isnat(cells)
    rest[gaps] = 0
    residue = rest / ticks * steps if rest.any() else None
    return Numbers(seconds * float(steps), unit, residue).without(gaps)
