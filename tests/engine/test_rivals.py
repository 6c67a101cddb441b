"""Each rival on data whose answer is known, and `compare`."""

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import orthogonal_procrustes
from scipy.stats import spearmanr
from sklearn.manifold import TSNE, smacof
from threadpoolctl import ThreadpoolController, threadpool_limits

import mdswidget as mw
from mdswidget import comparison
from mdswidget._util import limits
from mdswidget.search import rivals
from tests.engine import oracles

every_rival = pytest.mark.parametrize("method", oracles.RIVALS)


def mapped(points, method, **options):
    return mw.embed(oracles.euclidean(points), metric="precomputed", method=method, **options)


@pytest.mark.parametrize(
    ("method", "allowed"),
    [
        ("mdscal", 1e-3),
        ("smacof", 1e-7),
        ("classical", 1e-7),
        ("fastmap", 1e-7),
        ("isomap", 0.02),
        ("hypermap", 0.05),  # A sum of distances to pivots only approximates a coordinate.
    ],
)
def test_a_plane_comes_back(method, allowed):
    assert mapped(np.random.default_rng(0).random((250, 2)), method).stress < allowed


def test_lle_gives_a_plane_back_but_for_a_linear_map():
    plane = np.random.default_rng(0).random((250, 2))
    coords = np.c_[mapped(plane, "lle").coords, np.ones(250)]
    assert abs(coords @ np.linalg.lstsq(coords, plane, rcond=None)[0] - plane).mean() < 0.02


@pytest.mark.parametrize("rows", [50, 300])
def test_classical_is_pca_of_euclidean_rows(rows):
    cells = np.random.default_rng(0).normal(size=(rows, 5)) * [5, 3, 1, 1, 1]
    left, sizes, _ = np.linalg.svd(cells - cells.mean(axis=0), full_matrices=False)
    components = oracles.euclidean((left * sizes)[:, :2])
    assert oracles.best_stress(components, mapped(cells, "classical").coords) < 1e-6


@pytest.mark.parametrize("method", ["smacof", "mdscal"])
def test_the_descents_reach_a_local_minimum(mixed, method):
    true, result = oracles.distances(mixed), mw.embed(mixed, method=method)
    start = result.coords.to_numpy(copy=True)
    further = smacof(true, init=start, n_init=1, eps=1e-9, normalized_stress=False)[0]
    assert result.stress < 1.002 * oracles.best_stress(true, further)
    assert result.stress < 0.9 * mw.embed(mixed, method=method, until=0).stress


@pytest.mark.parametrize("method", ["isomap", "lle"])
def test_a_rolled_sheet_is_unrolled(method):
    generator = np.random.default_rng(0)
    turn, height = np.sqrt(generator.uniform(4.7**2, 12**2, 900)), generator.uniform(0, 15, 900)
    coords = mapped(np.c_[turn * np.cos(turn), height, turn * np.sin(turn)], method).coords
    assert max(abs(spearmanr(coords[axis], turn)[0]) for axis in coords) > 0.98


@every_rival
def test_copies_of_a_row_share_its_spot(method):
    plane = np.random.default_rng(0).random((40, 2))
    result = mapped(np.repeat(plane, 15, axis=0), method)
    oracles.assert_sound(result, oracles.euclidean(np.repeat(plane, 15, axis=0)))
    spots = result.coords.to_numpy().reshape(40, 15, 2)
    assert np.ptp(spots, axis=1).max() < 1e-3
    if method == "tsne":  # It aims at neighbours, and not at distances.
        assert result.neighbors_kept(45)["kept"].mean() > 0.8
    else:
        assert result.stress < (0.3 if method == "lle" else 0.05)


@pytest.mark.parametrize("method", ["isomap", "lle"])
@pytest.mark.parametrize("neighbors", [1, 5])
def test_a_graph_in_pieces_keeps_the_pieces_apart(method, neighbors):
    centres = np.repeat([[0, 0], [50, 0], [0, 90]], 30, axis=0)
    points = centres + np.random.default_rng(0).random((90, 2))
    result = mapped(points, method, neighbors=neighbors)
    oracles.assert_sound(result, oracles.euclidean(points))
    drawn = oracles.euclidean(result.coords).reshape(3, 30, 3, 30).mean(axis=(1, 3))
    assert drawn.diagonal().max() < 0.5 * drawn[np.triu_indices(3, 1)].min()


@every_rival
@pytest.mark.parametrize("rows", [5, 260])
def test_rows_all_equally_far_apart(method, rows):
    true = 1 - np.eye(rows)
    result = mw.embed(true, metric="precomputed", method=method)
    oracles.assert_sound(result, true)
    oracles.assert_same_map(result, mw.embed(true, metric="precomputed", method=method))


@pytest.mark.parametrize(("method", "allowed"), [("fastmap", 1e-7), ("hypermap", 0.05)])
def test_the_pivot_methods_take_large_tables(method, allowed):
    assert mw.embed(np.random.default_rng(0).random((30_000, 2)), method=method).stress < allowed


@pytest.mark.parametrize("options", [{}, {"refine": False, "generations": 9}], ids=str)
def test_compare_scores_and_aligns_every_method(mixed, options):
    true, found = oracles.distances(mixed), mw.compare(mixed, **options)
    assert found.scores.index.tolist() == list(found.embeddings) == ["agp", *oracles.RIVALS]
    assert (found.scores["seconds"] > 0).all()
    model = found.embeddings["agp"].coords
    for method, result in found.embeddings.items():
        oracles.assert_sound(result, true)
        alone = mw.embed(mixed, method=method, **options).coords
        assert found.scores["stress"][method] == pytest.approx(oracles.best_stress(true, alone))
        turn = orthogonal_procrustes(result.coords, model)[0]
        np.testing.assert_allclose(turn, np.eye(2), atol=1e-8)


def test_one_failure_does_not_lose_the_others(mixed, monkeypatch):
    monkeypatch.setitem(rivals.METHODS, "lle", lambda *_: 1 / 0)
    monkeypatch.setitem(limits.METHOD_ROWS, "isomap", 10)
    found = mw.compare(mixed, ["lle", "fastmap", "isomap", "agp"])
    assert list(found.embeddings) == ["fastmap", "agp"]
    assert found.scores["stress"].isna().tolist() == [True, False, True, False]
    assert "division" in found.scores["error"]["lle"]
    assert "limited to 10" in found.scores["error"]["isomap"]
    assert len(found.chart().concat) == 2


def test_compare_refuses_wrong_methods(mixed):
    with pytest.raises(ValueError, match="Did you mean 'smacof'"):
        mw.compare(mixed, ["smakof"])
    with pytest.raises(ValueError, match="empty"):
        mw.compare(mixed, [])
    with pytest.raises(TypeError, match="methods="):
        mw.compare(mixed, method="lle")
    with pytest.raises(ValueError, match="No method gave a map"):
        mw.compare(pd.DataFrame({"a": [1.0, 2.0]}), "lle").chart()


def test_compare_takes_the_index_of_its_scores_as_methods(mixed):
    methods = mw.compare(mixed, ["fastmap", "classical"]).scores.index
    assert list(mw.compare(mixed, methods).embeddings) == ["fastmap", "classical"]


def test_compare_warms_up_again_for_another_fitness(mixed, monkeypatch):
    run, fitnesses = comparison._run, []

    def noted(problem, options):
        fitnesses.append(options.fitness)
        return run(problem, options)

    monkeypatch.setattr(comparison, "_run", noted)
    monkeypatch.setattr(comparison, "_warm", set())
    for fitness in "stress", "stress", "ordinal":
        mw.compare(mixed, "agp", fitness=fitness, generations=1)
    assert fitnesses == ["stress"] * 3 + ["ordinal"] * 2


def test_tsne_runs_on_one_thread(mixed, monkeypatch):
    threads = set()

    def noted(method, _):
        pools = ThreadpoolController().select(user_api="openmp").info()
        threads.update(pool["num_threads"] for pool in pools)
        return method.init

    monkeypatch.setattr(TSNE, "fit_transform", noted)
    with threadpool_limits(2, "openmp"):
        mw.embed(mixed, method="tsne")
    assert threads == {1}
