"""Measures of an attempt, by which the search chooses its problems and its leads."""

from typing import Any

import numpy as np

from svmkit.grading.check.attempts import Attempt
from svmkit.grading.result import Outcome


def size(record: Attempt) -> int:
    """Return about how many numbers a problem's input holds."""
    return sum(
        value.size if isinstance(value, np.ndarray) else len(repr(value)) // 20
        for value in record.arguments[-1]
    )


def closeness(record: Attempt) -> float:
    """Say how near an output came, from 0 for none that is usable to 1 for a right one."""
    if not record.failed:
        return 1.0
    if record.outcome is not Outcome.WRONG:
        return 0.1 * bool(record.returned)
    if record.compared is None:
        return 0.2
    try:
        got, expected = (np.ravel(value).astype(float) for value in record.compared[1:])
        errors = np.abs(got - expected) / (np.abs(expected).max() + 1e-12)
    except (TypeError, ValueError):
        return 0.2
    near = 0.5 * np.mean(errors < 1e-3) + 0.3 / (1 + 3 * errors.mean())
    if len(np.unique(expected.round(6))) > 2 and np.ptp(got) > 0:
        # What is right but for a factor or a shift lacks only one more edit.
        with np.errstate(all="ignore"):  # an edit may give huge values
            near = max(near, 0.9 * (abs(np.corrcoef(got, expected)[0, 1]) > 1 - 1e-8))
    # A check looks at the parts of a result in order, so those before this one are right.
    parts = record.returned[-1] if isinstance(record.returned[-1], tuple) else [got]
    same = [np.array_equal(np.ravel(part), got) for part in parts]
    return float(0.2 + 0.75 * (int(np.argmax(same)) + near) / len(parts))


def gist(record: Attempt) -> tuple[Any, ...]:
    """Return the part of a result that is wrong, rounded; or nothing if it says too little."""
    if record.compared is None:
        return ()
    try:
        got = np.ravel(record.compared.got).astype(float)
    except (TypeError, ValueError):
        return ()
    return (record.compared.what, *got.round(3).tolist()) if np.abs(got).max() > 1e-3 else ()
