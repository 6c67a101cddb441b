"""The scikit-learn interface."""

import functools
import inspect
import os
from collections.abc import Callable
from typing import Any, cast

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_array, check_is_fitted, check_non_negative, validate_data

from mdswidget._util.arrays import Floats
from mdswidget._util.suggest import unknown
from mdswidget.api import embed
from mdswidget.run.matrices.grid import largest
from mdswidget.run.options import Changes, Method


def _suggests_keywords[Function: Callable[..., Any]](init: Function) -> Function:
    """Name the nearest keyword to a misspelt one. scikit-learn forbids `**kwargs` for that."""
    known = list(inspect.signature(init).parameters)[1:]

    @functools.wraps(init)
    def checked(*args: Any, **given: Any) -> None:
        for name in given:
            if name not in known:
                raise TypeError(unknown("keyword", name, known))
        init(*args, **given)

    return cast(Function, checked)


def _is_block(X: Any, width: int) -> bool:
    """Whether distances are rows and columns of numbers, and in none of their other forms."""
    if issparse(X) or isinstance(X, dict | pd.Series):
        return False
    cells: Any = np.asarray(X, object) if isinstance(X, list | tuple) else np.asarray(X)
    if cells.shape == (width,):
        return True  # One row by itself, which scikit-learn refuses
    return cells.ndim > 1 and (cells.shape[1] != 3 or cells.dtype.kind not in "OU")


class GeneticMDS(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """`embed` as a scikit-learn transformer.

    It takes the options of `embed` and `changes`. To cross-validate on a matrix of distances, pass
    `metric="precomputed"`, which tells scikit-learn to split the columns too.

    Parameters
    ----------
    random_state : int, RandomState or None, default 0
        The `seed` of `embed`.

    Attributes
    ----------
    embedding_ : ndarray
        The x and y of each fitted row.
    stress_ : float
        Their STRESS.
    result_ : Embedding
        The whole map.
    n_features_in_, feature_names_in_
        The number of columns, and their names if all are text.

    Examples
    --------
    >>> import mdswidget as mw
    >>> mw.GeneticMDS(metric="gower").fit(mw.datasets.load("cars")).embedding_.shape
    (406, 2)
    """

    @_suggests_keywords
    def __init__(
        self,
        *,
        label: Any = None,
        columns: Any = None,
        kinds: Any = None,
        missing: Any = None,
        weights: Any = None,
        metric: Any = None,
        similarity: str | None = None,
        method: Method = "auto",
        refine: bool = True,
        fitness: str = "stress",
        focus: float | None = None,
        init: Any = None,
        population: int | None = None,
        elite: int | None = None,
        mutation_rate: float | None = None,
        mutation_radius: float | None = None,
        generations: int | None = None,
        group_size: int | None = None,
        neighbors: int | None = None,
        supervision: float | None = None,
        changes: Changes | None = None,
        random_state: Any = 0,
    ) -> None:
        self.__dict__.update({name: value for name, value in locals().items() if name != "self"})

    def fit(self, X: Any, y: object = None) -> GeneticMDS:
        """Map a table.

        Parameters
        ----------
        X : table
            As in `embed`, or a list of rows.
        y : ignored

        Returns
        -------
        GeneticMDS
            This estimator.

        Examples
        --------
        >>> import mdswidget as mw
        >>> model = mw.GeneticMDS().fit(mw.datasets.load("cars"))
        """
        options = self.get_params(deep=False)
        seed = options.pop("random_state")
        if seed is None or isinstance(seed, np.random.RandomState):
            seed = check_random_state(seed).randint(2**31)
        self.result_ = embed(self._checked(X, fitting=True), seed=seed, **options)
        self.embedding_ = self.result_.coords.to_numpy(copy=True)
        self.stress_ = self.result_.stress
        # Asked of the result, since a matrix may be taken as distances without `metric`.
        given = self.result_.options.metric == "precomputed"
        names = (self.result_.coords if given else self.result_.columns).index
        self.n_features_in_ = len(names)
        if all(isinstance(name, str) for name in names):
            self.feature_names_in_ = np.array(names, dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_
        return self

    def fit_transform(self, X: Any, y: object = None) -> Floats:
        """Map a table, and give the map.

        Parameters
        ----------
        X, y
            As in `fit`.

        Returns
        -------
        ndarray
            The x and y of each row.

        Examples
        --------
        >>> import mdswidget as mw
        >>> mw.GeneticMDS().fit_transform(mw.datasets.load("cars")).shape
        (406, 2)
        """
        return self.fit(X).embedding_.copy()

    def transform(self, X: Any) -> Floats:
        """Place rows on the fitted map, as `Embedding.transform` does.

        Parameters
        ----------
        X : table
            A DataFrame's columns go by name, and an array's by position.

        Returns
        -------
        ndarray
            The x and y of each row.

        Examples
        --------
        >>> import mdswidget as mw
        >>> mw.GeneticMDS().fit([[1, "a"], [2, "b"], [4, "a"]]).transform([[3, "b"]]).shape
        (1, 2)
        """
        check_is_fitted(self)
        return self.result_.transform(self._checked(X, fitting=False)).to_numpy(copy=True)

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """Name the columns that `transform` gives.

        Parameters
        ----------
        input_features : ignored

        Returns
        -------
        ndarray

        Examples
        --------
        >>> import mdswidget as mw
        >>> mw.GeneticMDS().fit(mw.datasets.load("cars")).get_feature_names_out()
        array(['x', 'y'], dtype=object)
        """
        check_is_fitted(self)
        return np.array(["x", "y"], dtype=object)

    def _checked(self, X: Any, *, fitting: bool) -> Any:
        """A table with names goes by them. Anything else meets scikit-learn's rules for arrays."""
        has_fields = isinstance(X, np.ndarray) and X.dtype.names
        if has_fields or hasattr(X, "columns") or isinstance(X, str | os.PathLike):
            return X
        given = self._takes_matrix
        if given and not _is_block(X, 0 if fitting else self.n_features_in_):
            return X
        if isinstance(X, list | tuple):
            X = pd.DataFrame(X).to_numpy()  # NumPy would turn the numbers beside text into text.
        array = check_array(
            X,
            dtype="numeric" if given else None,
            ensure_all_finite=False,
            ensure_min_samples=2 if fitting else 0,
            estimator=self,
        )
        # scikit-learn's own words, for what is more than rounding.
        if (
            self.similarity is None
            and given
            and np.nanmin(array, initial=0) < -1e-3 * largest(array)
        ):
            check_non_negative(np.nan_to_num(array), type(self).__name__)
        if not fitting:
            validate_data(self, array, reset=False, skip_check_array=True)
        return X if np.ma.isMaskedArray(X) else array

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Options that came after a pickle was made get their defaults."""
        super().__setstate__(vars(GeneticMDS()) | state)

    @property
    def _takes_matrix(self) -> bool:
        return self.metric == "precomputed" or self.similarity is not None

    def __sklearn_tags__(self) -> Any:
        tags, given = super().__sklearn_tags__(), self._takes_matrix
        inputs = tags.input_tags
        inputs.allow_nan, inputs.positive_only = True, given and self.similarity is None
        inputs.categorical = inputs.string = not given
        inputs.pairwise = inputs.sparse = given
        return tags
