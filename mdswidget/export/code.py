"""Python that reproduces a map. Users' names and labels appear in it only as literals."""

import base64
import datetime
import decimal
import math
import zlib
from collections.abc import Mapping

import numpy as np
import pandas as pd

from mdswidget.arrays import Rows
from mdswidget.embedding import Recipe
from mdswidget.options import Options

_MOST_LISTED_ROWS = 400


def reproduce(recipe: Recipe, table: str, rows: Rows | None = None) -> str:
    """`table` is code that gives the table, and `rows` are the positions mapped, if not all."""
    imports = {"import mdswidget as mw"}
    options = recipe.options.differences(Options())
    if isinstance(options.get("label"), pd.Series):
        del options["label"]  # It only colours a map of given distances.
    if recipe.changes:
        options["changes"] = list(recipe.changes)
    if recipe.until is not None:
        options["until"] = recipe.until

    lines = []
    if rows is not None:
        lines.append(f"rows = {_positions(rows, imports)}")
        imports.add("import pandas as pd")
        both = ", rows" if recipe.options.metric == "precomputed" else ""
        table = f"{table}.iloc[rows{both}]"
    arguments = [table, *(f"{name}={literal(value, imports)}" for name, value in options.items())]
    call = f"mw.embed({', '.join(arguments)})"
    if len(call) > 80:
        call = "mw.embed(\n" + "".join(f"    {argument},\n" for argument in arguments) + ")"
    lines.append("result = " + ".".join([call, *recipe.calls]))
    if not any("pd." in line for line in lines):
        imports.discard("import pandas as pd")
    return "\n".join([*sorted(imports), "", *lines, ""])


def _positions(rows: Rows, imports: set[str]) -> str:
    if len(rows) <= _MOST_LISTED_ROWS:
        return repr(rows.tolist())
    imports.update(("import base64", "import zlib", "import numpy as np"))
    mask = np.zeros(rows[-1] + 1, bool)
    mask[rows] = True
    packed = base64.b64encode(zlib.compress(np.packbits(mask).tobytes())).decode()
    bits = f"np.frombuffer(zlib.decompress(base64.b64decode({packed!r})), np.uint8)"
    return f"np.flatnonzero(np.unpackbits({bits}))"


def literal(value: object, imports: set[str]) -> str:
    """Code for a value; what it needs is added to `imports`."""
    if isinstance(value, np.datetime64 | np.timedelta64):
        value = pd.Series([value]).iloc[0]
    elif isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, Mapping):
        pairs = (
            f"{literal(key, imports)}: {literal(item, imports)}" for key, item in value.items()
        )
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list | tuple | set | frozenset):
        items = ", ".join(literal(item, imports) for item in value)
        return f"({items}{',' * (len(value) == 1)})" if isinstance(value, tuple) else f"[{items}]"
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    if value is None or isinstance(value, str | bytes | bool | int | float):
        return repr(value)
    if value is pd.NA or value is pd.NaT:
        return "None"
    if isinstance(value, datetime.datetime) and value.tzinfo:
        imports.add("import pandas as pd")
        return f"pd.Timestamp({value.isoformat()!r})"
    if isinstance(value, pd.Timestamp | pd.Timedelta | pd.Period):
        imports.add("import pandas as pd")
        return f"pd.{value!r}"
    if isinstance(value, pd.Interval):
        imports.add("import pandas as pd")
        return f"pd.Interval{literal((value.left, value.right, value.closed), imports)}"
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        imports.add("import datetime")
        return repr(value)
    if isinstance(value, decimal.Decimal):
        imports.add("from decimal import Decimal")
        return repr(value)
    raise ValueError(f"{value!r} in the options cannot be written as code.")
