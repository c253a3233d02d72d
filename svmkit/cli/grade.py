"""``svmkit grade``: mark a class."""

import gc
from pathlib import Path
from typing import Annotated

import typer


def grade(
    exercise: Annotated[
        str, typer.Argument(help="An exercise such as slack, an assignment, or a folder.")
    ],
    submissions: Annotated[
        Path, typer.Argument(help="The zip from your learning platform, a folder, or one file.")
    ],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder for the marks and the reports.")
    ],
    roster: Annotated[
        Path | None,
        typer.Option(metavar="CSV", help="Your platform's gradebook or worksheet, to fill in."),
    ] = None,
    column: Annotated[
        str | None,
        typer.Option(metavar="TITLE", help="The roster's column, if svmkit cannot tell which."),
    ] = None,
    course: Annotated[
        Path | None,
        typer.Option(metavar="TOML", help="Your points, dropped tasks and the book's address."),
    ] = None,
    jobs: Annotated[
        int,
        typer.Option(metavar="N", help="Notebooks to mark at once; -1 is one for each core."),
    ] = -1,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Mark on this Dask cluster.")
    ] = None,
    unconfined: Annotated[
        bool,
        typer.Option("--unconfined", help="Go on even if students' code cannot be confined."),
    ] = False,
    layout: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="How the files are named: plain, canvas, moodle, brightspace, blackboard, "
            "nbgrader or auto.",
            show_default="auto, or as last time",
        ),
    ] = None,
    students: Annotated[
        Path | None,
        typer.Option(metavar="CSV", help="Extensions, days late, groups and sections."),
    ] = None,
) -> None:
    """Mark a class. Run it again to resume, or to mark only what has changed."""
    from concurrent.futures import ThreadPoolExecutor

    from svmkit.grading.sandbox.confinement import probe

    with ThreadPoolExecutor(1) as meanwhile:
        if not scheduler:
            meanwhile.submit(probe)  # its result is kept, and a failure will be met again
        from joblib import effective_n_jobs

        from svmkit.grading.classroom import console
        from svmkit.grading.classroom.run import Options, grade_class

    gc.freeze()  # the modules will stay, and need not be searched for garbage
    if jobs == 0:
        raise typer.BadParameter("give 1 or more, or -1 for every core.", param_hint="--jobs")
    options = Options(
        course, roster, column, effective_n_jobs(jobs), scheduler, unconfined, layout, students
    )
    with console.stopping_on_bad_input(), console.show_progress() as progress:
        tally = grade_class(exercise, submissions, out, options, console.say, progress)
    console.report(tally, out)
    if any(row.status == "error" for row in tally.published.summary.rows):
        raise typer.Exit(1)
