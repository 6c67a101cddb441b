"""Where the search spends its work, and what its shortcuts must leave intact."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import mdswidget as mw
from mdswidget.measure.vector import moving
from mdswidget.measure.vector.compact import compact
from mdswidget.measure.vector.lanes import SHORTENING
from mdswidget.measure.vector.pairs import as_matrix
from tests.engine import oracles
from tests.engine.processes import output_of


def steps_by_generation(monkeypatch, table, **options):
    steps, descend = [0], moving.descend

    def counted(tile, xy, partners, count, *rest):
        steps.append(count)
        descend(tile, xy, partners, count, *rest)

    monkeypatch.setattr(moving, "descend", counted)
    return np.diff([sum(steps) for _ in mw.evolve(table, **options)])


def test_long_descents_end_once_the_map_has_set(monkeypatch):
    generator = np.random.default_rng(0)
    easy = steps_by_generation(monkeypatch, generator.random((200, 3)) * [1, 1, 0], seed=1)
    hard = steps_by_generation(monkeypatch, generator.standard_normal((600, 12)))
    assert len(easy) == len(hard) == 12
    assert easy[3] > 50 * easy[6:].max()
    assert hard[3:].min() > 0.9 * hard.max()


def test_more_generations_search_for_longer_before_they_end(monkeypatch):
    flat = np.random.default_rng(0).random((200, 2))
    steps = steps_by_generation(monkeypatch, flat, generations=60)
    assert 10 <= (steps > steps.max() / 2).sum() < 45


def test_the_late_heirs_of_a_large_table_have_the_best_parents():
    *_, last = mw.evolve(np.random.default_rng(0).standard_normal((500, 12)), until=7)
    offspring = last.state.offspring
    assert list(offspring.heirs) == [0, 2]
    assert all({*offspring.birth(heir)[:2]} == {0, 1} for heir in offspring.heirs)


def test_the_polish_leaves_near_twins_together():
    generator = np.random.default_rng(2)
    points = np.tile(generator.normal(size=(500, 6)), (2, 1)) + generator.normal(
        0, 1e-4, (1_000, 6)
    )
    coords = mw.embed(points, metric="euclidean").coords.to_numpy()
    assert np.median(np.linalg.norm(coords[:500] - coords[500:], axis=1)) < 0.002


def test_an_estimate_sees_past_one_enormous_cell():
    points = np.random.default_rng(0).normal(size=(10_001, 4))
    points[17, 0] = 1e9
    result = mw.embed(points, metric="euclidean")
    drawn = pdist(result.coords)
    assert result.stress == pytest.approx(
        np.linalg.norm(drawn - pdist(points)) / np.linalg.norm(drawn), rel=0.05
    )


@pytest.mark.parametrize("rows", [1_000, 3_000])
@pytest.mark.parametrize("layout", ["two groups", "far rows"])
def test_a_tight_group_keeps_its_inside_beside_great_distances(rows, layout):
    points = np.random.default_rng(0).standard_normal((rows, 2))
    if layout == "two groups":
        points[rows // 2 :, 0] += 1e3
    else:
        points[-3:] *= 1e4
    coords = mw.embed(points, metric="euclidean").coords[:400]
    assert oracles.best_stress(oracles.euclidean(points[:400]), coords) < 0.005


def test_a_far_row_that_the_skeleton_missed_forbids_rough_arithmetic():
    points = np.random.default_rng(0).standard_normal((5_000, 6))
    for far, rough in (1, True), (1e5, False):
        points[-1] *= far
        *_, settling = mw.evolve(points, metric="euclidean", until=13)
        assert len(points) - 1 not in settling.state.layout.mapped.rows
        assert settling.state.objective.rough == rough


@pytest.mark.parametrize("rows", [3, 64, 257, 700])
@pytest.mark.parametrize("given", [False, True])
def test_short_floats_hold_every_pair_to_a_fifth_of_a_per_cent(rows, given):
    table = mw.datasets.make_mixed(700).drop(columns="group")
    matrix, some = mw.distances(table), np.random.default_rng(0).permutation(700)[:rows]
    distances = next(mw.evolve(matrix if given else table)).problem.distances
    kept = (as_matrix(compact(distances.pairs, some)).astype(np.uint32) << SHORTENING).view("f4")
    assert kept * distances.unit == pytest.approx(matrix[np.ix_(some, some)], rel=0.002)


@pytest.mark.parametrize("anchors", [1, 5, 6, 7, 70])
@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 1e-5), (np.float64, 1e-12)])
def test_wide_tables_have_exact_distances(anchors, dtype, tolerance):
    table = mw.datasets.make_mixed(70, numeric=40).drop(columns="group")
    distances, rows = next(mw.evolve(table)).problem.distances, np.arange(70)
    found = as_matrix(distances.pairs(rows, rows[:anchors], dtype))
    assert found == pytest.approx(oracles.distances(table)[:, :anchors], rel=tolerance)


def test_near_copies_in_a_wide_table_keep_their_short_distances():
    """A matrix product would lose these in float32."""
    generator = np.random.default_rng(0)
    points = generator.random((20, 500)).repeat(2, axis=0) + generator.normal(0, 1e-5, (40, 500))
    distances, rows = next(mw.evolve(points, metric="euclidean")).problem.distances, np.arange(40)
    found = as_matrix(distances.pairs(rows, rows)) * distances.unit
    assert found == pytest.approx(oracles.euclidean(points), rel=0.01)


def test_the_kernels_work_on_the_plainest_processor(tmp_path):
    code = """
import mdswidget as mw
from mdswidget.measure.vector.lanes import STRIP
from tests.engine import oracles
table = mw.datasets.make_mixed(300, numeric=20).drop(columns="group")
result = mw.embed(table, method="agpg", group_size=100)
print(STRIP, result.stress, oracles.stress(oracles.distances(table), result.coords))
"""
    plain = {
        "NUMBA_CPU_NAME": "generic",
        "NUMBA_CPU_FEATURES": "",
        "NUMBA_CACHE_DIR": str(tmp_path),
    }
    strip, reported, true = map(float, output_of(code, **plain).split())
    here = mw.embed(mw.datasets.make_mixed(300, numeric=20), label="group").stress
    assert strip == 16
    assert reported == pytest.approx(true, rel=1e-9)
    assert reported == pytest.approx(here, rel=0.005)
