"""A place that can be edited, with what a run showed of the values in and around it."""

import ast
import functools
import math
from collections import Counter, defaultdict
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from svmkit.grading.check.finder.edits.ranking import Place, surprise
from svmkit.grading.check.finder.program import LOOPS, Change, Line
from svmkit.grading.check.finder.watch import Watch

_ATOMS = (ast.Name, ast.Call, ast.Subscript, ast.Attribute, ast.List, ast.ListComp)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_HOLDERS = (ast.FunctionDef, ast.Lambda, *_COMPREHENSIONS, *LOOPS)


class Edit(NamedTuple):
    """One edit. Its cost is a first guess at how rare the slip is: 1 is common, and 6 is rare."""

    surprise: float  # see `ranking`
    cost: float
    kind: str  # a key of `words.SLIPS`
    place: Place
    line: Line
    changes: tuple[Change, ...]
    also: tuple[Line, ...] = ()  # the other lines that it changes
    motif: object = ""  # what it does, if the same can be done to other expressions


class Form(NamedTuple):
    """What sort of value something is."""

    kind: str  # "float", "int", "bool", or the name of a type that is not a number or an array
    shape: tuple[int, ...] = ()

    @property
    def is_number(self) -> bool:
        return self.kind in ("float", "int")

    @classmethod
    def of(cls, value: Any) -> "Form":
        if isinstance(value, np.ndarray | np.generic):
            kinds = {"f": "float", "c": "float", "i": "int", "u": "int", "b": "bool"}
            return cls(kinds.get(value.dtype.kind, "str"), value.shape)
        if isinstance(value, ModuleType):
            return cls("module")
        return cls("function" if callable(value) else type(value).__name__)


UNKNOWN = Form("unknown")


class Scene:
    """What all the sites of a program share. A right run, if any, reached `passing_rows`."""

    def __init__(self, watch: Watch, passing_rows: set[int] | None) -> None:
        self.watch, self.program, self.passing_rows = watch, watch.program, passing_rows
        self.forms = {node: Form.of(value) for node, value in watch.values.items()}
        self.variables: dict[str, dict[str, Form]] = {}
        self.reads: Counter[tuple[str, str]] = Counter()
        for function, values in watch.variables_of.items():
            self.variables[function] = {name: Form.of(value) for name, value in values.items()}
        for node in self.program.nodes:
            if isinstance(node, ast.Constant):
                self.forms[node] = Form.of(node.value)
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                function = self.program.line(node).function
                self.reads[function, node.id] += 1
                if node in self.forms:
                    self.variables.setdefault(function, {}).setdefault(node.id, self.forms[node])
        names = [node for node in self.program.nodes if isinstance(node, ast.Name)]
        self.assigned = {node.id for node in names if isinstance(node.ctx, ast.Store)}
        self.bindings = functools.cache(_bindings)
        self.rows: dict[int, list[Any]] = defaultdict(list)
        for node in self.program.nodes:
            self.rows[getattr(node, "lineno", 0)].append(node)
        self.scope, self.row_place = functools.cache(self._scope), functools.cache(self._row_place)

    def may_edit(self, node: Any) -> bool:
        """Leave alone what did not run, what only prints, and a library's settings."""
        for outer in (node, *self.program.around(node)):
            match outer:
                case ast.JoinedStr() | ast.Raise() | ast.Assert() | ast.Call(ast.Name("print")):
                    return False
                case ast.Assign([ast.Subscript(ast.Attribute(owner)) | ast.Attribute(owner)]):
                    if self.forms.get(owner, UNKNOWN).kind == "module":
                        return False
                case ast.FunctionDef() if outer is not node:
                    # A statement that never ran may belong in the block just above it.
                    rows = range(node.lineno - isinstance(node, ast.stmt), node.lineno + 1)
                    return any(self.watch.visits[row] or row == outer.lineno for row in rows)
        return isinstance(node, ast.expr | ast.FunctionDef)

    @functools.cached_property
    def fills_in_turns(self) -> bool:
        """Whether some loop adds two items to one list in each round."""
        for loop in self.program.nodes:
            calls = (
                [getattr(s, "value", None) for s in loop.body] if isinstance(loop, LOOPS) else []
            )
            names = [self.program.text(c.func) for c in calls if isinstance(c, ast.Call)]
            if any(name.endswith(".append") and names.count(name) == 2 for name in names):
                return True
        return False

    @functools.cached_property
    def refinements(self) -> set[tuple[str, str]]:
        """Each variable that is clipped, with the name that the clipped value is given."""
        found = set()
        for node in self.program.nodes:
            match node:
                case ast.Assign([ast.Name(new)], ast.Call(function, args)):
                    if self.program.text(function).endswith(("min", "max", "clip", "imum")):
                        names = (n for arg in args for n in ast.walk(arg))
                        found |= {(n.id, new) for n in names if isinstance(n, ast.Name)}
        return found

    @functools.cached_property
    def only_compared(self) -> set[str]:
        """The arguments that are never used but as one side of a comparison."""
        names = [n for n in self.program.nodes if isinstance(n, ast.Name)]
        other = {n.id for n in names if not isinstance(self.program.parent[n], ast.Compare)}
        return {n.id for n in names if not n.id.startswith("tol")} - other

    def _row_place(self, row: int) -> Place:
        watch, passing, program = self.watch, self.passing_rows, self.program
        features: dict[str, float] = {
            "lateness": row / len(program.rows),
            "length of the line": math.log(len(program.rows[row - 1].strip()) / 40),
            "raised": not watch.output and row == watch.raised_at,
            "only when failing": passing is not None and row not in passing,
            "in a helper": program.line_of_row(row).function != program.name,
        }
        return Place.of(features)

    def _scope(self, holders: tuple[ast.AST, ...], row: int, function: str) -> dict[str, Form]:
        names: dict[str, None] = {}
        for outer in holders:
            if not isinstance(outer, LOOPS):
                for name, since, loop in self.bindings(outer):
                    if since < row and (loop is None or loop in holders):
                        names[name] = None
        forms = self.variables.get(function, {})
        return {name: forms[name] for name in names if name in forms and name != "_"}


class Site:
    """One expression or statement."""

    def __init__(self, scene: Scene, node: Any) -> None:
        self.scene, self.program, self.node = scene, scene.program, node
        self.around = [node, *self.program.around(node)]
        self.parent = self.around[1]
        self.statement = next(outer for outer in self.around if isinstance(outer, ast.stmt))
        self.loops = [outer for outer in self.around[1:] if isinstance(outer, LOOPS)]
        self.line = self.program.line(node)
        self.form = self.form_of(node)
        self.source = self.program.text(node)

    @functools.cached_property
    def _place(self) -> Place:
        return self.place("changing")

    def place(self, family: str) -> Place:
        """Describe this site, for the edits that are "changing" it or "wrapping" it."""
        sorts = type(self.node).__name__, _sort(self.parent), _sort(self.statement), self.form.kind
        depth = sum([isinstance(outer, ast.expr) for outer in self.around[1:]])
        counts = min(len(self.form.shape), 2), min(depth, 4), min(len(self.loops), 2)
        syntax = _syntax(family, sorts, counts, self.is_assigned(self.source))
        return syntax.with_(self.scene.row_place(self.node.lineno))

    def form_of(self, node: ast.AST) -> Form:
        return self.scene.forms.get(node, UNKNOWN)

    def text(self, node: ast.AST) -> str:
        """Return an expression's source, in brackets if an operator could take it apart."""
        text = self.program.text(node)
        return text if isinstance(node, _ATOMS) else f"({text})"

    def becomes(self, cost: float, kind: str, text: str, node: ast.AST | None = None) -> Edit:
        """Return the edit that puts an expression in place of this one, or of `node`."""
        return self.splice(cost, kind, (*self.program.span(node or self.node), f"({text})"))

    def splice(self, cost: float, kind: str, *changes: Change) -> Edit:
        """Return the edit that makes these changes to the source."""
        return Edit(surprise(cost, kind, self._place), cost, kind, self._place, self.line, changes)

    def exchange(self, cost: float, kind: str, a: ast.AST, b: ast.AST) -> Edit:
        """Return the edit that makes two expressions change places."""
        span = self.program.span
        return self.splice(cost, kind, (*span(a), self.text(b)), (*span(b), self.text(a)))

    def is_unused(self, name: str) -> bool:
        """Tell whether a variable is never read, which suggests that it is missing somewhere."""
        return not self.scene.reads[self.line.function, name] and name != "_"

    def is_assigned(self, name: str) -> bool:
        """Tell whether a name is a variable that the code makes, and not an argument."""
        return name in self.scene.assigned

    @functools.cached_property
    def scope(self) -> dict[str, Form]:
        """The variables that have a value here."""
        holders = [self.node] * isinstance(self.node, LOOPS)
        holders += [outer for outer in self.around[1:] if isinstance(outer, _HOLDERS)]
        return self.scene.scope(tuple(holders), self.node.lineno, self.line.function)

    @functools.cached_property
    def row(self) -> list[Any]:
        """The nodes on this line."""
        return self.scene.rows[self.node.lineno]

    @functools.cached_property
    def sizes(self) -> list[str]:
        """An expression for each different length among the arrays in scope."""
        found: dict[int, str] = {}
        for name, form in self.scope.items():
            for axis, length in enumerate(form.shape):
                found.setdefault(length, f"{name}.shape[{axis}]")
        return list(found.values())


@functools.lru_cache(maxsize=4096)
def _syntax(family: str, sorts: tuple[str, ...], counts: tuple[int, ...], is_own: bool) -> Place:
    (node, parent, statement, kind), (rank, depth, loops) = sorts, counts
    features = [node, f"under {parent}", f"in {statement}", f"a {kind}", f"of rank {rank}"]
    features += [f"at depth {depth}", *["a variable of the code's own"] * is_own]
    return Place.of({f"{family} {name}": 1 for name in features} | {f"in {loops} loops": 1})


def _sort(node: ast.AST) -> str:
    """A formula is as likely to be wrong whether it is stored or returned."""
    return "Assign" if isinstance(node, ast.Return) else type(node).__name__


def _bindings(scope: Any) -> list[tuple[str, int, ast.AST | None]]:
    """Return the names that a scope binds, each with its row and any loop that it counts."""
    if isinstance(scope, _COMPREHENSIONS):
        targets = [node for part in scope.generators for node in ast.walk(part.target)]
        return [(node.id, 0, None) for node in targets if isinstance(node, ast.Name)]
    found: list[tuple[str, int, ast.AST | None]] = [(a.arg, 0, None) for a in scope.args.args]
    for node in ast.walk(scope):
        if isinstance(node, ast.Assign | ast.For | ast.AnnAssign | ast.NamedExpr):
            loop = node if isinstance(node, ast.For) else None
            found += [
                (name.id, node.lineno, loop)
                for target in (node.targets if isinstance(node, ast.Assign) else [node.target])
                for name in ast.walk(target)
                if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store)
            ]
    return found
