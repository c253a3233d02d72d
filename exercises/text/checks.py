"""The checks of the exercise on text. Each runs once for every problem of its task."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from svmkit.grading import expect, task

from ..shared.case import Case
from . import problems

Answer = Callable[..., Any]
SCALINGS = ["raw counts", "unit variance", "unit length"]
KERNELS = ["linear", "polynomial", "RBF"]


@task(points=2, cases=problems.lines, more=partial(problems.lines, more=True))
def test_parse_line(answer: Answer, case: Case) -> None:
    label, x = expect.parts(answer(*case.args), "label", "x")
    expect.close(x, case.expected[1], "x")
    expect.close(label, case.expected[0], "x is right. The label")


@task(points=2, cases=problems.corpora, more=partial(problems.corpora, more=True))
def test_tfidf(answer: Answer, case: Case) -> None:
    expect.close(answer(*case.args), case.expected, "The tf-idf matrix")


@task(points=3, cases=problems.descents)
def test_coordinate_descent(answer: Answer, case: Case) -> None:
    alpha, w = expect.parts(answer(*case.args), "alpha", "w")
    alpha, C = expect.array(alpha, case.expected[0].shape, "α"), case.args[2]
    expect.feasible(
        alpha.min() > -1e-5 and alpha.max() < C + 1e-5,
        f"α must lie between 0 and C = {C:.4g}, but it runs from {alpha.min():.4g} to "
        f"{alpha.max():.4g}.",
    )
    expect.close(alpha, case.expected[0], "α")
    expect.close(w, case.expected[1], "α is right. w")


@task(points=4, cases=problems.studies, more=problems.small_studies)
def test_study(answer: Answer, case: Case) -> None:
    errors = expect.array(answer(*case.args), case.expected.shape, "The table of errors")
    for (s, k, c), count in np.ndenumerate(case.expected):
        assert abs(errors[s, k, c] - count) < 1e-4, (
            f"With {SCALINGS[s]}, the {KERNELS[k]} kernel and C = {case.args[4][c]:g}, the SVM "
            f"makes {count} validation errors, but errors[{s}, {k}, {c}] is {errors[s, k, c]:g}."
        )


@task(points=2, cases=problems.subspaces)
def test_semantic_kernel(answer: Answer, case: Case) -> None:
    expect.close(answer(*case.args), case.expected, "The kernel matrix")


@task(points=3, cases=problems.regressions)
def test_regression_descent(answer: Answer, case: Case) -> None:
    beta, C = expect.array(answer(*case.args), case.expected.shape, "β"), case.args[2]
    expect.feasible(
        abs(beta).max() < C + 1e-5,
        f"No |βᵢ| may exceed C = {C:.4g}, but one is {abs(beta).max():.4g}.",
    )
    expect.close(beta, case.expected, "β")
