"""Running code line by line, to see which rows it visits and how much work it does."""

import sys
from collections import Counter
from collections.abc import Callable, Sequence
from types import FrameType
from typing import Any

import numpy as np

from svmkit.grading.check.finder.fuel import Spent
from svmkit.grading.check.finder.program import FILENAME
from svmkit.grading.check.finder.running import as_output, own_copies

_FEW_VARIABLES = 8


class Meter:
    """Counts one unit for each line of the student's that runs, and for each call of a function."""

    def __init__(self, limit: int) -> None:
        self.limit, self.work = limit, 0
        self.visits: Counter[int] = Counter()  # by row

    def on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        self.work += 1
        if frame.f_code.co_filename == FILENAME:
            return self.on_line
        self.work += frame.f_code.co_nlocals > _FEW_VARIABLES  # such a function is long, and slow
        if self.work > self.limit and not _is_importing(frame):
            raise Spent
        return None

    def on_line(self, frame: FrameType, event: str, argument: Any) -> Any:
        self.visits[frame.f_lineno] += event == "line"
        self.work += 1
        if self.work > self.limit:
            raise Spent
        return self.on_line

    def call(self, function: Callable[..., Any], args: Sequence[Any]) -> str:
        """Call a function on its own copy of the arguments, and return its output."""
        args, previous = own_copies(args), sys.gettrace()
        sys.settrace(self.on_call)
        try:
            if _is_inert(value := function(*args)):
                sys.settrace(None)
            return as_output(value)
        except (Exception, Spent, SystemExit):
            return ""
        finally:
            sys.settrace(previous)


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
