"""A session as the `work` of a `.mds` file, and back. A file is checked like any input."""

import cmath
import math
import os
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import Any, get_type_hints

import numpy as np
import pandas as pd

from mdswidget import storage
from mdswidget._util.arrays import Points
from mdswidget.analysis.segments import MOST_SEGMENTS
from mdswidget.embedding import Embedding
from mdswidget.export.protocol import ViewSettings
from mdswidget.export.scene import BLANK_VIEW, SPECIAL_COLOURS, Scene
from mdswidget.generation import Generation, shaping
from mdswidget.run.changes import Setup
from mdswidget.run.options import Options, checked_changes, number
from mdswidget.run.problem import Problem
from mdswidget.run.record import MapRecord, Recipe
from mdswidget.search.effort import FOCUS_GENERATIONS
from mdswidget.storage.checks import check_map, conforms, require
from mdswidget.storage.content import split_call
from mdswidget.widget.groups import joined
from mdswidget.widget.history import History, Run, Step
from mdswidget.widget.saved_map import SavedGeneration, SavedState
from mdswidget.widget.session import Session
from mdswidget.widget.timeline import Timeline
from mdswidget.widget.user_table import UserTable
from mdswidget.widget.work import Work, checked_positions, turned

Stored = dict[str, Any]


def archive(
    work: Work, shown: Generation, whole: Setup | None, past: Sequence[Step], speed: float | None
) -> bytes:
    """`steps` are the changes of rows that Undo takes back, and last the work on screen."""
    record = turned(shown.result, work.view)
    steps = [_step(old, run and run.timeline.latest(run.number), record) for _, old, run in past]
    steps.append(_step(work, shown, record))
    stored = {"steps": steps, "whole": whole and list(whole), "speed": speed}
    return storage.archive(record, {"widget": stored})


def _step(work: Work, shown: Generation | None, record: MapRecord) -> Stored:
    stored = {
        "options": work.options,
        "changes": list(work.changes.items()),
        "view": work.view,
        "names": work.names,
        "rows": work.rows,
        "selected": work.selected,
        "groups": list(work.groups.items()),
        "segment count": work.segment_count,
        "kinds left out": list(work.kinds_left_out.items()),
    }
    if shown is None:
        return stored | {"map": None}
    result, state = shown.result, shown.state
    drawn = {
        "points": None if result is record else result.points,  # Before they were turned
        "searched": state.searched if isinstance(state, SavedState) else state.points,
        "stress": float(result.stress),
        "history": result.curve,
        "phase": shown.phase,
        "remaining": int(shown.remaining),
    }
    return stored | {"map": drawn}


def load(path: str | os.PathLike[str]) -> Session:
    record, stored = storage.read(path)
    try:
        work = (stored or {}).get("widget")
        return _session(record, work) if work else _session(*_of_result(record))
    except Exception as error:  # A part that is absent or of the wrong kind can raise anything.
        cause = f"it lacks {error}" if type(error) is KeyError else f"{error!s:.300}"
        raise ValueError(
            f"Cannot open {Path(path).name}: the widget's work in it is damaged: "
            f"{cause.rstrip('.')}. mw.load opens its map."
        ) from error


def _of_result(record: MapRecord) -> tuple[MapRecord, Stored]:
    """What a widget would have saved, as far as a map alone tells."""
    record, rotation, flipped = _unturned(record)
    recipe, view = record.recipe, Scene(record.problem).first_view(None)
    view = {**view, "rotation": rotation, "flipped": flipped}
    options = reduce(Options.changed, (change for _, change in recipe.changes), recipe.options)
    last = options.settings().generations + FOCUS_GENERATIONS * bool(options.focus)
    left = max(1, last - len(record.curve) + 1)
    drawn: Stored = {
        "points": None,
        "searched": None,
        "stress": record.stress,
        "history": record.curve,
    }
    drawn |= {"phase": "", "remaining": 0 if recipe.until is None else left}
    step = _step(Work(recipe.options, dict(recipe.changes), view), None, record)
    return record, {"steps": [step | {"map": drawn}], "whole": None, "speed": None}


def _unturned(record: MapRecord) -> tuple[MapRecord, float, bool]:
    """A map's turns become one turn of the view, so that the maps that follow it have it too."""
    rotation, flipped, others = 0.0, False, []
    for call in record.recipe.calls:
        match split_call(call):
            case ["rotate", degrees, flip]:
                rotation = math.fmod(degrees + (-rotation if flip else rotation), 360)
                flipped ^= flip
            case _:
                others.append(call)
    points = record.points * cmath.exp(-1j * math.radians(rotation))
    recipe = record.recipe._replace(calls=tuple(others))
    unturned = replace(record, points=-points.conj() if flipped else points, recipe=recipe)
    return unturned, rotation, flipped


def _session(record: MapRecord, stored: Stored) -> Session:
    *earlier, last = stored["steps"]
    now = Setup(record.options, record.problem)
    whole = Setup(*stored["whole"]) if stored["whole"] else now
    require(isinstance(whole.problem, Problem), "the whole table is absent")
    history = History()
    for step in earlier:
        work = _work(step, whole.problem)
        base = whole if work.rows is None else Setup(*whole.problem.subset(work.rows, work.options))
        history.record(Step("the change of rows", work, _run(work, base, step["map"], None)))
    work = _work(last, whole.problem)
    mapped = whole.problem.frame.index[work.mapped(whole.problem.size)]
    require(mapped.equals(record.problem.frame.index), "its rows are not those of the map")
    _check_view(work, record.problem)
    # The file does not say whether a table of numbered columns came as an array.
    frame = whole.problem.frame
    bare = whole.problem.table.used and isinstance(frame.columns, pd.RangeIndex)
    table = UserTable(frame, not whole.problem.table.used, "pd.DataFrame({})" if bare else "{}")
    session = Session(table, work, whole if stored["whole"] else None, history)
    session.speed(stored["speed"])
    with session.player.lock:
        session.restore(work, _run(work, now, last["map"], record))
    return session


def _work(step: Stored, whole: Problem) -> Work:
    options, names, size = step["options"], step["names"], whole.size
    count = step.get("segment count")
    require(isinstance(options, Options), "the options are of the wrong kind")
    require(not isinstance(names, pd.Series) or len(names) == size, "not every row has a name")
    work = Work(
        options,
        checked_changes(step["changes"], options),
        {**BLANK_VIEW, **step["view"]},  # A part that came later has its default.
        names,
        None if step["rows"] is None else checked_positions("rows", step["rows"], size),
        segment_count=count and number("segment count", count, int, 1, MOST_SEGMENTS),
        kinds_left_out=dict(step["kinds left out"]),
    )
    for name, rows in step["groups"]:
        require(isinstance(name, str) and name, "a group has no name")
        work = replace(
            work, groups=joined(work.groups, name, checked_positions("A group", rows, size))
        )
    return work.selecting(checked_positions("selected", step["selected"], size))


def _check_view(work: Work, problem: Problem) -> None:
    view, hints, columns = work.view, get_type_hints(ViewSettings), range(len(problem.columns))
    rotation = number("rotation", view["rotation"], float, -360, 360)
    parts = {**view, "rotation": rotation}
    fits = parts.keys() == hints.keys() and all(conforms(parts[n], hints[n]) for n in hints)
    require(fits, "the view is of the wrong kind")
    for key in view["colour"], view["linkedColour"], view["x"], view["y"]:
        require(key in (*columns, *SPECIAL_COLOURS, None), "the view shows an unknown column")
    _ = Scene(problem, work.names).naming  # Raises for an unknown column.


def _run(work: Work, base: Setup, drawn: Stored | None, record: MapRecord | None) -> Run:
    """`base` has the rows of the work, under any options. `record` is the file's own map."""
    timeline = Timeline(base.changed(work.options.differences(base.options)), work.changes)
    if drawn is None and record is None:
        return Run(timeline, 0, playing=True)
    require(isinstance(drawn, dict), "the map is absent")
    assert drawn is not None
    last, left = len(drawn["history"]) - 1, number("remaining", drawn["remaining"], int, 0, np.inf)
    if record is None:
        options, problem = timeline.setup_after(last - 1)
        options = shaping(options, drawn["phase"])
        made = tuple(
            (at, change) for at, change in timeline.changes.items() if at < last and change
        )
        recipe = Recipe(work.options, made, last if left else None)
        record = MapRecord(
            problem, options, drawn["points"], drawn["stress"], drawn["history"], recipe
        )
    elif drawn["points"] is not None:
        recipe = record.recipe._replace(calls=record.recipe.calls[:-1])
        record = replace(record, points=drawn["points"], recipe=recipe)
    check_map(record)
    state = SavedState(str(drawn["phase"]), left, _points(drawn["searched"], record.problem.size))
    timeline.resume(SavedGeneration.of(Embedding(**vars(record)), state, timeline))
    return Run(timeline, timeline.reached)


def _points(points: Points | None, size: int) -> Points | None:
    if points is not None:
        fits = (
            points.shape == (size,) and points.dtype == np.complex128 and np.isfinite(points).all()
        )
        require(fits, "the search does not have one point for each row")
    return points
