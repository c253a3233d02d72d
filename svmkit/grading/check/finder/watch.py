"""One run of a program, with every value that it computes in view."""

import ast
import contextlib
import copy
from collections import Counter
from collections.abc import Iterator, Sequence
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from svmkit.grading.check.finder.program import Change, Line, Program
from svmkit.grading.check.finder.running import as_output, seed
from svmkit.grading.check.finder.tracing import Meter
from svmkit.grading.check.finder.traps import origin, shared_item, trap

MAX_LOOKS = 60  # at each expression; a slip that shows at all shows early
MAX_STEPS = 30
LONG_WORK = 200_000
_NOT_VALUES = (ast.Slice, ast.Starred, ast.Tuple, ast.Yield, ast.YieldFrom, ast.Lambda)
_ELEMENTWISE = (ast.Add, ast.Sub, ast.Mult, ast.Div)


class Observation(NamedTuple):
    """Something odd. `words.OBSERVATIONS` has a sentence for each kind, which `details` fill in."""

    kind: str
    line: Line | None
    details: tuple[str, ...] = ()


class Watch(Meter):
    """Runs a program once, and keeps what it saw."""

    def __init__(self, program: Program, args: Sequence[Any], limit: int) -> None:
        super().__init__(limit)
        self.program = program
        self.values: dict[ast.AST, Any] = {}  # the latest of each expression
        self.variables_of: dict[str, dict[str, Any]] = {}  # by the top-level definition's name
        self.raised_at = 0  # a row
        self.seen: dict[str, Observation] = {}  # the first of each kind
        self.steps: list[tuple[Line, str]] = []  # the result so far, each time a loop comes round
        #: For each two things that are compared or subtracted: whether they were always the same.
        self.alike: dict[ast.AST, tuple[ast.expr, ast.expr] | None] = {}
        self._looks: Counter[int] = Counter()
        self._loops = {n.lineno for n in program.nodes if isinstance(n, ast.For | ast.While)}
        self._result = _returned_name(program)
        self._changed_at = 0
        self._made: dict[str, ast.AST] = {}
        self._aliases: dict[str, tuple[ast.Name, Any]] = {}
        self._stale: dict[str, tuple[ast.AST, str]] = {}
        self._shared: list[tuple[ast.AST, Any, str]] = []
        seed()
        source = program.changed(self._hooks())
        function = program.define(source, _value=self._value, _stored=self._stored)[program.name]
        self.output = self.call(function, args)
        for node, item, before in self._shared:
            if repr(item) != before:
                self._note("shared", node, program.text(node))
        self.is_long = self.spent = self.work > limit
        self.whole_work = self.work
        if self.is_long:  # see the rest of it without looking at values, which is much quicker
            seed()
            rest = Meter(LONG_WORK)
            self.output = rest.call(program.define(program.source)[program.name], args)
            self.visits, self.whole_work, self.spent = rest.visits, rest.work, rest.work > LONG_WORK

    def on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        is_ours = frame.f_globals is globals() or frame.f_globals is trap.__globals__
        return None if is_ours else super().on_call(frame, event, argument)

    def on_line(self, frame: FrameType, event: str, argument: Any) -> Any:
        row = frame.f_lineno
        if event == "line" and row in self._loops:
            if self._changed_at and len(self.steps) < MAX_STEPS:
                self._step(frame)
        elif event == "exception" and not issubclass(argument[0], StopIteration | GeneratorExit):
            self.raised_at = row if argument[2].tb_next is None else self.raised_at or row
        elif event == "return" and self.visits[row] <= MAX_LOOKS:
            function = self.program.line_of_row(row).function
            self.variables_of.setdefault(function, {}).update(frame.f_locals)
        return super().on_line(frame, event, argument)

    def _hooks(self) -> Iterator[Change]:
        """Pass each expression through `_value`, and follow each assignment with `_stored`."""
        program = self.program
        for index, node in enumerate(program.nodes):  # a node comes before those inside it
            if isinstance(node, ast.expr) and _is_value(program, node):
                start, end = program.span(node)
                yield start, start, f"_value({index}, "
                yield end, end, ")"
        for index, node in enumerate(program.nodes):
            if isinstance(node, ast.Assign | ast.AugAssign) and node.col_offset:
                end = program.span(node)[1]
                yield end, end, f"; _stored({index})"

    def _value(self, index: int, value: Any) -> Any:
        node = self.program.nodes[index]
        self.values[node] = value
        self._looks[index] += 1
        if self._looks[index] <= MAX_LOOKS:
            with contextlib.suppress(Exception):  # the value may be anything
                self._look_at(node, value)
        return value

    def _stored(self, index: int) -> None:
        node = self.program.nodes[index]
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        for target in [t for whole in targets for t in getattr(whole, "elts", [whole])]:
            name = getattr(target.value if isinstance(target, ast.Subscript) else target, "id", "")
            if name == self._result:
                self._changed_at = node.lineno
        self._looks[index] += 1
        if self._looks[index] <= MAX_LOOKS:
            with contextlib.suppress(Exception):
                self._look_at_store(node, targets[0])

    def _note(self, kind: str, node: ast.AST, *details: object) -> None:
        line = self.program.line(node)
        self.seen.setdefault(kind, Observation(kind, line, tuple(map(str, details))))

    def _look_at(self, node: Any, value: Any) -> None:
        if isinstance(node, ast.Name) and node.id in self._stale:
            source, alias = self._stale[node.id]
            if value is self.values[source]:
                self._note("alias", source, alias, node.id)
        is_test = node is getattr(self.program.parent[node], "test", None)
        if not is_test and not isinstance(node, ast.BinOp | ast.Call | ast.Compare | ast.UnaryOp):
            return
        if kind := trap(self.program, node, self.values, self._made):
            place = origin(kind, node, self.values, self._made)
            self._note(kind, place, self.program.text(node), self.program.line(node).number)
        if (item := shared_item(node, value)) is not None:
            self._shared.append((node, item, repr(item)))
        match node:
            case (
                ast.Compare(a, _, [b])
                | ast.BinOp(a, ast.Sub(), b)
                | ast.Call(ast.Attribute(attr="array_equal" | "allclose"), [a, b, *_])
            ) if self.alike.get(node, True):
                is_same = a in self.values and np.array_equal(
                    self.values[a], self.values.get(b, ())
                )
                self.alike[node] = (a, b) if is_same else None
        if not isinstance(node, ast.BinOp | ast.Call):
            return
        if not _is_finite(value):
            inputs = [self.values.get(inner) for inner in ast.walk(node) if inner is not node]
            if all(map(_is_finite, inputs)) and "inf" not in self.program.text(node):
                self._note("not finite", node, "NaN" if np.isnan(value).any() else "infinity")
        if isinstance(node, ast.BinOp) and isinstance(node.op, _ELEMENTWISE):
            n = len(value)
            shapes = {np.shape(self.values.get(side, 0)): side for side in (node.left, node.right)}
            if n > 1 and shapes.keys() == {(n, 1), (n,)} and self._unmeant(node, shapes[n, 1]):
                self._note("broadcast", node, n)

    def _unmeant(self, node: ast.BinOp, column: ast.expr) -> bool:
        """A table is meant if the column is made on the spot, unless it is then summed up whole."""
        if not isinstance(column, ast.Subscript | ast.Call):
            return True
        outer = self.program.parent[node]
        reduces = isinstance(outer, ast.Call) and len(outer.args) == 1 and not outer.keywords
        return reduces and getattr(outer.func, "attr", "") in ("mean", "sum", "min", "max")

    def _look_at_store(self, node: ast.Assign | ast.AugAssign, target: ast.expr) -> None:
        value = self.values.get(node.value, getattr(node.value, "value", None))
        if isinstance(target, ast.Name) and isinstance(node, ast.Assign):
            self._made[target.id] = node
            self._aliases.pop(target.id, None)
            if isinstance(node.value, ast.Name) and isinstance(value, np.ndarray | list):
                self._aliases[target.id] = node.value, copy.copy(value)
            return
        for alias, (source, before) in self._aliases.items():
            if not np.array_equal(before, self.values[source]):
                written = getattr(getattr(target, "value", target), "id", "")
                other = source.id if written == alias else alias
                self._stale[other] = source, source.id if other == alias else alias
        if not isinstance(target, ast.Subscript):
            return
        array, given = self.values[target.value], np.asarray(value).ravel()
        name = self.program.text(target.value)
        made, number = self._made.get(name, node), self.program.line(node).number
        if array.dtype.kind in "iu" and given.dtype.kind == "f":
            if (cut := given[np.abs(given - given.round()) > 1e-6]).size:
                self._note("cut number", made, name, f"{cut[0]:.4g}", number)
        elif array.dtype.kind == given.dtype.kind == "U" and given.itemsize > array.itemsize:
            self._note("cut text", made, name, array.itemsize // 4, number)

    def _step(self, frame: FrameType) -> None:
        if frame.f_code.co_name == self.program.name:
            with contextlib.suppress(Exception):
                output = as_output(frame.f_locals[self._result or ""])
                if not self.steps or output != self.steps[-1][1]:
                    line = self.program.line_of_row(self._changed_at)
                    self.steps.append((line, output))
            self._changed_at = 0


def _is_value(program: Program, node: ast.expr) -> bool:
    """Tell whether an expression can be passed through a function and mean the same."""
    parent = program.parent[node]
    return not (
        isinstance(node, (*_NOT_VALUES, ast.Constant))
        or not isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        or (isinstance(parent, ast.Call) and node is parent.func)
        or any(isinstance(outer, ast.JoinedStr | ast.pattern) for outer in program.around(node))
    )


def _is_finite(value: Any) -> bool:
    is_float = isinstance(value, float) or (isinstance(value, np.ndarray) and value.dtype == float)
    return not is_float or bool(np.isfinite(value).all())


def _returned_name(program: Program) -> str | None:
    """Return the variable that the answer ends by returning, as a solver returns its iterate."""
    match program.tree.body[-1]:
        case ast.FunctionDef(body=[*_, ast.Return(ast.expr() as value)]):
            names = {n.id for n in ast.walk(value) if isinstance(n, ast.Name)}
            names -= {*program.names, "list"}
            return names.pop() if len(names) == 1 else None
    return None
