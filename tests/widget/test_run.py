"""Run, Pause, Step, Reset and the options, against `embed`."""

import _thread
import gc
import platform
import random
import threading
import time

import ipywidgets
import numpy as np
import pandas as pd
import psutil
import pytest

import mdswidget as mw
from mdswidget._util.threads import check_cancelled
from mdswidget.export.protocol import QUESTIONS
from mdswidget.run.options import DEFAULTS
from mdswidget.search.agp import Agp
from tests.widget.viewer import wait_until, widget_threads

ENDLESS = {"refine": False, "generations": 1_000_000}


def assert_same_map(result, wanted):
    pd.testing.assert_frame_equal(result.coords, wanted.coords, check_exact=True)
    assert result.stress == wanted.stress


def replayed(widget, table):
    variables = {"table": table}
    exec(widget.code(), variables)
    return variables["result"]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"refine": False, "generations": 50},
        {"method": "agpg", "group_size": 60},
        {"method": "agpg", "refine": False, "generations": 20},
        {"method": "smacof"},
        {"method": "fastmap"},
        {"changes": [(0, {"population": 5}), (3, {"metric": "gower"})]},
    ],
    ids=str,
)
def test_the_widget_gives_the_map_of_embed_run_through_or_stepped(opened, penguins, options):
    wanted = mw.embed(penguins, label="species", **options)
    assert_same_map(opened(penguins, label="species", **options).result, wanted)
    stepped = opened(penguins, label="species", autorun=False, **options)
    for _ in range(len(wanted.history) + 1):
        stepped.step()
    assert_same_map(stepped.result, wanted)


def test_a_paused_result_has_the_stress_of_its_own_coordinates(opened, penguins):
    widget = opened(penguins, **ENDLESS)
    wait_until(lambda: widget._frame is not None)
    widget.pause()
    result, true = widget.result, mw.distances(penguins)
    xy = result.coords.to_numpy()
    drawn = np.linalg.norm(xy[:, None] - xy, axis=2)
    assert result.stress == pytest.approx(np.sqrt(((drawn - true) ** 2).sum() / (drawn**2).sum()))
    assert len(result.history) == widget.generation + 1 < 1_000_000


def test_controls_act_on_the_generation_on_screen_not_on_the_engines(viewed, penguins):
    widget, viewer = viewed(penguins, speed=0.1)
    viewer.command("run")
    wait_until(lambda: widget._session.player.timeline.ended)
    viewer.command("pause", at=3)
    assert_same_map(widget.result, mw.embed(penguins, until=3))
    viewer.command("run")
    viewer.command("set", at=3, options={"population": 12})
    assert_same_map(widget.result, mw.embed(penguins, changes=[(3, {"population": 12})]))


def test_after_the_end_a_slider_runs_again_and_a_distance_moves_on(opened, penguins):
    widget = opened(penguins)
    last = len(widget.result.history) - 1
    widget.population = 6
    assert_same_map(widget.result, mw.embed(penguins, population=6))
    assert [run["label"] for run in widget._earlier] == ["population 8"]
    widget.metric = "gower"
    wanted = mw.embed(penguins, population=6, changes=[(last, {"metric": "gower"})])
    assert_same_map(widget.result, wanted)


def test_going_back_on_the_timeline_brings_back_the_options_of_then(opened, penguins):
    widget = opened(penguins, changes=[(4, {"metric": "gower"})])
    assert widget.result.options.metric == widget.metric == "gower"
    widget.generation = 2
    assert widget.result.options.metric_name == widget.metric == "mixed"


def test_every_option_is_a_trait_that_links_and_is_observed(opened, penguins):
    widget = opened(penguins, autorun=False)
    assert set(DEFAULTS) <= set(widget.trait_names())
    slider, seen = ipywidgets.IntSlider(min=2), []
    ipywidgets.link((widget, "population"), (slider, "value"))
    widget.observe(lambda change: seen.append((change.old, change.new)), "population")
    slider.value = 12
    widget.change(population=30, elite=20)
    assert (slider.value, seen) == (30, [(8, 12), (12, 30)])
    widget.run()
    assert_same_map(widget.result, mw.embed(penguins, population=30, elite=20))


def test_a_bad_value_raises_and_changes_nothing(opened, penguins):
    widget = opened(penguins)
    before = widget.result
    with pytest.raises(ValueError, match="Did you mean 'gower'"):
        widget.metric = "gowr"
    with pytest.raises(ValueError, match="Did you mean 'island'"):
        widget.weights = {"iland": 2}
    with pytest.raises(ValueError, match="Did you mean 'sex'"):
        widget.color = "sx"
    assert (widget.metric, widget.weights) == ("mixed", None)
    assert_same_map(widget.result, before)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"colour": "sex"}, TypeError, "Did you mean 'color'"),
        ({"color": "sx"}, ValueError, "Did you mean 'sex'"),
        ({"names": "sx"}, ValueError, "Did you mean 'sex'"),
        ({"names": ["a"]}, ValueError, "1 values"),
        ({"layout": 3}, Exception, "layout"),
    ],
)
def test_a_failed_constructor_names_the_cause_and_leaves_nothing(penguins, options, error, words):
    with pytest.raises(error, match=words):
        mw.MDSWidget(penguins, **ENDLESS, **options)
    wait_until(lambda: not widget_threads())


def test_an_error_in_the_run_shows_in_words_and_result_raises_it(opened, penguins):
    widget = opened(penguins.head(3), method="lle")
    with pytest.raises(ValueError, match="at least 4 distinct rows"):
        _ = widget.result
    assert "at least 4 distinct rows" in widget._notice["text"]
    widget.method = "agp"
    widget.run()
    assert widget.result.stress < 1e-3
    assert widget._notice is None


def test_interrupting_result_pauses_the_run(opened, penguins):
    widget = opened(penguins, **ENDLESS)
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        _ = widget.result
    assert not widget.running
    assert len(widget.result.history) < 1_000_000


def test_two_widgets_run_at_once(opened, penguins):
    widgets = [opened(penguins, seed=seed, generations=30) for seed in (1, 2)]
    for seed, widget in zip((1, 2), widgets, strict=True):
        assert_same_map(widget.result, mw.embed(penguins, seed=seed, generations=30))


def test_closing_stops_the_run_and_keeps_the_map_so_far(opened, penguins):
    widget = opened(penguins, **ENDLESS)
    wait_until(lambda: widget._frame is not None)
    widget.close()
    wait_until(lambda: not widget_threads())
    assert np.isfinite(widget.result.stress)
    with pytest.raises(RuntimeError, match="closed"):
        widget.run()


def test_a_closed_widget_is_collected_without_waiting_for_a_lock(opened, penguins):
    widget = opened(penguins.head(30))
    widget.close()
    collector = threading.Thread(target=widget.__del__)
    with widget._session.player.lock:
        collector.start()
        collector.join(10)
        assert not collector.is_alive()


@pytest.mark.parametrize("question", ["verdict", "shepard"])
@pytest.mark.parametrize("closed", [True, False])
def test_an_answer_that_nobody_waits_for_is_called_off(
    viewed, penguins, monkeypatch, question, closed
):
    def slow(_):
        begun.set()
        for _ in range(1_000):
            check_cancelled()
            time.sleep(0.01)

    begun = threading.Event()
    monkeypatch.setitem(QUESTIONS, question, slow)
    widget, viewer = viewed(penguins.head(30))
    viewer.at_rest()
    viewer.send(type="ask", id=0, name=question, arguments={})
    assert begun.wait(10)
    assert widget_threads()
    widget.close() if closed else viewer.send(type="leave", view="one")
    wait_until(lambda: not widget_threads(), seconds=5)


def test_a_widget_whose_view_has_gone_sleeps_until_it_is_needed(viewed, penguins):
    options = {"refine": False, "generations": 3_000}
    widget, viewer = viewed(penguins.head(40), **options)
    viewer.command("run")
    viewer.send(type="leave", view="one")
    wait_until(lambda: not widget_threads())
    assert_same_map(widget.result, mw.embed(penguins.head(40), **options))


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="Only glibc has malloc_trim")
def test_when_the_last_view_goes_freed_pages_go_back_to_the_system(viewed, penguins):
    def megabytes():
        return psutil.Process().memory_info().rss / 1e6

    _, viewer = viewed(penguins.head(30))
    viewer.at_rest()
    blocks = [np.ones(8_000) for _ in range(3_000)]
    blocks[:] = blocks[::-50]  # 190 MB are freed, between blocks that stay.
    before = megabytes()
    viewer.send(type="leave", view="one")
    wait_until(lambda: megabytes() < before - 100, seconds=10)


def test_frames_wait_for_a_slow_browser_and_the_last_always_arrives(viewed, penguins):
    widget, viewer = viewed(penguins.head(30), refine=False, generations=150, speed=100)
    viewer.at_rest()
    viewer.acknowledging = False
    viewer.command("run")
    viewer.at_rest()
    assert viewer.frames[-1] == 150
    assert len(viewer.frames) <= 7
    np.testing.assert_allclose(viewer.coords, widget.result.coords, atol=1e-5)


def test_a_hundred_thousand_generations_keep_a_bounded_number_and_can_be_replayed(viewed, penguins):
    table, options = penguins.head(8), {"refine": False, "population": 4, "generations": 100_000}
    widget, viewer = viewed(table, speed=1e6, **options)
    viewer.command("run")
    viewer.at_rest()
    assert widget._frame["number"] == len(widget.result.history) - 1 == 100_000
    assert sum(isinstance(thing, Agp) for thing in gc.get_objects()) < 1_200
    viewer.command("seek", number=777)
    assert_same_map(widget.result, mw.embed(table, until=777, **options))


@pytest.mark.parametrize("seed", range(12))
def test_after_any_order_of_buttons_the_screen_python_and_the_code_agree(viewed, penguins, seed):
    table, chance = penguins.iloc[::7], random.Random(seed)
    widget, viewer = viewed(table, label="species", refine=seed % 2 == 0, generations=20, speed=200)
    settings = {
        "population": [2, 6, 12],
        "elite": [1, 3, 30],
        "generations": [1, 8, 40],
        "mutation_rate": [0.0, 0.5],
        "seed": [1, 2],
        "metric": ["mixed", "heom", "gower"],
        "fitness": ["stress", "sstress"],
        "method": ["agp", "agpg", "mdscal", "classical"],
        "group_size": [10, 30],
        "weights": ["balanced", None],
    }

    def on_screen():
        playing = widget._status["playing"] and viewer.frames
        return chance.choice(viewer.frames[-2:]) if playing else None

    def set_one():
        name = chance.choice(list(settings))
        viewer.command("set", at=on_screen(), options={name: chance.choice(settings[name])})

    def narrow():
        widget.selected = chance.sample(range(len(table)), 40)
        viewer.command("narrow", keep=True) if not widget._status["leftOut"] else widget.undo()

    actions = [
        *(lambda n=name: viewer.command(n, at=on_screen()) for name in ("run", "pause", "step")),
        *(widget.run, widget.pause, widget.step, widget.reset, set_one, set_one, set_one, narrow),
        lambda: viewer.command("seek", number=chance.randrange(30)),
        lambda: viewer.command("weight", at=on_screen(), column=2, weight=chance.choice([0, 3])),
        lambda: viewer.command("include", at=on_screen(), column=1, wanted=chance.random() < 0.5),
        lambda: threading.Event().wait(chance.random() / 30),
    ]
    for _ in range(4):
        for _ in range(25):
            chance.choice(actions)()
            assert widget._notice is None
        viewer.at_rest()
        result = widget.result
        np.testing.assert_allclose(viewer.coords, result.coords, atol=1e-5)
        assert widget._frame["stress"] == result.stress
        assert widget.generation == len(result.history) - 1
        assert_same_map(replayed(widget, table), result)
