"""One column, read once and frozen."""

import re
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mdswidget._util.arrays import Rows
from mdswidget._util.cached import cached
from mdswidget.table.amounts import read_amounts
from mdswidget.table.cells import Floats
from mdswidget.table.encoders import LabelEncoder, NumericEncoder
from mdswidget.table.reading import Kind, Reading, set_aside
from mdswidget.table.remedies import AmbiguousColumnError, Remedy
from mdswidget.table.rules import Reader
from mdswidget.table.scales import ScaleName, signed_log
from mdswidget.table.settings import NOTATIONS, SCALES, Setting

_ZONE = re.compile(r":\d\d(\.\d+)?\s*(Z|UTC|GMT|[+-]\d\d(:?\d\d)?)$")


@dataclass(frozen=True, eq=False)
class View:
    """A column as charts show it. NaN is missing.

    Numeric values are in their own units, dates in milliseconds since 1970 and durations in
    seconds. Other values are codes into `levels`.
    """

    kind: Literal["numeric", "nominal", "ordinal"]
    values: Floats
    levels: tuple[str, ...] = ()
    is_date: bool = False
    is_duration: bool = False
    # Whether dates had a time zone. Their values are then in UTC.
    is_zoned: bool = False
    # On a log or rank scale: its name, and the values from 0 to 1 along it.
    scale: ScaleName = "linear"
    scaled: Floats | None = None


class Source(NamedTuple):
    """Where a column's cells are. It points into the frame, so a pickle holds them only once."""

    frame: pd.DataFrame
    position: int
    name: Hashable
    file_note: str

    def series(self) -> pd.Series:
        return self.frame.iloc[:, self.position]


@dataclass(frozen=True, eq=False)
class Column:
    name: Hashable
    kind: Kind
    levels: tuple[str, ...]
    scale: ScaleName
    note: str
    remedies: tuple[Remedy, ...]
    # NaN is missing. Numeric and ordinal values run from 0 to 1, and nominal ones are codes.
    # An ignored column has none.
    values: Floats = field(repr=False)
    _encoder: NumericEncoder | LabelEncoder | None = field(repr=False)
    _counted_missing: int | None = field(repr=False)
    _source: Source = field(repr=False)
    _setting: Setting = field(repr=False)

    @staticmethod
    def read(source: Source, setting: Setting, series: pd.Series) -> Column:
        if setting.is_label:
            reading = set_aside("A label: shown, but kept out of the distances.")
            if setting.levels is not None or setting.kind in SCALES:
                _read_for_showing(source, setting)  # a wrong kind is refused now, not by view()
        elif setting.kind == "ignore":
            reading = set_aside("Left out on request.")
        elif setting.listed is False:
            reading = set_aside("Not measured: it is not among the columns that were chosen.")
        elif setting.amounts:
            reading = read_amounts(source.name, setting, series)
        else:
            reading = Reader(source.name, setting).read(series)
        return Column(
            source.name,
            reading.kind,
            reading.levels,
            reading.scale,
            " ".join(filter(None, (source.file_note, *reading.notes))),
            reading.remedies,
            _read_only(reading.values),
            reading.encoder,
            reading.missing,
            source,
            setting,
        )

    def cells(self) -> pd.Series:
        """As they were given."""
        return self._source.series()

    def under(self, setting: Setting) -> Column:
        """This column under another setting, or itself if nothing changes."""
        if setting == self._setting:
            return self
        return Column.read(self._source, setting, self.cells())

    def of_rows(self, frame: pd.DataFrame, rows: Rows) -> tuple[Column, object]:
        """The column of a `frame` of some of its rows, and the kind that keeps it read alike.

        The kind is None if none is needed. A few rows could pass for numbers, or lose their order.
        """
        source, found = self._source._replace(frame=frame), []
        for kind in None, *self.kinds_that_name_it():
            setting = self._setting if kind is None else self._setting.of_kind(self.name, kind)
            with suppress(AmbiguousColumnError):
                found.append((Column.read(source, setting, source.series()), kind))
                if self._is_read_as(found[-1][0], rows):
                    return found[-1]
        return found[0]

    def _is_read_as(self, part: Column, rows: Rows) -> bool:
        if self.kind != "ignore" and np.isnan(self.values[rows]).all():
            return True
        if part.kind == self.kind == "numeric" and self.cells().dtype.kind == "O":
            return np.array_equal(part.view().values, self.view().values[rows], equal_nan=True)
        return part.kind == self.kind and (self.kind != "ordinal" or part.levels == self.levels)

    def kinds_that_name_it(self) -> list[object]:
        """Values for `kinds`, of which one should read the column as it is read now."""
        if self.kind == "numeric":
            return [self._setting.kind_with(notation=notation) for notation in (None, *NOTATIONS)]
        return [list(self.levels) if self.kind == "ordinal" else self.kind]

    def kind_on(self, scale: str) -> str:
        """The value for `kinds` that changes the scale, and keeps how the cells are written."""
        return self._setting.kind_with(scale=scale)

    @property
    def marked_missing(self) -> tuple[object, ...]:
        """The values that the user has said mean missing."""
        return self._setting.missing

    def as_if_measured(self) -> Column:
        """This column if the user had not set it aside. An identifier is still ignored."""
        return self._taken_back if self.kind == "ignore" else self

    @cached
    def _taken_back(self) -> Column:
        kind = None if self._setting.kind == "ignore" else self._setting.kind
        setting = replace(self._setting.unrestricted(), is_label=False, kind=kind)
        try:
            return self.under(setting)
        except AmbiguousColumnError:
            return self.under(replace(setting, kind="nominal"))

    @cached
    def missing(self) -> int:
        """The number of missing cells."""
        if self._counted_missing is not None:
            return self._counted_missing
        values = self.view().values if self.kind == "ignore" else self.values
        return int(np.count_nonzero(np.isnan(values)))

    def encode(self, cells: pd.Series) -> Floats:
        """New cells as `values` would hold them. An unseen label is -1, an unseen level NaN."""
        if self._encoder is None:
            raise ValueError(f"Column {self.name!r} is left out, so it has no encoding.")
        return self._encoder.encode(self.name, cells)

    def amounts(self, cells: pd.Series | None = None) -> NDArray[Any]:
        """The numbers unscaled, of the column itself or of new cells, whose own array it may be.

        Their logarithm is that of 1 + x, so that 0 stays 0 and all columns are treated alike.
        """
        assert isinstance(self._encoder, NumericEncoder)
        cells = self.cells() if cells is None else cells
        values = self._encoder.numbers(self.name, cells).natural()
        if self.scale == "log":
            return signed_log(values)
        is_plain = isinstance(cells.dtype, np.dtype) and cells.dtype.kind in "iuf"
        return own if is_plain and np.array_equal(own := cells.to_numpy(), values) else values

    def view(self) -> View:
        return self._view

    @cached
    def _view(self) -> View:
        if self.kind == "nominal":
            return View("nominal", self.values, self.levels)
        reading = _read_for_showing(self._source, self._setting)
        if reading.kind == "ignore":
            return View("nominal", _read_only(np.full(len(self._source.frame), np.nan)))
        natural = reading.natural
        values = _read_only(natural.natural())
        is_date = natural.unit == "date"
        return View(
            reading.kind,
            values,
            reading.levels,
            is_date,
            natural.unit == "duration",
            is_date and _has_zone(self.cells()),
            reading.scale,
            None if reading.scale == "linear" else reading.values,
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, values=_read_only(state["values"]))


def _has_zone(dates: pd.Series) -> bool:
    return any(_ZONE.search(str(cell)) for cell in dates.dropna().head(1))


def _read_for_showing(source: Source, setting: Setting) -> Reading:
    setting = setting.unrestricted()
    if setting.kind == "ignore":
        setting = replace(setting, kind=None)
    try:
        return Reader(source.name, setting, keep_identifiers=True).read(source.series())
    except AmbiguousColumnError:
        return Reader(source.name, replace(setting, kind="nominal")).read(source.series())


def _read_only(values: Floats) -> Floats:
    # On a view, since the array may be the frame's own.
    locked = values.view()
    locked.flags.writeable = False
    return locked
