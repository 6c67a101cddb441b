"""Results that were pickled in format 1 open whole."""

import gzip
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mdswidget as mw
from tests.stored.make_pickles_1 import zoned

FILES = sorted(Path(__file__).with_name("pickles-1").iterdir())
NAMES = ["labels", "kinds", "changes", "rotation", "agpg", "thesis", "given", "estimator"]


@pytest.fixture(params=[(path, name) for path in FILES for name in NAMES], ids=lambda p: p[1])
def stored(request):
    path, name = request.param
    facts = pickle.loads(gzip.decompress(path.read_bytes()))[name]
    kept = pickle.loads(facts["pickle"])
    return getattr(kept, "result_", kept), facts


def test_it_holds_what_it_held(stored):
    result, facts = stored
    assert result.coords.to_numpy().tolist() == facts["coords"]
    assert result.coords.index.equals(pd.DataFrame(facts["table"]).index)
    assert result.stress == facts["stress"]
    assert result.history.to_numpy().tolist() == facts["history"]
    pd.testing.assert_frame_equal(
        result.columns.reset_index(drop=True),
        pd.DataFrame(facts["columns"]),
        check_column_type=False,
        check_dtype=False,
    )
    np.testing.assert_allclose(result.shepard(50)["distance"], facts["distances"], rtol=1e-12)


def test_its_code_names_the_distance_that_it_was_made_with(stored):
    result, _ = stored
    assert "metric='heom'" in result.code() or "metric='precomputed'" in result.code()


def test_it_places_rows_and_answers_questions(stored, tmp_path):
    result, facts = stored
    placed, radius = result.transform(facts["table"][:12]), np.std(facts["coords"])
    moved = [
        np.hypot(*(placed.to_numpy() - there).T)
        for there in (facts["placed"], facts["coords"][:12])
    ]
    assert np.median(np.minimum(*moved)) < 0.05 * radius
    assert (result.point_stress**2).mean() == pytest.approx(result.stress**2)
    assert "STRESS" in result._repr_html_()
    result.save(tmp_path / "map.csv")
    assert len(pd.read_csv(tmp_path / "map.csv")) == len(facts["table"])
    assert pickle.loads(pickle.dumps(result)).transform(facts["table"][:12]).equals(placed)


def test_its_code_reads_the_table_as_it_was_read(stored):
    result, facts = stored
    names = {"table": facts["table"]}
    exec(result.code(), names)
    again = names["result"]
    used = [[(c.name, c.kind) for c in one.problem.table.used] for one in (again, result)]
    assert used[0] == used[1]
    np.testing.assert_allclose(again.shepard(50)["distance"], facts["distances"], rtol=1e-12)


def test_it_can_be_saved_as_a_file(stored, tmp_path):
    result, _ = stored
    result.save(tmp_path / "map.mds")
    loaded = mw.load(tmp_path / "map.mds")
    assert loaded.coords.equals(result.coords)
    assert loaded.columns.equals(result.columns)
    assert loaded.code() == result.code()


@pytest.mark.parametrize("path", FILES)
def test_an_estimator_still_transforms(path):
    facts = pickle.loads(gzip.decompress(path.read_bytes()))["estimator"]
    model = pickle.loads(facts["pickle"])
    assert model.transform(facts["table"]).tolist() == facts["coords"]
    assert model.get_params()["label"] == "species"


def test_a_named_time_zone_opens(tmp_path):
    path = Path(__file__).with_name("zoned-1.pickle.gz")
    result = pickle.loads(gzip.decompress(path.read_bytes()))
    result.save(tmp_path / "map.mds")
    for kept in result, mw.load(tmp_path / "map.mds"):
        assert list(map(str, kept.coords.index)) == list(map(str, zoned().index))
        assert kept.transform(zoned()).to_numpy().tolist() == result.coords.to_numpy().tolist()


def test_a_comparison_opens():
    path = Path(__file__).with_name("comparison-1.pickle.gz")
    comparison = pickle.loads(gzip.decompress(path.read_bytes()))
    stresses = {method: result.stress for method, result in comparison.embeddings.items()}
    assert stresses == comparison.scores["stress"].to_dict()
    assert len(comparison.chart().to_dict()["concat"]) == 2
    assert comparison.scores["neighbors_kept"].between(0.1, 1).all()
