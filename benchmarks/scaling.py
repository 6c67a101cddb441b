"""Time, memory and STRESS of `embed` from a hundred rows to a million, drawn from one table."""

import tracemalloc
from functools import partial

import mdswidget as mw
from benchmarks import common
from benchmarks.peers import ours

SIZES = [100, 300, 1_000, 1_500, 1_600, 2_500, 10_000, 100_000, 1_000_000]


def main() -> None:
    parser = common.parser(__doc__, data=True)
    parser.add_argument("--table", default="adult")
    arguments = parser.parse_args()
    source = common.reference_tables(arguments.data)[arguments.table]
    mw.embed(source)
    common.heading("Rows", "Method", "STRESS", "Time", "Peak memory above the table's")
    for rows in SIZES:
        table = common.jittered(source, rows)
        stress, seconds = common.over_seeds(
            partial(ours, table), common.judge(table, common.mixed), 3 if rows > 1e4 else 9
        )
        tracemalloc.start()
        mw.embed(table)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        method = "AGPG" if next(mw.evolve(table)).phase == "skeleton" else "AGP"
        common.line(
            [f"{rows:,}", method, f"{stress:.4f}", common.duration(seconds), f"{peak / 1e6:.0f} MB"]
        )


if __name__ == "__main__":
    main()
