"""Edits of what one round of a loop leaves for the next."""

import ast
from collections.abc import Iterator

from svmkit.grading.check.finder.edits.site import Edit, Site
from svmkit.grading.check.finder.program import names_in


def edits(site: Site) -> Iterator[Edit]:
    """Yield the edits of a statement inside a loop."""
    if not (loops := site.loops):
        return
    yield from _only_once(site, loops[0])
    match site.node:
        case ast.Assign([ast.Subscript(ast.Name(name))], value) | ast.AugAssign(
            ast.Subscript(ast.Name(name)), value=value
        ):
            yield from _reading_a_copy(site, name, value, loops)
        case ast.Assign([ast.Name() | ast.Tuple() as target], value):
            yield from _starting_afresh(site, target, value, loops)
        case ast.If(ast.Compare(left, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()], [right])):
            for best, new in ((left, right), (right, left)):
                yield from _keeping_the_best(site, site.node, best, new)


def _only_once(site: Site, loop: ast.For | ast.While) -> Iterator[Edit]:
    """Each round adds a term, or multiplies by a factor, that belongs outside the loop."""
    match site.node:
        case ast.AugAssign(ast.Name(name), ast.Add() | ast.Mult() as op, ast.BinOp(a, inner, b)):
            changing = names_in(loop, ast.Store)
            for once, rest in ((a, b), (b, a)) if type(inner) is type(op) else ():
                if isinstance(once, ast.Name) and once.id not in changing:
                    symbol = "+" if isinstance(op, ast.Add) else "*"
                    after = site.program.added(loop, f"{name} {symbol}= {once.id}", after=True)
                    change = *site.program.span(site.node.value), site.text(rest)
                    yield site.splice(1.2, "inside a sum", change, after)


def _reading_a_copy(
    site: Site, name: str, value: ast.expr, loops: list[ast.For | ast.While]
) -> Iterator[Edit]:
    """An array is read while it is being changed, as in ``p[k] = p[k] / p.sum()``."""
    uses = (n for n in ast.walk(value) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load))
    reads = [(*site.program.span(n), "_before") for n in uses if n.id == name]
    for loop in loops if reads else ():
        kept = site.program.added(loop, f"_before = {name}.copy()")
        yield site.splice(2.4, "half changed", kept, *reads)


def _starting_afresh(
    site: Site, target: ast.expr, value: ast.expr, loops: list[ast.For | ast.While]
) -> Iterator[Edit]:
    """Each round takes a part of what the round before left, as in ``X = X[rows]``."""
    if again := sorted(names_in(target, ast.Store) & names_in(value, ast.Load)):
        names = ", ".join(again)
        for loop in loops:
            kept = site.program.added(loop, f"_first = {names}")
            yield site.splice(
                2.4, "overwritten", kept, site.program.added(site.node, f"{names} = _first")
            )


def _keeping_the_best(site: Site, test: ast.If, best: ast.expr, new: ast.expr) -> Iterator[Edit]:
    """A value is compared with the best so far, which is then not replaced."""
    if isinstance(best, ast.Name) and site.is_assigned(best.id):
        stored = names_in(test, ast.Store)
        if best.id not in stored and test.body[0].lineno > test.lineno:
            update = f"{best.id} = {site.program.text(new)}"
            yield site.splice(2.2, "not updated", site.program.added(test.body[0], update))
