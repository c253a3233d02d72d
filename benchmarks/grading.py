"""Marking a class: throughput beside nbgrader, and time and memory as the class grows.

    python benchmarks/grading.py --nbgrader /path/to/venv/bin/nbgrader
    python benchmarks/grading.py --sizes 300 --against /path/to/checkout/.venv/bin/svmkit
    python benchmarks/grading.py --sizes 300 --against ... --class wrong --exercise kernels

nbgrader brings a Jupyter server with it, so give it an environment of its own:

    python -m venv /path/to/venv
    /path/to/venv/bin/pip install -c constraints.txt nbgrader==0.9.6 ipykernel numpy cvxopt

Every time is the wall-clock time of whole commands, start-up included, and counts only if every
right notebook got full marks. The exit status is 1 if a target is missed.
"""

import argparse
import csv
import os
import platform
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from downloads import KINDS, write_download
from nbgrader_course import full_marks, write_course

from svmkit.grading.exercise import Exercise, load_exercise

LEAST_RATIO = 5
#: How many times as long as the first release a class may take if a third of its answers are wrong.
MOST_SLOWDOWN = 3
#: From the smallest class to the largest: how far the time for a notebook, and memory, may grow.
MOST_GROWTH = 1.25


@dataclass(frozen=True)
class Cost:
    """What marking some notebooks took."""

    notebooks: int
    seconds: float
    megabytes: float

    def row(self, label: str) -> str:
        each = self.seconds / self.notebooks
        return (
            f"| {label} | {self.notebooks:,} | {self.seconds:.1f} | {each:.3f} "
            f"| {self.megabytes:.0f} |"
        )


def _megabytes(processes: list[psutil.Popen]) -> float:
    """Add up the processes and their descendants, counting a shared page once where we can."""
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            for member in [process, *process.children(recursive=True)]:
                with suppress(psutil.Error):
                    memory = member.memory_full_info()
                    total += getattr(memory, "pss", memory.rss)
    return total / 1e6


def measure(notebooks: int, commands: dict[Path, list[str]]) -> Cost:
    """Run each command in its folder, all at once, and sample their memory twice a second."""
    with tempfile.TemporaryFile("w+") as log:
        start, peak = time.perf_counter(), 0.0
        processes = [
            psutil.Popen(command, cwd=folder, stdout=log, stderr=log)
            for folder, command in commands.items()
        ]
        running = processes
        while running := psutil.wait_procs(running, timeout=0.5)[1]:
            peak = max(peak, _megabytes(running))
        seconds = time.perf_counter() - start
        if any(process.returncode for process in processes):
            log.seek(0)
            raise SystemExit(f"A command failed:\n{log.read()[-3000:]}")
    return Cost(notebooks, seconds, peak)


def time_svmkit(
    exercise: Exercise, kind: str, notebooks: int, jobs: int, svmkit: Path, sets: str
) -> tuple[Cost, Cost]:
    """Return the cost of marking a class, and of the same command when nothing has changed."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        faultless = write_download(exercise, kind, notebooks, folder / "class.zip", sets)
        command = [str(svmkit.absolute()), "grade", exercise.name, "class.zip", "--out=marks"]
        command.append(f"--jobs={jobs}")
        first, again = (measure(notebooks, {folder: command}) for _ in range(2))
        with open(folder / "marks" / "grades.csv", encoding="utf-8") as stream:
            _require_all(sum(r["total"] == r["max"] for r in csv.DictReader(stream)), faultless)
    return first, again


def time_nbgrader(exercise: Exercise, notebooks: int, nbgrader: str, processes: int) -> Cost:
    """Return the cost of `nbgrader autograde`, with the class split among separate courses."""
    with tempfile.TemporaryDirectory() as name:
        courses = [Path(name) / f"course-{i}" for i in range(processes)]
        for i, course in enumerate(courses):
            write_course(exercise, range(i, notebooks, processes), course, nbgrader)
        cost = measure(notebooks, {c: [nbgrader, "autograde", exercise.name] for c in courses})
        _require_all(sum(full_marks(course, nbgrader) for course in courses), notebooks)
    return cost


def _require_all(right: int, notebooks: int) -> None:
    if right < notebooks:
        raise SystemExit(f"Only {right} of {notebooks} solved notebooks got full marks.")


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--nbgrader", type=Path, help="the nbgrader command to compare with")
    parser.add_argument("--against", type=Path, help="another version's svmkit command, likewise")
    parser.add_argument(
        "--sizes", type=int, nargs="+", default=[300, 3000], help="the peers get the least"
    )
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--exercise", default="slack")
    parser.add_argument("--class", dest="kind", choices=KINDS, default="solved")
    parser.add_argument("--sets", default="blind*", help="a pattern for the sets in answers/")
    options = parser.parse_args()
    exercise, sizes, jobs = load_exercise(options.exercise), sorted(options.sizes), options.jobs
    kind, own = options.kind, Path(sys.executable).with_name("svmkit")
    if options.nbgrader and kind != "solved":
        parser.error("nbgrader is timed only on the class 'solved'.")
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    if options.against and not options.against.is_file():
        parser.error(f"there is no {options.against}.")
    if options.nbgrader:
        if not options.nbgrader.is_file():
            parser.error(f"there is no {options.nbgrader}. Install it as --help says.")
        # nbgrader looks for its own environment's commands on the path.
        os.environ["PATH"] = f"{options.nbgrader.absolute().parent}{os.pathsep}{os.environ['PATH']}"

    def show(label: str, cost: Cost) -> Cost:
        print(cost.row(label), flush=True)
        return cost

    print(f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores, --jobs {jobs}\n")
    print("| Marker | Notebooks | Seconds | Seconds each | Peak MB |\n|---|--:|--:|--:|--:|")
    ours = []
    for size in sizes:
        first, again = time_svmkit(exercise, kind, size, jobs, own, options.sets)
        ours.append(show("svmkit", first))
        show("svmkit, nothing changed", again)
    small, large = ours[0], ours[-1]
    findings: list[tuple[str, bool]] = []
    if options.against:
        other = time_svmkit(exercise, kind, sizes[0], jobs, options.against, options.sets)[0]
        ratio = small.seconds / show("the other svmkit", other).seconds
        most = MOST_SLOWDOWN if KINDS[kind] else 1
        words = f"It takes {ratio:.2f} times as long as the other svmkit (target: {most} or less)"
        findings.append((words, ratio <= most))
    if options.nbgrader:
        command = str(options.nbgrader.absolute())
        # nbgrader uses one core, so the class is split to give it as many as svmkit has.
        peer = show(f"nbgrader, split in {jobs}", time_nbgrader(exercise, sizes[0], command, jobs))
        ratio = peer.seconds / small.seconds
        words = f"Throughput is {ratio:.1f} times nbgrader's (target: {LEAST_RATIO} or more)"
        findings.append((words, ratio >= LEAST_RATIO))
    if large.notebooks > small.notebooks:
        growths = {
            "the time for each": large.seconds / large.notebooks * small.notebooks / small.seconds,
            "peak memory": large.megabytes / small.megabytes,
        }
        for what, growth in growths.items():
            words = (
                f"From {small.notebooks:,} notebooks to {large.notebooks:,}, {what} changes by a "
                f"factor of {growth:.2f} (target: {MOST_GROWTH} or less)"
            )
            findings.append((words, growth <= MOST_GROWTH))
    print("", *(f"{words}{'.' if met else ': MISSED.'}" for words, met in findings), sep="\n")
    return int(not all(met for _, met in findings))


if __name__ == "__main__":
    raise SystemExit(main())
