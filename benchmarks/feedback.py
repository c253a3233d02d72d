"""How often the feedback on a wrong answer is right, and what it costs.

    python benchmarks/feedback.py                       every blind set in benchmarks/answers/
    python benchmarks/feedback.py SET.jsonl --verbose   one set, with what was said of each answer

A set has a line for each answer: ``id``, ``exercise``, ``task``, ``code``, whether it is ``right``
and, if not, its ``cause`` and the ``lines`` at fault, and whether it is ``endless``. Each answer is
marked in the sandbox. ``grading.py --class wrong`` times a whole class of such answers.

A finding that points to a line is true if that line is among ``lines``, and false if not. Any other
finding is looked up in SET.labels.json, by the answer's id and the finding's title: "true" if it
gives the cause, "false" if it gives another, and "neither" if it gives none. An error in words
shows the line that raised it, which need not be at fault, so it may have a label too. Findings
without a label are printed. The exit status is 1 if a target is missed or a label is missing.
"""

import argparse
import json
import re
import statistics
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any

import psutil

from svmkit.grading.authoring.notebooks import solved_notebook
from svmkit.grading.exercise import load_exercise
from svmkit.grading.marker.marking import mark
from svmkit.grading.result import Claim, Finding, Outcome, Result

LEAST_FOUND, MOST_FALSE, MOST_SECONDS = 0.75, 0.03, 3.0
Answer = dict[str, Any]


def cpu_seconds() -> float:
    """Return the CPU time of this process, its servers and the workers that they have ended."""
    children = psutil.Process().children(recursive=True)
    return time.process_time() + sum(sum(child.cpu_times()[:4]) for child in children)


def marked(exercise: str, cells: list[str]) -> tuple[Result, float]:
    """Mark a notebook of these cells, and return the CPU time too."""
    notebook = {"cells": [{"cell_type": "code", "source": cell} for cell in cells]}
    began = cpu_seconds()
    result = mark(exercise, json.dumps(notebook).encode())
    return result, cpu_seconds() - began


def solved(exercise: str) -> list[str]:
    """Return the code cells of an exercise's solution."""
    cells = json.loads(solved_notebook(load_exercise(exercise)))["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


def label(finding: Finding, answer: Answer, labels: dict[str, dict[str, str]]) -> str:
    """Say whether a finding is true, false or neither."""
    given = labels.get(str(answer["id"]), {}).get(finding.title)
    if finding.line and not (given and finding.source == "error"):
        return "true" if finding.line in answer["lines"] else "false"
    if given:
        return given
    return "neither" if finding.source == "shrink" else "unlabelled"


def accuracy(path: Path, answers: list[Answer], verbose: bool) -> bool:
    """Print the shares for a set, and tell whether they meet the targets."""
    stored = path.with_suffix(".labels.json")
    labels = json.loads(stored.read_text("utf-8")) if stored.exists() else {}
    counts: Counter[str] = Counter()
    seconds = []
    for exercise in {answer["exercise"] for answer in answers}:
        marked(exercise, solved(exercise))  # its problems are drawn once for a whole class
    for answer in sorted(answers, key=lambda answer: answer["exercise"]):
        result, spent = marked(answer["exercise"], [answer["code"]])
        (task,) = (task for task in result.tasks if task.name == answer["task"])
        if answer["right"] != (task.outcome is Outcome.PASSED):
            counts["refused" if answer["right"] else "passed"] += 1
            print(f"{answer['id']} {task.name} is {task.outcome}: {answer['cause']}")
        counts["right" if answer["right"] else "wrong"] += 1
        if answer["right"]:
            continue
        seconds += [] if answer.get("endless") else [spent]
        given = [label(finding, answer, labels) for finding in task.findings]
        causes = [f for f, g in zip(task.findings, given, strict=True) if g == "false"]
        causes = [f for f in causes if f.claim is not Claim.SYMPTOM]
        counts["found"] += "true" in given
        counts["found first"] += given[:1] == ["true"]
        counts["false"] += "false" in given
        counts["false cause"] += any(not _names_a_true_line(f, answer) for f in causes)
        # A label matters only if it could change a count.
        open_ = [
            f
            for f, g in zip(task.findings, given, strict=True)
            if g == "unlabelled" and (f.claim is not Claim.SYMPTOM or "true" not in given)
        ]
        counts["unlabelled"] += len(open_)
        if verbose or open_:
            print(f"{answer['id']} {task.name}, lines {answer['lines']}: {answer['cause']}")
            for finding, verdict in zip(task.findings, given, strict=True):
                if verbose or finding in open_:
                    print(f"    {verdict:10} {finding.claim} ({finding.line}): {finding.title}")
    wrong = counts["wrong"]
    print(f"\n{path.name}: {wrong} wrong answers and {counts['right']} right ones (model-labelled)")
    for key, words in [
        ("found", "the true cause or the faulty line is given"),
        ("found first", "... by the first finding"),
        ("false", "a false cause or another line is given"),
        ("false cause", "... as a cause or a guess, without the faulty line"),
        ("passed", "a wrong answer gets full marks"),
    ]:
        print(f"  {words:56} {counts[key]:4} {counts[key] / wrong:5.0%}")
    print(f"  right answers refused: {counts['refused']}; labels missing: {counts['unlabelled']}")
    print(
        f"  CPU seconds to mark a wrong answer: median {statistics.median(seconds):.2f}, "
        f"mean {statistics.mean(seconds):.2f}, most {max(seconds):.2f}"
    )
    return (
        counts["found"] >= LEAST_FOUND * wrong
        and counts["false cause"] <= MOST_FALSE * wrong
        and max(seconds) <= MOST_SECONDS
        and not counts["refused"] + counts["passed"] + counts["unlabelled"]
    )


def _names_a_true_line(finding: Finding, answer: Answer) -> bool:
    named = re.findall(r"line (\d+)", f"{finding.title} {finding.explanation}")
    return any(int(number) in answer["lines"] for number in named)


def main() -> int:
    """Run the sets, and return the exit status."""
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("sets", nargs="*", type=Path)
    parser.add_argument("--verbose", action="store_true", help="print every finding")
    options = parser.parse_args()
    met = True
    for path in options.sets or sorted(Path(__file__).with_name("answers").glob("blind*.jsonl")):
        answers = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
        met &= accuracy(path, answers, options.verbose)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
