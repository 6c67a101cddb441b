"""marimo, Voilà and Panel, which run the code before a page is there."""

import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from importlib.resources import files

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.checks import in_box
from tests.browser.lab import PATIENCE_MS, Widget, offline_page, own_places, write_notebook

# At ten seconds a generation. The sleep is longer than a widget waits for a notebook's page.
START = """import time, mdswidget as mw
penguins = mw.datasets.load("penguins")
widget = mw.MDSWidget(penguins, label="species", speed=0.1)
time.sleep(2.5)"""

MARIMO = f"""import marimo
app = marimo.App(width="full")

@app.cell
def _():
    import marimo as mo
    {START.replace(chr(10), chr(10) + "    ")}
    ui = mo.ui.anywidget(widget)
    ui
    return mo, mw, penguins, ui

@app.cell
def _(mo, ui):
    private = [key for key in ui.value if key.startswith("_")]
    mo.plain_text(f"Python has {{len(ui.selection)}} rows. Value: {{len(ui.value['selected'])}} "
                  f"by {{ui.value['color']}}, and {{len(private)}} private keys.")
    return

@app.cell
def _(mw, penguins):
    comparison = mw.compare(penguins, ["agp", "classical"])
    comparison
    return (comparison,)

@app.cell
def _(comparison):
    comparison.chart()
    return
"""

WITH_LABEL = """import ipywidgets
label = ipywidgets.Label()
def tell(change):
    label.value = f"Python has {len(change.new)} rows"
widget.observe(tell, "selected")
"""

PANEL = f"""import panel as pn
pn.extension("ipywidgets", sizing_mode="stretch_width")
{START}
label = pn.pane.Str()
def tell(change):
    label.object = f"Python has {{len(change.new)}} rows"
widget.observe(tell, "selected")
pn.Column(label, widget).servable()
"""


@contextmanager
def served(folder, *arguments):
    """Run `python -m ...` on a free loopback port, and give its address."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    log = folder / "server.log"
    places = own_places(folder) | dict.fromkeys(["XDG_CONFIG_HOME", "XDG_STATE_HOME"], str(folder))
    with log.open("w") as file:
        command = [
            sys.executable,
            "-m",
            *(one.format(port=port) for one in (*arguments, "--port={port}")),
        ]
        process = psutil.Popen(
            command,
            cwd=folder,
            env=places | {"MARIMO_SKIP_UPDATE_CHECK": "1"},
            stdin=subprocess.DEVNULL,
            stdout=file,
            stderr=file,
        )
    try:
        deadline = time.monotonic() + 2 * PATIENCE_MS / 1000
        while not listens(port):
            assert process.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}/"
    finally:
        for started in [*process.children(recursive=True), process]:
            started.kill()
        print(log.read_text())  # pytest shows it if the test fails.


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def page(browser):
    page = offline_page(browser)
    yield page
    page.context.close()


def widget_faults(page):
    """These hosts ask for an icon font and log errors of their own. Our code runs from blobs."""
    asked = (f for f in page.faults if f.startswith("outside") and "awesome" not in f)
    return [*asked, *(fault for fault in page.faults if "blob:" in fault)]


def play_and_select(page, penguins_map):
    """The main path: it opens at generation 0, plays to the right map, and a box reaches Python."""
    widget = Widget(page.locator(".mds").first)
    widget.root.wait_for(timeout=2 * PATIENCE_MS)
    expect(widget.text("generation")).to_contain_text("generation 0 of")
    expect(widget.button("Pause")).to_be_visible()
    widget.tab("Algorithm")
    widget.slide("Playback speed", 1)
    assert widget.finished().stress == round(penguins_map.stress, 4)
    corners = widget.map.at((0.01, 0.01), (0.5, 0.99))
    widget.map.drag(corners)
    inside = in_box(penguins_map.coords.to_numpy() / penguins_map.problem.distances.unit, corners)
    assert 0 < len(inside) < 344
    expect(page.get_by_text(f"Python has {len(inside)} rows")).to_be_visible()
    widget.tab("Fit")
    expect(widget.root.get_by_role("tabpanel")).to_contain_text("STRESS")
    return widget


def test_marimo(page, penguins_map, tmp_path):
    (tmp_path / "app.py").write_text(MARIMO)
    with served(tmp_path, "marimo", "run", "app.py", "--headless", "--host=127.0.0.1") as address:
        page.goto(address)
        widget = play_and_select(page, penguins_map)
        widget.button("Gentoo").click()
        widget.control("Colour").select_option("island")
        expect(page.get_by_text("Value: 124 by island, and 0 private keys")).to_be_visible()
        expect(page.get_by_role("application", name="Map by classical")).to_be_visible()
        expect(page.locator("marimo-mime-renderer, .vega-embed").first).to_be_visible()
        assert page.faults == []


def test_voila(page, penguins_map, tmp_path):
    write_notebook(tmp_path / "app.ipynb", [START, WITH_LABEL, "label", "widget"])
    with served(tmp_path, "voila", "app.ipynb", "--no-browser", "--Voila.ip=127.0.0.1") as address:
        page.goto(address, wait_until="commit")
        play_and_select(page, penguins_map)
        expect(page.locator(".mds-still")).to_have_count(0)
        assert widget_faults(page) == []


def test_panel(page, penguins_map, tmp_path):
    (tmp_path / "app.py").write_text(PANEL)
    # Panel fetches anywidget from the network, so the installed copy is handed to it.
    anywidget = files("anywidget") / "nbextension" / "index.js"
    page.route("**/anywidget@*/**", lambda route: route.fulfill(path=anywidget))
    options = "--address=127.0.0.1", "--allow-websocket-origin=127.0.0.1:{port}"
    with served(tmp_path, "panel", "serve", "app.py", *options) as address:
        page.goto(f"{address}app", wait_until="commit")
        play_and_select(page, penguins_map)
        assert widget_faults(page) == []
