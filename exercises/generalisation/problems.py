"""The problems of each task, with their expected values. The small fixed ones come first."""

from collections.abc import Iterator
from itertools import combinations_with_replacement, product
from typing import Any

import numpy as np
from numpy.random import Generator

from svmkit.grading import committed

from ..shared.case import Case
from ..shared.problems import draw_until, gram, labelled_points

# The first three hold the ball, and the others pull the mean away from its centre.
X6 = np.array([[1.0, 1], [7, 1], [3, 6], [2, 2], [3, 1], [2, 3]])
DIAMOND = np.array([[0.0, 1], [1, 3], [3, 2], [2, 0]])


@committed
def six_points() -> dict[str, Any]:
    from svmkit import theory

    ball = theory.enclosing_ball(X6 @ X6.T, solver="cvxopt")
    return {"alpha": ball.alpha, "radius": ball.radius}


def risks(rng: Generator) -> Iterator[Case]:
    trials = [
        (np.array([2.0, -0.5, 0.25, -3, 1.5]), np.array([1.0, 1, 1, -1, 1])),
        (np.array([0.0, 0, 0, -2, 0.5]), np.array([1.0, 1, -1, -1, 1])),
    ]
    for n in (11, 23):
        y = labelled_points(rng, n, 1)[1]
        trials.append((0.7 * y + rng.normal(size=n), y))
    return (Case((f, y), np.mean((f >= 0) != (y > 0))) for f, y in trials)


def point_sets(rng: Generator, more: bool = False) -> Iterator[Case]:
    """Small whole numbers, so that a set is dependent exactly or else by a wide margin."""
    from svmkit import theory

    def independent(n: int, d: int) -> np.ndarray:
        return draw_until(
            lambda: rng.integers(-3, 4, (n, d)).astype(float),
            lambda X: np.linalg.svd(np.c_[X, np.ones(n)], compute_uv=False)[-1] > 0.5,
        )

    def dependent(n: int, d: int) -> np.ndarray:
        X = independent(n - 1, d)
        return rng.permutation(np.vstack([X, X[0] + X[1] - X[2]]))

    sets = [
        np.array([[1.0, 1], [3, 1], [1, 2]]),
        np.array([[1.0, 2], [3, 4], [2, 3]]),  # in a row, with the middle one last
        np.array([[1.0, 1], [2, 2]]),  # in a row with the origin, so they need the bias
        np.eye(2),  # these need no bias, but do need negative weights
        DIAMOND,
    ]
    fresh = [independent(4, 3), independent(3, 4), dependent(4, 3), dependent(5, 3)]
    if more:  # on a line, and with a point that occurs twice
        sets += [independent(2, 1), rng.permutation(7)[:3, None] - 3.0]
        sets += [independent(3, 2), independent(2, 3)[[0, 1, 0]]]
    for X in sets + [fresh[k] for k in rng.permutation(4)]:
        yield Case((X,), theory.shatters(X @ X.T))


def confidences(rng: Generator) -> Iterator[Case]:
    from svmkit import theory

    trials = [(3, 100, 0.05), (1, 10, 0.01), (785, 60_000, 0.05)]  # the last overflows (2en/h)ʰ
    for n in (rng.integers(200, 900), rng.integers(10_000, 90_000)):
        trials.append((int(rng.integers(4, 60)), int(n), round(rng.uniform(0.01, 0.2), 3)))
    return (Case(args, theory.vc_confidence(*args)) for args in trials)


def balls(rng: Generator) -> Iterator[Case]:
    from svmkit import theory

    yield Case((X6 @ X6.T,), (six_points()["alpha"], six_points()["radius"]))
    for n, d, gamma in [(10, 3, None), (15, 2, round(rng.uniform(0.1, 0.3), 2))]:
        X = labelled_points(rng, n, d)[0]
        K = gram(X, X, gamma)
        ball = theory.enclosing_ball(K, solver="cvxopt")
        yield Case((K,), (ball.alpha, ball.radius))


def bounds(errors: np.ndarray, h: np.ndarray, n: int, delta: float) -> np.ndarray:
    """Return each model's VC bound, at the same δ for all."""
    from svmkit import theory

    return errors / n + np.array([theory.vc_confidence(size, n, delta) for size in h])


def structures(rng: Generator, more: bool = False) -> Iterator[Case]:
    def draw() -> tuple[Any, ...]:
        n = int(rng.integers(2000, 9000))
        errors = np.round(n * np.cumprod(rng.uniform(0.3, 0.8, 6)) * 0.7).astype(int)
        return errors, np.cumsum(rng.integers(2, 8, 6) * np.arange(1, 7)), n, 0.1

    def clear(args: tuple[Any, ...]) -> bool:
        errors, h, n, delta = args
        values = bounds(errors, h, n, delta / 6)
        return bool(0 < values.argmin() < 5 and np.diff(np.sort(values))[0] > 0.005)

    trials = [(np.array([90, 20, 15]), np.array([1, 3, 10]), 200, 0.05)]
    if more:  # the best model is the first, and then the last
        h, delta = np.array([2, 5, 9]), round(rng.uniform(0.01, 0.2), 4)
        trials += [(np.array(e), h, 500, delta) for e in ([30, 25, 20], [240, 150, 10])]
    for errors, h, n, delta in trials + [draw_until(draw, clear) for _ in range(2)]:
        values = bounds(errors, h, n, delta / len(h))
        yield Case((errors, h, n, delta), (int(values.argmin()), values.min()))


def rectangle_labellings(X: np.ndarray) -> set[tuple[bool, ...]]:
    """Return what each rectangle holds. Its sides may as well pass through points."""
    sides = [list(combinations_with_replacement(np.unique(x), 2)) for x in X.T]
    held = {(False,) * len(X)}
    for box in product(*sides):
        low, high = np.transpose(box)
        held.add(tuple(((low <= X) & (high >= X)).all(axis=1).tolist()))
    return held


def rectangles(rng: Generator, more: bool = False) -> Iterator[Case]:
    square = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
    scattered = np.c_[rng.permutation(6), rng.permutation(6)] + rng.uniform(0, 0.5, (6, 2)).round(2)
    on_a_grid = rng.permutation(np.array(list(product([0.0, 1, 2, 3], repeat=2))))[:7]
    sets = [np.array([[0.0, 0], [1, 1], [2, 2]]), DIAMOND, square, scattered, on_a_grid]
    if more:  # on both sides of the axes, and few, so that they are quick
        sets = [scattered[:5] - 3, on_a_grid[:5] - 1, on_a_grid[: rng.integers(1, 5)] - 2]
    for X in sets:
        yield Case((X,), len(rectangle_labellings(X)))
