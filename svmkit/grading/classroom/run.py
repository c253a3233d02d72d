"""Mark a class: find the submissions, mark those that changed, and publish the results."""

import os
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from svmkit._files import write_atomically
from svmkit.grading import outputs
from svmkit.grading.assignment import find_exercise, reference
from svmkit.grading.classroom.course import Course, course_for
from svmkit.grading.classroom.grades import Marked
from svmkit.grading.classroom.hand.returns import read_returns
from svmkit.grading.classroom.members import Roll
from svmkit.grading.classroom.overrides import COLUMNS, Overrides, read_overrides
from svmkit.grading.classroom.people import identify
from svmkit.grading.classroom.pool import Plan, on_cluster, on_cores
from svmkit.grading.classroom.publish import Published, publish
from svmkit.grading.classroom.queue import Queue
from svmkit.grading.classroom.store import Store, open_store
from svmkit.grading.classroom.students import read_students
from svmkit.grading.errors import InputError
from svmkit.grading.platforms.download import open_download
from svmkit.grading.platforms.gradebooks import read_roster
from svmkit.grading.platforms.layouts import LAYOUTS
from svmkit.grading.platforms.matching import Index
from svmkit.grading.platforms.roster import Roster
from svmkit.grading.sandbox.confinement import probe
from svmkit.grading.text import count


@dataclass(frozen=True)
class Options:
    """The options of `svmkit grade`, under their own names."""

    course: Path | None = None
    roster: Path | None = None
    column: str | None = None
    jobs: int = 1
    scheduler: str | None = None
    unconfined: bool = False
    layout: str | None = None
    students: Path | None = None


@dataclass(frozen=True)
class Tally:
    """What a run did."""

    marked: int
    unchanged: int
    published: Published


def grade_class(
    exercise: str,
    submissions: Path,
    out: Path,
    options: Options,
    say: Callable[[str], None] = lambda line: None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Tally:
    """Mark every submission into `out`, carrying on from whatever is there.

    Everything that the instructor gave is checked before the first notebook is run.
    """
    loaded = find_exercise(exercise, options.course or _last_course(out, exercise))
    _check_options(submissions, out, options)
    if not submissions.exists():
        raise InputError(f"There is no file or folder {submissions}. Check the path.")
    with open_store(out, loaded.name) as store, ExitStack() as stack:
        course_file = _given(store, "course", options.course, say)
        students_file = _given(store, "students", options.students, say)
        private = [path for path in (out, options.roster, course_file, students_file) if path]
        course = course_for(loaded, course_file)
        settings = course.settings
        roster = _roster(store, options, loaded.title)
        index = Index(roster) if roster else None
        layout = _layout(store, options.layout, say)
        confirms = index.confirms if index else lambda deliveries: False
        download = stack.enter_context(
            open_download(submissions, loaded.name, [*private, *loaded.folders], layout, confirms)
        )
        people = identify(download.submissions, store)
        students = people.deliveries
        roll = Roll(people, index, index.match(students, told=bool(layout)) if index else {})
        terms = read_students(students_file, roll.admit, course.policy) if students_file else {}
        overrides = _overrides(store, roll, course)
        members = roll.members(terms, overrides)
        overrides.note_idle({member.student for member in members})
        readings = read_returns(store, people.tokens) if course.rubrics else {}
        if options.roster:
            write_atomically(out / outputs.ROSTER, options.roster.read_bytes())
        own = reference(loaded)
        store.update(
            seed=store.run.seed if settings.seed is None else settings.seed,
            own=_way_to(Path(own), out) if isinstance(own, str) and own != loaded.name else "",
        )

        say(f"Found {count(len(students), 'submission')} ({download.layout} layout).")
        if not options.scheduler:
            say(probe().describe())
        plan = Plan(
            own,
            loaded.checks_hash,
            store.run.seed,
            tuple(str(path.resolve()) for path in (submissions, *private)),
            options.unconfined,
            rule=store.run.rule,
        )
        queue = Queue(store, loaded, people, overrides, lambda done: progress(done, len(students)))
        jobs = queue.jobs()
        for student, result in (
            on_cluster(plan, jobs, options.scheduler)
            if options.scheduler
            else on_cores(plan, jobs, options.jobs)
        ):
            queue.finish(student, result)
        marked = Marked(
            course,
            download.layout,
            people,
            members,
            roll.without_work(terms, members),
            overrides,
            readings,
            [*queue.fates, *download.left_out],
            roster,
        )
        published = publish(store, marked, options.jobs)
    return Tally(queue.marked, queue.unchanged, published)


def _check_options(submissions: Path, out: Path, options: Options) -> None:
    source, target = submissions.resolve(), out.resolve()
    if source == target or any(
        source.is_relative_to(target / d) for d in (outputs.RESULTS, outputs.REPORTS)
    ):
        raise InputError(
            "The results would be written among the submissions. Choose another --out."
        )
    if options.column and not (options.roster or (out / outputs.ROSTER).exists()):
        raise InputError("--column names a column of a roster. Give the file with --roster.")
    if not (options.scheduler or options.unconfined or probe().confined):
        raise InputError(
            f"{probe().describe()}\nStudents' code could read and change your files, the marks "
            "among them. Mark on Linux, or in a container or virtual machine; or accept the risk "
            "with --unconfined."
        )


def _last_course(out: Path, exercise: str) -> Path | None:
    """Return the course file of the last run, which may say what `exercise` is."""
    with suppress(InputError):  # which is raised again when the folder is opened
        if (course := Store(out, exercise).run.course) and (out / course).exists():
            return (out / course).resolve()
    return None


def _given(store: Store, option: str, path: Path | None, say: Callable[[str], None]) -> Path | None:
    """Return the file that an option names, now or for the last run, and remember it."""
    if path is None and (path := store.remembered(getattr(store.run, option), f"--{option}")):
        say(f"Using {path}, as last time.")
    way: Any = _way_to(path, store.folder) if path else ""
    store.run = replace(store.run, **{option: way})
    return path


def _overrides(store: Store, roll: Roll, course: Course) -> Overrides:
    if not (path := store.folder / outputs.OVERRIDES).exists():
        write_atomically(path, ",".join(COLUMNS).encode() + b"\n")
    tasks = {*course.exercise.points, *course.settings.points}
    return read_overrides(path, roll.whom, course.settings, tasks)


def _layout(store: Store, given: str | None, say: Callable[[str], None]) -> str:
    """Return the layout that was named, now or for the last run; or "" to recognise it."""
    names = {name.lower(): name for name in LAYOUTS} | {"auto": ""}
    if given is None:
        if store.run.layout:
            say(f"Using --layout {store.run.layout.lower()}, as last time.")
    elif given.lower() in names:
        store.run = replace(store.run, layout=names[given.lower()])
    else:
        raise InputError(f"There is no layout '{given}'. Give --layout one of: {', '.join(names)}.")
    return store.run.layout


def _way_to(path: Path, start: Path) -> str:
    path, start = path.resolve(), start.resolve()
    return Path(os.path.relpath(path, start) if path.drive == start.drive else path).as_posix()


def _roster(store: Store, options: Options, title: str) -> Roster | None:
    """Read the roster, or the last run's: the file to upload must never be out of date."""
    path, column, copy = options.roster, options.column, store.folder / outputs.ROSTER
    if path is None:
        if not copy.exists():
            return None
        path, column = copy, column or store.run.column
    roster = read_roster(path, store.run.exercise, column, title)
    store.run = replace(store.run, column=column or "")
    return roster
