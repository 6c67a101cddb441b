"""The thesis's experiment again, and what a population adds to refinement alone."""

from functools import partial
from statistics import median
from typing import Any

import numpy as np
import pandas as pd

import mdswidget as mw
from benchmarks import common
from mdswidget._util.arrays import as_xy
from mdswidget.measure.objectives import STRESS
from mdswidget.run.options import Options
from mdswidget.search import effort
from mdswidget.search.agp import MappedRows

METHODS: dict[str, dict[str, Any]] = {
    "AGP": {"method": "agp", "refine": False},
    "AGPG": {"method": "agpg", "refine": False},
    "Refined AGP": {"method": "agp"},
    "Refined AGPG": {"method": "agpg", "group_size": 100},
    "MDSCAL": {"method": "mdscal"},
    "ISOMAP": {"method": "isomap"},
    "SMACOF": {"method": "smacof"},
}
CLAIMS = [
    ("AGP", "MDSCAL"),
    ("AGP", "ISOMAP"),
    ("AGPG", "MDSCAL"),
    ("AGPG", "ISOMAP"),
    ("AGP", "AGPG"),
    ("AGP", "SMACOF"),
]
CLAIMS += [
    (f"Refined {ours}", rival)
    for ours in ("AGP", "AGPG")
    for rival in ("MDSCAL", "ISOMAP", "SMACOF")
]


def mapped(table: pd.DataFrame, options: dict[str, Any], seed: int) -> pd.DataFrame:
    return mw.embed(table, metric="heom", seed=seed, progress=False, **options).coords


def one_long_descent(table: pd.DataFrame, seed: int) -> np.ndarray:
    """Refinement alone: one map gets all the pairs that a run's children and scoring visit."""
    size, settings = len(table), Options().settings()
    mapped = MappedRows(next(mw.evolve(table, metric="heom")).problem.distances, np.arange(size))
    steps = 0
    for age in range(1, settings.generations + 1):
        for child in range(settings.population - settings.elite):
            heir = child % effort.heir_spacing(size) == 0
            rearing = effort.rearing(size, age, settings.generations, heir=heir)
            steps += rearing.work(size) // size + size // 2
    generator = np.random.default_rng(seed)
    legs = [effort.Leg(steps, effort.MELTING, effort.FROZEN)]
    start = generator.random(2 * size).view(complex)
    points = STRESS.annealed(
        mapped.pairs, start, mapped.everyone.chosen, legs, 0.0, generator.random()
    )
    return as_xy(STRESS.polished(mapped.pairs, points, [mapped.everyone] * effort.POLISH_PASSES))


def main() -> None:
    parser = common.parser(__doc__, data=True)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--most", type=int, default=1_500, help="leave out tables with more rows")
    arguments = parser.parse_args()
    every = common.reference_tables(arguments.data)
    tables = {name: table for name, table in every.items() if len(table) <= arguments.most}
    for options in METHODS.values():
        mapped(next(iter(tables.values())), options, 0)

    common.heading("Table (rows)", *METHODS)
    results = []
    for name, table in tables.items():
        stress = common.judge(table)
        results.append(
            {
                method: common.over_seeds(partial(mapped, table, options), stress, arguments.seeds)
                for method, options in METHODS.items()
            }
        )
        cells = (f"{value:.4f}, {common.duration(time)}" for value, time in results[-1].values())
        common.line([f"{name} ({len(table):,})", *cells])

    common.heading("Method", "Against", "Tables with lower STRESS", "Tables with less time")
    for ours, rival in CLAIMS:
        wins = (sum(result[ours][at] < result[rival][at] for result in results) for at in (0, 1))
        common.line([ours, rival, *(f"{count} of {len(results)}" for count in wins)])

    common.heading("Table", "Population: median", "worst", "One long descent: median", "worst")
    for name, table in tables.items():
        stress, seeds = common.judge(table), range(4 * arguments.seeds)
        bred = [stress(mapped(table, {"method": "agp"}, seed)) for seed in seeds]
        alone = [stress(one_long_descent(table, seed)) for seed in seeds]
        common.line(
            [name, *(f"{of(values):.5f}" for values in (bred, alone) for of in (median, max))]
        )


if __name__ == "__main__":
    main()
