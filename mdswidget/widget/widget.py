"""MDSWidget."""

import os
from collections.abc import Hashable
from pathlib import Path
from typing import Self, Unpack

import numpy as np
import pandas as pd

from mdswidget.embedding import Embedding
from mdswidget.export.protocol import Message
from mdswidget.export.scene import BLANK_VIEW
from mdswidget.export.writing import write_whole
from mdswidget.run.options import (
    Changes,
    MapOptions,
    Options,
    checked_changes,
    number,
    spells_out_options,
)
from mdswidget.run.rows import positions_of
from mdswidget.widget import narrowing, saving, selecting, user_table
from mdswidget.widget.answers import Answers
from mdswidget.widget.groups import from_labels, group_names
from mdswidget.widget.messages import receive
from mdswidget.widget.screen import Screen
from mdswidget.widget.session import Session
from mdswidget.widget.still import Still
from mdswidget.widget.traits import Traits
from mdswidget.widget.work import Work, checked_names

_KEYWORDS = (
    "color",
    "names",
    "segments",
    "arrows",
    "outlines",
    "speed",
    "autorun",
    "layout",
    "changes",
)


class MDSWidget(Traits):
    """A live map of a table: watch the genetic algorithm, steer it, and question the result.

    Parameters
    ----------
    table : table
        Anything that `embed` takes.
    color : column name, optional
        What colours the points; also "(segments)", "(unusual)", "(error)", "(missing cells)" or
        "(groups)".
    names : column name, bool or a text for each row, optional
        What is written beside the points. True is the index.
    segments : bool or int, optional
        Whether the segments' names are written on the map, or how many segments to cut. By default
        they are written if the grouping is clear.
    arrows, outlines : bool, default False
        Whether to draw the columns' directions, and outlines around the groups of the colours.
    speed : float, optional
        Generations played in a second.
    autorun : bool, default True
        False waits at generation 0.
    changes : list of (generation, {option: value}), optional
        Options to change on the way.
    layout : ipywidgets.Layout, optional
    **options
        Those of `embed`. Each is also a trait.

    Examples
    --------
    >>> import mdswidget as mw
    >>> mw.MDSWidget(mw.datasets.load("penguins"), label="species")
    <MDSWidget of 344 rows>
    """

    @spells_out_options
    def __init__(
        self,
        table: object,
        *,
        color: Hashable | None = None,
        names: object = None,
        segments: bool | int | None = None,
        arrows: bool = False,
        outlines: bool = False,
        speed: float | None = None,
        autorun: bool = True,
        changes: Changes | None = None,
        layout: object = None,
        **options: Unpack[MapOptions],
    ) -> None:
        chosen = Options().changed(options, _KEYWORDS)
        planned = checked_changes(changes, chosen)
        given, setup = user_table.read(table, chosen)
        work = Work(chosen, planned, BLANK_VIEW, checked_names(names, given.frame.index))
        session = Session(given, work, first_color=color, autorun=autorun)
        session.speed(speed)
        session.set_view({"arrows": bool(arrows), "outlines": bool(outlines)})
        session.open(setup)
        session.show_segments(segments)
        if layout is not None:
            self.layout = layout
        self._show(session)

    def _show(self, session: Session) -> None:
        self._prepare()
        player, screen = session.player, Screen(session, self._publish)
        self._session, self._draw, self._still = session, screen.draw, Still(self, session)
        player.draw, player.announce = screen.draw, self._reflect
        # The run starts at once, and its first frame waits for the lock.
        with player.lock:
            player.wake()
            screen.draw()
            super().__init__()
        self.on_msg(self._receive)
        self._reflect()

    def _receive(self, _: object, message: Message, _buffers: object) -> None:
        receive(self._session, self._draw, self.send, message)
        if message["type"] == "command":
            self._reflect()

    def _settled(self) -> Answers:
        player = self._session.player
        try:
            with player.lock:
                answers = Answers.of(self._session, player.settled())
        except KeyboardInterrupt:
            with self._acting() as session:
                session.interrupt()
            raise
        self._reflect()
        return answers

    def run(self) -> None:
        """Play on from the generation on screen, or from the start if that is the last.

        Examples
        --------
        >>> import mdswidget as mw
        >>> mw.MDSWidget(mw.datasets.load("cars"), autorun=False).run()
        """
        with self._acting() as session:
            session.run()

    def pause(self) -> None:
        """Stop at the generation on screen.

        Examples
        --------
        >>> import mdswidget as mw
        >>> mw.MDSWidget(mw.datasets.load("cars")).pause()
        """
        with self._acting() as session:
            session.pause()

    def step(self, n: int = 1) -> None:
        """Pause, and go some generations on.

        Parameters
        ----------
        n : int, default 1

        Examples
        --------
        >>> import mdswidget as mw
        >>> mw.MDSWidget(mw.datasets.load("cars"), autorun=False).step(3)
        """
        with self._acting() as session:
            session.step(number("n", n, int, 0, np.inf))
        self._settled()

    def reset(self) -> None:
        """Go back to generation 0, paused, with the options as they are now.

        Examples
        --------
        >>> import mdswidget as mw
        >>> mw.MDSWidget(mw.datasets.load("cars")).reset()
        """
        with self._acting() as session:
            session.reset()

    @spells_out_options
    def change(self, **options: Unpack[MapOptions]) -> None:
        """Set several options at once. A bad value raises and changes nothing.

        Parameters
        ----------
        **options
            Those of `embed`.

        Examples
        --------
        >>> import mdswidget as mw
        >>> mw.MDSWidget(mw.datasets.load("cars")).change(population=12, elite=9)
        """
        with self._acting() as session:
            session.change(dict(options))

    @property
    def result(self) -> Embedding:
        """The map. Waits for a run in progress, which Interrupt pauses; paused, the best so far.

        Examples
        --------
        >>> import mdswidget as mw
        >>> mw.MDSWidget(mw.datasets.load("cars")).result.coords.shape
        (406, 2)
        """
        return self._settled().result

    @property
    def selection(self) -> pd.DataFrame:
        """A DataFrame of the selected rows, under their own index.

        Examples
        --------
        >>> import mdswidget as mw
        >>> mw.MDSWidget(mw.datasets.load("cars")).selection.empty
        True
        """
        return self._session.table.frame.iloc[self._session.work.selected].copy()

    def select(self, rows: object) -> None:
        """Select some rows.

        Parameters
        ----------
        rows : mask, labels of the index, part of the table, or None

        Examples
        --------
        >>> import mdswidget as mw
        >>> penguins = mw.datasets.load("penguins")
        >>> mw.MDSWidget(penguins).select(penguins["island"] == "Dream")
        """
        with self._acting() as session:
            selecting.select(session, positions_of(session.table.frame.index, rows))

    def name_selection(self, name: str) -> None:
        """Make the selection a group, which `color="(groups)"` shows and `groups` gives back.

        Parameters
        ----------
        name : str
            If a group has this name already, the rows join it.

        Examples
        --------
        >>> import mdswidget as mw
        >>> widget = mw.MDSWidget(mw.datasets.load("cars"))
        >>> widget.select([0, 1])
        >>> widget.name_selection("first two")
        """
        with self._acting() as session:
            selecting.group(session, name)

    @property
    def groups(self) -> pd.Series:
        """A Series of each row's group, missing for a row that is in none.

        Set it to a Series, such as `result.segments()`, to a list of labels, or to None.

        Examples
        --------
        >>> import mdswidget as mw
        >>> mw.MDSWidget(mw.datasets.load("cars")).groups.dropna().empty
        True
        """
        return group_names(self._session.work.groups, self._session.table.frame.index)

    @groups.setter
    def groups(self, labels: object) -> None:
        with self._acting() as session:
            selecting.regroup(session, from_labels(labels, session.table.frame.index))

    def map_selected(self) -> None:
        """Make a new map of the selected rows alone.

        Examples
        --------
        >>> import mdswidget as mw
        >>> widget = mw.MDSWidget(mw.datasets.load("cars"))
        >>> widget.select(range(100))
        >>> widget.map_selected()
        """
        with self._acting() as session:
            narrowing.narrow(session, keep=True)

    def drop_selected(self) -> None:
        """Make a new map without the selected rows.

        Examples
        --------
        >>> import mdswidget as mw
        >>> widget = mw.MDSWidget(mw.datasets.load("cars"))
        >>> widget.select([0, 1])
        >>> widget.drop_selected()
        """
        with self._acting() as session:
            narrowing.narrow(session, keep=False)

    def undo(self) -> None:
        """Take back the last change of the selection, the groups, the options or the rows.

        Examples
        --------
        >>> import mdswidget as mw
        >>> mw.MDSWidget(mw.datasets.load("cars")).undo()
        """
        with self._acting() as session:
            session.undo()

    def redo(self) -> None:
        """Do again what `undo` took back.

        Examples
        --------
        >>> import mdswidget as mw
        >>> mw.MDSWidget(mw.datasets.load("cars")).redo()
        """
        with self._acting() as session:
            session.redo()

    def code(self) -> str:
        """Python that reproduces `result`.

        Returns
        -------
        str

        Examples
        --------
        >>> import mdswidget as mw
        >>> mw.MDSWidget(mw.datasets.load("cars"), seed=3).code().splitlines()[-1]
        'result = mw.embed(table, seed=3)'
        """
        return self._settled().code()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write `result`, the whole table and all your work, for `MDSWidget.load`.

        Parameters
        ----------
        path : str or path
            It ends in `.mds`. A failure leaves an existing file whole.

        Examples
        --------
        >>> import mdswidget as mw
        >>> mw.MDSWidget(mw.datasets.load("cars")).save("cars.mds")
        """
        if Path(path).suffix.lower() != ".mds":
            raise ValueError("A widget saves as .mds. For other files, use widget.result.save.")
        write_whole(path, self._settled().mds())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Open saved work, at rest on the saved map. Opening a file runs no code from it.

        Parameters
        ----------
        path : str or path
            A file that `MDSWidget.save` or `Embedding.save` wrote.

        Returns
        -------
        MDSWidget

        Examples
        --------
        >>> import mdswidget as mw
        >>> mw.embed(mw.datasets.load("cars")).save("cars.mds")
        >>> mw.MDSWidget.load("cars.mds")
        <MDSWidget of 406 rows>
        """
        session, widget = saving.load(path), cls.__new__(cls)
        widget._show(session)
        widget._settled()
        return widget

    def close(self) -> None:
        """Stop the run and remove the widget from the page.

        Examples
        --------
        >>> import mdswidget as mw
        >>> mw.MDSWidget(mw.datasets.load("cars")).close()
        """
        # The garbage collector closes it again, on any thread, and must then take no lock.
        if self.comm is not None:
            with self._session.player.lock:
                self._session.player.close()
            self._still.remove()
        super().close()

    def _ipython_display_(self, **_: object) -> None:
        self._still.show()

    def __repr__(self) -> str:
        return f"<MDSWidget of {len(self._session.table.frame):,} rows>"
