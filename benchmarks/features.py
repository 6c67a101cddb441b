"""Every way into the engine, on kinds of table that it was not tuned on."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import mdswidget as mw
from benchmarks import common

SIZES = [100, 1_000, 10_000, 100_000, 1_000_000]


def numeric(rows: int, columns: int) -> pd.DataFrame:
    generator = np.random.default_rng(0)
    hidden = generator.standard_normal((rows, 4), np.float32)
    noise = generator.standard_normal((rows, columns), np.float32)
    return pd.DataFrame(hidden @ generator.standard_normal((4, columns), np.float32) + noise)


def nominal(rows: int) -> pd.DataFrame:
    words = np.array(["ash", "birch", "cedar", "elm", "fir"], object)
    return pd.DataFrame(words[np.digitize(numeric(rows, 20), [-2, -0.5, 0.5, 2])])


def half_missing(rows: int) -> pd.DataFrame:
    table = mw.datasets.make_mixed(rows)
    return table.mask(np.random.default_rng(0).random(table.shape) < 0.5)


def duplicates(rows: int) -> pd.DataFrame:
    distinct = mw.datasets.make_mixed(max(20, rows // 100)).dropna()
    return distinct.sample(rows, replace=True, random_state=0)


def many_labels(rows: int) -> pd.DataFrame:
    codes = np.random.default_rng(0).integers(max(2, rows // 10), size=rows)
    return mw.datasets.make_mixed(rows).assign(shop=pd.Series(codes).map("shop {}".format))


# Each case gives the work for a number of rows, and the most rows to try it on.
Case = tuple[Callable[[int], Callable[[], object]], int]


def cases(folder: Path) -> dict[str, Case]:
    mixed = mw.datasets.make_mixed

    def embed(make: Callable[[int], object] = mixed, most: int = 10**6, **options: object) -> Case:
        return lambda rows: partial(mw.embed, make(rows), progress=False, **options), most

    def saving(suffix: str, most: int = 10**6) -> Case:
        return lambda rows: partial(mw.embed(mixed(rows)).save, folder / f"map{suffix}"), most

    def reading(suffix: str, method: str, most: int = 10**6) -> Case:
        def prepare(rows: int) -> Callable[[], object]:
            getattr(mixed(rows), method)(folder / f"table{suffix}", index=False)
            return partial(mw.read_table, folder / f"table{suffix}")

        return prepare, most

    def loading(rows: int) -> Callable[[], object]:
        mw.embed(mixed(rows)).save(folder / "kept.mds")
        return partial(mw.load, folder / "kept.mds")

    def evolving(rows: int) -> Callable[[], object]:
        table = mixed(rows)
        return lambda: [generation.stress for generation in mw.evolve(table)]

    return {
        "`embed`, 12 mixed columns": embed(),
        "3 numeric columns": embed(partial(numeric, columns=3)),
        "100 numeric columns": embed(partial(numeric, columns=100)),
        "1,000 numeric columns": embed(partial(numeric, columns=1_000), 10**5),
        "20 text columns": embed(nominal),
        "Half the cells missing": embed(half_missing),
        "99 % duplicates": embed(duplicates),
        "A label for every ten rows": embed(many_labels),
        "Sorted rows": embed(lambda rows: mixed(rows).sort_values(["group", "measure_1"])),
        "Gower": embed(metric="gower"),
        "SSTRESS": embed(fitness="sstress"),
        "Balanced weights": embed(weights="balanced"),
        "Given distances": embed(
            lambda rows: mw.distances(mixed(rows)), 10**4, metric="precomputed"
        ),
        "`refine=False`": embed(most=10**5, refine=False),
        "`evolve`, reading each STRESS": (evolving, 10**6),
        "`GeneticMDS.fit`": (lambda rows: partial(mw.GeneticMDS().fit, mixed(rows)), 10**6),
        "`transform`": (
            lambda rows: partial(mw.embed(mixed(10**4)).transform, mixed(rows, seed=1)),
            10**6,
        ),
        "`compare`, all methods that fit": (lambda rows: partial(mw.compare, mixed(rows)), 10**6),
        "`read_table`, CSV": reading(".csv", "to_csv"),
        "`read_table`, Parquet": reading(".parquet", "to_parquet"),
        "`read_table`, Excel": reading(".xlsx", "to_excel", 10**4),
        "Notebook display": (lambda rows: mw.embed(mixed(rows))._repr_html_, 10**6),
        "`save`, .mds": saving(".mds"),
        "`load`": (loading, 10**6),
        "`save`, CSV": saving(".csv"),
        "`save`, HTML": saving(".html", 10**5),
        "`save`, PNG": saving(".png"),
    }


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--most", type=int, default=SIZES[-1], help="the most rows to try")
    parser.add_argument("--only", default="", help="a part of the names of the cases to run")
    arguments = parser.parse_args()
    sizes = [rows for rows in SIZES if rows <= arguments.most]
    with tempfile.TemporaryDirectory() as folder:
        common.heading("Rows", *(f"{rows:,}" for rows in sizes))
        for name, (prepare, most) in cases(Path(folder)).items():
            if arguments.only in name:
                common.line(
                    [name, *(least_time(prepare(rows)) if rows <= most else "" for rows in sizes)]
                )


def least_time(work: Callable[[], object]) -> str:
    """The best of three, or of as many as fit in two seconds."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 2:
        times.append(common.timed(work)[1])
    return common.duration(min(times))


if __name__ == "__main__":
    main()
