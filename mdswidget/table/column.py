"""One column, read once and frozen."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mdswidget.table.remedies import Remedy
from mdswidget.table.settings import Setting


@dataclass(frozen=True, eq=False)
class View:
    kind: Literal["numeric", "nominal", "ordinal"]
    values: NDArray[np.float64]
    levels: tuple[str, ...] = ()
    is_date: bool = False


class Column:
    kind: Literal["numeric", "nominal", "ordinal", "ignore"]
    scale: Literal["linear", "log", "rank"] = "linear"
    note: str = ""
    remedies: tuple[Remedy, ...] = ()
    levels: tuple[str, ...] = ()

    def __init__(self, name: Hashable, series: pd.Series, setting: Setting) -> None:
        self.name, self._series, self._setting = name, series, setting
        if series.dtype.kind in "iuf" and setting.kind != "nominal":
            self._view = View("numeric", series.to_numpy(float, na_value=np.nan))
        else:
            codes, labels = pd.factorize(series, sort=True)
            self.levels = tuple(map(str, labels))
            self._view = View("nominal", np.where(codes < 0, np.nan, codes), self.levels)
        self.kind = "ignore" if setting.is_label or setting.kind == "ignore" else self._view.kind
        self.values = self.encode(series)
        self.missing = int(np.isnan(self.values).sum())

    def encode(self, cells: pd.Series) -> NDArray[np.float64]:
        if self._view.kind == "nominal":
            codes = pd.Index(self.levels).get_indexer(pd.Index(cells.astype(str)))
            return np.where(cells.isna(), np.nan, codes)
        low, high = float(np.nanmin(self._view.values)), float(np.nanmax(self._view.values))
        return (cells.to_numpy(float, na_value=np.nan) - low) / (high - low or 1.0)

    def view(self) -> View:
        return self._view

    def under(self, setting: Setting) -> "Column":
        return self if setting == self._setting else Column(self.name, self._series, setting)


read_column = Column
