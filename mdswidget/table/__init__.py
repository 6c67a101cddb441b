"""A DataFrame or a file becomes typed, encoded columns."""

from mdswidget.table.column import Column, View
from mdswidget.table.files import read_table
from mdswidget.table.frames import as_frame
from mdswidget.table.remedies import AmbiguousColumnError, Remedy
from mdswidget.table.table import Table, read_columns

__all__ = [
    "AmbiguousColumnError",
    "Column",
    "Remedy",
    "Table",
    "View",
    "as_frame",
    "read_columns",
    "read_table",
]
