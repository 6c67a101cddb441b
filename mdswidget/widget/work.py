"""All that the user has decided. Undo keeps it, and a saved file holds it."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from mdswidget._util.arrays import Mask, Rows
from mdswidget.embedding import Embedding
from mdswidget.export.protocol import ViewSettings
from mdswidget.export.scene import Names
from mdswidget.run.options import Options
from mdswidget.run.rows import by_row
from mdswidget.widget.groups import UserGroups

Change = dict[str, Any]
NO_ROWS: Rows = np.empty(0, np.intp)


@dataclass(frozen=True, eq=False)
class Work:
    """Rows are sorted positions in the whole table. Edits of columns are options."""

    options: Options  # At generation 0
    changes: Mapping[int, Change]  # By the generation after which they were made
    view: ViewSettings
    names: Names = None
    rows: Rows | None = None  # Those on the map, if some are left out
    selected: Rows = field(default_factory=lambda: NO_ROWS)
    groups: UserGroups = field(default_factory=dict)
    segment_count: int | None = None
    kinds_left_out: Mapping[Hashable, object] = field(default_factory=dict)  # To give them back

    def selecting(self, rows: Rows) -> Work:
        return replace(self, selected=rows if self.rows is None else rows[np.isin(rows, self.rows)])

    def mapped(self, size: int) -> Rows:
        return np.arange(size) if self.rows is None else self.rows

    def mask(self, size: int) -> Mask:
        """The selection among the rows on the map, in a table of this size."""
        mask = np.zeros(size, bool)
        mask[self.selected] = True
        return mask if self.rows is None else mask[self.rows]


def turned(result: Embedding, view: ViewSettings) -> Embedding:
    """The map the way round that the screen has it."""
    rotation, flipped = view["rotation"], view["flipped"]
    return result.rotated(rotation, flip=flipped) if rotation or flipped else result


def checked_names(names: Any, index: pd.Index) -> Names:
    if isinstance(names, np.bool_):
        return bool(names)
    several = pd.api.types.is_list_like(names) and not isinstance(names, tuple)
    return by_row(names, index, "names") if several else names


def checked_positions(name: str, value: Any, size: int) -> Rows:
    positions = np.asarray(() if value is None else value).ravel()
    if len(positions) and positions.dtype.kind not in "iu":
        raise TypeError(f"{name} holds row positions. For labels or a mask, call select().")
    if len(positions) and not 0 <= positions.min() <= positions.max() < size:
        raise ValueError(f"Row positions run from 0 to {size - 1}.")
    return np.unique(positions.astype(np.intp))
