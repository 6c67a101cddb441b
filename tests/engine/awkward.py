"""Seeded tables of every dtype, with extreme values and awkward names."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa

TEXTS = [
    *("a.b", "a[0]", "a:Q", "count()", 'say "hi"', "it's", "back\\slash", "image", "title"),
    *("constructor", "toString", "__proto__", "<b>bold</b>", "$x$ & y", "datum.label", "=1+1"),
    *("x", "row", "colour", "naïve 图", "two\nlines", "{a}", "if", "length"),
]
NAMES = [*TEXTS, "", " ", 0, -1.5, None, ("a", 1), True, pd.Timestamp("2020-01-01"), "\ud800"]
LARGEST = np.finfo(float).max


def _pick(generator, choices, size):
    return [choices[at] for at in generator.integers(len(choices), size=size)]


# Each is some values, and the dtype that holds them.
POOLS = [
    ([0.0, -0.0, 1.5, 2.25, -7.0, np.nan], "float64"),
    ([LARGEST, -LARGEST, 0.0, 1e300], "float64"),
    ([5e-324, 1e-320, 0.0, 1e-310], "float64"),
    ([1.0, 1 + 2**-52, 1 + 2**-51], "float64"),
    ([np.inf, -np.inf, 1.0, 2.0, np.nan], "float64"),
    ([1e-9, 2e-9, 3e-9, 1e30], "float64"),
    ([3e38, -3e38, 1.5, np.nan], "float32"),
    ([65504, 0.1, np.nan], "float16"),
    ([0.5, 2.5, None], "Float64"),
    ([0.5, 2.5, None], "float64[pyarrow]"),
    ([0.0, 1.5, np.nan], pd.SparseDtype(float)),
    ([-128, 127, 0, 5], "int8"),
    ([-(2**63), 2**63 - 1, 0], "int64"),
    ([2**62, 2**62 + 1, 2**62 + 3], "int64"),
    ([2**64 - 1, 0, 7], "uint64"),
    ([1, 20, None], "Int32"),
    ([1, 20, None], "int64[pyarrow]"),
    ([10**30, -(10**40), 1, None], object),
    ([1 + 2j, 3j, 0j], "complex128"),
    ([True, False], "bool"),
    ([True, False, None], "boolean"),
    ([True, False, None], "bool[pyarrow]"),
    (TEXTS, object),
    ([*TEXTS[:12], None], "string"),
    (["red", "green", None], pd.ArrowDtype(pa.string())),
    (["", " ", "?", "NA", "a", "x" * 500, "\ud800"], object),
    (["1", "2.5", "-3", "?"], object),
    (["low", "medium", "high", None], object),
    ([*TEXTS[7:14], None], "category"),
    (["b", "c", None], pd.CategoricalDtype([*"abcd"], ordered=True)),
    ([0, 150, 299], pd.CategoricalDtype(range(300), ordered=True)),
    ([pd.Interval(0, 1), pd.Interval(1, 5), None], "interval"),
    ([pd.Timestamp.min, pd.Timestamp.max, pd.Timestamp(0), None], "datetime64[ns]"),
    (["0001-01-01", "9999-12-31", None], "datetime64[s]"),
    (["2020-03-29", "2020-10-25", None], "datetime64[ns, Europe/Paris]"),
    ([pd.Timedelta.min, pd.Timedelta.max, pd.Timedelta(1), None], "timedelta64[ns]"),
    (["2020-01", "2021-06", None], "period[M]"),
    ([datetime.date(1900, 1, 1), datetime.date(2020, 5, 17), None], object),
    ([datetime.time(1), datetime.time(23, 59), None], object),
    ([Decimal("1.10"), Decimal("-2E+3"), Decimal("NaN")], object),
    ([b"\xff", b"a", None], object),
    ([1, "a", 2.5, None, (1, 2), pd.NA, True], object),
    ([[1], [1, 2], {"a": 1}, {3}, np.arange(2)], object),
    ([[1], [1, 2], None], pd.ArrowDtype(pa.list_(pa.int64()))),
    ([None], object),
]


def _column(generator, rows):
    if generator.random() < 0.25:
        return pd.Series(generator.normal(size=rows) * 10.0 ** generator.choice([0, -320, -8, 307]))
    values, dtype = POOLS[generator.integers(len(POOLS))]
    return pd.Series(_pick(generator, values, rows), dtype=dtype)


def _index(generator, rows):
    choices = [
        lambda: pd.RangeIndex(rows),
        lambda: pd.Index(_pick(generator, NAMES, rows), dtype=object, tupleize_cols=False),
        lambda: pd.Index([7] * rows, name="x"),
        lambda: pd.date_range("2020-01-01", periods=rows)[::-1],
        lambda: pd.MultiIndex.from_arrays([_pick(generator, TEXTS, rows), range(rows)]),
    ]
    return choices[generator.integers(len(choices))]()


def table(seed):
    generator = np.random.default_rng(seed)
    rows, width = generator.choice([2, 2, 3, 3, 4, 5, 9, 12, 25, 65]), generator.integers(1, 5)
    frame = pd.concat([_column(generator, rows) for _ in range(width)], axis=1)
    if generator.random() < 0.07:
        frame = frame.iloc[[0] * rows]
    names = [NAMES[at] for at in generator.choice(len(NAMES), width, replace=False)]
    frame.columns = pd.Index(names, dtype=object, tupleize_cols=False)
    return frame.set_axis(_index(generator, rows))
