"""What `svmkit grade` prints. Nothing here is read as markup, so a name stays a name."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from svmkit.grading import outputs
from svmkit.grading.classroom.publish import Published
from svmkit.grading.classroom.run import Tally
from svmkit.grading.errors import InputError
from svmkit.grading.exercise import ExerciseError
from svmkit.grading.sandbox.launch import SandboxError
from svmkit.grading.text import count, figure, one_line, plain

_MOST_LINES = 20


def say(line: str, *, error: bool = False) -> None:
    stream = sys.stderr if error else sys.stdout
    encoding = stream.encoding or "utf-8"
    print(
        plain(line).encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True
    )


@contextmanager
def stopping_on_bad_input() -> Iterator[None]:
    """Turn what the instructor can put right into a message and exit status 2."""
    try:
        yield
    except (InputError, ExerciseError, SandboxError) as fault:
        say(f"Error: {fault}", error=True)
        raise SystemExit(2) from None
    except OSError as fault:
        say(
            f"Error: {fault}. If the file is open in another program, close it. Nothing is lost: "
            "run the same command again.",
            error=True,
        )
        raise SystemExit(2) from None
    except KeyboardInterrupt:
        say("Stopped. Run the same command to carry on.", error=True)
        raise SystemExit(130) from None


@contextmanager
def show_progress() -> Iterator[Callable[[int, int], None]]:
    """Show a bar on a terminal, and a line for each tenth of the class in a log."""
    console = Console()
    columns = "Marking", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    # It is redrawn here, since a thread of its own would keep the run from forking.
    bar = Progress(*columns, console=console, transient=True, auto_refresh=False)
    task = bar.add_task("")
    tenths, drawn = 0, 0.0

    def update(done: int, total: int) -> None:
        nonlocal tenths, drawn
        if console.is_terminal:
            bar.update(task, completed=done, total=total)
            bar.start()
            if time.monotonic() > drawn + 0.1:
                bar.refresh()
                drawn = time.monotonic()
        elif 10 * done // total > tenths:
            tenths = 10 * done // total
            say(f"Marking: {done}/{total}")

    try:
        yield update
    finally:
        if console.is_terminal:
            bar.stop()


def _list(title: str, lines: list[str], rest: str = outputs.CLASS_PAGE) -> None:
    if lines:
        say(f"\n{title} ({len(lines)})")
        for line in lines[:_MOST_LINES]:
            say(f"  {one_line(line)[:300]}")
        if len(lines) > _MOST_LINES:
            say(f"  and {len(lines) - _MOST_LINES} more, in {rest}")


def _on_lateness(published: Published) -> Iterator[str]:
    marked, rows = published.marked, published.summary.rows
    policy, late = marked.course.policy, sum(bool(row.late) for row in rows)
    if late:
        cost = f"{figure(100 * policy.per_day)}% a day" if policy.per_day else "nothing"
        yield f"{late} late, with {cost} taken off: see {outputs.SUBMISSIONS}."
    if not policy.per_day:
        return
    if late and "Canvas" in (marked.layout, marked.roster and marked.roster.platform):
        yield "Turn Canvas's own late policy off for this assignment, or they will lose it twice."
    if untimed := sum(row.late is None and bool(row.file) for row in rows):
        yield (
            f"Nothing says when {count(untimed, 'submission')} came in, so nothing is taken off "
            "them. Give days_late in a --students file for any that were late."
        )
    zoneless = marked.layout in ("Blackboard", "Brightspace", "Moodle") and untimed < len(rows)
    if zoneless and not policy.named_zone:
        yield (
            f"{marked.layout}'s times name no zone, and were read in the deadline's, {policy.zone}."
            ' If its clock is another, name it in the course file: timezone = "Europe/London".'
        )


def report(tally: Tally, out: Path) -> None:
    """Say what was done, what needs the instructor, and where everything is."""
    published = tally.published
    summary, settings = published.summary, published.marked.course.settings
    roster, layout = published.marked.roster, published.marked.layout
    say(f"Marked {tally.marked}; {tally.unchanged} unchanged since the last run.")
    if summary.totals:
        say(
            f"{len(summary.totals)} of {count(len(summary.rows), 'submission')} graded, with a "
            f"median of {figure(summary.median)} out of {figure(settings.maximum)}."
        )
    if overridden := sum(row.overridden for row in summary.rows):
        say(f"Applied your overrides for {count(overridden, 'student')}.")
    for line in _on_lateness(published):
        say(line)
    if unread := summary.unread:
        say(
            f"{count(unread, 'written answer')} not marked yet, and those totals wait. Run: svmkit "
            f"review {out} --markers NAMES. Put the files that come back in {out / outputs.REVIEW}."
        )
    _list("Totals that changed since the last run", published.changed, outputs.GRADES)
    _list(
        "To look at by hand",
        [f"{row.student} [{row.status}]: {' '.join(row.review)}" for row in summary.to_review],
    )
    for title, lines in published.notices.items():
        _list(title, lines)
    if any(delivery.anonymous for delivery in published.marked.people.deliveries):
        say(
            "\nThis assignment is anonymous. Until its grades are posted, Canvas exports N/A and "
            "imports no marks. Enter them in SpeedGrader, or post the grades, download again and "
            "mark into the same folder: your overrides follow."
        )
    if layout == "Moodle" and not roster:
        say("\nMoodle's zip includes drafts. To have them listed, give its worksheet as --roster.")
    if roster and (filled := published.filled):
        say(f"\nFilled in {count(filled.filled, 'mark')} under '{one_line(roster.title)}'.")
        for note in filled.notes:
            say(note)
        for title, names in filled.lists.items():
            if filled.filled or names is not filled.left:  # or it would be the whole class
                _list(title, names)
    if published.handback:
        _list(
            f"Not in {outputs.UPLOAD_REPORTS}, so hand back yourself", published.handback.left_out
        )
    if published.edited:
        say(
            f"\n{outputs.GRADES} had been edited, and every run writes it afresh. Your version "
            f"is now {published.edited}. To change a mark for good, put it in "
            f"{out / outputs.OVERRIDES}."
        )
    say(f"\nMarks:    {out / outputs.GRADES}")
    if roster:
        say(f"Upload:   {out / outputs.UPLOAD}, to {roster.platform}")
    say(f"Class:    {out / outputs.CLASS_PAGE}")
    say(f"Students: {out / outputs.REPORTS}")
    if handback := published.handback:
        archive = out / outputs.UPLOAD_REPORTS
        say(f"Feedback: {archive}, to {handback.platform} under '{handback.button}'")
        if handback.platform == "Canvas":
            say(
                "Canvas names each report after the file that was handed in. Tell students to "
                "save it as report.html."
            )
    if not settings.book and summary.commonest():
        say(
            "Reports link to a folder 'book' beside them. To link to the book online, set `book` "
            "in a --course file."
        )
