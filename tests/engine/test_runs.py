"""One seed gives one map, however the run is driven."""

import gc
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import mdswidget as mw
from tests.engine import oracles
from tests.engine.processes import output_of

CHANGES = [
    (1, {"mutation_rate": 0.5, "population": 12}),
    (2, {"metric": "gower", "weights": {"measure_1": 3}}),
    (3, {"fitness": "sstress", "population": 3, "elite": 1}),
    (5, {"seed": 9, "kinds": {"colour_1": "ignore"}}),
]


@oracles.every_search
def test_stepping_running_and_stopping_early_agree(mixed, search):
    run = [generation.result for generation in mw.evolve(mixed, **search)]
    through = mw.embed(mixed, **search)
    oracles.assert_same_map(through, run[-1])
    assert through.history.equals(run[-1].history)
    for number in 0, len(run) // 2:
        oracles.assert_same_map(mw.embed(mixed, until=number, **search), run[number])


@oracles.every_search
def test_a_run_goes_on_from_any_generation_that_was_kept(mixed, search):
    run = list(mw.evolve(mixed, **search))
    for kept in run[:: max(1, len(run) // 4)]:
        kept.state.release()
        *_, last = kept.onward({})
        oracles.assert_same_map(last, run[-1])


def memory_in_use():
    gc.collect()
    return tracemalloc.get_traced_memory()[0]


@pytest.mark.parametrize("name", ["agp", "agpg", "thesis agp", "thesis agpg", "mdscal", "smacof"])
def test_a_kept_generation_takes_about_the_memory_that_it_says(name):
    """The widget budgets by `nbytes`, which is a rough figure."""
    table, search = mw.datasets.make_mixed(1_000), oracles.SEARCHES[name]
    mw.embed(table[:100], **search)
    tracemalloc.start()
    try:
        run = list(mw.evolve(table, **search))
        for generation in run:
            generation.state.release()
        said = sum(kept.state.nbytes for kept in run[1:-1])
        before = memory_in_use()
        del run[1:-1]
        assert said / 4 < before - memory_in_use() < 2 * said
    finally:
        tracemalloc.stop()


def test_release_lets_go_of_the_matrix():
    generation = next(mw.evolve(mw.datasets.make_mixed(1_000)))
    generation.state.release()
    tracemalloc.start()
    try:
        following = generation.next()
        before = memory_in_use()
        following.state.release()
        assert before - memory_in_use() >= 4 * 1_000**2
    finally:
        tracemalloc.stop()


def test_kept_generations_hold_no_copy_of_the_cells_under_each_weight():
    table = np.random.default_rng(0).random((5_000, 200))
    kept = [next(mw.evolve(table))]
    tracemalloc.start()
    try:
        for weight in range(2, 7):
            kept.append(kept[-1].next({"weights": {0: weight}}))
        before = memory_in_use()
        kept[-1].release()
        assert before - memory_in_use() >= 4 * table.size
        assert memory_in_use() < 4 * 4 * table.size
    finally:
        tracemalloc.stop()


def test_looking_at_a_large_run_does_not_change_it():
    """Labels give many ties for the nearest skeleton row, and the looks ask in another order."""
    table = mw.datasets.make_mixed(12_000, numeric=0, ordinal=0, nominal=9, missing=0.1)
    for generation in mw.evolve(table, generations=2):
        generation.snapshot()
    oracles.assert_same_map(generation, mw.embed(table, generations=2))


def test_seeds_differ(mixed):
    assert not mw.embed(mixed, seed=1).coords.equals(mw.embed(mixed, seed=2).coords)


@pytest.mark.parametrize("name", ["agp", "agpg", "thesis agp"])
def test_changes_replay_a_steered_run(mixed, name):
    search, planned = oracles.SEARCHES[name], dict(CHANGES)
    generation = next(mw.evolve(mixed, **search))
    while following := generation.next(planned.get(generation.number)):
        generation = following
    replayed = mw.embed(mixed, changes=CHANGES, **search)
    oracles.assert_same_map(replayed, generation)
    true = oracles.distances(mixed.drop(columns="colour_1"), "gower", {"measure_1": 3})
    oracles.assert_sound(replayed, true)


@oracles.every_search
def test_any_search_can_take_over_from_another_and_hand_back(mixed, search):
    back = {"method": "agp", "refine": True, "generations": 5}
    first = list(mw.evolve(mixed, method="mdscal", changes=[(1, search), (2, back)]))
    for generation in first:
        oracles.assert_sound(generation, oracles.distances(mixed))
    assert first[-1].stress < 1.01 * mw.embed(mixed).stress


def test_new_weights_start_from_the_map_as_it_stands(mixed):
    run = list(mw.evolve(mixed, changes=[(10, {"weights": {"colour_1": 4}})]))
    assert run[10].restarts_on({"weights": None})
    assert not run[10].restarts_on({"population": 9})
    assert oracles.best_stress(oracles.euclidean(run[10].coords), run[11].coords) < 1e-6


def test_a_change_after_the_end_is_an_error(mixed):
    with pytest.raises(ValueError, match="ends at generation 2"):
        mw.embed(mixed, generations=2, changes=[(7, {"seed": 1})])


DIGESTS = """
import hashlib, os
import mdswidget as mw
if os.environ["NUMBA_NUM_THREADS"] == "1" and hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
table = mw.datasets.make_mixed(20_000, numeric=0, ordinal=0, nominal=9, missing=0.1)
for rows, options in [
    (700, {}),
    (700, {"fitness": "sstress", "metric": "gower"}),
    (700, {"refine": False}),
    (700, {"method": "mdscal"}),
    (2_000, {"refine": False}),
    (20_000, {}),
]:
    result = mw.embed(table[:rows], generations=3, **options)
    parts = result.coords, result.history, result.transform(table[:2_000])
    print(result.stress, [hashlib.sha256(p.to_numpy().tobytes()).hexdigest() for p in parts])
"""


def test_the_number_of_cores_does_not_change_the_map():
    one, five = (output_of(DIGESTS, NUMBA_NUM_THREADS=count).splitlines() for count in "15")
    assert len(one) == 6
    assert one == five


def test_runs_in_several_threads_at_once():
    table = mw.datasets.make_mixed(2_000)
    jobs = [{}, {"method": "agp"}, {"refine": False}, {"seed": 1}]

    def coords(options):
        return mw.embed(table, generations=3, **options).coords

    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(coords, jobs))
    assert np.array_equal(together, [coords(options) for options in jobs])
