"""In the worker: the student's namespace, in which statements run and answers are called.

Importing this starts IPython's shell, so a server does that once for all its workers.
"""

import ast
import codeop
import importlib
import inspect
import linecache
import operator
import os
import re
import site
import sys
import threading
from dataclasses import replace
from types import CodeType, ModuleType
from typing import Any

from svmkit.grading.check.calls import describe, invoke
from svmkit.grading.check.checker import Checker
from svmkit.grading.check.messages import Callback, Kind, Reply, Request
from svmkit.grading.sandbox import folder, guards, loop
from svmkit.grading.sandbox.leftovers import Snapshot
from svmkit.grading.sandbox.shell import shell

_SHELL, _LOOP = shell(), loop.install()
_PARTS = vars(sys.modules["svmkit"])
_OWN_PARTS = {*_PARTS}  # all that a worker needs for itself, none of which solves anything
#: Code with these words may reach something forbidden that `sys.modules` does not show.
_OUT_OF_SIGHT = re.compile(r"svmkit(?!\.grading import Checker$)|\bmodules\b")


class Notebook:
    """A kernel's state.

    Parameters
    ----------
    home
        The worker's folder.
    start
        The notebook's own folder, which is `home` or lies inside it.
    keep
        Names whose function or module is put back if the student's code binds data to them.
    script
        The name for ``__file__``, if the code is a script's.
    """

    def __init__(self, home: str, start: str, keep: list[str], script: str) -> None:
        self.home, self.keep, self.names = home, {*keep}, _SHELL.user_ns
        self.kept: dict[str, Any] = {}
        self.compile = codeop.Compile()  # it remembers imports from __future__
        self.compile.flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self.filename, self.count, self.outputs = "", 0, [""] * 3
        self.snapshot: Snapshot | None = None
        Checker._enabled = False
        site.setquit()
        os.chdir(start)
        self.needs_watching = bool(os.listdir(home))  # as any module that came with it may
        self.has_exercises = os.path.exists("exercises.py")
        if script:
            self.names["__file__"] = os.path.join(start, script)
        # As in a kernel, the student's modules come after Python's own and before other packages.
        packages = (i for i, path in enumerate(sys.path) if path.endswith("-packages"))
        at = next(packages, len(sys.path))
        sys.path[at:at] = ["", start]
        sys.dont_write_bytecode = True  # it could outlive a change made in the same second

    def run(
        self, source: str, line: int, is_output: bool, listing: tuple[str, str, int] | None
    ) -> Reply:
        """Run a statement. The first of each cell brings the cell's file name, text and count."""
        _SHELL.note = ""
        try:
            if listing:
                self._begin(*listing)
            source = guards.live_part(source, self.names)
            self.needs_watching |= _OUT_OF_SIGHT.search(source) is not None
            code = self.compile(f"{source}\n", self.filename, "eval" if is_output else "exec")
            self.needs_watching |= _defines_a_use_of_the_checker(code)
            value = self._evaluate(_moved(code, line - 1))
            if value is not None:
                self._remember(value)
        except MemoryError:
            return Reply(Kind.STOPPED, "ran out of memory")
        except BaseException as error:
            return self._within_limits(Reply(Kind.RAISED, describe(error)))
        finally:
            bound = self.keep & self.names.keys()
            self.kept |= {name: self.names[name] for name in bound if self._usable(name)}
        return self._within_limits(Reply(Kind.RAISED if _SHELL.note else Kind.VALUE, _SHELL.note))

    def call(self, request: Request, callback: Callback) -> Reply:
        """Call an answer."""
        # A scratch line such as `bias = bias(K, y, alpha, C)` or `%reset` must not cost the answer.
        if not all(map(operator.is_, map(self.names.get, self.kept), self.kept.values())):
            self.names |= {name: kept for name, kept in self.kept.items() if not self._usable(name)}
        for name, was in _SHELL.forgotten.items():
            self.names.setdefault(name, was)
        if not callable(function := self.names.get(request.name)):
            return Reply(Kind.MISSING)
        self.snapshot = self.snapshot or Snapshot(self.names, self.home)
        # The course's folder of that name is out of reach, so this can only be the student's own.
        if "exercises" in sys.modules or self.has_exercises:
            request = replace(request, forbid=tuple({*request.forbid} - {"exercises"}))
        innocent = not self.needs_watching and not any(map(_is_loaded, request.forbid))
        return self._within_limits(invoke(function, request, callback, innocent=innocent))

    def is_clean(self) -> bool:
        """Tell whether the calls so far have left nothing behind that could harm another."""
        return self.snapshot is None or self.snapshot.holds()

    def _begin(self, filename: str, text: str, count: int) -> None:
        self.filename = filename
        linecache.cache[filename] = (
            len(text),
            None,
            [f"{x}\n" for x in text.split("\n")],
            filename,
        )
        if count > self.count:
            self.count = _SHELL.execution_count = count
            inputs = self.names.get("_ih", [])
            inputs += [""] * (count - len(inputs)) + [text.rstrip()]
            _SHELL.events.trigger("pre_run_cell", None)  # for %autoreload

    def _evaluate(self, code: CodeType) -> Any:
        if "create_task" in code.co_names and not code.co_flags & inspect.CO_COROUTINE:

            async def with_a_running_loop() -> Any:  # as every cell of a kernel has
                return eval(code, self.names)

            return _LOOP.run_until_complete(with_a_running_loop())
        value = eval(code, self.names)
        return _LOOP.run_until_complete(value) if code.co_flags & inspect.CO_COROUTINE else value

    def _remember(self, value: Any) -> None:
        """Bind ``Out[n]``, ``_n`` and, unless the student uses those names, ``_`` to ``___``."""
        self.names.get("_oh", {})[self.count] = self.names[f"_{self.count}"] = value
        before = dict(zip(["_", "__", "___"], self.outputs, strict=True))
        self.outputs = [value, *self.outputs[:2]]
        if all(self.names.get(name, was) is was for name, was in before.items()):
            self.names.update(zip(before, self.outputs, strict=True))

    def _within_limits(self, reply: Reply) -> Reply:
        """Own up at once, or the meter's next look would find the fault in someone else's turn."""
        if folder.seems_empty(self.home) and threading.active_count() == 1:
            return reply
        files = folder.listing(self.home)
        if files:  # a module may be written and imported within one tick of the disk's clock
            importlib.invalidate_caches()
        excess = folder.excess(threading.active_count(), files)
        return Reply(Kind.STOPPED, excess) if excess else reply

    def _usable(self, name: str) -> bool:
        return callable(value := self.names.get(name)) or isinstance(value, ModuleType)


def _is_loaded(module: str) -> bool:
    return _PARTS.keys() != _OWN_PARTS if module == "svmkit" else module in sys.modules


def _defines_a_use_of_the_checker(code: CodeType) -> bool:
    return any(
        {"check", "Checker"} & {*inner.co_names} or _defines_a_use_of_the_checker(inner)
        for inner in code.co_consts
        if isinstance(inner, CodeType)
    )


def _moved(code: CodeType, lines: int) -> CodeType:
    """Return the code as if its source had stood so many lines further down."""
    inner = tuple(_moved(c, lines) if isinstance(c, CodeType) else c for c in code.co_consts)
    return code.replace(co_firstlineno=code.co_firstlineno + lines, co_consts=inner)
