"""The TypeScript for Python's messages and state, so that `deno check` fails when the two drift.

It reads the source, since the package's dependencies are absent while the package is built.
"""

import ast
import json
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1] / "mdswidget"
PLAIN = {"int": "number", "float": "number", "str": "string", "bool": "boolean"}
PLAIN |= {"bytes": "DataView", "object": "unknown", "None": "null"}
RECORDS = {"TypedDict", "MapData", "Bred"}
GENERIC = {"list": "({})[]", "Sequence": "({})[]", "dict": "Record<{}>", "tuple": "[{}]"}
CONSTANTS = {"ERROR", "MISSING_CELLS", "GROUPS", "SEGMENTS", "GIVEN", "UNUSUAL"}
CONSTANTS |= {"_LABELS", "NUMBER", "MOST_ASSEMBLED_ROWS"}


def type_of(node: ast.expr) -> str:
    match node:
        case ast.BinOp(left, _, right):
            return f"{type_of(left)} | {type_of(right)}"
        case ast.Tuple(parts):
            return ", ".join(map(type_of, parts))
        case ast.Subscript(ast.Name("Literal"), values):
            return type_of(values).replace(",", " |")
        case ast.Subscript(ast.Name("Annotated"), ast.Tuple([_, ast.Constant(written)])):
            return written
        case ast.Subscript(ast.Name(name), inner):
            return {**GENERIC, "NotRequired": "{}"}[name].format(type_of(inner))
    return PLAIN.get(text := ast.unparse(node), text)


def member(name: str, annotation: ast.expr, optional: bool) -> str:
    mark = "?" * (optional or "NotRequired" in ast.unparse(annotation))
    return f"{name}{mark}: {type_of(annotation)};"


def arguments(function: ast.FunctionDef) -> str:
    """The first is the handler's own."""
    named = function.args.args[1:]
    required = len(named) - len(function.args.defaults)
    members = [member(one.arg, one.annotation, at >= required) for at, one in enumerate(named)]
    return f"{{ {' '.join(members)} }}" if members else "Record<string, never>"


def typescript() -> str:
    lines, commands, questions, constants = [], [], [], {}
    paths = PACKAGE / "export/protocol.py", PACKAGE / "charts/colours.py"
    for path in *paths, *sorted(PACKAGE.glob("widget/*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match node:
                case ast.ClassDef(name, [ast.Name(base)], partial, body) if base in RECORDS:
                    fields = [field for field in body if isinstance(field, ast.AnnAssign)]
                    members = (member(f.target.id, f.annotation, bool(partial)) for f in fields)
                    extends = f" extends {base}" * (base != "TypedDict")
                    lines.append(f"export interface {name}{extends} {{ {' '.join(members)} }}")
                case ast.TypeAlias(ast.Name(name), _, value):
                    lines.append(f"export type {name} = {type_of(value)};")
                case ast.Assign([target]) if {
                    *ast.unparse(target).strip("()").split(", ")
                } <= CONSTANTS:
                    exec(ast.unparse(node), {}, constants)
                case ast.FunctionDef(name, decorator_list=[ast.Attribute(ast.Name("COMMANDS"))]):
                    commands.append(f"  {name}: {arguments(node)};")
                case ast.FunctionDef(name, decorator_list=[ast.Attribute(ast.Name("QUESTIONS"))]):
                    questions.append(f"  {name}: [{arguments(node)}, {type_of(node.returns)}];")
    constants["PALETTE"] = constants.pop("_LABELS")
    lines += [f"export const {name} = {json.dumps(value)};" for name, value in constants.items()]
    lines += ["export interface Commands {", *commands, "}"]
    lines += ["export interface Questions {", *questions, "}"]
    return "\n".join(["// Made by js/protocol.py. Edit the Python instead.", *lines, ""])
