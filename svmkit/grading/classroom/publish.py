"""Write the tables, the reports and the filled roster from the stored records.

All of them are derived, so they are written afresh by every run, one record at a time.
"""

import csv
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from svmkit._files import write_atomically
from svmkit.course import root
from svmkit.grading import outputs
from svmkit.grading.classroom.forks import for_each
from svmkit.grading.classroom.grades import Marked, grade_of
from svmkit.grading.classroom.members import Member
from svmkit.grading.classroom.people import People
from svmkit.grading.classroom.register import read_register, write_register
from svmkit.grading.classroom.store import Store
from svmkit.grading.grade import Filled, Use
from svmkit.grading.platforms.download import LITTER
from svmkit.grading.platforms.handback import Handback, write_handback
from svmkit.grading.platforms.upload import fill_roster
from svmkit.grading.reports.pages import LOCAL_BOOK, class_page, student_page
from svmkit.grading.reports.summary import Row, Summary
from svmkit.grading.sheets import table
from svmkit.grading.text import cell, figure, one_line


@dataclass(frozen=True)
class Published:
    """What the instructor should be told."""

    marked: Marked
    summary: Summary
    filled: Filled | None
    #: Under each heading, what no table shows.
    notices: dict[str, list[str]]
    #: Where a grades.csv that had been edited by hand was put.
    edited: Path | None
    #: Each total that differs from the one in the last grades.csv, in words.
    changed: list[str]
    handback: Handback | None


def _changed(path: Path, rows: Iterable[Row], people: People) -> list[str]:
    """Compare the totals with the last run's, which students may have been given."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as stream:
            before = {line["student"]: line["total"] for line in csv.DictReader(stream)}
    except (FileNotFoundError, KeyError, UnicodeError, csv.Error):
        return []
    changes: list[str] = []
    first_marks: list[str] = []
    for row in rows:
        now = "" if row.total is None else figure(row.total)
        names = map(cell, (row.student, *people.former.get(row.student, ())))
        if (then := next((before[name] for name in names if name in before), now)) != now:
            words = f"{row.student}: was {then or 'unmarked'}, now {now or 'unmarked'}"
            (changes if then else first_marks).append(words)
    return changes + first_marks  # only the first few are shown


def _link_built_book(store: Store) -> None:
    """Make the reports' links work at once, where this checkout has built the book."""
    built, link = root() / "_build" / "html", store.reports / LOCAL_BOOK
    if (built / "index.html").exists() and not link.exists():
        with suppress(OSError):
            link.symlink_to(built, target_is_directory=True)


def publish(store: Store, marked: Marked, jobs: int = 1) -> Published:
    """Write everything that is read by people or uploaded, on as many as `jobs` cores."""
    settings, people, title = marked.course.settings, marked.people, marked.course.exercise.title
    summary = Summary(settings.points)
    for member in marked.members:
        summary.add(grade_of(member, marked, store), store.report(member.student).name)

    def write_page(member: Member) -> None:
        page = student_page(grade_of(member, marked, store), title, settings)
        write_atomically(store.report(member.student), page.encode(), derived=True)

    for_each(marked.members, write_page, jobs)
    # The record of someone who has gone is kept, but no page that no table links to.
    last = read_register(store.folder)
    gone = {*people.absent, *(entry.student for entry in (last.entries if last else ()))}
    for student in gone - {member.student for member in marked.members}:
        store.report(student).unlink(missing_ok=True)
    write_register(store, marked.members, marked.roster)
    if not settings.book:
        _link_built_book(store)

    changed = _changed(store.folder / outputs.GRADES, summary.rows, people)
    edited = _write_tables(store, marked, summary.rows)
    filled = None
    if marked.roster:
        totals = {row.student: row.total for row in summary.rows}
        matches = {member.student: member.match for member in marked.members}
        sheet, filled = fill_roster(marked.roster, matches, totals, settings.maximum)
        write_atomically(store.folder / outputs.UPLOAD, sheet.to_bytes())
    notices = {title: lines for title, lines in _notices(marked).items() if lines}
    html = class_page(summary, title, settings, filled, notices)
    write_atomically(store.folder / outputs.CLASS_PAGE, html.encode())
    reports = ((delivery, store.report(delivery.student)) for delivery in people.deliveries)
    handback = write_handback(store.folder / outputs.UPLOAD_REPORTS, marked.layout, reports)
    if handback:  # the platform has no submission of theirs to attach a report to
        handed_in = {delivery.student for delivery in people.deliveries}
        handback.left_out.extend(m.student for m in marked.members if m.student not in handed_in)
    return Published(marked, summary, filled, notices, edited, changed, handback)


def _notices(marked: Marked) -> dict[str, list[str]]:
    unowned = (f for f in marked.fates if not f.student and f.use is Use.NOT_USED)
    present = {member.student for member in marked.members}
    return {
        f"Rows of {outputs.OVERRIDES} that change no total": marked.overrides.warnings,
        "The same number under a new name, with their overrides": marked.people.renamed,
        "Marked before but not here now, so left out of the tables": [
            student for student in marked.people.absent if student not in present
        ],
        "In the file of students, with no submission": marked.without_work,
        "Groups that handed in more than once, where each keeps their own mark": sorted(
            {m.terms.group for m in marked.members if _rivals(m, marked.members)}
        ),
        "Not taken for submissions": [one_line(f.file) for f in unowned if f.reason != LITTER],
    }


def _rivals(member: Member, members: list[Member]) -> bool:
    group = member.terms.group.casefold()
    mates = (other for other in members if other.terms.group.casefold() == group)
    return bool(group) and len({work.student for other in mates for work in other.work}) > 1


def _write_tables(store: Store, marked: Marked, rows: list[Row]) -> Path | None:
    """Write the tables, and return where an edited grades.csv was put."""
    points, yes_no = marked.course.settings.points, {True: "yes", False: "no", None: ""}
    # These columns come only with the options that fill them, so an older script sees no change.
    more = 4 if any(row.group or row.days_late is not None for row in rows) else 0
    submissions = (
        (
            *(r.student, r.status, r.file, yes_no[r.late], r.submitted, r.attempts),
            *(f"{outputs.REPORTS}/{r.page}", " ".join(r.review)),
            *(r.group, r.section, r.days_late, r.earned),
        )[: 8 + more]
        for r in rows
    )
    fates = sorted(marked.fates, key=lambda fate: fate.file)
    tables = {
        outputs.TASKS: table(["task", "points"], points.items()),
        outputs.SUBMISSIONS: table(
            [
                *("student", "status", "file", "late", "submitted", "attempts", "report", "review"),
                *("group", "section", "days_late", "before_lateness")[:more],
            ],
            submissions,
        ),
        outputs.FILES: table(
            ["file", "student", "use", "reason"],
            ([f.file, f.student, f.use, f.reason] for f in fates),
        ),
    }
    for name, data in tables.items():
        write_atomically(store.folder / name, data)
    most = marked.course.settings.maximum
    return store.write_grades(
        table(
            ["student", "status", *points, "total", "max"],
            ([row.student, row.status, *row.marks, row.total, most] for row in rows),
        )
    )
