"""Wide numeric tables, such as text embeddings, beside scikit-learn's PCA of the same array."""

from functools import partial

import numpy as np
from sklearn.decomposition import PCA

import mdswidget as mw
from benchmarks import common
from benchmarks.features import numeric

SHAPES = [(5_000, 384), (50_000, 768), (20_000, 1_536)]
METRICS = ["mixed", "euclidean", "cosine"]


def seconds(work) -> float:
    return common.over_seeds(lambda _: work(), lambda _: 0.0, 3)[1]


def main() -> None:
    common.heading("Rows × columns", "PCA", *(f"`{metric}`" for metric in METRICS))
    for rows, columns in SHAPES:
        array = np.ascontiguousarray(numeric(rows, columns))
        peer = seconds(partial(PCA(2).fit_transform, array))
        ours = [seconds(partial(mw.embed, array, metric=name, progress=False)) for name in METRICS]
        cells = [f"{common.duration(time)} ({time / peer:.1f}×)" for time in ours]
        common.line([f"{rows:,} × {columns:,}", common.duration(peer), *cells])


if __name__ == "__main__":
    main()
