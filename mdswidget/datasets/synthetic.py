"""A mixed, incomplete table of any size, with clusters that are really there."""

from numbers import Integral
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

_LABELS = ("amber", "blue", "coral", "green", "violet")
_LEVELS = ("very low", "low", "medium", "high", "very high")
_SPREAD_OF_CENTRES = 2.5  # in standard deviations of one group
_TYPICAL_LABEL_SHARE = 0.85


def make_mixed(
    rows: int,
    *,
    seed: int = 0,
    numeric: int = 6,
    nominal: int = 3,
    ordinal: int = 2,
    groups: int = 5,
    missing: float = 0.02,
) -> pd.DataFrame:
    """Make a mixed, incomplete table whose rows fall into clusters.

    Parameters
    ----------
    rows : int
    seed : int, default 0
        One seed gives the same clusters at every size.
    numeric, nominal, ordinal : int, default 6, 3 and 2
        The number of columns of each kind.
    groups : int, default 5
        The number of clusters.
    missing : float, default 0.02
        The share of the cells that is left empty.

    Returns
    -------
    DataFrame
        The column "group" names the clusters. Pass `label="group"` to keep it out of the map.

    Examples
    --------
    >>> import mdswidget as mw
    >>> list(mw.datasets.make_mixed(100, numeric=1, nominal=1, ordinal=1))
    ['measure_1', 'colour_1', 'rating_1', 'group']
    """
    counts = {"rows": rows, "numeric": numeric, "nominal": nominal, "ordinal": ordinal}
    for keyword, count in {**counts, "groups": groups}.items():
        if not isinstance(count, Integral) or count < 0:
            raise ValueError(f"{keyword} must be a whole number, 0 or more, not {count!r}.")
    if not 1 <= groups <= len(ascii_uppercase):
        raise ValueError(f"groups must be from 1 to {len(ascii_uppercase)}, not {groups}.")
    if not 0 <= missing <= 1:
        raise ValueError(f"missing is a share from 0 to 1, not {missing!r}.")

    # The groups have a stream of their own, so one seed gives the same groups at every size.
    shape, noise = np.random.default_rng(seed).spawn(2)
    group = noise.integers(groups, size=rows)

    def with_gaps(values: NDArray[Any], gap: float) -> NDArray[Any]:
        values[noise.random(rows, dtype=np.float32) < missing] = gap
        return values

    columns: dict[str, Any] = {}
    for number in range(1, numeric + 1):
        centres = shape.normal(10, _SPREAD_OF_CENTRES, groups)
        values = centres[group] + noise.standard_normal(rows)
        columns[f"measure_{number}"] = with_gaps(values, np.nan)
    for number in range(1, nominal + 1):
        typical = shape.integers(len(_LABELS), size=groups)[group]
        other = noise.integers(len(_LABELS), size=rows)
        codes = np.where(noise.random(rows) < _TYPICAL_LABEL_SHARE, typical, other)
        columns[f"colour_{number}"] = _categories(with_gaps(codes, -1), _LABELS)
    for number in range(1, ordinal + 1):
        centres = shape.uniform(0, len(_LEVELS), groups)
        codes = np.clip(noise.normal(centres[group], 0.6), 0, len(_LEVELS) - 1).astype(np.int8)
        columns[f"rating_{number}"] = _categories(with_gaps(codes, -1), _LEVELS).as_ordered()
    columns["group"] = _categories(group, tuple(ascii_uppercase[:groups]))
    return pd.DataFrame(columns)


def _categories(codes: NDArray[Any], labels: tuple[str, ...]) -> "pd.Categorical[Any]":  # noqa: UP037
    return pd.Categorical.from_codes(codes, pd.Index(labels))
