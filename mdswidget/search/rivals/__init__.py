"""Other ways to map the same distances, to set beside the genetic algorithm."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from mdswidget._util.arrays import Floats, Points
from mdswidget._util.cached import cached
from mdswidget.measure.distances import Distances
from mdswidget.measure.objectives import Objective
from mdswidget.search.align import onto
from mdswidget.search.following.start import Start
from mdswidget.search.rivals import graphs, iterative, pivots, spectral
from mdswidget.search.rivals.iterative import Round
from mdswidget.search.rivals.smds import DIAGONAL, Smds
from mdswidget.search.state import Guides, Settings, State

_MOST_ROUNDS = 30

# A method gives its first map, and if it goes on from there, what one round of it does.
Method = Callable[[Distances, Settings], tuple[Points, Round | None]]

METHODS: dict[str, Method] = {
    "mdscal": iterative.mdscal,
    "smacof": iterative.smacof,
    "classical": lambda distances, _: (spectral.classical(spectral.in_units(distances)), None),
    "isomap": graphs.isomap,
    "lle": lambda distances, settings: (graphs.lle(distances, settings.neighbors), None),
    "fastmap": lambda distances, settings: (pivots.fastmap(distances, settings), None),
    "hypermap": lambda distances, settings: (pivots.hypermap(distances, settings), None),
    "tsne": lambda distances, settings: (graphs.tsne(distances, settings), None),
    "smds": iterative.smacof,  # At a supervision of 0. `Rival.start` sees to any other.
}


@dataclass(frozen=True, eq=False)
class Rival(State):
    distances: Distances
    objective: Objective
    phase: str
    shown: Points
    next_round: Round | None
    age: int = 0
    origin: complex | None = None
    # What a method minimises, if that is not the fit. Its map is then handed out as it is.
    criterion: Callable[[Points], float] | None = None
    rescaled: bool = True

    @classmethod
    def start(
        cls,
        method: str,
        distances: Distances,
        settings: Settings,
        begun: Points | None,
        guides: Guides,
    ) -> Rival:
        if guides.ranks is not None and settings.supervision:
            return cls._supervised(distances, settings, guides.ranks, guides.earlier)
        points, next_round = METHODS[method](distances, settings)
        if guides.earlier is not None:
            # A method that has rounds goes on from the earlier map. Another is turned to face it.
            start = Start.of(guides.earlier, distances, settings)
            shown = start.loosened(settings) if next_round else onto(points, start.points)
            return cls(distances, settings.objective, method, shown, next_round, 0, start.centre)
        shown = points if begun is None else onto(points, begun)
        return cls(distances, settings.objective, method, shown, next_round)

    @classmethod
    def _supervised(
        cls, distances: Distances, settings: Settings, ranks: Floats, earlier: Points | None
    ) -> Rival:
        """The labels rise along the diagonal, or the way that they do on an earlier map."""
        matrix = spectral.in_units(distances)
        smds = Smds(matrix, ranks, settings.supervision)
        if earlier is None:
            points, heading, centre = spectral.classical(matrix), DIAGONAL, None
            points = points * (DIAGONAL / smds.heading(points))
        else:
            start = Start.of(earlier, distances, settings)
            points, heading, centre = (
                start.loosened(settings),
                smds.heading(start.points),
                start.centre,
            )
        first = cls(
            distances, settings.objective, "smds", points, partial(smds.round, heading=heading)
        )
        criterion = partial(smds.criterion, heading=heading)
        return replace(first, origin=centre, criterion=criterion, rescaled=False)

    def advance(self, settings: Settings, number: int) -> Rival:
        assert self.next_round is not None
        points, converged = self.next_round(self.shown)
        age = self.age + 1
        next_round = None if converged or age == _MOST_ROUNDS else self.next_round
        return replace(self, shown=points, next_round=next_round, age=age)

    def remaining(self, settings: Settings) -> int:
        return _MOST_ROUNDS - self.age if self.next_round else 0

    @property
    def points(self) -> Points:
        return self.shown

    @property
    def centre(self) -> complex | None:
        return self.origin

    @cached
    def _fitness(self) -> float:
        if self.criterion:
            return self.criterion(self.shown)
        return self.objective.at_best_scale(self.distances, self.shown)[1]

    @property
    def best(self) -> float:
        return self._fitness

    @property
    def nbytes(self) -> int:
        return self.shown.nbytes
