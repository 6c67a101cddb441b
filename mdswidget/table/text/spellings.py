"""Texts that are one label spelled in several ways."""

import re
from collections import defaultdict
from dataclasses import dataclass
from unicodedata import normalize

import numpy as np

from mdswidget.table.cells import Texts
from mdswidget.table.text.markers import tidy

_GENOTYPE = re.compile(r"(?:([a-z])\1[ /]?)+")
_INITIALS = ({"m", "f"}, {"y", "n"}, {"t", "f"})


@dataclass(frozen=True, eq=False)
class Spellings:
    labels: Texts
    case_matters: bool = False
    note: str = ""


def merge_spellings(texts: Texts) -> Spellings:
    """One label for texts that differ only in spaces, Unicode form or meaningless case."""
    tidied = list(map(tidy, texts.distinct))
    keys = list(map(str.casefold, tidied))
    if len(set(keys)) == len(keys):
        shown = texts.distinct if tidied == texts.distinct else list(map(_shown, texts.distinct))
        return Spellings(Texts(texts.codes, shown))

    cases = defaultdict(set)
    for key, text in zip(keys, tidied, strict=True):
        cases[key].add(text)
    meaningful = _meaningful_case(cases)
    groups = defaultdict(list)
    for index, key in enumerate(tidied if meaningful else keys):
        groups[key].append(index)

    counts = texts.counts().tolist()
    recode = np.full(len(keys) + 1, -1)
    labels = []
    for code, members in enumerate(groups.values()):
        recode[members] = code
        commonest = min(members, key=lambda index: (-counts[index], texts.distinct[index]))
        labels.append(_shown(texts.distinct[commonest]))

    notes = []
    if merged := [sorted(texts.distinct[i] for i in m) for m in groups.values() if len(m) > 1]:
        first, second, *_ = min(merged)
        notes.append(f"Spellings such as {first!r} and {second!r} count as one label.")
    if meaningful:
        notes.append(f"Case looks meaningful, so {meaningful[0]!r} and {meaningful[1]!r} differ.")
    return Spellings(Texts(recode[texts.codes], labels), bool(meaningful), " ".join(notes))


def _shown(text: str) -> str:
    return normalize("NFC", text.strip())


def _meaningful_case(cases: dict[str, set[str]]) -> list[str]:
    """Spellings that differ in case on purpose, as alleles and short codes do; else nothing."""
    if any(cases.keys() <= initials for initials in _INITIALS):
        return []
    for key in sorted(key for key, spellings in cases.items() if len(spellings) > 1):
        usual = {key, key.upper(), key.title(), key.capitalize()}
        if (
            len(key) == 1
            or _GENOTYPE.fullmatch(key)
            or (len(key) < 9 and len(cases[key] - usual) > 1)
        ):
            return sorted(cases[key])
    return []
