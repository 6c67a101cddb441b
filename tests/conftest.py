import pytest

import mdswidget as mw


@pytest.fixture
def penguins():
    return mw.datasets.load("penguins")
