"""Running one task's check on one problem, and recording how it went."""

import contextlib
import functools
import itertools
import json
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from svmkit.grading import expect
from svmkit.grading.check import drawing, wire
from svmkit.grading.check.calls import describe
from svmkit.grading.check.messages import NOT_PLAIN, Kind, Reply, Request, Respond
from svmkit.grading.result import RULE, Outcome, Plot
from svmkit.grading.tasks import Task

# An answer chooses what it passes to a check's function, and that function runs unconfined.
MAX_CALLBACK_ITEMS = 5_000
_SHORT = 8_000  # characters, of a question whose reply is worth remembering


@dataclass
class Attempt:
    """An answer's performance on one problem."""

    outcome: Outcome = Outcome.PASSED
    message: str = ""
    error: str = ""  # what the answer raised
    where: str = ""  # the line that raised it
    line: int = 0  # its number in its cell
    called: bool = True  # False if the function's definition failed
    check_broke: bool = False  # the check itself raised something other than an assertion
    arguments: list[tuple[Any, ...]] = field(default_factory=list)  # one entry for each call
    returned: list[Any] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)
    compared: expect.Comparison | None = None  # the two values that differed

    @property
    def failed(self) -> bool:
        return self.outcome is not Outcome.PASSED


class _NoValue(BaseException):
    """Leaves a check whose answer returned nothing that it could look at."""


#: Gives the problems that were drawn beforehand for a task and a seed, if any. A browser sets it.
recorded: Callable[[Task, int], tuple[Any, ...] | None] | None = None


def problems(task: Task, seed: int, rule: int = RULE) -> tuple[Any, ...]:
    """Return a task's problems with their expected values. Those of rule 1 come first."""
    return _drawn(task, seed, rule)


@functools.lru_cache(maxsize=128)
def _drawn(task: Task, seed: int, rule: int) -> tuple[Any, ...]:
    if rule == 1:
        return drawing.first_draw(task, seed)
    if recorded and (earlier := recorded(task, seed)):
        return earlier
    return drawing.with_more(task, seed, _drawn(task, seed, 1))


def attempt(task: Task, case: Any, respond: Respond, seconds: float | None = None) -> Attempt:
    """Run the check of `task` on one problem, with `respond` standing for the answer."""
    record = Attempt()
    faults: list[Exception] = []

    def answer(*args: Any) -> Any:
        record.arguments.append(args)
        functions: list[Any] = []
        try:
            sent = wire.encode(args, functions)
            request = Request(task.name, sent, seconds or task.seconds, task.forbid, task.allow)
            reply = respond(request, functools.partial(_call_back, functions))
        except Exception as fault:  # ours or the author's, so it must not become a mark
            faults.append(fault)
            raise _NoValue from fault
        if reply.kind is Kind.VALUE:
            with contextlib.suppress(wire.NotPlainError):
                record.returned.append(wire.checked(reply.value))
                return record.returned[-1]
        _explain(record, reply)
        raise _NoValue

    token = expect.plots.set(record.plots)
    try:
        with np.errstate(all="ignore"):
            task.check(answer, case)
    except _NoValue:
        pass
    except AssertionError as error:
        invalid = isinstance(error, expect.InvalidAnswerError)
        record.outcome = Outcome.INVALID if invalid else Outcome.WRONG
        record.message = str(error) or f"This condition does not hold: {_last_line(error)}"
        # A check may have caught the mismatch, to add words of its own.
        record.compared = getattr(error, "compared", getattr(error.__context__, "compared", None))
    except Exception as error:
        if not record.returned:
            raise
        record.outcome, record.check_broke = Outcome.INVALID, True
        record.message = f"The check could not use what it returned ({describe(error)})."
    finally:
        expect.plots.reset(token)
    if faults:
        raise faults[0]
    if not record.arguments:
        raise ValueError(f"The check of {task.name} ended without calling the answer.")
    return record


def _last_line(error: BaseException) -> str | None:
    return traceback.extract_tb(error.__traceback__)[-1].line


def passes_with(task: Task, case: Any, results: Sequence[Any]) -> bool:
    """Tell whether an answer would pass if its calls returned these results, in turn."""
    replies = itertools.cycle(Reply(Kind.VALUE, value=wire.encode(value)) for value in results)
    return not attempt(task, case, lambda *asked: next(replies)).failed


def _call_back(functions: list[Any], call: Any) -> Reply:
    """Run one of the check's functions on plain data from the answer."""
    try:
        function, given = functions[call["function"]], call["args"]
        if getattr(function, "is_pure", False) and len(text := json.dumps(given)) <= _SHORT:
            return _remembered(function, text)
        return _called(function, given)
    except Exception as error:
        return Reply(Kind.RAISED, describe(error))


@functools.lru_cache(maxsize=1024)
def _remembered(function: Callable[..., Any], given: str) -> Reply:
    """A class shares its problems, so most of its answers ask the same questions."""
    return _called(function, json.loads(given))


def _called(function: Callable[..., Any], given: Any) -> Reply:
    args, keywords = wire.checked(given, MAX_CALLBACK_ITEMS)
    return Reply(Kind.VALUE, value=wire.encode(function(*args, **keywords)))


def _explain(record: Attempt, reply: Reply) -> None:
    """Record a reply that holds no value. Its text comes from the student's process."""
    match reply.kind:
        case Kind.BORROWED:
            record.outcome = Outcome.BORROWED
            record.message = (
                f"It calls {reply.text}. This task asks you to write the method yourself."
            )
        case Kind.UNANSWERED:
            record.outcome, record.message = Outcome.UNANSWERED, reply.text
        case Kind.UNDEFINED:
            record.outcome, record.message, record.called = Outcome.RAISED, reply.text, False
        case Kind.STOPPED:
            record.outcome, record.message = Outcome.STOPPED, f"It {reply.text}."
        case Kind.RAISED:
            record.outcome, record.error, record.where = Outcome.RAISED, reply.text, reply.where
            record.line = reply.line
            record.message = f"It raised {record.error}"
            if reply.where:
                record.message += f"\nat the line: {reply.where}"
        case _:
            what = reply.text if reply.kind is Kind.INVALID else NOT_PLAIN.text
            record.outcome = Outcome.INVALID
            record.message = f"It returned {what}. Return what the docstring asks for."
