"""The user's own groups: sorted positions in the whole table, by name. No row is in two."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from mdswidget._util import limits
from mdswidget._util.arrays import Rows
from mdswidget.analysis.text import distinct_texts
from mdswidget.run.rows import by_row

UserGroups = Mapping[str, Rows]
_MOST_GROUPS = 200


def checked_name(name: object) -> str:
    if not isinstance(name, str) or not name.strip():
        raise ValueError("A group needs a name.")
    return name.strip()


def joined(groups: UserGroups, name: str, rows: Rows) -> UserGroups:
    """The groups after some rows have left theirs for this one. A group of no rows is gone."""
    kept = {other: np.setdiff1d(own, rows, True) for other, own in groups.items()}
    kept[name] = np.union1d(kept.get(name, rows), rows)
    return {other: own for other, own in kept.items() if len(own)}


def renamed(groups: UserGroups, name: str, new: str) -> UserGroups:
    """Taking the name of another group merges the two."""
    if new in groups:
        return joined(groups, new, groups[name])
    return {new if other == name else other: own for other, own in groups.items()}


def from_codes(codes: Rows, names: list[str], rows: Rows) -> UserGroups:
    """`codes` are those of the `rows`, and a negative one is in no group."""
    every = {name: rows[codes == code] for code, name in enumerate(names)}
    return {name: own for name, own in every.items() if len(own)}


def from_labels(labels: object, index: pd.Index) -> UserGroups:
    """A label for each row, or a Series for some of them. A missing label is in no group."""
    if labels is None:
        return {}
    if not pd.api.types.is_list_like(labels) or isinstance(labels, Mapping | pd.DataFrame):
        raise TypeError("groups is a Series, a list with a label for each row, or None.")
    if isinstance(labels, pd.Series) and labels.index.is_unique and labels.index.isin(index).all():
        labels = labels.astype("category").reindex(index)
    named = pd.Categorical(by_row(labels, index, "groups")).remove_unused_categories()
    limits.require(len(named.categories), _MOST_GROUPS, "The number of groups", "Merge some.")
    names = distinct_texts(named.categories, 1_000)
    return from_codes(named.codes, list(map(checked_name, names)), np.arange(len(index)))


def group_names(groups: UserGroups, index: pd.Index) -> pd.Series:
    codes = np.full(len(index), -1)
    for code, members in enumerate(groups.values()):
        codes[members] = code
    named = pd.Categorical.from_codes(codes, pd.Index(list(groups), dtype=object))
    return pd.Series(named, index=index, name="group")
