"""What a map's directions, odd rows and groups mean, as pandas objects. `Embedding` has them."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from mdswidget.analysis import naming
from mdswidget.analysis.variables import UNUSABLE, grouping
from mdswidget.run.record import MapRecord
from mdswidget.run.rows import flat_index
lazy from mdswidget.analysis import outliers, separation
lazy from mdswidget.analysis.directions import directions


class Explanations(MapRecord):
    def directions(self, columns: object = None) -> pd.DataFrame:
        """Find which way each column runs on the map, as vegan's `envfit` does.

        Each column is fitted on its own known cells, and a "log" or "rank" column on that scale.

        Parameters
        ----------
        columns : column or list of columns, optional
            The default is all, measured with or not, except identifiers and free text.

        Returns
        -------
        DataFrame
            `column`, `level`, `x`, `y` and the fit `r2`, best first. A numeric or ordinal column
            has one line with no `level`: an arrow of length 1 towards its larger values. A nominal
            column has a line for each `level`: the centre of its rows.

        Examples
        --------
        >>> import mdswidget as mw
        >>> result = mw.embed(mw.datasets.load("penguins"), label="species")
        >>> result.directions("species")["level"].tolist()
        ['Adelie', 'Chinstrap', 'Gentoo']
        """
        every = self.problem.columns
        asked = range(len(every)) if columns is None else self.problem.positions_of(columns)
        found = directions(self.problem, self.points, dict.fromkeys(asked))
        if columns is not None and (lost := set(asked) - {fit.position for fit in found}):
            raise ValueError(f"Column {every[min(lost)].name!r} has no direction: {UNUSABLE}.")
        lines = [
            (every[fit.position].name, level, point.real, point.imag, fit.r2)
            for fit in found
            for level, point in zip(fit.levels or [None], fit.points.tolist(), strict=True)
        ]
        table = pd.DataFrame(lines, columns=["column", "level", "x", "y", "r2"], dtype=object)
        return table.astype(dict.fromkeys(["x", "y", "r2"], np.float64))

    def outliers(self) -> pd.Series:
        """Measure how far each row is from its true neighbours. The map plays no part in it.

        A row is judged by its known cells, so gaps do not raise its score.

        Returns
        -------
        Series
            The mean distance to the ten nearest rows, or past 1,000 rows to the ten nearest of a
            sample of 1,000.

        Examples
        --------
        >>> import mdswidget as mw
        >>> penguins = mw.datasets.load("penguins")
        >>> penguins.loc[7, "body_mass_g"] *= 10
        >>> int(mw.embed(penguins).outliers().idxmax())
        7
        """
        found = outliers.scores(self.problem).copy()
        return pd.Series(found, index=self.problem.frame.index, name="outliers")

    def unusual(self, row: Hashable) -> pd.DataFrame:
        """Find the cells that set one row apart from its true neighbours.

        Parameters
        ----------
        row : index label or identifier

        Returns
        -------
        DataFrame
            For each measured column the row's `value`, what is `usual` among its neighbours, the
            column's `share` of the score in `outliers`, and whether the cell is `missing`. The
            largest share comes first.

        Examples
        --------
        >>> import mdswidget as mw
        >>> penguins = mw.datasets.load("penguins")
        >>> penguins.loc[7, "body_mass_g"] *= 10
        >>> mw.embed(penguins).unusual(7).index[0]
        'body_mass_g'
        """
        return self.unusual_at(naming.row_called(self.problem, row))

    def unusual_at(self, row: int) -> pd.DataFrame:
        """`unusual` for a row given by position."""
        cells, frame = outliers.cells_of(self.problem, row), self.problem.frame
        lines = [
            (
                frame.iat[row, cell.position],
                None if cell.usual_row is None else frame.iat[cell.usual_row, cell.position],
                cell.share,
                cell.missing,
            )
            for cell in cells
        ]
        index = flat_index(self.problem.columns[cell.position].name for cell in cells)
        table = pd.DataFrame(lines, index, ["value", "usual", "share", "missing"], dtype=object)
        return table.astype({"share": np.float64, "missing": bool})

    def separation(self, column: object) -> pd.Series:
        """Test whether groups of rows differ: PERMANOVA on the true distances, as `adonis2` does.

        Parameters
        ----------
        column : column name, or a Series or list with a value for each row
            Labels are groups, and so are numbers that count from 0 or 1 in a Series, a list or a
            `label`. Other numbers get one slope. Rows that have no value are left out.

        Returns
        -------
        Series
            `r2` is the share of the squared distances that is explained, `f` the pseudo-F with
            `df` degrees of freedom, and `p` its p-value by 999 permutations. `rows` is how many
            were tested: past 2,000 a sample, from which `r2` is estimated for all.

        Examples
        --------
        >>> import mdswidget as mw
        >>> found = mw.embed(mw.datasets.load("penguins"), label="species").separation("species")
        >>> found[["r2", "p"]].round(3).tolist()
        [0.324, 0.001]
        """
        kind, values, _ = grouping(self.problem, column)
        if kind == "numeric":
            found = separation.of_slope(self.problem.distances, values)
        else:
            found = separation.of_groups(self.problem.distances, pd.factorize(values)[0])
        return pd.Series(found._asdict(), dtype=np.float64, name="separation")
