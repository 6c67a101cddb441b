"""Mapping a part of the table, and all of it again. Both start over, with every option set."""

from dataclasses import replace

import numpy as np

from mdswidget._util.arrays import Rows
from mdswidget.export.protocol import COMMANDS
from mdswidget.run.changes import Setup
from mdswidget.widget.history import Run
from mdswidget.widget.selecting import SELECTING, chosen
from mdswidget.widget.session import Session
from mdswidget.widget.timeline import Timeline
from mdswidget.widget.work import NO_ROWS


@COMMANDS.add
def narrow(session: Session, keep: bool) -> None:
    """Map only the selected rows, or only the others."""
    mapped = session.mapped
    kept = np.flatnonzero(np.isin(mapped, chosen(session), invert=not keep))
    rows = mapped[kept]
    if len(rows) == len(mapped):
        raise ValueError("That would leave every row on the map.")
    whole, (options, problem) = session.of_all_rows, session.player.timeline.last_setup
    options = replace(options, init=options.init and options.init.among(problem.frame.index, kept))
    setup = Setup(*whole.problem.subset(rows, options)).checked()
    _map_rows(session, rows, setup, "leaving rows out")
    session.whole = whole


@COMMANDS.add
def widen(session: Session) -> None:
    if (rows := session.work.rows) is not None:
        whole, options = session.of_all_rows, session.last_options
        change = options.differences(whole.options)
        if not whole.problem.table.used:
            change.pop("label", None)  # Facts beside a matrix were cut down with its rows.
        init, index = whole.options.init, whole.problem.frame.index
        if init and options.init == init.among(index, rows):
            change.pop("init", None)  # So was this.
        _map_rows(session, None, whole.changed(change), "bringing the rows back")


def _map_rows(session: Session, rows: Rows | None, setup: Setup, action: str) -> None:
    history = session.history
    if history.last_action == SELECTING and not len(history.past[-1].work.selected):
        history.retract()  # A selection that was made just for this is part of this step.
    session.record(action, with_run=True)
    session.player.sleep()
    work = replace(
        session.work,
        options=setup.options,
        changes={},
        rows=rows,
        selected=session.work.selected if rows is None else NO_ROWS,
        segment_count=None,
    )
    session.restore(work, Run(Timeline(setup, {}), 0, playing=True))
    session.player.wake()
