"""What passes between a check and the place where an answer runs."""

import functools
import json
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

MAX_TEXT = 600


@dataclass(frozen=True)
class Request:
    """One call of an answer."""

    name: str
    args: Any  # as `wire.encode` gives them
    seconds: float
    forbid: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()
    probe: dict[str, Any] | None = None  # a request to `finder.bench`, in place of the call

    @functools.cached_property
    def text(self) -> str:
        """The fields as JSON. A whole class is sent the same requests."""
        return json.dumps(vars(self))


class Kind(StrEnum):
    """What a reply says."""

    VALUE = "value"  # it returned; a statement returns None
    RAISED = "raised"
    INVALID = "invalid"  # what it returned is not plain data
    STOPPED = "stopped"  # the text is worded to follow "It"
    UNANSWERED = "unanswered"
    BORROWED = "borrowed"
    MISSING = "missing"  # there is no function of that name
    UNDEFINED = "undefined"  # nor is there, because its definition failed
    CALLBACK = "callback"  # it is calling a function that the check gave it, and waits


_KINDS = {kind.value: kind for kind in Kind}


@dataclass(frozen=True)
class Reply:
    """How a call or a statement went."""

    kind: Kind
    text: str = ""
    value: Any = None  # as `wire.encode` gives it
    where: str = ""  # the student's line that raised
    line: int = 0  # its number in its cell

    @classmethod
    def read(cls, message: dict[str, Any]) -> "Reply":
        """Rebuild a reply from a student's process, which may have sent anything."""
        match message:
            case {"kind": str(kind), "text": str(text), "value": value, "where": str(where)}:
                line = message.get("line", 0)
                if kind in _KINDS and type(line) is int and 0 <= line < 10**6:
                    return cls(_KINDS[kind], text[:MAX_TEXT], value, where[:MAX_TEXT], line)
        return NOT_PLAIN


NOT_PLAIN = Reply(Kind.INVALID, "something that is not plain data")

#: Runs a function that a check passed as an argument. It takes the value of a `Kind.CALLBACK`.
Callback = Callable[[Any], Reply]
Respond = Callable[[Request, Callback], Reply]
