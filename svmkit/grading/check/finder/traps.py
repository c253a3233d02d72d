"""Expressions that Python or NumPy takes in another sense than a learner means.

Each is reported only if the values at hand make the two senses differ.
"""

import ast
import numbers
from collections.abc import Mapping
from typing import Any

import numpy as np

from svmkit.grading.check.finder.program import Program

KINDS = (
    *("shared", "identity", "tuple", "bits", "saturated", "truth", "not joined", "axis"),
    *("masked", "entrywise", "none", "minus one"),
)
_INVERSES = ("inv", "pinv", "pinvh")


def trap(
    program: Program, node: ast.AST, values: Mapping[ast.AST, Any], made: Mapping[str, ast.AST]
) -> str:
    """Name the trap that an expression has just fallen into. `made` has the latest assignments."""
    kind, holds = _suspicion(program, node, values, made)
    return kind if holds else ""


def _suspicion(
    program: Program, node: ast.AST, values: Mapping[ast.AST, Any], made: Mapping[str, ast.AST]
) -> tuple[str, Any]:
    """Return the trap that an expression of this form may be, and whether it is."""
    value, parent = values[node], program.parent[node]
    match node:
        case ast.Name() | ast.BinOp() if node is getattr(parent, "test", None):
            return "minus one", isinstance(value, float) and value == -1
        case ast.Compare(a, [ast.Is() | ast.IsNot()], [b]):
            x, y = _value(a, values), _value(b, values)
            is_number = isinstance(x, numbers.Real) and not isinstance(x, bool)
            return "identity", is_number and x == y and x is not y
        case ast.Compare(a, [ast.Eq() | ast.NotEq()], [b]) if a in values and b in values:
            truths, labels = sorted([values[a], values[b]], key=lambda side: _kind(side) != "b")
            return "truth", _kind(truths) == "b" and {*np.ravel(labels)} == {-1, 1}
        case ast.UnaryOp(ast.Invert(), a) if _kind(values[a]) == "i":
            return "bits", {*values[a].ravel()} == {0, 1}
        case ast.BinOp(a, ast.MatMult(), b) if _kind(value) == "b":
            is_counted = isinstance(getattr(parent, "op", None), ast.Mult | ast.Div)
            return "saturated", is_counted and (1 * values[a] @ values[b]).max() > 1
        case ast.BinOp(a, ast.Add(), b) if isinstance(value, np.ndarray):
            lists = [s for s in (a, b) if isinstance(s, ast.BinOp) and type(values[s]) is list]
            return "not joined", lists
        case ast.Call(ast.Attribute(_, "sort" | "reverse" | "append" | "extend")) if value is None:
            return "none", isinstance(parent, ast.Assign | ast.Return | ast.Call)
        case ast.Call(ast.Name("len"), [a]) if isinstance(parent, ast.Compare | ast.If):
            is_found = _called(a, made) in ("where", "nonzero") and type(values[a]) is tuple
            return "tuple", is_found and not values[a][0].size
        case ast.Call(ast.Attribute(_, "max" | "min"), [ast.BinOp() as a, ast.Constant(0)]):
            return "axis", np.ndim(values[a]) == 1
        case ast.Call(ast.Attribute(_, "sqrt"), [a]) if np.ndim(value) == 2:
            is_full = np.count_nonzero(values[a]) > len(value)
            return "entrywise", _called(a, made) in _INVERSES and is_full
        case ast.Call(ast.Attribute(ast.BinOp(a, ast.Mult(), b), "max" | "min"), [], []) | ast.Call(
            ast.Attribute(_, "max" | "min") | ast.Name("max" | "min"),
            [ast.BinOp(a, ast.Mult(), b)],
            [],
        ) if value == 0:
            mask, scores = sorted([values[a], values[b]], key=lambda side: _kind(side) != "b")
            return "masked", _kind(mask) == "b" and mask.any() and scores[mask].all()
    return "", False


def origin(
    kind: str, node: ast.AST, values: Mapping[ast.AST, Any], made: Mapping[str, ast.AST]
) -> ast.AST:
    """Return the place to mend: where an array of the wrong type was made, or else the trap."""
    wrong = {"truth": "b", "saturated": "b", "bits": "i"}.get(kind)
    names = (n for n in ast.iter_child_nodes(node) if isinstance(n, ast.Name) and n.id in made)
    return next((made[name.id] for name in names if _kind(values[name]) == wrong), node)


def shared_item(node: ast.AST, value: Any) -> Any:
    """Return the list, set or array that ``[x] * n`` or ``dict.fromkeys`` put in several places."""
    match node:
        case ast.BinOp(op=ast.Mult()) | ast.Call(ast.Attribute(attr="fromkeys")):
            items = [*value.values()] if type(value) is dict else value
            if type(items) is list and len(items) > 1 and items[0] is items[1]:
                return items[0] if isinstance(items[0], list | set | dict | np.ndarray) else None
    return None


def _value(node: ast.AST, values: Mapping[ast.AST, Any]) -> Any:
    return node.value if isinstance(node, ast.Constant) else values[node]


def _kind(value: Any) -> str:
    return value.dtype.kind if isinstance(value, np.ndarray) else ""


def _called(node: ast.AST, made: Mapping[str, ast.AST]) -> str:
    """Return the name of the function that gave an expression or a variable its value."""
    source = getattr(made.get(node.id), "value", None) if isinstance(node, ast.Name) else node
    function = getattr(source, "func", None)
    return str(getattr(function, "attr", getattr(function, "id", "")))
