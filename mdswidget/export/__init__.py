"""A map as a file, or as code."""

import os
import shutil
import tempfile
from collections.abc import Hashable
from pathlib import Path

from mdswidget.embedding import Embedding
from mdswidget.suggest import unknown

FORMATS = (".html", ".png", ".svg", ".csv")


def save(result: Embedding, path: str | os.PathLike[str], color: Hashable | None) -> None:
    target = Path(path).expanduser()
    suffix = target.suffix.lower()
    if suffix not in FORMATS:
        raise ValueError(f"{unknown('file type', suffix, FORMATS)} Maps save as {FORMATS}.")
    target = target.resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {target.parent} to save {target.name} in.")
    content = _content(result, suffix, color)
    # Written beside the target and then renamed, so that a failure leaves the old file whole.
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".mdswidget-") as folder:
        draft = Path(folder, target.name)
        draft.write_bytes(content)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


def _content(result: Embedding, suffix: str, color: Hashable | None) -> bytes:
    if suffix == ".csv":
        from mdswidget.export.spreadsheet import as_csv

        return as_csv(result)
    if suffix == ".html":
        from mdswidget.export.page import as_html
        from mdswidget.export.scene import Scene

        scene = Scene(result.problem, result.options)
        return as_html(result, scene, scene.first_view(color))
    try:
        import vl_convert
    except ImportError:
        raise ImportError(
            f"Saving {suffix} needs the package vl-convert-python (the extra `images`). "
            "The widget's Export menu does without it."
        ) from None
    specification = result.chart(color).to_dict()
    if suffix == ".svg":
        return vl_convert.vegalite_to_svg(specification).encode()
    return vl_convert.vegalite_to_png(specification, scale=2)
