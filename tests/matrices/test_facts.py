"""Facts about the rows of a matrix."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest

import mdswidget as mw
from tests.matrices.known import IDS, ponds


def facts(ids="names"):
    """About two ponds more than the matrix has, and in another order."""
    columns = {
        "warden": [f"Warden {letter}" for letter in "ABCDEFGHI"],
        "soil": ["clay"] * 3 + ["peat"] * 4 + ["SECRET"] * 2,
        "depth": [1.5, 2.5, -9, 4.5, 5.5, 6.5, 7.5, 8.5, 9.5],
        "contact": [f"office{row % 2}@example.org" for row in range(9)],
        "permit_id": range(100, 109),
    }
    return pd.DataFrame(columns, pd.Index(IDS[ids]))[::-1]


def mapped(matrix, label, **options):
    return mw.embed(matrix, label=label, generations=1, **options)


@pytest.mark.parametrize("ids", IDS)
def test_facts_are_matched_by_id_wherever_it_is(written, ids):
    matrix, table = ponds(ids=ids), facts(ids)
    in_a_column = table.reset_index(names="SampleID")
    forms = [
        table,
        table.rename(index=str),
        in_a_column,
        in_a_column.iloc[:, ::-1],
        pl.from_pandas(in_a_column),
        mw.read_table(written(in_a_column.to_csv(index=False), "facts.csv")),
    ]
    for label in forms:
        for source in matrix, written(matrix.to_csv()):
            frame = mapped(source, label).problem.frame
            assert frame["depth"].tolist() == table["depth"].tolist()[:1:-1]
            assert set(frame) == set(table)


def test_an_id_that_lost_its_zeros_still_matches_but_never_another():
    matrix = ponds(4).set_axis(["007", "012", "1.1", "1.10"]).set_axis(range(4), axis=1)
    label = pd.Series(["a", "b", "c", "d"], [12, 7, "1.10", "1.1"])
    assert mapped(matrix, label).problem.frame["label"].tolist() == ["b", "a", "d", "c"]
    with pytest.raises(ValueError, match=r"no '1\.10'"):
        mapped(matrix, label.drop("1.10"))


@pytest.mark.parametrize(
    ("label", "cause"),
    [
        (facts().drop("Fen"), "no 'Fen'"),
        (facts().drop(["Fen", "Reed"]).reset_index(), "no 'Fen'"),
        (facts()[2:].rename(index=str.upper).reset_index(), "no 'Mill', 'Long', 'Deer' and 4 more"),
        (pd.concat([facts(), facts().loc[["Crow"]]]), "'Crow' twice"),
        (facts()[["soil", "depth"]].reset_index(drop=True), "9 values"),
    ],
)
def test_facts_that_do_not_fit_are_never_taken_by_order(label, cause):
    with pytest.raises(ValueError, match=cause):
        mapped(ponds(), label)


def test_facts_with_no_ids_go_by_order_and_say_so():
    label = facts()[["soil", "depth"]][2:].reset_index(drop=True)
    problem = mapped(ponds(), label).problem
    assert problem.frame["depth"].tolist() == label["depth"].tolist()
    assert "order of the rows" in problem.notes[-1]


def test_facts_are_read_like_a_table_and_move_no_point():
    result = mapped(ponds(), facts(), missing={"depth": [-9]}, kinds={"soil": ["peat", "clay"]})
    assert result.coords.equals(mapped(ponds(), None).coords)
    assert result.columns.loc["depth", "missing"] == 1
    assert result.problem.table.column("soil").view().levels == ("peat", "clay")
    assert result.contrast(["Mill", "Long", "Deer"]).loc["soil", "effect"] == 1
    namespace = {"table": ponds()}
    exec(result.code(), namespace)
    assert namespace["result"].coords.equals(result.coords)
    with pytest.raises(ValueError, match="Did you mean 'depth'"):
        mapped(ponds(), facts(), missing={"dept": [-9]})


def test_pages_and_charts_hold_no_names_addresses_or_ids(tmp_path):
    def held(result, **options):
        result.save(tmp_path / "map.html", **options)
        page = (tmp_path / "map.html").read_text().partition('id="state">')[2].partition("<")[0]
        chart = result.chart(**options).to_json()
        found = [[name for name in facts() if name in text] for text in (page, chart)]
        assert found[0] == found[1]
        return found[0]

    result = mapped(ponds(), facts())
    assert held(result) == ["soil", "depth"]
    assert held(result, color="warden", columns=["contact"]) == list(facts())[:4]
    chosen = mapped(ponds(), facts(), kinds={"depth": "ignore", "warden": "nominal"})
    assert held(chosen) == ["warden", "soil"]


def test_facts_are_saved_without_the_extra_rows(tmp_path):
    result = mapped(ponds(), facts(), missing={"depth": [-9]})
    result.save(tmp_path / "map.mds")
    assert b"SECRET" not in pickle.dumps(result)
    for same in mw.load(tmp_path / "map.mds"), pickle.loads(pickle.dumps(result)):
        pd.testing.assert_frame_equal(same.problem.frame, facts().loc[ponds().index])
        pd.testing.assert_frame_equal(same.columns, result.columns)
        assert same.problem.labels == result.problem.labels
        assert np.array_equal(same.coords, result.coords)


@pytest.mark.parametrize("label", [facts(), facts()["soil"]])
def test_the_code_of_a_supervised_map_asks_for_its_facts(label):
    result = mw.embed(ponds(), label=label, method="smds", kinds={"soil": ["peat", "clay"]})
    namespace = {"table": ponds(), "facts": label}
    exec(result.code(), namespace)
    assert namespace["result"].coords.equals(result.coords)


def test_large_integers_from_polars_stay_apart_beside_a_gap():
    matrix = ponds().to_numpy()
    codes = pl.Series("code", [None, *range(2**60, 2**60 + len(matrix) - 1)])
    for label in codes, codes.to_frame():
        frame = mapped(matrix, label, metric="precomputed").problem.frame
        assert frame["code"].tolist()[1:] == codes.to_list()[1:]
