"""STRESS and time of the whole `embed` call, beside peers that are handed their distances."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
import s_gd2
from scipy.spatial.distance import squareform
from sklearn.manifold import MDS

import mdswidget as mw
from benchmarks import common
from benchmarks.common import duration

QUICK_ROWS, MATRIX_ROWS = 2_500, 10_000
Method = Callable[[int], Any]


def ours(table: pd.DataFrame, seed: int) -> pd.DataFrame:
    return mw.embed(table, seed=seed).coords


def matrix_peers(table: pd.DataFrame) -> dict[str, Method]:
    condensed = common.mixed(table, *np.triu_indices(len(table), 1))
    square = squareform(condensed)
    model = MDS(metric="precomputed", init="classical_mds", n_init=1)
    return {
        "s_gd2": lambda seed: s_gd2.mds_direct(len(table), condensed, random_seed=seed + 1),
        "scikit-learn": lambda _: model.fit_transform(square),
    }


def pymde_peer(table: pd.DataFrame) -> Method:
    """PyMDE on one-hot columns, scaled so that a mismatch costs 1, with five million pairs."""
    import pymde
    import torch

    numbers = table.select_dtypes("number")
    numbers = (numbers - numbers.min()) / (numbers.max() - numbers.min())
    labels = pd.get_dummies(table.select_dtypes("category"), dtype=float) / 2**0.5
    data = torch.tensor(numbers.join(labels).fillna(0.5).to_numpy(np.float32))

    def run(seed: int) -> Any:
        pymde.seed(seed)
        return pymde.preserve_distances(
            data, max_distances=5e6, loss=pymde.losses.Quadratic
        ).embed()

    return run


def plot(results: pd.DataFrame, path: Path) -> None:
    least = results.groupby("table")["stress"].transform("min")
    data = results.assign(excess=100 * (results["stress"] / least - 1)).query("excess < 5")
    colours = alt.Scale(
        domain=["mdswidget", "s_gd2", "scikit-learn"], range=["#0072b2", "#e69f00", "#009e73"]
    )
    base = alt.Chart(data).encode(
        x=alt.X(
            "seconds:Q", scale=alt.Scale(type="log"), title="Seconds", axis=alt.Axis(tickCount=6)
        ),
        y=alt.Y("excess:Q", title="STRESS above the best of the three, %"),
    )
    points = base.mark_circle(opacity=0.85).encode(
        color=alt.Color("method:N", scale=colours, title=None),
        size=alt.Size(
            "rows:Q",
            scale=alt.Scale(type="log", range=[25, 300]),
            legend=alt.Legend(values=[150, 1000, 8000]),
        ),
    )
    links = base.mark_line(color="#ccc", strokeWidth=0.7).encode(detail="table:N")
    title = "Lower left is better. A line joins one table's results."
    (links + points).properties(width=560, height=300, title=title).save(path, scale_factor=1.5)


def main() -> None:
    parser = common.parser(__doc__, data=True)
    parser.add_argument("--slow", action="store_true", help=f"peers past {QUICK_ROWS} rows too")
    parser.add_argument("--only", nargs="+", help="the tables to run")
    parser.add_argument("--plot", type=Path, help="where to save STRESS against time")
    arguments = parser.parse_args()
    tables, known = common.reference_tables(arguments.data), common.best_known(arguments.data)
    # Samples fill the gaps on either side of the size at which AGPG takes over.
    for name, table in list(tables.items()):
        if len(table) > 4_000:
            for size in 1_200, QUICK_ROWS:
                tables[f"{name}, {size:,} drawn"] = table.sample(size, random_state=0)
    for table in tables.values():  # Loads the kernels.
        ours(table, 0)

    common.heading("Table", "Rows", "Best known", "mdswidget", "s_gd2", "scikit-learn", "PyMDE")
    results = []
    for name, table in sorted(tables.items(), key=lambda entry: len(entry[1])):
        if arguments.only and name not in arguments.only:
            continue
        stress, size = common.judge(table, common.mixed), len(table)
        scores = {"mdswidget": common.over_seeds(partial(ours, table), stress, 5)}
        if size <= QUICK_ROWS or arguments.slow:
            peers = matrix_peers(table) if size <= MATRIX_ROWS else {"PyMDE": pymde_peer(table)}
            for peer, method in peers.items():
                scores[peer] = common.over_seeds(method, stress, 5 if size < 2_000 else 1)
        cells = dict.fromkeys(["mdswidget", "s_gd2", "scikit-learn", "PyMDE"], "")
        for method, (value, seconds) in scores.items():
            times = seconds / scores["mdswidget"][1]
            factor = "" if method == "mdswidget" else f" ({times:,.{times < 10:d}f}×)"
            cells[method] = f"{value:.5f}, {duration(seconds)}{factor}"
            results.append((name, size, method, value, seconds, times))
        best = "" if table.isna().any(axis=None) else known.get(name, "")  # These are HEOM's.
        common.line([name, f"{size:,}", best, *cells.values()])

    frame = pd.DataFrame(results, columns=["table", "rows", "method", "stress", "seconds", "times"])
    middling = frame.query("1000 <= rows <= 1500 and method != 'mdswidget'")
    for method, times in middling.groupby("method")["times"]:
        print(f"\n1,000 to 1,500 rows: {common.geometric_mean(times):.1f}× as fast as {method}")
    if arguments.plot:
        plot(frame.query(f"rows <= {MATRIX_ROWS}"), arguments.plot)


if __name__ == "__main__":
    main()
