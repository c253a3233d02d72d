"""The simplest kind of problem: one call, with one right result."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


class Case(NamedTuple):
    """The arguments of one call, and what it should return."""

    args: tuple[Any, ...]
    expected: Any


def pure(function: F) -> F:
    """Mark a function that answers call as having no memory, so its replies can be reused."""
    vars(function)["is_pure"] = True
    return function
