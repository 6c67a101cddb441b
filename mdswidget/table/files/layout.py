"""Where the table begins among the first rows of a file."""

from dataclasses import dataclass
from itertools import pairwise

from mdswidget.table.files.header import ASK_FOR_HEADER, fitted_names, is_header, second_header
from mdswidget.table.files.notes import FileNotes
from mdswidget.table.files.options import FileOptions
from mdswidget.table.files.rows import Body, Row, common_width

HEAD_ROWS = 200
_MOST_TITLE_ROWS = 30


@dataclass(frozen=True)
class Layout:
    names: list[str]  # "" where the header gives none
    first_line: int  # of the data


def find_layout(head: list[Row], options: FileOptions, notes: FileNotes) -> Layout:
    rows = [row for row in head if row.filled]
    if not rows:
        raise ValueError("it is empty.")
    header = options.header
    start = _start(rows, header)
    if start:
        more = f" and {start - 1} more" if start > 1 else ""
        notes.table.append(f"Skipped {rows[0].quoted()}{more} above the table.")
    first, *body = rows[start:]
    if header is None or header is False:
        return _without_names(rows[start:])
    if not body:
        raise ValueError(f"it has no rows of data below {first.quoted()}.")
    width = common_width(body)
    if header == "auto" and not is_header(first, Body(body, width)):
        if start > _lone_titles(rows):
            raise ValueError(f"{rows[0].quoted()} does not fit the rows below it. {ASK_FOR_HEADER}")
        notes.table.append("The first row is data, so the columns are called column_1 and so on.")
        return _without_names(rows[start:])
    names = fitted_names(first, body, width, notes)
    if header == "auto" and len(body) > 2:
        joined = second_header(names, body[0], Body(body[1:], width), notes)
        names, body = (names, body) if joined is None else (joined, body[1:])
    return Layout(names, _line_after(head, body[0]))


def _line_after(head: list[Row], first_data: Row) -> int:
    """Empty rows just below the names belong to the data, and are counted with the others."""
    line = first_data.line
    for row in reversed(head[: head.index(first_data)]):
        if row.filled:
            break
        line = row.line
    return line


def _without_names(rows: list[Row]) -> Layout:
    names = [f"column_{number}" for number in range(1, common_width(rows) + 1)]
    if not any(row.cells[-1].strip() for row in rows):  # each row ends in a separator
        names[-1] = ""
    return Layout(names, rows[0].line)


def _start(rows: list[Row], header: object) -> int:
    """The position of the table's first row."""
    if type(header) is not int:
        return _table_start(rows) if header == "auto" else _lone_titles(rows)
    if header >= len(rows):
        raise ValueError(f"header={header} is past the {len(rows)} rows that were searched.")
    return header


def _lone_titles(rows: list[Row]) -> int:
    """The number of opening lines that cannot be rows of a wide table."""
    if common_width(rows) < 3:
        return 0
    titles = 0
    for index, (row, below) in enumerate(pairwise(rows)):
        if len(row.filled) > 1:
            break
        # A spreadsheet pads its titles with separators, so those count only above a gap.
        if len(row.cells) == 1 or below.line > row.line + 1:
            titles = index + 1
    return titles


def _table_start(rows: list[Row]) -> int:
    width = common_width(rows)
    columns = Body(rows[len(rows) // 2 :], width)
    used = sum(map(any, columns.cells))
    start = None
    for index, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        after_gap = index > 0 and row.line > rows[index - 1].line + 1
        if start is None:
            # A header may lack the name of its first column, but a title has only a cell or two.
            cells = len(row.filled) + (not row.cells[0].strip())
            if len(row.cells) >= width - 1 and 2 * cells > used and not _is_comment(row, width):
                start = index
        elif after_gap and index < len(rows) / 2 and columns.are_all_words(row):
            # Above may have stood lines such as "Exported, 1 May", as wide as a narrow table.
            data_above = any(map(columns.fits, rows[start + 1 : index]))
            start = start if data_above or row.cells == rows[start].cells else index
    return start or 0


def _is_comment(row: Row, width: int) -> bool:
    return row.cells[0].startswith(("# ", "```")) and (len(row.cells) != width or width == 1)
