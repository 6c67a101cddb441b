import pandas as pd
import pytest

from mdswidget.table import read_columns, read_table


@pytest.fixture
def read():
    """Reads cells as the one column of interest in a table."""

    def read(cells, name="x", *, kind=None, missing=None, label=False, **options):
        frame = pd.DataFrame({name: cells, "filler": 0.5}, index=range(len(cells)))
        options.setdefault("kinds", None if kind is None else {name: kind})
        codes = missing if isinstance(missing, dict | None) else {name: missing}
        return read_columns(frame, labels=[name] * label, missing=codes, **options).column(name)

    return read


@pytest.fixture
def read_file(tmp_path):
    """Saves text or bytes as a file, and reads it."""

    def read_file(content, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return read_file
