"""One generation of a run. It never changes, so a run can go on from any that was kept."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mdswidget._util.arrays import Floats, Points
from mdswidget._util.cached import cached
from mdswidget.embedding import Embedding
from mdswidget.measure.objectives import STRESS
from mdswidget.run.changes import Effect, Setup, effect_of
from mdswidget.run.guides import guides_for
from mdswidget.run.options import Options
from mdswidget.run.problem import Problem
from mdswidget.run.record import Recipe, coordinates
from mdswidget.search import focus, methods
from mdswidget.search.agp import Agp
from mdswidget.search.state import State


class Record(NamedTuple):
    """A line of the history, linked to the one before so that generations share their past."""

    best: float
    average: float
    before: Record | None


class _Finish(NamedTuple):
    """A map as it is handed out."""

    points: Points
    stress: float
    fitness: float


def _started(problem: Problem, options: Options, number: int, begun: Points | None) -> State:
    guides = guides_for(options, problem)
    return methods.start(
        options.method, problem.distances, options.settings(), number, begun, guides
    )


def shaping(options: Options, phase: str) -> Options:
    """The options that have shaped a map. A focus has not, until the search is over."""
    return options if phase == focus.Focusing.phase else replace(options, focus=0.0)


@dataclass(frozen=True, eq=False, repr=False)
class Generation:
    """One step of a run, as `evolve` yields it. It never changes, so you can keep it.

    Attributes
    ----------
    number : int
        Its place in the run, from 0.

    Examples
    --------
    >>> import mdswidget as mw
    >>> next(mw.evolve(mw.datasets.load("cars"))).number
    0
    """

    number: int
    problem: Problem
    options: Options
    state: State
    first_options: Options
    changes: tuple[tuple[int, dict[str, Any]], ...] = ()
    _past: Record | None = field(default=None)

    @classmethod
    def first(cls, problem: Problem, options: Options) -> Generation:
        return cls(0, problem, options, _started(problem, options, 0, None), options)

    def next(self, change: Mapping[str, Any] | None = None) -> Generation | None:
        """Go on from this generation.

        Parameters
        ----------
        change : {option: value}
            Options of `embed` to change first.

        Returns
        -------
        Generation or None
            None at the end of the run.

        Examples
        --------
        >>> import mdswidget as mw
        >>> next(mw.evolve(mw.datasets.load("cars"))).next({"mutation_rate": 0.5}).number
        1
        """
        options, problem = Setup(self.options, self.problem).changed(change)
        changed = options.differences(self.options) if change else {}
        settings, number = options.settings(), self.number + 1
        if self.restarts_on(changed):
            begun = self.state.points * (self.problem.distances.unit / problem.distances.unit)
            if problem is not self.problem:
                self.problem.distances.release()
            state = _started(problem, options, number, begun)
        elif focus.remaining(self.state, settings):
            state = focus.advance(self.state, problem.distances, settings, number)
        else:
            return None
        changes = (*self.changes, (self.number, changed)) if changed else self.changes
        return Generation(number, problem, options, state, self.first_options, changes, self.record)

    def release(self) -> None:
        """Let go of whatever is large and can be computed again."""
        self.state.release()
        self.problem.distances.release()

    def restarts_on(self, changed: Mapping[str, Any]) -> bool:
        """Whether these changes start a new search from this map, the old scores being void."""
        effect = effect_of(changed)
        regroups = Effect.REGROUPS in effect and not isinstance(self.state, Agp)
        return regroups or Effect.RESTARTS in effect

    def onward(self, changes: Mapping[int, Mapping[str, Any]]) -> Iterator[Generation]:
        """This generation and all after it."""
        generation: Generation | None = self
        while generation is not None:
            yield generation
            generation = generation.next(changes.get(generation.number))

    @cached
    def remaining(self) -> int:
        """The number of generations still to come, if nothing is changed.

        Examples
        --------
        >>> import mdswidget as mw
        >>> next(mw.evolve(mw.datasets.load("cars"), generations=5)).remaining
        5
        """
        return self.remaining_under(self.options)

    def remaining_under(self, options: Options) -> int:
        """The same if the options were changed in a way that does not start the search anew."""
        return focus.remaining(self.state, options.settings())

    @property
    def phase(self) -> str:
        """The name of the search's stage, such as "project", "evolve" or "polish".

        Examples
        --------
        >>> import mdswidget as mw
        >>> next(mw.evolve(mw.datasets.load("cars"))).phase
        'project'
        """
        return self.state.phase

    @cached
    def record(self) -> Record:
        if self.state.estimated and not self.remaining:
            return Record(self._finish.fitness, self._finish.fitness, self._past)
        return Record(self.state.best, self.state.average, self._past)

    def history(self) -> Floats:
        """The best and the average fitness, a row for each generation so far."""
        lines, record = np.empty((self.number + 1, 2)), self.record
        for number in range(self.number, -1, -1):
            lines[number] = record[:2]
            record = record.before or record
        return lines

    def snapshot(self) -> tuple[Points, float]:
        """The map as it is handed out and its STRESS. Not kept: a large one would pile up."""
        return (self._compute_finish() if self.remaining else self._finish)[:2]

    def _compute_finish(self) -> _Finish:
        distances, state, points = self.problem.distances, self.state, self.state.points
        objective = self.options.objective
        if state.rescaled:
            points, fitness = objective.at_best_scale(distances, points)
        else:
            fitness = objective.measure(distances, points).value(rescaled=False)
        plain = objective.power == STRESS.power
        stress = fitness if plain else STRESS.measure(distances, points).value(rescaled=False)
        if (centre := state.centre) is not None:
            points = points + (centre - points.mean())
        return _Finish(points * distances.unit, stress, fitness)

    @cached
    def _finish(self) -> _Finish:
        return self._compute_finish()

    @property
    def stress(self) -> float:
        """The STRESS of `coords`, as a float.

        Examples
        --------
        >>> import mdswidget as mw
        >>> curve = [generation.stress for generation in mw.evolve(mw.datasets.load("cars"))]
        """
        return self._finish.stress

    @property
    def coords(self) -> pd.DataFrame:
        """The best map so far, as a DataFrame of `x` and `y`.

        Examples
        --------
        >>> import mdswidget as mw
        >>> next(mw.evolve(mw.datasets.load("cars"))).coords.shape
        (406, 2)
        """
        return coordinates(self._finish.points, self.problem.frame.index)

    @cached
    def result(self) -> Embedding:
        """The best map so far, as an Embedding.

        Examples
        --------
        >>> import mdswidget as mw
        >>> early = next(mw.evolve(mw.datasets.load("cars"))).result
        """
        until = self.number if self.remaining else None
        recipe = Recipe(self.first_options, self.changes, until)
        options = shaping(self.options, self.phase)
        return Embedding(self.problem, options, *self._finish[:2], self.history(), recipe)

    def __repr__(self) -> str:
        return f"<Generation {self.number}, {self.phase}, best {self.record.best:.4f}>"
