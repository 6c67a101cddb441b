"""A file becomes a DataFrame."""

import os

import pandas as pd


def read_table(path: str | os.PathLike[str]) -> pd.DataFrame:
    return pd.read_csv(path)
