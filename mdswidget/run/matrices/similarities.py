"""Similarities and correlations: how to tell them from distances, and how to convert them."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from mdswidget._util.arrays import Floats
from mdswidget.run.matrices.grid import ROUNDING, Grid, bands, largest
from mdswidget.table import AmbiguousColumnError, Remedy

_CAPTION = re.compile(r"(?<!dis)simil|^corr?(?:$|[\W_]|el)", re.IGNORECASE)


class MatrixQuestion(AmbiguousColumnError):
    """A question about a whole matrix, whose rows are `index`."""

    def __init__(self, question: str, remedies: tuple[Remedy, ...], index: pd.Index) -> None:
        super().__init__(None, None, "", remedies)
        self.args, self.question, self.index = (question, remedies, index), question, index


@np.errstate(over="ignore")
def has_leading_diagonal(values: Floats) -> bool:
    """Whether no pair is more alike than its rows are, on average, to themselves."""
    own = values.diagonal() / 2
    room = ROUNDING * largest(own)
    return bool((own > 0).all()) and not any(
        (values[band] > own[band, None] + own + room).any() for band in bands(len(values))
    )


def ask_if_similarities(square: Grid) -> None:
    values = square.values
    if has_leading_diagonal(values):
        why = "each row has its largest value on the diagonal"
    elif _CAPTION.search(square.caption):
        why = f"their column is called {square.caption!r}"
    else:
        return
    answers = {"max-s": "Subtract them from the largest", "sqrt": "Straight-line distances"}
    if largest(values) <= 1 + ROUNDING:
        answers = {"1-s": "Subtract them from 1", "sqrt": answers["sqrt"]}
        if (values < 0).any():
            answers["1-abs(s)"] = "Ignore their signs, and subtract them from 1"
    raise MatrixQuestion(
        f"These are similarities or correlations, not distances: {why}. They need converting.",
        tuple(Remedy(label, {"similarity": name}) for name, label in answers.items()),
        square.index,
    )


class Conversion(NamedTuple):
    """`top` is the similarity that means a distance of 0, or NaN if each row has its own."""

    name: str
    top: float

    @staticmethod
    def of(name: str, square: Grid) -> Conversion:
        values, own = square.values, square.values.diagonal()
        highest = float(np.fmax.reduce(values, axis=None))
        if name.startswith("1-"):
            square.refuse(
                (np.abs(values) if name == "1-abs(s)" else values) > 1 + ROUNDING,
                f"similarity={name!r} is for values up to 1",
                'Use similarity="max-s".',
            )
            return Conversion(name, 1.0)
        if name == "max-s":
            return Conversion(name, highest)
        if not np.nan_to_num(own).any():
            return Conversion(name, max(highest, 1.0))
        if not has_leading_diagonal(values):
            raise ValueError(
                'similarity="sqrt" needs each row to be most similar to itself, and some are not. '
                'Use similarity="max-s".'
            )
        return Conversion(name, highest if np.ptp(own) <= ROUNDING * highest else np.nan)

    def apply_to_square(self, values: Floats) -> None:
        own = values.diagonal() / 2
        for band in bands(len(values)):
            self._apply(values[band], own[band, None] + own if np.isnan(self.top) else self.top)
        np.fill_diagonal(values, 0)

    def apply_to_new(self, values: Floats) -> None:
        if np.isnan(self.top):
            raise ValueError(
                "New rows cannot be placed by their similarities, since each mapped row has its "
                "own on the diagonal. Convert all to distances first, and map those."
            )
        self._apply(values, self.top)

    def _apply(self, values: Floats, top: Floats | float) -> None:
        below = np.maximum(top - (np.abs(values) if self.name == "1-abs(s)" else values), 0)
        values[:] = np.sqrt(2 * below) if self.name == "sqrt" else below
