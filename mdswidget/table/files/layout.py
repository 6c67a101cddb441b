"""Where the table begins among the first rows of a file, and what its columns are called."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from mdswidget.table.files.notes import FileNotes
from mdswidget.table.files.options import FileOptions
from mdswidget.table.text.dates import is_date
from mdswidget.table.text.markers import is_marker, tidy
from mdswidget.table.text.quantities import is_quantity

HEAD_ROWS = 200
_MOST_TITLE_ROWS = 30
_ASK = "Give read_table header=True or header=False, or the position of the names, from 0."


class Row(NamedTuple):
    line: int  # where it begins, from 1
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]

    def quoted(self) -> str:
        text = ", ".join(self.filled)
        return f"line {self.line} ({text[:60] + '…' * (len(text) > 60)!r})"


@dataclass(frozen=True)
class Layout:
    names: list[str]  # "" where the header gives none
    first_line: int  # of the data


def find_layout(head: list[Row], options: FileOptions, notes: FileNotes) -> Layout:
    rows = [row for row in head if row.filled]
    if not rows:
        raise ValueError("it is empty.")
    header = options.header
    if header is None or header is False:
        return _without_names(rows[0], common_width(rows))
    if type(header) is int:
        if header >= len(rows):
            raise ValueError(f"header={header} is past the {len(rows)} rows that were searched.")
        start = header
    else:
        start = _table_start(rows)
    if start:
        more = f" and {start - 1} more" if start > 1 else ""
        notes.table.append(f"Skipped {rows[0].quoted()}{more} above the column names.")
    first, *body = rows[start:]
    if not body:
        raise ValueError(f"it has no rows of data below {first.quoted()}.")
    width = common_width(body)
    if header == "auto" and not _is_header(first, _Columns(body, width)):
        if start:
            raise ValueError(f"{rows[0].quoted()} does not fit the rows below it. {_ASK}")
        notes.table.append("The first row is data, so the columns are called column_1 and so on.")
        return _without_names(first, width)
    names = _fitted(first, body, width)
    if header == "auto" and len(body) > 2 and _is_second_header(body[0], _Columns(body[1:], width)):
        names = _with_second_header(names, body.pop(0), notes)
    return Layout(names, _line_after(head, body[0]))


def common_width(rows: list[Row]) -> int:
    counts = Counter(len(row.cells) for row in rows)
    return max(counts, key=lambda width: (counts[width], width))


def _line_after(head: list[Row], first_data: Row) -> int:
    """Empty rows just below the names belong to the data, and are counted with the others."""
    line = first_data.line
    for row in reversed(head[: head.index(first_data)]):
        if row.filled:
            break
        line = row.line
    return line


def _without_names(first: Row, width: int) -> Layout:
    return Layout([f"column_{number}" for number in range(1, width + 1)], first.line)


def _table_start(rows: list[Row]) -> int:
    width = common_width(rows)
    columns = _Columns(rows[len(rows) // 2 :], width)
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
            data_above = any(map(columns.fits, rows[start:index]))
            start = start if data_above or row.cells == rows[start].cells else index
    return start or 0


def _is_comment(row: Row, width: int) -> bool:
    return row.cells[0].startswith(("# ", "```")) and (len(row.cells) != width or width == 1)


class _Columns:
    """What the rows of data are like, to hold a doubtful row against."""

    def __init__(self, rows: list[Row], width: int) -> None:
        full = [row.cells for row in rows if len(row.cells) == width]
        self.cells = [[cell.strip() for cell in column] for column in zip(*full, strict=True)]
        self.quantities: list[int] = []
        self.labels: dict[int, set[str]] = {}
        for position, column in enumerate(self.cells):
            present = [cell for cell in column if not is_marker(cell)]
            sample = present[:: len(present) // 12 + 1]
            if 2 * sum(is_quantity(tidy(cell)) for cell in sample) > len(sample):
                self.quantities.append(position)
            elif present:
                self.labels[position] = set(present)

    def _at(self, row: Row, position: int) -> str:
        return row.cells[position].strip() if position < len(row.cells) else ""

    def numbers(self, row: Row) -> list[str]:
        cells = (self._at(row, position) for position in self.quantities)
        return [cell for cell in cells if is_quantity(tidy(cell))]

    def words(self, row: Row) -> list[str]:
        cells = (self._at(row, position) for position in self.quantities)
        return [cell for cell in cells if not is_marker(cell) and not is_quantity(tidy(cell))]

    def known_labels(self, row: Row) -> int:
        return sum(self._at(row, position) in seen for position, seen in self.labels.items())

    def new_labels(self, row: Row) -> int:
        """Counts only columns whose labels repeat so much that a new one is a surprise."""
        return sum(
            self._at(row, position) not in seen and not is_marker(self._at(row, position))
            for position, seen in self.labels.items()
            if 4 * len(seen) <= len(self.cells[position])
        )

    def are_all_words(self, row: Row) -> bool:
        return len(row.cells) == len(self.cells) and bool(self.words(row)) and not self.numbers(row)

    def fits(self, row: Row) -> bool:
        return len(self.numbers(row)) == len(self.quantities) > 1 or self.known_labels(row) > 0


def _is_header(row: Row, columns: _Columns) -> bool:
    numbers, words = columns.numbers(row), columns.words(row)
    known, new = columns.known_labels(row), columns.new_labels(row)
    if len(row.cells) == len(columns.cells) - 1 or not (numbers or known):
        return True
    if words and not known and len(set(numbers)) == len(numbers):
        return True
    if len(words) > known + len(numbers) or len(words) + new > 2 * (known + len(numbers)):
        return True
    below = [columns.cells[position][0] for position in columns.quantities]
    if not known and _is_sequence(numbers) and not _is_sequence(below):
        if all(map(_is_year, numbers)) and not any(map(_is_year, below)):
            return True
        if numbers[:2] == ["0", "1"] and not all(map(str.isdigit, below)):  # as pandas writes
            return True
    elif not words and (known >= new or (known and numbers)):
        return False
    raise ValueError(f"{row.quoted()} could be the column names or the first row of data. {_ASK}")


def _is_year(cell: str) -> bool:
    return re.fullmatch(r"(19|20)\d\d", cell) is not None


def _is_sequence(cells: list[str]) -> bool:
    """Whether the cells step along as the names of years, days or wavelengths do."""
    if len(cells) > 1 and all(map(_is_year, cells)):
        return len(set(cells)) == len(cells)
    if len(cells) > 2 and all(map(is_date, cells)):
        return len(set(cells)) == len(cells)
    if len(cells) < 2 or not all(map(str.isdecimal, cells)):
        return False
    steps = {int(after) - int(before) for before, after in pairwise(cells)}
    return cells == ["0", "1"] or (len(cells) > 2 and len(steps) == 1 and min(steps) > 0)


def _fitted(header: Row, body: list[Row], width: int) -> list[str]:
    names = [cell.strip() for cell in header.cells]
    if len(names) == width - 1:
        # Either each row ends in a separator, or the first column holds R's row names.
        full = [row.cells for row in body if len(row.cells) == width]
        if not any(cells[-1].strip() for cells in full):
            return [*names, ""]
        if len({cells[0] for cells in full}) == len(body) > 2 and not is_quantity(names[0]):
            return ["", *names]
    if len(names) < width or any(names[width:]):
        odd = next(row for row in body if len(row.cells) == width)
        raise ValueError(ragged(odd, len(names)))
    return names[:width]


def ragged(row: Row, width: int) -> str:
    cause = "a separator in a cell needs quotes" if len(row.cells) > width else "some are lacking"
    return f"{row.quoted()} has {len(row.cells)} cells, but the table has {width} columns: {cause}."


def _is_second_header(row: Row, columns: _Columns) -> bool:
    if not columns.are_all_words(row) or columns.known_labels(row):
        return False
    # One word among the numbers may be a slip in the first row of data, unless it is a unit.
    return len(set(columns.words(row))) > 1 or len(row.filled) == len(columns.words(row)) > 1


def _with_second_header(names: list[str], row: Row, notes: FileNotes) -> list[str]:
    if all(names[1:-1]) and len(set(names)) == len(names):
        notes.table.append(f"Skipped {row.quoted()}, which looks like units, not data.")
        return names
    notes.table.append(f"The column names take two rows, and end in {row.quoted()}.")
    below = [cell.strip() for cell in row.cells]
    if all(below) and len(set(below)) == len(below):
        return below
    group, joined = "", []
    for name, cell in zip(names, below, strict=True):
        group = name or group
        joined.append(f"{group} {cell}".strip())
    return joined
