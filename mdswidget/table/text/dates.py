"""Dates and clock times written as text."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from math import nan

import numpy as np
import pandas as pd

from mdswidget.table.cells import Floats, Numbers

_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for spelling in (name, name[:3], name[:4])
}
# A text's shape has 0 for every digit. The groups are named after the directives of strptime,
# but for the first and the other number of 01/02/2024.
_SHAPE = str.maketrans("123456789", "0" * 9)
_YEAR, _ANY_YEAR = "(?P<Y>0000)", "(?:(?P<Y>0000)|(?P<y>00))"
_DAY, _NAME = "(?P<d>00?)(?:st|nd|rd|th)?", rf"(?P<b>{'|'.join(_MONTHS)})\.?"
_WEEK, _WEEKDAY = "(?:w|wk|week) ?(?P<V>00?)", "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_TIME = (
    r"(?:(?:T|,? )(?P<H>00?):(?P<M>00)(?::(?P<S>00)(?:\.(?P<f>0+))?)? ?(?P<p>[ap]m)?"
    r" ?(?:z|utc|gmt)?(?P<z>[-+]00(?::?00)?)?)?"
)
_SPELLINGS = (
    rf"{_YEAR}[-/.年] ?(?P<m>00?)[-/.月] ?{_DAY}日?{_TIME}",
    rf"(?P<first>00?)[-/](?P<other>00?)[-/]{_ANY_YEAR}{_TIME}",
    # 1.2.10 is more likely a version, so a short year needs two digits all round.
    rf"(?=00\.00\.|.*0000)(?P<first>00?)\. ?(?P<other>00?)\. ?{_ANY_YEAR}{_TIME}",
    rf"{_WEEKDAY}{_DAY}\.?[-/ ]?{_NAME},?[-/ ]?{_ANY_YEAR}{_TIME}",
    rf"{_WEEKDAY}{_NAME}[- ]{_DAY},?[- ]{_ANY_YEAR}{_TIME}",
    rf"{_YEAR},?[-/ ]?{_NAME}(?:[-/ ]{_DAY}{_TIME})?",
    rf"{_YEAR}(?:(?:[-/]|[- ]?m)(?P<m>00?)|[-/ ]?{_WEEK}(?:-?(?P<u>0))?)",
    rf"(?:(?P<m>00?)/|(?:{_NAME}|{_WEEK}),?[-/ ]?){_YEAR}",
    # Jan-87 is how spreadsheets write a month. Jan 12 is a day, and Q1-12 a question.
    rf"(?=...t?-|.*['’]){_NAME}[- ]?['’]?(?P<y>00)",
)
_TWO_WAYS = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?\d\d")
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?)?")
_CLOCK = re.compile(r"(-?)(\d{1,12}):([0-5]\d)(?::([0-5]\d))?(\.\d+)? ?([ap]m)?", re.IGNORECASE)


@dataclass(frozen=True)
class DateNotation:
    # None where no cell has shown the order, so that 01/02/2024 cannot be read.
    dayfirst: bool | None = None

    def parse(self, texts: list[str]) -> Numbers:
        # All at once, which is many times faster. Tidied texts hold no line break.
        joined = _folded("\n".join(texts))
        lines, rows_by_shape = joined.split("\n"), defaultdict(list)
        for row, shape in enumerate(joined.translate(_SHAPE).split("\n")):
            rows_by_shape[shape].append(row)
        values = np.full(len(texts), nan)
        for shape, rows in rows_by_shape.items():
            if spelling := _spelling(shape):
                two_ways = self.dayfirst is None and "first" in spelling.re.groupindex
                orders = (True, False) if two_ways else (bool(self.dayfirst),)
                alike = [lines[row] for row in rows]
                readings = [_milliseconds(alike, spelling, order) for order in orders]
                earliest, latest = np.fmin.reduce(readings), np.fmax.reduce(readings)
                values[rows] = np.where(earliest == latest, earliest, nan)
        return Numbers(values, "date")

    def describe(self) -> str:
        return {None: "dates", True: "dates, day first", False: "dates, month first"}[self.dayfirst]


def is_date(text: str) -> bool:
    if not _spelling(_folded(text).translate(_SHAPE)):
        return False
    return any(np.isfinite(DateNotation(order).parse([text]).values[0]) for order in (True, False))


def date_clues(texts: list[str]) -> tuple[bool | None, str | None]:
    """Whether the day comes first, if the cells show it; if not, a cell that reads both ways."""
    day_first = month_first = 0
    doubtful = []
    for match in filter(None, map(_TWO_WAYS.match, texts)):
        first, other = int(match[1]), int(match[2])
        day_first += first > 12 >= other
        month_first += other > 12 >= first
        if first != other and max(first, other) <= 12:
            doubtful.append(match.string)
    if day_first or month_first:
        return day_first >= month_first, None
    # Those who write dates with dots put the day first.
    if doubtful and all("." in text[:3] for text in doubtful):
        return True, None
    return None, min(doubtful, default=None)


def _folded(text: str) -> str:
    """In small letters but for ISO's T, and with a quarter as its first month."""
    months = _MONTH_NAMES.split()
    text = re.sub(r"q([1-4])", lambda quarter: months[3 * int(quarter[1]) - 3], text.lower())
    return re.sub(r"t(?<=\dt)(?=\d)", "T", text)


@lru_cache(maxsize=4096)
def _spelling(shape: str) -> re.Match[str] | None:
    return next(filter(None, (re.fullmatch(spelling, shape) for spelling in _SPELLINGS)), None)


def _format(spelling: re.Match[str], dayfirst: bool) -> tuple[str, str]:
    """The format for strptime, and an ending that gives each text what its shape implies."""
    parts = {name: part for name, part in spelling.groupdict().items() if part}
    letters = {"first": "d", "other": "m"} if dayfirst else {"first": "m", "other": "d"}
    letters |= {"Y": "G" if "V" in parts else "Y", "H": "I" if "p" in parts else "H"}
    pattern, ending = spelling.string, "00" if len(parts.get("z", "")) == 3 else ""
    # Words stay in the format as they are, since strptime would follow the locale.
    for name in sorted(parts.keys() - {"b", "p"}, key=spelling.start, reverse=True):
        start, end = spelling.span(name)
        pattern = f"{pattern[:start]}%{letters.get(name, name)}{pattern[end:]}"
    if "b" in parts:
        return f"{pattern} %m", f"{ending} {_MONTHS[parts['b']]}"
    return (f"{pattern} %u", " 1") if "V" in parts and "u" not in parts else (pattern, ending)


def _milliseconds(texts: list[str], spelling: re.Match[str], dayfirst: bool) -> Floats:
    pattern, ending = _format(spelling, dayfirst)
    texts = [text + ending for text in texts] if ending else texts
    dates = pd.to_datetime(texts, format=pattern, errors="coerce", utc=True, cache=False)
    moments = dates.tz_localize(None).to_numpy("M8[us]", copy=True)
    for row in np.flatnonzero(dates.isna()):  # Nanoseconds reach only from 1677 to 2262.
        with suppress(ValueError, OverflowError):
            moment = datetime.strptime(re.sub(r"(?<=\.\d{6})\d+", "", texts[row]), pattern)
            moments[row] = moment.replace(tzinfo=None) - (moment.utcoffset() or timedelta())
    if "%d" not in pattern:  # or a code such as 5551-12 would be a month
        years = moments.astype("M8[Y]").astype(int) + 1970
        moments[((years < 1000) | (years > 2999)) & (years != 9999)] = np.datetime64("NaT", "us")
    if spelling.groupdict().get("p") == "pm":
        moments += np.timedelta64(12, "h")
    return np.asarray((moments - np.datetime64(0, "us")) / np.timedelta64(1, "ms"))


def _hour(hour: int, half: str | None) -> int:
    return hour % 12 + 12 * (half.lower() == "pm") if half else hour


@dataclass(frozen=True)
class ClockNotation:
    # Whether 12:30 is minutes and seconds, as in a list of race times.
    short_is_minutes: bool = False

    def parse(self, texts: list[str]) -> Numbers:
        return Numbers(np.array([self._seconds(text) for text in texts], np.float64), "duration")

    def describe(self) -> str:
        return f"times, with 12:30 as {'minutes' if self.short_is_minutes else 'hours'}"

    def _seconds(self, text: str) -> float:
        match = _CLOCK.fullmatch(text)
        if not match:
            return nan
        sign, lead, middle, last, fraction, half = match.groups()
        seconds = _hour(int(lead), half) * 60 + int(middle)
        if last or not self.short_is_minutes:
            seconds = seconds * 60 + int(last or 0)
        return (seconds + float(fraction or 0)) * (-1 if sign else 1)


def is_clock(text: str) -> bool:
    return _CLOCK.fullmatch(text) is not None


def clock_notation(texts: list[str]) -> ClockNotation:
    matches = [match for match in map(_CLOCK.fullmatch, texts) if match]
    short = [match for match in matches if not match[4]]
    if not short or any(match[6] for match in matches):
        return ClockNotation()
    # 58:10 beside 1:02:03 has left out its zero hours.
    hours = [int(match[2]) for match in matches if match[4]]
    hours_left_out = bool(hours) and max(hours) < min(10, max(int(match[2]) for match in short))
    return ClockNotation(hours_left_out or any(match[5] for match in short))
