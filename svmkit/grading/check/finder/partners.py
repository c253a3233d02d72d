"""Some edits mend an answer as well when the slip is on a neighbouring line."""

import ast
import re
from collections.abc import Iterator

from svmkit.grading.check.finder.edits import Edit
from svmkit.grading.check.finder.program import Line, Program, assignments

#: These can be made where a value is computed or where it is used.
_MOVABLE = {"absolute", "clip", "factor", "off by one", "sign", "size", "size factor", "transpose"}
_MOST = 3
_PRODUCTS = (ast.Mult, ast.Div, ast.USub)


def partners(program: Program, edit: Edit) -> list[Line]:
    """Return the few lines whose slip an edit could be making up for."""
    if edit.also:
        return []
    own = [n for n in program.nodes if isinstance(n, ast.Name)]
    own = [n for n in own if program.line(n).function == edit.line.function]
    found = [*_neighbours(program, edit, own)] or [*_orphaned(program, edit, own)]
    lines = list(dict.fromkeys(map(program.line, found)))
    return lines if len(lines) <= _MOST else []


def _neighbours(program: Program, edit: Edit, names: list[ast.Name]) -> Iterator[ast.AST]:
    """Yield the one line that uses or refills what an edit changes, or that overwrote a value."""
    start = edit.changes[0][0]
    for node in (node for node in program.nodes if isinstance(node, ast.Assign)):
        if edit.kind == "overwritten" and start == program.starts[node.lineno]:
            yield node
        for target, value in assignments(node) if program.row_at(start) == node.lineno else ():
            name = getattr(target, "id", "")
            uses = {n.lineno: n for n in names if n.id == name and n.lineno > node.lineno}
            if len(uses) == 1 and _is_movable(program, edit, value):
                yield from uses.values()
            elif (use := uses.get(node.lineno + 1)) and edit.kind in ("function", "constant"):
                is_refilled = isinstance(getattr(program.parent[use], "ctx", None), ast.Store)
                yield from [use] * is_refilled


def _orphaned(program: Program, edit: Edit, names: list[ast.Name]) -> Iterator[ast.AST]:
    """Yield where a variable is computed, if an edit takes away the only use of it."""
    start, end, text = edit.changes[-1]
    for name in {n.id: None for n in names if start <= program.span(n)[0] < end}:
        reads = [n for n in names if n.id == name and isinstance(n.ctx, ast.Load)]
        is_last = all(start <= program.span(read)[0] < end for read in reads)
        stores = [n for n in names if n.id == name and n not in reads]
        # Another comparison may simply pass whatever the branches above it have made.
        is_ignored = edit.kind == "comparison" and len(stores) > 1
        if reads and is_last and (is_ignored or not re.search(rf"\b{name}\b", text)):
            yield from stores


def _is_movable(program: Program, edit: Edit, value: ast.expr) -> bool:
    """Tell whether an edit does something to a whole value, if only by negating a factor of it."""
    span = edit.changes[0][:2]
    if edit.kind in _MOVABLE and span == program.span(value):
        return True
    factors = [value]
    for factor in factors:  # which grows
        operator = getattr(factor, "op", None)
        if span == program.span(factor):
            negation = "order" if isinstance(operator, ast.Sub) else "sign"
            return edit.kind == negation and not isinstance(operator, ast.Add)
        if isinstance(factor, ast.Call) and getattr(factor.func, "attr", "") == "full":
            factors += factor.args[1:2]
        elif isinstance(operator, _PRODUCTS):
            factors += [part for part in ast.iter_child_nodes(factor) if isinstance(part, ast.expr)]
    return False
