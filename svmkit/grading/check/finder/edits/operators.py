"""Edits of operators, comparisons and brackets."""

import ast
import itertools
from collections.abc import Iterator
from typing import Any

from svmkit.grading.check.finder.edits.site import Edit, Site

SYMBOLS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.MatMult: "@", ast.Pow: "**"},
    **{ast.FloorDiv: "//", ast.Mod: "%", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
    **{ast.In: "in", ast.NotIn: "not in", ast.Is: "is", ast.IsNot: "is not"},
}
#: What may have been meant by each symbol, with the cost.
MEANT: dict[str, dict[str, float]] = {
    "+": {"-": 1, "*": 3},
    "-": {"+": 1, "*": 3.5, "/": 4},
    "*": {"/": 1.5, "@": 1.5, "+": 3, "-": 3, "**": 2, "&": 4},
    "/": {"*": 1.5, "//": 2.5, "-": 4},
    "@": {"*": 1.5},
    "**": {"*": 2},
    "//": {"/": 0.5, "%": 2},
    "%": {"//": 2},
    "&": {"|": 1.5},
    "|": {"&": 1.5},
    "^": {"**": 0.5, "|": 2},
    "<": {"<=": 1, ">": 1.5, ">=": 2, "!=": 3, "==": 3.5},
    "<=": {"<": 1, ">=": 1.5, ">": 2, "==": 3},
    ">": {">=": 1, "<": 1.5, "<=": 2, "!=": 2.5, "==": 3.5},
    ">=": {">": 1, "<=": 1.5, "<": 2, "==": 3},
    "==": {"!=": 1.5, "<=": 2.5, ">=": 2.5, ">": 3, "<": 3},
    "!=": {"==": 1.5, "<": 2.5, ">": 2.5},
    "in": {"not in": 1.5, "==": 2},
    "not in": {"in": 1.5},
    "is": {"==": 1, "is not": 2},
    "is not": {"!=": 1, "is": 2},
}
_EXTRA = {"+": "extra term", "-": "extra term", "**": "power"}
_EXTRA |= {"&": "extra condition", "|": "extra condition"}


def edits(site: Site) -> Iterator[Edit]:
    """Yield the edits of an expression's own operator."""
    match site.node:
        case ast.BinOp(op=op) if type(op) in SYMBOLS:
            yield from _arithmetic(site, site.node)
            yield from _brackets(site, site.node)
        case ast.Compare():
            yield from _comparison(site, site.node)
        case ast.UnaryOp(op, operand):
            kind = "sign" if isinstance(op, ast.USub) else "negation"
            yield site.becomes(1.1, kind, site.text(operand))
            if isinstance(op, ast.Not) and site.form_of(operand).shape:
                yield site.becomes(1, "logic", f"~{site.text(operand)}")
        case ast.BoolOp(op, values):
            parts, is_and = [site.text(value) for value in values], isinstance(op, ast.And)
            yield site.becomes(1.5, "logic", (" or " if is_and else " and ").join(parts))
            if site.form_of(values[0]).shape:
                yield site.becomes(0.5, "logic", (" & " if is_and else " | ").join(parts))
            for rest in itertools.combinations(parts, len(parts) - 1):
                yield site.becomes(
                    2.5, "extra condition", (" and " if is_and else " or ").join(rest)
                )
        case ast.IfExp(_, body, orelse):
            yield site.exchange(1.5, "cases", body, orelse)
            yield from (site.becomes(3.5, "extra condition", site.text(n)) for n in (body, orelse))
        case ast.Tuple(parts, ast.Load()) | ast.List(parts, ast.Load()) if len(parts) <= 6:
            if not any(isinstance(part, ast.Slice | ast.Starred) for part in parts):
                for a, b in itertools.combinations(parts, 2):
                    yield site.exchange(1.6 if len(parts) == 2 else 2.5, "order", a, b)
        case ast.Tuple(parts, ast.Store()):
            for a, b in itertools.combinations(parts, 2):
                yield site.exchange(1.7, "order", a, b)


def _arithmetic(site: Site, node: ast.BinOp) -> Iterator[Edit]:
    symbol, a, b = SYMBOLS[type(node.op)], site.text(node.left), site.text(node.right)
    left, right = site.form_of(node.left), site.form_of(node.right)
    start, end = site.program.span(node.left)[1], site.program.span(node.right)[0]
    between = site.program.source[start:end].decode()
    for meant, cost in MEANT[symbol].items():
        if meant == "@" and not (left.shape and right.shape):
            continue
        if meant == "&" and left.kind != "bool":
            continue
        # A power of whole numbers can take for ever, in one step that cannot be interrupted.
        if meant == "**" and not (isinstance(node.right, ast.Constant) or left.kind == "float"):
            continue
        kind = "operator"
        if {symbol, meant} == {"+", "-"}:
            kind = "sign"
        elif {symbol, meant} == {"*", "@"}:
            kind = "product"
        elif meant in "&|":
            kind = "logic"
        yield site.becomes(cost, kind, f"{a} {meant} {b}")
        if cost > 2 or symbol == "^":  # the other operator also binds otherwise
            yield site.splice(cost, kind, (start, end, between.replace(symbol, meant)))
    if symbol == "*" and left.kind == "list" and right == ("int", ()):
        yield site.becomes(1, "copy", f"[x.copy() for x in {site.source}]")
    if symbol in ("-", "/", "@"):
        yield site.becomes(1.4 if symbol == "-" else 2, "order", f"{b} {symbol} {a}")
    if symbol in ("*", "@") and len(left.shape) == len(right.shape) == 1:
        yield site.becomes(2, "product", f"_np.outer({a}, {b})")
    match node:
        case ast.BinOp(ast.BinOp(first, ast.Mult(), second), ast.Mult()) if len(right.shape) == 2:
            edit = site.becomes(1.8, "product", f"{site.text(first)} @ {site.text(second)} @ {b}")
            yield edit._replace(motif="three matrices")
    if symbol == "*" and len(left.shape) + len(right.shape) == 3:
        yield site.becomes(3, "product", f"{b} @ {a}")
    if symbol in "+-" and len(left.shape) == 2 and right.is_number and not right.shape:
        yield site.becomes(2, "diagonal", f"{a} {symbol} {b} * _np.eye(len({a}))")
    extra = _EXTRA.get(symbol, "extra factor")
    yield site.becomes(1.8, extra, a)
    if symbol != "**":
        yield site.becomes(1.9, extra, f"-{b}" if symbol == "-" else b)
    if symbol == "-":
        yield site.becomes(3, "extra term", b)


def _brackets(site: Site, node: ast.BinOp) -> Iterator[Edit]:
    """Take a pair of brackets away, or put one round any run of a formula's operands."""
    source, span = site.program.source, site.program.span

    def bracketed(inner: ast.AST) -> bool:
        start, end = span(inner)
        return source[start - 1 : start] + source[end : end + 1] == b"()"

    def operands(inner: Any) -> list[tuple[int, int]]:
        start, end = span(inner)
        if inner is not node and bracketed(inner):
            return [(start - 1, end + 1)]
        if isinstance(inner, ast.BinOp):
            return operands(inner.left) + operands(inner.right)
        return [(start, end)]

    if isinstance(site.parent, ast.BinOp | ast.UnaryOp):
        if bracketed(node):
            start, end = span(node)
            yield site.splice(2, "brackets", (start - 1, start, ""), (end, end + 1, ""))
        elif isinstance(site.parent, ast.BinOp):
            return  # the whole formula has these edits
    spans, groups = (
        operands(node)[:9],
        {span(n) for n in ast.walk(node) if isinstance(n, ast.BinOp)},
    )
    for (start, _), (_, end) in itertools.combinations(spans, 2):
        if (start, end) not in groups:
            yield site.splice(1.3, "brackets", (start, start, "("), (end, end, ")"))


def _comparison(site: Site, node: ast.Compare) -> Iterator[Edit]:
    sides = [node.left, *node.comparators]
    symbols = [SYMBOLS[type(op)] for op in node.ops]
    texts = [site.text(side) for side in sides]
    pairs = [f"({a} {s} {b})" for a, s, b in zip(texts, symbols, texts[1:], strict=False)]

    def with_pair(index: int, text: str) -> str:
        return " & ".join([*pairs[:index], f"({text})", *pairs[index + 1 :]])

    if len(pairs) > 1:
        yield site.becomes(1, "logic", " & ".join(pairs))
        yield from (site.becomes(3, "extra condition", pair) for pair in pairs)
        other = (
            site.source.replace("<=", "<") if "<=" in symbols else site.source.replace("<", "<=")
        )
        yield site.becomes(1.2, "boundary", other)._replace(motif="chain")
    for index, symbol in enumerate(symbols):
        a, b = texts[index : index + 2]
        for meant, cost in MEANT[symbol].items():
            kind = "boundary" if symbol.rstrip("=") == meant.rstrip("=") else "comparison"
            edit = site.becomes(cost, kind, with_pair(index, f"{a} {meant} {b}"))
            yield edit._replace(motif=f"{symbol} {meant}")
        if "float" not in (site.form_of(side).kind for side in sides[index : index + 2]):
            continue
        for gap in ("1e-6", f"1e-4 * _np.abs({a}).max()"):
            if symbol in ("==", "!="):
                near = [f"_np.abs({a} - {b}) {'<=' if symbol == '==' else '>'} {gap}"]
            else:
                near = [f"{a} {symbol} {b} {sign} {gap}" for sign in "+-"]
            stricter = 0 if symbol in (">", "<=", "==", "!=") else 1
            for which, text in enumerate(near):
                edit = site.becomes(2.6, "tolerance", with_pair(index, text))
                yield edit._replace(motif=f"{gap} {which == stricter}")
    if len(pairs) == 1 and site.form.kind == "bool":
        yield from _missing_condition(site, node, symbols[0])


def _missing_condition(site: Site, node: ast.Compare, symbol: str) -> Iterator[Edit]:
    """Bound a value on its other side too, as in 0 < α < C, or join another mask to a test."""
    value = site.text(node.left)
    for name, form in site.scope.items():
        bonus = 2 * site.is_unused(name)
        if form.kind == "bool" and form.shape == site.form.shape:
            for join in ("&", "|", "& ~"):
                yield site.becomes(4.5 - bonus, "condition", f"({site.source}) {join} {name}")
        elif form == ("float", ()) and symbol in (">", ">="):
            test = f"({site.source}) & ({value} < {name} * (1 - 1e-4))"
            yield site.becomes(4 - bonus, "condition", test)
        elif form == ("float", ()) and symbol in ("<", "<="):
            yield site.becomes(4, "condition", f"({site.source}) & ({value} > {name} * 1e-4)")
