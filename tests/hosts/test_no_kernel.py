"""What a reader sees who has only the notebook's file."""

import base64
import io
import subprocess
import sys

import nbformat
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from mdswidget.charts import colours, display
from tests.browser.checks import PENGUINS
from tests.browser.lab import IMPORTS, offline_page, own_places, write_notebook

COMPARISON = "mw.compare(penguins, ['agp', 'classical'], label='species', progress=False)"


def pixels(png):
    return np.array(Image.open(io.BytesIO(png)).convert("RGBA"))


def assert_pictured(cell, result, color=None):
    """Exactly one output of the cell is a picture, and it is of this map."""
    (png,) = (o.data["image/png"] for o in cell.outputs if "image/png" in o.get("data", ()))
    wanted = display.picture(result, colours.named(result, color))
    assert np.array_equal(pixels(base64.b64decode(png)), pixels(wanted))


@pytest.mark.parametrize("save_state", [False, True])
def test_a_saved_notebook_opened_with_a_new_kernel(own_notebook, penguins_map, save_state):
    lab = own_notebook(save_state=save_state)
    widget = lab.show(PENGUINS.format(", speed=100")).finished()
    widget.control("Colour").select_option("island")
    still = lab.output().locator(".mds-still")
    expect(still).to_contain_text("Torgersen")
    expect(still).to_be_hidden()
    lab.start_cell("mw.embed(penguins, refine=False, generations=1_000_000)", 1)
    expect(lab.output(1)).to_contain_text("Mapping")
    lab.kernel("interrupt")
    expect(lab.output(1)).to_contain_text("KeyboardInterrupt")
    bar = nbformat.read(lab.save(), 4).cells[1].outputs
    assert {output.output_type for output in bar} == {"display_data", "error"}
    lab.show(COMPARISON, 1)
    saved = nbformat.read(lab.save(), 4)
    assert ("widgets" in saved.metadata) == save_state
    assert_pictured(saved.cells[0], penguins_map, "island")

    lab.reopen()
    for cell, pictures in enumerate([1, 2]):
        # The host has given up on the widget, whether or not its words are in sight.
        expect(lab.output(cell)).to_contain_text("no kernel" if save_state else "model not found")
        expect(lab.output(cell).locator("img:visible")).to_have_count(pictures)
        assert "model not found" not in lab.output(cell).inner_text()
    assert f"STRESS {penguins_map.stress:.4f}" in lab.output().inner_text()
    lab.forgive("widget model not found")
    lab.execute(f"{IMPORTS}; penguins = mw.datasets.load('penguins')")
    lab.show(PENGUINS.format(", speed=100")).finished()


def test_nbconvert_shows_the_finished_map(browser, penguins_map, tmp_path):
    sources = [
        f"{IMPORTS}; penguins = mw.datasets.load('penguins')",
        PENGUINS.format(""),
        COMPARISON,
        "w.result.chart() | w.result.chart('island')",
        "mw.MDSWidget(pd.DataFrame({'day': ['1/2/2020', '3/4/2020', '5/6/2020'], 'n': [1, 4, 2]}))",
    ]
    path = write_notebook(tmp_path / "report.ipynb", sources)
    for options in ["--execute", "--inplace"], ["--to=html"]:
        subprocess.run(
            [sys.executable, "-m", "nbconvert", *options, path],
            env=own_places(tmp_path),
            check=True,
        )
    assert_pictured(nbformat.read(path, 4).cells[1], penguins_map)

    page = offline_page(browser)
    page.goto(path.with_suffix(".html").as_uri())
    outputs = page.locator(".jp-OutputArea")
    for output, pictures in enumerate([1, 2, 1]):
        expect(outputs.nth(output).locator("img:visible")).to_have_count(pictures)
    assert f"STRESS {penguins_map.stress:.4f}" in outputs.first.inner_text()
    assert "unfinished" not in outputs.first.inner_text()
    assert "day" in outputs.last.inner_text()  # The question that stands in the map's place
    page.context.close()


def test_charts_are_drawn_with_no_network(own_notebook):
    lab = own_notebook()
    lab.execute(f"c = {COMPARISON}; result = c.embeddings['agp']")
    lab.start_cell("c.chart()")
    lab.start_cell("result.chart(arrows=True) | result.chart('island', outlines=True)", 1)
    for cell in 0, 1:
        expect(lab.output(cell).locator(".vega-embed").locator("canvas, svg.marks")).to_be_visible()
