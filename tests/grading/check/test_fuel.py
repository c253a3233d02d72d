"""Edited code ends when its fuel does, and until then does what it would have done without."""

import ast
import json
from pathlib import Path

import numpy as np
import pytest

from svmkit.grading import host
from svmkit.grading.check.finder import fuel
from svmkit.grading.check.finder.fuel import Prices, burning
from svmkit.grading.check.finder.program import Program
from svmkit.grading.check.finder.running import run

ANSWERS = Path(__file__).parents[3] / "benchmarks" / "answers"


@pytest.fixture
def outcome(defined):
    def ran(body, limit=300):
        source = f"from itertools import count\ndef f(n):\n    {body}"
        return run(Program.of(defined(source)["f"], "f"), (), [3], limit, Prices(1, 0))

    return ran


@pytest.mark.parametrize(
    "body",
    [
        "while n: pass",
        "while 1 if n > 5 else n: pass",
        "for α, (i, *j) in ((k, (k,)) for k in count()): pass",
        "for k in count(): pass",
        "return [k for k in count() if k < 0]",
        "return max({k for j in [1] for k in count()})",
        "return max(count(), key=lambda k: k)",
        "return (k for k in count())",
        "return n < 60 and f(n + 1) + f(n + 1)",
        "while True:\n        try:\n            f(n)\n        except:\n            pass",
    ],
)
def test_code_that_would_not_end_is_cut_short(outcome, body):
    ran = outcome(body)
    assert (ran.output, ran.work > 300) == ("", True)


@pytest.mark.parametrize(
    ("body", "value"),
    [
        ("return [k for k in [] or [7]]", [7]),
        ("for k in n and [8]: return k", 8),
        ("return sorted(k for k in {1} | {2})", [1, 2]),
        ("return [k for k in ([1] if n > 5 else [2])]", [2]),
        ("return [int(k) for k in np.arange(n) + 1]", [1, 2, 3]),
        ("while (n := n - 1) > 0 or n == 0: pass\n    return n", -1),
        ("next = iter = my_lambda = 2\n    return {my_lambda: next}[iter]", 2),
        ("return (lambda a, b=2, *c: a if a > b else b)(n)", 3),
        ("def g():\n        nonlocal n\n        n += 1\n    g()\n    return n", 4),
    ],
)
def test_other_code_gives_what_it_would(outcome, body, value):
    assert json.loads(outcome(body).output) == value


def test_every_loop_and_function_of_real_answers_burns_fuel(defined):
    lines = (ANSWERS / "blind7.jsonl").read_text("utf-8").splitlines()
    answers = [*map(json.loads, lines)]
    programs = [Program.of(defined(a["code"])[a["task"]], a["task"]) for a in answers]
    assert sum(map(bool, programs)) > 150
    burners = (ast.For, ast.comprehension, ast.While, ast.Lambda, ast.FunctionDef)
    for program in filter(None, programs):
        names = [getattr(n, "id", "") for n in ast.walk(ast.parse(burning(program.source)))]
        wanted = sum(isinstance(node, burners) for node in program.nodes)
        assert names.count("_fuel") + names.count("_burn") == wanted


def test_with_no_alarm_a_loop_inside_a_library_ends_too(defined, monkeypatch):
    monkeypatch.setattr(host, "has_alarm", lambda: False)
    monkeypatch.setattr(fuel, "_MOST_CALLS", 1000)
    program = Program.of(defined("def f(n):\n    return len(list(np.s_))")["f"], "f")
    assert run(program, (), [np.ones(2)], 300, Prices(1, 0)).output == ""
