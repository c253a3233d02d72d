"""Running edited code within a limit that is counted in work, and so is the same everywhere."""

import copy
import json
import random
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from svmkit.grading.check import wire
from svmkit.grading.check.finder.fuel import Fuel, Prices, Spent, burning
from svmkit.grading.check.finder.program import FILENAME, Change, Program

MAX_OUTPUT = 60_000  # characters of JSON
_SETTING_UP = 20
_FIXED = (float, int, str)
_RARELY = 100  # visits to a row
_CHARACTERS_PER_UNIT = 5  # compiling this many takes about as long as running a line


class _Repeat(BaseException):
    """Ends a run whose edited formula has a value that the rest has been run on already."""


class Run(NamedTuple):
    """How a run went. Its output is JSON, and is empty if nothing usable was returned."""

    output: str
    work: int


class Memory:
    """How often the unedited program comes to each row, and what edits of it have given."""

    def __init__(self, visits: Mapping[int, int]) -> None:
        self.visits = visits
        self.rare_rows = {row for row, count in visits.items() if count <= _RARELY}
        #: By the place and the value of a formula that is reached once.
        self.outputs: dict[object, str] = {}


def run(
    program: Program,
    changes: Sequence[Change],
    args: Sequence[Any],
    limit: int,
    prices: Prices,
    memory: Memory | None = None,
) -> Run:
    """Run a program with some changes. Runs on the same arguments may share a `memory`."""
    fuel, memory = Fuel(int(limit / prices.of_a_round)), memory or Memory({})
    keys: list[object] = []

    def noted(value: Any) -> Any:
        is_array = type(value) is np.ndarray or type(value).__module__ == "cvxopt.base"
        if is_array and (array := np.asarray(value)).dtype != object:
            keys.append((gap, type(value), array.dtype, array.shape, array.tobytes()))
        elif isinstance(value, float):
            keys.append((gap, type(value), value))
        if keys and keys[0] in memory.outputs:
            raise _Repeat
        return value

    if b"rand" in program.source:
        seed()
    # Compiling takes longer than running. So if only one formula changes, only that is compiled.
    gap = program.formula_around(changes, memory.rare_rows)
    compiled = program.changed(changes, *gap or ())
    source, extra, rest = program.with_gaps if gap else compiled, fuel.names, prices.of_the_rest
    try:
        if gap:
            text = burning(compiled) if b"for " in compiled or b"lambda" in compiled else compiled
            extra |= {"_gap": program.row_at(gap[0]), "_formula": compile(text, FILENAME, "eval")}
            extra["_noted"] = noted if memory.visits[extra["_gap"]] == 1 else lambda value: value
        function = program.define(source, burns=True, **extra)[program.name]
        output = fuel.call(lambda: as_output(function(*own_copies(args))))
    except (Exception, Spent, SystemExit):  # the edit may not even be Python
        output, rest = "", rest / 3
    except _Repeat:
        output, rest = memory.outputs[keys[0]], 0
    if len(keys) == 1:
        memory.outputs[keys[0]] = output
    work = _SETTING_UP + len(compiled) / _CHARACTERS_PER_UNIT + rest
    return Run(output, int(work + fuel.burnt * prices.of_a_round))


def own_copies(args: Sequence[Any]) -> list[Any]:
    """Return the arguments for one call, which may change them."""
    return [
        a.copy() if isinstance(a, np.ndarray) else a if isinstance(a, _FIXED) else copy.deepcopy(a)
        for a in args
    ]


def seed() -> None:
    """Seed the global generators, as they are before every call of an answer."""
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002


def as_output(value: Any) -> str:
    """Return a value as JSON, or nothing if it is too long to be an answer."""
    output = json.dumps(wire.encode(value, limit=MAX_OUTPUT))
    return output if len(output) <= MAX_OUTPUT else ""


def from_output(output: str) -> Any:
    """Return the value that `as_output` was given."""
    return wire.checked(json.loads(output))
