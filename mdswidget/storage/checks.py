"""Stored content is checked as it is opened, since the kernels take their arrays on trust."""

from dataclasses import fields
from functools import cache
from types import UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints

import numpy as np

from mdswidget.run.given import GivenProblem
from mdswidget.run.options import checked_changes
from mdswidget.run.record import MapRecord
from mdswidget.table import Column
from mdswidget.table.encoders import LabelEncoder, NumericEncoder
from mdswidget.table.scales import RankScale
from mdswidget.table.settings import Positions, settings_by_position
from mdswidget.table.text.numerals import NumberNotation

_ROUNDING = 1e-3
_hints: Any = cache(get_type_hints)


def require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


def typed[Record](record: Record) -> Record:
    """A dataclass whose fields hold what their annotations say."""
    for field in fields(record):  # type: ignore[arg-type]
        fits = conforms(getattr(record, field.name), _hints(type(record))[field.name])
        require(fits, f"a stored {field.name.lstrip('_')} is of the wrong kind")
    return record


def conforms(value: Any, hint: Any) -> bool:
    while hasattr(hint, "__value__"):  # An alias may stand for another.
        hint = hint.__value__
    origin, inner = get_origin(hint), get_args(hint)
    if origin is UnionType:
        return any(conforms(value, option) for option in inner)
    if origin is Literal:
        return isinstance(value, str) and value in inner
    if origin is tuple and inner[-1] is ...:
        return type(value) is tuple and all(conforms(item, inner[0]) for item in value)
    return hint is Any or isinstance(value, origin or hint)


def check_column(column: Column, encoder: object, rows: int) -> None:
    values, what = column.values, f"the reading of column {column.name!r}"
    if column.kind == "ignore":
        require(encoder is None and not values.size, f"{what} has values, though it is left out")
        return
    require(values.shape == (rows,), f"{what} does not have a value for each row")
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    if column.kind == "nominal":
        fits = 0 <= low <= high < len(column.levels) and not (np.floor(values) < values).any()
    else:
        fits = -_ROUNDING <= low <= high <= 1 + _ROUNDING
    require(fits, f"{what} has values out of range")
    require(_suits(encoder, column), f"{what} does not fit its encoding")


def _suits(encoder: object, column: Column) -> bool:
    if isinstance(encoder, LabelEncoder):
        kind = "ordinal" if encoder.scale else "nominal"
        return column.kind == kind and encoder.lookup.levels == column.levels
    if not isinstance(encoder, NumericEncoder) or column.kind != "numeric":
        return False
    scale, notation = encoder.scale, encoder.notation
    if isinstance(notation, NumberNotation) and notation.decimal not in (".", ","):
        return False
    return not isinstance(scale, RankScale) or (
        scale.distinct.shape == scale.ranks.shape == (max(scale.ranks.size, 1),)
        and scale.distinct.dtype == scale.ranks.dtype == np.float64
    )


def check_map(record: MapRecord) -> None:
    typed(record)
    problem, points, curve, recipe = record.problem, record.points, record.curve, record.recipe
    fits = points.shape == (problem.size,) and points.dtype == np.complex128
    require(fits, "the map does not have one point for each row")
    require(np.isfinite(points).all(), "the map has points that are not finite")
    require(0 <= record.stress < np.inf, "the STRESS is out of range")
    fits = curve.shape[1:] == (2,) and len(curve) > 0 and curve.dtype == np.float64
    require(fits, "the history is not two numbers for each generation")
    checked_changes(recipe.changes, recipe.options)
    given = isinstance(problem, GivenProblem)
    for options in record.options, recipe.options:
        require(given == (options.metric == "precomputed"), "the metric does not fit the table")
        if isinstance(problem, GivenProblem):
            converted = problem.conversion and problem.conversion.name
            require(options.similarity == converted, "the similarity does not fit the distances")
        else:
            names = Positions(problem.frame.columns)
            said = options.labels, options.kinds, options.missing, options.columns
            settings_by_position(names, *said)
