"""The formats of PHYLIP (which mothur writes too), MEGA and PLINK."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from mdswidget._util.arrays import Floats
from mdswidget.run.matrices import ids
from mdswidget.run.matrices.grid import Grid, require_small, stacked, steps
from mdswidget.run.matrices.numbers import is_word, parsed
from mdswidget.run.matrices.square import lacks_its_diagonal
from mdswidget.table.files.decoding import read_text
from mdswidget.table.files.notes import FileNotes

# A name ends at a tab or a wide gap, or at a space, or after ten letters as in strict PHYLIP.
_NAMES = tuple(map(re.compile, (r"\s*(.+?)(?:\t|  |\s*$)", r"\s*(\S+)", r"(.{1,10})")))


def read_phylip(lines: list[str]) -> Grid | None:
    """None if the text is no PHYLIP: the number of rows, and then each row's name and numbers."""
    count, *rest = [line for line in lines if line.strip()] or [""]
    if not re.fullmatch(r"\s*\d{1,9}\s*", count) or not rest:
        return None
    size, is_sure = int(count), is_word(rest[0].split()[0].split(",")[0])
    if is_sure:
        require_small(size)
    for records in _records(rest, size):
        for pattern in _NAMES:
            if grid := _of_records(records, pattern):
                return grid
    if not is_sure:
        return None
    raise ValueError(
        f"it begins as a PHYLIP file of {size:,} rows, but that many names, each with a row of a "
        "square or a triangle, do not follow. Check that it is whole, and holds one matrix."
    )


def _records(lines: list[str], size: int) -> Iterator[list[str]]:
    """The ways to join wrapped lines into `size` rows. A row goes on with a space or a number."""
    if len(lines) == size:
        yield lines
    elif size < len(lines):
        flush = (not line[0].isspace() for line in lines)
        worded = (is_word(line.split()[0]) for line in lines)
        for beginnings in flush, worded:
            starts = [at for at, begins in enumerate(beginnings) if begins or at == 0]
            if len(starts) == size:
                ends = [*starts[1:], len(lines)]
                yield ["  ".join(lines[a:b]) for a, b in zip(starts, ends, strict=True)]


def _of_records(records: list[str], pattern: re.Pattern[str]) -> Grid | None:
    names: list[str] = []
    rows: list[Floats] = []
    for record in records:
        name = pattern.match(record)
        assert name is not None
        try:
            rows.append(parsed(record[name.end() :].split()))
        except ValueError:
            return None
        names.append(name[1].strip())
    lengths, size = list(map(len, rows)), len(rows)
    growth = steps(lengths)
    if growth not in ({0}, {1}, {-1}) or size - max(lengths) not in (0, growth != {0}):
        return None
    values = stacked(rows, upper=growth == {-1}, width=size)
    # The 1 of a name such as "Pop 1" would pass for a distance, and push the others along.
    if lacks_its_diagonal(values):
        return None
    return Grid(values, ids.from_texts(names), declared=True)


def is_mega(text: str) -> bool:
    return re.match(r"\s*#mega\b", text, re.IGNORECASE) is not None


def read_mega(text: str) -> Grid:
    """Statements run from ! to a semicolon, comments are in brackets, and names follow a #."""
    upper = re.search(r"(?i)DataFormat\s*=\s*Upper", text) is not None
    text = re.sub(r"(?im)\A\s*#mega|![^;]*;|\[[^\]]*\]|^title\b.*", "", text)
    names = [name.strip() for name in re.findall(r"(?m)^\s*#([^{\n]*)", text)]
    size = len(names)
    require_small(size)
    lines = (line for line in text.split("\n") if not line.lstrip().startswith("#"))
    cells = np.concatenate([parsed(line.split()) for line in lines])
    if len(cells) != size * (size - 1) // 2:
        raise ValueError(
            f"it names {size:,} taxa, which make {size * (size - 1) // 2:,} pairs, but holds "
            f"{len(cells):,} numbers. Export the distances from MEGA without standard errors."
        )
    lengths = np.arange(size)[:: -1 if upper else 1]
    rows = np.split(cells, np.cumsum(lengths)[:-1])
    return Grid(stacked(rows, upper=upper, width=size), ids.from_texts(names), declared=True)


def plink_ids(path: Path) -> list[str] | None:
    """The samples in the .id file that PLINK writes beside a matrix, with families if need be."""
    beside = path.with_name(f"{path.name.removesuffix('.gz')}.id")
    if not beside.is_file():
        return None
    lines = read_text(beside, None, FileNotes()).split("\n")
    samples = [line.split()[:2] for line in lines if line.strip() and not line.startswith("#")]
    own = [sample[-1] for sample in samples]
    return own if len(set(own)) == len(own) else list(map(" ".join, samples))
