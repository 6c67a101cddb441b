"""Several methods on one table."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
import pandas as pd
lazy import altair as alt

from mdswidget._util.progress import Progress
from mdswidget._util.threads import CancelledError
from mdswidget.analysis.neighbors import share_kept
from mdswidget.embedding import Embedding
from mdswidget.generation import Generation
from mdswidget.run.changes import Setup
from mdswidget.run.guides import label_ranks
from mdswidget.run.inputs import read_problem
from mdswidget.run.options import Method, Options, OptionsButMethod, spells_out_options
from mdswidget.run.problem import Problem
from mdswidget.search import methods as search
from mdswidget.search.align import best_motion
lazy from mdswidget.charts.offline import offline
lazy from mdswidget.charts.options import Size
lazy from mdswidget.charts.static import comparison_chart
lazy from mdswidget.widget.comparison import display_in_ipython, mimebundle

_WORTH_REPEATING = 2  # seconds
_warm: set[object] = set()


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """The maps of one table by several methods, as `compare` gives them.

    Attributes
    ----------
    scores : DataFrame
        Each method's `stress`, `neighbors_kept` (of ten), `seconds` and `error`. With
        `fitness="ordinal"`, `fitness` is the stress-1 of each map.
    embeddings : {method: Embedding}
        The maps of those that succeeded, turned and flipped to match the first.

    Examples
    --------
    >>> import mdswidget as mw
    >>> list(mw.compare(mw.datasets.load("cars"), ["agp", "classical"]).embeddings)
    ['agp', 'classical']
    """

    scores: pd.DataFrame
    embeddings: dict[str, Embedding]

    def chart(
        self, color: Any = None, columns: object = None, *, width: int = 190, height: int = 190
    ) -> alt.ConcatChart:
        """Draw the maps side by side, with one brush for all.

        Parameters
        ----------
        color, columns, width, height
            As in `Embedding.chart`. The size is each panel's.

        Returns
        -------
        Altair chart

        Examples
        --------
        >>> import mdswidget as mw
        >>> chart = mw.compare(mw.datasets.load("cars"), ["agp", "classical"]).chart()
        """
        size = Size.checked(width, height)
        return offline(comparison_chart(self.scores, self.embeddings, color, columns, size))

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if "neighbors_kept" not in self.scores:  # A pickle of 0.1.0
            kept = {name: _kept(result) for name, result in self.embeddings.items()}
            self.scores.insert(1, "neighbors_kept", pd.Series(kept, dtype=float))

    def __repr__(self) -> str:
        return repr(self.scores)

    def _repr_mimebundle_(self, **_: object) -> Any:
        return mimebundle(self.scores, self.embeddings)

    def _ipython_display_(self) -> None:
        display_in_ipython(self.scores, self.embeddings)


@spells_out_options
def compare(
    table: object,
    methods: Sequence[Method] | Method | None = None,
    *,
    progress: bool = True,
    **options: Unpack[OptionsButMethod],
) -> Comparison:
    """Map one table by several methods, and score each at its best scale.

    Parameters
    ----------
    table, progress, **options
        As in `embed`, without `method`. `focus` and `fitness="ordinal"` apply to AGP and AGPG
        alone.
    methods : list of str
        The default is AGP or AGPG, and every rival; SMDS only if it can use the label.

    Returns
    -------
    Comparison
        A method that fails, or that the table is too large for, has its reason under `error`.

    Examples
    --------
    >>> import mdswidget as mw
    >>> mw.compare(mw.datasets.load("cars"), ["agp", "classical"]).scores["stress"].idxmin()
    'agp'
    """
    if "method" in options:
        raise TypeError("compare takes a list, methods=[...], in place of method.")
    listed: Sequence[str] | None = [methods] if isinstance(methods, str) else methods
    names = None if listed is None else list(listed)
    # The supervision is for SMDS alone, and the focus for the genetic methods.
    supervision = {"supervision": options.pop("supervision", None)}
    shared = Options().changed(options, ["methods", "progress"])
    runs_smds = names is None or "smds" in names
    Options().changed({"method": "smds" if runs_smds else None} | supervision)  # Only to check it
    for name in names or ():
        _under(shared, name)  # A wrong name fails before the table is read.
    if names == []:
        raise ValueError("methods is empty. Name at least one, or leave it out to run them all.")
    shared, problem = Setup(*read_problem(table, shared)).checked()
    every = [Setup(shared, problem).method, *search.METHODS[len(search.GENETIC) :]]
    if supervision["supervision"] is None and not _suits_smds(problem):
        every.remove("smds")
    each = {name: _under(shared, name) for name in names or every}
    if "smds" in each:
        each["smds"] = each["smds"].changed(supervision)

    lines: dict[str, tuple[float, float, float, str]] = {}
    embeddings: dict[str, Embedding] = {}
    with Progress("method", wanted=progress) as bar:
        for name, chosen in each.items():
            try:
                result, seconds = _timed(problem, chosen)
            except CancelledError:
                raise
            except Exception as error:
                lines[name] = np.nan, np.nan, np.nan, str(error) or type(error).__name__
            else:
                embeddings[name] = _aligned(result, next(iter(embeddings.values()), result))
                lines[name] = result.stress, _kept(result), seconds, ""
            bar.show(len(lines), len(each))
    scores = pd.DataFrame.from_dict(
        lines, "index", columns=["stress", "neighbors_kept", "seconds", "error"]
    )
    if shared.is_ordinal:
        unit, ordinal = problem.distances.unit, shared.objective
        values = {
            n: ordinal.value(problem.distances, e.points / unit) for n, e in embeddings.items()
        }
        scores.insert(0, "fitness", pd.Series(values, dtype=float))
    return Comparison(scores.rename_axis("method"), embeddings)


def _kept(result: Embedding) -> float:
    return share_kept(result.problem.distances, result.points)


def _under(shared: Options, method: str) -> Options:
    for_rival = {"focus": 0, "fitness": None if shared.is_ordinal else shared.fitness}
    return shared.changed({"method": method, **({} if method in search.GENETIC else for_rival)})


def _suits_smds(problem: Problem) -> bool:
    try:
        label_ranks(problem)
    except ValueError:
        return False
    return True


def _timed(problem: Problem, options: Options) -> tuple[Embedding, float]:
    search.check_size(options.method, problem.size, options.settings())
    search.load_libraries(options.method)
    result, seconds = _run(problem, options)
    # A process's first run also loads or compiles kernels, which is no part of the method.
    kind = (
        Setup(options, problem).method,
        options.fitness,
        type(problem.distances),
        bool(options.focus),
    )
    if kind not in _warm and (seconds < _WORTH_REPEATING or options.can_focus):
        seconds = _run(problem, options)[1]
    _warm.add(kind)
    return result, seconds


def _run(problem: Problem, options: Options) -> tuple[Embedding, float]:
    start = time.perf_counter()
    for generation in Generation.first(problem, options).onward({}):
        last = generation
    result = last.result if last.state.rescaled else last.result.rescaled()
    return result, time.perf_counter() - start


def _aligned(result: Embedding, model: Embedding) -> Embedding:
    """Turned and flipped about the origin, in the terms that its recipe can record."""
    if result is model:
        return result
    unit = result.problem.distances.unit
    motion = best_motion(result.points / unit, model.points / unit)
    turn = -motion.turn if motion.mirror else motion.turn
    return result.rotated(float(np.angle(turn, deg=True)), flip=motion.mirror)
