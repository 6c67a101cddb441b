"""Maps of mixed, incomplete tables, in which distances mean what they do in the table."""

from typing import Any

from mdswidget import datasets
from mdswidget.api import distances, embed, evolve, read_matrix, stress
from mdswidget.comparison import Comparison, compare
from mdswidget.embedding import Embedding, load
from mdswidget.generation import Generation
from mdswidget.table import AmbiguousColumnError, read_table
lazy from mdswidget.estimator import GeneticMDS
lazy from mdswidget.widget import MDSWidget
lazy from mdswidget.widget.magic import register

__version__ = "0.1.0"
__all__ = [
    "AmbiguousColumnError",
    "Comparison",
    "Embedding",
    "Generation",
    "GeneticMDS",
    "MDSWidget",
    "compare",
    "datasets",
    "distances",
    "embed",
    "evolve",
    "load",
    "read_matrix",
    "read_table",
    "stress",
]


def __dir__() -> list[str]:
    return __all__


def load_ipython_extension(shell: Any) -> None:
    """`%load_ext mdswidget` adds `%mds`."""
    register(shell)
