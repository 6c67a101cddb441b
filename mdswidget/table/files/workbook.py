"""One sheet of an Excel or OpenDocument workbook."""

from pathlib import Path
from typing import Any

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook

from mdswidget.suggest import unknown
from mdswidget.table.cells import NumberText, text_of
from mdswidget.table.files.columns import as_columns, typed_frame
from mdswidget.table.files.layout import HEAD_ROWS, find_layout
from mdswidget.table.files.notes import FileNotes
from mdswidget.table.files.options import FileOptions
from mdswidget.table.files.rows import Row


def read_workbook(path: Path, options: FileOptions) -> pd.DataFrame:
    notes = FileNotes()
    try:
        cells = _sheet_cells(path, options.sheet, notes)
    except CalamineError as error:
        raise ValueError(f"it is not a workbook that can be opened ({error}).") from None
    rows = [[_written(cell, options.decimal) for cell in row] for row in cells]
    head = [Row(line, row) for line, row in enumerate(rows[:HEAD_ROWS], 1)]
    layout = find_layout(head, options, notes)
    columns = as_columns(rows[layout.first_line - 1 :], len(layout.names))
    return typed_frame(layout.names, columns, options, notes)


def _written(cell: object, decimal: str | None) -> str:
    """A cell as text. A real 1.234 is written 1.2340, which reads only one way."""
    text = text_of(cell)
    if not isinstance(text, NumberText) or "." not in text:
        return text
    return (f"{text}0" if text[-4:-3] == "." and "e" not in text else text).replace(
        ".", decimal or "."
    )


def _sheet_cells(path: Path, sheet: str | int | None, notes: FileNotes) -> list[list[Any]]:
    with path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    names = book.sheet_names
    if isinstance(sheet, int) and not 0 <= sheet < len(names):
        raise ValueError(f"there is no sheet {sheet}. From 0, they are {names}.")
    if not isinstance(sheet, int | None) and sheet not in names:
        raise ValueError(unknown("sheet", sheet, names))
    wanted = names if sheet is None else [names[sheet] if isinstance(sheet, int) else sheet]
    sheets = {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
        for name in wanted
    }
    sizes = {name: sum(map(len, cells)) for name, cells in sheets.items()}
    # A cover or a sheet of remarks often comes first, and is far smaller than the data.
    chosen = next(name for name in wanted if 4 * sizes[name] >= max(sizes.values()))
    if sum(map(bool, sizes.values())) > 1:
        notes.table.append(f"Read the sheet {chosen!r} of {names}; read_table takes sheet=.")
    return sheets[chosen]
