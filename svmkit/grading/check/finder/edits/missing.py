"""Edits that supply something that was left out: a factor, a term, a transpose, a root."""

import ast
import itertools
import re
from collections.abc import Iterator

from svmkit.grading.check.finder.edits.ranking import Place, dearest
from svmkit.grading.check.finder.edits.site import Form, Site

_UNUSED = 2.0  # how much likelier it is that a variable is missing here if it is used nowhere
_INTERLEAVINGS = ("_np.reshape($, (2, -1)).T.ravel()", "_np.reshape($, (-1, 2)).T.ravel()")


def may_wrap(site: Site) -> bool:
    """Tell whether a site is an expression whose value counts, and not only its shape."""
    node, parent = site.node, site.parent
    is_stored_to = isinstance(getattr(parent, "ctx", None), ast.Store)
    return isinstance(node, ast.expr) and not (
        isinstance(parent, ast.Expr)
        or site.form.kind in ("unknown", "module", "function")
        or (is_stored_to and node is getattr(parent, "value", None))
        or (isinstance(parent, ast.Attribute) and parent.attr in ("shape", "size", "T"))
        or (isinstance(parent, ast.Call) and getattr(parent.func, "id", "") == "len")
    )


def wrappings(site: Site, place: Place, bound: float) -> Iterator[tuple[float, str, str]]:
    """Yield a cost, a kind, and a text to put in place of an expression, in which $ stands for it.

    These are most of all the edits, so only the likeliest are made into an `Edit`, and the largest
    families are passed over where even their cheapest would be more surprising than `bound`.
    """
    yield from _patterns(site)
    yield from _forgotten_scales(site)
    if not site.form.is_number or isinstance(site.node, ast.Constant):
        return
    bonus = _UNUSED * any(map(site.is_unused, site.scope))
    if not _is_count(site):
        if dearest(bound, ("sign", "factor", "off by one", "size factor"), place) > 2.3:
            yield from _formulas(site, site.form)
        if dearest(bound, ("factor", "term", "normalising"), place) > 4 - bonus:
            yield from _with_variables(site, site.form)
    if dearest(bound, ("formula",), place) > 4.4 - bonus:
        yield from _replacements(site)


def _forgotten_scales(site: Site) -> Iterator[tuple[float, str, str]]:
    """Divide by an argument that is only ever compared, or average more than a diagonal."""
    is_term = _within(site, ast.Add, ast.Sub) or isinstance(site.parent, ast.Assign | ast.keyword)
    if site.form.kind == "float" and site.form.shape and is_term:
        for name in sorted(site.scene.only_compared & site.scope.keys()):
            if site.scope[name] == ("float", ()):
                yield 2.4, "factor", f"$ / {name}"
    if site.form == ("float", ()) and isinstance(site.node, ast.BinOp | ast.Call):
        for matrix in re.findall(r"(?:trace|diag)\((\w+)\)", site.source)[:1]:
            yield 2, "formula", f"{matrix}.mean()"


def _replacements(site: Site) -> Iterator[tuple[float, str, str]]:
    """Put a variable, or a summary of one, in place of a whole formula."""
    if not isinstance(site.node, ast.BinOp | ast.Call | ast.Subscript):
        return
    for name, form in site.scope.items():
        bonus = _UNUSED * site.is_unused(name)
        if form == site.form:
            yield 4.6 - bonus, "formula", name
        elif form.is_number and len(form.shape) > len(site.form.shape):
            axes = ["axis=0", "axis=1"] if site.form.shape else [""]
            for summary, axis in itertools.product(("mean", "sum"), axes):
                cost = 4.4 if name in site.source else 5.4
                yield cost - bonus, "formula", f"{name}.{summary}({axis})"


def _patterns(site: Site) -> Iterator[tuple[float, str, str]]:
    form, node, parent = site.form, site.node, site.parent
    if isinstance(node, ast.Constant):
        if form.kind == "float" and 0 < abs(node.value) < 0.02:  # type: ignore[arg-type]
            yield from _relative_tolerances(site)
        elif form.is_number and isinstance(parent, ast.Compare | ast.Call):
            yield 3, "sign", "-$"
        return
    is_mutable = form.shape or form.kind in ("list", "dict", "set", "Counter")
    is_kept = isinstance(parent, ast.Assign | ast.Tuple | ast.For)
    if is_mutable and is_kept and isinstance(node, ast.Name | ast.Subscript):
        yield 0.8, "copy", "$.copy()"
    if form.kind in ("list", "tuple", "range", "set"):
        yield 3, "sorting", "sorted($)"
        yield 3.5, "sorting", "tuple(sorted($))"
        yield 3.5, "sorting", "$[::-1]"
        yield 3.5, "list", "_np.array($)"
        is_counted = isinstance(parent, ast.For | ast.comprehension) and form.kind == "list"
        yield 2.5 if is_counted else 4, "repeats", "sorted(set($))"
        yield from ((4, "slice", part) for part in ("$[1:]", "$[:-1]", "$[0]"))
        if form.kind == "list":
            yield from ((_weaving(site), "interleaving", f"{w}.tolist()") for w in _INTERLEAVINGS)
    elif form.kind == "str" and not form.shape:
        yield from ((3, "dtype", f"{kind}($)") for kind in ("int", "float"))
    elif form.kind == "dict" and isinstance(parent, ast.Return | ast.Call):
        yield 2, "selection", "$['x']"
    elif form.kind == "matrix":
        yield 2.5, "shape", "_np.ravel($)"
        yield 3, "sign", "-$"
        yield 3, "transpose", "$.T"
    elif form.kind == "bool":
        yield 2.5, "negation", "_np.logical_not($)"
        if form.shape:
            yield from ((3.5, "missing step", f"$.{name}()") for name in ("any", "all"))
            yield 3.5, "missing step", "_np.flatnonzero($)"
            if _within(site, ast.MatMult):
                yield 1.5, "dtype", "$.astype(float)"
        yield 4, "missing step", "2 * $ - 1"
        for name, other in site.scope.items():
            if form.shape and other == ("float", form.shape) and isinstance(parent, ast.Call):
                yield 3.8 - _UNUSED * site.is_unused(name), "factor", f"$ * {name}"
    elif form.is_number and _is_count(site):
        kind = "range" if isinstance(parent, ast.Call | ast.Slice) else "off by one"
        yield from ((1.9, kind, f"$ {sign} 1") for sign in "+-")
        yield 3, "size", "2 * $"
        if isinstance(parent, ast.Slice | ast.Subscript):
            yield 3.5, "sign", "-$"
        return
    if form.shape:
        yield from _shapes(site, form)


def _weaving(site: Site) -> float:
    """It is a common slip to fill one list in turns, and to join another from two halves."""
    is_joined = isinstance(site.node, ast.BinOp | ast.Call | ast.Subscript)
    return 1 if is_joined and site.scene.fills_in_turns else 3.5


def _is_count(site: Site) -> bool:
    """Tell whether an expression is an index or a length, on which little arithmetic is done."""
    parent = site.parent
    if isinstance(parent, ast.Tuple):
        parent = site.program.parent[parent]
    called = getattr(parent, "func", None)
    name = getattr(called, "attr", None) or getattr(called, "id", "")
    counts = name in ("range", "arange", "zeros", "ones", "eye", "reshape", "empty")
    return site.form == ("int", ()) and (counts or isinstance(parent, ast.Subscript | ast.Slice))


def _relative_tolerances(site: Site) -> Iterator[tuple[float, str, str]]:
    for name, form in site.scope.items():
        if form.kind == "float":
            scale = f"_np.abs({name}).max()" if form.shape else name
            yield 2.9 if form.shape else 2.5, "scale", f"$ * {scale}"


def _shapes(site: Site, form: Form) -> Iterator[tuple[float, str, str]]:
    in_formula = isinstance(site.parent, ast.BinOp | ast.Compare | ast.AugAssign)
    if len(form.shape) == 1:
        yield 2.4 if in_formula else 3.6, "shape", "$[:, None]"
        yield 3.8, "shape", "$[None, :]"
        yield 1.5 if "::-1" in site.source else 3.6, "sorting", "$[::-1]"
        yield 5, "sorting", "_np.sort($)"
        yield from ((5, "sorting", f"_np.roll($, {shift})") for shift in (1, -1))
        if not form.shape[0] % 2 and not in_formula:
            yield from ((_weaving(site), "interleaving", way) for way in _INTERLEAVINGS)
    elif 1 in form.shape:
        yield 1.8, "shape", "$.ravel()"
    if len(form.shape) == 2:
        yield 2, "transpose", "$.T"
        yield 4, "sorting", "$[:, ::-1]"
        if form.shape[0] == form.shape[1]:
            yield 4.4, "selection", "_np.diag($)"
    if form.is_number and isinstance(site.parent, ast.Attribute | ast.Call):
        yield 4.4, "missing step", "$ > 0"
    if form.kind == "int" and len(form.shape) == 1 and isinstance(site.parent, ast.Subscript):
        yield 2.5, "permutation", "_np.argsort($)"
    if form.kind == "int":
        yield 3, "dtype", "$.astype(float)"
    if form.is_number and not (isinstance(site.node, ast.Name) and in_formula):
        yield from ((4.2, "missing step", f"$.{name}()") for name in ("sum", "mean", "min", "max"))
    for name, other in site.scope.items():
        if other == ("bool", form.shape[:1]) or (other.kind == "int" and len(other.shape) == 1):
            yield 4.2 - _UNUSED * site.is_unused(name), "selection", f"$[{name}]"
        elif other == ("int", ()) and not isinstance(site.node, ast.BinOp):
            yield 4.8 - _UNUSED * site.is_unused(name), "selection", f"$[{name}]"
            if site.is_unused(name):
                yield from ((3, "selection", f"$[{part}]") for part in (f":{name}", f":, :{name}"))


def _within(site: Site, *operators: type) -> bool:
    return isinstance(getattr(site.parent, "op", None), operators) and not isinstance(
        site.parent, ast.AugAssign
    )


def _in_product(site: Site) -> bool:
    """A number can as well multiply the whole product, so it need not be tried on each factor."""
    return _within(site, ast.Mult, ast.Div, ast.MatMult, ast.USub)


def _formulas(site: Site, form: Form) -> Iterator[tuple[float, str, str]]:
    if not _in_product(site):
        yield 2.3, "sign", "-$"
        yield 2.6, "factor", "$ / 2"
        yield 2.6, "factor", "2 * $"
        yield 4.4, "factor", "2**0.5 * $"
        yield from ((4.4, "size factor", f"$ / {size}") for size in site.sizes[:3])
        yield from ((5.2, "size factor", f"$ * {size}") for size in site.sizes[:2])
    if not _within(site, ast.Add, ast.Sub):
        cost = 2.8 if form == ("int", ()) else 4
        kind = "off by one" if form.kind == "int" else "term"
        yield from ((cost, kind, f"$ {sign} 1") for sign in "+-")
        yield 4.6, "term", "1 - $"
    yield (
        2.9 + 0.3 * isinstance(site.node, ast.BinOp),
        "power",
        "$**2" if form.shape or form.kind == "float" else "float($)**2",
    )
    yield 2.9, "power", "_np.sqrt($)"
    yield 3, "absolute", "_np.abs($)"
    yield 3.3, "clip", "_np.maximum($, 0)"
    yield 5, "missing step", "1 / $"
    yield from ((5.2, "missing step", f"_np.{name}($)") for name in ("log", "exp"))
    if _within(site, ast.Div) and site.node is site.parent.right:
        yield 3, "zero division", "_np.where($ == 0, 1, $)"
        yield 3.2, "zero division", "_np.maximum($, 1e-12)"
    if form.kind == "float":
        yield 4.6 if _in_product(site) else 3.8, "labels", "_np.where($ >= 0, 1, -1)"
        if not form.shape:
            yield 5, "dtype", "int($)"
    if len(form.shape) == 2:
        yield 5.4, "centring", "$ - $.mean(axis=0)"
        yield 5.4, "normalising", "$ / $.sum(axis=1, keepdims=True)"
        yield 5.6, "normalising", "$ / _np.linalg.norm($, axis=1, keepdims=True)"
        if form.shape[0] == form.shape[1]:
            yield 5, "centring", "$ - $.mean(axis=0) - $.mean(axis=1)[:, None] + $.mean()"
    elif form.shape:
        yield 5.6, "centring", "$ - $.mean()"
        yield 5.6, "normalising", "$ / $.sum()"


def _with_variables(site: Site, form: Form) -> Iterator[tuple[float, str, str]]:
    in_product, in_sum = _in_product(site), _within(site, ast.Add, ast.Sub)
    in_elementwise = in_product and not _within(site, ast.MatMult)
    for term, other, bonus in _terms(site):
        fits = other.shape in ((), form.shape, form.shape[-1:])
        if fits and not (in_elementwise if other.shape else in_product):
            yield 4 - bonus, "factor", f"$ * {term}"
            yield 4.7 - bonus + bool(other.shape), "factor", f"$ / {term}"
        if not other.shape and not in_product and other.kind == "float":
            yield from ((5.8 - bonus, "factor", f"$ * {term} * {n}") for n in site.sizes[:1])
            yield 5.8 - bonus, "factor", f"$ * {term}**2"
        if fits and not in_sum:
            yield from ((4.5 - bonus, "term", f"$ {sign} {term}") for sign in "+-")
        if not other.shape and (bonus > 0 or not in_product):
            yield 5.3 - bonus, "clip", f"_np.minimum($, {term})"
            yield 5.6 - bonus, "clip", f"_np.maximum($, {term})"
            yield 5.6 - bonus, "clip", f"_np.clip($, 0, {term})"
            if bonus > 0 and form.kind == "float":
                yield 5.5 - bonus, "power", f"$ ** {term}"
        if other.shape == form.shape[:1] and len(form.shape) == 2 and not in_elementwise:
            yield 4.4 - bonus, "factor", f"$ * {term}[:, None]"
            if form.shape[0] == form.shape[1]:
                yield 4 - bonus, "factor", f"$ * _np.outer({term}, {term})"
        if len(other.shape) == 1 and not in_product and other.kind == "float":
            yield 5.4 - bonus, "normalising", f"$ / _np.linalg.norm({term})"
        if len(other.shape) == 2 and not in_sum and bonus >= 0:
            yield from ((5.8 - bonus, "term", f"$ {sign} {term}.mean()") for sign in "+-")
            if other.shape[1:] == form.shape[-1:]:
                yield 5.8 - bonus, "term", f"$ - {term}.mean(axis=0)"


def _terms(site: Site) -> Iterator[tuple[str, Form, float]]:
    """Yield the numbers at hand, and the entries such as ``y[i]``, with how likely each is."""
    indices = {
        node.slice.id: None
        for node in site.row
        if isinstance(node, ast.Subscript)
        and isinstance(node.slice, ast.Name)
        and node.slice.id in site.scope
    }
    loops = [node for node in site.loops if isinstance(node, ast.For)]
    counters = [node for loop in loops[:1] for node in ast.walk(loop.target)]
    names = [getattr(node, "id", "") for node in counters]
    indices |= {name: None for name in names if site.scope.get(name) == ("int", ())}
    for name, form in site.scope.items():
        if not form.is_number:
            continue
        bonus = _UNUSED * site.is_unused(name)
        if name not in indices:
            yield name, form, bonus
        for index in indices if len(form.shape) == 1 else ():
            its = site.scope[index]
            if not its.shape:
                yield f"{name}[{index}]", Form(form.kind), bonus - 0.2
            elif site.form.shape:
                yield f"{name}[{index}]", Form(form.kind, site.form.shape[-1:]), bonus - 0.2
