"""A whole table: its columns as they were read, and new rows on the same encoding."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from mdswidget._util.arrays import Rows
from mdswidget.table.cells import Floats
from mdswidget.table.column import Column, Source
from mdswidget.table.files.notes import FileNotes
from mdswidget.table.frames import as_frame
from mdswidget.table.settings import Positions, settings_by_position


class Table:
    """A frame and one `Column` for each of its columns. `read_columns` makes one."""

    def __init__(
        self, frame: pd.DataFrame, columns: tuple[Column, ...], positions: Positions
    ) -> None:
        self.frame = frame
        self.columns = columns
        self.used = tuple(column for column in columns if column.kind != "ignore")
        # What was skipped or assumed in the file that the frame came from.
        self.notes = tuple(FileNotes.of(frame).table)
        self._positions = positions

    def position_of(self, name: Hashable) -> int:
        return self._positions[name]

    def column(self, name: Hashable) -> Column:
        return self.columns[self._positions[name]]

    def reread(
        self,
        *,
        labels: Sequence[Hashable] = (),
        kinds: Mapping[Any, Any] | None = None,
        missing: Mapping[Any, Any] | None = None,
        only: Sequence[Hashable] | None = None,
        amounts: bool = False,
    ) -> Table:
        """The same frame under new, complete settings. Unchanged columns are not read again."""
        settings = settings_by_position(self._positions, labels, kinds, missing, only, amounts)
        columns = tuple(map(Column.under, self.columns, settings, strict=True))
        return Table(self.frame, columns, self._positions)

    def of_rows(self, rows: Rows) -> tuple[Table, dict[Hashable, object]]:
        """Some rows, read as these are but on their own ranges, and the `kinds` that this takes."""
        _require_two(len(rows))
        frame = self.frame.iloc[rows]
        read = [column.of_rows(frame, rows) for column in self.columns]
        kinds = {column.name: kind for column, kind in read if kind is not None}
        return Table(frame, tuple(column for column, _ in read), self._positions), kinds

    def encode(self, rows: object) -> list[Floats]:
        """New rows on this table's encoding: one array for each used column."""
        return list(map(Column.encode, self.used, self.used_cells(rows), strict=True))

    def used_cells(self, rows: object) -> list[pd.Series]:
        """The cells that new rows have in each used column."""
        frame = as_frame(rows)
        if isinstance(rows, np.ndarray) and rows.ndim == 2:
            frame.columns = pd.Index(self._names_by_position(rows.shape[1]), tupleize_cols=False)
        positions = Positions(frame.columns)
        absent = [column.name for column in self.used if column.name not in positions]
        if absent:
            raise ValueError(
                f"The new rows lack columns that the map was made from: {absent}. "
                f"They have {positions.names[:20]}."
            )
        return [frame.iloc[:, positions[column.name]] for column in self.used]

    def _names_by_position(self, width: int) -> list[Hashable]:
        for columns in (self.columns, self.used):
            if len(columns) == width:
                return [column.name for column in columns]
        raise ValueError(
            f"The new rows have {width} columns, but the table has {len(self.columns)}, "
            f"of which the map uses {len(self.used)}."
        )


def _require_two(rows: int) -> None:
    if rows < 2:
        raise ValueError(f"A map needs at least two rows, but the table has {rows}.")


def read_columns(
    frame: pd.DataFrame,
    *,
    labels: Sequence[Hashable] = (),
    kinds: Mapping[Any, Any] | None = None,
    missing: Mapping[Any, Any] | None = None,
    only: Sequence[Hashable] | None = None,
    amounts: bool = False,
) -> Table:
    """Decide how each column is read, and encode those that enter the distances.

    With `only`, no others enter. With `amounts`, only numbers do, for a metric that takes no more.
    """
    _require_two(len(frame))
    positions = Positions(frame.columns)
    settings = settings_by_position(positions, labels, kinds, missing, only, amounts)
    notes = FileNotes.of(frame).columns
    columns = tuple(
        Column.read(Source(frame, position, name, notes.get(name, "")), settings[position], series)
        for position, (name, series) in enumerate(frame.items())
    )
    return Table(frame, columns, positions)
