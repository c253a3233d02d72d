"""What is found out from the values that a wrong answer returns, and from its errors."""

import linecache

import numpy as np
import pytest
from cvxopt import matrix, solvers

from svmkit.grading.authoring.verify import right_answers
from svmkit.grading.check.attempts import attempt, problems
from svmkit.grading.check.calls import local
from svmkit.grading.check.diagnosis import errors, forms, inputs, relations
from svmkit.grading.check.judging import judge, ranked, tried
from svmkit.grading.exercise import load_exercise
from svmkit.grading.result import Claim, Finding, Result, Status

# An instructor's own tasks, with no catalogue.
CHECKS = """
import numpy as np
from svmkit.grading import expect, task

def cases(rng):
    return [(rng.normal(2, 3, (n, 3)), rng.uniform(2, 5)) for n in (3, 5)]

@task(points=1, cases=cases)
def test_table(answer, case):
    expect.close(answer(*case), case[0] + 5, "T")

@task(points=1, cases=cases)
def test_pair(answer, case):
    w, b = expect.parts(answer(*case), "w", "b")
    expect.close(w, case[0][0], "w")
    expect.close(b, case[1], "b")
"""


@pytest.fixture(scope="module")
def said(own_exercise):
    exercise = own_exercise(CHECKS)

    def titles(answer, name="table"):
        task = exercise.tasks[name]
        cases, attempts = problems(task, 0), tried(task, local(answer), 0)
        found = [*forms.wrong_form(task, cases, attempts)]
        found = found or [*relations.relation("XC", cases, attempts)]
        return [finding.title for finding in (*found, *inputs.kind_of_problem("XC", attempts))]

    return titles


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda T, C: T.T, "is transposed"),
        (lambda T, C: -T, "the opposite sign"),
        (lambda T, C: T[::-1], "in reverse order"),
        (lambda T, C: T**2, "the square of"),
        (lambda T, C: T.astype(int), "fractions cut off"),
        (lambda T, C: T + 1, "too large by exactly 1"),
        (lambda T, C: T - 0.25, "too small by 0.25"),
        (lambda T, C: T / 2, "0.5 times"),
        (lambda T, C: T * C, "multiplied by C."),
        (lambda T, C: T / len(T), "divided by len(X)."),
        (lambda T, C: T + 2 * C, "plus 2·C."),
        (lambda T, C: T * np.sin(C), "right but for one factor, which"),
        (lambda T, C: T + T.sum(), "the same amount in every entry"),
        (lambda T, C: T / T.sum(axis=1, keepdims=True), "one factor in each row"),
        (lambda T, C: T - T.mean(axis=0), "one amount in each column"),
        (lambda T, C: T + np.eye(*T.shape), "wrong only on its diagonal"),
        (lambda T, C: np.vstack([T[:-1], 0 * T[-1]]), "wrong only in its last row"),
        (lambda T, C: np.vstack([T, T[0]]), "one entry too many"),
        (lambda T, C: (T, C), "returns 2 things"),
        (lambda T, C: {"status": "optimal", "x": T}, "a whole dictionary"),
    ],
)
def test_how_a_result_relates_to_the_right_one(said, spoil, words):
    assert words in said(lambda X, C: spoil(X + 5, C))[0]


def test_an_argument_that_comes_back_unchanged(said):
    assert said(lambda X, C: X) == ["T is the argument X, unchanged."]


def test_no_relation_is_claimed_for_an_unrelated_result(said):
    assert said(lambda X, C: np.sin(40 * X)) == []


def test_swapped_parts(said):
    assert "wrong order" in said(lambda X, C: (C, X[0]), "pair")[0]


def test_the_kind_of_problem_on_which_it_fails(said):
    titles = said(lambda X, C: X + 5 if len(X) == 3 else np.sin(40 * X))
    assert titles == ["It fails on just those problems in which X is not square."]


@pytest.mark.parametrize(
    ("line", "claim", "words"),
    [
        ("np.max(0, x)", Claim.LIKELY, "np.maximum is needed"),
        ("max(0, x)", Claim.LIKELY, "one True or False"),
        ("x > 0 & x", Claim.LIKELY, "&, |"),
        ("x[len(x) / 2]", Claim.LIKELY, "not an integer"),
        ("np.zeros(2, 3)", Claim.LIKELY, "two numbers"),
        ("alpah", Claim.LIKELY, "The name alpah"),
        ("x.shape()", Claim.LIKELY, "A tuple is called"),
        ("np.zeros(2, int).__iadd__(x)", Claim.LIKELY, "array of integers"),
        ("solvers.qp(matrix(1.0), matrix(1))", Claim.LIKELY, "CVXOPT needs q"),
        ("solvers.qp(np.eye(2), x)", Claim.LIKELY, "a NumPy array"),
        ("solvers.qp(matrix(np.eye(2)), matrix(x), A=matrix(x))", Claim.LIKELY, "2 columns"),
        ("solvers.qp(matrix(0.0), matrix(1.0))", Claim.SYMPTOM, "CVXOPT cannot solve"),
        ("x + np.ones(3)", Claim.SYMPTOM, "shapes (2,) and (3,)"),
        ("x @ np.ones(3)", Claim.SYMPTOM, "do not fit: 3 and 2"),
        ("x.dot(np.ones(3))", Claim.SYMPTOM, "do not fit: 2 and 3"),
        ("x[2]", Claim.SYMPTOM, "index 2 is used on axis 0, which has only 2"),
        ("x[x > 9].min()", Claim.SYMPTOM, "empty"),
        ("x.sum(axis=1)", Claim.SYMPTOM, "fewer dimensions"),
        ("float(x)", Claim.SYMPTOM, "where one number is needed"),
        ("x.sort()[0]", Claim.SYMPTOM, "None"),
        ("matrix(x).ravel()", Claim.SYMPTOM, "not a NumPy array, and has no ravel"),
        ("np.linalg.inv(np.ones((2, 2)))", Claim.SYMPTOM, "no inverse"),
    ],
)
def test_an_error_is_put_into_words(tiny, monkeypatch, line, claim, words):
    source = f"def double(x):\n    return {line}\n"
    monkeypatch.setitem(linecache.cache, "<cell>", (0, None, source.splitlines(True), "<cell>"))
    exec(
        compile(source, "<cell>", "exec"), names := {"np": np, "matrix": matrix, "solvers": solvers}
    )
    record = attempt(
        tiny.tasks["double"], np.array([1.0, -2]), local(names["double"], trusted=True)
    )
    (finding,) = errors.in_words([record])
    assert (finding.claim, finding.code) == (claim, f"return {line}")
    assert words in finding.title


def test_a_matrix_that_cvxopt_refuses_is_not_blamed_on_the_line_that_uses_it(tiny, defined):
    source = """
        from cvxopt import matrix, solvers
        def double(x):
            q = matrix(1)
            return solvers.qp(matrix(1.0), q)
    """
    respond = local(defined(source)["double"], trusted=True)
    (finding,) = errors.in_words([attempt(tiny.tasks["double"], np.ones(2), respond)])
    assert (finding.title[:14], finding.line) == ("CVXOPT needs q", None)


def in_the_course(name, task, answer):
    exercise = load_exercise(name)
    return judge(exercise, exercise.tasks[task], local(answer, trusted=True), 0)


def from_values(result):
    return [f for f in result.findings if f.source in ("catalogue", "error", "relation")]


def test_variants_of_one_slip_get_the_same_mark_and_name():
    def with_threshold(least):
        return lambda K, y, alpha, C: (y - K @ (alpha * y))[alpha > least].mean()

    results = [in_the_course("slack", "bias", with_threshold(t)) for t in (1e-4, 1e-5, 1e-6, 1e-8)]
    assert {(r.points, r.outcome, r.mistake.name) for r in results} == {
        (0, "wrong", "b is averaged over the bounded support vectors too")
    }


def test_two_mistakes_at_once_are_both_named():
    def kernel_pca(K, K_new, m):
        J = np.eye(len(K)) - 1 / len(K)
        values, vectors = np.linalg.eigh(J @ K @ J)
        return K_new @ (vectors / values)[:, : -m - 1 : -1]

    found = from_values(in_the_course("unsupervised", "kernel_pca", kernel_pca))
    assert {f.title for f in found if f.claim is Claim.LIKELY} == {
        "The new points are not centred.",
        "The eigenvectors are divided by λ and not by √λ.",
    }


def test_two_mistakes_on_different_problems_are_both_named():
    def bias(K, y, alpha, C):
        return -(y - K @ (alpha * y))[(alpha > 1e-4 * C) & (alpha < 0.9999 * C)].mean()

    titles = [f.title for f in from_values(in_the_course("slack", "bias", bias))]
    assert titles[0] == "b has the wrong sign."
    assert titles[1].startswith("The case with no free support vector")


@pytest.mark.parametrize("spoil", [np.floor, np.zeros_like, lambda alpha: 0.9 * alpha])
def test_a_symptom_is_not_given_as_a_cause(spoil):
    smo = right_answers(load_exercise("smo"))["smo"]["source"]
    result = in_the_course("smo", "smo", lambda *args: spoil(smo(*args)))
    assert result.mistake is None
    assert {f.claim for f in from_values(result)} <= {Claim.SYMPTOM, Claim.POSSIBLE}


def test_a_solvers_dictionary_is_described_and_not_dumped():
    def solve_hard_dual(K, y):
        n = len(y)
        parts = np.outer(y, y) * K, -np.ones(n), -np.eye(n), np.zeros(n), y[None], 0.0
        return solvers.qp(*map(matrix, parts))

    result = in_the_course("duality", "solve_hard_dual", solve_hard_dual)
    assert "a dictionary with the keys" in result.feedback
    assert "array(" not in result.feedback
    assert from_values(result)[0].explanation == "The entry 'x' is right."


def test_strings_that_were_cut_short_are_shown_and_explained():
    kinds = right_answers(load_exercise("slack"))["point_kinds"]["source"]
    result = in_the_course("slack", "point_kinds", lambda *args: np.array(kinds(*args), "U5"))
    assert "'margi'" in result.feedback
    assert "cut to 5 letters" in from_values(result)[0].title


def test_the_surest_finding_comes_first_and_a_guess_gives_way_to_a_cause():
    guess, seen, likely = (
        Finding(c, "", "") for c in (Claim.POSSIBLE, Claim.SYMPTOM, Claim.LIKELY)
    )
    placed = Finding(Claim.LIKELY, "", "", line=2, code="x = 1")
    assert ranked([guess, seen]) == (seen, guess)
    assert ranked([guess, likely]) == (likely,)
    assert ranked([seen, likely, placed]) == (placed, likely, seen)


def test_findings_survive_being_stored():
    task = in_the_course("slack", "bias", lambda K, y, alpha, C: y[99])
    result = Result("slack", Status.GRADED, tasks=(task,))
    assert task.findings
    assert Result.from_json(result.to_json()) == result
