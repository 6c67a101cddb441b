"""Numbers written as text: decimal commas, thousands marks, currency signs and units."""

import re
from collections import Counter
from dataclasses import dataclass
from math import isfinite, nan
from typing import NamedTuple

import numpy as np

from mdswidget.table.cells import EXACT_LIMIT, Numbers, NumberText

_CURRENCY = r"(?:US|R|A|C|NZ|HK)?[$€£¥₹₩₽₺₪₫฿]"
_UNIT = r"%|‰|°[CF]?|[kmc]?[gm]|m[ls]|lbs?|(?<= )[^\W\d_]{1,12}(?:/[^\W\d_]{1,4})?"
_NUMERAL = re.compile(
    rf"(?P<sign>[-+−–]?) ?(?P<before>{_CURRENCY})? ?(?P<late_sign>[-−]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,'’ ]*\d)?\.?(?:[eE][-+]?\d+)?)(?P<last_sign>-?)"
    rf" ?(?P<after>{_CURRENCY}|{_UNIT})?"
)
_PLAIN = re.compile(r"-?\d+(?:\.\d+)?")
_GROUPED = r"(?:\d*|[1-9]\d{{0,2}}(?:[{0}'’ ]\d{{3}})+|[1-9]\d?(?:{0}\d\d)+{0}\d{{3}})"
_DIGITS = {
    decimal: re.compile(_GROUPED.format(group) + rf"(?:[{decimal}]\d*)?(?:[eE][-+]?\d+)?")
    for decimal, group in ((".", ","), (",", r"\."))
}
_TO_PLAIN = {".": str.maketrans("", "", ",'’ "), ",": str.maketrans(",", ".", ".'’ ")}
_ZERO_PADDED = re.compile(r"0\d+")


class Numeral(NamedTuple):
    negative: bool
    digits: str
    symbol: str


def split_numeral(text: str) -> Numeral | None:
    if _PLAIN.fullmatch(text):
        return Numeral(text[0] == "-", text.lstrip("-"), "")
    in_brackets = text.startswith("(") and text.endswith(")")  # a loss, in accounts
    match = _NUMERAL.fullmatch(text[1:-1] if in_brackets else text)
    if not match or not any(pattern.fullmatch(match["digits"]) for pattern in _DIGITS.values()):
        return None
    negative = bool(match["sign"].strip("+") or match["late_sign"] or match["last_sign"])
    symbol = (match["before"] or "") + (match["after"] or "")
    return Numeral(negative or in_brackets, match["digits"], symbol)


def has_leading_zeros(texts: list[str]) -> bool:
    return any(map(_ZERO_PADDED.fullmatch, texts))


@dataclass(frozen=True)
class NumberNotation:
    decimal: str = "."
    symbol: str = ""

    def parse(self, texts: list[str]) -> Numbers:
        """NaN where a text is no number in this notation."""
        plain = [self._plain(text) for text in texts]
        values = np.array([float(text) if text else nan for text in plain], dtype=np.float64)
        residue = np.zeros(len(texts))
        for index in np.flatnonzero(np.abs(values) >= EXACT_LIMIT).tolist():
            if isfinite(values[index]) and plain[index].lstrip("-").isdigit():
                residue[index] = int(plain[index]) - int(values[index])
        return Numbers(values, residue=residue if residue.any() else None)

    def describe(self) -> str:
        comma = " with a decimal comma" if self.decimal == "," else ""
        return f"numbers{f' in {self.symbol}' if self.symbol else ''}{comma}"

    def _plain(self, text: str) -> str:
        if isinstance(text, NumberText) or (self.decimal == "." and _PLAIN.fullmatch(text)):
            return text
        numeral = split_numeral(text)
        if not numeral or numeral.symbol not in ("", self.symbol):
            return ""
        if not _DIGITS[self.decimal].fullmatch(numeral.digits):
            return ""
        return "-" * numeral.negative + numeral.digits.translate(_TO_PLAIN[self.decimal])


class NumberClues(NamedTuple):
    symbol: str
    # The decimal mark, where the cells show which it is.
    decimal: str | None
    # Otherwise a cell such as 1,234, and whether the choice would change the distances.
    doubtful: str | None
    doubt_matters: bool
    # Bare numbers among cells with a unit: 0.05 beside 5% is on another scale.
    unitless: list[str]


def number_clues(texts: list[str]) -> NumberClues:
    numerals = {text: numeral for text in texts if (numeral := split_numeral(text))}
    symbols = Counter(numeral.symbol for numeral in numerals.values())
    bare = symbols.pop("", 0)
    symbol = max(sorted(symbols), key=symbols.__getitem__, default="")
    unitless = []
    if symbol and not re.fullmatch(_CURRENCY, symbol):
        if bare > symbols[symbol]:
            symbol = ""
        else:
            unitless = [t for t, n in numerals.items() if not n.symbol and n.digits.strip("0.,")]

    votes = {".": 0, ",": 0}
    doubtful, whole = {}, []
    for text, (_, digits, _) in numerals.items():
        if "." not in digits and "," not in digits:
            whole.append(digits)
        elif isinstance(text, NumberText) or not _DIGITS[","].fullmatch(digits):
            votes["."] += 1
        elif not _DIGITS["."].fullmatch(digits):
            votes[","] += 1
        else:
            doubtful[text] = digits
    if any(votes.values()):
        return NumberClues(symbol, max(votes, key=votes.__getitem__), None, False, unitless)
    if not doubtful:
        return NumberClues(symbol, None, None, False, unitless)
    marks = {digits[-4] for digits in doubtful.values()}
    longest_whole = max((len(digits.lstrip("0")) for digits in whole), default=0)
    # No number format writes both 850 and 1,200 for 1.2, and prices have no third decimal.
    padded = longest_whole == 3 and any(digits[-1] == "0" for digits in doubtful.values())
    if marks == {","} and (padded or symbol in ("$", "£", "¥", "₹")):
        return NumberClues(symbol, ".", None, False, unitless)
    # Where every cell has the mark, the two readings differ by a factor that scaling removes.
    matters = len(marks) > 1 or longest_whole > (1 if marks == {"."} else 0)
    return NumberClues(symbol, None, min(doubtful), matters, unitless)
