"""Commands in the browser's terms. Those that need no translation are beside their work."""

from base64 import b64decode
from dataclasses import replace
from typing import Annotated

import numpy as np

from mdswidget.charts.colours import GROUPS
from mdswidget.export.protocol import COMMANDS, Key
from mdswidget.widget import groups, lessons, selecting
from mdswidget.widget.session import Session
from mdswidget.widget.work import Change


@COMMANDS.add
def set(session: Session, options: dict[str, str | float | bool | None]) -> None:
    """Unlike Python's callers, a control takes the options that depend on it along."""
    now, change = session.last_options, Change(options)
    if "elite" in change:
        change["elite"] = min(change["elite"], now.settings().population - 1)
    elif now.elite and now.elite >= (population := replace(now, **change).settings().population):
        change["elite"] = population - 1
    if change.get("refine") is False:  # The thesis knows neither of these.
        change |= {"init": None, "fitness": "stress" if now.is_ordinal else now.fitness}
    if not replace(now, **change).can_focus:
        change["focus"] = 0
    session.change(change)


@COMMANDS.add
def focus(session: Session, value: float, again: bool = False) -> None:
    """The slider plays even a paused run, since the focus shows only after the search."""
    session.change({"focus": value}, again=again)
    session.at = None
    if not session.player.timeline.is_end(session.player.position):
        session.run()


@COMMANDS.add
def demonstrate(session: Session) -> None:
    """Run AGPG as in the thesis, with few enough groups to follow."""
    group_size = int(np.clip(-(-session.player.setup.problem.size // 5), 10, 100))
    set(session, {"method": "agpg", "refine": False, "group_size": group_size})
    session.run()


@COMMANDS.add
def populate(session: Session) -> None:
    """Rest at the first population, under another method if this one has none."""
    session.change(lessons.way_to_breed(session.player.setup))
    session.seek(0)


@COMMANDS.add
def forget(session: Session) -> None:
    session.earlier.clear()


@COMMANDS.add
def dismiss(session: Session) -> None:
    """Any command clears the last one's notice, so this has nothing more to do."""


@COMMANDS.add
def select(session: Session, size: int, origin: str, bits: str, back: bool = False) -> None:
    mapped = session.mapped
    if size == len(mapped):
        mask = np.unpackbits(
            np.frombuffer(b64decode(bits), np.uint8), count=size, bitorder="little"
        )
        selecting.select(session, mapped[mask.astype(bool)], origin, back=back)


@COMMANDS.add
def recall(session: Session, name: str) -> None:
    selecting.select(session, session.work.groups.get(name, session.work.selected))


@COMMANDS.add
def ungroup(session: Session, name: str) -> None:
    selecting.regroup(
        session, {other: own for other, own in session.work.groups.items() if other != name}
    )


@COMMANDS.add
def rename(session: Session, name: str, to: str) -> None:
    if name in session.work.groups and name != (to := groups.checked_name(to)):
        selecting.regroup(session, groups.renamed(session.work.groups, name, to))


@COMMANDS.add
def split(session: Session, count: int | None) -> None:
    session.show_segments(count)


@COMMANDS.add
def segment(session: Session, code: int) -> None:
    selecting.select(session, session.mapped[session.scene.segments.codes == code])


@COMMANDS.add
def adopt(session: Session) -> None:
    """Make the segments the user's own groups. Rows that are in a group already stay there."""
    found = session.scene.segments
    adopted = groups.from_codes(found.codes, list(found.names), session.mapped)
    for name, rows in session.work.groups.items():
        adopted = groups.joined(adopted, name, rows)
    selecting.regroup(session, adopted)
    session.set_view({"colour": GROUPS})


@COMMANDS.add
def view(session: Session, view: Annotated[dict[str, object], "Partial<ViewSettings>"]) -> None:
    session.set_view(view)


@COMMANDS.add
def names(session: Session, naming: Key) -> None:
    columns = session.player.setup.problem.columns
    session.set_names(columns[naming].name if isinstance(naming, int) else bool(naming))
