"""The checks of the duality exercise. Each runs once for every problem of its task."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from svmkit.grading import expect, task

from ..shared.alpha import TOLERANCE, expect_alpha, expect_feasible
from ..shared.problems import Classification
from . import problems
from .problems import Case

Answer = Callable[..., Any]


@task(points=1, cases=problems.grams)
def test_signed_gram(answer: Answer, case: Case) -> None:
    expect.close(answer(*case.args), case.expected, "Q")


@task(points=1, cases=problems.objectives)
def test_dual_objective(answer: Answer, case: Case) -> None:
    expect.close(answer(*case.args), case.expected, "D", atol=1e-4)


@task(points=4, cases=problems.optimal)
def test_solve_hard_dual(answer: Answer, p: Classification) -> None:
    expect_alpha(answer(p.K, p.y), p)


@task(points=3, cases=problems.hyperplanes, more=partial(problems.hyperplanes, more=True))
def test_recover_hyperplane(answer: Answer, case: Case) -> None:
    w, b = expect.parts(answer(*case.args), "w", "b")
    w, b = expect.array(w, case.expected[0].shape, "w"), expect.number(b, "b")
    expect.close(w, case.expected[0], "w")
    expect.close(b, case.expected[1], "The weights are right. b", atol=1e-4)


@task(points=3, cases=problems.gaps)
def test_duality_gap(answer: Answer, case: Case) -> None:
    gap = expect.number(answer(*case.args), "The gap")
    expect.feasible(gap > -1e-3, f"By weak duality a gap cannot be negative, but it is {gap:.4g}.")
    expect.close(gap, case.expected, "The gap", atol=1e-3)


@task(points=4, cases=problems.anchored)
def test_solve_anchored_dual(answer: Answer, case: Case) -> None:
    alpha, w = expect.parts(answer(*case.args), "alpha", "w")
    best_alpha, best_w = case.expected
    w = expect.array(w, best_w.shape, "w")
    alpha = expect_feasible(alpha, case.args[1], np.inf, best_alpha.max())
    expect.close(alpha, best_alpha, "α", rtol=TOLERANCE, atol=0)
    expect.close(w, best_w, "The multipliers are right. w", rtol=TOLERANCE, atol=0)
