"""The record of one run: what was changed when, and a bounded number of its generations."""

from bisect import bisect_right
from collections.abc import Mapping
from copy import copy
from typing import Any

from mdswidget.generation import Generation
from mdswidget.run.changes import Setup
from mdswidget.widget.work import Change

_MOST_KEPT = 1_000
_MOST_BYTES = 32_000_000


class Timeline:
    """A generation that is not kept is made again from an earlier one, and comes out the same."""

    def __init__(self, setup: Setup, changes: Mapping[int, Change]) -> None:
        self.first = setup
        self.changes: dict[int, Change] = {}
        self.curve: list[tuple[float, float]] = []
        self.ended = False
        self._setups: dict[int, Setup] = {}
        self._kept: list[Generation] = []
        self._bytes = 0
        self._spacing = 1
        self._saved: Generation | None = None
        for at in sorted(changes):
            self._branch(at, self.setup_after(at).changed(changes[at]))

    def begin(self) -> Generation:
        return Generation.first(self.first.problem, self.first.options)

    def resume(self, saved: Generation) -> None:
        """Start from a file's map, which cannot be made again and so is never let go of."""
        self._saved, self.curve = (
            saved,
            [(best, mean) for best, mean in saved.result.curve.tolist()],
        )
        self.ended = not (saved.remaining or self.changes.get(saved.number))

    @property
    def reached(self) -> int:
        """The furthest generation made so far; -1 before the first."""
        return len(self.curve) - 1

    def is_end(self, number: int) -> bool:
        return self.ended and number >= self.reached

    def setup_after(self, number: int) -> Setup:
        """What is in force for going on from a generation."""
        passed = [at for at in self._setups if at <= number]
        return self._setups[max(passed)] if passed else self.first

    @property
    def last_setup(self) -> Setup:
        return self.setup_after(max(self._setups, default=0))

    def revised(self, number: int, change: Change) -> Setup:
        """The setup for a change at a generation. Later changes move up to it, so none is lost."""
        here = self.setup_after(number)
        wanted, last = here.changed(change), self.last_setup.options
        later = last.differences(here.options)
        if not later or not wanted.options.differences(here.options):
            return wanted
        versions = [vars(options) for options in (here.options, wanted.options, last)]
        return here.changed(
            later | {name: _merged(*(v[name] for v in versions)) for name in change}
        )

    def latest(self, number: int, also: Generation | None = None) -> Generation | None:
        """The last generation at hand that is not after this one."""
        place = bisect_right(self._kept, number, key=lambda generation: generation.number)
        known = [self._saved, *self._kept[place - 1 : place], also]
        return max(
            (g for g in known if g and g.number <= number), key=lambda g: g.number, default=None
        )

    def append(self, generation: Generation | None) -> None:
        self.ended = not (
            generation and (generation.remaining or self.changes.get(generation.number))
        )
        if generation is None:
            return
        record = generation.record
        self.curve.append((record.best, record.average))
        if self._kept and self._kept[-1].number % self._spacing:
            self._bytes -= self._kept.pop().state.nbytes
        self._kept.append(generation)
        self._bytes += generation.state.nbytes
        if len(self._kept) > _MOST_KEPT or (self._bytes > _MOST_BYTES and len(self._kept) > 3):
            self._spacing *= 2
            self._keep([g for g in self._kept if g.number % self._spacing == 0 or g is generation])

    def branched(self, number: int, setup: Setup) -> Timeline:
        """The run that goes on from a generation under another setup. This one stays, for Undo."""
        branch = copy(self)
        branch._branch(number, setup)
        return branch

    def _branch(self, number: int, setup: Setup) -> None:
        self.changes = {at: change for at, change in self.changes.items() if at < number}
        self._setups = {at: old for at, old in self._setups.items() if at < number}
        self.changes[number] = setup.options.differences(self.setup_after(number).options)
        self._setups[number] = setup
        self.curve = self.curve[: number + 1]
        self._keep([generation for generation in self._kept if generation.number <= number])
        self.ended = False
        if self._saved and self._saved.number > number:
            self._saved = None

    def release(self, keep: Generation | None) -> None:
        """Give back the memory of a run that nobody is looking at."""
        for generation in self._kept:
            generation.release()
        if keep is not None:
            keep.release()
        self.thin(keep.number if keep else 0, keep)

    def thin(self, number: int, also: Generation | None = None) -> None:
        """Keep only the last generation, and the nearest before this one."""
        wanted = (self.latest(at, also) for at in (number, max(number, self.reached * self.ended)))
        kept = {one.number: one for one in wanted if one and one is not self._saved}
        self._keep([kept[at] for at in sorted(kept)])

    def _keep(self, generations: list[Generation]) -> None:
        self._kept = generations
        self._bytes = sum(generation.state.nbytes for generation in generations)


def _merged(old: Any, new: Any, later: Any) -> Any:
    """Of an option that is set column by column, the later value keeps the untouched columns."""
    if not isinstance(new, Mapping) or isinstance(old, str) or isinstance(later, str):
        return new
    old = old or {}
    touched = {key for key in {*old, *new} if repr(old.get(key)) != repr(new.get(key))}
    kept = {key: value for key, value in (later or {}).items() if key not in touched}
    return kept | {key: value for key, value in new.items() if key in touched}
