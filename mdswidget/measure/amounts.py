"""Metrics on numbers as they are, unscaled. These two need no matrix, and so work at any size."""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike, NDArray

from mdswidget._util.arrays import Floats, Mask, Rows
from mdswidget._util.cached import cached
from mdswidget.measure.distances import ColumnDistances, Distances
from mdswidget.measure.metrics import METRICS, Feature, Metric, Squared
from mdswidget.measure.vector.pairs import Pairs

# Past this a number's square, times a weight, could overflow.
_LARGEST = 1e100
# A new row may lie so many units out, and no further than float32 can raise to a fourth power.
_FARTHEST = 1e9


@dataclass(frozen=True, eq=False)
class Amounts:
    """The measured numbers of some rows, and what to call a row or a column in a message."""

    # In any type of number, so that a table of float32 is not held a second time at twice the size.
    stored: Sequence[NDArray[Any]]
    names: Sequence[Hashable]
    index: pd.Index

    def column(self, at: int, rows: Rows | slice = slice(None)) -> Floats:
        return self.stored[at][rows].astype(np.float64, copy=False)

    def row_name(self, row: int | np.intp) -> str:
        return repr(self.index[[int(row)]].tolist()[0])


@dataclass(frozen=True, eq=False)
class AmountDistances(Distances):
    """`features` are the same columns from 0 to 1, for first projections and for evidence.

    Where `fitted` is given, the `amounts` are those of new rows, which meet the fitted ones.
    """

    features: Sequence[Feature]
    amounts: Amounts
    fitted: Any = None  # Of the same class

    title: ClassVar[str]
    takes_gaps: ClassVar[bool] = False
    takes_negatives: ClassVar[bool] = True
    # Whether it compares what two rows are made of. A row of zeros is made of nothing.
    relative: ClassVar[bool] = False
    _between_coordinates: ClassVar[Metric] = METRICS["mixed"]

    @property
    def size(self) -> int:
        return len(self.amounts.index)

    @property
    def of_fitted_rows(self) -> bool:
        return self.fitted is None

    @cached
    def weights(self) -> Floats:
        return np.array([feature.weight for feature in self.features])

    @cached
    def counting(self) -> list[int]:
        return [int(at) for at in np.flatnonzero(self.weights)]

    @cached
    def varying(self) -> list[int]:
        return [at for at in self.counting if METRICS["mixed"].varies(self.features[at])]

    def checked(self) -> Self:
        """These distances, or an error that names the first cell that the metric cannot take."""
        for at in self.counting:
            values = self.amounts.column(at)
            self._refuse(np.abs(values) > _LARGEST, at, "Give the column in a larger unit.")
            if not self.takes_negatives:
                remedy = 'Correct the cell, or use metric="manhattan".'
                self._refuse(values < 0, at, f"{self.title} is for amounts from 0 up. {remedy}")
            if not self.takes_gaps:
                remedy = (
                    "If an empty cell means none, pass table.fillna(0). Otherwise leave out the "
                    'row, or use metric="euclidean" or "manhattan", which take missing cells.'
                )
                self._refuse(np.isnan(values), at, f"{self.title} needs every cell. {remedy}")
        return self

    def _refuse(self, wrong: Mask, at: int, why: str) -> None:
        if wrong.any():
            value, row = self.amounts.column(at)[wrong.argmax()], wrong.argmax()
            raise ValueError(
                f"Row {self.amounts.row_name(row)} has {'no value' if np.isnan(value) else value} "
                f"in column {self.amounts.names[at]!r}. {why}"
            )

    def notes(self) -> tuple[str, ...]:
        """What was assumed."""
        if not self.relative:
            return ()
        empty = np.ones(self.size, bool)
        for at in self.counting:
            empty &= self.amounts.column(at) == 0
        if not (count := int(empty.sum())):
            return ()
        first = self.amounts.row_name(empty.argmax())
        rows = f"Row {first} holds" if count == 1 else f"Row {first} and {count - 1:,} more hold"
        return (f"{rows} only zeros. Such a row is taken to be 1 from every row that does not.",)

    def balanced_weights(self) -> list[float]:
        """Weights, averaging 1, that give every ordinary column that varies the same share."""
        if self.relative:
            raise ValueError(
                f'weights="balanced" cannot even out the {self.title} distance, in which a '
                "column's share depends on all the others. Give the weights by column, or damp "
                'large numbers with kinds={column: "log"}.'
            )
        return METRICS["mixed"].balanced_weights(self.features, self.shares())

    @abstractmethod
    def shares(self, pair: tuple[int, int] | None = None) -> Floats:
        """Each feature's part of all the distances, or of that between two rows."""

    def differences(self, at: int, first: Rows, second: Rows) -> Floats:
        return np.asarray(np.abs(self.amounts.column(at, first) - self.amounts.column(at, second)))

    def with_amounts(self, columns: Sequence[Floats], features: Sequence[Feature]) -> Self:
        """The same metric on other cells, such as shuffled ones."""
        amounts = Amounts(columns, range(len(columns)), pd.RangeIndex(len(columns[0])))
        return replace(self, features=features, amounts=amounts)

    def of_new(self, rows: Amounts) -> Self:
        return replace(self, amounts=rows, fitted=self).checked()

    @abstractmethod
    def _coordinates(self) -> list[Floats]:
        """The rows as the metric sees them, a column for each that counts: equal rows are equal."""

    @cached
    def _space(self) -> ColumnDistances:
        """The Euclidean distances between those coordinates, or their squares."""
        if self.fitted:
            new: ColumnDistances = self.fitted._space.of_new(self._coordinates())
            return new
        columns = self._coordinates()
        features = [Feature(one, False, 1.0, bool(np.isnan(one).any())) for one in columns]
        return ColumnDistances(features, self._between_coordinates)

    def fingerprints(self) -> tuple[Rows, Mask]:
        return self._space.fingerprints()

    def twins(self, mapped: Distances, hints: Rows) -> Rows:
        assert isinstance(mapped, AmountDistances)
        return self._space.twins(mapped._space, hints)


class Euclidean(AmountDistances):
    """The mixed distance's kernels serve, and so a missing cell differs as is to be expected."""

    title = "Euclidean"
    takes_gaps = True
    _no_span = 0.0

    def _axes(self) -> list[Floats]:
        # One large array gets its memory from the system many times as fast as a column each.
        axes = np.empty((len(self.counting), self.size))
        for axis, at in zip(axes, self.counting, strict=True):
            np.multiply(self.amounts.column(at), self.weights[at] ** 0.5, out=axis)
        return list(axes)

    @cached
    def _centred(self) -> tuple[list[Floats], list[float], float]:
        """The axes about their centres and in a unit, as float32 needs them; centres; and unit.

        A cell as the centre and a power of two as the unit keep whole numbers, and ties, exact.
        """
        axes = self._axes()
        if self.fitted:
            _, centres, unit = self.fitted._centred
        else:
            centres = list(map(_middle, axes))
            span = max(np.fmax.reduce(axis) - np.fmin.reduce(axis) for axis in axes)
            unit = float(2 ** np.ceil(np.log2(span))) if span > self._no_span else 1.0
        with np.errstate(over="ignore"):
            for axis, centre in zip(axes, centres, strict=True):
                axis -= centre
                axis /= unit
                axis += 0.0  # -0.0 has another fingerprint.
                np.clip(axis, -_FARTHEST, _FARTHEST, out=axis)
        return axes, centres, unit

    def _coordinates(self) -> list[Floats]:
        return self._centred[0]

    @property
    def unit(self) -> float:
        return self._centred[2]

    def towards(
        self, anchors: Rows, dtype: DTypeLike = np.float32, sampled: bool = False
    ) -> Callable[[Rows], Pairs]:
        return self._space.towards(anchors, dtype, sampled)

    def release(self) -> None:
        self._space.release()

    @cached
    def share_from_gaps(self) -> float:
        return self._space.share_from_gaps

    def shares(self, pair: tuple[int, int] | None = None) -> Floats:
        shares = np.zeros(len(self.features))
        shares[self.counting] = self._space.shares(pair)[: len(self.counting)]
        return np.asarray(shares / (shares.sum() or 1.0))


def _middle(values: Floats) -> float:
    known = values[~np.isnan(values)]
    some = np.sort(known[:: len(known) // 101 + 1])
    return float(some[len(some) // 2])


class Cosine(Euclidean):
    """1 − cos is half the squared distance between the rows, once each has the length 1.

    That form keeps its digits where rows point nearly the same way.
    """

    title = "Cosine"
    takes_gaps = False
    relative = True
    _between_coordinates = Squared()
    _no_span = 1e-75  # The squares of smaller angles' distances vanish, even in float64.

    def _axes(self) -> list[Floats]:
        axes, (largest, squares) = super()._axes(), np.zeros((2, self.size))
        for axis in axes:
            np.maximum(largest, np.abs(axis), out=largest)
        empty = largest == 0
        largest += empty
        for axis in axes:
            axis /= largest  # Or else tiny numbers would have no square.
            squares += axis * axis
        lengths = np.sqrt(squares + empty)
        for axis in axes:
            axis /= lengths
        # Rows of zeros point along an axis of their own, at a right angle to all the others.
        return [*axes, empty.astype(np.float64)]

    @property
    def unit(self) -> float:
        return super().unit ** 2 / 2
