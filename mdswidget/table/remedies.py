"""What the user can do about a column that was, or could be, read the wrong way."""

import ast
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

_LISTED = 3


@dataclass(frozen=True)
class Remedy:
    """The text of a button, and the options that it merges in."""

    label: str
    options: dict[str, Any]

    def as_code(self) -> str:
        return ", ".join(f"{keyword}={_as_code(value)}" for keyword, value in self.options.items())


def _as_code(value: object) -> str:
    if not isinstance(value, dict):
        return repr(value)
    return "{" + ", ".join(f"{_name_as_code(name)}: {one!r}" for name, one in value.items()) + "}"


def _name_as_code(column: Hashable) -> str:
    """A name with no literal, such as an enum's member or a date, is taken from the table."""
    try:
        ast.literal_eval(repr(column))
    except SyntaxError, ValueError:
        return f"{{repr(name): name for name in table.columns}}[{repr(column)!r}]"
    return repr(column)


def read_as(column: Hashable, kind: str, label: str) -> Remedy:
    return Remedy(label, {"kinds": {column: kind}})


def as_labels(column: Hashable) -> Remedy:
    return read_as(column, "nominal", "Read as labels")


def use_anyway(column: Hashable, kind: str) -> Remedy:
    return read_as(column, kind, "Use it anyway")


def leave_out(column: Hashable) -> Remedy:
    return read_as(column, "ignore", "Leave it out")


def as_missing(column: Hashable, earlier: Sequence[object], codes: Sequence[object]) -> Remedy:
    """The earlier codes come along, since merging replaces a column's list."""
    return Remedy(f"Treat {listing(codes)} as missing", {"missing": {column: [*earlier, *codes]}})


def listing(cells: Sequence[object]) -> str:
    shown = ", ".join(map(repr, cells[:_LISTED]))
    return f"{shown} and {len(cells) - _LISTED:,} more" if len(cells) > _LISTED else shown


class AmbiguousColumnError(ValueError):
    """A column can be read in more than one way, and only the user knows which is right.

    Attributes
    ----------
    column, cell
        The column's name, and a cell that shows the doubt. None if the doubt is about a whole
        matrix, such as one of similarities.
    remedies : tuple
        Each has a `label`, and the `options` that settle the matter.

    Examples
    --------
    >>> import mdswidget as mw
    >>> import numpy as np
    >>> try:
    ...     mw.embed(np.array([[1j], [2j], [1j]]))
    ... except mw.AmbiguousColumnError as error:
    ...     print(error.remedies[0].options)
    {'kinds': {0: 'nominal'}}
    """

    def __init__(
        self, column: Hashable, cell: object, problem: str, remedies: tuple[Remedy, ...]
    ) -> None:
        super().__init__(column, cell, problem, remedies)
        self.column = column
        self.cell = cell
        self.question = f"Column {column!r} {problem}."
        self.remedies = remedies

    def __str__(self) -> str:
        answers = "".join(f"\n  {remedy.label}: {remedy.as_code()}" for remedy in self.remedies)
        return f"{self.question} Choose one:{answers}"
