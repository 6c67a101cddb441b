"""Each kind of map through each way of asking for it, on a small table and on a large one."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import mdswidget as mw
from benchmarks import common
from benchmarks.features import least_time

Case = Callable[[int], tuple[Any, dict[str, Any]]]
SMALL = 700


def shop(rows: int) -> pd.DataFrame:
    return mw.datasets.make_mixed(rows, seed=7, numeric=9, nominal=5, ordinal=3, missing=0.05)


def counts(rows: int) -> np.ndarray:
    generator = np.random.default_rng(0)
    return generator.poisson(
        np.exp(generator.normal(size=(rows, 3)) @ generator.normal(0, 0.5, (3, 60)))
    )


def options(make: Callable[[int], Any], **chosen: Any) -> Case:
    return lambda rows: (make(rows), chosen)


def following(rows: int) -> tuple[Any, dict[str, Any]]:
    table = shop(rows + rows // 10)
    return table.tail(rows), {"init": mw.embed(table.head(rows), progress=False)}


def partly_known(rows: int) -> np.ndarray:
    unknown = np.triu(np.random.default_rng(0).random((rows, rows)) < 0.5, 1)
    return np.where(unknown | unknown.T, np.nan, mw.distances(shop(rows)))


# Each with the rows of its large table.
CASES: dict[str, tuple[Case, int]] = {
    "Defaults": (options(shop), 60_000),
    "`focus=0.5`": (options(shop, focus=0.5), 60_000),
    "`init=`": (following, 60_000),
    "Euclidean": (options(counts, metric="euclidean"), 60_000),
    "Cosine": (options(counts, metric="cosine"), 60_000),
    "Manhattan": (options(counts, metric="manhattan"), 6_000),
    "Bray-Curtis": (options(counts, metric="braycurtis"), 6_000),
    "Jaccard": (options(counts, metric="jaccard"), 6_000),
    "Half the pairs unknown": (options(partly_known, metric="precomputed"), 3_000),
    "Ordinal": (options(shop, fitness="ordinal"), 3_000),
    "SMDS": (options(shop, method="smds", label="rating_1"), 3_000),
}


def by_widget(table: Any, **chosen: Any) -> None:
    widget = mw.MDSWidget(table, **chosen)
    _ = widget.result
    widget.close()


INTERFACES: dict[str, Callable[..., object]] = {
    "`embed`": partial(mw.embed, progress=False),
    "`evolve`": lambda table, **chosen: [*mw.evolve(table, **chosen)][-1].result,
    "`GeneticMDS`": lambda table, **chosen: mw.GeneticMDS(**chosen).fit(table),
    "`MDSWidget`": by_widget,
}


def main() -> None:
    common.heading("Map", "Rows", *INTERFACES)
    for name, (case, large) in CASES.items():
        times = []
        for rows in SMALL, large:
            table, chosen = case(rows)
            mw.embed(
                table, until=None if rows == SMALL else 0, progress=False, **chosen
            )  # Compiles.
            times.append([least_time(partial(way, table, **chosen)) for way in INTERFACES.values()])
        common.line([name, f"{SMALL}; {large:,}", *map("; ".join, zip(*times, strict=True))])


if __name__ == "__main__":
    main()
