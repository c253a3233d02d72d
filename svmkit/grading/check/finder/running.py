"""Running edited code within a limit that is counted in work, and so is the same everywhere."""

import copy
import json
import random
import sys
from collections.abc import Callable, Mapping, Sequence
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from svmkit.grading.check import wire
from svmkit.grading.check.finder.program import FILENAME, Change, Program

MAX_OUTPUT = 60_000  # characters of JSON
_SETTING_UP = 20
_FEW_VARIABLES = 8
_RARELY = 30  # visits to a row
_CHARACTERS_PER_UNIT = 5  # compiling this many takes about as long as running a line


class Spent(BaseException):
    """Ends a run that has used its work."""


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


class Meter:
    """Counts one unit for each line of the student's that runs, and for each call of a function."""

    def __init__(self, limit: int) -> None:
        self.limit, self.work = limit, 0

    def on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        self.work += 1
        if frame.f_code.co_filename == FILENAME:
            return self.on_line
        self.work += frame.f_code.co_nlocals > _FEW_VARIABLES  # such a function is long, and slow
        if self.work > self.limit and not _is_importing(frame):
            raise Spent
        return None

    def on_line(self, frame: FrameType, event: str, argument: Any) -> Any:
        self.work += 1
        if self.work > self.limit:
            raise Spent
        return self.on_line

    def call(self, function: Callable[..., Any], args: Sequence[Any]) -> str:
        """Call a function on its own copy of the arguments, and return its output."""
        args = [a.copy() if isinstance(a, np.ndarray) else copy.deepcopy(a) for a in args]
        previous = sys.gettrace()
        sys.settrace(self.on_call)
        try:
            if _is_inert(value := function(*args)):
                sys.settrace(None)
            return as_output(value)
        except (Exception, Spent, SystemExit):
            return ""
        finally:
            sys.settrace(previous)


def run(
    program: Program,
    changes: Sequence[Change],
    args: Sequence[Any],
    limit: int,
    memory: Memory | None = None,
) -> Run:
    """Run a program with some changes. Runs on the same arguments may share a `memory`."""
    meter, memory = Meter(limit), memory or Memory({})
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
    # Compiling takes longer than running. So if only one formula changes, the rest of the program
    # is compiled once for all of its edits, with a gap where the formula stands.
    if gap := program.formula_around(changes, memory.rare_rows):
        value = "eval(_formula, globals() | locals())"
        is_once = memory.visits[program.row_at(gap[0])] == 1
        source = program.changed([(*gap, f"_noted({value})" if is_once else value)])
        compiled = formula = program.changed(changes, *gap)
    else:
        compiled = source = program.changed(changes)
    try:
        extra = {"_formula": compile(formula, FILENAME, "eval"), "_noted": noted} if gap else {}
        output = meter.call(program.define(source, **extra)[program.name], args)
    except Exception:  # the edit is not Python, or broke a definition
        output = ""
    except _Repeat:
        output = memory.outputs[keys[0]]
    if len(keys) == 1:
        memory.outputs[keys[0]] = output
    return Run(output, _SETTING_UP + meter.work + len(compiled) // _CHARACTERS_PER_UNIT)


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


def _is_inert(value: Any) -> bool:
    """Tell whether a value can be written out without running any more of the student's code."""
    return all(
        isinstance(part, float | int) or (type(part) is np.ndarray and part.dtype != object)
        for part in (value if type(value) is tuple else [value])
    )


def _is_importing(frame: FrameType | None) -> bool:
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return frame is not None
