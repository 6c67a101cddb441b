"""The forms of single values: what a cell, a label or a column's name can be."""

import base64
import datetime as dt
import uuid
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from pandas.tseries.frequencies import to_offset

from mdswidget.storage.tagged import Form, NotPlainError


def _split_zone(zone: Any) -> list[Any]:
    """By name or by offset, whichever of zoneinfo, pytz and dateutil made it."""
    path = getattr(zone, "_filename", "").rpartition("zoneinfo/")[2]
    if name := getattr(zone, "key", None) or getattr(zone, "zone", None) or path:
        with suppress(ValueError, LookupError):
            return [ZoneInfo(name).key]
    if (offset := zone.utcoffset(None)) is None:
        raise NotPlainError
    named = type(zone) is dt.timezone and str(zone) != str(dt.timezone(offset))
    return [offset, str(zone)] if named else [offset]


def _join_zone(*parts: Any) -> dt.tzinfo:
    return ZoneInfo(parts[0]) if isinstance(parts[0], str) else dt.timezone(*parts)


def _join_datetime(text: str, zone: dt.tzinfo | None) -> dt.datetime:
    """The offset in the text decides an hour that the zone has twice, or has otherwise."""
    moment = dt.datetime.fromisoformat(text)
    with suppress(OverflowError):
        if zone and (moved := moment.astimezone(zone)).utcoffset() == moment.utcoffset():
            return moved
    return moment


def _join_timestamp(utc: np.datetime64, zone: dt.tzinfo | None) -> pd.Timestamp:
    moment = pd.Timestamp(utc)
    return moment if zone is None else moment.tz_localize("UTC").tz_convert(zone)


def _split_offset(offset: Any) -> list[str]:
    with suppress(ValueError):
        if to_offset(offset.freqstr) == offset:
            return [offset.freqstr]
    raise NotPlainError


def _as_text(value: object) -> list[str]:
    return [str(value)]


FORMS = (
    Form("tuple", tuple, list, lambda *items: items),
    Form("set", set, list, lambda *items: set(items)),
    Form("frozenset", frozenset, list, lambda *items: frozenset(items)),
    Form(
        "dict",
        dict,
        lambda d: [list(d), list(d.values())],
        lambda *both: dict(zip(*both, strict=True)),
    ),
    Form("integer", int, lambda n: [hex(n)], lambda text: int(text, 16)),
    Form("float", float, _as_text, float),
    Form("complex", complex, lambda z: [z.real, z.imag], complex),
    Form("decimal", Decimal, _as_text, Decimal),
    Form(
        "fraction", Fraction, Fraction.as_integer_ratio, lambda above, below: Fraction(above, below)
    ),
    Form("bytes", bytes, lambda data: [base64.b64encode(data).decode()], base64.b64decode),
    Form("uuid", uuid.UUID, _as_text, uuid.UUID),
    Form("date", dt.date, _as_text, dt.date.fromisoformat),
    Form("time", dt.time, _as_text, dt.time.fromisoformat),
    Form("datetime", dt.datetime, lambda t: [t.isoformat(), t.tzinfo], _join_datetime),
    Form("duration", dt.timedelta, lambda t: [t.days, t.seconds, t.microseconds], dt.timedelta),
    Form("zone", dt.tzinfo, _split_zone, _join_zone, subclasses=True),
    Form("scalar", np.generic, lambda n: [np.asarray(n)], lambda a: a[()], subclasses=True),
    Form("na", type(pd.NA), lambda _: [], lambda: pd.NA),
    Form("nat", type(pd.NaT), lambda _: [], lambda: pd.NaT),
    Form("timestamp", pd.Timestamp, lambda t: [t.asm8, t.tz], _join_timestamp),
    Form("timedelta", pd.Timedelta, lambda t: [t.asm8], pd.Timedelta),
    Form(
        "period",
        pd.Period,
        lambda p: [p.ordinal, p.freqstr],
        lambda n, freq: pd.Period(ordinal=n, freq=freq),
    ),
    Form("interval", pd.Interval, lambda i: [i.left, i.right, i.closed], pd.Interval),
    Form("offset", pd.offsets.BaseOffset, _split_offset, to_offset, subclasses=True),
)
