"""The making of children, and the ranking of a population."""

import math
from typing import NamedTuple

from mdswidget._util.arrays import Floats, Mask, Points, Rows
from mdswidget._util.jit import also_compiled, kernel
from mdswidget.measure.vector.pairs import Tile, between
from mdswidget.search.operators import crossover, mutation, three_rows, within

# A child's uniform random numbers: two parents, whether to mutate, three rows, a move, a descent.
DRAWS = 9


class Population(NamedTuple):
    """Maps, with what is known of each."""

    maps: Points  # [individual, row]
    sums: Floats  # [individual, row]: the row's distances to all the others, added up
    fitness: Floats

    def taken(self, order: Rows) -> Population:
        """Copies of some individuals. Places past the end start again from the first."""
        return Population._make(part.take(order, axis=0, mode="wrap") for part in self)


class Rules(NamedTuple):
    """What breeding needs to know of the table and the settings."""

    pairs: Tile
    sums: Floats
    mutation_rate: float
    mutation_radius: float


class Birth(NamedTuple):
    """One child, and every decision that made it."""

    p: int
    q: int
    q_map: Points
    from_p: Mask
    crossed: Points
    trio: tuple[int, int, int]  # -1 if there was no mutation
    mutated: Points


@also_compiled
def two_parents(count: int, draws: Floats) -> tuple[int, int]:
    p = int(draws[0] * count)
    return p, (p + 1 + int(draws[1] * (count - 1))) % count


@also_compiled
def make_child(
    parents: Population, p: int, q: int, q_map: Points, rules: Rules, draws: Floats
) -> Birth:
    """The child of the individuals p and q. `q_map` is the map of q, which may have been turned."""
    size = len(q_map)
    crossed, from_p = crossover(
        parents.maps[p], q_map, parents.sums[p], parents.sums[q], rules.sums
    )

    unmutated = Birth(p, q, q_map, from_p, crossed, (-1, -1, -1), crossed)
    if draws[2] >= rules.mutation_rate or size < 3:
        return unmutated
    a, b, c = three_rows(size, draws[3:6])
    ab, ac, bc = between(rules.pairs, a, b), between(rules.pairs, a, c), between(rules.pairs, b, c)
    if math.isnan(ab + ac + bc):  # A side of the triangle is unknown.
        return unmutated
    child, jump = crossed.copy(), within(rules.mutation_radius, draws[6], draws[7])
    child[a], child[b], child[c] = mutation(child[a], child[b], child[c], ab, ac, bc, jump)
    return Birth(p, q, q_map, from_p, crossed, (a, b, c), child)


@kernel
def breed(parents: Population, rules: Rules, draws: Floats, children: Points) -> None:
    """Fill in a child for each row of `draws`, as in the thesis."""
    for index in range(len(children)):
        p, q = two_parents(len(parents.maps), draws[index])
        child = make_child(parents, p, q, parents.maps[q], rules, draws[index]).mutated
        for row in range(len(child)):
            children[index, row] = child[row]


def ranked(population: Population) -> tuple[Population, Rows]:
    """The population from fittest to least fit, the earlier first on a tie, and the order used."""
    order = population.fitness.argsort(kind="stable")
    return population.taken(order), order
