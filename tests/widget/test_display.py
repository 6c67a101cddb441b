"""What a notebook is given to show. tests/hosts has the same in real hosts."""

import pickle
import sys
from types import SimpleNamespace

import altair as alt
import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import mdswidget as mw
from mdswidget._util import hosts
from mdswidget.measure import fit
from mdswidget.widget import still
from tests.widget.viewer import wait_until

VIEW = "application/vnd.jupyter.widget-view+json"
VEGA_LITE = "application/vnd.vegalite.v5+json"


@pytest.fixture
def outputs(monkeypatch):
    """Stands in for a kernel, and lists what is displayed. `request` is the running cell's."""

    class Outputs(list):
        request = {"allow_stdin": True}  # noqa: RUF012

    def publish(data, metadata=None, **more):
        shown.append(SimpleNamespace(data=data, metadata=metadata, **more))

    shown = Outputs()
    kernel = SimpleNamespace(get_parent=lambda: {"content": shown.request})
    monkeypatch.setattr(hosts, "running_shell", lambda: SimpleNamespace(kernel=kernel))
    monkeypatch.setattr(still, "publish_display_data", publish)
    return shown


def test_a_model_does_not_hold_the_bundle(opened, penguins):
    assert len(opened(penguins).get_state()["_esm"]) < 5_000


def test_the_picture_follows_the_widget_and_goes_when_it_is_closed(outputs, opened, penguins):
    widget = opened(penguins, label="species")
    widget._ipython_display_()
    assert outputs[0].data[VIEW]["model_id"] == widget.model_id
    # No view has come, so the screen still waits at generation 0.
    wait_until(lambda: outputs[-1].data["text/plain"] == f"STRESS {widget.result.stress:.4f}")
    finished = outputs[-1].data["image/png"]
    widget.generation = 1
    wait_until(lambda: "unfinished, at generation 1" in outputs[-1].data["text/plain"])
    assert outputs[-1].data["image/png"] != finished
    widget.close()
    assert "<img" not in outputs[-1].data["text/html"]
    assert {output.transient["display_id"] for output in outputs[1:]} == {widget._id}
    outputs.clear()
    widget._ipython_display_()
    assert [output.data for output in outputs] == [
        {"text/plain": "<MDSWidget of 344 rows> is closed. Its result can still be read."}
    ]


def test_a_report_waits_for_the_map_and_keeps_labels_as_text(outputs, opened, penguins):
    outputs.request = {"allow_stdin": False}
    widget = opened(penguins.replace("Gentoo", "<b>$x$"), label="species")
    widget._ipython_display_()
    assert not widget._status["playing"]
    _, picture = outputs
    assert picture.data["text/plain"] == f"STRESS {widget.result.stress:.4f}"
    assert "&lt;b&gt;<span>$</span>x" in picture.data["text/html"]


@pytest.mark.parametrize(
    ("options", "words"),
    [({"method": "smds"}, "sex was used to make this map"), ({"fitness": "ordinal"}, "stress-1")],
)
def test_the_picture_says_how_the_map_was_made(outputs, opened, penguins, options, words):
    outputs.request = {"allow_stdin": False}
    opened(penguins[::8], label="sex", **options)._ipython_display_()
    assert words in outputs[-1].data["text/html"]


@pytest.mark.parametrize("unknown", [False, True])
def test_every_view_marks_an_estimate_and_only_that(outputs, opened, monkeypatch, unknown):
    monkeypatch.setattr(fit, "EXACT_ROWS", 1_100)
    outputs.request = {"allow_stdin": False}
    matrix = squareform(pdist(np.random.default_rng(0).random((1_200, 3))))
    if unknown:
        matrix[0, 1] = matrix[1, 0] = np.nan
    widget = opened(matrix, metric="precomputed", generations=1)
    widget._ipython_display_()
    comparison = mw.compare(matrix, ["agp"], metric="precomputed", generations=1)
    captions = [
        outputs[-1].data["text/html"],
        comparison._repr_mimebundle_()["text/html"],
        *(str(shown.chart().to_dict()) for shown in (widget.result, comparison)),
    ]
    assert widget._frame["estimate"] is not unknown
    assert ["STRESS ≈" in caption for caption in captions] == [not unknown] * 4


def test_colab_gets_the_address_of_its_widget_manager(outputs, opened, penguins, monkeypatch):
    colab = SimpleNamespace(
        enable_custom_widget_manager=lambda: None, _widgets=SimpleNamespace(_installed_url="there")
    )
    monkeypatch.setitem(sys.modules, "google.colab.output", colab)
    wanted = {VIEW: {"colab": {"custom_widget_manager": {"url": "there"}}}}
    comparison = mw.compare(penguins, ["classical"])
    comparison._ipython_display_()
    opened(penguins)._ipython_display_()
    assert [output.metadata for output in outputs if VIEW in output.data] == [wanted, wanted]
    assert comparison._repr_mimebundle_()[1] == wanted


def test_charts_need_no_network_however_they_are_joined(penguins):
    comparison = mw.compare(penguins[::8], ["classical"], label="species")
    result = comparison.embeddings["classical"]
    plain, overlaid = result.chart("sex", segments=False), result.chart(arrows=True)
    rule = alt.Chart().mark_rule().encode(x=alt.datum(0))
    joined = (plain + rule) | overlaid.properties(title="Arrows")
    for chart in plain, comparison.chart() & plain, pickle.loads(pickle.dumps(joined)):
        data, _ = chart._repr_mimebundle_()
        assert data.keys() == {VEGA_LITE, "image/png", "text/plain"}
    assert joined.to_dict()["resolve"]["scale"]["fill"] == "independent"

    assert alt.renderers.active == "default"
    assert "text/html" in rule._repr_mimebundle_()
    assert type(alt.Chart.from_dict(plain.to_dict())) is alt.Chart
    with alt.renderers.enable("json"):
        assert "application/json" in plain._repr_mimebundle_()[0]


def test_the_pictures_legend_has_no_colour_of_rows_that_were_left_out(outputs, opened, penguins):
    widget = opened(penguins[::4], label="species", generations=2)
    widget.select(penguins["species"][::4] == "Gentoo")
    widget.drop_selected()
    widget._ipython_display_()
    wait_until(lambda: "Adelie" in outputs[-1].data["text/html"])
    assert outputs[-1].data["text/html"].count("●") == 2
