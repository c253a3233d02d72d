"""Signals and threads, where Python has them. A browser has neither, and a check needs neither."""

import contextlib
import signal
import sys
import threading
import time
from collections.abc import Iterator
from types import CodeType
from typing import Any


class Halt(BaseException):
    """Ends an answer from outside; ``except Exception`` in the answer does not catch it."""


def clock() -> float:
    """Return the seconds of CPU time or, in a browser, which does not count them, of real time."""
    return time.monotonic() if sys.platform == "emscripten" else time.process_time()


def time_limit(seconds: float) -> contextlib.AbstractContextManager[None]:
    """Raise `Halt` in a block that runs too long. With no means to, the stop button has to."""
    if has_alarm():
        return _by_signal(seconds)
    if hasattr(sys, "monitoring") and _in_main_thread():
        return _by_monitoring(seconds)
    return contextlib.nullcontext()


def has_alarm() -> bool:
    """Tell whether a time limit can also end a loop that is inside a library."""
    return hasattr(signal, "setitimer") and sys.platform != "emscripten" and _in_main_thread()


def _in_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


@contextlib.contextmanager
def _by_signal(seconds: float) -> Iterator[None]:
    def halt(*ignored: object) -> None:
        raise Halt

    previous = signal.signal(signal.SIGPROF, halt)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)


@contextlib.contextmanager
def _by_monitoring(seconds: float) -> Iterator[None]:
    """Look at the clock in each loop and call of a notebook's own code. Python 3.12 or later.

    Watching the libraries too would slow their loops tenfold, and could leave them half changed.
    """
    monitoring: Any = vars(sys)["monitoring"]
    tool = next((number for number in (3, 4) if monitoring.get_tool(number) is None), None)
    if tool is None:
        yield
        return
    deadline = time.monotonic() + seconds
    typed: set[str] = set()  # the cells seen so far

    def look(code: CodeType, *offsets: int) -> object:
        nonlocal deadline
        if code.co_filename not in typed:
            if sys._getframe(1).f_globals.get("__spec__"):  # it belongs to an imported module
                if code.co_name == "<module>":  # a slow import is not the answer's fault
                    deadline = time.monotonic() + seconds
                return monitoring.DISABLE
            typed.update({code.co_filename} - {"<string>"})  # which every dataclass shares
        if time.monotonic() > deadline:
            raise Halt
        return None

    monitoring.use_tool_id(tool, "svmkit")
    for event in (monitoring.events.JUMP, monitoring.events.PY_START):
        monitoring.register_callback(tool, event, look)
    monitoring.set_events(tool, monitoring.events.JUMP | monitoring.events.PY_START)
    try:
        yield
    finally:
        monitoring.set_events(tool, 0)
        monitoring.free_tool_id(tool)


def trace_new_threads(on_call: Any) -> Any:
    """Report each call of a function in threads that start from now. Return who was told before."""
    previous = threading.gettrace()
    threading.settrace(on_call)
    return previous
