"""A real Jupyter server and a real Chromium, for the tests, the benchmarks and the screenshots."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlparse

import nbformat
import numpy as np
from playwright.sync_api import expect

BROWSER_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
]
OWN_BROWSER = Path(__file__).parents[2] / ".browser" / "chromium"
PATIENCE_MS = 45_000
SETTINGS = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false"},
    "@jupyterlab/docmanager-extension/plugin": {"autosave": False},
}
IMPORTS = "import json, numpy as np, pandas as pd, mdswidget as mw"

expect.set_options(timeout=20_000)


def find_browser():
    """MDSWIDGET_BROWSER, else the one unpacked here or one on the PATH, else Playwright's own."""
    names = [OWN_BROWSER, "chromium", "chromium-browser", "google-chrome", "google-chrome-stable"]
    return os.environ.get("MDSWIDGET_BROWSER") or next(filter(None, map(shutil.which, names)), None)


def launch(playwright):
    return playwright.chromium.launch(executable_path=find_browser(), args=BROWSER_FLAGS)


def write_notebook(path, sources):
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernelspec}), path)
    return path


class Server:
    def __init__(self, folder, url, token):
        self.folder, self.url, self.token = folder, url, token
        for plugin, values in SETTINGS.items():
            self.set(plugin, values)

    def set(self, plugin, values):
        """A user's settings, for the pages that open after this."""
        path = self.folder.parent / "config/lab/user-settings" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))


def own_places(home):
    """The environment in which Jupyter keeps all its files under `home`."""
    names = {"JUPYTER_CONFIG_DIR": "config", "JUPYTER_DATA_DIR": "data"}
    names |= {"JUPYTER_RUNTIME_DIR": "runtime", "IPYTHONDIR": "ipython"}
    return os.environ | {name: str(home / folder) for name, folder in names.items()}


@contextmanager
def serve(home, environment=None):
    """JupyterLab and Notebook 7 on a free loopback port, with all their files under `home`."""
    home, token = Path(home), secrets.token_hex()
    folder = home / "notebooks"
    folder.mkdir(parents=True)
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"),
        "--ServerApp.port=0",
        f"--IdentityProvider.token={token}",
        "--LabApp.expose_app_in_browser=True",
        "--JupyterNotebookApp.expose_app_in_browser=True",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    variables = own_places(home) | (environment or {})
    with (home / "server.log").open("w") as log:
        process = subprocess.Popen(command, cwd=folder, env=variables, stdout=log, stderr=log)
    try:
        yield Server(folder, _address(home, process), token)
    finally:
        process.terminate()
        process.wait(30)


def _address(home, process):
    for _ in range(600):
        for file in home.glob("runtime/jpserver-*.json"):
            if (text := file.read_text()).endswith("}"):
                return json.loads(text)["url"]
        if process.poll() is not None:
            break
        time.sleep(0.1)
    raise RuntimeError(f"Jupyter did not start:\n{(home / 'server.log').read_text()}")


def offline_page(browser, width=1500, height=1100, **options):
    """A page whose outside requests are all refused, with those and its errors in `page.faults`."""
    context = browser.new_context(viewport={"width": width, "height": height}, **options)
    context.set_default_timeout(PATIENCE_MS)
    context.grant_permissions(["clipboard-read", "clipboard-write"])
    page = context.new_page()
    page.faults = []

    def refuse(route):
        page.faults.append(f"outside request: {route.request.url}")
        route.abort()

    def is_outside(url):
        return url.startswith("http") and urlparse(url).hostname != "127.0.0.1"

    context.route(is_outside, refuse)
    page.on("pageerror", lambda error: page.faults.append(f"{error}\n{error.stack}"))
    page.on("console", lambda line: line.type == "error" and page.faults.append(line.text))
    return page


class Notebook:
    """An open notebook of two cells, with its own kernel."""

    _PANEL = "window.jupyterapp?.shell.currentWidget"
    _KERNEL = f"{_PANEL}?.sessionContext?.session?.kernel"

    def __init__(self, page, server, host="lab", prelude=IMPORTS, save_state=False):
        self.page, self.server = page, server
        name = f"{secrets.token_hex(4)}.ipynb"
        self.path = write_notebook(server.folder / name, ["", ""])
        server.set("@jupyter-widgets/jupyterlab-manager/plugin", {"saveState": save_state})
        path = f"lab/workspaces/{name[:8]}/tree" if host == "lab" else "notebooks"
        page.goto(f"{server.url}{path}/{name}?token={server.token}")
        page.wait_for_function(f"{self._PANEL}?.title.label === '{name}'")
        self.wait_for_kernel()
        if host == "lab":
            page.evaluate("window.jupyterapp.shell.collapseLeft()")
        self.execute(prelude)

    def wait_for_kernel(self):
        self.page.wait_for_function(f"{self._KERNEL}?.connectionStatus === 'connected'")
        self.page.wait_for_function("!document.querySelector('#jupyterlab-splash')")

    def command(self, name, **arguments):
        script = "([name, given]) => void window.jupyterapp.commands.execute(name, given)"
        self.page.evaluate(script, [name, arguments])

    def kernel(self, method):
        self.page.evaluate(f"{self._KERNEL}.{method}().then(() => null)")

    def start_cell(self, code, cell=0):
        """Put code in a cell and run it, without waiting."""
        self.page.evaluate(
            f"""([code, cell]) => {{
                const notebook = {self._PANEL}.content;
                notebook.widgets[cell].model.sharedModel.setSource(code);
                notebook.activeCellIndex = cell;
                notebook.deselectAll();
                notebook.widgets[cell].model.outputs.clear();
            }}""",
            [code, cell],
        )
        self.command("notebook:run-cell")

    def output(self, cell=0):
        return self.page.locator(".jp-CodeCell").nth(cell).locator(".jp-OutputArea")

    def show(self, code, cell=0):
        """Run a cell that displays a widget, and give the widget."""
        self.start_cell(code, cell)
        root, error = self.output(cell).locator(".mds"), "[data-mime-type*='stderr']"
        root.or_(self.output(cell).locator(error)).first.wait_for()
        assert root.count(), self.output(cell).inner_text()
        return Widget(root.first)

    def execute(self, code, expression="None"):
        reply = self.page.evaluate(
            f"""async ([code, value]) => {{
                const request = {{ code, silent: true, user_expressions: {{ value }} }};
                // Just after a cell fails, the kernel turns requests away without running them.
                for (let tries = 1; ; tries++) {{
                    const reply = (await {self._KERNEL}.requestExecute(request).done).content;
                    if (!reply.status.startsWith("abort") || tries === 20) return reply;
                    await new Promise((resolve) => setTimeout(resolve, 50));
                }}
            }}""",
            [code, f"__import__('json').dumps({expression}).encode().hex()"],
        )
        value = reply["user_expressions"]["value"] if reply["status"] == "ok" else reply
        assert value["status"] == "ok", "\n".join(value.get("traceback", [value["status"]]))
        return json.loads(bytes.fromhex(value["data"]["text/plain"].strip("'")))

    def value(self, expression):
        """What an expression gives in the kernel. It must fit in JSON."""
        return self.execute("", expression)

    def eventually(self, expression, wanted):
        for _ in range(200):
            if (found := self.value(expression)) == wanted:
                return
            self.page.wait_for_timeout(50)
        raise AssertionError(f"{expression} is {found!r}, not {wanted!r}")

    def save(self):
        self.page.evaluate(f"{self._PANEL}.context.save()")
        return self.path

    def reload(self):
        self.save()
        self.page.reload()
        self.wait_for_kernel()

    def reopen(self):
        """As on another day: the saved file, a new page and a new kernel."""
        self.save()
        self.page.evaluate(f"{self._PANEL}.sessionContext.shutdown()")
        self.page.reload()
        self.wait_for_kernel()

    def forgive(self, words):
        """Drop the console errors that say this, which the test has brought about."""
        self.page.faults[:] = [fault for fault in self.page.faults if words not in fault]

    def close(self):
        self.page.evaluate(f"{self._PANEL}.sessionContext.shutdown()")
        self.page.context.close()


class Widget:
    """One view of a widget, handled as a person would."""

    def __init__(self, root):
        self.root, self.page = root, root.page
        self.map = self.plot("Map")

    def plot(self, name):
        return Plot(self.root.get_by_role("application", name=name, exact=True))

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def control(self, name):
        return self.root.get_by_label(name, exact=True)

    def region(self, name):
        return self.root.get_by_role("region", name=name)

    def tab(self, name):
        self.root.get_by_role("tab", name=name, exact=True).click()

    def text(self, name):
        return self.root.locator(f".mds-{name}")

    @property
    def generation(self):
        return int(self.text("generation").inner_text().split()[1].replace(",", ""))

    @property
    def stress(self):
        return float(self.text("stress").locator("b").inner_text().lstrip("≈"))

    def finished(self):
        """Wait until the run has played to its end and the points have stopped."""
        self.page.wait_for_function(
            r"""(root) => /^generation ([\d,]+) of \1$/.test(root.querySelector('.mds-generation')
                .textContent) && root.querySelector('.mds-primary').textContent === 'Run'""",
            arg=self.root.element_handle(),
        )
        self.map.still()
        return self

    def slide(self, name, part):
        """Drag a slider to a part of its length."""
        slider = self.control(name)
        slider.scroll_into_view_if_needed()
        box = slider.bounding_box()
        middle = box["y"] + box["height"] / 2
        self.page.mouse.move(box["x"] + box["width"] / 2, middle)
        self.page.mouse.down()
        self.page.mouse.move(box["x"] + 8 + (box["width"] - 16) * part, middle, steps=3)
        self.page.mouse.up()

    def export(self, item):
        self.button("Export").click()
        with self.page.expect_download() as download:
            self.root.get_by_role("button", name=item).click()
        return Path(download.value.path())


class Plot:
    def __init__(self, surface):
        self.surface, self.page = surface, surface.page

    @property
    def view(self):
        """Left, right, bottom and top, in the plot's own coordinates, once it has come to rest."""
        self.still()
        return self.view_now

    @property
    def view_now(self):
        """The same during a run, in which a plot may never rest."""
        return json.loads(self.surface.get_attribute("data-view"))

    def still(self):
        expect(self.surface).to_have_attribute("data-moving", "false")

    def pixels(self, xy):
        """Where on the page some points of the plot are."""
        left, right, bottom, top = self.view
        self.surface.scroll_into_view_if_needed()
        box = self.surface.bounding_box()
        x, y = np.atleast_2d(xy).T
        across = box["x"] + (x - left) / (right - left) * box["width"]
        return np.column_stack([across, box["y"] + (top - y) / (top - bottom) * box["height"]])

    def at(self, *parts):
        """The points that lie at these parts of the plot's width and height."""
        left, right, bottom, top = self.view
        return np.array(parts) * [right - left, top - bottom] + [left, bottom]

    def drag(self, xy, key=None):
        first, *rest = self.pixels(xy)
        if key:
            self.page.keyboard.down(key)
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for pixel in rest:
            self.page.mouse.move(*pixel, steps=3)
        self.page.mouse.up()
        if key:
            self.page.keyboard.up(key)

    def click(self, point, key=None):
        self.drag([point], key)

    def hover(self, point):
        self.page.mouse.move(*self.pixels(point)[0], steps=2)
