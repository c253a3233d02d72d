"""How a wrong result relates to the right one: negated, scaled, shifted, right in one part…"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from svmkit.grading.check.attempts import Attempt
from svmkit.grading.check.likeness import difference, leaves
from svmkit.grading.expect import Comparison, plain
from svmkit.grading.result import Claim, Finding

Array = np.ndarray
Words = tuple[str, str]  # what follows the value's name, and an explanation


@dataclass
class _Pair:
    """One failure: the wrong value, the right one, and the arguments by name."""

    got: Array
    right: Array
    inputs: dict[str, Any]

    def equals(self, value: Any) -> bool:
        """Tell whether `value` accounts for nearly all of the error."""
        if np.shape(value) != self.got.shape:
            return False
        return bool(np.abs(self.got - value).max() <= self._tolerance)

    @cached_property
    def _tolerance(self) -> float:
        error = np.abs(self.got - self.right).max() if self.alike else np.inf
        return min(2e-3 * abs(self.got).max(), error / 20)

    @cached_property
    def quantities(self) -> dict[str, Any]:
        return _quantities(self)

    @property
    def alike(self) -> bool:
        return self.got.shape == self.right.shape

    @cached_property
    def wrong(self) -> Array:
        return np.abs(self.got - self.right) > 1e-3 * np.abs(self.right).max()


_WHOLE = "An array of integers, int() or // cuts off the fractions. Start from floats, such as 0.0."
_ENDS = "Check where each range and slice starts and ends. The end is not included."
_FUNCTIONS: list[tuple[Callable[[Array], Any], str, str]] = [
    (np.negative, "has the right size, but the opposite sign.", "Check each minus sign."),
    (np.abs, "is the absolute value of the right one.", "The negative signs are lost."),
    (lambda r: np.maximum(r, 0), "is 0 where it should be negative.", ""),
    (np.trunc, "is the right value with its fractions cut off.", _WHOLE),
    (np.floor, "is the right value, rounded down to whole numbers.", _WHOLE),
    (np.round, "is the right value, rounded to whole numbers.", "Do not round it."),
    (lambda r: r + 1, "is too large by exactly 1.", "Python counts from 0. " + _ENDS),
    (lambda r: r - 1, "is too small by exactly 1.", "Python counts from 0. " + _ENDS),
    (lambda r: 1 - r, "is 1 minus the right value.", "Is a comparison the wrong way round?"),
    (np.square, "is the square of the right value.", "Is a square root missing?"),
    (np.sqrt, "is the square root of the right value.", "Is there a square root too many?"),
    (lambda r: 1 / r, "is 1 divided by the right value.", "Is a fraction upside down?"),
    (np.exp, "is exp of the right value.", "Is a logarithm missing?"),
    (np.log, "is the logarithm of the right value.", "Is an exp missing?"),
    (np.sign, "has only the signs of the right values.", "The values themselves are wanted."),
    (np.transpose, "is transposed: its rows and columns are swapped.", ""),
    (lambda r: r[::-1], "has the right entries, in reverse order.", ""),
    (lambda r: r[..., ::-1], "has the right columns, in reverse order.", ""),
    (lambda r: np.roll(r, 1, -1), "has the right entries, one place too late.", _ENDS),
    (lambda r: np.roll(r, -1, -1), "has the right entries, one place too early.", _ENDS),
    (lambda r: r[:-1], "is right, but its last entry is missing.", _ENDS),
    (lambda r: r[1:], "is right, but its first entry is missing.", _ENDS),
    (np.sum, "is the sum of the right entries.", "Each entry is wanted. Is an axis= missing?"),
    (np.mean, "is the mean of the right entries.", "Each entry is wanted. Is an axis= missing?"),
    (lambda r: r[0], "is only the first entry of the right result.", "Is return inside a loop?"),
    (lambda r: r[-1], "is only the last entry of the right result.", "Check the indentation."),
]


def relation(
    names: Sequence[str], cases: Sequence[Any], attempts: Sequence[Attempt]
) -> Iterator[Finding]:
    """Yield the simplest relation that holds wherever the same value is wrong."""
    failures = [
        (compared, dict(zip(names, record.arguments[-1], strict=False)))
        for record, case in zip(attempts, cases, strict=False)
        if record.failed and (compared := _comparison(record, case))
    ]
    if not failures:
        return
    what = Counter(compared.what for compared, _ in failures).most_common(1)[0][0]
    failures = [failure for failure in failures if failure[0].what == what]
    try:
        pairs = [
            _Pair(np.asarray(plain(got), float), np.asarray(plain(right), float), inputs)
            for (_, got, right), inputs in failures
        ]
    except (TypeError, ValueError, OverflowError):
        found = _of_text([compared for compared, _ in failures])
    else:
        found = _of_numbers([p for p in pairs if p.got.size and p.right.size])
    with np.errstate(all="ignore"):
        words = next(found, None)
    if words:
        yield Finding(Claim.SYMPTOM, "relation", f"{what} {words[0]}", words[1])


def _comparison(record: Attempt, case: Any) -> Comparison | None:
    """Return the wrong value and the right one, even if the check stopped before it compared."""
    if record.compared:
        return record.compared
    if record.plots:
        plot = record.plots[-1]
        return Comparison(plot.y_label, plot.student, plot.reference)
    right = getattr(case, "expected", None)
    if right is None or not record.returned or record.returned[-1] is None:
        return None
    got = record.returned[-1]
    if isinstance(right, tuple) and isinstance(got, tuple) and len(got) == len(right):
        parts = enumerate(zip(got, right, strict=True), 1)
        wrong = ((i, part) for i, part in parts if difference(*part) > 0.1)
        return next((Comparison(f"Part {i} of the result", *part) for i, part in wrong), None)
    return Comparison("The result", got, right)


def _of_text(comparisons: list[Comparison]) -> Iterator[Words]:
    pairs = [
        pair
        for _, got, right in comparisons
        for pair in zip(leaves(got), leaves(right), strict=False)
        if pair[0] != pair[1]
    ]
    if not pairs or not all(isinstance(text, str) for pair in pairs for text in pair):
        return
    got, right = pairs[0]
    if got and all(a == b[: len(got)] for a, b in pairs):
        yield (
            f"has strings that are cut to {len(got)} letters, such as {got!r} for {right!r}.",
            "A NumPy array of strings keeps the length of the longest one that it began with, and "
            "cuts any longer one. Use a list, or dtype=object.",
        )
    if all(a.strip().lower() == b.strip().lower() for a, b in pairs):
        yield f"has {got!r:.60} for {right!r}.", "Capital letters and spaces matter."


def _of_numbers(pairs: list[_Pair]) -> Iterator[Words]:
    """Yield what holds of all the pairs, the simplest first."""
    pairs = [p for p in pairs if np.isfinite(p.got).all()]
    # One or two numbers stand in some relation by chance.
    if sum(max(p.got.size, p.right.size) for p in pairs) < 3:
        return
    if all(p.got.size == 1 and {p.got.item(), p.right.max()} == {0, 1} for p in pairs):
        return  # a wrong "yes" or "no" is always just the other one
    if all(np.abs(p.got).max() < 1e-6 * np.abs(p.right).max() for p in pairs):
        yield "is 0 in every entry." if pairs[0].got.ndim else "is 0 whenever it is wrong.", ""
    for name in pairs[0].inputs:
        if all(np.array_equal(_numbers(p.inputs.get(name)), p.got) for p in pairs):
            yield f"is the argument {name}, unchanged.", "Is the new value ever stored?"
    for function, title, explanation in _FUNCTIONS:
        if _always(pairs, lambda p, f=function: f(p.right)):
            yield title, explanation
    if pairs := [p for p in pairs if p.alike]:
        yield from _scaled(pairs)
        yield from _shifted(pairs)
        if not any((p.got % 1).any() for p in pairs) and any((p.right % 1).any() for p in pairs):
            yield "holds only whole numbers, where fractions are expected.", _WHOLE
        if pairs := [p for p in pairs if p.got.size > 2]:
            yield from _in_part(pairs)
            yield from _by_line(pairs)


def _always(pairs: list[_Pair], value: Callable[..., Any]) -> bool:
    try:
        return all(p.equals(value(p)) for p in pairs)
    except (ValueError, LookupError):  # the shapes do not allow it
        return False


def _numbers(value: Any) -> Any:
    """Return an argument as an array if it is one or is a number, and otherwise None."""
    is_numeric = isinstance(value, np.ndarray | int | float) and np.asarray(value).dtype.kind != "U"
    return np.asarray(value, dtype=float) if is_numeric else None


def _quantities(pair: _Pair) -> dict[str, Any]:
    """Return what a slip may multiply by or add, under the names that a student would write."""
    found: dict[str, Any] = {}
    for name, argument in pair.inputs.items():
        if (value := _numbers(argument)) is None:
            continue
        found[name] = value
        if not value.ndim:
            found |= {f"2·{name}": 2 * value, f"{name}²": value**2, f"√{name}": np.sqrt(value)}
            continue
        n, size = len(value), f"len({name})"
        found |= {size: n, f"{size}²": n**2, f"√{size}": np.sqrt(n)}
        found[f"({size} − 1)/{size}"] = np.divide(n - 1, n)
        if value.ndim == 1:
            found |= {f"‖{name}‖": np.linalg.norm(value), f"{name}.sum()": value.sum()}
        else:
            found[f"{name}.shape[1]"] = value.shape[1]
    return found


def _by_an_input(pairs: list[_Pair], operation: Callable[[Any, Any], Any]) -> str:
    """Return the name of a quantity that `operation` combines with the right value, or nothing."""
    for name in pairs[0].quantities if len(pairs) > 1 else ():
        if _always(pairs, lambda p, n=name: operation(p.right, p.quantities[n])):
            return name
    return ""


def _factor(pair: _Pair) -> float:
    return np.sum(pair.got * pair.right) / np.sum(pair.right**2)


def _scaled(pairs: list[_Pair]) -> Iterator[Words]:
    factor = np.median([_factor(p) for p in pairs])
    if _always(pairs, lambda p: factor * p.right):
        yield f"is {factor:.4g} times the right value.", "Check each constant factor."
    if name := _by_an_input(pairs, np.multiply):
        yield f"is the right value multiplied by {name}.", ""
    if name := _by_an_input(pairs, np.divide):
        yield f"is the right value divided by {name}.", ""
    several = all(np.count_nonzero(p.right) > 1 for p in pairs)
    if several and _always(pairs, lambda p: _factor(p) * p.right):
        yield (
            "is right but for one factor, which is the same for all its entries.",
            "The factor changes from problem to problem. Check what you multiply or divide by.",
        )


def _shifted(pairs: list[_Pair]) -> Iterator[Words]:
    shift = np.median([np.mean(p.got - p.right) for p in pairs])
    if _always(pairs, lambda p: p.right + shift):
        yield f"is too {'large' if shift > 0 else 'small'} by {abs(shift):.4g} every time.", ""
    if name := _by_an_input(pairs, np.add):
        yield f"is the right value plus {name}.", ""
    if name := _by_an_input(pairs, np.subtract):
        yield f"is the right value minus {name}.", ""
    several = all(p.right.size > 1 for p in pairs)
    if several and _always(pairs, lambda p: p.right + np.mean(p.got - p.right)):
        yield (
            "is off by the same amount in every entry.",
            "Check the term that is the same for all the entries.",
        )


def _parts(pair: _Pair) -> dict[str, Array]:
    """Return masks of the entries, each under the words that describe it."""
    index, right = np.indices(pair.right.shape), pair.right
    line = "entry" if right.ndim == 1 else "row"
    parts = {
        f"in its last {line}": index[0] == len(right) - 1,
        f"in its first {line}": index[0] == 0,
    }
    if right.ndim == 2:
        parts |= {
            "in its last column": index[1] == right.shape[1] - 1,
            "in its first column": index[1] == 0,
            "on its diagonal": index[0] == index[1],
            "below its diagonal": index[0] > index[1],
            "above its diagonal": index[0] < index[1],
            "off its diagonal": index[0] != index[1],
        }
    parts |= {"where it should be 0": right == 0, "where it should be negative": right < 0}
    for name, argument in pair.inputs.items():
        if (value := _numbers(argument)) is not None and value.shape == right.shape:
            parts[f"where {name} is 0"] = value == 0
            parts[f"where {name} is negative"] = value < 0
            parts[f"where {name} is positive"] = value > 0
    parts[f"after its first {line}"] = index[0] > 0
    return parts


def _in_part(pairs: list[_Pair]) -> Iterator[Words]:
    if _always(pairs, lambda p: np.copysign(p.right, p.got)):
        yield "has entries of the right size, but some have the wrong sign.", ""
    if sum(len(np.unique(p.right)) for p in pairs) > 8 and all(
        np.allclose(np.sort(p.got, None), np.sort(p.right, None)) for p in pairs
    ):
        yield "has the right entries, in another order.", ""
    tables = [_parts(p) for p in pairs]
    for name in tables[0]:
        masks = [table.get(name, np.True_) for table in tables]
        if any((p.wrong & ~m).any() for p, m in zip(pairs, masks, strict=True)):
            continue
        # The chance that so many wrong entries would all fall in this part, were it an accident.
        chance = np.prod([np.mean(m) ** p.wrong.sum() for p, m in zip(pairs, masks, strict=True)])
        if chance < 1e-3:
            yield f"is wrong only {name}.", "The other entries are right."


def _by_line(pairs: list[_Pair]) -> Iterator[Words]:
    pairs = [p for p in pairs if p.right.ndim == 2 and min(p.right.shape) > 1]
    for axis, line in [(1, "row"), (0, "column")] if len(pairs) > 1 else []:

        def scaled(p: _Pair, axis: int = axis) -> Array:
            products, squares = (np.sum(p.right * v, axis, keepdims=True) for v in (p.got, p.right))
            return p.right * np.nan_to_num(products / squares)

        if _always(pairs, scaled):
            yield f"is right but for one factor in each {line}.", f"Check how a {line} is scaled."
        if _always(pairs, lambda p, a=axis: p.right + np.mean(p.got - p.right, a, keepdims=True)):
            yield f"is off by one amount in each {line}.", f"Check what is added to a whole {line}."
