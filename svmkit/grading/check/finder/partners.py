"""Some edits mend an answer as well when the slip is on a neighbouring line."""

import ast

from svmkit.grading.check.finder.edits import Edit
from svmkit.grading.check.finder.program import Line, Program

#: These can be made where a value is computed or where it is used.
_MOVABLE = ("clip", "factor", "off by one", "sign", "size", "size factor")


def partner(program: Program, edit: Edit) -> Line | None:
    """Return the one line that uses what an edit changes, or that overwrote what it restores."""
    start = edit.changes[0][0]
    for node in program.nodes:
        if not isinstance(node, ast.Assign) or edit.also:
            continue
        if edit.kind == "overwritten" and start == program.starts[node.lineno]:
            return program.line(node)
        a, b = program.span(node.value)
        is_whole = edit.changes[0][:2] == (a, b) or (edit.kind == "sign" and start == a)
        if edit.kind in _MOVABLE and is_whole and isinstance(target := node.targets[0], ast.Name):
            function = program.line(node).function
            users = {
                use.lineno: program.line(use)
                for use in program.nodes
                if isinstance(use, ast.Name) and use.id == target.id and use.lineno > node.lineno
                if program.line(use).function == function
            }
            return users.popitem()[1] if len(users) == 1 else None
    return None
