"""Edits of a call: which function, with which arguments, and of what."""

import ast
import itertools
import re
from collections.abc import Iterator

from svmkit.grading.check.finder.edits.operators import SYMBOLS
from svmkit.grading.check.finder.edits.site import Edit, Site

#: The functions that are taken for each other, with the cost.
_FAMILIES = [
    (1.2, "min max"), (1.2, "argmin argmax"), (1.2, "minimum maximum"), (1.2, "sum mean"),
    (1.2, "any all"), (1.5, "std var"), (1.5, "zeros ones"), (1.5, "zeros_like ones_like"),
    (1, "max maximum"), (1, "min minimum"), (1, "empty zeros"), (1, "empty_like zeros_like"),
    (2, "max argmax"), (2, "min argmin"), (2, "sort argsort"), (2, "mean median"),
    (2, "sum cumsum prod"), (3, "sum mean max min"), (3, "sum len count_nonzero"),
    (1.2, "log log2 log10 log1p"), (2.5, "log exp"), (2, "sqrt square abs"), (2, "sin cos"),
    (1.5, "vstack hstack column_stack concatenate"), (1.5, "tile repeat"), (2, "floor ceil round"),
    (1.5, "dot outer multiply"), (1.5, "inv pinv"), (1.5, "eig eigh"), (1.5, "eigvals eigvalsh"),
    (2, "triu tril"), (2, "triu_indices tril_indices"), (2, "trace sum diag"), (2, "eye ones"),
    (1.5, "append extend"), (2, "logical_and logical_or"), (2, "int float round"),
    (2, "combinations permutations combinations_with_replacement"), (2, "array_equal allclose"),
    (2, "set list sorted tuple"), (2, "set Counter"), (2, "frozenset sorted"), (2, "add subtract"),
    (2, "where flatnonzero"), (2, "nonzero flatnonzero"), (2, "pop popleft"),
    (2, "pop remove"), (2, "arcsin arccos"),
]  # fmt: skip
_REDUCTIONS = {
    *("sum", "mean", "min", "max", "argmin", "argmax", "std", "var", "any", "all", "norm", "prod"),
    *("cumsum", "median", "logsumexp", "count_nonzero", "ptp", "amin", "amax", "average"),
}
_WITH_AXIS = {*_REDUCTIONS, "concatenate", "stack", "sort", "argsort", "append", "roll", "repeat"}
_MAKERS = {"zeros", "ones", "full", "empty", "array", "asarray", "arange", "eye"}
_MAKERS |= {f"{name}_like" for name in _MAKERS}
#: Keywords that are often forgotten.
_KEYWORDS = {
    "std": ["ddof=1"], "var": ["ddof=1"], "cov": ["bias=True", "rowvar=False"],
    "argsort": ["kind='stable'"], "sorted": ["reverse=True"], "sort": ["reverse=True"],
    "svd": ["full_matrices=False"], "linprog": ["bounds=(None, None)"], "matrix": ["tc='d'"],
    "popitem": ["last=False"], "pop": ["0"], "triu_indices": ["k=1"], "triu": ["k=1"],
    "cdist": ["'sqeuclidean'"], "pdist": ["'sqeuclidean'"],
    "cholesky": ["lower=True"], "solve_triangular": ["lower=True", "trans='T'"],
    "allclose": ["atol=1e-12"], "enumerate": ["1"], "norm": ["ord=1"],
}  # fmt: skip
_BUILTINS = {"len", "int", "float", "set", "list", "sorted", "tuple", "frozenset"}
_ELSEWHERE = {"combinations": "itertools", "permutations": "itertools", "Counter": "collections"}
_ELSEWHERE["combinations_with_replacement"] = "itertools"


def edits(site: Site) -> Iterator[Edit]:
    """Yield the edits of an expression that is a call."""
    if isinstance(node := site.node, ast.Call):
        name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
        yield from _other_function(site, node, name)
        yield from _arguments(site, node, name)
        yield from _out_of_a_sum(site, node, name)
        if subject := subject_of(site, node):
            yield from _reach(site, node, subject)


def subject_of(site: Site, call: ast.Call) -> ast.expr | None:
    """Return what a call works on: the ``x`` of ``x.sum()`` or of ``np.sum(x)``."""
    if _is_method(site, call):
        return getattr(call.func, "value", None)
    is_bound = getattr(call.func, "attr", getattr(call.func, "id", "")) in ("maximum", "max", "min")
    if is_bound and len(call.args) == 2 and isinstance(call.args[0], ast.Constant):
        return call.args[1]
    return call.args[0] if call.args and not isinstance(call.args[0], ast.Starred) else None


def _is_method(site: Site, call: ast.Call) -> bool:
    return isinstance(call.func, ast.Attribute) and site.form_of(call.func.value).kind != "module"


def _other_function(site: Site, node: ast.Call, name: str) -> Iterator[Edit]:
    start, end = site.program.span(node.func)
    for cost, family in _FAMILIES:
        for other in family.split() if name in family.split() else ():
            if other == name:
                continue
            if other in _ELSEWHERE:
                change = start, end, f"__import__('{_ELSEWHERE[other]}').{other}"
            elif other in _BUILTINS and not _is_method(site, node):
                change = start, end, other
            elif isinstance(node.func, ast.Attribute) or {name, other} <= {"min", "max", "sum"}:
                change = end - len(name), end, other
            else:
                change = start, end, f"_np.{other}"
            is_extreme = other == name.replace("min", "max") or name == other.replace("min", "max")
            edit = site.splice(cost, "extreme" if is_extreme else "function", change)
            yield edit._replace(motif="extreme" * is_extreme)
    subject = subject_of(site, node)
    if name in ("argmin", "argmax") and isinstance(subject, ast.Subscript):
        positions = f"_np.arange(len({site.text(subject.value)}))[{site.text(subject.slice)}]"
        yield site.becomes(1.5, "subset", f"{positions}[{site.source}]")._replace(motif="subset")
    if name in ("argmin", "argmax") and site.form_of(subject or node).kind == "list":
        for other, form in site.scope.items():
            if form.kind == "list" and other != site.program.text(subject):
                yield site.becomes(1.5, "subset", f"{other}[{site.source}]")
    match name, subject:
        case "max" | "min", ast.BinOp(a, ast.Mult(), b) if site.form_of(b).kind == "bool":
            edit = site.becomes(1.2, "selection", f"{site.text(a)}[{site.text(b)}]", subject)
            yield edit._replace(motif="masked")
    if not node.args:
        return
    first = site.text(node.args[0])
    if name == "sign":
        yield site.becomes(1.5, "zero", f"_np.where({first} >= 0, 1, -1)")
        yield site.becomes(2, "zero", f"_np.where({first} > 0, 1, -1)")
    elif name == "len" and len(site.form_of(node.args[0]).shape) > 1:
        yield site.becomes(1.8, "size", f"{first}.shape[1]")
    elif name == "len" and site.form_of(node.args[0]).kind == "bool":
        yield site.becomes(1.5, "size", f"{first}.sum()")
    elif name in ("abs", "absolute"):
        yield site.becomes(3, "function", f"_np.maximum({first}, 0)")
        for other, form in site.scope.items():
            if form == site.form and site.is_unused(other):
                yield site.becomes(2.5, "function", f"{other} * {first}")
    elif name in ("asarray", "ravel", "atleast_1d") and isinstance(site.parent, ast.Assign):
        yield site.becomes(0.8, "copy", f"{site.source}.copy()")
    elif name in ("find", "rfind") and (owner := subject_of(site, node)):
        found = f"{site.source} if {first} in {site.text(owner)} else None"
        yield site.becomes(1, "not found", found)
    elif name in ("quantile", "percentile") and len(node.args) == 2:
        for method in ("inverted_cdf", "higher", "lower"):
            start = site.program.span(node)[1] - 1
            yield site.splice(1.8, "argument", (start, start, f", method='{method}'"))
    elif name == "astype":
        yield site.becomes(1.5, "dtype", "float", node.args[0])
    elif name in ("dot", "matmul", "outer") and len(node.args) == 2:
        yield site.becomes(2, "product", f"{first} * {site.text(node.args[1])}")
    elif name == "reshape":
        for shape in ("-1", "-1, 1", "1, -1"):
            yield site.splice(2, "shape", (end, site.program.span(node)[1], f"({shape})"))


def _arguments(site: Site, node: ast.Call, name: str) -> Iterator[Edit]:
    text = site.program.text
    parts = [text(part) for part in (*node.args, *node.keywords)]
    start, end = site.program.span(node.func)[1], site.program.span(node)[1]
    given = {keyword.arg for keyword in node.keywords}

    def called(cost: float, kind: str, *arguments: str) -> Edit:
        return site.splice(cost, kind, (start, end, f"({', '.join(arguments)})"))

    if name not in ("min", "max", "minimum", "maximum", "range"):
        for a, b in itertools.combinations(node.args[name == "where" : 6], 2):
            alike = site.form_of(a) == site.form_of(b)
            yield site.exchange(1.7 if len(node.args) <= 3 or alike else 3.5, "order", a, b)
    for index, part in enumerate(parts):
        rest = parts[:index] + parts[index + 1 :]
        if index >= len(node.args) or (index == len(node.args) - 1 and name != "where"):
            kind = {"dtype": "dtype", "axis": "axis"}.get(part.partition("=")[0], "argument")
            if rest or _is_method(site, node):
                yield called(2, kind, *rest)
        if name in ("min", "max", "minimum", "maximum") and len(parts) == 2:
            yield site.becomes(2.8, "extra step", part)
    for other in _left_to_default(site, name, len(node.args)):
        if other not in given:
            yield called(0.8, "argument", *parts, f"{other}={other}")
    if not node.keywords and len(node.args) > 1:
        spare = [other for other in site.scope if site.is_unused(other)]
        for count in range(1, min(len(spare), 4) + 1):
            yield called(2, "argument", *parts, *spare[-count:])
    for keyword in _KEYWORDS.get(name, ()):
        if keyword.partition("=")[0] not in given:
            is_queue = name == "pop" and re.search("(?i)queue|fifo|frontier", site.source)
            yield called(0.5 if is_queue else 1.8, "argument", *parts, keyword)
    if name in _MAKERS and site.form.kind != "float":
        plain = [part for part in parts if not part.startswith("dtype=")]
        yield called(
            1, "dtype", *plain, f"dtype={'object' if site.form.kind == 'str' else 'float'}"
        )
    elif name in _MAKERS and "dtype" not in given:
        yield from (called(3, "dtype", *parts, f"dtype={kind}") for kind in ("int", "bool"))
    subject = subject_of(site, node)
    dimensions = len(site.form_of(subject).shape) if subject else 0
    if name in _WITH_AXIS and "axis" not in given and dimensions != 1:
        if parts[-1:] in (["0"], ["1"]):  # which may have been taken for another argument
            yield called(1, "axis", *parts[:-1], f"axis={parts[-1]}")
        for axis in range(max(dimensions, 2)):
            yield called(1.4, "axis", *parts, f"axis={axis}")
            if name in _REDUCTIONS and axis:
                yield called(2, "axis", *parts, f"axis={axis}", "keepdims=True")
    elif name in _REDUCTIONS and "axis" in given and "keepdims" not in given:
        yield called(1.5, "shape", *parts, "keepdims=True")
        plain = [part for part in parts if not part.startswith("axis=")]
        yield called(2.2, "axis", *plain, "axis=1", "keepdims=True")
    if name == "range" and len(parts) == 1:
        yield called(2, "range", "1", parts[0])
        yield called(2.2, "range", "1", f"{parts[0]} + 1")
        for other, form in site.scope.items():
            if form == ("int", ()):
                yield from (called(3.5, "range", other + s, parts[0]) for s in ("", " + 1"))
    elif name == "range" and len(parts) == 2:
        yield called(1.7, "range", parts[1])
        yield called(2.2, "range", f"{parts[0]} - 1", f"{parts[1]} - 1")


def _out_of_a_sum(site: Site, node: ast.Call, name: str) -> Iterator[Edit]:
    """Take a last term that is the same in every round out of ``sum(... for ...)``."""
    items = node.args[0] if name == "sum" and node.args else None
    if not isinstance(items, ast.GeneratorExp | ast.ListComp):
        return
    match items.elt:
        case ast.BinOp(rest, ast.Add() | ast.Sub() as op, term):
            counters = [n for loop in items.generators for n in ast.walk(loop.target)]
            names = {n.id for n in counters if isinstance(n, ast.Name)}
            if not any(getattr(n, "id", "") in names for n in ast.walk(term)):
                change = *site.program.span(items.elt), site.text(rest)
                inner = site.program.changed([change], *site.program.span(node)).decode()
                yield site.becomes(
                    0.8, "inside a sum", f"{inner} {SYMBOLS[type(op)]} {site.text(term)}"
                )


def _left_to_default(site: Site, name: str, given: int) -> list[str]:
    """Return the parameters of a helper that a call leaves out, though it has values for them."""
    for helper in site.program.tree.body:
        if isinstance(helper, ast.FunctionDef) and helper.name == name:
            return [arg.arg for arg in helper.args.args[given:] if arg.arg in site.scope]
    return []


def _reach(site: Site, node: ast.Call, subject: ast.expr) -> Iterator[Edit]:
    """Drop a call, or move its bracket so that it takes in more of the formula, or less."""
    program, text = site.program, site.text

    def applied(call: ast.Call, old: ast.expr, new: str) -> str:
        (start, end), (a, b) = program.span(call), program.span(old)
        return f"{program.source[start:a].decode()}({new}){program.source[b:end].decode()}"

    if not isinstance(site.parent, ast.Expr):
        yield site.becomes(2, "extra step", text(subject))
    if isinstance(subject, ast.BinOp) and (symbol := SYMBOLS.get(type(subject.op))):
        a, b = text(subject.left), text(subject.right)
        yield site.becomes(2.2, "brackets", f"{applied(node, subject, a)} {symbol} {b}")
        yield site.becomes(2.4, "brackets", f"{a} {symbol} {applied(node, subject, b)}")
    if isinstance(subject, ast.Call) and (inner := subject_of(site, subject)):
        swapped = applied(subject, inner, applied(node, subject, text(inner)))
        yield site.becomes(2.8, "brackets", swapped)
    if isinstance(outer := site.parent, ast.BinOp) and (symbol := SYMBOLS.get(type(outer.op))):
        a, b = (text(subject if side is node else side) for side in (outer.left, outer.right))
        yield site.becomes(2.2, "brackets", applied(node, subject, f"{a} {symbol} {b}"), outer)
