"""How the pickles of format 1 were made. It runs only with commit 60528e7 installed.

Each file holds a result and, as plain values, what that result gave at the time.
"""

import gzip
import pickle
from pathlib import Path

import numpy as np
import pandas as pd

import mdswidget as mw


def wells():
    """Every kind of column, scale and notation, and a count that was taken for row numbers."""
    draw, rows = np.random.default_rng(0), 40
    table = {
        "name": [f"well {k}" for k in range(rows)],
        "dose": np.arange(rows),
        "depth": np.where(np.arange(rows) % 9 == 0, -9999, draw.normal(30, 8, rows).round(1)),
        "flow": draw.lognormal(0, 2, rows),
        "cost": draw.lognormal(5, 1, rows).astype(np.float32),
        "serial": 2**60 + draw.integers(0, 500, rows),
        "salt": [f"{value:.1f} %".replace(".", ",") for value in draw.random(rows) * 9],
        "drilled": [f"{k % 11 + 1:02}/{k % 7 + 1:02}/2024" for k in range(rows)],
        "seen": pd.date_range("2024-03-01", periods=rows, freq="31h", tz="+01:00"),
        "pumped": [f"{k % 3}:{k:02}:30" for k in range(rows)],
        "water": draw.choice(["fresh", "Fresh ", "brackish", "salt", "?"], rows),
        "risk": draw.choice(["low", "medium", "high"], rows),
        "size": pd.Categorical(draw.choice(["S", "M", "L"], rows), ["S", "M", "L"], ordered=True),
        "rock": draw.choice(["chalk", "sand", "clay"], rows),
        "capped": draw.random(rows) < 0.3,
        "pumps": pd.array([None if k % 8 == 0 else k % 4 for k in range(rows)], dtype="Int64"),
        "owner": draw.choice(["town", "farm"], rows),
    }
    return pd.DataFrame(table).set_axis(pd.Index([f"w{k}" for k in range(rows)], name="well"))


def zoned():
    """pandas 2 keeps a named time zone as an object of pytz. The clocks change on the third day."""
    moments = pd.date_range("2024-03-29", periods=12, freq="11h", tz="Europe/Berlin")
    return pd.DataFrame({"seen": moments[::-1], "depth": np.arange(12) % 5}, index=moments)


def results():
    penguins, cities = mw.datasets.load("penguins")[::4], mw.datasets.load("cities")
    mixed = mw.datasets.make_mixed(1_600, numeric=2, nominal=1, ordinal=1)
    kinds = {"flow": "log", "cost": "rank", "drilled": "day-first", "name": "ignore"}
    kinds["rock"] = ["sand", "clay", "chalk"]
    reading = {"kinds": kinds, "missing": {"depth": [-9999]}, "weights": {"risk": 2.5}}
    changes = [(2, {"metric": "gower"}), (4, {"mutation_rate": 0.5, "weights": "balanced"})]
    side = pd.Series(np.where(np.arange(22) % 2, "odd", "even"), cities.index, name="side")
    array = np.random.default_rng(0).random((30, 3))
    thesis = {"refine": False, "generations": 40, "method": "agpg", "group_size": 30}
    return {
        "labels": (penguins, mw.embed(penguins, label=["species", "sex"])),
        "kinds": (wells(), mw.embed(wells(), label="owner", **reading)),
        "changes": (penguins, mw.embed(penguins, label="species", changes=changes, until=7)),
        "rotation": (array, mw.embed(array, fitness="sstress").rotated(30, flip=True)),
        "agpg": (mixed, mw.embed(mixed, label="group", seed=3)),
        "thesis": (penguins, mw.embed(penguins, **thesis).rescaled()),
        "given": (cities, mw.embed(cities, metric="precomputed", label=side)),
        "estimator": (penguins, mw.GeneticMDS(label="species").fit(penguins)),
    }


if __name__ == "__main__":
    stored = {}
    for name, (table, kept) in results().items():
        result = getattr(kept, "result_", kept)
        result._repr_html_()  # Fills the caches, which were pickled too.
        facts = {
            "coords": result.coords.to_numpy().tolist(),
            "stress": result.stress,
            "history": result.history.to_numpy().tolist(),
            "columns": result.columns.to_dict("list"),
            "distances": result.shepard(50)["distance"].tolist(),
            "placed": result.transform(table[:12]).to_numpy().tolist(),
        }
        stored[name] = {"pickle": pickle.dumps(kept), "table": table, **facts}
    path = Path(__file__).with_name("pickles-1") / f"pandas-{pd.__version__[0]}.pickle.gz"
    path.write_bytes(gzip.compress(pickle.dumps(stored), mtime=0))
    comparison = mw.compare(mw.datasets.load("penguins")[::8], ["classical", "agp"])
    if pd.__version__ < "3":
        path = Path(__file__).with_name("comparison-1.pickle.gz")
        path.write_bytes(gzip.compress(pickle.dumps(comparison), mtime=0))
        path = Path(__file__).with_name("zoned-1.pickle.gz")
        path.write_bytes(gzip.compress(pickle.dumps(mw.embed(zoned())), mtime=0))
