"""The keywords that `chart` and `save` share. `Embedding.chart` says what each means."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple, TypedDict

import pandas as pd

from mdswidget._util.suggest import unknown
from mdswidget.run.options import number, spells_out_options

# A column's name, or a value for each row.
type Values = Hashable | pd.Series[Any]

USUAL_SIDE, _LONGEST_SIDE = 420, 10_000
# As in PDF, so that a figure has one size on paper in every format.
PIXELS_PER_INCH = 72


class FigureOptions(TypedDict, total=False):
    title: str | None
    segments: bool | int | Values | None
    arrows: object
    outlines: bool | Values | None
    width: int | None
    height: int | None
    dpi: float | None


def require_known(keywords: Iterable[str]) -> None:
    known = ["color", "names", "columns", *FigureOptions.__annotations__]
    for name in keywords:
        if name not in known:
            raise TypeError(unknown("keyword", name, known))


def spells_out_figure[Function: Callable[..., Any]](function: Function) -> Function:
    return spells_out_options(function, dict.fromkeys(FigureOptions.__annotations__))


class Size(NamedTuple):
    """A plot's width and height in pixels."""

    width: int = USUAL_SIDE
    height: int = USUAL_SIDE

    @classmethod
    def checked(cls, width: int | None, height: int | None) -> Size:
        sides = {"width": width, "height": height}
        given = {name: side for name, side in sides.items() if side is not None}
        return cls(**{name: number(name, n, int, 1, _LONGEST_SIDE) for name, n in given.items()})
