"""Making a failing input smaller, with a repaired answer to say what is right."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from svmkit.grading.check.finder.fuel import Prices
from svmkit.grading.check.finder.program import Change, Program
from svmkit.grading.check.finder.running import as_output, from_output, run

MAX_WORK = 6_000


def shrink(
    answer: Program, version: Program, repair: Sequence[Change], args: Sequence[Any], prices: Prices
) -> list[str] | None:
    """Return a smaller input on which an answer and its repair differ, and the output of each."""
    best, work = None, 0
    candidates = _smaller(args)
    while work < MAX_WORK and (smaller := next(candidates, None)):
        if _character(smaller) != _character(args):
            continue
        wrong = run(answer, (), smaller, MAX_WORK, prices)
        right = run(version, repair, smaller, MAX_WORK, prices)
        work += wrong.work + right.work
        if wrong.output and right.output and _differ(wrong.output, right.output):
            best, candidates = [as_output(smaller), wrong.output, right.output], _smaller(smaller)
    return best


def _smaller(args: Sequence[Any]) -> Iterator[list[Any]]:
    """Drop the same entries from every axis of one length, or from one list or string."""
    arrays = [a for a in args if isinstance(a, np.ndarray)]
    for length in sorted({size for a in arrays for size in a.shape if size > 2}, reverse=True):
        for keep in _subsets(length):
            yield [
                a[np.ix_(*(keep if size == length else range(size) for size in a.shape))]
                if isinstance(a, np.ndarray) and a.ndim
                else a
                for a in args
            ]
    for index, value in enumerate(args):
        if isinstance(value, list | str) and len(value) > 2:
            for keep in _subsets(len(value)):
                part = [value[i] for i in keep]
                shorter = "".join(part) if isinstance(value, str) else part
                yield [*args[:index], shorter, *args[index + 1 :]]


def _subsets(length: int) -> Iterator[list[int]]:
    for step in dict.fromkeys([length // 2, max(length // 4, 1), 1]):
        for start in range(0, length, step):
            yield [i for i in range(length) if not start <= i < start + step]


def _character(args: Sequence[Any]) -> list[Any]:
    """Return what a task may take for granted: its labels, and sums such as Σ αᵢyᵢ = 0."""
    vectors = [
        a for a in args if isinstance(a, np.ndarray) and a.ndim == 1 and a.dtype.kind in "if"
    ]
    labels = [set(v.tolist()) if (v == v.round()).all() else None for v in vectors]
    sums = [abs(v.sum() - 1) < 1e-6 for v in vectors if (v != v.round()).any()]
    pairs = [(u, v) for u, v in itertools.combinations(vectors, 2) if len(u) == len(v)]
    return [labels, sums, [abs(u @ v) < 1e-4 * (np.abs(u) @ np.abs(v)) for u, v in pairs]]


def _differ(wrong: str, right: str) -> bool:
    """Tell whether two outputs differ by more than rounding, and the right one is finite."""
    a, b = from_output(wrong), from_output(right)
    parts = [a, b] if isinstance(a, tuple) and isinstance(b, tuple) else [[a], [b]]
    try:
        a, b = (np.concatenate([np.ravel(p).astype(float) for p in value]) for value in parts)
    except (TypeError, ValueError):
        return wrong != right
    return bool(np.isfinite(b).all()) and (a.shape != b.shape or not np.allclose(a, b, 0.02, 1e-3))
