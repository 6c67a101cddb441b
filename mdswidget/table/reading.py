"""The outcome of reading one column."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from mdswidget.table.cells import Floats, Numbers
from mdswidget.table.encoders import LabelEncoder, NumericEncoder
from mdswidget.table.remedies import Remedy
from mdswidget.table.scales import ScaleName

Kind = Literal["numeric", "nominal", "ordinal", "ignore"]

CONSTANT_NOTE = "Every row that has a value has the same one."


@dataclass(frozen=True, eq=False)
class Reading:
    kind: Kind
    values: Floats  # as the distances use them
    natural: Numbers  # as a chart shows them: in their own units, or as codes into `levels`
    encoder: NumericEncoder | LabelEncoder | None = None
    levels: tuple[str, ...] = ()
    scale: ScaleName = "linear"
    notes: tuple[str, ...] = ()
    remedies: tuple[Remedy, ...] = ()
    # Counted on the way for a column of names, which would be slow to read again.
    missing: int | None = None

    def noting(self, note: str, *remedies: Remedy) -> Reading:
        if not note:
            return self
        return replace(self, notes=(*self.notes, note), remedies=self.remedies + remedies)


def set_aside(note: str, *remedies: Remedy) -> Reading:
    nothing = np.empty(0)
    return Reading("ignore", nothing, Numbers(nothing), notes=(note,), remedies=remedies)


EMPTY = set_aside("Left out: it is empty.")
