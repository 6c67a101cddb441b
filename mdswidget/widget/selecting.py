"""Selecting rows, and making groups of them. Each change is a step for Undo."""

import numpy as np

from mdswidget._util.arrays import Rows
from mdswidget.export.protocol import COMMANDS
from mdswidget.widget.groups import UserGroups, checked_name, joined
from mdswidget.widget.session import Session

SELECTING = "the selection"


def select(session: Session, rows: Rows, origin: str = "", *, back: bool = False) -> None:
    """A double click puts `back` the selection that its first click changed, and is no step."""
    work, history = session.work.selecting(rows), session.history
    if not np.array_equal(work.selected, session.work.selected):
        back = back and history.last_action == SELECTING
        if back and np.array_equal(work.selected, history.past[-1].work.selected):
            history.retract()
        else:
            session.record(SELECTING)
    session.work, session.selected_by = work, origin


def chosen(session: Session) -> Rows:
    if not len(session.work.selected):
        raise ValueError("Select some rows first.")
    return session.work.selected


def regroup(session: Session, groups: UserGroups) -> None:
    session.record("the change of groups")
    session.edit(groups=groups)


@COMMANDS.add
def group(session: Session, name: str) -> None:
    """The selected rows join the group of this name, which may be new."""
    regroup(session, joined(session.work.groups, checked_name(name), chosen(session)))
