"""What is to be mapped: the user's rows, how they were read, and the distances between them."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from mdswidget._util import limits
from mdswidget._util.arrays import Rows
from mdswidget._util.cached import cached
from mdswidget.measure.amounts import AmountDistances, Amounts
from mdswidget.measure.distances import ColumnDistances, Distances
from mdswidget.measure.function import ByFunction, RowFunction
from mdswidget.measure.metrics import METRICS, Feature
from mdswidget.measure.tabulated import Tabulated
from mdswidget.run.options import UNSCALED, Options
from mdswidget.table import Column, Table, as_frame, read_columns


@dataclass(frozen=True, eq=False)
class Problem:
    """A table and its distances. `labels` are the positions of the columns that are only shown."""

    table: Table
    distances: Distances
    labels: tuple[int, ...]
    # What was skipped or assumed in the input as a whole.
    notes: tuple[str, ...]

    @property
    def frame(self) -> pd.DataFrame:
        return self.table.frame

    @property
    def columns(self) -> tuple[Column, ...]:
        return self.table.columns

    @property
    def size(self) -> int:
        return len(self.frame)

    def position_of(self, name: Hashable) -> int:
        """Where a column stands in the table."""
        return self.table.position_of(name)

    def positions_of(self, names: Any) -> list[int]:
        """The same for several names, or one. A tuple may be either."""
        is_name = isinstance(names, tuple) and names in self.frame.columns.to_flat_index()
        several = pd.api.types.is_list_like(names) and not is_name
        return [self.position_of(name) for name in (names if several else [names])]

    @property
    def used_positions(self) -> list[int]:
        """Where the column of each of the distances' features stands."""
        return [place for place, column in enumerate(self.columns) if column.kind != "ignore"]

    def by_columns(self, purpose: str) -> ColumnDistances | AmountDistances:
        """The distances, for work that a bare matrix cannot support."""
        if not isinstance(self.distances, ColumnDistances | AmountDistances):
            raise ValueError(f"{purpose} needs a table's columns, and these distances were given.")
        return self.distances

    def reread(self, options: Options) -> Problem:
        """The same rows under other options for reading them."""
        table = self.table.reread(**_reading(options, self.size))
        return _measured_at_once(table, options)

    def subset(self, rows: Rows, options: Options) -> tuple[Options, Problem]:
        """Some of the rows, with their columns read as here, and the options that do that."""
        table, kinds = self.table.reread(**_reading(options, len(rows))).of_rows(rows)
        if kinds:
            options = options.changed({"kinds": {**(options.kinds or {}), **kinds}})
        return options, _measured_at_once(table, options)

    def distances_of(self, new: object) -> tuple[pd.Index, Distances]:
        """The index of some new rows, and their distances to the mapped ones."""
        new = new if isinstance(new, np.ndarray | pd.DataFrame) else as_frame(new)
        fitted = self.by_columns("Encoding")
        if isinstance(fitted, ColumnDistances):
            distances = fitted.of_new(self.table.encode(new))
            return _index_of(new, distances.size), distances
        columns = list(
            map(Column.amounts, self.table.used, self.table.used_cells(new), strict=True)
        )
        index = _index_of(new, len(columns[0]))
        return index, fitted.of_new(replace(fitted.amounts, stored=columns, index=index))

    @cached
    def report(self) -> pd.DataFrame:
        """How each column was read, and its share of all the distances."""
        weights, shares = np.zeros((2, len(self.columns)))
        weights[self.used_positions] = [feature.weight for feature in self.distances.features]
        shares[self.used_positions] = self.distances.shares()
        facts = {
            "kind": [column.kind for column in self.columns],
            "weight": weights,
            "share": shares,
            "missing": [column.missing for column in self.columns],
            "note": [column.note for column in self.columns],
        }
        return pd.DataFrame(facts, index=self.frame.columns)


def _index_of(table: object, size: int) -> pd.Index:
    return table.index if isinstance(table, pd.DataFrame) else pd.RangeIndex(size)


def _reading(options: Options, rows: int) -> dict[str, Any]:
    if options.metric == "precomputed":
        raise ValueError('metric cannot change to or from "precomputed" during a run.')
    if isinstance(options.label, pd.Series | pd.DataFrame):
        raise TypeError("label is the name of a column. Join these facts to the table first.")
    if options.takes_amounts and issubclass(_unscaled(options), Tabulated):
        instead = 'Take a sample of the rows. "euclidean" and "cosine" work at any size.'
        what = f"The row count for the metric {options.metric}, which needs a matrix,"
        limits.require(rows, limits.MATRIX_ROWS, what, instead)
    return {
        "labels": options.labels,
        "kinds": options.kinds,
        "missing": options.missing,
        "only": options.columns,
        "amounts": options.takes_amounts,
    }


def _unscaled(options: Options) -> type[AmountDistances]:
    return UNSCALED.get(options.metric_name, ByFunction)


def _measured_at_once(table: Table, options: Options) -> Problem:
    """A function that fails does so at the call, and not in the middle of a run."""
    problem = measured(table, options)
    if isinstance(problem.distances, ByFunction) and problem.distances.function.call:
        _ = problem.distances.matrix
    return problem


def of_frame(frame: pd.DataFrame, options: Options) -> Problem:
    table = read_columns(frame, **_reading(options, len(frame)))
    return _measured_at_once(table, options)


def measured(table: Table, options: Options) -> Problem:
    """A table that has been read, under the options' metric and weights."""
    if not table.used:
        reasons = "".join(f"\n  {column.name!r}: {column.note}" for column in table.columns[:10])
        raise ValueError(f"The table has no usable column to measure distances on.{reasons}")
    features = [
        Feature(column.values, column.kind == "nominal", 1.0, column.missing > 0)
        for column in table.used
    ]
    plain = _unweighted(table, features, options)
    if isinstance(options.weights, str) and isinstance(plain, AmountDistances):
        weights = plain.checked().balanced_weights()
    elif isinstance(options.weights, str):
        weights = METRICS[options.metric_name].balanced_weights(features)
    else:
        given = {table.column(name): weight for name, weight in (options.weights or {}).items()}
        weights = [given.get(column, 1.0) for column in table.used]
    if not any(weights):
        raise ValueError("The table has no usable column: every weight is 0.")
    weighted = [f._replace(weight=weight) for f, weight in zip(features, weights, strict=True)]
    labels = tuple(map(table.position_of, options.labels))
    distances = replace(plain, features=weighted)
    assumed = distances.checked().notes() if isinstance(distances, AmountDistances) else ()
    return Problem(table, distances, labels, table.notes + assumed)


def _unweighted(
    table: Table, features: list[Feature], options: Options
) -> ColumnDistances | AmountDistances:
    if not options.takes_amounts:
        return ColumnDistances(features, METRICS[options.metric_name])
    names = [column.name for column in table.used]
    amounts = Amounts([column.amounts() for column in table.used], names, table.frame.index)
    if isinstance(options.metric, RowFunction):
        places = {column: at for at, column in enumerate(table.used)}
        listed = dict.fromkeys(map(table.column, options.columns or names))
        order = [places[column] for column in listed if column in places]
        return ByFunction(features, amounts, function=options.metric, order=order)
    return _unscaled(options)(features, amounts)
