"""The generations of a run that follows an earlier map.

A core of rows searches. In a large table the others are then placed on it, a batch a generation,
and last the rare ones are settled, as in refined AGPG.
"""

from dataclasses import dataclass, replace

import numpy as np

from mdswidget._util.arrays import Floats, Points, Rows
from mdswidget._util.cached import cached
from mdswidget.measure.distances import Distances
from mdswidget.measure.vector.scoring import ERROR
from mdswidget.search import effort
from mdswidget.search.copies import first_alike
from mdswidget.search.following.search import Candidate, Core, Search
from mdswidget.search.following.start import Start
from mdswidget.search.large.placement import Anchors, choose_anchors, fit_against, placed
from mdswidget.search.large.rare import resettled
from mdswidget.search.large.sampled_fit import SampledFit
from mdswidget.search.state import Settings, State, Stream

# A row that lands so many radii from its place tries that again, and may let its error grow so.
_FAR, _PRICE = 0.15, 1.01


class Course:
    """What all the generations of one run share."""

    def __init__(self, start: Start, distances: Distances, settings: Settings) -> None:
        self.start, self.distances, self.objective = start, distances, settings.objective
        order, size = np.arange(distances.size), distances.size
        if size > effort.CORE_ROWS and not distances.unknown_pairs:
            order, size = settings.random(Stream.GROUPS).permutation(size), effort.CORE_ROWS
            # However few the known rows are, the core must have some.
            order = np.roll(order, -int(np.isnan(start.home.places[order]).argmin()))
        spots, starts = first_alike(distances, order, size)
        self.first_of_row = np.empty(distances.size, np.intp)
        self.first_of_row[order] = order[starts[spots]]
        self.others: Rows = order[starts[starts >= size]]

        self.home = start.home.with_guests(self.first_of_row)
        rows, firsts = order[:size], starts[spots[:size]]
        self.core = Core(distances, self.objective, rows, firsts, self.home.of(rows))

    @property
    def is_large(self) -> bool:
        return len(self.core.rows) < self.distances.size

    @cached
    def batches(self) -> list[Rows]:
        size = effort.placing_batch(len(self.others))
        return [self.others[at : at + size] for at in range(0, len(self.others), size)]

    @cached
    def sampled_fit(self) -> SampledFit:
        return SampledFit(self.distances, self.objective)

    def placed(self, rows: Rows, on: Candidate) -> Points:
        """Rows go where their distances lead, or back to their own side if that is as good."""
        distances, objective, core = self.distances, self.objective, self.core.rows
        count = effort.anchor_count(distances.size)
        anchors = choose_anchors(core, on.points / on.enlarged, np.ones(len(core)), count)
        points = placed(distances, rows, anchors, objective, scatter=True)
        homes = self.home.places[rows] / on.enlarged
        far = np.flatnonzero(np.abs(points - homes) > _FAR * self.home.radius)
        if len(far) and on.stays:
            back = placed(distances, rows[far], anchors, objective, starts=homes[far])
            errors = [self._errors(rows[far], one, anchors) for one in (back, points[far])]
            points[far] = np.where(errors[0] <= _PRICE * errors[1], back, points[far])
        return points * on.enlarged

    def _errors(self, rows: Rows, points: Points, anchors: Anchors) -> Floats:
        return np.asarray(
            fit_against(self.distances, rows, points, anchors, self.objective).sums[ERROR]
        )

    def finished(self, points: Points, on: Candidate) -> Points:
        points = resettled(self.distances, points / on.enlarged, self.objective) * on.enlarged
        return self.home.held(points) if on.stays else points


@dataclass(frozen=True, eq=False)
class Following(State):
    course: Course
    search: Search | None = None
    phase: str = "start"
    rescaled: bool = False  # At the start, the known rows are just where they were.
    age: int = 0
    batches: tuple[Points, ...] = ()
    final: Points | None = None

    @classmethod
    def start(cls, earlier: Points, distances: Distances, settings: Settings) -> Following:
        return cls(Course(Start.of(earlier, distances, settings), distances, settings))

    @property
    def estimated(self) -> bool:
        return self.course.is_large

    @property
    def centre(self) -> complex:
        return complex(self.course.start.origin + self.points.mean())

    def _searching(self, settings: Settings) -> int:
        """The generations of the search that are still to come."""
        if self.batches or self.final is not None:
            return 0
        return max(settings.generations - self.age, int(self.phase == "follow"))

    def remaining(self, settings: Settings) -> int:
        searching, course = self._searching(settings), self.course
        if not course.is_large or self.final is not None or not (searching or self.search):
            return searching
        return searching + len(course.batches) - len(self.batches) + 1

    def advance(self, settings: Settings, number: int) -> Following:
        course, core = self.course, self.course.core
        search = self.search or Search.start(core, course.start.points[core.rows], settings)
        if left := self._searching(settings):
            if self.age < settings.generations:
                search = search.advanced(core, settings, self.age, number)
            if left == 1:
                search = search.polished(core)
                self.release()
            phase = "follow" if left > 1 else "polish"
            return replace(self, search=search, phase=phase, rescaled=True, age=self.age + 1)
        if len(self.batches) < len(course.batches):
            batch = course.placed(course.batches[len(self.batches)], search.best)
            return replace(self, phase="place", batches=(*self.batches, batch))
        final = course.finished(self.points, search.best)
        return replace(self, phase="rare rows", batches=(), final=final)

    @property
    def points(self) -> Points:
        """Rows that wait to be placed stay at their start."""
        course = self.course
        if self.final is not None or self.search is None:
            return course.start.points if self.final is None else self.final
        points = course.start.points.copy()
        points[course.core.rows] = self.search.best.points
        for rows, batch in zip(course.batches, self.batches, strict=False):
            points[rows] = batch
        if course.is_large:
            points = points[course.first_of_row]
            points[course.core.rows] = self.search.best.points
        return points

    @property
    def best(self) -> float:
        course = self.course
        if course.is_large:
            return course.sampled_fit.fitness(self.points[course.sampled_fit.rows])
        if self.search is None:
            return course.objective.value(course.distances, self.points)
        return self.search.best.fitness

    @property
    def nbytes(self) -> int:
        latest = self.batches[-1] if self.batches else self.final
        return 32 * len(self.course.core.rows) if latest is None else latest.nbytes

    def release(self) -> None:
        vars(self.course.core).pop("pairs", None)
