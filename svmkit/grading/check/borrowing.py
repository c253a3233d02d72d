"""Noticing a call into a forbidden module, however the answer came by the function."""

import functools
import gc
import sys
from collections.abc import Sequence
from types import CodeType, FrameType, FunctionType
from typing import Any

from svmkit.grading.host import Halt, trace_new_threads

#: The modules that make the call or, in a worker, stand in for parts of Jupyter.
_MACHINERY = (
    *("check.borrowing", "check.calls", "check.wire", "host"),
    *("sandbox.loop", "sandbox.shell"),
)


class _Rules(dict[str, bool]):
    """Whether each module is forbidden, by the rule for the longest prefix of its name."""

    def __init__(self, forbid: tuple[str, ...], allow: tuple[str, ...]) -> None:
        super().__init__({f"svmkit.grading.{module}": False for module in _MACHINERY})
        self.given = dict.fromkeys(forbid, True) | dict.fromkeys(allow, False)
        self.packages = tuple(f"{name}." for name in self.given)

    def __missing__(self, module: str) -> bool:
        return self.setdefault(module, self.forbids(str(module)))

    def forbids(self, module: str) -> bool:
        while module and module not in self.given:
            module = module.rpartition(".")[0]
        return self.given.get(module, False)


_rules = functools.lru_cache(maxsize=64)(_Rules)


class Watch:
    """Watches the calls that a block makes, in any thread that it starts too.

    That slows Python by half. So if the process is known to hold nothing that could be borrowed,
    the watch may be `dormant` in its own thread, and then wakes at the first import.
    """

    def __init__(self, forbid: Sequence[str], allow: Sequence[str], *, dormant: bool) -> None:
        self._rules = _rules(tuple(forbid), tuple(allow))
        self._active, self._dormant = bool(forbid), dormant
        self._paused: FrameType | None = None  # while the garbage collector runs
        self.forbids = self._rules.forbids
        #: The forbidden function that was called, if any.
        self.borrowed = ""

    def __enter__(self) -> None:
        self._caller: FrameType | None = sys._getframe(1)
        if self._active:
            gc.callbacks.append(self._on_collection)
            self._previous = sys.gettrace(), trace_new_threads(self._on_call)
            if self._dormant:
                sys.meta_path.insert(0, self)
            else:
                sys.settrace(self._on_call)

    def __exit__(self, *raised: object) -> None:
        self.stop()

    def stop(self) -> None:
        """End the watch, if it has not ended."""
        if self._active:
            self._active = False
            if self in sys.meta_path:
                sys.meta_path.remove(self)
            sys.settrace(self._previous[0])
            trace_new_threads(self._previous[1])
            gc.callbacks.remove(self._on_collection)
        self._caller = None

    def find_spec(self, *module: Any, **more: Any) -> None:
        """Wake. Python calls this before it loads a module."""
        sys.settrace(self._on_call)

    def _on_collection(self, phase: str, info: object) -> None:
        self._paused = sys._getframe().f_back if phase == "start" else None

    def _on_call(self, frame: FrameType, event: str, argument: object) -> None:
        module = frame.f_globals.get("__name__", "")
        if self._rules[module] and not self._excused(frame):
            self.borrowed = f"{module}.{frame.f_code.co_qualname}"
            raise Halt

    def _excused(self, frame: FrameType | None) -> bool:
        """Importing a module is not using it, and an allowed module may call what it needs.

        Its decorators do not need what they wrap, which is most of scikit-learn's functions.
        """
        called = None
        while frame is not None and frame is not self._caller:
            module = str(frame.f_globals.get("__name__", ""))
            if frame.f_code.co_filename.startswith("<frozen importlib"):
                return True
            if frame.f_code.co_qualname in ("__getattr__", "__dir__") and self.forbids(module):
                return True
            if self._paused and frame.f_back is self._paused and self.forbids(module):
                return True  # the collector is closing something that earlier code left behind
            is_allowed = not self.forbids(module) and module.startswith(self._rules.packages)
            if is_allowed and not _wraps(frame, called):
                return True
            called, frame = frame.f_code, frame.f_back
        return False


def _wraps(frame: FrameType, called: CodeType | None) -> bool:
    """Tell whether a frame is that of a decorator's closure around the code that it called."""
    held = (frame.f_locals.get(name) for name in frame.f_code.co_freevars)
    return any(isinstance(value, FunctionType) and value.__code__ is called for value in held)
