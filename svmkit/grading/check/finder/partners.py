"""Some edits mend an answer as well when the slip is on a neighbouring line."""

import ast
from collections.abc import Iterable

from svmkit.grading.check.finder.edits import Edit
from svmkit.grading.check.finder.program import Line, Program

#: These can be made where a value is computed or where it is used.
_MOVABLE = {"absolute", "clip", "factor", "off by one", "sign", "size", "size factor", "transpose"}
_PRODUCTS = (ast.Mult, ast.Div, ast.USub)


def partner(program: Program, edit: Edit) -> Line | None:
    """Return the one line that uses what an edit changes, or that overwrote what it restores."""
    for node in program.nodes:
        if not isinstance(node, ast.Assign) or edit.also:
            continue
        if edit.kind == "overwritten" and edit.changes[0][0] == program.starts[node.lineno]:
            return program.line(node)
        for target, value in _assignments(node):
            if isinstance(target, ast.Name) and _is_movable(program, edit, value):
                function = program.line(node).function
                users = {
                    use.lineno: program.line(use)
                    for use in program.nodes
                    if isinstance(use, ast.Name) and use.id == target.id
                    if use.lineno > node.lineno and program.line(use).function == function
                }
                return users.popitem()[1] if len(users) == 1 else None
    return None


def _assignments(node: ast.Assign) -> Iterable[tuple[ast.expr, ast.expr]]:
    match node:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
            return zip(targets, values, strict=False)
    return [(node.targets[0], node.value)]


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
        if isinstance(operator, _PRODUCTS):
            factors += [part for part in ast.iter_child_nodes(factor) if isinstance(part, ast.expr)]
    return False
