"""Using more cores by forking, which saves each process from importing everything again."""

import multiprocessing
import os
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from svmkit.grading.sandbox.launch import can_fork

T = TypeVar("T")
LEAST_ITEMS = 50  # for one process


def forking() -> Any:
    """Return the context of `multiprocessing` that forks, or None where that is not safe."""
    is_safe = can_fork() and threading.active_count() == 1
    return multiprocessing.get_context("fork") if is_safe else None


def for_each(items: Sequence[T], act: Callable[[T], None], jobs: int) -> None:
    """Act on every item. An act may be repeated, and must leave its result on the disk."""

    def do(share: Sequence[T]) -> None:
        for item in share:
            act(item)

    def help_with(share: Sequence[T]) -> None:
        try:
            do(share)
        except BaseException:
            os._exit(1)  # the share is done again below, where an error can be reported

    context = forking()
    count = max(min(jobs, len(items) // LEAST_ITEMS), 1) if context else 1
    own, *shares = (items[start::count] for start in range(count))
    helpers = [context.Process(target=help_with, args=(share,), daemon=True) for share in shares]
    for helper in helpers:
        helper.start()
    do(own)
    for helper, share in zip(helpers, shares, strict=True):
        helper.join()
        if helper.exitcode:
            do(share)
