"""What must be legible at any size."""

import pytest
from playwright.sync_api import expect

from tests.browser.checks import PENGUINS


@pytest.mark.parametrize("width", [500, 570, 700, 1100])
def test_the_export_menu_shows_its_words_whole_inside_the_widget(lab, width):
    widget = lab.show(PENGUINS.format(f", autorun=False, layout={{'width': '{width}px'}}"))
    widget.button("Export").click()
    items = widget.text("items").first
    expect(items).to_be_visible()
    cut = "(all) => all.filter((one) => one.scrollWidth > one.clientWidth).length"
    assert items.get_by_role("button").evaluate_all(cut) == 0
    menu, whole = items.bounding_box(), widget.root.bounding_box()
    assert whole["x"] <= menu["x"] <= whole["x"] + whole["width"] - menu["width"]


@pytest.mark.parametrize(
    ("width", "height", "sidebar", "least_map"),
    [
        (1280, 720, False, 340),
        (1280, 720, True, 340),
        (1366, 650, False, 270),
        (1920, 1080, True, 540),
    ],
)
def test_the_whole_widget_fits_the_notebook(own_notebook, width, height, sidebar, least_map):
    lab = own_notebook()
    lab.page.set_viewport_size({"width": width, "height": height})
    if sidebar:
        lab.page.evaluate("window.jupyterapp.shell.expandLeft()")
    widget = lab.show(PENGUINS.format(", speed=100")).finished()
    widget.root.evaluate("(root) => root.scrollIntoView()")
    for tab in "Columns", "Fit", "Groups", "Selection", "Algorithm":
        widget.tab(tab)
        for part in widget.root, widget.text("curve").locator("canvas"), widget.text("footer"):
            expect(part).to_be_in_viewport(ratio=0.99)
    box = widget.map.surface.bounding_box()
    assert min(box["width"], box["height"]) >= least_map


@pytest.mark.parametrize(("width", "height"), [(1100, 450), (1100, 900), (800, 900), (500, 600)])
def test_a_height_that_the_user_gives_is_filled(lab, width, height):
    layout = {"width": f"{width}px", "height": f"{height}px"}
    widget = lab.show(PENGUINS.format(f", autorun=False, layout={layout}"))
    widget.map.still()
    whole, footer = widget.root.bounding_box(), widget.text("footer").bounding_box()
    assert footer["y"] + footer["height"] - whole["y"] == pytest.approx(height, abs=2)


@pytest.mark.parametrize(
    ("table", "tab"), [("penguins", "Columns"), ("mw.datasets.load('cities')", "Fit")]
)
def test_the_first_tab_is_one_for_an_analyst(lab, table, tab):
    widget = lab.show(f"mw.MDSWidget({table}, autorun=False)")
    expect(widget.root.get_by_role("tab", selected=True)).to_have_text(tab)
