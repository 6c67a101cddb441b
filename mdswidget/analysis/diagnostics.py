"""The questions that a map answers about itself, each as a pandas object. `Embedding` has them."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from mdswidget._util import limits
from mdswidget._util.arrays import Floats, Rows
from mdswidget._util.cached import cached
from mdswidget.analysis import errors, naming, neighbors, order
from mdswidget.run.guides import supervisor
from mdswidget.run.options import number
from mdswidget.run.record import MapRecord
from mdswidget.run.rows import flat_index, positions_of
from mdswidget.table import Column
lazy from mdswidget.analysis import chance, verdict
lazy from mdswidget.analysis.bins import binned
lazy from mdswidget.analysis.contrast import Contrast, contrast
lazy from mdswidget.analysis.relation import relation_in
lazy from mdswidget.analysis.segments import segments_of

_REFLECTION_PAIRS = 60_000


class Diagnostics(MapRecord):
    @property
    def point_stress(self) -> pd.Series:
        """A Series of each row's error. The mean of their squares is the square of the STRESS.

        On an ordinal map the error is that against the step function, and adds up to stress-1.

        Examples
        --------
        >>> import mdswidget as mw
        >>> worst = mw.embed(mw.datasets.load("penguins")).point_stress.nlargest(5)
        """
        values = errors.point_stress(
            self.problem.distances, self.points, ordinal=self.options.is_ordinal
        )
        return pd.Series(values, index=self.problem.frame.index, name="point_stress")

    def neighbors(self, row: Hashable, k: int = 5) -> pd.DataFrame:
        """Find the rows that are truly nearest to one.

        Parameters
        ----------
        row : index label, or a value of the table's identifier
        k : int, default 5
            How many.

        Returns
        -------
        DataFrame
            Their `distance` and their `map_distance`, the nearest first. If the index merely
            numbers the rows and the table has an identifier, that column leads.

        Examples
        --------
        >>> import mdswidget as mw
        >>> mw.embed(mw.datasets.load("penguins")).neighbors(0, k=2).index.tolist()
        [5, 13]
        """
        position = naming.row_called(self.problem, row)
        count = number("k", k, int, 1, np.inf)
        near, true = neighbors.nearest_rows(self.problem.distances, position, count)
        drawn = np.abs(self.points[near] - self.points[position])
        index = self.problem.frame.index[near]
        table = pd.DataFrame({"distance": true, "map_distance": drawn}, index=index)
        return naming.with_identifier(table, self.problem, near)

    def explain(self, a: Hashable, b: Hashable) -> pd.DataFrame:
        """Split the distance between two rows by column.

        Parameters
        ----------
        a, b : index label, or a value of the table's identifier

        Returns
        -------
        DataFrame
            Each column's two cells, their `difference`, its `share`, and whether one is `missing`.

        Examples
        --------
        >>> import mdswidget as mw
        >>> largest = mw.embed(mw.datasets.load("penguins")).explain(0, 200).head(3)
        """
        return self.explain_positions(
            naming.row_called(self.problem, a), naming.row_called(self.problem, b)
        )

    def explain_positions(self, a: int, b: int) -> pd.DataFrame:
        """`explain` for rows given by position."""
        distances, ends = self.problem.by_columns("Explaining a distance"), np.array([[a], [b]])
        used = self.problem.table.used
        gaps = np.concatenate([distances.differences(at, *ends) for at in range(len(used))])
        shares = distances.shares((a, b))
        cells = self.problem.frame.iloc[[a, b], self.problem.used_positions].to_numpy(object)
        names = flat_index(column.name for column in used)
        table = pd.DataFrame(cells.T, names, ["a", "b"], dtype=object)
        table = table.assign(difference=gaps, share=shares, missing=np.isnan(gaps))
        return table.sort_values("share", ascending=False, kind="stable")

    def shepard(self, pairs: int = 2_000) -> pd.DataFrame:
        """Set true distances against those on the map.

        Parameters
        ----------
        pairs : int, default 2,000
            The size of the sample, if there are more pairs than this.

        Returns
        -------
        DataFrame
            The rows `a` and `b`, their `distance` and their `map_distance`. Where `neighbors`
            shows an identifier such as `id`, `a_id` and `b_id` follow the rows. An ordinal map
            adds `fitted`, the pair's value on the best monotone function of the distances.

        Examples
        --------
        >>> import mdswidget as mw
        >>> mw.embed(mw.datasets.load("penguins")).shepard(100).shape
        (100, 4)
        """
        count = number("pairs", pairs, int, 1, limits.SHEPARD_PAIRS)
        chosen = errors.known_pairs(self.problem.distances, count)
        index = self.problem.frame.index.to_flat_index()
        true, drawn = self.pair_distances(chosen)
        ends = {"a": index[chosen.first], "b": index[chosen.second]}
        table = pd.DataFrame({**ends, "distance": true, "map_distance": drawn})
        if self.options.is_ordinal:
            table["fitted"] = order.fitted(self, true, drawn)
        table = naming.with_identifier(table, self.problem, chosen.second, 2, "b_")
        return naming.with_identifier(table, self.problem, chosen.first, 2, "a_")

    def pair_distances(self, pairs: errors.SomePairs) -> tuple[Floats, Floats]:
        """The true and the drawn distances of pairs given by position."""
        drawn = np.abs(self.points[pairs.first] - self.points[pairs.second])
        return self.problem.distances.within(*pairs), drawn

    def neighbors_kept(self, k: int = 10) -> pd.DataFrame:
        """Measure how well the map keeps each row's nearest rows near.

        Parameters
        ----------
        k : int, default 10
            How many neighbours count.

        Returns
        -------
        DataFrame
            The share `kept` for each row, or past 2,000 rows for a sample.

        Examples
        --------
        >>> import mdswidget as mw
        >>> mean = mw.embed(mw.datasets.load("penguins")).neighbors_kept(5)["kept"].mean()
        """
        count = number("k", k, int, 1, limits.NEIGHBORS)
        rows, kept = neighbors.kept_neighbors(self.problem.distances, self.points, count)
        return pd.DataFrame({"kept": kept}, index=self.problem.frame.index[rows])

    def reflected(self) -> pd.DataFrame:
        """Find the columns that the map reflects.

        Returns
        -------
        DataFrame
            The `correlation` of each column's differences with the distances on the map.

        Examples
        --------
        >>> import mdswidget as mw
        >>> mw.embed(mw.datasets.load("penguins")).reflected().index[0]
        'island'
        """
        distances = self.problem.by_columns("Finding what the map reflects")
        pairs = errors.some_pairs(self.problem.size, _REFLECTION_PAIRS)
        values = errors.reflection(distances, self.points, pairs)
        names = flat_index(column.name for column in self.problem.table.used)
        table = pd.DataFrame({"correlation": values}, index=names)
        return table.sort_values("correlation", ascending=False, kind="stable")

    def baseline(self) -> pd.DataFrame:
        """Compare a short search on the table with the same on shuffled columns.

        Returns
        -------
        DataFrame
            Each search's `stress`, whether the known cells were `shuffled`, and its `rows`.

        Examples
        --------
        >>> import mdswidget as mw
        >>> mw.embed(mw.datasets.load("penguins")).baseline()["shuffled"].tolist()
        [False, True, True, True, True, True, True]
        """
        stress, shuffled = chance.against_shuffles(self.problem), [False] + [True] * chance.SHUFFLES
        rows = min(self.problem.size, chance.SAMPLED_ROWS)
        return pd.DataFrame({"shuffled": shuffled, "stress": stress, "rows": rows})

    def evidence(self) -> pd.Series:
        """The figures by which to judge the map. docs/evidence.md explains each.

        Returns
        -------
        Series
            `relation` is "none", "weak" or "strong", with its `p_value`, the closest `pair` of
            columns and that pair's `strength`; given distances have none of these. `grouping` is
            "none", "weak" or "clear". Then come `stress`, `neighbors_kept`, and `from_gaps`, the
            share of the distance that rests on missing cells.

        Examples
        --------
        >>> import mdswidget as mw
        >>> mw.embed(mw.datasets.load("penguins")).evidence()["relation"]
        'strong'
        """
        relation = relation_in(self.problem)
        pair, strength = relation.pairs[0] if relation and relation.pairs else (None, np.nan)
        segments = segments_of(self.problem)
        facts = {
            "relation": relation.grade if relation else None,
            "p_value": relation.p_value if relation else np.nan,
            "pair": pair,
            "strength": strength,
            "grouping": segments.grade if segments.sought else None,
            "stress": self.stress,
            "neighbors_kept": self._share_kept,
            "from_gaps": self.problem.distances.share_from_gaps,
        }
        return pd.Series(facts, dtype=object, name="evidence")

    def verdict(self) -> str:
        """Say how far to trust this map.

        Returns
        -------
        str
            A few plain sentences.

        Examples
        --------
        >>> import mdswidget as mw
        >>> sentences = mw.embed(mw.datasets.load("penguins")).verdict()
        """
        is_heom = self.options.metric == "heom"
        focus = self.options.focus if self.options.can_focus else None
        count = min(neighbors.KEPT, self.problem.size - 1)
        sentences = [
            verdict.on_supervision(
                supervisor(self.options, self.problem), self.options.supervision
            ),
            verdict.on_relation(relation_in(self.problem)),
            verdict.on_groups(segments_of(self.problem)),
            order.on_order(self)
            if self.options.is_ordinal
            else verdict.on_fit(self.stress, chance.stress_within_reach(self)),
            verdict.on_neighbors(self._share_kept, count, focus, self.stress),
            verdict.on_unknown_pairs(self.problem.distances),
            verdict.on_gaps(self.problem.distances.share_from_gaps, pushed_outward=is_heom),
        ]
        return " ".join(filter(None, sentences))

    @cached
    def _share_kept(self) -> float:
        return neighbors.share_kept(self.problem.distances, self.points)

    def contrast(self, rows: object) -> pd.DataFrame:
        """Find what sets some rows apart from the rest.

        Parameters
        ----------
        rows : index labels or mask

        Returns
        -------
        DataFrame
            For each column, the `condition` that marks the rows best, its share in the `selected`
            rows and in the `rest`, and the gap as `effect`. The largest effect comes first.

        Examples
        --------
        >>> import mdswidget as mw
        >>> penguins = mw.datasets.load("penguins")
        >>> mw.embed(penguins).contrast(penguins["species"] == "Gentoo").index[0]
        'species'
        """
        ranked = self.contrasts(positions_of(self.problem.frame.index, rows))
        facts = ["effect", "condition", "selected", "rest"]
        lines = [[getattr(found, fact) for fact in facts] for _, found in ranked]
        return pd.DataFrame(lines, flat_index(column.name for column, _ in ranked), facts)

    def distribution(self, rows: object, column: Hashable) -> pd.DataFrame:
        """Compare one column between some rows and the rest.

        Parameters
        ----------
        rows : index labels or mask
        column : column name

        Returns
        -------
        DataFrame
            The shares by bin, missing cells included, in the `selected` rows and the `rest`.

        Examples
        --------
        >>> import mdswidget as mw
        >>> shares = mw.embed(mw.datasets.load("penguins")).distribution([0, 1, 2], "island")
        """
        found = self._contrast(
            self.problem.position_of(column), positions_of(self.problem.frame.index, rows)
        )
        shares = {"selected": found.selected_shares, "rest": found.rest_shares}
        return pd.DataFrame(shares, index=found.labels)

    def contrasts(self, positions: Rows) -> list[tuple[Column, Contrast]]:
        """`contrast` and `distribution` together, for rows given by position."""
        columns = self.problem.columns
        found = [(column, self._contrast(at, positions)) for at, column in enumerate(columns)]
        return sorted(found, key=lambda entry: (-entry[1].effect, entry[1].parts))

    def _contrast(self, place: int, positions: Rows) -> Contrast:
        if not 0 < len(positions) < self.problem.size:
            raise ValueError("A contrast needs some rows selected and some left over.")
        return contrast(binned(self.problem.columns[place]), positions)
