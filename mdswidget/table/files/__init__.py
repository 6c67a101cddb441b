"""A file becomes a DataFrame: CSV and its kin, ARFF, Excel or Parquet."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import pandas as pd
lazy from pyarrow.dataset import dataset

from mdswidget.table.files.options import FileOptions
from mdswidget.table.files.sizes import require_shape
lazy from mdswidget.table.files.arff import read_arff
lazy from mdswidget.table.files.delimited import read_delimited
lazy from mdswidget.table.files.workbook import read_workbook

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_PARQUET = (".parquet", ".pq")
_UNKNOWN = (".json", ".jsonl", ".xml", ".html", ".zip", ".pkl", ".sav", ".dta", ".feather")


def read_table(
    path: str | os.PathLike[str],
    *,
    header: bool | int | Literal["auto"] | None = "auto",
    decimal: str | None = None,
    dayfirst: bool | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    keep_doubts: bool = False,
) -> pd.DataFrame:
    """Read a file as it was saved, with numbers as numbers and missing cells as missing.

    The keywords are needed only when an error asks for one.

    Parameters
    ----------
    path : str or Path
        A CSV, TSV, ARFF, Excel or Parquet file.
    header : bool, int or None, default "auto"
        True if the table begins with column names, False or None if it has none, or the position of
        the row of names, from 0 and without empty rows.
    decimal : {".", ","}
    dayfirst : bool
        Whether 01/02/2024 is 1 February.
    encoding : str
        Of a text file, such as "cp1252".
    sheet : str or int
        Of a workbook, by name or position. The default is the first of the large ones.
    keep_doubts : bool, default False
        Whether a column that reads two ways stays text, for the option `kinds` to settle.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> import mdswidget as mw
    >>> mw.read_table(mw.datasets.path("penguins")).shape
    (344, 8)
    """
    options = FileOptions(header, decimal, dayfirst, encoding, sheet, keep_doubts)
    with reading(path) as found:
        return read_path(found, options)


@contextmanager
def reading(location: str | os.PathLike[str]) -> Iterator[Path]:
    """The path of a file that exists. Errors in reading it come to name it."""
    path = Path(location).expanduser()
    if path.is_dir() and path.suffix != ".parquet":
        raise IsADirectoryError(f"{path} is a folder, not a file.")
    if not path.exists():
        raise FileNotFoundError(f"There is no file {str(location)!r} (in {path.parent.resolve()}).")
    try:
        yield path
    except ValueError as error:
        raise ValueError(f"Cannot read {path.name}: {error}") from None


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz").removesuffix(".bz2")).suffix


def is_workbook(path: Path) -> bool:
    return _suffix(path) in _WORKBOOKS


def is_delimited(path: Path) -> bool:
    return _suffix(path) not in (*_WORKBOOKS, *_PARQUET, *_UNKNOWN, ".arff", ".mds")


def read_path(path: Path, options: FileOptions) -> pd.DataFrame:
    suffix = _suffix(path)
    if suffix in _WORKBOOKS:
        return read_workbook(path, options)
    if suffix == ".mds":
        raise ValueError("it is a saved map, not a table. Open it with mw.load.")
    if options.sheet is not None:
        raise ValueError("sheet is for Excel workbooks, and this file is none.")
    if suffix in _PARQUET:
        return _read_parquet(path)
    if suffix in _UNKNOWN:
        raise ValueError(
            f"{suffix} is not among the formats CSV, TSV, ARFF, Excel and Parquet. "
            "Load the file with pandas, and pass the DataFrame."
        )
    if suffix == ".arff":
        return read_arff(path, options)
    return read_delimited(path, options)


def _read_parquet(path: Path) -> pd.DataFrame:
    stored = dataset(path)
    require_shape(stored.count_rows(), len(stored.schema))
    return pd.read_parquet(path)
