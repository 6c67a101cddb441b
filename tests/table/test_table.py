"""Whole tables: what is accepted, the settings, and new rows."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import mdswidget as mw
from mdswidget.table import AmbiguousColumnError, as_frame, read_columns

NAN = np.nan


@pytest.fixture
def frame():
    return pd.DataFrame(
        {
            "mass": [10.0, 20.0, 30.0],
            "engine": ["04", "6", "rotary"],
            "risk": ["low", "high", "medium"],
            "sort": ["a", "b", "a"],
        },
        index=[5, 5, 1],
    )


def test_our_frame_is_apart_from_the_users(frame):
    table = read_columns(as_frame(frame))
    frame.iloc[0, 0] = -1
    frame.columns = list("abcd")
    assert table.column("mass").view().values[0] == table.frame["mass"].iloc[0] == 10
    array = np.ones((2, 2))
    ours = as_frame(array)
    array[:] = 0
    assert ours.to_numpy().all()


def test_polars_and_masked_arrays_keep_their_gaps():
    polars = pl.DataFrame({"big": [2**60, None, 2**60 + 1], "text": ["a", None, "b"]})
    masked = np.ma.masked_equal([[1], [7], [2]], 7)
    records = np.ma.masked_array(np.array([(1,), (7,), (2,)], [("a", int)]), [(0,), (1,), (0,)])
    for table in (polars, masked, records):
        for column in read_columns(as_frame(table)).columns:
            assert_array_equal(column.values, [0, NAN, 1])


@pytest.mark.parametrize("dtype", ["f8", "f4", "i2", "M8[s]"])
@pytest.mark.parametrize("form", [np.asarray, pd.DataFrame, lambda a: np.rec.fromarrays(a.T)])
def test_either_byte_order_gives_the_same_frame(dtype, form):
    native = np.arange(12).reshape(4, 3).astype(dtype)
    swapped = form(native.astype(native.dtype.newbyteorder()))
    before = repr(swapped)
    pd.testing.assert_frame_equal(
        as_frame(swapped).take([2, 0]), as_frame(form(native)).take([2, 0])
    )
    assert repr(swapped) == before


def test_what_is_no_table_is_refused():
    with pytest.raises(TypeError, match="to_frame"):
        as_frame(pd.Series([1, 2]))
    with pytest.raises(ValueError, match="shape"):
        as_frame(np.zeros(3))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"labels": ["srot"]}, "Did you mean 'sort'"),
        ({"kinds": {"mas": "log"}}, "Did you mean 'mass'"),
        ({"kinds": {"mass": "nominl"}}, "Did you mean 'nominal'"),
        ({"kinds": {"risk": "ordinal"}}, "list its levels"),
        ({"kinds": {"risk": ["low", "high"]}}, "omit 'medium'"),
        ({"kinds": {"sort": ["a"]}, "labels": ["sort"]}, "omit 'b'"),
        ({"kinds": {"sort": ["a", "b", "a"]}}, "more than once"),
        ({"kinds": ["mass"]}, "dict by column"),
        ({"missing": [-9999]}, "dict by column"),
    ],
)
def test_wrong_settings_are_named(frame, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        read_columns(frame, **options)


def test_tables_that_cannot_be_mapped(frame):
    with pytest.raises(ValueError, match="no usable column"):
        mw.embed(frame, label=list(frame))
    with pytest.raises(ValueError, match="two rows"):
        read_columns(frame[:1])
    with pytest.raises(ValueError, match="'mass' is repeated"):
        read_columns(frame[["mass", "mass"]])


@pytest.mark.parametrize(
    "names",
    [[0, 1], [NAN, 1.5], [None, ""], [("a", 1), "b"], pd.MultiIndex.from_tuples(["ab", "ac"])],
)
def test_any_column_name_works(names):
    frame = pd.DataFrame([[1, 2], [3, 5]], columns=names)
    table = read_columns(frame, labels=[frame.columns[1]], kinds={frame.columns[0]: "rank"})
    assert table.used == (table.column(frame.columns[0]),)
    assert_array_equal(table.encode(frame), [[0, 1]])


def test_reread_touches_only_what_changed(frame):
    table = read_columns(frame, kinds={"mass": "log"})
    again = table.reread(kinds={"mass": "log"}, labels=["sort"])
    assert again.columns[:3] == table.columns[:3]
    assert again.column("sort").kind == "ignore"
    assert again.reread().column("mass").scale == "linear"


def test_new_rows_use_the_frozen_encoding(frame):
    table = pickle.loads(pickle.dumps(read_columns(frame, labels=["sort"])))
    assert not table.used[0].values.flags.writeable
    rows = pd.DataFrame({"risk": ["HIGH", "?"], "more": 0, "engine": [4, 12], "mass": ["50", "-"]})
    assert_array_equal(table.encode(rows), [[2, NAN], [0, -1], [1, NAN]])
    assert [len(values) for values in table.encode(rows[:0])] == [0, 0, 0]
    assert_array_equal(table.encode(frame.to_numpy()), [column.values for column in table.used])
    with pytest.raises(ValueError, match=r"lack .*'risk'"):
        table.encode(rows.drop(columns="risk"))
    with pytest.raises(ValueError, match=r"'mass'.*'heavy'"):
        table.encode(rows.assign(mass="heavy"))
    with pytest.raises(ValueError, match="hold dates"):
        table.encode(rows.assign(mass=pd.Timestamp(0)))


@pytest.mark.parametrize("kind", ["numeric", "log", "rank"])
def test_values_out_of_range_keep_their_order_and_stay_finite(read, kind):
    new = read([1e-3, 2e-3, 4e-3], kind=kind).encode(pd.Series([-1e308, 0, 3e-3, 1, 1e308]))
    assert np.isfinite(new).all()
    assert new[0] < new[1] < 0 < new[2] < 1 < new[3] < new[4]


def test_a_real_number_is_not_read_in_the_columns_notation(read):
    column = read(["0,0", "2,0"])
    assert_allclose(column.encode(pd.Series([1.234, "1,5"], dtype=object)), [0.617, 0.75])


def test_import_loads_no_heavy_library():
    # Numba imports the top of SciPy to check its version, which costs little.
    heavy = {
        "scipy.sparse",
        "sklearn",
        "altair",
        "polars",
        "chardet",
        "python_calamine",
        "pyarrow.csv",
    }
    code = f"import sys, mdswidget.table; assert not {heavy} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


CELLS = [
    st.floats(),
    st.integers(),
    st.booleans(),
    st.decimals(allow_nan=False),
    st.dates(),
    st.timedeltas(),
    st.text(max_size=4),
    st.text("0129.,-+:/%$e ", max_size=8),
    st.sampled_from(["low", "Low", "medium", "high", "?", "NA", "3+", "1", "2", "AA", "aa"]),
]
COLUMNS = st.one_of(
    st.lists(cell | st.none(), min_size=2, max_size=16) for cell in [*CELLS, st.one_of(CELLS)]
)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(COLUMNS, st.booleans())
def test_any_column_is_read_soundly_or_asked_about(cells, as_objects):
    series = pd.Series(cells, dtype=object)
    frame = pd.DataFrame({"x": series if as_objects else series.infer_objects(), "filler": 0.5})
    try:
        column = read_columns(frame).column("x")
    except AmbiguousColumnError:
        assert read_columns(frame, labels=["x"]).column("x").view().kind == "nominal"
        return
    assert np.isnan(column.view().values).sum() == column.missing
    if column.kind == "ignore":
        return
    present = column.values[~np.isnan(column.values)]
    assert present.min() == 0
    assert present.max() <= (len(column.levels) - 1 if column.kind == "nominal" else 1)
    assert_array_equal(read_columns(frame[::-1]).column("x").values[::-1], column.values)
    alone = [column.encode(frame["x"].iloc[[row]])[0] for row in range(len(frame))]
    assert_array_equal(alone, column.values)
