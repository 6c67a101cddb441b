"""Short searches to set a map against: on the table as it is, and with each column shuffled.

A random layout is no baseline. Unrelated yes/no columns alone draw crisp clusters at a low STRESS.
"""

from dataclasses import replace

import numpy as np

from mdswidget._util.arrays import Floats
from mdswidget._util.cached import once_each
from mdswidget.analysis.sample import Sample, evenly, sample_of, shuffle_of_known
from mdswidget.measure.amounts import AmountDistances
from mdswidget.measure.distances import ColumnDistances, Distances, MatrixDistances
from mdswidget.measure.function import ByFunction
from mdswidget.measure.metrics import Feature
from mdswidget.measure.objectives import STRESS
from mdswidget.run.options import Options
from mdswidget.run.problem import Problem
from mdswidget.run.record import MapRecord
from mdswidget.search.methods import start

SAMPLED_ROWS = 500
SHUFFLES = 6
_SHORT_SEARCH = Options(generations=5).settings()


def _reached(distances: Distances) -> float:
    state, number = start("agp", distances, _SHORT_SEARCH, 0, None), 0
    while state.remaining(_SHORT_SEARCH):
        number += 1
        state = state.advance(_SHORT_SEARCH, number)
    return state.best


@once_each
def against_shuffles(problem: Problem) -> list[float]:
    """The STRESS reached on a sample as it is, and then on each shuffle of its known cells."""
    distances = problem.by_columns("Shuffling")
    if isinstance(distances, ByFunction):
        raise ValueError(
            "There is no baseline for a metric that is a function, since shuffling makes rows "
            "that it may not expect. The verdict still tests the columns for a relation."
        )
    sample = sample_of(problem).thinned(SAMPLED_ROWS)
    cells = np.array([feature.values for feature in sample.features])
    if isinstance(distances, AmountDistances):
        places = {name: at for at, name in enumerate(distances.amounts.names)}
        cells = np.array([distances.amounts.column(places[n], sample.rows) for n in sample.names])
    cells[np.isnan(cells).all(axis=1)] = 0  # A column with no known cell here tells no rows apart.
    generator, known = np.random.default_rng(0), ~np.isnan(cells)
    orders = [shuffle_of_known(known, generator) for _ in range(SHUFFLES)]
    tables = cells, *(np.take_along_axis(cells, order, axis=1) for order in orders)
    return [_reached(_on_cells(distances, sample, table)) for table in tables]


def _on_cells(
    distances: ColumnDistances | AmountDistances, sample: Sample, cells: Floats
) -> Distances:
    def features(columns: Floats) -> list[Feature]:
        return [f._replace(values=v) for f, v in zip(sample.features, columns, strict=True)]

    if isinstance(distances, ColumnDistances):
        return replace(distances, features=features(cells))
    offsets = cells - np.fmin.reduce(cells, axis=1, keepdims=True)
    spans = np.fmax.reduce(offsets, axis=1, keepdims=True)
    return distances.with_amounts(list(cells), features(offsets / np.where(spans, spans, 1)))


def stress_within_reach(result: MapRecord) -> float | None:
    """What the default search gets on some rows, unless it made this map or does no better."""
    problem, distances, options = result.problem, result.problem.distances, result.options
    if options.focus:  # It gives up some STRESS on purpose.
        return None
    default = Options(seed=options.seed)
    is_default = options.method == "auto" and options.settings() == default.settings()
    if is_default and result.recipe.until is None:
        return None
    rows = sample_of(problem).rows if problem.table.used else np.arange(problem.size)
    rows = rows[evenly(len(rows), SAMPLED_ROWS)]
    if distances.unknown_pairs and len(rows) < distances.size:
        return None  # A sample may know so few of its pairs that any search draws it perfectly.
    among = MatrixDistances.of(distances.between(rows, rows))
    reached = _reached(among)
    # These rows may be easier to draw than the whole table, so the map must lose on them too.
    on_rows = STRESS.measure(among, result.points[rows] / among.unit).value(rescaled=False)
    return reached if min(result.stress, on_rows) > 1.1 * reached + 0.01 else None
