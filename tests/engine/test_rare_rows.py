"""Rows that a sample does not represent: where they go, and what they add to the STRESS."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

import mdswidget as mw
from tests.engine import oracles


def scaled(cells):
    return (cells - cells.min(axis=0)) / np.ptp(cells, axis=0)


def with_clusters(rows, clusters, each):
    """A cloud, and first some small clusters that each stand out in a column of their own."""
    cells = np.zeros((rows, 3 + clusters))
    cells[:, :3] = np.random.default_rng(rows).normal(size=(rows, 3))
    cells[: clusters * each, :3] *= 0.1
    cells[: clusters * each, 3:] = np.repeat(np.eye(clusters), each, axis=0)
    return cells


@pytest.mark.parametrize("fitness", ["stress", "sstress"])
@pytest.mark.parametrize(("rows", "clusters", "each"), [(6_000, 1, 6), (60_000, 4, 12)])
def test_rare_clusters_stay_together_and_apart(rows, clusters, each, fitness):
    coords = mw.embed(with_clusters(rows, clusters, each), fitness=fitness).coords.to_numpy()
    rare = coords[: clusters * each].reshape(clusters, each, 2)
    assert max(pdist(cluster).max() for cluster in rare) < 0.2
    assert pdist([*rare.mean(axis=1), [0, 0]]).min() > 0.7


@pytest.mark.parametrize("seed", range(1, 7))
def test_sstress_keeps_rare_clusters_apart_on_every_seed(seed):
    coords = mw.embed(with_clusters(20_000, 4, 12), fitness="sstress", seed=seed).coords.to_numpy()
    assert pdist(coords[:48].reshape(4, 12, 2).mean(axis=1)).min() > 0.5


def test_more_rare_clusters_than_landmarks_stay_together():
    generator = np.random.default_rng(0)
    cells = np.c_[generator.normal(size=(50_000, 3)), np.zeros((50_000, 6))]
    centres = np.c_[generator.normal(size=(400, 3)), generator.random((400, 6))]
    cells[:2_000] = np.repeat(centres, 5, axis=0)
    cells[:2_000, :3] += 0.05 * generator.normal(size=(2_000, 3))
    rare = mw.embed(cells).coords[:2_000].to_numpy().reshape(400, 5, 2)
    assert max(pdist(cluster).max() for cluster in rare) < 0.25


def test_a_new_row_joins_its_rare_cluster():
    cells = with_clusters(60_000, 4, 12)
    result = mw.embed(cells)
    placed = result.transform(cells[:48] + 1e-3).to_numpy()
    assert np.hypot(*(placed - result.coords[:48].to_numpy()).T).max() < 0.2


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("rows", "each"), [(5_000, 3), (25_000, 1)])
def test_opposite_outliers_lie_on_opposite_sides(rows, each, seed):
    cells = np.c_[np.random.default_rng(seed).normal(size=rows), np.zeros(rows)]
    cells[: 2 * each] = np.c_[np.zeros(2 * each), np.repeat([1, -1], each)]
    coords = mw.embed(cells, seed=seed).coords
    assert cdist(coords[:each], coords[each : 2 * each]) == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("tail", ["standard_cauchy", "lognormal"])
def test_heavy_tails_are_scored_truly_and_not_made_worse(tail):
    generator = np.random.default_rng(1)
    shape = {"size": (10_500, 5)} | ({"sigma": 3} if tail == "lognormal" else {})
    cells = scaled(getattr(generator, tail)(**shape))
    *_, before, last = mw.evolve(cells)
    errors, squares = oracles.row_sums(cells, last.coords.to_numpy())
    true = (errors.sum() / squares.sum()) ** 0.5
    assert last.stress == pytest.approx(true, rel=0.02)
    assert (last.result.point_stress**2).mean() ** 0.5 == pytest.approx(true, rel=0.03)
    assert last.stress < 1.01 * before.stress
