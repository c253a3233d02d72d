"""What a check says about a returned value, in words that a student can act on.

These functions forgive form (a list or a column for a vector, float32) and not substance.
"""

from collections.abc import Mapping, Set
from contextvars import ContextVar
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from svmkit.grading.result import Plot
from svmkit.grading.values import show

__all__ = ["array", "close", "equal", "feasible", "number", "objective", "parts", "plot"]

plots: ContextVar[list[Plot]] = ContextVar("plots")


class InvalidAnswerError(AssertionError):
    """The answer has the wrong form, or is not finite or not feasible. It is not a valid one."""


class Comparison(NamedTuple):
    """What a check compared: the name that it gave the value, the answer's, and the right one."""

    what: str
    got: Any
    expected: Any


class MismatchError(AssertionError):
    """The answer has the right form and the wrong value."""

    def __init__(self, message: str, compared: Comparison) -> None:
        super().__init__(message)
        self.compared = compared


def feasible(condition: object, message: str) -> None:
    """Require a condition without which the answer is not valid, such as a constraint."""
    if not condition:
        raise InvalidAnswerError(message)


def array(got: Any, shape: tuple[int | None, ...], what: str) -> np.ndarray:
    """Return `got` as a finite float array of this shape, in which None is any length."""
    _require_something(got, what)
    try:
        values = np.asarray(got.toarray() if hasattr(got, "toarray") else got)
    except ValueError:
        values = np.array(None)
    if values.dtype.kind == "c":
        values = np.real_if_close(values, tol=1e-8)
    if values.dtype.kind not in "biuf":
        wanted = "an array of real numbers" if shape else "a real number"
        raise InvalidAnswerError(f"{what} should be {wanted}, but it is {show(got)}.")
    given = f"has shape {values.shape}" if values.ndim else "is a single number"
    if not shape and values.size == 1:
        values = values.reshape(())
    elif len(shape) == 1 and values.squeeze().ndim <= 1:
        values = values.ravel()
    if values.ndim != len(shape) or any(
        size not in (None, actual) for size, actual in zip(shape, values.shape, strict=True)
    ):
        wanted = f"have shape {shape}".replace("None", "any") if shape else "be a single number"
        raise InvalidAnswerError(f"{what} should {wanted}, but it {given}.")
    if not np.isfinite(values).all():
        raise InvalidAnswerError(f"{what} should be finite, but it is {show(values)}.")
    return values.astype(float)


def number(got: Any, what: str) -> float:
    """Return `got` as one finite number."""
    return float(array(got, (), what))


def parts(got: Any, *names: str) -> tuple[Any, ...]:
    """Return the parts of an answer that should be a tuple, such as ``parts(got, "w", "b")``."""
    wanted = f"({', '.join(names)})"
    _require_something(got, wanted)
    is_sequence = isinstance(got, tuple | list) or (isinstance(got, np.ndarray) and got.ndim > 0)
    if not is_sequence or len(got) != len(names):
        raise InvalidAnswerError(f"It should return {wanted}, but it returned {show(got)}.")
    return tuple(got)


def close(
    got: Any, expected: ArrayLike, what: str, *, rtol: float = 1e-4, atol: float = 1e-5
) -> None:
    """Require that no entry is further from `expected` than ``atol + rtol * max|expected|``."""
    expected = np.asarray(expected, dtype=float)
    if not np.isfinite(expected).all():
        raise ValueError(f"The expected value of {what} is not finite.")
    values = array(got, expected.shape, what)
    errors = np.abs(values - expected)
    if errors.max(initial=0) <= atol + rtol * np.abs(expected).max(initial=0):
        return
    compared = Comparison(what, values, expected)
    if not expected.ndim:
        raise MismatchError(f"{what} should be {expected:.6g}, but it is {values:.6g}.", compared)
    worst = np.unravel_index(errors.argmax(), errors.shape)
    raise MismatchError(
        f"{what} is furthest off at index {', '.join(map(str, worst))}, where it should be "
        f"{expected[worst]:.6g} but is {values[worst]:.6g}.\n{_side_by_side(values, expected)}",
        compared,
    )


def equal(got: Any, expected: Any, what: str) -> None:
    """Require exact equality: for labels, indices, counts, text, sets and dictionaries."""
    if expected is not None:
        _require_something(got, what)
    if isinstance(expected, np.ndarray | int | float | np.number | np.bool_):
        if np.asarray(expected).dtype.kind in "biuf":
            got = array(got, np.shape(expected), what)
        elif isinstance(got, np.ndarray) and np.ndim(expected) == 1:
            got = got.ravel()
    if isinstance(expected, Set) and isinstance(plain(got), list):
        same = sorted(map(repr, _whole(plain(got)))) == sorted(
            map(repr, _whole(plain([*expected])))
        )
    else:
        same = plain(got) == plain(expected)
    if not same:
        message = f"{what} is not what it should be.\n{_side_by_side(got, expected)}"
        raise MismatchError(message, Comparison(what, got, expected))


def plot(
    got: ArrayLike,
    expected: ArrayLike,
    *,
    title: str,
    x_label: str,
    y_label: str,
    levels: Mapping[str, float] | None = None,
) -> None:
    """Offer two vectors for the student's report. Call it before any test that may fail."""
    reference = np.asarray(expected, dtype=float)
    student = array(got, reference.shape, y_label)
    lines = tuple((label, float(level)) for label, level in (levels or {}).items())
    plots.get([]).append(
        Plot(title, x_label, y_label, tuple(student.tolist()), tuple(reference.tolist()), lines)
    )


class Objective(NamedTuple):
    """What a solver should improve at every step."""

    what: str
    value: float
    maximise: bool

    def is_worse_than(self, other: "Objective") -> bool:
        loss = other.value - self.value if self.maximise else self.value - other.value
        return loss > 1e-6 * (1 + abs(other.value))


objectives: ContextVar[list[Objective]] = ContextVar("objectives")


def objective(value: float, what: str, *, maximise: bool = False) -> None:
    """Give a feasible result's objective, so that feedback can name a solver's first bad step."""
    objectives.get([]).append(Objective(what, float(value), maximise))


def plain(value: Any) -> Any:
    """Turn arrays and tuples into lists, at every depth, so that ``==`` compares content."""
    if hasattr(value, "toarray"):
        value = value.toarray()
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, list | tuple):
        return [plain(entry) for entry in value]
    if isinstance(value, Mapping):
        return {key: plain(entry) for key, entry in value.items()}
    return value


def _whole(values: list[Any]) -> list[Any]:
    return [int(v) if isinstance(v, float) and v.is_integer() else v for v in values]


def _require_something(got: Any, what: str) -> None:
    feasible(got is not None, f"It gave None in place of {what}. Is a return statement missing?")


def _side_by_side(got: Any, expected: Any) -> str:
    return f"{show(expected, 'expected  ')}\n{show(got, 'got       ')}"
