import warnings

import pytest

import mdswidget as mw

pytest.register_assert_rewrite("tests.engine.oracles")


@pytest.fixture(autouse=True)
def _no_warnings():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        yield


@pytest.fixture(scope="session")
def penguins():
    return mw.datasets.load("penguins")


@pytest.fixture(scope="session")
def penguin_map(penguins):
    return mw.embed(penguins, label="species")


@pytest.fixture(scope="session")
def mixed():
    return mw.datasets.make_mixed(90, missing=0.05).drop(columns="group")
