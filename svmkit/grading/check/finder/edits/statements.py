"""Edits of whole statements: where they stand, how far they are indented, and what they do."""

import ast
import itertools
from collections.abc import Iterator
from typing import Any

from svmkit.grading.check.finder.edits.operators import MEANT, SYMBOLS
from svmkit.grading.check.finder.edits.site import Edit, Site
from svmkit.grading.check.finder.program import LOOPS, names_in

_SIMPLE = (ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.Break, ast.Continue)


def edits(site: Site) -> Iterator[Edit]:
    """Yield the edits of a statement."""
    if isinstance(site.node, ast.FunctionDef) and site.node.name != site.program.name:
        for a, b in itertools.combinations(site.node.args.args[:6], 2):
            span = site.program.span
            yield site.splice(2.2, "order", (*span(a), b.arg), (*span(b), a.arg))
    if isinstance(site.node, (*_SIMPLE, *LOOPS, ast.If)):
        yield from _rewritten(site)
        yield from _returning(site)
        if not site.source.startswith("elif"):
            yield from _moved(site)


def _rewritten(site: Site) -> Iterator[Edit]:
    node, text = site.node, site.program.text
    start, end = site.program.span(node)

    def written(cost: float, kind: str, statement: str) -> Edit:
        return site.splice(cost, kind, (start, end, statement))

    if not isinstance(node, LOOPS) and not site.source.startswith("elif"):
        yield written(2.7, "extra statement", "pass")
    match node:
        case ast.AugAssign(target, op, value) if type(op) in SYMBOLS:
            a, symbol, b = text(target), SYMBOLS[type(op)], site.text(value)
            yield written(1.6, "in place", f"{a} = {a} {symbol} {b}")
            yield written(2.2, "accumulation", f"{a} = {b}")
            for meant, cost in MEANT[symbol].items():
                if meant != "**":
                    kind = "sign" if {symbol, meant} == {"+", "-"} else "operator"
                    yield written(cost, kind, f"{a} {meant}= {b}")
            if isinstance(target, ast.Subscript) and symbol == "+":
                where = f"{text(target.value)}, _np.s_[{text(target.slice)}]"
                yield written(2, "repeated index", f"_np.add.at({where}, {b})")
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            if isinstance(target, ast.Subscript) or text(target) in site.scope:
                ways = {"+": 1.6, "-": 2.6, "*": 3}
                if site.form_of(value).kind == "bool":
                    ways = {"&": 1.6, "|": 1.6}
                for symbol, cost in ways.items():
                    yield written(cost, "accumulation", f"{text(target)} {symbol}= {text(value)}")
        case ast.Assign([_, _, *_] as targets, value):
            yield written(0.8, "copy", "; ".join(f"{text(t)} = {text(value)}" for t in targets))
        case ast.Expr(ast.Compare(left, [ast.Eq()], [right])):
            yield written(0.5, "discarded", f"{text(left)} = {text(right)}")
        case ast.Expr(value) if site.form_of(value).kind != "NoneType":
            yield written(1.5, "no return", f"return {text(value)}")
            for name in {n.id: None for n in ast.walk(value) if isinstance(n, ast.Name)}:
                if name in site.scope:
                    yield written(1, "discarded", f"{name} = {text(value)}")
        case ast.Break():
            yield written(1.8, "exit", "continue")
        case ast.Continue():
            yield written(1.8, "exit", "break")
        case ast.If(test):
            keyword = site.source.partition(" ")[0]
            other = "if" if keyword == "elif" else "while"
            yield site.splice(3, "branch", (start, start + len(keyword), other))
            yield site.becomes(3, "extra condition", "True", test)
            if keyword == "if":  # it is Python only if another if comes just before
                yield site.splice(1.8, "branch", (start, start, "el"))
    if isinstance(node, ast.Return) and site.loops:
        yield from (written(2.4, "exit", word) for word in ("continue", "break"))


def _returning(site: Site) -> Iterator[Edit]:
    """Return each variable in turn, at the end of a function that returns nothing there."""
    node, program = site.node, site.program
    if isinstance(node, ast.Return) or not isinstance(site.parent, ast.FunctionDef):
        return
    if node is site.parent.body[-1]:
        for name in [*site.scope, *map(program.text, getattr(node, "targets", []))]:
            edit = site.splice(2, "no return", program.added(node, f"return {name}", after=True))
            yield edit._replace(kind="no last line", line=program.line_of_row(node.end_lineno or 0))


def _moved(site: Site) -> Iterator[Edit]:
    node, parent, program = site.node, site.parent, site.program
    block = next(b for _, b in ast.iter_fields(parent) if isinstance(b, list) and node in b)
    index = block.index(node)

    def move(cost: float, kind: str, row: int, column: int, last: Any = node) -> Edit:
        """Move the rows from this statement to `last` so that they come before `row`."""
        rows = program.rows[node.lineno - 1 : last.end_lineno]
        text = "".join(" " * column + old[node.col_offset :].decode() for old in rows)
        start, end = program.starts[node.lineno], program.starts[last.end_lineno + 1]
        place = program.starts[row]
        if place in (start, end):
            return site.splice(cost, kind, (start, end, text))
        return site.splice(cost, kind, (start, end, ""), (place, place, text))

    if isinstance(parent, (*LOOPS, ast.If)) and len(block) > 1:
        after = (parent.end_lineno or 0) + 1
        yield move(1.4 if node is block[-1] else 3.2, "indent", after, parent.col_offset)
        if index and node is not block[-1]:
            yield move(2.4, "indent", after, parent.col_offset, block[-1])
        if isinstance(node, ast.Assign):
            yield move(2.2, "place", parent.lineno, parent.col_offset)
    inner, cost = block[index - 1] if index else None, 1.6
    while isinstance(inner, (*LOOPS, ast.If)):
        yield move(cost, "indent", node.lineno, inner.body[0].col_offset)
        inner, cost = (inner.orelse or inner.body)[-1], cost + 0.6
    match block[index : index + 2]:
        case [ast.Assign(value=a), ast.Assign(value=b)] if site.form_of(a) == site.form_of(b):
            yield site.exchange(2.2, "order", a, b)._replace(also=(program.line(b),))
    if isinstance(node, LOOPS):
        return
    reads = names_in(node, ast.Load) if isinstance(node, ast.Assign) else set()
    for distance, later in enumerate(block[index + 1 : index + 6]):
        if not isinstance(later, ast.Return):
            is_stale = isinstance(later, ast.If | ast.Assign) and names_in(later, ast.Store) & reads
            cost = 1.3 if is_stale else 2.5 + 0.3 * distance
            yield move(cost, "place", later.end_lineno + 1, node.col_offset)
        if isinstance(later, LOOPS) and isinstance(node, ast.Assign):
            for loop in (n for n in ast.walk(later) if isinstance(n, LOOPS)):
                cost = 1 if _builds_up(loop, node) else 2.2
                yield move(cost, "place", loop.body[0].lineno, loop.body[0].col_offset)
    for distance, earlier in enumerate(block[:index][::-1][1:4]):
        if not isinstance(node, ast.Return):
            yield move(2.9 + 0.3 * distance, "place", earlier.lineno, node.col_offset)


def _builds_up(loop: ast.For | ast.While, start: ast.Assign) -> bool:
    """Tell whether an inner loop adds to a total that the rest of this loop then reads."""
    names = names_in(start, ast.Store)
    for index, inner in enumerate(loop.body):
        if isinstance(inner, LOOPS) and "zeros" in ast.dump(start.value):
            sums = [n.target for n in ast.walk(inner) if isinstance(n, ast.AugAssign)]
            if any(getattr(getattr(n, "value", n), "id", "") in names for n in sums):
                return any(names & names_in(later, ast.Load) for later in loop.body[index + 1 :])
    return False
