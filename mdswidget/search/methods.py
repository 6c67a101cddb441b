"""The methods by name: which one `auto` means, what each can hold, and how each starts."""

from importlib import import_module

import numpy as np

from mdswidget._util import limits
from mdswidget._util.arrays import Points
from mdswidget.measure.distances import Distances
from mdswidget.measure.objectives import Objective
from mdswidget.measure.ordinal import ORDINAL
from mdswidget.measure.ranking import require_rankable
from mdswidget.search import effort, rivals
from mdswidget.search.agp import Agp, MappedRows
from mdswidget.search.agpg import Agpg
from mdswidget.search.following.states import Following
from mdswidget.search.large.skeleton import Skeleton
from mdswidget.search.state import Guides, Settings, State

GENETIC = ("auto", "agp", "agpg")
METHODS = (*GENETIC, *rivals.METHODS)
_UNGUIDED = Guides()


def resolve(method: str, rows: int, *, whole: bool = False) -> str:
    """If the rows must be mapped as a `whole`, AGPG has one group, which makes it AGP."""
    if whole and method in GENETIC:
        return "agp"
    if method != "auto":
        return method
    return "agp" if rows <= effort.AGP_ROWS else "agpg"


def running(method: str, distances: Distances, objective: Objective) -> str:
    """The method that runs. A skeleton drawn at random might know none of its pairs, and has an
    order of its own, so a map with unknown pairs and an ordinal one are made in one piece."""
    whole = distances.unknown_pairs > 0 or objective is ORDINAL
    return resolve(method, distances.size, whole=whole)


def check_size(method: str, rows: int, settings: Settings) -> None:
    if ordinal := settings.objective is ORDINAL:
        require_rankable(rows)
    method = resolve(method, rows, whole=ordinal)
    if method in limits.METHOD_ROWS:
        instead = 'Use method="agpg", or a sample of the rows.'
        limits.require(rows, limits.METHOD_ROWS[method], f"The row count for {method}", instead)
    if method in GENETIC:
        bred = rows if method == "agp" else min(rows, settings.group_size)
        instead = 'Lower the population, or use method="agpg" with a smaller group_size.'
        limits.require(
            settings.population * bred, limits.POPULATION_ROWS, "Population × rows", instead
        )


def check_known(method: str, distances: Distances, settings: Settings) -> None:
    """Refuse a search that cannot do without the pairs that are unknown."""
    if not distances.unknown_pairs or method == "mdscal":
        return
    if method not in GENETIC or not settings.refine:
        option = "refine=False" if method in GENETIC else f'method="{method}"'
        raise ValueError(
            f"{option} needs the distance of every pair, and {distances.unknown_pairs:,} "
            f"{'is' if distances.unknown_pairs == 1 else 'are'} unknown. "
            "The default search, refined AGP, leaves unknown pairs out."
        )
    bred = settings.population * distances.size
    limits.require(bred, limits.POPULATION_ROWS, "Population × rows", "Lower the population.")


def load_libraries(method: str) -> None:
    """Import what a rival needs, so that whoever times it does not time that."""
    if method not in (*GENETIC, "mdscal", "fastmap"):
        import_module("sklearn.manifold")


def start(
    method: str,
    distances: Distances,
    settings: Settings,
    number: int,
    begun: Points | None,
    guides: Guides = _UNGUIDED,
) -> State:
    """The first state of a search, from nothing or from a map `begun` under other options.

    An earlier map among the `guides` takes the place of both.
    """
    check_known(method, distances, settings)
    if method in GENETIC and guides.earlier is not None:
        return Following.start(guides.earlier, distances, settings)
    method = running(method, distances, settings.objective)
    if method == "agp":
        return Agp.start(MappedRows(distances, np.arange(distances.size)), settings, number, begun)
    if method == "agpg":
        return (Skeleton if settings.refine else Agpg).start(distances, settings, number, begun)
    return rivals.Rival.start(method, distances, settings, begun, guides)
