"""What a change of options does to a run. The engine and the widget both go by this."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from enum import Flag, auto
from typing import Any, NamedTuple

from mdswidget.run.guides import guides_for
from mdswidget.run.options import READING, Options
from mdswidget.run.problem import Problem
from mdswidget.search.methods import check_known, check_size, running


class Effect(Flag):
    """An option with none of these only steers the generations that follow."""

    # The run goes on from the map, even after the end.
    GOES_ON = auto()
    # The map gets another score.
    RESCORES = auto()
    # The search starts anew from the map.
    RESTARTS = auto()
    # The same, but only in a search that builds groups or a graph.
    REGROUPS = auto()
    # It makes another experiment, which the widget runs from generation 0.
    STARTS_OVER = auto()


_EFFECTS = {
    **dict.fromkeys([*READING, "fitness"], Effect.GOES_ON | Effect.RESCORES | Effect.RESTARTS),
    "focus": Effect.GOES_ON,
    **dict.fromkeys(
        ["method", "refine", "init", "supervision"], Effect.RESTARTS | Effect.STARTS_OVER
    ),
    **dict.fromkeys(["group_size", "neighbors"], Effect.REGROUPS),
    "seed": Effect.STARTS_OVER,
}


def effect_of(changed: Iterable[str]) -> Effect:
    effect = Effect(0)
    for name in changed:
        effect |= _EFFECTS.get(name, effect)
    return effect


class Setup(NamedTuple):
    """Options, and the table as they have it read."""

    options: Options
    problem: Problem

    @property
    def method(self) -> str:
        return running(self.options.method, self.problem.distances, self.options.objective)

    def changed(self, change: Mapping[str, Any] | None) -> Setup:
        """Raises if the change cannot be made."""
        if not change:
            return self
        options = self.options.changed(change)
        check_size(options.method, self.problem.size, options.settings())
        check_known(options.method, self.problem.distances, options.settings())
        reread = options.differences(self.options).keys() & READING
        return Setup(options, self.problem.reread(options) if reread else self.problem).checked()

    def checked(self) -> Setup:
        """With `init` matched to the rows. Raises now what the run would raise at its start."""
        options, problem = self
        if options.init is not None:
            options = replace(options, init=options.init.matched(problem.table))
        guides_for(options, problem)
        return Setup(options, problem)
