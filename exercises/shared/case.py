"""The simplest kind of problem: one call, with one right result."""

from typing import Any, NamedTuple


class Case(NamedTuple):
    """The arguments of one call, and what it should return."""

    args: tuple[Any, ...]
    expected: Any
