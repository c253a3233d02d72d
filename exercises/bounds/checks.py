"""The checks of the bounds exercise. Each runs once for every problem of its task."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from svmkit.grading import expect, task

from ..shared.case import Case
from . import problems

Answer = Callable[..., Any]


@task(points=2, cases=problems.finite_classes, more=partial(problems.finite_classes, more=True))
def test_rademacher_estimate(answer: Answer, case: Case) -> None:
    expect.close(answer(*case.args), case.expected, "The estimate")


@task(points=3, cases=problems.balls)
def test_trace_bound(answer: Answer, case: Case) -> None:
    estimate, bound = expect.parts(answer(*case.args), "estimate", "bound")
    expect.close(estimate, case.expected[0], "The estimate")
    expect.close(bound, case.expected[1], "The estimate is right. The bound")


@task(points=1, cases=problems.ramps)
def test_ramp_loss(answer: Answer, case: Case) -> None:
    loss = expect.array(answer(*case.args), case.expected.shape, "The loss")
    expect.close(loss, case.expected, "The loss")


@task(points=3, cases=problems.norms)
def test_union_over_norms(answer: Answer, case: Case) -> None:
    bounds = expect.array(answer(*case.args), case.expected.shape, "The array of bounds")
    expect.close(bounds, case.expected, "The array of bounds")


@task(points=3, cases=problems.conditionals)
def test_conditional_minimiser(answer: Answer, case: Case) -> None:
    eta, loss = case.args
    t = expect.array(answer(eta, loss), eta.shape, "The minimiser")
    # At η = ½ the hinge has a minimum at every point of [−1, 1].
    best = np.where((eta == 0.5) & (loss == "hinge"), np.clip(t, -1, 1), case.expected)
    expect.close(t, best, f"The minimiser for the {loss} loss", rtol=0, atol=0.01)


@task(points=3, cases=problems.sparse_classes)
def test_l1_rademacher(answer: Answer, case: Case) -> None:
    expect.close(answer(*case.args), case.expected, "The estimate")
