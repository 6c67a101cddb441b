"""The widget end to end in JupyterLab, beside `alt.JupyterChart` with its chart replaced."""

import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks import common
from benchmarks.common import duration
from benchmarks.devtools import Tab, open_tab
from tests.browser.lab import Notebook, serve

MAP = "document.querySelector('.mds [aria-label=Map]')"
BUTTON = "document.querySelector('.mds-primary')"
PAINTED = f"{MAP}?.dataset.generation >= 0"
# Notes the time and the generation of each paint of the map.
WATCH_MAP = f"""window.paints = []; window.watcher?.disconnect();
window.watcher = new MutationObserver(() =>
    paints.push([performance.now(), {MAP}.dataset.generation]));
watcher.observe({MAP}, {{ attributeFilter: ["data-generation"] }})"""

PEER = """import altair as alt
alt.JupyterChart.enable_offline()
def peer_chart(rows):
    generator = np.random.default_rng()
    data = pd.DataFrame(generator.random((rows, 4)), columns=list("xyuv"))
    brush = alt.selection_interval()
    base = alt.Chart(data.assign(label=generator.choice(list("abc"), rows)), width=400, height=400)
    colour = alt.when(brush).then("label:N").otherwise(alt.value("grey"))
    base = base.mark_point().encode(color=colour).add_params(brush)
    return base.encode(x="x", y="y") | base.encode(x="u", y="v")"""
# Counts the canvases that are put on the page and survive until the screen is refreshed.
WATCH_PEER = """window.drawn = []; { let last; const look = () => {
const canvas = document.querySelector(".vega-embed canvas");
if (canvas && canvas !== last) drawn.push(performance.now()); last = canvas ?? last;
if (drawn.length < 1000) requestAnimationFrame(look); }; look(); }"""


def rate(times: list[float]) -> float:
    return 1000 * (len(times) - 1) / (times[-1] - times[0])


def first_picture(lab: Notebook, code: str) -> float:
    lab.command("notebook:clear-all-cell-outputs")
    lab.page.wait_for_function(f"!{MAP}")
    start = time.perf_counter()
    lab.start_cell(code)
    lab.page.wait_for_function(PAINTED)
    return time.perf_counter() - start


def peer_rate(lab: Notebook, rows: int) -> float:
    """The charts are built beforehand, which favours the peer."""
    lab.execute(f"{PEER}\ncharts = [peer_chart({rows}) for _ in range(60)]")
    lab.start_cell("peer = alt.JupyterChart(charts[0], embed_options={'renderer': 'canvas'}); peer")
    lab.page.wait_for_function("document.querySelector('.vega-embed canvas')")
    lab.page.evaluate(WATCH_PEER)
    lab.execute("for chart in charts[1:]: peer.chart = chart")
    time.sleep(2)
    drawn = lab.page.evaluate("drawn")
    lab.execute("peer.close()")
    return rate(drawn[1:])


def box_of(tab: Tab, element: str) -> tuple[float, float, float, float]:
    return tab.evaluate(
        f"(({{x, y, width, height}}) => [x, y, width, height])({element}.getBoundingClientRect())"
    )


def click(tab: Tab, element: str) -> None:
    x, y, width, height = box_of(tab, element)
    for kind in "Pressed", "Released":
        tab.mouse(kind, x + width / 2, y + height / 2)


def brush_rate(lab: Notebook, tool: str) -> float:
    tab = lab.page
    click(tab, f"document.querySelector('.mds [aria-label={tool}]')")
    x, y, width, height = box_of(tab, MAP)
    angles = np.linspace(0, 5, 60)
    path = np.column_stack(
        [x + width * (0.5 + 0.3 * np.cos(angles)), y + height * (0.5 + 0.3 * np.sin(angles))]
    )
    tab.mouse("Pressed", *path[0])
    tab.evaluate(WATCH_MAP)
    for point in path[1:]:
        tab.mouse("Moved", *point)
    paints = tab.evaluate("paints")
    tab.mouse("Released", *path[-1])
    time.sleep(0.5)
    assert lab.value("len(w.selection)") > 0
    return rate([moment for moment, _ in paints])


def pause_time(tab: Tab) -> float:
    """From the click to the kernel's answer, which turns the button back into Run."""
    start = time.perf_counter()
    click(tab, BUTTON)
    tab.evaluate(f"""new Promise((done) => {{
        const look = () => {BUTTON}.textContent === "Run" ? done() : setTimeout(look, 2);
        look(); }})""")
    return time.perf_counter() - start


def generations_a_second(lab: Notebook, rows: int) -> float:
    """Different generations painted, with a selection and a zoom kept."""
    options = "refine=False, generations=10**6, population=4"
    first_picture(lab, f"w = mw.MDSWidget(mw.datasets.make_mixed({rows}), {options}); w")
    lab.execute(f"w.selected = range({rows // 3})")
    click(lab.page, "document.querySelector('.mds [aria-label=\"Zoom in\"]')")
    lab.page.evaluate(WATCH_MAP)
    time.sleep(5)
    firsts = {generation: moment for moment, generation in reversed(lab.page.evaluate("paints"))}
    lab.execute("w.close()")
    return rate(sorted(firsts.values()))


def one_size(lab: Notebook, rows: int) -> list[str]:
    tab, finished = lab.page, f"{BUTTON}.textContent === 'Run'"
    lab.execute(f"table = mw.datasets.make_mixed({rows})")
    code = "w = mw.MDSWidget(table, label='group'); w"
    first_picture(lab, code)
    pauses = []
    for _ in range(3):
        time.sleep(0.4)
        pauses.append(pause_time(tab))
        time.sleep(0.3)
        click(tab, BUTTON)
    lab.execute("w.close()")
    start = time.perf_counter()
    picture = first_picture(lab, code)
    tab.evaluate(WATCH_MAP)
    tab.wait_for_function(finished)
    played, paints = time.perf_counter() - start, tab.evaluate("paints")
    time.sleep(1)
    rates = [
        rate([moment for moment, _ in paints]),
        brush_rate(lab, "Box"),
        brush_rate(lab, "Lasso"),
    ]
    lab.execute("w.close()")
    return [
        duration(picture),
        duration(played),
        *(f"{r:.0f}" for r in rates),
        duration(max(pauses)),
    ]


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        home = Path(folder)
        cache = {"NUMBA_CACHE_DIR": str(home / "cache")}
        with serve(home / "jupyter", cache) as server, open_tab(home / "profile") as tab:
            code = "w = mw.MDSWidget(mw.datasets.make_mixed(1000), label='group'); w"
            common.heading("First picture of 1,000 rows, after `import mdswidget`", "Time")
            for name in "Very first use, compiling", "First widget of a kernel":
                lab = Notebook(tab, server)
                time.sleep(2)
                common.line([name, duration(first_picture(lab, code))])
                lab.execute("w.result; mw.embed(mw.datasets.make_mixed(20_000)); w.close()")
                while not any((home / "cache").rglob("compiled-*")):  # In the background
                    time.sleep(1)

            titles = "First picture", "Played to the end", "Animation, frames/s", "Box, frames/s"
            common.heading("Rows", *titles, "Lasso, frames/s", "Pause, worst of 3")
            for rows in 1_000, 50_000, 200_000, 1_000_000:
                common.line([f"{rows:,}", *one_size(lab, rows)])

            common.heading("New maps drawn in a second", "1,000 rows", "5,000 rows")
            common.line(["mdswidget", f"{generations_a_second(lab, 1_000):.0f}", ""])
            common.line(
                ["`alt.JupyterChart`", *(f"{peer_rate(lab, n):.1f}" for n in (1_000, 5_000))]
            )


if __name__ == "__main__":
    main()
