"""A finished map."""

import cmath
import math
import os
from dataclasses import dataclass, replace
from typing import Any, Unpack

import numpy as np
import pandas as pd
lazy import altair as alt

from mdswidget._util.cached import cached
from mdswidget._util.progress import Progress
from mdswidget.analysis.diagnostics import Diagnostics
from mdswidget.analysis.explanations import Explanations
from mdswidget.analysis.segmenting import Segmenting
from mdswidget.charts.options import FigureOptions, Values, spells_out_figure
from mdswidget.measure.objectives import STRESS
from mdswidget.run.options import number
from mdswidget.run.record import Recipe, coordinates  # noqa: F401 (old pickles seek Recipe here)
from mdswidget.run.rows import namesakes
from mdswidget.search.large.new_rows import FixedMap
from mdswidget.storage import archive, pickles, read
lazy from mdswidget.charts.display import mimebundle
lazy from mdswidget.charts.figure import checked_figure
lazy from mdswidget.charts.offline import offline
lazy from mdswidget.charts.static import map_chart
lazy from mdswidget.export import file_type, save
lazy from mdswidget.export.code import reproduce
lazy from mdswidget.export.writing import write_whole


@dataclass(frozen=True, eq=False, repr=False)
class Embedding(Diagnostics, Explanations, Segmenting):
    """A table's rows as points in a plane, as `embed` gives them.

    Attributes
    ----------
    stress : float
        The STRESS of `coords`, whichever fitness was minimised.

    Examples
    --------
    >>> import mdswidget as mw
    >>> round(mw.embed(mw.datasets.load("penguins")).stress, 2)
    0.25
    """

    @property
    def history(self) -> pd.DataFrame:
        """A DataFrame of the `best` and the `average` fitness of each `generation`.

        Examples
        --------
        >>> import mdswidget as mw
        >>> mw.embed(mw.datasets.load("cars"), until=2).history["generation"].tolist()
        [0, 1, 2]
        """
        best, average = self.curve.T
        return pd.DataFrame({"generation": np.arange(len(best)), "best": best, "average": average})

    @property
    def columns(self) -> pd.DataFrame:
        """A DataFrame of each column's `kind`, `weight`, `share`, `missing` count and `note`.

        Examples
        --------
        >>> import mdswidget as mw
        >>> mw.embed(mw.datasets.load("penguins")).columns.loc["island", "kind"]
        'nominal'
        """
        return self.problem.report.copy()

    def rotated(self, degrees: float = 0, *, flip: bool = False) -> Embedding:
        """The same map, flipped and then turned.

        Parameters
        ----------
        degrees : float, default 0
            The turn, anticlockwise.
        flip : bool, default False
            Whether to flip left to right first.

        Returns
        -------
        Embedding

        Examples
        --------
        >>> import mdswidget as mw
        >>> turned = mw.embed(mw.datasets.load("penguins")).rotated(90, flip=True)
        """
        angle = math.radians(number("degrees", degrees, float, -360, 360))
        points = (-self.points.conj() if flip else self.points) * cmath.exp(1j * angle)
        call = f"rotated({float(degrees)!r}{', flip=True' if flip else ''})"
        return replace(self, points=points, recipe=self.recipe.then(call))

    def rescaled(self) -> Embedding:
        """The same map, centred and at the scale that gives the least STRESS.

        Returns
        -------
        Embedding

        Examples
        --------
        >>> import mdswidget as mw
        >>> raw = mw.embed(mw.datasets.load("cars"), refine=False, generations=20)
        >>> raw.rescaled().stress < raw.stress
        True
        """
        distances = self.problem.distances
        points, stress = STRESS.at_best_scale(distances, self.points / distances.unit)
        recipe = self.recipe.then("rescaled()")
        return replace(self, points=points * distances.unit, stress=stress, recipe=recipe)

    def transform(self, rows: object) -> pd.DataFrame:
        """Place new rows on the map, which stays as it is.

        A row lands alone as in any batch, and a row of the mapped table gets the place that it has.

        Parameters
        ----------
        rows : table
            Columns go by name. With given distances, each row is its distances to all mapped rows,
            with NaN for those that are unknown.

        Returns
        -------
        DataFrame
            `x` and `y`, with the index of `rows`.

        Examples
        --------
        >>> import mdswidget as mw
        >>> cars = mw.datasets.load("cars")
        >>> mw.embed(cars[:400]).transform(cars[400:]).shape
        (6, 2)
        """
        index, distances = self.problem.distances_of(rows)
        with Progress("row") as bar:
            points = self._fixed.places(
                distances, namesakes(self.problem.frame.index, index), bar.show
            )
        if not np.isfinite(points).all():
            far = index[np.flatnonzero(~np.isfinite(points))[:1]].tolist()[0]
            raise ValueError(f"Row {far!r} lies too far outside the fitted ranges to be placed.")
        return coordinates(points, index)

    @cached
    def _fixed(self) -> FixedMap:
        objective, focused = self.options.objective, bool(self.options.focus)
        supervised = self.options.is_supervised
        objective = STRESS if supervised else objective
        return FixedMap(self.problem.distances, self.points, objective, focused, supervised)

    @spells_out_figure
    def chart(
        self,
        color: Values | None = None,
        names: Values = False,
        columns: object = None,
        **options: Unpack[FigureOptions],
    ) -> "alt.Chart | alt.LayerChart":  # noqa: UP037  The decorator would load Altair to read it.
        """Draw the map with one scale on both axes, binned past 5,000 rows.

        A Series is matched to the rows by its index. Texts never overlap or leave the plot.

        Parameters
        ----------
        color : column, Series, "(segments)", "(unusual)", "(error)" or "(missing cells)"
            The default is the label, or else the segments if their names are shown.
        names : column, Series or bool, default False
            What to write beside the points that have room for it. True is the index.
        columns : list of columns
            For the tooltips, beside the index and the columns that are measured or shown.
        title : str, optional
            The default is the STRESS, and "" leaves out the heading.
        segments : bool, int, column or Series, optional
            Whose names to write on the map: the segments, so many segments, or your own groups.
            By default the segments are named if the grouping is clear.
        arrows : bool or list of columns, optional
            Arrows for numeric columns and centres for labels, as in `directions`. True takes the
            few that the map reflects best, of the columns that are measured or shown.
        outlines : bool, column, Series or "(segments)", optional
            The groups to draw loops around. True is the groups of the colours.
        width, height : int, default 420
            The plot's size in pixels, of which 72 make an inch.
        dpi : float, default 144
            The resolution of a PNG; for a chart, of the one that its menu saves.

        Returns
        -------
        Altair chart

        Examples
        --------
        >>> import mdswidget as mw
        >>> result = mw.embed(mw.datasets.load("penguins"), label="species")
        >>> chart = result.chart("island", title="Penguins", arrows=True, outlines=True)
        """
        return offline(map_chart(self, checked_figure(self, color, names, columns, options)))

    @spells_out_figure
    def save(
        self,
        path: str | os.PathLike[str],
        color: Values | None = None,
        columns: object = None,
        *,
        names: Values | None = None,
        **options: Unpack[FigureOptions],
    ) -> None:
        """Write the map to a file. A failure leaves an existing file whole.

        Parameters
        ----------
        path : str or path
            Its ending chooses what is written. `.mds` is the map with its whole table, for
            `mdswidget.load`. `.html` is a page, `.png`, `.svg` and `.pdf` are pictures, and `.csv`
            is the table with the coordinates. A keyword that does not apply to it is an error.
        color, names, title, segments, arrows, outlines
            As in `chart`, for a page or a picture.
        columns : list of column names, optional
            What a page holds besides the index and the columns that are measured or shown.
        width, height, dpi
            As in `chart`, for a picture. Only a PNG has a `dpi`.

        Returns
        -------
        None

        Examples
        --------
        >>> import pathlib, tempfile
        >>> import mdswidget as mw
        >>> result = mw.embed(mw.datasets.load("penguins"), label="species", progress=False)
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     result.save(pathlib.Path(folder, "penguins.mds"))
        ...     len(mw.load(pathlib.Path(folder, "penguins.mds")).coords)
        344
        """
        if file_type(path, color=color, columns=columns, names=names, **options) == ".mds":
            write_whole(path, archive(self))
        else:
            save(self, path, color, columns, names, options)

    def code(self, table: str = "table") -> str:
        """Python that makes this very map again.

        Parameters
        ----------
        table : str, default "table"
            The name of the table in that code.

        Returns
        -------
        str

        Examples
        --------
        >>> import mdswidget as mw
        >>> mw.embed(mw.datasets.load("cars"), seed=3).code("cars").splitlines()[-1]
        'result = mw.embed(cars, seed=3)'
        """
        return reproduce(self.recipe, table)

    def __repr__(self) -> str:
        how = ", supervised by its label" * self.options.is_supervised
        about = "≈" if self.stress_is_estimate else ""
        ordinal = f"stress-1 {self.fitness:.4f}, " if self.options.is_ordinal else ""
        figures = f"{ordinal}STRESS {about}{self.stress:.4f}"
        return f"<Embedding of {self.problem.size:,} rows, {figures}{how}>"

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        return mimebundle(self)

    def _repr_html_(self) -> str:
        return str(self._repr_mimebundle_()["text/html"])

    def __getstate__(self) -> dict[str, Any]:
        return pickles.state_of(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(pickles.fields_from(state))


def load(path: str | os.PathLike[str]) -> Embedding:
    """Open a map that was saved as a `.mds` file. Opening one runs no code from it.

    Parameters
    ----------
    path : str or path
        A file that `Embedding.save` or `MDSWidget.save` wrote.

    Returns
    -------
    Embedding
        The map as it was saved, with its table, options and history.

    Raises
    ------
    ValueError
        If the file is damaged, too large, of another kind or from a newer mdswidget.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> import mdswidget as mw
    >>> result = mw.embed(mw.datasets.load("penguins"), label="species", progress=False)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     result.save(pathlib.Path(folder, "penguins.mds"))
    ...     loaded = mw.load(pathlib.Path(folder, "penguins.mds"))
    >>> loaded.coords.equals(result.coords)
    True
    """
    return Embedding(**vars(read(path)[0]))
