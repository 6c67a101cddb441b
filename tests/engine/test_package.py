"""What the package loads, how it is layered, and where it can run."""

import ast
import shutil
from graphlib import TopologicalSorter

import mdswidget as mw
from tests.engine.processes import PACKAGE, output_of

# Each imports only from those before it, inside functions too.
LAYERS = [
    *("_util", "table", "datasets", "measure", "search", "run", "analysis", "charts", "export"),
    *("storage", "embedding", "generation", "classroom", "api", "estimator", "rehearsal"),
    *("widget", "comparison", "__init__"),
]
SHOWING = {"altair", "anywidget", "ipywidgets", "IPython", "traitlets"}
MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}


def imports(module):
    """Every module that one imports anywhere, by its whole name."""
    for node in ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            inner = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULES else node.module for name in inner)


def layer(module):
    return LAYERS.index([*module.split("."), "__init__"][1])


def test_data_flows_one_way():
    for module in MODULES:
        for name in imports(module):
            if name in MODULES:
                assert layer(name) <= layer(module), f"{module} imports {name}"
            elif name.split(".")[0] in SHOWING:
                assert layer(module) >= LAYERS.index("charts"), f"{module} imports {name}"


def test_no_modules_import_each_other_in_a_circle():
    needs = {module: set(imports(module)) & set(MODULES) for module in MODULES}
    assert len(list(TopologicalSorter(needs).static_order())) == len(MODULES)


def test_no_module_shares_a_name_with_a_public_function():
    assert not {path.stem for path in PACKAGE.glob("*.py")} & set(mw.__all__)


def test_importing_and_mapping_load_only_what_they_need():
    code = """
import sys
import mdswidget as mw
mw.embed(mw.datasets.load("penguins"), progress=False)
print(*sys.modules)
"""
    loaded = set(output_of(code).split())
    assert "numba" in loaded
    assert not loaded & {"altair", "anywidget", "ipywidgets", "IPython", "sklearn", "dask"}
    larger = ["chance", "contrast", "directions", "outliers", "relation", "segments", "separation"]
    assert not loaded & {f"mdswidget.analysis.{name}" for name in larger}


def test_scipy_is_loaded_before_a_widget_has_threads():
    """These parts import in circles, so two threads that load them at once can get ImportError."""
    loaded = set(output_of("import sys, mdswidget.widget; print(*sys.modules)").split())
    assert loaded >= {"scipy.linalg", "scipy.sparse", "scipy.spatial", "scipy.special"}
    assert not loaded & {"altair", "sklearn"}


def test_kernels_run_with_nowhere_to_cache_them(tmp_path):
    copy = tmp_path / "mdswidget"
    shutil.copytree(PACKAGE, copy, ignore=shutil.ignore_patterns("__pycache__", "static"))
    # A file where a folder is wanted stops even root, which permissions do not.
    for folder in {path.parent for path in copy.rglob("*.py")}:
        (folder / "__pycache__").touch()
    blocked = str(copy / "__pycache__" / "cache")
    code = """
import mdswidget as mw
from mdswidget.measure.vector.scoring import tally
print(mw.stress([[0, 1], [1, 0]], [[0, 0], [2, 0]]), tally.stats.cache_path)
"""
    places = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], blocked)
    assert output_of(code, folder=tmp_path, **places).split() == ["0.5", "None"]
