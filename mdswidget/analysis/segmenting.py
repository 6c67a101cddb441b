"""The questions about a table's groups of rows, each as a pandas object. `Embedding` has them."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from mdswidget.run.record import MapRecord
from mdswidget.run.rows import by_some_rows
lazy from mdswidget.analysis import verdict
lazy from mdswidget.analysis.segments import segments_of
lazy from mdswidget.analysis.segments.profile import groups_in, profile_of


class Segmenting(MapRecord):
    def segments(self, k: int | None = None) -> pd.Series:
        """Find and name the groups of similar rows, on the true distances and not on the map.

        Where `evidence()["grouping"]` is "none", they are only cuts through one cloud.

        Parameters
        ----------
        k : int, optional
            How many, up to 50. By default the number is chosen, up to 10.

        Returns
        -------
        Series
            The name of each row's segment. It is categorical, with the largest segment first.

        Examples
        --------
        >>> import mdswidget as mw
        >>> segments = mw.embed(mw.datasets.load("penguins"), label="species").segments()
        >>> segments[152]
        'Gentoo · female · low bill_depth_mm'
        """
        found = segments_of(self.problem, k).required()
        named = pd.Categorical.from_codes(found.codes.copy(), pd.Index(found.names))
        return pd.Series(named, index=self.problem.frame.index, name="segment")

    def profile(self, groups: Any = None) -> pd.DataFrame:
        """Sum up each segment, or each of some other groups of rows.

        Parameters
        ----------
        groups : column name or Series, optional
            A Series is matched by its index. A row that it lacks, or whose value is missing,
            is in no group.

        Returns
        -------
        DataFrame
            A row for each group: its `size`, its `share` of the table, the index label of its most
            `typical` row, and each column's median, or its commonest label with that one's share.

        Examples
        --------
        >>> import mdswidget as mw
        >>> result = mw.embed(mw.datasets.load("penguins"), label="species")
        >>> result.profile("species")["body_mass_g"].to_dict()
        {'Adelie': 3700.0, 'Chinstrap': 3700.0, 'Gentoo': 5000.0}
        """
        problem = self.problem
        if groups is None:
            groups = self.segments()
        elif isinstance(groups, pd.DataFrame | Mapping):
            raise TypeError(
                "groups is the name of one column, or a Series with a value for each row."
            )
        elif isinstance(groups, tuple) or not pd.api.types.is_list_like(groups):
            groups = groups_in(problem, problem.position_of(groups))
        else:
            groups = by_some_rows(groups, problem.frame.index, "groups")
        kinds = self.options.kinds or {}
        ignored = [
            name for name, kind in kinds.items() if isinstance(kind, str) and kind == "ignore"
        ]
        return profile_of(problem, groups, problem.positions_of(ignored))

    def headline(self) -> str:
        """Say what was found in the table.

        Returns
        -------
        str
            One short sentence, and a second if the map has clumps that the segments ignore.

        Examples
        --------
        >>> import mdswidget as mw
        >>> mw.embed(mw.datasets.load("penguins"), label="species").headline()
        '10 clear segments, set apart mainly by island and sex.'
        """
        return verdict.headline(segments_of(self.problem))
