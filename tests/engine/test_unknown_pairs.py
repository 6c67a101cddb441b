"""Distances of which some are NaN."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import least_squares
from scipy.spatial.distance import cdist, squareform

import mdswidget as mw
from mdswidget import classroom
from mdswidget.measure import fit
from tests.engine import oracles


def evolve(matrix, **options):
    return mw.evolve(matrix, metric="precomputed", **options)


def embed(matrix, **options):
    return list(evolve(matrix, **options))[-1].result


def at_random(full, generator, share=0.6):
    return squareform(generator.random(len(squareform(full))) >= share)


def nearest(full, _):
    near = full <= np.sort(full, axis=1)[:, [10]]
    return near | near.T


def band(full, _):
    return np.abs(np.subtract.outer(*[np.arange(len(full))] * 2)) <= 6


def two_blocks(full, _):
    first = np.arange(len(full)) < len(full) // 3
    return first[:, None] != first


def bridged(full, generator):
    """Two complete blocks and the eight pairs between them, which a sample would lose."""
    known = ~two_blocks(full, generator)
    known[np.arange(8), -1 - np.arange(8)] = True
    return known | known.T


def hidden(size, pattern=at_random, seed=0, dimensions=2):
    """Points, all their distances, and those that the pattern leaves known."""
    generator = np.random.default_rng(seed)
    points = generator.random((size, dimensions)) * 50
    full = oracles.euclidean(points)
    return points, full, np.where(pattern(full, generator) | (full == 0), full, np.nan)


def squares(matrix, coords, power=1):
    """The squared errors and the squared lengths on the map, 0 for unknown pairs."""
    drawn = np.where(np.isnan(matrix), 0, oracles.euclidean(coords)) ** power
    return (drawn - np.nan_to_num(matrix) ** power) ** 2, drawn**2


def known_stress(matrix, coords, power=1):
    errors, lengths = squares(matrix, coords, power)
    return np.sqrt(errors.sum() / lengths.sum())


@pytest.fixture(scope="module")
def solid():
    """Points in four dimensions, which no map fits exactly."""
    matrix = hidden(90, dimensions=4)[2]
    return matrix, embed(matrix)


@pytest.mark.parametrize("size", [30, 70, 300])
def test_a_plane_comes_back_from_two_fifths_of_its_pairs(size):
    for seed in range(6):
        _, full, matrix = hidden(size, seed=seed)
        assert oracles.stress(full, embed(matrix, seed=seed).coords) < 0.01


@pytest.mark.parametrize("pattern", [nearest, band, two_blocks, bridged])
@pytest.mark.parametrize("options", [{}, {"method": "agpg"}, {"fitness": "sstress"}], ids=str)
def test_a_plane_comes_back_from_sparse_pairs(pattern, options):
    _, full, matrix = hidden(240, pattern, seed=len(str(options)))
    assert oracles.stress(full, embed(matrix, **options).coords) < 0.01


def test_a_matrix_past_the_size_of_agp(monkeypatch):
    monkeypatch.setattr(fit, "EXACT_ROWS", 1_000)
    monkeypatch.setattr(fit, "_BAND", 700)
    _, full, matrix = hidden(1_600, nearest)
    matrix *= np.exp(0.02 * squareform(np.random.default_rng(0).normal(size=1_600 * 1_599 // 2)))
    result = embed(matrix, generations=3)
    assert oracles.stress(full, result.coords) < 0.01
    assert not result.stress_is_estimate
    assert result.stress == pytest.approx(known_stress(matrix, result.coords))
    assert (result.point_stress**2).mean() == pytest.approx(result.stress**2)


def test_a_few_unknown_pairs_cost_a_table_nothing():
    full = mw.distances(mw.datasets.load("cars"))
    known = at_random(full, np.random.default_rng(0), 0.01) | (full == 0)
    result = embed(np.where(known, full, np.nan))
    assert oracles.stress(full, result.coords) < 1.002 * mw.embed(full).stress


@pytest.mark.parametrize("power", [1, 2])
def test_no_step_improves_the_map_on_its_known_pairs(solid, power):
    matrix = solid[0]
    coords = embed(matrix, fitness="s" * (power - 1) + "stress").coords.to_numpy()
    a, b = np.nonzero(np.triu(~np.isnan(matrix), 1))

    def misses(flat):
        points = flat.reshape(-1, 2)
        return np.hypot(*(points[a] - points[b]).T) ** power - matrix[a, b] ** power

    least = 2 * least_squares(misses, coords.ravel(), max_nfev=8).cost
    reference = np.sqrt(least / (matrix[a, b] ** (2 * power)).sum())
    assert known_stress(matrix, coords, power) < reference * 1.0005


def test_figures_leave_unknown_pairs_out(solid):
    matrix, result = solid
    errors, lengths = squares(matrix, result.coords)
    assert result.stress == pytest.approx(known_stress(matrix, result.coords))
    assert mw.stress(matrix, result.coords) == pytest.approx(result.stress)
    assert result.history["best"].iloc[-1] == pytest.approx(result.stress, rel=1e-4)
    expected = np.sqrt(errors.sum(axis=1) / lengths.sum(axis=1).mean())
    np.testing.assert_allclose(result.point_stress, expected)
    assert f"Of the 4,005 pairs, {np.isnan(matrix).sum() // 2:,} are unknown" in result.verdict()
    assert "fewer than three" not in result.verdict()


def test_shepard_draws_known_pairs_only(solid):
    matrix, result = solid
    every, some = result.shepard(), result.shepard(500)
    assert len(every) == np.isfinite(squareform(matrix, checks=False)).sum()
    assert len(some.drop_duplicates(["a", "b"])) == 500
    for pairs in every, some:
        np.testing.assert_allclose(
            pairs["distance"], matrix[pairs["a"], pairs["b"]], equal_nan=False
        )


def test_neighbours_are_among_the_known(solid):
    matrix, result = solid
    true = pd.DataFrame(matrix).mask(np.eye(90, dtype=bool))
    drawn = pd.DataFrame(oracles.euclidean(result.coords)).where(true.notna())
    assert list(result.neighbors(3, 89).index) == list(true[3].dropna().sort_values().index)
    kept = [true[i].nsmallest(5).index.isin(drawn[i].nsmallest(5).index).mean() for i in true]
    np.testing.assert_allclose(result.neighbors_kept(5)["kept"], kept)
    assert result.neighbors_kept(80)["kept"].mean() < 0.95  # More than any row knows


def test_the_verdict_counts_rows_that_are_not_fixed():
    chain = np.array([[0, 1, np.nan], [1, 0, 2], [np.nan, 2, 0]])
    result = embed(chain)
    assert result.stress < 1e-6
    assert "1 is unknown" in result.verdict()
    assert "2 rows have fewer than three" in result.verdict()


def test_known_distances_that_are_all_zero():
    assert embed(np.array([[0, 0, np.nan], [0, 0, 0], [np.nan, 0, 0]])).stress == 0


@pytest.mark.parametrize("fitness", ["stress", "sstress"])
@pytest.mark.parametrize("count", [3, 20, 99])
def test_new_rows_need_only_three_distances(count, fitness):
    points, _, matrix = hidden(100)
    result, generator = embed(matrix, fitness=fitness), np.random.default_rng(1)
    true = cdist(generator.random((40, 2)) * 70 - 10, points)
    known = generator.permuted(np.tile(np.arange(100) < count, (40, 1)), axis=1)
    places = result.transform(np.vstack([np.where(known, true, np.nan), matrix])).to_numpy() @ [
        1,
        1j,
    ]
    np.testing.assert_allclose(np.abs(places[:40, None] - result.points), true, atol=0.05)
    np.testing.assert_array_equal(places[40:], result.points)
    with pytest.raises(ValueError, match="Row 0 has no known distance"):
        result.transform(np.full((1, 100), np.nan))


@pytest.mark.parametrize("pattern", [at_random, nearest])
def test_focus_keeps_more_of_the_known_neighbours(pattern):
    matrix = hidden(200, pattern, dimensions=6)[2]
    gains = []
    # Where only near pairs are known, the gain is less than the scatter between seeds.
    for seed in range(12):
        plain, focused = embed(matrix, seed=seed), embed(matrix, focus=0.5, seed=seed)
        assert focused.stress == pytest.approx(known_stress(matrix, focused.coords))
        assert focused.stress < plain.stress + 0.05
        gains.append(focused.neighbors_kept(5)["kept"] - plain.neighbors_kept(5)["kept"])
    assert np.mean(gains) > 0


@pytest.mark.parametrize("pattern", [band, bridged])
def test_what_is_unknown_does_not_pass_for_groups(pattern):
    result = embed(hidden(120, pattern)[2])
    assert result.evidence()["grouping"] is None
    assert result.headline() in result.verdict()
    assert "unknown to look for groups" in result.headline()
    for k in None, 3:
        with pytest.raises(ValueError, match="need more of the distances"):
            result.segments(k)


def test_a_subset_must_hang_together():
    result = embed(hidden(60, band)[2])
    _, part = result.problem.subset(np.arange(20), result.options)
    assert part.distances.unknown_pairs == 13 * 14 // 2
    with pytest.raises(ValueError, match=r"2 separate pieces.*0, 1, 2 and 7 more; 30, 31, 32"):
        result.problem.subset(np.r_[:10, 30:40], result.options)


def test_saving_keeps_unknown_pairs(solid, tmp_path):
    matrix, result = solid
    result.save(tmp_path / "map.mds")
    for copy in mw.load(tmp_path / "map.mds"), pickle.loads(pickle.dumps(result)):
        np.testing.assert_array_equal(copy.problem.distances.square(), matrix)
        assert copy.verdict() == result.verdict()


def test_methods_that_need_every_pair_say_so(solid):
    matrix, result = solid
    first = next(evolve(matrix))
    for option in {"refine": False}, *({"method": name} for name in oracles.RIVALS[1:]):
        with pytest.raises(ValueError, match="needs the distance of every pair"):
            embed(matrix, **option)
        with pytest.raises(ValueError, match="needs the distance of every pair"):
            first.next(option)
    assert result.stress <= embed(matrix, method="mdscal").stress * 1.0001 < 1.2 * result.stress


def test_the_classroom_follows_the_search(solid):
    first, *later = evolve(solid[0], generations=4)
    origins = {one.origin for one in classroom.population(first)}
    assert origins == {"from shortest paths", "built row by row"}
    for generation in later:
        for child in range(4):
            making = classroom.making_of(generation, child)
            assert np.isfinite([*making.fitness.values(), *(making.true or ())]).all()
            assert np.isfinite(making.sums).all()
