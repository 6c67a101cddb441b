"""The plain record of a map, from which charts, files and answers are made."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from mdswidget._util.arrays import Floats, Points
from mdswidget.measure.fit import is_sampled
from mdswidget.run.options import Options
from mdswidget.run.problem import Problem


class Recipe(NamedTuple):
    """All that reproduces a map from its table."""

    options: Options
    changes: tuple[tuple[int, dict[str, Any]], ...]
    until: int | None
    # The calls that were made on the result afterwards, as code.
    calls: tuple[str, ...] = ()

    def then(self, call: str) -> Recipe:
        return self._replace(calls=(*self.calls, call))


@dataclass(frozen=True, eq=False, repr=False)
class MapRecord:
    """`options` are those that shaped the end, and `curve` is each generation's best and mean."""

    problem: Problem
    options: Options
    points: Points
    stress: float
    curve: Floats
    recipe: Recipe

    @property
    def coords(self) -> pd.DataFrame:
        """A DataFrame of `x` and `y`, with the table's index and row order.

        Examples
        --------
        >>> import mdswidget as mw
        >>> list(mw.embed(mw.datasets.load("penguins")).coords)
        ['x', 'y']
        """
        return coordinates(self.points, self.problem.frame.index)

    @property
    def fitness(self) -> float:
        """The value that was minimised, such as STRESS, SSTRESS, or if ordinal stress-1.

        Examples
        --------
        >>> import mdswidget as mw
        >>> result = mw.embed(mw.datasets.load("cities"), fitness="ordinal")
        >>> result.fitness < result.stress
        True
        """
        if self.options.is_supervised:
            return float(self.curve[-1, 0])
        if self.options.fitness == "stress":
            return self.stress
        distances = self.problem.distances
        return self.options.objective.value(distances, self.points / distances.unit)

    @property
    def stress_is_estimate(self) -> bool:
        """True past 10,000 rows, where `stress` comes from a sample of the pairs.

        Examples
        --------
        >>> import mdswidget as mw
        >>> mw.embed(mw.datasets.load("penguins")).stress_is_estimate
        False
        """
        return is_sampled(self.problem.distances)


def coordinates(points: Points, index: pd.Index) -> pd.DataFrame:
    return pd.DataFrame({"x": points.real, "y": points.imag}, index=index)
