import pytest

import mdswidget as mw
from tests.widget.viewer import Viewer, wait_until, widget_threads


@pytest.fixture
def opened():
    """Makes widgets. Afterwards each is closed, and must leave no thread behind."""
    widgets = []

    def make(table, **options):
        widgets.append(mw.MDSWidget(table, **options))
        return widgets[-1]

    yield make
    for widget in widgets:
        widget.close()
    wait_until(lambda: not widget_threads())


@pytest.fixture
def viewed(opened):
    """Makes a widget, paused at generation 0, with a stand-in for the browser."""

    def make(table, **options):
        widget = opened(table, autorun=False, **options)
        return widget, Viewer(widget)

    return make
