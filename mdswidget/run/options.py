"""The options that `embed`, `evolve`, `MDSWidget` and `GeneticMDS` share, checked in one place."""

import inspect
import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from numbers import Integral, Real
from typing import Any, Literal, TypedDict, get_args

import numpy as np
import pandas as pd

from mdswidget._util import limits
from mdswidget._util.suggest import unknown
from mdswidget.measure.amounts import AmountDistances, Cosine, Euclidean
from mdswidget.measure.function import RowFunction
from mdswidget.measure.metrics import METRICS
from mdswidget.measure.objectives import SSTRESS, STRESS, Objective
from mdswidget.measure.ordinal import ORDINAL
from mdswidget.measure.tabulated import BrayCurtis, Jaccard, Manhattan
from mdswidget.run.earlier import EarlierMap
from mdswidget.search.methods import GENETIC, METHODS
from mdswidget.search.state import Settings
from mdswidget.table.frames import in_pandas

Changes = Sequence[tuple[int, Mapping[str, Any]]]
MetricName = Literal[
    "mixed",
    "heom",
    "gower",
    "euclidean",
    "manhattan",
    "cosine",
    "braycurtis",
    "jaccard",
    "precomputed",
]
Similarity = Literal["1-s", "1-abs(s)", "max-s", "sqrt"]
Method = Literal[
    "auto",
    "agp",
    "agpg",
    "mdscal",
    "smacof",
    "classical",
    "isomap",
    "lle",
    "fastmap",
    "hypermap",
    "tsne",
    "smds",
]


class OptionsButMethod(TypedDict, total=False):
    label: Any
    columns: Any
    kinds: Mapping[Any, Any] | None
    missing: Mapping[Any, Any] | None
    weights: Mapping[Any, float] | pd.Series | Literal["balanced"] | None
    metric: MetricName | Callable[[Any, Any], Any] | None
    similarity: Similarity | None
    refine: bool | None
    fitness: Literal["stress", "sstress", "ordinal"] | None
    focus: float | None
    init: Any
    population: int | None
    elite: int | None
    mutation_rate: float | None
    mutation_radius: float | None
    generations: int | None
    group_size: int | None
    neighbors: int | None
    supervision: float | None
    seed: int | None


class MapOptions(OptionsButMethod, total=False):
    """The options as keywords, for editors and type checkers. `embed` describes each."""

    method: Method | None


# The metrics that take numbers as they are.
UNSCALED: dict[str, type[AmountDistances]] = {
    "euclidean": Euclidean,
    "manhattan": Manhattan,
    "cosine": Cosine,
    "braycurtis": BrayCurtis,
    "jaccard": Jaccard,
}
OBJECTIVES = {"stress": STRESS, "sstress": SSTRESS, "ordinal": ORDINAL}
CHOICES = {
    "metric": (*METRICS, *UNSCALED, "precomputed"),
    "similarity": get_args(Similarity),
    "method": METHODS,
    "fitness": (*OBJECTIVES,),
}
# Each number's type, least value and greatest value.
RANGES: dict[str, tuple[type, float, float]] = {
    "population": (int, 2, limits.POPULATION),
    "elite": (int, 1, limits.POPULATION - 1),
    "focus": (float, 0, 1),
    "mutation_rate": (float, 0, 1),
    "mutation_radius": (float, 0, 100),
    "generations": (int, 0, limits.GENERATIONS),
    "group_size": (int, 10, limits.GROUP_SIZE),
    "neighbors": (int, 1, limits.NEIGHBORS),
    "supervision": (float, 0, 1),
    "seed": (int, 0, math.inf),
}
REFINED_DEFAULTS = {"population": 8, "generations": 12, "group_size": 500}
THESIS_DEFAULTS = {"population": 20, "generations": 3_000, "group_size": 100}

# A change to one of these changes the distances.
READING = frozenset({"label", "columns", "kinds", "missing", "weights", "metric", "similarity"})


@dataclass(frozen=True, eq=False)
class Options:
    """None is the default that suits `refine` or the table. docs/api.md describes each option."""

    label: Any = None
    columns: list[Hashable] | None = None
    kinds: Mapping[Any, Any] | None = None
    missing: Mapping[Any, Any] | None = None
    weights: Mapping[Any, float] | str | None = None
    metric: str | RowFunction | None = None
    similarity: str | None = None
    method: str = "auto"
    refine: bool = True
    fitness: str = "stress"
    focus: float = 0.0
    init: EarlierMap | None = None
    population: int | None = None
    elite: int | None = None
    mutation_rate: float = 1.0
    mutation_radius: float = 0.1
    generations: int | None = None
    group_size: int | None = None
    neighbors: int = 10
    supervision: float = 0.5
    seed: int = 0

    def changed(self, given: Mapping[str, Any], others: Iterable[str] = ()) -> Options:
        """These options with some replaced. `others` are further keywords that the caller takes."""
        for name in given:
            if name not in DEFAULTS:
                raise TypeError(unknown("keyword", name, [*DEFAULTS, *(set(others) - {name})]))
        options = replace(self, **{name: _checked(name, value) for name, value in given.items()})
        if options.similarity and options.metric is None:
            options = replace(options, metric="precomputed")
        if options.similarity and options.metric != "precomputed":
            raise ValueError(
                f"similarity converts a given matrix, and metric={options.metric!r} measures a "
                "table. Leave one of them out."
            )
        if options.method != "smds" and options.supervision != DEFAULTS["supervision"]:
            if "supervision" in given:
                raise ValueError('supervision is for method="smds". No other uses the label.')
            options = replace(options, supervision=DEFAULTS["supervision"])  # It left with SMDS.
        settings = options.settings()
        if settings.elite >= settings.population:
            raise ValueError(
                f"elite ({settings.elite}) must be less than population ({settings.population}), "
                "or there is no room for children."
            )
        if options.columns and options.metric == "precomputed":
            raise ValueError("columns applies to a table's columns, and these distances are given.")
        if options.init is not None and options.method in GENETIC and not options.refine:
            raise ValueError(
                "The thesis's AGP and AGPG start from projections and cannot stay near a map. "
                "Set refine=True, or init=None."
            )
        if options.is_ordinal and not options.is_refined:
            raise ValueError(
                'fitness="ordinal" works in refined AGP. '
                'Set fitness="stress" for a rival method or for refine=False.'
            )
        if options.is_ordinal and options.focus:
            raise ValueError(
                "focus holds a map to the distances themselves, and an ordinal map keeps only "
                'their order. Set focus=0 or fitness="stress".'
            )
        if options.focus and not options.can_focus:
            raise ValueError(
                "focus works on the maps of refined AGP and AGPG. "
                "Set focus=0 for a rival method or for refine=False."
            )
        return options

    @property
    def is_refined(self) -> bool:
        return self.refine and self.method in GENETIC

    @property
    def is_supervised(self) -> bool:
        return self.method == "smds" and self.supervision > 0

    @property
    def is_ordinal(self) -> bool:
        return self.objective is ORDINAL

    @property
    def can_focus(self) -> bool:
        return self.is_refined and not self.is_ordinal

    def settings(self) -> Settings:
        defaults = REFINED_DEFAULTS if self.refine else THESIS_DEFAULTS
        population = self.population or defaults["population"]
        return Settings(
            refine=self.refine,
            objective=self.objective,
            focus=self.focus,
            population=population,
            elite=self.elite or population // 2,
            mutation_rate=self.mutation_rate,
            mutation_radius=self.mutation_radius,
            generations=defaults["generations"] if self.generations is None else self.generations,
            group_size=self.group_size or defaults["group_size"],
            neighbors=self.neighbors,
            supervision=self.supervision,
            seed=self.seed,
        )

    @property
    def objective(self) -> Objective:
        return OBJECTIVES[self.fitness]

    @property
    def metric_name(self) -> str:
        return "function" if isinstance(self.metric, RowFunction) else self.metric or "mixed"

    @property
    def takes_amounts(self) -> bool:
        """Whether the metric measures only numbers, as they are."""
        return self.metric_name in (*UNSCALED, "function")

    @property
    def labels(self) -> list[Hashable]:
        """The label columns. A tuple is one column's name."""
        if self.label is None or isinstance(self.label, pd.Series | pd.DataFrame):
            return []
        return self.label if isinstance(self.label, list) else [self.label]

    def differences(self, before: Options) -> dict[str, Any]:
        """The options that are not what they were."""
        now, then = vars(self), vars(before)
        return {name: now[name] for name in DEFAULTS if not _same(now[name], then[name])}


DEFAULTS: dict[str, Any] = {field.name: field.default for field in fields(Options)}


def spells_out_options[Function: Callable[..., Any]](
    function: Function, defaults: Mapping[str, Any] = DEFAULTS
) -> Function:
    """List the keywords of `**options: Unpack[...]` in the signature, where Jupyter looks."""
    signature = inspect.signature(function)
    *named, rest = signature.parameters.values()
    taken = get_args(rest.annotation)[0].__annotations__
    named += [
        inspect.Parameter(name, rest.KEYWORD_ONLY, default=default)
        for name, default in defaults.items()
        if name in taken
    ]
    vars(function)["__signature__"] = signature.replace(parameters=named)
    return function


def _same(one: object, other: object) -> bool:
    if isinstance(one, pd.Series | pd.DataFrame):
        return one.equals(other)  # type: ignore[arg-type]
    if isinstance(one, EarlierMap):
        return one == other
    # By their text, since NaN may be a missing code and arrays may hold levels.
    return one is other or repr(one) == repr(other)


def _checked(name: str, value: Any) -> Any:
    if value is None:
        return DEFAULTS[name]
    if name == "metric" and (callable(value) or isinstance(value, RowFunction)):
        return RowFunction.of(value)
    if name == "init":
        return EarlierMap.of(value)
    if name == "columns":
        return _checked_columns(value)
    if name in CHOICES:
        if not isinstance(value, str) or value not in CHOICES[name]:
            raise ValueError(unknown(name, value, CHOICES[name]))
        return value
    if name in RANGES:
        return number(name, value, *RANGES[name])
    if name == "refine":
        if not isinstance(value, bool | np.bool_):
            raise TypeError(f"refine is True or False, not {value!r}.")
        return bool(value)
    if name == "weights":
        return _checked_weights(value)
    if name == "label":
        value = in_pandas(value)
        holds_facts = isinstance(value, pd.Series | pd.DataFrame)
        return value.copy() if holds_facts else _own_copy(value, tuple)
    if isinstance(value, Mapping):
        return {column: _own_copy(entry) for column, entry in value.items()} or None
    return value


def _own_copy(entry: Any, *whole: type) -> Any:
    listed = pd.api.types.is_list_like(entry, allow_sets=False) and not isinstance(entry, whole)
    return list(entry) if listed else entry


def number(name: str, value: Any, kind: type, least: float, greatest: float) -> Any:
    """The value as a plain int or float, or an error that gives the range."""
    noun = "a whole number" if kind is int else "a number"
    if isinstance(value, bool) or not isinstance(value, Integral if kind is int else Real):
        raise TypeError(f"{name} is {noun}, not {value!r}.")
    if not least <= value <= greatest or value in (math.inf, -math.inf):  # type: ignore[operator]
        span = f"from {least:,} to {greatest:,}" if greatest < math.inf else f"from {least:,} up"
        raise ValueError(f"{name} is {noun} {span}, not {value!r}.")
    return kind(value)


def _checked_columns(columns: Any) -> list[Hashable]:
    if isinstance(columns, Mapping | pd.DataFrame):
        raise TypeError(f"columns is a list of column names, not a {type(columns).__name__}.")
    names = list(columns) if pd.api.types.is_list_like(columns) else [columns]
    if not names:
        raise ValueError("columns is empty. Name at least one, or pass None to measure with all.")
    return names


def _checked_weights(weights: Any) -> Any:
    if isinstance(weights, Mapping | pd.Series):
        return {
            column: number(f"The weight of {column!r}", weight, float, 0, math.inf)
            for column, weight in weights.items()
        } or None
    if isinstance(weights, str) and weights == "balanced":
        return weights
    raise ValueError(f'weights is {{column: weight}} or "balanced", not {weights!r}.')


def checked_changes(changes: Any, options: Options) -> dict[int, dict[str, Any]]:
    """The changes by generation. Each is tried now, so that a bad one fails before any work."""
    by_generation: dict[int, dict[str, Any]] = {}
    for change in changes or ():
        if not (
            isinstance(change, Sequence) and len(change) == 2 and isinstance(change[1], Mapping)
        ):
            raise TypeError(f"Each change is (generation, {{option: value}}), not {change!r}.")
        generation = number("A change's generation", change[0], int, 0, math.inf)
        by_generation.setdefault(generation, {}).update(change[1])
    for generation in sorted(by_generation):
        options = options.changed(by_generation[generation])
    return by_generation
