"""What each column puts into the distances."""

import numpy as np

from mdswidget.arrays import Floats, Rows
from mdswidget.measure.distances import Feature


def differences(feature: Feature, first: Rows, second: Rows) -> Floats:
    """The column's difference within each pair, from 0 to 1. NaN where a cell is missing."""
    gaps: Floats = np.abs(feature.values[first] - feature.values[second])
    return np.minimum(gaps, 1.0) if feature.nominal else gaps


def terms(gaps: Floats, gower: bool) -> Floats:
    """What differences add to Gower's sum or to HEOM's square, before weights."""
    return np.nan_to_num(gaps, nan=0.0) if gower else np.nan_to_num(gaps, nan=1.0) ** 2


def mean_term(feature: Feature, gower: bool) -> float:
    """The mean of `terms` over all pairs of rows, without visiting the pairs."""
    values = feature.values[~np.isnan(feature.values)] if feature.gaps else feature.values
    size, known = len(feature.values), len(values)
    total: float
    if feature.nominal:
        counts = np.bincount(values.astype(np.intp)).astype(np.float64)
        total = float(known**2 - (counts**2).sum()) / 2
    elif gower:
        total = float(
            np.sum(np.diff(np.sort(values)) * np.arange(1.0, known) * np.arange(known - 1, 0, -1))
        )
    else:
        # From the first value, so that rounding cannot make a constant column seem to vary.
        total = known**2 * (values - values[0]).var() if known else 0.0
    pairs = size * (size - 1) / 2
    incomplete = 0 if gower else pairs - known * (known - 1) / 2
    return float((total + incomplete) / pairs)


def balanced_weights(features: list[Feature], gower: bool) -> list[float]:
    """Weights, averaging 1, that give every column that varies the same share."""
    means = np.array([mean_term(feature, gower) for feature in features])
    weights, varying = np.ones(len(means)), means > 0
    if varying.any():
        weights[varying] = 1 / means[varying] / (1 / means[varying]).mean()
    return [float(weight) for weight in weights]
