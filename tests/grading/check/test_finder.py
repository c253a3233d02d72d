"""Findings about a student's own code, on tasks that have no catalogue."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest

from svmkit.grading.check.attempts import attempt, problems
from svmkit.grading.check.calls import local
from svmkit.grading.check.finder import bench, findings, search
from svmkit.grading.check.finder.fuel import Prices
from svmkit.grading.check.finder.program import Program
from svmkit.grading.check.finder.running import Memory, run
from svmkit.grading.check.judging import judge
from svmkit.grading.check.messages import Kind, Reply
from svmkit.grading.exercise import load_exercise
from svmkit.grading.marker import marking
from svmkit.grading.marker.session import Session
from svmkit.grading.result import Claim, Outcome

CHECKS = """
import numpy as np
from svmkit.grading import expect, task

def tables(rng):
    for n, d in [(6, 3), (7, 4), (9, 2)]:
        yield rng.normal(size=(n, d)), rng.normal(size=d), float(rng.uniform(1, 2))

@task(points=2, cases=tables, seconds=0.5)
def test_spread(answer, case):
    X, w, c = case
    expect.close(answer(X, w, c), c * np.sqrt(((X - w) ** 2).sum(axis=1)), "The spread")

@task(points=1, cases=tables, seconds=0.5)
def test_total(answer, case):
    expect.close(answer(case[1]), case[1].sum(), "The total")
"""
SPREAD = "def spread(X, w, c):\n    D = X - w\n    return c * np.sqrt((D**2).sum(axis=1))"


@pytest.fixture(autouse=True)
def faults_show(monkeypatch):
    monkeypatch.setattr(findings, "_TOLERATED", (search.GaveUpError,))


@pytest.fixture(scope="module")
def own(own_exercise):
    return own_exercise(CHECKS)


@pytest.mark.parametrize(
    ("right", "wrong", "line", "words"),
    [
        ("X - w", "X + w", 2, "a sign"),
        ("axis=1", "axis=0", 3, "axis"),
        (".sum(", ".mean(", 3, "a function"),
        ("c * ", "", 3, "a factor"),
        ("D**2", "D ^ 2", 3, "operator"),
        ("D**2", "X**2", 3, "wrong variable"),
        ("(D**2).sum(axis=1)", "D.sum(axis=1) ** 2", 3, "brackets"),
        ("X - w", "X.T - w", 2, "transposes"),
        ("return ", "", 3, "not returned"),
    ],
)
def test_a_slip_is_found_on_its_line(found, own, right, wrong, line, words):
    source = SPREAD.replace(right, wrong)
    first = found(own, "spread", source)[0]
    assert (first.line, first.code) == (line, source.splitlines()[line - 1].strip())
    assert words in first.explanation


def test_lines_are_the_students_own_in_a_helper_with_comments_and_long_statements(found, own):
    source = '''
        def gaps(X, w):
            """The squared gaps.

            Of α and β."""
            # a comment

            δ = (
                X
                - w
            )
            return np.sum(
                δ * δ,
                axis=0,
            )

        def spread(X: "Table", w, c) -> np.ndarray:
            return c * np.sqrt(gaps(X, w))
    '''
    first = found(own, "spread", source)[0]
    assert (first.claim, first.line, first.code) == (Claim.CAUSE, 13, "axis=0,")
    assert "in gaps" in first.title


def test_two_slips_are_both_named(found, own):
    source = SPREAD.replace("X - w", "X + w").replace("c * ", "2 * c * ")
    first = found(own, "spread", source)[0]
    assert "line 2" in first.title
    assert "line 3" in first.title


def test_a_slip_beside_a_known_mistake_is_found(found):
    source = """
        def attention(queries, keys, values):
            scores = queries @ keys.T / keys.shape[1]
            weights = softmax(scores, axis=0)
            return weights @ values

        from scipy.special import softmax
    """
    first = found(load_exercise("networks"), "attention", source)[0]
    assert "line 2 and line 3" in first.title or "line 3 and line 2" in first.title


def test_an_answer_that_the_catalogue_knows_is_still_watched(found):
    source = """
        def kernel_perceptron(K, y, order):
            alpha = np.zeros(len(y))
            while True:
                before = alpha
                for i in order:
                    alpha[i] += y[i] * (K[i] @ (alpha * y)) <= 0
                if np.array_equal(before, alpha):
                    return alpha
    """
    (first,) = found(load_exercise("committees"), "kernel_perceptron", source)
    assert (first.source, first.line) == ("watch", 4)


def test_a_sign_that_could_be_mended_where_it_is_used_names_that_line_too(found, own):
    source = "def total(w):\n    a, b = 3 * (1 - w.sum()), 3\n    return np.add.reduce([a, b]) / 3"
    first = found(own, "total", source)[0]
    assert first.claim is Claim.LIKELY
    assert all(f"line {n}" in first.title + first.explanation for n in (2, 3))


def test_when_two_lines_would_do_both_are_named_and_neither_is_called_the_cause(found, own):
    first = found(own, "total", "def total(w):\n    s = -w\n    t = -s\n    return -t.sum()")[0]
    assert first.claim is Claim.LIKELY
    assert all(f"line {n}" in first.title + first.explanation for n in (2, 3, 4))


def test_a_loop_that_never_ends_is_mended(found, own):
    source = """
        def total(w):
            s = i = 0
            while i < len(w):
                s += w[i]
            i += 1
            return s
    """
    assert found(own, "total", source)[0].line == 5


@pytest.mark.parametrize(
    ("body", "line", "words"),
    [
        (
            "s = 0\n    for k in range(len(w)):\n        w = w[k:]\n        s += w[:1].sum()\n"
            "    return s",
            4,
            "overwritten",
        ),
        (
            "v = np.exp(w)\n    for k in range(len(w)):\n        v[k] = v[k] / v.sum()\n"
            "    return np.log(v * np.exp(w).sum()).sum()",
            4,
            "part of the way",
        ),
        (
            "top, at = w[0], 0\n    for k in range(len(w)):\n        if w[k] > top:\n"
            "            at = k\n    return w[at] + np.sort(w)[:-1].sum()",
            4,
            "never replaced",
        ),
        (
            "a, s = np.ones(len(w)), len(w)\n    for k in range(len(w)):\n        a[k] = w[k]\n"
            "        s += a[k]\n    return s * (a[0] == w[0])",
            5,
            "only its change",
        ),
        (
            "v, m = np.exp(w), w > 0\n    k = np.count_nonzero(m != (v > 1))\n"
            "    return np.log(v[m]) @ np.sign(v[m]) + k",
            4,
            "selected",
        ),
        ("return sum(x + w[0] for x in w[1:])", 2, "only once"),
        (
            "s, first = 0, w[0]\n    for x in w[1:]:\n        s += x + first\n    return s",
            4,
            "only once",
        ),
        ("v = np.asarray(w)\n    v[0] = 0\n    return v.sum() + w[0]", 2, "two names"),
        (
            "a = b = np.zeros(1)\n    a += w[0]\n    b += w[1:].sum()\n    return (a + b)[0]",
            2,
            "two names",
        ),
        (
            "rows = [[]] * len(w)\n    for k, x in enumerate(w):\n        rows[k].append(x)\n"
            "    return sum(row[-1] for row in rows)",
            2,
            "one and the same",
        ),
        (
            "text = ' '.join(f'{x:.9e}' for x in w) + ' # a note' * (len(w) > 3)\n"
            "    text = text[: text.find('#')]\n"
            "    return sum(map(float, text.split()))",
            3,
            "finds nothing",
        ),
    ],
)
def test_slips_that_take_more_than_one_change(found, own, body, line, words):
    first = found(own, "total", f"def total(w):\n    {body}")[0]
    assert (first.line, words in first.explanation) == (line, True)


def test_a_line_that_overwrites_is_named_beside_one_of_the_lines_that_read(found, own):
    source = "def total(w):\n    w = np.tanh(np.cos(w))[:1]\n    k = len(w)\n    return k * w.sum()"
    first = found(own, "total", source)[0]
    assert (first.claim, first.line) == (Claim.LIKELY, 4)
    assert "line 2" in first.explanation


def test_a_line_that_only_overwrites_is_the_cause(found, own):
    source = "def total(w):\n    w = np.tanh(np.cos(w))[:1]\n    return w.sum()"
    first = found(own, "total", source)[0]
    assert (first.claim, first.line) == (Claim.CAUSE, 2)


def test_a_missing_return_is_not_blamed_on_the_loop_before_it(found, own):
    source = "def total(w):\n    s = 0\n    for x in w:\n        s += x"
    assert found(own, "total", source)[0].title.startswith("One more line after line 4")


def test_a_value_that_has_been_tried_is_not_run_to_the_end_again(defined):
    source = (
        "def total(w):\n    v = w + 1\n    for _ in range(50):\n        v = v / 2\n    return v"
    )
    program, memory = Program.of(defined(source)["total"], "total"), Memory({2: 1})
    span = program.span(program.tree.body[0].body[0].value)
    first, same, other = (
        run(program, [(*span, text)], [np.ones(3)], 1000, Prices(3, 0), memory)
        for text in ("w + w", "2 * w", "3 * w")
    )
    assert first.output == same.output != other.output
    assert same.work + 100 < min(first.work, other.work)


def test_no_edit_puts_a_list_into_itself(found, own):
    source = """
        def total(w):
            rows = []
            for x in w:
                row = [x, 1.0]
                rows.append(row)
            return np.cos(np.array(rows)).sum()
    """
    found(own, "total", source)
    version = bench.current.versions[0]
    edited = [version.program.changed(edit.changes) for edit in version.edits]
    assert any(b"rows.append((" in text for text in edited)
    assert not any(re.search(rb"rows\.append\(+rows\)", text) for text in edited)


def test_nothing_is_claimed_of_an_answer_that_no_small_edit_mends(found, own):
    source = "def spread(X, w, c):\n    return np.tanh(np.cos(X @ w) + c)"
    assert found(own, "spread", source) == []


@pytest.mark.parametrize(
    ("body", "line", "words"),
    [
        ("r = np.zeros(len(X), int)\n    r[:] = np.tanh(X @ w) * c\n    return r", 2, "integers"),
        ("a = np.tanh(X @ w)[:, None]\n    return (a - c * X[:, 0])[0]", 3, "9 × 9"),
        ("a = np.log(np.tanh(X @ w) - 2)\n    return np.cos(a) * c", 2, "first NaN"),
        ("return np.cos(np.tanh(X @ w))", None, "`c` is never used"),
        ("return np.cos(np.tanh(X @ w)) * C", 2, "`C`, from outside"),
        ("v = w\n    v[0] = c\n    return np.cos(np.tanh(X @ (v + w)))", 2, "two names"),
        ("for x in X:\n        return np.cos(np.tanh(x @ w)) * c", 3, "inside the loop"),
        ("v = np.cos(np.tanh(X @ w)) * c\n    np.sort(v)\n    return v", 3, "is not stored"),
        ("v = np.cos(np.tanh(X @ w))\n    + c\n    return v", 3, "does nothing with it"),
        ("for x in w:\n        v = np.cos(np.tanh(X @ w) * x)\n    return v * c", 3, "last round"),
        (
            "v = X @ w\n    for _ in w:\n        old = v\n        v += c\n"
            "        if np.allclose(old, v):\n            break\n    return np.cos(np.tanh(v))",
            4,
            "always the same",
        ),
        ("seen.append(c)\n    return np.cos(X @ w) * len(seen)", 2, "from one call"),
    ],
)
def test_what_goes_wrong_is_seen_without_a_repair(found, own, body, line, words):
    source = f"def spread(X, w, c):\n    {body}\nC, seen = 3.0, []"
    assert [f.line for f in found(own, "spread", source) if words in f.title] == [line]


SOLVER = """
def smo(K, y, C, tol):
    a = np.zeros(len(y))
    i, j = np.argmax(y), np.argmin(y)
    for _ in range(12):
        a[i] += C / 16
        a[j] += {}
    return a
"""


@pytest.mark.parametrize(
    ("step", "words"), [("C / 16 * (a[i] < C / 5)", "break a constraint"), ("C / 16", "worse")]
)
def test_a_solvers_first_bad_step_is_named(defined, step, words):
    exercise = load_exercise("smo")
    respond, task = local(defined(SOLVER.format(step))["smo"]), exercise.tasks["smo"]
    cases = problems(task, 0)[:1]
    seen = findings.examine(task, cases, [attempt(task, cases[0], respond)], respond, ())
    (finding,) = (f for f in seen if words in f.title)
    assert finding.line == 6
    assert "Step 4 " in finding.title or words == "worse"


def test_the_input_is_shrunk_and_the_two_results_on_it_are_true(found, own):
    (small,) = (
        f for f in found(own, "spread", SPREAD.replace("- w", "+ w")) if f.source == "shrink"
    )
    X, w, c, yours, mended = (
        np.array(json.loads(part))
        for part in re.split(r"argument \d = |.* gives ", small.explanation)[1:]
    )
    assert X.shape == (1, 2) or X.shape == (2, 2)
    assert yours == pytest.approx(c * np.linalg.norm(X + w, axis=1), rel=1e-4)
    assert mended == pytest.approx(c * np.linalg.norm(X - w, axis=1), rel=1e-4)


def test_edits_leave_the_notebooks_variables_alone(defined, own):
    names = defined("log = []\ndef total(w):\n    log.append(1)\n    return w.mean()")
    task, function = own.tasks["total"], names["total"]
    judge(own, task, local(function), 0, explain=False)
    calls = len(names["log"])
    assert judge(own, task, local(function), 0).findings[0].line == 4
    assert (len(names["log"]), names["total"]) == (2 * calls, function)


def test_code_that_touches_files_is_not_edited(found, own, tmp_path):
    source = f"def total(w):\n    open({str(tmp_path / 'log')!r}, 'w').close()\n    return w.mean()"
    assert found(own, "total", source) == []


def test_a_right_answer_is_never_examined(defined, own):
    respond, probes = local(defined(SPREAD)["spread"]), []
    judge(own, own.tasks["spread"], lambda r, c: probes.append(r.probe) or respond(r, c), 0)
    assert probes
    assert not any(probes)


@pytest.mark.parametrize("nonsense", [None, "[", "[0, 0, 7]", '[0, 0, ["", [["x"]], 1]]'])
def test_a_bench_that_replies_nonsense_costs_only_the_finding(defined, own, nonsense, monkeypatch):
    monkeypatch.undo()
    honest, task = local(defined(SPREAD.replace("- w", "+ w"))["spread"]), own.tasks["spread"]

    def respond(request, callback):
        return Reply(Kind.VALUE, value=nonsense) if request.probe else honest(request, callback)

    result = judge(own, task, respond, 0)
    assert replace(result, findings=()) == judge(own, task, honest, 0, explain=False)


def test_the_marker_finds_the_same_and_edits_only_after_the_last_mark(
    found, own, as_notebook, monkeypatch
):
    requests, respond = [], Session.respond
    monkeypatch.setattr(Session, "respond", lambda s, r, c: requests.append(r) or respond(s, r, c))
    wrong = "# mine\n\n" + SPREAD.replace("X - w", "X + w")
    cells = "import numpy as np", wrong, "def total(w):\n    return w.sum()"
    result = marking.mark(own, as_notebook(*cells))
    assert list(result.tasks[0].findings[:1]) == found(own, "spread", wrong)[:1]
    assert result.tasks[1].outcome is Outcome.PASSED
    probing = [bool(request.probe) for request in requests]
    assert probing == sorted(probing)
    inputs = [request.args for request in requests if not request.probe]
    assert all(request.args in inputs for request in requests)


def test_an_edit_that_ends_the_worker_changes_no_mark_and_flags_nobody(own, as_notebook):
    spread = """
        import numpy as np
        from posix import _exit
        def spread(X, w, c):
            if c < 0:
                _exit(1)
            return np.cos(X @ w)
    """
    result = marking.mark(own, as_notebook(spread, "def total(w):\n    return w.sum()"))
    assert [task.outcome for task in result.tasks] == [Outcome.WRONG, Outcome.PASSED]
    assert (result.flags, result.skipped) == ((), ())
