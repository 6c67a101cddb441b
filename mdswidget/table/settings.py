"""What the user said about each column through the options, checked."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from mdswidget._util.suggest import unknown
from mdswidget.table.lookup import Lookup

SCALES = ("numeric", "log", "rank")
NOTATIONS = ("decimal-point", "decimal-comma", "day-first", "month-first")
KINDS = (*SCALES, *NOTATIONS, "nominal", "ignore")


@dataclass(frozen=True)
class Setting:
    is_label: bool = False
    kind: str | None = None  # one of SCALES, "nominal" or "ignore"
    notation: str | None = None
    levels: tuple[str, ...] | None = None
    missing: tuple[object, ...] = ()
    listed: bool | None = None  # Whether `columns` names it, where that is given
    amounts: bool = False  # Whether the metric takes only numbers, as they are

    def unrestricted(self) -> Setting:
        """The setting without what keeps the column out for the sake of the metric or the list."""
        return replace(self, listed=self.listed or None, amounts=False)

    def of_kind(self, name: Hashable, kind: object) -> Setting:
        unsaid = replace(self, kind=None, notation=None, levels=None)
        return replace(unsaid, **_checked_kind(name, kind))

    def kind_with(self, *, scale: str | None = None, notation: str | None = None) -> str:
        """The value for `kinds` that changes the scale or the notation and keeps the other."""
        words = (scale or self.kind, notation or self.notation)
        return " ".join(word for word in words if word and word != "numeric") or "numeric"


_NOTHING_SAID = Setting()


class Positions:
    """Finds columns by name."""

    def __init__(self, names: Iterable[Hashable]) -> None:
        self.names = list(names)
        self._positions: dict[Hashable, int] = {}
        for position, name in enumerate(self.names):
            if self._positions.setdefault(_comparable(name), position) != position:
                raise ValueError(
                    f"The column name {name!r} is repeated. Give each column a name of its own."
                )

    def __contains__(self, name: Hashable) -> bool:
        return _comparable(name) in self._positions

    def __getitem__(self, name: Hashable) -> int:
        try:
            return self._positions[_comparable(name)]
        except KeyError, TypeError:
            raise ValueError(unknown("column", name, self.names)) from None


def _comparable(name: object) -> Any:
    """NaN and its kin can name a column, but they do not equal themselves."""
    if isinstance(name, tuple):
        return tuple(map(_comparable, name))
    if name is pd.NA or name is pd.NaT or (isinstance(name, float) and name != name):
        return None
    return name


def settings_by_position(
    positions: Positions,
    labels: Sequence[Hashable],
    kinds: Mapping[Any, Any] | None,
    missing: Mapping[Any, Any] | None,
    only: Sequence[Hashable] | None = None,
    amounts: bool = False,
) -> list[Setting]:
    fields: list[dict[str, Any]] = [{"amounts": True} if amounts else {} for _ in positions.names]
    if only is not None:
        listed_positions = {positions[name] for name in only}
        for position, given in enumerate(fields):
            given["listed"] = position in listed_positions
    for name in labels:
        fields[positions[name]]["is_label"] = True
    for name, kind in _items(kinds, "kinds", '{"size": "nominal"}'):
        fields[positions[name]].update(_checked_kind(name, kind))
    for name, codes in _items(missing, "missing", '{"depth": [-9999]}'):
        listed = pd.api.types.is_list_like(codes)
        # pd.NA is missing already, and would refuse to be compared with the next setting.
        known = [code for code in (codes if listed else [codes]) if code is not pd.NA]
        fields[positions[name]]["missing"] = tuple(known)
    return [Setting(**given) if given else _NOTHING_SAID for given in fields]


def _items(option: object, keyword: str, example: str) -> Iterable[tuple[Any, Any]]:
    if option is None:
        return ()
    if not isinstance(option, Mapping):
        raise TypeError(f"{keyword} is a dict by column, such as {example}, not {option!r}.")
    return option.items()


def _checked_kind(name: Hashable, kind: Any) -> dict[str, Any]:
    if isinstance(kind, str):
        scale, _, notation = kind.rpartition(" ")
        if notation in NOTATIONS and scale in ("", *SCALES):
            return {"kind": scale or "numeric", "notation": notation}
        if kind in KINDS:
            return {"kind": kind}
    if pd.api.types.is_list_like(kind, allow_sets=False) and not isinstance(kind, Mapping):
        levels = Lookup.of(kind).levels
        if len(set(levels)) < len(levels):
            repeated = Counter(levels).most_common(1)[0][0]
            raise ValueError(f"The levels of column {name!r} list {repeated!r} more than once.")
        return {"levels": levels}
    in_order = f"For an ordinal column, list its levels in order: kinds={{{name!r}: [...]}}."
    if isinstance(kind, str) and kind != "ordinal":
        raise ValueError(f"{unknown('kind', kind, KINDS)} {in_order}")
    raise ValueError(f"{kind!r} does not say how to read column {name!r}. {in_order}")
