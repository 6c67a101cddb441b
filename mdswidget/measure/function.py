"""A user's function of two rows as the metric."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from mdswidget._util.arrays import Floats, Rows
from mdswidget._util.cached import cached
from mdswidget._util.threads import check_cancelled
from mdswidget.measure.amounts import Amounts
from mdswidget.measure.distances import MatrixDistances
from mdswidget.measure.tabulated import Tabulated

_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False, repr=False)
class RowFunction:
    """A user's function of two rows. A file holds no code, so one from a file has only its name.

    `number` tells it from the other functions of that file.
    """

    name: str
    call: Callable[[Floats, Floats], Any] | None
    number: int = 0
    # Cells and their distances. The function is slow or absent, so it is not asked for them again.
    known: list[tuple[Floats, MatrixDistances]] = field(default_factory=list)

    @classmethod
    def of(cls, function: Any) -> RowFunction:
        if isinstance(function, RowFunction):
            return function
        return cls(str(getattr(function, "__name__", type(function).__name__)), function)

    def recalled(self, cells: Floats) -> MatrixDistances | None:
        """The distances between these rows, if they are all among rows that it has measured."""
        for old, distances in self.known:
            if np.array_equal(old, cells, equal_nan=True):
                return distances
            places = {row.tobytes(): at for at, row in enumerate(old)}
            rows = np.array([places.get(row.tobytes(), -1) for row in cells])
            if (rows >= 0).all():
                return MatrixDistances.of(distances.between(rows, rows))
        return None

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<function {self.name} at {self.number if self.call is None else id(self.call):#x}>"


@dataclass(frozen=True, eq=False)
class ByFunction(Tabulated):
    """The function meets each pair once, as two arrays in which NaN is a missing cell."""

    function: RowFunction = field(kw_only=True)
    # The features, in the order in which the function gets their cells.
    order: list[int] = field(kw_only=True)
    title = "A function"
    takes_gaps = True

    @cached
    def counting(self) -> list[int]:
        return [at for at in self.order if self.weights[at]]

    def checked(self) -> Self:
        if not np.isin(self.weights, (0, 1)).all():
            raise self._unweighable()
        return self

    def balanced_weights(self) -> list[float]:
        raise self._unweighable()

    def _unweighable(self) -> ValueError:
        return ValueError(
            "weights cannot reach inside a metric that is a function, so a weight is 1, or 0 to "
            "leave the column out. Weigh the columns in the function."
        )

    def shares(self, pair: tuple[int, int] | None = None) -> Floats:
        return np.where(self.weights, np.nan, 0)

    @cached
    def share_from_gaps(self) -> float:
        """The function may do anything with them, so this counts the comparisons that have one."""
        return float(np.mean([self.features[at].gap_share for at in self.counting]))

    def _tabulate(self) -> MatrixDistances:
        if (distances := self.function.recalled(self.cells)) is None:
            distances = super()._tabulate()
            self.function.known[1:] = [(self.cells, distances)]  # The first and the last are kept.
        return distances

    def of_new(self, rows: Amounts) -> Self:
        self._required("Placing new rows")
        return super().of_new(rows)

    def _required(self, purpose: str) -> Callable[[Floats, Floats], Any]:
        if self.function.call is None:
            raise ValueError(
                f"{purpose} needs the function {self.function.name!r}, and a saved map keeps only "
                "the distances that it gave. Make the map again with the function as its metric."
            )
        return self.function.call

    def _block(self, rows: Rows, anchors: Rows) -> Floats:
        return np.array([self._line(row, anchors) for row in rows])

    def _fill(self, matrix: Floats) -> None:
        for row in range(self.size - 1):
            line = self._line(row, np.arange(row + 1, self.size))
            matrix[row, row + 1 :] = matrix[row + 1 :, row] = line

    @cached
    def _rows(self) -> list[Floats]:
        return list(self.cells)

    def _line(self, row: int, anchors: Rows) -> list[float]:
        check_cancelled()
        call, line = self._required("Measuring other rows or columns"), []
        own, others = self._rows[row], self.anchors._rows
        for anchor in anchors.tolist():
            try:
                given = call(own, others[anchor])
            except Exception as error:
                fault = f"raised {type(error).__name__}: {str(error).rstrip('.')},"
                raise self._faulty(row, anchor, fault) from error
            length = given if isinstance(given, float) else _as_number(given)
            if not 0 <= length < math.inf:
                # 1 - cos, for one, may round to just below 0.
                if not -_ROUNDING <= length < 0:
                    shown = given.item() if isinstance(given, np.generic) else given
                    raise self._faulty(row, anchor, f"gave {shown!r:.60}")
                length = 0.0
            line.append(length)
        return line

    def _faulty(self, row: int, anchor: int, fault: str) -> ValueError:
        has_gaps = np.isnan(self.cells[row] + self.anchors.cells[anchor]).any()
        return ValueError(
            f"The metric {self.function.name!r} {fault} for rows {self.amounts.row_name(row)} and "
            f"{self.anchors.amounts.row_name(anchor)}. It gets two read-only arrays of the numeric "
            f"columns{', with NaN for a missing cell' * bool(has_gaps)}, and must give a finite "
            "number from 0 up."
        )


def _as_number(given: Any) -> float:
    """NaN for whatever is not one real number."""
    try:
        is_number = not (isinstance(given, str | bytes) or np.ndim(given) or np.iscomplexobj(given))
        return float(given) if is_number else math.nan
    except TypeError, ValueError, OverflowError:
        return math.nan
