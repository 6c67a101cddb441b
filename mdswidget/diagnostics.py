"""The questions that a map answers about itself, each as a pandas object. `Embedding` has them."""

from collections.abc import Hashable, Sequence
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from mdswidget import limits
from mdswidget.analysis import chance, errors, neighbors
from mdswidget.analysis.contrast import Bins, Contrast, binned, contrast
from mdswidget.analysis.text import text
from mdswidget.arrays import Floats, Points, Rows
from mdswidget.options import Options, number
from mdswidget.problem import Problem
from mdswidget.table import Column

_REFLECTION_PAIRS = 60_000
_SPLITTING_LABELS = 10

# Neither depends on the map, so all the generations of a run share them.
_chances: WeakKeyDictionary[Problem, chance.Chance] = WeakKeyDictionary()
_bins: WeakKeyDictionary[Column, Bins] = WeakKeyDictionary()


class Diagnostics:
    problem: Problem
    points: Points
    stress: float

    @property
    def point_stress(self) -> pd.Series:
        """Each row's error. The mean of their squares is the square of the STRESS."""
        values = errors.point_stress(self.problem.distances, self.points)
        return pd.Series(values, index=self.problem.frame.index, name="point_stress")

    def neighbors(self, row: Hashable, k: int = 5) -> pd.DataFrame:
        """The rows truly nearest to one, with their `distance` and their `map_distance`."""
        position = self.problem.row_of(row)
        count = number("k", k, int, 1, np.inf)
        near, true = neighbors.nearest_rows(self.problem.distances, position, count)
        drawn = np.abs(self.points[near] - self.points[position])
        index = self.problem.frame.index[near]
        return pd.DataFrame({"distance": true, "map_distance": drawn}, index=index)

    def explain(self, a: Hashable, b: Hashable) -> pd.DataFrame:
        """Each column's `share` of the distance between two rows, and if a cell is `missing`."""
        return self.explain_positions(self.problem.row_of(a), self.problem.row_of(b))

    def explain_positions(self, a: int, b: int) -> pd.DataFrame:
        """`explain` for rows given by position."""
        used, distances = self.problem.by_columns("Explaining a distance")
        gaps, shares = errors.breakdown(distances, a, b)
        cells = self.problem.frame.iloc[[a, b], self.problem.used_positions].to_numpy(object)
        table = pd.DataFrame(cells.T, _names(used), ["a", "b"], dtype=object)
        table = table.assign(difference=gaps, share=shares, missing=np.isnan(gaps))
        return table.sort_values("share", ascending=False, kind="stable")

    def shepard(self, pairs: int = 2_000) -> pd.DataFrame:
        """True against drawn distances, for all pairs of rows or for a sample of this many."""
        count = number("pairs", pairs, int, 1, limits.SHEPARD_PAIRS)
        chosen = errors.some_pairs(self.problem.size, count)
        index = self.problem.frame.index.to_flat_index()
        true, drawn = self.pair_distances(chosen)
        ends = {"a": index[chosen.first], "b": index[chosen.second]}
        return pd.DataFrame({**ends, "distance": true, "map_distance": drawn})

    def pair_distances(self, pairs: errors.SomePairs) -> tuple[Floats, Floats]:
        """The true and the drawn distances of pairs given by position."""
        drawn = np.abs(self.points[pairs.first] - self.points[pairs.second])
        return errors.true_distances(self.problem.distances, pairs), drawn

    def neighbors_kept(self, k: int = 10) -> pd.DataFrame:
        """The share `kept` of each row's k true nearest rows. Past 2,000 rows, of a sample."""
        count = number("k", k, int, 1, limits.NEIGHBORS)
        rows, kept = neighbors.kept_neighbors(self.problem.distances, self.points, count)
        return pd.DataFrame({"kept": kept}, index=self.problem.frame.index[rows])

    def reflected(self) -> pd.DataFrame:
        """The `correlation` of each column's differences with the distances on the map."""
        used, distances = self.problem.by_columns("Finding what the map reflects")
        pairs = errors.some_pairs(self.problem.size, _REFLECTION_PAIRS)
        values = errors.reflection(distances, self.points, pairs)
        table = pd.DataFrame({"correlation": values}, index=_names(used))
        return table.sort_values("correlation", ascending=False, kind="stable")

    def _chance(self) -> chance.Chance:
        if self.problem not in _chances:
            _, distances = self.problem.by_columns("Shuffling")
            settings = Options(generations=5).settings()
            _chances[self.problem] = chance.against_chance(distances, settings)
        return _chances[self.problem]

    def baseline(self) -> pd.DataFrame:
        """The `stress` reached on the table as it is, and with each column `shuffled`."""
        found = self._chance()
        shuffled = [False] + [True] * len(found.shuffled)
        stress = [found.table, *found.shuffled]
        return pd.DataFrame({"shuffled": shuffled, "stress": stress, "rows": found.rows})

    def verdict(self) -> str:
        """How far to trust this map, in plain words."""
        found, shares = self._chance(), self.problem.report["share"].to_numpy()
        splitting = [
            index
            for index in np.argsort(-shares, kind="stable")
            if (column := self.problem.columns[index]).kind == "nominal"
            and len(column.levels) <= _SPLITTING_LABELS
            and shares[index] > 0
        ]
        names = [text(self.problem.columns[index].name, 30) for index in splitting]
        return chance.verdict(found, self.stress, names if shares[splitting].sum() > 0.3 else [])

    def contrast(self, rows: object) -> pd.DataFrame:
        """What sets some rows (labels or a mask) apart from the rest, the largest `effect` first.

        For each column: the `condition` that marks the rows best, and its share in the `selected`
        rows and in the `rest`. The effect is the gap between the two.
        """
        ranked = self.contrasts(self.problem.rows_of(rows))
        facts = ["effect", "condition", "selected", "rest"]
        lines = [[getattr(found, fact) for fact in facts] for _, found in ranked]
        return pd.DataFrame(lines, columns=facts, index=_names([column for column, _ in ranked]))

    def distribution(self, rows: object, column: Hashable) -> pd.DataFrame:
        """One column's shares by bin, missing included, in the `selected` rows and the `rest`."""
        chosen = self.problem.columns[self.problem.position_of(column)]
        found = self._contrast(chosen, self.problem.rows_of(rows))
        shares = {"selected": found.selected_shares, "rest": found.rest_shares}
        return pd.DataFrame(shares, index=found.labels)

    def contrasts(self, positions: Rows) -> list[tuple[Column, Contrast]]:
        """`contrast` and `distribution` together, for rows given by position."""
        found = [(column, self._contrast(column, positions)) for column in self.problem.columns]
        return sorted(found, key=lambda entry: -entry[1].effect)

    def _contrast(self, column: Column, positions: Rows) -> Contrast:
        if not 0 < len(positions) < self.problem.size:
            raise ValueError("A contrast needs some rows selected and some left over.")
        if column not in _bins:
            _bins[column] = binned(column.view())
        return contrast(_bins[column], positions)


def _names(columns: Sequence[Column]) -> pd.Index:
    names = [column.name for column in columns]
    index: pd.Index = pd.Index(names, dtype=object, tupleize_cols=False)
    return index
