"""Take the README's screenshot and animation from the real widget, and screenshots to look over."""

import io
import shutil
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright
from scipy.spatial import ConvexHull

from tests.browser.lab import Notebook, Widget, launch, offline_page, serve

IMAGES, SCREENSHOTS = Path("docs/images"), Path("screenshots")
PENGUINS = 'w = mw.MDSWidget(mw.datasets.load("penguins"), label="species"{}); w'
# What JupyterLab takes from the window's width.
MARGINS = 180


def resize(lab: Notebook, width: int) -> None:
    lab.page.set_viewport_size({"width": width + MARGINS, "height": 1300})


def capture(widget: Widget) -> Image.Image:
    png = widget.page.screenshot(clip=widget.root.bounding_box())
    return Image.open(io.BytesIO(png)).convert("RGB")


def animation(lab: Notebook) -> None:
    resize(lab, 1060)
    widget = lab.show(PENGUINS.format(", autorun=False, speed=3"))
    widget.map.still()
    frames: list[tuple[Image.Image, float]] = []

    def film(seconds: float = 0) -> None:
        end = time.monotonic() + seconds
        while True:
            frames.append((capture(widget), time.monotonic()))
            if time.monotonic() > end:
                return

    film(0.6)
    widget.button("Run").click()
    film(4.5)
    widget.finished().tab("Selection")
    widget.button("Lasso").click()
    gentoo = lab.value(
        "w.result.coords[mw.datasets.load('penguins').species == 'Gentoo'].values.tolist()"
    )
    first, *rest = widget.map.pixels(outline(gentoo))
    lab.page.mouse.move(*first)
    lab.page.mouse.down()
    for pixel in rest:
        lab.page.mouse.move(*pixel)
        film()
    lab.page.mouse.up()
    film(2.5)
    widget.tab("Fit")
    film(2.5)

    images, times = zip(*frames, strict=True)
    lasting = [
        round(1000 * (b - a)) for a, b in zip(times, [*times[1:], times[-1] + 1], strict=True)
    ]
    # The first frame has the colours in full, and the last has them faded.
    ends = Image.fromarray(np.vstack([np.asarray(images[0]), np.asarray(images[-1])]))
    palette = ends.quantize(128, Image.Quantize.FASTOCTREE)
    first_image, *others = (
        image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images
    )
    first_image.save(
        IMAGES / "run.gif", save_all=True, append_images=others, duration=lasting, loop=0
    )


def outline(points: list[list[float]]) -> np.ndarray:
    """A smooth loop around some points."""
    margin = 0.06 * np.exp(2j * np.pi * np.arange(16) / 16)
    grown = np.add.outer(np.array(points) @ [1, 1j], margin).ravel()
    corners = grown[ConvexHull(np.column_stack([grown.real, grown.imag])).vertices]
    corners = np.append(corners, corners[0])
    along = np.abs(np.diff(corners, prepend=corners[0])).cumsum()
    loop = np.interp(np.linspace(0, along[-1], 32, endpoint=False), along, corners)
    return np.column_stack([loop.real, loop.imag])


def screenshots(lab: Notebook, theme: str) -> None:
    lab.command("apputils:change-theme", theme=f"JupyterLab {theme.title()}")
    for width in 700, 1400:
        resize(lab, width)
        widget = lab.show(PENGUINS.format("")).finished()
        for tab in "Algorithm", "Columns", "Fit", "Selection", "Learn":
            if tab == "Selection":
                widget.button("Gentoo").click()
            widget.tab(tab)
            lab.page.mouse.move(0, 0)
            lab.page.wait_for_timeout(1200)
            capture(widget).save(SCREENSHOTS / f"{theme}-{width}-{tab.lower()}.png")


def main() -> None:
    SCREENSHOTS.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home, serve(home) as server, sync_playwright() as driver:
        lab = Notebook(offline_page(launch(driver)), server)
        for theme in "dark", "light":
            screenshots(lab, theme)
        for tab, name in ("columns", "widget"), ("learn", "learn"):
            shutil.copy(SCREENSHOTS / f"light-1400-{tab}.png", IMAGES / f"{name}.png")
        animation(lab)


if __name__ == "__main__":
    main()
