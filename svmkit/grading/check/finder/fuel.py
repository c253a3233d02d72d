"""Bringing edited code to an end without tracing it, which would make it up to eight times slower.

Each round of a loop, and each call of a student's function, burns one unit of fuel.
"""

import itertools
import operator
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, NoReturn, TypeVar

from svmkit.grading import host

T = TypeVar("T")
_MOST_CALLS = 500_000
_DEAREST_ROUND = 25  # work beyond this is taken to be a library's, which more rounds do not repeat
#: These rely on the layout of `ast.unparse`. Each operator binds more loosely than what follows it.
_BURNERS = [
    (re.compile(r" for [\w ,()*]+? in "), r"\g<0>_fuel > "),
    (re.compile(r"  while "), r"\g<0>0 if not _burn() else "),
    (re.compile(r"lambda(?<!\wlambda)(?: [\w ,*=]+)?: "), r"\g<0>0 if not _burn() else "),
    (re.compile(r"def \w+\(.*: #\d+\n( +)"), r"\g<0>_burn()\n\1"),
]


class Spent(BaseException):
    """Ends a run that has used its work."""


class Fuel:
    """What one run may burn."""

    def __init__(self, rounds: int) -> None:
        self._rounds, self._left = rounds, itertools.repeat(True, rounds)
        self._burning = itertools.chain(self._left, iter(_spent, None))
        #: For the namespace in which the code runs.
        self.names: dict[str, Any] = {"_fuel": self, "_burn": self._burning.__next__}

    def __gt__(self, items: Iterable[Any]) -> Iterator[Any]:
        return itertools.compress(items, self._burning)

    def call(self, function: Callable[[], T]) -> T:
        """Run the code. Where no time limit could end a library's loop, count its calls too."""
        if host.has_alarm():
            return function()
        calls, previous = Fuel(_MOST_CALLS).names["_burn"], sys.gettrace()
        sys.settrace(lambda *event: calls() and None)
        try:
            return function()
        finally:
            sys.settrace(previous)

    @property
    def burnt(self) -> int:
        return self._rounds - operator.length_hint(self._left)


class Prices(NamedTuple):
    """The work that a run is counted as."""

    of_a_round: float
    of_the_rest: float

    @classmethod
    def of(cls, work: int, rounds: int) -> "Prices":
        """Share out the work of a traced run among the rounds that the same run burns."""
        of_a_round = min(max(work / max(rounds, 1), 1), _DEAREST_ROUND)
        return cls(of_a_round, max(work - of_a_round * rounds, 0))


def burning(source: bytes) -> str:
    """Return the source with each loop and function made to burn fuel."""
    text = source.decode()
    for pattern, replacement in _BURNERS:
        text = pattern.sub(replacement, text)
    return text


def _spent() -> NoReturn:
    raise Spent
