"""Edits of names, constants and indices."""

import ast
import difflib
import functools
from collections.abc import Iterator

from svmkit.grading.check.finder.edits.site import UNKNOWN, Edit, Form, Site

_ENDLESS = ("c_", "r_", "s_", "index_exp", "mgrid", "ogrid")
_TOLERANCES = (1e-4, 1e-6, 1e-8, 1e-12, 0.0)


def edits(site: Site) -> Iterator[Edit]:
    """Yield the edits of an expression that is a name, a constant or a part of something."""
    match site.node:
        case ast.Name(name, ctx):
            yield from _name(site, name, is_read=isinstance(ctx, ast.Load))
        case ast.Constant(bool(value)):
            yield site.becomes(2, "constant", str(not value))
        case ast.Constant(int(value) | float(value)):
            yield from _number(site, value)
        case ast.Constant(str(value)):
            constants = [
                node.value for node in site.program.nodes if isinstance(node, ast.Constant)
            ]
            for other in dict.fromkeys(c for c in constants if isinstance(c, str) and c != value):
                yield site.becomes(3, "constant", repr(other))
            if isinstance(site.parent, ast.Call) and value.isspace():
                yield site.becomes(2, "argument", "None")
        case ast.Attribute(owner, "T", ast.Load()):
            yield site.becomes(1.2, "transpose", site.text(owner))
        case ast.Attribute(owner, "size"):
            yield site.becomes(2, "size", f"len({site.text(owner)})")
        case ast.Attribute(_, "inf"):
            yield site.becomes(3, "constant", "0")
        case ast.Subscript():
            yield from _subscript(site, site.node)
        case ast.Tuple(parts, ast.Load()) if all(isinstance(part, ast.Name) for part in parts):
            yield from _longer_key(site, [site.program.text(part) for part in parts])
        case ast.Slice():
            yield from _slice(site, site.node)


def _longer_key(site: Site, parts: list[str]) -> Iterator[Edit]:
    """A tuple under which a result is remembered may lack one of the things that decide it."""
    if parts and isinstance(site.parent, ast.Assign | ast.Compare):
        for name, form in site.scope.items():
            if name not in parts and form.kind in ("int", "float", "str") and not form.shape:
                yield site.becomes(2.5, "key", ", ".join([*parts, name]))


def _name(site: Site, name: str, *, is_read: bool) -> Iterator[Edit]:
    form = site.form if is_read else site.scope.get(name, UNKNOWN)
    is_called = isinstance(site.parent, ast.Call) and site.parent.func is site.node
    if form.kind in ("module", "function") or is_called or (not is_read and form is UNKNOWN):
        return
    row = [node for node in site.row if isinstance(node, ast.Name)]
    same = [node for node in row if node.id == name]
    is_foreign = name not in site.scope
    for other, its_form in site.scope.items():
        if other == name or (cost := _unlikeness(form, its_form)) is None:
            continue
        # A list that is put into itself has no end, and NumPy would fill the memory with it.
        if is_read and its_form.kind == "list" and _is_filled_by(site.statement, other):
            continue
        cost += 2.3 - 1.3 * site.is_unused(other) - is_foreign - 0.6 * _similarity(name, other)
        kind = "outside name" if is_foreign and name in site.program.names else "name"
        if is_read and (name, other) in site.scene.refinements and its_form == form:
            cost, kind = min(cost, 1.2), "earlier value"
        yield site.becomes(cost + (not is_read), kind, other)
        if its_form == form and same and same[0] is site.node:
            changes = [(*site.program.span(node), other) for node in same]
            if len(same) > 1:
                yield site.splice(cost + 0.7, kind, *changes)
            if others := [(*site.program.span(node), name) for node in row if node.id == other]:
                yield site.splice(cost + 0.2, "order", *sorted(changes + others))
    if is_read:
        yield from _first_value(site, name, same)
    if is_read and form.is_number and len(form.shape) == 1:
        yield site.becomes(4, "name", f"_np.ones(len({name}))")
    if is_read and form.is_number and not form.shape:
        for constant in "01":
            yield site.becomes(4.2, "name", constant)
        if form.kind == "int":
            yield from (site.becomes(3.6, "size", size) for size in site.sizes)


def _is_filled_by(statement: ast.stmt, name: str) -> bool:
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(id=filled)))):
            return filled == name
        case ast.Assign([ast.Subscript(ast.Name(id=filled))]) | ast.AugAssign(ast.Name(id=filled)):
            return filled == name
    return False


def _first_value(site: Site, name: str, same: list[ast.Name]) -> Iterator[Edit]:
    """Read what a variable held before it was first overwritten: here, or all over the line."""
    function = next((node for node in site.around if isinstance(node, ast.FunctionDef)), None)
    if function is None or name not in site.scope:
        return
    rows = sorted({row for bound, row, _ in site.scene.bindings(function) if bound == name})
    end = max([site.node.lineno - 1, *(n.end_lineno or 0 for n in site.loops)])
    if len(rows) > 1 and rows[1] <= end:
        # The outermost statement that overwrites it, so that a loop sees the same value each time.
        before = next(node for node in function.body if (node.end_lineno or 0) >= rows[1])
        if before.lineno > rows[0]:
            kept = site.program.added(before, f"_first = {name}")
            reads = [node for node in same if isinstance(node.ctx, ast.Load)]
            later = [n for n in ast.walk(function) if getattr(n, "id", "") == name]
            later = [n for n in later if getattr(n, "lineno", 0) > before.lineno]
            for changed in [[site.node], *[reads] * (len(reads) > 1 and reads[0] is site.node)]:
                changes = ((*site.program.span(node), "_first") for node in changed)
                edit = site.splice(2.8, "overwritten", kept, *changes)
                if isinstance(before, ast.Assign) and {*later} == {*changed}:
                    # Nothing reads the new value any more, so it is the overwriting that is amiss.
                    edit = edit._replace(kind="extra step", line=site.program.line(before))
                yield edit


def _unlikeness(form: Form, other: Form) -> float | None:
    """Return what it costs to take one sort of value for another, or None if nobody would."""
    if other.kind in ("module", "function"):
        return None
    if form in (other, UNKNOWN):
        return 0
    if form.is_number and other.is_number and len(form.shape) == len(other.shape):
        return 0.8 if form.kind == other.kind else 1.6
    sequences = ("list", "tuple", "set", "range")
    if all(f.shape or f.kind in sequences for f in (form, other)):
        return 2.5
    return None


@functools.lru_cache(maxsize=1024)
def _similarity(name: str, other: str) -> float:
    if len(name) == len(other) == 1:
        return float(abs(ord(name.lower()) - ord(other.lower())) <= 1)
    return difflib.SequenceMatcher(None, name.lower(), other.lower()).ratio()


def _number(site: Site, value: float) -> Iterator[Edit]:
    parent, kind = site.parent, "constant"
    if isinstance(parent, ast.UnaryOp):
        parent = site.program.parent[parent]
    is_power = isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Pow)
    is_index = isinstance(parent, ast.Subscript | ast.Slice)
    if isinstance(parent, ast.keyword) and parent.arg == "axis":
        for axis in {0, 1, 2, -1, None} - {value}:
            yield site.becomes(1 if axis in (0, 1) else 1.9, "axis", str(axis))
        return
    if 0 < value < 0.02:
        yield from (site.becomes(2.4, "tolerance", str(t)) for t in _TOLERANCES if t != value)
    elif value >= 5 and isinstance(value, int) and not is_power:
        yield site.becomes(2.4, "limit", str(max(10 * value, 10_000)))
    else:
        kind = "power" if is_power else "index" if is_index else kind
        for other in dict.fromkeys([value + 1, value - 1, 0, 1, 2, -1, *[0.5] * (not is_index)]):
            if other != value:
                yield site.becomes(2 if abs(other - value) <= 1 else 2.8, kind, str(other))
    if is_index:
        return
    if value in (0, 1) and isinstance(parent, ast.Call) and "max" in site.program.text(parent.func):
        yield site.becomes(2.2, "zero division" if not value else "constant", "1e-12")
    if value in (2, 0.5) and isinstance(parent, ast.BinOp) and not is_power:
        yield site.becomes(2.8, "power", str(value**0.5))
    if isinstance(value, int) and isinstance(parent, ast.List | ast.Call):
        yield site.becomes(2.2, "dtype", str(float(value)))
    if isinstance(parent, ast.Assign | ast.Call | ast.Tuple | ast.IfExp):
        yield from (site.becomes(3, "start", f"{sign}_np.inf") for sign in "+-")
    for name, form in site.scope.items():
        if form.is_number and not form.shape:
            yield site.becomes(3.2 - 2 * site.is_unused(name), "fixed number", name)
    if isinstance(value, int) and value > 1 and not is_power:
        yield from (site.becomes(3.2, "fixed number", size) for size in site.sizes)


def _subscript(site: Site, node: ast.Subscript) -> Iterator[Edit]:
    whole, text = site.text(node.value), site.program.text
    parts = [text(part) for part in getattr(node.slice, "elts", [node.slice])]
    dimensions = len(site.form_of(node.value).shape)

    def indexed(cost: float, kind: str, *indices: str) -> Edit:
        return site.splice(cost, kind, (*site.program.span(node.slice), ", ".join(indices)))

    # `np.c_` and its like give an item for every index, so a loop over one would never end.
    if isinstance(node.ctx, ast.Load) and getattr(node.value, "attr", whole) not in _ENDLESS:
        is_reshape = "None" in parts or "np.newaxis" in parts
        yield site.becomes(2.2, "shape" if is_reshape else "selection", whole)
        yield from _unselected(site, node)
    if len(parts) == 1 and dimensions > 1:
        yield indexed(1.5, "rows", ":", parts[0])
        yield indexed(3, "index", parts[0], parts[0])
        if site.form_of(node.slice).shape:
            yield indexed(3, "selection", f"_np.ix_({parts[0]}, {parts[0]})")
    elif len(parts) > 1:
        if isinstance(node.ctx, ast.Store) and parts[0] == ":":  # one row was meant
            for loop in (loop for loop in site.loops[:1] if isinstance(loop, ast.For)):
                counter = getattr(loop.target, "elts", [loop.target])[0]
                yield indexed(1.5, "index", text(counter), *parts[1:])
        for index in range(len(parts) - 1):
            swapped = [*parts[:index], parts[index + 1], parts[index], *parts[index + 2 :]]
            yield indexed(1.4, "rows", *swapped)
        forms = map(site.form_of, getattr(node.slice, "elts", []))
        if all(form.shape or form.kind == "list" for form in forms):
            cost = 0.5 if len({*parts}) == 1 else 2  # as in K[S, S], which is only a diagonal
            yield indexed(cost, "selection", f"_np.ix_({', '.join(parts)})")


def _unselected(site: Site, node: ast.Subscript) -> Iterator[Edit]:
    """Use all the entries wherever a line selects some with one mask or list."""
    if not isinstance(mask := node.slice, ast.Name) or not site.form_of(mask).shape:
        return
    uses = [
        part
        for other in site.row
        if isinstance(other, ast.Subscript) and isinstance(other.ctx, ast.Load)
        for part in getattr(other.slice, "elts", [other.slice])
        if getattr(part, "id", "") == mask.id
    ]
    if len(uses) > 1:
        changes = sorted((*site.program.span(use), ":") for use in uses)
        for kept in range(min(len(uses) - 1, 3)):  # the first few may choose the rows
            yield site.splice(2 + 0.4 * kept, "selection", *changes[kept:])


def _slice(site: Site, node: ast.Slice) -> Iterator[Edit]:
    low, high, step = (site.text(n) if n else "" for n in (node.lower, node.upper, node.step))
    others = {":": 3.0}
    if step:
        others[f"{low}:{high}"] = 2
    elif low and high:
        others |= {f"{low}:": 3, f":{high}": 3, f"{low}:{low} + {high}": 2}
    elif high:
        others |= {f"{high}:": 2, f"-{high}:": 2, f":-{high} - 1:-1": 2, "1:" + high: 3}
        others |= {f"1:{high} + 1": 3, high: 2.5}
    elif low:
        others |= {f":{low}": 2, f":-{low}": 2, f":{low} - 1:-1": 2.2, low: 2.5, f"{low}:-1": 3}
    else:
        others = {"::-1": 3, "1:": 4, ":-1": 4}
    for text, cost in others.items():
        yield site.splice(cost, "slice", (*site.program.span(node), text))
