"""Whole processes, from their start to their end, that map the penguins once."""

import os
import subprocess
import sys
import tempfile
from statistics import median

from benchmarks import common

SCIKIT_LEARN = """import pandas as pd
from sklearn.manifold import MDS
table = pd.read_csv("mdswidget/datasets/penguins.csv").select_dtypes("number").dropna()
MDS(init="classical_mds", n_init=1).fit_transform((table - table.mean()) / table.std())"""
OURS = """import mdswidget as mw
mw.embed(mw.datasets.load("penguins"))"""
LARGE = """import mdswidget as mw
mw.embed(mw.datasets.make_mixed(20_000))"""
RUNS = {
    "scikit-learn's `MDS`": SCIKIT_LEARN,
    "Our very first map": OURS,
    "The same, compiled before": OURS,
    "Then the first table of 20,000 rows": LARGE,
    "That too, compiled before": LARGE,
}


def one_round() -> list[float]:
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"NUMBA_CACHE_DIR": cache}

        def seconds(code: str) -> float:
            command = [sys.executable, "-c", code]
            return common.timed(lambda: subprocess.run(command, env=environment, check=True))[1]

        return [seconds(code) for code in RUNS.values()]


def main() -> None:
    times = [median(column) for column in zip(*(one_round() for _ in range(3)), strict=True)]
    common.heading("A new process", "Time", "To scikit-learn's")
    for name, seconds in zip(RUNS, times, strict=True):
        common.line([name, common.duration(seconds), f"{seconds / times[0]:.1f}×"])


if __name__ == "__main__":
    main()
