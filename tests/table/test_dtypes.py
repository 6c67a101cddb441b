"""Columns whose dtype says what they are."""

import datetime as dt
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mdswidget.table import AmbiguousColumnError

NAN = np.nan
DAYS = pd.Series(pd.to_datetime(["2024-01-01", "2024-01-02", None, "2024-01-05"]))
SPANS = DAYS - DAYS[0]


def objects(*cells):
    return pd.Series(cells, dtype=object)


@pytest.mark.parametrize(
    "cells",
    [
        *(
            pd.Series([1, 2, None, 5], dtype=dtype)
            for dtype in ("float16", "float32", "Int8", "UInt64", "Float64", "int64[pyarrow]")
        ),
        pd.Series([1, 2, NAN, 5], dtype="Sparse[float]"),
        pd.Series([1, 2, np.inf, 5]),
        pd.Series([1, 2, NAN, 5], dtype=complex),
        pd.Series([2**62 + 1, 2**62 + 2, None, 2**62 + 5], dtype="Int64"),
        pd.Series([2**64 - 5, 2**64 - 4, None, 2**64 - 1], dtype="UInt64"),
        pd.Series([-1e308, -0.5e308, NAN, 1e308]),
        pd.Series([0, 5e-324, NAN, 2e-323]),
        objects(1, 2.0, pd.NA, "5"),
        objects(10**25 + 1, 10**25 + 2, None, 10**25 + 5),
        objects(Decimal("1.001"), Decimal("1.002"), Decimal("NaN"), Decimal("1.005")),
        objects(b"1", b"2", None, b"5"),
        objects(dt.time(1), dt.time(2), None, dt.time(5)),
        pd.Series([1, 2, None, 5], dtype=pd.ArrowDtype(pa.decimal128(5, 2))),
        DAYS,
        DAYS.astype("datetime64[s]"),
        DAYS.astype("timestamp[ms][pyarrow]"),
        DAYS.astype(pd.ArrowDtype(pa.date32())),
        DAYS.dt.tz_localize("Asia/Tokyo"),
        DAYS.dt.tz_localize("Asia/Tokyo").astype(object),
        DAYS.dt.to_period("D"),
        DAYS.dt.date,
        pd.Timestamp("2024-01-01") + pd.Series(pd.to_timedelta([1, 2, None, 5], "ns")),
        SPANS,
        SPANS.astype(object),
    ],
    ids=lambda cells: str(cells.dtype),
)
def test_numbers_of_any_dtype_are_scaled_to_their_range(read, cells):
    column = read(cells)
    assert (column.kind, column.missing) == ("numeric", 1)
    assert_allclose(column.values, [0, 0.25, NAN, 1], atol=1e-9)
    assert_array_equal(column.encode(cells), column.values)
    assert_array_equal(column.encode(cells[1:2]), column.values[1:2])


def test_views_are_in_natural_units(read):
    assert_array_equal(read([3, 7]).view().values, [3, 7])
    assert_array_equal(read(SPANS).view().values, [0, 86400, NAN, 345600])
    dates = read(DAYS).view()
    assert dates.is_date
    assert dates.values[0] == 1_704_067_200_000


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (pd.Series([True, False, None], dtype="boolean"), ("False", "True")),
        (pd.Series([True, False, None], dtype="bool[pyarrow]"), ("False", "True")),
        (objects(True, False, None), ("False", "True")),
        (pd.Series(["b", "a", None], dtype="string"), ("a", "b")),
        (pd.Series(["b", "a", None], dtype=pd.ArrowDtype(pa.string())), ("a", "b")),
        (objects("b", "a", " ? "), ("a", "b")),
        (objects("unknown", "None", ""), ("None", "unknown")),
        (objects([2], [1, 2], None), ("[1, 2]", "[2]")),
        (objects({"b": 1}, {"b": 1, "a": 2}, pd.NaT), ("{'a': 2, 'b': 1}", "{'b': 1}")),
        (objects(True, 1, NAN), ("1", "True")),
        (pd.Series(pd.Categorical(["?", "7", None], ["7", "unused", "?"])), ("7", "?")),
    ],
)
def test_labels_get_codes_in_a_fixed_order(read, cells, levels):
    column = read(cells)
    assert (column.kind, column.levels) == ("nominal", levels)
    assert_array_equal(column.values, [1, 0, NAN])
    assert_array_equal(column.encode(cells), column.values)
    assert_array_equal(read(cells, kind=list(levels[::-1])).values, [0, 1, NAN])


def test_a_category_is_taken_as_declared(read):
    assert read(pd.Categorical(["low", "medium", "high"])).kind == "nominal"
    assert read(pd.Categorical(range(20)), "id").kind == "nominal"
    assert len(read(pd.Categorical(["red", "Red", "red "])).levels) == 3
    ordered = pd.Categorical(["z", "y", "a"], ["z", "y", "unused", "also", "a"], ordered=True)
    assert read(ordered).kind == "ordinal"
    assert_array_equal(read(ordered).values, [0, 0.25, 1])
    assert read(ordered, kind="nominal").levels == ("z", "y", "a")


def test_intervals_are_bands(read):
    column = read(pd.arrays.IntervalArray.from_tuples([(10, 20), (0, 5), (5, 10)]))
    assert column.levels == ("(0, 5]", "(5, 10]", "(10, 20]")


def test_complex_numbers_are_a_question(read):
    with pytest.raises(AmbiguousColumnError, match="complex"):
        read([1 + 2j, 3j])


@pytest.mark.parametrize("cells", [[4.0, 4.0, NAN], ["a", "a", None]])
def test_a_constant_column_stays(read, cells):
    column = read(cells)
    assert_array_equal(column.values, [0, 0, NAN])
    assert "same" in column.note


@pytest.mark.parametrize("cells", [[NAN, NAN], [None, None], ["", "?"], [np.inf, -np.inf]])
def test_an_empty_column_is_left_out(read, cells):
    column = read(cells)
    assert (column.kind, column.missing, column.view().levels) == ("ignore", 2, ())


def test_log_and_rank(read):
    assert_allclose(read([1, 10, 100], kind="log").values, [0, 0.5, 1])
    assert_allclose(read([0, 9, 99], kind="log").values, [0, 0.5, 1])
    assert_allclose(read([-9, 0, 9], kind="log").values, [0, 0.5, 1])
    ranked = read([1e300, 1, 2, 2, NAN, 3], kind="rank")
    assert ranked.scale == "rank"
    assert_allclose(ranked.values, [1, 0, 0.375, 0.375, NAN, 0.75])
    assert_array_equal(read([True, False], kind="numeric").values, [1, 0])


@pytest.mark.parametrize(
    ("cells", "code"),
    [
        ([1, -9999, 3], -9999),
        ([1, -9999, 3], "-9999"),
        (["1", "-9999.0", "3"], -9999),
        (np.array([1, -999.9, 3], np.float32), -999.9),
        ([2**60, 2**60 + 1, 2**60 + 2], 2**60 + 1),
        (["a", "Unknown ", "b"], "unknown"),
        (pd.Categorical([1, 9, 3]), 9),
        (pd.to_datetime(["2020-01-01", "1900-01-01", "2021-01-01"]), "1900-01-01"),
        (["01/13/2020", "01/01/1900", "01/01/2021"], pd.Timestamp("1900-01-01")),
    ],
)
def test_codes_for_missing(read, cells, code):
    column = read(cells, missing=[code])
    assert_array_equal(column.values, [0, NAN, 1])
    assert_array_equal(column.encode(pd.Series(cells)), [0, NAN, 1])
