"""Weka's ARFF, dense or sparse. The header declares each column's type."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from mdswidget.table.files.columns import as_columns, distinct_names, typed_frame
from mdswidget.table.files.decoding import read_text
from mdswidget.table.files.notes import FileNotes
from mdswidget.table.files.options import FileOptions
from mdswidget.table.files.rows import Row, ragged

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_CELL = re.compile(rf"(?:^|,)\s*((?:\d+\s+)?(?:{_QUOTED})|[^,]*)")
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%]|(?<=\S)%)*")
_TYPES = ("numeric", "real", "integer", "string", "date")


@dataclass(frozen=True)
class _Attribute:
    name: str
    type: str
    labels: list[str]


def read_arff(path: Path, options: FileOptions) -> pd.DataFrame:
    notes = FileNotes()
    attributes: list[_Attribute] = []
    rows: list[Row] = []
    in_data = False
    for number, line in enumerate(read_text(path, options.encoding, notes).split("\n"), 1):
        line = _without_comment(line)
        if in_data and line:
            rows.append(_row(number, line, attributes))
        elif line.lower().startswith("@attribute"):
            attributes.append(_attribute(number, line))
        elif line.lower().startswith("@data"):
            in_data = True
    if not attributes or not rows:
        raise ValueError("an ARFF file needs @attribute lines, and rows after @data.")
    names = distinct_names([attribute.name for attribute in attributes], notes)
    columns = {
        name: _column(attribute, position, rows, options)
        for position, (name, attribute) in enumerate(zip(names, attributes, strict=True))
    }
    return notes.attach_to(pd.DataFrame(columns))


def _without_comment(line: str) -> str:
    match = _BEFORE_COMMENT.match(line) if "%" in line else None
    return (match[0] if match else line).strip()


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    if len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "'\"":
        return re.sub(r"\\(.)", lambda m: {"n": "\n", "t": "\t"}.get(m[1], m[1]), cell[1:-1])
    return cell


def _attribute(number: int, line: str) -> _Attribute:
    match = _ATTRIBUTE.fullmatch(line)
    if match and match[2].startswith("{"):
        labels = map(_unquoted, _CELL.findall(match[2].strip("{}")))
        return _Attribute(_unquoted(match[1]), "nominal", list(dict.fromkeys(labels)))
    if match and (declared := match[2].split()[0].lower()) in _TYPES:
        return _Attribute(_unquoted(match[1]), declared, [])
    raise ValueError(
        f"line {number} declares no numeric, nominal, string or date column: {line!r}."
    )


def _row(number: int, line: str, attributes: list[_Attribute]) -> Row:
    if not line.startswith("{"):
        row = Row(number, [_unquoted(cell) for cell in _CELL.findall(line)])
        if len(row.cells) != len(attributes):
            raise ValueError(ragged(row, len(attributes)))
        return row
    # A sparse row leaves out zeros, and the first label of a nominal column.
    cells = [attribute.labels[0] if attribute.labels else "0" for attribute in attributes]
    for entry in filter(str.strip, _CELL.findall(line.strip("{}"))):
        position, _, cell = entry.replace("\t", " ").partition(" ")
        if not position.isdecimal() or int(position) >= len(cells):
            raise ValueError(f"line {number} has {entry!r}, which is no column's place and value.")
        cells[int(position)] = _unquoted(cell)
    return Row(number, cells)


def _column(attribute: _Attribute, position: int, rows: list[Row], options: FileOptions) -> Any:
    cells = pd.Series([None if row.cells[position] == "?" else row.cells[position] for row in rows])
    if attribute.type == "string":
        return cells
    if attribute.type == "nominal":
        read = cells.where(cells.isin(attribute.labels)).astype(
            pd.CategoricalDtype(attribute.labels)
        )
    elif attribute.type == "date":
        texts = as_columns([[row.cells[position] or "?"] for row in rows], 1)
        return typed_frame([attribute.name], texts, options, FileNotes()).iloc[:, 0]
    else:
        read = pd.to_numeric(cells, errors="coerce")
    unread = read.isna() & cells.notna() & ~cells.isin(["NaN", "nan"])
    if unread.any():
        row = rows[int(unread.argmax())]
        raise ValueError(
            f"line {row.line} has {row.cells[position]!r} in column {attribute.name!r}, "
            "which its @attribute line does not allow."
        )
    return read
