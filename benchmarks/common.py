"""Tables, timing and reporting for the benchmarks."""

import argparse
import json
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import pandas as pd


def parser(description: str | None, *, data: bool = False) -> argparse.ArgumentParser:
    result = argparse.ArgumentParser(description=description)
    if data:
        result.add_argument("data", type=Path, help="a folder of tables; see docs/performance.md")
    return result


def reference_tables(folder: Path) -> dict[str, pd.DataFrame]:
    """The tables by size, without labels. As in the thesis, whatever is no number is nominal."""
    tables = {}
    for name, facts in json.loads((folder / "tables.json").read_text()).items():
        frame = pd.read_csv(folder / f"{name}.csv", keep_default_na=False, na_values=[""])
        frame = frame.drop(columns=[facts["label"], *facts["ignore"]])
        tables[name] = frame.astype({c: "category" for c in frame if c not in facts["numeric"]})
    return dict(sorted(tables.items(), key=lambda entry: len(entry[1])))


def best_known(folder: Path) -> dict[str, float]:
    path = folder / "reference.json"
    values = json.loads(path.read_text()) if path.exists() else {}
    return {name: facts["best_known"] for name, facts in values.items()}


def jittered(table: pd.DataFrame, rows: int) -> pd.DataFrame:
    """Rows drawn with replacement, each number moved by a thousandth of its column's spread."""
    generator = np.random.default_rng(0)
    drawn = table.iloc[generator.integers(len(table), size=rows)].reset_index(drop=True)
    for name in drawn.select_dtypes("number"):
        drawn[name] = drawn[name] + generator.normal(0, table[name].std() / 1000, rows)
    return drawn


def heom(table: pd.DataFrame, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """HEOM within pairs of rows, written apart from the engine so that it can judge it."""
    squares = np.zeros(len(first))
    for _, column in table.items():
        if column.dtype == "category":
            codes = column.cat.codes.to_numpy()
            squares += (codes[first] != codes[second]) | (codes[first] < 0)
        else:
            values = column.to_numpy(float) / (column.max() - column.min() or 1)
            squares += np.nan_to_num((values[first] - values[second]) ** 2, nan=1)
    return np.sqrt(squares)


def mixed(table: pd.DataFrame, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The default distance within pairs of rows: HEOM, but with the expected term for a gap."""
    squares = np.zeros(len(first))
    for _, column in table.items():
        if column.dtype == "category":
            shares = column.value_counts(normalize=True, sort=False).to_numpy()
            codes, chances = column.cat.codes.to_numpy(), np.append(shares, shares @ shares)
            a, b = codes[first], codes[second]
            squares += np.where((a < 0) | (b < 0), 1 - chances[np.maximum(a, b)], a != b)
        else:
            scaled = column.astype(float) / (column.max() - column.min() or 1)
            values, doubt = (
                scaled.fillna(scaled.mean()).to_numpy(),
                scaled.isna().to_numpy() * scaled.var(ddof=0),
            )
            squares += (values[first] - values[second]) ** 2 + doubt[first] + doubt[second]
    return np.sqrt(squares)


def judge(table: pd.DataFrame, metric: Callable[..., np.ndarray] = heom) -> Callable[[Any], float]:
    """Scores any map at its best scale: over all pairs to 5,000 rows, then over four million."""
    size = len(table)
    if size <= 5_000:
        first, second = np.triu_indices(size, 1)
    else:
        generator = np.random.default_rng(0)
        first = generator.integers(size, size=4_000_000)
        second = (first + generator.integers(1, size, len(first))) % size
    return _scorer(first, second, metric(table, first, second))


def judge_by(matrix: np.ndarray) -> Callable[[Any], float]:
    """The same, against a matrix of distances."""
    first, second = np.triu_indices(len(matrix), 1)
    return _scorer(first, second, matrix[first, second])


def _scorer(first: np.ndarray, second: np.ndarray, true: np.ndarray) -> Callable[[Any], float]:
    def stress(coords: Any) -> float:
        points = np.asarray(coords, float) @ [1, 1j]
        drawn = np.abs(points[first] - points[second])
        return float(np.sqrt(1 - (drawn * true).sum() ** 2 / (drawn**2).sum() / (true**2).sum()))

    return stress


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.perf_counter()
    outcome = work()
    return outcome, time.perf_counter() - start


def over_seeds(
    method: Callable[[int], Any], stress: Callable[[Any], float], seeds: int
) -> tuple[float, float]:
    """The median STRESS and the median seconds."""
    # A matrix library's threads spin for a while after its last call, and would be timed too.
    time.sleep(0.3)
    runs = [timed(lambda seed=seed: method(seed)) for seed in range(seeds)]
    return median(stress(coords) for coords, _ in runs), median(seconds for _, seconds in runs)


def duration(seconds: float) -> str:
    if seconds < 1:
        return f"{float(f'{seconds * 1000:.2g}'):g} ms"
    return f"{seconds:.1f} s" if seconds < 100 else f"{seconds:.0f} s"


def heading(*titles: str) -> None:
    print()
    line(titles)
    line(["---"] * len(titles))


def line(cells: Iterable[object]) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def geometric_mean(values: Sequence[float]) -> float:
    return float(np.exp(np.mean(np.log(values))))
