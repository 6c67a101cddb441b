"""What every method is given, and what it gives back each generation."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from mdswidget._util.arrays import Floats, Points
from mdswidget.measure.objectives import Objective


class Stream(IntEnum):
    """What random numbers are for. Each use has a stream of its own."""

    FIRST_POPULATION = 0
    BREEDING = 1
    SHUFFLE = 2
    DESCENT = 3
    GROUPS = 4
    RIVAL = 5
    FOCUS = 6


@dataclass(frozen=True)
class Settings:
    """The options that steer a search, with the defaults filled in."""

    refine: bool
    objective: Objective
    focus: float
    population: int
    elite: int
    mutation_rate: float
    mutation_radius: float
    generations: int
    group_size: int
    neighbors: int
    supervision: float
    seed: int

    def random(self, stream: Stream, *key: int) -> np.random.Generator:
        """Random numbers that depend on the seed and the key alone, not on what ran before."""
        return np.random.default_rng([self.seed, stream, *key])


class Guides(NamedTuple):
    """What is known of each row besides its distances. NaN where it is not."""

    # Its place on an earlier map, in the user's own unit.
    earlier: Points | None = None
    # A number that orders its label among the others.
    ranks: Floats | None = None


class State(ABC):
    """One generation of a search. It never changes, so any can be kept and gone on from."""

    phase: str
    # Whether the map is handed out at its best scale, or as the search left it.
    rescaled: bool

    @property
    def estimated(self) -> bool:
        """Whether `best` comes from a sample of the pairs."""
        return False

    @property
    def centre(self) -> complex | None:
        """Where the mean of the points is handed out, if the map has a position to keep."""
        return None

    @property
    @abstractmethod
    def best(self) -> float:
        """The fitness of the best map."""

    @property
    def average(self) -> float:
        """The mean fitness of the maps, where there are several."""
        return self.best

    @property
    @abstractmethod
    def points(self) -> Points:
        """The best map, in row order and in the distances' unit."""

    @abstractmethod
    def remaining(self, settings: Settings) -> int:
        """The number of generations still to come."""

    @abstractmethod
    def advance(self, settings: Settings, number: int) -> State:
        """The next generation, whose `number` keys its random streams."""

    @property
    @abstractmethod
    def nbytes(self) -> int:
        """The memory that keeping this generation takes."""

    def release(self) -> None:  # noqa: B027
        """Let go of whatever is large and can be computed again."""
