"""A table set against itself with each column shuffled, which leaves nothing between columns.

A random layout is no baseline. Unrelated yes/no columns alone draw crisp clusters at a low STRESS.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mdswidget.measure.distances import ColumnDistances
from mdswidget.search.methods import start
from mdswidget.search.state import Settings

SAMPLED_ROWS = 500
SHUFFLES = 6
# Structure must beat the shuffles by so many of their deviations, and by this part of their mean.
_DEVIATIONS = 4
_MARGIN = 0.02
# Among few rows, columns agree by accident more often than a few shuffles show.
_ACCIDENTAL_ROWS = 12
_WIDEST_MARGIN = 0.25


@dataclass(frozen=True)
class Chance:
    rows: int
    table: float
    shuffled: list[float]

    @property
    def mean(self) -> float:
        return float(np.mean(self.shuffled))

    @property
    def structured(self) -> bool:
        noise = _DEVIATIONS * float(np.std(self.shuffled, ddof=1))
        margin = min(max(_MARGIN, _ACCIDENTAL_ROWS / self.rows), _WIDEST_MARGIN)
        return self.table < self.mean - max(noise, margin * self.mean, 1e-3)


def against_chance(distances: ColumnDistances, settings: Settings) -> Chance:
    """The STRESS that one search reaches on the same rows, as they are and shuffled."""
    generator = np.random.default_rng(0)
    rows = np.sort(generator.choice(distances.size, min(distances.size, SAMPLED_ROWS), False))

    def best(shuffle: bool) -> float:
        features = [
            feature._replace(
                values=feature.values[generator.permutation(rows) if shuffle else rows]
            )
            for feature in distances.features
        ]
        state, number = start("agp", replace(distances, features=features), settings, 0, None), 0
        while state.remaining(settings):
            number += 1
            state = state.advance(settings, number)
        return state.best

    return Chance(len(rows), best(shuffle=False), [best(shuffle=True) for _ in range(SHUFFLES)])


def verdict(chance: Chance, stress: float, categories: Sequence[str]) -> str:
    """How far to trust a map, in plain words. `categories` are the columns that split it up."""
    if stress < 0.1:
        sentences = ["Distances on this map are close to the true ones."]
    elif stress < 0.2:
        sentences = ["Distances on this map are a fair guide to the true ones."]
    else:
        sentences = ["Trust the broad layout of this map, but not the distance between two points."]
    figures = f"STRESS {chance.table:.3f}, against {chance.mean:.3f} with each column shuffled"
    if chance.structured:
        sentences.insert(0, f"The table has more structure than chance ({figures}).")
    else:
        sentences.insert(0, f"The table shows no more structure than chance ({figures}).")
        if stress >= 0.2:
            sentences[1] = "Do not read the layout as a finding."
    if categories:
        listed = ", ".join(categories[:4]) + (" and others" if len(categories) > 4 else "")
        how = "The clusters are" if not chance.structured else "Separate clusters may be just"
        sentences.append(f"{how} combinations of categories ({listed}).")
    if stress > 1.1 * chance.table + 0.01:
        sentences.append(f"This map, at {stress:.3f}, is worse than a finished, refined run gives.")
    return " ".join(sentences)
