"""A table as the browser needs it. The kernel serves this piece by piece; a page embeds it."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mdswidget._util.arrays import Mask, Points, Rows, as_xy
from mdswidget.analysis import verdict
from mdswidget.analysis.naming import naming_column, row_names
from mdswidget.analysis.segments import Segments, segments_of
from mdswidget.analysis.text import LONGEST_CELL, cell_texts, distinct_texts, text, texts, unit_of
from mdswidget.charts import colours, disclosure
from mdswidget.charts.display import summary
from mdswidget.charts.figure import point_names
from mdswidget.charts.groups import Groups
from mdswidget.export.protocol import (
    AxisData,
    AxisScale,
    ColouringData,
    ColumnInfo,
    Data,
    Key,
    MapData,
    Reading,
    RowTexts,
    TableInfo,
    ViewSettings,
)
from mdswidget.measure.fit import is_sampled
from mdswidget.run.guides import supervisor
from mdswidget.run.options import Options
from mdswidget.run.problem import Problem
from mdswidget.run.record import MapRecord
from mdswidget.table import Column, View

# A column, True for the index, False, a text for each row, or None to choose.
Names = Hashable | pd.Series
# These change with the map or the weights, and are worked out only when asked for.
_PASSING_COLOURS = (colours.ERROR, colours.SEGMENTS, colours.UNUSUAL)
SPECIAL_COLOURS = (*_PASSING_COLOURS, colours.MISSING_CELLS, colours.GROUPS)
BLANK_VIEW: ViewSettings = {
    "colour": None,
    "linked": "map",
    "x": None,
    "y": None,
    "xDefault": None,
    "yDefault": None,
    "linkedColour": colours.ERROR,
    "rotation": 0,
    "flipped": False,
    "segments": None,
    "arrows": False,
    "otherArrows": False,
    "outlines": False,
}

_SMALL_CELLS = 30_000
_NAMED_ROWS = 60
_MOST_LEVELS = 60
_MISSING_AT = -0.12


def bits(mask: Mask) -> bytes:
    return np.packbits(mask, bitorder="little").tobytes()


def pack_points(points: Points) -> bytes:
    return as_xy(points).astype(np.float32).tobytes()


def pack_map(problem: Problem, options: Options, points: Points, stress: float) -> MapData:
    unit, estimate = problem.distances.unit, is_sampled(problem.distances)
    label = supervisor(options, problem)
    return {
        "xy": pack_points(points / unit),
        "unit": unit,
        "stress": stress,
        "estimate": estimate,
        "shapedBy": None if label is None else text(label.name),
    }


def pack_result(result: MapRecord, kept: float) -> MapData:
    """A finished map with all its scores, for where there is no run to ask."""
    drawn = pack_map(result.problem, result.options, result.points, result.stress)
    drawn["kept"] = kept
    if result.options.is_ordinal:
        drawn["stress1"] = result.fitness
    return drawn


@dataclass(frozen=True, eq=False)
class Scene:
    problem: Problem
    names: Names = None
    groups: pd.Series | None = None
    # When only some rows are mapped: the whole table, and where they stand in it.
    outer: tuple[Problem, Rows] | None = None
    segment_count: int | None = None
    # For a page: the colours of a Series that the user gave.
    given: colours.Colouring | None = None

    def describe(self, only: Sequence[int] | None = None) -> TableInfo:
        """For a page, `only` some columns. Notes then stay out: they quote cells and lines."""
        problem, labels = self.problem, set(self.problem.labels)
        weights, shares = problem.report["weight"].tolist(), problem.report["share"].tolist()
        table: TableInfo = {
            "rows": problem.size,
            "columns": [],
            "summary": summary(problem),
            "given": not problem.table.used,
            "numbered": isinstance(problem.frame.index, pd.RangeIndex),
            "incomplete": bits(problem.distances.missing_cells > 0),
        }
        names = distinct_texts((column.name for column in problem.columns), LONGEST_CELL)
        for at in range(len(problem.columns)) if only is None else only:
            column = problem.columns[at]
            scaled = column.kind == "numeric" and column.scale != "linear"
            kind = column.scale if scaled else column.kind
            info = ColumnInfo(name=names[at], kind=kind, label=at in labels, weight=weights[at])
            if only is None:
                info["reading"] = _reading(column, shares[at])
            table["columns"].append(info)
        if only is None:
            table["notes"] = list(problem.notes)
        return table

    def key_of(self, color: Hashable | None) -> Key:
        if isinstance(color, str) and color in SPECIAL_COLOURS and color not in self.problem.frame:
            return color
        return None if color is None else self.problem.position_of(color)

    def best_axes(self, among: Sequence[int]) -> list[int]:
        """Some columns, the fittest for the linked plot first: measured, and of many numbers."""
        columns, dtypes = self.problem.columns, self.problem.frame.dtypes.tolist()
        measured = set(disclosure.measured(self.problem))

        def merit(position: int) -> tuple[bool, bool]:
            column = columns[position]
            plain = dtypes[position].kind != "M"
            many = plain and column.kind == "numeric" and len(np.unique(column.values[:200])) > 10
            return position in measured, many

        return sorted(among, key=merit, reverse=True)

    def first_view(self, color: Hashable | None, wished: ViewSettings = BLANK_VIEW) -> ViewSettings:
        default = colours.default_column(self.problem)
        best = self.best_axes(range(len(self.problem.columns)))[:2]
        x, y = (best[0], best[-1]) if best else (None, None)
        return {
            **wished,
            "colour": default if color is None else self.key_of(color),
            "linked": "columns" if len(best) == 2 else "map",
            "x": x,
            "y": y,
            "xDefault": x,
            "yDefault": y,
        }

    def colouring(self, key: Key, result: MapRecord | None = None) -> ColouringData:
        found = self.coloured(key, result)
        counts = np.bincount(found.codes, minlength=len(found.colours))
        # The labels of rows that are left out tell nothing.
        told = (
            label if n or at < found.ramp else ""
            for at, (label, n) in enumerate(zip(found.labels, counts, strict=True))
        )
        return {
            "title": found.title,
            "codes": found.codes.tobytes(),
            "colours": found.colours,
            "labels": list(told),
            "counts": counts.tolist(),
            "ramp": found.ramp,
        }

    def coloured(self, key: Key, result: MapRecord | None = None) -> colours.Colouring:
        if key == colours.ERROR and result is not None:
            return colours.of_errors(result)
        if key == colours.MISSING_CELLS:
            return colours.of_missing_cells(self.problem)
        if key == colours.UNUSUAL:
            return colours.of_unusual(self.problem)
        if key == colours.GIVEN and self.given is not None:
            return self.given
        if not (shown := self._shown(key)):
            return colours.plain(self.problem.size)
        absent = "in no group" if key == colours.GROUPS else "missing"
        return colours.of_view(shown.title, shown.view, absent)

    def _shown(self, key: Key) -> colours.Shown | None:
        if key == colours.SEGMENTS:
            return colours.found_segments(self.problem, self.segment_count)
        if key == colours.GROUPS and self.groups is not None:
            codes, names = self.groups.cat.codes.to_numpy(), tuple(self.groups.cat.categories)
            view = View("nominal", np.where(codes < 0, np.nan, codes), names)
            return colours.Shown("groups", view)
        if not isinstance(key, int):
            return None
        view = self.problem.columns[key].view()
        if self.outer is not None and view.kind == "nominal":
            whole = self.outer[0].columns[key].view()
            if whole.kind == "nominal":  # So that each of a few labels keeps its colour
                values = np.where(np.isnan(view.values), np.nan, whole.values[self.outer[1]])
                view = replace(whole, values=values)
        return colours.Shown(text(self.problem.columns[key].name), view)

    @property
    def segments(self) -> Segments:
        return segments_of(self.problem, self.segment_count)

    @property
    def headline(self) -> str:
        found = verdict.headline(segments_of(self.problem))
        if not self.segment_count:
            return found
        asked = f"Cut into {self.segment_count} segments, as you asked."
        return f"{asked} The table itself has {found[0].lower()}{found[1:]}"

    def groups_of(self, key: Key) -> Groups | None:
        """The groups that a colouring shows, unless it is a scale or they are too many."""
        shown = self._shown(key)
        with suppress(ValueError):
            if shown and not self.coloured(key).ramp:
                return Groups.of(shown.view, "")
        return None

    def named_groups(self, key: Key) -> Groups:
        """The user's own groups while they colour the map, and else the segments."""
        own = self.groups_of(key) if key == colours.GROUPS else None
        return own or Groups.of(colours.found_segments(self.problem, self.segment_count).view, "")

    def is_named_by_default(self, key: Key) -> bool:
        asked = key in (colours.GROUPS, colours.SEGMENTS) or self.segment_count is not None
        return asked or self.segments.grade == "clear"

    def axis(self, position: int) -> AxisData:
        """A column as positions from 0 to 1. Labels are spread a little, and missing has a lane."""
        view = self.problem.columns[position].view()
        missing = np.isnan(view.values)
        tremor = np.random.default_rng(position).random(len(missing), np.float32) - 0.5
        marks: list[tuple[float, str]] = [(_MISSING_AT, "missing")] * bool(missing.any())
        scale: AxisScale | None = None
        if view.kind == "numeric" and not missing.all():
            low, high = np.nanmin(view.values) / 2, np.nanmax(view.values) / 2  # Cannot overflow.
            half = high - low or max(abs(low), 0.5)
            values = (view.values / 2 - low) / half
            unit, size = unit_of(view, 2 * max(abs(low), abs(high)))
            low, half = low / size, half / size
            scale = {"low": 2 * low, "halfSpan": half, "date": view.is_date, "unit": unit}
        else:
            count = max(len(view.levels), 1)
            values = (view.values + 0.5 + 0.6 * tremor) / count
            named = range(0, len(view.levels), -(-count // _MOST_LEVELS))
            marks += [((code + 0.5) / count, text(view.levels[code])) for code in named]
        values = np.where(missing, _MISSING_AT + 0.05 * tremor, values)
        return {"values": values.astype(np.float32).tobytes(), "scale": scale, "marks": marks}

    def rows(self, positions: Rows, only: Sequence[int] | None = None) -> RowTexts:
        """The index and the cells of some rows, column by column."""
        frame, columns = self.problem.frame, self.problem.columns
        wanted = range(len(columns)) if only is None else only
        cells = [cell_texts(columns[at], frame.iloc[:, at], positions) for at in wanted]
        is_held = only is None or naming_column(self._whole) in only
        index = self.row_names(positions) if is_held else point_names(self.problem, True, positions)
        return {"index": index, "cells": cells}

    @property
    def _whole(self) -> Problem:
        return self.outer[0] if self.outer else self.problem

    def row_names(self, positions: Rows) -> list[str]:
        """What rows go by: their identifier, if the table has one, and else the index."""
        return row_names(self._whole, self.outer[1][positions] if self.outer else positions)

    @property
    def naming(self) -> Key:
        """What names the points: a column's position, "index", "given" or None."""
        names, index = self.names, self.problem.frame.index
        if names is None:
            names = len(index) <= _NAMED_ROWS and index.inferred_type == "string"
        if isinstance(names, bool):
            return "index" if names else None
        return "given" if isinstance(names, pd.Series) else self.problem.position_of(names)

    def name_texts(self, positions: Rows) -> list[str]:
        if self.naming is None:
            return self.row_names(positions)
        return point_names(self.problem, True if self.names is None else self.names, positions)

    def data(self, view: ViewSettings) -> Data:
        """What the view shows, and of a small table all that it could come to show."""
        # Tooltips and colours then need no kernel.
        whole = self.problem.size * (len(self.problem.columns) + 2) <= _SMALL_CELLS
        every = range(len(self.problem.columns))
        colour_keys = [*every, None, colours.MISSING_CELLS, colours.GROUPS] if whole else []
        shown_axes = [axis for axis in (view["x"], view["y"]) if axis is not None]
        rows = np.arange(self.problem.size)
        return {
            "naming": self.naming,
            "colourings": {
                "null" if key is None else str(key): self.colouring(key)
                for key in {*colour_keys, view["colour"]} - {*_PASSING_COLOURS}
            },
            "axes": {str(at): self.axis(at) for at in (every if whole else shown_axes)},
            "groups": [] if self.groups is None else _sizes(self.groups),
            "segmentCount": self.segment_count,
            "rows": self.rows(rows) if whole else None,
            "names": self.name_texts(rows) if whole and self.naming is not None else None,
        }


def _sizes(groups: pd.Series) -> list[tuple[str, int]]:
    return [(str(name), size) for name, size in groups.value_counts(sort=False).items()]


def _reading(column: Column, share: float) -> Reading:
    return {
        "share": None if np.isnan(share) else share,
        "missing": int(column.missing),
        "note": column.note,
        "remedies": [remedy.label for remedy in column.remedies],
        "missingValues": list(map(text, column.marked_missing)),
        "levels": texts(column.levels) if len(column.levels) <= _MOST_LEVELS else [],
    }
