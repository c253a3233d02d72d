"""The checks of the exercise on neural networks. Each runs once for every problem of its task."""

from collections.abc import Callable
from functools import partial
from typing import Any

from svmkit.grading import expect, task

from ..shared.case import Case
from . import problems

Answer = Callable[..., Any]


def _compare(answer: Answer, case: Case, what: str) -> None:
    expect.close(expect.array(answer(*case.args), case.expected.shape, what), case.expected, what)


@task(points=2, cases=problems.paths)
def test_normalised_margins(answer: Answer, case: Case) -> None:
    _compare(answer, case, "The array of margins")


@task(points=2, cases=problems.systems)
def test_least_norm_fit(answer: Answer, case: Case) -> None:
    w = expect.array(answer(*case.args), case.expected.shape, "w")
    expect.close(w, case.expected, "w", atol=1e-3)


@task(points=3, cases=problems.pairs)
def test_arc_cosine(answer: Answer, case: Case) -> None:
    _compare(answer, case, "The kernel matrix")


@task(points=3, cases=problems.networks)
def test_tangent_gram(answer: Answer, case: Case) -> None:
    _compare(answer, case, "The Gram matrix")


@task(points=2, cases=problems.tokens)
def test_attention(answer: Answer, case: Case) -> None:
    _compare(answer, case, "The output")


@task(points=3, cases=problems.leaks, more=partial(problems.leaks, more=True))
def test_leaky_kernel(answer: Answer, case: Case) -> None:
    _compare(answer, case, "The kernel matrix")
