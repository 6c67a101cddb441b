"""How far each row is from its true neighbours, and which of its cells make it so.

The score is the mean distance to the nearest rows (Angiulli and Pizzuti, 2002). A large table is
met through a sample (Sugiyama and Borgwardt, 2013), which is quick, and in which a few rare rows
that resemble each other cannot vouch for one another.
"""

from typing import NamedTuple

import numpy as np

from mdswidget._util.arrays import Floats, Rows
from mdswidget._util.cached import once_each
from mdswidget._util.threads import spread
from mdswidget.analysis.filling import usual_places
from mdswidget.analysis.reference import AmountReference, Reference, neighbor_count
from mdswidget.analysis.sample import sample_of
from mdswidget.measure.amounts import AmountDistances
from mdswidget.measure.distances import Distances
from mdswidget.measure.function import ByFunction
from mdswidget.run.problem import Problem

REFERENCE_ROWS = 1_000


@once_each
def scores(problem: Problem) -> Floats:
    """Each row's score. The array is shared, and read-only."""
    found = _reference(problem).scores() if problem.table.used else _given(problem.distances)
    found.flags.writeable = False
    return found


class Cell(NamedTuple):
    """One cell of a row. `usual_row` is a neighbour whose cell is usual, if any has one."""

    position: int
    share: float
    missing: bool
    usual_row: int | None


def cells_of(problem: Problem, row: int) -> list[Cell]:
    """The row's measured cells, the one with the largest share of its score first."""
    if isinstance(problem.by_columns("Finding a row's unusual cells"), ByFunction):
        raise ValueError("A metric that is a function does not tell what each cell adds.")
    reference, found = _reference(problem), []
    near, shares = reference.peers(row), reference.shares(row)
    features = reference.whole.features
    gaps = np.isnan([feature.values[row] for feature in features])
    shares[gaps] = 0
    shares /= shares.sum() or 1
    for at, (position, feature) in enumerate(zip(problem.used_positions, features, strict=True)):
        if feature.weight:
            usual = int(near[usual_places(feature.values[near][None], feature.nominal)[0]])
            holder = None if np.isnan(feature.values[usual]) else usual
            found.append(Cell(position, float(shares[at]), bool(gaps[at]), holder))
    return sorted(found, key=lambda cell: (-cell.share, cell.missing))


@once_each
def _reference(problem: Problem) -> Reference:
    distances = problem.by_columns("Scoring")
    rows = sample_of(problem).thinned(REFERENCE_ROWS).rows
    if isinstance(distances, AmountDistances):
        return AmountReference(distances, rows)
    return Reference(distances, rows)


def _given(distances: Distances) -> Floats:
    """The scores where there are no cells to look at, and some pairs may be unknown."""
    every = np.arange(distances.size)
    among = np.sort(np.random.default_rng(0).permutation(every)[:REFERENCE_ROWS])
    share = neighbor_count(len(among)) / (len(among) - 1)

    def nearest_share(rows: Rows, others: Rows) -> Floats:
        """As large a share of a row's known pairs as of all, or else gaps would raise its score."""
        lengths = distances.between(rows, others)
        lengths[rows[:, None] == others] = np.nan
        counts = np.maximum(np.rint(share * (~np.isnan(lengths)).sum(axis=1)), 1).astype(np.intp)
        most = counts.max()
        lengths.partition(most - 1, axis=1)
        sums = np.sort(lengths[:, :most], axis=1).cumsum(axis=1)
        return np.asarray(sums[np.arange(len(rows)), counts - 1] / counts)

    found = np.concatenate(spread(lambda rows: nearest_share(rows, among), _batches(every)))
    for rows in _batches(np.flatnonzero(np.isnan(found))):  # These know none of the sample.
        found[rows] = nearest_share(rows, every)
    return found


def _batches(rows: Rows) -> list[Rows]:
    return [rows[start : start + 256] for start in range(0, len(rows), 256)]
