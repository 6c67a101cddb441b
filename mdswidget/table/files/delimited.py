"""CSV, TSV and columns set apart by spaces."""

import re
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from statistics import multimode

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mdswidget.table.files.columns import as_columns, typed_frame
from mdswidget.table.files.decoding import read_text
from mdswidget.table.files.layout import HEAD_ROWS, Layout, find_layout
from mdswidget.table.files.notes import FileNotes
from mdswidget.table.files.options import FileOptions
from mdswidget.table.files.records import Record, cells_of, for_arrow, parse, records_of
from mdswidget.table.files.rows import COMMENT, Row, ragged
from mdswidget.table.files.sizes import require_cells
from mdswidget.table.text.numerals import split_numeral

# On a tie the first wins: commas and spaces also occur inside cells.
_SEPARATORS = "\t;|, "
_NO_SEPARATOR = "\x1f"
_DECLARED_SEPARATOR = re.compile(r'"?sep=([\t -~])"?\n', re.IGNORECASE)
_FOOTER = re.compile(r"#|```|\(\d+ rows?\b|(?:sources?|notes?):", re.IGNORECASE)
# Enough lines for the first rows, whose quoted cells may hold line breaks.
_HEAD = re.compile(rf'(?:(?:[^"\n]++|(?<!\w)"[^"]*+"|")*\n){{,{HEAD_ROWS}}}')


def read_delimited(path: Path, options: FileOptions) -> pd.DataFrame:
    notes = FileNotes()
    text = read_text(path, options.encoding, notes).rstrip("\n") + "\n"
    if declared := _DECLARED_SEPARATOR.match(text):
        separator, text = declared[1], text[declared.end() - 1 :]
    else:
        separator = _find_separator(_head(text), path, options)
    text = for_arrow(text, separator)
    records = records_of(_head(text), separator)
    lines = accumulate((record.text.count("\n") + 1 for record in records), initial=1)
    quotes = (record.text.startswith('"') for record in records)
    head = list(map(Row, lines, cells_of(records, separator), quotes, strict=False))
    layout = find_layout(head, options, notes)
    require_cells(text.count("\n") * len(layout.names), path.stat().st_size)
    body = text.split("\n", layout.first_line - 1)[-1]
    return typed_frame(layout, _columns(body, separator, layout, notes), options, notes, separator)


def _head(text: str) -> str:
    return next(_HEAD.finditer(text))[0]


def _find_separator(head: str, path: Path, options: FileOptions) -> str:
    """The one that gives most rows the same number of cells."""
    best, best_share = _NO_SEPARATOR, 0.5
    for separator in _SEPARATORS:
        text = head
        # With the wrong separator the quotes may not pair up; with the right one it is told later.
        with suppress(ValueError):
            text = for_arrow(head, separator)
        rows = [
            row
            for row in records_of(text, separator)
            if (content := row.text.strip(f' \t"{separator}')) and not COMMENT.match(content)
        ]
        split = [row for row in rows if row.width > 1]
        if not split or _is_one_column(rows, separator, path, options):
            continue
        width = max(multimode(row.width for row in split))
        share = sum(row.width == width for row in rows) / len(rows)
        # Ragged rows must not make the file pass for a single column of text.
        mostly_split = len(split) > len(rows) / 2 or split[:2] == rows[:2]
        if separator != " " and split[0] is rows[0] and mostly_split:
            share = max(share, 0.51)
        if share > best_share and (separator != " " or best == _NO_SEPARATOR):
            best, best_share = separator, share
    return best


def _is_one_column(rows: list[Record], separator: str, path: Path, options: FileOptions) -> bool:
    """Whether the separator only cuts cells in two: "1,5" under one name, or "New York"."""
    if separator == " ":
        usual = max(multimode(row.width for row in rows))
        return path.suffix.lower() == ".csv" and rows[0].width != usual
    if separator != "," or (rows[0].width > 1 and options.decimal != ","):
        return False
    return all(row.width == 1 or split_numeral(row.text) for row in rows[1:])


def _columns(body: str, separator: str, layout: Layout, notes: FileNotes) -> list[pa.Array]:
    """Rows of another width are a footer, comments, empty or padded, or else an error."""
    width = len(layout.names)
    columns, others = parse(body, separator, width)
    if not others:
        return columns
    places = np.array(list(others)) - np.arange(len(others))  # among the rows that fit
    breaks = np.cumsum(np.r_[0, sum(pc.count_substring(c, "\n").to_numpy() for c in columns)])
    own_breaks = np.cumsum([0] + [record.text.count("\n") for record in others.values()])
    lines = layout.first_line + np.array(list(others)) + breaks[places] + own_breaks[:-1]
    rows = list(map(Row, lines.tolist(), cells_of(list(others.values()), separator), strict=False))
    filled = np.flatnonzero(np.any([pc.not_equal(column, "") for column in columns], axis=0))
    end = filled.max(initial=-1) + 1
    kept = []
    for row, place in zip(rows, places.tolist(), strict=True):
        # A short last line could be a row that was cut off, so a footer has to look like one.
        set_apart = place > end and len(row.cells) == 1
        if place >= end and row.filled and (set_apart or _FOOTER.match(row.filled[0])):
            notes.table.append(f"Skipped the lines below the table, from {row.quoted()}.")
            columns = [column[:place] for column in columns]
            break
        if layout.body.is_comment(row) or not row.filled:
            kept.append([row.cells[0]] + [""] * width)
        elif len(row.cells) < width or any(map(str.strip, row.cells[width:])):
            raise ValueError(ragged(row, width))
        else:
            kept.append(row.cells)
    count = len(columns[0])
    order = np.insert(np.arange(count), places[: len(kept)], count + np.arange(len(kept)))
    pairs = zip(columns, as_columns(kept, width), strict=True)
    return [pa.concat_arrays(pair).take(order) for pair in pairs]
