"""No click waits for the compiler: the first view has every kernel compiled in the background."""

from tests.engine.processes import output_of

FIRST_VIEW = """
import pathlib, sys
sys.path.append(pathlib.Path("elsewhere"))
import mdswidget as mw
from mdswidget.rehearsal import compile_ahead
from tests.widget.viewer import Viewer
widget = mw.MDSWidget(mw.datasets.load("penguins"), autorun=False)
print(compile_ahead.cache_info().misses)
Viewer(widget)
print(compile_ahead.cache_info().misses)
if thread := compile_ahead():
    thread.join()
print(thread is not None)
"""

CLICKS = """
import numpy as np
from numba.core import event
import mdswidget as mw
from tests.widget.viewer import Viewer
generator = np.random.default_rng(1)
few = mw.distances(mw.datasets.load("cars"))
few[generator.random(few.shape) < 0.7] = np.nan
np.fill_diagonal(few, 0)
tables = [
    mw.datasets.load("penguins"),
    mw.datasets.make_mixed(12_500),
    generator.standard_normal((1_600, 40)),
    generator.standard_normal((6_000, 2)),
    mw.datasets.load("cities"),
    np.fmin(few, few.T),
]
steps = [{"focus": 0.6}, {"fitness": "sstress"}, {"focus": 0, "fitness": "stress"}]
with event.install_recorder("numba:compile") as recorder:
    for number, table in enumerate(tables):
        widget = mw.MDSWidget(table, speed=1_000, metric="precomputed" if number > 3 else None)
        viewer, more = Viewer(widget), []
        if number < 4:
            more += [{"metric": "gower"}, {"metric": "heom"}]
        if len(table) < 1_000:
            more += [{"fitness": "ordinal"}, {"fitness": "stress"}]
        if len(table) < 2_000 and number < 5:
            more += [{"refine": False, "generations": 5}, {"method": "agpg"}, steps[1]]
        for step in [{}, *steps, *more]:
            for name, value in step.items():
                setattr(widget, name, value)
            viewer.command("run")
            viewer.at_rest()
            for question in "headline", "verdict", "shepard", "neighbourhoods":
                viewer.ask(question)
            viewer.ask("colouring", key="(error)")
            viewer.ask("neighbours", row=1)
        widget.result.outliers()
        widget.close()
    mw.embed(tables[0]).separation("species")
    mw.embed(tables[0], method="smds", label="sex")
print({(seen.data["dispatcher"], seen.data["args"]) for _, seen in recorder.buffer} or "nothing")
"""


def test_after_the_first_view_nothing_is_left_to_compile(tmp_path):
    cache = {"NUMBA_CACHE_DIR": str(tmp_path)}
    assert output_of(FIRST_VIEW, **cache).split() == ["0", "1", "True"]
    assert output_of(CLICKS, **cache).strip() == "nothing"
    assert output_of(FIRST_VIEW, **cache).split() == ["0", "1", "False"]
