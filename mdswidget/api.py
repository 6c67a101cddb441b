"""The public functions."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import Literal, Unpack, get_args

import numpy as np
import pandas as pd

from mdswidget._util.arrays import Floats, as_points
from mdswidget._util.progress import Progress
from mdswidget._util.suggest import unknown
from mdswidget.embedding import Embedding
from mdswidget.generation import Generation
from mdswidget.measure.objectives import STRESS
from mdswidget.measure.vector.scoring import ERROR
from mdswidget.run.changes import Setup
from mdswidget.run.inputs import read_problem
from mdswidget.run.matrices import as_distances, ids, read_square, tidied
from mdswidget.run.matrices.grid import require_small
from mdswidget.run.matrices.halves import Triangle
from mdswidget.run.matrices.numbers import floats
from mdswidget.run.options import (
    OBJECTIVES,
    Changes,
    MapOptions,
    Options,
    checked_changes,
    number,
    spells_out_options,
)

_KEYWORDS = ("changes", "until", "progress")
StressKind = Literal["stress", "sstress", "ordinal", "mse"]


@spells_out_options
def evolve(
    table: object,
    *,
    changes: Changes | None = None,
    until: int | None = None,
    **options: Unpack[MapOptions],
) -> Iterator[Generation]:
    """Map a table one generation at a time. Stop whenever you like.

    Parameters
    ----------
    table, changes, until, **options
        As in `embed`. The table is read, and the options are checked, at the call.

    Returns
    -------
    iterator of Generation
        From number 0.

    Examples
    --------
    >>> import mdswidget as mw
    >>> [generation.number for generation in mw.evolve(mw.datasets.load("cars"), until=3)]
    [0, 1, 2, 3]
    """
    chosen = Options().changed(options, _KEYWORDS)
    planned = checked_changes(changes, chosen)
    stop = None if until is None else number("until", until, int, 0, math.inf) + 1
    chosen, problem = Setup(*read_problem(table, chosen)).checked()

    def generations() -> Iterator[Generation]:
        for generation in Generation.first(problem, chosen).onward(planned):
            yield generation
        if max(planned, default=0) > generation.number:
            raise ValueError(
                f"There is a change at generation {max(planned)}, "
                f"but the run ends at generation {generation.number}."
            )

    return islice(generations(), stop)


@spells_out_options
def embed(
    table: object,
    *,
    changes: Changes | None = None,
    until: int | None = None,
    progress: bool = True,
    **options: Unpack[MapOptions],
) -> Embedding:
    """Map a table of mixed, incomplete data, so that distances on the map follow those in it.

    None gives any option its default. A second default is the one for `refine=False`.

    Parameters
    ----------
    table : pandas or Polars DataFrame, 2-D array, or path of a file
        The rows to map, or their distances in any form that `read_matrix` takes.
        It is never modified.
    changes : list of (generation, {option: value})
        Options to apply after those generations, as when a run is steered in the widget.
    until : int
        The generation to stop at.
    progress : bool, default True
        Whether a long call shows a progress bar.
    label : column, or list of columns
        Kept out of the distances. The first gives the colour. With given distances, a Series or
        a DataFrame of facts about the rows, matched by id.
    columns : list of columns, default all
        Measure with only these. The others stay for colour and explanation.
    kinds : {column: kind}
        "numeric", "log", "rank", "nominal", "ignore", or a list of levels in order.
    missing : {column: list}
        Further values that mean missing.
    weights : {column: float} or "balanced", default 1 each
        "balanced" gives the columns equal shares of the distance, but less to one that varies in
        only a few rows.
    metric : str or function
        The default is "mixed", unless the table is plainly a matrix of distances: "precomputed".
        "heom" and "gower" also take columns of any kind. "euclidean", "manhattan", "cosine",
        "braycurtis", "jaccard" and a function of two arrays take the numeric ones, unscaled.
    similarity : {"1-s", "1-abs(s)", "max-s", "sqrt"}
        Says that the input is a matrix of similarities s, and how they become distances.
    method : str, default "auto"
        "agp", "agpg", or "auto" to choose between them by size. The rivals are "mdscal", "smacof",
        "classical", "isomap", "lle", "fastmap", "hypermap", "tsne" and the supervised "smds".
    refine : bool, default True
        False runs AGP or AGPG as in the thesis.
    fitness : {"stress", "sstress", "ordinal"}, default "stress"
        What AGP and AGPG minimise. "ordinal" is Kruskal's stress-1, for non-metric MDS: only the
        order of the distances counts. It takes up to 5,000 rows.
    focus : float, default 0
        From 0, which keeps distances best, to 1, which keeps neighbours best. Try 0.5.
    init : Embedding, or DataFrame of x and y
        A map to start from and stay near. Its rows are matched to the table's by index, or by
        an identifier column of both if that shows them to have been numbered afresh.
    population : int, default 8 or 20
        The number of maps in a generation.
    elite : int, default half the population
        The number of maps that survive unchanged.
    mutation_rate : float, default 1
        The chance, from 0 to 1, that a child mutates.
    mutation_radius : float, default 0.1
        How far a mutation moves its first point, where 1 is the range of a numeric column.
    generations : int, default 12 or 3,000
        The generations of AGP; in AGPG, of the skeleton or of each group.
    group_size : int, default 500 or 100
        The rows in AGPG's skeleton, or the most in a group.
    neighbors : int, default 10
        The neighbours of each row in ISOMAP and LLE.
    supervision : float, default 0.5
        From 0 to 1: how much SMDS heeds the label, which has two classes or an order.
    seed : int, default 0
        One seed gives one map.

    Returns
    -------
    Embedding
        The map, with its `coords` and `stress`.

    Examples
    --------
    >>> import mdswidget as mw
    >>> result = mw.embed(mw.datasets.load("penguins"), label="species")
    >>> result.coords.shape, round(result.stress, 2)
    ((344, 2), 0.24)
    """
    with Progress("generation", wanted=progress) as bar:
        for generation in evolve(table, changes=changes, until=until, **options):
            bar.show(generation.number, generation.number + generation.remaining)
        result = generation.result
    generation.release()
    return result


@spells_out_options
def distances(table: object, **options: Unpack[MapOptions]) -> Floats:
    """The distances that a map of this table would follow.

    Parameters
    ----------
    table, **options
        As in `embed`.

    Returns
    -------
    ndarray
        A square matrix, in the order of the rows.

    Examples
    --------
    >>> import mdswidget as mw
    >>> mw.distances(mw.datasets.load("cars"), metric="gower").shape
    (406, 406)
    """
    chosen = Options().changed(options)
    if chosen.metric != "precomputed" and (shape := getattr(table, "shape", None)):
        require_small(shape[0])
    _, problem = read_problem(table, chosen)
    require_small(problem.size)
    return problem.distances.square()


def read_matrix(
    source: object, *, similarity: str | None = None, triangle: Triangle | None = None
) -> pd.DataFrame:
    """Arrange distances as a symmetric square, to look at, mend or cut before they are mapped.

    `embed` reads the same forms by itself.

    Parameters
    ----------
    source : DataFrame, array, sparse matrix, or path of a file
        A square, a triangle, a condensed vector or a list of pairs. A file may also be in the
        format of PHYLIP, MEGA or PLINK.
    similarity : {"1-s", "1-abs(s)", "max-s", "sqrt"}
        How to convert similarities, as in `embed`.
    triangle : {"lower", "upper", "both"}
        The half to use, or "both" for their mean however much they differ.

    Returns
    -------
    DataFrame
        With the ids as its index and its columns, and NaN for an unknown pair.

    Examples
    --------
    >>> import mdswidget as mw
    >>> mw.read_matrix([("a", "b", 3), ("a", "c", 4), ("b", "c", 5)]).loc["c"].tolist()
    [4.0, 5.0, 0.0]
    """
    if triangle not in (None, *get_args(Triangle)):
        raise ValueError(unknown("triangle", triangle, get_args(Triangle)))
    similarity = Options().changed({"similarity": similarity}).similarity
    square, _ = tidied(read_square(source), similarity, triangle)
    return pd.DataFrame(
        square.values,
        square.index,
        square.index.set_names([None] * square.index.nlevels),
        copy=False,
    )


def stress(distances: object, coords: object, kind: StressKind = "stress") -> float:
    """Score any map as it stands, without rescaling it.

    Parameters
    ----------
    distances : matrix
        The true distances, in any form that `read_matrix` takes. Unknown pairs are left out.
    coords : DataFrame or array
        An x and a y for each row: by id if a DataFrame's index holds the matrix's, else by order.
    kind : {"stress", "sstress", "ordinal", "mse"}, default "stress"
        The measure of error. "ordinal" is Kruskal's stress-1.

    Returns
    -------
    float
        0 for a perfect map.

    Examples
    --------
    >>> import mdswidget as mw
    >>> round(mw.stress([[0, 3], [3, 0]], [[0, 0], [4, 0]]), 3)
    0.25
    """
    if kind not in get_args(StressKind):
        raise ValueError(unknown("kind", kind, get_args(StressKind)))
    square = tidied(read_square(distances))[0]
    given = as_distances(square)
    if isinstance(coords, pd.DataFrame) and {"x", "y"} <= set(coords.columns):
        coords = coords[["x", "y"]]
    if isinstance(coords, pd.DataFrame) and square.is_named and not ids.are_counts(coords.index):
        order = ids.positions(square.index, coords.index)
        if np.array_equal(np.sort(order), np.arange(len(coords))):
            coords = coords.iloc[order]
    xy = floats(coords, "The coordinates")
    if not np.isfinite(xy).all():
        raise ValueError("The coordinates must be finite.")
    if xy.shape != (given.size, 2):
        raise ValueError(
            f"The coordinates must be an x and a y for each of the {given.size} rows, "
            f"but have the shape {xy.shape}."
        )
    points, rows = as_points(xy / given.unit), np.arange(given.size)
    if kind == "ordinal":
        return OBJECTIVES[kind].value(given, points)
    fit = OBJECTIVES.get(kind, STRESS).fit(given.pairs(rows, rows, np.float64), points, points)
    if kind == "mse":
        return float(fit.sums[ERROR].sum()) / 2 / given.size * given.unit * given.unit
    return fit.value(rescaled=False)
