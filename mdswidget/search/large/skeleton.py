"""Refined AGPG, in memory linear in the rows.

AGP maps a skeleton, one group of rows drawn at random. The core, a larger sample, starts on the
skeleton and settles against itself. The other rows are then placed on the core, and last the rare
ones are settled against each other.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from mdswidget._util.arrays import Floats, Points, Rows
from mdswidget._util.cached import cached
from mdswidget._util.threads import spread
from mdswidget.measure.distances import Distances
from mdswidget.measure.objectives import Objective
from mdswidget.measure.vector.compact import compact
from mdswidget.measure.vector.moving import everything
from mdswidget.measure.vector.pairs import Pairs, stored
from mdswidget.search import effort
from mdswidget.search.agp import Agp, MappedRows
from mdswidget.search.align import onto
from mdswidget.search.copies import first_alike
from mdswidget.search.large.placement import Anchors, choose_anchors, nearest_anchors, placed
from mdswidget.search.large.rare import resettled
from mdswidget.search.large.sampled_fit import SampledFit
from mdswidget.search.projections import parted
from mdswidget.search.state import Settings, State, Stream

_MOST_PARTNERS = 65_536
# In root mean square distances of the skeleton
_REACH = 10


class Layout:
    """Which rows play which part. Equal rows share a spot; spots are numbered in random order."""

    def __init__(self, distances: Distances, settings: Settings, number: int) -> None:
        self.distances = distances
        shuffled = settings.random(Stream.SHUFFLE, number).permutation(distances.size)
        room = max(effort.CORE_ROWS, settings.group_size)
        drawn, starts = first_alike(distances, shuffled, room)
        self.row_of_spot = shuffled[starts]
        self.spot_of_row = np.empty(distances.size, np.intp)
        self.spot_of_row[shuffled] = drawn
        self.spots = len(starts)

        self.core = min(self.spots, room)
        drawn_in_core = drawn[: starts[self.core]] if self.core < self.spots else drawn
        self.masses: Floats = np.bincount(drawn_in_core).astype(np.float64)
        self.partners = drawn_in_core[:_MOST_PARTNERS].copy()

        # A quarter of the skeleton is kept for distinct rows, which common ones could crowd out.
        size = min(settings.group_size, distances.size)
        common = drawn[: size if size == distances.size else size * 3 // 4]
        fresh = np.arange(common.max() + 1, self.spots)[: size - len(common)]
        self.skeleton: Rows = np.concatenate([common, fresh])
        self.mapped = MappedRows(distances, self.row_of_spot[self.skeleton])

        self.sampled_fit = SampledFit(distances, settings.objective)
        self.sampled = self.spot_of_row[self.sampled_fit.rows]
        self._core_pairs: dict[bool, Pairs] = {}
        self._leaders = np.full(self.spots, -1)
        self._leaders[self.skeleton] = np.arange(len(self.skeleton))

    def leaders(self, spots: Rows) -> Rows:
        """The skeleton row nearest to each spot. Found when first asked for: `embed` needs few."""
        if (self._leaders[spots] < 0).any():
            wanted = np.zeros(self.spots, bool)
            wanted[spots] = True
            new = np.flatnonzero(wanted & (self._leaders < 0))
            rows = self.row_of_spot[new]
            self._leaders[new] = nearest_anchors(self.distances, rows, self.mapped.rows)
        return self._leaders[spots]

    def core_pairs(self, *, rough: bool) -> Pairs:
        if (pairs := self._core_pairs.get(rough)) is None:
            rows, among = self.row_of_spot[: self.core], self.distances.pairs
            pairs = compact(among, rows) if rough else stored(among(rows, rows))
        return self._core_pairs.setdefault(rough, pairs)

    def generations_to_place(self, done: int) -> int:
        return -(-(self.spots - done) // effort.placing_batch(self.spots))

    def release(self) -> None:
        self._core_pairs.clear()
        vars(self.mapped).pop("pairs", None)


@dataclass(frozen=True, eq=False)
class _Stage(State):
    layout: Layout
    rescaled = True

    @property
    def estimated(self) -> bool:
        return True

    def release(self) -> None:
        self.layout.release()


@dataclass(frozen=True, eq=False)
class Skeleton(_Stage):
    """While AGP maps the skeleton, every other row sits on its nearest skeleton row."""

    agp: Agp
    phase = "skeleton"

    @classmethod
    def start(
        cls, distances: Distances, settings: Settings, number: int, begun: Points | None
    ) -> Skeleton:
        layout = Layout(distances, settings, number)
        part = None if begun is None else begun[layout.mapped.rows]
        return cls(layout, Agp.start(layout.mapped, settings, number, part))

    def advance(self, settings: Settings, number: int) -> State:
        if self.agp.remaining(settings):
            return replace(self, agp=self.agp.advance(settings, number))
        layout = self.layout
        core = self.agp.points[layout.leaders(np.arange(layout.core))]
        length = layout.mapped.mean_square**0.5
        core = parted(core, length, settings.random(Stream.SHUFFLE, number))
        # A row far beyond the skeleton's reach makes the fit of the whole map that much better.
        beyond = max(1.0, float(layout.distances.isolation.max()) / (_REACH * length or 1))
        objective = settings.objective.near(self.agp.best / beyond if length else 0.0)
        return Settling(layout, objective, (core,), "settle", 0).advance(settings, number)

    def remaining(self, settings: Settings) -> int:
        placing = self.layout.generations_to_place(self.layout.core)
        return self.agp.remaining(settings) + effort.SETTLING_GENERATIONS + 2 + placing

    @property
    def points(self) -> Points:
        return self.agp.points[self.layout.leaders(self.layout.spot_of_row)]

    @cached
    def _reading(self) -> float:
        leaders = self.layout.leaders(self.layout.sampled)
        return self.layout.sampled_fit.fitness(self.agp.points[leaders])

    @property
    def best(self) -> float:
        return self._reading

    @property
    def average(self) -> float:
        """The others trail the best map by about as much as they do on the skeleton."""
        return self.best + self.agp.average - self.agp.best

    @property
    def nbytes(self) -> int:
        return self.agp.nbytes


@dataclass(frozen=True, eq=False)
class Settling(_Stage):
    """The core settles and is polished; then the other spots are placed, a batch a generation."""

    objective: Objective
    parts: tuple[Points, ...]  # The core, then each batch
    phase: str
    age: int
    anchors: Anchors | None = None
    runner_up: Points | None = None

    def advance(self, settings: Settings, number: int) -> State:
        layout, core = self.layout, self.parts[0]
        older = replace(self, age=self.age + 1)
        if self.age < effort.SETTLING_GENERATIONS:
            cores = self._descended(settings, number)
            return replace(older, parts=(onto(cores[0], core),), runner_up=cores[1])
        if self.age == effort.SETTLING_GENERATIONS:
            samples = [everything(layout.masses)] * effort.CORE_POLISH_PASSES
            core = self.objective.polished(self._pairs, core, samples)
            layout.release()
            return replace(older, parts=(core,), phase="polish")

        if self._done == layout.spots:
            points = resettled(layout.distances, self.points, self.objective)
            return Finished(layout, points)

        count, core_rows = effort.anchor_count(layout.spots), layout.row_of_spot[: layout.core]
        anchors = self.anchors or choose_anchors(core_rows, core, layout.masses, count)
        rows = layout.row_of_spot[self._done :][: effort.placing_batch(layout.spots)]
        batch = placed(layout.distances, rows, anchors, self.objective, scatter=True)
        return replace(older, parts=(*self.parts, batch), phase="place", anchors=anchors)

    @property
    def _pairs(self) -> Pairs:
        return self.layout.core_pairs(rough=self.objective.rough)

    def _descended(self, settings: Settings, number: int) -> list[Points]:
        """Two descents side by side, since one may settle badly. The better is first at the end."""
        pairs, mapped = self._pairs, self.layout.mapped
        legs, objective = effort.settling(pairs.rows, self.age), self.objective
        cores = self.parts[0], self.parts[0] if self.runner_up is None else self.runner_up
        draws = settings.random(Stream.DESCENT, number).random(2)
        settled = spread(
            lambda one: objective.annealed(
                pairs, cores[one], self.layout.partners, legs[one], mapped.mean_square, draws[one]
            ),
            range(2),
        )
        if self.age + 1 == effort.SETTLING_GENERATIONS:
            fit = partial(objective.fit, pairs, halved=True)
            settled.sort(key=lambda core: fit(core, core).value(rescaled=True))
        return settled

    @property
    def _done(self) -> int:
        return sum(map(len, self.parts))

    def remaining(self, settings: Settings) -> int:
        settling = max(0, effort.SETTLING_GENERATIONS + 1 - self.age)
        return settling + self.layout.generations_to_place(self._done) + 1

    def _at(self, spots: Rows) -> Points:
        known = np.concatenate(self.parts)
        if len(known) < self.layout.spots:
            waiting = spots >= len(known)
            spots = spots.copy()
            spots[waiting] = self.layout.skeleton[self.layout.leaders(spots[waiting])]
        return known[spots]

    @property
    def points(self) -> Points:
        return self._at(self.layout.spot_of_row)

    @property
    def best(self) -> float:
        return self.layout.sampled_fit.fitness(self._at(self.layout.sampled))

    @property
    def nbytes(self) -> int:
        return self.parts[-1].nbytes


@dataclass(frozen=True, eq=False)
class Finished(_Stage):
    """The rare rows have been settled against each other."""

    final: Points
    phase = "rare rows"

    def advance(self, settings: Settings, number: int) -> State:
        return self

    def remaining(self, settings: Settings) -> int:
        return 0

    @property
    def points(self) -> Points:
        return self.final

    @property
    def best(self) -> float:
        sampled_fit = self.layout.sampled_fit
        return sampled_fit.fitness(self.final[sampled_fit.rows])

    @property
    def nbytes(self) -> int:
        return self.final.nbytes
