"""What the package loads, how it is layered, and where it can run."""

import ast
import shutil

import mdswidget as mw
from tests.engine.processes import PACKAGE, output_of

# Each imports only from those before it. The top-level modules are "".
LAYERS = ["table", "measure", "search", "analysis", "charts", "export", "", "widget"]
# Small modules that import nothing of the package, and so serve every layer.
FOUNDATION = {"arrays", "cached", "limits", "suggest"}
# What charts and exports are made from.
RESULTS = {"embedding", "options", "problem", "comparison", "generation"}


def imports(path):
    """Whatever a module imports, and whether it does so on loading."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                yield (prefix + alias.name).split("."), node in tree.body


def layer(name):
    return LAYERS.index(name if name in LAYERS else "")


def test_data_flows_one_way():
    wrong = []
    for path in PACKAGE.rglob("*.py"):
        home = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for (package, *inner), on_loading in imports(path):
            if package == "mdswidget" and inner and inner[0] not in FOUNDATION:
                drawn = home in ("charts", "export") and inner[0] in RESULTS
                deferred = home not in LAYERS and not on_loading
                upward = layer(inner[0]) > layer(home) and not (drawn or deferred)
                forbidden = upward or home in FOUNDATION
            else:
                shown = package in ("altair", "anywidget", "ipywidgets", "IPython", "traitlets")
                forbidden = shown and layer(home) < layer("charts")
            if forbidden:
                wrong.append(f"{path.relative_to(PACKAGE)} imports {package, *inner}")
    assert not wrong


def test_no_module_shares_a_name_with_a_public_function():
    assert not {path.stem for path in PACKAGE.glob("*.py")} & set(mw.__all__)


def test_importing_and_mapping_load_no_altair_jupyter_or_scikit_learn():
    code = """
import sys
import mdswidget as mw
mw.embed(mw.datasets.load("penguins"), progress=False)
print(*{name.partition(".")[0] for name in sys.modules})
"""
    loaded = set(output_of(code).split())
    assert "numba" in loaded
    assert not loaded & {"altair", "anywidget", "ipywidgets", "IPython", "sklearn", "dask"}


def test_kernels_run_with_nowhere_to_cache_them(tmp_path):
    copy = tmp_path / "mdswidget"
    shutil.copytree(PACKAGE, copy, ignore=shutil.ignore_patterns("__pycache__", "static"))
    # A file where a folder is wanted stops even root, which permissions do not.
    for folder in {path.parent for path in copy.rglob("*.py")}:
        (folder / "__pycache__").touch()
    blocked = str(copy / "__pycache__" / "cache")
    code = """
import mdswidget as mw
from mdswidget.measure.fit import tally
print(mw.stress([[0, 1], [1, 0]], [[0, 0], [2, 0]]), tally.stats.cache_path)
"""
    places = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], blocked)
    assert output_of(code, folder=tmp_path, **places).split() == ["0.5", "None"]
