"""The decorators with which an exercise declares its tasks, mistakes and committed values."""

import inspect
import json
import re
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from svmkit.grading.result import NamedMistake

EXERCISES_PACKAGE = "svmkit_exercises"
FIXED_FILE = "fixed.json"
FIXED_VERSION = 1
#: The seed of the checks that students run themselves.
PUBLIC_SEED = 0

# Every task is "write it yourself": no answer may call the course's library or its checks.
_READY_MADE = ("svmkit", "sklearn", "exercises", EXERCISES_PACKAGE)
_HARMLESS: tuple[str, ...] = ("sklearn.utils",)
if sys.platform == "emscripten":  # where parts of NumPy and Matplotlib pass through our code
    _HARMLESS += ("svmkit.browser",)

Cases = Callable[[np.random.Generator], Iterable[Any]]


@dataclass(frozen=True, eq=False)
class Task:
    """One function that a student writes, with its check."""

    name: str
    points: float
    check: Callable[[Callable[..., Any], Any], None]
    cases: Cases
    forbid: tuple[str, ...]
    allow: tuple[str, ...]
    seconds: float
    more: Cases | None = None


@dataclass(frozen=True, eq=False)
class Mistake:
    """A wrong answer that learners give, and how to know it."""

    task: str
    named: NamedMistake
    function: Callable[..., Any]
    sign: Callable[..., object] | None
    raises: str | None
    specific: bool = False
    #: In a handout, which lacks its code: how it fared on each of the public problems.
    attempts: tuple[Any, ...] = ()
    added: bool = False

    def __call__(self, *args: Any) -> Any:
        return self.function(*args)


def task(
    *,
    points: float,
    cases: Cases,
    more: Cases | None = None,
    allow: Iterable[str] = (),
    forbid: Iterable[str] = (),
    seconds: float = 10,
) -> Callable[[Callable[..., None]], Task]:
    """Make ``test_<name>(answer, case)`` the check of the student's function ``<name>``.

    Parameters
    ----------
    points
        What the task is worth.
    cases
        Takes a random generator and returns or yields the problems, fixed ones first. It is
        called again until a dozen different problems are random. The check runs once for each.
    more
        Takes the place of `cases` in those further calls: for problems that are cheaper to make,
        or of kinds that were added later.
    allow
        Modules of svmkit or scikit-learn that the answer may call. By default it may call none.
    forbid
        Further modules that it may not call, such as ``"cvxopt"``.
    seconds
        The CPU time allowed for one call of the answer.
    """
    if isinstance(allow, str) or isinstance(forbid, str):
        raise TypeError('allow and forbid take a list of modules, such as ["cvxopt"].')
    if not 0 < points < float("inf"):
        raise ValueError(f"A task's points must be positive, not {points}.")

    def declare(check: Callable[..., None]) -> Task:
        name = check.__name__.removeprefix("test_")
        if name == check.__name__ or len(inspect.signature(check).parameters) != 2:
            raise TypeError(f"Write the check as test_{name}(answer, case).")
        rules = (*_READY_MADE, *forbid), (*_HARMLESS, *allow)
        return Task(name, float(points), check, cases, *rules, seconds, more)

    return declare


def mistake(
    task: str,
    section: str,
    *,
    sign: Callable[..., object] | None = None,
    raises: str | None = None,
    specific: bool = False,
    added: bool = False,
) -> Callable[[Callable[..., Any]], Mistake]:
    """Enter a wrong answer in the catalogue of `task`.

    The first line of its docstring names the mistake and the rest explains it to the student.
    An answer is recognised when it returns what this one does on several problems.

    Parameters
    ----------
    task
        The name of the student's function.
    section
        The label, ``<chapter>-<topic>``, of the section of the book that explains the point.
        An exercise outside the course may give a full ``https://`` address.
    sign
        ``sign(returned, *args)``, a symptom of the mistake, for one whose exact output depends
        on details. It must hold wherever the answer is wrong.
    raises
        A regular expression for the error that the mistake raises.
    specific
        Whether hardly any other slip has that symptom or error. If so, the student is told that
        the mistake is the likely cause, and otherwise only that it is one thing to check.
    added
        Whether it was entered after a class had been marked under rule 1. That rule gives half the
        points for a known mistake, and leaves this one out, so that no mark changes.
    """
    if re.match(r"https?://", section):
        link = section
    elif re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)+", section):
        link = f"chapters/{section.partition('-')[0]}.html#{section}"
    else:
        raise ValueError(f"A section is a label of the form <chapter>-<topic>, not {section!r}.")

    def declare(function: Callable[..., Any]) -> Mistake:
        name, _, explanation = (inspect.getdoc(function) or "").partition("\n\n")
        if not explanation:
            raise ValueError(
                f"The docstring of {function.__name__} needs a line that names the mistake, "
                "then a blank line and an explanation."
            )
        name, explanation = " ".join(name.split()).rstrip("."), " ".join(explanation.split())
        named = NamedMistake(name, explanation, section, link)
        return Mistake(task, named, function, sign, raises, specific, added=added)

    return declare


@dataclass(frozen=True)
class Committed:
    """Reference values that are read from ``fixed.json``, and the function that computes them."""

    compute: Callable[[], dict[str, Any]]

    def __call__(self) -> dict[str, Any]:
        path = Path(inspect.getfile(self.compute)).with_name(FIXED_FILE)
        stored = json.loads(path.read_text("utf-8")) if path.exists() else {}
        values = stored.get("values", {}).get(self.compute.__name__)
        if values is None:
            raise ValueError(
                f"{path} has no values for {self.compute.__name__}. "
                f"Run: python -m svmkit.grading build {path.parent}"
            )
        return {key: np.array(v) if isinstance(v, list) else v for key, v in values.items()}


def committed(compute: Callable[[], dict[str, Any]]) -> Committed:
    """Commit the dictionary of numbers and arrays that `compute` returns.

    Calling the result reads the values from ``fixed.json``, so a change to a solver cannot
    silently change a mark. ``build`` writes that file, and ``verify`` computes it afresh.
    """
    return Committed(compute)
