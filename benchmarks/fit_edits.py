"""Fit the weights that decide in which order the edits of a wrong answer are tried.

    python benchmarks/fit_edits.py SET.jsonl ...           rank each set by the others' weights
    python benchmarks/fit_edits.py SET.jsonl ... --write   and rewrite finder/edits/weights.py

Many edits of each wrong answer are tried. Those that make every problem pass, on a line that the
set blames, are the repairs. The weights make a repair likely under a softmax over the answer's
edits. The answers run unconfined, so give it only sets that you trust. A set that has been used
here no longer measures the feedback fairly.
"""

import argparse
import json
import linecache
import random
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed
from scipy.optimize import minimize
from sklearn.feature_extraction import DictVectorizer

from svmkit.grading.check.attempts import problems
from svmkit.grading.check.calls import local
from svmkit.grading.check.finder import bench
from svmkit.grading.check.finder.edits import weights
from svmkit.grading.check.finder.search import GaveUpError, Search
from svmkit.grading.check.judging import tried
from svmkit.grading.check.messages import Callback, Reply, Request
from svmkit.grading.exercise import load_exercise
from svmkit.grading.tasks import PUBLIC_SEED
from svmkit.grading.values import unshown

EDITS, WORK = 800, 150_000  # for each answer; far more than a student's check gets
#: The sets favour unusual faults, so each right answer is also given so many everyday ones.
SLIPS = 2
EVERYDAY = {
    *("accumulation", "axis", "boundary", "brackets", "comparison", "constant", "extra factor"),
    *("extra step", "extra term", "extreme", "function", "indent", "index", "name", "operator"),
    *("order", "power", "product", "range", "rows", "sign", "transpose"),
}
RIDGE = 2.0
RANKS = (10, 25, 50, 100, 200)


class Example(NamedTuple):
    """The edits of one answer."""

    source: str
    features: list[dict[str, float]]
    repairs: list[bool]


def opened(answer: dict[str, Any], *cells: str) -> Search:
    """Run the cells that define an answer, and try it on its problems."""
    names: dict[str, Any] = {"__name__": "__main__"}
    for code in cells:
        name = f"<cell {hash(code)}>"
        linecache.cache[name] = len(code), None, code.splitlines(keepends=True), name
        exec(compile(code, name, "exec"), names)
    task, patient = (
        load_exercise(answer["exercise"]).tasks[answer["task"]],
        local(names[answer["task"]]),
    )

    def respond(request: Request, callback: Callback) -> Reply:
        return patient(replace(request, seconds=1), callback)  # or some would fill the memory

    bench.MOST_EDITS = EDITS
    return Search(task, problems(task, PUBLIC_SEED), tried(task, respond, PUBLIC_SEED), respond)


def example(source: str, search: Search, blamed: list[int]) -> Example:
    """Try the edits of a wrong answer."""
    found, repairs = Example(source, [], []), set()
    with suppress(GaveUpError), unshown():
        if not search.failing or not search.begin():
            return found
        for trial in search.screened(0, search.failing[0], WORK):
            if any(line.number in blamed for line in trial.lines) and search.is_fix(trial):
                repairs.add(trial.index)
            search.seconds = search.confirming = 0
        assert bench.current
        for index, edit in enumerate(bench.current.versions[0].edits[: search.reached]):
            found.features.append({"cost": edit.cost, edit.kind: 1, **edit.place.features})
            found.repairs.append(index in repairs)
    return found


def slips(search: Search, rng: random.Random) -> Iterator[tuple[str, int]]:
    """Yield a right answer with one everyday slip of each of a few kinds, and the slip's line."""
    with suppress(GaveUpError):
        if search.failing or not search.ask(search.passing[0], "open"):
            return
        search.ask(search.passing[0], "watch")
        assert bench.current
        version, by_kind = bench.current.versions[0], defaultdict(list)
        for edit in version.edits:
            if edit.kind in EVERYDAY and edit.cost <= 2 and len(edit.changes) <= 2:
                by_kind[edit.kind].append(edit.changes)
        for kind in rng.sample(sorted(by_kind), min(SLIPS, len(by_kind))):
            changes, program = rng.choice(by_kind[kind]), version.program
            if b"_np" not in (code := program.changed(changes)):
                yield code.decode(), program.source.count(b"\n", 0, changes[0][0]) + 1


def examples_from(source: str, answer: dict[str, Any]) -> list[Example]:
    """Return the example that a wrong answer is, or those that can be made of a right one."""
    search = opened(answer, code := answer["code"])
    if not answer["right"]:
        return [example(source, search, answer["lines"])]
    made = [*slips(search, random.Random(code))]
    return [example("slips", opened(answer, code, wrong), [line]) for wrong, line in made]


def fitted(examples: list[Example]) -> dict[str, float]:
    """Return the weights under which the repairs are likeliest."""
    vectors = DictVectorizer()
    X = vectors.fit_transform([row for each in examples for row in each.features])
    is_repair = np.concatenate([each.repairs for each in examples])
    answer = np.repeat(np.arange(len(examples)), [len(each.repairs) for each in examples])
    start = (vectors.get_feature_names_out() == "cost").astype(float)

    def loss(w: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(-(X @ w))
        total, repairs = np.bincount(answer, odds), np.bincount(answer, odds * is_repair)
        value = np.log(total / repairs).sum() + RIDGE * (w - start) @ (w - start)
        slope = X.T @ (odds * is_repair / repairs[answer] - odds / total[answer])
        return value, slope + 2 * RIDGE * (w - start)

    best = minimize(loss, start, jac=True, method="L-BFGS-B").x.round(1)
    pairs = zip(vectors.get_feature_names_out(), best.tolist(), strict=True)
    return {name: weight for name, weight in pairs if abs(weight) >= 0.2}


def ranks(examples: list[Example], by: dict[str, float]) -> Iterator[int]:
    """Yield how many edits of each answer come before its first repair."""
    for each in examples:
        surprises = [sum(by.get(name, 0) * x for name, x in row.items()) for row in each.features]
        yield int(np.argmax(np.array(each.repairs)[np.argsort(surprises, kind="stable")]))


def main() -> None:
    """Run the sets."""
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--write", action="store_true")
    options = parser.parse_args()
    jobs = (
        delayed(examples_from)(path.stem, answer)
        for path in options.sets
        for answer in map(json.loads, path.read_text("utf-8").splitlines())
        if not answer.get("endless")
    )
    examples = [each for some in Parallel(-1)(jobs) for each in some if any(each.repairs)]
    print(f"Repairs among the first {', '.join(map(str, RANKS))} edits:")
    for source in dict.fromkeys(each.source for each in examples):
        own = [each for each in examples if each.source == source]
        others = [each for each in examples if each.source != source]
        for label, by in (("cost alone", {"cost": 1.0}), ("other sets", fitted(others or own))):
            found = np.fromiter(ranks(own, by), int)
            print(f"  {source}, of {len(own)}, by {label}:", *((found < n).sum() for n in RANKS))
    if options.write:
        items = (f"{json.dumps(name)}: {weight}," for name, weight in fitted(examples).items())
        table = textwrap.fill(" ".join(item.replace(" ", "~") for item in items), 96)
        table = textwrap.indent(table.replace("~", " "), "    ")
        text = f'"""{weights.__doc__}"""\n\nWEIGHTS = {{\n{table}\n}}  # fmt: skip\n'
        Path(weights.__file__).write_text(text, "utf-8")


if __name__ == "__main__":
    main()
