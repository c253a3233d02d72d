"""The checks of the uncertainty exercise. Each runs once for every problem of its task."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from svmkit.grading import expect, task

from ..shared.case import Case
from . import problems

Answer = Callable[..., Any]


def compare_moments(got: Any, case: Case) -> None:
    mean, variance = expect.parts(got, "mean", "variance")
    expect.close(mean, case.expected[0], "The mean")
    expect.close(variance, case.expected[1], "The mean is right. The variance")


@task(points=3, cases=problems.posteriors)
def test_posterior(answer: Answer, case: Case) -> None:
    compare_moments(answer(*case.args), case)


@task(points=2, cases=problems.evidences)
def test_log_evidence(answer: Answer, case: Case) -> None:
    expect.close(answer(*case.args), case.expected, "The log marginal likelihood")


@task(points=2, cases=problems.left_out)
def test_leave_one_out(answer: Answer, case: Case) -> None:
    compare_moments(answer(*case.args), case)


@task(points=3, cases=problems.newton_steps)
def test_newton_step(answer: Answer, case: Case) -> None:
    expect.close(answer(*case.args), case.expected, "The new β")


@task(points=2, cases=problems.quantiles, more=partial(problems.quantiles, more=True))
def test_conformal_quantile(answer: Answer, case: Case) -> None:
    q = answer(*case.args)
    if np.isfinite(case.expected):
        assert expect.plain(q) != np.inf, "There are enough scores for this δ, so q is finite."
        expect.close(q, case.expected, "q")
    else:
        assert expect.plain(q) in (np.inf, [np.inf]), "There are too few scores, so q is np.inf."


@task(points=3, cases=problems.intervals, more=partial(problems.intervals, more=True))
def test_scaled_intervals(answer: Answer, case: Case) -> None:
    low, high = expect.parts(answer(*case.args), "low", "high")
    expect.close(low, case.expected[0], "The lower end")
    expect.close(high, case.expected[1], "The lower end is right. The upper end")
