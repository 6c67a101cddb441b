import signal

import pytest

import mdswidget as mw


@pytest.fixture(autouse=True, scope="session")
def _interruptible():
    """A process started in the background ignores interrupts, which some tests send."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def penguins():
    return mw.datasets.load("penguins")
