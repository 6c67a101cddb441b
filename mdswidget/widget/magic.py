"""`%mds table --label species`."""

import ast
import shlex
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.core.error import UsageError
from IPython.core.magic import no_var_expand

from mdswidget.run.options import CHOICES
from mdswidget.widget.widget import MDSWidget

_USAGE = "%mds TABLE [--option VALUE ...], where TABLE is a variable or the path of a file"
_COLUMN_NAMES = ("label", "columns", "color", "names")
# These take an object, by the name of its variable.
_VARIABLES = ("metric", "init")


def open_widget(line: str, variables: dict[str, Any]) -> MDSWidget:
    # Backslashes stay as they are, for Windows paths.
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.escape, lexer.commenters = True, "", ""
    try:
        words = list(lexer)
    except ValueError as error:
        raise UsageError(f"{error}. {_USAGE}") from None
    if not words or words[0].startswith("--"):
        raise UsageError(_USAGE)
    name, *rest = words
    if name not in variables and not Path(name).expanduser().exists():
        raise UsageError(f"{name!r} is neither a variable nor a file. {_USAGE}")
    table = variables.get(name, name)
    columns = list(getattr(table, "columns", ()))
    options = _options(rest, columns)
    # Facts about the rows of a matrix are in a variable too.
    if isinstance(label := options.get("label"), str) and label not in columns:
        facts = variables.get(label)
        is_matrix = options.get("metric") == "precomputed" or "similarity" in options
        if isinstance(facts, pd.DataFrame) or (is_matrix and isinstance(facts, pd.Series)):
            options["label"] = facts
    for keyword in _VARIABLES:
        text = options.get(keyword)
        if isinstance(text, str) and text not in CHOICES.get(keyword, ()):
            options[keyword] = variables.get(text, text)
    return MDSWidget(table, **options)


def _options(words: list[str], columns: list[Any]) -> dict[str, Any]:
    given: dict[str, list[str]] = {}
    values: list[str] | None = None
    for word in words:
        if word.startswith("--"):
            flag, equals, value = word[2:].partition("=")
            values = given.setdefault(flag.replace("-", "_"), [])
            values += [value] * len(equals)
        elif values is None:
            raise UsageError(f"{word!r} follows no option. {_USAGE}")
        else:
            values.append(word)
    options: dict[str, Any] = {}
    for keyword, texts in given.items():
        naming = keyword in _COLUMN_NAMES
        read = [text if naming and text in columns else _literal(text) for text in texts]
        if not read:
            options[keyword.removeprefix("no_")] = not keyword.startswith("no_")
        else:
            options[keyword] = read[0] if len(read) == 1 else read
    return options


def _literal(text: str) -> Any:
    try:
        return ast.literal_eval({"true": "True", "false": "False"}.get(text, text))
    except ValueError, SyntaxError:
        return text


def register(shell: Any) -> None:
    @no_var_expand
    def mds(line: str) -> MDSWidget:
        """Open a table in the widget: %mds penguins --label species --metric gower --no-refine

        The table is a variable or the path of a file. Any keyword of MDSWidget is an option.
        """
        return open_widget(line, shell.user_ns)

    shell.register_magic_function(mds, "line", "mds")
