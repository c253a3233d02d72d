"""One call of an answer. The worker and the notebook's own check share this, so they agree."""

import contextlib
import io
import json
import random
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from svmkit.grading import host
from svmkit.grading.check import wire
from svmkit.grading.check.borrowing import Watch
from svmkit.grading.check.finder import bench
from svmkit.grading.check.messages import Callback, Kind, Reply, Request, Respond
from svmkit.grading.host import Halt


class _Sink(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)

    def close(self) -> None:
        """Stay open, for the next call."""


_SINK = _Sink()
#: Ends the feedback on an answer that has code, and yet counts as blank.
BEGUN = "Until that statement is gone, the task counts as not answered."


def invoke(
    function: Callable[..., Any], request: Request, callback: Callback, *, innocent: bool = False
) -> Reply:
    """Call `function` on its own copy of the arguments, and describe what happened.

    An `innocent` process holds nothing that the request forbids.
    """
    args = wire.decode(request.args, lambda index: _stand_in(index, callback))
    watch = Watch(request.forbid, request.allow, dormant=innocent)
    try:
        with _QuietAndRepeatable(), watch:
            if request.probe:
                value = wire.encode(bench.serve(function, request.name, request.probe, args))
            else:
                value = wire.encode(function(*args))
        reply = Reply(Kind.VALUE, value=value)
    except wire.NotPlainError as error:
        reply = Reply(Kind.INVALID, str(error))
    except NotImplementedError as error:
        reply = Reply(Kind.UNANSWERED, _unanswered(request.name, function, error))
    except MemoryError:
        reply = Reply(Kind.STOPPED, "ran out of memory")
    except Halt:
        watch.stop()  # a time limit that passed during one long step is felt only on the way out
        reply = Reply(Kind.STOPPED, out_of_time(request.seconds))
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        if isinstance(error, ModuleNotFoundError) and watch.forbids(error.name or ""):
            watch.borrowed = error.name or ""
        where, line = _line_of(error, function)
        reply = Reply(Kind.RAISED, describe(error), where=where, line=line)
    return Reply(Kind.BORROWED, watch.borrowed) if watch.borrowed else reply


def local(function: Callable[..., Any], *, trusted: bool = False) -> Respond:
    """Answer requests in this process. A trusted function may call anything, and is not edited."""

    def respond(request: Request, callback: Callback) -> Reply:
        if trusted and request.probe:
            return Reply(Kind.MISSING)
        if trusted:
            request = replace(request, forbid=())
        else:  # as in a worker, equal numbers arrive as different objects, which `is` can tell
            request = replace(request, args=json.loads(json.dumps(request.args)))
        with _keeping_random_states(), host.time_limit(request.seconds):
            return invoke(function, request, callback)

    return respond


def _stand_in(index: int, callback: Callback) -> Callable[..., Any]:
    """Return what an answer gets for an argument that is a function. The real one stays behind."""

    def function(*args: Any, **keywords: Any) -> Any:
        call = {"function": index, "args": wire.encode((args, keywords))}
        watch = sys.gettrace()
        sys.settrace(None)  # the check's function may use what the answer may not
        try:
            reply = callback(call)
        finally:
            sys.settrace(watch)
        if reply.kind is not Kind.VALUE:
            raise ValueError(f"the function that you were given failed with {reply.text}")
        return wire.decode(reply.value)

    return function


def out_of_time(seconds: float) -> str:
    """Word a time-out, to follow a subject."""
    return f"was still running after {seconds:g} seconds"


def describe(error: BaseException) -> str:
    """Return an exception's type and the start of its message."""
    try:
        message = str(error)[:300]
    except Exception:
        message = ""
    return f"{type(error).__name__}: {message}" if message else type(error).__name__


def _unanswered(name: str, function: Callable[..., Any], error: BaseException) -> str:
    """Say where NotImplementedError is raised, unless the function is just as it was handed out."""
    *_, (frame, line) = traceback.walk_tb(error.__traceback__)
    code, text = frame.f_code, f"{name} still raises NotImplementedError."
    if frame.f_globals is not getattr(function, "__globals__", None):
        return text
    if code is not function.__code__:
        return f"{name} calls {code.co_name}, which still raises NotImplementedError. {BEGUN}"
    is_begun = code.co_names != ("NotImplementedError",)
    return f"{text} That is on line {line}. {BEGUN}" if is_begun else text


def _line_of(error: BaseException, function: Callable[..., Any]) -> tuple[str, int]:
    """Return the last line of the student's that the error passed through, and its number."""
    home = getattr(function, "__globals__", None)
    frames = [
        entry for entry in traceback.walk_tb(error.__traceback__) if entry[0].f_globals is home
    ]
    if not frames:
        return "", 0
    last = traceback.StackSummary.extract(iter(frames[-1:]))[0]
    return (last.line or "")[:200], last.lineno or 0


class _QuietAndRepeatable(warnings.catch_warnings):
    """Drops output and warnings, and seeds the global generators so that a mark can be repeated."""

    def __enter__(self) -> None:
        super().__enter__()
        warnings.simplefilter("ignore")
        random.seed(0)
        np.random.seed(0)  # noqa: NPY002
        self._streams, self._errors = (sys.stdout, sys.stderr), np.errstate(all="ignore")
        self._errors.__enter__()
        sys.stdout = sys.stderr = _SINK

    def __exit__(self, *raised: Any) -> None:
        sys.stdout, sys.stderr = self._streams
        self._errors.__exit__(*raised)
        super().__exit__(*raised)


@contextlib.contextmanager
def _keeping_random_states() -> Iterator[None]:
    """A notebook goes on after its check. A worker does not, and this takes longer than a call."""
    states = random.getstate(), np.random.get_state()  # noqa: NPY002
    try:
        yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])  # noqa: NPY002
