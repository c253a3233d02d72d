"""Telling the marker that a function which answers call has no memory."""

from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


def pure(function: F) -> F:
    """Let one reply of the function serve everybody in a class who asks the same question."""
    vars(function)["is_pure"] = True
    return function
