"""An answer and the helpers that it uses, as one text that can be edited and run."""

import __future__

import ast
import bisect
import contextlib
import copy
import functools
import inspect
import linecache
import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from types import CodeType, FunctionType
from typing import Any, NamedTuple

import numpy as np

from svmkit.grading.check.finder.fuel import burning

FILENAME = "<edited answer>"
MAX_CHARACTERS = 20_000
#: Code that names one of these may reach beyond its own variables, so it is never edited.
_OUTSIDE = {"open", "input", "os", "shutil", "subprocess", "pathlib", "Path", "save", "savetxt"}
LOOPS = (ast.For, ast.While)
_BLOCKS = (ast.If, *LOOPS)
_OUTSIDE.add("nnls")  # and SciPy's can end the process, if an edit leaves it an empty matrix
_MAGIC = re.compile(r"(?m)^( *)(%%?[a-z]|![a-z]).*")

#: Replace the bytes from a start to an end by a text.
Change = tuple[int, int, str]


class Line(NamedTuple):
    """A line as the student wrote it."""

    number: int
    code: str
    function: str


class Program:
    """Definitions with one statement to a row, and a blank row between them.

    Each row ends in a comment that holds its index in `lines`, and so takes it along when it moves.
    """

    def __init__(self, source: bytes, name: str, names: dict[str, Any], lines: list[Line]) -> None:
        self.source, self.name, self.names, self.lines = source, name, names, lines
        self.tree = ast.parse(source)
        self.rows = source.splitlines(keepends=True)
        self.starts = [0, 0, *np.cumsum([len(row) for row in self.rows]).tolist()]
        self.nodes: list[Any] = list(ast.walk(self.tree))
        self.parent: dict[ast.AST, Any] = {
            child: node for node in self.nodes for child in ast.iter_child_nodes(node)
        }
        self.exact_lines: dict[ast.AST, Line] = {}  # for statements that took several lines

    @classmethod
    def of(cls, function: Callable[..., Any], name: str) -> "Program | None":
        """Read a function's source, or return None if there is none that is safe to edit."""
        home = getattr(inspect.unwrap(function), "__globals__", {})
        if home.get(own_name := getattr(function, "__name__", "")) is function:
            name = own_name  # as after `bias = my_bias`
        found, names = {}, {}
        wanted = [(name, function)]
        for key, value in wanted:  # which grows as helpers are found
            if key in found or key in names:
                continue
            if definition := _definition(key, value, home):
                found[key] = definition
                used = [node.id for node in ast.walk(definition[0]) if isinstance(node, ast.Name)]
                wanted += [(other, home[other]) for other in used if other in home]
            else:
                names[key] = value
                if name in found and (definition := _constant(key, value, found[name][1])):
                    found[key] = definition
        if name not in found:
            return None
        rows, lines, exact = [], list[Line](), []
        for key, (node, text) in reversed(found.items()):
            tidy = [row for row in ast.unparse(node).split("\n") if row]
            first: dict[int, Line] = {}
            for old, new in zip(ast.walk(node), _walk_again(tidy), strict=True):
                number = getattr(old, "lineno", 0)
                exact.append(Line(number, text[number - 1].strip(), key))
                first.setdefault(getattr(new, "lineno", 0), exact[-1])
            for index, row in enumerate(tidy, 1):
                rows.append(f"{row} #{len(lines)}\n")
                lines.append(first.get(index) or lines[-1])
            rows.append("\n")
        source = "".join(rows).encode()
        if len(source) > MAX_CHARACTERS:
            return None
        program = cls(source, name, names, lines)
        nodes = [node for unit in program.tree.body for node in ast.walk(unit)]
        program.exact_lines = dict(zip(nodes, exact, strict=True))
        mentioned = {getattr(node, "id", None) or getattr(node, "attr", None) for node in nodes}
        return None if mentioned & _OUTSIDE else program

    def span(self, node: Any) -> tuple[int, int]:
        """Return where a node starts and ends in the source."""
        return (
            self.starts[node.lineno] + node.col_offset,
            self.starts[node.end_lineno] + node.end_col_offset,
        )

    def text(self, node: Any) -> str:
        """Return a node's source."""
        start, end = self.span(node)
        return self.source[start:end].decode()

    def line(self, node: Any) -> Line:
        """Return the student's line from which a node came."""
        return self.exact_lines.get(node) or self.line_of_row(node.lineno)

    def line_of_row(self, row: int) -> Line:
        """Return the student's line from which a row, counted from 1, came."""
        return self.lines[int(self.rows[row - 1].rpartition(b"#")[2])]

    def row_at(self, place: int) -> int:
        """Return the row that holds a place in the source."""
        return bisect.bisect(self.starts, place) - 1

    def around(self, node: ast.AST) -> Iterator[Any]:
        """Yield the nodes that contain a node, from the inside out."""
        while node in self.parent:
            node = self.parent[node]
            yield node

    def added(self, node: Any, statement: str, *, after: bool = False) -> Change:
        """Return the change that puts a new statement before one that is there, or after it."""
        place = self.starts[node.end_lineno + 1 if after else node.lineno]
        comment = self.rows[node.lineno - 1].rpartition(b"#")[2].decode()
        return place, place, f"{' ' * node.col_offset}{statement} #{comment}"

    def formula_around(
        self, changes: Sequence[Change], rows: Container[int]
    ) -> tuple[int, int] | None:
        """Return the span of the one formula, on one of `rows`, that holds all of these changes."""
        row = self.row_at(changes[0][0]) if changes else 0
        span = self._formulas.get(row) if row in rows else None
        return span if span and all(span[0] <= a and b <= span[1] for a, b, _ in changes) else None

    @functools.cached_property
    def with_gaps(self) -> bytes:
        """The source, in which the formula of the row `_gap` gives way to the code `_formula`."""
        changes = []
        for row, (start, end) in self._formulas.items():
            other = f"(_noted(eval(_formula, globals() | locals())) if _gap == {row} else ("
            changes += [(start, start, other), (end, end, "))")]
        return self.changed(changes)

    @functools.cached_property
    def _formulas(self) -> dict[int, tuple[int, int]]:
        """The expression of each statement that is not in an inner function or a class, by row."""
        return {
            node.lineno: self.span(formula)
            for node in self.nodes
            if (formula := _formula_of(node))
            if [type(outer) for outer in self.around(node) if not isinstance(outer, _BLOCKS)]
            == [ast.FunctionDef, ast.Module]
            if not re.search(":=|yield", self.text(formula))
        }

    def changed(self, changes: Iterable[Change], done: int = 0, last: int | None = None) -> bytes:
        """Return the source, or a part of it, with changes that do not overlap."""
        parts = []
        for start, end, text in sorted(changes, key=lambda change: change[:2]):
            parts += [self.source[done:start], text.encode()]
            done = end
        return b"".join([*parts, self.source[done:last]])

    def define(self, source: bytes, *, burns: bool = False, **extra: Any) -> dict[str, Any]:
        """Run the definitions in a namespace of their own, which leaves the student's as it is."""
        names = {key: _own_copy(value) for key, value in self.names.items()}
        names |= {"__name__": "__main__", "_np": np, **extra}
        if burns:  # its rows no longer count, and most of its definitions have been compiled before
            for unit in source.rstrip().split(b"\n\n"):
                exec(_compiled(unit, burns), names)
        else:
            exec(_compiled(source, burns), names)
        return names


def names_in(node: ast.AST, context: type) -> set[str]:
    """Return the names that a piece of code reads, or those that it stores to."""
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context)}


def assignments(node: ast.Assign) -> Iterable[tuple[ast.expr, ast.expr]]:
    """Pair each target of an assignment with its value."""
    match node:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
            return zip(targets, values, strict=False)
    return [(node.targets[0], node.value)]


@functools.lru_cache(maxsize=64)
def _compiled(source: bytes, burns: bool) -> CodeType:
    text = burning(source) if burns else source
    return compile(text, FILENAME, "exec", __future__.annotations.compiler_flag, True)


def _formula_of(node: ast.AST) -> ast.expr | None:
    match node:
        case ast.Assign() | ast.AugAssign() | ast.Return():
            return node.value
        case ast.If(formula) | ast.While(formula) | ast.For(_, formula):
            return formula
        case ast.Expr(ast.Call(_, [*_, formula])) if not isinstance(formula, ast.Starred):
            return formula
    return None


def _own_copy(value: Any) -> Any:
    if isinstance(value, list | dict | set | np.ndarray | np.random.Generator):
        with contextlib.suppress(Exception):
            return copy.deepcopy(value)
    return value


def _walk_again(rows: list[str]) -> Iterator[ast.AST]:
    return ast.walk(ast.parse("\n".join(rows)).body[0])


def _definition(name: str, value: Any, home: dict[str, Any]) -> tuple[ast.stmt, list[str]] | None:
    """Find the statement that defines a student's function or class, and the lines of its cell."""
    members = vars(value).values() if isinstance(value, type) else [value]
    functions = [inspect.unwrap(member) for member in members if callable(member)]
    own = [f for f in functions if isinstance(f, FunctionType) and f.__globals__ is home]
    if not own:
        return None
    code = own[0].__code__
    text = linecache.getlines(code.co_filename)
    for node in _statements("".join(text)):
        if node.lineno - len(getattr(node, "decorator_list", [])) > code.co_firstlineno:
            break
        if code.co_firstlineno <= (node.end_lineno or 0):
            targets = [getattr(target, "id", "") for target in getattr(node, "targets", [])]
            if name in (getattr(node, "name", ""), *targets):
                return _Tidy().visit(node), text
    return None


def _constant(name: str, value: Any, text: list[str]) -> tuple[ast.stmt, list[str]] | None:
    """Find where a number, such as a tolerance, is named in the answer's own cell."""
    for node in _statements("".join(text)) if isinstance(value, int | float) else ():
        match node:
            case ast.Assign([ast.Name(id=found)], ast.Constant(given)):
                if (found, given) == (name, value):
                    return node, text
    return None


@functools.lru_cache(maxsize=8)
def _statements(cell: str) -> list[ast.stmt]:
    try:
        return ast.parse(_MAGIC.sub(r"\1pass", cell)).body
    except SyntaxError:
        return []


class _Tidy(ast.NodeTransformer):
    """Drops what only costs time, and keeps a bare ``except`` from swallowing a limit."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        is_text = isinstance(node.value, ast.Constant)
        return ast.copy_location(ast.Pass(), node) if is_text else node

    def visit_arg(self, node: ast.arg) -> ast.AST:
        node.annotation = None
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)

    def visit_For(self, node: ast.For | ast.comprehension) -> ast.AST:
        if isinstance(either := node.iter, ast.BoolOp):  # `burning` needs brackets round it
            node.iter = ast.Subscript(ast.Tuple([either], ast.Load()), ast.Constant(0), ast.Load())
            ast.fix_missing_locations(ast.copy_location(node.iter, either))
        return self.generic_visit(node)

    visit_comprehension = visit_For

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        node.type = node.type or ast.copy_location(ast.Name("Exception", ast.Load()), node)
        return self.generic_visit(node)
