"""Splitting a submission's cells into plain Python statements, so that each can fail alone."""

import ast
import functools
import re
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

from svmkit.grading.result import Cause, Skipped
from svmkit.grading.submission import magics
from svmkit.grading.submission.reading import MAX_CELL_CHARACTERS
from svmkit.grading.values import excerpt

# These run the rest of their cell as it stands, so its statements can still fail one by one.
_WRAPPING_MAGICS = ("time", "capture", "prun")
_MAX_WRAPPINGS = 10
# Magics that bring in code as an import does, and those that set the scene as a constant does.
_MAGIC_KINDS = dict.fromkeys(["run", "pylab", "load_ext"], "import") | dict.fromkeys(
    ["writefile", "file", "env", "set_env", "cd", "reset"], "definition"
)
_MAGIC_CALL = re.compile(r"get_ipython\(\)\.run_\w+_magic\(.(\w+)")
_PROMPT = re.compile(r"(?m)^In \[\d+\]: ")  # alas, also a valid annotation
_BLOCK_START = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
_BINDING = re.compile(r"try:|[\w\[\]\"'., ]+(:[^=\n]+)?=")
# Python's parser needs memory as the square of the length of a dotted name in an import.
_ENDLESS_NAME = re.compile(r"(?:\.[\s\\]*+\w++[\s\\]*+){500}")
_REPAIR_BUDGET = 5_000_000  # characters parsed again, over all the repairs of one submission
_SHORT_CELL = 2_000  # characters


@dataclass(frozen=True)
class Listing:
    """A cell as Python, line for line as the student wrote it. Tracebacks and `inspect` read it."""

    filename: str
    text: str
    count: int  # n in ``In[n]``, when all cells are run in order


@dataclass(frozen=True)
class Statement:
    """One top-level statement."""

    cell: int
    source: str
    kind: str  # "import", "definition" (a function, a class or a constant) or "other"
    listing: Listing
    line: int = 1
    is_output: bool = False  # an expression that ends its cell, and so becomes ``Out[n]``
    written: str = ""  # the first line as the student has it, if `source` is a translation

    @property
    def may_define(self) -> bool:
        """Whether it may bind a name that an answer relies on."""
        return self.kind != "other" or _BINDING.match(self.source) is not None

    def skipped(self, reason: str, cause: Cause = Cause.CODE) -> Skipped:
        """Return the note that says why it was left out."""
        return _skipped(self.cell, self.written or self.source, reason, cause)


def split(code: dict[int, str]) -> tuple[list[Statement], list[Skipped]]:
    """Return the statements of all the cells in order, and notes on what is not Python."""
    splitter = _Splitter()
    with warnings.catch_warnings(action="ignore"):
        statements = [s for cell, text in code.items() for s in splitter.cell(cell, text)]
    return statements, splitter.notes


def _skipped(cell: int, source: str, reason: str, cause: Cause = Cause.CODE) -> Skipped:
    return Skipped(cell, source.strip().partition("\n")[0][:100], excerpt(reason), cause)


class _Splitter:
    def __init__(self) -> None:
        self.notes: list[Skipped] = []
        self.budget = _REPAIR_BUDGET
        self.count = self.parts = 0

    def cell(self, number: int, text: str) -> Iterator[Statement]:
        self.count, self.parts = self.count + bool(text.strip()), 0
        if len(text) > MAX_CELL_CHARACTERS:
            reason = f"The cell has more than {MAX_CELL_CHARACTERS:,} characters."
            self.notes.append(_skipped(number, text, reason))
        else:
            yield from self._part(number, text)

    def _part(self, number: int, text: str, depth: int = 0) -> Iterator[Statement]:
        """Split a cell, or what a magic wraps."""
        if magic := magics.CELL_MAGIC.match(text):
            yield from self._cell_magic(number, text, magic, depth)
            return
        written = text.split("\n")
        lines = [magics.untimed(line) for line in magics.with_automagic(text).split("\n")]
        nodes = self._parse(number, lines)
        listing = self._listing(number, "\n".join(lines))
        encoded = [line.encode() for line in lines]  # the parser counts columns in bytes
        for node in nodes:
            if (inner := magics.exported_cell(node)) and depth < _MAX_WRAPPINGS:
                yield from self._part(number, inner, depth + 1)
                continue
            first = min(n.lineno for n in [node, *getattr(node, "decorator_list", [])])
            is_output = node is nodes[-1] and _is_shown(node, encoded)
            for source, kind in _sources(node, first, encoded, is_output):
                shown = written[first - 1] if source.startswith("get_ipython()") else ""
                yield Statement(number, source, kind, listing, first, is_output, shown)

    def _cell_magic(
        self, number: int, text: str, magic: re.Match[str], depth: int
    ) -> Iterator[Statement]:
        name, line, body = magic["name"], magic["line"].strip(), text[magic.end() + 1 :]
        above, shown = "\n" * magic[0].count("\n"), magic[0].rpartition("\n")[2]

        def call(source: str, kind: str) -> Statement:
            listing = Listing(f"<magic of cell {number}>", source, self.count)
            return Statement(number, f"get_ipython().{source}", kind, listing, written=shown)

        if name not in _WRAPPING_MAGICS or depth >= _MAX_WRAPPINGS:
            body = body.removesuffix("\n") + "\n"
            yield call(f"run_cell_magic{(name, line, body)!r}", _MAGIC_KINDS.get(name, "other"))
            return
        target = line.rpartition(" ")[2] if name == "capture" else ""
        if target.isidentifier():
            yield call(f"start_capture({target!r})", "definition")
        yield from self._part(number, f"{above}\n{body}", depth + 1)
        if target.isidentifier():
            yield call("end_capture()", "definition")

    def _listing(self, number: int, text: str) -> Listing:
        self.parts += 1
        part = f", part {self.parts}" if self.parts > 1 else ""
        return Listing(f"<cell {number}{part}>", text + "\n", self.count)

    def _parse(self, number: int, lines: list[str]) -> list[ast.stmt]:
        """Parse a cell, mending `lines` wherever the parser stops, until it no longer does.

        Asking the parser means that a ``%`` or ``!`` inside a string or a bracket is left alone.
        """
        tidy = False
        while True:
            text = "\n".join(lines)
            try:
                if "import" in text and _ENDLESS_NAME.search(text):
                    raise MemoryError
                if not tidy and _PROMPT.search(text):
                    raise SyntaxError
                return _parsed(text) if len(text) <= _SHORT_CELL else ast.parse(text).body
            except SyntaxError as error:
                if not tidy:
                    lines[:], tidy = magics.tidied(text).split("\n"), True
                    continue
                self.budget -= len(text) + 1000
                if self.budget > 0 and error.lineno:
                    self._repair(number, lines, min(error.lineno, len(lines)) - 1, error.msg)
                    if "\n".join(lines) != text:
                        continue
                reason = f"SyntaxError: {error.msg}"
            except (ValueError, RecursionError, MemoryError):
                reason = "Python cannot parse this cell."
            self.notes.append(_skipped(number, text, reason))
            return []

    def _repair(self, number: int, lines: list[str], at: int, message: str) -> None:
        if magics.translate(lines, at):
            return
        printing = re.fullmatch(r"(\s*)print\(.*\) *+(#.*)?", lines[at])
        if printing and message.startswith("f-string") and sys.version_info < (3, 12):
            # Later Pythons, Colab's among them, allow more in an f-string. No mark needs a print.
            self.notes.append(_skipped(number, lines[at], f"SyntaxError: {message}"))
            lines[at] = f"{printing[1]}pass"
            return
        # "expected an indented block after ... on line 3" points past the block at fault.
        if earlier := re.search(r"indented block.* on line (\d+)", message):
            at = int(earlier[1]) - 1
        elif message.startswith("expected 'except'"):
            at = max((i for i in range(at + 1) if lines[i].lstrip().startswith("try")), default=at)
        start = next((i for i in range(at, -1, -1) if _BLOCK_START.match(lines[i])), 0)
        if message == "unexpected indent" and not lines[start].rstrip().endswith(":"):
            start = start if re.match(r"(def|class)\b", lines[start]) else at
        end = next(
            (i for i in range(at + 1, len(lines)) if _BLOCK_START.match(lines[i])), len(lines)
        )
        reason = f"SyntaxError on line {at + 1} of the cell: {message}"
        self.notes.append(_skipped(number, "\n".join(lines[start:end]), reason))
        lines[start:end] = [""] * (end - start)


@functools.lru_cache(maxsize=64)  # most of a notebook's cells were given to the whole class
def _parsed(cell: str) -> list[ast.stmt]:
    return ast.parse(cell).body


def _sources(
    node: ast.stmt, first: int, lines: list[bytes], is_output: bool
) -> Iterator[tuple[str, str]]:
    """Yield a statement's text and kind. An import becomes one statement for each name."""
    match node:
        case ast.Pass():
            return
        case ast.Expr(ast.Constant(value)) if isinstance(value, str) or not is_output:
            return
        case ast.Import(names):
            for name in names:
                yield ast.unparse(ast.Import([name])), "import"
        case ast.ImportFrom(module, names, level):
            for name in names:
                yield ast.unparse(ast.ImportFrom(module, [name], level)), "import"
        case _:
            block = lines[first - 1 : node.end_lineno]
            if len(block) == 1:
                block = [block[0][node.col_offset : node.end_col_offset]]
            else:
                block[0], block[-1] = block[0][node.col_offset :], block[-1][: node.end_col_offset]
            source = b"\n".join(block).decode()
            magic = _MAGIC_CALL.match(source)
            yield source, _MAGIC_KINDS.get(magic[1], "other") if magic else _kind(node)


def _is_shown(node: ast.stmt, lines: list[bytes]) -> bool:
    rest = lines[(node.end_lineno or 1) - 1][node.end_col_offset :]
    return isinstance(node, ast.Expr) and not rest.lstrip().startswith(b";")


def _kind(node: ast.stmt) -> str:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return "definition"
    if isinstance(node, ast.Assign | ast.AnnAssign):
        computes = any(isinstance(n, ast.Call | ast.comprehension) for n in ast.walk(node))
        if isinstance(node.value, ast.Lambda) or not computes:
            return "definition"
    return "other"
