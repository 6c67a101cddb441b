"""What the user can do about a column that was, or could be, read the wrong way."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Remedy:
    """The text of a button, and the options that it merges in."""

    label: str
    options: dict[str, Any]

    def as_code(self) -> str:
        return ", ".join(f"{keyword}={value!r}" for keyword, value in self.options.items())


def read_as(column: Hashable, kind: str | list[str], label: str) -> Remedy:
    return Remedy(label, {"kinds": {column: kind}})


class AmbiguousColumnError(ValueError):
    """A column can be read in more than one way, and only the user knows which is right."""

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
