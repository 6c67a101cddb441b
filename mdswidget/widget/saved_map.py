"""A map from a file, standing in for its generation. A replay may differ between processors."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import islice
from typing import Any

from mdswidget._util.arrays import Points
from mdswidget._util.cached import cached
from mdswidget.embedding import Embedding
from mdswidget.generation import Generation, Record
from mdswidget.run.changes import Effect, Setup, effect_of
from mdswidget.run.options import Options
from mdswidget.search.state import Settings, State
from mdswidget.widget.timeline import Timeline


@dataclass(frozen=True, eq=False)
class SavedState(State):
    """What a file knows of the search. `searched` is its own form of the map, if that was saved."""

    phase: str
    left: int
    searched: Points | None
    best = 0.0  # The map's history has the scores.
    nbytes = 0

    @property
    def points(self) -> Points:
        assert self.searched is not None
        return self.searched

    def remaining(self, settings: Settings) -> int:
        return self.left

    def advance(self, settings: Settings, number: int) -> State:
        raise TypeError("A file holds no population to breed from.")


@dataclass(frozen=True, eq=False, repr=False)
class SavedGeneration(Generation):
    state: SavedState
    saved: Embedding = field(kw_only=True)
    first_setup: Setup = field(kw_only=True)

    @classmethod
    def of(cls, saved: Embedding, state: SavedState, timeline: Timeline) -> SavedGeneration:
        number = len(saved.curve) - 1
        # The map's own options lack a focus that is still to come.
        options = replace(saved.options, focus=timeline.setup_after(number - 1).options.focus)
        known = number, saved.problem, options, state, *saved.recipe[:2]
        return cls(*known, saved=saved, first_setup=timeline.first)

    @cached
    def result(self) -> Embedding:
        return self.saved

    @cached
    def record(self) -> Record:
        record = None
        for best, average in self.saved.curve.tolist():
            record = Record(best, average, record)
        assert record is not None
        return record

    def remaining_under(self, options: Options) -> int:
        return self.state.left  # It counts those of the focus too.

    def snapshot(self) -> tuple[Points, float]:
        return self.saved.points, self.saved.stress

    @cached
    def replayed(self) -> Generation:
        """The same generation made again, for what needs its population."""
        options, problem = self.first_setup
        run = Generation.first(problem, options).onward(dict(self.changes))
        last = reduce(lambda _, later: later, islice(run, self.number + 1))
        return replace(last, number=self.number, _past=self.record.before)

    def next(self, change: Mapping[str, Any] | None = None) -> Generation | None:
        changed = self.options.changed(change or {}).differences(self.options)
        if Effect.RESTARTS in effect_of(changed) and self.state.searched is not None:
            return super().next(change)
        return self.replayed.next(change)
