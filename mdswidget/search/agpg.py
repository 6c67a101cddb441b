"""AGPG as the thesis outlines it: map the groups apart, then fit them together by triangles."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mdswidget._util.arrays import Floats, Points, Rows
from mdswidget._util.cached import cached
from mdswidget._util.jit import Switch, hot_loop, kernel
from mdswidget._util.threads import LONGEST_TASK, check_cancelled, spread
from mdswidget.measure.distances import Distances
from mdswidget.measure.vector.scoring import score, scratch
from mdswidget.search.agp import MappedRows, Offspring, first_population
from mdswidget.search.align import Motion, best_motion, moved
from mdswidget.search.breeding import DRAWS, Population, Rules, breed, ranked
from mdswidget.search.grouping import divided, triangle
from mdswidget.search.large.sampled_fit import SampledFit
from mdswidget.search.projections import projections
from mdswidget.search.state import Settings, State, Stream

_MOST_BATCHES = 24


class Group(NamedTuple):
    rows: Rows
    corners: Rows  # Positions in `rows` of the three that also belong to t


class Piece(NamedTuple):
    """A group's own map, and the motion that puts its triangle on the same triangle in t."""

    points: Points
    motion: Motion


@kernel
def _generations(
    population: Population,
    offspring: Population,
    rules: Rules,
    draws: Floats,
    squared: Switch,
    room: Floats,
) -> None:
    """Unrefined AGP with no return to Python, so that groups really run side by side."""
    count = len(population.fitness)
    elite, (maps, sums, fitness) = count - draws.shape[1], offspring
    for generation in range(len(draws)):
        for index in range(elite):
            _copy(population, index, offspring, index)
        breed(population, rules, draws[generation], maps[elite:])
        score(rules.pairs, maps[elite:], sums[elite:], fitness[elite:], squared, False, room)
        for index in range(count):
            place = 0
            for other in range(count):
                tied = fitness[other] == fitness[index] and other < index
                place += fitness[other] < fitness[index] or tied
            _copy(offspring, index, population, place)


@hot_loop
def _copy(source: Population, index: int, target: Population, place: int) -> None:
    target.fitness[place] = source.fitness[index]
    for row in range(source.maps.shape[1]):
        target.maps[place, row] = source.maps[index, row]
        target.sums[place, row] = source.sums[index, row]


def by_agp(mapped: MappedRows, settings: Settings, generator: np.random.Generator) -> Points:
    population, _ = first_population(mapped, settings, generator)
    rules, children = mapped.rules(settings), settings.population - settings.elite
    at_once = LONGEST_TASK // (children * (len(mapped.rows) + 100) ** 2)
    for done in range(0, settings.generations, at_once or 1):
        check_cancelled()
        draws = generator.random((min(at_once or 1, settings.generations - done), children, DRAWS))
        if at_once:
            offspring = population.taken(np.arange(settings.population))
            squared = settings.objective.squared
            _generations(population, offspring, rules, draws, squared, scratch(rules.pairs))
        else:  # Even one generation is too long for a call that cannot be interrupted.
            population = ranked(
                Offspring(mapped, population, settings, done + 1, draws[0]).grown()
            )[0]
    best: Points = population.maps[0].copy()
    return best


def make_groups(
    distances: Distances, rows: Rows, settings: Settings, generator: np.random.Generator
) -> list[Group]:
    groups = divided(distances, rows, settings.group_size, generator)
    return spread(lambda group: Group(group, triangle(distances, group)), groups)


def map_triangles(
    distances: Distances, groups: list[Group], settings: Settings, generator: np.random.Generator
) -> list[Points]:
    """The map of t, cut into each group's triangle. A t that is too large is itself divided."""
    t = np.concatenate([group.rows[group.corners] for group in groups])
    if len(t) <= settings.group_size:
        points = by_agp(MappedRows(distances, t), settings, generator)
    else:
        parts = make_groups(distances, t, settings, generator)
        targets = map_triangles(distances, parts, settings, generator)
        pieces = map_groups(distances, parts, targets, settings, generator)
        points = assembled(distances.size, parts, targets, pieces)[t]
    return np.split(points, len(groups))


def map_groups(
    distances: Distances,
    groups: list[Group],
    targets: list[Points],
    settings: Settings,
    generator: np.random.Generator,
) -> list[Piece]:
    streams = generator.spawn(len(groups))

    def piece(index: int) -> Piece:
        points = by_agp(MappedRows(distances, groups[index].rows), settings, streams[index])
        return Piece(points, best_motion(points[groups[index].corners], targets[index]))

    return spread(piece, range(len(groups)))


def assembled(size: int, groups: list[Group], targets: list[Points], pieces: list[Piece]) -> Points:
    """The whole map. The rows of a group not yet mapped wait at the middle of its triangle."""
    points = np.zeros(size, np.complex128)
    for index, (group, target) in enumerate(zip(groups, targets, strict=True)):
        if index < len(pieces):
            points[group.rows] = moved(*pieces[index])
        else:
            points[group.rows] = target.mean()
            points[group.rows[group.corners]] = target
    return points


@dataclass(frozen=True, eq=False)
class Agpg(State):
    """First the groups are formed, then t is mapped, then a batch of groups each generation."""

    distances: Distances
    sampled_fit: SampledFit
    groups: list[Group]
    plain: Points
    targets: list[Points]
    pieces: list[Piece]
    phase: str = "group"
    rescaled = False

    @classmethod
    def start(
        cls, distances: Distances, settings: Settings, number: int, begun: Points | None
    ) -> Agpg:
        generator, rows = settings.random(Stream.GROUPS, number), np.arange(distances.size)
        groups = make_groups(distances, rows, settings, generator)
        plain = projections(distances, rows, 1, generator)[0][0] if begun is None else begun
        return cls(distances, SampledFit(distances, settings.objective), groups, plain, [], [])

    @property
    def _batch(self) -> int:
        return max(2, -(-len(self.groups) // _MOST_BATCHES))

    def advance(self, settings: Settings, number: int) -> Agpg:
        generator = settings.random(Stream.GROUPS, number)
        if not self.targets:
            targets = map_triangles(self.distances, self.groups, settings, generator)
            return replace(self, targets=targets, phase="triangles")
        batch = slice(len(self.pieces), len(self.pieces) + self._batch)
        groups, targets = self.groups[batch], self.targets[batch]
        pieces = map_groups(self.distances, groups, targets, settings, generator)
        return replace(self, pieces=self.pieces + pieces, phase="assemble")

    def remaining(self, settings: Settings) -> int:
        waiting = len(self.groups) - len(self.pieces)
        return (not self.targets) + -(-waiting // self._batch)

    @property
    def points(self) -> Points:
        if not self.targets:
            return self.plain
        return assembled(self.distances.size, self.groups, self.targets, self.pieces)

    @cached
    def _reading(self) -> float:
        sampled = self.points[self.sampled_fit.rows]
        return self.sampled_fit.fitness(sampled, rescaled=False)

    @property
    def best(self) -> float:
        return self._reading

    @property
    def estimated(self) -> bool:
        return True

    @property
    def nbytes(self) -> int:
        return self.plain.nbytes // _MOST_BATCHES
