"""The checks of the soft-margin exercise. Each runs once for every problem of its task."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from svmkit.grading import expect, task
from svmkit.grading.values import show

from ..shared.alpha import expect_alpha
from ..shared.problems import Classification
from . import problems
from .problems import Case

Answer = Callable[..., Any]
KINDS = ["outside", "margin", "inside", "error"]


@task(points=2, cases=problems.primal)
def test_primal_objective(answer: Answer, case: Case) -> None:
    xi, P = expect.parts(answer(*case.args), "xi", "P")
    xi = expect.array(xi, case.expected[0].shape, "ξ")
    P = expect.number(P, "P")
    expect.feasible(xi.min() > -1e-6, f"A slack cannot be negative, but one is {xi.min():.4g}.")
    expect.close(xi, case.expected[0], "ξ")
    expect.close(P, case.expected[1], "The slacks are right. P")


@task(points=4, cases=problems.optimal, more=problems.built)
def test_solve_soft_dual(answer: Answer, p: Classification) -> None:
    expect_alpha(answer(p.K, p.y, p.C), p)


@task(points=3, cases=problems.bias, more=problems.more_bias)
def test_bias(answer: Answer, case: Case) -> None:
    expect.close(answer(*case.args), case.expected, "b", atol=1e-4)


@task(points=2, cases=problems.kinds, more=problems.built_kinds)
def test_point_kinds(answer: Answer, case: Case) -> None:
    kinds = np.array(answer(*case.args), dtype=object).ravel()
    n = len(case.expected)
    expect.feasible(
        len(kinds) == n and all(isinstance(kind, str) and kind in KINDS for kind in kinds),
        f"It should return {n} strings, one for each point, chosen from {KINDS}. "
        f"It returned {show(kinds.tolist())}.",
    )
    for i, (got, kind) in enumerate(zip(kinds, case.expected, strict=True)):
        assert got == kind, f'The point at index {i} should be "{kind}", but it is "{got}".'


@task(points=2, cases=problems.violations, more=partial(problems.violations, more=True))
def test_kkt_violations(answer: Answer, case: Case) -> None:
    v = expect.array(answer(*case.args), case.expected.shape, "v")
    expect.feasible(v.min() > -1e-4, f"A violation cannot be negative, but one is {v.min():.4g}.")
    expect.close(v, case.expected, "v", atol=1e-4)


@task(points=3, cases=problems.weighted, more=problems.built_weighted)
def test_solve_weighted_dual(answer: Answer, p: Classification) -> None:
    expect_alpha(answer(p.K, p.y, p.C), p)
