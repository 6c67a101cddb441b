"""The map that `init` names, of which only the coordinates are kept."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mdswidget._util.arrays import Points, Rows, as_points
from mdswidget._util.cached import cached
from mdswidget.run.renumbering import renumbered
from mdswidget.run.rows import namesakes
from mdswidget.table import Table

# Past this, sums of coordinates could overflow.
_LARGEST = 1e300


@dataclass(frozen=True, eq=False, repr=False)
class EarlierMap:
    """A place for each label. NaN is no place. It has its `cells` only until it is `matched`."""

    index: pd.Index
    points: Points
    cells: pd.DataFrame | None = None

    @classmethod
    def of(cls, given: Any) -> EarlierMap:
        if isinstance(given, EarlierMap):
            return given
        frame = given if isinstance(given, pd.DataFrame) else getattr(given, "coords", None)
        if not isinstance(frame, pd.DataFrame):
            raise TypeError(
                "init is an Embedding, or a pandas DataFrame of x and y whose index names the "
                f"rows, not {type(given).__name__}. For an array, pass "
                'pd.DataFrame(array, index=table.index, columns=["x", "y"]).'
            )
        names = list(frame.columns)
        # A CSV of a map has the longer names where the table had an x or a y of its own.
        axes = ["map_x", "map_y"] if {"map_x", "map_y"} <= set(names) else ["x", "y"]
        if any(names.count(axis) != 1 for axis in axes):
            raise ValueError(f"init needs one column x and one column y, but has {names[:10]}.")
        try:
            xy = frame[axes].to_numpy(np.float64, copy=True, na_value=np.nan)
        except (TypeError, ValueError) as error:
            raise ValueError(f"The x and y of init must be numbers: {error}") from None
        if (wrong := (np.abs(xy) > _LARGEST).any(axis=1)).any():
            raise ValueError(f"init puts row {frame.index[wrong].tolist()[0]!r} at infinity.")
        cells = frame if given is frame or not hasattr(given, "problem") else given.problem.frame
        return cls(frame.index, as_points(xy), cells)

    def matched(self, table: Table) -> EarlierMap:
        """With the table's own labels, if ids show that rows were numbered afresh, as in a file."""
        if self.cells is None:
            return self
        rows = renumbered(self.cells, table)
        if rows is None:
            return EarlierMap(self.index, self.points)
        return EarlierMap(table.frame.index, np.append(self.points, np.nan)[rows])

    @cached
    def coords(self) -> pd.DataFrame:
        return pd.DataFrame({"x": self.points.real, "y": self.points.imag}, self.index, copy=True)

    def places(self, index: pd.Index) -> Points:
        """The place of each of a table's rows, or NaN. Raises if no row has one."""
        own, points = self.index, self.points
        if not own.equals(index):
            for repeating, other, where in (own, index, "init"), (index, own, "the table"):
                twice = repeating[repeating.duplicated()]
                if len(twice) and (shared := twice[namesakes(other.unique(), twice) >= 0].tolist()):
                    raise ValueError(
                        f"init is matched to the rows by their index, but {where} has the label "
                        f"{shared[0]!r} more than once. Give each row a label of its own, the "
                        "same in both."
                    )
            if not own.is_unique:
                own, points = own.unique(), points[~own.duplicated()]
        places = np.append(points, np.nan)[namesakes(own, index)]
        if np.isnan(places).all():
            raise ValueError(
                "init has a place for none of the table's rows. They are matched by index, which "
                f"begins {self.index[:3].tolist()} in init and {index[:3].tolist()} in the table."
            )
        return places

    def among(self, index: pd.Index, rows: Rows) -> EarlierMap | None:
        """The places of some of a table's rows, if any has one."""
        places = self.places(index)[rows]
        if np.isnan(places).all():
            return None
        # Where labels repeat, the rows went by order, and still must.
        return self if self.index.is_unique else EarlierMap(index[rows], places)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, EarlierMap)
            and self.index.equals(other.index)
            and np.array_equal(self.points, other.points, equal_nan=True)
        )
