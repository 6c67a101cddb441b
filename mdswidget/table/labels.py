"""Texts become a nominal or an ordinal column."""

import re
from collections.abc import Hashable
from itertools import filterfalse
from math import isnan

import numpy as np

from mdswidget.table.cells import Numbers, Texts, spread
from mdswidget.table.encoders import LabelEncoder, without_texts
from mdswidget.table.lookup import UNSEEN, Lookup
from mdswidget.table.reading import CONSTANT_NOTE, EMPTY, Reading
from mdswidget.table.remedies import as_labels, listing
from mdswidget.table.scales import LinearScale, extremes
from mdswidget.table.settings import Setting
from mdswidget.table.text.markers import BLANKS, is_marker, tidy
from mdswidget.table.text.orders import could_be_level, natural_order
from mdswidget.table.text.spellings import Spellings, merge_spellings

_MOST_LEVELS = 200  # no scale or set of bands is longer
_PLAIN_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?")


def read_nominal(setting: Setting, spellings: Spellings) -> Reading:
    labels = spellings.labels
    levels = tuple(_sorted(labels.distinct))
    lookup = Lookup(levels, ignore_case=not spellings.case_matters)
    reading = _coded(labels, lookup, setting.missing, ordered=False)
    return reading.noting(spellings.note)


def read_declared(setting: Setting, texts: Texts) -> Reading:
    """Booleans and categories, as the user declared them."""
    ordered = texts.declared == "ordinal" and setting.kind != "nominal"
    # An unused level still keeps its neighbours apart, but an unused label means nothing.
    if not ordered:
        texts = texts.in_use()
    lookup = Lookup(tuple(dict.fromkeys(map(str, texts.distinct))), False, False)
    return _coded(texts, lookup, setting.missing, ordered)


def read_given_order(name: Hashable, setting: Setting, texts: Texts) -> Reading:
    lookup = Lookup(setting.levels or ())
    texts = without_texts(texts.in_use(), setting.missing)
    unlisted = [text for text in texts.distinct if lookup.code(text) == UNSEEN]
    if omitted := sorted(str(text) for text in unlisted if not is_marker(tidy(text))):
        raise ValueError(
            f"The levels given for column {name!r} omit {listing(omitted)}. "
            f"List every label, or pass the others in missing={{{name!r}: [...]}}."
        )
    reading = _coded(texts, lookup, setting.missing, ordered=True)
    return reading.noting(_markers_note([text for text in unlisted if tidy(text) not in BLANKS]))


def read_evident_order(name: Hashable, setting: Setting, texts: Texts) -> Reading | None:
    """An ordinal column if the texts are bands or a common scale."""
    if len(texts.distinct) > _MOST_LEVELS:
        return None
    first = next(filterfalse(is_marker, map(tidy, texts.distinct)), "")
    if not could_be_level(first):
        return None
    markers = [text for text in texts.distinct if is_marker(tidy(text))]
    spellings = merge_spellings(texts.only([text not in markers for text in texts.distinct]))
    levels = natural_order(spellings.labels.distinct)
    if levels is None:
        return None
    reading = _coded(spellings.labels, Lookup(tuple(levels)), setting.missing, ordered=True)
    reading = reading.noting(f"Read in the order {', '.join(levels)}.", as_labels(name))
    return reading.noting(spellings.note).noting(_markers_note(markers))


def _markers_note(markers: list[str]) -> str:
    return f"Missing in place of {listing(sorted(markers))}." if markers else ""


def _sorted(labels: list[str]) -> list[str]:
    """Numbers by value and before words, so that 10 follows 9."""
    labels = sorted(map(str, labels))
    numeric = list(filter(_PLAIN_NUMBER.fullmatch, labels))
    if not numeric:
        return labels
    return sorted(numeric, key=float) + list(filterfalse(_PLAIN_NUMBER.fullmatch, labels))


def _coded(texts: Texts, lookup: Lookup, missing: tuple[object, ...], ordered: bool) -> Reading:
    found = np.array(list(map(lookup.code, texts.distinct)), dtype=np.float64)
    found[found == UNSEEN] = np.nan
    codes = Numbers(spread(found, texts.codes))
    low, high = extremes(codes.values)
    if isnan(low):
        return EMPTY
    scale = LinearScale.fit(codes, low, high) if ordered else None
    return Reading(
        "ordinal" if ordered else "nominal",
        scale(codes) if scale else codes.values,
        codes,
        LabelEncoder(lookup, missing, scale),
        lookup.levels,
        notes=(CONSTANT_NOTE,) if low == high else (),
    )
