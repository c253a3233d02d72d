"""The text of each answer and of the helpers that it calls, found without running anything."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from svmkit.grading.grade import Listing

MAX_HELPERS = 8
MAX_CHARACTERS = 20_000

_START = re.compile(r"(?m)^(?=[^\s#)\]}])")
_DEFINES = re.compile(r"(?:def|class) +(\w+)|(\w+) *= *lambda\b")


def listings(cells: Mapping[str, str], tasks: Iterable[str]) -> Iterator[Listing]:
    """Yield each task's last definition, then those that it uses. `cells` are by their names."""
    defined = {
        name: (place, line, text)
        for place, source in cells.items()
        if "def " in source or "lambda" in source
        for name, line, text in definitions(source)
    }
    tasks = [*tasks]
    for task in tasks:
        used = [task] if task in defined else []
        for name in used:  # which grows
            place, line, text = defined[name]
            yield Listing(task, place, line, text[:MAX_CHARACTERS])
            called = dict.fromkeys(re.findall(r"\w+", text))
            used += [n for n in called if n in defined and n not in (*used, *tasks)]
            del used[1 + MAX_HELPERS :]


def definitions(source: str) -> Iterator[tuple[str, int, str]]:
    """Yield the name, the first line's number and the text of each top-level definition."""
    lines = source.split("\n")
    starts = [number for number, line in enumerate(lines, 1) if _START.match(line)]
    spans: list[Any] = [*zip(starts, [n - 1 for n in starts[1:]] + [len(lines)], strict=False)]
    if len(starts) > 1:  # some may be inside a string or a bracket
        with (
            warnings.catch_warnings(action="ignore"),
            suppress(SyntaxError, ValueError, RecursionError, MemoryError),  # a magic, or a slip
        ):
            spans = [(node.lineno, node.end_lineno) for node in ast.parse(source).body]
    for first, last in spans:
        if found := _DEFINES.match(lines[first - 1]):
            yield found[1] or found[2], first, "\n".join(lines[first - 1 : last]).rstrip()
