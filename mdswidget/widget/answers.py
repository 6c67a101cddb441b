"""The questions that panels ask. Each is answered off the kernel's thread, from a snapshot."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict

import numpy as np

from mdswidget._util.arrays import Mask, Points, as_points
from mdswidget.analysis.errors import known_pairs
from mdswidget.analysis.neighbors import KEPT, kept_neighbors, nearest_rows
from mdswidget.analysis.order import steps_of
from mdswidget.analysis.text import text
from mdswidget.analysis.verdict import FEW_NEIGHBORS, advised_focus
from mdswidget.charts.colours import ERROR
from mdswidget.embedding import Embedding
from mdswidget.export.page import as_html, held_columns
from mdswidget.export.protocol import QUESTIONS, AxisData, ColouringData, Key, RowTexts
from mdswidget.export.scene import Scene, bits, pack_points
from mdswidget.export.search import search
from mdswidget.export.spreadsheet import as_csv
from mdswidget.generation import Generation
from mdswidget.run.changes import Setup
from mdswidget.widget import lessons, saving
from mdswidget.widget.column_edits import sharing_levels
from mdswidget.widget.history import Step
from mdswidget.widget.lessons import Absence, Assembly, Child, Population
from mdswidget.widget.session import Session
from mdswidget.widget.user_table import UserTable
from mdswidget.widget.work import Work, turned

_SHEPARD_PAIRS = 1_200
_SELECTED_PAIRS = 600
_STEPS = 150
_NEIGHBORS = 5
_MOST_COLUMNS = 30
_MOST_LABELS = 8
_MOST_ROWS = 500


class Shepard(TypedDict):
    xy: bytes
    ends: bytes  # The two rows of each pair
    unit: float
    unknown: int
    steps: bytes | None  # The corners of an ordinal map's step line


class Neighbours(TypedDict):
    rows: list[int]
    names: list[str]
    distances: list[float]


class Explanation(TypedDict):
    distance: float | None  # None if it is unknown
    drawn: float
    columns: list[tuple[str, float, bool]]  # Name, share, and whether a cell is missing
    fromMissing: float


class Contrast(TypedDict):
    name: str
    condition: str
    effect: float
    selected: float
    rest: float
    bars: list[tuple[str, float, float]]  # Label, selected, rest. The last is of missing cells.


@dataclass(frozen=True)
class Answers:
    _table: UserTable
    _work: Work
    _whole: Setup | None
    _row_changes: list[Step]
    scene: Scene
    _shown: Generation | None
    _speed: float | None

    @classmethod
    def of(cls, session: Session, generation: Generation | None = None) -> Answers:
        shown, speed = generation or session.player.shown, session.player.chosen_speed
        steps = session.history.row_changes(session.work)
        return cls(session.table, session.work, session.whole, steps, session.scene, shown, speed)

    @property
    def _selected(self) -> Mask:
        return self._work.mask(len(self._table.frame))

    @property
    def _generation(self) -> Generation:
        if self._shown is None:
            raise ValueError("There is no map yet.")
        return self._shown

    @property
    def unturned(self) -> Embedding:
        """The map as the frames have it. The browser turns those itself."""
        return self._generation.result

    @property
    def result(self) -> Embedding:
        return turned(self.unturned, self._work.view)

    @QUESTIONS.add
    def colouring(self, key: Key) -> ColouringData:
        return self.scene.colouring(key, self.result if key == ERROR else None)

    @QUESTIONS.add
    def axis(self, column: int) -> AxisData:
        return self.scene.axis(column)

    @QUESTIONS.add
    def rows(self, positions: list[int]) -> RowTexts:
        return self.scene.rows(np.array(positions[:_MOST_ROWS], np.intp))

    @QUESTIONS.add
    def names(self, positions: list[int]) -> list[str]:
        return self.scene.name_texts(np.array(positions[:_MOST_ROWS], np.intp))

    @QUESTIONS.add
    def search(self, text: str) -> bytes:
        return bits(search(self.scene.problem, text))

    @QUESTIONS.add
    def sharing(self, column: int) -> list[str]:
        """The other columns that an order of this one's levels covers."""
        problem = self.scene.problem
        own = problem.columns[column]
        return [text(one.name) for one in sharing_levels(problem, own.levels) if one is not own]

    @QUESTIONS.add
    def shepard(self) -> Shepard:
        """A sample of all the pairs, and one of the selected rows' pairs, however few those are."""
        result, selected = self.result, np.flatnonzero(self._selected)
        samples = [known_pairs(result.problem.distances, _SHEPARD_PAIRS)]
        if len(selected):
            samples.append(known_pairs(result.problem.distances, _SELECTED_PAIRS, selected))
        lengths = np.hstack([np.array(result.pair_distances(pairs)) for pairs in samples])
        unit = result.problem.distances.unit
        points: Points = as_points(lengths.T / unit)
        ends = np.hstack([np.array(pairs) for pairs in samples]).T
        return {
            "xy": pack_points(points),
            "ends": ends.astype(np.uint32).tobytes(),
            "unit": unit,
            "unknown": result.problem.distances.unknown_pairs,
            "steps": pack_points(steps_of(result).corners(_STEPS))
            if result.options.is_ordinal
            else None,
        }

    @QUESTIONS.add
    def neighbourhoods(self) -> tuple[float, int, int]:
        """The share that is kept, of how many neighbours, measured on how many rows."""
        shown = self._generation  # Not its `result`, which every frame would then keep.
        rows, kept = kept_neighbors(shown.problem.distances, shown.snapshot()[0], KEPT)
        return float(kept.mean()), min(KEPT, shown.problem.size - 1), len(rows)

    @QUESTIONS.add
    def reflected(self) -> tuple[list[tuple[str, float]], int]:
        """The columns that the map reflects best, and how many others there are."""
        found = [
            (text(name), value) for name, value in self.result.reflected()["correlation"].items()
        ]
        return found[:_MOST_COLUMNS], len(found[_MOST_COLUMNS:])

    @QUESTIONS.add
    def verdict(self) -> tuple[str, float | None]:
        """The words, and the focus that is worth offering, if any is."""
        result = self.result
        few = result.evidence()["neighbors_kept"] < FEW_NEIGHBORS
        offers = few and result.options.can_focus and not result.options.focus
        return result.verdict(), advised_focus(result.stress) if offers else None

    @QUESTIONS.add
    def baseline(self) -> tuple[list[float], int]:
        """The STRESS of the table and then of each shuffle, and the number of rows in each."""
        runs = self.result.baseline()
        return runs["stress"].tolist(), int(runs["rows"].iloc[0])

    @QUESTIONS.add
    def contrast(self) -> list[Contrast]:
        selected, described = np.flatnonzero(self._selected), list[Contrast]()
        if not 0 < len(selected) < self.scene.problem.size:
            return []
        for column, found in self.result.contrasts(selected)[:_MOST_COLUMNS]:
            shares = np.array([found.selected_shares, found.rest_shares])
            bins = np.arange(len(found.labels) - 1)
            if column.view().kind == "nominal" or len(bins) > 2 * _MOST_LABELS:
                gaps = np.abs(shares[0] - shares[1])[:-1]
                bins = np.sort(np.argsort(-gaps, kind="stable")[: 2 * _MOST_LABELS])
            bars = [(text(found.labels[at]), shares[0, at], shares[1, at]) for at in [*bins, -1]]
            described.append(
                {
                    "name": text(column.name),
                    "condition": text(found.condition),
                    "effect": found.effect,
                    "selected": found.selected,
                    "rest": found.rest,
                    "bars": bars,
                }
            )
        return described

    @QUESTIONS.add
    def neighbours(self, row: int) -> Neighbours:
        near, lengths = nearest_rows(self.scene.problem.distances, row, _NEIGHBORS)
        names = self.scene.name_texts(near)
        return {"rows": near.tolist(), "names": names, "distances": lengths.tolist()}

    @QUESTIONS.add
    def explain(self, a: int, b: int) -> Explanation:
        result, columns = self.result, []
        if result.problem.table.used:
            parts = result.explain_positions(a, b)[["share", "missing"]].itertuples()
            # A user's function does not tell what each column adds.
            columns = [(text(n), share, bool(gap)) for n, share, gap in parts if np.isfinite(share)]
        distance = result.problem.distances.between(np.array([a]), np.array([b])).item()
        listed, rest = columns[:_MOST_COLUMNS], [share for _, share, _ in columns[_MOST_COLUMNS:]]
        others = [(f"{len(rest):,} other columns", sum(rest), False)] * bool(rest)
        return {
            "distance": None if np.isnan(distance) else distance,
            "drawn": abs(result.points[a] - result.points[b]),
            "columns": listed + others,
            "fromMissing": sum(share for _, share, missing in columns if missing),
        }

    @QUESTIONS.add
    def population(self) -> Population | Absence:
        change = self._work.changes.get(self._generation.number, {})
        return lessons.population(self._generation, self.scene, change)

    @QUESTIONS.add
    def child(self, number: int | None) -> Child | Absence | None:
        return lessons.child(self._generation, self.scene, number)

    @QUESTIONS.add
    def assembly(self) -> Assembly | None:
        return lessons.assembly(self._generation)

    @QUESTIONS.add
    def mds(self) -> bytes:
        return saving.archive(
            self._work, self._generation, self._whole, self._row_changes, self._speed
        )

    @QUESTIONS.add
    def csv(self) -> bytes:
        return as_csv(self.result, self.scene.groups)

    @QUESTIONS.add
    def held(self) -> list[int]:
        return held_columns(self.scene, self._work.view)

    @QUESTIONS.add
    def html(self, more: Sequence[int] = ()) -> bytes:
        return as_html(self.result, self.scene, self._work.view, more, self._selected)

    @QUESTIONS.add
    def code(self) -> str:
        return self._table.code(self.result.recipe, self._work.rows)
