"""Each public name has a docstring with its parameters, its result and an example that runs."""

import doctest
import inspect
import re

import pytest
from traitlets import BaseDescriptor

import mdswidget as mw
from mdswidget import classroom
from mdswidget.run.options import CHOICES, DEFAULTS

# These serve the widget and the engine, and are not in the manual.
INTERNAL = {
    "MDSWidget": {"get_state"},
    "Embedding": {"contrasts", "explain_positions", "pair_distances", "unusual_at"},
    "Generation": {
        "first",
        "history",
        "onward",
        "record",
        "release",
        "remaining_under",
        "restarts_on",
        "snapshot",
    },
}


def members_of(kind):
    """The methods and properties that this package gives a class."""
    for base in reversed(kind.__mro__):
        if base.__module__.startswith("mdswidget"):
            for name, member in vars(base).items():
                hidden = name.startswith("_") or name in INTERNAL.get(kind.__name__, ())
                if (
                    not hidden
                    and hasattr(member, "__get__")
                    and not isinstance(member, BaseDescriptor)
                ):
                    yield name, getattr(kind, name)


def public_names():
    for prefix, module in ("", mw), ("datasets.", mw.datasets), ("classroom.", classroom):
        for name in module.__all__:
            if callable(value := getattr(module, name)):
                yield prefix + name, value
                for part, member in members_of(value) if inspect.isclass(value) else ():
                    yield f"{prefix}{name}.{part}", member


PUBLIC = dict(public_names())


def section(value, title):
    found = re.search(rf"^{title}\n-+\n(.*?)(\n\n|\Z)", inspect.getdoc(value) or "", re.M | re.S)
    return found[1] if found else ""


def described(value):
    heads = re.findall(r"^\S[^:\n]*", section(value, "Parameters"), re.M)
    return {name.strip() for head in heads for name in head.split(",")}


@pytest.mark.parametrize("name", PUBLIC)
def test_the_example_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert section(PUBLIC[name], "Examples")
    test = doctest.DocTestParser().get_doctest(inspect.getdoc(PUBLIC[name]), {}, name, None, 0)
    failed, attempted = doctest.DocTestRunner(verbose=False).run(test)
    assert attempted
    assert not failed


@pytest.mark.parametrize("name", [name for name in PUBLIC if inspect.isfunction(PUBLIC[name])])
def test_the_parameters_and_the_result_are_described(name):
    signature, names = inspect.signature(PUBLIC[name]), described(PUBLIC[name])
    taken = set(signature.parameters) - {"self"}
    if "**options" in names:
        taken = taken - set(DEFAULTS) | {"**options"}
    assert names == taken
    assert section(PUBLIC[name], "Returns") or signature.return_annotation is None


def test_embed_describes_every_choice():
    for choices in CHOICES.values():
        assert [choice for choice in choices if f'"{choice}"' not in mw.embed.__doc__] == []
