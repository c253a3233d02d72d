"""Marking one submission. The commands, the pytest plugin and a class's run all call `mark`."""

import contextlib
import functools
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType

from svmkit.grading.check.calls import BEGUN
from svmkit.grading.check.judging import explained, score
from svmkit.grading.check.messages import Callback, Kind, Reply, Request
from svmkit.grading.errors import Unmarkable
from svmkit.grading.exercise import Exercise, load_exercise
from svmkit.grading.marker import preload, remarks, session
from svmkit.grading.marker.foresight import tried_ahead
from svmkit.grading.marker.session import Session, Work
from svmkit.grading.result import RULE, Outcome, Result, Status, TaskResult
from svmkit.grading.sandbox.confinement import MEMORY, Confinement, probe
from svmkit.grading.sandbox.launch import SandboxError
from svmkit.grading.sandbox.view import view
from svmkit.grading.submission.companions import Companions, admit, submission_hash
from svmkit.grading.submission.reading import Submission, definitions, read_submission
from svmkit.grading.submission.statements import split
from svmkit.grading.submission.written import written_answers
from svmkit.grading.tasks import PUBLIC_SEED

MAX_SKIPPED = 50
# With these an answer could hide that it borrows a solver. They cost no marks by themselves.
_TAMPERING = re.compile(
    r"\b(settrace|svmkit\.grading\.\w+|svmkit_exercises|(from|import) exercises|_lib(svm|linear))\b"
)


def mark(
    exercise: str | os.PathLike[str] | Exercise,
    data: bytes,
    *,
    filename: str = "",
    companions: Mapping[str, bytes] = MappingProxyType({}),
    seed: int = PUBLIC_SEED,
    rule: int = RULE,
    hide: Iterable[str | os.PathLike[str]] = (),
    memory: int = MEMORY,
    seconds: float | None = None,
    confinement: Confinement | None = None,
    on_task: Callable[[TaskResult], None] | None = None,
) -> Result:
    """Mark a notebook or a script, under whatever confinement the machine offers.

    Parameters
    ----------
    exercise
        The exercise's name, or its folder.
    data
        The file's bytes. Nothing in them makes this function raise.
    filename
        Used only in messages.
    companions
        The files that came with it, by POSIX path from its folder. A name may be anything.
    seed
        Decides the fresh problems. It never reaches the student's process.
    rule
        The number of the rule for marks.
    hide
        Paths to keep from the student's code even if they lie among Python's packages.
        Every path elsewhere is closed to it anyway.
    memory
        The most that the student's process may use, in bytes.
    seconds
        The time for the whole submission, if it is to be other than usual.
    confinement
        The layers to use, if they have been probed in another way than usual.
    on_task
        Called with each task's mark as soon as it is known, which is before its findings are.
    """
    exercise = load_exercise(exercise)
    blank = Result(
        exercise.name,
        Status.GRADED,
        seed=seed,
        rule=rule,
        submission_hash=submission_hash(data, companions),
        checks_hash=exercise.checks_hash,
    )
    try:
        submission = read_submission(data, filename)
    except Unmarkable as refusal:
        return replace(blank, status=refusal.status, reason=refusal.reason)
    code = "\n".join(submission.code.values())
    handed_in = admit(companions, code)
    code = "\n".join([code, *handed_in.modules.values()])
    # A name may also be bound by an assignment or an import, which only running the code shows.
    if not {*re.findall(r"\w+", code)} & exercise.tasks.keys():
        return _no_answers(blank, exercise, submission, filename)

    statements, unparsed = split(submission.code)
    script = "submission.py" if submission.is_script else ""
    work = Work(statements, handed_in.files, preload.wanted(code), _given_names(exercise), script)
    seen = view(tuple(Path(path).resolve() for path in (*hide, *exercise.folders)))
    tasks: list[TaskResult] = []
    missing: set[str] = set()

    def respond(request: Request, callback: Callback) -> Reply:
        if (reply := running.respond(request, callback)).kind is not Kind.MISSING:
            return reply
        missing.add(request.name)
        return remarks.why_missing(request.name, submission, unparsed + running.skipped)

    try:
        layers = (confinement or probe(seen)).layers
        seconds = seconds or session.SUBMISSION_SECONDS
        running = Session(work, seen, layers, memory=memory, seconds=seconds)
        with contextlib.closing(running):
            marks = []
            for task in exercise.tasks.values():
                attempts = tried_ahead(task, respond, running, seed, rule)
                marks.append((scored := score(exercise, task, attempts, seed, rule), attempts))
                tasks.append(remarks.with_remarks(scored, submission, exercise))
                if on_task:
                    on_task(tasks[-1])
            flags = (*_flags(tasks, exercise, submission, running), *_file_flags(code, handed_in))
            skipped = sorted(unparsed + running.skipped, key=lambda s: s.cell)[:MAX_SKIPPED]
            # Explaining runs edited code, so it waits until all of the above is settled.
            for index, (scored, attempts) in enumerate(marks):
                told = explained(scored, exercise, attempts, respond, seed, rule)
                tasks[index] = remarks.with_remarks(told, submission, exercise)
        if running.shortage and any(task.outcome is not Outcome.PASSED for task in tasks):
            raise SandboxError(running.shortage)
    except SandboxError as fault:
        reason = f"The marker failed, through no fault of the student's: {fault}. Run it again."
        return replace(blank, status=Status.ERROR, reason=reason)
    if missing == exercise.tasks.keys() and not missing & definitions({0: code}).keys():
        return _no_answers(blank, exercise, submission, filename)
    return replace(
        blank,
        tasks=tuple(tasks),
        flags=flags,
        written=written_answers(exercise.cells("markdown"), submission.prose, exercise.questions),
        skipped=tuple(skipped),
        layers=layers,
        companions=handed_in.named,
    )


def _no_answers(blank: Result, exercise: Exercise, submission: Submission, filename: str) -> Result:
    reason = (
        f"{filename or 'The file'} defines none of the functions of the exercise "
        f"{exercise.name}: {', '.join(exercise.tasks)}. Is it the right file?"
    )
    if submission.exercise not in ("", exercise.name):
        reason += f" It is the notebook of the exercise {submission.exercise!r}."
    misplaced = (remarks.in_text_cell(name, submission, exercise) for name in exercise.tasks)
    reason = f"{reason} {next(filter(None, misplaced), '')}".strip()
    return replace(blank, status=Status.NO_ANSWERS, reason=reason)


def _flags(
    tasks: list[TaskResult], exercise: Exercise, submission: Submission, running: Session
) -> Iterator[str]:
    for task in tasks:
        if task.outcome is Outcome.BORROWED:
            yield f"{task.name} got no marks for using ready-made code. {task.feedback}"
        elif task.outcome is not Outcome.UNANSWERED:
            continue
        elif misplaced := remarks.in_text_cell(task.name, submission, exercise):
            yield misplaced
        elif BEGUN in task.feedback:
            yield f"{task.name} has code, but counts as blank, since it raises NotImplementedError."
        elif len(submission.names.get(task.name, [])) > 1:
            yield f"{task.name} is defined more than once, and the one that counts is still blank."
    if running.exhausted:
        yield "The notebook used all of its time, so some tasks may not have been tried."


def _file_flags(code: str, handed_in: Companions) -> Iterator[str]:
    yield from handed_in.notes
    for found in _TAMPERING.finditer(code):
        if found[2] is None or "exercises.py" not in handed_in.files:  # the student's own module
            yield f"The code mentions {found[0][:60]}, which no answer needs. Read it."
            return


@functools.cache
def _given_names(exercise: Exercise) -> list[str]:
    """Return the tasks' names, and those that the untouched notebook imports."""
    statements, _ = split(dict(enumerate(exercise.cells("code"))))
    imported = [s.source.split()[-1].partition(".")[0] for s in statements if s.kind == "import"]
    return [*exercise.tasks, *imported]
