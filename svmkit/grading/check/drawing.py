"""A task's problems: enough of them that a wrong answer cannot pass by luck."""

import io
import pickle
import types
import zlib
from typing import Any

import numpy as np

from svmkit.grading.tasks import Task

#: An answer that is wrong on a third of all problems passes 12 on (2/3)¹² < 1% of the seeds.
LEAST_RANDOM = 12
_MAX_DRAWS = 24


def first_draw(task: Task, seed: int) -> tuple[Any, ...]:
    """Return what one call of the task's ``cases`` gives, which is all that rule 1 uses."""
    cases = tuple(task.cases(_generator(task, seed)))
    if not cases:
        raise ValueError(f"The task {task.name} has no problems.")
    return cases


def with_more(task: Task, seed: int, first: tuple[Any, ...]) -> tuple[Any, ...]:
    """Add draws to the first, leaving out repeats, until enough problems are random."""
    cases, seen, fixed = list(first), {_key(case) for case in first}, set()
    if task.more:  # only `cases` can show which of the first problems are fixed
        fixed = seen & {_key(case) for case in task.cases(_generator(task, seed, 1))}

    def is_enough() -> bool:
        # The fixed ones stay under a third, so that copying out their answers earns nothing.
        return len(seen) - len(fixed) >= max(LEAST_RANDOM, 2 * len(fixed))

    for draw in range(1, _MAX_DRAWS + 1):
        for case in (task.more or task.cases)(_generator(task, seed, draw)):
            if (key := _key(case)) in seen:
                fixed.add(key)
            else:
                seen.add(key)
                cases.append(case)
            if draw > 2 and is_enough():  # each kind of problem has come twice by now
                break
        if draw == 1 and task.more and is_enough():  # but `more` may have fixed problems too
            fixed |= seen & {_key(case) for case in task.more(_generator(task, seed, 2))}
        if is_enough():
            break
    return tuple(cases)


def _generator(task: Task, seed: int, *draw: int) -> np.random.Generator:
    # Each task draws its own, so that what one passes in is never what another expects back.
    return np.random.default_rng([seed, zlib.crc32(task.name.encode()), *draw])


class _ByContent(pickle.Pickler):
    """Writes the same bytes for equal problems, even if they hold functions. None is read back."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, types.FunctionType):
            captured = [cell.cell_contents for cell in value.__closure__ or ()]
            return list, ([value.__code__.co_firstlineno, value.__defaults__, captured],)
        if isinstance(value, type) and "<locals>" in value.__qualname__:
            return str, (value.__qualname__,)
        return NotImplemented


def _key(case: Any) -> object:
    written = io.BytesIO()
    pickler = _ByContent(written)
    pickler.fast = True  # or the bytes would depend on which parts are one and the same object
    try:
        pickler.dump(case)
    except Exception:  # an author's problem may hold anything
        return repr(case)
    return written.getvalue()
