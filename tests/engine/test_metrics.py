"""Metrics on unscaled numbers, a user's function, and `columns`. SciPy is the oracle."""

import pickle
import tracemalloc
import zipfile

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist, chebyshev, pdist, squareform

import mdswidget as mw
from mdswidget._util import limits

SCIPY = {
    "euclidean": "euclidean",
    "manhattan": "cityblock",
    "cosine": "cosine",
    "braycurtis": "braycurtis",
    "jaccard": "jaccard",
}
every_metric = pytest.mark.parametrize("metric", SCIPY)


def by_scipy(cells, metric, **more):
    cells = np.asarray(cells, float)
    return squareform(pdist(cells != 0 if metric == "jaccard" else cells, SCIPY[metric], **more))


def stress_of(coords, true):
    drawn = pdist(coords)
    return np.sqrt(((drawn - squareform(true)) ** 2).sum() / (drawn**2).sum())


@pytest.fixture(scope="module")
def counts():
    """Species along a gradient, at sites that have names."""
    generator = np.random.default_rng(0)
    place, best = generator.random((70, 1)), np.linspace(0, 1, 9)
    cells = generator.poisson(np.geomspace(2, 40, 9) * np.exp(-12 * (place - best) ** 2))
    cells[:, 4] += 1
    return pd.DataFrame(cells, [f"site {n}" for n in range(70)], list("abcdefghi"))


@every_metric
def test_distances_are_scipys_and_the_map_follows_them(counts, metric):
    table = counts.assign(soil=["clay", "sand"] * 35, day=pd.date_range("2020", periods=70))
    true = by_scipy(counts, metric)
    assert_allclose(mw.distances(table, metric=metric), true, rtol=1e-12, atol=1e-15)
    result = mw.embed(table, metric=metric)
    assert result.stress == pytest.approx(stress_of(result.coords, true))
    assert result.stress < 1.01 * mw.embed(true, metric="precomputed").stress
    aside = result.columns.loc[["soil", "day"]]
    assert (aside["kind"] == "ignore").all()
    assert aside["note"].str.startswith("Not measured").all()
    assert "soil" in result.contrast(table["soil"] == "clay").index[:1]


@every_metric
def test_weights_are_scipys_and_log_is_that_of_one_more(counts, metric):
    weights = np.array([0, 2, 0.5, 1, 1, 1, 1, 3, 1])
    found = mw.distances(counts, metric=metric, weights=dict(zip(counts, weights, strict=True)))
    assert_allclose(found, by_scipy(counts, metric, w=weights), atol=1e-13)
    found = mw.distances(counts, metric=metric, kinds=dict.fromkeys(counts, "log"))
    assert_allclose(found, by_scipy(np.log1p(counts), metric), atol=1e-13)
    with pytest.raises(ValueError, match="'a' is read by rank"):
        mw.distances(counts, metric=metric, kinds={"a": "rank"})


@every_metric
def test_balanced_weights_even_the_shares_or_are_refused(counts, metric):
    if metric in ("euclidean", "manhattan"):
        shares = mw.embed(counts, metric=metric, weights="balanced", until=0).columns["share"]
        assert_allclose(shares, 1 / 9)
    else:
        with pytest.raises(ValueError, match="cannot even out"):
            mw.embed(counts, metric=metric, weights="balanced")


@every_metric
def test_the_shares_of_a_pair_and_of_all_pairs(counts, metric):
    cells = counts.to_numpy(float)
    units = cells / np.linalg.norm(cells, axis=1, keepdims=True)
    u, v = cells[:, None], cells[None]
    terms = {
        "euclidean": (u - v) ** 2,
        "manhattan": abs(u - v),
        "cosine": (units[:, None] - units) ** 2,
        "braycurtis": abs(u - v) / (u + v).sum(axis=2, keepdims=True),
        "jaccard": ((u > 0) != (v > 0)) / (u + v > 0).sum(axis=2, keepdims=True),
    }[metric]
    result = mw.embed(counts, metric=metric)
    assert_allclose(result.columns["share"], terms.sum(axis=(0, 1)) / terms.sum())
    parts = result.explain("site 0", "site 1").loc[counts.columns]
    assert_allclose(parts["share"], terms[0, 1] / terms[0, 1].sum(), atol=1e-15)
    seen = cells > 0 if metric == "jaccard" else cells
    assert_array_equal(parts["difference"], abs(seen[0] * 1.0 - seen[1]))
    assert result.reflected()["correlation"].iloc[0] > 0.5
    table, *shuffled = result.baseline()["stress"]
    assert table == pytest.approx(result.stress, rel=0.02)
    assert table < min(shuffled)
    assert result.evidence()["relation"] == "strong"


@every_metric
def test_no_species_is_lost_for_its_looks(counts, metric):
    odd = {
        "present": counts["a"] > 0,
        "once": (counts["b"] > 1).astype(int),
        "nullable": (counts["c"] > 1).astype("boolean"),
        "id": counts["d"],
        "patient": counts["e"],
        "code": counts["f"],
        "everywhere": 3,
        "nowhere": 0,
        "counting": np.arange(70),
        "as text": counts["g"].astype(str),
    }
    table = counts.assign(**odd)
    result = mw.embed(table.assign(sample_id=np.arange(70) + 100), metric=metric, until=0)
    assert_allclose(result.problem.distances.square(), by_scipy(table, metric), atol=1e-13)
    assert "identifier" in result.columns.loc["id", "note"]
    assert result.columns.loc["sample_id", "kind"] == "ignore"
    with pytest.raises(mw.AmbiguousColumnError, match=r"'slip'.*'\+'"):
        mw.embed(counts.assign(slip=["0", "1"] * 34 + ["+", "1"]), metric=metric)


@pytest.mark.parametrize("metric", ["cosine", "braycurtis", "jaccard"])
def test_empty_rows_lie_together_and_1_from_the_rest(counts, metric):
    table = counts.copy()
    table.iloc[[3, 5]] = 0
    result = mw.embed(table, metric=metric)
    assert_allclose(result.problem.distances.square()[3], [1, 1, 1, 0, 1, 0] + [1] * 64)
    assert "'site 3' and 1 more hold only zeros" in result.problem.notes[0]
    assert np.isfinite(mw.embed(counts, metric=metric).transform(table[3:4])).all(axis=None)


@every_metric
def test_a_gap_differs_as_expected_or_is_named(counts, metric):
    table = counts.astype(float)
    table.iloc[[2, 7], 8] = table.iloc[7, 0] = np.nan
    if metric not in ("euclidean", "manhattan"):
        with pytest.raises(ValueError, match=r"Row 'site 7' has no value in column 'a'.*fillna"):
            mw.embed(table, metric=metric)
        with pytest.raises(ValueError, match="Row 'site 2' has no value in column 'i'"):
            mw.embed(counts, metric=metric).transform(table[:3])
        return
    power = 2 if metric == "euclidean" else 1

    def expected(a, b):
        draws = (
            [
                table[name].dropna().to_numpy() if np.isnan(x) else [x]
                for x in table[name].iloc[[a, b]]
            ]
            for name in table
        )
        return sum((abs(np.subtract.outer(*two)) ** power).mean() for two in draws) ** (1 / power)

    found = mw.distances(table, metric=metric)
    for a, b in (2, 7), (7, 2), (0, 7), (2, 69), (69, 2), (0, 1):
        assert found[a, b] == pytest.approx(expected(a, b))
    assert not found.diagonal().any()
    assert 0 < mw.embed(table, metric=metric).evidence()["from_gaps"] < 0.1


def test_a_negative_count_is_named(counts):
    table = counts.copy()
    table.loc["site 4", "c"] = -2
    with pytest.raises(ValueError, match=r"Row 'site 4' has -2\.0 in column 'c'"):
        mw.embed(table, metric="braycurtis")
    for metric in "cosine", "jaccard":
        assert_allclose(mw.distances(table, metric=metric), by_scipy(table, metric), atol=1e-15)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
@pytest.mark.parametrize(("scale", "offset"), [(1e-90, 0), (1e90, 0), (1, 1e5)])
def test_any_unit_and_origin_give_as_good_a_map(counts, metric, scale, offset):
    result = mw.embed(counts * scale + offset, metric=metric)
    true = by_scipy(counts + offset, metric) * (1 if metric == "cosine" else scale)
    assert result.stress == pytest.approx(stress_of(result.coords, true), rel=1e-4)
    assert result.stress < 1.01 * mw.embed(true, metric="precomputed").stress


@every_metric
@pytest.mark.parametrize("cells", [[[1, 2], [3, 0]], [[0, 0]] * 3, [[2, 5]] * 4, [[1], [0], [7]]])
def test_odd_tables(metric, cells):
    result = mw.embed(np.array(cells), metric=metric)
    assert result.stress < 1e-3
    assert result.verdict()
    assert np.isfinite(result.transform(np.array(cells) + 1)).all(axis=None)


@pytest.mark.parametrize("metric", [*SCIPY, chebyshev])
def test_new_rows_land_as_their_given_distances_would(counts, metric):
    old, new = counts[:60], counts[60:]
    result = mw.embed(old, metric=metric)
    seen = counts != 0 if metric == "jaccard" else counts
    true = cdist(seen[60:], seen[:60], SCIPY.get(metric, metric))
    found = result.problem.distances_of(new.iloc[:, ::-1])[1]
    assert_allclose(found.between(np.arange(10), np.arange(60)), true, atol=1e-13)
    drawn = cdist(result.transform(new), result.coords)
    assert np.sqrt(((drawn - true) ** 2).sum() / (drawn**2).sum()) < 1.5 * result.stress
    assert result.transform(old).equals(result.coords)


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_two_metrics_need_no_matrix(metric):
    generator = np.random.default_rng(0)
    cells = generator.normal(size=(limits.MATRIX_ROWS + 1, 3)) * [5, 2, 1] + [0, 0, 4]
    result = mw.embed(cells, metric=metric)
    true = by_scipy(cells[:1_000], metric)
    assert result.stress == pytest.approx(stress_of(result.coords[:1_000], true), rel=0.1)
    assert result.stress < 1.1 * mw.embed(true, metric="precomputed").stress


@every_metric
@pytest.mark.parametrize(
    ("dtype", "factor"), [("int8", 1), ("uint8", 3), ("float16", 0.1), ("float32", 1e36)]
)
def test_a_narrow_type_of_number_gives_what_float64_does(counts, metric, dtype, factor):
    narrow = (counts * factor).astype(dtype)
    ours, wide = (mw.embed(table, metric=metric) for table in (narrow, narrow.astype(float)))
    assert ours.coords.equals(wide.coords)
    assert ours.columns.equals(wide.columns)
    assert ours.outliers().equals(wide.outliers())
    assert ours.verdict() == wide.verdict()
    assert ours.transform(narrow // 2).equals(wide.transform((narrow // 2).astype(float)))


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_a_map_of_float32_holds_its_cells_once_and_two_copies_in_float64(metric):
    cells = np.random.default_rng(0).random((4_000, 300), np.float32)
    mw.embed(cells[:2_000], metric=metric, generations=1)  # Compiling takes memory too.
    tracemalloc.start()
    try:
        result = mw.embed(cells, metric=metric, generations=1)
        held = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert len(result.coords) == len(cells)
    assert held < 6 * cells.nbytes


@pytest.mark.parametrize("form", [np.asarray, np.asfortranarray, pd.DataFrame])
def test_later_changes_to_the_cells_do_not_reach_the_map(form):
    cells = np.random.default_rng(0).random((1_000, 300), np.float32)
    given = form(cells.copy())
    run = mw.evolve(given, metric="euclidean", generations=1)
    given[:] = 0
    *_, last = run
    assert last.stress == pytest.approx(stress_of(last.coords, by_scipy(cells, "euclidean")))


def test_cosine_stores_no_pairs_where_stress_is_measured_on_all():
    cells = np.random.default_rng(0).random((10_000, 3))
    mw.embed(cells[:2_000], metric="cosine", generations=1)  # Compiling takes memory too.
    tracemalloc.start()
    try:
        result = mw.embed(cells, metric="cosine", generations=1)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert not result.stress_is_estimate
    assert peak < len(cells) ** 2  # The pairs take 8 bytes each.


@pytest.mark.parametrize("metric", ["manhattan", "braycurtis", "jaccard", chebyshev])
def test_the_others_stop_at_the_limit_of_a_matrix(metric):
    with pytest.raises(ValueError, match=r"needs a matrix, is limited to 20,000.*cosine"):
        mw.embed(np.ones((limits.MATRIX_ROWS + 1, 2)), metric=metric)


@every_metric
def test_saving_and_code(counts, metric, tmp_path):
    table = counts.assign(flag=counts["a"] > 0, soil=["clay", "sand"] * 35)
    options = {"columns": [*"abcde", "flag"], "kinds": {"e": "log"}, "weights": {"b": 2}}
    result = mw.embed(table[:60], metric=metric, **options)
    result.save(tmp_path / "map.mds")
    scope = {"table": table[:60]}
    exec(result.code(), scope)
    for again in mw.load(tmp_path / "map.mds"), pickle.loads(pickle.dumps(result)), scope["result"]:
        assert again.coords.equals(result.coords)
        assert again.columns.equals(result.columns)
        assert again.transform(table[60:]).equals(result.transform(table[60:]))


@pytest.mark.parametrize("metric", [*SCIPY, chebyshev])
def test_explanations_rest_on_the_metric_and_cover_the_other_columns(counts, metric):
    facts = pd.DataFrame({"wet": counts["a"] > 0, "depth": counts["i"] ** 0.5})
    result = mw.embed(counts.join(facts), metric=metric, columns=list(counts))
    given = mw.embed(
        mw.distances(counts, metric=metric),
        metric="precomputed",
        label=facts["wet"].reset_index(drop=True),
    )
    assert_allclose(
        result.separation("wet")[["r2", "f"]], given.separation("wet")[["r2", "f"]], rtol=1e-5
    )
    assert_allclose(result.outliers(), given.outliers(), rtol=1e-4, atol=1e-6)
    assert {"wet", "depth", "a"} <= set(result.directions()["column"])
    assert result.segments(3).nunique() == len(result.profile(result.segments(3))) == 3


class TestFunction:
    def test_it_gets_each_pair_once_with_the_columns_as_listed(self, counts):
        calls = []

        def lopsided(u, v):
            calls.append(u)
            return 3 * abs(u[0] - v[0]) + abs(u[1] - v[1])

        result = mw.embed(
            counts, metric=lopsided, columns=["i", "e"], changes=[(2, {"label": "a"})]
        )
        assert len(calls) == 70 * 69 // 2
        true = squareform(pdist(counts[["i", "e"]], lopsided))
        assert_array_equal(result.problem.distances.square(), true)
        assert result.explain("site 0", "site 1")["share"].isna().all()
        assert result.reflected().index[0] == "i"
        assert result.verdict()
        with pytest.raises(ValueError, match="no baseline"):
            result.baseline()
        for weights in {"e": 2}, "balanced":
            with pytest.raises(ValueError, match="Weigh the columns in the function"):
                mw.embed(counts, metric=lopsided, weights=weights)

    @pytest.mark.parametrize("bad", [np.nan, np.inf, -1, "2", None, [1], np.ones(2), 1j, KeyError])
    def test_a_fault_names_the_two_rows(self, bad):
        def faulty(u, v):
            if (u[0], v[0]) == (2, 4) and bad is KeyError:
                raise KeyError("lost")
            return bad if (u[0], v[0]) == (2, 4) else 1

        table = pd.DataFrame({"x": [1, 2, 3, 4]}, list("pqrs"))
        with pytest.raises(ValueError, match=r"'faulty' (gave|raised KeyError).* rows 'q' and 's'"):
            mw.evolve(table, metric=faulty)

    def test_a_file_keeps_the_distances_and_no_code(self, counts, tmp_path):
        result = mw.embed(counts, metric=lambda u, v: chebyshev(u, v))
        result.save(tmp_path / "map.mds")
        with zipfile.ZipFile(tmp_path / "map.mds") as file:
            assert not any(b"chebyshev" in file.read(name) for name in file.namelist())
        for again in mw.load(tmp_path / "map.mds"), pickle.loads(pickle.dumps(result)):
            assert again.neighbors("site 0").equals(result.neighbors("site 0"))
            assert again.code() == result.code()
            with pytest.raises(ValueError, match="keeps only the distances"):
                again.transform(counts[:2])
        assert "# my_metric stands for your function '<lambda>'" in result.code()
        scope = {"table": counts, "my_metric": chebyshev}
        exec(result.code(), scope)
        assert scope["result"].coords.equals(result.coords)

    def test_a_pickle_keeps_a_function_that_has_a_name(self, counts):
        model = mw.GeneticMDS(metric=chebyshev, columns=["i", "a"]).fit(counts[:60])
        again = pickle.loads(pickle.dumps(model))
        assert_array_equal(again.transform(counts[60:]), model.transform(counts[60:]))


class TestColumns:
    @pytest.mark.parametrize("metric", [None, "gower", "euclidean"])
    def test_only_they_are_measured(self, penguins, metric):
        chosen = ["island", *penguins.select_dtypes("float").columns[:2]]
        result = mw.embed(penguins, columns=chosen, metric=metric)
        assert result.coords.equals(mw.embed(penguins[chosen], metric=metric).coords)
        assert "not among the columns" in result.columns.loc["sex", "note"]
        assert result.transform(penguins[chosen]).equals(result.coords)

    def test_a_column_that_is_named_is_no_identifier(self):
        table = pd.DataFrame({"id": [1, 2, 4], "size": [0, 9, 3]})
        assert mw.distances(table, columns="id", metric="manhattan")[0].tolist() == [0, 1, 3]

    def test_wrong_ones(self, penguins):
        with pytest.raises(ValueError, match="Did you mean 'island'"):
            mw.embed(penguins, columns=["iland"])
        with pytest.raises(ValueError, match="columns is empty"):
            mw.embed(penguins, columns=[])
        with pytest.raises(ValueError, match="takes only numbers"):
            mw.embed(penguins, columns=["island"], metric="cosine")
        with pytest.raises(ValueError, match="these distances are given"):
            mw.embed(mw.datasets.load("cities"), metric="precomputed", columns=["Paris"])


def test_rows_at_an_angle_too_small_to_square_are_alike():
    table = pd.DataFrame({"a": [1.0, 1.0, 1.0], "b": [4e-321, 1e-321, 2e-200]})
    result = mw.embed(table, metric="cosine", kinds={"a": "numeric", "b": "numeric"})
    assert result.stress == 0
    assert np.isfinite(result.points).all()
