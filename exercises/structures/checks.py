"""The checks of the exercise on structures. Each runs once for every problem of its task."""

from collections.abc import Callable
from functools import partial
from typing import Any

from svmkit.grading import expect, task

from ..shared.case import Case
from . import problems

Answer = Callable[..., Any]


@task(points=2, cases=problems.spectra, more=partial(problems.spectra, more=True))
def test_spectrum_gram(answer: Answer, case: Case) -> None:
    expect.close(answer(*case.args), case.expected, "K")


@task(points=2, cases=problems.cosines)
def test_normalise(answer: Answer, case: Case) -> None:
    expect.close(answer(*case.args), case.expected, "The normalised matrix")


@task(points=4, cases=problems.subsequences, more=partial(problems.subsequences, more=True))
def test_subsequence_kernel(answer: Answer, case: Case) -> None:
    expect.close(answer(*case.args), case.expected, "K", atol=1e-8)


@task(points=3, cases=problems.trees, more=partial(problems.trees, more=True))
def test_tree_kernel(answer: Answer, case: Case) -> None:
    expect.close(answer(*case.args), case.expected, "K")


@task(points=3, cases=problems.relabellings, more=partial(problems.relabellings, more=True))
def test_wl_kernel(answer: Answer, case: Case) -> None:
    expect.close(answer(*case.args), case.expected, "K", rtol=0)


@task(points=3, cases=problems.paths)
def test_shortest_path_kernel(answer: Answer, case: Case) -> None:
    expect.close(answer(*case.args), case.expected, "K", rtol=0)
