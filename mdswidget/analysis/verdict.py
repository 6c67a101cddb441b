"""The evidence about a map, put into plain sentences."""

import math
from collections.abc import Hashable, Sequence

from mdswidget.analysis.relation import FEW_ROWS, LEAST_ROWS, STRONG, Relation
from mdswidget.analysis.segments import Segments
from mdswidget.analysis.segments.words import titles
from mdswidget.analysis.text import text
from mdswidget.measure.distances import Distances, MatrixDistances
from mdswidget.table import Column

_NAMED_PAIRS = 2
_NAMED_COLUMNS = 3
_SLIGHT = 0.2
FEW_NEIGHBORS = 0.5
_NOTABLE_GAPS = 0.05
_MANY_GAPS = 0.3
# Two circles cross in two places, so it takes a third to fix a point.
_FIXING = 3
_NOT_SOUGHT = "Too many distances are unknown to look for groups."
_FIT_WORDS = {
    0.1: "Distances on this map are close to the true ones",
    0.2: "Distances on this map are a fair guide to the true ones",
    0.35: "This map shows the broad layout, but not how far apart two rows are",
    math.inf: "This map is a poor picture of the distances, so check what it suggests in the data",
}


def on_supervision(label: Column | None, supervision: float) -> str:
    if label is None:
        return ""
    return (
        f"The label {_name(label.name)} was used to make this map (SMDS, supervision "
        f"{supervision:g}), so its values lie apart even if the table does not set them apart."
    )


def on_relation(relation: Relation | None) -> str:
    if relation is None:
        return "These distances were given, so there are no columns to test for a relation."
    if math.isnan(relation.p_value):
        why = f"no two columns are both known in {LEAST_ROWS} rows or more"
        why = "fewer than two measured columns vary" if relation.columns < 2 else why
        return f"A relation could not be tested, since {why}."
    if relation.grade == "none":
        few = f", but {relation.rows} rows can show only a strong and simple one"
        return (
            "No relation between the columns was found beyond chance"
            f"{few if relation.rows < FEW_ROWS else ''}."
        )
    if not relation.pairs:
        return "Taken together the columns are related beyond chance, but no one pair stands out."
    strong, best = relation.strong_columns, relation.pairs[0].strength
    if relation.columns == 2:
        (a, b), how = map(_name, relation.pairs[0].names), _how(best)
        return f"The columns {a} and {b} are {how} related ({best:.2f} on a scale of 0 to 1)."
    if not strong:
        return f"The columns are related beyond chance, but only {_how(best)}. {_closest(relation)}"
    how = "strongly related" if relation.grade == "strong" else "related in part"
    some, verb = ("each", "goes") if strong == relation.columns else (strong, "go")
    opening = f"The columns are {how}: {some} of the {relation.columns:,} {verb}"
    return f"{opening} closely with another. {_closest(relation)}"


def _how(strength: float) -> str:
    return "strongly" if strength >= STRONG else "weakly" if strength >= _SLIGHT else "very weakly"


def _closest(relation: Relation) -> str:
    named = [
        f"{' and '.join(map(_name, names))} ({strength:.2f}"
        for names, strength in relation.pairs[:_NAMED_PAIRS]
    ]
    then = "".join(f", then {pair})" for pair in named[1:])
    return f"The closest are {named[0]} on a scale of 0 to 1){then}."


def _name(name: Hashable) -> str:
    return f"“{text(name, 40)}”"


def on_fit(stress: float, within_reach: float | None) -> str:
    """`within_reach` is the STRESS of a default search, if that is clearly lower."""
    error = f"{stress:.0%}".replace("%", " %") if stress < 1 else "100 % or more"
    error = "under 1 %" if stress < 0.005 else error
    figure = f"the typical error is {error} (STRESS {stress:.2f})"
    if within_reach is not None:
        return (
            f"This map is worse than it need be: in its distances {figure}, and a finished run "
            f"with the default search gets about {100 * within_reach:.0f} %."
        )
    words = next(words for limit, words in _FIT_WORDS.items() if stress <= limit)
    return f"{words}: {figure}."


def advised_focus(stress: float) -> float:
    """A map of very low STRESS has so much to lose that the usual blend hardly moves it."""
    return 1 if stress < 0.05 else 0.5


def on_neighbors(kept: float, count: int, focus: float | None, stress: float) -> str:
    """`focus` is None where the method has none."""
    share = f"{100 * kept:.0f} % of a point's {count} nearest are truly among its nearest"
    if focus:
        return f"With the focus on neighbours, {share}, but small clumps need not be groups."
    if kept >= FEW_NEIGHBORS:
        return ""
    advice = f"; a focus of {advised_focus(stress)} keeps more of them"
    return f"Only {share}{'' if focus is None else advice}."


def on_gaps(share: float, *, pushed_outward: bool) -> str:
    # HEOM's gaps distort a map even while they are a small part of the distance.
    if share < (_NOTABLE_GAPS / 2 if pushed_outward else _NOTABLE_GAPS):
        return ""
    amount = f"{100 * share:.0f} % of the distance rests on missing cells"
    if pushed_outward:
        return f"About {amount}, and HEOM pushes rows with gaps outward, whatever their values."
    doubt = ", so the places of rows with many gaps are guesses" if share >= _MANY_GAPS else ""
    return f"About {amount}{doubt}."


def on_unknown_pairs(distances: Distances) -> str:
    if not (isinstance(distances, MatrixDistances) and distances.unknown_pairs):
        return ""
    unknown, size = distances.unknown_pairs, distances.size
    are = "is unknown. It is" if unknown == 1 else "are unknown. They are"
    sentence = (
        f"Of the {size * (size - 1) // 2:,} pairs, {unknown:,} {are} left out of these figures, "
        "and the map's distance for such a pair is a guess."
    )
    gaps = distances.unknown_by_row
    if loose := int(((gaps > 0) & (size - 1 - gaps < _FIXING)).sum()):
        rows = "One row has" if loose == 1 else f"{loose:,} rows have"
        sentence += f" {rows} fewer than three known distances, too few to fix a place."
    return sentence


def on_groups(found: Segments) -> str:
    if not found.sought:
        return _NOT_SOUGHT
    combined = found.main_columns if found.are_combinations else ()
    labels, count = _listed(list(map(_name, combined))), len(found.names)
    just = "combinations of" if len(combined) > 1 else "the labels of"
    if found.grade == "none" and labels:
        return f"There are no real groups: the clumps are just {just} {labels}."
    if found.grade == "none":
        arbitrary = ", so any segments are arbitrary cuts" if count > 1 else ""
        return f"No real groups were found{arbitrary}."
    said = f"The rows fall into {count} clear segments"
    if found.grade == "weak":
        said = f"The {count} segments are weak, with many rows between them"
    if labels:
        return f"{said}; they are mostly just {just} {labels}."
    if found.set_aside:
        aside = _listed([_name(name) for name in found.set_aside])
        return f"{said}; the map may split them further by the unrelated {aside}."
    return f"{said}."


def headline(found: Segments) -> str:
    if not found.sought:
        return _NOT_SOUGHT
    columns = _listed(titles(found.main_columns))
    if found.grade == "none" and found.are_combinations:
        return f"No real groups: the clumps only follow {columns}."
    if found.grade == "none":
        return "No real groups: the rows form one cloud."
    counted = f"{len(found.names)} {found.grade} segments"
    how = "mainly by" if found.main_share >= 0.5 else "by many columns, such as"
    said = f"{counted}, set apart {how} {columns}." if columns else f"{counted}."
    # Labels that were set aside still make clumps, which a reader would take for the segments.
    aside = _listed(titles(found.set_aside))
    return f"{said} The map also splits by {aside}." if aside else said


def _listed(names: Sequence[str]) -> str:
    if len(names) > _NAMED_COLUMNS:
        names = [*names[: _NAMED_COLUMNS - 1], f"{len(names) - _NAMED_COLUMNS + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
