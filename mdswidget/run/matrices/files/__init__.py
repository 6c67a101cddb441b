"""A file of distances. Unlike a table, it may have rows of many lengths, and numbers for names."""

import csv
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd

from mdswidget.run.matrices import ids
from mdswidget.run.matrices.files.genetics import is_mega, plink_ids, read_mega, read_phylip
from mdswidget.run.matrices.files.layout import of_lines
from mdswidget.run.matrices.files.lines import SAMPLE, read_lines
from mdswidget.run.matrices.grid import Grid, require_small
from mdswidget.run.matrices.numbers import is_word
from mdswidget.run.matrices.pairs import pair_columns
from mdswidget.table.files import is_delimited, is_workbook, read_path, reading
from mdswidget.table.files.decoding import read_text
from mdswidget.table.files.notes import FileNotes
from mdswidget.table.files.options import FileOptions
from mdswidget.table.files.rows import COMMENT
lazy from mdswidget.table.files.workbook import sheet_rows

# Titles, a header and a caption.
_OTHER_LINES = 200


def read_file(location: str | os.PathLike[str], mapped: pd.Index | None) -> Grid | pd.DataFrame:
    """A DataFrame, if the file is a table after all: a list of pairs, or one long column."""
    notes = FileNotes()
    with reading(location) as path:
        if is_workbook(path):
            rows = [row.cells for row in sheet_rows(path, FileOptions(), notes)]
            found = _of_rows(path, rows, rows[:SAMPLE], len(rows), ",", mapped)
        elif is_delimited(path):
            found = _of_text(path, read_text(path, None, notes), mapped)
        else:
            found = read_path(path, FileOptions())
    return found.noting(*notes.table) if isinstance(found, Grid) else found


def _of_text(path: Path, text: str, mapped: pd.Index | None) -> Grid | pd.DataFrame:
    if is_mega(text):
        return read_mega(text)
    lines = ["" if COMMENT.match(line) else line for line in text.rstrip("\n").split("\n")]
    names = plink_ids(path)
    if names is None and (phylip := read_phylip(lines)):
        return phylip
    separator = _separator(lines[:SAMPLE])

    def cut(some: Sequence[str]) -> Iterator[list[str]]:
        if separator == " ":
            some = [line.replace("\t", " ").strip() for line in some]
        return csv.reader(some, delimiter=separator, skipinitialspace=True)

    try:
        found = _of_rows(path, cut(lines), list(cut(lines[:SAMPLE])), len(lines), separator, mapped)
    except csv.Error:
        raise ValueError("a quote in it is not closed, or a cell is far too long.") from None
    return found if names is None or not isinstance(found, Grid) else _named(found, names)


def _separator(lines: list[str]) -> str:
    """The first that most lines have. A decimal comma may stand beside any other."""
    bare = [re.sub(r'"[^"]*"', "q", line[:2_000]) for line in lines if re.search(r"\d", line)]
    for separator in "\t;|,":
        if 2 * sum(separator in line for line in bare) >= max(len(bare), 1):
            spaced = separator == "," and any(re.search(r"\d,\d+ +\d+,\d", line) for line in bare)
            return " " if spaced else separator
    return " "


def _of_rows(
    path: Path,
    rows: Iterable[list[str]],
    sample: list[list[str]],
    count: int,
    separator: str,
    mapped: pd.Index | None,
) -> Grid | pd.DataFrame:
    filled = [cells for row in sample if (cells := [cell for cell in row if cell.strip()])]
    if not filled:
        raise ValueError("it is empty.")
    widest = max(map(len, filled[1:]), default=2)
    if widest == 1 and len(filled) > 2:
        return read_path(path, FileOptions(header=is_word(filled[0][0])))
    if widest in (3, 4):
        # A few such lines may as well be a small matrix, which need not read as a table.
        with suppress(ValueError) if len(filled) < 8 else nullcontext():
            has_header = any(is_word(cells[-1]) for cells in filled[:3])
            table = read_path(path, FileOptions(header="auto" if has_header else False))
            if pair_columns(table) is not None:
                return table
    require_small(count - _OTHER_LINES if mapped is None else 0)
    return of_lines(read_lines(rows, sample, separator), mapped)


def _named(grid: Grid, names: list[str]) -> Grid:
    """PLINK leaves out the diagonal of a triangle of distances, and with it the first row."""
    index, size = ids.from_texts(names), len(grid.values)
    if grid.rows is not None or grid.columns is not None or len(index) - size not in (0, 1):
        raise ValueError(f"it has {size:,} rows, but the .id file beside it names {len(index):,}.")
    return replace(grid, rows=index[-size:], columns=index[:size], declared=True)
