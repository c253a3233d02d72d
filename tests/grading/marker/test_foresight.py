"""Calls that are made in one go get the marks of calls that are made one by one."""

import pytest

from svmkit.grading.marker import foresight
from svmkit.grading.marker.marking import mark
from svmkit.grading.sandbox.connection import Connection

CHECKS = """
from svmkit.grading import expect, task

@task(points=1, cases=lambda rng: range(8), seconds=0.5)
def test_double(answer, n):
    expect.close(answer(n), 2 * n, "2n")

@task(points=1, cases=lambda rng: range(3))
def test_twice(answer, n):
    answer(answer(n))

@task(points=1, cases=lambda rng: range(3))
def test_apply(answer, n):
    expect.close(answer(lambda: n), n, "n")
"""
RIGHT = "def double(n): return 2 * n\ndef twice(n): return 77\ndef apply(f): return f()\n"


@pytest.fixture(scope="module")
def exercise(own_exercise):
    return own_exercise(CHECKS)


@pytest.mark.parametrize(
    "slip",
    [
        "pass",
        "return 0",
        "1 / 0",
        "raise NotImplementedError",
        "__import__('os')._exit(0)",
        "__import__('time').sleep(0.2)",
        "__import__('time').sleep(100)",
    ],
)
def test_the_result_is_the_same(exercise, slip):
    script = f"{RIGHT}def double(n):\n    if n == 4: {slip}\n    return 2 * n".encode()
    foresight._known.cache_clear()
    one_by_one = mark(exercise, script)
    assert mark(exercise, RIGHT.encode()).total == 3
    assert mark(exercise, script) == one_by_one


def test_only_calls_that_hold_nothing_of_a_students_are_sent_ahead(exercise, monkeypatch):
    mark(exercise, RIGHT.encode())
    ask_many, largest = Connection.ask_many, {}

    def counting(self, messages, *rest):
        name = getattr(messages[-1], "name", "")
        largest[name] = max(largest.get(name, 0), sum(map(bool, messages)))
        return ask_many(self, messages, *rest)

    monkeypatch.setattr(Connection, "ask_many", counting)
    mark(exercise, RIGHT.encode())
    assert (largest["double"] >= 8, largest["twice"], largest["apply"]) == (True, 1, 1)


def test_a_result_that_passed_on_one_problem_does_not_pass_on_another(exercise):
    for _ in range(3):
        assert mark(exercise, RIGHT.encode()).total == 3
    shifted = f"{RIGHT}def double(n): return 2 * (n + 1)".encode()
    assert [mark(exercise, shifted).tasks[0].points for _ in range(2)] == [0, 0]
