"""The Jupyter widget: its traits, the run behind it, and its messages to `js/`."""

from mdswidget.widget.widget import MDSWidget

__all__ = ["MDSWidget"]
