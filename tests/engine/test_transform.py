"""New rows on a fixed map, here and in other processes."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import mdswidget as mw
from mdswidget.embedding import Embedding
from tests.engine import oracles


@pytest.fixture(scope="module")
def plane():
    cells = np.random.default_rng(0).random((200, 2))
    cells[:2] = [[0, 0], [1, 1]]
    return cells


@oracles.every_search
@pytest.mark.parametrize("options", [{}, {"metric": "gower", "fitness": "sstress"}], ids=str)
def test_a_row_lands_alone_as_in_a_batch(mixed, search, options):
    result = mw.embed(mixed, **search, **options)
    new = mw.datasets.make_mixed(150, missing=0.1).set_axis(range(300, 450))
    batch = result.transform(new)
    assert batch.index.equals(new.index)
    assert np.isfinite(batch.to_numpy()).all()
    assert result.transform(new[::-1])[::-1].equals(batch)
    for row in 0, 63, 64, 149:
        assert result.transform(new.iloc[[row]]).equals(batch.iloc[[row]])


@pytest.mark.parametrize("fitness", ["stress", "sstress"])
def test_new_points_of_a_plane_land_where_they_belong(plane, fitness):
    new = np.array([[0.3, 0.6], [0.9, 0.1], [1.5, 0.5], [-0.5, 1.5], plane[7]])
    true = cdist(new, plane)
    by_table = mw.embed(plane, fitness=fitness)
    given = mw.embed(oracles.euclidean(plane) * 1e9, metric="precomputed", fitness=fitness)
    np.testing.assert_allclose(cdist(by_table.transform(new), by_table.coords), true, atol=0.02)
    drawn = cdist(given.transform(true * 1e9), given.coords) / 1e9
    np.testing.assert_allclose(drawn, true, atol=0.02)


@pytest.mark.parametrize("rows", [400, 12_000])
def test_new_rows_fit_as_well_as_the_mapped_ones(rows):
    table = mw.datasets.make_mixed(rows + 400).drop(columns="group")
    result = mw.embed(table[400:])
    new = oracles.stress(oracles.distances(table[:400]), result.transform(table[:400]))
    assert new < 1.06 * result.stress


@oracles.every_search
@pytest.mark.parametrize("metric", ["mixed", "heom", "gower"])
def test_a_row_of_the_table_gets_the_place_that_it_has(mixed, search, metric):
    table = pd.concat([mixed, mixed[:30]], ignore_index=True)  # Incomplete copies lie apart.
    result = mw.embed(table, metric=metric, **search).rotated(40)
    assert result.transform(table).equals(result.coords)
    assert result.transform(table[::-3]).equals(result.coords[::-3])
    renamed = mixed[30:].set_axis([f"row {k}" for k in range(60)])
    assert np.array_equal(result.transform(renamed), result.coords[30:90])


def test_a_mapped_row_given_by_its_distances_gets_the_place_that_it_has():
    cities = mw.datasets.load("cities")
    result = mw.embed(cities, method="isomap")
    assert result.transform(cities[::-2]).equals(result.coords[::-2])


def test_rows_next_to_those_of_the_table_land_next_to_them(penguins, penguin_map):
    near = penguins.dropna().assign(body_mass_g=lambda table: table["body_mass_g"] + 0.5)
    shifts = penguin_map.transform(near) - penguin_map.coords.loc[near.index]
    assert 0 < np.quantile(np.hypot(shifts["x"], shifts["y"]), 0.95) < 0.01


def test_an_unseen_label_differs_from_all_as_a_missing_one_does_under_heom(penguins):
    penguin_map = mw.embed(penguins, label="species", metric="heom")
    unseen, blank = (penguins[:5].assign(island=value) for value in ("Anvers", None))
    assert penguin_map.transform(unseen).equals(penguin_map.transform(blank))
    assert not penguin_map.transform(unseen).equals(penguin_map.transform(penguins[:5]))


def test_columns_go_by_name(penguins, penguin_map):
    other = penguins.iloc[:, ::-1].drop(columns="species").assign(extra=1)
    assert penguin_map.transform(other).equals(penguin_map.transform(penguins))
    with pytest.raises(ValueError, match=r"lack columns.*island"):
        penguin_map.transform(penguins.drop(columns="island"))


def test_no_rows_give_no_coordinates(penguins, penguin_map):
    assert penguin_map.transform(penguins[:0]).equals(penguin_map.coords[:0])


@pytest.mark.parametrize("metric", ["mixed", "heom", "gower"])
@pytest.mark.parametrize("far", [1e25, 1e300])
@pytest.mark.parametrize("fitness", ["stress", "sstress"])
def test_a_cell_absurdly_out_of_range_lands_far_away(plane, metric, far, fitness):
    result = mw.embed(plane, metric=metric, fitness=fitness)
    assert 1e3 < np.hypot(*result.transform(np.array([[far, 0.5]])).iloc[0]) < np.inf


def test_a_row_too_far_to_place_is_named(plane):
    true = oracles.euclidean(plane)
    new = pd.DataFrame([true[0], true[0] + 1e300], index=["near", "far"])
    with pytest.raises(ValueError, match="'far' lies too far"):
        mw.embed(true, metric="precomputed").transform(new)


def test_given_distances_go_by_label_and_must_be_whole():
    cities = mw.datasets.load("cities")
    result = mw.embed(cities.iloc[1:, 1:], metric="precomputed")
    new = cities.iloc[:1, 1:]
    assert result.transform(new.iloc[:, ::-1]).equals(result.transform(new))
    assert result.transform(new[:0]).shape == (0, 2)
    with pytest.raises(ValueError, match="all 21 mapped rows"):
        result.transform(new.iloc[:, 1:])
    with pytest.raises(ValueError, match="non-negative"):
        result.transform(-new)


@oracles.every_search
def test_a_pickle_does_all_that_the_original_did(mixed, search):
    result = mw.embed(mixed, **search)
    copy = pickle.loads(pickle.dumps(result))
    oracles.assert_same_map(copy, result)
    assert copy.transform(mixed).equals(result.transform(mixed))
    assert copy.columns.equals(result.columns)
    assert copy.code() == result.code()


def test_a_pickle_holds_no_matrix():
    assert len(pickle.dumps(mw.embed(mw.datasets.make_mixed(1_000)))) < 300_000


def test_a_pickle_from_a_newer_version_is_refused(penguin_map):
    with pytest.raises(ValueError, match="newer"):
        Embedding.__new__(Embedding).__setstate__({**penguin_map.__getstate__(), "format": 99})


def test_partitions_on_a_dask_cluster(penguins, penguin_map):
    import dask.dataframe as dd
    from distributed import Client, LocalCluster

    where = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_port": 0}
    with LocalCluster(n_workers=1, threads_per_worker=2, **where) as cluster, Client(cluster):
        parts = dd.from_pandas(penguins, npartitions=4)
        placed = parts.map_partitions(penguin_map.transform, meta={"x": float, "y": float})
        assert placed.compute().equals(penguin_map.transform(penguins))
