"""Finds the level that a cell stands for, however the cell is spelled or typed."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation

from mdswidget._util.cached import cached
from mdswidget.table.cells import text_of
from mdswidget.table.text.markers import tidy

UNSEEN = -1


@dataclass(frozen=True, eq=False)
class Lookup:
    levels: tuple[str, ...]
    ignore_spacing: bool = True
    ignore_case: bool = True

    @staticmethod
    def of(cells: Iterable[object]) -> Lookup:
        return Lookup(tuple(str(text_of(cell)) for cell in cells))

    def code(self, text: str) -> int:
        code = self._exact.get(text)
        if code is not None:
            return code
        for key_of, codes in self._loose:
            code = codes.get(key_of(text), UNSEEN)
            if code != UNSEEN:
                return code
        return UNSEEN

    @cached
    def _exact(self) -> dict[str, int]:
        return {level: code for code, level in enumerate(self.levels)}

    @cached
    def _loose(self) -> list[tuple[Callable[[str], Hashable], dict[Hashable, int]]]:
        keys: list[Callable[[str], Hashable]] = [tidy] if self.ignore_spacing else []
        keys += [_folded, _number] if self.ignore_case else [_number]
        return [(key_of, self._codes_by(key_of)) for key_of in keys]

    def _codes_by(self, key_of: Callable[[str], Hashable]) -> dict[Hashable, int]:
        codes: dict[Hashable, int] = {None: UNSEEN}
        for code, level in enumerate(self.levels):
            key = key_of(level)
            codes[key] = UNSEEN if key in codes else code  # a key of two levels picks neither
        return codes


def _folded(text: str) -> str:
    return tidy(text).casefold()


def _number(text: str) -> Decimal | None:
    """A batch that lacks the words of a column arrives as numbers: "04" as 4, True as 1.0."""
    if text in ("False", "True"):
        return Decimal(text == "True")
    try:
        number = Decimal(text)
    except InvalidOperation:
        return None
    return number if number.is_finite() else None
