"""Rule 1 gives the marks that it always gave, so that a folder marked again keeps them."""

import json
from pathlib import Path

import pytest

from svmkit.grading.check.attempts import problems
from svmkit.grading.check.judging import score
from svmkit.grading.check.likeness import mistaken_attempt
from svmkit.grading.exercise import load_exercise

MARKS = json.loads(Path(__file__).with_name("rule1.json").read_bytes())
SEED = 7


@pytest.mark.parametrize("key", MARKS)
def test_each_known_mistake_keeps_its_mark(key):
    exercise = load_exercise(key.partition(".")[0])
    task = exercise.tasks[key.partition(".")[2]]
    indices, marks = range(len(problems(task, SEED, 1))), {}
    for mistake in exercise.mistakes[task.name]:
        attempts = [mistaken_attempt(task, mistake, SEED, 1, index) for index in indices]
        result = score(exercise, task, attempts, SEED, 1)
        if mistake.added:
            assert result.mistake != mistake.named
        else:
            marks[mistake.function.__name__] = result.points
    # A new mistake that did not say `added` would earn half, and so change a mark too.
    assert marks == MARKS[key]
