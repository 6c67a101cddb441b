"""Focus: further generations that give a finished map its true neighbours.

They minimise t-SNE's divergence plus γ times the squared STRESS. They always start from the
search's own map, so one focus gives one map, by whatever way the slider came there.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mdswidget._util.arrays import Points, Rows
from mdswidget._util.cached import cached
from mdswidget.measure.distances import Distances
from mdswidget.measure.neighbors import NeighborIndex
from mdswidget.measure.objectives import Objective
from mdswidget.measure.vector.affinities import Affinities, affinities
from mdswidget.measure.vector.focusing import Motion, focused
from mdswidget.measure.vector.pairs import filled_from, planes
from mdswidget.measure.vector.repulsion import along_a_curve
from mdswidget.search import effort
from mdswidget.search.align import onto
from mdswidget.search.large.sampled_fit import SampledFit
from mdswidget.search.state import Settings, State, Stream

NEIGHBORS = 24
_PERPLEXITY = 12.0
# The STRESS of a usual mixed table, for which the figures below hold.
_USUAL_STRESS = 0.32
# The map grows from this part of its size, so that neighbours find each other before it sets.
_FIRST_SIZE, _GROWING_GENERATIONS = 0.25, 5
_RATE = 2
# Above this stiffness the neighbours hardly move a point.
_RIGID = 0.2


def radius_of(rows: int, stress: float = _USUAL_STRESS) -> float:
    """The map's root mean square radius in t-SNE's unit, within which points count as near.

    Every point gets the same room, and a little more where the table is nearly flat.
    """
    return float(0.53 * rows**0.5 * (_USUAL_STRESS / max(stress, 0.1)) ** 0.3)


def stiffness_of(focus: float, rows: int, stress: float) -> float:
    """γ as it acts on one point: the weight of its step down the STRESS beside t-SNE's gradient.

    A better map has more to lose, so its distances weigh more. On either side of one half the
    weight changes by even factors, so that the map changes evenly along the slider.
    """
    gamma = 6.3 * max(1, rows / 1_000) ** 0.42 * (_USUAL_STRESS / max(stress, 0.01)) ** 2
    at_half = gamma / (2 * radius_of(rows, stress) ** 2)
    if focus >= 0.5:
        return float(at_half * 30 ** (1 - 2 * focus))
    return float(at_half * max(1, _RIGID / at_half) ** (1 - 2 * focus) * 0.5 / max(focus, 1e-9))


class Distinct(NamedTuple):
    """One of each set of equal rows, and which of those each row of the table is."""

    rows: Rows
    of_row: Rows


@dataclass(frozen=True, eq=False)
class Start:
    """The search's finished map, and all that follows from it whatever the focus."""

    search: State
    distances: Distances
    objective: Objective

    @cached
    def sampled_fit(self) -> SampledFit:
        return SampledFit(self.distances, self.objective)

    @cached
    def stress(self) -> float:
        return self.sampled_fit.fitness(self.search.points[self.sampled_fit.rows])

    @cached
    def distinct(self) -> Distinct:
        """Copies would use up each other's neighbours. Rows go in the map's order, for speed."""
        firsts = self.distances.first_copies()
        rows = np.flatnonzero(np.bincount(firsts))
        rows = rows[along_a_curve(planes(self.search.points[rows]), len(rows))]
        places = np.empty(len(firsts), np.int32)
        places[rows] = np.arange(len(rows))
        return Distinct(rows, places[firsts])

    @cached
    def home(self) -> Points:
        points = self.search.points[self.distinct.rows]
        centred: Points = points - points.mean()
        return centred

    @cached
    def links(self) -> Affinities:
        rows, of_row = self.distinct
        count = min(NEIGHBORS, len(rows) - 1)
        near, lengths = NeighborIndex(self.distances, rows).find(self.distances, rows, count)
        return affinities(
            np.where(near < 0, near, of_row[near]), lengths, min(_PERPLEXITY, count / 2)
        )


@dataclass(frozen=True, eq=False)
class Focusing(State):
    """`leaving` is the map that was on screen, which gives way to the new one step by step."""

    start: Start
    focus: float
    motion: Motion
    leaving: Points | None
    age: int = 0
    phase = "focus"
    rescaled = True

    def advance(self, settings: Settings, number: int) -> Focusing:
        start, (rows, of_row) = self.start, self.start.distinct
        if len(rows) < 4 or not start.home.std():
            return replace(self, age=self.age + 1)
        rates = _RATE * effort.focusing_rates(self.age)
        grown = _FIRST_SIZE ** max(0, 1 - self.age / _GROWING_GENERATIONS)
        radius = radius_of(len(rows), start.stress) * grown
        generator = settings.random(Stream.FOCUS, self.age)
        partners = generator.choice(of_row, len(rates) * effort.FOCUS_PARTNERS)
        pairs = start.distances.pairs(rows, rows[partners])
        motion = focused(
            self.motion,
            start.links,
            filled_from(pairs, start.home, start.home[partners]),  # Or nothing would hold it.
            partners,
            start.home,
            start.objective.power,
            radius / start.home.std(),
            stiffness_of(self.focus, len(rows), start.stress) / grown**2,
            rates,
        )
        return replace(self, motion=motion, age=self.age + 1)

    def remaining(self, settings: Settings) -> int:
        return effort.FOCUS_GENERATIONS - self.age

    @cached
    def _shown(self) -> Points:
        points = onto(self.motion.points, self.start.home)
        if self.leaving is None:
            return points
        return points + (self.leaving - points) * (1 - self.age / effort.FOCUS_GENERATIONS)

    @property
    def points(self) -> Points:
        return self._shown[self.start.distinct.of_row]

    @property
    def estimated(self) -> bool:
        return True

    @property
    def centre(self) -> complex | None:
        return self.start.search.centre

    @property
    def best(self) -> float:
        sampled = self.start.sampled_fit
        return sampled.fitness(self._shown[self.start.distinct.of_row[sampled.rows]])

    @property
    def nbytes(self) -> int:
        return 3 * self.motion.points.nbytes

    def release(self) -> None:
        vars(self.start).pop("links", None)
        self.start.search.release()


def remaining(state: State, settings: Settings) -> int:
    """The generations still to come, of the search and then of the focus."""
    if not isinstance(state, Focusing):
        return state.remaining(settings) + effort.FOCUS_GENERATIONS * bool(settings.focus)
    if state.focus == settings.focus and not state.start.search.remaining(settings):
        return state.remaining(settings)
    return remaining(state.start.search, settings) or 1  # At a focus of 0, to go back.


def advance(state: State, distances: Distances, settings: Settings, number: int) -> State:
    focusing = state if isinstance(state, Focusing) else None
    search = focusing.start.search if focusing else state
    if search.remaining(settings):
        return search.advance(settings, number)
    if not settings.focus:
        return search
    if focusing is None or focusing.focus != settings.focus:
        start = focusing.start if focusing else Start(search, distances, settings.objective)
        leaving = focusing._shown if focusing else None
        focusing = Focusing(start, settings.focus, Motion.at_rest(start.home), leaving)
    return focusing.advance(settings, number)
