"""What Python or NumPy takes in another sense than was meant is seen, and its twin is not."""

import numpy as np
import pytest

from svmkit.grading.check.calls import local
from svmkit.grading.check.finder.program import Program
from svmkit.grading.check.finder.reading import observations
from svmkit.grading.check.finder.watch import Watch
from svmkit.grading.check.finder.words import OBSERVATIONS
from svmkit.grading.check.judging import judge
from svmkit.grading.exercise import load_exercise
from svmkit.grading.result import Outcome

LATE = "fs = []\n    for k in x:\n        fs.append({}: k)\n    return [f() for f in fs]"
FLAG = "go = True\n    while go:\n        for k in x:\n            go = {}\n    return go"
ROWS = "rows = [{}] * 2\n    rows[0] += [1]\n    return rows"
ROOT = "M = np.linalg.inv({})\n    return np.sqrt(M)"


@pytest.mark.parametrize(
    ("kind", "line", "body", "trap", "harmless"),
    [
        ("identity", 2, "return float(x[0]) is {}", "float(x[0])", "None"),
        ("truth", 2, "p = x > 0\n    return p == {}", "np.sign(x)", "(x > 2)"),
        ("bits", 2, "m = (x > 0).astype({})\n    return ~m", "int", "bool"),
        ("saturated", 2, "B = np.ones((2, 2), {})\n    return 2 * (B @ B)", "bool", "int"),
        ("not joined", 2, "return [0.0] * 3 + {}", "x", "list(x)"),
        ("tuple", 3, "at = np.where(x > 9){}\n    return len(at) > 0", "", "[0]"),
        ("axis", 2, "return np.{}(x - 1, 0)", "max", "maximum"),
        ("masked", 2, "return (x * (x {} 0)).max()", "<", ">"),
        ("entrywise", 3, ROOT, "np.eye(2) - 0.2", "np.eye(2)"),
        ("shared", 2, ROWS, "[]", "np.nan * np.ones(1)"),
        ("shared", 2, "d = dict.fromkeys('ab', {})\n    d['a'] *= 2\n    return d", "[1]", "1"),
        ("none", 2, "s = list(x).{}()\n    return s", "sort", "copy"),
        ("minus one", 2, "return 1 if x[1] / 2{} else 0", "", " > 0"),
        ("half swap", 3, "i, j = 0, 1\n    i = j\n    j = {}\n    return i, j", "i", "0"),
        ("late", 4, LATE, "lambda", "lambda k=k"),
        ("last flag", 5, FLAG, "k > 9", "go and k > 9"),
    ],
)
def test_a_trap_is_seen_only_where_it_matters(defined, kind, line, body, trap, harmless):
    def seen(filling):
        program = Program.of(defined(f"def f(x):\n    {body.format(filling)}")["f"], "f")
        args = [np.array([1.5, -2.0, 3.0])]
        return [o for o in observations(Watch(program, args, 5000), args) if o.kind == kind]

    (found,) = seen(trap)
    assert found.line.number == line
    assert "{" not in OBSERVATIONS[kind][1].format(*found.details)
    assert seen(harmless) == []


def test_a_memo_that_outlives_a_call_is_named_though_a_fresh_copy_is_right(found, tiny):
    source = """
        def total(x, memo={}):
            return memo.setdefault(len(x), x.sum())
    """
    (first,) = found(tiny, "total", source)
    assert (first.line, first.title) == (1, "`memo` still holds what earlier calls put in it.")


def test_comparing_labels_with_is_fails_in_a_notebook_as_it_does_when_marked(defined):
    source = """
        def segment_ends(a_i, a_j, y_i, y_j, C):
            low = a_i + a_j - C if y_i is y_j else a_j - a_i
            return max(0, low), min(C, low + C)
    """
    exercise = load_exercise("smo")
    for same, outcome in [("is", Outcome.WRONG), ("==", Outcome.PASSED)]:
        answer = defined(source.replace(" is ", f" {same} "))["segment_ends"]
        assert judge(exercise, exercise.tasks["segment_ends"], local(answer), 0).outcome is outcome


@pytest.mark.parametrize(("rule", "points"), [(1, 3), (2, 1.5)])
def test_one_point_given_for_a_matrix_costs_half_but_changes_no_mark_of_rule_1(rule, points):
    def virtual_set(X, y, alpha, transform, m):
        kept = alpha > 1e-6
        moved = [transform(x, k) for k in range(m) for x in X[kept]]
        return np.vstack([X[kept], *moved]), np.tile(y[kept], m + 1)

    exercise = load_exercise("handwriting")
    result = judge(exercise, exercise.tasks["virtual_set"], local(virtual_set), 0, rule)
    assert result.points == points
