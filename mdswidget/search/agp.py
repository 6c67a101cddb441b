"""AGP, the genetic algorithm: a population of whole maps, bred generation by generation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mdswidget._util.arrays import Floats, Points, Rows
from mdswidget._util.cached import cached
from mdswidget._util.threads import split, spread
from mdswidget.measure.distances import Distances, MatrixDistances
from mdswidget.measure.objectives import STRESS, Objective
from mdswidget.measure.ranking import release_ranking
from mdswidget.measure.vector.moving import Sample, everything
from mdswidget.measure.vector.pairs import Pairs, row_totals, stored
from mdswidget.measure.vector.scoring import ERROR
from mdswidget.search import effort
from mdswidget.search.align import onto
from mdswidget.search.breeding import (
    DRAWS,
    Birth,
    Population,
    Rules,
    breed,
    make_child,
    ranked,
    two_parents,
)
from mdswidget.search.copies import first_alike
from mdswidget.search.outlines import outlines
from mdswidget.search.projections import Axis, parted, projections, shaken
from mdswidget.search.state import Settings, State, Stream

# What a first map is: a projection's axes, a kind of outline, or None for a shaken copy.
Source = tuple[Axis, Axis] | str | None


@dataclass(frozen=True, eq=False)
class MappedRows:
    """The rows that a population maps, with their distances at hand."""

    distances: Distances
    rows: Rows

    @cached
    def pairs(self) -> Pairs:
        return stored(self.distances.pairs(self.rows, self.rows))

    @cached
    def sums(self) -> Floats:
        """Each row's true distances to all the others, added up."""
        return row_totals(self.pairs)

    @cached
    def mean_square(self) -> float:
        spot = np.zeros(len(self.rows), np.complex128)
        known = len(self.rows) - 2 * self.distances.unknown_pairs / len(self.rows)
        return float(STRESS.fit(self.pairs, spot, spot).sums[ERROR].mean()) / known

    @cached
    def everyone(self) -> Sample:
        return everything(np.ones(len(self.rows)))

    def rules(self, settings: Settings) -> Rules:
        rate, radius = settings.mutation_rate, settings.mutation_radius
        if settings.refine:
            # A point thrown far beyond the map would outlast a brief descent and drown the score.
            radius = min(radius, 10 * self.mean_square**0.5)
        return Rules(self.pairs.whole, self.sums, rate, radius)

    def score(self, population: Population, first: int, stop: int, settings: Settings) -> None:
        maps, sums, fitness = Population._make(part[first:stop] for part in population)
        settings.objective.score(self.pairs, maps, sums, fitness, settings.refine)
        settings.objective.rescore(self.distances, maps, fitness)

    def scored(self, maps: Points, settings: Settings) -> Population:
        # The few known pairs may all be short ones, and say nothing of the map's size.
        if settings.refine and not self.distances.unknown_pairs:
            # Float32 cannot find the best scale of a map that dwarfs the distances.
            drawn = 2 * maps.var(axis=1, keepdims=True)
            oversized = drawn > 100 * self.mean_square
            ratio = np.divide(self.mean_square, drawn, out=np.ones_like(drawn), where=oversized)
            maps = maps * np.sqrt(ratio)
        population = Population(maps, np.empty(maps.shape), np.empty(len(maps)))
        tasks = split(len(maps), len(self.rows) ** 2)
        spread(lambda some: self.score(population, some.start, some.stop, settings), tasks)
        return population


def first_population(
    mapped: MappedRows, settings: Settings, generator: np.random.Generator
) -> tuple[Population, list[Source]]:
    """The ranked projections, filled up with shaken copies of the best, and each one's axes."""
    distances = mapped.distances
    axes: Sequence[Source]
    if isinstance(distances, MatrixDistances) and distances.unknown_pairs:
        maps, axes = outlines(distances, settings.population, generator)
    else:
        maps, axes = projections(distances, mapped.rows, settings.population, generator)
    population = mapped.scored(maps, settings)
    if lacking := settings.population - len(maps):
        best = population.maps[population.fitness.argmin()]
        copies = shaken(best, lacking, settings.mutation_radius, generator)
        population = mapped.scored(np.concatenate([maps, copies]), settings)
    population, order = ranked(population)
    return population, [axes[index] if index < len(axes) else None for index in order]


@dataclass(frozen=True, eq=False)
class Offspring:
    """All that the children of one generation follow from."""

    mapped: MappedRows
    parents: Population
    settings: Settings
    age: int
    draws: Floats
    # For how many generations the heirs have only found the best map again.
    calm: int = 0

    @property
    def elite(self) -> int:
        return self.settings.population - len(self.draws)

    @cached
    def heirs(self) -> range:
        """The children that get a long descent: none while the map unfolds or once it has set."""
        generations, rugged = self.settings.generations, self.settings.objective.rugged
        spacing = 1 if rugged else effort.heir_spacing(len(self.mapped.rows))
        unfolded = self.settings.refine and self.age > effort.unfolding(generations)
        searching = unfolded and not effort.has_converged(self.calm, generations)
        return range(0, len(self.draws) if searching else 0, spacing)

    @cached
    def _objective(self) -> Objective:
        return self.settings.objective.near(self.parents.fitness[0])

    def _rearing(self, child: int) -> effort.Rearing:
        rows, generations = len(self.mapped.rows), self.settings.generations
        return effort.rearing(rows, self.age, generations, heir=child in self.heirs)

    def birth(self, child: int) -> Birth:
        maps, draws = self.parents.maps, self.draws[child]
        # Where heirs are few, the later ones have the two best maps for parents.
        late = effort.is_arranged(self.age, self.settings.generations)
        chosen = late and child in self.heirs and self.heirs.step > 1
        p, q = two_parents(2 if chosen else len(maps), draws)
        q_map = onto(maps[q], maps[p]) if self.settings.refine else maps[q]
        rules = self.mapped.rules(self.settings)
        birth = make_child(self.parents, p, q, q_map, rules, draws)
        if not self.settings.refine:  # The run's compiled operators may round otherwise.
            birth = birth._replace(mutated=birth.mutated.copy())
            breed(self.parents, rules, draws[None], birth.mutated[None])
        return birth

    def targets(self) -> Pairs:
        mapped = self.mapped
        return self.settings.objective.targets(mapped.distances, mapped.pairs, self.parents.maps[0])

    def refined(self, child: int, points: Points, targets: Pairs) -> Points:
        mapped, draw = self.mapped, self.draws[child, -1]
        if self.age == 1:
            generator = np.random.default_rng(int(draw * 2**53))
            points = parted(points, mapped.mean_square**0.5, generator)
        legs, passes, converging = self._rearing(child)
        objective, everyone = self._objective, mapped.everyone
        points = objective.annealed(
            targets, points, everyone.chosen, legs, mapped.mean_square, draw
        )
        points = objective.polished(targets, points, [everyone] * passes)
        return objective.converged(mapped.distances, points, converging, draw)

    def grown(self) -> Population:
        """The elite and the children, scored and not yet ranked."""
        elite, size = self.elite, len(self.mapped.rows)
        population = self.parents.taken(np.arange(self.settings.population))
        children, targets = population.maps[elite:], self.targets()
        if self.settings.refine:
            children[:] = [self.birth(child).mutated for child in range(len(children))]
        else:
            breed(self.parents, self.mapped.rules(self.settings), self.draws, children)

        def rear(some: range) -> None:
            for child in some if self.settings.refine else ():
                children[child] = self.refined(child, children[child], targets)
            self.mapped.score(population, elite + some.start, elite + some.stop, self.settings)

        work = size**2 / 2 + (self._rearing(0).work(size) if self.settings.refine else 0)
        spread(rear, split(len(self.draws), work))
        return population

    def calm_after(self, grown: Population) -> int:
        """The count of calm generations, with this one."""
        if not self.heirs or self.settings.objective.rugged:
            return self.calm
        best, heirs = self.parents.maps[0], self.elite + np.array(self.heirs)
        rival = grown.maps[heirs[grown.fitness[heirs].argmin()]]
        return self.calm + 1 if (onto(rival, best) - best).std() <= effort.CALM * best.std() else 0


@dataclass(frozen=True, eq=False)
class Agp(State):
    mapped: MappedRows
    population: Population
    shown: Points
    rescaled: bool
    phase: str
    age: int = 0
    calm: int = 0
    axes: list[Source] | None = None
    offspring: Offspring | None = None
    # For each individual its place before the ranking: the elite first, then the children.
    origin: Rows | None = None

    @classmethod
    def start(
        cls, mapped: MappedRows, settings: Settings, number: int, begun: Points | None
    ) -> Agp:
        """Generation 0, or a population of copies of a map that was `begun` otherwise."""
        if begun is not None:
            one = mapped.scored(begun[None].copy(), settings)
            copies = Population._make(np.repeat(part, settings.population, axis=0) for part in one)
            return cls(mapped, copies, begun, settings.refine, "rescore")
        generator = settings.random(Stream.FIRST_POPULATION, number)
        population, axes = first_population(mapped, settings, generator)
        return cls(mapped, population, population.maps[0], settings.refine, "project", axes=axes)

    def advance(self, settings: Settings, number: int) -> Agp:
        children = settings.population - min(settings.elite, len(self.population.maps))
        draws = settings.random(Stream.BREEDING, number).random((children, DRAWS))
        offspring = Offspring(
            self.mapped, self.population, settings, self.age + 1, draws, self.calm
        )
        grown = offspring.grown()
        population, origin = ranked(grown)

        last = settings.refine and offspring.age >= settings.generations
        if last:
            self._polish_winner(population, settings)
        unchanged = origin[0] == 0 and not last
        shown = self.shown if unchanged else onto(population.maps[0], self.shown)
        return replace(
            self,
            population=population,
            shown=shown,
            phase="polish" if last else "evolve",
            age=offspring.age,
            calm=offspring.calm_after(grown),
            axes=None,
            offspring=offspring,
            origin=origin,
        )

    def _polish_winner(self, population: Population, settings: Settings) -> None:
        mapped, objective = self.mapped, settings.objective.near(population.fitness[0])
        # Equal rows start on one spot, get equal steps, and so end on one spot.
        numbers, starts = first_alike(mapped.distances, mapped.rows)
        winner = population.maps[0][starts[numbers]]
        samples = [mapped.everyone] * effort.POLISH_PASSES
        targets = objective.targets(mapped.distances, mapped.pairs, winner)
        better = objective.polished(targets, winner, samples)
        work = effort.winner_converging(len(winner))
        better = objective.converged(mapped.distances, better, work)
        result = mapped.scored(better[None], settings)
        if result.fitness[0] <= population.fitness[0]:
            for part, new in zip(population, result, strict=True):
                part[0] = new[0]

    def remaining(self, settings: Settings) -> int:
        unpolished = settings.refine and self.phase == "evolve"
        return max(settings.generations - self.age, int(unpolished))

    @property
    def points(self) -> Points:
        return self.shown

    @property
    def best(self) -> float:
        return float(self.population.fitness[0])

    @property
    def average(self) -> float:
        return max(float(self.population.fitness.mean()), self.best)

    @property
    def nbytes(self) -> int:
        return 3 * self.population.maps.nbytes

    def release(self) -> None:
        vars(self.mapped).pop("pairs", None)
        release_ranking(self.mapped.distances)
