"""Mark many files at once: on this machine's cores through joblib, or on a Dask cluster.

A job carries the file's bytes and gets back a result, so only the process that runs the class
touches the download or the results. Jobs are drawn a few at a time, which keeps memory flat.
"""

import functools
import gc
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice

from svmkit.grading.assignment import find_exercise
from svmkit.grading.classroom.forks import forking
from svmkit.grading.errors import InputError
from svmkit.grading.exercise import Exercise
from svmkit.grading.marker.marking import mark
from svmkit.grading.recipe import Recipe
from svmkit.grading.result import RULE, Result, Status
from svmkit.grading.sandbox.confinement import probe


@dataclass(frozen=True)
class Plan:
    """What every job of a run has in common."""

    #: As `assignment.reference` gives it.
    exercise: str | Recipe
    checks_hash: str
    seed: int
    hide: tuple[str, ...]
    unconfined: bool
    rule: int = RULE


@dataclass(frozen=True)
class Job:
    student: str
    filename: str
    data: bytes
    companions: Mapping[str, bytes] = field(default_factory=dict)


@functools.lru_cache(maxsize=1)
def _exercise(plan: Plan) -> Exercise:
    return find_exercise(plan.exercise)


def _mark(plan: Plan, job: Job) -> tuple[str, Result]:
    try:
        result = mark(
            _exercise(plan),
            job.data,
            filename=job.filename,
            seed=plan.seed,
            rule=plan.rule,
            hide=plan.hide,
            companions=job.companions,
        )
    except Exception as fault:
        result = _failure(plan, f"{type(fault).__name__}: {fault}")
    return job.student, result


def _failure(plan: Plan, why: str) -> Result:
    reason = f"The marker failed, through no fault of the student's ({why}). Run it again."
    name = plan.exercise.name if isinstance(plan.exercise, Recipe) else plan.exercise
    return Result(os.path.basename(name), Status.ERROR, reason, seed=plan.seed)


def _set_up(parent: int) -> None:
    """Make this process end when the run does: joblib's workers would outlive a killed one."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    # Ctrl-C reaches every process, and it is for the run to answer.
    signal.signal(signal.SIGINT, lambda number, frame: None)
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()
    if sys.platform == "linux":
        # Or each of a student's replies would push their code off its core, to be read at once.
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    gc.freeze()  # what is loaded now will stay, and need not be searched for garbage


def on_cores(plan: Plan, jobs: Iterator[Job], workers: int) -> Iterator[tuple[str, Result]]:
    """Yield each student's result as it comes, from `workers` processes."""
    first = list(islice(jobs, workers))
    workers, jobs = len(first), chain(first, jobs)
    if workers <= 1:
        yield from (_mark(plan, job) for job in jobs)
        return

    from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

    def start() -> ProcessPoolExecutor:
        return ProcessPoolExecutor(
            workers, context=forking(), initializer=_set_up, initargs=(os.getpid(),)
        )

    pool = start()
    running: dict[Future[tuple[str, Result]], Job] = {}
    try:
        while True:
            lost = []
            for job in islice(jobs, 2 * workers - len(running)):
                try:
                    running[pool.submit(_mark, plan, job)] = job
                except BrokenProcessPool:
                    lost.append(job)
            if not running and not lost:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                job = running.pop(future)
                if future.exception():
                    lost.append(job)
                else:
                    yield future.result()
            if lost:
                # A dead worker breaks the pool. Redo its jobs singly, so none pays for another.
                pool.shutdown(kill_workers=True)
                pool, lost, running = start(), [*lost, *running.values()], {}
                for job in lost:
                    try:
                        yield pool.submit(_mark, plan, job).result()
                    except BrokenProcessPool:
                        yield job.student, _failure(plan, "its process was killed")
                        pool = start()
    finally:
        pool.shutdown(kill_workers=True)


def _unfit(plan: Plan) -> str:
    """Say why this machine must not mark for the run, or nothing if it may."""
    try:
        checks_hash = find_exercise(plan.exercise).checks_hash
    except ValueError as fault:
        return f"cannot load the exercise: {fault}"
    if checks_hash != plan.checks_hash:
        return "has other checks. Install the same svmkit and exercise there, and restart it."
    if not probe().confined and not plan.unconfined:
        return "cannot confine students' code. Use Linux workers, or pass --unconfined."
    return ""


def _mark_remotely(plan: Plan, job: Job) -> tuple[str, Result]:
    # Asked for every job, since a worker can join at any time.
    if why := _unfit(plan):
        raise InputError(f"A Dask worker {why}")
    return _mark(plan, job)


def on_cluster(plan: Plan, jobs: Iterator[Job], address: str) -> Iterator[tuple[str, Result]]:
    """Yield each student's result as it comes, from the Dask scheduler at `address`."""
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install 'dask[distributed]'") from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as fault:
        raise InputError(f"No Dask scheduler answers at {address} ({fault}).") from fault
    with client:
        try:
            client.wait_for_workers(1, timeout=30)
        except TimeoutError:
            raise InputError(f"{address} has no workers. Start one with `dask worker`.") from None
        window = 2 * sum(client.nthreads().values())
        finished = as_completed(loop=client.loop)
        students: dict[object, str] = {}
        while True:
            for job in islice(jobs, window - len(students)):
                future = client.submit(_mark_remotely, plan, job, pure=False)
                students[future.key] = job.student
                finished.add(future)
            if not students:
                return
            future = next(finished)
            student = students.pop(future.key)
            try:
                yield future.result()
            except KilledWorker:
                yield student, _failure(plan, "its Dask worker was killed")
            except InputError:
                raise
            except Exception as fault:
                raise InputError(
                    f"The cluster at {address} failed ({fault!r}). Check that its workers have "
                    "this svmkit, and run the same command to carry on."
                ) from fault
